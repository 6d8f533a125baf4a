//! Draws the map. The visuals go on the very entities that the rules spawn and bevy_ggrs rolls back.

use bevy::prelude::*;
use kickback_bevy::Session;
use outposts::{
    Outposts,
    rules::{MAP_SIZE, Outpost, SPEED, Squad},
};

use crate::look::{self, CHALK, DIM, GROUND, NIGHT};

/// What is drawn over what.
pub mod layer {
    use bevy::prelude::GlobalZIndex;

    pub const GROUND: GlobalZIndex = GlobalZIndex(0);
    pub const AIM: GlobalZIndex = GlobalZIndex(1);
    pub const SQUADS: GlobalZIndex = GlobalZIndex(2);
    pub const OUTPOSTS: GlobalZIndex = GlobalZIndex(3);
    pub const PANEL: GlobalZIndex = GlobalZIndex(4);
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, ground).add_systems(
        Update,
        ((dress_outposts, dress_squads), (paint_outposts, paint_squads)).chain(),
    );
}

pub fn radius(outpost: &Outpost) -> f32 {
    14.0 + 5.0 * f32::from(outpost.size)
}

fn ground(mut commands: Commands) {
    let size = look::vector(MAP_SIZE);
    let shape = look::shape(size + 12.0, 18.0);
    commands.spawn((shape, look::on_map(size / 2.0), BackgroundColor(GROUND), layer::GROUND));
}

/// The rules know nothing of visuals, and a rollback may spawn an entity again without them. So
/// whatever has none gets them here.
fn dress_outposts(mut commands: Commands, bare: Query<(Entity, &Outpost), Without<Node>>) {
    for (entity, outpost) in &bare {
        let radius = radius(outpost);
        commands.entity(entity).insert((
            look::shape(Vec2::splat(2.0 * radius), radius),
            look::on_map(look::vector(outpost.at)),
            Outline::new(px(3), px(2), Color::NONE),
            layer::OUTPOSTS,
            children![look::label("", 16.0, NIGHT)],
        ));
    }
}

fn dress_squads(mut commands: Commands, bare: Query<(Entity, &Squad), Without<Node>>) {
    for (entity, squad) in &bare {
        let side = 18.0 + (squad.units.min(150) as f32).sqrt();
        let shape = look::shape(Vec2::splat(side), 6.0);
        commands.entity(entity).insert((
            shape,
            layer::SQUADS,
            children![look::label("", 12.0, NIGHT)],
        ));
    }
}

fn paint_outposts(
    session: Res<Session<Outposts>>,
    mut outposts: Query<(&Outpost, &Children, &mut BackgroundColor, &mut Outline)>,
    mut labels: Query<(&mut Text, &mut TextColor)>,
) {
    let me = session.seat();
    for (outpost, children, mut fill, mut ring) in &mut outposts {
        fill.0 = look::colour(outpost.owner);
        ring.color = if me.is_some() && outpost.owner == me { CHALK } else { Color::NONE };
        if let Ok((mut text, mut ink)) = labels.get_mut(children[0]) {
            look::write(&mut text, outpost.units.to_string());
            ink.set_if_neq(TextColor(if outpost.owner.is_some() { NIGHT } else { DIM }));
        }
    }
}

fn paint_squads(
    session: Res<Session<Outposts>>,
    mut squads: Query<(&Squad, &Children, &mut BackgroundColor, &mut UiTransform)>,
    mut labels: Query<&mut Text>,
) {
    // The rules move 30 times a second. Between two ticks a squad is part of the way along its last step.
    let still_to_go = (1.0 - session.fraction()) * SPEED as f32;
    for (squad, children, mut fill, mut transform) in &mut squads {
        let marched = squad.marched as f32 - still_to_go;
        *transform =
            look::on_map(look::vector(squad.from).move_towards(look::vector(squad.to), marched));
        fill.0 = look::colour(Some(squad.owner));
        if let Ok(mut text) = labels.get_mut(children[0]) {
            look::write(&mut text, squad.units.to_string());
        }
    }
}
