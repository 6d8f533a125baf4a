//! The room's side of rollback. It assembles the log from each peer's own inputs, and ends the
//! epoch whenever the set of players must change, so that ggrs never sees a peer come or go.
//!
//! An epoch is cut at the last tick for which every remaining peer has made an input. Nobody can
//! have confirmed a later one. A departed seat gets the inputs that it sent to the room, then those
//! that the others witnessed, then its last movement held, which is what they predicted.

use std::time::Duration;

use kickback_protocol::{
    EpochReport, EpochResume, EpochStart, EpochStop, Hex64, Input, MAX_CHUNK_TICKS, MAX_DELAY,
    MAX_TICK, MAX_WINDOW, Message, MissingInputs, OwnInputs, Presence, Refusal, Refused, Seat,
    ServerMessage, Span, Step, TICK, Tick, Track,
};

use crate::{ledger::Ledger, roster::Roster, table::Table, timing::Timing};

/// How long the others wait for a peer, on top of two of its round trips. They predict through the
/// first 400 ms of it, so they freeze for well under a second.
const PATIENCE: Duration = Duration::from_millis(800);
/// A peer whose inputs reach the other peers but not the room holds up spectators and hash checks.
/// It is dropped once it has been this many ticks behind them...
const UPLOAD_LAG: u32 = 120;
/// ...for this long, which also lets all reconnect after an outage.
const UPLOAD_GRACE: Duration = Duration::from_secs(2);
/// How often the room looks for peers to give up on.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

struct Peer {
    seat: Seat,
    inputs: Track,
    /// When it last sent a batch, and when one last held new inputs.
    heard: Duration,
    grew: Duration,
    lagging_since: Option<Duration>,
    missing: Vec<Seat>,
    /// What it had from the others, once it has stopped.
    report: Option<Vec<(Seat, Span)>>,
    dropped: bool,
}

pub(crate) struct Epochs {
    first: u32,
    epoch: u32,
    start: Tick,
    started: Duration,
    timing: Timing,
    /// When the room said stop.
    stopping: Option<Duration>,
    /// Empty while every player is away, which pauses the match.
    peers: Vec<Peer>,
    looked: Duration,
}

