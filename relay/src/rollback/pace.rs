//! Finds the peers that hold an epoch up, and keeps a peer from making another look like one.

use std::time::Duration;

use kickback_protocol::{
    Game, GameExt, MAX_DELAY, MAX_WINDOW, MissingInputs, Presence, Seat, Tick,
};

use super::{
    Epochs,
    peer::{EpochPeer, Participation},
    probation::Exit,
};
use crate::{members::Members, roster::Roster};

/// How long the others wait for a peer, on top of two of its round trips. They predict through the
/// first 400 ms of it, so they freeze for well under a second.
const PATIENCE: Duration = Duration::from_millis(800);
/// The round trip is the peer's own claim, so one that has just entered gets only this much for it.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(300);
/// A peer whose inputs the room gets neither from it nor from witnesses holds up spectators and hash
/// checks. It is dropped once it has been this many ticks behind the others...
pub(super) const UPLOAD_LAG: u32 = 120;
/// ...for this long, which also lets all reconnect after an outage.
const UPLOAD_GRACE: Duration = Duration::from_secs(2);
/// What batching and jitter add to a round trip.
const BATCHING: Duration = Duration::from_millis(150);
/// A peer this few ticks short of the end of its window counts as waiting there.
const WINDOW_SLACK: u32 = 3;
/// How long the room goes on copying a seat's inputs to a peer that has missed them.
const COPYING: Duration = Duration::from_secs(10);
const COPY_INTERVAL: Duration = Duration::from_millis(50);
/// No peer is further than this many ticks from the last input that it has of another.
const REACH: u32 = (MAX_WINDOW + MAX_DELAY) as u32 + 1;

impl<G: Game> Epochs<G> {
    /// Charges the time since the last look to every peer that was free to make inputs.
    pub(super) fn charge_peers(&mut self, roster: &Roster, now: Duration) {
        let reach = self.timing.reach() - WINDOW_SLACK;
        for index in 0..self.peers.len() {
            let peer = &self.peers[index];
            // What the room had this long ago has reached the peer, and its answer is back.
            let then = now.saturating_sub(roster.rtt(peer.seat) + BATCHING);
            let others = self.peers.iter().filter(|other| other.seat != peer.seat);
            let known = others.map(|other| other.end_at(then)).min();
            if known.is_none_or(|known| peer.inputs.end() < known + reach) {
                self.peers[index].charge(now - self.looked);
            }
        }
    }

    /// Drops the peers that have not kept the pace, if anyone is the worse for it.
    pub(super) fn drop_laggards(&mut self, roster: &mut Roster, now: Duration) {
        let listening = self.peers.iter().filter(|peer| now < peer.heard + PATIENCE);
        let missed: Vec<Seat> = listening.flat_map(|peer| peer.missing.iter().copied()).collect();
        let furthest = self.peers.iter().map(|peer| peer.inputs.end()).max().unwrap_or_default();
        // A player on probation can only show their pace on a log that grows.
        let awaited = self.probations.iter().any(|probation| probation.is_asking(now));
        for index in 0..self.peers.len() {
            let seat = self.peers[index].seat;
            let patience = self.patience(seat, roster, now);
            let peer = &mut self.peers[index];
            let failure = peer.failure(patience, now);
            let end = peer.inputs.end();
            let holds_up_result = furthest == G::MAX_TICK && end < G::MAX_TICK;
            let far_behind = awaited || holds_up_result || furthest.since(end) > UPLOAD_LAG;
            let lagging = failure.is_some() && far_behind;
            peer.lagging_since = lagging.then(|| peer.lagging_since.unwrap_or(now));

            let holds_up_room = peer.lagging_since.is_some_and(|since| now > since + UPLOAD_GRACE);
            let holds_up_peers = missed.contains(&seat);
            let exit = match roster.presence(seat) {
                Some(Presence::Gone) => Some(Exit::Known),
                _ => failure,
            };
            if let Some(exit) = exit.filter(|_| holds_up_peers || holds_up_room) {
                self.drop_peer(seat, exit, now);
                roster.lapse(seat);
            }
        }
    }

    /// Drops the peers that have not answered a stop in time, and says whether none is left to.
    pub(super) fn all_answered(
        &mut self,
        asked: Duration,
        roster: &mut Roster,
        now: Duration,
    ) -> bool {
        let is_playing =
            |peer: &&EpochPeer<G>| matches!(peer.participation, Participation::Playing);
        let unanswered = self.peers.iter().filter(is_playing).map(|peer| (peer.seat, peer.heard));
        for (seat, heard) in Vec::from_iter(unanswered) {
            // A peer that dawdles at every stop gets less time at each.
            let patience = self.patience(seat, roster, now);
            let left = patience.saturating_sub(self.dawdled[seat.index()]);
            let allowed = left.max(roster.rtt(seat) + BATCHING);
            if !roster.is_here(seat) {
                self.drop_peer(seat, Exit::Known, now);
            } else if now > (asked + allowed).min(heard + patience) {
                self.drop_peer(seat, Exit::Silent, now);
                roster.lapse(seat);
            }
        }
        !self.peers.iter().any(|peer| is_playing(&peer))
    }

    /// The peer in `seat` has taken this long to answer a stop.
    pub(super) fn answered_after(&mut self, seat: Seat, taken: Duration, roster: &Roster) {
        let dawdled = &mut self.dawdled[seat.index()];
        match taken.checked_sub(roster.rtt(seat) + BATCHING) {
            Some(late) => *dawdled += late,
            None => *dawdled /= 2,
        }
    }

    /// Sends the room's copy of inputs to those who miss them, after a batch from `seat`. So a peer
    /// that starves another of inputs does not slow it down, and cannot get it dropped.
    pub(super) fn copy_inputs(
        &mut self,
        seat: Seat,
        grew: bool,
        log_end: Tick,
        members: &mut Members<G>,
        now: Duration,
    ) {
        let Some(index) = self.peers.iter().position(|peer| peer.seat == seat) else { return };
        let answers = now >= self.peers[index].next_copy;
        if answers {
            self.peers[index].next_copy = now + COPY_INTERVAL;
        }
        let sender = &self.peers[index];
        let mut copy = |of: &EpochPeer<G>, to: &EpochPeer<G>, from: Tick| {
            let inputs = of.inputs.span(from.max(self.start), to.inputs.end() + REACH);
            members.send_to_seat(to.seat, MissingInputs { seat: of.seat, inputs });
        };
        for other in self.peers.iter().filter(|other| other.seat != seat) {
            if answers && sender.missing.contains(&other.seat) {
                self.copying_until[seat.index()][other.seat.index()] = now + COPYING;
                // After a repair it has them only as far as the log went then.
                copy(other, sender, (sender.inputs.end() - REACH).min(log_end - UPLOAD_LAG));
            }
            if grew && now < self.copying_until[other.seat.index()][seat.index()] {
                copy(sender, other, other.inputs.end() - REACH);
            }
        }
    }

    fn patience(&self, seat: Seat, roster: &Roster, now: Duration) -> Duration {
        let earned = FIRST_ALLOWANCE + self.probations[seat.index()].stint(now) / 4;
        PATIENCE + (roster.rtt(seat) * 2).min(earned)
    }
}
