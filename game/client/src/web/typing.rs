//! Text fields and key bindings in a browser. `web/src/typing.js` is the other side.
//!
//! Each field has an input element over it, since only that gets a phone's keyboard, an input
//! method and the clipboard. The element holds the text while it has the focus.

use bevy::prelude::*;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{
    schedule::UpdateSystems,
    theme::{Act, FIELD_PADDING, Operate, Ui, palette::BODY},
};

#[wasm_bindgen(js_namespace = kickbackHost)]
extern "C" {
    #[wasm_bindgen(js_name = showFields)]
    fn show_fields(json: &str);
    #[wasm_bindgen(js_name = takeTyping)]
    fn take_typing() -> String;
    #[wasm_bindgen(js_name = holdEveryKey)]
    fn hold_every_key(hold: bool);
}

/// What the player did to an input element.
#[derive(Deserialize)]
#[serde(tag = "did", rename_all = "camelCase")]
enum Typing {
    Focus { id: String },
    Write { id: String, text: String },
    Enter { id: String },
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, listen.in_set(UpdateSystems::Listen).before(Operate));
    app.add_systems(Last, show);
}

fn listen(mut ui: ResMut<Ui>) {
    for typing in serde_json::from_str::<Vec<Typing>>(&take_typing()).unwrap_or_default() {
        match typing {
            Typing::Focus { id } => ui.edit(id),
            Typing::Write { id, text } => ui.acts.push((id, Act::Write(text))),
            Typing::Enter { id } => ui.acts.push((id, Act::Press)),
        }
    }
}

fn show(ui: Res<Ui>, scale: Res<UiScale>, mut shown: Local<String>) {
    hold_every_key(ui.wants_keys);
    let fields = ui.fields.iter().filter_map(|field| {
        let spot = ui.spot(Some(&field.id))?;
        let editing = ui.is_editing(&field.id);
        // An element would take the taps of whatever is drawn in front of its field.
        (editing || !ui.is_covered(spot)).then(|| {
            json!({
                "id": field.id,
                "text": field.text,
                "hint": field.hint,
                "maxChars": field.max_chars,
                "editing": editing,
                "box": [spot.rect.min.x, spot.rect.min.y, spot.rect.width(), spot.rect.height()],
                "fontSize": BODY * scale.0,
                "padding": FIELD_PADDING * scale.0,
            })
        })
    });
    let json = serde_json::Value::from_iter(fields).to_string();
    if json != *shown {
        show_fields(&json);
        *shown = json;
    }
}
