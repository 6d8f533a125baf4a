//! Carries IP packets between two TUN devices. It delays them, loses some, and counts them.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until},
};
use tun_rs::AsyncDevice;

/// The longest packet that a TUN device passes by default, in bytes.
const MTU: usize = 1500;

/// What a line does to packets.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// The round trip across the line: half of it each way.
    pub rtt_ms: f64,
    /// The round trip varies by up to this much either way.
    pub jitter_ms: f64,
    /// Loss in each direction.
    pub loss_percent: f64,
}

impl Quality {
    /// One switch away from the server.
    pub const LAN: Quality = Quality { rtt_ms: 2.0, jitter_ms: 0.0, loss_percent: 0.0 };
    /// A sound line in the server's country.
    pub const BROADBAND: Quality = Quality { rtt_ms: 40.0, jitter_ms: 5.0, loss_percent: 0.0 };

    /// How long one packet takes to cross, or none if it is lost.
    fn crossing(self, random: &mut Pcg32) -> Option<Duration> {
        let rtt_ms = self.rtt_ms + self.jitter_ms * random.random_range(-1.0..=1.0);
        let lost = random.random_bool(self.loss_percent / 100.0);
        (!lost).then(|| Duration::from_secs_f64(rtt_ms.max(0.0) / 2000.0))
    }
}

/// What has been sent into a line in one direction, whether or not it arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// IP packets.
    pub packets: u64,
    /// Their size, headers included.
    pub bytes: u64,
    /// Those of the packets that were UDP.
    pub datagrams: u64,
    /// Those of the packets that the line lost.
    pub lost: u64,
}

/// One direction of a line.
struct Direction {
    quality: Quality,
    random: Pcg32,
    is_cut: bool,
    traffic: Traffic,
}

impl Direction {
    /// Counts a packet, and says how long it takes to cross, or none if it is lost.
    fn admit(&mut self, packet: &[u8]) -> Option<Duration> {
        let crossing = self.quality.crossing(&mut self.random).filter(|_| !self.is_cut);
        self.traffic.packets += 1;
        self.traffic.bytes += packet.len() as u64;
        self.traffic.datagrams += u64::from(is_udp(packet));
        self.traffic.lost += u64::from(crossing.is_none());
        crossing
    }
}

/// A home's connection to the lab. It carries packets until it is dropped.
pub struct Line {
    up: Arc<Mutex<Direction>>,
    down: Arc<Mutex<Direction>>,
    _carriers: JoinSet<()>,
}

impl Line {
    pub(super) fn new(inner: AsyncDevice, outer: AsyncDevice, quality: Quality, seed: u64) -> Line {
        let (inner, outer) = (Arc::new(inner), Arc::new(outer));
        let mut seeds = Pcg32::seed_from_u64(seed);
        let mut carriers = JoinSet::new();
        let [up, down] = [(&inner, &outer), (&outer, &inner)].map(|(from, to)| {
            let random = Pcg32::from_rng(&mut seeds);
            let direction =
                Direction { quality, random, is_cut: false, traffic: Traffic::default() };
            let direction = Arc::new(Mutex::new(direction));
            carriers.spawn(carry(from.clone(), to.clone(), direction.clone()));
            direction
        });
        Line { up, down, _carriers: carriers }
    }

    /// Loses every packet from now on. Neither end is told.
    pub fn cut(&self) {
        self.set_cut(true);
    }

    /// Ends an outage.
    pub fn mend(&self) {
        self.set_cut(false);
    }

    /// What the home has sent.
    pub fn upward(&self) -> Traffic {
        lock(&self.up).traffic
    }

    /// What has been sent to the home.
    pub fn downward(&self) -> Traffic {
        lock(&self.down).traffic
    }

    fn set_cut(&self, is_cut: bool) {
        lock(&self.up).is_cut = is_cut;
        lock(&self.down).is_cut = is_cut;
    }
}

/// Packets leave in the order in which they came, whatever their jitter, as from a router's queue.
async fn carry(from: Arc<AsyncDevice>, to: Arc<AsyncDevice>, direction: Arc<Mutex<Direction>>) {
    let mut queue: VecDeque<(Instant, Vec<u8>)> = VecDeque::new();
    let mut buffer = [0; MTU];
    loop {
        let due = queue.front().map(|(due, _)| *due);
        tokio::select! {
            received = from.recv(&mut buffer) => {
                // The device goes with its namespace.
                let Ok(length) = received else { return };
                let packet = &buffer[..length];
                if let Some(crossing) = lock(&direction).admit(packet) {
                    queue.push_back((Instant::now() + crossing, packet.to_vec()));
                }
            }
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                let (_, packet) = queue.pop_front().expect("one is due");
                if to.send(&packet).await.is_err() {
                    return;
                }
            }
        }
    }
}

fn lock(direction: &Mutex<Direction>) -> MutexGuard<'_, Direction> {
    direction.lock().expect("nothing panics while it holds this")
}

/// Homes have only IPv4, whose header names the protocol in its tenth byte.
fn is_udp(packet: &[u8]) -> bool {
    const UDP: u8 = 17;
    packet.get(9) == Some(&UDP)
}
