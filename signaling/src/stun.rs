//! Answers STUN binding requests (RFC 8489), which tell a peer its address outside its NAT.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use rtc_stun::{
    fingerprint::FINGERPRINT,
    message::{BINDING_REQUEST, BINDING_SUCCESS, Message},
    xoraddr::XorMappedAddress,
};
use tokio::net::UdpSocket;

use crate::Tally;

/// RFC 8489 keeps a request over UDP within this many bytes.
const MAX_REQUEST: usize = 1280;

/// The answer to a datagram from `from`, if it is a binding request.
pub fn answer(datagram: &[u8], from: SocketAddr) -> Option<Vec<u8>> {
    let mut request = Message::new();
    request.unmarshal_binary(datagram).ok().filter(|()| request.typ == BINDING_REQUEST)?;
    let mapped = XorMappedAddress { ip: from.ip().to_canonical(), port: from.port() };
    let (id, mut response) = (request.transaction_id, Message::new());
    let parts: [Box<dyn rtc_stun::message::Setter>; 4] =
        [Box::new(id), Box::new(BINDING_SUCCESS), Box::new(mapped), Box::new(FINGERPRINT)];
    response.build(&parts).ok()?;
    Some(response.raw)
}

/// Answers up to `per_second` requests from each address, for ever. The rest are only `dropped`:
/// a source address can be forged, so even a refusal would be traffic aimed at a stranger.
pub async fn serve(socket: UdpSocket, per_second: u32, dropped: impl Fn()) {
    let mut tally = Tally::new(per_second, Duration::from_secs(1), Instant::now());
    let mut buffer = [0; MAX_REQUEST];
    loop {
        // Errors concern one datagram, such as the report that an earlier answer bounced.
        let Ok((length, from)) = socket.recv_from(&mut buffer).await else { continue };
        match answer(&buffer[..length], from) {
            Some(response) if tally.add(from.ip(), Instant::now()) => {
                _ = socket.send_to(&response, from).await;
            }
            _ => dropped(),
        }
    }
}
