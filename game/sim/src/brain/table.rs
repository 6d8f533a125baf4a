//! Tactics on the table: launch at the ball that is easiest to cut toward the goal.

use rapier3d::glamx::Vec2;

use super::{Plan, Sight, toward};
use crate::{Character, Team, tuning::*};

/// The cosine of the thinnest cut worth trying.
const THINNEST_CUT: f32 = 0.45;
/// How much of that cosine a metre of distance costs a shot.
const COST_PER_METRE: f32 = 0.03;
/// With no shot, it goes this many metres behind a ball.
const RUN_UP: f32 = 2.0;

pub fn plan(sight: &Sight, character: &Character) -> Plan {
    let team = Team::of(character.seat);
    let me = sight.mark(team, character.body).at;
    let half = Vec2::from(sight.scene.half_size);
    let balls = (0..sight.scene.balls()).map(|index| sight.mark(team, index).at);
    // Pocketed balls are on the shelves, outside the table.
    let shots = balls.filter(|ball| ball.y.abs() < half.y).map(|ball| {
        let path = toward(ball, sight.target() + Vec2::X * TABLE_BALL_RADIUS * 2.0);
        let contact = ball - path * (TABLE_BALL_RADIUS + CUE_BALL_RADIUS);
        let cut = toward(me, contact).dot(path);
        let length = me.distance(ball) + ball.distance(sight.target());
        (cut - length * COST_PER_METRE, cut, contact, path)
    });
    let Some((_, cut, contact, path)) = shots.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Plan::default();
    };
    let spot = if cut > THINNEST_CUT { contact } else { contact - path * RUN_UP };
    let aim = toward(me, spot.clamp(-half, half));
    Plan { run: aim, kick: Some(aim), jump: false }
}
