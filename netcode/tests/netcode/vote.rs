//! What a room does when worlds differ and the server does not have its rules: a repair, then the
//! majority's word, one restart, and a void match.

use kickback_netcode::{NetProfile, Notice, testing::Corruption};
use kickback_protocol::{Event, Hex64, Mode, Tick};

use crate::lab::{self, Lab, MODES, Request, Stage, request, secs};

/// Clients of another release than the server's.
fn foreign(mode: Mode, players: usize) -> Request {
    let mut request = request(mode, players as u8, NetProfile::HOME);
    request.join.fingerprint = Some(Hex64(1));
    request
}

fn with_faults(mode: Mode, faults: &[Option<Corruption>]) -> Lab {
    lab::with_faults(foreign(mode, faults.len()), faults)
}

#[test]
fn the_result_says_that_it_is_unverified() {
    for mode in MODES {
        let mut request = foreign(mode, 2);
        request.join.options.settings.seconds = 10;
        let mut lab = Lab::with(vec![request; 2]);
        lab.run_until(secs(310), |lab| lab.peers[0].client.is_played_out());
        let Stage::Over(result) = lab.peers[0].client.stage() else { panic!("{}", lab.describe()) };
        assert_eq!((result.void, result.verified, lab.server.refereed_ticks()), (None, false, 0));
    }
}

#[test]
fn those_who_have_not_played_have_no_vote() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[None]);
        let mut idle = foreign(mode, 1);
        idle.join.away = true;
        for _ in 0..3 {
            let liar = lab.add(idle.clone());
            lab.peers[liar].claim_result([0, 9]);
        }
        lab.run(secs(10));
        assert!(lab.controls(0));
        lab.assert_clean(0..1);
    }
}

#[test]
fn a_majority_unseats_a_world_that_keeps_drifting() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[None, Some(Corruption::Drift(Tick(400))), None]);
        lab.run(secs(12));
        assert!(lab.peers[1].take_notices().contains(&Notice::Unseated));
        assert_eq!((lab.peers[1].client.seat(), lab.peers[0].client.report().restarts), (None, 0));
        lab.assert_agree([0, 2]);
        lab.run(secs(3));
        let behind = lab.log().end().since(lab.peers[1].tick());
        assert!(behind < 60, "the unseated player does not watch: {}", lab.describe());
    }
}

#[test]
fn without_a_majority_the_match_restarts_once_from_the_agreed_clock() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[Some(Corruption::Drift(Tick(400))), None]);
        lab.run(secs(15));
        let (restarted, Event::Restart { clock, .. }) = lab.events()[2] else {
            panic!("{}", lab.describe())
        };
        assert!(
            (200..=210).contains(&clock),
            "the countdown took 180 of the 390 agreed ticks, but the clock is {clock}"
        );
        let [first, second] = [0, 1].map(|peer| lab.peers[peer].client.report());
        let mut after = first
            .hashes
            .range(restarted + 1..)
            .zip(second.hashes.range(restarted + 1..))
            .peekable();
        assert!(after.peek().is_some() && after.all(|(a, b)| a == b));
        assert_eq!((first.desyncs, first.restarts, lab.server.divergences()), (1, 1, 2));
    }
}

#[test]
fn a_second_lasting_difference_voids_the_match() {
    for mode in MODES {
        let mut lab = with_faults(
            mode,
            &[Some(Corruption::Drift(Tick(400))), Some(Corruption::Drift(Tick(900)))],
        );
        lab.run(secs(20));
        let Stage::Over(result) = lab.peers[1].client.stage() else { panic!("{}", lab.describe()) };
        assert_eq!(
            result.void.as_deref(),
            Some("The players' worlds kept differing, even after a restart.")
        );
    }
}
