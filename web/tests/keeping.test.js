// What the browser keeps: settings and replays, which cross to and from the native game.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newTab, newWindow } from "./browser.js";
import { bot, ROOT, SCRATCH, seated, server, tool } from "./programs.js";

/**
 * @param {import("./browser.js").Game} game
 * @param {string} name
 * @param {Buffer} content
 */
function drop({ page }, name, content) {
  return page.evaluate(
    ({ name, bytes }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    { name, bytes: [...content] },
  );
}

/** The first tick of play. The countdown before it gets no file. */
const KICK_OFF_TICK = 181;

/**
 * Starts a practice match, and plays a second of it.
 * @param {import("./browser.js").Game} game
 */
async function practise(game) {
  await game.click("Practice");
  await game.click("Kick off");
  await game.reaches(KICK_OFF_TICK + 60);
}

/** @param {import("./browser.js").Game} game */
async function leave(game) {
  await game.page.keyboard.press("Escape");
  await game.leave("Leave the match");
}

/**
 * The files on the list's page, once there are `count`.
 * @param {import("./browser.js").Game} game
 * @param {number} count
 */
async function listed(game, count) {
  /** @param {Snapshot} screen */
  const files = ({ controls }) =>
    Object.keys(controls).flatMap((id) => /^Save (.*)/.exec(id)?.[1] ?? []);
  return files(await game.sees(`${count} entries`, (screen) => files(screen).length === count));
}

/**
 * Downloads the list's one entry, and describes it.
 * @param {import("./programs.js").Test} t
 * @param {import("./browser.js").Game} game
 */
async function saved(t, game) {
  const [download] = await Promise.all([game.page.waitForEvent("download"), game.click("Save")]);
  const file = join(SCRATCH, download.suggestedFilename());
  await download.saveAs(file);
  return tool(t, "kickback-replay", ["info", file]);
}

/**
 * The names of the files in the page's database, after storing `files` as the first release did.
 * @param {import("./browser.js").Game} game
 * @param {{ name: string, bytes: number[] }[]} files
 * @returns {Promise<string[]>}
 */
function inDatabase({ page }, files = []) {
  return page.evaluate(async (files) => {
    const opening = indexedDB.open("kickback", 1);
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("pieces", "readwrite");
    const store = transaction.objectStore("pieces");
    for (const [created, { name, bytes }] of files.entries()) {
      store.add(Uint8Array.from(bytes.slice(0, 100)), [created, 0.5, name, 0]);
      store.add(Uint8Array.from(bytes.slice(100)), [created, 0.5, name, 1]);
    }
    const keys = store.getAllKeys();
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    return [...new Set(keys.result.filter(Array.isArray).map((key) => String(key[2])))];
  }, files);
}

/**
 * @param {import("./browser.js").Game} game
 * @param {RegExp} pattern
 */
function told(game, pattern) {
  return game.sees(`${pattern}`, ({ messages }) => messages.some((text) => pattern.test(text)));
}

test("replays cross between the browser and the native game", async (t) => {
  const url = await server(t);
  const [theirs, mine] = [join(SCRATCH, "native.kbreplay"), join(SCRATCH, "browser.kbreplay")];
  const native = bot(t, url, `--room TAPE --mode rollback --seconds 8 --record ${theirs}`);
  await seated(url, 1);
  const game = await (await newWindow(t)).open(`${url}/r/TAPE?draw=0`);
  const { page } = game;
  const { tick } = await native;
  await game.reaches(tick);
  await page.keyboard.press("Escape");
  await game.leave("Leave the match");
  await game.find("Replays");

  await game.reload();
  await game.click("Replays");
  const [download] = await Promise.all([page.waitForEvent("download"), game.click("Save")]);
  assert.match(download.suggestedFilename(), /^[\d-]{10}_[\d-]{8}_pitch_rollback\.kbreplay$/);
  await download.saveAs(mine);
  const info = await tool(t, "kickback-replay", ["info", mine]);
  assert.match(info.platform, /wasm32/);
  assert(info.ticks >= tick);
  await tool(t, "kickback-replay", ["verify", mine]);
  await tool(t, "kickback-replay", ["diff", mine, theirs]);

  const verified = await page.evaluate(
    (bytes) => window.kickback.verify(Uint8Array.from(bytes)),
    [...readFileSync(theirs)],
  );
  const { hashes } = await tool(t, "kickback-replay", ["verify", theirs]);
  assert(hashes > 0);
  assert.deepEqual(verified, { hashes, mismatch: null });

  const [picker] = await Promise.all([page.waitForEvent("filechooser"), game.click("Open a file")]);
  assert.equal(await picker.element().getAttribute("accept"), null, "iOS would offer no file");
  await picker.setFiles(theirs);
  await game.sees("the viewer", ({ screen }) => screen === "Viewer");
  await page.keyboard.press("Escape");
  await game.sees("the list", ({ screen }) => screen !== "Viewer");
  await drop(game, "notes.txt", Buffer.from("These are not the moves of a match."));
  await game.sees("a refusal", ({ messages }) => /notes.txt.*not a Kickback/.test(messages.join()));
  await drop(game, "native.kbreplay", readFileSync(theirs));
  await game.sees("the viewer", ({ screen }) => screen === "Viewer");
});

test("a match whose start another tab deleted is stored whole", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  await practise(game);
  await game.until("the first piece", async () => (await inDatabase(game)).length === 1);
  await game.page.evaluate(
    () =>
      new Promise((resolve) => {
        const opening = indexedDB.open("kickback");
        opening.onsuccess = () => {
          const [store = ""] = opening.result.objectStoreNames;
          const transaction = opening.result.transaction(store, "readwrite");
          transaction.objectStore(store).clear().onsuccess = resolve;
        };
      }),
  );
  await leave(game);
  await game.click("Replays");
  await game.find("Watch");
  await game.reload();
  await game.click("Replays");
  assert.equal((await saved(t, game)).ending, "left");
});

