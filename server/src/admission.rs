//! Who may connect: the limits that count by address, and whose word is taken for an address.

use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, Once, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use ipnet::IpNet;
use kickback_protocol::Refusal;
use kickback_signaling::{Tally, subscriber};

use crate::{Config, metrics::Metrics};

/// A browser cannot see why a handshake failed, so a connection past a limit is still taken far
/// enough to be told. This many may be in that state; further ones get a bare HTTP error.
const BEING_REFUSED: usize = 64;
const FORWARDED_FOR: &str = "x-forwarded-for";
const MINUTE: Duration = Duration::from_secs(60);

pub struct Admission {
    proxies: Vec<IpNet>,
    max_total: usize,
    max_per_address: usize,
    counts: Mutex<Counts>,
    proxy_hint: Once,
}

struct Counts {
    total: usize,
    by_address: HashMap<IpAddr, usize>,
    guesses: Tally,
    joins: Tally,
}

/// A connection's place in the counts, given back when it is dropped.
pub struct Pass {
    admission: Arc<Admission>,
    /// The client, or a proxy until it names the client.
    pub address: IpAddr,
    /// The limit that this connection is past.
    pub refusal: Option<Refusal>,
    /// The proxy's connection that this client came over, which is the one in the total.
    carrier: Option<Arc<Pass>>,
}

/// A client that gets an HTTP error, and no WebSocket.
pub struct TurnedAway {
    pub address: IpAddr,
    pub refusal: Refusal,
}

impl TurnedAway {
    pub fn respond(self, metrics: &Metrics) -> Response {
        metrics.refused(self.address, self.refusal);
        (StatusCode::TOO_MANY_REQUESTS, format!("{}\n", self.refusal)).into_response()
    }
}

impl Admission {
    pub fn new(config: &Config) -> Arc<Admission> {
        let limits = &config.limits;
        let [guesses, joins] = [limits.max_guesses_per_minute, limits.max_joins_per_minute]
            .map(|limit| Tally::new(limit.get(), MINUTE, Instant::now()));
        Arc::new(Admission {
            proxies: config.trusted_proxy.clone(),
            max_total: limits.max_connections,
            max_per_address: limits.max_connections_per_address,
            counts: Mutex::new(Counts { total: 0, by_address: HashMap::new(), guesses, joins }),
            proxy_hint: Once::new(),
        })
    }

    /// Counts a new TCP connection, unless it is too far past a limit to be worth a handshake.
    pub fn connect(self: &Arc<Self>, address: IpAddr) -> Result<Arc<Pass>, TurnedAway> {
        self.count(address.to_canonical(), None)
    }

    /// The pass of the client behind a request. Each proxy appends the address that it heard from,
    /// so the last one that is not a trusted proxy is the client, and what precedes it is hearsay.
    pub fn client(
        self: &Arc<Self>,
        connection: Arc<Pass>,
        headers: &HeaderMap,
    ) -> Result<Arc<Pass>, TurnedAway> {
        let lists = headers.get_all(FORWARDED_FOR).into_iter().rev();
        let hops = lists.flat_map(|list| list.as_bytes().rsplit(|&byte| byte == b','));
        let mut hops = hops.map_while(hop);
        let mut address = connection.address;
        while let Some(before) = hops.next().filter(|_| self.is_proxy(address)) {
            address = before;
        }
        if address != connection.address {
            return self.count(address, Some(connection));
        }
        if address.is_loopback() && !self.is_proxy(address) && headers.contains_key(FORWARDED_FOR) {
            self.proxy_hint.call_once(|| {
                tracing::warn!("all who come through the proxy share one address's limits; pass --trusted-proxy {address}");
            });
        }
        Ok(connection)
    }

    /// Lets `address` name a room. Past its limit of misses a hit is refused too, or the
    /// difference would still tell it which codes exist.
    pub fn guess(&self, address: IpAddr, exists: bool) -> Result<(), Refusal> {
        let (guesses, now) = (&mut self.counts().guesses, Instant::now());
        let allowed =
            if exists { !guesses.is_over(address, now) } else { guesses.add(address, now) };
        allowed.then_some(()).ok_or(Refusal::TooManyGuesses)
    }

    /// Lets `address` ask for a room of the relay.
    pub fn enter(&self, address: IpAddr, exists: bool) -> Result<(), Refusal> {
        self.guess(address, exists)?;
        let allowed = self.counts().joins.add(address, Instant::now());
        allowed.then_some(()).ok_or(Refusal::TooManyJoins)
    }

    /// The number of open TCP connections.
    pub fn connections(&self) -> usize {
        self.counts().total
    }

    fn count(
        self: &Arc<Self>,
        address: IpAddr,
        carrier: Option<Arc<Pass>>,
    ) -> Result<Arc<Pass>, TurnedAway> {
        let mut counts = self.counts();
        counts.total += usize::from(carrier.is_none());
        let over_total = counts.total.saturating_sub(self.max_total);
        let own = counts.by_address.entry(subscriber(address)).or_default();
        *own += 1;
        let over_own =
            if self.is_proxy(address) { 0 } else { own.saturating_sub(self.max_per_address) };
        let refusal = match &carrier {
            _ if over_own > 0 => Some(Refusal::TooManyConnections),
            Some(carrier) => carrier.refusal,
            None => (over_total > 0).then_some(Refusal::ServerFull),
        };
        drop(counts);
        let pass = Pass { admission: self.clone(), address, refusal, carrier };
        match refusal.filter(|_| over_own.max(over_total) > BEING_REFUSED) {
            Some(refusal) => Err(TurnedAway { address, refusal }),
            None => Ok(Arc::new(pass)),
        }
    }

    fn is_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|network| network.contains(&address))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One entry of `X-Forwarded-For`. Some proxies add the port.
fn hop(bytes: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(bytes).ok()?.trim();
    let with_port = || text.parse().map(|address: SocketAddr| address.ip());
    text.parse().or_else(|_| with_port()).ok().map(|address: IpAddr| address.to_canonical())
}

impl Drop for Pass {
    fn drop(&mut self) {
        let (mut counts, key) = (self.admission.counts(), subscriber(self.address));
        counts.total -= usize::from(self.carrier.is_none());
        if let Some(own @ 2..) = counts.by_address.remove(&key) {
            counts.by_address.insert(key, own - 1);
        }
    }
}
