//! A whole server: binding its ports, what its tasks share, and the order in which it shuts down.

use std::{io, net, net::SocketAddr, sync::Arc, time::Duration};

use axum::Router;
use kickback_protocol::{Game, GameStart, Hex64, Mode, RoomOptions};
use kickback_relay::RoomConfig;
use kickback_signaling::{Hub, stun};
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    net::{TcpListener, UdpSocket},
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

use crate::{
    Config, Limits, Service, admission::Admission, connections, directory::Directory,
    metrics::Metrics, quick::Queue, referee::Pool, room_task::Mail, routes,
};

/// Connections that wait to be accepted; the default of 128 is less than one restart brings.
const BACKLOG: i32 = 4096;
/// With port 0, the port that TCP picks may be taken for UDP.
const PORT_TRIES: usize = 16;
const DRAIN_CHECK: Duration = Duration::from_millis(50);
/// How long a stopping server waits for its last refusals to be read.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// A server whose ports are open.
pub struct Server<G: Game> {
    listener: net::TcpListener,
    stun: Option<net::UdpSocket>,
    url: Url,
    router: Router,
    has_relay: bool,
    shared: Arc<Shared<G>>,
}

/// Ends a [`Server`] from outside.
#[derive(Clone, Default)]
pub struct Shutdown {
    pub(crate) draining: CancellationToken,
    pub(crate) stopped: CancellationToken,
}

impl Shutdown {
    /// Opens no more rooms, and stops when the running matches have ended or time is up.
    pub fn drain(&self) {
        self.draining.cancel();
    }

    /// Tells every client, and stops now.
    pub fn stop(&self) {
        self.draining.cancel();
        self.stopped.cancel();
    }
}

pub(crate) struct Shared<G: Game> {
    pub limits: Limits,
    pub room_config: Arc<RoomConfig>,
    pub admission: Arc<Admission>,
    pub rooms: Directory<G>,
    pub quick: Queue,
    pub referees: Pool,
    pub signaling: Hub,
    pub metrics: Metrics,
    pub shutdown: Shutdown,
    /// Every task that holds a WebSocket.
    pub tasks: TaskTracker,
}

impl<G: Game> Server<G> {
    /// Opens the ports. An error names the address, and keeps its [`io::ErrorKind`].
    pub fn bind(config: Config) -> io::Result<Server<G>> {
        check_settings::<G>()?;
        let (listener, stun) = open_ports(&config)?;
        let stun_port = stun.as_ref().map(net::UdpSocket::local_addr).transpose()?;
        let rendezvous = config.rendezvous(stun_port.map(|address| address.port()));
        let shared = Arc::new(Shared {
            limits: config.limits.clone(),
            room_config: Arc::new(config.limits.room(rendezvous)),
            admission: Admission::new(&config),
            rooms: Directory::default(),
            quick: Queue::new(),
            referees: Pool::new(config.limits.referee_threads())?,
            signaling: Hub::new(config.limits.signaling()),
            metrics: Metrics::new(),
            shutdown: Shutdown::default(),
            tasks: TaskTracker::new(),
        });
        let address = listener.local_addr()?;
        let url = format!("http://{}", SocketAddr::new(address.ip(), address.port()));
        let url = url.parse().map_err(io::Error::other)?;
        let router = routes::router(&config, shared.clone());
        Ok(Server { listener, stun, url, router, has_relay: config.runs(Service::Relay), shared })
    }

    /// Where it listens.
    pub fn url(&self) -> Url {
        self.url.clone()
    }

    /// The way to end [`Server::run`].
    pub fn shutdown(&self) -> Shutdown {
        self.shared.shutdown.clone()
    }

