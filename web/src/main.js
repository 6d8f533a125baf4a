// Loads the game, starts it, and gives scripts `window.kickback`.

import { gameFile } from "./address.js";
import { limitCanvas, prepareCanvas } from "./canvas.js";
import { Failure, showFailure, showLoading, showProgress } from "./curtain.js";
import { download } from "./download.js";
import { acceptDrops } from "./files.js";
import start, { pump, status, timeReplay, timeRollbacks, verify } from "./game.js";
import { crashed, host, nextSnapshot } from "./host.js";
import { watchLinks } from "./links.js";
import { startMetronome } from "./metronome.js";

/** The build writes in the file's hashed name, and its size before compression. */
const WASM = { name: "./game.wasm", bytes: Number("WASM_BYTES") };

/** A module whose one function splats a number into a vector. */
const SIMD_PROBE =
  "\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x09\x01\x07\0\x41\0\xfd\x0f\x1a\x0b";

function checkBrowser() {
  if (!globalThis.WebAssembly?.validate(Uint8Array.from(SIMD_PROBE, (c) => c.charCodeAt(0)))) {
    throw new Failure(
      "This browser cannot run the game",
      "Kickback needs WebAssembly with SIMD. Update your browser, or allow WebAssembly for this page.",
    );
  }
}

function checkGraphics() {
  const graphics = document.createElement("canvas").getContext("webgl2");
  if (!graphics) {
    throw new Failure(
      "WebGL is switched off",
      "Kickback draws with WebGL 2. Turn on graphics acceleration in your browser's settings, or try another browser.",
    );
  }
  limitCanvas(graphics);
  graphics.getExtension("WEBGL_lose_context")?.loseContext();
}

async function play() {
  showLoading();
  checkBrowser();
  prepareCanvas();
  acceptDrops();
  watchLinks();
  window.kickbackHost = host;
  const { response, arrived } = download(gameFile(WASM.name), WASM.bytes, showProgress);
  // The download is under way while this takes its time.
  checkGraphics();
  const started = start({ module_or_path: response });
  // A broken download breaks the compiler too, but knows the cause.
  await Promise.all([arrived, started.catch((error) => arrived.then(() => crashed(error)))]);
  startMetronome(pump);
  window.kickback = {
    status: () => JSON.parse(status()),
    screen: nextSnapshot,
    bench: timeRollbacks,
    benchReplay: timeReplay,
    verify: (replay) => JSON.parse(verify(replay)),
  };
}

addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) crashed(error);
});
play().catch((error) => (error instanceof Failure ? showFailure(error) : crashed(error)));
