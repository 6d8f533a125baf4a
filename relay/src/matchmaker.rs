//! Quick match: pairs waiting players and gives them a fresh room code.

use kickback_protocol::{Hex64, MatchmakingRequest, Mode, RoomCode};
use rand::{RngCore, SeedableRng, rngs::StdRng};

use crate::ConnId;

/// The players who wait for an opponent: at most one for each mode and fingerprint.
pub struct Matchmaker {
    waiting: Vec<(ConnId, Mode, Option<Hex64>)>,
    random: StdRng,
}

impl Matchmaker {
    /// `entropy` must come from the operating system, or codes could be guessed.
    pub fn new(entropy: [u8; 32]) -> Matchmaker {
        Matchmaker { waiting: Vec::new(), random: StdRng::from_seed(entropy) }
    }

    /// Pairs `conn` with someone who waits, or else lets it wait.
    pub fn join(
        &mut self,
        conn: ConnId,
        request: &MatchmakingRequest,
    ) -> Option<(RoomCode, [ConnId; 2])> {
        self.leave(conn);
        let fits = |&(_, mode, fingerprint): &(ConnId, Mode, Option<Hex64>)| {
            mode == request.options.mode && same_rules(fingerprint, request.fingerprint)
        };
        let Some(place) = self.waiting.iter().position(fits) else {
            self.waiting.push((conn, request.options.mode, request.fingerprint));
            return None;
        };
        Some((RoomCode::generate(self.random.next_u64()), [self.waiting.remove(place).0, conn]))
    }

    /// Stops `conn` waiting.
    pub fn leave(&mut self, conn: ConnId) {
        self.waiting.retain(|waiting| waiting.0 != conn);
    }
}

/// A client without a fingerprint runs no simulation, so it cannot disagree with anyone.
pub(crate) fn same_rules(a: Option<Hex64>, b: Option<Hex64>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}
