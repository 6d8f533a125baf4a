//! The relay, signaling and the web page on one port.
