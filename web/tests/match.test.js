// Browsers play each other and native players, and all see the same world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newTab, newWindow } from "./browser.js";
import { assertAgreement, bot, MODES, seated, server } from "./programs.js";

/**
 * Two players pick a mode in the menu, and press Start Matchmaking.
 * @param {import("./programs.js").Test} t
 * @param {string} mode
 * @param {typeof newTab} create
 */
async function matchUp(t, mode, create) {
  const url = await server(t);
  const games = [];
  while (games.length < 2) {
    const game = await (await create(t)).open(`${url}/?draw=0`);
    if (mode === "rollback") await game.click("Mode");
    await game.click("Start Matchmaking");
    // A tab that is hidden before its next frame has not acted on the click.
    await game.sees("a connection", ({ stage }) => stage);
    games.push(game);
  }
  return games;
}

for (const mode of MODES) {
  const links = mode === "rollback" ? "direct" : "";

  test(`two tabs go from the menu to a ${mode} match, and take turns in front`, async (t) => {
    const tabs = await matchUp(t, mode, newTab);
    const hidden = await Promise.all(tabs.map(({ page }) => page.evaluate(() => document.hidden)));
    assert.deepEqual(hidden, [true, false]);
    for (const tab of tabs) {
      await tab.page.bringToFront();
      await tab.inControl();
    }
    const reports = await Promise.all(tabs.map((tab) => tab.reaches(300)));
    const seats = reports.map((report) => `${report.mode} ${report.seat}`);
    assert.deepEqual(seats.sort(), [`${mode} 0`, `${mode} 1`]);
    assertAgreement(300, ...reports);
  });

  test(`an invite link leads into a ${mode} match with a native player`, async (t) => {
    const url = await server(t);
    const native = bot(t, url, `--room PLAY --mode ${mode} --seconds 10`);
    await seated(url, 1);
    // As copied from the end of a sentence.
    const game = await (await newWindow(t)).open(`${url}/r/play.?draw=0`);
    const report = await native;
    const status = await game.reaches(report.tick - 60);
    assertAgreement(300, report, status);
    assert.deepEqual([status.mode, status.seat], [mode, 1]);
    assert.deepEqual([report.links.join(), status.links.join()], [links, links]);
    assert.equal(status.rollbacks > 0, mode === "rollback");
  });
}

// A hidden tab only follows the log, so it takes two in sight to use the link between them.
test("two browsers side by side play rollback over a direct link", async (t) => {
  const games = await matchUp(t, "rollback", newWindow);
  /** @param {Status} status */
  const linked = (status) => status.tick >= 300 && status.links.join() === "direct";
  const reports = await Promise.all(games.map((game) => game.reports("a direct link", linked)));
  assertAgreement(300, ...reports);
  assert(reports.every((report) => report.datagrams_sent > 0));
});

test("a slow frame rate does not slow the match", async (t) => {
  const url = await server(t);
  const game = await newWindow(t);
  await game.page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 500);
    window.cancelAnimationFrame = window.clearTimeout;
  });
  const native = bot(t, url, "--room SLOW --mode rollback --seconds 8");
  await seated(url, 1);
  await game.open(`${url}/r/SLOW?draw=0`);
  const first = await game.screen();
  const report = await native;
  const frames = (await game.screen()).frame - first.frame;
  // Were it moved on only by frames, a match could gain at most its prediction window on each.
  assert(frames < 30, `${frames} frames were drawn`);
  assertAgreement(300, report, await game.reaches(report.tick - 60));
  t.diagnostic(`${report.tick} ticks and ${frames} frames in 8 s, with ${report.stalls} stalls`);
});
