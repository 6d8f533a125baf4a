//! Getting a socket to the room, getting it back when it breaks, and knowing when to give up.

use std::time::Duration;

use kickback_protocol::{MatchmakingRequest, Ping, Refusal, Refused};

use super::Client;
use crate::{Notice, game::Game};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How long to try reconnecting before asking the player.
const RETRY_LIMIT: Duration = Duration::from_secs(15);
/// Without a room nobody can cut an epoch, so a peer that is silent this long ends the match.
const ORPHAN_LIMIT: Duration = Duration::from_secs(5);
/// A quick-match partner who has not come by then has cancelled, so the search starts again.
const PARTNER_WAIT: Duration = Duration::from_secs(8);

impl Client {
    pub(super) fn connect(&mut self) {
        self.connect_at = None;
        self.uplink.connect(self.room.clone());
        let join = &self.request.join;
        let quick = self.request.room.is_none();
        self.uplink.send(MatchmakingRequest {
            // A match cannot be brought back by making its room anew.
            create: !self.is_in_match() && (join.create || quick || self.rendezvous.is_some()),
            players: if quick { 2 } else { join.players },
            away: self.hidden,
            token: self.token(),
            epoch: self.epoch(),
            ..join.clone()
        });
    }

    pub(super) fn refused(&mut self, refused: Refused, now: Duration) {
        match refused.reason {
            Refusal::TooSlow
            | Refusal::Timeout
            | Refusal::TooManyConnections
            | Refusal::TooManyGuesses
            | Refusal::ServerFull => self.lose(refused.message, now),
            Refusal::NoSuchRoom | Refusal::ShuttingDown | Refusal::RoomFailed
                if self.epoch().is_some() =>
            {
                self.lose(refused.message, now);
                self.connect_at = None;
                self.notices.push(Notice::Orphaned);
            }
            Refusal::NoSuchRoom if self.is_in_match() => {
                self.fail("The server no longer has this match.".into())
            }
            Refusal::Removed | Refusal::Replaced if !self.is_in_match() => {
                self.drop_game();
                self.fail(refused.message);
            }
            _ => self.fail(refused.message),
        }
    }

    pub(super) fn lose(&mut self, cause: String, now: Duration) {
        if self.rendezvous.is_none() {
            return self.fail(cause);
        }
        self.uplink.close();
        self.game.iter_mut().for_each(Game::disconnect);
        self.connect_at = Some(if self.lost_since.is_some() { now + RETRY_INTERVAL } else { now });
        if self.lost_since.is_none() {
            self.lost_since = Some(now);
            self.notices.push(Notice::ServerLost);
        }
    }

    pub(super) fn fail(&mut self, message: String) {
        self.failure.get_or_insert(message);
        self.connect_at = None;
        self.uplink.close();
        self.game.iter_mut().for_each(Game::end);
    }

    pub(super) fn stay_connected(&mut self, now: Duration) {
        if self.failure.is_some() {
            return;
        }
        if let Some(since) = self.lost_since {
            self.play_without_room(now - since, now);
        }
        let stood_up = self.request.room.is_none() && self.room.is_some() && self.game.is_none();
        if stood_up && now > self.matched + PARTNER_WAIT {
            (self.room, self.rendezvous, self.lobby, self.lost_since) = (None, None, None, None);
            self.connect();
        } else if self.connect_at.is_some_and(|at| now >= at) {
            self.connect();
        }
        let describe = || {
            let Some(game) = &self.game else { return Ping::default() };
            let rtts = game.session().into_iter().flat_map(|session| session.round_trips());
            let peer_rtt_ms = rtts.map(|(_, rtt)| rtt as u16).max().unwrap_or(0);
            Ping {
                peer_rtt_ms,
                step_us: game.timeline.stepper.cost_us.unwrap_or(0.0) as u16,
                ..Ping::default()
            }
        };
        self.uplink.ping(describe, now);
    }

    /// A directly linked rollback match outlives its server; anything else waits only so long.
    fn play_without_room(&mut self, lost_for: Duration, now: Duration) {
        let limit = if self.is_reconnecting() { RETRY_LIMIT } else { ORPHAN_LIMIT };
        let Some(game) = self.game.as_mut().filter(|game| game.session().is_some()) else {
            if lost_for > RETRY_LIMIT {
                self.fail("Lost the connection to the server.".into());
            }
            return;
        };
        let waited = game.tally.stalls.waited(now);
        game.finish_alone(now);
        if game.result.is_some() {
            self.fail("Lost the connection to the server.".into());
        } else if waited.min(lost_for) > limit {
            self.fail("Lost the server, and then the link to another player.".into());
        }
    }

    fn epoch(&self) -> Option<u32> {
        self.game.as_ref()?.session().map(|session| session.epoch)
    }
}
