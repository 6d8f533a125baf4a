//! The panels beside a match cover neither play nor controls, can be closed, and tell the present.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use kickback::{
    scene::{Rig, Shown},
    screens::NetGraph,
    session::Go,
    theme::{Device, Layer, Ui},
};
use kickback_protocol::Mode;
use kickback_sim::{Arena, MatchOptions, Phase, RoomOptions};

use crate::driver::HeadlessGame;

const WINDOWS: [(Vec2, Device); 6] = [
    (vec2(320.0, 568.0), Device::Touch),
    (vec2(375.0, 667.0), Device::Touch),
    (vec2(568.0, 320.0), Device::Touch),
    (vec2(667.0, 375.0), Device::Touch),
    (vec2(1024.0, 768.0), Device::Touch),
    (vec2(1280.0, 720.0), Device::Keyboard),
];

/// What must be seen: all of the table, or the player's character on the pitch.
fn play(game: &HeadlessGame) -> Vec<Vec3> {
    let view = game.get::<Shown>().view.as_ref().unwrap();
    if view.scene.arena != Arena::Table {
        return vec![view.bodies[view.characters[0].body].pose.position.into()];
    }
    let [x, z] = view.scene.half_size;
    let steps = || (-10..=10).map(|step| step as f32 / 10.0);
    steps().flat_map(|along| steps().map(move |across| vec3(x * along, 0.5, z * across))).collect()
}

/// The first thing that a panel or the scoreboard hides.
fn hidden(game: &HeadlessGame) -> Option<String> {
    let (ui, rig) = (game.get::<Ui>(), game.get::<Rig>());
    let window = Rect::from_corners(Vec2::ZERO, game.size());
    let controls = || ui.plates(Layer::Hud).chain(ui.plates(Layer::Touch));
    for panel in ui.plates(Layer::Panels) {
        if let Some(control) = controls().find(|control| !control.intersect(panel).is_empty()) {
            return Some(format!("{panel:?} lies on {control:?}"));
        }
    }
    let covers = || ui.plates(Layer::Panels).chain(ui.plates(Layer::Hud));
    let mut points = play(game).into_iter().map(|point| rig.window_point(point));
    let point = points.find(|&at| !window.contains(at) || covers().any(|it| it.contains(at)))?;
    Some(format!("play at {point} is hidden"))
}

#[test]
fn help_and_the_net_graph_leave_play_the_score_and_the_stick_clear_and_can_be_closed() {
    for arena in [Arena::Table, Arena::Pitch] {
        let mut game = HeadlessGame::new();
        game.practise(RoomOptions {
            settings: MatchOptions { arena, ..default() },
            mode: Mode::Rollback,
            bots: 0,
            ..default()
        });
        game.until("end of the countdown", |game| {
            let playing = game.get::<Shown>().view.as_ref().unwrap().status.phase == Phase::Play;
            playing && !game.shows("GO!")
        });
        // The help's time and the camera's glide then go by frames, however slow those are.
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        for close in ["Close the help", "Close the net graph"] {
            for (size, device) in WINDOWS {
                game.app.world_mut().resource_mut::<Ui>().device = device;
                game.resize(size);
                game.spot(close);
                game.settle();
                game.settle();
                assert_eq!(hidden(&game), None, "{arena} at {size}, before {close}");
            }
            game.resize(vec2(667.0, 375.0));
            game.app.world_mut().resource_mut::<Ui>().device = Device::Touch;
            game.settle();
            game.tap_at(game.spot(close).center());
            assert_eq!(game.get::<Ui>().plates(Layer::Panels).count(), 0, "after {close}");
            game.tap_key(KeyCode::F3);
        }
    }
}

#[test]
fn the_help_on_the_table_says_what_the_aim_is() {
    let mut game = HeadlessGame::new();
    game.practise(RoomOptions {
        settings: MatchOptions { arena: Arena::Table, ..default() },
        ..default()
    });
    assert!(game.shows("Knock numbered balls into the Orange goal. First to ten wins."));
}

#[test]
fn a_new_match_starts_the_net_graph_afresh() {
    let mut game = HeadlessGame::new();
    let worst =
        |game: &HeadlessGame| game.get::<NetGraph>().round_trips().into_iter().fold(0.0, f32::max);
    game.practise(RoomOptions::default());
    (0..3).for_each(|_| game.tap_key(KeyCode::F4));
    game.until("plotted lag", |game| worst(game) > 100.0);
    game.app.world_mut().write_message(Go::Home);
    game.until_page("Kickback");
    let old = game.get::<NetGraph>().round_trips();
    game.practise(RoomOptions::default());
    game.until("sample", |game| !game.get::<NetGraph>().round_trips().is_empty());
    let new = game.get::<NetGraph>().round_trips();
    assert!(new.iter().all(|&ms| ms < 100.0 || !old.contains(&ms)), "{new:?} after {old:?}");
}
