//! The words on the screen, for whatever the client is doing.

use kickback_netcode::{Client, Seat, Stage, protocol::MatchOver};
use kickback_sumo::{POINTS_TO_WIN, Sumo};

/// The seats go by their colours.
const NAMES: [&str; 4] = ["Red", "Blue", "Green", "Purple"];

/// What is shown besides the ring.
pub struct Hud {
    /// This player's, or none for a spectator.
    pub seat: Option<Seat>,
    /// The room and the mode.
    pub place: String,
    pub banner: Option<Banner>,
}

/// A message over the ring.
pub struct Banner {
    pub title: String,
    pub detail: String,
}

impl Hud {
    pub fn of(client: &Client<Sumo>) -> Hud {
        let mode = client.options().mode;
        let watching = client.lobby().is_some() && client.seat().is_none();
        let place = if watching { format!("watching {mode}") } else { mode.to_string() };
        Hud { seat: client.seat(), place, banner: status(client) }
    }
}

fn banner(title: impl ToString, detail: impl ToString) -> Option<Banner> {
    Some(Banner { title: title.to_string(), detail: detail.to_string() })
}

fn status(client: &Client<Sumo>) -> Option<Banner> {
    match client.stage() {
        Stage::Failed(failure) => banner("Disconnected", failure),
        Stage::Over(result) => banner(outcome(&result, client.seat()), what_next(client, &result)),
        _ if client.is_reconnecting() => banner("Reconnecting", "Your seat is kept for a while."),
        Stage::Connecting => banner("Connecting", ""),
        Stage::Searching => banner("Looking for a rival", "The next to ask for one is yours."),
        Stage::Lobby => banner("Waiting for players", format!("The room is {}.", client.code()?)),
        Stage::CatchingUp { progress } => {
            banner("Catching up", format!("{:.0}%", progress * 100.0))
        }
        // From the confirmed state, so that no rollback takes an announcement back.
        Stage::Playing => round(&client.confirmed()?.view, client.seat()),
    }
}

fn round(sumo: &Sumo, seat: Option<Seat>) -> Option<Banner> {
    if sumo.clock >= 0 {
        return None;
    }
    let title = match sumo.scorer {
        Some(scorer) if seat.is_some_and(|seat| seat.index() == scorer) => "You score".into(),
        Some(scorer) => format!("{} scores", NAMES[scorer]),
        None => format!("First to {POINTS_TO_WIN}"),
    };
    banner(title, format!("Go in {}", (59 - sumo.clock) / 60))
}

fn outcome(result: &MatchOver<Sumo>, seat: Option<Seat>) -> String {
    let winner = result.score.iter().position(|&points| points == POINTS_TO_WIN);
    match winner.filter(|_| result.void.is_none()) {
        Some(winner) if seat.is_some_and(|seat| seat.index() == winner) => "You win!".into(),
        Some(winner) => format!("{} wins", NAMES[winner]),
        None => "No winner".into(),
    }
}

fn what_next(client: &Client<Sumo>, result: &MatchOver<Sumo>) -> String {
    let me = client.seat().and_then(|seat| client.lobby()?.player(seat));
    let next = match (client.failure(), me) {
        (Some(failure), _) => failure.to_string(),
        (None, Some(me)) if me.ready => "Waiting for the others.".into(),
        (None, Some(_)) => "Press Enter for a rematch.".into(),
        (None, None) => "Waiting for a rematch.".into(),
    };
    format!("{} {next}", result.void.as_deref().unwrap_or_default())
}
