//! The result is what the log gives, whatever anyone claims.

use kickback_netcode::NetProfile;
use kickback_protocol::{Command, GameExt, Mode, Seat, StateHash, Summary, Tick};
use kickback_toy::Toy;

use crate::lab::{ClientMessage, Lab, MODES, Request, Stage, message, request, secs};

fn short(mode: Mode, players: u8) -> Request {
    let mut request = request(mode, players, NetProfile::HOME);
    request.join.options.settings.seconds = 10;
    request
}

fn short_match(mode: Mode, players: u8) -> Lab {
    Lab::with(vec![short(mode, players); players.into()])
}

#[test]
fn an_ordinary_match_costs_the_room_no_physics() {
    for mode in MODES {
        let mut lab = short_match(mode, 4);
        lab.run_to_the_true_result(0);
        assert_eq!(lab.server.refereed_ticks(), 0);
    }
}

#[test]
fn liars_lose_their_seats_however_many_they_are() {
    for (mode, players) in MODES.into_iter().flat_map(|mode| [2, 3, 8].map(|n| (mode, n))) {
        let mut lab = short_match(mode, players);
        lab.peers[1..].iter_mut().for_each(|peer| peer.claim_result([0, 9]));
        lab.run_to_the_true_result(0);
        assert!(lab.peers[1..].iter().all(|peer| peer.client.seat().is_none()));
        assert_eq!(lab.control(Seat(0)), [(Tick(0), true)]);
        assert_eq!(lab.peers[0].client.report().restarts, 0);
    }
}

#[test]
fn a_player_who_is_away_gets_the_true_result_too() {
    let absences: [fn(&mut Lab); 3] = [
        |lab| lab.peers[0].client.set_hidden(true),
        |lab| lab.peers[0].frozen_until = lab.now + secs(8),
        |lab| {
            lab.peers[0].frozen_until = lab.now + secs(8);
            lab.server.break_socket(lab.peers[0].port, lab.now);
        },
    ];
    for (mode, absent) in MODES.into_iter().flat_map(|mode| absences.map(|absent| (mode, absent))) {
        let mut lab = short_match(mode, 2);
        lab.run(secs(1));
        absent(&mut lab);
        lab.run(secs(4));
        lab.peers[1].claim_result([0, 9]);
        lab.run(secs(3));
        lab.peers[0].client.set_hidden(false);
        lab.run_to_the_true_result(0);
        assert!(lab.peers[0].client.seat().is_some() && lab.peers[1].client.seat().is_none());
    }
}

#[test]
fn the_last_player_left_is_not_taken_at_their_word() {
    for mode in MODES {
        let mut lab = short_match(mode, 2);
        lab.run(secs(1));
        lab.peers[0].client.leave();
        lab.peers[1].rewrite(|message| {
            if let ClientMessage::StateHash(report) = message {
                report.state.score = [0, 9];
            }
        });
        lab.run_to_the_true_result(1);
    }
}

#[test]
fn a_hash_sent_ahead_of_time_is_not_taken_on_trust() {
    let mut lab = short_match(Mode::Lockstep, 3);
    let state = Summary { score: [0, 9], over: true, ..Summary::default() };
    let early = StateHash { tick: Tick(600), round: 0, state, log: None };
    lab.server.send(lab.peers[1].port, message(early), lab.now);
    lab.run_to_the_true_result(0);
    lab.assert_agree(0..3);
}

fn report_no_hashes(lab: &mut Lab, peer: usize) {
    lab.peers[peer].rewrite(|message| {
        if let ClientMessage::StateHash(report) = message {
            report.round = 99;
        }
    });
}

#[test]
fn a_player_who_reports_no_hashes_cannot_keep_a_match_from_ending() {
    for mode in MODES {
        let mut lab = short_match(mode, 2);
        report_no_hashes(&mut lab, 1);
        lab.run_to_the_true_result(0);
        assert!(lab.log().end() < <Toy>::MAX_TICK);
    }
}

#[test]
fn a_match_in_which_nobody_reports_ends_with_its_log_and_its_true_score() {
    let mut lab = short_match(Mode::Lockstep, 2);
    (0..2).for_each(|peer| report_no_hashes(&mut lab, peer));
    assert_ne!(lab.run_to_the_true_result(0).score, [0, 0]);
    assert_eq!(lab.log().end(), <Toy>::MAX_TICK);
}

fn why_void(lab: &Lab, peer: usize) -> String {
    let Stage::Over(result) = lab.peers[peer].client.stage() else { panic!("{}", lab.describe()) };
    assert!(!result.verified);
    result.void.expect("the match is void")
}

#[test]
fn a_match_that_everyone_leaves_is_abandoned_unless_a_spectator_sits_down_in_time() {
    for (mode, sits) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let mut lab = Lab::playing(mode, 2, NetProfile::HOME);
        let mut watch = request(mode, 2, NetProfile::HOME);
        watch.join.spectate = true;
        let spectator = lab.add(watch);
        lab.run(secs(12));
        (0..2).for_each(|peer| lab.peers[peer].client.leave());
        lab.run(secs(2));
        if sits {
            lab.peers[spectator].client.command(Command::Sit);
        }
        lab.run(secs(2));
        if sits {
            assert!(lab.controls(spectator), "{}", lab.describe());
        } else {
            assert_eq!(why_void(&lab, spectator), "The match was abandoned: every player left.");
        }
    }
}

#[test]
fn a_paused_match_ends_after_ten_minutes() {
    let mut paused = request(Mode::Rollback, 1, NetProfile::LAN);
    paused.join.away = true;
    let mut lab = Lab::with(vec![paused]);
    lab.run(secs(599));
    assert!(lab.server.room().census().playing);
    lab.run(secs(2));
    assert!(why_void(&lab, 0).contains("stayed away"));
}
