//! What bots, who change their input as often as people do, cost on the wire.

use kickback_netcode::{Mode, NetProfile};

use crate::lab::{playing, secs};

#[test]
fn eight_lockstep_players_each_receive_at_most_1536_bytes_a_second() {
    let mut lab = playing(Mode::Lockstep, 8, NetProfile::HOME);
    lab.run(secs(30));
    let rate = lab.peers[0].client.report().bytes_received / 30;
    println!("{rate} bytes a second");
    assert!(rate <= 1536);
    lab.assert_clean(0..8);
}

#[test]
fn a_link_at_100_ms_sends_at_most_66_datagrams_and_1638_bytes_a_second() {
    // Each of the two adds half of the link between them.
    let mut lab = playing(Mode::Rollback, 2, NetProfile { rtt_ms: 50, ..NetProfile::default() });
    lab.run(secs(60));
    let report = lab.peers[0].client.report();
    let (datagrams, bytes) = (report.datagrams_sent / 60, report.bytes_sent / 60);
    println!("{datagrams} datagrams and {bytes} bytes a second");
    assert!((30..=66).contains(&datagrams) && bytes <= 1638);
}
