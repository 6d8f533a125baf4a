//! SyncTest passes a sound game, and names what a faulty one forgot.

use kickback_bevy::WorldGame;
use kickback_netcode::{Game as _, testing::synctest};

use crate::sparks::{Game, Settings, Sparks};

#[test]
fn entities_that_come_and_go_inside_rollbacks_pass() {
    let game = synctest::random::<Game>(&Settings::default(), 1, 600).unwrap();
    assert!(game.score().iter().all(|&burnt| burnt > 20), "hardly any sparks: {:?}", game.score());
}

#[test]
fn a_component_left_out_of_rollback_is_named_with_its_field() {
    type Forgetful = WorldGame<Sparks<true>>;
    let run =
        synctest::scripted::<Forgetful>(&Settings::default(), 1, 60, |_, seat, _| seat.0 == 1);
    let mismatch = run.err().expect("the second run of a tick has more strikes");
    assert!(mismatch.differs.starts_with("Hand.1.strikes: "), "{mismatch}");
}
