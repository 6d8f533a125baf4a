//! A [`Client`] in real time, with a transport.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use derive_where::derive_where;
use kickback_protocol::Game;
use web_time::Instant;

use super::{NetProfile, Offline, Transport};
use crate::{Client, ClientEvent, Picture, Request, Stage};

/// How long one pump may go on catching up. In the browser it shares a thread with drawing.
const CATCH_UP_SLICE: Duration =
    Duration::from_millis(if cfg!(target_arch = "wasm32") { 40 } else { 8 });

struct Running<G: Game> {
    client: Client<G>,
    transport: Box<dyn Transport<G>>,
    started: Instant,
}

impl<G: Game> Running<G> {
    fn exchange(&mut self) -> Duration {
        let now = self.started.elapsed();
        self.transport.exchange(&mut self.client, now);
        now
    }
}

/// A handle to a running client. Dropping the last clone closes the socket but keeps the seat; call
/// [`Client::leave`] to give that up.
///
/// It keeps itself going: natively on a thread of its own, so that the frame rate does not touch the
/// match, and in the browser on a timer, so that a hidden tab stays connected.
#[derive_where(Clone)]
pub struct Connection<G: Game>(Arc<Handle<G>>);

struct Handle<G: Game>(Arc<Mutex<Running<G>>>);

impl<G: Game> Connection<G> {
    /// Connects to a server.
    #[cfg(feature = "online")]
    pub fn open(server: super::ServerUrl, request: Request<G>) -> Self {
        Connection::over(super::Online::new(server), request)
    }

    /// Starts a match at once, alone, in a room inside this process. The request's `bots` fill seats.
    pub fn offline(mut request: Request<G>) -> Self {
        Connection::over(Offline::new(&mut request), request)
    }

    /// Runs a client, or a new one for a [`Request`], over any transport.
    pub fn over(transport: impl Transport<G>, client: impl Into<Client<G>>) -> Self {
        let connection = Connection::unpumped(transport, client);
        spawn_pump(connection.0.0.clone());
        connection
    }

    /// The same, but it only moves when [`pump`](Connection::pump) or
    /// [`picture`](Connection::picture) is called, on the caller's thread.
    pub fn unpumped(transport: impl Transport<G>, client: impl Into<Client<G>>) -> Self {
        let mut client = client.into();
        client.time_steps();
        let running = Running { client, transport: Box::new(transport), started: Instant::now() };
        Connection(Arc::new(Handle(Arc::new(Mutex::new(running)))))
    }

    /// Moves the client on to the present.
    pub fn pump(&self) {
        pump(&self.0.0);
    }

    /// Looks at the client, or tells it something.
    pub fn with<R>(&self, action: impl FnOnce(&mut Client<G>) -> R) -> R {
        action(&mut lock(&self.0.0).client)
    }

    /// Changes the lag, jitter and loss that are added to this client's links.
    pub fn set_net(&self, net: NetProfile) {
        self.with(|client| client.set_net(net));
    }

    /// Short for [`Client::input`].
    pub fn input(&self, input: G::Input) {
        self.with(|client| client.input(input));
    }

    /// Short for [`Client::stage`].
    pub fn stage(&self) -> Stage<G> {
        self.with(|client| client.stage())
    }

    /// Short for [`Client::next_event`].
    pub fn next_event(&self) -> Option<ClientEvent<G>> {
        self.with(Client::next_event)
    }

    /// What to draw right now, if a match has started.
    pub fn picture(&self) -> Option<Picture<G>> {
        self.with_present(|client, _| client.picture())
    }

    /// Moves the client on to the present, and calls `action` with it and its time.
    pub fn with_present<R>(&self, action: impl FnOnce(&mut Client<G>, Duration) -> R) -> R {
        let mut running = lock(&self.0.0);
        let now = running.exchange();
        action(&mut running.client, now)
    }

    /// Whether the client has left or failed, and its last message is out. Wait for this before
    /// the process exits.
    pub fn is_closed(&self) -> bool {
        let running = lock(&self.0.0);
        running.client.is_closed() && running.transport.is_flushed()
    }
}

impl<G: Game> Drop for Handle<G> {
    fn drop(&mut self) {
        let mut running = lock(&self.0);
        running.client.close();
        running.exchange();
    }
}

fn lock<G: Game>(running: &Mutex<Running<G>>) -> MutexGuard<'_, Running<G>> {
    running.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns whether there is more to do at once.
fn pump<G: Game>(running: &Mutex<Running<G>>) -> bool {
    let mut running = lock(running);
    let started = running.exchange();
    while running.client.has_backlog() && running.exchange() < started + CATCH_UP_SLICE {}
    running.client.has_backlog()
}

#[cfg(not(target_arch = "wasm32"))]
fn spawn_pump<G: Game>(running: Arc<Mutex<Running<G>>>) {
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

#[cfg(target_arch = "wasm32")]
fn spawn_pump<G: Game>(running: Arc<Mutex<Running<G>>>) {
    /// Drawing pumps too, so this matters only while nothing is drawn.
    const IDLE: Duration = Duration::from_millis(16);
    wasm_bindgen_futures::spawn_local(async move {
        while !lock(&running).client.is_closed() {
            let pause = if pump(&running) { Duration::ZERO } else { IDLE };
            futures_timer::Delay::new(pause).await;
        }
    });
}
