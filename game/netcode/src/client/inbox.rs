//! What a client does with each message from the server.

use std::time::Duration;

use kickback_protocol::{
    Codec, Elimination, GameStart, Lobby, Message, PlayerEliminated, Remedy, ServerMessage,
};

use super::{Client, State};
use crate::{Failure, Notice, game::Game, notice};

impl Client {
    pub(super) fn read(&mut self, bytes: &[u8], now: Duration) {
        if matches!(self.state, State::Connecting) && self.room.is_none() {
            self.state = State::Searching;
        }
        match ServerMessage::decode(bytes, Codec::Compact) {
            Ok(message) => self.handle(message, now),
            Err(error) => self.fail(Failure::Protocol(error)),
        }
    }

    fn handle(&mut self, message: ServerMessage, now: Duration) {
        match message {
            ServerMessage::MatchFound(found) => {
                self.room = Some(found.code.clone());
                self.state = State::Meeting { found, until: None };
                self.connect();
            }
            ServerMessage::Refused(refused) => self.refused(refused, now),
            ServerMessage::Welcome(welcome) => {
                // A new connection starts from an empty list.
                if !self.is_in_room() {
                    self.guests = Default::default();
                }
                self.welcomed(welcome, now);
            }
            ServerMessage::Lobby(lobby) => self.new_lobby(lobby),
            ServerMessage::Guests(guests) => self.guests = guests,
            ServerMessage::PlayerEliminated(gone) => self.eliminated(&gone, now),
            ServerMessage::GameStart(start) => self.start(start, now),
            message => {
                match &message {
                    ServerMessage::Pong(pong) => self.uplink.pong(pong.sent, now),
                    ServerMessage::Desync(desync) => self.notices.extend(match desync.remedy {
                        Remedy::Repair { .. } => Some(Notice::Repairing),
                        Remedy::Restart => Some(Notice::Restarting),
                        Remedy::Keep => None,
                    }),
                    ServerMessage::EpochStart(start) if !self.hidden => {
                        if let Some(game) = self.game.as_mut().filter(|g| g.is_left_out_of(start)) {
                            game.tally.fell_behind = true;
                            self.notices.push(Notice::FellBehind);
                        }
                    }
                    _ => {}
                }
                let Some(game) = self.game.as_mut().filter(|game| !game.ended) else { return };
                if !game.receive(message, &mut self.latch, &mut self.uplink, now) {
                    self.fail(Failure::BadLog);
                }
            }
        }
    }

    fn new_lobby(&mut self, lobby: Lobby) {
        let (me, in_match) = (self.seat(), self.is_in_match());
        if let Some(before) = self.lobby.as_ref().filter(|_| matches!(self.state, State::InRoom)) {
            self.notices.extend(notice::changes(before, &lobby, me, in_match));
        }
        self.lobby = Some(lobby);
    }

    fn eliminated(&mut self, gone: &PlayerEliminated, now: Duration) {
        let (seat, mine) = (gone.player_id, self.seat() == Some(gone.player_id));
        if let Some(game) = self.game.as_mut().filter(|_| mine) {
            game.lose_seat(&mut self.uplink, now);
        }
        let Some(lobby) = &mut self.lobby else { return };
        let name = lobby.player(seat).map(|player| player.name.clone());
        self.notices.extend(match gone.reason {
            Elimination::OutOfSync if mine => Some(Notice::Unseated),
            _ if mine => None,
            reason => name.map(|name| Notice::Eliminated(name, reason)),
        });
        // So that the next lobby message shows who is new, as a player or as the host.
        lobby.players.retain(|player| player.player_id != seat);
        lobby.host.take_if(|host| *host == seat);
    }

    fn start(&mut self, start: GameStart, now: Duration) {
        if let State::Meeting { .. } = self.state {
            self.state = State::InRoom;
            if start.arena != self.request.join.options.arena {
                self.notices.push(Notice::RivalsArena(start.arena));
            }
        }
        if let Some(game) = self.game.as_mut().filter(|game| game.start.match_id == start.match_id)
        {
            return game.rejoin(start, &mut self.uplink, now);
        }
        if start.log_end.is_none() {
            self.waiting_since = Some(now);
        }
        self.stepper.cost_us =
            self.game.as_ref().map_or(self.stepper, |game| game.timeline.stepper).cost_us;
        self.drop_game();
        self.latch.drop_presses();
        self.game =
            Some(Game::new(start, self.stepper, self.request.record, &mut self.uplink, now));
    }
}
