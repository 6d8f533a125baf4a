//! Lockstep's input clock: when a player's input goes to the relay, and for which frame.

use std::time::Duration;

use derive_where::derive_where;
use kickback_protocol::{Frame, Game, GameExt, InputLatch, PlayerInput, Seat, Tick};

use super::{JitterBuffer, in_ticks};
use crate::transport::Uplink;

/// A strict command leaves this many ticks before it must, on top of the link's jitter.
const STRICT_MARGIN: f64 = 1.0;
/// Commands stay this many frames past the last one received, inside the room's limit.
const MAX_FRAMES_AHEAD: u32 = 45;

/// Lives for as long as the player controls their seat.
#[derive_where(Default)]
pub(crate) struct InputClock<G: Game> {
    sent: G::Input,
    next_change: Duration,
    next_frame: Frame,
}

impl<G: Game> InputClock<G> {
    /// Sends each press at once, and the held part when it changes. An aim can change on every drawn
    /// frame, while the relay uses one input a frame, so changes leave at most once a tick.
    pub fn send_changes(
        &mut self,
        seat: Seat,
        latch: &mut InputLatch<G>,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) {
        while latch.has_press() || (latch.held() != self.sent && now >= self.next_change) {
            let input = latch.take();
            (self.sent, self.next_change) = (G::held(input), now + G::TICK);
            uplink.send(PlayerInput { player_id: seat, frame: None, input });
        }
    }

    /// Sends a command for each frame, just early enough to reach the relay before it closes.
    pub fn send_commands(
        &mut self,
        seat: Seat,
        latch: &mut InputLatch<G>,
        buffer: &JitterBuffer<G>,
        received: Tick,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) {
        let jitter = buffer.offset - buffer.quickest;
        let closing = in_ticks::<G>(now + uplink.rtt()) - buffer.quickest + jitter + STRICT_MARGIN;
        let open = Frame::of(received);
        let last = Frame::of(Tick(closing as u32)).0.min(open.0 + MAX_FRAMES_AHEAD);
        for frame in self.next_frame.max(open).0..=last {
            uplink.send(PlayerInput {
                player_id: seat,
                frame: Some(Frame(frame)),
                input: latch.take(),
            });
            self.next_frame = Frame(frame + 1);
        }
    }
}
