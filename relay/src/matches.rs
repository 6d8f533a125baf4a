//! One match in a room: its log, the netcode that fills the log, and the referee who checks it.

use std::time::Duration;

use kickback_protocol::{
    ClientMessage, Desync, Elimination, EpochResume, Forward, Game, GameExt, GameStart, Hex64,
    MAX_CHUNK_TICKS, MAX_PACKET, MatchOver, MemberId, Mode, Pong, Refusal, Refused, Remedy,
    RoomCode, RoomOptions, Seat, Tick, Token,
};

use crate::{
    Job, Output,
    fetch::Fetched,
    ledger::Ledger,
    lockstep::Frames,
    people::People,
    referee::{Referee, Truth, Verdict},
    rollback::Epochs,
};

/// A socket that stalled delivers this much of a peer's packets at once.
const FORWARD_BURST: Duration = Duration::from_secs(2);
/// How long a full log waits for its last hashes.
const LAST_WORD: Duration = Duration::from_secs(3);
/// How long a match without players waits for a spectator to take a seat.
const VACANCY: Duration = Duration::from_secs(3);

const ABANDONED: &str = "The match was abandoned: every player left.";
const PAUSED_TOO_LONG: &str = "The match was abandoned: its players stayed away for too long.";
const LOG_TOO_LONG: &str = "The match log grew past this server's limit.";
const DIFFERED: &str = "The players' worlds kept differing, even after a repair.";
const DIFFERED_AFTER_RESTART: &str = "The players' worlds kept differing, even after a restart.";

enum Netcode<G: Game> {
    Lockstep(Box<Frames<G>>),
    Rollback(Box<Epochs<G>>),
}

/// How near a match is to the last tick that its log can hold.
#[derive(Clone, Copy)]
enum Filling {
    Growing,
    /// The players have until then to agree on the result.
    Full(Duration),
    /// They did not.
    Overdue,
}

pub(crate) struct Match<G: Game> {
    pub id: Hex64,
    seed: u64,
    options: RoomOptions<G>,
    started: Duration,
    pub ledger: Ledger<G>,
    netcode: Netcode<G>,
    pub referee: Referee<G>,
    filling: Filling,
    /// Since when no seat has had a player.
    vacant_since: Option<Duration>,
    diverged: bool,
    /// A finished match is kept until the next, for those who are still reading its log.
    pub result: Option<MatchOver<G>>,
}

impl<G: Game> Match<G> {
    pub fn new(
        options: RoomOptions<G>,
        seed: u64,
        has_rules: bool,
        previous: Option<&Match<G>>,
        people: &People<G>,
        now: Duration,
    ) -> Match<G> {
        let id = people.match_id;
        let previous_end = previous.map(|last| last.ledger.log.end());
        let netcode = match options.mode {
            Mode::Lockstep => {
                Netcode::Lockstep(Box::new(Frames::new(options.strict, previous_end, now)))
            }
            Mode::Rollback => Netcode::Rollback(Box::new(Epochs::new(id, now))),
        };
        let truth = has_rules.then(|| Truth::new(id, options.settings.clone(), seed));
        Match {
            id,
            seed,
            started: now,
            ledger: Ledger::new(&options, &people.roster),
            options,
            netcode,
            referee: Referee::new(truth, previous.map(|last| &last.referee)),
            filling: Filling::Growing,
            vacant_since: None,
            diverged: false,
            result: None,
        }
    }

    /// Tells a member about the match. One who is not `late` follows the log from its start.
    pub fn announce(&self, id: MemberId, late: bool, people: &mut People<G>) {
        if let Some(link) = people.members.get(id).and_then(|member| member.link.as_mut()) {
            link.fetched = Fetched::default();
        }
        self.send_start(id, late, people);
        self.ledger.names.iter().for_each(|name| people.members.send(id, name.clone()));
    }

