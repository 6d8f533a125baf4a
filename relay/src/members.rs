//! Who is in a room, their connections, and the queue of what to send them.
//!
//! A member is known by a secret from the moment they enter. One with a seat stays a member for a
//! while after their socket closes, so that a reload or a new address costs them nothing.

use std::{collections::VecDeque, marker::PhantomData, time::Duration};

use bytes::Bytes;
use derive_where::derive_where;
use kickback_protocol::{
    Codec, Game, Guest, MemberId, Message, Name, Reconnect, Refused, Seat, Secret, ServerMessage,
};

use crate::{allowance::Allowance, fetch::Fetched};

/// The caller's name for a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnId(pub u64);

/// What a room wants done, or counted.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// Send this WebSocket message.
    Send(ConnId, Bytes),
    /// Send the refusal and close. The room has already forgotten the connection.
    Close(ConnId, Refused),
    /// A player's state was wrong.
    Divergence,
    /// A lockstep frame closed this long after its time.
    FrameClosed {
        /// How long.
        late: Duration,
    },
}

/// A member's open connection.
pub(crate) struct Link {
    pub conn: ConnId,
    pub codec: Codec,
    /// Has the log up to its end, and is sent each addition.
    pub following: bool,
    pub fetched: Fetched,
}

impl Link {
    pub fn new(conn: ConnId, codec: Codec) -> Link {
        Link { conn, codec, following: false, fetched: Fetched::default() }
    }
}

pub(crate) struct Member {
    pub id: MemberId,
    pub secret: Secret,
    pub name: Name,
    /// Runs the simulation, and so reports hashes and pings.
    pub simulates: bool,
    pub seat: Option<Seat>,
    pub link: Option<Link>,
    /// The newest of their connections.
    pub newest: Reconnect,
    /// Lost their seat in this match for being out of sync, and would only be so again.
    pub out_of_sync: bool,
    /// When they may next take a free seat.
    pub next_sit: Duration,
    pub forward_rate: Allowance,
    pub fetch_rate: Allowance,
}

impl Member {
    pub fn conn(&self) -> Option<ConnId> {
        self.link.as_ref().map(|link| link.conn)
    }

    pub fn as_guest(&self) -> Guest {
        Guest { id: self.id, name: self.name.clone() }
    }
}

#[derive_where(Default)]
pub(crate) struct Members<G: Game> {
    list: Vec<Member>,
    arrivals: u32,
    pub outputs: VecDeque<Output>,
    game: PhantomData<fn(G)>,
}

impl<G: Game> Members<G> {
    /// Adds a member without a seat or a connection.
    pub fn add(&mut self, secret: Secret, name: Name, simulates: bool) -> MemberId {
        self.arrivals = self.arrivals.wrapping_add(1);
        self.list.push(Member {
            id: MemberId(self.arrivals),
            secret,
            name,
            simulates,
            seat: None,
            link: None,
            newest: Reconnect::default(),
            out_of_sync: false,
            next_sit: Duration::ZERO,
            forward_rate: Allowance::default(),
            fetch_rate: Allowance::default(),
        });
        MemberId(self.arrivals)
    }

    pub fn remove(&mut self, id: MemberId) -> Option<Member> {
        let place = self.list.iter().position(|member| member.id == id)?;
        Some(self.list.remove(place))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.list.iter()
    }

    pub fn ids(&self) -> Vec<MemberId> {
        self.list.iter().map(|member| member.id).collect()
    }

    pub fn get(&mut self, id: MemberId) -> Option<&mut Member> {
        self.list.iter_mut().find(|member| member.id == id)
    }

    pub fn on_conn(&mut self, conn: ConnId) -> Option<&mut Member> {
        self.list.iter_mut().find(|member| member.conn() == Some(conn))
    }

    pub fn with_secret(&self, secret: Secret) -> Option<&Member> {
        self.list.iter().find(|member| member.secret == secret)
    }

    pub fn in_seat(&mut self, seat: Seat) -> Option<&mut Member> {
        self.list.iter_mut().find(|member| member.seat == Some(seat))
    }

    pub fn link_in_seat(&mut self, seat: Seat) -> Option<&mut Link> {
        self.in_seat(seat)?.link.as_mut()
    }

    pub fn name_in_seat(&self, seat: Seat) -> Name {
        let member = self.list.iter().find(|member| member.seat == Some(seat));
        member.map(|member| member.name.clone()).unwrap_or_default()
    }

    pub fn spectators(&self) -> impl Iterator<Item = &Member> {
        self.list.iter().filter(|member| member.seat.is_none())
    }

    pub fn send(&mut self, id: MemberId, message: impl Into<ServerMessage<G>>) {
        self.send_where(|member| member.id == id, message);
    }

    pub fn send_to_seat(&mut self, seat: Seat, message: impl Into<ServerMessage<G>>) {
        self.send_where(|member| member.seat == Some(seat), message);
    }

    pub fn broadcast(&mut self, message: impl Into<ServerMessage<G>>) {
        self.send_where(|_| true, message);
    }

    pub fn send_where(
        &mut self,
        to: impl Fn(&Member) -> bool,
        message: impl Into<ServerMessage<G>>,
    ) {
        let message = message.into();
        self.send_encoded(|member, _| to(member), |codec| message.encode(codec));
    }

    /// Sends an addition to the log.
    pub fn send_to_followers(&mut self, encode: impl Fn(Codec) -> Vec<u8>) {
        self.send_encoded(|_, link| link.following, encode);
    }

    /// Calls `encode` at most once for each codec, however many members there are.
    fn send_encoded(
        &mut self,
        to: impl Fn(&Member, &Link) -> bool,
        encode: impl Fn(Codec) -> Vec<u8>,
    ) {
        let mut encoded: [Option<Bytes>; 2] = [None, None];
        for member in &self.list {
            let Some(link) = member.link.as_ref().filter(|link| to(member, link)) else { continue };
            let bytes =
                encoded[link.codec as usize].get_or_insert_with(|| encode(link.codec).into());
            self.outputs.push_back(Output::Send(link.conn, bytes.clone()));
        }
    }
}
