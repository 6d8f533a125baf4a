//! A room's open connections, and the queue of what to send them.

use std::{collections::VecDeque, time::Duration};

use bytes::Bytes;
use kickback_protocol::{Codec, Message, Refused, Seat, ServerMessage};

use crate::allowance::Allowance;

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
    /// The players' hashes differed.
    Divergence,
    /// A lockstep frame closed this long after its time.
    FrameClosed {
        /// How long.
        late: Duration,
    },
}

pub(crate) struct Member {
    pub conn: ConnId,
    pub codec: Codec,
    pub seat: Option<Seat>,
    /// Has the log up to its end, and is sent each addition.
    pub following: bool,
    pub forwarded: Allowance,
    pub fetched: Allowance,
}

#[derive(Default)]
pub(crate) struct Members {
    list: Vec<Member>,
    pub outputs: VecDeque<Output>,
}

impl Members {
    pub fn add(&mut self, conn: ConnId, codec: Codec, seat: Option<Seat>) {
        let (forwarded, fetched) = Default::default();
        self.list.push(Member { conn, codec, seat, following: false, forwarded, fetched });
    }

    pub fn remove(&mut self, conn: ConnId) -> Option<Member> {
        let place = self.list.iter().position(|member| member.conn == conn)?;
        Some(self.list.remove(place))
    }

    pub fn get(&mut self, conn: ConnId) -> Option<&mut Member> {
        self.list.iter_mut().find(|member| member.conn == conn)
    }

    pub fn in_seat(&mut self, seat: Seat) -> Option<&mut Member> {
        self.list.iter_mut().find(|member| member.seat == Some(seat))
    }

    pub fn conns(&self) -> Vec<ConnId> {
        self.list.iter().map(|member| member.conn).collect()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn spectators(&self) -> usize {
        self.list.iter().filter(|member| member.seat.is_none()).count()
    }

    pub fn send(&mut self, conn: ConnId, message: impl Into<ServerMessage>) {
        self.send_where(|member| member.conn == conn, message);
    }

    pub fn send_to_seat(&mut self, seat: Seat, message: impl Into<ServerMessage>) {
        self.send_where(|member| member.seat == Some(seat), message);
    }

    pub fn broadcast(&mut self, message: impl Into<ServerMessage>) {
        self.send_where(|_| true, message);
    }

    pub fn send_where(&mut self, to: impl Fn(&Member) -> bool, message: impl Into<ServerMessage>) {
        let message = message.into();
        self.send_encoded(to, |codec| message.encode(codec));
    }

    /// Calls `encode` at most once for each codec, however many members there are.
    pub fn send_encoded(
        &mut self,
        to: impl Fn(&Member) -> bool,
        encode: impl Fn(Codec) -> Vec<u8>,
    ) {
        let mut encoded: [Option<Bytes>; 2] = [None, None];
        for member in self.list.iter().filter(|member| to(member)) {
            let bytes =
                encoded[member.codec as usize].get_or_insert_with(|| encode(member.codec).into());
            self.outputs.push_back(Output::Send(member.conn, bytes.clone()));
        }
    }
}
