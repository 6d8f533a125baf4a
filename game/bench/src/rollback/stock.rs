//! The usual way to roll back physics in Bevy: `bevy_rapier3d` at its default solver settings, with
//! its contexts serialised and hashed on every tick, and deserialised to restore.

use std::{collections::VecDeque, hash::Hasher, hint::black_box};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use kickback_sim::{Part, Pose, Role, Shape, TICK, View};

/// As in the game's own pile.
const GRAVITY: f32 = 22.0;
const MASS: f32 = 4.0;
const FRICTION: f32 = 0.6;

type Contexts =
    (RapierContextSimulation, RapierRigidBodySet, RapierContextColliders, RapierContextJoints);

pub struct Stock {
    app: App,
    context: Entity,
    /// The last `depth` ticks, oldest first.
    saves: VecDeque<Vec<u8>>,
    depth: u32,
}

impl Stock {
    /// Builds the scene of a pile at tick 0, and runs it up to its first rollback.
    pub fn new(pile: &View, warm_up: u32, depth: u32) -> anyhow::Result<Stock> {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            RapierPhysicsPlugin::<NoUserData>::default(),
        ))
        .insert_resource(TimestepMode::Fixed { dt: TICK.as_secs_f32(), substeps: 1 });
        app.finish();
        app.update();
        let world = app.world_mut();
        let (context, mut configuration) =
            world.query::<(Entity, &mut RapierConfiguration)>().single_mut(world)?;
        configuration.gravity = Vec3::NEG_Y * GRAVITY;

        // Walls are trim on the barriers, and nobody plays.
        for (part, pose) in pile.scene.fixed.iter().filter(|(part, _)| part.role != Role::Wall) {
            world.spawn(solid(part, pose));
        }
        for (part, body) in pile.scene.moving.iter().zip(&pile.bodies) {
            let solid = solid(part, &body.pose);
            match part.role {
                Role::Player(_) => continue,
                Role::Wall => world.spawn((
                    solid,
                    RigidBody::KinematicVelocityBased,
                    Velocity::angular(body.spin.into()),
                )),
                _ => world.spawn((solid, RigidBody::Dynamic, ColliderMassProperties::Mass(MASS))),
            };
        }
        (0..warm_up).for_each(|_| app.update());
        let mut stock = Stock { app, context, saves: VecDeque::new(), depth };
        stock.simulate()?;
        Ok(stock)
    }

    /// Restores the oldest save, and ends one tick further than before.
    pub fn roll_back(&mut self) -> anyhow::Result<()> {
        let (simulation, bodies, colliders, joints): Contexts =
            bincode::deserialize(&self.saves[0])?;
        // Field by field, since the maps from entities to handles are not serialised.
        let mut context = self.app.world_mut().entity_mut(self.context);
        let (mut live_simulation, mut live_bodies, mut live_colliders, mut live_joints) =
            context.get_components_mut::<(
                &mut RapierContextSimulation,
                &mut RapierRigidBodySet,
                &mut RapierContextColliders,
                &mut RapierContextJoints,
            )>()?;
        live_simulation.islands = simulation.islands;
        live_simulation.broad_phase = simulation.broad_phase;
        live_simulation.narrow_phase = simulation.narrow_phase;
        live_simulation.ccd_solver = simulation.ccd_solver;
        live_bodies.bodies = bodies.bodies;
        live_colliders.colliders = colliders.colliders;
        live_joints.impulse_joints = joints.impulse_joints;
        live_joints.multibody_joints = joints.multibody_joints;
        self.simulate()
    }

    pub fn awake_bodies(&self) -> usize {
        let simulation = self.app.world().get::<RapierContextSimulation>(self.context);
        simulation.map_or(0, |simulation| simulation.islands.active_bodies().count())
    }

    fn simulate(&mut self) -> anyhow::Result<()> {
        self.saves.clear();
        for _ in 0..self.depth {
            self.app.update();
            let contexts = self.app.world().entity(self.context).components::<(
                &RapierContextSimulation,
                &RapierRigidBodySet,
                &RapierContextColliders,
                &RapierContextJoints,
            )>();
            let save = bincode::serialize(&contexts)?;
            let mut hasher = bevy_ggrs::checksum_hasher();
            hasher.write(&save);
            black_box(hasher.finish());
            self.saves.push_back(save);
        }
        Ok(())
    }
}

fn solid(part: &Part, pose: &Pose) -> impl Bundle + use<> {
    let collider = match part.shape {
        Shape::Ball(radius) => Collider::ball(radius),
        Shape::Cuboid([x, y, z]) => Collider::cuboid(x, y, z),
        Shape::Capsule { half_height, radius } => Collider::capsule_y(half_height, radius),
    };
    let transform = Transform::from_translation(pose.position.into())
        .with_rotation(Quat::from_array(pose.rotation));
    (collider, transform, Friction::coefficient(FRICTION))
}
