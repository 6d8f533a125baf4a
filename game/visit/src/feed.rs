//! Sorts the netcode's one stream of events into news, records for a replay, and the picture.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use kickback_netcode::{ClientEvent, Moment};
use kickback_protocol::{Hex64, Name, Seat, SeatName, Tick};
use kickback_sim::{Arena, GameStart, Log, MatchOver, Step, View, World};

use crate::{Client, News, presenter::Presenter};

/// A desync report holds this many ticks: four seconds, which covers the time to notice it.
const REPORTED_TICKS: usize = 240;
/// News that nobody takes is dropped past this much.
const MAX_NEWS: usize = 32;

/// What a replay is made of.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "records are taken within a frame, not kept")]
pub enum Record {
    /// A match begins, or this client has joined one.
    Start(GameStart),
    /// The next confirmed tick, from 1 on. After a repair the ticks go back, and replace the earlier.
    Tick {
        /// The log entry that led to `view`.
        step: Step,
        /// The world then.
        view: Arc<View>,
        /// Its hash, on every 30th tick.
        hash: Option<Hex64>,
    },
    /// Who plays a seat from this entry of the log on, whenever no bot does. A late joiner gets the
    /// earlier ones before the ticks that they belong to, and gets them again after a reconnect.
    Name {
        /// The entry in which they took the seat.
        tick: Tick,
        /// The seat.
        seat: Seat,
        /// Their name.
        name: Name,
    },
    /// The room found a desync. This is from before any repair.
    Desync {
        /// The first reported tick that differed.
        tick: Tick,
        /// This client's log.
        log: Log,
        /// Its exact worlds of the last few seconds.
        views: Vec<Arc<View>>,
    },
    /// The match has ended, or this client has left it.
    End(Option<MatchOver>),
}

/// What has happened to one client, until the game takes it.
#[derive(Default)]
pub struct Feed {
    /// The arena that was asked of quick match, until the match starts.
    wished_arena: Option<Arena>,
    /// Without ticks there is no replay, so nobody would take the other records.
    lacks_ticks: bool,
    presenter: Presenter,
    news: VecDeque<News>,
    records: Vec<Record>,
    /// The last confirmed ticks, oldest first.
    recent: VecDeque<Arc<View>>,
}

impl Feed {
    /// For a client that has not connected yet.
    pub fn new(client: &Client) -> Feed {
        let wished_arena = client.code().is_none().then(|| client.options().settings.arena);
        Feed { wished_arena, lacks_ticks: !client.request().tick_events, ..Feed::default() }
    }

    /// Takes all of the client's events.
    pub fn follow(&mut self, client: &mut Client) {
        while let Some(event) = client.next_event() {
            self.take(event);
        }
    }

    /// Takes one event.
    pub fn take(&mut self, event: ClientEvent<World>) {
        match event {
            ClientEvent::Notice(notice) => self.tell(News::Room(notice)),
            ClientEvent::MatchStarted(start) => {
                let arena = start.settings.arena;
                if self.wished_arena.take().is_some_and(|wished| wished != arena) {
                    self.tell(News::RivalsArena(arena));
                }
                (self.presenter, self.recent) = Default::default();
                self.records.push(Record::Start(start));
            }
            ClientEvent::SeatNamed(SeatName { tick, player_id, name }) => {
                self.records.push(Record::Name { tick, seat: player_id, name });
            }
            ClientEvent::Predicted(moment) => self.presenter.play(&moment.view, false),
            ClientEvent::Corrected { shown, corrected, at } => {
                self.presenter.correct(&shown, &corrected, at);
            }
            ClientEvent::Confirmed { moment, live } => self.confirm(&moment, live),
            ClientEvent::Desynced { tick, log } => {
                let views =
                    self.recent.iter().filter(|view| view.tick <= log.end()).cloned().collect();
                self.records.push(Record::Desync { tick, log, views });
            }
            ClientEvent::MatchEnded(result) => self.records.push(Record::End(result)),
        }
        if self.lacks_ticks {
            self.records.clear();
        }
    }

    /// What to draw at `now`, which should be the time of the client's last update.
    pub fn view(&mut self, client: &Client, now: Duration) -> Option<View> {
        Some(self.presenter.view(&client.picture()?, now))
    }

    /// What to tell the player since the last call.
    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news).into()
    }

    /// What a replay needs since the last call.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    pub(crate) fn drop_effects(&mut self) {
        self.presenter.drop_effects();
    }

    fn tell(&mut self, news: News) {
        if self.news.len() == MAX_NEWS {
            self.news.pop_front();
        }
        self.news.push_back(news);
    }

    fn confirm(&mut self, moment: &Moment<World>, live: bool) {
        let Moment { tick, step, view, summary, .. } = moment;
        if live {
            self.presenter.play(view, true);
        }
        while self.recent.pop_back_if(|undone| undone.tick >= *tick).is_some() {}
        if self.recent.len() == REPORTED_TICKS {
            self.recent.pop_front();
        }
        self.recent.push_back(view.clone());
        let hash = summary.map(|summary| summary.hash);
        self.records.push(Record::Tick { step: step.clone(), view: view.clone(), hash });
    }
}
