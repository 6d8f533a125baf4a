//! `--token-file`: the room and the secret that get a seat back after a restart.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::Context;
use kickback_protocol::{RoomCode, Token};
use kickback_sim::MatchmakingRequest;
use kickback_visit::{Client, Request};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

#[derive(Deserialize, Serialize)]
struct Claim {
    room: RoomCode,
    token: Token,
}

pub struct TokenFile {
    path: PathBuf,
    claim: Option<Claim>,
}

impl TokenFile {
    /// Refuses a file that holds anything else, rather than overwrite it.
    pub fn open(path: &Path) -> anyhow::Result<TokenFile> {
        let claim = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Ok(bytes) if bytes.trim_ascii().is_empty() => None,
            read => {
                let bytes = read.with_context(|| format!("cannot read {}", path.display()))?;
                Some(
                    serde_json::from_slice(&bytes)
                        .with_context(|| format!("{} is not a token file", path.display()))?,
                )
            }
        };
        Ok(TokenFile { path: std::path::absolute(path)?, claim })
    }

    /// `request`, asking for the kept seat, unless it names another room.
    pub fn reclaim(&self, request: &Request) -> Option<Request> {
        let claim = self
            .claim
            .as_ref()
            .filter(|claim| request.room.as_ref().is_none_or(|room| *room == claim.room))?;
        let create = request.room.is_some();
        let join = MatchmakingRequest { token: Some(claim.token), create, ..request.join.clone() };
        Some(Request { room: Some(claim.room.clone()), join, ..request.clone() })
    }

    /// Stores the client's token if it is new. Only the owner can read the file.
    pub fn keep(&mut self, client: &Client) -> anyhow::Result<()> {
        let known = self.claim.as_ref().map(|claim| claim.token);
        let Some((room, token)) =
            client.code().zip(client.token()).filter(|new| Some(new.1) != known)
        else {
            return Ok(());
        };
        let claim = self.claim.insert(Claim { room: room.clone(), token });
        let write = || {
            let file = NamedTempFile::new_in(self.path.parent().context("it is not a file")?)?;
            serde_json::to_writer(&file, claim)?;
            anyhow::Ok(file.persist(&self.path)?)
        };
        write().map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
