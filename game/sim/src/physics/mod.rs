//! The rapier world, built from an arena, with its bodies in the order of [`Scene::moving`].
//!
//! [`Scene::moving`]: crate::Scene::moving

#[cfg(test)]
mod tests;

use std::{cell::RefCell, sync::Arc};

use rapier3d::prelude::{
    BroadPhaseBvh, CCDSolver, CoefficientCombineRule, ColliderBuilder, ColliderSet,
    ImpulseJointSet, IntegrationParameters, IslandManager, MultibodyJointSet, NarrowPhase,
    PhysicsPipeline, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodySet, Rotation,
    SharedShape, SoftBodySet, Vector,
};

use crate::{Body, Part, Pose, Role, Shape, arena::Layout, tuning::*};

/// All of rapier's state. Contacts are state too: a world rebuilt from poses alone would jolt.
#[derive(Clone, Default)]
pub struct Physics {
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    joints: ImpulseJointSet,
    handles: Arc<[RigidBodyHandle]>,
}

/// What rapier needs for a step besides [`Physics`]: buffers, and sets that this game leaves empty.
///
/// All the worlds of a thread share one, so a restored world finds its buffers allocated. No
/// snapshot holds it, so nothing may ever be put in its sets.
#[derive(Default)]
struct Workspace {
    pipeline: PhysicsPipeline,
    multibodies: MultibodyJointSet,
    soft_bodies: SoftBodySet,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Physics {
    /// Everything in its starting place, with no character present.
    pub fn new(layout: &Layout) -> Physics {
        let mut physics = Physics::default();
        for (part, pose) in layout.scene.fixed.iter().filter(|(part, _)| is_solid(part)) {
            let collider = ColliderBuilder::new(shape(part.shape)).position(isometry(*pose));
            physics.colliders.insert(collider.friction(0.6).user_data(u128::MAX));
        }
        let moving = layout.scene.moving.iter().zip(&layout.starts).enumerate();
        let handles = moving.map(|(index, (part, start))| physics.insert(index, part, start));
        physics.handles = handles.collect();
        physics
    }

    fn insert(&mut self, index: usize, part: &Part, start: &Body) -> RigidBodyHandle {
        let dynamic = RigidBodyBuilder::dynamic();
        let (body, material) = match (part.role, part.shape) {
            (Role::Player(_), Shape::Ball(_)) => (dynamic.enabled(false), CUE_BALL),
            (Role::Player(_), _) => (dynamic.enabled(false).lock_rotations(), CHARACTER),
            (Role::Ball, _) => (dynamic, BALL),
            (Role::TableBall(_), _) => (dynamic, TABLE_BALL),
            (Role::Crate, _) => (dynamic, CRATE),
            _ => (RigidBodyBuilder::kinematic_velocity_based(), CRATE),
        };
        let mut body = body
            .pose(isometry(start.pose))
            .angvel(start.spin.into())
            .linear_damping(material.drag)
            .angular_damping(material.spin_drag)
            // Balls and cubes have the same inertia about every axis, so there are none to compute.
            .gyroscopic_forces_enabled(false)
            .user_data(index as u128)
            .build();
        body.activation_mut().normalized_linear_threshold = SLEEP_SPEED;
        body.activation_mut().time_until_sleep = SLEEP_SECONDS;
        // One primitive a body: for anything else rapier finds the inertia with the platform's
        // trigonometry.
        let collider = ColliderBuilder::new(shape(part.shape))
            .mass(material.mass)
            .friction(material.friction)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(material.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(index as u128);
        let handle = self.bodies.insert(body);
        self.colliders.insert_with_parent(collider, handle, &mut self.bodies);
        handle
    }

    /// Steps until everything sleeps, so that no kick-off has to pay for that.
    pub fn settle(&mut self) {
        for _ in 0..SETTLING_TICKS {
            self.step();
        }
    }

    /// Returns the bodies that rapier took out of the world because they were not finite.
    pub fn step(&mut self) -> Vec<usize> {
        if self.joints.is_empty() {
            WORKSPACE.with_borrow_mut(|workspace| self.step_in(workspace))
        } else {
            // A pipeline keeps its joint constraints for as long as two counters in the world stay
            // the same. A restored world, or another one, can have the same counters with other
            // joints or bodies awake, and would be solved with constraints that are not its own.
            self.step_in(&mut Workspace::default())
        }
    }

    fn step_in(&mut self, workspace: &mut Workspace) -> Vec<usize> {
        let parameters = IntegrationParameters {
            dt: TICK_SECONDS,
            num_solver_iterations: SOLVER_SUBSTEPS,
            normalized_contact_recycle_distance: CONTACT_REUSE,
            // It only serves meshes and compound shapes.
            contact_clustering: false,
            normalized_max_linear_velocity: TOP_SPEED,
            ..IntegrationParameters::default()
        };
        workspace.pipeline.step(
            Vector::NEG_Y * GRAVITY,
            &parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut workspace.multibodies,
            &mut workspace.soft_bodies,
            // A kept one would remember the fixed colliders of whichever world it last saw.
            &mut CCDSolver::new(),
            &(),
            &(),
        );
        let broken = workspace.pipeline.quarantine().bodies().iter();
        broken.map(|&handle| self.bodies[handle].user_data as usize).collect()
    }

    pub fn body(&self, index: usize) -> &RigidBody {
        &self.bodies[self.handles[index]]
    }

    pub fn body_mut(&mut self, index: usize) -> &mut RigidBody {
        &mut self.bodies[self.handles[index]]
    }

    /// A body's exact state.
    pub fn state(&self, index: usize) -> Body {
        let body = self.body(index);
        let pose = Pose::new(body.translation(), *body.rotation());
        Body { pose, velocity: body.linvel().into(), spin: body.angvel().into() }
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = Body> {
        (0..self.handles.len()).map(|index| self.state(index))
    }

    /// Puts a body at rest at `position`, in the world or out of it.
    pub fn place(&mut self, index: usize, position: Vector, present: bool) {
        let body = self.body_mut(index);
        body.set_enabled(present);
        body.set_position(isometry(Pose::at(position)), present);
        body.set_linvel(Vector::ZERO, false);
        body.set_angvel(Vector::ZERO, false);
    }

    /// The bodies that are awake, with their indices.
    pub fn awake(&self) -> impl Iterator<Item = (usize, &RigidBody)> {
        let bodies = self.islands.active_bodies().map(|handle| &self.bodies[handle]);
        bodies.map(|body| (body.user_data as usize, body))
    }

    /// What a body touches: the other's index unless it is fixed, and the way that it pushes.
    pub fn touching(&self, index: usize) -> impl Iterator<Item = (Option<usize>, Vector)> {
        let own = self.body(index).colliders()[0];
        self.narrow_phase.contact_pairs_with(own).filter_map(move |pair| {
            let manifolds = pair.solver_manifolds().iter();
            let contact = manifolds.map(|m| &m.data).find(|data| data.num_active_contacts() > 0)?;
            let (other, push) = if pair.collider1 == own {
                (pair.collider2, -contact.normal)
            } else {
                (pair.collider1, contact.normal)
            };
            Some((usize::try_from(self.colliders[other].user_data).ok(), push))
        })
    }

    /// How many pairs of shapes touch.
    pub fn contacts(&self) -> usize {
        self.narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()).count()
    }
}

impl Pose {
    pub(crate) fn new(position: Vector, rotation: Rotation) -> Pose {
        Pose { position: position.into(), rotation: rotation.to_array() }
    }

    pub(crate) fn at(position: Vector) -> Pose {
        Pose::new(position, Rotation::IDENTITY)
    }
}

/// Walls and goals are trim on the faces of thick barriers, which leaves no seam to catch on and
/// nothing thin to pass through.
fn is_solid(part: &Part) -> bool {
    !matches!(part.role, Role::Wall | Role::Goal(_))
}

fn isometry(pose: Pose) -> rapier3d::math::Pose {
    rapier3d::math::Pose::from_parts(pose.position.into(), Rotation::from_array(pose.rotation))
}

fn shape(shape: Shape) -> SharedShape {
    match shape {
        Shape::Ball(radius) => SharedShape::ball(radius),
        Shape::Cuboid([x, y, z]) => SharedShape::cuboid(x, y, z),
        Shape::Capsule { half_height, radius } => SharedShape::capsule_y(half_height, radius),
    }
}
