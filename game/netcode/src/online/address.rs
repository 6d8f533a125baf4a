//! Where a server is, and the URLs under it.

use std::{fmt, str::FromStr};

use kickback_protocol::{ParseError, Rendezvous, RoomCode};
use url::Url;

/// A server's base URL: `http` or `https`, with a path that ends in a slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(Url);

impl ServerUrl {
    /// The link that joins a room.
    pub fn invite(&self, code: &RoomCode) -> String {
        format!("{}r/{code}", self.0)
    }

    /// The WebSocket of a room, or of quick match.
    pub(super) fn socket(&self, room: Option<&RoomCode>) -> String {
        let path = room.map_or("quick".into(), |code| format!("room/{code}"));
        format!("{}{path}?codec=compact", as_websocket(self.0.as_str()))
    }

    /// The WebSocket of a room's signaling.
    pub(super) fn signaling(&self, code: &RoomCode, rendezvous: &Rendezvous) -> String {
        let base = rendezvous.signaling.clone().unwrap_or_else(|| format!("{}signal", self.0));
        format!("{}/{code}", as_websocket(base.trim_end_matches('/')))
    }

    /// The STUN and TURN servers to use: this server, and those that its host named.
    pub(super) fn ice_servers(&self, rendezvous: &Rendezvous) -> Vec<String> {
        let own = self
            .0
            .host()
            .zip(rendezvous.stun_port)
            .map(|(host, port)| format!("stun:{host}:{port}"));
        own.into_iter().chain(rendezvous.ice_servers.iter().cloned()).collect()
    }
}

fn as_websocket(url: &str) -> String {
    url.strip_prefix("http").map_or(url.into(), |rest| format!("ws{rest}"))
}

impl Default for ServerUrl {
    fn default() -> ServerUrl {
        "127.0.0.1:7100".parse().expect("a valid address")
    }
}

impl FromStr for ServerUrl {
    type Err = ParseError;

    /// Takes `host:port`, an `http`, `https`, `ws` or `wss` URL, or an invite link.
    fn from_str(text: &str) -> Result<ServerUrl, ParseError> {
        let wrong = |cause: &dyn fmt::Display| {
            ParseError(format!("{cause}; a server looks like http://host:7100"))
        };
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(wrong(&"unknown scheme")),
        };
        let mut url = Url::parse(&format!("{scheme}://{rest}")).map_err(|error| wrong(&error))?;
        let path = url.path().trim_end_matches("/index.html").trim_end_matches('/');
        let invite = path.rsplit_once("/r/").filter(|(_, code)| !code.contains('/'));
        url.set_path(&format!("{}/", invite.map_or(path, |(base, _)| base)));
        url.set_query(None);
        url.set_fragment(None);
        Ok(ServerUrl(url))
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}