    /// Tells a spectator, who knows the match already, that they now have a seat in it.
    pub fn announce_seat(&self, id: MemberId, people: &mut People<G>) {
        self.send_start(id, true, people);
    }

    /// A newcomer has taken `seat`.
    pub fn admit(&mut self, seat: Seat, now: Duration) {
        if let Netcode::Rollback(epochs) = &mut self.netcode {
            epochs.admit(seat, now);
        }
    }

    /// Whether the player in `seat`, who asks for control of it, may have it now.
    pub fn may_enter(&mut self, seat: Seat, now: Duration) -> bool {
        match &mut self.netcode {
            Netcode::Lockstep(frames) => frames.may_enter(seat, now),
            Netcode::Rollback(epochs) => epochs.may_enter(seat, now),
        }
    }

    /// The player in `seat` has a new connection. Says so if the epoch that they are in still runs.
    pub fn reconnect(
        &mut self,
        seat: Seat,
        epoch: Option<u32>,
        now: Duration,
    ) -> Option<EpochResume> {
        self.referee.reconnect(seat);
        match &mut self.netcode {
            Netcode::Lockstep(frames) => {
                frames.forget(seat);
                // The client waits for the log to give it the seat, even if it is back within a frame.
                if self.ledger.is_played(seat) {
                    self.ledger.interrupt(seat);
                }
                None
            }
            Netcode::Rollback(epochs) => {
                let from = epoch.and_then(|epoch| epochs.resume(seat, epoch, now));
                if from.is_none() {
                    epochs.forget(seat, now);
                }
                from.map(|from| EpochResume { from, round: self.referee.round(Some(seat)) })
            }
        }
    }

    pub fn eliminate(
        &mut self,
        seat: Seat,
        reason: Elimination,
        people: &mut People<G>,
        now: Duration,
    ) {
        self.referee.forget(seat, people.roster.get(seat).is_some_and(|occupant| occupant.entered));
        people.unseat(seat, reason);
        self.ledger.vacate(seat, &people.roster);
        if let Netcode::Rollback(epochs) = &mut self.netcode {
            epochs.forget(seat, now);
        }
    }

    pub fn pong(&self, sent: u32) -> Pong {
        Pong { sent, log_end: self.ledger.log.end(), agreed: self.referee.agreed.tick }
    }

    pub fn take_job(&mut self) -> Option<Job<G>> {
        self.referee.take_job(&self.ledger)
    }

    pub fn return_job(&mut self, job: Job<G>) {
        self.referee.return_job(job);
    }

