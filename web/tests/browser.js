// One headless Chromium for each file of tests, and the game's pages in it.
//
// Playwright's own launch keeps every page visible and its timers running. This Chromium is
// started as a player's is, so that a tab behind another is really hidden.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS, SCRATCH, until } from "./programs.js";

/**
 * @typedef {import("./programs.js").Test} Test
 * @typedef {import("playwright-core").Page} Page
 */

/** The folder for pictures of the screens, if any are wanted. */
export const ALBUM = process.env.KICKBACK_SCREENSHOTS;
/** Pixels for each CSS pixel. Without a graphics card, they are what a frame costs. */
export const SCALE = ALBUM ? 2 : 0.5;

const FLAGS = [
  ...["--headless", "--no-first-run", "--remote-debugging-pipe", "--window-size=640,560"],
  `--force-device-scale-factor=${SCALE}`,
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...["--disable-quic", "--mute-audio", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  // Chromium's sandbox does not start as root, which is who runs inside the namespace.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Playwright sends this for every page, which then never learns that it is hidden. */
const ALWAYS_IN_FRONT = "Emulation.setFocusEmulationEnabled";

/** Two taps that are nearer than this, in CSS pixels, may be one double tap. */
const DOUBLE_TAP_PIXELS = 13;

let launches = 0;

/** @param {string[]} flags */
export async function startBrowser(...flags) {
  const profile = `--user-data-dir=${join(SCRATCH, `profile-${launches++}`)}`;
  const child = spawn(
    process.env.CHROMIUM ?? "chromium",
    [...FLAGS, profile, ...flags, "about:blank"],
    {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    },
  );
  await once(child, "spawn");
  const ended = once(child, "exit");
  const [, , , commands, events] = child.stdio;
  assert(commands instanceof Writable && events instanceof Readable);
  /** @type {import("playwright-core").ConnectOverCDPTransport} */
  const pipe = {
    send(message) {
      const pretends = "method" in message && message.method === ALWAYS_IN_FRONT;
      const honest = pretends ? { ...message, params: { enabled: false } } : message;
      commands.write(`${JSON.stringify(honest)}\0`);
    },
    // Chromium exits when its pipe closes.
    close: () => commands.end(),
  };
  let unread = "";
  events.setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop() ?? "";
    // Playwright must have dealt with one before it gets the next.
    for (const message of messages) setImmediate(() => pipe.onmessage?.(JSON.parse(message)));
  });
  ended.then(() => pipe.onclose?.());
  const browser = await chromium.connectOverCDP(pipe, { timeout: PATIENCE_MS });
  return { browser, stop: () => browser.close().then(() => ended) };
}

const { browser, stop } = await startBrowser();
after(stop);

/**
 * A window with storage of its own, which no other hides.
 * @param {Test} t
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function newWindow(t, options) {
  const context = await browser.newContext({
    viewport: { width: 640, height: 460 },
    deviceScaleFactor: SCALE,
    ...options,
  });
  t.after(() => context.close());
  return new Game(await context.newPage());
}

/**
 * A tab in the one shared window. It comes to the front, and hides the others.
 * @param {Test} t
 */
export async function newTab(t) {
  const [shared] = browser.contexts();
  assert(shared);
  const page = await shared.newPage();
  t.after(() => page.close());
  return new Game(page);
}

