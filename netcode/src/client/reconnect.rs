//! Getting a socket to the room, getting it back when it breaks, and knowing when to give up.

use std::time::Duration;

use kickback_protocol::{
    Game, MAX_STOOD_UP, MatchFound, MatchmakingRequest, Ping, Reconnect, Refusal, Refused, Welcome,
};

use super::Client;
use crate::{Failure, Notice};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// The room may see the socket close a little later than this client does, and keeps the seat from then.
const RETRY_MARGIN: Duration = Duration::from_secs(2);
/// After a server's restart, guests give the host this long to open the room again, and so be its host.
const HOST_HEAD_START: Duration = Duration::from_millis(1500);
/// Without a room nobody can cut an epoch, so a peer that is silent this long ends the match.
const ORPHAN_LIMIT: Duration = Duration::from_secs(5);
/// A quick-match rival who is this much later in the room is not coming, so the search starts again.
const RIVAL_WAIT: Duration = Duration::from_millis(2500);

/// Where a client stands with the server.
pub(super) enum Standing {
    /// It connects on its first update.
    New,
    /// Its first socket has not been answered.
    Connecting,
    /// It waits in quick match.
    Searching,
    /// Quick match has named a room, where the match has not begun.
    Meeting {
        found: MatchFound,
        /// When to stop waiting for the rival; none until this client is in the room itself.
        until: Option<Duration>,
    },
    InRoom,
    /// Its socket to the room broke then, and it tries to get another.
    Reconnecting {
        since: Duration,
        /// When to try next; none while an attempt is under way.
        next_attempt: Option<Duration>,
        /// Whether to open the room again if the server no longer has it.
        reopen: bool,
    },
    /// The server has lost the match, which goes on over direct links.
    Orphaned {
        since: Duration,
    },
    Closed(Failure),
}

impl<G: Game> Client<G> {
    /// Asks for the room, or for quick match if there is none yet.
    pub(super) fn connect(&mut self) {
        self.uplink.connect(self.room.clone());
        let quick = self.request.room.is_none();
        let join = self.request.join.clone();
        let create = join.create || quick;
        self.uplink.send(MatchmakingRequest { create, away: self.hidden, ..join });
    }

    /// Asks for the room again, as the member that this client was, with what has changed since.
    fn reconnect(&mut self, reopen: bool) {
        self.attempts += 1;
        self.uplink.connect(self.room.clone());
        let join = self.request.join.clone();
        let visit = self.welcome.as_ref().map_or(0, |welcome| welcome.visit);
        self.uplink.send(MatchmakingRequest {
            // A match cannot be brought back by making its room anew.
            create: reopen && !self.is_in_match(),
            options: self.options().clone(),
            // Only a room's first match starts without anyone being ready.
            players: if self.current.is_some() { 0 } else { join.players },
            spectate: self.seat().is_none(),
            away: self.hidden,
            token: self.token(),
            epoch: self.epoch(),
            reconnect: Some(Reconnect { visit, attempt: self.attempts }),
            ..join
        });
    }

    pub(super) fn welcomed(&mut self, welcome: Welcome, now: Duration) {
        self.welcome = Some(welcome);
        match &mut self.standing {
            Standing::Meeting { until, .. } => _ = until.get_or_insert(now + RIVAL_WAIT),
            Standing::Reconnecting { .. } => {
                self.events.notify([Notice::Reconnected]);
                self.standing = Standing::InRoom;
            }
            _ => self.standing = Standing::InRoom,
        }
    }

    pub(super) fn refused(&mut self, refused: Refused, now: Duration) {
        use Refusal::*;
        match (refused.reason, &self.standing) {
            // The rival has done something to the room.
            (RoomFull | WrongVersion, Standing::Meeting { .. }) => self.search_again(),
            (
                TooSlow | Timeout | TooManyConnections | TooManyGuesses | TooManyJoins
                | TooManyRooms | ServerFull,
                Standing::InRoom | Standing::Reconnecting { .. },
            ) => self.lose_socket(now + RETRY_INTERVAL, now),
            (NoSuchRoom | ShuttingDown | RoomFailed, _) if self.epoch().is_some() => {
                self.lose_socket(now, now);
                self.standing = Standing::Orphaned { since: self.lost_since().unwrap_or(now) };
                self.events.notify([Notice::Orphaned]);
            }
            (NoSuchRoom, _) if self.is_in_match() => self.fail(Failure::MatchGone),
            (NoSuchRoom, &Standing::Reconnecting { since, .. }) => {
                self.uplink.close();
                let next_attempt = Some(now + HOST_HEAD_START);
                self.standing = Standing::Reconnecting { since, next_attempt, reopen: true };
            }
            (Removed | Replaced, _) if !self.is_in_match() => {
                self.drop_match();
                self.fail(Failure::Refused(refused));
            }
            _ => self.fail(Failure::Refused(refused)),
        }
    }

