//! Everyone in a room: the seats and the members, which a match works on together.

use std::sync::Arc;

use kickback_protocol::{
    Elimination, Game, GameExt, Hex64, MemberId, Player, PlayerEliminated, Seat, Token, Welcome,
};

use crate::{RoomConfig, members::Members, roster::Roster};

pub(crate) struct People<G: Game> {
    pub config: Arc<RoomConfig>,
    pub roster: Roster,
    pub members: Members<G>,
    /// The running match, or [`Token::NO_MATCH`].
    pub match_id: Hex64,
}

impl<G: Game> People<G> {
    /// Gives a member a seat, or none, and tells them.
    pub fn welcome(&mut self, id: MemberId, seat: Option<Seat>) {
        let Some(member) = self.members.get(id) else { return };
        member.seat = seat;
        let welcome = Welcome {
            player_id: seat,
            rendezvous: self.config.rendezvous.clone(),
            token: Token { match_id: self.match_id, secret: member.secret },
            visit: member.newest.visit,
            seat_kept_ms: self.config.seat_kept.as_millis() as u32,
        };
        self.members.send(id, welcome);
        self.roster.changed = true;
    }

    /// Empties a seat and tells everyone. Its player, if still connected, becomes a spectator.
    pub fn unseat(&mut self, seat: Seat, reason: Elimination) {
        self.roster.replace(seat, None);
        self.members.broadcast(PlayerEliminated { player_id: seat, reason });
        let Some(member) = self.members.in_seat(seat) else { return };
        member.out_of_sync |= reason == Elimination::OutOfSync;
        match (member.id, &member.link) {
            (id, Some(_)) => self.welcome(id, None),
            (id, None) => drop(self.members.remove(id)),
        }
    }

    /// The players, for a lobby message.
    pub fn show_players(&mut self) -> Vec<Player> {
        let player = |seat| {
            let occupant = self.roster.get_mut(seat)?;
            occupant.shown_ping_ms = occupant.ping.rtt_ms;
            Some(Player {
                player_id: seat,
                name: self.members.name_in_seat(seat),
                ping_ms: occupant.shown_ping_ms,
                ready: occupant.ready,
                presence: occupant.presence(),
                peer: occupant.peer,
            })
        };
        G::seats().filter_map(player).collect()
    }
}
