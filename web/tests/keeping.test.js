// What the browser keeps: settings and replays, which cross to and from the native game.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newTab, newWindow } from "./browser.js";
import { bot, SCRATCH, seated, server, tool } from "./programs.js";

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
  await picker.setFiles(theirs);
  await game.sees("the viewer", ({ screen }) => screen === "Viewer");
  await page.keyboard.press("Escape");
  await game.sees("the list", ({ screen }) => screen !== "Viewer");
  await drop(game, "notes.txt", Buffer.from("These are not the moves of a match."));
  await game.sees("a refusal", ({ messages }) => /notes.txt.*not a Kickback/.test(messages.join()));
  await drop(game, "native.kbreplay", readFileSync(theirs));
  await game.sees("the viewer", ({ screen }) => screen === "Viewer");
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
  await game.sees("a message", ({ messages }) => /recording.*no storage/.test(messages.join()));
  await game.inControl();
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
