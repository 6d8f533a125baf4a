//! Random joins, leaves, kills, freezes, partitions, loss, duplication and reordering. Two seeds in
//! three also plant desyncs, liars and slow peers, and a referee that takes its time.
//!
//! `CHAOS_SEEDS=0..2000 cargo test --test netcode chaos` runs other seeds.

use std::collections::{BTreeMap, BTreeSet};

use kickback_netcode::{Failure, Fault, NetProfile, Outgoing, Request, Stage};
use kickback_protocol::{Arena, Buttons, ClientMessage, Input, Mode, Refusal, Seat, Tick};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::lab::{Lab, ms, request, secs};

/// Seeds that once found a fault, with nothing planted.
const REGRESSIONS: [u64; 14] = [5, 6, 10, 14, 15, 21, 33, 34, 36, 37, 51, 53, 73, 109];
/// Seeds that once found a fault with what they plant.
const PLANTED_REGRESSIONS: [u64; 3] = [242, 326, 446];

#[test]
fn play_survives_chaos() {
    let seeds: BTreeSet<u64> = match std::env::var("CHAOS_SEEDS") {
        Ok(text) => {
            let (first, end) = text.split_once("..").expect("CHAOS_SEEDS looks like 0..500");
            (first.parse().unwrap()..end.parse().unwrap()).collect()
        }
        Err(_) => (0..36).chain(REGRESSIONS).chain(PLANTED_REGRESSIONS).collect(),
    };
    let fails = |&seed: &u64| std::panic::catch_unwind(|| Chaos::run(seed)).is_err();
    let failed: Vec<u64> = seeds.into_iter().filter(fails).collect();
    assert_eq!(failed, [0; 0], "these seeds failed");
}

/// What is wrong with a peer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Plant {
    /// Its world is corrupted once. It must keep its seat.
    Flip,
    /// Its world is corrupted however often it repairs.
    Drift,
    FalseResult,
    NoHashes,
    /// It tells peers other inputs than the room.
    Equivocation,
}

struct Press {
    peer: usize,
    /// The presser had begun to play.
    live: bool,
    seat: Seat,
    /// The last tick then that both the presser and the room had.
    tick: Tick,
}

struct Chaos {
    lab: Lab,
    random: Pcg32,
    request: Request,
    /// Each press carries its index here, in the aim and the unused button bits.
    presses: Vec<Press>,
    /// Decides what to plant; none in a run among honest and healthy peers.
    mischief: Option<Pcg32>,
    /// For each peer.
    plants: Vec<Option<Plant>>,
}

impl Chaos {
    fn run(seed: u64) {
        let mut random = Pcg32::seed_from_u64(seed);
        let players = random.random_range(2..=8);
        // Rollback has more ways to go wrong.
        let mut request = request(
            if seed.is_multiple_of(4) { Mode::Lockstep } else { Mode::Rollback },
            players,
            NetProfile::LAN,
        );
        request.join.options.strict = seed.is_multiple_of(8);
        request.join.options.arena =
            if seed.is_multiple_of(5) { Arena::Pitch } else { Arena::Table };
        let planted = !seed.is_multiple_of(3) && !REGRESSIONS.contains(&seed);
        let mut mischief = planted.then(|| Pcg32::seed_from_u64(!seed));
        let mut lab = Lab::new(seed);
        if let Some(mischief) = &mut mischief {
            lab.hub.job_time = ms(*[0, 0, 50, 1_000].choose(mischief).unwrap());
        }
        let (presses, plants) = Default::default();
        let mut chaos = Chaos { lab, random, request, presses, mischief, plants };
        (0..players).for_each(|_| chaos.join(|_| {}));
        chaos.lab.run_until(secs(5), |lab| lab.hub.room().log().is_some());

        for _ in 0..400 {
            chaos.play();
            if chaos.random.random_bool(0.05) {
                chaos.disturb();
            }
            chaos.slow_someone_down();
            chaos.lab.run(ms(50));
        }
        println!("seed {seed} has planted {:?}", chaos.plants);
        chaos.calm_down();
        chaos.check();
    }

    fn living(&self) -> Vec<usize> {
        (0..self.lab.peers.len())
            .filter(|&peer| !self.lab.peers[peer].is_dead() && !self.has_left(peer))
            .collect()
    }

    fn has_left(&self, peer: usize) -> bool {
        let failure = self.lab.peers[peer].client.failure();
        failure.is_some_and(|why| *why == Failure::Left || why.refusal() == Some(Refusal::RoomFull))
    }

    /// Whether the room owes this peer its seat.
    fn is_honest(&self, peer: usize) -> bool {
        matches!(self.plants[peer], None | Some(Plant::Flip))
    }

