//! The library's stated limits: they hold up to the last seat and tick, and then refuse clearly.

use kickback_netcode::{
    Command, Failure, GameExt, Mode, NetProfile, Notice, Stage, Tick,
    protocol::{Refusal, RoomOptions},
    testing::Lab,
};
use kickback_toy::{Input, Settings, Toy};

use crate::lab::{MODES, ms, secs};

type Large = Toy<60, 64, 3600>;

fn refusal(lab: &Lab<Large>, peer: usize) -> (Refusal, String) {
    let Some(Failure::Refused(refused)) = lab.peers[peer].client.failure() else {
        panic!("{}", lab.describe())
    };
    (refused.reason, refused.message.clone())
}

#[test]
fn lockstep_seats_64_and_refuses_the_next() {
    let mut lab = Lab::<Large>::playing(Mode::Lockstep, 64, NetProfile::HOME);
    let extra = lab.add(Lab::request(Mode::Lockstep, 2, NetProfile::HOME));
    lab.run(secs(10));
    assert!(
        (0..64).all(|peer| lab.controls(peer) && !lab.presses(lab.peers[peer].seat()).is_empty())
    );
    lab.assert_clean(0..64);
    assert_eq!(refusal(&lab, extra).0, Refusal::RoomFull);
}

#[test]
fn rollback_refuses_a_ninth_player_however_they_come() {
    let mut lab = Lab::<Large>::playing(Mode::Rollback, 8, NetProfile::LAN);
    let ninth = lab.add(Lab::request(Mode::Rollback, 2, NetProfile::LAN));
    lab.run(secs(1));
    let (reason, message) = refusal(&lab, ninth);
    assert!(reason == Refusal::RoomFull && message.contains("at most 8"), "{message}");

    let mut lab = Lab::<Large>::new(1);
    lab.add(Lab::request(Mode::Rollback, 9, NetProfile::LAN));
    lab.run(secs(1));
    let (reason, message) = refusal(&lab, 0);
    assert!(reason == Refusal::BadOptions && message.contains("at most 8"), "{message}");

    for _ in 0..9 {
        lab.add(Lab::request(Mode::Lockstep, 0, NetProfile::LAN));
        lab.run(ms(100));
    }
    let host = &mut lab.peers[1];
    host.client
        .command(Command::Configure(RoomOptions { mode: Mode::Rollback, ..Default::default() }));
    lab.run(secs(1));
    let told = lab.peers[1].take_notices();
    assert!(
        matches!(told.last(), Some(Notice::Declined(why)) if why.contains("at most 8")),
        "{told:?}"
    );
    assert_eq!(lab.peers[1].client.options().mode, Mode::Lockstep);
}

#[test]
fn settings_that_the_game_does_not_accept_are_refused_in_its_words() {
    let mut lab = Lab::<Large>::new(1);
    let mut request = Lab::request(Mode::Lockstep, 2, NetProfile::LAN);
    request.join.options.settings = Settings { seconds: 0 };
    lab.add(request);
    lab.run(secs(1));
    let (reason, message) = refusal(&lab, 0);
    assert!(reason == Refusal::BadOptions && message.contains("at least a second"), "{message}");
}

#[test]
fn a_match_lasts_an_hour_and_can_be_joined_in_its_last_minute() {
    type Long = Toy<60, 4, 3600>;
    for mode in MODES {
        let mut request = Lab::<Long>::request(mode, 2, NetProfile::HOME);
        request.join.options.settings.seconds = u16::MAX;
        let mut lab = Lab::with(vec![request.clone(); 2]);
        lab.run_until(secs(3600), |lab| lab.log().end() > Long::MAX_TICK - 3600);
        let joiner = lab.add(request);
        lab.run_until(secs(40), |lab| lab.peers[joiner].is_here());
        let result = lab.run_to_the_true_result(0);
        assert_eq!(lab.log().end(), Tick(216_000));
        assert_eq!(lab.peers[joiner].client.stage(), Stage::Over(result));
        lab.assert_clean(0..3);
    }
}

#[test]
fn a_change_of_the_held_part_does_not_wait_behind_presses() {
    for mode in MODES {
        let mut lab = Lab::<Toy>::playing(mode, 2, NetProfile::LAN);
        lab.peers[0].hold(Input::moving(1, 0));
        lab.run(secs(2));
        let released = lab.log().end();
        (0..100).for_each(|_| lab.peers[0].hold(Input { move_x: 1, ..Input::JUMP }));
        lab.peers[0].hold(Input::NEUTRAL);
        lab.run(secs(5));
        let seat = lab.peers[0].seat();
        assert_eq!(lab.log().input(seat, released - 1).move_x, 1);
        // In rollback the room's log is a batch behind the players.
        assert_eq!(lab.log().input(seat, released + 12).move_x, 0);
        assert_eq!(lab.presses(seat).len(), 100);
    }
}
