//! A room inside this process, in the browser too.

use std::time::Duration;

use kickback_netcode::transport::{LocalRoom, Port, Transport};
use kickback_protocol::Name;
use kickback_sim::{MatchmakingRequest, World};

use crate::{Autopilot, Client, Request};

pub(crate) struct Practice {
    room: LocalRoom<World>,
    player: Port,
    opponent: Option<(Port, Client, Autopilot)>,
}

impl Practice {
    /// Makes the room, and points the player's `request` at it.
    pub fn new(request: &mut Request, networked_opponent: bool) -> Practice {
        request.room = Some(LocalRoom::<World>::code());
        request.join.players = 1 + u8::from(networked_opponent);
        let seed = request.join.seed.unwrap_or_else(|| {
            web_time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |t| t.as_millis() as u64)
        });
        let mut room = LocalRoom::new(seed);
        let player = room.port();
        let opponent = networked_opponent.then(|| {
            let name = Name::new("Net bot");
            let join = MatchmakingRequest { name, away: false, ..request.join.clone() };
            let pilot = Autopilot::new(join.options.settings.bot_level, seed);
            let request = Request { room: request.room.clone(), join, ..Request::default() };
            (room.port(), Client::new(request, seed), pilot)
        });
        Practice { room, player, opponent }
    }
}

impl Transport<World> for Practice {
    fn exchange(&mut self, client: &mut Client, now: Duration) {
        // The opponent waits for the player to be seated, so that the player is the host.
        if let Some((port, opponent, pilot)) =
            self.opponent.as_mut().filter(|_| client.seat().is_some())
        {
            pilot.drive(opponent);
            pilot.accept_rematch(opponent);
            self.room.exchange(*port, opponent, now);
        }
        self.room.exchange(self.player, client, now);
    }
}
