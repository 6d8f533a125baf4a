//! The text that people type: room codes and names.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Letters and digits without the look-alikes 0, 1, I, L and O.
const CODE_ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
/// Eight of them give 850 billion codes.
const GENERATED_CODE_LENGTH: usize = 8;

/// Text that is not what was asked for. The message says what would be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub String);

/// A room's name: 4 to 16 letters or digits, kept in upper case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomCode(String);

impl RoomCode {
    /// A code that is easy to read out and hard to guess, if `random` is.
    pub fn generate(mut random: u64) -> RoomCode {
        let base = CODE_ALPHABET.len() as u64;
        let letters = (0..GENERATED_CODE_LENGTH).map(|_| {
            let letter = CODE_ALPHABET[(random % base) as usize];
            random /= base;
            char::from(letter)
        });
        RoomCode(letters.collect())
    }

    /// The code in upper case.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for RoomCode {
    type Err = ParseError;

    /// Takes a code in any case, with spaces or dashes, or a whole invite link.
    fn from_str(text: &str) -> Result<RoomCode, ParseError> {
        let linked =
            text.rsplit_once("/r/").and_then(|(_, rest)| rest.split(['/', '?', '#']).next());
        let letters = linked.unwrap_or(text).chars().filter(|&c| !c.is_whitespace() && c != '-');
        let code: String = letters.map(|c| c.to_ascii_uppercase()).collect();
        if (4..=16).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            Ok(RoomCode(code))
        } else {
            Err(ParseError("a room code is 4 to 16 letters or digits".into()))
        }
    }
}

impl TryFrom<String> for RoomCode {
    type Error = ParseError;
    fn try_from(text: String) -> Result<RoomCode, ParseError> {
        text.parse()
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A player's name, in any script: one line, never empty, at most [`Name::MAX_CHARS`] characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Name(String);

impl Name {
    /// The longest name.
    pub const MAX_CHARS: usize = 24;

    /// Tidies `text` into a name. It drops what could disturb a log line or a neighbouring label:
    /// control characters, and those that override the direction of writing.
    pub fn new(text: &str) -> Name {
        let safe = |c: &char| {
            c.is_whitespace()
                || !(c.is_control()
                    || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
        };
        let safe: String = text.chars().filter(safe).collect();
        let line = safe.split_whitespace().collect::<Vec<_>>().join(" ");
        let short: String = line.chars().take(Name::MAX_CHARS).collect();
        Name(if short.is_empty() { "Player" } else { short.trim_end() }.to_owned())
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Name {
    fn default() -> Name {
        Name::new("")
    }
}

impl From<String> for Name {
    fn from(text: String) -> Name {
        Name::new(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
