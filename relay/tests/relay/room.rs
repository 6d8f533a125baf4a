//! What a room bounds, and what it lets pass.

use kickback_protocol::{
    FetchLog, Frame, MAX_CHUNK_TICKS, Mode, OwnInputs, PlayerInput, Refusal, Run, Seat, Span,
    StateHash, Summary, Tick,
};
use kickback_toy::Input;

use crate::driver::{Command, Driver, MatchmakingRequest, RoomOptions, ServerMessage};

fn room() -> Driver {
    Driver::new("TEST".parse().unwrap())
}

#[test]
fn a_spectator_gets_about_one_log_however_often_they_ask() {
    let mut driver = room();
    (0..2).for_each(|_| _ = driver.join(MatchmakingRequest::default()));
    driver.wait(200_000);
    let spectator = driver.join(MatchmakingRequest { spectate: true, ..Default::default() });
    let log = driver.log_end();
    let starts = (0..log.0).step_by(MAX_CHUNK_TICKS as usize);
    for from in starts.cycle().take(300) {
        driver.send(spectator, FetchLog { from: Tick(from) });
        driver.wait(333);
    }
    let messages = driver.take(spectator);
    let ticks = messages.iter().map(|message| match message {
        ServerMessage::LogChunk(chunk) => chunk.to.since(chunk.from),
        _ => 0,
    });
    let sent: u32 = ticks.sum();
    assert!((log.0..=log.0 + 3 * MAX_CHUNK_TICKS).contains(&sent), "{sent} ticks of {log}");
    let Some(ServerMessage::Refused(refused)) = messages.last() else { panic!() };
    assert_eq!(refused.reason, Refusal::TooFast);
}

#[test]
fn a_strict_command_from_the_match_before_is_ignored() {
    let mut driver = room();
    let options = RoomOptions { strict: true, ..RoomOptions::default() };
    let [host, guest] =
        [(); 2].map(|()| driver.join(MatchmakingRequest { options, ..Default::default() }));
    driver.wait(10_000);
    let state = Summary { over: true, ..Summary::default() };
    for player in [host, guest] {
        driver.send(player, StateHash { tick: Tick(570), round: 0, state, log: None });
    }
    driver.wait(3_000);
    assert!(!driver.room.census().playing);
    driver.send(host, Command::Start);

    let command =
        |frame| PlayerInput { player_id: Seat(1), frame: Some(Frame(frame)), input: Input::JUMP };
    driver.send(guest, command(305));
    driver.wait(15_000);
    assert_eq!(driver.refusal(guest), None);
    assert!(driver.room.log().unwrap().chunk(Tick(0), driver.log_end()).inputs.is_empty());
    driver.send(guest, command(5_000));
    assert_eq!(driver.refusal(guest), Some(Refusal::Violation));
}

/// Seven seats upload all that an epoch allows, and an eighth player starts the next epoch.
#[test]
fn epochs_do_not_let_a_log_outgrow_the_clock() {
    let mut driver = room();
    let options = RoomOptions { mode: Mode::Rollback, ..RoomOptions::default() };
    let request = MatchmakingRequest { options, players: 7, ..Default::default() };
    let seven = [(); 7].map(|()| driver.join(request.clone()));
    for _ in 0..2_000 {
        let eighth = driver.join(request.clone());
        for command in [Command::Away(false), Command::Leave] {
            driver.send(eighth, command);
            for conn in seven {
                for message in driver.take(conn) {
                    match message {
                        ServerMessage::EpochStart(start) => {
                            let inputs =
                                Span { from: start.tick, runs: vec![Run(120, Input::NEUTRAL)] };
                            driver.send(
                                conn,
                                OwnInputs { epoch: start.epoch, inputs, missing: vec![] },
                            );
                        }
                        ServerMessage::EpochStop(stop) => {
                            let epoch = stop.epoch;
                            driver.send(
                                conn,
                                kickback_protocol::EpochReport { epoch, ..Default::default() },
                            );
                        }
                        _ => {}
                    }
                }
            }
        }
        driver.room.disconnect(eighth, driver.now);
        driver.wait(5);
    }
    let (logged, clock) = (driver.log_end().0, 10 * 60);
    assert!((240..=clock * 106 / 100 + 121).contains(&logged), "{logged} ticks in {clock}");
}

#[test]
fn sitting_down_and_getting_up_cannot_flood_the_room() {
    let mut driver = room();
    let [host, restless] =
        [(); 2].map(|()| driver.join(MatchmakingRequest { players: 0, ..Default::default() }));
    for _ in 0..1_000 {
        driver.send(restless, Command::Leave);
        driver.send(restless, Command::Sit);
        driver.wait(3);
    }
    let told = driver.take(host);
    let departures =
        told.iter().filter(|message| matches!(message, ServerMessage::PlayerEliminated(_)));
    assert_eq!(departures.count(), 4);
}
