//! From keys, mouse, gamepad and fingers to the match's input and the camera.

mod camera;
mod capture;
mod player;
mod touch;

use bevy::prelude::*;
use kickback_netcode::Stage;
use kickback_protocol::Input;

pub use camera::Vantage;
pub(crate) use capture::Capture;
pub(crate) use touch::Fingers;

use crate::{
    Frame,
    screens::{Overlay, Screen},
    session::Session,
    settings::{Action, Settings},
};

/// A stick's tilt below this is a worn spring, not a wish.
const DEAD_ZONE: f32 = 0.15;

/// What the controls are for on this frame.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hands {
    /// Only menus.
    #[default]
    Idle,
    /// A character.
    Playing,
    /// A spectator's or a replay's camera.
    Watching,
}

/// An input on its way to the netcode: at least one a frame, and one for each press.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent(pub Input);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Hands>().init_resource::<Vantage>().add_message::<Intent>();
    app.init_resource::<Fingers>().init_resource::<Capture>();
    let send = send.run_if(resource_exists::<Session>);
    let systems = (assign_hands, touch::track, capture::capture, camera::turn, camera::switch);
    app.add_systems(Update, (systems, player::intend, send).chain().in_set(Frame::Play));
    app.add_systems(Update, touch::draw.in_set(Frame::Describe));
}

fn assign_hands(session: Option<Res<Session>>, screen: Res<Screen>, mut hands: ResMut<Hands>) {
    let live = session.filter(|session| matches!(session.stage, Stage::Playing));
    hands.set_if_neq(match (*screen, live.map(|session| session.seat)) {
        (Screen::Room, Some(Some(_))) => Hands::Playing,
        (Screen::Room, Some(None)) | (Screen::Viewer, _) => Hands::Watching,
        _ => Hands::Idle,
    });
}

fn send(session: Res<Session>, mut intents: MessageReader<Intent>) {
    session.connection.with(|client| intents.read().for_each(|intent| client.input(intent.0)));
}

/// What is held down, on every device at once.
#[derive(bevy::ecs::system::SystemParam)]
struct Held<'w, 's> {
    hands: Res<'w, Hands>,
    overlay: Res<'w, Overlay>,
    settings: Res<'w, Settings>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    fingers: Res<'w, Fingers>,
    gamepads: Query<'w, 's, &'static Gamepad>,
    window: Single<'w, 's, &'static Window>,
}

impl Held<'_, '_> {
    /// Whether the controls are for `hands`, with no menu or other window in front.
    fn is(&self, hands: Hands) -> bool {
        *self.hands == hands && *self.overlay == Overlay::None && self.window.focused
    }

    /// 1 for a key that is down, or was at some time since the last frame.
    fn key(&self, key: KeyCode) -> f32 {
        f32::from(self.keys.pressed(key) || self.keys.just_pressed(key))
    }

    /// The same, unless the player has bound the key to something else.
    fn spare_key(&self, key: KeyCode) -> f32 {
        if self.settings.keys.action(key).is_none() { self.key(key) } else { 0.0 }
    }

    fn stick(&self, read: fn(&Gamepad) -> Vec2) -> Vec2 {
        self.gamepads.iter().map(read).filter(|tilt| tilt.length() > DEAD_ZONE).sum()
    }

    /// Where to go, to the right and ahead, with a length of up to 1.
    fn movement(&self) -> Vec2 {
        let [ahead, left, back, right] =
            [Action::Forward, Action::Left, Action::Backward, Action::Right]
                .map(|action| self.key(self.settings.keys.key(action)));
        let keys = Vec2::new(right - left, ahead - back);
        (keys + self.stick(Gamepad::left_stick) + self.fingers.tilt()).clamp_length_max(1.0)
    }
}
