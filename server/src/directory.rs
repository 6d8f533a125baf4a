//! Finds the room that a code names, or opens it.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use kickback_protocol::{Refusal, RoomCode};
use kickback_signaling::subscriber;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use crate::{
    room_task::{self, Arrival, Letter},
    server::Shared,
    socket::Socket,
};

struct Entry {
    inbox: UnboundedSender<Letter>,
    /// The room counts against this address for as long as it is open, connected or not.
    opener: IpAddr,
}

#[derive(Default)]
struct Rooms {
    by_code: HashMap<RoomCode, Entry>,
    opened_by: HashMap<IpAddr, usize>,
}

/// The inbox of every room. Letters are sent under the lock, so none is lost to a closing room,
/// and each holds a counted connection, so an inbox needs no bound of its own.
#[derive(Default)]
pub struct Directory(Mutex<Rooms>);

impl Directory {
    pub fn len(&self) -> usize {
        self.rooms().by_code.len()
    }

    /// Sends a letter to every room.
    pub fn tell_all(&self, letter: fn() -> Letter) {
        self.rooms().by_code.values().for_each(|entry| _ = entry.inbox.send(letter()));
    }

    /// Frees a room's code, unless a letter is waiting for it.
    pub fn retire(&self, code: &RoomCode, inbox: &mut UnboundedReceiver<Letter>) -> bool {
        let mut rooms = self.rooms();
        // Once it is closed, the code may already be a newer room's.
        if inbox.is_empty() && !inbox.is_closed() {
            if let Some(Entry { opener, .. }) = rooms.by_code.remove(code)
                && let Some(count @ 2..) = rooms.opened_by.remove(&opener)
            {
                rooms.opened_by.insert(opener, count - 1);
            }
            inbox.close();
            tracing::debug!(room = %code, "closed");
        }
        inbox.is_closed()
    }

    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Serves `/room/CODE` up to the point where the room takes the socket over.
pub async fn enter(mut socket: Socket, code: RoomCode, shared: Arc<Shared>) {
    let request = match socket.request().await {
        Ok(request) => request,
        Err(end) => return socket.close(end),
    };
    let mut rooms = shared.rooms.rooms();
    let (address, exists) = (socket.pass.address, rooms.by_code.contains_key(&code));
    let barred = socket.pass.refusal.or_else(|| shared.admission.enter(address, exists).err());
    let inbox = match (exists, barred) {
        // Others behind their address must not lock a member out, so the room looks at the token.
        (true, _) if barred.is_none() || request.token.is_some() => Ok(&rooms.by_code[&code].inbox),
        (_, Some(refusal)) => Err(refusal),
        _ if !request.create => Err(Refusal::NoSuchRoom),
        _ => open(&mut rooms, code, subscriber(address), &shared),
    };
    match inbox {
        Ok(inbox) => _ = inbox.send(Letter::Arrival(Box::new(Arrival { socket, request, barred }))),
        Err(refusal) => {
            drop(rooms);
            socket.close(Some(refusal.into()));
        }
    }
}

fn open<'a>(
    rooms: &'a mut Rooms,
    code: RoomCode,
    opener: IpAddr,
    shared: &Arc<Shared>,
) -> Result<&'a UnboundedSender<Letter>, Refusal> {
    if shared.shutdown.draining.is_cancelled() {
        return Err(Refusal::ShuttingDown);
    }
    if rooms.opened_by.get(&opener).is_some_and(|&n| n >= shared.limits.max_rooms_per_address) {
        return Err(Refusal::TooManyRooms);
    }
    if rooms.by_code.len() >= shared.limits.max_rooms {
        return Err(Refusal::ServerFull);
    }
    tracing::debug!(room = %code, "opened");
    *rooms.opened_by.entry(opener).or_default() += 1;
    let (inbox, letters) = mpsc::unbounded_channel();
    shared.tasks.spawn(room_task::run(code.clone(), letters, shared.clone()));
    Ok(&rooms.by_code.entry(code).or_insert(Entry { inbox, opener }).inbox)
}
