//! One match in a room: its log, the netcode that fills the log, and the referee who checks it.

use std::time::Duration;

use kickback_protocol::{
    ClientMessage, Desync, Elimination, EpochResume, Forward, GameStart, Hex64, MAX_CHUNK_TICKS,
    MAX_PACKET, MAX_TICK, MatchOver, Mode, Pong, Refusal, Refused, Remedy, RoomCode, RoomOptions,
    Seat, Tick, Token,
};

use crate::{
    ConnId, Output,
    epochs::Epochs,
    frames::Frames,
    ledger::Ledger,
    referee::{Referee, Verdict},
    table::Table,
};

/// A member may fetch this many ticks of log a second, and the longest log four times in one go.
const FETCH_RATE: u32 = 3_600;
const FETCH_BURST: Duration = Duration::from_secs(20);
/// A socket that stalled delivers this much of a peer's packets at once.
const FORWARD_BURST: Duration = Duration::from_secs(2);
/// How long a full log waits for its last hashes.
const LAST_WORD: Duration = Duration::from_secs(3);

enum Netcode {
    Lockstep(Box<Frames>),
    Rollback(Epochs),
}

pub(crate) struct Game {
    pub id: Hex64,
    seed: u64,
    options: RoomOptions,
    pub ledger: Ledger,
    netcode: Netcode,
    referee: Referee,
    log_full_since: Option<Duration>,
    /// A finished match is kept until the next, for those who are still reading its log.
    pub result: Option<MatchOver>,
}

impl Game {
    pub fn new(
        id: Hex64,
        seed: u64,
        options: RoomOptions,
        previous: Option<Game>,
        table: &Table,
        now: Duration,
    ) -> Game {
        let netcode = match options.mode {
            Mode::Lockstep => Netcode::Lockstep(Box::new(Frames::new(options.strict, now))),
            Mode::Rollback => Netcode::Rollback(Epochs::new(id, now)),
        };
        let ledger = Ledger::new(options, &table.roster);
        Game {
            id,
            seed,
            options,
            ledger,
            netcode,
            referee: previous.map(|game| game.referee.successor()).unwrap_or_default(),
            log_full_since: None,
            result: None,
        }
    }

    /// Tells a member about the match. One who is not `late` follows the log from its start.
    pub fn announce(&self, conn: ConnId, late: bool, table: &mut Table) {
        let Some(member) = table.members.get(conn) else { return };
        member.following = !late;
        let occupant = member.seat.and_then(|seat| table.roster.get(seat));
        let start = GameStart {
            match_id: self.id,
            player_id: member.seat,
            token: occupant.map(|occupant| Token { match_id: self.id, secret: occupant.secret }),
            mode: self.options.mode,
            strict: self.options.strict,
            arena: self.options.arena,
            seed: self.seed,
            seconds: self.options.seconds,
            log_end: late.then(|| self.ledger.log.end()),
            round: self.referee.round,
        };
        table.members.send(conn, start);
    }

