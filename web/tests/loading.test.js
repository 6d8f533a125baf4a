// The download, and what the page says when the game cannot start or go on.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Game, newWindow, startBrowser } from "./browser.js";
import { bot, DIST, SCRATCH, seated, server, timed } from "./programs.js";

const MAX_DOWNLOAD_BYTES = 4_200_000;
const TEN_MBIT = { offline: false, latency: 20, downloadThroughput: 1.25e6, uploadThroughput: -1 };

/**
 * The words on the page, once it shows a failure.
 * @param {Game} game
 */
async function failure({ page }) {
  await page.getByRole("button", { name: "Reload" }).waitFor();
  return page.getByRole("alert").innerText();
}

test("at 10 Mbit/s progress shows early, and the whole download is at most 4.2 MB", async (t) => {
  const url = await server(t);
  const game = await newWindow(t);
  const network = await game.page.context().newCDPSession(game.page);
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", TEN_MBIT);
  /** @type {import("playwright-core").Response[]} */
  const responses = [];
  game.page.on("response", (response) => responses.push(response));
  await game.page.addInitScript(() => {
    new MutationObserver(() => {
      const text = document.querySelector("#curtain:not([hidden]) #progress")?.textContent;
      performance.mark(document.querySelector("#curtain[hidden]") ? "menu" : String(text));
    }).observe(document, { subtree: true, childList: true, attributes: true });
  });
  await game.open(url);
  await game.find("Start Matchmaking");

  const marks = await game.page.evaluate(() =>
    performance.getEntriesByType("mark").map(({ name, startTime }) => ({ name, startTime })),
  );
  const shares = marks.filter(({ name }) => name.endsWith("%"));
  assert(new Set(shares.map(({ name }) => name)).size >= 5, JSON.stringify(marks));
  timed(t, "first progress", shares[0]?.startTime ?? Infinity, 1000);
  timed(t, "the menu", marks.find(({ name }) => name === "menu")?.startTime ?? Infinity, 6000);

  const types = { js: /javascript/, wasm: /^application\/wasm$/, svg: /svg/, "": /html/ };
  for (const response of responses.filter((each) => each.url().startsWith("http"))) {
    const headers = await response.allHeaders();
    const extension = /** @type {keyof typeof types} */ (
      /\.([a-z]+)$/.exec(response.url())?.[1] ?? ""
    );
    assert.equal(headers["content-encoding"], "br", response.url());
    assert.match(headers["content-type"] ?? "", types[extension]);
    assert.match(headers["cache-control"] ?? "", extension ? /immutable/ : /no-store/);
  }
  const packed = readdirSync(DIST).filter((name) => name.endsWith(".br"));
  const bytes = packed.reduce((sum, name) => sum + statSync(join(DIST, name)).size, 0);
  t.diagnostic(`${bytes} bytes with brotli`);
  assert(packed.some((name) => name.includes(".wasm")) && bytes <= MAX_DOWNLOAD_BYTES);
});

test("a failed download names its cause, and Reload mends it", async (t) => {
  const url = await server(t);
  const game = await newWindow(t);
  /** @type {[string, (route: import("playwright-core").Route) => unknown, RegExp][]} */
  const faults = [
    ["**/*.wasm", (route) => route.abort(), /wasm: Failed to fetch/],
    ["**/*.wasm", (route) => route.fulfill({ status: 404 }), /status 404/],
    ["**/*.wasm", (route) => route.fulfill({ body: "\0asm" }), /4 bytes came/],
    ["**/shelf-*.js", (route) => route.abort(), /scripts did not arrive/],
  ];
  for (const [files, fault, cause] of faults) {
    await game.page.route(files, fault);
    await game.page.goto(`${url}/?draw=0`);
    const words = await failure(game);
    assert.match(words, /^The download failed/);
    assert.match(words, cause);
    await game.page.unroute(files);
  }
  const reloaded = game.page.waitForEvent("framenavigated");
  await game.page.getByRole("button", { name: "Reload" }).click();
  await reloaded;
  await (await game.started()).find("Start Matchmaking");
});

test("a script that never answers gets a message, and the game starts if it comes", async (t) => {
  const url = await server(t);
  const game = await newWindow(t);
  await game.page.clock.install();
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => game.page.route("**/game-*.js", resolve));
  await game.page.goto(`${url}/?draw=0`, { waitUntil: "commit" });
  await game.page.waitForFunction(() => document.readyState !== "loading");
  await game.page.clock.fastForward(30_000);
  assert.match(await failure(game), /^The download failed.*scripts did not arrive/s);
  await (await held).continue();
  await game.page.locator("#failure").waitFor({ state: "hidden" });
  await (await game.started()).find("Start Matchmaking");
});

test("without WebGL the page says so", async (t) => {
  const { browser, stop } = await startBrowser("--disable-3d-apis");
  t.after(stop);
  const game = new Game(await browser.newPage());
  await game.page.goto(await server(t));
  assert.match(await failure(game), /^WebGL is switched off/);
});

test("a crash, a lost canvas and a broken link each get a message", async (t) => {
  const url = await server(t);
  const game = await (await newWindow(t)).open(`${url}/r/no?draw=0`);
  await game.sees("a complaint", ({ messages }) => /4 to 16 letters/.test(messages.join()));

  // The game cannot do without this, and panics.
  await game.page.evaluate(() => {
    crypto.getRandomValues = () => {
      throw new Error("no entropy");
    };
  });
  await game.page.mouse.click(...(await game.find("Create a room")));
  assert.match(await failure(game), /^The game crashed.*panicked at .*random source/s);

  await game.reload();
  await game.page.evaluate(() => {
    const graphics = document.querySelector("canvas")?.getContext("webgl2");
    graphics?.getExtension("WEBGL_lose_context")?.loseContext();
  });
  assert.match(await failure(game), /^Drawing has stopped/);

  await game.page.goto(`${url}/?server=ftp://<b>`);
  assert.match(await failure(game), /^This link is broken.*unknown scheme/s);
});

/** Stands for a build with other rules: it changes the fingerprint in each socket's first message. */
function playByOldRules() {
  const [send, spoken] = [WebSocket.prototype.send, new WeakSet()];
  WebSocket.prototype.send = function (message) {
    const bytes = new Uint8Array(/** @type {Uint8Array} */ (message));
    // After the length, the tag and the mark of an option.
    if (!spoken.has(this)) bytes[6] = (bytes[6] ?? 0) ^ 1;
    spoken.add(this);
    send.call(this, bytes);
  };
}

test("a tab from before an upgrade is told to reload, and one reload is enough", async (t) => {
  const folder = join(SCRATCH, "upgraded");
  cpSync(DIST, folder, { recursive: true });
  const page = join(folder, "index.html");
  writeFileSync(page, `${readFileSync(page)}<script>(${playByOldRules})()</script>`);
  for (const copy of ["br", "gz"]) rmSync(`${page}.${copy}`);
  const url = await server(t, "--web", folder);
  bot(t, url, "--room NEWER");
  await seated(url, 1);

  const game = await (await newWindow(t)).open(`${url}/r/NEWER?draw=0`);
  await game.sees("a refusal", ({ stage }) => stage?.includes("Reload the page"));
  assert.equal((await game.status()).tick, 0);
  cpSync(DIST, folder, { recursive: true });
  await game.reload();
  await game.inControl();
});
