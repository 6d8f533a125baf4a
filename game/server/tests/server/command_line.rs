//! A host's mistakes each get one clear message.

use std::net::UdpSocket;

use clap::CommandFactory;
use kickback_protocol::Refusal;
use kickback_serve::Config;

use crate::{
    client::{Client, lobby, next},
    process::{Server, command},
};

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
        ("--ice-server stun:s.test?transport=udp", "STUN takes no ?transport"),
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
fn no_mistake_prints_a_turn_password() {
    for flags in [
        "--ice-server trun:game:hunter2@t.test",
        "--ice-server game:hunter2",
        "--ice-server turn:game:hunter2:t.test:3478",
        "--ice-server turn:game:hunter2,x@t.test",
        "--ice-server turn:game:hunter2@t.test:port",
        "--ice-servre=turn:game:hunter2@t.test",
        "--ice-server stun:s.test turn:game:hunter2@t.test",
        "relay --ice-server stun:s.test turn:game:hunter2@t.test",
        "--trusted-proxy turn:game:hunter2@t.test",
    ] {
        let (status, message) = failure(flags);
        assert!(status == Some(2) && !message.contains("hunter2"), "{flags}: {message}");
    }
    for (flags, value, status) in
        [("", "turn:game:hunter2", 2), ("--help", "turn:game:hunter2@t.test\r", 0)]
    {
        let output = command(flags).env("KICKBACK_ICE_SERVER", value).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(text.contains("--ice-server") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
fn an_empty_variable_is_not_set() {
    for blank in ["", "\r"] {
        let settings = Config::command();
        let variables = settings.get_arguments().filter_map(|arg| Some((arg.get_env()?, blank)));
        let server = Server::spawn(command("--listen 0").envs(variables));
        Client::join(server.address, "OPEN", &lobby());
    }
}

#[test]
fn a_variable_may_end_in_a_carriage_return_and_a_flag_still_wins() {
    let variables = [
        ("KICKBACK_SERVICE", "relay\r"),
        ("KICKBACK_NO_STUN", "true\r"),
        ("KICKBACK_MAX_ROOMS", " 1\r"),
        ("KICKBACK_LOG_FORMAT", "json\r"),
        ("KICKBACK_ICE_SERVER", "stun:a.test,stun:b.test\r"),
        ("RUST_LOG", "debug\r"),
    ];
    for (flags, second_room) in [("", Some(Refusal::ServerFull)), ("--max-rooms 2", None)] {
        let server = Server::spawn(command(flags).envs(variables));
        let mut client = Client::open(server.address, "/room/FIRST");
        client.send(lobby());
        let rendezvous = next!(client, Welcome).rendezvous;
        assert_eq!(rendezvous.stun_port, None);
        assert_eq!(rendezvous.ice_servers, ["stun:a.test", "stun:b.test"]);
        assert_eq!(Client::try_join(server.address, "SECOND", &lobby()).err(), second_room);
        assert!(server.log().contains(r#""level":"DEBUG""#), "{}", server.log());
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
