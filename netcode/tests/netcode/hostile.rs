//! Rollback peers that lie about inputs, or send what no client would.

use kickback_netcode::{NetProfile, Notice};
use kickback_protocol::{Mode, Run, Seal, Seat, Span, Tick};
use kickback_toy::Input;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::lab::{ClientMessage, LIES, Lab, Packet, Peer, ms, request, secs, to_room};

#[test]
fn bad_packets_are_dropped_and_counted() {
    let forgeries: [fn(Packet) -> Vec<u8>; 8] = [
        |_| vec![0xff; 40],
        |_| Vec::new(),
        |packet| packet.encode()[..7].to_vec(),
        // There is no disconnect flag to forge, and nothing may follow a packet.
        |packet| [packet.encode(), vec![1]].concat(),
        |packet| {
            Packet {
                epoch: [packet.epoch[0].wrapping_sub(1), packet.epoch[1], packet.epoch[2]],
                ..packet
            }
            .encode()
        },
        |packet| Packet { ack: packet.ack + 1000, ..packet }.encode(),
        |packet| {
            Packet { inputs: Span { from: packet.inputs.from + 1000, ..packet.inputs }, ..packet }
                .encode()
        },
        |packet| {
            Packet {
                inputs: Span {
                    runs: vec![Run(u16::MAX.into(), Input::NEUTRAL); 3],
                    ..packet.inputs
                },
                ..packet
            }
            .encode()
        },
    ];
    for (number, forgery) in forgeries.into_iter().enumerate() {
        let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::LAN);
        lab.peers[1].forge(move |_, packet| vec![forgery(packet.clone()), packet.encode()]);
        lab.run(secs(4));
        let report = lab.peers[0].client.report();
        assert!(report.packets_dropped > 200 && report.stalls == 0, "forgery {number}: {report:?}");
        lab.assert_clean(0..2);
    }
}

#[test]
fn damaged_packets_never_panic_and_the_log_still_wins() {
    for seed in 0..8 {
        let mut lab = Lab::playing(Mode::Rollback, 3, NetProfile::HOME);
        let mut random = Pcg32::seed_from_u64(seed);
        lab.peers[2].forge(move |_, packet| {
            let mut damaged = packet.encode();
            let place = random.random_range(3..damaged.len());
            damaged[place] = random.random();
            vec![damaged, packet.encode()]
        });
        lab.run(secs(8));
        lab.peers[2].client.leave();
        lab.run(secs(4));
        lab.assert_agree(0..2);
    }
}

#[test]
fn a_peer_that_tells_each_peer_something_else_causes_one_repair() {
    for players in [2, 3] {
        let mut lab = Lab::playing(Mode::Rollback, players, NetProfile::HOME);
        let liar = usize::from(players - 1);
        lab.peers[liar].equivocate(LIES);
        assert!(lab.pace(secs(40)) > 58.0);
        for peer in &mut lab.peers[..liar] {
            let notices = peer.take_notices();
            assert_eq!(notices.iter().filter(|notice| **notice == Notice::Repairing).count(), 1);
        }
        assert_eq!(lab.events().len(), liar + 1, "somebody was accused: {}", lab.describe());
        lab.assert_agree(0..=liar);
    }
}

/// Both worlds agree, so only the checksum of the log shows that the room has been told otherwise.
/// Without it the liar could play a match of their own in the room's log, and have it ruled true.
#[test]
fn a_peer_that_tells_the_room_something_else_is_found_out_at_once() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    lab.peers[1].rewrite(|message| match message {
        ClientMessage::OwnInputs(batch) => {
            batch.inputs.runs.iter_mut().for_each(|run| run.1.move_z = 100);
        }
        ClientMessage::StateHash(report) => report.log = None,
        _ => {}
    });
    // Inputs first move anyone after the three seconds of the countdown.
    lab.run_until(ms(4_500), |lab| lab.peers[0].was_told(&Notice::Repairing));
    lab.run(secs(5));
    assert!(lab.controls(0));
    lab.assert_agree(0..1);
}

