//! What the room does when worlds differ: repair, then the majority, one restart, and a void match.

use kickback_netcode::{Fault, NetProfile, Notice, Request, Stage};
use kickback_protocol::{Event, Mode, Tick};

use crate::lab::{Lab, MODES, request, secs};

fn with_faults(mode: Mode, faults: &[Option<Fault>]) -> Lab {
    let request = request(mode, faults.len() as u8, NetProfile::HOME);
    Lab::with(faults.iter().map(|&fault| Request { fault, ..request.clone() }).collect())
}

#[test]
fn a_flipped_bit_is_noticed_within_a_second_and_repaired_within_two() {
    for (mode, tick) in MODES.into_iter().flat_map(|mode| [(mode, 1), (mode, 601), (mode, 630)]) {
        let mut lab = with_faults(mode, &[Some(Fault::Flip(Tick(tick))), None]);
        lab.run_until(secs(11), |lab| lab.peers[0].client.newest().unwrap().tick >= Tick(tick));
        lab.run_until(secs(1), |lab| {
            lab.peers[0].client.take_notices().contains(&Notice::Repairing)
        });
        lab.run_until(secs(1), |lab| {
            lab.peers[0].client.stats().agreed.is_some_and(|agreed| agreed.0 >= Tick(tick))
        });
        lab.run(secs(3));
        assert_eq!(
            (lab.hub.divergences(), lab.peers[1].client.report().desyncs, lab.events().len()),
            (1, 1, 2)
        );
        lab.assert_agree(0..2);
    }
}

#[test]
fn a_majority_unseats_a_world_that_keeps_drifting() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[None, Some(Fault::Drift(Tick(400))), None]);
        lab.run(secs(12));
        assert!(lab.peers[1].client.take_notices().contains(&Notice::Unseated));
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
        let mut lab = with_faults(mode, &[Some(Fault::Drift(Tick(400))), None]);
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
        assert_eq!((first.desyncs, first.restarts, lab.hub.divergences()), (1, 1, 2));
    }
}

#[test]
fn a_second_lasting_difference_voids_the_match() {
    for mode in MODES {
        let mut lab =
            with_faults(mode, &[Some(Fault::Drift(Tick(400))), Some(Fault::Drift(Tick(900)))]);
        lab.run(secs(20));
        let Stage::Over(result) = lab.peers[1].client.stage() else { panic!("{}", lab.describe()) };
        assert_eq!(
            result.void.as_deref(),
            Some("The players' worlds kept differing, even after a restart.")
        );
    }
}

#[test]
fn a_late_joiner_who_went_wrong_long_ago_is_repaired_from_the_start() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[None, None]);
        lab.run(secs(30));
        let joiner = lab.add(Request {
            fault: Some(Fault::Flip(Tick(200))),
            ..request(mode, 2, NetProfile::HOME)
        });
        lab.run(secs(10));
        assert!(lab.hub.divergences() == 1 && lab.controls(joiner), "{}", lab.describe());
        lab.assert_agree(0..3);
    }
}
