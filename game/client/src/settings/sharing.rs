//! Keeps this window's settings in step with the stored ones, which other windows and tabs share.
//!
//! A window never writes its whole copy, which may be stale. It applies its own changes to what is
//! stored at that moment, and takes over the rest.

use std::{io, time::Duration};

use bevy::prelude::*;
use serde_json::{Map, Value};

use super::{Action, Settings};
use crate::{
    platform::{Answer, Host, Platform},
    toasts::Toasts,
};

/// A slider being dragged is not written on every frame.
const SAVE_INTERVAL: Duration = Duration::from_millis(200);
/// With nothing to save, this is how often other windows' changes are looked for.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// It is not there if the stored settings can be neither read nor moved, and so are left alone.
#[derive(Resource)]
pub(super) struct Sharing {
    /// The settings when they were last the stored ones. What differs from these is unsaved.
    saved: Settings,
    /// Whether the player has been told that saving fails.
    failing: bool,
    /// When the last exchange began.
    began: Option<Duration>,
}

/// One update of the stored settings, under way.
pub(super) struct Exchange {
    /// This window's settings when it began.
    sent: Settings,
    stored: Answer<io::Result<Option<Vec<u8>>>>,
}

impl Sharing {
    pub fn new(saved: Settings) -> Sharing {
        Sharing { saved, failing: false, began: None }
    }

    fn is_due(&self, settings: &Settings, now: Duration) -> bool {
        let unsaved = *settings != self.saved && !self.failing;
        let interval = if unsaved { SAVE_INTERVAL } else { CHECK_INTERVAL };
        self.began.is_none_or(|began| now >= began + interval)
    }

    fn begin(&mut self, settings: &Settings, host: &mut dyn Host, now: Duration) -> Exchange {
        self.began = Some(now);
        let (saved, mine) = (self.saved.clone(), settings.clone());
        let edit = move |stored: Option<&[u8]>| {
            let merged = match stored.map(|stored| parse(stored, &mine)).transpose()? {
                None => mine.clone(),
                Some(_) if mine == saved => return Ok(None),
                Some(theirs) => theirs.with_changes(&saved, &mine),
            };
            Ok(Some(serde_json::to_string_pretty(&merged)?))
        };
        Exchange { sent: settings.clone(), stored: host.update_settings(Box::new(edit)) }
    }

    /// Takes over what is `stored`. After a failure the changes stay unsaved, and are tried again.
    fn conclude(
        &mut self,
        sent: &Settings,
        stored: io::Result<Option<Vec<u8>>>,
        settings: &mut ResMut<Settings>,
        toasts: &mut Toasts,
    ) {
        match stored.and_then(|stored| parse(&stored.unwrap_or_default(), sent)) {
            Ok(stored) => {
                // The player may have changed more since.
                settings.set_if_neq(stored.with_changes(sent, settings));
                self.saved = stored;
                self.failing = false;
            }
            Err(error) if *sent != self.saved && !self.failing => {
                toasts.trouble(format!("Your settings could not be saved: {error}"));
                self.failing = true;
            }
            Err(_) => {}
        }
    }
}

fn parse(stored: &[u8], mine: &Settings) -> io::Result<Settings> {
    Settings::parse(stored, &mine.name)
        .map_err(|fault| io::Error::other(format!("the stored ones {fault}")))
}

impl Settings {
    /// These settings, changed in the way that `before` became `after`.
    fn with_changes(&self, before: &Settings, after: &Settings) -> Settings {
        let (mut merged, old) = (self.fields(), before.fields());
        merged.extend(after.fields().into_iter().filter(|(name, new)| old.get(name) != Some(new)));
        let merged = serde_json::from_value(merged.into()).unwrap_or_else(|_| after.clone());
        // Keys merge one by one, and by binding, so that no key ends up with two actions.
        let mut keys = self.keys.clone();
        for (action, _) in Action::ALL {
            if after.keys.key(action) != before.keys.key(action) {
                keys.bind(action, after.keys.key(action));
            }
        }
        Settings { keys, ..merged }
    }

    fn fields(&self) -> Map<String, Value> {
        serde_json::to_value(self).and_then(serde_json::from_value).expect("settings are a map")
    }
}

pub(super) fn exchange(
    (mut sharing, mut settings): (If<ResMut<Sharing>>, ResMut<Settings>),
    (mut platform, time): (ResMut<Platform>, Res<Time<Real>>),
    mut toasts: ResMut<Toasts>,
    exits: MessageReader<AppExit>,
    mut running: Local<Option<Exchange>>,
) {
    let exiting = !exits.is_empty();
    if let Some(Exchange { sent, stored }) = &*running {
        let stored = if exiting { stored.recv().ok() } else { stored.try_recv().ok() };
        let Some(stored) = stored else { return };
        sharing.conclude(sent, stored, &mut settings, &mut toasts);
        *running = None;
    }
    // The host sees the last exchange through before it goes.
    if exiting || sharing.is_due(&settings, time.elapsed()) {
        *running = Some(sharing.begin(&settings, &mut ***platform, time.elapsed()));
    }
}
