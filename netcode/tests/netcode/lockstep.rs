//! Lockstep's two clocks, and what both modes promise about presses.

use kickback_netcode::NetProfile;
use kickback_protocol::{GameExt, Mode, Tick};
use kickback_toy::{Input, Toy};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::lab::{Lab, MODES, ms, request, secs};

const STEADY: NetProfile = NetProfile { rtt_ms: 100, jitter_ms: 0, loss_percent: 0.0 };

fn strict(players: u8, net: NetProfile) -> Lab {
    let mut request = request(Mode::Lockstep, players, net);
    request.join.options.strict = true;
    Lab::with(vec![request; players.into()])
}

/// The sorted times from 60 presses to the simulated jump.
fn jump_latencies(mode: Mode, net: NetProfile) -> Vec<std::time::Duration> {
    let mut lab = Lab::with(vec![request(mode, 2, net), request(mode, 2, NetProfile::default())]);
    lab.peers.iter_mut().for_each(|peer| peer.hold(Input::NEUTRAL));
    lab.run(secs(4));
    let mut random = Pcg32::seed_from_u64(1);
    let pressed =
        |lab: &Lab| lab.peers[0].client.newest().unwrap().view.players[0].unwrap().pressed;
    let measure = |_| {
        lab.run(ms(random.random_range(1_500..1_700)));
        let before = pressed(&lab);
        lab.peers[0].client.input(Input::JUMP);
        lab.run_until(secs(1), |lab| pressed(lab) > before)
    };
    let mut latencies: Vec<_> = (0..60).map(measure).collect();
    latencies.sort();
    latencies
}

#[test]
fn a_lockstep_press_takes_at_most_the_round_trip_and_70_ms() {
    for rtt_ms in [2, 40, 100, 250] {
        let p95 = jump_latencies(Mode::Lockstep, NetProfile { rtt_ms, ..STEADY })[57];
        println!("lockstep at {rtt_ms} ms: {p95:?}");
        assert!(p95 > ms(rtt_ms.into()) && p95 <= ms(u64::from(rtt_ms) + 70));
    }
}

#[test]
fn a_rollback_press_takes_at_most_three_ticks() {
    let worst = jump_latencies(Mode::Rollback, STEADY)[59];
    println!("rollback at 100 ms: {worst:?}");
    assert!(worst <= <Toy>::TICK * 3);
}

#[test]
fn each_tap_reaches_the_log_once_at_any_frame_rate_and_through_a_stall() {
    let labs = || {
        [
            Lab::playing(Mode::Lockstep, 2, NetProfile::HOME),
            Lab::playing(Mode::Rollback, 2, NetProfile::HOME),
            strict(2, NetProfile::HOME),
        ]
    };
    for (fps, mut lab) in [20, 60, 144].into_iter().flat_map(|fps| labs().map(|lab| (fps, lab))) {
        lab.peers[0].hold(Input::NEUTRAL);
        lab.run(secs(1));
        for tap in 0..100 {
            if tap == 40 {
                lab.peers[0].partitioned_until = lab.now + ms(700);
            }
            lab.peers[0].client.input(Input { aim: tap, ..Input::JUMP });
            // Every tenth drawn frame sees two taps.
            if tap % 10 != 0 {
                lab.run(secs(1) / fps);
            }
        }
        lab.run(secs(5));
        let taps: Vec<u8> =
            lab.presses(lab.peers[0].seat()).iter().map(|press| press.1.aim).collect();
        assert_eq!(taps, Vec::from_iter(0..100), "at {fps} fps: {}", lab.describe());
        assert!(lab.peers[0].client.report().stalls > 0);
    }
}

#[test]
fn an_awful_network_raises_no_alarm() {
    for mode in MODES {
        let mut lab = Lab::new(3);
        for key in [(127, 0), (-127, 0), (0, 127), (0, -127)] {
            let peer = lab.add(request(mode, 4, NetProfile::AWFUL));
            lab.peers[peer].hold(Input::moving(key.0, key.1));
        }
        lab.run(secs(6));
        (0..4).for_each(|peer| lab.peers[peer].pilot = Some((lab.pilots)(peer as u64)));
        lab.run_until(secs(150), |lab| lab.log().end() > Tick(5_000));
        lab.assert_clean(0..4);
    }
}

#[test]
fn frames_close_on_time_whoever_is_late() {
    let mut lab = Lab::playing(Mode::Lockstep, 3, NetProfile::LAN);
    lab.run(secs(2));
    lab.peers[2].frozen_until = lab.now + secs(5);
    let before = lab.log().end();
    lab.run(secs(10));
    assert!(lab.log().end().since(before).abs_diff(600) <= 2);
    assert_eq!(lab.peers[0].client.report().stalls, 0);
    assert!(lab.controls(2));
    lab.assert_clean(0..3);
}

#[test]
fn a_strict_frame_waits_200_ms_then_fills_in_and_soon_stops_waiting() {
    let mut lab = strict(2, NetProfile::LAN);
    lab.peers[1].hold(Input::moving(127, 0));
    lab.run(secs(2));
    assert_eq!(lab.peers[0].client.report().stalls, 0);

    lab.peers[1].frozen_until = lab.now + secs(2);
    let (before, frozen) = (lab.log().end(), lab.now);
    lab.run_until(secs(1), |lab| lab.log().step(lab.log().end() - 1).inputs[1] == Input::NEUTRAL);
    assert!((200..=300).contains(&(lab.now - frozen).as_millis()), "{:?}", lab.now - frozen);
    lab.run(frozen + secs(1) - lab.now);
    assert!(lab.log().end().since(before).abs_diff(60) <= 2, "the room is on time again");
    let report = lab.peers[0].client.report();
    assert!(report.stalls == 1 && report.longest_stall_ms <= 200, "{report:?}");

    lab.run(secs(4));
    assert_eq!(lab.log().step(lab.log().end()).inputs[1], Input::moving(127, 0));
    lab.assert_clean(0..2);
}

#[test]
fn a_strict_room_keeps_time_on_a_slow_link() {
    let mut lab = strict(2, NetProfile { jitter_ms: 20, ..STEADY });
    lab.peers[0].hold(Input::moving(0, 127));
    lab.run(secs(3));
    let (from, stalls) = (lab.log().end(), lab.peers[0].client.report().stalls);
    lab.run(secs(20));
    assert!(
        from.until(lab.log().end())
            .all(|tick| lab.log().step(tick).inputs[0] == Input::moving(0, 127))
    );
    assert_eq!(lab.peers[0].client.report().stalls, stalls);
}
