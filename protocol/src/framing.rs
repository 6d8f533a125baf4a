//! The framing of every WebSocket message: `[u32 little-endian body length][u8 tag][body]`.

use serde::{Serialize, de::DeserializeOwned};

/// The default limit on a message from a client. The largest real one, an epoch's last report,
/// is a few hundred bytes, and a few thousand after an outage.
pub const MAX_CLIENT_MESSAGE: usize = 64 * 1024;

const HEADER: usize = 5;

/// How a connection writes bodies. Both codecs carry the same types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Codec {
    /// For clients written from the docs.
    #[default]
    Json,
    /// Postcard; asked for with `?codec=compact`.
    Compact,
}

/// Why some bytes are not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// Not even a header.
    #[error("a message starts with a 4-byte length and a tag, but this one has {0} bytes")]
    Short(usize),
    /// The header disagrees with the body.
    #[error("the header announces a body of {announced} bytes, but it has {actual}")]
    Length {
        /// The length in the header.
        announced: u32,
        /// The length of the body.
        actual: usize,
    },
    /// No message in this direction has the tag.
    #[error("unknown tag {0}")]
    Tag(u8),
    /// The body is not what the tag says.
    #[error("bad {message} body: {cause}")]
    Body {
        /// The message that the tag names.
        message: &'static str,
        /// What the codec said.
        cause: String,
    },
}

/// The messages of one direction.
pub trait Message: Sized {
    /// One whole WebSocket message.
    fn encode(&self, codec: Codec) -> Vec<u8>;
    /// Reads one whole WebSocket message, from anyone.
    fn decode(bytes: &[u8], codec: Codec) -> Result<Self, DecodeError>;
}

pub(crate) fn frame(tag: u8, body: &impl Serialize, codec: Codec) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(64);
    bytes.extend([0, 0, 0, 0, tag]);
    let written = match codec {
        Codec::Json => serde_json::to_writer(&mut bytes, body).map_err(|error| error.to_string()),
        Codec::Compact => postcard::to_io(body, &mut bytes).map(drop).map_err(|e| e.to_string()),
    };
    written.expect("a game's settings are a struct or `()`, and all of its data is plain");
    let length = (bytes.len() - HEADER) as u32;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

pub(crate) fn unframe(bytes: &[u8]) -> Result<(u8, &[u8]), DecodeError> {
    let ([length @ .., tag], body) =
        bytes.split_first_chunk::<HEADER>().ok_or(DecodeError::Short(bytes.len()))?;
    let announced = u32::from_le_bytes(*length);
    if announced as usize != body.len() {
        return Err(DecodeError::Length { announced, actual: body.len() });
    }
    Ok((*tag, body))
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8], codec: Codec) -> Result<T, String> {
    let parsed = match codec {
        Codec::Json => serde_json::from_slice(body).map_err(|error| error.to_string()),
        Codec::Compact => postcard::from_bytes(body).map_err(|error| error.to_string()),
    };
    // The JSON parser quotes what it was sent, which may be long.
    parsed.map_err(|cause| cause.chars().take(200).collect())
}

/// Declares the messages of one direction. Each variant is named after its body's type.
macro_rules! messages {
    ($(#[$doc:meta])* $name:ident { $($tag:literal => $body:ident $(<$game:ident>)?,)+ }) => {
        $(#[$doc])*
        #[derive_where::derive_where(Clone, Debug, PartialEq)]
        pub enum $name<G: Game> {
            $(#[doc = concat!("Tag ", $tag, ".")] $body($body $(<$game>)?),)+
        }

        $(impl<G: Game> From<$body $(<$game>)?> for $name<G> {
            fn from(body: $body $(<$game>)?) -> Self {
                $name::$body(body)
            }
        })+

        impl<G: Game> $crate::Message for $name<G> {
            fn encode(&self, codec: $crate::Codec) -> Vec<u8> {
                match self {
                    $($name::$body(body) => $crate::framing::frame($tag, body, codec),)+
                }
            }

            fn decode(bytes: &[u8], codec: $crate::Codec) -> Result<Self, $crate::DecodeError> {
                let (tag, body) = $crate::framing::unframe(bytes)?;
                let (message, parsed) = match tag {
                    $($tag => (stringify!($body), $crate::framing::parse(body, codec).map($name::$body)),)+
                    _ => return Err($crate::DecodeError::Tag(tag)),
                };
                let checked = parsed.and_then(|parsed| parsed.check_seats().map(|()| parsed));
                checked.map_err(|cause| $crate::DecodeError::Body { message, cause })
            }
        }
    };
}
pub(crate) use messages;
