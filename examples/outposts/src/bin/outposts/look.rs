//! The font, the colours, and where the map is in the window.

use bevy::prelude::*;
use kickback_netcode::Seat;
use outposts::rules::{MAP_SIZE, Point};

/// Everything is laid out for a window of this size, and scaled to the real one.
const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 800.0);
/// From the middle of the window to the middle of the map, which leaves room for the scores.
const MAP_OFFSET: Vec2 = Vec2::new(-116.0, 0.0);

pub const NIGHT: Color = Color::srgb(0.06, 0.08, 0.11);
pub const GROUND: Color = Color::srgb(0.10, 0.13, 0.17);
pub const CHALK: Color = Color::srgb(0.93, 0.94, 0.96);
pub const DIM: Color = Color::srgb(0.60, 0.65, 0.72);
const NEUTRAL: Color = Color::srgb(0.22, 0.26, 0.32);

pub fn plugin(app: &mut App) {
    let font = Font::from_bytes(dejavu::sans::bold().to_vec());
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    fonts.insert(AssetId::default(), font).expect("the default id has no generation to be stale");
    app.insert_resource(ClearColor(NIGHT)).add_systems(Startup, camera).add_systems(Update, fit);
}

fn camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
}

fn fit(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let fitting = (window.size() / DESIGN_SIZE).min_element().max(0.1);
    if scale.0 != fitting {
        scale.0 = fitting;
    }
}

/// Eight hues, and then the same eight, paler.
pub fn colour(owner: Option<Seat>) -> Color {
    const HUES: [f32; 8] = [250.0, 25.0, 145.0, 95.0, 305.0, 195.0, 58.0, 350.0];
    match owner.map(Seat::index) {
        None => NEUTRAL,
        Some(seat @ ..8) => Color::oklch(0.72, 0.16, HUES[seat]),
        Some(seat) => Color::oklch(0.89, 0.07, HUES[seat % 8]),
    }
}

pub fn label(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (Text::new(text), TextFont::from_font_size(size), TextColor(colour))
}

/// Changes a text only if it differs, since a change lays it out again.
pub fn write(text: &mut Mut<Text>, words: String) {
    if text.0 != words {
        text.0 = words;
    }
}

pub fn vector(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

/// A rounded node in the middle of the window, for [`on_map`] to move.
pub fn shape(size: Vec2, radius: f32) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: percent(50),
        top: percent(50),
        width: px(size.x),
        height: px(size.y),
        margin: UiRect { left: px(-size.x / 2.0), top: px(-size.y / 2.0), ..default() },
        border_radius: BorderRadius::all(px(radius)),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    }
}

/// Moves a [`shape`] to a place on the map.
pub fn on_map(at: Vec2) -> UiTransform {
    let offset = at - vector(MAP_SIZE) / 2.0 + MAP_OFFSET;
    UiTransform::from_translation(Val2::px(offset.x, offset.y))
}

/// The place on the map that the cursor is over.
pub fn cursor_on_map(window: &Window, scale: &UiScale) -> Option<Vec2> {
    let offset = (window.cursor_position()? - window.size() / 2.0) / scale.0;
    Some(offset - MAP_OFFSET + vector(MAP_SIZE) / 2.0)
}
