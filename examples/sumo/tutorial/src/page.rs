use kickback_netcode::Connection;
use wasm_bindgen::{Clamped, prelude::*};

use crate::{
    client,
    rules::{Coins, Input},
};

#[wasm_bindgen]
pub struct Page {
    connection: Connection<Coins>,
    status: String,
}

#[wasm_bindgen]
impl Page {
    #[wasm_bindgen(constructor)]
    pub fn new(server: &str, room: &str, mode: &str, token: &str) -> Result<Page, String> {
        let connection = client::connect(server, room, mode, token).map_err(|e| e.to_string())?;
        Ok(Page { connection, status: String::new() })
    }

    pub fn frame(&mut self, right: i8, down: i8, leap: bool) -> Clamped<Vec<u8>> {
        let frame = client::frame(&self.connection, Input { steer: [right, down], leap });
        self.status = frame.status;
        Clamped(frame.pixels.iter().flat_map(|rgb| (rgb << 8 | 0xff).to_be_bytes()).collect())
    }

    pub fn status(&self) -> String {
        self.status.clone()
    }

    pub fn token(&self) -> String {
        client::token(&self.connection)
    }

    pub fn set_hidden(&self, hidden: bool) {
        self.connection.with(|client| client.set_hidden(hidden));
    }
}
