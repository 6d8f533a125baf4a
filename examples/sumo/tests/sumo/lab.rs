//! Whole matches with a real room and real clients, in virtual time.

use std::time::Duration;

use kickback_netcode::{
    Command, Event, Game, Mode, NetProfile, SavedLog, Seat, Stage, Tick,
    protocol::LogChunk,
    testing::{Chaos, Ending, Lab, synctest},
};
use kickback_sumo::{Input, POINTS_TO_WIN, Sumo};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn players_agree_through_chaos() {
    let endings = Vec::from_iter((0..12).map(|seed| Chaos::<Sumo>::new(seed).run()));
    // Random players soon fall, and a match that ends early cannot show that everyone gets back in.
    assert!(endings.contains(&Ending::Playing), "{endings:?}");
}

#[test]
fn a_button_held_for_two_seconds_is_released_within_a_few_ticks() {
    /// How far the log may be from the player's finger: the input delay, and a lockstep frame.
    const FEW_TICKS: u32 = 6;
    for &mode in Mode::ALL {
        let mut lab = Lab::<Sumo>::playing(mode, 2, NetProfile::LAN);
        lab.peers.iter_mut().for_each(|peer| peer.hold(Input::default()));
        lab.run(4 * SECOND);
        // As a game's loop does, it says on every frame that the button is down.
        let hold = Input { steer: [0, 0], charge: true };
        lab.peers[0].pilot = Some(Box::new(move |client| client.input(hold)));
        lab.run(2 * SECOND);
        let released = lab.peers[0].client.newest().unwrap().tick;
        lab.peers[0].hold(Input::default());
        lab.run(SECOND);

        let ticks = Tick(0).until(lab.log().end());
        let held = Vec::from_iter(ticks.filter(|&tick| lab.log().input(Seat(0), tick).charge));
        let (first, last) = (held[0].0, held[held.len() - 1].0);
        println!("{mode}: let go at {released}, and held in the log from {first} to {last}");
        assert_eq!(last + 1 - first, held.len() as u32, "{mode}: the hold has a gap");
        assert!((held.len() as u32).abs_diff(120) <= FEW_TICKS, "{mode}: {first} to {last}");
        assert!(last.abs_diff(released.0) <= FEW_TICKS, "{mode}: {last}, not {released}");
        lab.assert_clean(0..2);
    }
}

#[test]
fn a_saved_log_verifies_and_a_rematch_starts_afresh() {
    for &mode in Mode::ALL {
        let mut lab = Lab::<Sumo>::playing(mode, 2, NetProfile::HOME);
        let result = lab.run_to_the_true_result(0);
        assert!(result.score.contains(&POINTS_TO_WIN));

        let bytes = lab.peers[0].client.saved_log().unwrap().to_bytes();
        let mut saved = SavedLog::<Sumo>::from_bytes(&bytes).unwrap();
        assert_eq!(saved.verify().unwrap().score(), result.score);
        assert_eq!(synctest::recorded(&saved).unwrap().score(), result.score);
        saved.score.swap(0, 1);
        assert!(saved.verify().is_err(), "{mode}: the loser claims the win");

        lab.peers.iter_mut().for_each(|peer| peer.client.command(Command::Ready(true)));
        lab.run_until(5 * SECOND, |lab| lab.peers[0].client.stage() == Stage::Playing);
        assert_eq!(lab.peers[0].client.confirmed().unwrap().score, [0; 4]);
    }
}

#[test]
fn a_log_from_a_server_or_a_file_cannot_bring_a_restart() {
    let chunk = |event| LogChunk::<Sumo> {
        from: Tick(0),
        to: Tick(1),
        inputs: Vec::new(),
        events: vec![(Tick(0), event)],
    };
    assert!(chunk(Event::SeatTaken(Seat(0))).steps().is_some());
    assert!(chunk(Event::Restart { score: [0; 4], clock: 0 }).steps().is_none());
}
