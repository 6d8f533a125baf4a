//! The scene without a graphics card: real worlds go in, and the picture's lists come out.

use std::{f32::consts::PI, sync::Arc, time::Duration};

use bevy::{math::Affine3A, prelude::*, time::TimeUpdateStrategy};
use kickback_protocol::Seat;
use kickback_sim::{
    Arena, BotLevel, Effect, EffectKind, Event, Phase, Role, SEATS, Settings, Shape, Step, Team,
    View, World,
};

use super::{picture::DrawList, *};

const ORANGE: Seat = SEATS[1];
const WINDOW: UVec2 = uvec2(1280, 720);

/// Follows orange's first seat at 60 frames a second.
fn app(mode: CameraMode, window: UVec2) -> App {
    let mut app = App::new();
    app.add_plugins((bevy::time::TimePlugin, plugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    app.insert_resource(Rig { mode, ..default() });
    app.insert_resource(Shown { focus: Some(ORANGE), mine: Some(ORANGE), ..default() });
    app.world_mut().spawn(Window { resolution: window.into(), ..default() });
    app
}

fn kick_off(arena: Arena) -> View {
    let mut world = World::new(Settings::new(arena, 1));
    let events = SEATS.map(|seat| Event::SeatAbsent(seat, BotLevel::Normal)).into();
    world.step(&Step { events, ..default() });
    world.view()
}

fn show<'a>(app: &'a mut App, view: &View, frames: u32) -> &'a DrawList {
    app.world_mut().resource_mut::<Shown>().view = Some(view.clone());
    (0..frames).for_each(|_| app.update());
    app.world().resource()
}

fn rig(app: &mut App) -> Mut<'_, Rig> {
    app.world_mut().resource_mut()
}

#[test]
fn the_eye_is_never_inside_a_wall_a_ramp_or_a_goal() {
    let mut app = app(CameraMode::Follow, WINDOW);
    app.insert_resource(Graphics { draw: false, quality: None });
    let mut view = kick_off(Arena::Pitch);
    let body = view.characters[ORANGE.index()].body;
    let seen = view.scene.fixed.iter().filter(|(part, _)| part.role != Role::Barrier);
    let solids: Vec<(Affine3A, Vec3)> = seen
        .map(|(part, pose)| (reading::place(pose).inverse(), reading::half_extents(part.shape)))
        .collect();
    for (x, z) in (-13..=13).flat_map(|x| (-7..=7).map(move |z| (x, z))) {
        view.bodies[body].pose.position = [x as f32 * 2.0, 0.85, z as f32 * 2.0];
        for turn in 0..16 {
            (rig(&mut app).yaw, rig(&mut app).pitch) = (turn as f32 * PI / 8.0, -1.0);
            let eye = show(&mut app, &view, 1).eye;
            for (to_solid, half) in &solids {
                let gap = (to_solid.transform_point3(eye).abs() - *half).max_element();
                assert!(gap > 0.5, "{eye} is {gap} m from a solid");
            }
        }
    }
}

#[test]
fn a_kick_off_turns_the_camera_to_the_other_goal_once() {
    let mut app = app(CameraMode::Follow, WINDOW);
    let mut view = kick_off(Arena::Pitch);
    for _ in 0..2 {
        view.status.phase = Phase::KickOff(100);
        show(&mut app, &view, 1);
        assert!(rig(&mut app).forward().abs_diff_eq(Vec2::NEG_X, 1e-5));
        rig(&mut app).yaw = 1.0;
        show(&mut app, &view, 1);
        view.status.phase = Phase::Play;
        show(&mut app, &view, 1);
        assert_eq!(rig(&mut app).yaw, 1.0);
    }
}

#[test]
fn ball_lock_finds_a_ball_behind_the_player_that_follow_does_not() {
    let mut view = kick_off(Arena::Pitch);
    let ball = vec3(20.0, 9.0, 5.0);
    view.bodies[0].pose.position = ball.into();
    assert!(!show(&mut app(CameraMode::Follow, WINDOW), &view, 60).sees(ball, 0.0));
    assert!(show(&mut app(CameraMode::BallLock, WINDOW), &view, 60).sees(ball, 0.0));
}

#[test]
fn the_whole_table_is_in_any_window_and_a_click_finds_its_point() {
    let view = kick_off(Arena::Table);
    for window in [WINDOW, uvec2(360, 780), uvec2(3440, 1440)] {
        let mut app = app(CameraMode::Overview, window);
        let clip_from_world = show(&mut app, &view, 1).clip_from_world;
        for corner in reading::CORNERS.map(|corner| corner * Vec2::from(view.scene.half_size)) {
            let clip = clip_from_world.project_point3(reading::level(corner)).xy();
            assert!(clip.abs().max_element() < 1.0, "{corner} is outside {window}");
            let pixel = (clip * vec2(0.5, -0.5) + 0.5) * window.as_vec2();
            let picked = rig(&mut app).ground_point(pixel).unwrap();
            assert!(picked.distance(corner) < 0.02, "{picked} is not {corner}");
        }
    }
}

#[test]
fn the_sky_is_no_point_on_the_ground() {
    let mut app = app(CameraMode::Follow, WINDOW);
    show(&mut app, &kick_off(Arena::Pitch), 1);
    assert_eq!(rig(&mut app).ground_point(vec2(640.0, 0.0)), None);
}

#[test]
fn a_goal_throws_confetti_that_goes_away_again() {
    let mut app = app(CameraMode::Follow, WINDOW);
    let mut view = kick_off(Arena::Pitch);
    let calm = show(&mut app, &view, 1).sketch.indices.len();
    let kind = EffectKind::Goal(Team::of(ORANGE));
    view.effects = vec![Effect { kind, position: [-25.0, 1.0, 0.0], strength: 1.0 }];
    assert!(show(&mut app, &view, 1).sketch.indices.len() > calm + 1000);
    view.effects.clear();
    assert_eq!(show(&mut app, &view, 300).sketch.indices.len(), calm);
}

/// Without a graphics card, triangles are a large part of a frame's time.
#[test]
fn the_lowest_quality_keeps_to_its_triangles() {
    for &arena in Arena::ALL {
        let mut app = app(CameraMode::Orbit, WINDOW);
        app.insert_resource(Graphics { quality: Some(Quality::Low), draw: true });
        let batches = show(&mut app, &kick_off(arena), 1).batches.iter();
        let triangles: usize =
            batches.map(|it| it.model.indices.len() / 3 * it.instances.len()).sum();

        assert!((1_000..50_000).contains(&triangles), "{arena}: {triangles}");
    }
}

#[test]
fn a_view_that_makes_no_sense_is_still_drawn() {
    for size in [0.0, -3.0, 1e30, f32::NAN] {
        let mut view = kick_off(Arena::Pitch);
        let scene = Arc::make_mut(&mut view.scene);
        (scene.half_size, scene.goal_size) = ([size; 2], Some([size; 3]));
        let parts = scene.fixed.iter_mut().map(|(part, _)| part).chain(&mut scene.moving);
        parts.for_each(|part| part.shape = Shape::Cuboid([1.0, size, size]));
        view.bodies.truncate(12);
        view.bodies[2].pose.position = [size; 3];
        view.characters[3].body = 9999;
        let kinds = [EffectKind::Impact(9999), EffectKind::Goal(Team::of(ORANGE))];
        view.effects =
            kinds.map(|kind| Effect { kind, position: [size; 3], strength: size }).into();
        assert!(!show(&mut app(CameraMode::BallLock, WINDOW), &view, 3).batches.is_empty());
    }
}
