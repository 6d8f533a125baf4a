//! A client whose matches are played in the main `World`.

use std::iter;

use bevy::prelude::*;
use kickback_netcode::{
    Client, Command, Connection, NetProfile, Request, Seat, Stage,
    transport::{Offline, Transport},
};

use crate::{BevyGame, SessionEvent, WorldGame, slot::Slot};

/// A visit to a room, from connecting to the last rematch. Insert one to begin.
///
/// Removing it closes the socket, and the room keeps the seat for a while. The last match's
/// entities stay until another match starts. The rules cannot see this resource, since what it knows
/// differs between players.
#[derive(Resource)]
pub struct Session<G: BevyGame> {
    connection: Connection<WorldGame<G>>,
    slot: Slot,
}

impl<G: BevyGame> Session<G> {
    /// Connects to a server.
    #[cfg(feature = "online")]
    pub fn open(server: kickback_netcode::ServerUrl, request: Request<WorldGame<G>>) -> Self {
        Session::over(kickback_netcode::transport::Online::new(server), request)
    }

    /// Starts a match at once, alone, in a room inside this process. The request's `bots` fill seats.
    pub fn offline(mut request: Request<WorldGame<G>>) -> Self {
        Session::over(Offline::new(&mut request), request)
    }

    /// Runs a client, or a new one for a [`Request`], over any transport.
    pub fn over(
        transport: impl Transport<WorldGame<G>>,
        client: impl Into<Client<WorldGame<G>>>,
    ) -> Self {
        let slot = Slot::for_loans();
        let shared = slot.clone();
        let client = client.into().building_with(move |settings, seed| {
            WorldGame::in_main_world(shared.clone(), settings, seed)
        });
        Session { connection: Connection::unpumped(transport, client), slot }
    }

    /// The player's input. Its held part lasts until the next call, and its one-shot part reaches
    /// exactly one tick.
    pub fn input(&self, input: G::Input) {
        self.connection.input(input);
    }

    /// Asks something of the room, such as a rematch.
    pub fn command(&self, command: Command<WorldGame<G>>) {
        self.connection.with(|client| client.command(command));
    }

    /// While the player is not looking, their seat is absent.
    pub fn set_hidden(&self, hidden: bool) {
        self.connection.with(|client| client.set_hidden(hidden));
    }

    /// Changes the lag, jitter and loss that are added to this client's links.
    pub fn set_net(&self, net: NetProfile) {
        self.connection.set_net(net);
    }

    /// Gives up the seat and disconnects. Keep the session until it [is closed](Session::is_closed).
    pub fn leave(&self) {
        self.connection.with(Client::leave);
    }

    /// Whether the client has left or failed, and its last message is out.
    pub fn is_closed(&self) -> bool {
        self.connection.is_closed()
    }

    /// What the client is doing.
    pub fn stage(&self) -> Stage<WorldGame<G>> {
        self.connection.stage()
    }

    /// This player's seat; none for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.client(Client::seat)
    }

    /// How far the clock is from the tick before the world's (0) to the world's (1). Draw what
    /// moves that far along its last step.
    pub fn fraction(&self) -> f32 {
        self.client(Client::picture).map_or(1.0, |picture| picture.fraction)
    }

    /// Looks at the client: its lobby, room code, confirmed score, figures and log.
    pub fn client<R>(&self, look: impl FnOnce(&Client<WorldGame<G>>) -> R) -> R {
        self.connection.with(|client| look(client))
    }

    /// Moves the client and `world` on to the present, and writes what has happened as messages.
    pub(crate) fn run(&self, world: &mut World) {
        self.slot.lend(world, || self.connection.pump());
        world.write_message_batch(iter::from_fn(|| self.connection.next_event()).map(SessionEvent));
    }
}
