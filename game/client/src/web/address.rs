//! What the page's address asks for. It is the browser's command line.

use std::fmt::Display;

use kickback_netcode::ServerUrl;
use kickback_protocol::{Name, ParseError, RoomCode};
use url::Url;

use crate::platform::Launch;

pub(super) struct Address {
    pub server: ServerUrl,
    pub launch: Launch,
    /// Whether to draw the 3D scene.
    pub draw: bool,
    /// What is wrong with the parts that were left out.
    pub troubles: Vec<String>,
}

impl Address {
    /// Fails only if there is no server to be made of it.
    pub fn read(address: &str) -> Result<Address, ParseError> {
        let server = address.parse()?;
        let url = Url::parse(address).map_err(|error| ParseError(error.to_string()))?;
        let option =
            |name| url.query_pairs().find(|pair| pair.0 == name).map(|pair| pair.1.into_owned());
        let mut troubles = Vec::new();
        let room = accept("room", RoomCode::in_link(address), &mut troubles);
        let launch = Launch {
            server: None,
            mode: accept("mode", option("mode").map(|mode| mode.parse()), &mut troubles),
            watch: room.is_some() && option("spectate").is_some_and(|value| value != "0"),
            room,
            name: option("name").map(Name::from),
        };
        let draw = option("draw").is_none_or(|value| value != "0");
        Ok(Address { server, launch, draw, troubles })
    }
}

fn accept<T>(
    what: &str,
    parsed: Option<Result<T, impl Display>>,
    troubles: &mut Vec<String>,
) -> Option<T> {
    let complain = |error| troubles.push(format!("The {what} in this link is wrong: {error}."));
    parsed?.map_err(complain).ok()
}