test("settings outlive a reload, and damaged ones are set aside", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  const stored = () => game.page.evaluate(() => Object.values(localStorage));
  await game.click("Name");
  await game.page.keyboard.type("Ada");
  await game.until("a save", async () => (await stored()).join().includes('"Ada"'), stored);
  await game.reload();
  await game.click("Create a room");
  await game.sees("the name", ({ lobby }) => lobby?.players[0]?.name === "Ada");

  await game.page.evaluate(() => localStorage.setItem("kickback.settings", "{ damaged"));
  await game.reload();
  await game.sees("a message", ({ messages }) => /set aside/.test(messages.join()));
  assert((await stored()).includes("{ damaged"));
});

test("with storage switched off the game says so, and plays", async (t) => {
  const game = await newWindow(t);
  await game.page.addInitScript(() => {
    for (const store of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, store, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await game.open(`${await server(t)}/r/BARE?draw=0`);
  await game.sees("a message", ({ messages }) => /settings.*denied/.test(messages.join()));
  await game.startAgainstBot();
  await told(game, /recording.*no storage/);
  await game.inControl();
  await leave(game);
  await game.click("Replays");
  assert.equal((await saved(t, game)).ending, "left");
});

test("with storage that never answers the game plays, and its match can be saved", async (t) => {
  const game = await newWindow(t);
  await game.page.addInitScript(() => {
    indexedDB.open = () => /** @type {IDBOpenDBRequest} */ (new EventTarget());
  });
  await game.open(`${await server(t)}/?draw=0`);
  await practise(game);
  await told(game, /recording.*no storage/);
  await leave(game);
  await game.click("Replays");
  await told(game, /Earlier replays.*does not answer/);
  assert.equal((await saved(t, game)).ending, "left");
});

test("the player is told before storage runs out, and loses no match when it has", async (t) => {
  const url = await server(t);
  const game = await newWindow(t);
  const devTools = await game.page.context().newCDPSession(game.page);
  /** @param {number} quotaSize */
  const allow = (quotaSize) =>
    devTools.send("Storage.overrideQuotaForOrigin", { origin: url, quotaSize });
  await allow(4 << 20);
  await game.open(`${url}/?draw=0`);
  await practise(game);
  await leave(game);
  await told(game, /nearly full/);
  const [first] = await inDatabase(game);

  await allow(1);
  await game.reload();
  await practise(game);
  await told(game, /recording.*storage is full/);
  await leave(game);
  await game.click("Replays");
  const second = (await listed(game, 2)).find((name) => name !== first);
  assert.deepEqual(await inDatabase(game), [first]);

  await allow(4 << 20);
  await game.click(`Delete ${first}`);
  await game.click("Yes, delete");
  const stored = () => inDatabase(game);
  await game.until("room to be used", async () => String(await stored()) === second, stored);
  await game.reload();
  await game.click("Replays");
  assert.equal((await saved(t, game)).ending, "left");
});

test("a last write that fails is told, and the match can still be saved whole", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  await practise(game);
  await game.page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    /**
     * @param {Uint8Array} piece
     * @param {IDBValidKey} key
     */
    IDBObjectStore.prototype.put = function (piece, key) {
      // A file ends with a block of two bytes, which say that its player left.
      if (String(piece.slice(-2)) === "3,2") throw new DOMException("", "QuotaExceededError");
      return put.call(this, piece, key);
    };
  });
  await leave(game);
  await told(game, /recording.*storage is full/);
  await game.click("Replays");
  assert.equal((await saved(t, game)).ending, "left");
});

