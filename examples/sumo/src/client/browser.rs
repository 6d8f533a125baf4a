//! What the page's script, `web/main.js`, calls. The script owns the canvas and the keyboard.

use kickback_netcode::{Connection, Mode, RoomCode};
use kickback_sumo::Sumo;
use wasm_bindgen::{Clamped, prelude::*};

use crate::{
    canvas::Canvas,
    controls::{Button, Controls},
    draw::draw,
    net,
    options::Options,
};

/// The game in a page.
#[wasm_bindgen]
pub struct Page {
    connection: Connection<Sumo>,
    canvas: Canvas,
}

#[wasm_bindgen]
impl Page {
    /// `address` is the page's own, or none to play offline. It names the server, by its origin or
    /// its `?server=`, and it names a room if it is an invite link.
    #[wasm_bindgen(constructor)]
    pub fn new(
        address: Option<String>,
        room: Option<String>,
        mode: Option<String>,
        spectate: bool,
    ) -> Result<Page, JsError> {
        let invited = address.as_deref().and_then(RoomCode::in_link);
        let room = room.map(|room| room.parse()).or(invited).transpose()?;
        let server = address.map(|address| address.parse()).transpose()?;
        if spectate && (server.is_none() || room.is_none()) {
            return Err(JsError::new("to spectate, name a room on a server"));
        }
        let mode = mode.map_or(Ok(Mode::Rollback), |mode| mode.parse())?;
        let connection = net::connect(Options { server, room, mode, spectate });
        Ok(Page { connection, canvas: Canvas::new() })
    }

    /// Takes the `code` of each key that is down, and returns the frame's pixels.
    pub fn frame(&mut self, keys: Vec<String>, hidden: bool) -> Clamped<Vec<u8>> {
        let down = |code: &str| keys.iter().any(|key| key == code);
        let controls = Controls::read(|button| match button {
            Button::Left => down("ArrowLeft") || down("KeyA"),
            Button::Right => down("ArrowRight") || down("KeyD"),
            Button::Up => down("ArrowUp") || down("KeyW"),
            Button::Down => down("ArrowDown") || down("KeyS"),
            Button::Charge => down("Space"),
            Button::Rematch => down("Enter"),
        });
        let (picture, hud) = net::frame(&self.connection, Controls { hidden, ..controls });
        draw(&mut self.canvas, picture.as_ref(), &hud);
        Clamped(self.canvas.pixels().as_flattened().to_vec())
    }

    /// The page is closing.
    pub fn leave(&self) {
        net::leave(&self.connection);
    }

    /// The client's report as JSON, for scripts.
    pub fn report(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.connection.with(|client| client.report()))?)
    }
}
