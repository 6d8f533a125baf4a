//! Poses as corrections to a guess: that each body moves as it did in the tick before. A body at
//! rest then costs nothing, and one in flight a few bits.

use std::array::from_fn;

use super::v1::{Pose, Scene};
use crate::Error;

/// Follows the bodies through one segment. Sums wrap, so any numbers decode to something.
pub struct Motion {
    /// Each body's pose, and its step from the pose before.
    bodies: Vec<(Pose, Pose)>,
    /// The first frame jumps from the scene's poses, which says nothing of how bodies move.
    started: bool,
}

impl Motion {
    pub fn new(scene: &Scene) -> Motion {
        let bodies = scene.moving.iter().map(|&(_, _, pose)| (pose, [0; 7])).collect();
        Motion { bodies, started: false }
    }

    /// The moves that lead to `poses`.
    pub fn encode(&mut self, poses: impl Iterator<Item = Pose>) -> Vec<(u16, Pose)> {
        let (mut moves, mut skipped) = (Vec::new(), 0);
        for ((pose, step), next) in self.bodies.iter_mut().zip(poses) {
            let change = from_fn(|i| next[i].wrapping_sub(pose[i]).wrapping_sub(step[i]));
            if change == [0; 7] {
                skipped += 1;
            } else {
                moves.push((std::mem::take(&mut skipped), change));
            }
        }
        self.advance(&moves).expect("the moves name bodies that exist");
        moves
    }

    /// The poses that `moves` lead to.
    pub fn decode(&mut self, moves: &[(u16, Pose)]) -> Result<Vec<Pose>, Error> {
        self.advance(moves).ok_or(Error::Damaged("a body is not in the scene"))?;
        Ok(self.bodies.iter().map(|body| body.0).collect())
    }

    fn advance(&mut self, moves: &[(u16, Pose)]) -> Option<()> {
        let mut bodies = self.bodies.iter_mut();
        for (skipped, change) in moves {
            let (_, step) = bodies.nth(usize::from(*skipped))?;
            *step = add(step, change);
        }
        for (pose, step) in &mut self.bodies {
            *pose = add(pose, step);
            if !self.started {
                *step = [0; 7];
            }
        }
        self.started = true;
        Some(())
    }
}

fn add(a: &Pose, b: &Pose) -> Pose {
    from_fn(|i| a[i].wrapping_add(b[i]))
}
