// Keeps the connection going, however seldom frames are drawn.
//
// A hidden tab gets no animation frames, and its own timers fire once a second or less. Those of a
// worker are not held back.

import { isCurtainDown } from "./curtain.js";

/** A quarter of a tick. */
const CONNECTED_MS = 4;
const IDLE_MS = 100;

/** One beat for each request, so that none pile up behind a long frame. */
const WORKER = "onmessage = ({ data }) => setTimeout(() => postMessage(0), data)";

/** @param {(hidden: boolean) => boolean} pump Tells whether there is a connection. */
export function startMetronome(pump) {
  const worker = new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
  worker.onmessage = () => {
    // A bot stands in for a player who cannot see the game. After a panic, the pump throws too,
    // and that ends the beat.
    const connected = pump(document.hidden || isCurtainDown());
    worker.postMessage(connected ? CONNECTED_MS : IDLE_MS);
  };
  worker.postMessage(0);
}
