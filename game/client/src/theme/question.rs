//! A dialog that asks before a step that cannot be taken back, such as giving up a seat.

use bevy::prelude::*;

use super::{Layer, Tone, Ui, button, column, label, palette::*, row, ui::Act, widgets::Button};

/// What the player is being asked.
#[derive(Clone)]
pub(super) struct Question {
    /// The button that asked, and that a yes goes to.
    asker: String,
    text: String,
    yes: String,
    no: &'static str,
}

impl Ui {
    /// Shows a button that asks `text`, and tells whether the player has answered `yes`.
    pub fn confirm(&mut self, button: Button, text: &str, yes: &str) -> bool {
        let question =
            Question { asker: button.name(), text: text.into(), yes: yes.into(), no: "Cancel" };
        self.ask(button, question)
    }

    /// Shows a button that gives up a room or a seat, and tells whether the player means it.
    pub fn leave(&mut self, button: Button, text: &str) -> bool {
        let yes = "Yes, leave".into();
        let question = Question { asker: button.name(), text: text.into(), yes, no: "Stay" };
        self.ask(button, question)
    }

    /// [`Ui::leave`] for a page's way out, which Escape takes too.
    pub fn leave_or_back(&mut self, button: Button, text: &str) -> bool {
        if self.take_back() {
            self.acts.push((button.name(), Act::Press));
        }
        self.leave(button, text)
    }

    fn ask(&mut self, button: Button, question: Question) -> bool {
        let confirmed = self.acts.contains(&(button.name(), Act::Confirm));
        if self.press(button) {
            self.question = Some(question);
        }
        confirmed
    }

    /// Comes before the screens, so that Escape and the first focus go to the dialog.
    pub(super) fn show_question(&mut self) {
        // A question goes when its button does, as when the match starts under a lobby's dialog.
        let Some(question) =
            self.question.take().filter(|asked| self.spot(Some(&asked.asker)).is_some())
        else {
            return;
        };
        let scrim = column(0.0).plate(WELL.with_alpha(0.8), 0.0).centred().grow();
        let (mut yes, mut no) = (false, false);
        let describe = |ui: &mut Ui| {
            ui.add(label(&question.text, 26.0).centred().pad(0.0, 8.0));
            ui.nest(row(10.0), |ui| {
                no = ui.exit(button(question.no).tone(Tone::Main).grow());
                yes = ui.press(button(&question.yes).grow());
            });
        };
        // The rim sets it apart from the card behind it.
        let rim = column(0.0).plate(HAZE, 27.0).pad(3.0, 3.0);
        self.layer(Layer::Dialog, |ui| {
            ui.nest(scrim, |ui| ui.nest(rim, |ui| ui.card(1, describe)));
        });
        if yes {
            self.acts.push((question.asker, Act::Confirm));
        } else if !no {
            self.question = Some(question);
        }
    }
}
