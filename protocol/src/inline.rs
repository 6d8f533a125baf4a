//! Puts a game's settings into a message. JSON shows their fields beside the message's own. The
//! compact codec has no field names, so there they follow the message's.

use serde::{Deserialize, Serialize};

/// Two structs as one JSON object.
#[derive(Serialize, Deserialize)]
pub(crate) struct Merged<A, B> {
    #[serde(flatten)]
    pub own: A,
    #[serde(flatten)]
    pub settings: B,
}

/// Implements serde for a struct that derives it with `remote = "Self"`, and skips its `settings`.
macro_rules! inline_settings {
    ($name:ident) => {
        const _: () = {
            use $crate::inline::Merged;

            #[derive(Serialize)]
            #[serde(bound = "", transparent)]
            struct Borrowed<'a, G: Game>(#[serde(with = "own_fields")] &'a $name<G>);
            #[derive(Deserialize)]
            #[serde(bound = "", transparent)]
            struct Owned<G: Game>(#[serde(with = "own_fields")] $name<G>);
            use $name as own_fields;

            impl<G: Game> Serialize for $name<G> {
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    let (own, settings) = (Borrowed(self), &self.settings);
                    match to.is_human_readable() {
                        true => Merged { own, settings }.serialize(to),
                        false => (own, settings).serialize(to),
                    }
                }
            }

            impl<'de, G: Game> Deserialize<'de> for $name<G> {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    let (Owned(own), settings) = match from.is_human_readable() {
                        true => Merged::deserialize(from).map(|both| (both.own, both.settings))?,
                        false => Deserialize::deserialize(from)?,
                    };
                    Ok($name { settings, ..own })
                }
            }
        };
    };
}
pub(crate) use inline_settings;
