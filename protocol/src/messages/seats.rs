//! Refuses a message that names a seat, a team or an event which the game does not have, so that whoever
//! reads a decoded message may index by its seats.

use super::{ClientMessage, Command, EpochReport, InterimReport, ServerMessage};
use crate::{Event, Game, LogChunk, Seat};

impl<G: Game> ClientMessage<G> {
    pub(super) fn check_seats(&self) -> Result<(), String> {
        use ClientMessage as Is;
        match self {
            Is::PlayerInput(input) => check::<G>([input.player_id]),
            Is::Command(Command::Remove(seat)) => check::<G>([*seat]),
            Is::Command(Command::Team(team)) if !G::TEAMS.contains(&team.as_str()) => {
                Err(format!("the teams are {:?}", G::TEAMS))
            }
            Is::OwnInputs(batch) => check::<G>(batch.missing.iter().copied()),
            Is::EpochReport(report) | Is::InterimReport(InterimReport(report)) => {
                let EpochReport { witnessed, seals, .. } = report;
                check::<G>(witnessed.iter().map(|entry| entry.0))?;
                check::<G>(seals.iter().map(|entry| entry.0))
            }
            Is::Forward(forward) => check::<G>([forward.seat]),
            Is::MatchmakingRequest(_)
            | Is::StateHash(_)
            | Is::Command(_)
            | Is::Ping(_)
            | Is::FetchLog(_) => Ok(()),
        }
    }
}

impl<G: Game> ServerMessage<G> {
    pub(super) fn check_seats(&self) -> Result<(), String> {
        use ServerMessage as Is;
        match self {
            Is::GameStart(start) => check::<G>(start.player_id),
            Is::FrameInput(frame) => {
                check::<G>(frame.players.iter().map(|player| player.player_id))?;
                frame.events.iter().try_for_each(check_event)
            }
            Is::PlayerEliminated(gone) => check::<G>([gone.player_id]),
            Is::Welcome(welcome) => check::<G>(welcome.player_id),
            Is::Lobby(lobby) => {
                check::<G>(lobby.players.iter().map(|player| player.player_id).chain(lobby.host))
            }
            Is::LogChunk(chunk) => chunk.check_seats(),
            Is::Desync(desync) => desync.log.as_ref().map_or(Ok(()), LogChunk::check_seats),
            Is::SeatName(entry) => check::<G>([entry.player_id]),
            Is::Forward(forward) => check::<G>([forward.seat]),
            Is::EpochStart(start) => check::<G>(start.seats.iter().copied()),
            Is::MissingInputs(missing) => check::<G>([missing.seat]),
            Is::Contradicted(contradicted) => check::<G>([contradicted.seat]),
            Is::MatchFound(_)
            | Is::Refused(_)
            | Is::Declined(_)
            | Is::MatchOver(_)
            | Is::Pong(_)
            | Is::Guests(_)
            | Is::EpochStop(_)
            | Is::EpochResume(_)
            | Is::ReportWanted(_) => Ok(()),
        }
    }
}

impl<G: Game> LogChunk<G> {
    pub(crate) fn check_seats(&self) -> Result<(), String> {
        check::<G>(self.inputs.iter().map(|entry| entry.0))?;
        self.events.iter().try_for_each(|entry| check_event(&entry.1))
    }
}

fn check_event<G: Game>(event: &Event<G>) -> Result<(), String> {
    match event {
        Event::Restart { .. } if !G::RESTARTS => Err("this game has no restarts".into()),
        _ => check::<G>(event.seat()),
    }
}

fn check<G: Game>(seats: impl IntoIterator<Item = Seat>) -> Result<(), String> {
    match seats.into_iter().find(|seat| seat.index() >= G::SEATS) {
        Some(seat) => Err(format!("seat {seat} is not from 0 to {}", G::SEATS - 1)),
        None => Ok(()),
    }
}
