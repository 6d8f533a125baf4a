//! The room's side of rollback. It assembles the log from each peer's own inputs, and ends the
//! epoch whenever the set of players must change, so that ggrs never sees a peer come or go.
//!
//! An epoch is cut at the last tick for which every remaining peer has made an input. Nobody can
//! have confirmed a later one. A departed seat gets the inputs that it sent to the room, then those
//! that the others witnessed, then its last input held, which is what they predicted.

mod pace;
mod peer;
mod probation;
mod timing;
mod witness;

use std::time::Duration;

use kickback_protocol::{
    EpochReport, EpochStart, EpochStop, Game, GameExt, Hex64, MAX_CHUNK_TICKS, Message, OwnInputs,
    Presence, Refusal, Refused, Seat, ServerMessage, Step, Tick,
};

use self::{
    pace::UPLOAD_LAG,
    peer::{EpochPeer, Participation},
    probation::{Exit, Probation},
    timing::Timing,
};
use crate::{ledger::Ledger, people::People, roster::Roster};

/// How often the room looks for peers to give up on.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Levelling speeds a clock up by at most 5%, so no honest peer is faster than this.
const FASTEST_CLOCK: f64 = 1.06;
/// A follower's hash is on time if it comes within this and a round trip of when the log allowed it.
const FOLLOWING_LAG: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, PartialEq)]
enum EpochPhase {
    /// The peers play. There are none while every player is away, which pauses the match.
    Running,
    /// The room has said stop, and waits for the peers' reports.
    Stopping {
        asked: Duration,
        /// The timing for which it did. The next epoch gets at least this, so a peer that keeps
        /// changing its claims runs out of reasons for a stop.
        wanted: Option<Timing>,
    },
    /// The epoch is cut. The next may begin when the clock has caught up with the log.
    Cut { until: Duration, wanted: Option<Timing> },
}

pub(crate) struct Epochs<G: Game> {
    first: u32,
    epoch: u32,
    start: Tick,
    started: Duration,
    timing: Timing,
    /// The most that the log has been behind the clock in this epoch. Followers play that late.
    log_lag: Duration,
    phase: EpochPhase,
    peers: Vec<EpochPeer<G>>,
    looked: Duration,
    probations: Vec<Probation>,
    /// The most strikes of a late joiner who has been a nuisance. Newcomers start with
    /// these, or a new seat would wipe the record clean.
    newcomer_strikes: u32,
    joined_late: Vec<bool>,
    /// How much longer than its round trip each seat has lately taken to answer stops.
    dawdled: Vec<Duration>,
    /// Until when a seat (the first index) is sent the room's copy of another's inputs.
    copying_until: Vec<Vec<Duration>>,
}

