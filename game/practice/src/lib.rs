//! A room and its clients in one process. Practice runs it in real time, in the browser too; tests
//! run it in virtual time, where an hour of bad network takes seconds.

mod autopilot;
mod hub;

use std::time::Duration;

pub use autopilot::Autopilot;
pub use hub::{Hub, Port};
use kickback_netcode::{Client, Connection, Request, Transport};
use kickback_protocol::{MatchmakingRequest, Name};

/// Starts a match at once, in a room of this process. Bots inside the world come from the request's
/// options. A `networked_opponent` is a second client that a bot plays, whose inputs cross the
/// emulated network as a friend's would.
pub fn open(mut request: Request, networked_opponent: bool) -> Connection {
    request.room = Some(hub::code());
    request.join.players = 1 + u8::from(networked_opponent);
    let seed = request.join.seed.unwrap_or_else(|| {
        web_time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |t| t.as_millis() as u64)
    });
    let mut hub = Hub::new(Default::default(), seed);
    let player = hub.port();
    let opponent = networked_opponent.then(|| {
        let join =
            MatchmakingRequest { name: Name::new("Net bot"), away: false, ..request.join.clone() };
        let client =
            Client::new(Request { room: request.room.clone(), join, ..Request::default() }, seed);
        (hub.port(), client, Autopilot::new(request.join.options.bot_level, seed))
    });
    Connection::over(Practice { hub, player, opponent }, request)
}

struct Practice {
    hub: Hub,
    player: Port,
    opponent: Option<(Port, Client, Autopilot)>,
}

impl Transport for Practice {
    fn exchange(&mut self, client: &mut Client, now: Duration) {
        // The opponent waits for the player to be seated, so that the player is the host.
        if let Some((port, opponent, pilot)) =
            self.opponent.as_mut().filter(|_| client.seat().is_some())
        {
            pilot.drive(opponent);
            pilot.accept_rematch(opponent);
            self.hub.exchange(*port, opponent, now);
        }
        self.hub.exchange(self.player, client, now);
    }
}
