//! Quick match among strangers: rivals who never come, and rivals who want a host's powers.

use std::{net::IpAddr, time::Duration};

use kickback_protocol::{Hex64, MatchFound, Mode, Refusal, RoomCode, Seat};
use kickback_relay::{ConnId, Matchmaker, Pairing};
use kickback_toy::Settings;

use crate::driver::{Command, Driver, MatchmakingRequest, RoomOptions, ServerMessage};

const ANN: ConnId = ConnId(1);
const BOB: ConnId = ConnId(2);
const CHEAT: ConnId = ConnId(3);

fn at(seconds: f32) -> Duration {
    Duration::from_secs_f32(seconds)
}

fn address(last: u8) -> IpAddr {
    [192, 0, 2, last].into()
}

fn again(stood_up: Option<&MatchFound>) -> MatchmakingRequest {
    MatchmakingRequest {
        stood_up: Vec::from_iter(stood_up.cloned()),
        ..MatchmakingRequest::default()
    }
}

/// Who was paired, and what the one who came second was told.
fn pair(pairing: Option<Pairing>) -> ([ConnId; 2], MatchFound) {
    let [(first, _), (second, found)] = pairing.expect("a pair");
    ([first, second], found)
}

#[test]
fn two_who_were_stood_up_meet_each_other() {
    // All behind one address; and a cheat elsewhere who says that they were stood up too.
    for (addresses, cheat_complains) in [([1, 1, 1], false), ([1, 2, 3], true), ([1, 1, 3], true)] {
        let ([ann, bob, cheat], mut queue) = (addresses.map(address), Matchmaker::new([1; 32]));
        assert!(queue.join(CHEAT, cheat, &again(None), at(0.0)).is_none());
        let (_, anns) = pair(queue.join(ANN, ann, &again(None), at(0.0)));
        let cheats = again(cheat_complains.then_some(&anns));
        assert!(queue.join(CHEAT, cheat, &cheats, at(0.0)).is_none());

        assert!(queue.join(ANN, ann, &again(Some(&anns)), at(2.5)).is_none());
        let (paired, bobs) = pair(queue.join(BOB, bob, &again(None), at(5.0)));
        if paired != [ANN, BOB] {
            assert!(queue.join(CHEAT, cheat, &cheats, at(5.0)).is_none());
            assert!(queue.retry(ANN, at(6.5)).is_none());
            let (paired, _) = pair(queue.join(BOB, bob, &again(Some(&bobs)), at(7.5)));
            assert_eq!(paired, [ANN, BOB], "{addresses:?}");
        }
    }
}

#[test]
fn a_neighbour_of_the_rival_who_never_came_is_met_after_a_short_hold() {
    let (home, mut queue) = (address(1), Matchmaker::new([1; 32]));
    queue.join(CHEAT, home, &again(None), at(0.0));
    let (_, found) = pair(queue.join(ANN, home, &again(None), at(0.0)));
    assert!(queue.join(ANN, home, &again(Some(&found)), at(2.5)).is_none());
    assert!(queue.join(BOB, home, &again(None), at(3.0)).is_none());
    assert_eq!(pair(queue.retry(BOB, at(3.0) + Matchmaker::HOLD)).0, [ANN, BOB]);
}

#[test]
fn a_quick_match_is_one_against_one_and_has_no_host() {
    let mut driver = Driver::new(RoomCode::generate_quick(5));
    let options = RoomOptions { bots: 7, ..RoomOptions::default() };
    let stranger = driver.join(MatchmakingRequest { options, players: 8, ..Default::default() });
    for command in [Command::Configure(options), Command::Team("Orange".into()), Command::Start] {
        driver.send(stranger, command);
    }
    assert!(!driver.room.census().playing);
    let player = driver.join(MatchmakingRequest::default());
    let second_socket = driver.join(MatchmakingRequest::default());
    assert_eq!(driver.refusal(second_socket), Some(Refusal::RoomFull));

    driver.send(stranger, Command::Remove(Seat(1)));
    driver.wait(200);
    let lobby = driver.take(player).into_iter().rev().find_map(|message| match message {
        ServerMessage::Lobby(lobby) => Some(lobby),
        _ => None,
    });
    let lobby = lobby.unwrap();
    assert_eq!((lobby.host, lobby.players.len(), lobby.options.bots), (None, 2, 0));
    assert_eq!((driver.room.census().players, driver.room.census().playing), (2, true));
}

/// Each cheat searches again at once, and says that it was stood up.
#[test]
fn cheats_at_several_addresses_each_cost_a_player_one_search() {
    let mut queue = Matchmaker::new([1; 32]);
    let cheats = 3..8;
    let excuse = again(Some(&MatchFound { code: RoomCode::generate_quick(1), rival: Hex64(0) }));
    let mut requests = [again(None), again(None)];
    for (player, request) in [ANN, BOB].into_iter().zip(&mut requests) {
        for cheat in cheats.clone() {
            queue.join(ConnId(cheat.into()), address(cheat), &excuse, at(0.0));
            let (_, found) = pair(queue.join(player, address(player.0 as u8), request, at(0.0)));
            request.stood_up.insert(0, found);
        }
    }
    assert!(queue.join(ANN, address(1), &requests[0], at(1.0)).is_none());
    for cheat in cheats {
        let pairing = queue.join(ConnId(cheat.into()), address(cheat), &excuse, at(1.0));
        assert!(pairing.iter().flatten().all(|(conn, _)| *conn != ANN));
    }
    assert_eq!(pair(queue.join(BOB, address(2), &requests[1], at(2.0))).0, [ANN, BOB]);
}

#[test]
fn a_quick_match_has_only_the_options_that_both_ask_for() {
    let options = RoomOptions {
        mode: Mode::Rollback,
        settings: Settings { seconds: 1 },
        strict: true,
        ..Default::default()
    };
    let odd = MatchmakingRequest { options, seed: Some(5), ..Default::default() };
    for (rival, shared) in [(MatchmakingRequest::default(), false), (odd.clone(), true)] {
        let mut driver = Driver::new(RoomCode::generate_quick(5));
        let first = driver.join(odd.clone());
        driver.join(rival.clone());
        driver.wait(200);
        let start = driver.take(first).into_iter().find_map(|message| match message {
            ServerMessage::GameStart(start) => Some(start),
            _ => None,
        });
        let start = start.unwrap();
        assert_eq!((start.mode, start.settings), (rival.options.mode, rival.options.settings));
        assert_eq!(start.seed == 5, shared);
    }
}

#[test]
fn a_quick_matchs_compromise_is_one_that_the_game_accepts() {
    let mut driver = Driver::new(RoomCode::generate_quick(5));
    let [first, _] = [1, 2].map(|seconds| {
        let options = RoomOptions { settings: Settings { seconds }, ..Default::default() };
        driver.join(MatchmakingRequest { options, ..Default::default() })
    });
    let start = driver.take(first).into_iter().find_map(|message| match message {
        ServerMessage::GameStart(start) => Some(start),
        _ => None,
    });
    assert_eq!(start.unwrap().settings, Settings { seconds: 1 });
}
