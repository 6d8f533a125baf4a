//! Where a server is, and the URLs under it.

use std::{fmt, str::FromStr};

use kickback_protocol::{ParseError, Rendezvous, RoomCode, split_invite, trim_pasted};
use url::Url;

/// Where a server is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl {
    /// `http` or `https`, with a path that ends in a slash.
    base: Url,
    /// The web page, if it is on another host.
    page: Option<Url>,
}

impl ServerUrl {
    /// The link that joins a room.
    pub fn invite(&self, code: &RoomCode) -> String {
        let page = self.page.as_ref().map(|page| format!("{page}?server=")).unwrap_or_default();
        format!("{page}{}r/{code}", self.base)
    }

    /// The WebSocket of a room, or of quick match.
    pub(super) fn socket(&self, room: Option<&RoomCode>) -> String {
        let path = room.map_or("quick".into(), |code| format!("room/{code}"));
        format!("{}{path}?codec=compact", as_websocket(self.base.as_str()))
    }

    /// The WebSocket of a room's signaling.
    pub(super) fn signaling(&self, code: &RoomCode, rendezvous: &Rendezvous) -> String {
        let base = rendezvous.signaling.clone().unwrap_or_else(|| format!("{}signal", self.base));
        format!("{}/{code}", as_websocket(base.trim_end_matches('/')))
    }

    /// The STUN and TURN servers to use: this server, and those that its host named.
    pub(super) fn ice_servers(&self, rendezvous: &Rendezvous) -> Vec<String> {
        let own = self
            .base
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

    /// Takes `host:port`, an `http`, `https`, `ws` or `wss` URL, an invite link, or the address of
    /// a page with one of those as its `?server=`. What a chat put around it is ignored.
    fn from_str(text: &str) -> Result<ServerUrl, ParseError> {
        let url = parse(text, "http")?;
        let named = url.query_pairs().find(|(name, _)| name == "server");
        // A secure page may only open secure sockets.
        Ok(match named.map(|(_, server)| parse(&server, url.scheme())).transpose()? {
            Some(server) => ServerUrl { base: base(server), page: Some(bare(url)) },
            None => ServerUrl { base: base(url), page: None },
        })
    }
}

fn parse(text: &str, usual_scheme: &str) -> Result<Url, ParseError> {
    let wrong = |cause: &dyn fmt::Display| {
        ParseError(format!("{cause}; a server looks like http://host:7100"))
    };
    let text = trim_pasted(text);
    // A later `://` belongs to the query.
    let with_scheme = text.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?']));
    let (scheme, rest) = with_scheme.unwrap_or((usual_scheme, text));
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        _ => return Err(wrong(&"unknown scheme")),
    };
    Url::parse(&format!("{scheme}://{rest}")).map_err(|error| wrong(&error))
}

fn base(mut url: Url) -> Url {
    let path = url.path().trim_end_matches("/index.html").trim_end_matches('/');
    url.set_path(&format!("{}/", split_invite(path).map_or(path, |(base, _)| base)));
    bare(url)
}

fn bare(mut url: Url) -> Url {
    url.set_query(None);
    url.set_fragment(None);
    url
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.base.as_str().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_on_another_host_names_its_server_and_gets_the_invites() {
        let server: ServerUrl = "https://pages.test/k/?server=play.test&draw=0".parse().unwrap();
        assert_eq!(server.to_string(), "https://play.test");
        let invite = server.invite(&"abcd".parse().unwrap());
        assert_eq!(invite, "https://pages.test/k/?server=https://play.test/r/ABCD");
        assert_eq!(invite.parse(), Ok(server));
        assert_eq!(invite.parse::<RoomCode>().unwrap().as_str(), "ABCD");
    }

    #[test]
    fn a_link_from_a_chat_names_the_same_server() {
        for (pasted, server) in [
            ("(https://play.test/k/r/ABCD).", "https://play.test/k"),
            ("<HTTPS://PLAY.TEST/R/ABCD>", "https://play.test"),
            ("“play.test:7100/r/ABCD/”", "http://play.test:7100"),
            ("http://play.test:7100.", "http://play.test:7100"),
            ("[[::1]:7100/r/ABCD]", "http://[::1]:7100"),
            ("[http://[::1]]", "http://[::1]"),
            ("pages.test/?server=https://play.test/r/ABCD)", "https://play.test"),
        ] {
            assert_eq!(pasted.parse::<ServerUrl>().unwrap().to_string(), server, "{pasted}");
        }
    }
}
