//! Rewrites a peer's WebRTC signals into a form that is known to be accepted.
//!
//! matchbox panics when the WebRTC stack rejects a description or a candidate, and in a browser a
//! panic ends the game. So no stranger's SDP is passed on: the few values that a data channel needs
//! are checked, and written into a description of our own.

use std::net::IpAddr;

use matchbox_socket::PeerSignal;

const MAX_CANDIDATES: usize = 32;
/// Browsers refuse candidates on the system's ports.
const MIN_PORT: u16 = 1024;

/// The same signal in our own words, or `None` if it is not usable.
pub fn clean_signal(signal: &PeerSignal) -> Option<PeerSignal> {
    Some(match signal {
        PeerSignal::Offer(sdp) => PeerSignal::Offer(description(sdp, &["actpass"])?),
        PeerSignal::Answer(sdp) => PeerSignal::Answer(description(sdp, &["active", "passive"])?),
        PeerSignal::IceCandidate(json) => {
            let json: serde_json::Value = serde_json::from_str(json).ok()?;
            let candidate = candidate(json["candidate"].as_str()?.strip_prefix("candidate:")?)?;
            let json =
                serde_json::json!({ "candidate": candidate, "sdpMid": "0", "sdpMLineIndex": 0 });
            PeerSignal::IceCandidate(json.to_string())
        }
    })
}

fn description(sdp: &str, roles: &[&str]) -> Option<String> {
    let values = |name: &'static str| {
        sdp.lines().filter_map(move |line| line.strip_prefix(name)).map(str::trim)
    };
    let user = values("a=ice-ufrag:").next().filter(|user| is_ice_text(user, 4, 256))?;
    let password = values("a=ice-pwd:").next().filter(|password| is_ice_text(password, 22, 256))?;
    let role = values("a=setup:").next().filter(|role| roles.contains(role))?;
    let is_byte =
        |byte: &str| byte.len() == 2 && byte.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_digest =
        |digest: &&str| digest.split(':').count() == 32 && digest.split(':').all(is_byte);
    let fingerprint =
        values("a=fingerprint:sha-256 ").next().filter(is_digest)?.to_ascii_uppercase();
    let candidates = values("a=candidate:").filter_map(candidate).take(MAX_CANDIDATES);
    let candidates: String =
        candidates.flat_map(|candidate| ["a=".into(), candidate, "\r\n".into()]).collect();
    Some(format!(
        "v=0\r\no=- 1 1 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\na=group:BUNDLE 0\r\n\
         m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\na=mid:0\r\n\
         a=ice-ufrag:{user}\r\na=ice-pwd:{password}\r\na=fingerprint:sha-256 {fingerprint}\r\n\
         a=setup:{role}\r\na=sctp-port:5000\r\n{candidates}"
    ))
}

/// Reads `foundation component transport priority address port typ type ...` (RFC 8839).
fn candidate(text: &str) -> Option<String> {
    let fields: Vec<&str> = text.split(' ').take(8).collect();
    let [foundation, "1", "udp" | "UDP", priority, address, port, "typ", kind] = fields[..] else {
        return None;
    };
    let priority = priority.parse::<u32>().ok().filter(|&priority| priority > 0)?;
    let port = port.parse::<u16>().ok().filter(|&port| port >= MIN_PORT)?;
    // Browsers hide local addresses behind a UUID that mDNS resolves.
    let is_uuid =
        |name: &str| name.len() == 36 && name.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-');
    let is_host = |ip: IpAddr| !ip.is_unspecified() && !ip.is_multicast();
    let reachable =
        address.parse().is_ok_and(is_host) || address.strip_suffix(".local").is_some_and(is_uuid);
    let related = match kind {
        "host" => "",
        "srflx" | "prflx" | "relay" => " raddr 0.0.0.0 rport 0",
        _ => return None,
    };
    (reachable && is_ice_text(foundation, 1, 32)).then(|| {
        format!("candidate:{foundation} 1 udp {priority} {address} {port} typ {kind}{related}")
    })
}

fn is_ice_text(text: &str, shortest: usize, longest: usize) -> bool {
    (shortest..=longest).contains(&text.len())
        && text.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'+' || c == b'/')
}
