// A tab behind another gets no animation frames. It keeps its seat, and nobody waits for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { newTab, newWindow } from "./browser.js";
import { assertAgreement, MEASURING, MODES, server, timed } from "./programs.js";

const HIDDEN_MS = MEASURING ? 60_000 : 2000;

/**
 * Hides a tab, runs `meanwhile`, and brings the tab back.
 * @param {import("./programs.js").Test} t
 * @param {import("./browser.js").Game} tab
 * @param {() => Promise<unknown>} meanwhile
 */
async function hide(t, tab, meanwhile) {
  await newTab(t);
  await tab.until("hiding", () => tab.page.evaluate(() => document.hidden));
  // A frame that had begun may still end.
  await sleep(200);
  const frame = await tab.page.evaluateHandle(() => {
    const frame = { came: false };
    requestAnimationFrame(() => Object.assign(frame, { came: true }));
    return frame;
  });
  await sleep(HIDDEN_MS);
  await meanwhile();
  assert.deepEqual(await frame.jsonValue(), { came: false });
  const returned = performance.now();
  await tab.page.bringToFront();
  await tab.inControl();
  timed(t, "back in play after", performance.now() - returned, 3000);
  assert.deepEqual(await frame.jsonValue(), { came: true });
}

for (const mode of MODES) {
  test(`a ${mode} tab is hidden in the lobby, and again in the match`, async (t) => {
    const link = `${await server(t)}/r/HIDE?draw=0&mode=${mode}`;
    const other = await (await newWindow(t)).open(link);
    await other.find("Start");
    const tab = await (await newTab(t)).open(link);
    await tab.click("Ready");
    const playsOn = async () => {
      await other.sees("an absence", ({ lobby }) => lobby?.players[1]?.presence === "away");
      await tab.reaches((await other.status()).tick + 60);
    };

    await hide(t, tab, async () => {
      await other.click("Ready");
      await playsOn();
    });
    await other.reaches(240);
    await hide(t, tab, playsOn);

    const tick = (await tab.status()).tick + 60;
    const [theirs, mine] = [await other.reaches(tick), await tab.reaches(tick)];
    assertAgreement(tick, theirs, mine);
    assert.deepEqual([mine.mode, mine.seat], [mode, 1]);
    timed(t, "the other player's longest wait", theirs.longest_stall_ms, 1000);
  });

  test(`a ${mode} tab that is stuck for 3 s is neither dropped nor waited for`, async (t) => {
    const link = `${await server(t)}/r/STUCK?draw=0&mode=${mode}`;
    const other = await (await newWindow(t)).open(link);
    await other.startAgainstBot();
    const stuck = await (await newWindow(t)).open(link);
    await stuck.inControl();
    const before = (await other.status()).tick;
    // As a long shader compile does.
    await stuck.page.evaluate(() => {
      for (const end = performance.now() + 3000; performance.now() < end; );
    });
    const tick = before + 300;
    await stuck.reaches(tick);
    await stuck.inControl();
    const [theirs, mine] = [await other.reaches(tick), await stuck.status()];
    assertAgreement(tick, theirs, mine);
    assert.equal(mine.seat, 1);
    timed(t, "the other player's longest wait", theirs.longest_stall_ms, 1000);
  });
}
