//! Rollback's clocks, links and epochs.

use kickback_netcode::{
    Failure, NetProfile, Notice, Path, transport::LocalRoom, transport::Outgoing,
};
use kickback_protocol::{Elimination, GameExt, Mode, Name, Seat, Tick};
use kickback_toy::{Input, Toy};

use crate::lab::{Lab, Packet, Stage, ms, request, secs};

fn playing(players: u8, net: NetProfile) -> Lab {
    Lab::playing(Mode::Rollback, players, net)
}

/// Each of two peers adds half of the link between them.
fn halves(rtt_ms: u32, jitter_ms: u32, loss_percent: f32) -> NetProfile {
    NetProfile { rtt_ms: rtt_ms / 2, jitter_ms: jitter_ms / 2, loss_percent: loss_percent / 2.0 }
}

#[test]
fn a_peer_that_freezes_at_the_start_holding_a_key_plays_on() {
    let mut lab = playing(2, NetProfile::HOME);
    lab.peers[1].hold(Input::moving(127, 0));
    lab.peers[1].frozen_until = lab.now + secs(3);
    lab.run(secs(10));
    assert!(lab.controls(0) && lab.controls(1));
    assert_eq!(lab.log().step(lab.log().end()).inputs[1], Input::moving(127, 0));
    lab.assert_clean(0..1);
    lab.assert_agree(0..2);
}

#[test]
fn the_rest_play_on_and_are_told_when_peers_leave() {
    let mut lab = playing(4, NetProfile::HOME);
    lab.peers[3].client.leave();
    lab.run_until(secs(10), |lab| lab.peers[2].tick() >= Tick(500));
    lab.peers[2].client.leave();
    lab.run(secs(5));
    lab.assert_clean(0..2);
    let notices = lab.peers[0].take_notices();
    for name in ["Peer 2", "Peer 3"] {
        assert!(
            notices.contains(&Notice::Eliminated(Name::new(name), Elimination::Left)),
            "{notices:?}"
        );
    }
}

#[test]
fn survivors_agree_on_a_drop_though_they_heard_different_amounts() {
    for dying in [2..3, 2..4] {
        let mut lab = playing(4, NetProfile::HOME);
        for peer in dying.clone() {
            lab.peers[peer].pilot = None;
            // Its inputs reach seat 0 up to tick 500 and seat 1 up to 495. The room hears even less.
            let mut cut_off = false;
            lab.peers[peer].tamper = Some(Box::new(move |item| match &item {
                Outgoing::Datagram(seat, bytes) => {
                    let end = Packet::decode(bytes).unwrap().inputs.end();
                    cut_off |= end > Tick(485);
                    Vec::from_iter(
                        (end <= Tick(if seat.index() == 1 { 495 } else { 500 })).then_some(item),
                    )
                }
                _ => Vec::from_iter((!cut_off).then_some(item)),
            }));
        }
        lab.run_until(secs(10), |lab| {
            for peer in dying.clone() {
                let move_x = lab.peers[peer].tick().0 as i8;
                lab.peers[peer].client.input(Input { move_x, ..Input::NEUTRAL });
            }
            lab.peers[0].tick() >= Tick(495)
        });
        lab.run(ms(200));
        dying.clone().for_each(|peer| lab.peers[peer].kill());
        lab.run(secs(5));

        let drops: Vec<_> = dying.map(|peer| lab.control(Seat(peer as u8))[1..].to_vec()).collect();
        assert!(
            drops.iter().all(|drop| *drop == drops[0] && drop.len() == 1 && drop[0].0 >= Tick(500)),
            "{drops:?}"
        );
        assert!(lab.peers[0].client.report().longest_stall_ms < 1000);
        lab.assert_clean(0..2);
    }
}

#[test]
fn a_late_and_slow_peer_does_not_leave_all_the_rollbacks_to_the_other() {
    let mut lab = Lab::new(1);
    for _ in 0..2 {
        lab.add(request(Mode::Rollback, 2, halves(100, 10, 0.0)));
    }
    lab.peers[1].clock_rate = 0.99;
    lab.run_until(secs(1), |lab| lab.server.room().log().is_some());
    lab.peers[1].frozen_until = lab.now + ms(200);
    lab.run(secs(5));
    for _ in 0..10 {
        let mut difference = 0.0;
        for _ in 0..500 {
            lab.run(ms(10));
            difference +=
                (lab.peers[0].client.stats().depth - lab.peers[1].client.stats().depth) / 500.0;
        }
        assert!(difference.abs() <= 1.0, "{difference} ticks at {:?}", lab.now);
    }
    assert!(lab.peers[0].client.stats().depth >= 1.0);
}

