//! What the player's hands do reaches the match, once.

use bevy::{
    input::{
        ButtonState::{self, Pressed, Released},
        keyboard::KeyboardFocusLost,
        mouse::MouseMotion,
        touch::TouchPhase,
    },
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use kickback::{
    controls::Intent,
    scene::{Rig, Shown},
    schedule::UpdateSystems,
};
use kickback_sim::{Buttons, Input, RoomOptions};

use crate::driver::HeadlessGame;

/// Every input that has been handed to the netcode.
#[derive(Resource, Default)]
struct Sent(Vec<Input>);

fn playing() -> HeadlessGame {
    let mut game = HeadlessGame::new();
    let listen = |mut intents: MessageReader<Intent>, mut sent: ResMut<Sent>| {
        sent.0.extend(intents.read().map(|intent| intent.0));
    };
    game.app.init_resource::<Sent>().add_systems(Update, listen.after(UpdateSystems::Play));
    game.practise(RoomOptions::default());
    game
}

fn presses(game: &HeadlessGame, button: Buttons) -> usize {
    game.get::<Sent>().0.iter().filter(|input| input.buttons.has(button)).count()
}

fn latest(game: &HeadlessGame) -> Input {
    *game.get::<Sent>().0.last().unwrap()
}

/// 100 taps of 5 ms, 23 ms apart, so that a slow frame gets several and a fast one half of one.
fn tap_100_times(
    game: &mut HeadlessGame,
    fps: u32,
    mut change: impl FnMut(&mut HeadlessGame, ButtonState),
) {
    let mut frame = 0;
    for (ms, state) in (0..100).flat_map(|tap| [(tap * 23, Pressed), (tap * 23 + 5, Released)]) {
        while frame < ms * fps / 1000 {
            game.app.update();
            frame += 1;
        }
        change(game, state);
    }
    game.settle();
}

#[test]
fn each_short_tap_counts_once_at_any_frame_rate() {
    let mut game = playing();
    for fps in [3, 20, 60, 144] {
        game.app.insert_resource(Sent::default());
        tap_100_times(&mut game, fps, |game, state| {
            game.key(KeyCode::Space, state);
            game.mouse(state);
        });
        assert_eq!(
            [presses(&game, Buttons::JUMP), presses(&game, Buttons::KICK)],
            [100; 2],
            "{fps} fps"
        );
    }
}

#[test]
fn each_short_tap_of_a_gamepad_or_a_finger_counts_once() {
    let mut game = playing();
    tap_100_times(&mut game, 20, |game, state| {
        game.pad(GamepadButton::South, state);
        let phase = if state.is_pressed() { TouchPhase::Started } else { TouchPhase::Ended };
        game.touch(7, phase, Vec2::new(1180.0, 600.0));
    });
    assert_eq!([presses(&game, Buttons::JUMP), presses(&game, Buttons::KICK)], [100; 2]);
}

#[test]
fn losing_focus_with_a_key_held_gives_neutral_input() {
    let mut game = playing();
    game.key(KeyCode::KeyW, Pressed);
    game.settle();
    assert_ne!(latest(&game), Input::NEUTRAL);
    game.app.world_mut().get_mut::<Window>(game.window).unwrap().focused = false;
    game.app.update();
    assert_eq!(latest(&game), Input::NEUTRAL);

    // The key came up in another window, so this one never hears of it.
    game.send(KeyboardFocusLost);
    game.app.update();
    game.app.world_mut().get_mut::<Window>(game.window).unwrap().focused = true;
    game.settle();
    assert_eq!(latest(&game), Input::NEUTRAL);
}

#[test]
fn movement_follows_the_camera_which_follows_the_mouse() {
    let mut game = playing();
    let before = game.get::<Rig>().yaw;
    game.send(MouseMotion { delta: Vec2::new(400.0, 0.0) });
    game.key(KeyCode::KeyW, Pressed);
    game.settle();
    assert!(game.get::<Rig>().yaw > before + 0.5);
    assert!(Vec2::from(latest(&game).movement()).dot(game.get::<Rig>().forward()) > 0.99);
}

#[test]
fn a_tap_makes_the_character_jump() {
    let mut game = playing();
    let height = |game: &HeadlessGame| {
        let view = game.get::<Shown>().view.as_ref().unwrap();
        view.bodies[view.characters[0].body].pose.position[1]
    };
    game.until("feet on the ground", |game| game.session().stats.tick.0 > 30);
    let standing = height(&game);
    game.until("jump", |game| {
        game.tap_key(KeyCode::Space);
        height(game) > standing + 0.5
    });
}

#[test]
fn the_left_thumb_is_a_stick_until_it_lifts() {
    let mut game = playing();
    game.touch(1, TouchPhase::Started, Vec2::new(200.0, 500.0));
    game.touch(1, TouchPhase::Moved, Vec2::new(400.0, 500.0));
    game.settle();
    assert!(Vec2::from(latest(&game).movement()).dot(game.get::<Rig>().right()) > 0.99);
    game.touch(1, TouchPhase::Canceled, Vec2::new(400.0, 500.0));
    game.settle();
    assert_eq!(latest(&game), Input::NEUTRAL);
}

#[test]
fn escape_frees_the_mouse_and_a_click_takes_it_again_without_kicking() {
    let mut game = playing();
    let grab =
        |game: &HeadlessGame| game.app.world().get::<CursorOptions>(game.window).unwrap().grab_mode;
    assert_eq!(grab(&game), CursorGrabMode::Locked);
    game.key(KeyCode::KeyW, Pressed);
    game.tap_key(KeyCode::Escape);
    assert_eq!((game.page(), grab(&game)), (Some("Menu"), CursorGrabMode::None));
    assert_eq!(latest(&game), Input::NEUTRAL);
    game.click_at(Vec2::new(100.0, 300.0));
    assert_eq!((game.page(), grab(&game)), (None, CursorGrabMode::Locked));
    assert_eq!(presses(&game, Buttons::KICK), 0);
}

#[test]
fn a_rebound_key_takes_over_and_the_old_one_goes_to_the_action_that_lost_it() {
    let mut game = playing();
    game.tap_key(KeyCode::Escape);
    for control in ["Settings", "Keys", "Jump"] {
        game.click(control);
    }
    game.tap_key(KeyCode::KeyF);
    (0..3).for_each(|_| game.tap_key(KeyCode::Escape));
    game.tap_key(KeyCode::KeyF);
    assert_eq!([presses(&game, Buttons::JUMP), presses(&game, Buttons::KICK)], [1, 0]);
    game.tap_key(KeyCode::Space);
    assert_eq!([presses(&game, Buttons::JUMP), presses(&game, Buttons::KICK)], [1, 1]);
}
