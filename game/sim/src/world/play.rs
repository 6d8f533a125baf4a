//! The parts of a step: players act, bodies move, and the scorekeeper watches the balls.

use rapier3d::math::Vector;

use super::World;
use crate::{
    Arena, Effect, EffectKind, Input, Phase, SEAT_COUNT, Shape, Team, arena::shelf, brain::Sight,
    player::Moves, tuning::*,
};

/// A body this many metres outside the enclosure is lost, and comes back.
const LOST_MARGIN: f32 = 1.0;
/// It drops onto its starting place from this many metres.
const RETURN_HEIGHT: f32 = 3.0;

impl World {
    pub(super) fn move_players(&mut self, mut inputs: [Input; SEAT_COUNT]) {
        self.ask_bots(&mut inputs);
        let moves = match (self.rules.scorekeeper.status.phase, self.setup.settings.arena) {
            (Phase::KickOff(_), _) => Moves::Waiting,
            (_, Arena::Table) => Moves::Rolling,
            _ => Moves::OnFoot,
        };
        let (mut aims, mut kicks) = (Vector::ZERO, 0.0);
        let position = self.physics.body(0).translation().into();
        for player in self.rules.players.iter_mut().flatten() {
            let input = inputs[player.seat.index()];
            if let Some(aim) = player.act(input, moves, &mut self.physics, &mut self.effects) {
                (aims, kicks) = (aims + aim, kicks + 1.0);
                self.rules.scorekeeper.touch(player.seat, self.rules.tick);
                let kind = EffectKind::Kick(player.seat);
                self.effects.push(Effect { kind, position, strength: 1.0 });
            }
        }
        if kicks > 0.0 {
            // The ball forgets how it moved, so it goes exactly where it was aimed. Kicks in the
            // same tick count alike, and opposed ones send it upward.
            let level = aims / kicks * KICK_SPEED;
            let lift = KICK_LIFT + (KICK_SPEED - level.length()) * CLASH_LIFT;
            let ball = self.physics.body_mut(0);
            ball.set_linvel(level.with_y(lift), true);
            ball.set_angvel(Vector::Y.cross(level) / BALL_RADIUS * KICK_TOPSPIN, true);
        }
    }

    fn ask_bots(&mut self, inputs: &mut [Input; SEAT_COUNT]) {
        if self.rules.players.iter().flatten().all(|player| player.brain.is_none()) {
            return;
        }
        let sight = Sight {
            tick: self.rules.tick,
            phase: self.rules.scorekeeper.status.phase,
            scene: &self.setup.scene,
            characters: &self.rules.characters(),
            body: &|index| self.physics.state(index),
        };
        for player in self.rules.players.iter_mut().flatten() {
            if let Some(brain) = &mut player.brain {
                inputs[player.seat.index()] = brain.decide(&sight);
            }
        }
    }

    /// Steps the physics, notes hard hits, and brings back whatever left the arena.
    pub(super) fn move_bodies(&mut self) {
        let mut before = Vec::with_capacity(self.setup.scene.moving.len());
        before.extend(self.physics.awake().map(|(index, body)| (index, body.linvel())));
        let mut lost = self.physics.step();

        let scene = &self.setup.scene;
        let length = scene.half_size[0] + scene.goal_size.map_or(0.0, |size| size[2]);
        let bounds = Vector::new(length, MAX_HEIGHT / 2.0, scene.half_size[1]) + LOST_MARGIN;
        let characters = self.setup.balls..self.setup.balls + SEAT_COUNT;
        let mut impacts = 0;
        for (index, velocity) in before {
            let body = self.physics.body(index);
            let position = body.translation();
            if !(position - Vector::Y * MAX_HEIGHT / 2.0).abs().cmplt(bounds).all() {
                lost.push(index);
            } else if impacts < MAX_IMPACTS
                && let Some(strength) =
                    Effect::strength(body.linvel().distance(velocity), IMPACT_SPEEDS)
                // A character's landings have an effect of their own.
                && (!characters.contains(&index) || scene.arena == Arena::Table)
            {
                impacts += 1;
                let kind = EffectKind::Impact(index as u16);
                self.effects.push(Effect { kind, position: position.into(), strength });
            }
        }
        for index in lost {
            let home = self.setup.physics.body(index).translation();
            self.physics.place(index, home.with_y(RETURN_HEIGHT), true);
        }
    }

    /// Notes who touches a ball, and awards a goal for each that is wholly over a line.
    pub(super) fn watch_balls(&mut self) {
        let (scene, scorekeeper) = (&self.setup.scene, &mut self.rules.scorekeeper);
        for player in self.rules.players.iter().flatten() {
            let mut others = self.physics.touching(player.body).filter_map(|(other, _)| other);
            if others.any(|other| other < self.setup.balls) {
                scorekeeper.touch(player.seat, self.rules.tick);
            }
        }
        for ball in 0..self.setup.balls {
            let position = self.physics.body(ball).translation();
            let Shape::Ball(radius) = scene.moving[ball].shape else { continue };
            if scorekeeper.is_playing() && position.x.abs() > scene.half_size[0] + radius {
                let team = if position.x > 0.0 { Team::Blue } else { Team::Orange };
                scorekeeper.award(team, self.rules.tick);
                let kind = EffectKind::Goal(team);
                self.effects.push(Effect { kind, position: position.into(), strength: 1.0 });
                if scene.arena == Arena::Table {
                    self.physics.place(
                        ball,
                        shelf(team, scorekeeper.status.score[team.index()]),
                        false,
                    );
                }
            }
        }
    }
}
