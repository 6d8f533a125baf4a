//! Peers that lie, or send what no client would.

use kickback_netcode::{NetProfile, Outgoing, Stage, rollback::Packet};
use kickback_protocol::{
    ClientMessage, Codec, Hex64, Input, Message, Mode, Run, Seat, Span, StateHash, Summary, Tick,
};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::lab::{Lab, MODES, request, secs};

fn short_match(mode: Mode, players: u8) -> Lab {
    let mut request = request(mode, players, NetProfile::HOME);
    request.join.options.seconds = 10;
    Lab::with(vec![request; players.into()])
}

fn run_to_the_end(lab: &mut Lab) -> Option<String> {
    lab.run_until(secs(600), |lab| matches!(lab.peers[0].client.stage(), Stage::Over(_)));
    lab.run(secs(1));
    let Stage::Over(result) = lab.peers[0].client.stage() else { unreachable!() };
    result.void
}

/// Adds what `forge` makes of each of a peer's datagrams.
fn forge(
    lab: &mut Lab,
    peer: usize,
    mut forge: impl FnMut(Seat, Packet) -> Vec<Vec<u8>> + 'static,
) {
    lab.peers[peer].tamper = Some(Box::new(move |item| match item {
        Outgoing::Datagram(seat, bytes) => forge(seat, Packet::decode(&bytes).unwrap())
            .into_iter()
            .map(|bytes| Outgoing::Datagram(seat, bytes))
            .collect(),
        item => vec![item],
    }));
}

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
                inputs: Span { runs: vec![Run(u16::MAX, Input::NEUTRAL); 3], ..packet.inputs },
                ..packet
            }
            .encode()
        },
    ];
    for (number, forgery) in forgeries.into_iter().enumerate() {
        let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::LAN);
        forge(&mut lab, 1, move |_, packet| vec![forgery(packet.clone()), packet.encode()]);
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
        forge(&mut lab, 2, move |_, packet| {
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
fn a_peer_that_tells_each_peer_something_else_cannot_split_the_others() {
    let mut lab = short_match(Mode::Rollback, 3);
    forge(&mut lab, 2, |seat, mut packet| {
        packet.inputs.runs.iter_mut().for_each(|run| run.1.move_x = [100, -100][seat.index()]);
        vec![packet.encode()]
    });
    assert_eq!(run_to_the_end(&mut lab), None);
    assert!(
        lab.hub.divergences() > 0
            && lab.peers.iter().take(2).all(|peer| peer.client.seat().is_some())
    );
    lab.assert_agree(0..2);
}

#[test]
fn a_peer_that_starves_another_cannot_get_it_dropped() {
    let mut lab = Lab::playing(Mode::Rollback, 2, NetProfile::HOME);
    lab.peers[1].tamper = Some(Box::new(|item| match &item {
        Outgoing::Datagram(..) => Vec::new(),
        Outgoing::Message(bytes)
            if matches!(
                ClientMessage::decode(bytes, Codec::Compact),
                Ok(ClientMessage::Forward(_))
            ) =>
        {
            Vec::new()
        }
        _ => vec![item],
    }));
    lab.run(secs(10));
    assert_eq!(lab.control(Seat::ALL[0]).len(), 1);
    lab.assert_clean(0..2);
}

#[test]
fn false_hashes_cost_the_liar_the_seat_or_void_a_duel() {
    for (mode, players) in MODES.into_iter().flat_map(|mode| [(mode, 3), (mode, 2)]) {
        let mut lab = short_match(mode, players);
        lab.peers[1].rewrite(|message| {
            if let ClientMessage::StateHash(report) = message {
                report.state = Summary { hash: Hex64(1), score: [0, 9], clock: 0, over: true };
            }
        });
        assert_eq!(run_to_the_end(&mut lab).is_some(), players == 2);
        assert_eq!(lab.peers[1].client.seat().is_some(), players == 2);
        assert!(matches!(lab.peers[0].client.stage(), Stage::Over(result) if result.score[1] < 9));
    }
}

#[test]
fn a_hash_sent_ahead_of_time_is_not_taken_on_trust() {
    let mut lab = short_match(Mode::Lockstep, 3);
    let state = Summary { score: [0, 9], over: true, ..Summary::default() };
    let early =
        ClientMessage::from(StateHash { tick: Tick(600), round: 0, state }).encode(Codec::Compact);
    lab.hub.send(lab.peers[1].port, Outgoing::Message(early), lab.now);
    assert_eq!(run_to_the_end(&mut lab), None);
    assert!(lab.log().end() > Tick(780));
    lab.assert_agree(0..3);
}

#[test]
fn a_player_who_reports_no_hashes_cannot_keep_a_match_from_ending() {
    for mode in MODES {
        let mut lab = short_match(mode, 2);
        lab.peers[1].rewrite(|message| {
            if let ClientMessage::StateHash(report) = message {
                report.round = 99;
            }
        });
        assert_eq!(run_to_the_end(&mut lab), None);
        assert!(lab.log().end() < kickback_protocol::MAX_TICK);
    }
}
