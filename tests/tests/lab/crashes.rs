//! A program is killed without warning.

use kickback_tests::{
    Bot, Report, assert_agree,
    lab::{Home, Lab, Quality},
    wait_until,
};

use crate::duel::{ROOM, open_room, plays_over_direct_links};

fn finish(bots: impl IntoIterator<Item = Bot>) -> Vec<Report> {
    bots.into_iter().map(|bot| bot.finish(0)).collect()
}

/// The others play on, and the player's token gets the seat back.
pub fn of_a_player(lab: &Lab, mode: &str, seat: u8) {
    let server = lab.server("");
    let mut spectator = open_room(lab, &server, mode, 3);
    let homes = [(); 3].map(|()| lab.home(Quality::LAN));
    let tokens = tempfile::tempdir().unwrap();
    let start = |player: usize, seconds: u32| {
        let token = tokens.path().join(player.to_string());
        let flags = format!("--room {ROOM} --seconds {seconds} --token-file {}", token.display());
        Bot::start(&homes[player].host, &server.url, &flags)
    };
    let mut bots = Vec::from_iter((0..3).map(|player| start(player, 14)));
    let victim = bots.iter_mut().position(|bot| bot.wait_for_seat() == seat).unwrap();
    spectator.wait_until("some play", |seen| seen.tick() >= 120);

    bots.remove(victim).0.kill();
    let killed_at = spectator.seen.tick();
    spectator.wait_until("a second of play with a bot in the seat", |seen| {
        seen.ticks_without(seat, killed_at) >= 60
    });
    bots[0].0.wait_for("A bot plays for them");
    let back = start(victim, 2).finish(0);

    assert_eq!(back.seat, Some(seat));
    let mut reports = finish(bots);
    for report in &reports {
        assert!(report.tick > back.tick && report.desyncs == 0, "{report:?}\n{back:?}");
    }
    reports.push(back);
    assert_agree(&reports, 240);
}

/// A match over direct links goes on without it.
pub fn of_the_server(lab: &Lab) {
    let mut server = lab.server("");
    let mut spectator = open_room(lab, &server, "rollback", 2);
    let homes = [(); 2].map(|()| lab.home(Quality::LAN));
    let flags = format!("--room {ROOM} --seconds 12");
    let bots = homes.each_ref().map(|home| Bot::start(&home.host, &server.url, &flags));
    spectator.wait_until("a direct link", |_| homes.iter().all(plays_over_direct_links));

    server.process.kill();
    assert_agree(&finish(bots), spectator.seen.tick() + 240);
}

/// Players in a lobby lose the relay but not the signaling service, which so has no news for them.
pub fn of_the_relay(lab: &Lab) {
    // Without STUN, the only datagrams are those between the players.
    let signaling = lab.server("signaling --no-stun");
    let flags = format!("relay --no-stun --signaling {}/signal", signaling.url);
    let mut relay = lab.server(&flags);
    let url = relay.url.clone();
    let homes = [(); 3].map(|()| lab.home(Quality::LAN));
    let start = |home: &Home| {
        Bot::start(&home.host, &url, "--room again --mode rollback --players 3 --seconds 8")
    };
    let mut bots = vec![start(&homes[0]), start(&homes[1])];
    wait_until("the two to find each other", || {
        homes[..2].iter().all(|home| home.line.downward().datagrams > 0)
    });

    relay.process.kill();
    let _relay = lab.server(&format!("{flags} --listen {}", relay.address()));
    for bot in &mut bots {
        bot.0.wait_for("Connected again");
    }
    bots.push(start(&homes[2]));
    let reports = finish(bots);
    assert!(reports.iter().all(|report| report.links == ["direct"; 2]), "{reports:?}");
}
