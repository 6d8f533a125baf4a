//! Name tags. They are UI text, so they stay sharp when the scene is drawn small.

use bevy::{ecs::query::QueryData, prelude::*};
use kickback_protocol::Seat;
use kickback_sim::{SEATS, Team};

use super::{CameraMode, Rig, Shown, art::palette, picture::DrawList, reading};

/// From the top of a character to its tag, in metres: room for a hat.
const ABOVE: f32 = 0.5;

#[derive(Component)]
pub struct Tag(Seat);

#[derive(QueryData)]
#[query_data(mutable)]
pub struct TagParts {
    tag: &'static Tag,
    node: &'static ComputedNode,
    text: &'static mut Text,
    color: &'static mut TextColor,
    plate: &'static mut BackgroundColor,
    transform: &'static mut UiTransform,
    visibility: &'static mut Visibility,
}

pub fn spawn(mut commands: Commands) {
    for seat in SEATS {
        commands.spawn((
            Tag(seat),
            Text::default(),
            TextFont::from_font_size(14.0),
            TextLayout::no_wrap(),
            TextColor(palette::team_color(Team::of(seat)).mix(&Color::WHITE, 0.65)),
            BackgroundColor(palette::INK),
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
    mut tags: Query<TagParts>,
    shown: Res<Shown>,
    rig: Res<Rig>,
    picture: Res<DrawList>,
    window: Single<&Window>,
) {
    let view =
        shown.view.as_ref().filter(|_| picture.quality.is_some() && rig.mode != CameraMode::Orbit);
    // Where a point is in the window, in physical pixels.
    let project = |point: Vec3| {
        let clip = picture.clip_from_world * point.extend(1.0);
        let share = clip.xy() / clip.w * vec2(0.5, -0.5) + 0.5;
        (clip.xy().abs().max_element() < clip.w).then(|| share * window.physical_size().as_vec2())
    };
    let ball = view.and_then(reading::ball).and_then(|ball| project(ball.position));
    for mut tag in &mut tags {
        let seat = tag.tag.0;
        // One's own would stand in the line of sight, except from above.
        let wanted = shown.mine != Some(seat) || rig.mode == CameraMode::Overview;
        let name = shown.names[seat.index()].as_ref().filter(|_| wanted);
        let body = view.and_then(|view| reading::character(view, Some(seat)));
        let foot =
            body.and_then(|(_, body)| project(body.position + Vec3::Y * (body.half().y + ABOVE)));
        let (Some(name), Some(foot)) = (name, foot) else {
            tag.visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        tag.visibility.set_if_neq(Visibility::Inherited);
        if tag.text.0 != *name {
            tag.text.0.clone_from(name);
        }
        // A transform moves the tag without laying it out again. Whole pixels keep it sharp.
        let size = tag.node.size.max(Vec2::ONE);
        let corner = (foot - size * vec2(0.5, 1.0)).round();
        let offset = corner * tag.node.inverse_scale_factor;
        tag.transform.translation = Val2::px(offset.x, offset.y);

        // It gives way to the ball.
        let gap = ball.map(|ball| ((ball - corner - size / 2.0).abs() - size / 2.0).max_element());
        let alpha = gap.map_or(1.0, |gap| (gap / size.y - 0.3).clamp(0.15, 1.0));
        tag.color.set_alpha(alpha);
        tag.plate.0.set_alpha(alpha * alpha * 0.85);
    }
}
