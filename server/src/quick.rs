//! Serves `/quick`: keeps a client waiting until the matchmaker has a partner and a code for it.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures::FutureExt;
use kickback_protocol::{ClientMessage, Game, MatchFound, MatchmakingRequest, Pong, Refusal};
use kickback_relay::{ConnId, Matchmaker, Pairing};
use kickback_signaling::subscriber;
use tokio::{
    sync::oneshot,
    time::{Instant, MissedTickBehavior, interval_at, sleep},
};

use crate::{
    server::{Shared, entropy},
    socket::{End, Socket, because},
};

pub struct Queue {
    waiting: Mutex<Waiting>,
    /// The matchmaker's clock counts from here.
    opened: Instant,
}

struct Waiting {
    matchmaker: Matchmaker,
    replies: HashMap<ConnId, oneshot::Sender<MatchFound>>,
    arrivals: u64,
}

impl Waiting {
    fn announce(&mut self, pairing: Option<Pairing>) {
        for (id, found) in pairing.into_iter().flatten() {
            if let Some(reply) = self.replies.remove(&id) {
                _ = reply.send(found);
            }
        }
    }
}

impl Queue {
    pub fn new() -> Queue {
        let matchmaker = Matchmaker::new(entropy());
        let waiting = Mutex::new(Waiting { matchmaker, replies: HashMap::new(), arrivals: 0 });
        Queue { waiting, opened: Instant::now() }
    }

    fn join<G: Game>(
        &self,
        address: IpAddr,
        request: &MatchmakingRequest<G>,
    ) -> (ConnId, oneshot::Receiver<MatchFound>) {
        let mut waiting = self.waiting();
        waiting.arrivals += 1;
        let (id, (reply, found)) = (ConnId(waiting.arrivals), oneshot::channel());
        waiting.replies.insert(id, reply);
        let pairing =
            waiting.matchmaker.join(id, subscriber(address), request, self.opened.elapsed());
        waiting.announce(pairing);
        (id, found)
    }

    /// Tries once more when the matchmaker no longer holds this player back from anyone.
    async fn retry_later(&self, id: ConnId) {
        sleep(Matchmaker::HOLD).await;
        let mut waiting = self.waiting();
        let pairing = waiting.matchmaker.retry(id, self.opened.elapsed());
        waiting.announce(pairing);
    }

    fn leave(&self, id: ConnId) {
        let mut waiting = self.waiting();
        waiting.matchmaker.leave(id);
        waiting.replies.remove(&id);
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn serve<G: Game>(mut socket: Socket<G>, shared: Arc<Shared<G>>) {
    let end = search(&mut socket, &shared).await.err().flatten();
    socket.close(end);
}

async fn search<G: Game>(socket: &mut Socket<G>, shared: &Shared<G>) -> Result<(), End> {
    let request = socket.request().await?;
    let draining = shared.shutdown.draining.is_cancelled().then_some(Refusal::ShuttingDown);
    if let Some(refusal) = socket.pass.refusal.or(draining) {
        return Err(Some(refusal.into()));
    }
    let (id, found) = shared.quick.join(socket.pass.address, &request);
    let waiting = async {
        tokio::try_join!(keep_company(socket, shared), shared.quick.retry_later(id).map(Ok))
    };
    let outcome = tokio::select! {
        biased;
        Ok(found) = found => Ok(found),
        () = shared.shutdown.draining.cancelled() => Err(Some(Refusal::ShuttingDown.into())),
        Err(end) = waiting => Err(end),
    };
    shared.quick.leave(id);
    socket.send(outcome?);
    Ok(())
}

/// Answers pings and sends keep-alives until the connection ends.
async fn keep_company<G: Game>(socket: &mut Socket<G>, shared: &Shared<G>) -> Result<(), End> {
    let period = shared.limits.keep_alive;
    let mut pings = interval_at(Instant::now() + period, period);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = pings.tick() => socket.keep_alive()?,
            message = socket.receive() => match message? {
                ClientMessage::Ping(ping) => socket.send(Pong { sent: ping.sent, ..Pong::default() }),
                // A tab that is hidden, or a player who gives up, tells whoever is listening.
                ClientMessage::Command(_) => {}
                _ => return Err(because(Refusal::Violation, "quick match takes only pings")),
            },
        }
    }
}
