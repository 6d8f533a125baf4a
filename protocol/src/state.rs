//! How the library saves, restores, hashes and shows a game's state.

use serde::Serialize;
use siphasher::sip::SipHasher13;

use crate::Hex64;

/// A state that can go back in time.
///
/// Any type that is `Clone + Serialize + Send + Sync` has this already: a snapshot and a view are
/// clones, and the hash covers all that is serialised. Implement it by hand for a state that is not
/// both, such as one with a physics engine in it.
pub trait State: Send + 'static {
    /// All that later steps depend on. Snapshots are used as a stack: once one has been loaded, none
    /// of a later tick will be.
    type Snapshot: Clone + Send;
    /// What the game draws. One is made for every tick.
    type View: Send + Sync;

    /// Takes a snapshot.
    fn save(&mut self) -> Self::Snapshot;

    /// Goes back to a snapshot.
    fn load(&mut self, snapshot: Self::Snapshot);

    /// The state as it is drawn.
    fn view(&self) -> Self::View;

    /// All that the hash covers, with the names by which SyncTest says what differs.
    fn fields(&self) -> impl Serialize;

    /// Equal for equal states on every platform, and for no others.
    fn hash(&self) -> Hex64 {
        hash_of(&self.fields())
    }
}

impl<T: Clone + Serialize + Send + Sync + 'static> State for T {
    type Snapshot = T;
    type View = T;

    fn save(&mut self) -> T {
        self.clone()
    }

    fn load(&mut self, snapshot: T) {
        *self = snapshot;
    }

    fn view(&self) -> T {
        self.clone()
    }

    fn fields(&self) -> impl Serialize {
        self
    }
}

/// A hash of plain data that is the same on every platform, `usize` included.
///
/// # Panics
/// If `data` uses `#[serde(flatten)]`, or anything else whose length is not known beforehand.
pub fn hash_of(data: &impl Serialize) -> Hex64 {
    let bytes = postcard::to_stdvec(data).expect("hashed data must not use `serde(flatten)`");
    Hex64(SipHasher13::new().hash(&bytes))
}

/// A [fingerprint](crate::Game::FINGERPRINT) made from the source files of a game's rules, so that
/// nobody has to remember to change it. It covers this library's version too. White space does not
/// count, so a checkout with CRLF has the same one.
///
/// ```
/// # use kickback_protocol::fingerprint;
/// assert_eq!(fingerprint(&["x += 1;\r\n"]), fingerprint(&["x += 1;\n"]));
/// assert_ne!(fingerprint(&["x += 1;"]), fingerprint(&["x += 2;"]));
/// ```
pub const fn fingerprint(sources: &[&str]) -> Hex64 {
    /// FNV-1a, which is simple enough to run while compiling.
    const fn mix(mut hash: u64, text: &str) -> u64 {
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            if *byte > b' ' {
                hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            }
            bytes = rest;
        }
        hash
    }
    let (mut hash, mut sources) = (mix(0xcbf2_9ce4_8422_2325, env!("CARGO_PKG_VERSION")), sources);
    while let [source, rest @ ..] = sources {
        (hash, sources) = (mix(hash, source), rest);
    }
    Hex64(hash)
}
