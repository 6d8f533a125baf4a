//! The value of `--ice-server`. A browser refuses a whole list of servers for one URL that it does
//! not like, and then links to nobody, so only the forms of RFC 7064 and RFC 7065 get through.

use std::str::FromStr;

use percent_encoding::percent_decode_str;
use url::{Host, Url};

const FORM: &str = "expected stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT";
const NEEDS_LOGIN: &str = "TURN needs a login: turn:USER:PASSWORD@HOST:PORT";

/// A STUN or TURN server, as WebRTC wants it: the login apart from the URL.
#[derive(Clone, Debug, PartialEq)]
pub struct IceServer {
    pub url: String,
    pub login: Option<(String, String)>,
}

impl FromStr for IceServer {
    /// Never quotes the text, which may hold a password.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<IceServer, Self::Err> {
        let (scheme, rest) = text.trim().split_once(':').ok_or(FORM)?;
        let (scheme, rest) = (scheme.to_ascii_lowercase(), rest.trim_start_matches("//"));
        let (login, place) = match rest.rsplit_once('@') {
            Some((login, place)) => (Some(login), place),
            None => (None, rest),
        };
        let place = place.to_ascii_lowercase();
        let (address, query) = place.split_at(place.find('?').unwrap_or(place.len()));
        let login = match (scheme.as_str(), login, query) {
            ("stun" | "stuns", None, "") => None,
            ("stun" | "stuns", None, _) => return Err("STUN takes no ?transport or other query"),
            ("turn" | "turns", None, _) => return Err(NEEDS_LOGIN),
            ("turn" | "turns", Some(login), "" | "?transport=udp" | "?transport=tcp") => {
                Some(user_and_password(login).ok_or(NEEDS_LOGIN)?)
            }
            ("turn" | "turns", ..) => return Err("TURN takes ?transport=udp or ?transport=tcp"),
            _ => return Err(FORM),
        };
        let address = host_and_port(address).ok_or(FORM)?;
        Ok(IceServer { url: format!("{scheme}:{address}{query}"), login })
    }
}

fn user_and_password(login: &str) -> Option<(String, String)> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (user, password) = login.split_once(':')?;
    (!user.is_empty() && !password.is_empty()).then(|| (decode(user), decode(password)))
}

/// `HOST` or `HOST:PORT` in its plainest spelling, if `text` is that and nothing more.
fn host_and_port(text: &str) -> Option<String> {
    let url = Url::parse(&format!("ice://{text}")).ok()?;
    let host = Host::parse(url.host_str()?).ok()?;
    let in_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    let odd_name = matches!(&host, Host::Domain(name) if !name.chars().all(in_name));
    if odd_name || !url.path().is_empty() || url.fragment().is_some() {
        return None;
    }
    match url.port() {
        Some(0) => None,
        Some(port) => Some(format!("{host}:{port}")),
        None => Some(host.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_taken_out_of_a_turn_url() {
        let server: IceServer = " TURN://17%3Aann:p@S?s@t.test:3478?transport=UDP".parse().unwrap();
        assert_eq!(server.url, "turn:t.test:3478?transport=udp");
        assert_eq!(server.login, Some(("17:ann".into(), "p@S?s".into())));
    }

    #[test]
    fn clients_get_only_urls_that_a_browser_takes() {
        for (typed, sent) in [
            ("stun:[::1]:3478", "stun:[::1]:3478"),
            ("stun:S.test:", "stun:s.test"),
            ("stun:bücher.test:80", "stun:xn--bcher-kva.test:80"),
            ("turns:a:b@192.0.2.1:443?transport=tcp", "turns:192.0.2.1:443?transport=tcp"),
        ] {
            assert_eq!(typed.parse::<IceServer>().unwrap().url, sent);
        }
        let wrong = "t.test:3478 https://t.test stun: stun:t.test:port stun:t.test:0 stun:t.test/ \
            stun:t.test?transport=udp stun:t.test? stun:t.test#x stun:t.test;x stun:a@t.test \
            stun:a:b@t.test turn:t.test turn:a@t.test turn:a:@t.test turn::b@t.test \
            turn:a:b@t.test?transport=tls turn:a:b@t.test?transport=udp&x turn:a:b@";
        for wrong in wrong.split(' ') {
            assert!(wrong.parse::<IceServer>().is_err(), "{wrong}");
        }
    }
}
