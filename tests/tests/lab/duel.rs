//! A match of two bots, one of which is about to have trouble with its line, and a spectator who
//! sees what the room makes of that.

use kickback_tests::{
    Bot, JsonClient, Server, Tag, assert_agree,
    lab::{Home, Lab, Quality},
};
use serde_json::json;

pub const ROOM: &str = "MATCH";
/// The trouble begins once the kick-off is over.
const LEAD_IN_TICKS: u32 = 240;
/// What the bots allow for the lead-in, for noticing the trouble and coming back, and for then
/// playing long enough to show that the seat stays theirs.
const SPARE_SECONDS: u64 = 22;
/// A peer sends a datagram a tick on a link that is in use. A handshake takes far fewer.
const DATAGRAMS_OF_A_LINK_IN_USE: u64 = 120;

pub struct Duel {
    /// The home of the player who has the trouble.
    pub home: Home,
    /// That player's seat.
    pub seat: u8,
    pub spectator: JsonClient,
    pub player: Bot,
    rival: Bot,
    _rivals_home: Home,
    _server: Server,
}

impl Duel {
    /// Plays the lead-in of a match that has time for trouble of this length.
    pub fn start(lab: &Lab, mode: &str, trouble_seconds: u64) -> Duel {
        let server = lab.server("");
        let mut spectator = open_room(lab, &server, mode, 2);
        let (home, rivals_home) = (lab.home(Quality::BROADBAND), lab.home(Quality::LAN));
        let flags = format!("--room {ROOM} --seconds {}", trouble_seconds + SPARE_SECONDS);
        let mut player = Bot::start(&home.host, &server.url, &format!("{flags} --name Player"));
        let rival = Bot::start(&rivals_home.host, &server.url, &format!("{flags} --name Rival"));
        let seat = player.wait_for_seat();
        spectator.wait_until("the lead-in", |seen| {
            seen.tick() >= LEAD_IN_TICKS && (mode == "lockstep" || plays_over_direct_links(&home))
        });
        Duel { home, seat, spectator, player, rival, _rivals_home: rivals_home, _server: server }
    }

    /// Call this when the trouble is over. It plays to the end, and checks that the player has
    /// their own seat, steers it, and agrees with the rival about the whole match.
    pub fn assert_recovers(mut self) {
        // Inputs that were held up can arrive in the first second, on a connection that is doomed.
        let since = self.spectator.seen.tick() + 60;
        self.spectator.wait_until("the player to finish", |_| self.player.0.has_ended());
        let reports = [self.player.finish(0), self.rival.finish(0)];
        let seen = &self.spectator.seen;

        assert_eq!(reports[0].seat, Some(self.seat));
        let (ticks, moves) =
            (seen.ticks_in_control(self.seat, since), seen.moves(self.seat, since));
        assert!(ticks >= 180 && moves >= 10, "in control for {ticks} ticks, with {moves} moves");
        for eliminated in seen.all(Tag::PLAYER_ELIMINATED) {
            assert_eq!(eliminated["reason"], "left");
        }
        assert_agree(&reports, since + 180);
        assert!(reports.iter().all(|report| report.desyncs == 0), "{reports:?}");
    }
}

/// Opens [`ROOM`] as a spectator, who so sees all of it. Play starts once `players` have come.
pub fn open_room(lab: &Lab, server: &Server, mode: &str, players: u8) -> JsonClient {
    let options = json!({ "mode": mode });
    let request =
        json!({ "spectate": true, "options": options, "players": players, "seed": lab.seed() });
    JsonClient::join(server, ROOM, request)
}

pub fn plays_over_direct_links(home: &Home) -> bool {
    home.line.upward().datagrams.min(home.line.downward().datagrams) >= DATAGRAMS_OF_A_LINK_IN_USE
}
