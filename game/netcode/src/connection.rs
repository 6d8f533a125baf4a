//! A [`Client`] in real time, with a transport.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use kickback_sim::View;
use web_time::Instant;

use crate::{Client, NetProfile, Request, ServerUrl, online::Online};

/// How long one pump may go on catching up. In the browser it shares a thread with drawing.
const CATCH_UP_SLICE: Duration =
    Duration::from_millis(if cfg!(target_arch = "wasm32") { 40 } else { 8 });

/// Carries a client's traffic.
pub trait Transport: Send + 'static {
    /// Delivers what has arrived, updates the client, and sends what it has.
    fn exchange(&mut self, client: &mut Client, now: Duration);

    /// Whether all that was sent has left this process.
    fn is_flushed(&self) -> bool {
        true
    }
}

struct Running {
    client: Client,
    transport: Box<dyn Transport>,
    started: Instant,
}

impl Running {
    fn exchange(&mut self) -> Duration {
        let now = self.started.elapsed();
        self.transport.exchange(&mut self.client, now);
        now
    }
}

/// A handle to a running client. Dropping the last clone closes the socket but keeps the seat; call
/// [`Client::leave`] to give that up.
///
/// Natively the client has a thread of its own, so the frame rate does not touch the match. In the
/// browser, call [`pump`](Connection::pump) from a timer that goes on while the tab is hidden.
#[derive(Clone)]
pub struct Connection(Arc<Handle>);

struct Handle(Arc<Mutex<Running>>);

impl Connection {
    /// Connects to a server.
    pub fn open(server: ServerUrl, request: Request) -> Connection {
        Connection::over(Online::new(server), request)
    }

    /// Runs a client over any transport.
    pub fn over(transport: impl Transport, request: Request) -> Connection {
        // Clients with the same seed and name meet the same bad network again.
        let name = request
            .join
            .name
            .as_str()
            .bytes()
            .fold(0, |hash: u64, byte| hash.rotate_left(8) ^ u64::from(byte));
        let seed = request.join.seed.unwrap_or(0) ^ name;
        let mut client = Client::new(request, seed);
        client.time_steps();
        let running = Arc::new(Mutex::new(Running {
            client,
            transport: Box::new(transport),
            started: Instant::now(),
        }));
        #[cfg(not(target_arch = "wasm32"))]
        spawn_pump(running.clone());
        Connection(Arc::new(Handle(running)))
    }

    /// Moves the client on to the present.
    pub fn pump(&self) {
        pump(&self.0.0);
    }

    /// Looks at the client, or tells it something.
    pub fn with<R>(&self, action: impl FnOnce(&mut Client) -> R) -> R {
        action(&mut lock(&self.0.0).client)
    }

    /// Changes the lag, jitter and loss that are added to this client's links.
    pub fn set_net(&self, net: NetProfile) {
        self.with(|client| client.set_net(net));
    }

    /// What to draw right now. Its effects are those since the last call.
    pub fn view(&self) -> Option<View> {
        let mut running = lock(&self.0.0);
        let now = running.exchange();
        running.client.view(now)
    }

    /// Whether the client has left or failed, and its last message is out. Wait for this before
    /// the process exits.
    pub fn is_closed(&self) -> bool {
        let running = lock(&self.0.0);
        running.client.is_closed() && running.transport.is_flushed()
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let mut running = lock(&self.0);
        running.client.close();
        running.exchange();
    }
}

fn lock(running: &Mutex<Running>) -> MutexGuard<'_, Running> {
    running.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns whether there is more to do at once.
fn pump(running: &Mutex<Running>) -> bool {
    let mut running = lock(running);
    let started = running.exchange();
    while running.client.has_backlog() && running.exchange() < started + CATCH_UP_SLICE {}
    running.client.has_backlog()
}

#[cfg(not(target_arch = "wasm32"))]
fn spawn_pump(running: Arc<Mutex<Running>>) {
    /// An eighth of a tick: what this adds to latency is lost in the network's jitter.
    const IDLE: Duration = Duration::from_millis(2);
    /// Long enough for another thread to get the lock.
    const BUSY: Duration = Duration::from_micros(100);
    std::thread::spawn(move || {
        while !lock(&running).client.is_closed() {
            std::thread::sleep(if pump(&running) { BUSY } else { IDLE });
        }
    });
}