    /// The first peer is always honest, and any number of the others may not be.
    fn any_plant(&mut self) -> Option<(Plant, Tick)> {
        use Plant::*;
        let mischief = self.mischief.as_mut()?;
        let plants: &[Plant] = match self.plants.len() {
            0 => &[Flip],
            _ => &[Flip, Flip, Drift, FalseResult, NoHashes, Equivocation],
        };
        let plant = (*plants.choose(mischief)?, Tick(mischief.random_range(1..1_000)));
        mischief.random_bool(0.5).then_some(plant)
    }

    fn slow_someone_down(&mut self) {
        let Some(mischief) = &mut self.mischief else { return };
        if mischief.random_bool(0.005) {
            let peer = mischief.random_range(0..self.lab.peers.len());
            let until = self.lab.now + ms(mischief.random_range(500..10_000));
            self.lab.peers[peer].slowed = (until, mischief.random_range(0.03..0.9));
        }
    }

    fn any_net(&mut self) -> NetProfile {
        *[NetProfile::LAN, NetProfile::HOME, NetProfile::HOME, NetProfile::FAR, NetProfile::AWFUL]
            .choose(&mut self.random)
            .unwrap()
    }

    fn join(&mut self, change: impl FnOnce(&mut Request)) {
        let mut request = Request { net: self.any_net(), ..self.request.clone() };
        change(&mut request);
        let plant = self.any_plant();
        request.fault = match plant {
            Some((Plant::Flip, tick)) => Some(Fault::Flip(tick)),
            Some((Plant::Drift, tick)) => Some(Fault::Drift(tick)),
            _ => None,
        };
        // A spectator reports no hashes, so nobody would tell it to repair.
        let plant = plant.map(|plant| plant.0).filter(|_| !request.join.spectate);
        request.fault.take_if(|_| plant.is_none());
        self.plants.push(plant);
        let peer = self.lab.add(request);
        let peer = &mut self.lab.peers[peer];
        peer.pilot = None;
        peer.direct = std::array::from_fn(|_| self.random.random_bool(0.8));
        peer.clock_rate = self.random.random_range(0.995..1.005);
        let mut random = Pcg32::from_rng(&mut self.random);
        let duplicate = move |item| {
            let copies =
                1 + usize::from(matches!(item, Outgoing::Datagram(..)) && random.random_bool(0.05));
            vec![item; copies]
        };
        match plant {
            Some(Plant::FalseResult) => peer.claim_victory(),
            Some(Plant::Equivocation) => peer.equivocate(),
            Some(Plant::NoHashes) => peer.rewrite(|message| {
                if let ClientMessage::StateHash(report) = message {
                    report.round = u32::MAX;
                }
            }),
            _ => peer.tamper = Some(Box::new(duplicate)),
        }
    }

    fn play(&mut self) {
        for index in self.living() {
            let logged = self.lab.log().end();
            let peer = &mut self.lab.peers[index];
            let Some(seat) = peer.client.seat().filter(|_| self.random.random_bool(0.2)) else {
                continue;
            };
            let mut input = Input::moving(
                self.random.random_range(-1.0..1.0),
                self.random.random_range(-1.0..1.0),
            );
            if self.random.random_bool(0.5) && self.lab.now >= peer.frozen_until {
                let live = peer.client.is_live();
                let [aim, high, ..] = self.presses.len().to_le_bytes();
                input = Input {
                    aim,
                    buttons: Buttons(high << 2 | self.random.random_range(1..=3)),
                    ..input
                };
                self.presses.push(Press { peer: index, live, seat, tick: peer.tick().min(logged) });
            }
            peer.client.input(input);
        }
    }

    fn disturb(&mut self) {
        let living = self.living();
        let index = *living.choose(&mut self.random).unwrap();
        let until = self.lab.now
            + ms(*[100, 400, 900, 2_000, 4_000, 7_000].choose(&mut self.random).unwrap());
        let is_seated = |peer: usize| {
            let client = &self.lab.peers[peer].client;
            self.is_honest(peer) && client.seat().is_some() && client.game().is_some()
        };
        let seated = living.iter().filter(|&&peer| is_seated(peer)).count();
        // A culprit that restarts would come back as someone else, with the seat's record.
        let restarts = is_seated(index) || self.mischief.is_none();
        let net = self.any_net();
        let peer = &mut self.lab.peers[index];
        match self.random.random_range(0..12) {
            0 => self.join(|_| {}),
            1 => self.join(|request| request.join.spectate = true),
            2 if seated > 2 => peer.client.leave(),
            3 if seated > 2 => peer.kill(),
            4 if restarts => {
                // A restarted process, whose old socket may or may not have closed.
                let (token, port) = (peer.client.token(), peer.port);
                peer.kill();
                if self.random.random_bool(0.5) {
                    self.lab.hub.break_socket(port, self.lab.now);
                }
                let mischief = self.mischief.take();
                self.join(|request| request.join.token = token);
                self.mischief = mischief;
            }
            5 => peer.frozen_until = until,
            6 => peer.partitioned_until = until,
            7 => peer.socket_stalled_until = until,
            8 if peer.client.game().is_some() => self.lab.hub.break_socket(peer.port, self.lab.now),
            9 => peer.client.set_hidden(self.random.random_bool(0.5)),
            10 => peer.direct = std::array::from_fn(|_| self.random.random_bool(0.5)),
            _ => peer.client.set_net(net),
        }
    }