impl<G: Game> Epochs<G> {
    /// Epochs count from a number that the match's id gives, so that a late message from the match
    /// before names none of this one's.
    pub fn new(id: Hex64, now: Duration) -> Epochs<G> {
        let first = u32::from(id.0 as u16) << 8;
        Epochs {
            first,
            epoch: first,
            start: Tick(0),
            started: now,
            timing: Timing::default(),
            log_lag: Duration::ZERO,
            phase: EpochPhase::Cut { until: now, wanted: None },
            peers: Vec::new(),
            looked: now,
            probations: vec![Probation::new(0, now); G::SEATS],
            newcomer_strikes: 0,
            joined_late: vec![false; G::SEATS],
            dawdled: vec![Duration::ZERO; G::SEATS],
            copying_until: vec![vec![Duration::ZERO; G::SEATS]; G::SEATS],
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        match self.phase {
            EpochPhase::Cut { until, .. } => Some(until),
            _ => (!self.peers.is_empty()).then(|| self.looked + WATCH_INTERVAL),
        }
    }

    pub fn has_peer(&self, seat: Seat) -> bool {
        self.peers.iter().any(|peer| peer.seat == seat && !peer.is_dropped())
    }

    /// Someone has taken `seat` while the match runs.
    pub fn admit(&mut self, seat: Seat, now: Duration) {
        self.probations[seat.index()] = Probation::new(self.newcomer_strikes, now);
        (self.joined_late[seat.index()], self.dawdled[seat.index()]) = (true, Duration::ZERO);
    }

    /// The player in `seat` asks for control. With nobody to hold up, they need not wait.
    pub fn may_enter(&mut self, seat: Seat, now: Duration) -> bool {
        let paused = self.phase == EpochPhase::Running && self.peers.is_empty();
        self.probations[seat.index()].ask(G::TICK, now) || paused
    }

    /// The player in `seat` has reported the hash of `tick`.
    pub fn hash_reported(
        &mut self,
        seat: Seat,
        tick: Tick,
        log_end: Tick,
        roster: &Roster,
        now: Duration,
    ) {
        let allowed = self.log_lag + FOLLOWING_LAG + roster.rtt(seat);
        let on_time = tick <= log_end && self.lag(tick, now) <= allowed;
        self.probations[seat.index()].report(tick, on_time);
    }

    pub fn upload(
        &mut self,
        seat: Seat,
        batch: OwnInputs<G>,
        ledger: &Ledger<G>,
        people: &mut People<G>,
        now: Duration,
    ) -> Result<(), Refused> {
        // A peer that plays makes its own log, even if it has been dropped meanwhile. It fetches the
        // room's again when it hears that the epoch has stopped.
        if (self.first..=self.epoch).contains(&batch.epoch)
            && let Some(link) = people.members.link_in_seat(seat)
        {
            link.following = false;
        }
        let limit = self.upload_limit(now);
        let Some(peer) = self.playing_peer(seat, batch.epoch) else { return Ok(()) };
        let added = peer.upload(&batch.inputs, limit, now).ok_or_else(|| {
            Refused::because(Refusal::Violation, "inputs with a gap, or from the future")
        })?;
        let is_missing = |other: &Seat| *other != seat && batch.missing.contains(other);
        peer.missing = G::seats().filter(is_missing).collect();
        self.copy_inputs(seat, added > 0, ledger.log.end(), &mut people.members, now);
        self.call_witness(seat, &mut people.members);
        Ok(())
    }

    pub fn report(
        &mut self,
        seat: Seat,
        report: &EpochReport<G>,
        people: &mut People<G>,
        now: Duration,
    ) {
        let EpochPhase::Stopping { asked, .. } = self.phase else { return };
        self.hear_witness(seat, report, &mut people.members, now);
        if let Some(peer) = self.playing_peer(seat, report.epoch) {
            peer.participation = Participation::Stopped;
            self.answered_after(seat, now - asked, &people.roster);
        }
    }

    /// A reconnected player is still playing `epoch`. If that epoch still runs, returns the first of
    /// their inputs that the room lacks.
    pub fn resume(&mut self, seat: Seat, epoch: u32, now: Duration) -> Option<Tick> {
        let running = self.phase == EpochPhase::Running;
        let peer = self.playing_peer(seat, epoch).filter(|_| running)?;
        peer.heard = now;
        Some(peer.inputs.end())
    }

    /// The player in `seat` has left, or has a new connection that knows nothing of this epoch.
    pub fn forget(&mut self, seat: Seat, now: Duration) {
        self.drop_peer(seat, Exit::Known, now);
    }

    pub fn advance(&mut self, ledger: &mut Ledger<G>, people: &mut People<G>, now: Duration) {
        self.log_lag = self.log_lag.max(self.lag(ledger.log.end(), now));
        let uploaded = self.peers.iter().map(|peer| peer.inputs.end()).min();
        self.assemble(uploaded.unwrap_or_default(), ledger, people);
        if ledger.log.end() >= G::MAX_TICK {
            self.phase = EpochPhase::Running;
        } else {
            self.change_epoch(ledger, people, now);
        }
        self.looked = now;
    }

    fn change_epoch(&mut self, ledger: &mut Ledger<G>, people: &mut People<G>, now: Duration) {
        if self.phase == EpochPhase::Running {
            if !self.peers.is_empty() {
                self.charge_peers(&people.roster, now);
                self.drop_laggards(&mut people.roster, now);
            }
            let wanted = self.better_timing(&people.roster);
            if wanted.is_some() || self.is_outdated(ledger, &people.roster) {
                self.phase = EpochPhase::Stopping { asked: now, wanted };
                self.announce_stop(ledger, people);
            }
        }
        if let EpochPhase::Stopping { asked, wanted } = self.phase
            && self.all_answered(asked, &mut people.roster, now)
        {
            self.cut(wanted, ledger, people);
        }
        if let EpochPhase::Cut { until, wanted } = self.phase
            && now >= until
        {
            self.begin(wanted, ledger, people, now);
        }
    }

    /// Whether the running epoch no longer suits the roster.
    fn is_outdated(&self, ledger: &Ledger<G>, roster: &Roster) -> bool {
        // A peer without a socket plays on for as long as the others hear it.
        let excused = |seat| roster.presence(seat) == Some(Presence::Gone) && self.has_peer(seat);
        ledger.has_events(roster, excused) || self.peers.iter().any(EpochPeer::is_dropped)
    }

    /// The timing that the links need, if they have outgrown the epoch's.
    fn better_timing(&self, roster: &Roster) -> Option<Timing> {
        let measured = Timing::measure::<G>(self.peers.iter().map(|peer| peer.seat), roster);
        (self.peers.len() > 1 && self.timing.is_outgrown(measured)).then_some(measured)
    }

    /// No peer can have made an input past this tick yet.
    fn upload_limit(&self, now: Duration) -> Tick {
        let elapsed = (now - self.started).div_duration_f64(G::TICK);
        self.start + (elapsed * FASTEST_CLOCK) as u32 + UPLOAD_LAG
    }

    /// How long ago the epoch's clock passed `tick`.
    fn lag(&self, tick: Tick, now: Duration) -> Duration {
        (now + G::TICK * self.start.0).saturating_sub(self.started + G::TICK * tick.0)
    }

    fn playing_peer(&mut self, seat: Seat, epoch: u32) -> Option<&mut EpochPeer<G>> {
        let peer = self.peers.iter_mut().find(|peer| peer.seat == seat)?;
        (epoch == self.epoch && matches!(peer.participation, Participation::Playing))
            .then_some(peer)
    }

    fn drop_peer(&mut self, seat: Seat, exit: Exit, now: Duration) {
        if let Some(peer) = self.peers.iter_mut().find(|peer| peer.seat == seat) {
            peer.participation = Participation::Dropped;
        }
        let probation = &mut self.probations[seat.index()];
        if probation.exit(exit, now) && self.joined_late[seat.index()] {
            self.newcomer_strikes = self.newcomer_strikes.max(probation.strikes);
        }
    }

    fn announce_stop(&self, ledger: &Ledger<G>, people: &mut People<G>) {
        let stop = EpochStop { epoch: self.epoch, log_end: ledger.log.end() };
        let is_peer = |seat| self.peers.iter().any(|peer| Some(peer.seat) == seat);
        people.members.send_where(|member| is_peer(member.seat), stop);
    }

    fn cut(&mut self, mut wanted: Option<Timing>, ledger: &mut Ledger<G>, people: &mut People<G>) {
        let (dropped, remaining): (Vec<_>, Vec<_>) =
            self.peers.iter().partition(|peer| peer.is_dropped());
        for peer in dropped {
            ledger.interrupt(peer.seat);
            // It may have been this peer that needed the longer timing.
            wanted = None;
        }
        let cut = remaining.iter().map(|peer| peer.inputs.end()).min().unwrap_or_default();
        self.assemble(cut, ledger, people);

        // Peers may run a little ahead in each epoch, which must not add up from one to the next.
        let played = G::TICK * (ledger.log.end().since(self.start) + 1);
        self.phase =
            EpochPhase::Cut { until: self.started + played.div_f64(FASTEST_CLOCK), wanted };
    }

    fn assemble(&self, end: Tick, ledger: &mut Ledger<G>, people: &mut People<G>) {
        let from = ledger.log.end();
        for tick in from.until(end) {
            let mut step = Step::default();
            for peer in &self.peers {
                step.inputs[peer.seat.index()] = peer.inputs.at(tick);
            }
            ledger.log.push(&step);
        }
        publish(from, ledger, people);
    }

    /// Logs one tick that holds the changes of seat, and starts a session after it.
    fn begin(
        &mut self,
        wanted: Option<Timing>,
        ledger: &mut Ledger<G>,
        people: &mut People<G>,
        now: Duration,
    ) {
        let from = ledger.log.end();
        let mut step = Step { events: ledger.take_events(people), ..ledger.log.step(from) };
        let (seats, others): (Vec<_>, Vec<_>) =
            G::seats().partition(|&seat| ledger.is_played(seat));
        for &seat in &others {
            step.inputs[seat.index()] = G::Input::default();
            self.drop_peer(seat, Exit::Known, now);
        }
        if from < G::MAX_TICK {
            ledger.log.push(&step);
        }
        publish(from, ledger, people);

        self.epoch += 1;
        self.peers.clear();
        (self.start, self.started, self.phase) = (ledger.log.end(), now, EpochPhase::Running);
        self.log_lag = Duration::ZERO;
        let measured = Timing::measure::<G>(seats.iter().copied(), &people.roster);
        self.timing = wanted.map_or(measured, |wanted| wanted.longer(measured));
        let Timing { delay, window, .. } = self.timing;
        let start = EpochStart { epoch: self.epoch, tick: self.start, seats, delay, window };
        for &seat in &start.seats {
            let secret = people.members.in_seat(seat).map(|member| member.secret);
            self.peers.push(EpochPeer::new(
                seat,
                secret.unwrap_or_default(),
                &start,
                &ledger.log,
                now,
            ));
            self.probations[seat.index()].enter(from > Tick(0), now);
        }
        people.members.send_where(|member| member.seat.is_some(), start);
    }
}

/// Sends the log from `from` on to those who follow it.
fn publish<G: Game>(from: Tick, ledger: &Ledger<G>, people: &mut People<G>) {
    for from in (from.0..ledger.log.end().0).step_by(MAX_CHUNK_TICKS as usize).map(Tick) {
        let chunk = |codec| {
            ServerMessage::from(ledger.log.chunk(from, from + MAX_CHUNK_TICKS)).encode(codec)
        };
        people.members.send_to_followers(chunk);
    }
}
