//! A member is known from the moment they enter: through a reload, a new address, a restart of the
//! server, and a removal.

use kickback_netcode::{
    Failure, NetProfile, Notice, transport::Incoming, transport::LocalRoom, transport::Outgoing,
};
use kickback_protocol::{
    Codec, Command, Elimination, Event, Hex64, Lobby, MatchFound, Message, Mode, Name, Presence,
    Refusal, RoomCode, Seat, SeatName, ServerMessage, Tick,
};
use kickback_toy::{Input, Settings, Toy};

use crate::lab::{ClientMessage, Lab, MODES, Request, RoomOptions, Stage, ms, request, secs};

fn guest() -> Request {
    request(Mode::Lockstep, 0, NetProfile::LAN)
}

fn spectator() -> Request {
    let mut request = guest();
    request.join.spectate = true;
    request
}

/// A lobby of this many players. Peer 0 is its host.
fn lobby(players: usize) -> Lab {
    let mut lab = Lab::new(1);
    for _ in 0..players {
        lab.add(guest());
        lab.run(ms(200));
    }
    lab.peers.iter_mut().for_each(|peer| drop(peer.take_notices()));
    lab
}

fn seen_by(lab: &Lab, peer: usize) -> &Lobby<Toy> {
    lab.peers[peer].client.lobby().unwrap()
}

/// A new client with the peer's token, as after a reload or Retry.
fn come_back(lab: &mut Lab, peer: usize) -> usize {
    let mut request = guest();
    request.join.token = lab.peers[peer].client.token();
    let peer = lab.add(request);
    lab.run(ms(200));
    peer
}

fn refusal(lab: &Lab, peer: usize) -> Option<Refusal> {
    lab.peers[peer].client.failure().and_then(Failure::refusal)
}

#[test]
fn a_host_whose_address_changes_is_there_once_and_still_host() {
    let mut lab = lobby(2);
    // The old socket stays open at the room's end, and says nothing more.
    lab.peers[0].port = lab.server.port();
    lab.run(secs(8));
    assert_eq!((seen_by(&lab, 1).players.len(), seen_by(&lab, 1).host), (2, Some(Seat(0))));
    assert!(lab.peers[0].is_here() && lab.peers[0].seat() == Seat(0));
}

#[test]
fn a_host_who_reloads_is_back_as_host_and_no_guest_is_host_meanwhile() {
    let mut lab = lobby(2);
    lab.peers[0].client.close();
    lab.run(secs(5));
    assert!(lab.peers[1].was_told(&Notice::Disconnected(Name::new("Peer 0"))));
    lab.peers[1].client.command(Command::Remove(Seat(0)));
    lab.run(secs(1));
    let back = come_back(&mut lab, 0);
    assert_eq!(seen_by(&lab, back).host, Some(lab.peers[back].seat()));
    assert_eq!(lab.peers[1].take_notices(), [Notice::Returned(Name::new("Peer 0"))]);
}

#[test]
fn the_others_are_told_when_the_host_leaves_or_stays_away() {
    for (stays_away, reason) in [(false, Elimination::Left), (true, Elimination::TimedOut)] {
        let mut lab = lobby(3);
        if stays_away {
            lab.peers[0].client.close()
        } else {
            lab.peers[0].client.leave()
        }
        lab.run(secs(31));
        let gone = Notice::Eliminated(Name::new("Peer 0"), reason);
        assert!(lab.peers[1].take_notices().ends_with(&[gone.clone(), Notice::YouAreHost]));
        let new_host = Notice::NewHost(Name::new("Peer 1"));
        assert!(lab.peers[2].take_notices().ends_with(&[gone, new_host]));
    }
}

#[test]
fn a_player_whose_socket_is_closed_does_not_hold_up_the_start() {
    let mut lab = lobby(3);
    lab.peers[0].client.close();
    (1..3).for_each(|peer| lab.peers[peer].client.command(Command::Ready(true)));
    lab.run_until(secs(1), |lab| lab.peers[1].client.match_start().is_some());
    let back = come_back(&mut lab, 0);
    lab.run_until(secs(2), |lab| lab.controls(back));
    assert_eq!(lab.peers[back].seat(), Seat(0));
}

