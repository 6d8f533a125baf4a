//! Everyone in a room: the seats and the connections, which a match works on together.

use std::sync::Arc;

use kickback_protocol::{Elimination, Lobby, PlayerEliminated, RoomOptions, Seat, Welcome};

use crate::{ConnId, RoomConfig, members::Members, roster::Roster};

pub(crate) struct Table {
    pub config: Arc<RoomConfig>,
    pub roster: Roster,
    pub members: Members,
}

impl Table {
    /// Gives a member a seat, or none, and tells them.
    pub fn welcome(&mut self, conn: ConnId, seat: Option<Seat>) {
        self.members.get(conn).into_iter().for_each(|member| member.seat = seat);
        self.members
            .send(conn, Welcome { player_id: seat, rendezvous: self.config.rendezvous.clone() });
        self.roster.changed = true;
    }

    /// Empties a seat and tells everyone. Its player, if still connected, becomes a spectator.
    pub fn unseat(&mut self, seat: Seat, reason: Elimination) {
        self.roster.replace(seat, None);
        self.members.broadcast(PlayerEliminated { player_id: seat, reason });
        if let Some(conn) = self.members.in_seat(seat).map(|member| member.conn) {
            self.welcome(conn, None);
        }
    }

    pub fn send_lobby(&mut self, options: RoomOptions) {
        self.roster.changed = false;
        let (host, players) = (self.roster.host(), self.roster.players());
        self.members.broadcast(Lobby {
            options,
            host,
            players,
            spectators: self.members.spectators() as u32,
        });
    }
}
