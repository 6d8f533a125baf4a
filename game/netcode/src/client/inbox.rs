//! What a client does with each message from the server.

use std::time::Duration;

use kickback_protocol::{Codec, Elimination, GameStart, Message, Remedy, ServerMessage};

use super::Client;
use crate::{Notice, game::Game, notice};

impl Client {
    pub(super) fn read(&mut self, bytes: &[u8], now: Duration) {
        self.answered = true;
        match ServerMessage::decode(bytes, Codec::Compact) {
            Ok(message) => self.handle(message, now),
            Err(error) => self.fail(format!(
                "The server speaks another protocol ({error}). Reload the page or update."
            )),
        }
    }

    fn handle(&mut self, message: ServerMessage, now: Duration) {
        match message {
            ServerMessage::MatchFound(found) => {
                (self.room, self.matched) = (Some(found.code), now);
                self.connect();
            }
            ServerMessage::Refused(refused) => self.refused(refused, now),
            ServerMessage::Welcome(welcome) => {
                (self.seat, self.rendezvous) = (welcome.player_id, Some(welcome.rendezvous));
                self.notices.extend(self.lost_since.take().map(|_| Notice::Reconnected));
            }
            ServerMessage::Lobby(lobby) => {
                if let Some(before) = self.lobby.as_ref().filter(|_| self.is_in_match()) {
                    self.notices.extend(notice::changes(before, &lobby, self.seat));
                }
                self.lobby = Some(lobby);
            }
            ServerMessage::PlayerEliminated(gone) if Some(gone.player_id) == self.seat => {
                self.notices
                    .extend((gone.reason == Elimination::OutOfSync).then_some(Notice::Unseated));
                self.request.join.spectate = true;
                self.game.iter_mut().for_each(|game| game.lose_seat(&mut self.uplink, now));
            }
            ServerMessage::PlayerEliminated(gone) => {
                let player = self.lobby.as_ref().and_then(|lobby| lobby.player(gone.player_id));
                self.notices.extend(
                    player.map(|player| Notice::Eliminated(player.name.clone(), gone.reason)),
                );
            }
            ServerMessage::GameStart(start) => self.start(start, now),
            message => {
                match &message {
                    ServerMessage::Pong(pong) => self.uplink.pong(pong.sent, now),
                    ServerMessage::Desync(desync) if desync.remedy == Remedy::Restart => {
                        self.notices.push(Notice::Restarting)
                    }
                    ServerMessage::Desync(_) => self.notices.push(Notice::Repairing),
                    _ => {}
                }
                let Some(game) = &mut self.game else { return };
                if !game.receive(message, &mut self.latch, &mut self.uplink, now) {
                    self.fail("The server sent a match log that makes no sense.".into());
                }
            }
        }
    }

    pub(super) fn start(&mut self, start: GameStart, now: Duration) {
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