#[test]
fn only_the_pair_without_a_direct_link_is_relayed_and_only_while_it_has_none() {
    let mut lab = playing(3, NetProfile::HOME);
    (lab.peers[0].direct[1], lab.peers[1].direct[0]) = (false, false);
    lab.run(secs(4));
    let links =
        |lab: &Lab| lab.peers.iter().map(|peer| peer.client.report().links).collect::<Vec<_>>();
    let (direct, relayed) = (Path::Direct, Path::Relayed);
    assert_eq!(links(&lab), [[relayed, direct], [relayed, direct], [direct, direct]]);

    (lab.peers[0].direct[1], lab.peers[1].direct[0]) = (true, true);
    lab.run(secs(1));
    assert_eq!(links(&lab), [[direct; 2]; 3]);

    // A link that is up, but has gone silent in one direction.
    lab.peers[2].tamper = Some(Box::new(|item| {
        Vec::from_iter((!matches!(item, Outgoing::Datagram(..))).then_some(item))
    }));
    lab.run(secs(3));
    assert_eq!(links(&lab), [[direct, relayed], [direct, relayed], [direct, direct]]);
    assert!(lab.peers.iter().all(|peer| peer.client.report().stalls == 0));
    lab.assert_clean(0..3);
}

#[test]
fn a_directly_linked_match_is_played_to_its_end_without_the_server() {
    let mut request = request(Mode::Rollback, 2, NetProfile::HOME);
    request.join.options.settings.seconds = 30;
    let mut lab = Lab::with(vec![request; 2]);
    lab.run(secs(3));
    lab.stop_server();
    lab.run_until(secs(310), |lab| {
        lab.peers.iter().all(|peer| matches!(peer.client.stage(), Stage::Over(_)))
    });
    let [first, second] = [0, 1].map(|peer| lab.peers[peer].client.report());
    assert_eq!(lab.peers[0].client.stage(), lab.peers[1].client.stage());
    assert!(
        first.hashes.len() > 30 && first.hashes.iter().zip(&second.hashes).all(|(a, b)| a == b)
    );
}

#[test]
fn losing_a_peer_after_the_server_ends_the_match_with_a_message() {
    let mut lab = playing(2, NetProfile::HOME);
    lab.run(secs(2));
    lab.stop_server();
    lab.run(secs(2));
    // The server is back, but has forgotten the match.
    (lab.server, lab.server_up) = (LocalRoom::new(1), true);
    (0..2).for_each(|peer| lab.peers[peer].port = lab.server.port());
    lab.run(secs(1));
    assert!(lab.peers[0].take_notices().contains(&Notice::Orphaned));
    lab.peers[1].kill();
    lab.run(secs(6));
    assert_eq!(lab.peers[0].client.stage(), Stage::Failed(Failure::PeerLost));
}

#[test]
fn an_epoch_outlasts_an_outage_of_the_server() {
    let mut lab = playing(3, NetProfile::HOME);
    lab.run(secs(2));
    (0..3).for_each(|peer| lab.server.break_socket(lab.peers[peer].port, lab.now));
    lab.server_up = false;
    lab.run(secs(10));
    lab.server_up = true;
    lab.run(secs(5));
    assert_eq!(lab.events().len(), 3, "nobody lost their seat: {}", lab.describe());
    assert!(lab.peers.iter().all(|peer| peer.client.report().stalls == 0));
    lab.assert_clean(0..3);
}

/// Also shows that a match which nobody wins ends at the last tick.
#[test]
fn five_minutes_on_lossy_links_have_no_stall() {
    for (players, net) in [(2, halves(100, 20, 5.0)), (4, halves(50, 0, 1.0))] {
        let mut lab = playing(players, net);
        let mut turns = 0u32;
        lab.run_until(secs(305), |lab| {
            // Short steps to and fro: wrong predictions, but no goals.
            turns += 1;
            lab.peers.iter_mut().for_each(|peer| {
                peer.hold(Input::moving(
                    0,
                    if (turns / 100).is_multiple_of(2) { 127 } else { -127 },
                ))
            });
            matches!(lab.peers[0].client.stage(), Stage::Over(_))
        });
        assert_eq!(lab.log().end(), <Toy>::MAX_TICK);
        for report in lab.peers.iter().map(|peer| peer.client.report()) {
            assert!(report.stalls == 0 && report.rollbacks > 1000, "{report:?}");
        }
        lab.assert_clean(0..players.into());
    }
}
