//! Lockstep's input clock: when a player's input goes to the relay, and for which frame.

use std::time::Duration;

use kickback_protocol::{FRAME, Frame, Input, InputLatch, PlayerInput, Seat, Tick};

use crate::{
    playback::{Playback, in_ticks},
    uplink::Uplink,
};

/// A turning camera changes the movement on every drawn frame. The relay only uses one a frame.
const MOVE_INTERVAL: Duration = FRAME.checked_div(2).expect("two is not zero");
/// A strict command leaves this many ticks before it must, on top of the link's jitter.
const STRICT_MARGIN: f64 = 1.0;
/// Commands stay this many frames past the last one received, inside the room's limit.
const MAX_FRAMES_AHEAD: u32 = 45;

/// Lives for as long as the player controls their seat.
#[derive(Default)]
pub(crate) struct InputClock {
    sent: Input,
    next_move: Duration,
    next_frame: Frame,
}

impl InputClock {
    /// Sends each press at once, and the movement when it changes.
    pub fn send_changes(
        &mut self,
        seat: Seat,
        latch: &mut InputLatch,
        uplink: &mut Uplink,
        now: Duration,
    ) {
        while latch.has_press() || (latch.held() != self.sent && now >= self.next_move) {
            let input = latch.take();
            (self.sent, self.next_move) = (input.held(), now + MOVE_INTERVAL);
            uplink.send(PlayerInput { player_id: seat, frame: None, input });
        }
    }

    /// Sends a command for each frame, just early enough to reach the relay before it closes.
    pub fn send_commands(
        &mut self,
        seat: Seat,
        latch: &mut InputLatch,
        playback: &Playback,
        received: Tick,
        uplink: &mut Uplink,
        now: Duration,
    ) {
        let jitter = playback.offset - playback.quickest;
        let closing = in_ticks(now + uplink.rtt()) - playback.quickest + jitter + STRICT_MARGIN;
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
