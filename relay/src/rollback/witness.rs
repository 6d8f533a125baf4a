//! Takes a peer's inputs from the other peers when they are late at the room.
//!
//! Peers confirm ticks on each other's packets, ahead of the room's log. A peer that kept those
//! inputs from the room could watch what came of them, and then upload others. So the room asks the
//! witnesses as soon as its log is a prediction window behind. The same lets a peer without a socket
//! play on, and keeps the last inputs of one that drops out.

use std::time::Duration;

use kickback_protocol::{Contradicted, EpochReport, Game, ReportWanted, Seat};

use super::{EpochPhase, Epochs};
use crate::members::Members;

impl<G: Game> Epochs<G> {
    /// Asks the peer in `seat` for a report, if it is well ahead of another peer's uploads.
    pub(super) fn call_witness(&self, seat: Seat, members: &mut Members<G>) {
        let Some(witness) = self.peers.iter().find(|peer| peer.seat == seat) else { return };
        let others = self.peers.iter().filter(|peer| !peer.false_witnesses.contains(&seat));
        let Some(hindmost) = others.map(|peer| peer.inputs.end()).min() else { return };
        let lead = witness.inputs.end().since(hindmost);
        if self.phase == EpochPhase::Running && lead > self.timing.window.into() {
            members.send_to_seat(seat, ReportWanted { from: hindmost });
        }
    }

    /// Adds what the peer in `witness` has had from the others, and tells it whose packets were false.
    pub fn hear_witness(
        &mut self,
        witness: Seat,
        report: &EpochReport<G>,
        members: &mut Members<G>,
        now: Duration,
    ) {
        let limit = self.upload_limit(now);
        if self.playing_peer(witness, report.epoch).is_none() {
            return;
        }
        for peer in self.peers.iter_mut().filter(|peer| peer.seat != witness) {
            let span = report.witnessed.iter().find(|(seat, _)| *seat == peer.seat);
            let seal = report.seals.iter().find(|(seat, _)| *seat == peer.seat);
            if let Some(((_, span), (_, seal))) = span.zip(seal)
                && !peer.false_witnesses.contains(&witness)
                && !peer.add_witnessed(span, *seal, limit, now)
            {
                peer.false_witnesses.push(witness);
                members.send_to_seat(witness, Contradicted { seat: peer.seat });
            }
        }
    }
}
