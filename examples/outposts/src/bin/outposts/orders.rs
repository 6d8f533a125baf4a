//! Turns the mouse into orders: pick some of your outposts, and let go over a target.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_ggrs::ReadInputs;
use kickback_bevy::Session;
use kickback_netcode::Stage;
use outposts::{
    Outposts,
    rules::{Order, Outpost},
};

use crate::{
    board::{self, layer},
    look::{self, CHALK},
};

/// The cursor counts as over an outpost this far outside it.
const REACH: f32 = 12.0;

/// The order that the player is making. It is theirs alone, and never rolled back.
#[derive(Resource, Default)]
struct Aim {
    sources: BTreeSet<u8>,
    /// The cursor on the map, or the middle of the outpost that it is over.
    at: Vec2,
}

/// Shows the [`Aim`] for one frame.
#[derive(Component)]
struct AimMark;

pub fn plugin(app: &mut App) {
    app.init_resource::<Aim>().add_systems(ReadInputs, give_orders).add_systems(Update, draw_aim);
}

fn give_orders(
    session: Res<Session<Outposts>>,
    mouse: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    scale: Res<UiScale>,
    outposts: Query<&Outpost>,
    mut aim: ResMut<Aim>,
) {
    let me = session.seat().filter(|_| session.stage() == Stage::Playing);
    let is_mine = |outpost: &Outpost| me.is_some() && outpost.owner == me;
    aim.sources.retain(|&id| outposts.iter().any(|outpost| outpost.id == id && is_mine(outpost)));

    let Some(cursor) = look::cursor_on_map(&window, &scale) else { return };
    let is_under_cursor = |outpost: &&Outpost| {
        look::vector(outpost.at).distance(cursor) <= board::radius(outpost) + REACH
    };
    let hovered = outposts.iter().find(is_under_cursor);
    aim.at = hovered.map_or(cursor, |outpost| look::vector(outpost.at));

    if mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left) {
        aim.sources.extend(hovered.filter(|outpost| is_mine(outpost)).map(|outpost| outpost.id));
    }
    if mouse.just_pressed(MouseButton::Right) {
        aim.sources.clear();
    }
    if mouse.just_released(MouseButton::Left) {
        match hovered {
            // A click on one outpost picks it, and the next click says where to.
            Some(target) if aim.sources.iter().eq([&target.id]) => return,
            // However many orders one frame gives, each reaches a tick of its own.
            Some(target) => {
                for &from in aim.sources.iter().filter(|&&from| from != target.id) {
                    session.input(Some(Order { from, to: target.id }));
                }
            }
            None => {}
        }
        aim.sources.clear();
    }
}

fn draw_aim(
    mut commands: Commands,
    aim: Res<Aim>,
    outposts: Query<&Outpost>,
    marks: Query<Entity, With<AimMark>>,
) {
    for mark in &marks {
        commands.entity(mark).despawn();
    }
    let mark = || (AimMark, BackgroundColor(CHALK.with_alpha(0.3)), layer::AIM);
    for source in outposts.iter().filter(|outpost| aim.sources.contains(&outpost.id)) {
        let (from, radius) = (look::vector(source.at), board::radius(source) + REACH);
        commands.spawn((
            mark(),
            look::shape(Vec2::splat(2.0 * radius), radius),
            look::on_map(from),
        ));

        let line = look::shape(Vec2::new(from.distance(aim.at), 4.0), 2.0);
        let rotation = Rot2::radians((aim.at - from).to_angle());
        commands.spawn((
            mark(),
            line,
            UiTransform { rotation, ..look::on_map(from.midpoint(aim.at)) },
        ));
    }
}
