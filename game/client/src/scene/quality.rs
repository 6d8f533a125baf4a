//! What each level of quality costs, and the governor that steps down when frames are slow.

use std::time::Duration;

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use serde::{Deserialize, Serialize};

use super::Shown;

/// Frames are judged in spells of this length, so that one hitch changes nothing.
const SPELL: Duration = Duration::from_secs(2);
/// A spell also needs this many frames: a tab that was hidden comes back with one very long one.
const SPELL_FRAMES: u32 = 5;

/// How much drawing to do.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Graphics {
    /// The player's choice. With none, quality drops by itself when frames are slow.
    pub quality: Option<Quality>,
    /// Whether to draw the 3D scene at all.
    pub draw: bool,
}

impl Default for Graphics {
    fn default() -> Graphics {
        Graphics { quality: None, draw: true }
    }
}

/// A level of graphics quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Simple models, light worked out at their vertices, and blobs for shadows.
    Low,
    /// Full models, light for every pixel, and real shadows.
    Medium,
    /// Full resolution, smooth edges and finer shadows.
    High,
}

impl Quality {
    /// The size to draw the scene at in a window of this size. The UI is always drawn in full.
    pub(super) fn resolution(self, window: UVec2) -> UVec2 {
        let pixels = window.as_vec2().element_product();
        let most_pixels = match self {
            // In software, stretching a pixel costs about half of what drawing it does.
            Quality::Low if pixels <= 2.0 * 960.0 * 540.0 => return window,
            Quality::Low => 960.0 * 540.0,
            Quality::Medium => 1920.0 * 1080.0,
            Quality::High => 3840.0 * 2160.0,
        };
        let scale = (most_pixels / pixels).sqrt().min(1.0);
        (window.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
    }

    /// Samples a pixel. WebGL2 and every native backend have 1 and 4.
    pub(super) fn samples(self) -> u32 {
        if self == Quality::High { 4 } else { 1 }
    }

    /// The side of the shadow map, if there is one.
    pub(super) fn shadow_size(self) -> Option<u32> {
        match self {
            Quality::Low => None,
            Quality::Medium => Some(1024),
            Quality::High => Some(2048),
        }
    }
}

/// Picks the level when the player has not.
#[derive(Resource, Debug)]
pub struct Governor {
    level: Quality,
    spell: Duration,
    frames: u32,
    slow_frames: u32,
}

impl Governor {
    fn new(level: Quality) -> Governor {
        Governor { level, spell: Duration::ZERO, frames: 0, slow_frames: 0 }
    }

    /// The level in use.
    pub fn level(&self, graphics: &Graphics) -> Quality {
        graphics.quality.unwrap_or(self.level)
    }

    fn observe(&mut self, frame: Duration) {
        // Medium puts up with 30 frames a second, which is all that a phone saving power allows.
        let (limit, lower) = match self.level {
            Quality::High => (Duration::from_millis(22), Quality::Medium),
            Quality::Medium | Quality::Low => (Duration::from_millis(37), Quality::Low),
        };
        self.spell += frame;
        self.frames += 1;
        self.slow_frames += u32::from(frame > limit);
        if self.spell >= SPELL && self.frames >= SPELL_FRAMES {
            let mostly_slow = self.slow_frames * 2 > self.frames;
            *self = Governor::new(if mostly_slow { lower } else { self.level });
        }
    }
}

/// Starts at the top, except without a graphics card, where the way down would take many seconds.
pub fn start_governor(mut commands: Commands, adapter: Option<Res<RenderAdapterInfo>>) {
    // Bevy does not export the type of `device_type`.
    let software = adapter.is_none_or(|adapter| format!("{:?}", adapter.device_type) == "Cpu");
    commands.insert_resource(Governor::new(if software { Quality::Low } else { Quality::High }));
}

pub fn govern(
    mut governor: ResMut<Governor>,
    graphics: Res<Graphics>,
    shown: Res<Shown>,
    time: Res<Time<Real>>,
) {
    if graphics.draw && graphics.quality.is_none() && !shown.busy {
        governor.observe(time.delta());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level_after(frames_ms: impl IntoIterator<Item = u64>) -> Quality {
        let mut governor = Governor::new(Quality::High);
        frames_ms.into_iter().for_each(|ms| governor.observe(Duration::from_millis(ms)));
        governor.level
    }

    #[test]
    fn slow_frames_lower_the_level_as_far_as_needed() {
        assert_eq!(level_after([16; 1000]), Quality::High);
        assert_eq!(level_after([33; 1000]), Quality::Medium);
        assert_eq!(level_after([100; 40]), Quality::Low);
    }

    #[test]
    fn hitches_and_hidden_tabs_do_not() {
        assert_eq!(level_after([60_000, 400, 16, 16, 16].repeat(20)), Quality::High);
    }

    #[test]
    fn nor_do_frames_that_other_work_fills() {
        let mut app = App::new();
        app.add_plugins(bevy::time::TimePlugin).add_systems(Update, govern);
        let frame = bevy::time::TimeUpdateStrategy::ManualDuration(Duration::from_millis(100));
        app.insert_resource(frame).insert_resource(Governor::new(Quality::High));
        app.init_resource::<Graphics>();
        for (busy, level) in [(true, Quality::High), (false, Quality::Low)] {
            app.insert_resource(Shown { busy, ..default() });
            (0..50).for_each(|_| app.update());
            assert_eq!(app.world().resource::<Governor>().level, level);
        }
    }

    #[test]
    fn resolution_keeps_the_shape_of_the_window_and_never_exceeds_it() {
        assert_eq!(Quality::Low.resolution(uvec2(3840, 2160)), uvec2(960, 540));
        assert_eq!(Quality::Low.resolution(uvec2(1280, 720)), uvec2(1280, 720));
    }
}
