// Makes the canvas behave like a game's window: size, keys, pointer lock, sound and a lost context.

import { element, Failure, showFailure } from "./curtain.js";

/** The browser keeps its function keys, except the one for the net graph. */
const BROWSER_KEY = /^F(?!3$)\d+$/;

let escaped = false;
let holdsEveryKey = false;
let stretch = 1;

export function prepareCanvas() {
  const canvas = element("canvas");
  // Space and the arrows would scroll, Tab would leave, and in Firefox some letters start a search.
  canvas.addEventListener("keydown", (event) => {
    const shortcut = event.ctrlKey || event.metaKey || BROWSER_KEY.test(event.code);
    if (holdsEveryKey || !shortcut) event.preventDefault();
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

/**
 * While the game waits for a key to bind, F5 must get its answer and not reload the page.
 * @param {boolean} hold
 */
export function holdEveryKey(hold) {
  holdsEveryKey = hold;
}

/**
 * Keeps the canvas within what the graphics card can draw. In a larger window it is laid out
 * smaller and stretched, so the game and its pointer see only the smaller size.
 * @param {WebGL2RenderingContext} graphics
 */
export function limitCanvas(graphics) {
  const limits = [graphics.MAX_TEXTURE_SIZE, graphics.MAX_RENDERBUFFER_SIZE];
  // A few pixels are left for rounding.
  const largest = Math.min(...limits.map((limit) => graphics.getParameter(limit))) - 8;
  const fit = () => {
    const { clientWidth, clientHeight } = document.documentElement;
    stretch = Math.max(1, (Math.max(clientWidth, clientHeight) * devicePixelRatio) / largest);
    element("main").style.setProperty("--stretch", String(stretch));
  };
  // Both events come before the resize observer by which the game learns its size.
  const followDensity = () => {
    fit();
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    density.addEventListener("change", followDensity, { once: true });
  };
  followDensity();
  addEventListener("resize", fit);
}

/** How many of the page's CSS pixels one of the canvas's covers. */
export function canvasStretch() {
  return stretch;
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
