//! Counts what a connection or an address has done lately, against a limit.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    num::NonZeroU32,
    time::{Duration, Instant},
};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

/// After a stall, TCP delivers this many seconds of honest messages at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// A message counts once more for each of these, so that a rate bounds parsing too.
const BYTES_PER_MESSAGE: usize = 1024;
/// Bounds a [`Tally`] at a few megabytes, even if source addresses are forged.
const MAX_ADDRESSES: usize = 50_000;

/// The address that limits count by. One IPv6 customer holds a whole /64.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

/// One connection's message rate.
pub struct Pace(DefaultDirectRateLimiter);

impl Pace {
    /// Allows `per_second` messages on average, and ten seconds' worth at once.
    pub fn new(per_second: NonZeroU32) -> Pace {
        let burst = per_second.saturating_mul(BURST_SECONDS);
        Pace(RateLimiter::direct(Quota::per_second(per_second).allow_burst(burst)))
    }

    /// Counts a message of `bytes`, and says whether it is within the rate.
    pub fn allows(&self, bytes: usize) -> bool {
        let cost = NonZeroU32::MIN.saturating_add((bytes / BYTES_PER_MESSAGE) as u32);
        matches!(self.0.check_n(cost), Ok(Ok(())))
    }
}

/// Counts events by address, each in a window that opens with its first event. Unlike a token
/// bucket it can be asked without being charged, which a limit on wrong guesses needs.
pub struct Tally {
    limit: u32,
    window: Duration,
    counts: HashMap<IpAddr, (Instant, u32)>,
    swept: Instant,
}

impl Tally {
    /// Allows each address `limit` events in a `window`.
    pub fn new(limit: u32, window: Duration, now: Instant) -> Tally {
        Tally { limit, window, counts: HashMap::new(), swept: now }
    }

    /// Counts an event, and says whether it is within the limit.
    pub fn add(&mut self, address: IpAddr, now: Instant) -> bool {
        if now - self.swept >= self.window {
            self.counts.retain(|_, (opened, _)| now - *opened < self.window);
            self.counts.shrink_to_fit();
            self.swept = now;
        }
        let address = subscriber(address);
        if self.counts.len() >= MAX_ADDRESSES && !self.counts.contains_key(&address) {
            return false;
        }
        let (opened, count) = self.counts.entry(address).or_insert((now, 0));
        if now - *opened >= self.window {
            (*opened, *count) = (now, 0);
        }
        *count = count.saturating_add(1);
        *count <= self.limit
    }

    /// Whether the address has gone past the limit in its current window.
    pub fn is_over(&self, address: IpAddr, now: Instant) -> bool {
        let counted = self.counts.get(&subscriber(address));
        counted.is_some_and(|&(opened, count)| count > self.limit && now - opened < self.window)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn an_address_is_barred_until_its_window_ends() {
        let start = Instant::now();
        let mut tally = Tally::new(2, MINUTE, start);
        let first = start + MINUTE / 2;
        assert_eq!([(); 3].map(|()| tally.add(ip("192.0.2.1"), first)), [true, true, false]);
        assert!(tally.add(ip("192.0.2.2"), start + MINUTE));
        assert!(tally.is_over(ip("192.0.2.1"), start + MINUTE));
        assert!(!tally.is_over(ip("192.0.2.1"), first + MINUTE));
        assert!(tally.add(ip("192.0.2.1"), first + MINUTE));
    }

    #[test]
    fn one_customer_has_one_address() {
        assert_eq!(subscriber(ip("2001:db8::1")), subscriber(ip("2001:db8::ffff:2")));
        assert_ne!(subscriber(ip("2001:db8::1")), subscriber(ip("2001:db8:0:1::1")));
        assert_eq!(subscriber(ip("::ffff:192.0.2.1")), ip("192.0.2.1"));
    }

    #[test]
    fn forged_addresses_cannot_grow_the_table() {
        let start = Instant::now();
        let mut tally = Tally::new(1, MINUTE, start);
        let addresses = (0..2 * MAX_ADDRESSES as u32).map(|n| IpAddr::V4(n.into()));
        assert_eq!(addresses.filter(|&address| tally.add(address, start)).count(), MAX_ADDRESSES);
        assert!(tally.add(ip("192.0.2.1"), start + MINUTE));
        assert_eq!(tally.counts.len(), 1);
    }
}
