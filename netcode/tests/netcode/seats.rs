//! Coming and going, in both modes: late joins, reconnects, hidden tabs, spectators and rematches.

use kickback_netcode::{
    Failure, NetProfile, Notice, transport::Incoming, transport::LocalRoom, transport::Outgoing,
};
use kickback_protocol::{
    Codec, Command, Elimination, Event, Game, Hex64, Message, Mode, Name, Refusal, Seat, Tick,
};
use kickback_relay::RoomConfig;
use kickback_toy::{Input, Settings, Toy};

use crate::lab::{ClientMessage, Lab, MODES, RoomOptions, Stage, ms, request, secs};

fn refused(reason: Refusal) -> Stage {
    Stage::Failed(Failure::Refused(reason.into()))
}

fn longest_stall(lab: &Lab, peer: usize) -> u32 {
    lab.peers[peer].client.report().longest_stall_ms
}

/// `home` without its losses, so that a stall can only come from the change of seats.
const HOME: NetProfile = NetProfile { loss_percent: 0.0, ..NetProfile::HOME };

#[test]
fn a_late_joiner_takes_a_bots_seat_and_what_they_press_meanwhile_is_not_logged() {
    for mode in MODES {
        let mut request = request(mode, 2, HOME);
        request.join.options.bots = 1;
        let mut lab = Lab::with(vec![request.clone(); 2]);
        lab.run(secs(60));
        let joiner = lab.add(request);
        let mut progress = Vec::new();
        lab.run_until(secs(3), |lab| {
            if let Stage::CatchingUp { progress: part } = lab.peers[joiner].client.stage() {
                progress.push(part);
                lab.peers[joiner].hold(Input::JUMP);
            }
            lab.controls(joiner)
        });
        lab.run(secs(2));
        assert!(progress[0] < 0.1 && progress[progress.len() - 1] > 0.9);
        assert_eq!(
            lab.control(lab.peers[joiner].seat()).iter().map(|c| c.1).collect::<Vec<_>>(),
            [false, true]
        );
        assert_eq!(lab.presses(lab.peers[joiner].seat()), []);
        lab.assert_clean(0..3);
    }
}

#[test]
fn the_others_hardly_notice_a_join_a_leave_or_a_death() {
    for (mode, for_change, for_death) in [(Mode::Lockstep, 0, 0), (Mode::Rollback, 250, 1000)] {
        let mut lab = Lab::playing(mode, 4, HOME);
        lab.run(secs(5));
        lab.add(request(mode, 4, HOME));
        lab.run(secs(3));
        lab.peers[3].client.leave();
        lab.run(secs(3));
        assert!(
            lab.controls(4) && longest_stall(&lab, 0) <= for_change,
            "{} ms",
            longest_stall(&lab, 0)
        );
        lab.peers[2].kill();
        lab.run(secs(5));
        assert!(longest_stall(&lab, 0) <= for_death, "{} ms", longest_stall(&lab, 0));
        lab.assert_clean([0, 1, 4]);
    }
}

#[test]
fn only_the_token_gets_a_seat_back() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 8, HOME);
        lab.run(secs(3));
        let token = lab.peers[5].client.token().unwrap();
        lab.peers[5].kill();
        lab.server.break_socket(lab.peers[5].port, lab.now);
        lab.run(secs(2));
        assert!(lab.peers[0].take_notices().contains(&Notice::Gone(Name::new("Peer 5"))));
        assert!(
            matches!(lab.events().last(), Some((_, Event::SeatAbsent(seat, _))) if seat.index() == 5)
        );

        let mut request = request(mode, 2, HOME);
        request.join.token =
            Some(kickback_protocol::Token { secret: [Hex64(1), Hex64(2)], ..token });
        let thief = lab.add(request.clone());
        lab.run(secs(1));
        assert_eq!(lab.peers[thief].client.stage(), refused(Refusal::RoomFull));

        request.join.token = Some(token);
        let owner = lab.add(request);
        lab.run_until(secs(2), |lab| lab.controls(owner));
        assert_eq!(lab.peers[owner].seat().index(), 5);
        lab.assert_clean([0, owner]);
    }
}

#[test]
fn a_broken_socket_reconnects_by_itself() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 2, HOME);
        lab.run(secs(3));
        lab.server.break_socket(lab.peers[1].port, lab.now);
        lab.run(secs(2));
        assert_eq!(lab.peers[1].take_notices(), [Notice::ServerLost, Notice::Reconnected]);
        assert!(lab.controls(1));
        lab.assert_clean(0..2);
    }
}

