//! Finds the room that a code names, or opens it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use kickback_protocol::{MatchmakingRequest, Refusal, RoomCode};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use crate::{
    room_task::{self, Letter},
    server::Shared,
    socket::Socket,
};

type Inboxes = HashMap<RoomCode, UnboundedSender<Letter>>;

/// The inbox of every room. Letters are sent under the lock, so none is lost to a closing room,
/// and each holds a counted connection, so an inbox needs no bound of its own.
#[derive(Default)]
pub struct Directory(Mutex<Inboxes>);

impl Directory {
    pub fn len(&self) -> usize {
        self.inboxes().len()
    }

    /// Sends a letter to every room.
    pub fn tell_all(&self, letter: fn() -> Letter) {
        self.inboxes().values().for_each(|inbox| _ = inbox.send(letter()));
    }

    /// Frees a room's code, unless a letter is waiting for it.
    pub fn retire(&self, code: &RoomCode, inbox: &mut UnboundedReceiver<Letter>) -> bool {
        let mut inboxes = self.inboxes();
        // Once it is closed, the code may already be a newer room's.
        if inbox.is_empty() && !inbox.is_closed() {
            inboxes.remove(code);
            inbox.close();
            tracing::debug!(room = %code, "closed");
        }
        inbox.is_closed()
    }

    fn inboxes(&self) -> MutexGuard<'_, Inboxes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Serves `/room/CODE` up to the point where the room takes the socket over.
pub async fn enter(mut socket: Socket, code: RoomCode, shared: Arc<Shared>) {
    let request = match socket.request().await {
        Ok(request) => request,
        Err(end) => return socket.close(end),
    };
    let mut inboxes = shared.rooms.inboxes();
    match find_or_open(&mut inboxes, code, &socket, &request, &shared) {
        Ok(inbox) => _ = inbox.send(Letter::Arrival(Box::new((socket, request)))),
        Err(refusal) => {
            drop(inboxes);
            socket.close(Some(refusal.into()));
        }
    }
}

fn find_or_open<'a>(
    inboxes: &'a mut Inboxes,
    code: RoomCode,
    socket: &Socket,
    request: &MatchmakingRequest,
    shared: &Arc<Shared>,
) -> Result<&'a UnboundedSender<Letter>, Refusal> {
    let exists = inboxes.contains_key(&code);
    shared.admission.guess(socket.pass.address, exists)?;
    if exists {
        Ok(&inboxes[&code])
    } else if !request.create {
        Err(Refusal::NoSuchRoom)
    } else if shared.shutdown.draining.is_cancelled() {
        Err(Refusal::ShuttingDown)
    } else if inboxes.len() >= shared.limits.max_rooms {
        Err(Refusal::ServerFull)
    } else {
        tracing::debug!(room = %code, "opened");
        let (sender, inbox) = mpsc::unbounded_channel();
        shared.tasks.spawn(room_task::run(code.clone(), inbox, shared.clone()));
        Ok(inboxes.entry(code).or_insert(sender))
    }
}