#[test]
fn an_abandoned_attempt_that_arrives_late_does_not_replace_the_live_connection() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 2, NetProfile::HOME);
        // Its first attempt is held up somewhere, so it gives up and tries again.
        let (hold, held) = std::sync::mpsc::sync_channel(1);
        let mut first = true;
        lab.peers[1].tamper = Some(Box::new(move |item| {
            let is_request = matches!(&item, Outgoing::Message(bytes)
                if matches!(ClientMessage::decode(bytes, Codec::Compact), Ok(ClientMessage::MatchmakingRequest(_))));
            if is_request && std::mem::take(&mut first) {
                hold.send(item).unwrap();
                return Vec::new();
            }
            vec![item]
        }));
        lab.server.break_socket(lab.peers[1].port, lab.now);
        lab.run_until(secs(1), |lab| lab.peers[1].client.is_reconnecting());
        let request = loop {
            lab.step();
            if let Ok(request) = held.try_recv() {
                break request;
            }
        };
        lab.peers[1].port = lab.server.port();
        lab.run_until(secs(10), |lab| !lab.peers[1].client.is_reconnecting() && lab.controls(1));

        let late = lab.server.port();
        lab.server.send(late, Outgoing::Connect(None), lab.now);
        lab.server.send(late, request, lab.now);
        lab.run(secs(3));
        assert!(lab.controls(1) && seen_by(&lab, 0).players.len() == 2, "{}", lab.describe());
    }
}

#[test]
fn outages_of_up_to_28_seconds_end_with_the_player_in_their_seat() {
    for (mode, seconds) in MODES.into_iter().flat_map(|mode| [1, 6, 15, 28].map(|s| (mode, s))) {
        let mut lab = Lab::playing(mode, 2, NetProfile::HOME);
        lab.run(secs(2));
        lab.peers[1].partitioned_until = lab.now + secs(seconds);
        // The room sees the socket close at once, which leaves the least time.
        lab.server.break_socket(lab.peers[1].port, lab.now);
        lab.run(secs(seconds + 3));
        assert!(lab.controls(1) && lab.peers[1].seat() == Seat(1), "{}", lab.describe());
        lab.assert_agree(0..2);
    }
}

#[test]
fn a_restarted_server_gets_the_room_back_with_its_host_and_last_options() {
    let mut lab = lobby(3);
    let options =
        RoomOptions { strict: true, settings: Settings { seconds: 60 }, ..RoomOptions::default() };
    lab.peers[0].client.command(Command::Configure(options));
    lab.run(secs(1));
    lab.stop_server();
    lab.run(secs(2));
    (lab.server, lab.server_up) = (LocalRoom::new(2), true);
    (0..3).for_each(|peer| lab.peers[peer].port = lab.server.port());
    // The host is the last to find the server back.
    lab.peers[0].frozen_until = lab.now + secs(1);
    lab.run(secs(4));
    let lobby = seen_by(&lab, 2);
    assert_eq!((lobby.options, lobby.players.len()), (options, 3));
    assert_eq!(lobby.host, lab.peers[0].client.seat());
}

#[test]
fn whoever_is_removed_stays_out_until_the_host_allows_it() {
    for watching in [false, true] {
        let mut lab = lobby(1);
        let unwanted = lab.add(if watching { spectator() } else { guest() });
        lab.run(ms(200));
        let remove = match lab.peers[0].client.guests().watching.first() {
            Some(spectator) => Command::RemoveSpectator(spectator.id),
            None => Command::Remove(Seat(1)),
        };
        lab.peers[0].client.command(remove);
        lab.run(ms(200));
        let retry = come_back(&mut lab, unwanted);
        assert_eq!([unwanted, retry].map(|peer| refusal(&lab, peer)), [Some(Refusal::Removed); 2]);

        let neighbour = lab.add(guest());
        lab.run(ms(200));
        let [removed] = &lab.peers[0].client.guests().removed.clone()[..] else { panic!() };
        assert_eq!(removed.name, Name::new("Peer 1"));
        lab.peers[neighbour].client.command(Command::Readmit(removed.id));
        lab.run(ms(200));
        let retry = come_back(&mut lab, retry);
        assert_eq!(refusal(&lab, retry), Some(Refusal::Removed));

        lab.peers[0].client.command(Command::Readmit(removed.id));
        lab.run(ms(200));
        let retry = come_back(&mut lab, retry);
        assert!(lab.peers[retry].is_here() && lab.peers[0].client.guests().removed.is_empty());
    }
}

#[test]
fn a_spectator_takes_a_free_seat_in_the_lobby_and_in_a_match() {
    let mut lab = lobby(1);
    let watcher = lab.add(spectator());
    lab.run(ms(200));
    lab.peers[watcher].client.command(Command::Sit);
    lab.run(ms(200));
    assert_eq!((lab.peers[watcher].seat(), seen_by(&lab, 0).spectators), (Seat(1), 0));

    for mode in MODES {
        let mut lab = Lab::playing(mode, 2, NetProfile::HOME);
        let watcher = lab.add(spectator());
        lab.run(secs(5));
        lab.peers[watcher].client.command(Command::Sit);
        lab.run_until(secs(2), |lab| lab.controls(watcher));
        lab.peers[watcher].hold(Input::JUMP);
        lab.run(secs(2));
        assert_eq!(lab.presses(Seat(2)).len(), 1);
        lab.assert_clean(0..3);
    }
}

