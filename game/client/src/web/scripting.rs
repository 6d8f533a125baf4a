//! What is behind `window.kickback`, which `docs/browser.md` describes.

use bevy::{diagnostic::FrameCount, prelude::*};
use kickback_replay::Replay;
use serde_json::{Map, json};
use wasm_bindgen::prelude::*;

use super::{live, page};
use crate::{
    place::Screen,
    scene::{Rig, Shown},
    session::Session,
    theme::{Layer, Proofreader, Ui},
    toasts::Toasts,
};

#[wasm_bindgen(js_namespace = kickbackHost)]
extern "C" {
    #[wasm_bindgen(js_name = canvasStretch)]
    fn canvas_stretch() -> f32;
}

/// The report that `kickback-bot --json` prints.
#[wasm_bindgen]
pub fn status() -> String {
    serde_json::to_string(&live::report()).expect("a report is plain data")
}

/// Simulates a replay's log here, and checks it against the replay's hashes.
#[wasm_bindgen]
pub fn verify(replay: &[u8]) -> Result<String, JsError> {
    Ok(serde_json::to_string(&Replay::from_bytes(replay)?.verify(|_| ())?)?)
}

/// Tells what is on the canvas: a script cannot find its controls in the document.
pub(super) fn snapshot(
    (ui, screen, toasts): (Res<Ui>, Res<Screen>, Res<Toasts>),
    (shown, session, frames): (Res<Shown>, Option<Res<Session>>, Res<FrameCount>),
    (rig, proofreader): (Res<Rig>, Proofreader),
) {
    if !page::wants_snapshot() {
        return;
    }
    let on_page = |point: Vec2| (point * canvas_stretch()).to_array();
    let spots = ui.spots().iter().map(|spot| (spot.id.clone(), on_page(spot.rect.center()).into()));
    let covered = ui.spots().iter().filter(|spot| ui.is_covered(spot)).map(|spot| &spot.id);
    let boxes = |layer| {
        ui.plates(layer).map(|plate| [on_page(plate.min), on_page(plate.max)]).collect::<Vec<_>>()
    };
    let player = shown.view.as_ref().and_then(|view| {
        let mine = view.characters.iter().find(|character| Some(character.seat) == shown.mine)?;
        let position = view.bodies.get(mine.body)?.pose.position;
        let (pixel, bot) = (on_page(rig.window_point(position.into())), mine.bot.is_some());
        Some(json!({ "position": position, "pixel": pixel, "facing": mine.facing, "bot": bot }))
    });
    let session = session.as_deref();
    let snapshot = json!({
        "frame": frames.0,
        "screen": format!("{:?}", *screen),
        "page": ui.page_title(),
        "controls": spots.collect::<Map<_, _>>(),
        "covered": covered.collect::<Vec<_>>(),
        "texts": proofreader.texts(),
        "misfits": proofreader.misfits(),
        "boxes": { "panels": boxes(Layer::Panels), "hud": boxes(Layer::Hud), "touch": boxes(Layer::Touch) },
        "messages": toasts.texts().collect::<Vec<_>>(),
        "stage": session.map(|session| format!("{:?}", session.stage)),
        "lobby": session.map(|session| &session.lobby),
        "player": player,
    });
    page::snapshot(&snapshot.to_string());
}