test("what the first release stored opens, and no match is deleted unasked", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  const fixture = (/** @type {string} */ name) => [
    ...readFileSync(join(ROOT, "game/replay/tests/fixtures", name)),
  ];
  const oldest = {
    name: "2026-01-01_12-00-00_pitch_rollback.kbreplay",
    bytes: fixture("v1.kbreplay"),
  };
  const bytes = fixture("v1-short.kbreplay");
  const copies = Array.from({ length: 24 }, (_, copy) => ({ name: `${copy}.kbreplay`, bytes }));
  const names = await inDatabase(game, [oldest, ...copies]);
  await game.reload();
  await practise(game);
  await game.reload();
  await game.click("Replays");
  // The fixtures are all of one match, and so one entry.
  await listed(game, 2);
  const kept = await inDatabase(game);
  assert.deepEqual(kept.slice(0, -1), names);
  assert.match(String(kept.at(-1)), /_practice\.kbreplay$/);
  await game.click(`Watch ${oldest.name}`);
  await game.sees("the viewer", ({ screen }) => screen === "Viewer");
});

test("a match with a reload in it is one entry, which has all of it", async (t) => {
  const url = await server(t);
  const native = bot(t, url, "--room AGAIN --arena table --length 15 --level hard");
  await seated(url, 1);
  const game = await (await newWindow(t)).open(`${url}/r/AGAIN?draw=0`);
  await game.until("a file", async () => (await inDatabase(game)).length === 1);
  await game.reload();
  const { score } = await native;
  await game.find("Rematch");
  await game.leave("Leave");
  await game.click("Replays");
  const names = await inDatabase(game);
  assert.equal(names.length, 2);
  assert.deepEqual(await listed(game, 1), names.slice(1));
  const info = await saved(t, game);
  assert.deepEqual([info.ending, info.score], ["finished", score]);
});

test("a tab writes only the settings that it changed, and picks up the others", async (t) => {
  const url = `${await server(t)}/?draw=0`;
  const stale = await (await newTab(t)).open(url);
  const naming = await (await newTab(t)).open(url);
  const stored = async () =>
    JSON.parse(await stale.page.evaluate(() => localStorage["kickback.settings"]));
  await naming.click("Name");
  await naming.page.keyboard.press("Control+A");
  await naming.page.keyboard.type("Ada");
  await naming.until("a save", async () => (await stored()).name === "Ada", stored);
  await naming.page.close();

  await stale.page.bringToFront();
  await stale.click("Practice");
  await stale.click("Net rival");
  await stale.until("a save", async () => (await stored()).practice.netRival, stored);
  assert.equal((await stored()).name, "Ada");
  await stale.click("Back");
  await stale.click("Create a room");
  await stale.sees("the name", ({ lobby }) => lobby?.players[0]?.name === "Ada");
});

test("a tab that is closed while hidden has kept its replay up to then", async (t) => {
  const [url, file] = [await server(t), join(SCRATCH, "hidden.kbreplay")];
  bot(t, url, "--room BLIND");
  const hidden = await (await newTab(t)).open(`${url}/r/BLIND?draw=0`);
  await hidden.inControl();
  const front = await newTab(t);
  await hidden.until("hiding", () => hidden.page.evaluate(() => document.hidden));
  const since = (await hidden.status()).tick;
  await hidden.reaches(since + 420);
  await hidden.page.close();

  await (await front.open(`${url}/?draw=0`)).click("Replays");
  const [download] = await Promise.all([front.page.waitForEvent("download"), front.click("Save")]);
  await download.saveAs(file);
  assert((await tool(t, "kickback-replay", ["info", file])).ticks >= since + 180);
});
