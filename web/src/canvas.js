// Makes the canvas behave like a game's window: keys, pointer lock, sound and a lost context.

import { element, Failure, showFailure } from "./curtain.js";

/** The browser keeps its function keys, except the one for the net graph. */
const BROWSER_KEY = /^F(?!3$)\d+$/;

let escaped = false;

export function prepareCanvas() {
  const canvas = element("canvas");
  // Space and the arrows would scroll, Tab would leave, and in Firefox some letters start a search.
  canvas.addEventListener("keydown", (event) => {
    const shortcut = event.ctrlKey || event.metaKey || BROWSER_KEY.test(event.code);
    if (!shortcut) event.preventDefault();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  document.addEventListener("pointerlockchange", () => {
    escaped = !document.pointerLockElement && document.hasFocus();
  });
  canvas.addEventListener("webglcontextlost", () => {
    const advice = "The browser took the graphics away. Reload to play on: your seat is kept.";
    showFailure(new Failure("Drawing has stopped", advice));
  });
  wakeSoundOnTouch();
}

/** Whether a pointer lock has ended since the last call, with the page still in front. */
export function takeEscape() {
  const was = escaped;
  escaped = false;
  return was;
}

/** The game opens its sound at once, and browsers mute that until the player has done something. */
function wakeSoundOnTouch() {
  window.AudioContext &&= class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
        addEventListener(gesture, () => this.state !== "closed" && this.resume());
      }
    }
  };
}
