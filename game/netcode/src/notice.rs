//! What players are told about a match, in plain words.

use kickback_protocol::{Elimination, Lobby, Name, Presence, Seat};

/// Something worth a line on screen. Its `Display` is that line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it means")]
pub enum Notice {
    #[error("{0} joined.")]
    Joined(Name),
    #[error("{0} is away. A bot plays for them.")]
    Away(Name),
    #[error("{0} lost their connection. A bot plays for them.")]
    Gone(Name),
    #[error("{0} is playing.")]
    Back(Name),
    #[error("{0} {what}.", what = match .1 {
        Elimination::Left => "left",
        Elimination::TimedOut => "did not come back",
        Elimination::Removed => "was removed by the host",
        Elimination::OutOfSync => "kept going out of sync, and now watches",
    })]
    Eliminated(Name, Elimination),
    #[error("Your game kept going out of sync with the others, so you now watch.")]
    Unseated,
    #[error("The games went out of sync. Repairing from the match log.")]
    Repairing,
    #[error("The games stayed out of sync. Play restarts from the last agreed score.")]
    Restarting,
    #[error("Lost the server. Reconnecting.")]
    ServerLost,
    #[error("The server no longer has this match. It goes on over direct links.")]
    Orphaned,
    #[error("Connected again.")]
    Reconnected,
}

/// What changed for the players other than `me` between two lobby messages of a running match.
pub(crate) fn changes<'a>(
    before: &'a Lobby,
    after: &'a Lobby,
    me: Option<Seat>,
) -> impl Iterator<Item = Notice> + 'a {
    after.players.iter().filter(move |player| Some(player.player_id) != me).filter_map(|player| {
        let notice =
            match (before.player(player.player_id).map(|was| was.presence), player.presence) {
                (None, _) => Notice::Joined,
                (Some(Presence::Here), Presence::Away) => Notice::Away,
                (Some(Presence::Here | Presence::Away), Presence::Gone) => Notice::Gone,
                (Some(Presence::Away | Presence::Gone), Presence::Here) => Notice::Back,
                _ => return None,
            };
        Some(notice(player.name.clone()))
    })
}
