//! The real server and separate bot processes play each other.

use std::{thread::sleep, time::Duration};

use kickback_tests::{Bot, Host, Process, Report, Server, assert_agree, program, real_time};

const MODES: [&str; 2] = ["lockstep", "rollback"];

fn finish(bots: impl IntoIterator<Item = Bot>) -> Vec<Report> {
    bots.into_iter().map(|bot| bot.finish(0)).collect()
}

fn all_agree(mode: &str, players: usize, net: &str) {
    let _turn = real_time();
    let host = Host::isolated();
    let server = Server::start(&host, "");
    // Two find each other by quick match.
    let room = if players > 2 { "--room eight" } else { "" };
    let flags = |n| {
        format!("--mode {mode} {room} --players {players} --net {net} --seconds 9 --name Bot{n}")
    };
    let reports =
        finish(Vec::from_iter((0..players).map(|n| Bot::start(&host, &server.url, &flags(n)))));

    assert_agree(&reports, 360);
    let mut seats: Vec<_> = reports.iter().filter_map(|report| report.seat).collect();
    seats.sort();
    assert_eq!(seats, Vec::from_iter(0..players as u8));
    for report in &reports {
        assert_eq!((report.mode.as_str(), report.desyncs), (mode, 0));
        let links = if mode == "rollback" { players - 1 } else { 0 };
        assert_eq!(report.links, vec!["direct"; links], "{report:?}");
    }
    assert_eq!(reports.iter().any(|report| report.rollbacks > 0), mode == "rollback");
    assert!(!server.process.stderr().contains("DIVERGENCE"));
}

macro_rules! agreement {
    ($($name:ident: $mode:literal, $players:literal, $net:literal;)+) => {
        $(#[test]
        fn $name() {
            all_agree($mode, $players, $net);
        })+
    };
}

agreement! {
    two_agree_in_lockstep_on_lan: "lockstep", 2, "lan";
    two_agree_in_lockstep_far_apart: "lockstep", 2, "far";
    eight_agree_in_lockstep_on_lan: "lockstep", 8, "lan";
    eight_agree_in_lockstep_far_apart: "lockstep", 8, "far";
    two_agree_in_rollback_on_lan: "rollback", 2, "lan";
    two_agree_in_rollback_far_apart: "rollback", 2, "far";
    eight_agree_in_rollback_on_lan: "rollback", 8, "lan";
    eight_agree_in_rollback_far_apart: "rollback", 8, "far";
}

#[test]
fn signaling_can_run_as_a_server_of_its_own() {
    let _turn = real_time();
    let host = Host::isolated();
    let signaling = Server::start(&host, "signaling");
    let relay = Server::start(&host, &format!("relay --signaling {}/signal", signaling.url));
    let reports =
        finish([(); 2].map(|()| Bot::start(&host, &relay.url, "--mode rollback --seconds 4")));
    assert_agree(&reports, 120);
    assert!(reports.iter().all(|report| report.links == ["direct"]), "{reports:?}");
}

#[test]
fn players_who_lose_only_the_relay_in_the_lobby_link_directly_again() {
    let _turn = real_time();
    let host = Host::isolated();
    let signaling = Server::start(&host, "signaling");
    let flags = format!("relay --signaling {}/signal", signaling.url);
    let mut relay = Server::start(&host, &flags);
    let url = relay.url.clone();
    let start = || Bot::start(&host, &url, "--room again --mode rollback --players 3 --seconds 8");
    let mut bots = vec![start(), start()];
    sleep(Duration::from_secs(4));
    relay.process.kill();
    let address = url.trim_start_matches("http://");
    let _relay = Server::start(&host, &format!("{flags} --listen {address}"));
    for bot in &mut bots {
        bot.0.wait_for("Connected again");
    }
    bots.push(start());
    let reports = finish(bots);
    assert!(reports.iter().all(|report| report.links == ["direct"; 2]), "{reports:?}");
}

