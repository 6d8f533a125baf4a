//! Quick match among strangers: rivals who never come, and rivals who want a host's powers.

use std::{net::IpAddr, time::Duration};

use kickback_protocol::{
    Command, MatchFound, MatchmakingRequest, Refusal, RoomCode, RoomOptions, Seat, ServerMessage,
    Team,
};
use kickback_relay::{ConnId, Matchmaker, Pairing};

use crate::driver::Driver;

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
    MatchmakingRequest { stood_up: stood_up.cloned(), ..MatchmakingRequest::default() }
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
    for command in [Command::Configure(options), Command::Team(Team::Orange), Command::Start] {
        driver.send(stranger, command);
    }
    assert!(!driver.room.census().playing);
    let player = driver.join(MatchmakingRequest::default());
    let second_socket = driver.join(MatchmakingRequest::default());
    assert_eq!(driver.refusal(second_socket), Some(Refusal::RoomFull));

    driver.send(stranger, Command::Remove(Seat::ALL[1]));
    driver.wait(200);
    let lobby = driver.take(player).into_iter().rev().find_map(|message| match message {
        ServerMessage::Lobby(lobby) => Some(lobby),
        _ => None,
    });
    let lobby = lobby.unwrap();
    assert_eq!((lobby.host, lobby.players.len(), lobby.options.bots), (None, 2, 0));
    assert_eq!((driver.room.census().players, driver.room.census().playing), (2, true));
}
