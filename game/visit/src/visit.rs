//! A running client, with a [`Feed`] that takes its events as they happen.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use kickback_netcode::{
    Connection, NetProfile, ServerUrl,
    transport::{Online, Transport},
};
use kickback_sim::{View, World};

use crate::{Client, Feed, News, Record, Request, practice::Practice};

/// A player's stay in one room. Dropping the last clone closes the socket, but keeps the seat.
///
/// In the browser, call [`pump`](Visit::pump) from a timer that goes on while the tab is hidden.
#[derive(Clone)]
pub struct Visit {
    connection: Connection<World>,
    feed: Arc<Mutex<Feed>>,
}

impl Visit {
    /// Connects a client, or a new one for a [`Request`], to a server.
    pub fn open(server: ServerUrl, client: impl Into<Client>) -> Visit {
        Visit::over(Online::new(server), client.into())
    }

    /// Starts a match at once, in a room of this process. Bots inside the world come from the
    /// request's options. A `networked_opponent` is a second client that a bot plays, whose inputs
    /// cross the emulated network as a friend's would.
    pub fn practise(mut request: Request, networked_opponent: bool) -> Visit {
        Visit::over(Practice::new(&mut request, networked_opponent), request.into())
    }

    fn over(transport: impl Transport<World>, client: Client) -> Visit {
        let feed = Arc::new(Mutex::new(Feed::new(&client)));
        let transport = Feeding { transport, feed: feed.clone() };
        let connection = match cfg!(target_arch = "wasm32") {
            // The page has a better timer, which a hidden tab does not slow down.
            true => Connection::unpumped(transport, client),
            false => Connection::over(transport, client),
        };
        Visit { connection, feed }
    }

    /// Moves the client on to the present.
    pub fn pump(&self) {
        self.connection.pump();
    }

    /// Looks at the client, or tells it something.
    pub fn with<R>(&self, action: impl FnOnce(&mut Client) -> R) -> R {
        self.connection.with(action)
    }

    /// Changes the lag, jitter and loss that are added to this client's links.
    pub fn set_net(&self, net: NetProfile) {
        self.connection.set_net(net);
    }

    /// While the player is not looking, a bot plays their seat, and they miss its effects.
    pub fn set_hidden(&self, hidden: bool) {
        self.with(|client| {
            if client.is_hidden() != hidden {
                client.set_hidden(hidden);
                lock(&self.feed).drop_effects();
            }
        });
    }

    /// What to draw right now. Its effects are those since the last call.
    pub fn view(&self) -> Option<View> {
        self.connection.with_present(|client, now| lock(&self.feed).view(client, now))
    }

    /// What to tell the player since the last call.
    pub fn take_news(&self) -> Vec<News> {
        lock(&self.feed).take_news()
    }

    /// What a replay needs since the last call. It takes a request with `tick_events`.
    pub fn take_records(&self) -> Vec<Record> {
        self.with(|client| {
            let mut feed = lock(&self.feed);
            feed.follow(client);
            feed.take_records()
        })
    }

    /// Whether the client has left or failed, and its last message is out.
    pub fn is_closed(&self) -> bool {
        self.connection.is_closed()
    }
}

/// A transport that lets the feed follow each exchange, whichever thread or timer asked for it.
struct Feeding<T> {
    transport: T,
    feed: Arc<Mutex<Feed>>,
}

impl<T: Transport<World>> Transport<World> for Feeding<T> {
    fn exchange(&mut self, client: &mut Client, now: Duration) {
        self.transport.exchange(client, now);
        lock(&self.feed).follow(client);
    }

    fn is_flushed(&self) -> bool {
        self.transport.is_flushed()
    }
}

fn lock(feed: &Mutex<Feed>) -> MutexGuard<'_, Feed> {
    feed.lock().unwrap_or_else(PoisonError::into_inner)
}
