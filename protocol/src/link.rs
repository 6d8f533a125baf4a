//! Invite links as people paste them. The command line, the join field, the page's address and the
//! server all read them with these functions.

use std::net::Ipv6Addr;

use percent_encoding::percent_decode_str;

/// What a chat or a sentence puts before a link.
const BEFORE: &str = "([{<\"'`*“”„‘’‚«»‹›（「『";
/// What it puts after one.
const AFTER: &str = ")]}>\"'`*“”‘’«»‹›）」』.,;:!?…。、，！？";
/// What stands between the server and the code, in either case.
const INVITE_MARK: &str = "/r/";

/// A link or a code without the spaces, brackets, quotes and punctuation that were copied with it.
///
/// ```
/// use kickback_protocol::trim_pasted;
///
/// assert_eq!(trim_pasted(" (https://example.org/r/DUCK). "), "https://example.org/r/DUCK");
/// assert_eq!(trim_pasted("<[::1]>"), "[::1]");
/// ```
pub fn trim_pasted(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix(|c: char| c.is_whitespace() || BEFORE.contains(c)) {
        if text.starts_with('[') && ipv6_host(text).is_some() {
            break;
        }
        text = rest;
    }
    let host_end = text.rfind('[').and_then(|start| Some(start + ipv6_host(&text[start..])?.len()));
    let end = text.trim_end_matches(|c: char| c.is_whitespace() || AFTER.contains(c)).len();
    &text[..end.max(host_end.unwrap_or(0))]
}

/// The IPv6 address that `text` starts with, if any. Its brackets belong to the link.
fn ipv6_host(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?;
    let (address, rest) = inside.split_at(inside.find(['[', ']'])?);
    let is_host = rest.starts_with(']') && address.parse::<Ipv6Addr>().is_ok();
    is_host.then(|| &text[..address.len() + "[]".len()])
}

/// Splits `BASE/r/CODE`, which has no query, into `BASE` and `CODE`. The code is not checked.
pub fn split_invite(path: &str) -> Option<(&str, &str)> {
    let path = path.trim_end_matches('/');
    let mark = path.to_ascii_lowercase().rfind(INVITE_MARK)?;
    let code = &path[mark + INVITE_MARK.len()..];
    (!code.contains('/')).then_some((&path[..mark], code))
}

/// The text that stands for the room in a link: its `?room=`, or else the end of the invite in its
/// `?server=`, or else the end of its own path.
pub(crate) fn linked_room(link: &str) -> Option<String> {
    let link = link.split_once('#').map_or(link, |(link, _fragment)| link);
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let query = query.replace('+', " ");
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let option = |name| query.split('&').find_map(|pair| pair.strip_prefix(name)).map(decode);
    let invited = |path: String| Some(split_invite(trim_pasted(&path))?.1.to_owned());
    option("room=").or_else(|| invited(option("server=")?)).or_else(|| invited(decode(path)))
}
