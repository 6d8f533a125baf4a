//! Chaos: random joins, leaves, kills, freezes, partitions, loss, duplication and reordering. With
//! mischief it also plants desyncs, liars and slow peers, and a referee that takes its time.

mod checks;

use std::{panic, time::Duration};

use kickback_protocol::{ClientMessage, Game, GameExt, Hex64, Mode, Refusal, Seat, Tick};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{Corruption, Lab, RandomInputs, plant};
use crate::{Failure, NetProfile, Request, transport::Outgoing};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// Runs [`Chaos::new`] for each seed.
///
/// # Panics
/// If any fails, with a list of those that did.
#[track_caller]
pub fn chaos<G: Game>(seeds: impl IntoIterator<Item = u64>) {
    let fails = |&seed: &u64| panic::catch_unwind(|| Chaos::<G>::new(seed).run()).is_err();
    let failed: Vec<u64> = seeds.into_iter().filter(fails).collect();
    assert!(
        failed.is_empty(),
        "chaos failed with the seeds {failed:?}. Rules that are not deterministic fail here too, and \
 `synctest::random` names their field, so make that pass first"
    );
}

/// One match of 20 s of trouble. Then the network calms down, and every honest player must be back
/// in their seat, with the hashes of the room's log, and with none of their presses lost or doubled.
pub struct Chaos<G: Game> {
    /// Decides all that happens.
    pub seed: u64,
    /// What each player asks for. The number of players and their lines are random.
    pub request: Request<G>,
    /// Whether some players lie, are slow or go out of sync.
    pub mischief: bool,
    /// Changes a state for good. Without it, a player only reports a wrong hash to be repaired.
    pub corrupt: Option<fn(&mut G)>,
    /// What the players do.
    pub inputs: Box<dyn ChaosInputs<G>>,
}

/// Makes the inputs of all players in a [`Chaos`].
pub trait ChaosInputs<G: Game> {
    /// An input whose held part is used.
    fn held(&mut self, random: &mut Pcg32) -> G::Input;
    /// An input whose one-shot part is used. The more of these differ, the more the check proves.
    fn press(&mut self, random: &mut Pcg32) -> G::Input;
}

impl<G: Game> ChaosInputs<G> for RandomInputs<G> {
    fn held(&mut self, _: &mut Pcg32) -> G::Input {
        self.next_held()
    }

    fn press(&mut self, _: &mut Pcg32) -> G::Input {
        self.next_press()
    }
}

/// How far a [`Chaos`] got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The match was still running, and everything was checked.
    Playing,
    /// The game ended it earlier, so its result was checked in place of everyone being back.
    Over,
}

impl<G: Game> Chaos<G> {
    /// Default settings and random inputs. Rollback has more ways to go wrong, so three seeds in four
    /// use it. Two in three have mischief.
    pub fn new(seed: u64) -> Self {
        let mode = if seed.is_multiple_of(4) { Mode::Lockstep } else { Mode::Rollback };
        let mut request = Lab::request(mode, 2, NetProfile::LAN);
        request.join.options.strict = seed.is_multiple_of(8);
        let inputs = Box::new(RandomInputs::new(seed));
        Chaos { seed, request, mischief: !seed.is_multiple_of(3), corrupt: None, inputs }
    }

    /// Plays the match.
    ///
    /// # Panics
    /// If a check fails.
    pub fn run(mut self) -> Ending {
        let (seed, mut random) = (self.seed, Pcg32::seed_from_u64(self.seed));
        let players = random.random_range(2..=G::capacity(self.request.join.options.mode) as u8);
        self.request.join.players = players;
        let mut mischief = self.mischief.then(|| Pcg32::seed_from_u64(!seed));
        let mut lab = Lab::new(seed);
        if let Some(mischief) = &mut mischief {
            lab.server.job_time = ms(*[0, 0, 50, 1_000].choose(mischief).unwrap());
        }
        let (presses, plants) = Default::default();
        let mut storm = Storm { plan: self, lab, random, presses, mischief, plants };
        (0..players).for_each(|_| storm.join(|_| {}));
        storm.lab.run_until(secs(5), |lab| lab.server.room().log().is_some());

        for _ in 0..400 {
            storm.play();
            if storm.random.random_bool(0.05) {
                storm.disturb();
            }
            storm.slow_someone_down();
            storm.lab.run(ms(50));
        }
        println!("chaos seed {seed}: what was made wrong with each peer: {:?}", storm.plants);
        storm.calm_down();
        storm.check()
    }
}

/// What is wrong with a peer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Plant {
    /// Its state is corrupted once. It must keep its seat.
    Flip,
    /// Its state is corrupted however often it repairs.
    Drift,
    FalseResult,
    NoHashes,
    /// It tells peers other inputs than the room.
    Equivocation,
}

struct Press<G: Game> {
    /// Its one-shot part alone.
    input: G::Input,
    peer: usize,
    /// The presser had begun to play.
    live: bool,
    seat: Seat,
    /// The last tick then that both the presser and the room had.
    tick: Tick,
}