#[test]
fn a_lockstep_player_who_is_back_within_a_frame_has_control_again() {
    let mut lab = Lab::playing(Mode::Lockstep, 2, NetProfile::default());
    let logged = |lab: &Lab| lab.log().step(lab.log().end()).inputs[1];
    // Each round falls on another part of a frame.
    for _ in 0..3 {
        lab.peers[1].hold(Input::moving(127, 0));
        lab.run(ms(1010));
        assert_eq!(logged(&lab), Input::moving(127, 0), "{}", lab.describe());

        // Only the client sees its socket break, and the key comes up meanwhile.
        let now = lab.now;
        lab.peers[1].port = lab.server.port();
        lab.peers[1].client.deliver(Incoming::Closed("The network changed.".into()), now);
        lab.peers[1].hold(Input::NEUTRAL);
        lab.run(secs(1));
        assert!(lab.controls(1), "{}", lab.describe());
        assert_eq!(logged(&lab), Input::NEUTRAL, "{}", lab.describe());
    }
    lab.assert_clean(0..2);
}

#[test]
fn a_seat_is_kept_for_30_seconds() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 3, HOME);
        lab.run(secs(1));
        lab.peers[2].client.close();
        let eliminated = Notice::Eliminated(Name::new("Peer 2"), Elimination::TimedOut);
        let waited =
            lab.run_until(secs(31), |lab| lab.peers[0].take_notices().contains(&eliminated));
        assert!(waited >= secs(30));
        lab.run(secs(1));
        assert_eq!(lab.events().last().unwrap().1, Event::SeatFreed(Seat(2)));
        lab.assert_clean(0..2);
    }
}

#[test]
fn a_client_tries_for_as_long_as_its_seat_is_kept_and_then_says_so() {
    let mut lab = Lab::playing(Mode::Lockstep, 2, HOME);
    lab.stop_server();
    lab.run(secs(30));
    assert!(lab.peers[0].client.is_reconnecting());
    lab.run(secs(3));
    assert_eq!(lab.peers[0].client.stage(), Stage::Failed(Failure::ServerLost));
}

#[test]
fn a_hidden_tab_holds_nobody_up_and_is_back_at_once() {
    // A tab whose timers run on, and one that the browser has frozen.
    for (mode, frozen) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let mut lab = Lab::playing(mode, 2, HOME);
        lab.run(secs(4));
        lab.peers[1].client.set_hidden(true);
        lab.peers[1].frozen_until = lab.now + secs(if frozen { 60 } else { 0 });
        lab.run(secs(60));
        assert!(!lab.controls(1) && lab.log().end() > Tick(63 * 60));
        lab.peers[1].client.set_hidden(false);
        lab.run_until(secs(3), |lab| lab.controls(1));
        assert!(longest_stall(&lab, 0) < 1000);
        lab.assert_agree(0..2);
    }
}

#[test]
fn a_hundred_spectators_come_and_go_without_slowing_the_players() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 2, HOME);
        let mut watch = request(mode, 2, NetProfile::FAR);
        watch.join.spectate = true;
        for _ in 0..102 {
            lab.add(watch.clone());
            lab.run(ms(20));
        }
        lab.peers[2].client.leave();
        lab.peers[3].kill();
        lab.run(secs(4));
        assert_eq!(lab.peers[0].client.lobby().unwrap().spectators, 101);
        assert_eq!((longest_stall(&lab, 0), lab.events().len()), (0, 2));
        assert_eq!(
            (lab.peers[4].client.seat(), lab.peers[4].client.stage()),
            (None, Stage::Playing)
        );
        lab.assert_clean((0..2).chain(4..104));
    }
}

#[test]
fn a_spectator_whose_socket_was_broken_at_the_end_gets_the_result() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 2, HOME);
        let mut watch = request(mode, 2, HOME);
        watch.join.spectate = true;
        // The second keeps the room open.
        let [spectator, _] = [(); 2].map(|()| lab.add(watch.clone()));
        lab.run(secs(2));
        (0..2).for_each(|player| lab.peers[player].client.leave());
        lab.run(ms(2_500));
        lab.peers[spectator].frozen_until = lab.now + secs(1);
        lab.server.break_socket(lab.peers[spectator].port, lab.now);
        lab.run(secs(3));
        let stage = lab.peers[spectator].client.stage();
        assert!(matches!(stage, Stage::Over(_)), "{}", lab.describe());
    }
}

#[test]
fn giving_up_a_seat_is_no_way_past_the_limit_on_spectators() {
    let mut lab = Lab::new(1);
    lab.server =
        LocalRoom::with_config(RoomConfig { max_spectators: 1, ..RoomConfig::of::<Toy>() }, 1);
    for _ in 0..2 {
        let peer = lab.add(request(Mode::Lockstep, 0, NetProfile::LAN));
        lab.run(ms(100));
        lab.peers[peer].client.command(Command::Leave);
        lab.run(ms(100));
    }
    assert_eq!(lab.peers[0].client.stage(), Stage::Lobby);
    assert_eq!(lab.peers[1].client.stage(), refused(Refusal::TooManySpectators));
}