    /// Serves until it is shut down. Needs a tokio runtime.
    pub async fn run(self) -> io::Result<()> {
        let Server { listener, stun, router, has_relay, shared, .. } = self;
        // These go on while draining, so that a player can still come back to a running match.
        let mut ports = JoinSet::new();
        ports.spawn(connections::accept(TcpListener::from_std(listener)?, router, shared.clone()));
        if let Some(socket) = stun {
            let (socket, dropped) =
                (UdpSocket::from_std(socket)?, shared.metrics.stun_dropped.clone());
            let rate = shared.limits.max_stun_per_second.get();
            ports.spawn(stun::serve(socket, rate, move || _ = dropped.inc()));
        }

        shared.shutdown.draining.cancelled().await;
        let rooms = || if has_relay { shared.rooms.len() } else { shared.signaling.rooms() };
        tracing::info!(rooms = rooms(), "shutting down");
        let drained = timeout(shared.limits.drain, async {
            shared.rooms.tell_all(|| Mail::Drain);
            while rooms() > 0 {
                sleep(DRAIN_CHECK).await;
            }
        });
        shared.shutdown.stopped.run_until_cancelled(drained).await;

        tracing::info!(rooms_cut_short = rooms(), "stopped");
        ports.shutdown().await;
        shared.shutdown.stop();
        shared.rooms.tell_all(|| Mail::Stop);
        shared.tasks.close();
        _ = timeout(LAST_WORDS, shared.tasks.wait()).await;
        Ok(())
    }
}

/// Seeds what is secret in a room: its tokens and ids, and quick match's codes.
pub(crate) fn entropy() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the operating system has a random source");
    bytes
}

/// Finds at the start what would otherwise fail a room, when its first JSON client comes.
fn check_settings<G: Game>() -> io::Result<()> {
    fn survives<T: Serialize + DeserializeOwned>(message: T) -> serde_json::Result<T> {
        serde_json::from_slice(&serde_json::to_vec(&message)?)
    }
    let start = GameStart::<G> {
        match_id: Hex64(0),
        player_id: None,
        token: None,
        mode: Mode::default(),
        strict: false,
        settings: G::Settings::default(),
        seed: 0,
        log_end: None,
        round: 0,
    };
    let cause =
        "the game's Settings must be `()`, or a struct whose fields are not named as a room's are";
    let checked = survives(RoomOptions::<G>::default()).and(survives(start));
    checked.map(drop).map_err(|error| io::Error::other(format!("{cause}: {error}")))
}

fn open_ports(config: &Config) -> io::Result<(net::TcpListener, Option<net::UdpSocket>)> {
    let any_port = config.listen.port() == 0 && config.stun_listen.is_none();
    let mut tries = if any_port { PORT_TRIES } else { 1 };
    loop {
        let listener = net::TcpListener::bind(config.listen)
            .map_err(|error| cannot("listen", config.listen, "--listen", error))?;
        socket2::SockRef::from(&listener).listen(BACKLOG)?;
        listener.set_nonblocking(true)?;
        if config.no_stun {
            return Ok((listener, None));
        }
        let address = config.stun_listen.unwrap_or(listener.local_addr()?);
        tries -= 1;
        match net::UdpSocket::bind(address) {
            Ok(stun) => return stun.set_nonblocking(true).map(|()| (listener, Some(stun))),
            Err(_) if tries > 0 => {}
            Err(error) => return Err(cannot("answer STUN", address, "--stun-listen", error)),
        }
    }
}

fn cannot(what: &str, address: SocketAddr, flag: &str, error: io::Error) -> io::Error {
    let message = format!("cannot {what} on {address}: {error}. Choose another with {flag}.");
    io::Error::new(error.kind(), message)
}

#[cfg(test)]
mod tests {
    use std::marker::PhantomData;

    use kickback_protocol::{Data, Step};
    use serde::Deserialize;

    use super::*;

    #[derive(Clone, Serialize)]
    struct With<S>(PhantomData<S>);

    impl<S: Data> Game for With<S> {
        type Settings = S;
        type Input = ();
        type Score = ();
        type StandIn = ();
        const NAME: &str = "with";
        const FINGERPRINT: Hex64 = Hex64(0);

        fn new(_: &S, _: u64) -> Self {
            With(PhantomData)
        }

        fn step(&mut self, _: &Step<Self>) {}

        fn score(&self) {}

        fn is_over(&self) -> bool {
            false
        }
    }

    #[test]
    fn settings_that_json_cannot_carry_stop_the_server_at_its_start() {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        struct Sound {
            rounds: u8,
        }
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        struct Clashing {
            round: u8,
        }
        assert!(check_settings::<With<()>>().is_ok() && check_settings::<With<Sound>>().is_ok());
        assert!(check_settings::<With<u8>>().is_err());
        assert!(check_settings::<With<Clashing>>().unwrap_err().to_string().contains("`round`"));
    }
}
