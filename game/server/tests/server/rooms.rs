//! What well-behaved clients get: quick match, rooms, frames, keep-alives and metrics.

use std::{io::Write, net::TcpStream};

use kickback_protocol::{Codec, Hex64, Message, Mode, Name, Refusal, StateHash, Tick};
use kickback_sim::{ClientMessage, Command, MatchmakingRequest, RoomOptions, Summary};
use tokio_tungstenite::tungstenite::{WebSocket, protocol::Role};

use crate::{
    client::{Client, lobby, next, pair},
    process::{Server, command, get, wait_until},
};

fn searching(server: &Server, mode: Mode) -> Client {
    let mut client = Client::open(server.address, "/quick");
    let options = RoomOptions { mode, ..RoomOptions::default() };
    client.send(MatchmakingRequest { options, ..MatchmakingRequest::default() });
    client
}

#[test]
fn quick_match_pairs_by_mode_and_leads_to_frames() {
    let server = Server::start("");
    let mut waiting = [Mode::Lockstep, Mode::Rollback].map(|mode| searching(&server, mode));
    waiting.iter_mut().for_each(Client::round_trip);
    let code = next!(searching(&server, Mode::Lockstep), MatchFound).code;
    assert_eq!(next!(waiting[0], MatchFound).code, code);
    assert!(waiting[0].socket.read().unwrap().is_close());
    waiting[1].round_trip();

    let codes = [code.to_string(), code.as_str().to_lowercase() + "?codec=compact"];
    for mut client in codes.map(|code| Client::join(server.address, &code, &Default::default())) {
        next!(client, GameStart);
        (0..5).for_each(|frame| assert_eq!(next!(client, FrameInput).frame.0, frame));
    }
}

#[test]
fn someone_who_gave_up_is_not_matched() {
    let server = Server::start("");
    searching(&server, Mode::Lockstep).round_trip();
    server.wait_for("connections", 1);
    let mut second = searching(&server, Mode::Lockstep);
    second.round_trip();
    let code = next!(searching(&server, Mode::Lockstep), MatchFound).code;
    assert_eq!(next!(second, MatchFound).code, code);
}

#[test]
fn a_room_is_created_only_on_request_and_ends_with_its_last_member() {
    let server = Server::start("--seat-kept-seconds 0.1");
    let join = MatchmakingRequest { create: false, ..lobby() };
    assert_eq!(Client::try_join(server.address, "DUCK", &join).err(), Some(Refusal::NoSuchRoom));
    let host = Client::join(server.address, "duck", &lobby());
    let guest = Client::join(server.address, "Du-ck%20", &join);
    drop((host, guest));
    server.wait_for("rooms", 0);
    assert_eq!(Client::try_join(server.address, "DUCK", &join).err(), Some(Refusal::NoSuchRoom));
    let refused = Client::open(server.address, "/room/no").refused();
    assert!(refused.message.contains("4 to 16 letters"), "{refused:?}");
}

#[test]
fn a_request_in_another_releases_compact_form_is_told_to_reload() {
    let server = Server::start("");
    let mut stale = Client::open(server.address, "/room/STALE?codec=compact");
    let mut shorter = ClientMessage::from(lobby()).encode(Codec::Compact);
    shorter.pop();
    shorter[0] -= 1;
    stale.socket.send(shorter.into()).unwrap();
    assert_eq!(stale.refused().reason, Refusal::WrongVersion);
}

#[test]
fn a_ninth_player_is_told_that_the_room_is_full() {
    let server = Server::start("");
    let mut players = [(); 8].map(|()| Client::join(server.address, "FULL", &lobby()));
    assert_eq!(Client::try_join(server.address, "FULL", &lobby()).err(), Some(Refusal::RoomFull));
    players.iter_mut().for_each(Client::round_trip);
}

#[test]
fn a_request_may_share_a_packet_with_the_handshake() {
    let server = Server::start("");
    let mut stream = TcpStream::connect(server.address).unwrap();
    let request = ClientMessage::from(lobby()).encode(Codec::Json);
    let mut writer = WebSocket::from_raw_socket(std::io::Cursor::new(vec![]), Role::Client, None);
    writer.send(request.into()).unwrap();
    let head = "GET /room/FAST HTTP/1.1\r\nHost: x\r\nConnection: keep-alive, Upgrade\r\n\
        Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
        Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    stream.write_all(&[head.as_bytes(), writer.get_ref().get_ref()].concat()).unwrap();
    server.wait_for("players", 1);
}