#[test]
fn another_version_is_refused_before_it_plays() {
    let mut lab = Lab::playing(Mode::Lockstep, 2, HOME);
    let mut stale = request(Mode::Lockstep, 2, HOME);
    stale.join.fingerprint = Some(Hex64(1));
    let stale = lab.add(stale);
    lab.run(secs(1));
    assert_eq!(lab.peers[stale].client.stage(), refused(Refusal::WrongVersion));
    assert_eq!(lab.peers[0].client.lobby().unwrap().players.len(), 2);
}

#[test]
fn only_the_host_configures_starts_and_removes() {
    let mut lab = Lab::new(1);
    for _ in 0..3 {
        lab.add(request(Mode::Lockstep, 0, NetProfile::LAN));
        lab.run(ms(100));
    }
    let options = RoomOptions { mode: Mode::Rollback, bots: 2, ..RoomOptions::default() };
    let commands = [Command::Configure(options), Command::Remove(Seat(2)), Command::Start];
    commands.iter().for_each(|command| lab.peers[1].client.command(command.clone()));
    lab.peers[1].client.command(Command::Team("Blue".into()));
    lab.run(secs(1));
    assert!(lab.peers.iter().all(|peer| peer.client.stage() == Stage::Lobby));

    commands.iter().for_each(|command| lab.peers[0].client.command(command.clone()));
    lab.run(secs(3));
    assert_eq!(lab.peers[2].client.stage(), refused(Refusal::Removed));
    assert_eq!(lab.peers[1].client.report().mode, Mode::Rollback);
    let players = &lab.peers[1].client.newest().unwrap().view.players;
    let team = |seat: usize| <Toy>::TEAMS[seat % 2];
    let lineup = players
        .iter()
        .enumerate()
        .filter_map(|(seat, player)| Some((team(seat), player.as_ref()?.absent)));
    assert_eq!(
        Vec::from_iter(lineup),
        [("Blue", false), ("Orange", true), ("Orange", true), ("Blue", false)]
    );
}

#[test]
fn twenty_matches_in_alternating_modes_agree_and_leak_nothing() {
    let mut short = request(Mode::Rollback, 2, HOME);
    short.join.options.settings.seconds = 1;
    let mut lab = Lab::with(vec![short; 2]);
    // Peer 1 sends its first datagrams and its first hash again, for ever: late ones from an earlier
    // match.
    let (mut old, mut old_hash) = (Vec::new(), None);
    lab.peers[1].tamper = Some(Box::new(move |item| {
        if let Outgoing::Message(bytes) = &item
            && let Ok(ClientMessage::StateHash(_)) = ClientMessage::decode(bytes, Codec::Compact)
        {
            return vec![old_hash.get_or_insert_with(|| item.clone()).clone(), item];
        }
        if matches!(item, Outgoing::Datagram(..)) && old.len() < 100 {
            old.push(item.clone());
        }
        let turn = old.len().min(1);
        old.rotate_right(turn);
        std::iter::once(item).chain(old.first().cloned()).collect()
    }));
    // With an idle opponent the golden goal comes soon.
    lab.peers[1].hold(Input::NEUTRAL);

    let mut ids = Vec::with_capacity(20);
    let mut play = |matches: std::ops::Range<usize>| {
        for number in matches {
            lab.run_until(secs(310), |lab| {
                lab.peers.iter().all(|peer| peer.client.is_played_out())
            });
            lab.assert_clean(0..2);
            let report = lab.peers[0].client.report();
            assert_eq!(report.mode, MODES[(number + 1) % 2]);
            assert!(number == 0 || report.packets_dropped > 0);
            ids.push(lab.peers[0].client.match_start().unwrap().match_id);

            let options = RoomOptions {
                mode: MODES[number % 2],
                settings: Settings { seconds: 1 },
                ..RoomOptions::default()
            };
            lab.peers[0].client.command(Command::Configure(options));
            lab.peers.iter_mut().for_each(|peer| peer.client.command(Command::Ready(true)));
            lab.run(secs(1));
        }
    };
    play(0..4);
    let grown = allocation_counter::measure(|| play(4..20)).bytes_current;
    assert!(grown < 64 * 1024, "16 matches kept {grown} bytes");
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 20);
}

#[test]
fn a_message_from_the_server_that_makes_no_sense_gets_a_sentence() {
    let mut lab = Lab::playing(Mode::Lockstep, 2, HOME);
    let now = lab.now;
    lab.peers[0].client.deliver(Incoming::Message(vec![1, 2, 3]), now);
    lab.run(secs(1));
    assert!(matches!(lab.peers[0].client.stage(), Stage::Failed(Failure::Protocol(_))));
}
