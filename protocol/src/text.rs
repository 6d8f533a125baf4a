//! The text that people type: room codes, names, and any other line that a stranger wrote.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::link::{linked_room, trim_pasted};

/// Letters and digits without the look-alikes 0, 1, I, L and O.
const CODE_ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
/// Eight of them give 850 billion codes.
const GENERATED_CODE_LENGTH: usize = 8;

/// Text that is not what was asked for. The message says what would be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub String);

/// The choice whose name is `text`, in any letter case. `what` names them all, in the plural.
pub fn parse_choice<T: Copy + fmt::Display>(
    text: &str,
    what: &str,
    choices: &[T],
) -> Result<T, ParseError> {
    let names = Vec::from_iter(choices.iter().map(T::to_string));
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
    let unknown = || ParseError(format!("the {what} are: {}", names.join(", ")));
    found.map(|place| choices[place]).ok_or_else(unknown)
}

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

    /// The room that a link names, or `None` if `text` is not a link to a room.
    pub fn in_link(text: &str) -> Option<Result<RoomCode, ParseError>> {
        linked_room(trim_pasted(text)).map(|code| RoomCode::from_bare(&code))
    }

    fn from_bare(text: &str) -> Result<RoomCode, ParseError> {
        let is_filler = |c: char| c.is_whitespace() || is_invisible(c) || c == '-';
        let mut code = trim_pasted(&text.replace(is_filler, "")).to_owned();
        code.make_ascii_uppercase();
        if (4..=16).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            Ok(RoomCode(code))
        } else {
            Err(ParseError("a room code is 4 to 16 letters or digits".into()))
        }
    }

    /// The code in upper case.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for RoomCode {
    type Err = ParseError;

    /// Takes a code in any case, with spaces or dashes, or a whole invite link. Either may have
    /// the brackets, quotes or full stop that it had in a chat.
    fn from_str(text: &str) -> Result<RoomCode, ParseError> {
        RoomCode::in_link(text).unwrap_or_else(|| RoomCode::from_bare(text))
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

    /// Tidies `text` with [`clean_line`] and cuts it to length. If nothing is left, it is "Player".
    pub fn new(text: &str) -> Name {
        let short: String = clean_line(text).chars().take(Name::MAX_CHARS).collect();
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

/// Makes a stranger's text fit to show or print: one line, with single spaces, that is empty or
/// starts with something visible.
///
/// It drops what could disturb a terminal or a neighbouring label: control characters, and those
/// that override the direction of writing. Invisible characters stay only after a visible one in
/// the same word, where Persian, the Indic scripts and emoji need them.
///
/// ```
/// use kickback_protocol::clean_line;
///
/// assert_eq!(clean_line(" two\r\n\u{202e}lines "), "two lines");
/// assert_eq!(clean_line("\u{200b} \u{3164}"), "");
/// ```
pub fn clean_line(text: &str) -> String {
    let disturbs = |c: char| (c.is_control() && !c.is_whitespace()) || overrides_direction(c);
    let safe = text.replace(disturbs, "");
    let words = safe.split_whitespace().map(|word| word.trim_start_matches(is_invisible));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn overrides_direction(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Unicode's default-ignorable code points, and the few others that fonts draw as nothing.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        // Soft hyphen, joiners, zero-width spaces and marks of direction.
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{feff}'
        // Hangul fillers, Khmer's inherent vowels, and the blank of Braille.
        | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{17b4}' | '\u{17b5}' | '\u{2800}'
        // Variation selectors and tags.
        | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}'
        // The formatting of annotations, shorthand and music.
        | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d159}'
        | '\u{1d173}'..='\u{1d17a}'
    )
}
