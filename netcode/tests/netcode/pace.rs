//! One rollback peer cannot hold the others to its own pace.

use kickback_netcode::{NetProfile, Notice, transport::Outgoing};
use kickback_protocol::{Codec, Message, Mode, Ping, Seat};

use crate::lab::{ClientMessage, Lab, message, ms, request, secs, to_room};

/// Without losses, so that a stall can only come from the culprit.
const HOME: NetProfile = NetProfile { loss_percent: 0.0, ..NetProfile::HOME };

fn playing(players: u8) -> Lab {
    Lab::playing(Mode::Rollback, players, HOME)
}

#[test]
fn a_slow_peer_gets_a_bot_and_returns_only_once_it_keeps_the_pace() {
    for share in [0.03, 0.3, 0.7] {
        let mut lab = playing(3);
        lab.run(secs(3));
        lab.peers[2].slowed = (lab.now + secs(25), share);
        // A slow machine is late in following the log too.
        let until = lab.now + secs(25);
        let before = lab.log().end();
        while lab.now < until {
            lab.run(ms(1_000));
            if !lab.peers[2].is_here() {
                lab.peers[2].frozen_until = lab.now + ms(900);
            }
        }
        let pace = f64::from(lab.log().end().since(before)) / 25.0;
        assert!(pace > 57.0, "{pace} ticks a second beside a peer at {share}: {}", lab.describe());
        assert_eq!(lab.control(Seat(2)).len(), 2, "at {share}: {}", lab.describe());
        assert!(lab.peers[0].client.report().longest_stall_ms < 1_000);
        assert!(lab.peers[2].was_told(&Notice::FellBehind));

        let shown = lab.run_until(secs(11), |lab| lab.controls(2));
        assert!(shown > secs(6), "it was back after {shown:?}");
        lab.assert_clean(0..2);
    }
}

#[test]
fn a_peer_that_is_only_a_little_slow_plays_on() {
    let mut lab = playing(2);
    lab.peers[1].clock_rate = 0.96;
    assert!(lab.pace(secs(60)) > 57.0);
    assert_eq!(lab.events().len(), 2, "{}", lab.describe());
}

/// Joins, claims a round trip of 500 ms, says that it is here, and sends no input.
fn add_silent_peer(lab: &mut Lab, reports_hashes: bool) -> usize {
    let peer = lab.add(request(Mode::Rollback, 2, NetProfile::LAN));
    lab.peers[peer].tamper = Some(Box::new(move |item| {
        let Outgoing::Message(bytes) = &item else {
            return Vec::from_iter((!matches!(item, Outgoing::Datagram(..))).then_some(item));
        };
        match ClientMessage::decode(bytes, Codec::Compact).unwrap() {
            ClientMessage::Ping(ping) => vec![message(Ping { rtt_ms: 500, ..ping })],
            ClientMessage::OwnInputs(_) | ClientMessage::Forward(_) => Vec::new(),
            ClientMessage::StateHash(_) if !reports_hashes => Vec::new(),
            _ => vec![item],
        }
    }));
    peer
}

#[test]
fn a_silent_peer_gains_nothing_by_taking_a_new_seat() {
    for reports_hashes in [false, true] {
        let mut lab = playing(2);
        lab.run(secs(2));
        let before = lab.log().end();
        let (mut culprit, mut entered, mut entries) =
            (add_silent_peer(&mut lab, reports_hashes), false, 0);
        for _ in 0..600 {
            lab.run(ms(100));
            let here = lab.peers[culprit].is_here();
            if std::mem::replace(&mut entered, here) && !here {
                entries += 1;
                lab.peers[culprit].client.leave();
                culprit = add_silent_peer(&mut lab, reports_hashes);
            }
        }
        let pace = f64::from(lab.log().end().since(before)) / 60.0;
        assert!(entries > 0 && pace > 55.0, "{pace} ticks a second, after {entries} entries");
        lab.assert_clean(0..2);
    }
}

#[test]
fn a_peer_that_comes_and_goes_waits_longer_each_time() {
    let mut lab = playing(3);
    let before = lab.log().end();
    for _ in 0..600 {
        let here = lab.peers[2].is_here();
        lab.peers[2].client.set_hidden(here);
        lab.run(ms(100));
    }
    assert!(lab.log().end().since(before) > 57 * 60, "{}", lab.describe());
    assert!((8..=16).contains(&lab.control(Seat(2)).len()), "{}", lab.describe());
}

/// With each batch it claims a long way to its peers, and takes that back before the next epoch begins.
#[test]
fn a_peer_cannot_keep_stopping_the_match_with_claims_about_its_link() {
    let mut lab = playing(2);
    lab.peers[1].tamper = Some(Box::new(|item| {
        let claim = |peer_rtt_ms| message(Ping { peer_rtt_ms, ..Ping::default() });
        match to_room(&item) {
            Some(ClientMessage::OwnInputs(_)) => vec![claim(2_000), item],
            Some(ClientMessage::EpochReport(_)) => vec![claim(1), item],
            _ => vec![item],
        }
    }));
    assert!(lab.pace(secs(20)) > 57.0, "{}", lab.describe());
    lab.assert_clean(0..2);
}

#[test]
fn a_rival_who_uploads_in_bursts_cannot_keep_a_dropped_player_out() {
    for burst in [7, 18] {
        let mut lab = playing(2);
        lab.run(secs(3));
        lab.peers[0].frozen_until = lab.now + secs(3);
        lab.run_until(secs(3), |lab| lab.control(Seat(0)).len() == 2);
        lab.run(ms(500));
        let mut batches = Vec::new();
        lab.peers[1].tamper = Some(Box::new(move |item| {
            match to_room(&item) {
                Some(ClientMessage::OwnInputs(_)) => batches.push(item),
                _ => return vec![item],
            }
            if batches.len() == burst { std::mem::take(&mut batches) } else { Vec::new() }
        }));
        lab.run_until(secs(8), |lab| lab.control(Seat(0)).len() > 2);
    }
}

/// Its last inputs reach the room late, through a witness, which must not make it look slow.
#[test]
fn a_peer_that_froze_once_is_back_within_three_seconds() {
    for moment in 0..6 {
        let mut lab = playing(2);
        lab.run(secs(3) + ms(17 * moment));
        lab.peers[1].frozen_until = lab.now + secs(2);
        lab.run(secs(2));
        lab.run_until(secs(3), |lab| lab.control(Seat(1)).len() == 3);
    }
}

#[test]
fn a_player_whose_line_keeps_failing_is_back_within_twelve_seconds_of_each_outage() {
    let mut lab = playing(2);
    for (outage, entries) in [(2, 3), (2, 5), (24, 7)] {
        lab.run(secs(3));
        lab.peers[1].partitioned_until = lab.now + secs(outage);
        lab.run(secs(outage));
        lab.run_until(secs(12), |lab| lab.control(Seat(1)).len() == entries);
    }
}
