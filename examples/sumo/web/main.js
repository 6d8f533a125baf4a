// The canvas and the keyboard. The game is `Page`, in `src/client/browser.rs`.

import init, { Page } from "./game.js";

const query = new URLSearchParams(location.search);
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** @type {Set<string>} */
const keys = new Set();

/**
 * Points a link at this page, with its server and mode.
 * @param {string} id
 * @param {string} [room]
 */
function link(id, room) {
  const kept = [...query].filter(([name]) => name === "server" || name === "mode");
  const folder = location.pathname.replace(/r\/[^/]*$/, "");
  const search = new URLSearchParams(room ? [...kept, ["room", room]] : kept);
  document.getElementById(id)?.setAttribute("href", `${folder}?${search}`);
}

/** @param {{ message: string }} error */
function fail(error) {
  const failure = /** @type {HTMLElement} */ (document.querySelector("#failure"));
  failure.textContent = `The game has stopped: ${error.message}`;
  failure.hidden = false;
}

/** @param {Page} page */
function play(page) {
  const frame = () => {
    const pixels = page.frame([...keys], document.hidden);
    context.putImageData(new ImageData(pixels, canvas.width), 0, 0);
    // It asks for a rematch, once.
    keys.delete("Enter");
  };
  const animate = () => {
    frame();
    requestAnimationFrame(animate);
  };
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "Space" || event.code.startsWith("Arrow")) event.preventDefault();
    if (!event.repeat) keys.add(event.code);
  });
  addEventListener("keyup", ({ code }) => code === "Enter" || keys.delete(code));
  addEventListener("blur", () => keys.clear());
  // A hidden tab gets no animation frames, so it must say now that it is hidden.
  document.addEventListener("visibilitychange", frame);
  addEventListener("pagehide", () => page.leave());
  // The back button can bring back a page that has left.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  Object.assign(window, { kickback: { status: () => JSON.parse(page.report()) } });
  animate();
}

link("quick");
const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
link("room", random.toString(36).padStart(7, "0").toUpperCase());
addEventListener("error", fail);
try {
  await init({ module_or_path: new URL("./game.wasm", import.meta.url) });
  const address = query.has("offline") ? undefined : location.href;
  play(new Page(address, query.get("room"), query.get("mode"), query.has("spectate")));
} catch (error) {
  fail(/** @type {Error} */ (error));
}
