//! Name tags. They are UI text, so they stay sharp when the scene is drawn small.

use bevy::prelude::*;
use kickback_protocol::Seat;

use super::{CameraMode, Rig, Shown, art::palette, picture::Picture, reading};

/// From the top of a character to its tag, in metres: room for a hat.
const ABOVE: f32 = 0.5;

#[derive(Component)]
pub struct Tag(Seat);

pub fn spawn(mut commands: Commands) {
    for seat in Seat::ALL {
        commands.spawn((
            Tag(seat),
            Text::default(),
            TextFont::from_font_size(15.0),
            TextLayout::no_wrap(),
            TextColor(palette::team_color(seat.team()).mix(&Color::WHITE, 0.65)),
            BackgroundColor(palette::INK.with_alpha(0.85)),
            Node {
                position_type: PositionType::Absolute,
                padding: UiRect::axes(px(7), px(1)),
                border_radius: BorderRadius::all(px(7)),
                ..default()
            },
            // Under every screen.
            GlobalZIndex(-10),
            Visibility::Hidden,
        ));
    }
}

pub fn place(
    mut tags: Query<(&Tag, &ComputedNode, &mut Text, &mut UiTransform, &mut Visibility)>,
    shown: Res<Shown>,
    rig: Res<Rig>,
    picture: Res<Picture>,
    window: Single<&Window>,
) {
    for (&Tag(seat), node, mut text, mut transform, mut visibility) in &mut tags {
        // One's own would stand in the line of sight, except from above.
        let wanted = shown.mine != Some(seat) || rig.mode == CameraMode::Overview;
        let name = shown.names[seat.index()].as_ref().filter(|_| wanted);
        let spot = name.and_then(|_| spot(&shown, &picture, seat));
        visibility.set_if_neq(spot.map_or(Visibility::Hidden, |_| Visibility::Inherited));
        let (Some(name), Some(spot)) = (name, spot) else { continue };
        if text.0 != *name {
            text.0.clone_from(name);
        }
        // A transform moves the tag without laying it out again. Whole pixels keep it sharp.
        let corner = spot * window.physical_size().as_vec2() - node.size * vec2(0.5, 1.0);
        let corner = corner.round() * node.inverse_scale_factor;
        transform.translation = Val2::px(corner.x, corner.y);
    }
}

/// Where the tag of `seat` stands, as a share of the window, if it is in the picture.
fn spot(shown: &Shown, picture: &Picture, seat: Seat) -> Option<Vec2> {
    picture.quality?;
    let (_, body) = reading::character(shown.view.as_ref()?, Some(seat))?;
    let above = body.position + Vec3::Y * (body.half().y + ABOVE);
    let clip = picture.clip_from_world * above.extend(1.0);
    (clip.xy().abs().max_element() < clip.w).then(|| clip.xy() / clip.w * vec2(0.5, -0.5) + 0.5)
}
