//! What is behind `window.kickback`, which `docs/browser.md` describes.

use bevy::{diagnostic::FrameCount, prelude::*};
use kickback_replay::Replay;
use serde_json::{Map, json};
use wasm_bindgen::prelude::*;

use super::{live, page};
use crate::{
    scene::Shown,
    screens::{Screen, Toasts},
    session::Session,
    theme::Ui,
};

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
) {
    if !page::wants_snapshot() {
        return;
    }
    let spots =
        ui.spots().iter().map(|spot| (spot.id.clone(), spot.rect.center().to_array().into()));
    let player = shown.view.as_ref().and_then(|view| {
        let mine = view.characters.iter().find(|character| Some(character.seat) == shown.mine)?;
        let position = view.bodies.get(mine.body)?.pose.position;
        Some(json!({ "position": position, "facing": mine.facing, "bot": mine.bot.is_some() }))
    });
    let session = session.as_deref();
    let snapshot = json!({
        "frame": frames.0,
        "screen": format!("{:?}", *screen),
        "page": ui.page_title(),
        "controls": spots.collect::<Map<_, _>>(),
        "messages": toasts.texts().collect::<Vec<_>>(),
        "stage": session.map(|session| format!("{:?}", session.stage)),
        "lobby": session.map(|session| &session.lobby),
        "player": player,
    });
    page::snapshot(&snapshot.to_string());
}
