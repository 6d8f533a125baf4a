// The sumo example: its page plays a native player on its own server.
// `cargo web --example sumo --no-serve` builds the page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { newWindow } from "./browser.js";
import { assertAgreement, MODES, ROOT, seated, start, until } from "./programs.js";

/**
 * @typedef {import("./programs.js").Test} Test
 * @typedef {{ control: string | null, position: Point, charge: number }} Wrestler
 * @typedef {{ state: { clock: number, wrestlers: Wrestler[] }, report: Status }} Line
 */

const FULL_CHARGE = 45;

/** @param {Test} t */
async function sumoServer(t) {
  const flags = ["--listen", "0.0.0.0:0", "--web", join(ROOT, "examples/sumo/dist")];
  const running = start(t, "sumo-server", flags);
  return `http://127.0.0.1:${await running.printed(/listening on \S+:(\d+)\n/)}`;
}

/**
 * Starts a native player. The result waits until their confirmed state has seat 1 as wanted.
 * @param {Test} t
 * @param {string[]} flags
 */
function nativePlayer(t, ...flags) {
  const { output } = start(t, "sumo", ["--headless", ...flags]);
  /** @returns {Line | null} */
  const latest = () => JSON.parse(output.stdout.split("\n").at(-2) ?? "null");
  /**
   * @param {string} what
   * @param {(rival: Wrestler, clock: number) => boolean} holds
   */
  return (what, holds) => {
    const ask = () => {
      const line = latest();
      const rival = line?.state.wrestlers[1];
      return rival && holds(rival, line.state.clock) && { ...line, rival };
    };
    return until(what, ask, () => [latest()?.state, output.stderr]);
  };
}

/**
 * @param {Test} t
 * @param {string} url
 */
async function openPage(t, url) {
  const game = await newWindow(t);
  await game.page.goto(url);
  await game.until("the game to start", () => game.page.evaluate(() => "kickback" in window));
  return game;
}

for (const mode of MODES) {
  test(`a key held in the page charges and dashes for a native player, in ${mode}`, async (t) => {
    const url = await sumoServer(t);
    const nativeSees = nativePlayer(t, "--server", url, "--room", "RING", "--mode", mode);
    await seated(url, 1);
    const game = await openPage(t, `${url}/?room=RING`);
    const began = await nativeSees(
      "the round",
      (it, clock) => clock > 0 && it.control === "Player",
    );

    await game.page.keyboard.down("Space");
    const full = await nativeSees("a full charge", (it) => it.charge === FULL_CHARGE);
    const later = await nativeSees("a second more", (_, clock) => clock > full.state.clock + 60);
    assert.deepEqual(
      [later.rival.charge, later.rival.position],
      [FULL_CHARGE, began.rival.position],
    );
    await game.photograph(`sumo-${mode}`);

    await game.page.keyboard.up("Space");
    // Seat 1 starts on the right, and faces left.
    await nativeSees("a dash past the middle", (it) => it.charge === 0 && it.position[0] < 0);
    const { report } = await nativeSees("more play", (_, clock) => clock > later.state.clock + 120);
    const status = await game.reaches(report.tick);
    assertAgreement(360, report, status);
    assert.deepEqual([status.mode, status.seat], [mode, 1]);
    assert.deepEqual(status.links, mode === "rollback" ? ["direct"] : []);

    await game.page.goto("about:blank");
    await nativeSees("the seat to be given up", (it) => it.control === null);
  });
}

test("the page plays offline, and says what is wrong with its query", async (t) => {
  const url = await sumoServer(t);
  const game = await openPage(t, `${url}/?offline&mode=lockstep`);
  assert.equal((await game.reaches(60)).mode, "lockstep");
  await seated(url, 0);

  await game.page.goto(`${url}/?mode=chess`);
  assert.match(await game.page.locator("#failure:not([hidden])").innerText(), /lockstep.*rollback/);
});
