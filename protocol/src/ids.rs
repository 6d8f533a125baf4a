//! Seats, and the identifiers that travel as hexadecimal text.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::ParseError;

/// A place in a match, counted from 0. No decoded message names one that its game does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat(pub u8);

impl Seat {
    /// The first `count` seats, in order.
    pub fn first(
        count: usize,
    ) -> impl DoubleEndedIterator<Item = Seat> + ExactSizeIterator + Clone {
        (0..count as u8).map(Seat)
    }

    /// The seat's place in a list with an entry for each.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> u8 {
        seat.0
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A hash, fingerprint or match id. JSON carries it as 16 hex digits, because JavaScript would
/// round a number of this size.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hex64(pub u64);

impl fmt::Display for Hex64 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Hex64 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Hex64 {
    type Err = ParseError;
    fn from_str(text: &str) -> Result<Hex64, ParseError> {
        let value = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16);
        value.map(Hex64).ok_or_else(|| ParseError("expected 16 hex digits".into()))
    }
}

impl Serialize for Hex64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.to_le_bytes().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Hex64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Hex64, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(|bytes| Hex64(u64::from_le_bytes(bytes)))
        }
    }
}

/// Says who a member is, for as long as they are in a room. It has no `Display`, and its `Debug`
/// hides the secret, so that it cannot reach a log by accident.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    /// The match whose result the member has yet to hear, or [`Token::NO_MATCH`].
    pub match_id: Hex64,
    /// The member's own.
    pub secret: Secret,
}

impl Token {
    /// The `match_id` of a member who is in the lobby.
    pub const NO_MATCH: Hex64 = Hex64(0);
}

/// 128 random bits that only a member and their room know.
pub type Secret = [Hex64; 2];

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Token").field("match_id", &self.match_id).finish_non_exhaustive()
    }
}
