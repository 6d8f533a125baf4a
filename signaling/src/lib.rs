//! WebRTC signaling in the matchbox protocol, and STUN.