#[test]
fn a_witness_cannot_put_inputs_into_a_dropped_players_seat() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    lab.peers[0].hold(Input::NEUTRAL);
    lab.peers[1].rewrite(|message| {
        if let ClientMessage::EpochReport(report) = message {
            let own_goal = Input { aim: 128, ..Input::KICK };
            report.witnessed.iter_mut().for_each(|(_, span)| span.runs.push(Run(10, own_goal)));
        }
    });
    lab.run(secs(5));
    lab.peers[0].kill();
    lab.run(secs(3));
    assert_eq!(lab.control(Seat(0)).len(), 2);
    assert_eq!(lab.presses(Seat(0)), []);
}

/// Each packet brings a new input, so the link never looks dead. The room gets them all on time.
#[test]
fn a_peer_that_trickles_its_inputs_to_another_cannot_get_it_dropped() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    let mut packets = 0;
    lab.peers[1].forge(move |_, mut packet| {
        packets += 1;
        // A few ticks a second, but all of them now and then.
        if packets % 120 > 5 {
            let first = packet.inputs.runs.first().filter(|_| packets % 12 == 0);
            packet.inputs.runs = Vec::from_iter(first.map(|run| Run(1, run.1)));
        }
        vec![Packet { depth: i8::MIN, ..packet }.encode()]
    });
    assert!(lab.pace(secs(60)) > 55.0);
    assert_eq!(lab.control(Seat(0)), [(Tick(0), true)]);
    lab.assert_clean(0..2);
}

#[test]
fn a_peer_that_starves_another_cannot_get_it_dropped() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    lab.peers[1].forge(|_, _| Vec::new());
    lab.run(secs(10));
    assert_eq!(lab.control(Seat(0)).len(), 1);
    lab.assert_clean(0..2);
}

/// From now on the peer keeps its inputs from the room. It gives the other peers false seals, or true ones.
fn withhold_uploads(peer: &mut Peer, false_seals: bool) {
    peer.forge(move |_, packet| {
        let seal = if false_seals { Seal::default() } else { packet.seal };
        vec![Packet { seal, ..packet }.encode()]
    });
    let mut forge = peer.tamper.take().unwrap();
    peer.tamper = Some(Box::new(move |item| match to_room(&item) {
        Some(ClientMessage::OwnInputs(_)) => Vec::new(),
        _ => forge(item),
    }));
}

#[test]
fn inputs_that_a_peer_keeps_from_the_room_are_logged_from_a_witness() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    lab.run(secs(5));
    withhold_uploads(&mut lab.peers[1], false);
    assert!(lab.pace(secs(10)) > 55.0, "{}", lab.describe());
    // A stop must not cut the log where the uploads ended.
    let newcomer = lab.add(request(Mode::Rollback, 2, NetProfile::HOME));
    lab.run_until(secs(5), |lab| lab.controls(newcomer));
    lab.run(secs(2));
    lab.assert_clean([0, newcomer]);
}

#[test]
fn a_peer_with_false_seals_takes_back_under_a_second_and_only_once() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    let mut cheat = 1;
    for _ in 0..3 {
        lab.run_until(secs(20), |lab| lab.controls(cheat));
        lab.run(secs(5));
        let logged = lab.log().end();
        withhold_uploads(&mut lab.peers[cheat], true);
        let mut confirmed = logged;
        lab.run_until(secs(3), |lab| {
            confirmed = confirmed.max(lab.peers[0].tick());
            !lab.peers[cheat].is_here()
        });
        assert!(confirmed.since(logged) < 60, "{confirmed} was confirmed, and {logged} logged");
        // A new name and a new seat.
        let next = lab.add(request(Mode::Rollback, 2, NetProfile::HOME));
        lab.run(secs(1));
        lab.peers[std::mem::replace(&mut cheat, next)].client.leave();
    }
    assert!(lab.peers[0].undone.len() <= 1, "{:?}", lab.peers[0].undone);
    assert_eq!(lab.control(Seat(0)), [(Tick(0), true)]);
    lab.assert_agree(0..1);
}