/// A [`Chaos`] under way.
struct Storm<G: Game> {
    plan: Chaos<G>,
    lab: Lab<G>,
    random: Pcg32,
    presses: Vec<Press<G>>,
    /// Decides what to plant; none in a run among honest and healthy peers.
    mischief: Option<Pcg32>,
    /// For each peer.
    plants: Vec<Option<Plant>>,
}

impl<G: Game> Storm<G> {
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
        // Within the time of trouble.
        let latest = G::TICKS_PER_SECOND * 50 / 3;
        let plant = (*plants.choose(mischief)?, Tick(mischief.random_range(1..latest)));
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

    fn join(&mut self, change: impl FnOnce(&mut Request<G>)) {
        let mut request = Request { net: self.any_net(), ..self.plan.request.clone() };
        change(&mut request);
        // A spectator reports no hashes, so nobody would tell it to repair.
        let wrong = self.any_plant().filter(|_| !request.join.spectate);
        self.plants.push(wrong.map(|wrong| wrong.0));
        let peer = self.lab.add(request);
        let peer = &mut self.lab.peers[peer];
        peer.pilot = None;
        peer.direct.fill_with(|| self.random.random_bool(0.8));
        peer.clock_rate = self.random.random_range(0.995..1.005);
        let mut random = Pcg32::from_rng(&mut self.random);
        let duplicate = move |item| {
            let copies =
                1 + usize::from(matches!(item, Outgoing::Datagram(..)) && random.random_bool(0.05));
            vec![item; copies]
        };
        peer.tamper = Some(Box::new(duplicate));
        let Some((wrong, tick)) = wrong else { return };
        match (wrong, self.plan.corrupt) {
            (Plant::Flip, Some(corrupt)) => {
                plant(&mut peer.client, Corruption::Flip(tick), corrupt)
            }
            (Plant::Drift, Some(corrupt)) => {
                plant(&mut peer.client, Corruption::Drift(tick), corrupt)
            }
            (Plant::Flip | Plant::Drift, None) => {
                let mut lies = if wrong == Plant::Flip { 1 } else { u32::MAX };
                peer.rewrite(move |message| match message {
                    ClientMessage::StateHash(report) if report.tick >= tick && lies > 0 => {
                        (report.state.hash, lies) = (Hex64(!report.state.hash.0), lies - 1);
                    }
                    _ => {}
                });
            }
            (Plant::FalseResult, _) => peer.claim_result(G::Score::default()),
            (Plant::Equivocation, _) => {
                let mut lies = Pcg32::seed_from_u64(tick.0.into());
                peer.equivocate([(); 2].map(|()| self.plan.inputs.held(&mut lies)));
            }
            (Plant::NoHashes, _) => peer.rewrite(|message| {
                if let ClientMessage::StateHash(report) = message {
                    report.round = u32::MAX;
                }
            }),
        }
    }

    fn play(&mut self) {
        for index in self.living() {
            let logged = self.lab.log().end();
            let peer = &mut self.lab.peers[index];
            let Some(seat) = peer.client.seat().filter(|_| self.random.random_bool(0.2)) else {
                continue;
            };
            let held = self.plan.inputs.held(&mut self.random);
            let mut input = G::Input::default();
            if self.random.random_bool(0.5) && self.lab.now >= peer.frozen_until {
                input = G::with_press(input, self.plan.inputs.press(&mut self.random));
            }
            if G::has_press(input) {
                let (live, tick) = (peer.client.is_live(), peer.client.standing_tick().min(logged));
                self.presses.push(Press { input, peer: index, live, seat, tick });
            }
            peer.client.input(G::with_press(held, input));
        }
    }

    fn disturb(&mut self) {
        let living = self.living();
        let index = *living.choose(&mut self.random).unwrap();
        let until = self.lab.now
            + ms(*[100, 400, 900, 2_000, 4_000, 7_000].choose(&mut self.random).unwrap());
        let is_seated = |peer: usize| {
            let client = &self.lab.peers[peer].client;
            self.is_honest(peer) && client.seat().is_some() && client.match_start().is_some()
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
                    self.lab.server.break_socket(port, self.lab.now);
                }
                let mischief = self.mischief.take();
                self.join(|request| request.join.token = token);
                self.mischief = mischief;
            }
            5 => peer.frozen_until = until,
            6 => peer.partitioned_until = until,
            7 => peer.socket_stalled_until = until,
            8 if peer.client.match_start().is_some() => {
                self.lab.server.break_socket(peer.port, self.lab.now)
            }
            9 => peer.client.set_hidden(self.random.random_bool(0.5)),
            10 => peer.direct.fill_with(|| self.random.random_bool(0.5)),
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
            // A state is only found wrong beside another, so there must be a healthy one.
            self.lab.server.job_time = ms(0);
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
}
