//! What a client does with each message from the server.

use std::time::Duration;

use kickback_protocol::{
    Codec, Elimination, Game, GameStart, Lobby, Message, PlayerEliminated, Remedy, ServerMessage,
};

use super::{Client, Standing};
use crate::{
    Failure, Notice,
    event::lobby_changes,
    play::{LocalMatch, Timeline},
};

impl<G: Game> Client<G> {
    pub(super) fn read(&mut self, bytes: &[u8], now: Duration) {
        if matches!(self.standing, Standing::Connecting) && self.room.is_none() {
            self.standing = Standing::Searching;
        }
        match ServerMessage::decode(bytes, Codec::Compact) {
            Ok(message) => self.handle(message, now),
            Err(error) => self.fail(Failure::Protocol(error)),
        }
        self.collect_events();
    }

    fn handle(&mut self, message: ServerMessage<G>, now: Duration) {
        match message {
            ServerMessage::MatchFound(found) => {
                self.room = Some(found.code.clone());
                self.standing = Standing::Meeting { found, until: None };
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
            ServerMessage::Declined(declined) => {
                self.events.notify([Notice::Declined(declined.message)])
            }
            ServerMessage::Guests(guests) => self.guests = guests,
            ServerMessage::PlayerEliminated(gone) => self.eliminated(&gone, now),
            ServerMessage::GameStart(start) => self.start(start, now),
            message => {
                match &message {
                    ServerMessage::Pong(pong) => self.uplink.pong(pong.sent, now),
                    ServerMessage::Desync(desync) => self.events.notify(match desync.remedy {
                        Remedy::Repair { .. } => Some(Notice::Repairing),
                        Remedy::Restart => Some(Notice::Restarting),
                        Remedy::Keep => None,
                    }),
                    ServerMessage::EpochStart(start) if !self.hidden => {
                        if let Some(current) =
                            self.current.as_mut().filter(|g| g.is_left_out_of(start))
                        {
                            current.counters.fell_behind = true;
                            self.events.notify([Notice::FellBehind]);
                        }
                    }
                    _ => {}
                }
                let Some(current) = self.current.as_mut().filter(|current| !current.ended) else {
                    return;
                };
                if !current.receive(message, &mut self.latch, &mut self.uplink, now) {
                    self.fail(Failure::BadLog);
                }
            }
        }
    }

    fn new_lobby(&mut self, lobby: Lobby<G>) {
        let (me, in_match) = (self.seat(), self.is_in_match());
        if let Some(before) =
            self.lobby.as_ref().filter(|_| matches!(self.standing, Standing::InRoom))
        {
            self.events.notify(lobby_changes(before, &lobby, me, in_match));
        }
        self.lobby = Some(lobby);
    }

    fn eliminated(&mut self, gone: &PlayerEliminated, now: Duration) {
        let (seat, mine) = (gone.player_id, self.seat() == Some(gone.player_id));
        if let Some(current) = self.current.as_mut().filter(|_| mine) {
            current.lose_seat(&mut self.uplink, now);
        }
        let Some(lobby) = &mut self.lobby else { return };
        let name = lobby.player(seat).map(|player| player.name.clone());
        self.events.notify(match gone.reason {
            Elimination::OutOfSync if mine => Some(Notice::Unseated),
            _ if mine => None,
            reason => name.map(|name| Notice::Eliminated(name, reason)),
        });
        // So that the next lobby message shows who is new, as a player or as the host.
        lobby.players.retain(|player| player.player_id != seat);
        lobby.host.take_if(|host| *host == seat);
    }

    fn start(&mut self, start: GameStart<G>, now: Duration) {
        if let Standing::Meeting { .. } = self.standing {
            self.standing = Standing::InRoom;
        }
        if let Some(current) =
            self.current.as_mut().filter(|current| current.start.match_id == start.match_id)
        {
            return current.rejoin(start, &mut self.uplink, now);
        }
        if start.log_end.is_none() {
            self.waiting_since = Some(now);
        }
        // The referee simulates these very settings, so they must not be adjusted here.
        let settings = start.settings.clone();
        if G::accept(settings.clone()).as_ref() != Ok(&settings) {
            return self.fail(Failure::BadSettings);
        }
        if let Some(last) = &self.current {
            self.probes.cost_us = last.timeline.stepper.probes.cost_us;
        }
        self.drop_match();
        self.latch.drop_presses();
        let (build, seed) = (self.build.clone(), start.seed);
        let rebuild = Box::new(move || build(&settings, seed));
        let timeline = Timeline::new(rebuild, self.probes.clone(), self.request.tick_events);
        self.current = Some(LocalMatch::new(start, timeline, &mut self.uplink, now));
    }
}
