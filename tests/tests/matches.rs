//! The real server and separate bot processes play each other.
//!
//! WebRTC uses every interface that it finds, so a test with direct links has a network namespace,
//! and runs only with the `system` feature. What happens when something breaks is in `lab/`.

use kickback_tests::{Bot, Host, Process, Report, Server, assert_agree, program, real_time};

fn host_for(mode: &str) -> Host {
    if mode == "rollback" { Host::isolated() } else { Host::local() }
}

fn finish(bots: impl IntoIterator<Item = Bot>) -> Vec<Report> {
    bots.into_iter().map(|bot| bot.finish(0)).collect()
}

fn all_agree(mode: &str, players: usize, net: &str) {
    let _turn = real_time();
    let host = host_for(mode);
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

#[test]
fn two_agree_in_lockstep() {
    all_agree("lockstep", 2, "lan");
    all_agree("lockstep", 2, "far");
}

#[test]
fn eight_agree_in_lockstep() {
    all_agree("lockstep", 8, "lan");
    all_agree("lockstep", 8, "far");
}

#[test]
#[cfg_attr(not(feature = "system"), ignore = "needs a network namespace")]
fn two_agree_in_rollback() {
    all_agree("rollback", 2, "lan");
    all_agree("rollback", 2, "far");
}

#[test]
#[cfg_attr(not(feature = "system"), ignore = "needs a network namespace")]
fn eight_agree_in_rollback() {
    all_agree("rollback", 8, "lan");
    all_agree("rollback", 8, "far");
}

#[test]
#[cfg_attr(not(feature = "system"), ignore = "needs a network namespace")]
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
        (start("--room strict --strict"), start("--room relayed --mode rollback"));
    assert_agree(&finish(strict), 360);
    let reports = finish(relayed);
    assert_agree(&reports, 360);
    assert!(reports.iter().all(|report| report.links == ["relayed"] && report.datagrams_sent == 0));
}

/// A late joiner and a spectator agree after a repair, and everyone's replays verify.
fn latecomers_agree_after_a_repair(mode: &str) {
    let _turn = real_time();
    let host = host_for(mode);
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

#[test]
fn latecomers_agree_after_a_repair_in_lockstep() {
    latecomers_agree_after_a_repair("lockstep");
}

#[test]
#[cfg_attr(not(feature = "system"), ignore = "needs a network namespace")]
fn latecomers_agree_after_a_repair_in_rollback() {
    latecomers_agree_after_a_repair("rollback");
}
