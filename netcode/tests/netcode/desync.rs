//! What the referee does when worlds differ: whoever is wrong repairs, or else loses their seat.

use kickback_netcode::{NetProfile, Notice, testing::Corruption, testing::plant};
use kickback_protocol::{Command, Mode, Seat, Tick};
use kickback_toy::Toy;

use crate::lab::{self, Lab, MODES, request, secs};

fn with_faults(mode: Mode, faults: &[Option<Corruption>]) -> Lab {
    lab::with_faults(request(mode, faults.len() as u8, NetProfile::HOME), faults)
}

#[test]
fn a_flipped_bit_is_noticed_within_a_second_and_repaired_within_two() {
    for (mode, tick) in MODES.into_iter().flat_map(|mode| [(mode, 1), (mode, 601), (mode, 630)]) {
        let mut lab = with_faults(mode, &[Some(Corruption::Flip(Tick(tick))), None]);
        lab.run_until(secs(11), |lab| lab.peers[0].client.newest().unwrap().tick >= Tick(tick));
        lab.run_until(secs(1), |lab| lab.peers[0].take_notices().contains(&Notice::Repairing));
        lab.run_until(secs(1), |lab| {
            lab.peers[0].client.stats().agreed.is_some_and(|agreed| agreed.0 >= Tick(tick))
        });
        lab.run(secs(3));
        assert_eq!(
            (lab.server.divergences(), lab.peers[1].client.report().desyncs, lab.events().len()),
            (1, 1, 2)
        );
        lab.assert_agree(0..2);
    }
}

#[test]
fn whoever_is_wrong_repairs_alone_and_nobody_waits() {
    let clean = NetProfile { loss_percent: 0.0, ..NetProfile::HOME };
    for mode in MODES {
        let faults = [None, Some(Corruption::Flip(Tick(400))), None];
        let mut lab = lab::with_faults(request(mode, 3, clean), &faults);
        lab.run(secs(12));
        let told = [0, 1, 2].map(|peer| lab.peers[peer].was_told(&Notice::Repairing));
        assert_eq!(told, [false, true, false]);
        assert!(lab.peers.iter().all(|peer| peer.client.report().stalls == 0));
        assert_eq!(lab.events().len(), 3, "a seat changed hands: {}", lab.describe());
        // The referee went as far as the difference, and no further.
        assert!(
            (420..=450).contains(&lab.server.refereed_ticks()),
            "{}",
            lab.server.refereed_ticks()
        );
        lab.assert_agree(0..3);
    }
}

#[test]
fn worlds_that_keep_drifting_lose_their_seats_even_to_a_minority() {
    let drift = Some(Corruption::Drift(Tick(400)));
    for (mode, drifters) in MODES.into_iter().flat_map(|mode| [(mode, 1), (mode, 3)]) {
        let mut lab = with_faults(mode, &[&[None], &[drift; 3][..drifters]].concat());
        lab.run(secs(12));
        for peer in &mut lab.peers[1..] {
            assert!(peer.was_told(&Notice::Unseated) && peer.client.seat().is_none());
        }
        assert!(lab.controls(0) && lab.control(Seat(0)).len() == 1, "{}", lab.describe());
        assert_eq!(lab.peers[0].client.report().restarts, 0);
        lab.assert_agree(0..1);

        // They watch, and cannot sit down again in this match.
        lab.peers[1].client.command(Command::Sit);
        lab.run(secs(3));
        assert!(lab.log().end().since(lab.peers[1].tick()) < 60, "{}", lab.describe());
        assert_eq!(lab.peers[1].client.seat(), None);
    }
}

#[test]
fn a_busy_referee_holds_up_no_frame_and_still_rules() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[Some(Corruption::Flip(Tick(100))), None]);
        lab.server.job_time = secs(25);
        assert!(lab.pace(secs(24)) > 59.0 && lab.server.divergences() == 0);
        lab.run(secs(8));
        assert!(lab.server.divergences() == 1 && lab.controls(0), "{}", lab.describe());
        lab.assert_agree(0..2);
    }
}

#[test]
fn a_late_joiner_who_went_wrong_long_ago_is_repaired_from_the_start() {
    for mode in MODES {
        let mut lab = with_faults(mode, &[None, None]);
        lab.run(secs(30));
        let joiner = lab.add(request(mode, 2, NetProfile::HOME));
        plant(&mut lab.peers[joiner].client, Corruption::Flip(Tick(200)), Toy::corrupt);
        lab.run(secs(10));
        assert!(lab.server.divergences() == 1 && lab.controls(joiner), "{}", lab.describe());
        lab.assert_agree(0..3);
    }
}