#[test]
fn a_late_joiner_learns_who_played_each_seat_before_them() {
    for mode in MODES {
        let mut lab = Lab::playing(mode, 2, NetProfile::HOME);
        lab.run(secs(2));
        lab.peers[1].client.leave();
        lab.run(secs(2));
        let joiner = lab.add(request(mode, 2, NetProfile::HOME));
        lab.run_until(secs(3), |lab| lab.controls(joiner));
        let (taken, _) = lab.control(Seat(1))[2];
        let expected = [(Tick(0), 0, "Peer 0"), (Tick(0), 1, "Peer 1"), (taken, 1, "Peer 2")].map(
            |(tick, seat, name)| SeatName { tick, player_id: Seat(seat), name: Name::new(name) },
        );
        assert_eq!(lab.peers[joiner].names, expected);
        assert_eq!(lab.peers[0].names, expected);
    }
}

#[test]
fn bots_play_in_the_seats_that_the_lobby_shows() {
    let mut lab = lobby(1);
    let options = RoomOptions { bots: 1, ..RoomOptions::default() };
    // A change of team, and the host leaving, leave only seat 2 taken.
    let other = lab.add(guest());
    lab.run(ms(200));
    lab.peers[other].client.command(Command::Team("Blue".into()));
    lab.run(ms(200));
    lab.peers[0].client.leave();
    lab.run(ms(200));
    lab.peers[other].client.command(Command::Configure(options));
    lab.peers[other].client.command(Command::Start);
    lab.run(secs(1));
    assert_eq!(options.bot_seats([Seat(2)]), [Seat(1)]);
    let events = [Event::SeatAbsent(Seat(1), ()), Event::SeatTaken(Seat(2))];
    assert_eq!(lab.events(), events.map(|event| (Tick(0), event)));
}

#[test]
fn pings_in_the_lobby_message_follow_the_line_during_a_match() {
    let mut lab = Lab::playing(Mode::Lockstep, 2, NetProfile::LAN);
    lab.run(secs(3));
    lab.peers[1].client.set_net(NetProfile { rtt_ms: 200, ..NetProfile::LAN });
    lab.run(secs(7));
    let player = seen_by(&lab, 0).player(Seat(1)).unwrap();
    assert!((200..210).contains(&player.ping_ms) && player.presence == Presence::Here);
}

#[test]
fn losing_the_room_on_the_result_screen_keeps_the_result_and_says_so() {
    let mut short = request(Mode::Lockstep, 2, NetProfile::LAN);
    short.join.options.settings.seconds = 5;
    let mut lab = Lab::with(vec![short; 2]);
    let result = lab.run_to_the_true_result(0);
    let goodbye = ServerMessage::<Toy>::Refused(Refusal::ShuttingDown.into());
    let now = lab.now;
    lab.peers[0].client.deliver(Incoming::Message(goodbye.encode(Codec::Compact)), now);
    lab.run(ms(100));
    assert_eq!(lab.peers[0].client.stage(), Stage::Over(result));
    assert_eq!(refusal(&lab, 0), Some(Refusal::ShuttingDown));
}

#[test]
fn a_player_whose_rival_never_comes_is_back_in_the_queue_within_3_seconds() {
    let mut lab = Lab::new(1);
    // The lab has no quick match, so this plays its part.
    let (tell, searches) = std::sync::mpsc::channel();
    let peer = lab.add(Request { room: None, ..request(Mode::Lockstep, 2, NetProfile::HOME) });
    let mut searching = false;
    lab.peers[peer].tamper = Some(Box::new(move |item| {
        match &item {
            Outgoing::Connect(room) => searching = room.is_none(),
            Outgoing::Message(bytes) if searching => {
                if let Ok(ClientMessage::MatchmakingRequest(request)) =
                    Message::decode(bytes, Codec::Compact)
                {
                    tell.send(request.stood_up).unwrap();
                }
                return Vec::new();
            }
            _ => {}
        }
        vec![item]
    }));
    lab.run(secs(1));
    assert_eq!(searches.try_recv(), Ok(Vec::new()));
    let found = MatchFound { code: RoomCode::generate_quick(1), rival: Hex64(5) };
    let now = lab.now;
    let answer = ServerMessage::<Toy>::from(found.clone()).encode(Codec::Compact);
    lab.peers[peer].client.deliver(Incoming::Message(answer), now);
    lab.run(secs(3));
    assert_eq!(searches.try_recv(), Ok(vec![found]));
    assert_eq!(lab.peers[peer].client.stage(), Stage::Searching);
}
