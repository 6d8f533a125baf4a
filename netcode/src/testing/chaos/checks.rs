//! What must hold after a chaos run.

use kickback_protocol::{Game, GameExt, Seat, Tick};

use super::{Ending, Plant, Press, Storm, secs};
use crate::Stage;

impl<G: Game> Storm<G> {
    pub(super) fn check(&mut self) -> Ending {
        // Who never got in, because the first connection timed out, was told so and is not playing.
        let living: Vec<_> = self
            .living()
            .into_iter()
            .filter(|&p| self.lab.peers[p].client.match_start().is_some() && self.is_honest(p))
            .collect();
        let before = self.lab.log().end();
        self.lab.run(secs(3));
        self.check_verdicts();
        G::seats().for_each(|seat| self.check_presses(seat));
        if !self.lab.server.room().census().playing {
            self.lab.run_to_the_true_result(living[0]);
            self.lab.assert_agree(living);
            return Ending::Over;
        }
        let lab = &self.lab;
        let equivocated = self.plants.contains(&Some(Plant::Equivocation));
        let nearly_all = 3 * G::TICKS_PER_SECOND * 8 / 9;
        assert!(
            lab.log().end().since(before) > nearly_all,
            "play did not resume: {}",
            lab.describe()
        );
        lab.assert_agree(living.iter().copied());

        for (index, peer) in living.into_iter().map(|index| (index, &lab.peers[index])) {
            assert_eq!(peer.client.stage(), Stage::Playing, "peer {index}: {}", lab.describe());
            let Some(seat) = peer.client.seat() else { continue };
            assert!(lab.controls(index), "peer {index} has no control: {}", lab.describe());
            // What a peer confirmed on a liar's word is rightly undone.
            for &(from, to) in peer.undone.iter().filter(|_| !equivocated) {
                let dropped = lab
                    .control(seat)
                    .iter()
                    .any(|&(tick, _)| tick > Tick(0) && tick >= to && tick <= from + 60);
                assert!(
                    dropped,
                    "peer {index} stayed, but went back from {from} to {to}: {}",
                    lab.describe()
                );
            }
        }
        Ending::Playing
    }

    fn check_verdicts(&mut self) {
        if self.plants.iter().all(Option::is_none) {
            assert_eq!(
                self.lab.server.divergences(),
                0,
                "honest peers went out of sync: {}",
                self.lab.describe()
            );
        }
        for index in 0..self.plants.len() {
            let peer = &mut self.lab.peers[index];
            let unseated = peer.unseated;
            assert_eq!(peer.client.report().restarts, 0);
            assert!(!(unseated && self.is_honest(index)), "peer {index}: {}", self.lab.describe());
            if matches!(self.plants[index], Some(Plant::Drift | Plant::FalseResult)) {
                let escaped = self.living().contains(&index) && self.lab.controls(index);
                assert!(!escaped, "peer {index} is wrong, and plays on: {}", self.lab.describe());
            }
        }
    }

    /// No press is in the log more often than it was made, and none that counts is missing.
    fn check_presses(&self, seat: Seat) {
        let (lab, control) = (&self.lab, self.lab.control(seat));
        // A press counts if its player had the seat, and kept it for longer than any disturbance.
        let counts = |press: &&Press<G>| {
            let later = press.tick + 10 * G::TICKS_PER_SECOND;
            let last_change = control.iter().rfind(|change| change.0 < later);
            let had_seat = last_change.is_some_and(|&(tick, taken)| taken && tick < press.tick);
            press.live && had_seat && lab.peers[press.peer].tick() > later
        };
        let one_shot = |(_, input)| G::with_press(G::Input::default(), input);
        let logged: Vec<G::Input> = lab.presses(seat).into_iter().map(one_shot).collect();
        let made: Vec<_> = self.presses.iter().filter(|press| press.seat == seat).collect();
        for input in made.iter().map(|press| press.input).chain(logged.iter().copied()) {
            let alike = || made.iter().copied().filter(|press| press.input == input);
            let times = logged.iter().filter(|&&other| other == input).count();
            let expected = alike().filter(counts).count()..=alike().count();
            assert!(
                expected.contains(&times),
                "seat {seat} has {input:?} in the log {times} times, not {expected:?}, from {:?}: {}",
                Vec::from_iter(alike().map(|press| (press.peer, press.tick))),
                lab.describe()
            );
        }
    }
}
