// Closes the WebRTC connections that the game is done with. matchbox never does, so they would go
// on sending to former opponents, and a page may have only so many.

/** @type {Set<RTCPeerConnection>} */
const links = new Set();

export function watchLinks() {
  window.RTCPeerConnection &&= class extends RTCPeerConnection {
    /** @param {RTCConfiguration} [configuration] */
    constructor(configuration) {
      super(configuration);
      // Only after the handshake: matchbox panics if one of its steps is refused.
      this.addEventListener("connectionstatechange", () => {
        if (["connected", "failed"].includes(this.connectionState)) links.add(this);
      });
    }
  };
}

/** The game has left a room. */
export function closeLinks() {
  for (const link of links) link.close();
  links.clear();
}