    /// Takes a player's message about the running match.
    pub fn receive(
        &mut self,
        seat: Seat,
        message: ClientMessage<G>,
        people: &mut People<G>,
        now: Duration,
    ) -> Result<(), Refused> {
        match (message, &mut self.netcode) {
            (ClientMessage::StateHash(report), netcode) => {
                self.referee.report(seat, &report, &self.ledger.log, &people.roster);
                if let Netcode::Rollback(epochs) = netcode {
                    let log_end = self.ledger.log.end();
                    epochs.hash_reported(seat, report.tick, log_end, &people.roster, now);
                }
            }
            (ClientMessage::PlayerInput(input), _) if input.player_id != seat => {
                let detail = format!("input for seat {}, from seat {seat}", input.player_id);
                return Err(Refused::because(Refusal::Violation, detail));
            }
            (ClientMessage::PlayerInput(input), Netcode::Lockstep(frames)) => {
                frames.input(&input)?;
            }
            (ClientMessage::OwnInputs(batch), Netcode::Rollback(epochs)) => {
                epochs.upload(seat, batch, &self.ledger, people, now)?;
            }
            (ClientMessage::EpochReport(report), Netcode::Rollback(epochs)) => {
                epochs.report(seat, &report, people, now);
            }
            (ClientMessage::InterimReport(report), Netcode::Rollback(epochs)) => {
                epochs.hear_witness(seat, &report.0, &mut people.members, now);
            }
            (ClientMessage::Forward(forward), Netcode::Rollback(_)) => {
                relay(seat, forward, people, now)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// When there is next something to do, unless a message or a job comes first.
    pub fn deadline(&self, people: &People<G>) -> Option<Duration> {
        let netcode = match &self.netcode {
            Netcode::Lockstep(frames) => frames.deadline(&self.ledger, people),
            Netcode::Rollback(epochs) => epochs.deadline(),
        };
        let end = match self.filling {
            Filling::Growing if self.referee.is_deliberating() => None,
            Filling::Growing => Some(self.abandonment(people).0),
            Filling::Full(until) => Some(until),
            Filling::Overdue => None,
        };
        [netcode, self.referee.deadline(), end].into_iter().flatten().min()
    }

    /// Moves the match on, and returns its result if it ends now.
    pub fn advance(
        &mut self,
        code: &RoomCode,
        people: &mut People<G>,
        now: Duration,
    ) -> Option<MatchOver<G>> {
        self.extend_log(people, now);
        while let Some(verdict) = self.referee.next_verdict(&self.ledger, &people.roster, now) {
            if let Some(result) = self.enforce(code, verdict, people, now) {
                return Some(result);
            }
            self.extend_log(people, now);
        }
        self.vacant_since = (people.roster.len() == 0).then(|| self.vacant_since.unwrap_or(now));
        match self.filling {
            Filling::Growing if self.ledger.log.end() >= G::MAX_TICK => {
                self.filling = Filling::Full(now + LAST_WORD);
            }
            Filling::Full(until) if now >= until => {
                self.filling = Filling::Overdue;
                self.referee.decide_alone();
            }
            _ => {}
        }

        match self.filling {
            _ if self.ledger.log.changes() > people.config.max_log_changes => {
                Some(self.outcome(Some(LOG_TOO_LONG)))
            }
            // It may yet find that the match was played to its end.
            _ if self.referee.is_deliberating() => None,
            Filling::Overdue => Some(self.outcome(None)),
            Filling::Full(_) => None,
            Filling::Growing => {
                let (due, why) = self.abandonment(people);
                (now >= due).then(|| self.outcome(Some(why)))
            }
        }
    }

    /// When the match will be given up if nothing changes, and why.
    fn abandonment(&self, people: &People<G>) -> (Duration, &'static str) {
        // Only a rollback match that is paused can last this long.
        let paused = (self.started + G::LONGEST_MATCH * 2, PAUSED_TOO_LONG);
        let Some(since) = self.vacant_since else { return paused };
        let watched = people.members.spectators().next().is_some();
        paused.min((if watched { since + VACANCY } else { since }, ABANDONED))
    }

    pub fn finish(&mut self, result: MatchOver<G>) {
        self.referee.retire();
        self.result = Some(result);
    }

    fn send_start(&self, id: MemberId, late: bool, people: &mut People<G>) {
        let Some(member) = people.members.get(id) else { return };
        if let Some(link) = &mut member.link {
            link.following = !late;
        }
        let start = GameStart {
            match_id: self.id,
            player_id: member.seat,
            token: Some(Token { match_id: self.id, secret: member.secret }),
            mode: self.options.mode,
            strict: self.options.strict,
            settings: self.options.settings.clone(),
            seed: self.seed,
            log_end: late.then(|| self.ledger.log.end()),
            round: self.referee.round(member.seat),
        };
        people.members.send(id, start);
    }

    fn extend_log(&mut self, people: &mut People<G>, now: Duration) {
        match &mut self.netcode {
            Netcode::Lockstep(frames) => frames.advance(&mut self.ledger, people, now),
            Netcode::Rollback(epochs) => {
                epochs.advance(&mut self.ledger, people, now);
                // A dropped peer goes on confirming ticks of its own until it reads the room's log.
                for seat in G::seats().filter(|&seat| !epochs.has_peer(seat)) {
                    if !people.members.link_in_seat(seat).is_some_and(|link| link.following) {
                        self.referee.withdraw(seat);
                    }
                }
            }
        }
        if let Some(tick) = self.ledger.restarted_at.take() {
            self.referee.restarted_at(tick);
        }
    }

    fn enforce(
        &mut self,
        code: &RoomCode,
        verdict: Verdict,
        people: &mut People<G>,
        now: Duration,
    ) -> Option<MatchOver<G>> {
        let id = self.id;
        let mut diverged = |tick: Tick, remedy: &str| {
            tracing::warn!(room = %code, %id, %tick, remedy, "DIVERGENCE");
            people.members.outputs.push_back(Output::Divergence);
        };
        match verdict {
            Verdict::Over => return Some(self.outcome(None)),
            Verdict::Repair { tick, from, hash, seat } => {
                diverged(tick, "repair");
                // Only once, or a liar could have the others store reports without end.
                let first = !std::mem::replace(&mut self.diverged, true);
                self.send_desync(tick, people, |other| match seat {
                    Some(_) if other != seat => (first && other.is_some()).then_some(Remedy::Keep),
                    _ => Some(Remedy::Repair { from, hash }),
                });
            }
            Verdict::Unseat { tick, seats } => {
                diverged(tick, "unseat");
                for seat in seats {
                    self.eliminate(seat, Elimination::OutOfSync, people, now);
                }
            }
            Verdict::Restart { tick } => {
                diverged(tick, "restart");
                self.send_desync(tick, people, |_| Some(Remedy::Restart));
                self.ledger.restart(self.referee.agreed.state);
            }
            Verdict::Void { tick } => {
                diverged(tick, "void");
                return Some(self.outcome(Some(if G::RESTARTS {
                    DIFFERED_AFTER_RESTART
                } else {
                    DIFFERED
                })));
            }
        }
        None
    }

    /// Sends each member the remedy for their seat, if there is one.
    fn send_desync(
        &self,
        tick: Tick,
        people: &mut People<G>,
        remedy: impl Fn(Option<Seat>) -> Option<Remedy>,
    ) {
        for id in people.members.ids() {
            let Some(member) = people.members.get(id) else { continue };
            let Some((remedy, link)) = remedy(member.seat).zip(member.link.as_mut()) else {
                continue;
            };
            let mut log = None;
            if let (Remedy::Repair { from, .. }, Netcode::Rollback(_)) = (remedy, &self.netcode) {
                link.fetched = Fetched::default();
                log = member.seat.map(|_| self.ledger.log.chunk(from, from + MAX_CHUNK_TICKS));
            }
            let round = self.referee.round(member.seat);
            people.members.send(id, Desync { round, tick, remedy, log });
        }
    }

    fn outcome(&self, void: Option<&str>) -> MatchOver<G> {
        MatchOver {
            score: self.referee.agreed.state.score,
            void: void.map(str::to_owned),
            verified: void.is_none() && self.referee.verifies(),
        }
    }
}

/// Passes a packet on to another seat of this room.
fn relay<G: Game>(
    from: Seat,
    forward: Forward,
    people: &mut People<G>,
    now: Duration,
) -> Result<(), Refused> {
    let (bytes, rate) = (forward.packet.len(), people.config.forward_bytes_per_second);
    if bytes > MAX_PACKET {
        let detail = format!("a packet has at most {MAX_PACKET} bytes");
        return Err(Refused::because(Refusal::TooLarge, detail));
    }
    let Some(sender) = people.members.in_seat(from) else { return Ok(()) };
    if !sender.forward_rate.spend(bytes as u32, rate, FORWARD_BURST, now) {
        let detail = format!("at most {rate} bytes a second are forwarded");
        return Err(Refused::because(Refusal::TooFast, detail));
    }
    people.members.send_to_seat(forward.seat, Forward { seat: from, packet: forward.packet });
    Ok(())
}
