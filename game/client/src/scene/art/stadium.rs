//! Puts together all that stands still in an arena, and lights it.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::{Arena, Phase, Scene, Team};

use super::{Kept, dice, field, goals::Goal, island, palette::*, stands};
use crate::scene::{
    Shown,
    model::Model,
    picture::{DrawList, Layer, Light},
    reading::{CORNERS, level},
    shapes::*,
};

const TO_SUN: Vec3 = vec3(-0.28, 0.74, 0.6);
/// From the table's top down to the grass, in metres.
const TABLE_HEIGHT: f32 = 2.6;
/// The height of the box that has shadows in it, in metres.
const SHADOW_CEILING: f32 = 14.0;

pub struct Stadium {
    /// What casts shadows.
    built: Arc<Model>,
    ground: Arc<Model>,
    goals: Vec<Goal>,
    crowd: Vec<(Team, Arc<Model>)>,
    light: Light,
}

pub fn paint(
    mut kept: Local<Kept<(Arc<Scene>, bool), Stadium>>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    time: Res<Time>,
) {
    let Some(view) = &shown.view else { return };
    let plain = picture.is_plain();
    let stadium = kept.get((view.scene.clone(), plain), || Stadium::new(&view.scene, plain));
    picture.light = stadium.light;
    picture.put(Layer::Solid, &stadium.built, Affine3A::IDENTITY);
    for (index, (team, fans)) in stadium.crowd.iter().enumerate() {
        let (height, beat) = match view.status.phase {
            Phase::Scored(scorers) if scorers == *team => (0.9, 7.0),
            Phase::Scored(_) => (0.0, 0.0),
            _ => (0.14, 3.5),
        };
        let hop = (time.elapsed_secs_wrapped() * beat + index as f32).sin().abs() * height;
        picture.put(Layer::Backdrop, fans, Affine3A::from_translation(Vec3::Y * hop));
    }
    picture.put(Layer::Backdrop, &stadium.ground, Affine3A::IDENTITY);
    stadium.goals.iter().for_each(|goal| goal.put(&mut picture));
}

impl Stadium {
    fn new(scene: &Scene, plain: bool) -> Stadium {
        let half = Vec2::from(scene.half_size);
        let (mut built, mut ground) = (field::fixtures(scene, plain), field::floor(scene, plain));
        let teams = [Team::Blue, Team::Orange];
        let goal = |team| Some(Goal::new(team, half.x, scene.goal_size?, plain));
        let goals = teams.into_iter().filter_map(goal).collect();

        let footprint = half + vec2(scene.goal_size.map_or(0.0, |size| size[2]), 0.0);
        let (shore, grass) = if scene.arena == Arena::Table {
            built.add(table(footprint + vec2(0.5, 1.0)));
            ground.add(laid(blanket(footprint + vec2(5.0, 3.0)), 0.03 - TABLE_HEIGHT));
            (footprint + vec2(11.0, 8.0), -TABLE_HEIGHT)
        } else {
            built.add(stands::stands(half, plain));
            built.add(flower_beds(half, plain));
            ground.add(laid(panel(footprint + vec2(1.5, 2.4)), -0.03).painted(SAND));
            (footprint + vec2(11.0, 13.0), -0.06)
        };
        let mut crowd = Vec::new();
        for team in teams {
            let seats = match scene.arena {
                Arena::Table => stands::around_table(footprint, grass),
                _ => stands::seats(half, plain),
            };
            crowd.extend(stands::crowd(&seats, team, plain).map(|fans| (team, fans.into())));
        }
        let trees = (shore.element_sum() * if plain { 0.35 } else { 0.75 }).min(60.0) as u32;
        built.add(island::woods(shore, trees, plain).at(Vec3::Y * grass));
        ground.add(
            island::land(shore, if plain { 20 } else { 40 }, &mut dice(1)).at(Vec3::Y * grass),
        );
        let light = light(shore, grass);
        Stadium { built: built.into(), ground: ground.into(), goals, crowd, light }
    }
}

/// A wooden table whose top is just under the felt.
fn table(half: Vec2) -> Model {
    let top = rounded(level(half).with_y(0.45), 0.2).at(Vec3::Y * -0.48).painted(CREAM);
    let profile = [(0.5, 0.0), (0.35, 0.3), (0.8, 1.2), (0.5, 1.5), (0.7, 1.8)].map(Vec2::from);
    let legs = CORNERS.map(|corner| {
        let foot = level((half - 1.3) * corner).with_y(-TABLE_HEIGHT);
        lathe(&profile, 10).at(foot).painted(WOOD)
    });
    [top].into_iter().chain(legs).collect()
}

/// Gingham, for the table to stand on.
fn blanket(half: Vec2) -> Model {
    const CHECKS: UVec2 = uvec2(17, 13);
    let size = half / CHECKS.as_vec2();
    let check = |index: u32| {
        let cell = uvec2(index % CHECKS.x, index / CHECKS.x);
        let color = CHALK.mix(&LILAC, (2 - (cell % 2).element_sum()) as f32 * 0.4);
        panel(size).at(((cell.as_vec2() * 2.0 + 1.0) * size - half).extend(0.0)).painted(color)
    };
    (0..CHECKS.element_product()).map(check).collect()
}

/// Fills the corners that the walls cut off.
fn flower_beds(half: Vec2, plain: bool) -> Model {
    let mut dice = dice(2);
    let shrubs = [(0.7, 0.7, 1.9), (2.0, 0.45, 1.2), (0.45, 2.0, 1.2)];
    let mut beds = Model::default();
    for (corner, (x, z, size)) in CORNERS.into_iter().flat_map(|at| shrubs.map(|shrub| (at, shrub)))
    {
        let spot = level((half - vec2(x, z)) * corner).with_y(1.0);
        beds.add(island::shrub(&mut dice, plain).scaled(Vec3::splat(size)).at(spot));
    }
    beds
}

/// Fits the shadow map around an island of this half size, whose grass is at height `grass`.
fn light(shore: Vec2, grass: f32) -> Light {
    let to_sun = TO_SUN.normalize();
    // With its edges along the island's, the map wastes the fewest texels.
    let sun_from_world = Mat4::look_to_rh(Vec3::ZERO, -to_sun, Vec3::Z);
    let extent = level(shore).with_y(-grass + 1.0);
    let turn = Mat3::from_mat4(sun_from_world);
    let reach = Vec3::from_array([0, 1, 2].map(|axis| turn.row(axis).abs().dot(extent)));
    let depth = reach.z + SHADOW_CEILING;
    let fit = Mat4::orthographic_rh(-reach.x, reach.x, -reach.y, reach.y, -depth, depth);
    Light {
        to_sun,
        sun: SUNLIGHT,
        ambient: SHADE,
        haze: HAZE.into(),
        shadow_from_world: fit * sun_from_world,
        shadow_width: 2.0 * reach.xy().max_element(),
    }
}