    /// The player in `seat` has a new connection. Says so if the epoch that they are in still runs.
    pub fn reconnect(
        &mut self,
        seat: Seat,
        epoch: Option<u32>,
        now: Duration,
    ) -> Option<EpochResume> {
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
                let resume = epoch.and_then(|epoch| epochs.resume(seat, epoch, now));
                if resume.is_none() {
                    epochs.forget(seat);
                }
                resume
            }
        }
    }

    pub fn eliminate(&mut self, seat: Seat, reason: Elimination, table: &mut Table) {
        table.unseat(seat, reason);
        self.ledger.vacate(seat, &table.roster);
        self.referee.forget(seat);
        if let Netcode::Rollback(epochs) = &mut self.netcode {
            epochs.forget(seat);
        }
    }

    pub fn pong(&self, sent: u32) -> Pong {
        Pong { sent, log_end: self.ledger.log.end(), agreed: self.referee.agreed_tick }
    }

    pub fn fetch(
        &self,
        conn: ConnId,
        from: Tick,
        table: &mut Table,
        now: Duration,
    ) -> Result<(), Refused> {
        let Some(member) = table.members.get(conn) else { return Ok(()) };
        let from = from.min(self.ledger.log.end());
        let ticks = self.ledger.log.end().since(from).min(MAX_CHUNK_TICKS);
        if !member.fetched.spend(ticks, FETCH_RATE, FETCH_BURST, now) {
            return Err(Refused::because(Refusal::TooFast, "the log was fetched too often"));
        }
        member.following = ticks < MAX_CHUNK_TICKS;
        table.members.send(conn, self.ledger.log.chunk(from, from + ticks));
        Ok(())
    }

    /// Takes a player's message about the running match.
    pub fn receive(
        &mut self,
        seat: Seat,
        message: ClientMessage,
        table: &mut Table,
        now: Duration,
    ) -> Result<(), Refused> {
        match (message, &mut self.netcode) {
            (ClientMessage::StateHash(report), _) => self.referee.report(seat, &report),
            (ClientMessage::PlayerInput(input), _) if input.player_id != seat => {
                let detail = format!("input for seat {}, from seat {seat}", input.player_id);
                return Err(Refused::because(Refusal::Violation, detail));
            }
            (ClientMessage::PlayerInput(input), Netcode::Lockstep(frames)) => {
                frames.input(&input)?
            }
            (ClientMessage::OwnInputs(batch), Netcode::Rollback(epochs)) => {
                epochs.upload(seat, batch, table, now)?
            }
            (ClientMessage::EpochReport(report), Netcode::Rollback(epochs)) => {
                epochs.report(seat, report)
            }
            (ClientMessage::Forward(forward), Netcode::Rollback(_)) => {
                relay(seat, forward, table, now)?
            }
            _ => {}
        }
        Ok(())
    }

    pub fn deadline(&self, table: &Table) -> Option<Duration> {
        let netcode = match &self.netcode {
            Netcode::Lockstep(frames) => frames.deadline(&self.ledger, table),
            Netcode::Rollback(epochs) => epochs.deadline(),
        };
        let kept = table
            .roster
            .iter()
            .filter_map(|(_, occupant)| Some(occupant.gone? + table.config.seat_kept));
        let last_word = self.log_full_since.map(|since| since + LAST_WORD);
        kept.chain(netcode).chain(self.referee.deadline()).chain(last_word).min()
    }

    /// Moves the match on, and returns its result if it ends now.
    pub fn advance(
        &mut self,
        code: &RoomCode,
        table: &mut Table,
        now: Duration,
    ) -> Option<MatchOver> {
        for seat in Seat::ALL {
            let gone = table.roster.get(seat).and_then(|occupant| occupant.gone);
            if gone.is_some_and(|gone| now >= gone + table.config.seat_kept) {
                self.eliminate(seat, Elimination::TimedOut, table);
            }
        }
        self.extend_log(table, now);
        loop {
            let playing = |seat| {
                self.ledger.is_played(seat)
                    && table.roster.get(seat).is_some_and(|occupant| occupant.simulates)
            };
            let Some((tick, verdict)) = self.referee.judge(playing, self.ledger.log.end(), now)
            else {
                break;
            };
            if let Some(result) = self.enforce(code, tick, verdict, table, now) {
                return Some(result);
            }
            self.extend_log(table, now);
        }

        if self.ledger.log.changes() > table.config.max_log_changes {
            return Some(self.outcome(Some("The match log grew past this server's limit.")));
        }
        let full =
            (self.ledger.log.end() >= MAX_TICK).then(|| *self.log_full_since.get_or_insert(now));
        (full.is_some_and(|since| now >= since + LAST_WORD) || table.roster.len() == 0)
            .then(|| self.outcome(None))
    }

    fn extend_log(&mut self, table: &mut Table, now: Duration) {
        match &mut self.netcode {
            Netcode::Lockstep(frames) => frames.advance(&mut self.ledger, table, now),
            Netcode::Rollback(epochs) => {
                epochs.advance(&mut self.ledger, table, now);
                // A dropped peer goes on confirming ticks of its own until it reads the room's log.
                for seat in Seat::ALL.into_iter().filter(|&seat| !epochs.has_peer(seat)) {
                    if !table.members.in_seat(seat).is_some_and(|member| member.following) {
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
        tick: Tick,
        verdict: Verdict,
        table: &mut Table,
        now: Duration,
    ) -> Option<MatchOver> {
        let mut diverged = |remedy: &str| {
            tracing::warn!(room = %code, id = %self.id, %tick, remedy, "DIVERGENCE");
            table.members.outputs.push_back(Output::Divergence);
        };
        let round = self.referee.round;
        match verdict {
            Verdict::Over => return Some(self.outcome(None)),
            Verdict::Repair => {
                diverged("repair");
                let remedy = Remedy::Repair {
                    from: self.referee.agreed_tick,
                    hash: self.referee.agreed.hash,
                };
                table.members.broadcast(Desync { round, tick, remedy });
                if let Netcode::Rollback(epochs) = &mut self.netcode {
                    epochs.stop(&self.ledger, table, now);
                }
            }
            Verdict::Unseat(minority) => {
                diverged("unseat");
                minority
                    .into_iter()
                    .for_each(|seat| self.eliminate(seat, Elimination::OutOfSync, table));
            }
            Verdict::Restart => {
                diverged("restart");
                table.members.broadcast(Desync { round, tick, remedy: Remedy::Restart });
                self.ledger.restart(self.referee.agreed);
            }
            Verdict::Void => {
                diverged("void");
                return Some(
                    self.outcome(Some("The players' worlds kept differing, even after a restart.")),
                );
            }
        }
        None
    }

    fn outcome(&self, void: Option<&str>) -> MatchOver {
        MatchOver { score: self.referee.agreed.score, void: void.map(str::to_owned) }
    }
}

/// Passes a packet on to another seat of this room.
fn relay(from: Seat, forward: Forward, table: &mut Table, now: Duration) -> Result<(), Refused> {
    let (bytes, rate) = (forward.packet.len(), table.config.forward_bytes_per_second);
    if bytes > MAX_PACKET {
        return Err(Refused::because(
            Refusal::TooLarge,
            format!("a packet has at most {MAX_PACKET} bytes"),
        ));
    }
    if !table
        .members
        .in_seat(from)
        .is_some_and(|sender| sender.forwarded.spend(bytes as u32, rate, FORWARD_BURST, now))
    {
        return Err(Refused::because(
            Refusal::TooFast,
            format!("at most {rate} bytes a second are forwarded"),
        ));
    }
    table.members.send_to_seat(forward.seat, Forward { seat: from, packet: forward.packet });
    Ok(())
}
