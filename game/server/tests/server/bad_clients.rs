//! A client that breaks the protocol is closed with a reason, and nobody else notices.

use std::{
    io::Write,
    iter::repeat_n,
    thread,
    time::{Duration, Instant},
};

use kickback_protocol::{Codec, Frame, Message, Mode, Ping, PlayerInput, Refusal};
use kickback_sim::{ClientMessage, FRAME, Input, MatchmakingRequest, SEATS, ServerMessage};
use tokio_tungstenite::tungstenite::{Message as Raw, WebSocket, protocol::Role};

use crate::{
    client::{Client, lobby, next, pair},
    process::Server,
};

enum Act {
    Message(Raw),
    /// Bytes on the TCP stream, where a WebSocket frame belongs.
    Wire(Vec<u8>),
}

fn compact(message: impl Into<ClientMessage>) -> Vec<u8> {
    message.into().encode(Codec::Compact)
}

fn acts() -> Vec<(&'static str, Act, Refusal)> {
    use Refusal::{Malformed, TooLarge, Violation};
    let binary = |bytes: &[u8]| Act::Message(bytes.to_vec().into());
    let input = |seat: usize, frame| {
        binary(&compact(PlayerInput { player_id: SEATS[seat], frame, input: Input::NEUTRAL }))
    };
    let ping = compact(Ping::default());
    let terabyte = [&[0x82, 0xff][..], &(1_u64 << 40).to_be_bytes(), &[0; 4]].concat();
    let endless = [[2, 0x80, 0, 0, 0, 0].to_vec(), [0, 0x80, 0, 0, 0, 0].repeat(20_000)].concat();
    vec![
        ("an empty message", binary(&[]), Malformed),
        ("a cut-off header", binary(&ping[..3]), Malformed),
        ("a cut-off body", binary(&ping[..ping.len() - 1]), Malformed),
        ("a wrong length", binary(&[255, 255, 255, 255, 11, 0]), Malformed),
        ("an unknown tag", binary(&[0, 0, 0, 0, 200]), Malformed),
        ("a body that is not its tag's", binary(&[1, 0, 0, 0, 3, 99]), Malformed),
        ("text", Act::Message("{}".into()), Malformed),
        ("an unmasked frame", Act::Wire(vec![0x82, 0]), Malformed),
        ("a megabyte", binary(&vec![0; 1 << 20]), TooLarge),
        ("the header of a terabyte", Act::Wire(terabyte), TooLarge),
        ("endless empty fragments", Act::Wire(endless), TooLarge),
        ("a far-future frame", input(0, Some(Frame(u32::MAX))), Violation),
        ("another seat's input", input(1, None), Violation),
        ("a second request", binary(&compact(lobby())), Violation),
    ]
}

#[test]
fn only_the_offender_is_closed() {
    let server = Server::start("");
    let [(mut bystander, _), _opponent] = pair(server.address, "CALM", Mode::Lockstep);
    let start = Instant::now();
    for (number, (what, act, reason)) in acts().into_iter().enumerate() {
        let [(mut offender, _), (mut roommate, _)] =
            pair(server.address, &format!("ROOM{number}"), Mode::Lockstep);
        match act {
            Act::Message(message) => offender.socket.send(message).unwrap(),
            Act::Wire(bytes) => offender.socket.get_mut().write_all(&bytes).unwrap(),
        }
        assert_eq!(offender.refused().reason, reason, "{what}");
        roommate.round_trip();
        next!(roommate, FrameInput);
    }

    // The other room has closed every frame that was due meanwhile, and skipped none.
    let due = start.elapsed().div_duration_f32(FRAME) as u32;
    bystander.send(Ping::default());
    let mut closed = 0;
    loop {
        match bystander.receive() {
            ServerMessage::FrameInput(input) => {
                assert_eq!(input.frame, Frame(closed));
                closed += 1;
            }
            // A room answers before it looks at its clock, so only a second answer follows them all.
            ServerMessage::Pong(pong) if pong.sent == 0 => {
                bystander.send(Ping { sent: 1, ..Ping::default() });
            }
            ServerMessage::Pong(_) => break,
            _ => {}
        }
    }
    assert!(closed + 1 >= due, "{closed} frames of {due}");
    assert_eq!(server.metric("room_panics_total"), 0.0);
}

#[test]
fn a_connection_must_open_with_a_request() {
    let server = Server::start("");
    for path in ["/quick", "/room/RUDE"] {
        let mut client = Client::open(server.address, path);
        client.send(Ping::default());
        assert_eq!(client.refused().reason, Refusal::Violation);
    }
    assert_eq!(server.metric("rooms"), 0.0);
    assert!(server.get("/room/RUDE").body.contains("takes a WebSocket"));
    assert!(server.get("/quick?codec=xml").body.contains("json, compact"));
}

#[test]
fn a_client_that_asks_and_never_reads_orders_up_no_queue() {
    let server = Server::start(
        "--max-messages-per-second 100000 --max-send-queue-bytes 100000 --handshake-seconds 60",
    );
    let mut other = Client::join(server.address, "DEAF", &lobby());
    let mut deaf =
        Client::join(server.address, "DEAF", &MatchmakingRequest { spectate: true, ..lobby() });
    // The answers are several times what the queue and the kernels hold.
    let pings = 15_000;
    let stream = deaf.socket.get_ref().0.try_clone().unwrap();
    let asking = thread::spawn(move || {
        let mut socket = WebSocket::from_raw_socket(stream, Role::Client, None);
        let ping = ClientMessage::from(Ping::default()).encode(Codec::Json);
        repeat_n(ping, pings).for_each(|ping| socket.write(ping.into()).unwrap());
        socket.flush().unwrap();
    });
    thread::sleep(Duration::from_millis(500));
    other.round_trip();
    (0..pings).for_each(|_| _ = next!(deaf, Pong));
    asking.join().unwrap();
}

#[test]
fn a_client_that_sends_websocket_pings_and_never_reads_is_no_longer_read() {
    let server = Server::start("--max-messages-per-second 1000000 --keep-alive-seconds 600");
    let [mut other, mut deaf] = [(); 2].map(|()| Client::join(server.address, "DEAF", &lobby()));
    deaf.socket.get_ref().0.set_write_timeout(Some(Duration::from_secs(1))).unwrap();
    // The answers to these would fill the memory cap twice.
    let mut pings = repeat_n(Raw::Ping(vec![0_u8; 125].into()), 1_000_000);
    assert!(pings.any(|ping| deaf.socket.write(ping).is_err()));
    other.round_trip();
}
