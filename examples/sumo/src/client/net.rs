//! All of the networking. Nothing here knows whether the match is lockstep or rollback. Joining late,
//! reconnecting and repairing a desync happen inside the [`Connection`].

use kickback_netcode::{Client, Command, Connection, Picture, Request, Stage};
use kickback_sumo::Sumo;

use crate::{controls::Controls, hud::Hud, options::Options};

/// Joins the room, or a quick match if none is named. Without a server, two stand-ins are the rivals.
pub fn connect(options: Options) -> Connection<Sumo> {
    let mut request = Request::new(options.room, options.mode);
    request.join.spectate = options.spectate;
    let Some(server) = options.server else {
        request.join.options.bots = 2;
        return Connection::offline(request);
    };
    Connection::open(server, request)
}

/// Says what the player is doing, and returns what to draw. The frame rate does not matter.
pub fn frame(connection: &Connection<Sumo>, controls: Controls) -> (Option<Picture<Sumo>>, Hud) {
    connection.input(controls.input);
    connection.with(|client| client.set_hidden(controls.hidden));
    if controls.rematch && matches!(connection.stage(), Stage::Over(_)) {
        connection.with(|client| client.command(Command::Ready(true)));
    }
    (connection.picture(), connection.with(|client| Hud::of(client)))
}

/// Gives up the seat. Otherwise the room would keep it for a while, with a stand-in.
pub fn leave(connection: &Connection<Sumo>) {
    connection.with(Client::leave);
    connection.pump();
}
