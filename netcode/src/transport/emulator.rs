//! A seeded bad network, for tests, for `--net`, and for the net graph's sliders.

use std::{collections::VecDeque, str::FromStr, time::Duration};

use kickback_protocol::ParseError;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// TCP notices a loss from the segments that follow it, which takes about this long at a game's
/// rate, and then needs a round trip to repair it.
const LOSS_DETECTION: Duration = Duration::from_millis(100);
const MAX_DELAY_MS: u32 = 10_000;

/// What to add to a link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NetProfile {
    /// Added round trip: half of it each way.
    pub rtt_ms: u32,
    /// The round trip varies by up to this much either way.
    pub jitter_ms: u32,
    /// Loss in each direction.
    pub loss_percent: f32,
}

impl NetProfile {
    /// One switch away.
    pub const LAN: NetProfile = NetProfile { rtt_ms: 2, jitter_ms: 0, loss_percent: 0.0 };
    /// Two homes in one country.
    pub const HOME: NetProfile = NetProfile { rtt_ms: 40, jitter_ms: 5, loss_percent: 0.5 };
    /// Across an ocean.
    pub const FAR: NetProfile = NetProfile { rtt_ms: 150, jitter_ms: 20, loss_percent: 2.0 };
    /// A train's wifi.
    pub const AWFUL: NetProfile = NetProfile { rtt_ms: 300, jitter_ms: 60, loss_percent: 10.0 };
}

impl FromStr for NetProfile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<NetProfile, ParseError> {
        let text: String = text.to_ascii_lowercase().split_whitespace().collect();
        let custom = |mut profile: NetProfile, part: &str| {
            let millis = |value: &str| {
                value.trim_end_matches("ms").parse().ok().filter(|&ms| ms <= MAX_DELAY_MS)
            };
            let percent = |value: &str| {
                value.trim_end_matches('%').parse().ok().filter(|p| (0.0..=100.0).contains(p))
            };
            match part.split_once('=')? {
                ("rtt", value) => profile.rtt_ms = millis(value)?,
                ("jitter", value) => profile.jitter_ms = millis(value)?,
                ("loss", value) => profile.loss_percent = percent(value)?,
                _ => return None,
            }
            Some(profile)
        };
        match text.as_str() {
            "lan" => Ok(NetProfile::LAN),
            "home" => Ok(NetProfile::HOME),
            "far" => Ok(NetProfile::FAR),
            "awful" => Ok(NetProfile::AWFUL),
            _ => text.split(',').try_fold(NetProfile::default(), custom).ok_or_else(|| {
                ParseError(format!(
                    "use lan, home, far, awful or rtt=MS,jitter=MS,loss=PERCENT (up to {MAX_DELAY_MS} ms and 100%)"
                ))
            }),
        }
    }
}

/// One direction of a link, which carries an ordered stream and unordered datagrams.
#[derive(Debug)]
pub struct Emulator<T> {
    /// May change at any time.
    pub profile: NetProfile,
    random: Pcg32,
    stream: VecDeque<(Duration, T)>,
    /// Sorted by when they are due.
    datagrams: VecDeque<(Duration, T)>,
}

impl<T> Emulator<T> {
    /// The same seed and traffic give the same delays and losses.
    pub fn new(profile: NetProfile, seed: u64) -> Emulator<T> {
        Emulator {
            profile,
            random: Pcg32::seed_from_u64(seed),
            stream: VecDeque::new(),
            datagrams: VecDeque::new(),
        }
    }

    /// Sends on the stream. A loss delays the item, and all behind it, by a retransmission.
    pub fn send_reliable(&mut self, item: T, now: Duration) {
        let mut due = now + self.delay();
        if self.loses() {
            due += LOSS_DETECTION + Duration::from_millis(self.profile.rtt_ms.into());
        }
        self.stream.push_back((due, item));
    }

    /// Sends a datagram, which may be lost or overtaken.
    pub fn send_datagram(&mut self, item: T, now: Duration) {
        if !self.loses() {
            let due = now + self.delay();
            self.datagrams
                .insert(self.datagrams.partition_point(|other| other.0 <= due), (due, item));
        }
    }

    /// The next item that has arrived.
    pub fn receive(&mut self, now: Duration) -> Option<T> {
        let due = |item: &mut (Duration, T)| item.0 <= now;
        self.stream
            .pop_front_if(due)
            .or_else(|| self.datagrams.pop_front_if(due))
            .map(|item| item.1)
    }

    /// Loses what is on the stream, as closing a socket does.
    pub fn reset_stream(&mut self) {
        self.stream.clear();
    }

    /// Whether the stream has nothing on its way.
    pub fn is_flushed(&self) -> bool {
        self.stream.is_empty()
    }

    fn delay(&mut self) -> Duration {
        let jitter = f64::from(self.profile.jitter_ms) * self.random.random_range(-1.0..=1.0);
        Duration::from_secs_f64((f64::from(self.profile.rtt_ms) + jitter).max(0.0) / 2000.0)
    }

    fn loses(&mut self) -> bool {
        self.random.random_range(0.0..100.0) < self.profile.loss_percent
    }
}
