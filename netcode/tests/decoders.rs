//! What the client reads from peers and from people: packets, WebRTC signals and server addresses.

use kickback_netcode::{NetProfile, ServerUrl, transport::clean_signal};
use kickback_protocol::{GameExt, MAX_PACKET, Seal, Tick};
use kickback_toy::{Input, Toy};
use matchbox_socket::PeerSignal;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

type Packet = kickback_protocol::Packet<Toy>;
type Track = kickback_protocol::Track<Toy>;

const MAX_TICK: Tick = <Toy>::MAX_TICK;

fn offer() -> String {
    let digest = ["AB"; 32].join(":");
    format!(
        "v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nm=video 9 RTP/AVP 96\r\n\
         a=candidate:7 1 udp 2113937151 192.0.2.1 50000 typ host generation 0\r\n\
         a=candidate:8 1 tcp 1518280447 192.0.2.1 9 typ host tcptype active\r\n\
         a=ice-ufrag:Ab+d\r\na=ice-pwd:abcdefghijklmnopqrstuv\r\na=fingerprint:sha-256 {digest}\r\na=setup:actpass\r\n"
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn no_packet_takes_a_track_past_its_limit(bytes in vec(prop_oneof![0..2u8, 0..2u8, any::<u8>()], 12..23)) {
        let mut track = Track::default();
        let accepted = Packet::decode(&bytes).is_some_and(|packet| track.extend(&packet.inputs, Tick(32)));
        let limit = if accepted { 32 } else { 0 };
        prop_assert!(track.end() <= Tick(limit));
    }

    #[test]
    fn a_cleaned_signal_is_clean(place: prop::sample::Index, cut in 0..20usize, junk in "(?s).{0,4}") {
        let mut sdp = offer();
        let from = place.index(sdp.len());
        sdp.replace_range(from..sdp.len().min(from + cut), &junk);
        if let Some(cleaned) = clean_signal(&PeerSignal::Offer(sdp)) {
            prop_assert!(matches!(&cleaned, PeerSignal::Offer(sdp) if sdp.is_ascii() && !sdp.contains("video")));
            prop_assert_eq!(clean_signal(&cleaned), Some(cleaned));
        }
    }
}

#[test]
fn the_fullest_packet_fits() {
    let from = MAX_TICK - Packet::MAX_TICKS;
    let mut track = Track::starting_at(from);
    (0..Packet::MAX_TICKS).for_each(|_| track.push(Input::JUMP));
    let packet = Packet {
        epoch: [255; 3],
        hears_direct: true,
        depth: -1,
        ack: MAX_TICK,
        inputs: track.span(from, MAX_TICK),
        seal: Seal([255; 4]),
    };
    assert!(packet.encode().len() <= MAX_PACKET);
    assert_eq!(Packet::decode(&packet.encode()), Some(packet));
}

#[test]
fn a_signal_that_does_not_parse_is_dropped() {
    let Some(PeerSignal::Offer(cleaned)) = clean_signal(&PeerSignal::Offer(offer())) else {
        panic!("a good offer")
    };
    assert!(cleaned.ends_with(
        "a=sctp-port:5000\r\na=candidate:7 1 udp 2113937151 192.0.2.1 50000 typ host\r\n"
    ));
    for signal in [
        PeerSignal::Offer("junk".into()),
        PeerSignal::Offer(offer().replace("AB:AB", "AB")),
        PeerSignal::Answer(offer()),
        PeerSignal::IceCandidate("null".into()),
        PeerSignal::IceCandidate(
            r#"{"candidate":"candidate:1 1 udp 1 example.org 5000 typ host"}"#.into(),
        ),
    ] {
        assert_eq!(clean_signal(&signal), None, "{signal:?}");
    }
}

#[test]
fn a_server_is_read_as_people_type_and_paste_it() {
    for (typed, meant) in [
        (" Example.org:7100\r\n", "http://example.org:7100"),
        ("WSS://example.org/", "https://example.org"),
        ("https://example.org/games/kickback/r/ABCD?draw=0", "https://example.org/games/kickback"),
        ("https://example.org/games/index.html", "https://example.org/games"),
        ("[::1]:7100", "http://[::1]:7100"),
    ] {
        assert_eq!(typed.parse::<ServerUrl>().unwrap().to_string(), meant);
    }
    assert!(["", "http://", "host:port"].iter().all(|typed| typed.parse::<ServerUrl>().is_err()));
}

#[test]
fn a_network_is_read_as_people_type_it() {
    assert_eq!(" FAR ".parse(), Ok(NetProfile::FAR));
    assert_eq!("loss=2%, RTT=150ms, jitter=20".parse(), Ok(NetProfile::FAR));
}
