//! Signaling and STUN over real sockets, with each of their limits.

use std::{
    io::Write,
    net::UdpSocket,
    thread,
    time::{Duration, Instant},
};

use kickback_protocol::Refusal;
use kickback_signaling::MAX_PEERS;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::{
    client::{Client, uninterrupted},
    process::{PATIENCE, Server, wait_until},
};

struct Peer {
    client: Client,
    id: Value,
}

impl Peer {
    fn try_join(server: &Server, path: &str) -> Result<Peer, String> {
        let mut peer = Peer { client: Client::open(server.address, path), id: Value::Null };
        peer.id = peer.event()?["IdAssigned"].take();
        Ok(peer)
    }

    fn join(server: &Server, path: &str) -> Peer {
        Peer::try_join(server, path).unwrap()
    }

    /// The next event, or the reason that the socket was closed with.
    fn event(&mut self) -> Result<Value, String> {
        loop {
            match self.client.socket.read().unwrap() {
                Message::Text(text) => return Ok(text.parse().unwrap()),
                Message::Close(frame) => return Err(frame.unwrap().reason.to_string()),
                _ => {}
            }
        }
    }

    fn assert_refused(mut self, refusal: Refusal) {
        let reason = std::iter::repeat_with(|| self.event()).find_map(Result::err);
        assert_eq!(reason, Some(refusal.to_string()));
    }

    fn signal(&mut self, to: &Peer, data: &str) {
        self.client.socket.send(signal(to, data).into()).unwrap();
    }

    fn next_signal(&mut self) -> Value {
        let mut events = std::iter::repeat_with(|| self.event().unwrap());
        events.find_map(|mut event| event.get_mut("Signal").map(Value::take)).unwrap()
    }
}

fn signal(to: &Peer, data: &str) -> String {
    json!({ "Signal": { "receiver": to.id, "data": data } }).to_string()
}

#[test]
fn signals_stay_in_their_room() {
    // Alone, the service also has its rooms where stock matchbox_server does.
    for (flags, path) in [("", "/signal/room1"), ("signaling", "/room1")] {
        let server = Server::start(flags);
        let mut first = Peer::join(&server, "/signal/ROOM1");
        let mut strangers = [(); 2].map(|()| Peer::join(&server, "/signal/ROOM2"));
        let mut second = Peer::join(&server, path);
        assert_eq!(first.event(), Ok(json!({ "NewPeer": second.id })));

        let [stranger, witness] = &mut strangers;
        stranger.signal(&first, "across rooms");
        stranger.signal(witness, "sent after it");
        assert_eq!(witness.next_signal()["data"], "sent after it");
        second.signal(&first, "offer");
        assert_eq!(first.next_signal(), json!({ "sender": second.id, "data": "offer" }));

        let left = json!({ "PeerLeft": second.id });
        drop((second, strangers));
        assert_eq!(first.event(), Ok(left));
        server.wait_for("signaling_rooms", 1);
    }
}