#[test]
fn a_strict_match_and_a_relayed_one_are_played_to_their_result() {
    let _turn = real_time();
    let host = Host::local();
    let server = Server::start(&host, "");
    let start = |flags| {
        ["easy", "hard"].map(|level| {
            Bot::start(
                &host,
                &server.url,
                &format!("{flags} --arena table --length 3 --level {level}"),
            )
        })
    };
    let (strict, relayed) =
        (start("--room strict --strict"), start("--room relayed --mode rollback --no-webrtc"));
    assert_agree(&finish(strict), 360);
    let reports = finish(relayed);
    assert_agree(&reports, 360);
    assert!(reports.iter().all(|report| report.links == ["relayed"] && report.datagrams_sent == 0));
}

#[test]
fn the_others_play_on_when_any_one_is_killed_and_it_gets_its_seat_back() {
    let _turn = real_time();
    let host = Host::isolated();
    let server = Server::start(&host, "");
    let tokens = tempfile::tempdir().unwrap();
    let play = |mode: &str, victim: usize| {
        let flags = |n: usize, seconds| {
            let token = tokens.path().join(format!("{mode}{victim}{n}"));
            format!(
                "--room {mode}{victim} --mode {mode} --players 3 --seconds {seconds} --token-file {}",
                token.display()
            )
        };
        let mut bots: Vec<_> =
            (0..3).map(|n| Bot::start(&host, &server.url, &flags(n, 10))).collect();
        let seats: Vec<String> = bots.iter_mut().map(|bot| bot.0.wait_for(", seat ")).collect();
        let killed = seats.iter().position(|seat| *seat == format!("{victim}.")).unwrap();
        sleep(Duration::from_secs(2));
        bots.remove(killed).0.kill();
        bots[0].0.wait_for("A bot plays for them");
        sleep(Duration::from_secs(1));
        let back = Bot::start(&host, &server.url, &flags(killed, 2)).finish(0);
        assert_eq!(back.seat, Some(victim as u8));
        let mut reports = finish(bots);
        assert!(
            reports.iter().all(|report| report.tick > back.tick && report.desyncs == 0),
            "{reports:?}"
        );
        reports.push(back);
        assert_agree(&reports, 240);
    };
    play("lockstep", 0);
    (0..3).for_each(|victim| play("rollback", victim));
}

#[test]
fn a_late_joiner_and_a_spectator_agree_after_a_repair_and_their_replays_verify() {
    let _turn = real_time();
    let host = Host::isolated();
    for mode in MODES {
        let mut server = Server::start(&host, "");
        let folder = tempfile::tempdir().unwrap();
        let replay = |name: &str| folder.path().join(name).with_extension("kbreplay");
        let start = |name, flags: &str| {
            let flags =
                format!("--room late --mode {mode} --record {} {flags}", replay(name).display());
            Bot::start(&host, &server.url, &flags)
        };
        let (flipped, sound) =
            (start("flipped", "--seconds 8 --fault flip@200"), start("sound", "--seconds 8"));
        server.process.wait_for("DIVERGENCE");
        let reports = finish([
            start("late", "--seconds 2"),
            start("watcher", "--seconds 2 --spectate"),
            flipped,
            sound,
        ]);
        assert_agree(&reports, 300);
        assert_eq!(
            (reports[0].seat, reports[1].seat, reports[2].desyncs, reports[3].restarts),
            (Some(2), None, 1, 0)
        );

        let tool = |verb| {
            let mut command = host.command(program("kickback-replay"));
            command.arg(verb);
            command
        };
        for name in ["flipped", "sound", "late", "watcher"] {
            let mut verify = Process::start(tool("verify").arg(replay(name)));
            assert_eq!(verify.wait(), Some(0), "{name}: {}", verify.stderr());
        }
        let reports = ["flipped", "sound"].map(|name| replay(name).with_extension("kbdesync"));
        let mut diff = Process::start(tool("diff").args(reports));
        assert_eq!(diff.wait(), Some(1));
        let said = diff.stdout() + &diff.stderr();
        assert!(said.contains("tick 200") && said.contains("(ball)"), "{said}");
    }
}

#[test]
fn a_directly_linked_match_outlives_its_server() {
    let _turn = real_time();
    let host = Host::isolated();
    let mut server = Server::start(&host, "");
    let mut bots = [(); 2].map(|()| Bot::start(&host, &server.url, "--mode rollback --seconds 9"));
    bots.iter_mut().for_each(Bot::wait_for_play);
    sleep(Duration::from_secs(3));
    server.process.kill();
    let reports = finish(bots);
    assert_agree(&reports, 420);
}
