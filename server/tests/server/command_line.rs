//! A host's mistakes each get one clear message.

use std::net::UdpSocket;

use crate::process::{Server, command};

fn failure(flags: &str) -> (Option<i32>, String) {
    let output = command(flags).output().unwrap();
    assert_eq!(output.stdout, b"");
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn wrong_usage_names_its_cause() {
    for (flags, cause) in [
        ("--lisen 7100", "--listen"),
        ("relays", "relay, signaling"),
        ("--listen 127.0.0.1", "an address and a port"),
        ("--web /no/such/folder", "no index.html"),
        ("--signaling ftp://s.test", "wss://"),
        ("--ice-server turn:t.test", "needs a login"),
        ("--ice-server turn:a:b@t.test,turn:c:d@u.test", "share one user name"),
        ("signaling --ice-server stun:s.test", "for the relay"),
        ("--trusted-proxy nginx", "an address or a network"),
        ("--max-rooms 0", "--max-rooms"),
        ("--handshake-seconds NaN", "expected seconds"),
    ] {
        let (status, message) = failure(flags);
        assert!(status == Some(2) && message.contains(cause), "{flags}: {status:?} {message}");
    }
}

#[test]
fn a_busy_port_is_named_and_its_owner_undisturbed() {
    let first = Server::start("");
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    for (flag, address) in
        [("--listen", first.address), ("--stun-listen", udp.local_addr().unwrap())]
    {
        let (status, message) = failure(&format!("{flag} {address}"));
        assert_eq!((status, message.lines().count()), (Some(1), 1), "{message}");
        assert!(message.contains(&address.to_string()) && message.contains(flag), "{message}");
    }
    assert_eq!(first.get("/healthz").status, 200);
}
