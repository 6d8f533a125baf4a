// The screens on a phone and in an oversized window.
//
// With `KICKBACK_SCREENSHOTS=DIR` it also draws the scene, and keeps a picture of each screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ALBUM, newWindow, SCALE } from "./browser.js";
import { bot, DIST, seated, server, start } from "./programs.js";

/** @typedef {import("./browser.js").Game} Game */

const DRAW = `draw=${ALBUM ? 1 : 0}`;
const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
const SIDEWAYS = { width: 667, height: 375 };
const SIZES = [{ width: 320, height: 568 }, SIDEWAYS, PHONE.viewport];
const WIDEST_NAME = "W".repeat(24);

/**
 * Returns the first screen that is laid out for the new size.
 * @param {Game} game
 * @param {{ width: number, height: number }} size
 */
async function resize(game, size) {
  await game.page.setViewportSize(size);
  const width = () => game.page.$eval("canvas", (canvas) => canvas.width);
  await game.until(
    "the canvas to follow",
    async () => Math.abs((await width()) - size.width * SCALE) <= 1,
  );
  await game.screen();
  return game.screen();
}

/**
 * Holds the present screen to each of a phone's sizes.
 * @param {Game} game
 * @param {string} name
 * @param {(screen: Snapshot) => boolean} [holds]
 */
async function look(game, name, holds = () => true) {
  for (const size of SIZES) {
    const label = `${name}-${size.width}x${size.height}`;
    const { misfits, texts } = await resize(game, size);
    await game.sees(label, holds);
    await game.photograph(label);
    assert.deepEqual(misfits, [], label);
    assert.doesNotMatch(texts.join("\n"), /\b(click|F3|F4|Esc)\b/i, label);
  }
}

/**
 * Whether the panels are there, and clear of the player, the score, the stick and the buttons.
 * @param {Snapshot} screen
 */
function panelsAreClear({ boxes, player }) {
  if (!player || boxes.panels.length === 0) return false;
  const others = [...boxes.hud, ...boxes.touch, [player.pixel, player.pixel]];
  return boxes.panels.every(([[left, top], [right, bottom]]) =>
    others.every(([min, max]) => {
      assert(min && max);
      return max[0] < left || min[0] > right || max[1] < top || min[1] > bottom;
    }),
  );
}

test("a phone's menus and a long message fit, and leaving a lobby asks first", async (t) => {
  const game = await newWindow(t, PHONE);
  await game.open(`${await server(t)}/?${DRAW}&name=${WIDEST_NAME}&mode=fast`);
  await look(game, "long-message", ({ messages }) => messages.length > 0);
  const toast = Object.entries((await game.screen()).controls).find(([id]) =>
    id.startsWith("Dismiss"),
  );
  if (toast) await game.page.touchscreen.tap(...toast[1]);
  await game.tap("Create a room");
  await game.find("Copy invite");
  await look(game, "lobby");
  await game.tap("Leave");
  await look(game, "leave-question", ({ texts }) => texts.includes("Leave the room?"));
  await game.tap("Stay");
  await game.sees("the lobby", ({ page, covered }) => page === "Lobby" && covered.length === 0);
});

test("on a phone, a room's guests, its menu and a result with a lost server fit", async (t) => {
  const running = start(t, "kickback-server", ["--listen", "127.0.0.1:0", "--web", DIST]);
  const url = `http://127.0.0.1:${await running.printed(/listening on \S+:(\d+)\n/)}`;
  const game = await (await newWindow(t, PHONE)).open(`${url}/r/FITS?${DRAW}&name=${WIDEST_NAME}`);
  await look(game, "empty-invite", ({ texts }) => texts.some((it) => it.includes("cut off")));
  const watcher = await newWindow(t);
  await watcher.open(`${url}/r/FITS?draw=0&spectate&name=${WIDEST_NAME}`);
  await game.tap("Guests");
  await look(game, "guests", ({ page }) => page === "Guests");
  await game.tap("Done");
  await game.tap("Bots");
  await game.tap("Start");
  await game.inControl();
  await game.tap("Menu");
  await look(game, "match-menu", ({ page }) => page === "Menu");
  await game.leave("Leave the match");
  await seated(url, 0);

  bot(t, url, "--room ENDS --arena table --length 15 --players 2");
  await seated(url, 1);
  await game.open(`${url}/r/ENDS?${DRAW}&name=${WIDEST_NAME}`);
  await game.reaches(900);
  await game.sees("the result", ({ page }) => page === "Result");
  await look(game, "result");
  await running.stop();
  await game.find("Retry");
  await look(game, "result-without-a-server");
});

for (const arena of ["table", "pitch"]) {
  test(`on a phone, panels keep clear of the ${arena}, and what is in front takes a tap`, async (t) => {
    const game = await (await newWindow(t, PHONE)).open(`${await server(t)}/?${DRAW}`);
    if (arena === "table") await game.tap("Arena");
    await game.tap("Practice against bots");
    await game.tap("Kick off");
    await game.inControl();
    await look(game, `${arena}-help`, panelsAreClear);
    await game.tap("Menu");
    await game.tap("Net graph");
    await game.find("More");
    await look(game, `${arena}-net-graph`, panelsAreClear);
    if (arena === "pitch") return;

    await game.tap("More");
    await look(game, "network-page", ({ page }) => page === "Network");
    await game.tap("Done");
    // On a narrower phone the card reaches over the graph's buttons.
    await resize(game, { width: 568, height: 320 });
    await game.tap("Menu");
    await game.tap("Settings");
    await game.tap("Keys");
    const { controls } = await game.sees("a card over More", ({ covered }) =>
      covered.includes("More"),
    );
    assert(controls.More);
    await game.page.touchscreen.tap(...controls.More);
    await game.photograph("card-over-the-net-graph-568x320");
    await game.screen();
    assert.equal((await game.screen()).page, "Keys");
  });
}

test("a window wider than the largest texture is drawn smaller, and clicks land", async (t) => {
  const largest = 2048;
  const game = await newWindow(t, { viewport: { width: 2400 / SCALE, height: 400 } });
  await game.page.addInitScript((largest) => {
    const gl = WebGL2RenderingContext.prototype;
    const real = gl.getParameter;
    gl.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? largest : real.call(this, name);
    };
  }, largest);
  await game.open(`${await server(t)}/?${DRAW}`);
  const canvas = () =>
    game.page.$eval("canvas", (it) => ({
      pixels: it.width,
      shown: it.getBoundingClientRect().width,
    }));
  for (const width of [2400 / SCALE, 640, 3000 / SCALE]) {
    await game.page.setViewportSize({ width, height: 400 });
    const drawn = Math.min(width * SCALE, largest - 8);
    await game.until(
      "the canvas to follow",
      async () => Math.abs((await canvas()).pixels - drawn) <= 1,
      canvas,
    );
    assert.equal(Math.round((await canvas()).shown), width);
  }
  await game.click("Settings");
  await game.sees("the settings", ({ page }) => page === "Settings");
  await game.photograph("wider-than-a-texture");
});
