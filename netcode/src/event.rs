//! What a client says has happened: one stream of typed events. The words for them are the game's.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use derive_where::derive_where;
use kickback_protocol::{
    Elimination, Game, GameStart, Lobby, Log, MatchOver, Name, Presence, Seat, SeatName, Tick,
};

use crate::Moment;

/// Unless the game has asked for every tick, only this many events wait for it: the latest.
const MAX_WAITING: usize = 256;

/// Something has happened. [`Client::next_event`](crate::Client::next_event) gives these in order.
#[derive_where(Clone)]
pub enum ClientEvent<G: Game> {
    /// News of the room, the players or the connection.
    Notice(Notice),
    /// A match begins, or this client has joined one.
    MatchStarted(GameStart<G>),
    /// Who plays a seat from some tick on. A late joiner gets the earlier ones before the ticks that
    /// they belong to, and gets them again after a reconnect.
    SeatNamed(SeatName),
    /// A tick has been simulated on predictions, for the first time or again. Only with
    /// [`tick_events`](crate::Request::tick_events), like the next two.
    Predicted(Arc<Moment<G>>),
    /// A tick that was drawn has turned out otherwise. A game can ease the difference out.
    Corrected {
        /// What was drawn.
        shown: Arc<G::View>,
        /// What takes its place.
        corrected: Arc<G::View>,
        /// The time of the update that found it.
        at: Duration,
    },
    /// The next confirmed tick, from 1 on. After a repair the ticks go back, and replace the earlier.
    Confirmed {
        /// The tick.
        moment: Arc<Moment<G>>,
        /// False while catching up, when its sounds and effects are not worth playing.
        live: bool,
    },
    /// The room has found a desync, this client's or another's. It comes before any repair.
    Desynced {
        /// The first reported tick that differed.
        tick: Tick,
        /// This client's log.
        log: Log<G>,
    },
    /// The match has been played out, or this client has left it and has no result.
    MatchEnded(Option<MatchOver<G>>),
}

/// News that a player may want to hear.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Someone has taken a seat.
    Joined(Name),
    /// In a match, a player's game is hidden or behind, so their seat is absent.
    Away(Name),
    /// In a match, a player has lost their connection, so their seat is absent.
    Gone(Name),
    /// In a match, a player has control of their seat, at last or again.
    Back(Name),
    /// In the lobby, a player has lost their connection. Their place is kept for a while.
    Disconnected(Name),
    /// In the lobby, a player is connected again.
    Returned(Name),
    /// Another player has become the host.
    NewHost(Name),
    /// This player has.
    YouAreHost,
    /// The room has not taken the options that this host chose, for the reason in this sentence.
    Declined(String),
    /// This client could not keep a rollback match's pace. Its seat is absent until it does.
    FellBehind,
    /// Another player has lost their seat for good.
    Eliminated(Name, Elimination),
    /// This client's state was still wrong after a repair, so it now watches.
    Unseated,
    /// This client's state was wrong, and it is simulating the room's log again.
    Repairing,
    /// The players stayed out of sync, and the match restarts from the last agreed score.
    Restarting,
    /// The socket has broken, and the client is reconnecting.
    ServerLost,
    /// The server has lost the match, which goes on over direct links.
    Orphaned,
    /// The client is in the room again.
    Reconnected,
}

/// The events that the game has not taken.
pub(crate) struct Events<G: Game> {
    queue: VecDeque<ClientEvent<G>>,
    pub for_ticks: bool,
}

impl<G: Game> Events<G> {
    pub fn new(for_ticks: bool) -> Self {
        Events { queue: VecDeque::new(), for_ticks }
    }

    pub fn push(&mut self, event: ClientEvent<G>) {
        if !self.for_ticks && self.queue.len() == MAX_WAITING {
            self.queue.pop_front();
        }
        self.queue.push_back(event);
    }

    pub fn push_for_tick(&mut self, event: impl FnOnce() -> ClientEvent<G>) {
        if self.for_ticks {
            self.queue.push_back(event());
        }
    }

    pub fn notify(&mut self, notices: impl IntoIterator<Item = Notice>) {
        notices.into_iter().for_each(|notice| self.push(ClientEvent::Notice(notice)));
    }

    pub fn pop(&mut self) -> Option<ClientEvent<G>> {
        self.queue.pop_front()
    }
}

/// What has changed between two lobby messages, that the player in `me` did not do.
pub(crate) fn lobby_changes<G: Game>(
    before: &Lobby<G>,
    after: &Lobby<G>,
    me: Option<Seat>,
    in_match: bool,
) -> Vec<Notice> {
    use Presence::{Away, Gone, Here};
    let mut notices = Vec::new();
    for player in after.players.iter().filter(|player| Some(player.player_id) != me) {
        let was = before.player(player.player_id).map(|was| was.presence);
        let notice = match (was, player.presence, in_match) {
            // Otherwise someone has only changed teams.
            (None, ..) if after.players.len() > before.players.len() => Notice::Joined,
            (Some(Here), Away, true) => Notice::Away,
            (Some(Here | Away), Gone, true) => Notice::Gone,
            (Some(Away | Gone), Here, true) => Notice::Back,
            (Some(Here | Away), Gone, false) => Notice::Disconnected,
            (Some(Gone), Here | Away, false) => Notice::Returned,
            _ => continue,
        };
        notices.push(notice(player.name.clone()));
    }
    let new_host = after.host.filter(|_| before.host.is_none()).and_then(|seat| after.player(seat));
    notices.extend(new_host.map(|host| match Some(host.player_id) == me {
        true => Notice::YouAreHost,
        false => Notice::NewHost(host.name.clone()),
    }));
    notices
}
