// Keys, the mouse and fingers, and the window around the game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newWindow, SCALE } from "./browser.js";
import { server } from "./programs.js";

/** @typedef {import("./browser.js").Game} Game */

/** Players stand still for the countdown. */
const KICK_OFF_TICKS = 180;

/**
 * Returns where the player stands once they may move.
 * @param {Game} game
 */
async function kickOff(game) {
  await game.reaches(KICK_OFF_TICKS);
  return (await game.inControl()).position;
}

/**
 * Waits until the player is 2 m nearer to the middle of the pitch, which they start out facing.
 * @param {Game} game
 * @param {[number, number, number]} start
 */
function runsAhead(game, [x]) {
  const ahead = Math.sign(-x);
  return game.sees("a run", ({ player }) => player && (player.position[0] - x) * ahead > 2);
}

/**
 * The share of the canvas that is as green as turf.
 * @param {Game} game
 */
async function turf({ page }) {
  const picture = (await page.screenshot()).toString("base64");
  return page.evaluate(async (picture) => {
    const image = await createImageBitmap(await (await fetch(`data:;base64,${picture}`)).blob());
    const canvas = new OffscreenCanvas(64, 64).getContext("2d");
    canvas?.drawImage(image, 0, 0, 64, 64);
    const { data } = canvas?.getImageData(0, 0, 64, 64) ?? { data: [] };
    let green = 0;
    for (let at = 0; at < data.length; at += 4) {
      const [r = 0, g = 0, b = 0] = data.slice(at, at + 3);
      if (g > r + 30 && g > b + 15) green++;
    }
    return green / (64 * 64);
  }, picture);
}

test("the pitch is drawn, and the key where W is moves the player on an AZERTY keyboard", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/r/KEYS`);
  await game.startAgainstBot();
  const start = await kickOff(game);
  assert((await turf(game)) > 0.2);

  const keyboard = await game.page.context().newCDPSession(game.page);
  const z = { code: "KeyW", key: "z", text: "z", windowsVirtualKeyCode: 90 };
  await keyboard.send("Input.dispatchKeyEvent", { type: "keyDown", ...z });
  await runsAhead(game, start);
  const warnings = game.log.filter((line) => /WARN|ERROR|Error/.test(line));
  assert.deepEqual(
    warnings.filter((line) => !line.includes("software rendering")),
    [],
  );
});

test("the pointer lock, the browser's keys and the window's size", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/r/LOCK?draw=0`);
  const { page } = game;
  /** @param {boolean} wanted */
  const lock = (wanted) =>
    game.until(`a lock to be ${wanted}`, () =>
      page.evaluate((wanted) => !!document.pointerLockElement === wanted, wanted),
    );
  await game.startAgainstBot();
  const start = await kickOff(game);
  assert.equal(await turf(game), 0, "?draw=0 draws no pitch");
  await page.mouse.click(320, 200);
  await lock(true);

  // What a browser does on Escape, which it then keeps from the page.
  await page.evaluate(() => document.exitPointerLock());
  await game.click("Resume");
  await lock(true);

  const held = await page.evaluateHandle(() => {
    /** @type {string[]} */
    const held = [];
    addEventListener("keydown", (event) => event.defaultPrevented && held.push(event.code));
    return held;
  });
  for (const key of ["Control+KeyC", "F8", "ArrowDown"]) await page.keyboard.press(key);
  await game.until("a jump", async () => {
    await page.keyboard.press("Space");
    return ((await game.screen()).player?.position[1] ?? 0) > start[1] + 0.3;
  });
  assert.deepEqual([...new Set(await held.jsonValue())], ["ArrowDown", "Space"]);

  for (const size of [
    { width: 900, height: 500 },
    { width: 320, height: 480 },
  ]) {
    await page.setViewportSize(size);
    const canvas = () => page.$eval("canvas", ({ width, height }) => `${width} ${height}`);
    const fits = async () => (await canvas()) === `${size.width * SCALE} ${size.height * SCALE}`;
    await game.until("the canvas to follow", fits, canvas);
  }
});

test("a phone names its player and plays by touch", async (t) => {
  const phone = { viewport: { width: 375, height: 812 }, isMobile: true, hasTouch: true };
  const game = await (await newWindow(t, phone)).open(`${await server(t)}/r/PHONE?draw=0`);
  await game.tap("Name");
  await game.page.keyboard.insertText("Zoë");
  await game.sees("the name", ({ lobby }) => lobby?.players[0]?.name === "Zoë");
  await game.tap("Bots");
  await game.tap("Start");
  const start = await kickOff(game);

  const screen = await game.page.context().newCDPSession(game.page);
  await screen.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x: 90, y: 680 }],
  });
  await screen.send("Input.dispatchTouchEvent", {
    type: "touchMove",
    touchPoints: [{ x: 90, y: 600 }],
  });
  await runsAhead(game, start);
});
