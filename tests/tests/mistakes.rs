//! A mistake gets one clear message and the right exit status, and disturbs nobody else.

use std::{io::Read, net::TcpListener, process::Command};

use kickback_tests::{Bot, Host, Process, Server, assert_agree, real_time};

#[test]
fn an_unreachable_server_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    // A server that stops in the handshake, and then one that is not there.
    let in_handshake = Bot::start(&Host::local(), &url, "");
    assert!(listener.accept().unwrap().0.read(&mut [0; 16]).unwrap() > 0);
    drop(listener);
    for bot in [in_handshake, Bot::start(&Host::local(), &url, "")] {
        let error = bot.finish(1).error.unwrap();
        assert!(error.starts_with(&format!("Cannot reach the server at {url}: ")), "{error}");
    }
}

#[test]
fn a_ninth_player_is_refused_and_the_eight_play_on() {
    let _turn = real_time();
    let host = Host::local();
    let server = Server::start(&host, "");
    let mut bots =
        [(); 8].map(|()| Bot::start(&host, &server.url, "--room full --players 8 --seconds 4"));
    bots.iter_mut().for_each(Bot::wait_for_play);
    let ninth = Bot::start(&host, &server.url, &format!("--room {}/r/Full", server.url)).finish(1);
    assert!(ninth.error.unwrap().starts_with("That room is full"));
    assert_agree(&bots.map(|bot| bot.finish(0)), 180);
}

#[test]
fn a_file_that_holds_something_else_is_never_overwritten() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "my notes").unwrap();
    for flag in ["--token-file", "--record"] {
        let mut bot = Process::start(
            Command::new(kickback_tests::program("kickback-bot")).arg(flag).arg(file.path()),
        );
        assert_eq!(bot.wait(), Some(1));
        assert!(bot.stderr().contains(&file.path().display().to_string()), "{}", bot.stderr());
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "my notes");
    }
}
