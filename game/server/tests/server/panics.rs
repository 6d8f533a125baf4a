//! A panic in one room harms no other.

use kickback_protocol::{Hex64, Mode, Refusal, StateHash, Tick};
use kickback_sim::Summary;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

use crate::{
    client::{Client, lobby, next, pair},
    process::get,
};

/// A room logs a divergence from deep inside itself, so this makes it panic there.
struct PanicOnDivergence;

impl<S: Subscriber> Layer<S> for PanicOnDivergence {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let from_room = event.metadata().target().starts_with("kickback_relay");
        assert!(!(from_room && *event.metadata().level() == Level::WARN), "a planted panic");
    }
}

#[test]
fn its_members_are_told_and_the_other_rooms_play_on() {
    let server = kickback_server::embed("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = server.url().socket_addrs(|| None).unwrap()[0];
    let [(mut bystander, _), _opponent] = pair(address, "CALM", Mode::Lockstep);
    let subscriber = tracing_subscriber::registry().with(PanicOnDivergence);
    tracing::subscriber::set_global_default(subscriber).expect("an embedded server sets none");

    let mut doomed = pair(address, "DOOM", Mode::Lockstep);
    for (hash, (player, _)) in (0..).zip(&mut doomed) {
        let state = Summary { hash: Hex64(hash), ..Summary::default() };
        player.send(StateHash { tick: Tick(30), round: 0, state, log: None });
    }
    assert_eq!(doomed.map(|(player, _)| player.refused().reason), [Refusal::RoomFailed; 2]);

    bystander.round_trip();
    next!(bystander, FrameInput);
    let metrics = get(address, "/metrics", "").body;
    for line in ["kickback_room_panics_total 1", "kickback_rooms 1", "kickback_players 2"] {
        assert!(metrics.contains(line), "{metrics}");
    }
    Client::join(address, "DOOM", &lobby()).round_trip();
}