    /// The socket has closed, or never opened, for the reason in `cause`.
    pub(super) fn socket_closed(&mut self, cause: String, now: Duration) {
        match self.standing {
            Standing::InRoom => self.lose_socket(now, now),
            Standing::Reconnecting { .. } => self.lose_socket(now + RETRY_INTERVAL, now),
            Standing::Meeting { until: Some(_), .. } => self.search_again(),
            _ => self.fail(Failure::Unreachable(cause)),
        }
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        if self.failure().is_none() {
            self.standing = Standing::Closed(failure);
        }
        self.uplink.close();
        if let Some(current) = &mut self.current {
            current.end();
        }
    }

    pub(super) fn stay_connected(&mut self, now: Duration) {
        if let Some(since) = self.lost_since() {
            self.play_without_room(now - since, now);
        }
        match self.standing {
            Standing::New => {
                self.standing = Standing::Connecting;
                self.connect();
            }
            Standing::Meeting { until: Some(until), .. } if now >= until => self.search_again(),
            Standing::Reconnecting { since, next_attempt: Some(due), reopen } if now >= due => {
                self.standing = Standing::Reconnecting { since, next_attempt: None, reopen };
                self.reconnect(reopen);
            }
            _ => {}
        }
        let describe = || {
            let Some(current) = &self.current else { return Ping::default() };
            let rtts = current.session().into_iter().flat_map(|session| session.round_trips());
            let peer_rtt_ms = rtts.map(|(_, rtt)| rtt as u16).max().unwrap_or(0);
            let step_us = current.timeline.stepper.probes.cost_us.unwrap_or(0.0) as u16;
            Ping { peer_rtt_ms, step_us, ..Ping::default() }
        };
        self.uplink.ping(describe, now);
    }

    fn search_again(&mut self) {
        let Standing::Meeting { found, .. } =
            std::mem::replace(&mut self.standing, Standing::Searching)
        else {
            return;
        };
        (self.room, self.welcome, self.lobby) = (None, None, None);
        let stood_up = &mut self.request.join.stood_up;
        stood_up.insert(0, found);
        stood_up.truncate(MAX_STOOD_UP);
        self.connect();
    }

    fn lose_socket(&mut self, retry_at: Duration, now: Duration) {
        self.uplink.close();
        if let Some(current) = &mut self.current {
            current.disconnect();
        }
        if let Standing::Reconnecting { next_attempt, .. } = &mut self.standing {
            *next_attempt = Some(retry_at);
            return;
        }
        let host = self.lobby.as_ref().and_then(|lobby| lobby.host);
        let reopen = host.is_none() || host == self.seat();
        self.standing = Standing::Reconnecting { since: now, next_attempt: Some(retry_at), reopen };
        self.events.notify([Notice::ServerLost]);
    }

    fn lost_since(&self) -> Option<Duration> {
        match self.standing {
            Standing::Reconnecting { since, .. } | Standing::Orphaned { since } => Some(since),
            _ => None,
        }
    }

    /// A directly linked rollback match outlives its server. Anything else waits for as long as the
    /// room keeps a seat.
    fn play_without_room(&mut self, lost_for: Duration, now: Duration) {
        let kept_ms = self.welcome.as_ref().map_or(0, |welcome| welcome.seat_kept_ms);
        let limit = match self.standing {
            Standing::Orphaned { .. } => ORPHAN_LIMIT,
            _ => Duration::from_millis(kept_ms.into()) + RETRY_MARGIN,
        };
        let Some(current) = self.current.as_mut().filter(|current| current.session().is_some())
        else {
            if lost_for > limit {
                self.fail(Failure::ServerLost);
            }
            return;
        };
        let waited = current.counters.stalls.waited(now);
        current.finish_alone(now);
        if current.result.is_some() {
            self.fail(Failure::ServerLost);
        } else if waited.min(lost_for) > limit {
            self.fail(Failure::PeerLost);
        }
    }

    fn epoch(&self) -> Option<u32> {
        self.current.as_ref()?.session().map(|session| session.epoch)
    }
}
