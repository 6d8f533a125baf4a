//! Two players in separate homes, each behind a router that translates addresses.

use kickback_tests::{Bot, Host, Report, Server, assert_agree, real_time};

/// Plays a rollback match. Each router forwards by `filter`, and drops what nobody inside asked for.
fn play_between_homes(server_flags: &str, filter: &str) -> [Report; 2] {
    let _turn = real_time();
    let internet = Host::isolated();
    let homes = [1, 2].map(|n| {
        let (router, home) = (internet.neighbour(), internet.neighbour());
        internet.wire(
            (&format!("isp{n}"), &format!("10.88.{n}.1/24")),
            &router,
            ("wan", &format!("10.88.{n}.2/24")),
        );
        router.wire(
            ("lan", &format!("192.168.{n}.1/24")),
            &home,
            ("wifi", &format!("192.168.{n}.2/24")),
        );
        home.run(&format!("ip route add default via 192.168.{n}.1"));
        router.run(&format!(
            "ip route add default via 10.88.{n}.1; echo 1 >/proc/sys/net/ipv4/ip_forward
             nft 'table ip home {{
                 chain out {{ type nat hook postrouting priority 100; oifname wan masquerade; }};
                 chain own {{ type filter hook input priority 0; iifname wan drop; }};
                 chain through {{ type filter hook forward priority 0; {filter} }};
             }}'"
        ));
        (router, home)
    });
    internet.run("echo 1 >/proc/sys/net/ipv4/ip_forward");
    let server = Server::start(&internet, &format!("--listen 10.77.0.1:7100 {server_flags}"));
    let bots = homes
        .each_ref()
        .map(|(_, home)| Bot::start(home, &server.url, "--mode rollback --seconds 6"));
    let reports = bots.map(|bot| bot.finish(0));
    assert_agree(&reports, 240);
    for report in &reports {
        assert!(report.join_ms.expect("it played") < 3000, "{report:?}");
    }
    reports
}

#[test]
fn they_link_directly_through_our_stun() {
    play_between_homes("", "").iter().for_each(|report| assert_eq!(report.links, ["direct"]));
}

#[test]
fn they_play_relayed_without_stun() {
    play_between_homes("--no-stun", "")
        .iter()
        .for_each(|report| assert_eq!(report.links, ["relayed"]));
}

#[test]
fn they_play_relayed_when_udp_is_blocked_and_stun_never_answers() {
    play_between_homes("", "meta l4proto udp drop;")
        .iter()
        .for_each(|report| assert_eq!(report.links, ["relayed"]));
}
