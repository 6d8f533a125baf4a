//! Finds the room that a code names, or opens it.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use derive_where::derive_where;
use kickback_protocol::{Game, Refusal, RoomCode};
use kickback_signaling::subscriber;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use crate::{
    room_task::{self, Arrival, Mail},
    server::Shared,
    socket::Socket,
};

struct Entry<G: Game> {
    inbox: UnboundedSender<Mail<G>>,
    /// The room counts against this address for as long as it is open, connected or not.
    opener: IpAddr,
}

#[derive_where(Default)]
struct Rooms<G: Game> {
    by_code: HashMap<RoomCode, Entry<G>>,
    opened_by: HashMap<IpAddr, usize>,
}

/// The inbox of every room. Mail is sent under the lock, so none is lost to a closing room,
/// and each holds a counted connection, so an inbox needs no bound of its own.
#[derive_where(Default)]
pub struct Directory<G: Game>(Mutex<Rooms<G>>);

impl<G: Game> Directory<G> {
    pub fn len(&self) -> usize {
        self.rooms().by_code.len()
    }

    /// Sends mail to every room.
    pub fn tell_all(&self, mail: fn() -> Mail<G>) {
        self.rooms().by_code.values().for_each(|entry| _ = entry.inbox.send(mail()));
    }

    /// Frees a room's code, unless mail is waiting for it.
    pub fn retire(&self, code: &RoomCode, inbox: &mut UnboundedReceiver<Mail<G>>) -> bool {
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

    fn rooms(&self) -> MutexGuard<'_, Rooms<G>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Serves `/room/CODE` up to the point where the room takes the socket over.
pub async fn enter<G: Game>(mut socket: Socket<G>, code: RoomCode, shared: Arc<Shared<G>>) {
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
        Ok(inbox) => _ = inbox.send(Mail::Arrival(Box::new(Arrival { socket, request, barred }))),
        Err(refusal) => {
            drop(rooms);
            socket.close(Some(refusal.into()));
        }
    }
}

fn open<'a, G: Game>(
    rooms: &'a mut Rooms<G>,
    code: RoomCode,
    opener: IpAddr,
    shared: &Arc<Shared<G>>,
) -> Result<&'a UnboundedSender<Mail<G>>, Refusal> {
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
    let (inbox, mailbox) = mpsc::unbounded_channel();
    shared.tasks.spawn(room_task::run(code.clone(), mailbox, shared.clone()));
    Ok(&rooms.by_code.entry(code).or_insert(Entry { inbox, opener }).inbox)
}
