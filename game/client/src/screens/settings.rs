//! The settings and the key bindings.

use bevy::{prelude::*, window::WindowEvent};

use super::options::Profile;
use crate::{
    place::{Overlay, Screen},
    scene::Quality,
    settings::{Action, Bindings, KeyCaps, SENSITIVITY, Settings},
    theme::{Tone, Ui, button, dim, palette::CORAL, row},
};

const QUALITIES: [Option<Quality>; 4] =
    [None, Some(Quality::Low), Some(Quality::Medium), Some(Quality::High)];

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut profile: Profile,
    screen: Res<Screen>,
    mut overlay: ResMut<Overlay>,
) {
    ui.page("Settings", 1, |ui| {
        ui.start_on("Volume");
        profile.name_field(ui);
        let settings = &mut *profile.settings;
        let percentage = |value: f32| format!("{:.0}%", value * 100.0);
        ui.slider("Volume", &mut settings.volume, (0.0..=1.0, 0.05), percentage);
        ui.slider("Sensitivity", &mut settings.sensitivity, (SENSITIVITY, 0.1), percentage);
        ui.toggle("Invert look", &mut settings.invert);
        ui.toggle("Ball camera", &mut settings.ball_camera);
        ui.choice("Graphics", &mut settings.quality, &QUALITIES, |quality| {
            quality.map_or("Automatic".into(), |quality| format!("{quality:?}"))
        });
        ui.nest(row(10.0), |ui| {
            if ui.press(button("Keys").grow()) {
                *overlay = Overlay::Keys;
            }
            if ui.exit(button("Done").tone(Tone::Main).grow()) {
                *overlay = if *screen == Screen::Room { Overlay::Menu } else { Overlay::None };
            }
        });
    });
}

pub(super) fn show_keys(
    mut ui: ResMut<Ui>,
    (mut settings, mut overlay): (ResMut<Settings>, ResMut<Overlay>),
    caps: Res<KeyCaps>,
    mut events: MessageReader<WindowEvent>,
    (mut changing, mut refusal): (Local<Option<Action>>, Local<Option<String>>),
) {
    // The end of a match closes this page even while it waits for a key.
    if overlay.is_changed() {
        *changing = None;
    }
    for event in events.read() {
        if let WindowEvent::KeyboardInput(key) = event
            && key.state.is_pressed()
            && !key.repeat
            && key.key_code != KeyCode::Escape
            && let Some(action) = *changing
        {
            *refusal = caps.refusal(key.key_code);
            if refusal.is_none() {
                settings.keys.bind(action, key.key_code);
                *changing = None;
            }
        }
    }
    changing.take_if(|_| ui.take_back());
    refusal.take_if(|_| changing.is_none());
    ui.page("Keys", 2, |ui| {
        let (moves, others) = Action::ALL.split_at(4);
        ui.columns(|ui, side| {
            for &(action, _) in [moves, others][side] {
                let name = format!("{action:?}");
                let key = match *changing == Some(action) {
                    true => "Press a key...".into(),
                    false => caps.of(settings.keys.key(action)),
                };
                ui.start_on(&name);
                if ui.labelled(&name, |ui| ui.press(button(key).id(&name).grow())) {
                    *changing = Some(action);
                }
            }
        });
        ui.add(match &*refusal {
            Some(why) => dim(format!("{why} Choose another key.")).color(CORAL).centred(),
            None => dim("The mouse button kicks too. Arrows turn the camera.").centred(),
        });
        ui.nest(row(10.0), |ui| {
            if ui.press(button("Reset").grow()) {
                (settings.keys, *changing) = (Bindings::default(), None);
            }
            if ui.exit(button("Done").tone(Tone::Main).grow()) {
                (*overlay, *changing) = (Overlay::Settings, None);
            }
        });
    });
    ui.wants_keys = changing.is_some();
}
