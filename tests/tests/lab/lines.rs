//! Lines that are slow and lossy all the time.

use std::{
    net::UdpSocket,
    time::{Duration, Instant},
};

use kickback_tests::{
    Bot, Process, assert_agree,
    lab::{Lab, Quality, SERVER_ADDRESS, Traffic},
    wait_until,
};

use crate::duel::{ROOM, open_room};

const BAD: Quality = Quality { rtt_ms: 200.0, jitter_ms: 40.0, loss_percent: 5.0 };

pub fn all_agree_on_a_bad_one(lab: &Lab, mode: &str) {
    let server = lab.server("");
    let mut spectator = open_room(lab, &server, mode, 3);
    let homes = [BAD, Quality::BROADBAND, Quality::LAN].map(|quality| lab.home(quality));
    let flags = format!("--room {ROOM} --seconds 20");
    let mut bots = homes.each_ref().map(|home| Bot::start(&home.host, &server.url, &flags));
    spectator.wait_until("the end", |_| bots.iter_mut().all(|bot| bot.0.has_ended()));

    let reports = bots.map(|bot| bot.finish(0));
    assert_agree(&reports, 600);
    for report in &reports {
        let in_control = spectator.seen.ticks_in_control(report.seat.expect("a player"), 0);
        assert!(report.desyncs == 0 && in_control >= 480, "{in_control} ticks: {report:?}");
    }
    let (up, down) = (homes[0].line.upward(), homes[0].line.downward());
    assert!(up.lost > 0 && down.lost > 0, "{up:?} {down:?}");
    assert_eq!(up.datagrams > 0, mode == "rollback");
}

/// The other cases prove nothing unless this holds.
pub fn do_what_they_are_told(lab: &Lab) {
    const SENT: u64 = 100;
    /// One byte, and the headers of UDP and IP.
    const PACKET_BYTES: u64 = 1 + 8 + 20;

    let home = lab.home(Quality { rtt_ms: 1000.0, jitter_ms: 0.0, loss_percent: 30.0 });
    let socket = UdpSocket::bind((SERVER_ADDRESS, 0)).unwrap();
    socket.set_nonblocking(true).unwrap();
    let port = socket.local_addr().unwrap().port();
    let script = format!("for _ in $(seq {SENT}); do echo; done >/dev/udp/{SERVER_ADDRESS}/{port}");
    let started = Instant::now();
    let _sender = Process::start(home.host.command("bash").args(["-c", &script]));

    let mut arrived = 0;
    wait_until("every packet to arrive or be lost", || {
        while socket.recv(&mut [0; 1]).is_ok() {
            assert!(started.elapsed() >= Duration::from_millis(500), "a packet came early");
            arrived += 1;
        }
        arrived + home.line.upward().lost == SENT
    });
    let lost = SENT - arrived;
    assert!((10..=50).contains(&lost), "{lost} were lost");
    let sent = Traffic { packets: SENT, bytes: SENT * PACKET_BYTES, datagrams: SENT, lost };
    assert_eq!((home.line.upward(), home.line.downward()), (sent, Traffic::default()));
}