    fn calm_down(&mut self) {
        for peer in self.lab.peers.iter_mut().filter(|peer| !peer.is_dead()) {
            peer.client.set_hidden(false);
            peer.client.set_net(NetProfile::HOME);
            (peer.frozen_until, peer.partitioned_until, peer.socket_stalled_until) =
                Default::default();
            peer.slowed.0 = self.lab.now;
        }
        if self.mischief.take().is_some() {
            // A world is only found wrong beside another, so there must be a healthy one.
            self.lab.hub.job_time = ms(0);
            self.join(|request| request.net = NetProfile::HOME);
        }
        self.lab.run(secs(8));
        // Whoever was dropped again and again must first show their pace, for up to 32 s.
        let mut waiting = self.living();
        waiting.retain(|&peer| self.is_honest(peer));
        self.lab.run_until(secs(34), |lab| {
            let seated = |peer: usize| lab.peers[peer].client.seat().is_some();
            waiting.retain(|&peer| seated(peer) && !lab.peers[peer].is_here());
            waiting.is_empty()
        });
        self.lab.run(secs(2));
    }

    fn check(&mut self) {
        // Who never got in, because the first connection timed out, was told so and is not playing.
        let living: Vec<_> = self
            .living()
            .into_iter()
            .filter(|&p| self.lab.peers[p].client.game().is_some() && self.is_honest(p))
            .collect();
        let before = self.lab.log().end();
        self.lab.run(secs(3));
        self.check_verdicts();
        let lab = &self.lab;
        let equivocated = self.plants.contains(&Some(Plant::Equivocation));
        assert!(lab.log().end().since(before) > 160, "play did not resume: {}", lab.describe());
        lab.assert_agree(living.iter().copied());

        for (index, peer) in living.into_iter().map(|index| (index, &lab.peers[index])) {
            assert_eq!(peer.client.stage(), Stage::Playing, "peer {index}: {}", lab.describe());
            let Some(seat) = peer.client.seat() else { continue };
            assert!(lab.controls(index), "peer {index} has no control: {}", lab.describe());
            // What a peer confirmed on a liar's word is rightly undone.
            for &(from, to) in peer.undone.iter().filter(|_| !equivocated) {
                let dropped = lab
                    .control(seat)
                    .iter()
                    .any(|&(tick, _)| tick > Tick(0) && tick >= to && tick <= from + 60);
                assert!(
                    dropped,
                    "peer {index} stayed, but went back from {from} to {to}: {}",
                    lab.describe()
                );
            }
        }
        self.check_presses();
    }

    fn check_verdicts(&mut self) {
        if self.plants.iter().all(Option::is_none) {
            assert_eq!(self.lab.hub.divergences(), 0, "a false alarm: {}", self.lab.describe());
        }
        for index in 0..self.plants.len() {
            let peer = &mut self.lab.peers[index];
            let unseated = peer.unseated;
            assert_eq!(peer.client.report().restarts, 0);
            assert!(!(unseated && self.is_honest(index)), "peer {index}: {}", self.lab.describe());
            if matches!(self.plants[index], Some(Plant::Drift | Plant::FalseResult)) {
                let escaped = self.living().contains(&index) && self.lab.controls(index);
                assert!(!escaped, "peer {index} is wrong, and plays on: {}", self.lab.describe());
            }
        }
    }

    fn check_presses(&self) {
        let lab = &self.lab;
        let mut logged = BTreeMap::new();
        for seat in Seat::ALL {
            for (tick, input) in lab.presses(seat) {
                let index = usize::from(input.buttons.0 >> 2) << 8 | usize::from(input.aim);
                assert_eq!(self.presses[index].seat, seat);
                assert_eq!(
                    logged.insert(index, tick),
                    None,
                    "press {index} is doubled at {tick}: {}",
                    lab.describe()
                );
            }
        }
        let controls = Seat::ALL.map(|seat| lab.control(seat));
        for (index, press) in self.presses.iter().enumerate() {
            // A press counts if its player had the seat, and kept it for longer than any disturbance.
            let last_change =
                controls[press.seat.index()].iter().rfind(|change| change.0 < press.tick + 600);
            let outlived = lab.peers[press.peer].tick() > press.tick + 600;
            if press.live
                && outlived
                && last_change.is_some_and(|&(tick, taken)| taken && tick < press.tick)
            {
                assert!(
                    logged.contains_key(&index),
                    "press {index} of {:?} at {} is lost: {}",
                    press.seat,
                    press.tick,
                    lab.describe()
                );
            }
        }
    }
}
