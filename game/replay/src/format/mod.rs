//! The bytes of a file: a signature, a version, and checksummed blocks with compressed parts.

pub mod convert;
pub mod motion;
pub mod v1;

use std::io::{Read, Write};

use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use serde::{Serialize, de::DeserializeOwned};

use self::v1::{Block, Packed};
use crate::{Error, error::require};

/// Like PNG's, it shows when a file was sent as text and had its line ends changed.
const SIGNATURE: &[u8; 12] = b"\x89KICKBACK\r\n\0";
pub const VERSION: u16 = 1;
/// No larger file is opened. A long match on `rubble` takes a twentieth of this.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// No part unpacks to more.
const MAX_PART_BYTES: u32 = 512 << 10;
/// The body's length and checksum, and a checksum of those two that tells damage from a cut.
const BLOCK_HEAD_BYTES: usize = 12;

/// What a file begins with.
pub fn preamble() -> Vec<u8> {
    [&SIGNATURE[..], &VERSION.to_le_bytes()].concat()
}

/// The blocks of a file that begins as it should.
pub fn after_preamble(file: &[u8]) -> Result<&[u8], Error> {
    if !SIGNATURE.iter().zip(file).all(|(expected, found)| expected == found) {
        return Err(Error::Foreign);
    }
    let rest = file.get(SIGNATURE.len()..).and_then(<[u8]>::split_first_chunk);
    let (version, blocks) = rest.ok_or(Error::Empty)?;
    match u16::from_le_bytes(*version) {
        VERSION => Ok(blocks),
        0 => Err(Error::Damaged("its format number is 0")),
        newer => Err(Error::Newer(newer)),
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(|_| Error::Damaged("a block does not decode"))
}

impl Block {
    pub fn append_to(&self, file: &mut Vec<u8>) {
        let body = encode(self);
        let head = [body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        file.extend(head.as_flattened());
        file.extend(crc32fast::hash(head.as_flattened()).to_le_bytes());
        file.extend(body);
    }

    /// Takes the next block off `bytes`, or nothing if they end before it does.
    pub fn take_from(bytes: &mut &[u8]) -> Result<Option<Block>, Error> {
        let Some((head, rest)) = bytes.split_first_chunk::<BLOCK_HEAD_BYTES>() else {
            return Ok(None);
        };
        let [length, body_sum, head_sum] =
            std::array::from_fn(|word| u32::from_le_bytes(head.as_chunks().0[word]));
        require(crc32fast::hash(&head[..8]) == head_sum, "a checksum is wrong")?;
        let Some((body, rest)) = rest.split_at_checked(length as usize) else { return Ok(None) };
        require(crc32fast::hash(body) == body_sum, "a checksum is wrong")?;
        *bytes = rest;
        decode(body).map(Some)
    }
}

impl Packed {
    pub fn new(value: &impl Serialize) -> Packed {
        Packed::from_encoded(&encode(value))
    }

    pub fn from_encoded(bytes: &[u8]) -> Packed {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
        let deflated = encoder.write_all(bytes).and_then(|()| encoder.finish());
        Packed { length: bytes.len() as u32, deflated: deflated.expect("a Vec takes any bytes") }
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T, Error> {
        decode(&self.inflate()?)
    }

    pub fn inflate(&self) -> Result<Vec<u8>, Error> {
        require(self.length <= MAX_PART_BYTES, "a block unpacks to too much")?;
        let mut bytes = vec![0; self.length as usize];
        let inflated = DeflateDecoder::new(&self.deflated[..]).read_exact(&mut bytes);
        require(inflated.is_ok(), "a block does not decompress")?;
        Ok(bytes)
    }
}