#[test]
fn a_malformed_request_closes_only_its_sender() {
    let server = Server::start("");
    let mut other = Peer::join(&server, "/signal/ROOM");
    for junk in [Message::text(""), Message::text(r#"{"Signal":{}}"#), Message::binary(vec![1])] {
        let mut peer = Peer::join(&server, "/signal/ROOM");
        peer.client.socket.send(junk).unwrap();
        peer.assert_refused(Refusal::Malformed);
    }
    Peer::join(&server, "/signal/ROOM").signal(&other, "still here");
    assert_eq!(other.next_signal()["data"], "still here");
}

#[test]
fn message_size() {
    let server = Server::start("--max-message-bytes 2000");
    let [mut sender, mut receiver] = [(); 2].map(|()| Peer::join(&server, "/signal/SIZE"));
    let data = "x".repeat(2000 - signal(&receiver, "").len());
    sender.signal(&receiver, &data);
    assert_eq!(receiver.next_signal()["data"], data);
    sender.signal(&receiver, &(data + "x"));
    sender.assert_refused(Refusal::TooLarge);
}

#[test]
fn message_rate() {
    let server = Server::start("--max-signals-per-second 1");
    let [mut under, mut over, mut receiver] = [(); 3].map(|()| Peer::join(&server, "/signal/RATE"));
    (0..10).for_each(|_| under.signal(&receiver, "candidate"));
    (0..10).for_each(|_| _ = receiver.next_signal());
    let start = Instant::now();
    (0..20).for_each(|_| over.client.socket.write(signal(&receiver, "more").into()).unwrap());
    over.client.socket.flush().unwrap();
    over.assert_refused(Refusal::TooFast);
    let events = std::iter::repeat_with(|| receiver.event().unwrap());
    let passed = events.take_while(|event| event.get("Signal").is_some()).count() as u64;
    // The eleventh is one too many, unless a busy machine let whole seconds pass.
    assert!((10..=10 + start.elapsed().as_secs()).contains(&passed), "{passed} signals");
}

/// A keep-alive in masked frames, with `empty` fragments before the one that holds its text.
fn fragmented_keep_alive(empty: usize) -> Vec<u8> {
    let text = br#""KeepAlive""#;
    let (first, more) = ([0x01, 0x80, 0, 0, 0, 0], [0x00, 0x80, 0, 0, 0, 0]);
    let last = [0x80, 0x80 | text.len() as u8, 0, 0, 0, 0];
    [&first[..], &more.repeat(empty - 1), &last, text].concat()
}

#[test]
fn empty_fragments_count_toward_the_size_and_the_rate() {
    let server = Server::start("--max-signals-per-second 1");
    let [mut few, mut many, mut endless, mut witness] =
        [(); 4].map(|()| Peer::join(&server, "/signal/BITS"));
    let write = |peer: &mut Peer, bytes: &[u8]| peer.client.socket.get_mut().write_all(bytes);
    write(&mut few, &fragmented_keep_alive(100)).unwrap();
    few.signal(&witness, "still here");
    assert_eq!(witness.next_signal()["data"], "still here");

    // 30,000 bytes are within the size, but weigh more than the ten messages that may come at once.
    write(&mut many, &fragmented_keep_alive(5000)).unwrap();
    many.assert_refused(Refusal::TooFast);
    write(&mut endless, &fragmented_keep_alive(20_000)[..6 * 20_000]).unwrap();
    endless.assert_refused(Refusal::TooLarge);
}

#[test]
fn rooms_and_peers() {
    let server = Server::start("--max-rooms 1");
    let _under: Vec<_> = (0..MAX_PEERS).map(|_| Peer::join(&server, "/signal/ROOM1")).collect();
    assert_eq!(Peer::try_join(&server, "/signal/ROOM1").err(), Some(Refusal::RoomFull.to_string()));
    assert_eq!(
        Peer::try_join(&server, "/signal/ROOM2").err(),
        Some(Refusal::ServerFull.to_string())
    );
}

#[test]
fn guesses_and_connections() {
    for (flag, refusal) in [
        ("--max-guesses-per-minute 2", Refusal::TooManyGuesses),
        ("--max-connections-per-address 2", Refusal::TooManyConnections),
    ] {
        let server = Server::start(flag);
        let _under = ["/signal/ROOM1", "/signal/ROOM2"].map(|path| Peer::join(&server, path));
        assert_eq!(Peer::try_join(&server, "/signal/ROOM3").err(), Some(refusal.to_string()));
    }
}

#[test]
fn send_queue() {
    // The queue holds 5 of these signals, and the two kernels fewer than 7 more.
    let server = Server::start("--max-signals-per-second 1000");
    let data = "x".repeat(60_000);
    let not_reading = |path, count| {
        let [mut sender, receiver, mut witness] = [(); 3].map(|()| Peer::join(&server, path));
        (0..count).for_each(|_| sender.signal(&receiver, &data));
        sender.signal(&witness, "done");
        witness.next_signal();
        receiver
    };
    let mut under = not_reading("/signal/UNDER", 5);
    (0..5).for_each(|_| _ = under.next_signal());
    let _over = not_reading("/signal/OVER", 13);
    server.wait_for(r#"refusals_total{reason="tooSlow"}"#, 1);
}

#[test]
fn answers_to_pings_do_not_pile_up_for_a_peer_that_never_reads() {
    // The server holds about 4,100 of these answers, and the two kernels fewer than 2,500 more.
    let server = Server::start("--max-signals-per-second 100000");
    let [mut deaf, mut witness] = [(); 2].map(|()| Peer::join(&server, "/signal/DEAF"));
    deaf.event().unwrap();
    for _ in 0..20_000 {
        deaf.client.socket.write(Message::Ping(vec![0_u8; 125].into())).unwrap();
    }
    let last = Message::Pong("last".into());
    deaf.client.socket.write(Message::Ping("last".into())).unwrap();
    deaf.signal(&witness, "done");
    witness.next_signal();
    let frames = std::iter::repeat_with(|| deaf.client.socket.read().unwrap());
    let answers = frames.take_while(|frame| *frame != last).count();
    assert!(answers < 10_000, "{answers} answers were kept");
}

#[test]
fn silence() {
    let server = Server::start("--keep-alive-seconds 0.5");
    let mut hidden = Peer::join(&server, "/signal/CALM");
    let dead = Peer::join(&server, "/signal/CALM");
    assert_eq!(hidden.event(), Ok(json!({ "NewPeer": dead.id })));
    assert_eq!(hidden.event(), Ok(json!({ "PeerLeft": dead.id })));
    (0..3).for_each(|_| assert!(hidden.client.socket.read().unwrap().is_ping()));
    server.wait_for(r#"refusals_total{reason="timeout"}"#, 1);
}

#[test]
fn stun_answers_on_the_same_port_up_to_its_rate() {
    let server = Server::start("--max-stun-per-second 5");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(server.address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let request = [&[0, 1, 0, 0, 0x21, 0x12, 0xa4, 0x42][..], &[9; 12]].concat();
    let ask = |count| (0..count).for_each(|_| _ = socket.send(&request).unwrap());
    let answered = || {
        let mut answer = [0; 64];
        uninterrupted(|| socket.recv(&mut answer)).unwrap();
        let port = u16::from_be_bytes([answer[26], answer[27]]) ^ 0x2112;
        assert_eq!((&answer[..2], port), (&[1, 1][..], socket.local_addr().unwrap().port()));
    };
    ask(5);
    (0..5).for_each(|_| answered());
    assert_eq!(server.metric("stun_dropped_total"), 0.0);

    thread::sleep(Duration::from_secs(1));
    ask(6);
    (0..5).for_each(|_| answered());
    wait_until("the sixth is dropped", || server.metric("stun_dropped_total") == 1.0);
}
