//! A peer's WebRTC signals. What the client makes of one must be a form that it leaves as it is.

#![no_main]

use kickback_netcode::transport::clean_signal;
use matchbox_socket::PeerSignal;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Lines that make a description whole; where the fuzzer has its own, those come first.
    let sdp = format!(
        "{text}\r\na=ice-ufrag:user\r\na=ice-pwd:{}\r\na=fingerprint:sha-256 {}\r\na=setup:actpass",
        "p".repeat(22),
        ["ab"; 32].join(":"),
    );
    let candidate = |text: &str| format!(r#"{{"candidate":"candidate:{text}"}}"#);
    for signal in [
        PeerSignal::Offer(sdp.clone()),
        PeerSignal::Answer(sdp),
        PeerSignal::IceCandidate(text.into()),
        PeerSignal::IceCandidate(candidate(text)),
        PeerSignal::IceCandidate(candidate(&format!("1 1 udp 1 {text} 5000 typ host"))),
    ] {
        if let Some(clean) = clean_signal(&signal) {
            assert_eq!(clean_signal(&clean), Some(clean));
        }
    }
});