#[test]
fn metrics_count_everything_and_name_nobody() {
    let server = Server::start("--seat-kept-seconds 0.1 --log-format json");
    let mut players = pair(server.address, "SECRET", Mode::Lockstep);
    let watching = MatchmakingRequest { spectate: true, name: Name::new("Zelda"), ..lobby() };
    let spectator = Client::join(server.address, "SECRET", &watching);
    for (metric, value) in [("rooms", 1), ("matches", 1), ("players", 2), ("spectators", 1)] {
        server.wait_for(metric, value);
    }
    for (hash, (player, _)) in (0..).zip(&mut players) {
        let state = Summary { hash: Hex64(hash), ..Summary::default() };
        player.send(StateHash { tick: Tick(30), round: 0, state, log: None });
    }
    next!(players[0].0, Desync);
    // Both are wrong, and the referee has simulated just far enough to say so.
    assert_eq!(server.metric("divergences_total"), 2.0);
    assert_eq!(server.metric("referee_ticks_total"), 30.0);
    assert!(server.metric("frame_lateness_seconds_count") >= 15.0);
    let text = server.get("/metrics").body;
    assert!(!text.contains("SECRET") && !text.contains("Zelda"), "{text}");

    let log = server.log();
    let mut lines = log.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    assert_eq!(lines.find(|line| line["message"] == "DIVERGENCE").unwrap()["room"], "SECRET");

    drop((players, spectator));
    for metric in ["rooms", "matches", "players", "spectators"] {
        server.wait_for(metric, 0);
    }
}

#[test]
fn a_token_gets_its_seat_back_and_stays_out_of_the_fullest_log() {
    let server = Server::spawn(command("").env("RUST_LOG", "trace"));
    let [(old, start), (mut other, _)] = pair(server.address, "BACK", Mode::Lockstep);
    let back = MatchmakingRequest { token: start.token, ..lobby() };
    let mut new = Client::join(server.address, "BACK", &back);
    assert_eq!(next!(new, GameStart).player_id, start.player_id);
    assert_eq!(old.refused().reason, Refusal::Replaced);

    // The parser quotes what it cannot read, and here that is the secret.
    let secret = start.token.unwrap().secret[0].to_string();
    let body = format!(r#"{{"token":"{secret}"}}"#);
    let bytes = [&(body.len() as u32).to_le_bytes(), &[1][..], body.as_bytes()].concat();
    new.socket.send(bytes.into()).unwrap();
    assert!(new.refused().message.contains(&secret));
    other.send(Command::Leave);
    other.round_trip();
    let log = server.log();
    let as_hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
    assert!(log.contains("malformed") && !log.contains(&secret) && !log.contains(&as_hex), "{log}");
}

#[test]
fn clients_are_told_where_to_meet() {
    let rendezvous = |server: &Server| {
        let mut client = Client::open(server.address, "/room/MEET");
        client.send(lobby());
        next!(client, Welcome).rendezvous
    };
    let server = Server::start("");
    let stun_port = Some(server.address.port());
    assert_eq!(
        rendezvous(&server),
        kickback_protocol::Rendezvous { stun_port, ..Default::default() }
    );

    let server = Server::start(
        "relay --no-stun --signaling http://s.test:3536/ \
         --ice-server stun:a.test --ice-server turn:ann:pw@b.test:3478",
    );
    let told = rendezvous(&server);
    assert_eq!((told.signaling.as_deref(), told.stun_port), (Some("ws://s.test:3536"), None));
    assert_eq!(told.ice_servers, ["stun:a.test", "turn:b.test:3478"]);
    assert_eq!(told.ice_login, Some(("ann".into(), "pw".into())));
    assert_eq!(server.get("/signal/MEET").status, 404);
}

#[test]
fn an_embedded_server_says_goodbye_and_frees_its_port() {
    let server = kickback_server::embed("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = server.url().socket_addrs(|| None).unwrap()[0];
    assert_eq!(get(address, "/healthz", "").body, "ok\n");
    let busy = kickback_server::embed(address).err().unwrap();
    assert_eq!(busy.kind(), std::io::ErrorKind::AddrInUse);

    let client = Client::join(address, "HOME", &lobby());
    drop(server);
    assert_eq!(client.refused().reason, Refusal::ShuttingDown);
    wait_until("the port is free", || TcpStream::connect(address).is_err());
}
