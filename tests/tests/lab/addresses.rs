//! A player's address changes. Their old connection stays open at the server, and says nothing.

use kickback_tests::{
    Bot, JsonClient, Tag,
    lab::{Lab, Quality},
};
use serde_json::json;

use crate::duel::{Duel, ROOM, open_room};

/// How long the player may take to find that their connection is dead.
const SILENCE_SECONDS: u64 = 5;

pub fn in_a_match(lab: &Lab, mode: &str) {
    let mut duel = Duel::start(lab, mode, SILENCE_SECONDS);
    duel.home.change_address();
    // Until the room notices, the seat would seem to be in the player's control.
    let (seat, changed_at) = (duel.seat, duel.spectator.seen.tick());
    duel.spectator.wait_until("a bot to take the seat, or a new connection", |seen| {
        seen.ticks_without(seat, changed_at) > 0
            || duel.player.0.stderr().contains("Connected again")
    });
    duel.assert_recovers();
}

pub fn in_the_lobby(lab: &Lab, mode: &str) {
    let server = lab.server("");
    let mut home = lab.home(Quality::BROADBAND);
    let mut spectator = open_room(lab, &server, mode, 8);
    let mut host = Bot::start(&home.host, &server.url, &format!("--room {ROOM} --name A"));
    // A player who has measured a round trip has also had their welcome.
    spectator.wait_until("the host", |seen| {
        seen.players().first().is_some_and(|host| host["pingMs"] != 0)
    });
    let mut guest = JsonClient::join(&server, ROOM, json!({ "name": "B" }));

    home.change_address();
    host.0.wait_for("Connected again");
    // The room has dealt with the return before it answers this.
    guest.send(Tag::COMMAND, json!({ "rename": "C" }));
    guest.wait_until("the new name", |seen| seen.players().iter().any(|one| one["name"] == "C"));

    let players = guest.seen.players().iter();
    let players = Vec::from_iter(players.map(|p| json!([p["playerId"], p["name"], p["presence"]])));
    assert_eq!(json!(players), json!([[0, "A", "here"], [1, "C", "here"]]));
    assert_eq!(guest.seen.lobby["host"], 0);
}
