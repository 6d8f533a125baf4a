//! The camera's controls: what the player steers, and what aiming needs to know in return.

use bevy::prelude::*;

/// How the camera moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraMode {
    /// Behind the focus, turned by the player.
    Follow,
    /// Behind the focus, turning by itself to keep the ball ahead.
    BallLock,
    /// Flown by the player.
    Free,
    /// The whole arena from above.
    Overview,
    /// A slow swing around the arena, for behind menus.
    #[default]
    Orbit,
}

/// The camera's controls.
#[derive(Resource, Clone, Debug, Default)]
pub struct Rig {
    /// How the camera moves.
    pub mode: CameraMode,
    /// The heading in radians: 0 looks along +x, and more turns right. The scene sets it at
    /// kick-offs and in the modes that turn by themselves.
    pub yaw: f32,
    /// How far it looks down, in radians. The scene keeps it in range.
    pub pitch: f32,
    /// Where the free camera should go: x to the right, y up and z ahead. Length 1 is cruising speed.
    pub fly: Vec3,
    /// The way that a kick would go, as the world's `(x, z)`, when a stick decides it. With none,
    /// the aim is drawn straight ahead, or in the overview toward the pointer.
    pub aim: Option<Vec2>,
    /// Two ways to keep clear of the HUD, each as the shares of the window to leave out at its left
    /// and at its top. The overview takes the one that shows the arena larger.
    pub covered: [Vec2; 2],
    /// From a window position and a depth to the world, as last drawn.
    pub(super) world_from_window: Mat4,
    pub(super) ear: Vec3,
}

impl Rig {
    /// Ahead on the ground, as the world's `(x, z)`.
    pub fn forward(&self) -> Vec2 {
        Vec2::from_angle(self.yaw)
    }

    /// To the right on the ground, as the world's `(x, z)`.
    pub fn right(&self) -> Vec2 {
        self.forward().perp()
    }

    /// Where sounds are heard from: what the camera follows, or else what it is or looks at.
    pub fn ear(&self) -> Vec3 {
        self.ear
    }

    /// Where a point in front of the camera is in the window, in logical pixels.
    pub fn window_point(&self, point: Vec3) -> Vec2 {
        self.world_from_window.inverse().project_point3(point).xy()
    }

    /// The world's `(x, z)` under a window position in logical pixels, unless that is sky.
    pub fn ground_point(&self, position: Vec2) -> Option<Vec2> {
        let [near, far] =
            [0.0, 0.9].map(|depth| self.world_from_window.project_point3(position.extend(depth)));
        let along = near.y / (near.y - far.y);
        (along.is_finite() && along > 0.0).then(|| near.lerp(far, along).xz())
    }
}
