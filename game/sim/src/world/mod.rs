//! The world and its one step.

mod lineup;
mod play;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kickback_protocol::{Hex64, Tick};
use rapier3d::math::Vector;
use serde::Serialize;

use crate::{
    Body, Character, Effect, Fault, Phase, SEAT_COUNT, Scene, Settings, Status, Step, Summary,
    View,
    arena::{self, Layout},
    dice::{Dice, Stream},
    difference::{NamedFields, body_name},
    fault::Planted,
    physics::Physics,
    player::Player,
    scorekeeper::Scorekeeper,
};

/// A match at one tick. A snapshot is a clone.
#[derive(Clone)]
pub struct World {
    setup: Arc<Setup>,
    rules: Rules,
    physics: Physics,
    /// What happened in the last step. Nothing depends on it.
    effects: Vec<Effect>,
    fault: Option<Planted>,
}

/// What follows from the settings alone, and never changes.
struct Setup {
    settings: Settings,
    scene: Arc<Scene>,
    /// How many balls there are; the characters' bodies follow them.
    balls: usize,
    /// The physics at every kick-off, before the players line up.
    physics: Physics,
}

/// All state besides the physics. Whatever is added here is in every snapshot and in the hash.
#[derive(Clone, Serialize)]
struct Rules {
    tick: Tick,
    scorekeeper: Scorekeeper,
    players: [Option<Player>; SEAT_COUNT],
    dice: Dice,
}

impl World {
    /// The world at tick 0, with every seat empty.
    pub fn new(settings: Settings) -> World {
        let layout = Layout::new(settings.arena, settings.seed);
        let mut physics = Physics::new(&layout);
        physics.settle();
        World::build(settings, layout.scene, physics)
    }

    /// For benchmarks: a bin with this many crates and balls, dropped in at tick 0. The last of
    /// [`Scene::moving`] is a kinematic paddle that stirs them, in [`World::step_bare`] too.
    pub fn pile(bodies: usize, seed: u64) -> World {
        let layout = arena::pile(bodies, seed);
        let physics = Physics::new(&layout);
        World::build(Settings::new(layout.scene.arena, seed), layout.scene, physics)
    }

    fn build(settings: Settings, scene: Scene, physics: Physics) -> World {
        let (balls, scene) = (scene.balls(), Arc::new(scene));
        let setup = Arc::new(Setup { settings, scene, balls, physics: physics.clone() });
        let rules = Rules::new(settings, Tick(0), [0; 2], 0);
        World { setup, rules, physics, effects: Vec::new(), fault: None }
    }

    /// Applies one entry of the log, whatever it holds.
    pub fn step(&mut self, step: &Step) {
        self.effects.clear();
        self.apply_events(&step.events);
        self.move_players(std::array::from_fn(|seat| step.inputs[seat]));
        if let Some(fault) = &self.fault {
            fault.act(&mut self.physics);
        }
        self.move_bodies();
        self.rules.tick = self.rules.tick + 1;
        self.watch_balls();
        if self.rules.scorekeeper.advance(self.rules.tick) {
            self.kick_off();
        }
    }

    /// For benchmarks: rapier's step with no rules around it.
    pub fn step_bare(&mut self) {
        self.physics.step();
    }

    /// The number of ticks simulated.
    pub fn tick(&self) -> Tick {
        self.rules.tick
    }

    /// Covers every body's pose and velocities, the rules' and bots' state, and all random numbers.
    pub fn hash(&self) -> Hex64 {
        let states = self.physics.states();
        let mut bytes = Vec::with_capacity(states.len() * size_of::<Body>() + 1024);
        for body in states {
            // Adding zero turns -0 into 0: platforms may pick either as the larger of the two.
            let numbers = body.numbers().map(|number| (number + 0.0).to_le_bytes());
            bytes.extend_from_slice(numbers.as_flattened());
        }
        let bytes = postcard::to_extend(&self.rules, bytes).expect("plain data always encodes");
        Hex64(xxhash_rust::xxh3::xxh3_64(&bytes))
    }

    /// What players report to the room.
    pub fn summary(&self) -> Summary {
        let status = &self.rules.scorekeeper.status;
        let over = status.phase == Phase::Over;
        Summary { hash: self.hash(), score: status.score, clock: status.clock, over }
    }

    /// The scoreboard.
    pub fn status(&self) -> &Status {
        &self.rules.scorekeeper.status
    }

    /// All that the hash covers, with each body under the name that a desync report gives it.
    pub(crate) fn named_fields(&self) -> impl Serialize {
        let bodies = self.physics.states().zip(&self.setup.scene.moving).enumerate();
        let bodies = bodies.map(|(index, (body, part))| (body_name(index, part.role), body));
        NamedFields { bodies: bodies.collect(), rules: &self.rules }
    }

    /// The world as plain data.
    pub fn view(&self) -> View {
        View {
            tick: self.rules.tick,
            scene: self.setup.scene.clone(),
            bodies: self.physics.states().collect(),
            characters: self.rules.characters(),
            status: self.rules.scorekeeper.status.clone(),
            effects: self.effects.clone(),
        }
    }

    /// How many pairs of shapes touch.
    pub fn contacts(&self) -> usize {
        self.physics.contacts()
    }

    /// How many bodies the physics is moving.
    pub fn awake_bodies(&self) -> usize {
        self.physics.awake().count()
    }

    /// Plants a determinism bug in this world and its later snapshots, for SyncTest to find.
    pub fn plant(&mut self, fault: Fault) {
        self.fault = Some(Planted::new(fault));
    }

    /// Moves the ball a centimetre and loses a random number, so that not even a kick-off brings
    /// this world back in line with the others.
    pub fn corrupt(&mut self) {
        let ball = self.physics.body_mut(0);
        ball.set_translation(ball.translation() + Vector::Z * 0.01, ball.is_enabled());
        self.rules.dice.below(1);
    }
}

impl Rules {
    fn new(settings: Settings, tick: Tick, score: [u8; 2], clock: u32) -> Rules {
        let scorekeeper = Scorekeeper::new(settings, score, clock);
        let dice = Dice::new(settings.seed, Stream::Rules);
        Rules { tick, scorekeeper, players: Default::default(), dice }
    }

    fn characters(&self) -> Vec<Character> {
        self.players.iter().flatten().map(Player::character).collect()
    }
}
