//! Holds whatever is on screen to the sizes of a small phone, upright and on its side, and a desktop.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use kickback::{
    schedule::UpdateSystems,
    theme::{Device, Layer, Proofreader, Ui, column, label},
    toasts::Toasts,
};

use crate::driver::HeadlessGame;

/// A window's size in logical pixels, and what it is worked with.
const WINDOWS: [(Vec2, Device); 3] = [
    (vec2(320.0, 568.0), Device::Touch),
    (vec2(667.0, 375.0), Device::Touch),
    (vec2(1280.0, 720.0), Device::Keyboard),
];
/// The least that a finger can hit, in logical pixels.
const SMALLEST_CONTROL: f32 = 22.0;
/// Words for what a phone cannot do.
const NOT_FOR_PHONES: [&str; 5] = ["click", "f3", "f4", "esc", "dropped"];

impl HeadlessGame {
    pub fn visible_texts(&mut self) -> Vec<String> {
        let read =
            |reader: Proofreader| reader.texts().into_iter().map(str::to_owned).collect::<Vec<_>>();
        self.app.world_mut().run_system_once(read).unwrap()
    }

    pub fn misfits(&mut self) -> Vec<String> {
        self.app.world_mut().run_system_once(|reader: Proofreader| reader.misfits()).unwrap()
    }

    /// Fails on text that is cut off or runs into other text, on a control that is too small or
    /// beyond the window's sides, and on a phone being told to click or to press a key.
    #[track_caller]
    pub fn assert_fits(&mut self, screen: &str) {
        let before = (self.size(), self.get::<Ui>().device);
        let mut faults = Vec::new();
        for (size, device) in WINDOWS.into_iter().chain([before]) {
            self.app.world_mut().resource_mut::<Ui>().device = device;
            self.resize(size);
            let mut found = self.misfits();
            for spot in self.get::<Ui>().spots() {
                let inside = spot.rect.min.x >= 0.0 && spot.rect.max.x <= size.x;
                if !inside || spot.rect.size().min_element() < SMALLEST_CONTROL {
                    found.push(format!("{spot:?} cannot be hit"));
                }
            }
            for text in self.texts().into_iter().filter(|_| device == Device::Touch) {
                let mut words = text.split(|c: char| !c.is_alphanumeric());
                if words.any(|word| NOT_FOR_PHONES.contains(&word.to_lowercase().as_str())) {
                    found.push(format!("{text:?} is not for a phone"));
                }
            }
            faults.extend(found.iter().map(|fault| format!("at {size}, {fault}")));
        }
        assert!(faults.is_empty(), "{screen}:\n{}", faults.join("\n"));
    }
}

#[test]
fn long_messages_and_unbroken_links_wrap() {
    let mut game = HeadlessGame::new();
    let link = format!("https://play.example/{}/r/ABCD2345", "kickback".repeat(12));
    let mut toasts = game.app.world_mut().resource_mut::<Toasts>();
    toasts.trouble(format!("The invite was not copied: the clipboard is in use. It is {link}"));
    toasts.tell("Your settings come from a newer version of the game, so they were set aside.");
    game.assert_fits("toasts");
}

#[test]
fn the_check_sees_text_that_is_cut_sticks_out_or_overlaps() {
    let mut game = HeadlessGame::new();
    let at =
        |left, top| column(0.0).pinned(UiRect { left: px(left), top: px(top), ..UiRect::AUTO });
    let describe = move |mut ui: ResMut<Ui>| {
        ui.layer(Layer::Hud, |ui| {
            ui.nest(at(-20, 0), |ui| ui.add(label("Left", 20.0)));
            let tight = at(900, 100).plate(Color::BLACK, 0.0).style(|node| node.height = px(8));
            ui.nest(tight, |ui| ui.add(label("Tall", 20.0)));
            (0..2).for_each(|_| ui.nest(at(900, 200), |ui| ui.add(label("Twice", 20.0))));
        });
    };
    game.app.add_systems(Update, describe.in_set(UpdateSystems::Describe));
    game.settle();
    let mut found = game.misfits();
    found.sort();
    let expected = [
        "\"Left\" is cut off",
        "\"Tall\" sticks out of its plate",
        "\"Twice\" runs into \"Twice\"",
    ];
    assert_eq!(found, expected);
}
