//! Datagrams to the STUN port. An answer is small, and never gets an answer itself.

#![no_main]

use kickback_signaling::stun::answer;

libfuzzer_sys::fuzz_target!(|datagram: &[u8]| {
    let from = "[2001:db8::1]:7100".parse().unwrap();
    if let Some(response) = answer(datagram, from) {
        assert!(datagram.len() >= 20 && response.len() <= 52);
        assert_eq!(answer(&response, from), None);
    }
});
