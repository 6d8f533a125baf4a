//! Serves `/quick`: keeps a client waiting until the matchmaker has a partner and a code for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use kickback_protocol::{ClientMessage, MatchFound, MatchmakingRequest, Pong, Refusal, RoomCode};
use kickback_relay::{ConnId, Matchmaker};
use tokio::{
    sync::oneshot,
    time::{Instant, MissedTickBehavior, interval_at},
};

use crate::{
    server::{Shared, entropy},
    socket::{End, Socket, because},
};

pub struct Queue(Mutex<Waiting>);

struct Waiting {
    matchmaker: Matchmaker,
    replies: HashMap<u64, oneshot::Sender<RoomCode>>,
    arrivals: u64,
}

impl Queue {
    pub fn new() -> Queue {
        let matchmaker = Matchmaker::new(entropy());
        Queue(Mutex::new(Waiting { matchmaker, replies: HashMap::new(), arrivals: 0 }))
    }

    fn join(&self, request: &MatchmakingRequest) -> (ConnId, oneshot::Receiver<RoomCode>) {
        let mut waiting = self.waiting();
        waiting.arrivals += 1;
        let (id, (reply, found)) = (ConnId(waiting.arrivals), oneshot::channel());
        waiting.replies.insert(id.0, reply);
        if let Some((code, pair)) = waiting.matchmaker.join(id, request) {
            let replies = pair.into_iter().filter_map(|id| waiting.replies.remove(&id.0));
            replies.for_each(|reply| _ = reply.send(code.clone()));
        }
        (id, found)
    }

    fn leave(&self, id: ConnId) {
        let mut waiting = self.waiting();
        waiting.matchmaker.leave(id);
        waiting.replies.remove(&id.0);
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn serve(mut socket: Socket, shared: Arc<Shared>) {
    let end = search(&mut socket, &shared).await.err().flatten();
    socket.close(end);
}

async fn search(socket: &mut Socket, shared: &Shared) -> Result<(), End> {
    let request = socket.request().await?;
    if shared.shutdown.draining.is_cancelled() {
        return Err(Some(Refusal::ShuttingDown.into()));
    }
    let (id, found) = shared.quick.join(&request);
    let outcome = tokio::select! {
        biased;
        Ok(code) = found => Ok(code),
        () = shared.shutdown.draining.cancelled() => Err(Some(Refusal::ShuttingDown.into())),
        Err(end) = keep_company(socket, shared) => Err(end),
    };
    shared.quick.leave(id);
    socket.send(MatchFound { code: outcome? });
    Ok(())
}

/// Answers pings and sends keep-alives until the connection ends.
async fn keep_company(socket: &mut Socket, shared: &Shared) -> Result<(), End> {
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