/** The game in a page, worked as a player would. */
export class Game {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    /** @type {string[]} */
    this.log = [];
    /** @type {Point} */
    this.lastTap = [-1, -1];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.log.push(String(error)));
    page.on("console", (line) => this.log.push(line.text()));
  }

  /** @param {string} url */
  async open(url) {
    await this.page.goto(url, { waitUntil: "commit" });
    return this.started();
  }

  async reload() {
    await this.page.reload({ waitUntil: "commit" });
    return this.started();
  }

  async started() {
    await this.until("the game to start", () => this.page.locator("#curtain[hidden]").count());
    return this;
  }

  /**
   * Like `until`, but gives up at once if the page shows a failure.
   * @template T
   * @param {string} what
   * @param {() => Promise<T>} ask
   * @param {() => unknown} [explain]
   */
  until(what, ask, explain) {
    const unlessFailed = async () => {
      const failure = await this.page.locator("#failure:not([hidden])").allInnerTexts();
      assert.deepEqual(failure, [], `${failure}\n${this.log.join("\n")}`);
      return ask();
    };
    return until(what, unlessFailed, async () => [await explain?.(), this.log.slice(-10)]);
  }

  status() {
    return this.page.evaluate(() => window.kickback.status());
  }

  /** Needs a frame, and so a visible page. */
  async screen() {
    const snapshot = await this.page.evaluate(() => {
      const late = new Promise((resolve) => setTimeout(resolve, 30_000));
      return Promise.race([window.kickback.screen(), late.then(() => undefined)]);
    });
    assert(snapshot, `no frame was drawn:\n${this.log.join("\n")}`);
    return snapshot;
  }

  /**
   * @param {string} what
   * @param {(screen: Snapshot) => unknown} holds
   */
  sees(what, holds) {
    const ask = () => this.screen().then((screen) => (holds(screen) ? screen : undefined));
    return this.until(what, ask, () => this.screen());
  }

  /**
   * @param {string} what
   * @param {(status: Status) => unknown} holds
   */
  reports(what, holds) {
    const ask = () => this.status().then((status) => (holds(status) ? status : undefined));
    return this.until(what, ask, async () => ({ ...(await this.status()), hashes: undefined }));
  }

  /** @param {number} tick */
  reaches(tick) {
    return this.reports(`tick ${tick}`, (status) => status.tick >= tick);
  }

  /** Waits until the player, and no bot, has their character. */
  async inControl() {
    const { player } = await this.sees("control", ({ player }) => player && !player.bot);
    assert(player);
    return player;
  }

  /**
   * The middle of the first control whose label starts like this, once it has stopped moving and
   * nothing lies in front of it.
   * @param {string} label
   * @returns {Promise<[number, number]>}
   */
  async find(label) {
    /** @param {Snapshot} screen */
    const place = ({ controls, covered }) => {
      const ids = Object.keys(controls);
      const id = ids.find((id) => id === label) ?? ids.find((id) => id.startsWith(label));
      return id === undefined || covered.includes(id) ? undefined : controls[id];
    };
    let last = "";
    const settled = await this.sees(`"${label}"`, (screen) => {
      const before = last;
      last = String(place(screen) ?? "");
      return last && last === before;
    });
    return /** @type {[number, number]} */ (place(settled));
  }

  /** @param {string} label */
  async click(label) {
    const [x, y] = await this.find(label);
    // The mouse comes from elsewhere, so this is not the second half of a double-click.
    await this.page.mouse.move(x + 2 * DOUBLE_TAP_PIXELS, y);
    await this.page.mouse.click(x, y);
    await this.screen();
  }

  /**
   * Taps a control, far enough from the last tap not to be the rest of a double tap.
   * @param {string} label
   */
  async tap(label) {
    const place = await this.find(label);
    const distance = Math.hypot(place[0] - this.lastTap[0], place[1] - this.lastTap[1]);
    if (distance < DOUBLE_TAP_PIXELS)
      place[0] += DOUBLE_TAP_PIXELS * Math.sign(place[0] - this.lastTap[0] || 1);
    this.lastTap = place;
    await this.page.touchscreen.tap(...place);
    await this.screen();
  }

  /**
   * Clicks a button that leaves, and says yes to its question.
   * @param {string} label
   */
  async leave(label) {
    await this.click(label);
    await this.click("Yes, leave");
  }

  /**
   * Keeps a picture of the page, if there is an album.
   * @param {string} name
   */
  async photograph(name) {
    if (ALBUM) await this.page.screenshot({ path: join(ALBUM, `${name}.png`) });
  }

  /** From a lobby that the player is alone in. */
  async startAgainstBot() {
    await this.click("Bots");
    await this.click("Start");
  }
}