impl Epochs {
    /// Epochs count from a number that the match's id gives, so that a late message from the match
    /// before names none of this one's.
    pub fn new(id: Hex64, now: Duration) -> Epochs {
        let first = u32::from(id.0 as u16) << 8;
        Epochs {
            first,
            epoch: first,
            start: Tick(0),
            started: now,
            timing: Timing::default(),
            stopping: None,
            peers: Vec::new(),
            looked: now,
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        (!self.peers.is_empty()).then(|| self.looked + WATCH_INTERVAL)
    }

    pub fn has_peer(&self, seat: Seat) -> bool {
        self.peers.iter().any(|peer| peer.seat == seat && !peer.dropped)
    }

    pub fn upload(
        &mut self,
        seat: Seat,
        batch: OwnInputs,
        table: &mut Table,
        now: Duration,
    ) -> Result<(), Refused> {
        // A peer that plays makes its own log, even if it has been dropped meanwhile. It fetches the
        // room's again when it hears that the epoch has stopped.
        if (self.first..=self.epoch).contains(&batch.epoch) {
            table.members.in_seat(seat).into_iter().for_each(|member| member.following = false);
        }
        // Clocks are levelled by a few percent, so no honest peer gets further than this.
        let elapsed = (now - self.started).div_duration_f32(TICK);
        let limit = self.start + (elapsed * 1.1) as u32 + UPLOAD_LAG;
        let Some(peer) = self.peer(seat, batch.epoch) else { return Ok(()) };
        let before = peer.inputs.end();
        if !peer.inputs.extend(&batch.inputs, limit) {
            return Err(Refused::because(
                Refusal::Violation,
                "inputs with a gap, or from the future",
            ));
        }

        let end = peer.inputs.end();
        peer.heard = now;
        if end > before {
            peer.grew = now;
        }
        peer.missing = Seat::ALL
            .into_iter()
            .filter(|other| *other != seat && batch.missing.contains(other))
            .collect();

        // So that a peer cannot get another dropped by starving it of inputs.
        let reach = u32::from(MAX_WINDOW + MAX_DELAY) + 1;
        for other in self.peers.iter().filter(|other| batch.missing.contains(&other.seat)) {
            let inputs = other.inputs.span((end - reach).max(self.start), end + reach);
            table.members.send_to_seat(seat, MissingInputs { seat: other.seat, inputs });
        }
        Ok(())
    }

    pub fn report(&mut self, seat: Seat, report: EpochReport) {
        let stopping = self.stopping.is_some();
        if let Some(peer) = self.peer(seat, report.epoch).filter(|_| stopping) {
            peer.report.get_or_insert(report.witnessed);
        }
    }

    /// A reconnected player is still playing `epoch`. Says where to go on, if that epoch still runs.
    pub fn resume(&mut self, seat: Seat, epoch: u32, now: Duration) -> Option<EpochResume> {
        let running = self.stopping.is_none();
        let peer = self.peer(seat, epoch).filter(|_| running)?;
        (peer.heard, peer.grew) = (now, now);
        Some(EpochResume { from: peer.inputs.end() })
    }

    /// The player in `seat` has a new connection, which knows nothing of the running epoch.
    pub fn forget(&mut self, seat: Seat) {
        self.peer(seat, self.epoch).into_iter().for_each(|peer| peer.dropped = true);
    }

    /// Ends the running epoch, and starts the next with whoever answers.
    pub fn stop(&mut self, ledger: &Ledger, table: &mut Table, now: Duration) {
        if self.stopping.is_none() && !self.peers.is_empty() {
            self.stopping = Some(now);
            let stop = EpochStop { epoch: self.epoch, log_end: ledger.log.end() };
            table
                .members
                .send_where(|member| self.peers.iter().any(|p| Some(p.seat) == member.seat), stop);
        }
    }

    pub fn advance(&mut self, ledger: &mut Ledger, table: &mut Table, now: Duration) {
        self.looked = now;
        let uploaded = self.peers.iter().map(|peer| peer.inputs.end()).min();
        self.assemble(uploaded.unwrap_or_default(), ledger, table);
        if ledger.log.end() >= MAX_TICK {
            return;
        }
        self.give_up_on_laggards(&mut table.roster, now);

        // A peer without a socket plays on for as long as the others hear it.
        let excused =
            |seat| table.roster.presence(seat) == Some(Presence::Gone) && self.has_peer(seat);
        let outgrown = self.peers.len() > 1
            && self.timing.is_outgrown(Timing::measure(
                self.peers.iter().map(|peer| peer.seat),
                &table.roster,
            ));
        if ledger.has_events(&table.roster, excused)
            || self.peers.iter().any(|peer| peer.dropped)
            || outgrown
        {
            self.stop(ledger, table, now);
            if self.peers.is_empty() {
                self.begin(ledger, table, now);
            }
        }
        if self.stopping.is_some() && self.all_answered(&mut table.roster, now) {
            self.cut(ledger, table);
            self.begin(ledger, table, now);
        }
    }

    fn peer(&mut self, seat: Seat, epoch: u32) -> Option<&mut Peer> {
        self.peers.iter_mut().find(|peer| epoch == self.epoch && peer.seat == seat && !peer.dropped)
    }

    fn give_up_on_laggards(&mut self, roster: &mut Roster, now: Duration) {
        let ends = || self.peers.iter().map(|peer| peer.inputs.end());
        let (Some(least), Some(most), None) = (ends().min(), ends().max(), self.stopping) else {
            return;
        };
        let listening = self.peers.iter().filter(|peer| now < peer.heard + PATIENCE);
        let missed: Vec<Seat> = listening.flat_map(|peer| peer.missing.iter().copied()).collect();
        for peer in self.peers.iter_mut().filter(|peer| !peer.dropped) {
            let lagging = most.since(peer.inputs.end()) > UPLOAD_LAG;
            peer.lagging_since = lagging.then(|| peer.lagging_since.unwrap_or(now));
            let Some(occupant) = roster.get(peer.seat) else { continue };
            // Those who wait for a laggard make no inputs either, but the laggard has the fewest.
            let stuck = peer.inputs.end() == least && now > peer.grew + patience(roster, peer.seat);
            let blocks_peers = missed.contains(&peer.seat) && (stuck || occupant.gone.is_some());
            if blocks_peers || peer.lagging_since.is_some_and(|since| now > since + UPLOAD_GRACE) {
                peer.dropped = true;
                roster.lapse(peer.seat, now);
            }
        }
    }

    fn all_answered(&mut self, roster: &mut Roster, now: Duration) -> bool {
        let asked = self.stopping.unwrap_or(now);
        for peer in self.peers.iter_mut().filter(|peer| peer.report.is_none() && !peer.dropped) {
            let patience = patience(roster, peer.seat);
            if !roster.is_here(peer.seat) {
                peer.dropped = true;
            } else if now > peer.heard.min(asked + patience) + patience {
                peer.dropped = true;
                roster.lapse(peer.seat, now);
            }
        }
        self.peers.iter().all(|peer| peer.dropped || peer.report.is_some())
    }

    fn cut(&mut self, ledger: &mut Ledger, table: &mut Table) {
        let remaining = self.peers.iter().filter(|peer| peer.report.is_some());
        let cut = remaining.map(|peer| peer.inputs.end()).min().unwrap_or_default();
        let witnessed: Vec<_> =
            self.peers.iter().filter_map(|peer| peer.report.clone()).flatten().collect();
        for peer in self.peers.iter_mut().filter(|peer| peer.report.is_none()) {
            for (_, span) in witnessed.iter().filter(|(seat, _)| *seat == peer.seat) {
                // A span that does not fit is no evidence, and the movement is held instead.
                let _ = peer.inputs.extend(span, MAX_TICK);
            }
        }
        self.assemble(cut, ledger, table);
        self.peers.iter().filter(|peer| peer.dropped).for_each(|peer| ledger.interrupt(peer.seat));
    }

    fn assemble(&self, end: Tick, ledger: &mut Ledger, table: &mut Table) {
        let from = ledger.log.end();
        for tick in from.until(end) {
            let mut step = Step::default();
            for peer in &self.peers {
                step.inputs[peer.seat.index()] = peer.inputs.at(tick);
            }
            ledger.log.push(&step);
        }
        publish(from, ledger, table);
    }

    /// Logs one tick that holds the changes of seat, and starts a session after it.
    fn begin(&mut self, ledger: &mut Ledger, table: &mut Table, now: Duration) {
        let from = ledger.log.end();
        let mut step = Step { events: ledger.take_events(&table.roster), ..ledger.log.step(from) };
        let (seats, others): (Vec<_>, Vec<_>) =
            Seat::ALL.into_iter().partition(|&seat| ledger.is_played(seat));
        others.iter().for_each(|seat| step.inputs[seat.index()] = Input::NEUTRAL);
        if from < MAX_TICK {
            ledger.log.push(&step);
        }
        publish(from, ledger, table);

        (self.epoch, self.start, self.started, self.stopping) =
            (self.epoch + 1, ledger.log.end(), now, None);
        self.peers.clear();
        self.timing = Timing::measure(seats.iter().copied(), &table.roster);
        let Timing { delay, window, .. } = self.timing;
        let start = EpochStart { epoch: self.epoch, tick: self.start, seats, delay, window };
        self.peers.extend(start.seats.iter().map(|&seat| Peer {
            seat,
            inputs: start.first_inputs(seat, &ledger.log),
            heard: now,
            grew: now,
            lagging_since: None,
            missing: Vec::new(),
            report: None,
            dropped: false,
        }));
        table.members.send_where(|member| member.seat.is_some(), start);
    }
}

fn patience(roster: &Roster, seat: Seat) -> Duration {
    PATIENCE + roster.get(seat).map_or(Duration::ZERO, |occupant| occupant.rtt() * 2)
}

/// Sends the log from `from` on to those who follow it.
fn publish(from: Tick, ledger: &Ledger, table: &mut Table) {
    for from in (from.0..ledger.log.end().0).step_by(MAX_CHUNK_TICKS as usize).map(Tick) {
        let chunk = |codec| {
            ServerMessage::from(ledger.log.chunk(from, from + MAX_CHUNK_TICKS)).encode(codec)
        };
        table.members.send_encoded(|member| member.following, chunk);
    }
}
