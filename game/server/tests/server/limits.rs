//! Each of the relay's limits, just under it and just over it.

use std::{
    io::{Read, Write},
    iter::repeat_n,
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use kickback_protocol::{
    FetchLog, Forward, Frame, MAX_CLIENT_MESSAGE, MAX_PACKET, Mode, Ping, PlayerInput, Refusal,
    Tick, Token,
};
use kickback_sim::{
    ClientMessage, Command, Input, Log, MatchmakingRequest, SEATS, ServerMessage, Step,
};

use crate::{
    client::{Client, lobby, next, pair},
    process::{PATIENCE, Server, command, wait_until},
};

/// A ping of exactly `size` bytes.
fn padded_ping(size: usize) -> Vec<u8> {
    let body = "{}".to_owned() + &" ".repeat(size - 7);
    [&(body.len() as u32).to_le_bytes(), &[11][..], body.as_bytes()].concat()
}

fn packets(count: usize, bytes: usize) -> impl Iterator<Item = Forward> {
    repeat_n(Forward { seat: SEATS[1], packet: vec![7; bytes] }, count)
}

#[test]
fn message_size() {
    for (flags, limit) in [("", MAX_CLIENT_MESSAGE), ("--max-message-bytes 2000", 2000)] {
        let server = Server::start(flags);
        let mut client = Client::join(server.address, "SIZE", &lobby());
        for _ in 0..3 {
            client.socket.send(padded_ping(limit).into()).unwrap();
            next!(client, Pong);
        }
        client.socket.send(padded_ping(limit + 1).into()).unwrap();
        let refused = client.refused();
        assert_eq!(refused.reason, Refusal::TooLarge);
        assert!(refused.message.contains(&limit.to_string()), "{refused:?}");
        assert_eq!(server.metric(r#"refusals_total{reason="tooLarge"}"#), 1.0);
    }
}

#[test]
fn message_rate() {
    // Ten may come at once, and the request is the first.
    let server = Server::start("--max-messages-per-second 1");
    let burst = |pings| {
        let mut client = Client::open(server.address, "/room/RATE");
        client.send_all(
            [lobby().into()]
                .into_iter()
                .chain(repeat_n(ClientMessage::from(Ping::default()), pings)),
        );
        client
    };
    let mut under = burst(9);
    (0..9).for_each(|_| _ = next!(under, Pong));

    let (start, mut over, mut answered) = (Instant::now(), burst(20), 0);
    let refused = loop {
        match over.receive() {
            ServerMessage::Pong(_) => answered += 1,
            ServerMessage::Refused(refused) => break refused,
            _ => {}
        }
    };
    assert_eq!(refused.reason, Refusal::TooFast);
    // The tenth ping is one too many, unless a busy machine let whole seconds pass.
    assert!((9..=9 + start.elapsed().as_secs()).contains(&answered), "{answered} answers");

    // Each full KiB counts as one more message.
    let mut light = Client::join(server.address, "RATE", &lobby());
    light.socket.send(padded_ping(9 * 1024 - 1).into()).unwrap();
    next!(light, Pong);
    let mut heavy = Client::join(server.address, "RATE", &lobby());
    heavy.socket.send(padded_ping(10 * 1024).into()).unwrap();
    assert_eq!(heavy.refused().reason, Refusal::TooFast);
}

#[test]
fn the_defaults_let_a_stall_of_relayed_rollback_through() {
    let server = Server::start("");
    let [(mut sender, _), (mut receiver, _)] = pair(server.address, "REAL", Mode::Rollback);
    let five_seconds_to_seven_peers = 5 * 60 * 7;
    sender.send_all(packets(five_seconds_to_seven_peers, 60));
    sender.round_trip();
    (0..five_seconds_to_seven_peers).for_each(|_| _ = next!(receiver, Forward));
}

#[test]
fn connections_per_address() {
    let server = Server::spawn(command("").env("KICKBACK_MAX_CONNECTIONS_PER_ADDRESS", "3"));
    let mut under = Vec::from([(); 3].map(|()| Client::join(server.address, "MANY", &lobby())));
    // Nobody is a proxy unless the host says so.
    let over = Client::open_for(server.address, "/room/MANY", Some("192.0.2.1"));
    assert_eq!(over.refused().reason, Refusal::TooManyConnections);
    assert!(server.log().contains("pass --trusted-proxy 127.0.0.1"));
    assert_eq!(server.get("/healthz").status, 429);
    under.pop();
    wait_until("the place is free again", || server.get("/healthz").status == 200);
}

#[test]
fn connections_that_never_speak_are_counted_too() {
    let server = Server::start("--max-connections-per-address 1 --handshake-seconds 60");
    let mut silent = [(); 1 + 64 + 1].map(|()| TcpStream::connect(server.address).unwrap());
    let (last, mut answer) = (silent.last_mut().unwrap(), String::new());
    last.set_read_timeout(Some(PATIENCE)).unwrap();
    last.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("429") && answer.contains("Too many connections"), "{answer}");
}

#[test]
fn connections_per_address_behind_a_proxy() {
    let server = Server::start("--max-connections-per-address 2 --trusted-proxy 127.0.0.0/8");
    let join = |hops| Client::open_for(server.address, "/room/MANY", Some(hops)).ask(&lobby());
    let under =
        ["192.0.2.1", "192.0.2.1:5000, 127.0.0.9", "2001:db8::1", "2001:db8::2", "192.0.2.2"];
    let _under = under.map(|hops| join(hops).unwrap());
    for over in ["192.0.2.1", "198.51.100.7, 192.0.2.1", "2001:db8::3"] {
        assert_eq!(join(over).err(), Some(Refusal::TooManyConnections), "{over}");
    }
}

#[test]
fn refused_clients_of_a_proxy_cannot_fill_the_server() {
    let server = Server::start(
        "--max-connections-per-address 1 --trusted-proxy 127.0.0.1 --handshake-seconds 60",
    );
    let connect = |from| Client::try_open(server.address, "/room/MANY", Some(from));
    let _open = [(); 1 + 64].map(|()| connect("192.0.2.1").unwrap());
    assert!(connect("192.0.2.1").err().unwrap().contains("429"));
    connect("192.0.2.2").unwrap().ask(&lobby()).unwrap();
}

#[test]
fn connections_in_all() {
    let server = Server::start("--max-connections 2 --trusted-proxy 127.0.0.1");
    let join = |hops| Client::open_for(server.address, "/room/MANY", Some(hops)).ask(&lobby());
    let _under = ["192.0.2.1", "192.0.2.2"].map(|hops| join(hops).unwrap());
    assert_eq!(join("192.0.2.3").err(), Some(Refusal::ServerFull));
}

#[test]
fn rooms() {
    let server = Server::start("--max-rooms 2 --seat-kept-seconds 0.1");
    let join = |code| Client::try_join(server.address, code, &lobby());
    let [first, _second] = ["ROOM1", "ROOM2"].map(|code| join(code).unwrap());
    assert_eq!(join("ROOM3").err(), Some(Refusal::ServerFull));
    join("ROOM2").unwrap();
    drop(first);
    server.wait_for("rooms", 1);
    join("ROOM3").unwrap();
}

#[test]
fn rooms_per_address() {
    let server = Server::start(
        "--max-rooms-per-address 2 --trusted-proxy 127.0.0.1 --seat-kept-seconds 600",
    );
    let join = |from, code| {
        Client::open_for(server.address, &format!("/room/{code}"), Some(from)).ask(&lobby())
    };
    // A room counts while it keeps a seat, though nobody is connected to it.
    drop(join("192.0.2.1", "ROOM1").unwrap());
    let mut second = join("192.0.2.1", "ROOM2").unwrap();
    assert_eq!(join("192.0.2.1", "ROOM3").err(), Some(Refusal::TooManyRooms));
    let _neighbours = [join("192.0.2.2", "ROOM3").unwrap(), join("192.0.2.1", "ROOM3").unwrap()];
    second.send(Command::Leave);
    second.round_trip();
    drop(second);
    server.wait_for("rooms", 2);
    join("192.0.2.1", "ROOM4").unwrap();
}

#[test]
fn joins() {
    let server = Server::start("--max-joins-per-minute 3 --trusted-proxy 127.0.0.1");
    let join =
        |from| Client::open_for(server.address, "/room/BUSY", Some(from)).ask(&lobby()).err();
    assert_eq!(
        [(); 4].map(|()| join("192.0.2.1")),
        [None, None, None, Some(Refusal::TooManyJoins)]
    );
    assert_eq!(join("192.0.2.2"), None);
}

#[test]
fn a_valid_token_gets_in_whatever_others_behind_its_address_have_done() {
    for (flags, refusal) in [
        ("--max-guesses-per-minute 3", Refusal::TooManyGuesses),
        ("--max-joins-per-minute 5", Refusal::TooManyJoins),
        ("--max-connections-per-address 5", Refusal::TooManyConnections),
    ] {
        let server = Server::start(flags);
        let [(_old, start), _rival] = pair(server.address, "KEPT", Mode::Lockstep);
        let _neighbours = ["MISS1", "MISS2", "MISS3"]
            .map(|code| Client::try_join(server.address, code, &lobby()));
        let _more = [(); 3].map(|()| Client::try_join(server.address, "KEPT", &lobby()));
        let back = |code, token| {
            Client::try_join(server.address, code, &MatchmakingRequest { token, ..lobby() })
        };
        // A false token learns nothing of which rooms exist.
        let forged = start.token.map(|token| Token { secret: Default::default(), ..token });
        for (code, token) in [("KEPT", None), ("KEPT", forged), ("NONE", start.token)] {
            assert_eq!(back(code, token).err(), Some(refusal), "{flags}: {code} with {token:?}");
        }
        assert_eq!(next!(back("KEPT", start.token).unwrap(), GameStart).player_id, start.player_id);
    }
}

#[test]
fn spectators() {
    let watch = MatchmakingRequest { spectate: true, ..lobby() };
    for (flags, limit) in [("", 128), ("--max-spectators 1", 1)] {
        let server = Server::start(flags);
        let _players = pair(server.address, "SHOW", Mode::Lockstep);
        let join = || Client::try_join(server.address, "SHOW", &watch);
        let mut crowd: Vec<_> = (0..limit).map(|_| join().unwrap()).collect();
        assert_eq!(join().err(), Some(Refusal::TooManySpectators));
        crowd.iter_mut().for_each(|one| one.send(FetchLog { from: Tick(0) }));
        crowd.iter_mut().for_each(|one| _ = next!(one, FrameInput));
    }
}

#[test]
fn forwarded_bytes() {
    // Two seconds' worth may come at once.
    let server = Server::start("--max-forward-bytes-per-second 100");
    let [(mut under, _), (mut receiver, _)] = pair(server.address, "UNDER", Mode::Rollback);
    let [(mut over, _), _receiver] = pair(server.address, "OVER", Mode::Rollback);
    under.send_all(packets(1, 200));
    over.send_all(packets(1, 201));
    assert_eq!(over.refused().reason, Refusal::TooFast);
    assert_eq!(next!(receiver, Forward).packet.len(), 200);
    under.round_trip();
}

#[test]
fn forwarded_packets_stay_in_their_room() {
    let server = Server::start("");
    let mut rooms = ["ROOM1", "ROOM2"].map(|code| pair(server.address, code, Mode::Rollback));
    for (size, [(sender, _), _]) in (1..).zip(&mut rooms) {
        sender.send_all(packets(1, size));
        sender.round_trip();
    }
    assert_eq!(next!(rooms[1][1].0, Forward).packet.len(), 2);
}

#[test]
fn log_size() {
    const LIMIT: usize = 20;
    let server = Server::start(&format!("--max-log-changes {LIMIT}"));
    let [(mut player, _), _other] = pair(server.address, "LONG", Mode::Lockstep);
    let (mut log, mut last) = (Log::default(), Step::default());
    let over = loop {
        match player.receive() {
            ServerMessage::FrameInput(frame) => {
                // After a stall the room closes several frames before it looks, so some may follow.
                let steps = frame.steps(&last);
                steps.iter().for_each(|step| log.push(step));
                [_, last] = steps;
                let input = Input { move_x: 1 + (frame.frame.0 % 100) as i8, ..Input::NEUTRAL };
                let frame = Some(Frame(frame.frame.0 + 2));
                player.send(PlayerInput { player_id: SEATS[0], frame, input });
            }
            ServerMessage::MatchOver(over) => break over,
            _ => {}
        }
    };
    assert!(over.void.unwrap().contains("limit"));
    assert!((LIMIT + 1..=LIMIT + 2).contains(&log.changes()), "{} changes", log.changes());
}

#[test]
fn guesses() {
    let server = Server::start("--max-guesses-per-minute 3 --trusted-proxy 127.0.0.1");
    let _host = Client::join(server.address, "REAL", &lobby());
    let ask = |from, code: &str, create| {
        let client = Client::open_for(server.address, &format!("/room/{code}"), Some(from));
        client.ask(&MatchmakingRequest { create, ..lobby() }).err()
    };
    assert_eq!(ask("192.0.2.1", "MISS1", false), Some(Refusal::NoSuchRoom));
    assert_eq!(ask("192.0.2.1", "MISS2", false), Some(Refusal::NoSuchRoom));
    // Creating a room shows just as well that it did not exist.
    assert_eq!(ask("192.0.2.1", "MISS3", true), None);
    assert_eq!(ask("192.0.2.1", "REAL", false), None);
    assert_eq!(ask("192.0.2.1", "MISS4", false), Some(Refusal::TooManyGuesses));
    assert_eq!(ask("192.0.2.1", "REAL", false), Some(Refusal::TooManyGuesses));
    assert_eq!(ask("192.0.2.2", "REAL", false), None);
}

#[test]
fn handshake_time() {
    let server = Server::start("--handshake-seconds 4");
    let start = Instant::now();
    let [mut slow_request, mut half_a_request] = [(); 2].map(|()| {
        let mut stream = TcpStream::connect(server.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(b"GET /healthz HTTP/1.0\r\n").unwrap();
        stream
    });
    let [under, over, quick] =
        ["/room/SLOW", "/room/SLOW", "/quick"].map(|path| Client::open(server.address, path));
    thread::sleep(Duration::from_secs(2));
    slow_request.write_all(b"\r\n").unwrap();
    let mut under = under.ask(&lobby()).unwrap();
    let mut answer = String::new();
    slow_request.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("200 OK"), "{answer}");

    assert_eq!([over, quick].map(|client| client.refused().reason), [Refusal::Timeout; 2]);
    half_a_request.read_to_end(&mut Vec::new()).unwrap();
    assert!(start.elapsed() >= Duration::from_secs(4));
    under.round_trip();
}

#[test]
fn silence() {
    let server = Server::start("--keep-alive-seconds 0.5");
    let answer_only_pings = |path: &'static str| {
        let mut hidden = Client::open(server.address, path);
        hidden.send(lobby());
        thread::spawn(move || {
            (0..8).for_each(|_| while !hidden.socket.read().unwrap().is_ping() {});
            hidden.round_trip();
        })
    };
    let hidden = ["/room/CALM", "/quick"].map(answer_only_pings);
    let dead = Client::join(server.address, "CALM", &lobby());
    server.wait_for(r#"refusals_total{reason="timeout"}"#, 1);
    assert_eq!(dead.refused().reason, Refusal::Timeout);
    hidden.into_iter().for_each(|thread| thread.join().unwrap());
}

#[test]
fn send_queue() {
    // The queue holds 465 of these packets, and the two kernels fewer than 600 more.
    let server = Server::start("--max-forward-bytes-per-second 10000000 --handshake-seconds 60");
    let not_reading = |code, count| {
        let [(mut sender, _), (receiver, _)] = pair(server.address, code, Mode::Rollback);
        sender.send_all(packets(count, MAX_PACKET));
        sender.round_trip();
        receiver
    };
    let mut under = not_reading("UNDER", 460);
    (0..460).for_each(|_| _ = next!(under, Forward));
    under.round_trip();
    assert_eq!(not_reading("OVER", 1100).refused().reason, Refusal::TooSlow);
}
