//! The look of the game: a toy stadium on an island above the clouds, late on a sunny day.
//!
//! Models are made once for each arena, and placed anew in the picture on every frame.

mod arrow;
mod balls;
mod bean;
mod cast;
mod digits;
mod field;
mod goals;
mod island;
mod marks;
mod mascots;
pub mod palette;
mod particles;
mod props;
mod sky;
mod stadium;
mod stands;
mod trails;

use bevy::prelude::*;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::{Draw, picture::DrawList};

/// The systems that fill the picture, once it has its viewpoint.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Paint;

pub fn plugin(app: &mut App) {
    let drawing = |picture: Res<DrawList>| picture.quality.is_some();
    // Within a layer, near things go first. Soft things lie over those that went before them.
    let painters = (
        arrow::paint,
        props::paint,
        cast::paint,
        stadium::paint,
        mascots::paint,
        sky::paint,
        marks::paint,
        trails::paint,
        particles::paint,
    );
    app.add_systems(Update, painters.chain().run_if(drawing).in_set(Paint).in_set(Draw));
}

/// Models that are made again only when what they were made for changes.
struct Kept<K, T>(Option<(K, T)>);

impl<K, T> Default for Kept<K, T> {
    fn default() -> Self {
        Kept(None)
    }
}

impl<K: PartialEq, T> Kept<K, T> {
    fn get(&mut self, key: K, make: impl FnOnce() -> T) -> &mut T {
        let made = self.0.take().filter(|(old, _)| *old == key).map_or_else(make, |(_, made)| made);
        &mut self.0.insert((key, made)).1
    }
}

/// Scatters scenery the same way every time.
fn dice(seed: u64) -> Pcg32 {
    Pcg32::seed_from_u64(seed)
}
