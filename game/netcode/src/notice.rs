//! What players are told about their room, in plain words.

use kickback_protocol::{Arena, Elimination, Lobby, Name, Presence, Seat};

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
    #[error("{0} lost their connection. Their place is kept for a while.")]
    Disconnected(Name),
    #[error("{0} is back.")]
    Returned(Name),
    #[error("{0} is the host now.")]
    NewHost(Name),
    #[error("You are the host now.")]
    YouAreHost,
    #[error("Your rival was in the room first, and chose the {0} arena.")]
    RivalsArena(Arena),
    #[error("Your game fell behind. A bot plays for you until it keeps up again.")]
    FellBehind,
    #[error("{0} {what}.", what = match .1 {
        Elimination::Left => "left",
        Elimination::TimedOut => "did not come back",
        Elimination::Removed => "was removed by the host",
        Elimination::OutOfSync => "kept going out of sync, and now watches",
    })]
    Eliminated(Name, Elimination),
    #[error("Your game kept going out of sync, so you now watch.")]
    Unseated,
    #[error("Your game went out of sync. Repairing from the match log.")]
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

/// What has changed between two lobby messages, that the player in `me` did not do.
pub(crate) fn changes(
    before: &Lobby,
    after: &Lobby,
    me: Option<Seat>,
    in_match: bool,
) -> Vec<Notice> {
    use Presence::{Away, Gone, Here};
    let mut notices = Vec::new();
    for player in after.players.iter().filter(|player| Some(player.player_id) != me) {
        let was = before.player(player.player_id).map(|was| was.presence);
        let notice = match (was, player.presence, in_match) {
            // Otherwise someone has only changed teams.
            (None, ..) if after.players.len() > before.players.len() => Notice::Joined,
            (Some(Here), Away, true) => Notice::Away,
            (Some(Here | Away), Gone, true) => Notice::Gone,
            (Some(Away | Gone), Here, true) => Notice::Back,
            (Some(Here | Away), Gone, false) => Notice::Disconnected,
            (Some(Gone), Here | Away, false) => Notice::Returned,
            _ => continue,
        };
        notices.push(notice(player.name.clone()));
    }
    let new_host = after.host.filter(|_| before.host.is_none()).and_then(|seat| after.player(seat));
    notices.extend(new_host.map(|host| match Some(host.player_id) == me {
        true => Notice::YouAreHost,
        false => Notice::NewHost(host.name.clone()),
    }));
    notices
}
