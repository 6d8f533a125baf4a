//! Packets from two peers, into a real client in a rollback match: through the decoder, the checks
//! and the socket adapter, and on into ggrs and the world.

#![no_main]

use std::{iter, time::Duration};

use kickback_netcode::{Client, Request, transport::Incoming};
use kickback_protocol::*;
use kickback_relay::{ConnId, Output, Room, RoomConfig};
use kickback_sim::{Arena, Buttons, Input, MatchOptions, ServerMessage, World};

/// A client in seat 0 of a match that has just started, and the match's epoch.
fn playing() -> (Client<World>, u32) {
    let settings = MatchOptions { arena: Arena::Table, ..Default::default() };
    let options = RoomOptions { mode: Mode::Rollback, settings, ..Default::default() };
    let join = MatchmakingRequest { options, players: 3, ..Default::default() };
    let (code, now) = (RoomCode::generate(0), Duration::ZERO);
    let mut room = Room::new(code.clone(), RoomConfig::of::<World>().into(), [0; 32]);
    (0..3).for_each(|conn| room.join(ConnId(conn), Codec::Compact, join.clone(), now));

    let mut client = Client::new(Request { room: Some(code), join, ..Request::default() }, 0);
    client.update(now);
    let mut epoch = None;
    for output in iter::from_fn(|| room.poll()) {
        let Output::Send(ConnId(0), bytes) = output else { continue };
        if let Ok(ServerMessage::EpochStart(start)) = ServerMessage::decode(&bytes, Codec::Compact)
        {
            epoch = Some(start.epoch);
        }
        client.deliver(Incoming::Message(bytes.into()), now);
    }
    client.update(now);
    assert!(client.is_live());
    (client, epoch.unwrap())
}

/// Any bytes, or a packet of the right epoch with ticks near enough to get past the checks.
type Datagram = Result<(i8, u8, u8, Vec<(u8, [i8; 4])>), Vec<u8>>;

fn bytes(datagram: Datagram, epoch: u32) -> Vec<u8> {
    let run = |(ticks, [move_x, move_z, aim, buttons]): (u8, [i8; 4])| {
        let input = Input { move_x, move_z, aim: aim as u8, buttons: Buttons(buttons as u8) };
        Run((ticks % 40).into(), input)
    };
    let packet = datagram.map(|(depth, ack, from, runs)| Packet::<World> {
        epoch: Packet::<World>::tag(epoch),
        hears_direct: depth % 2 == 0,
        depth,
        ack: Tick(ack.into()),
        inputs: Span { from: Tick(from.into()), runs: runs.into_iter().map(run).collect() },
        seal: Seal::default(),
    });
    packet.map_or_else(|raw| raw, |packet| packet.encode())
}

libfuzzer_sys::fuzz_target!(|datagrams: Vec<(u8, u8, Datagram)>| {
    let ((mut client, epoch), mut now) = (playing(), Duration::ZERO);
    for (sender, wait_ms, datagram) in datagrams.into_iter().take(32) {
        let sender = Seat(sender % 4);
        client.deliver(Incoming::Datagram(sender, bytes(datagram, epoch)), now);
        now += Duration::from_millis(wait_ms.into());
        client.update(now);
        while client.poll(now).is_some() {}
    }
});
