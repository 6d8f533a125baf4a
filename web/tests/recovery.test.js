// Reloads, latecomers, spectators, and networks that allow no direct link.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newWindow } from "./browser.js";
import { assertAgreement, bot, MODES, seated, server } from "./programs.js";

for (const mode of MODES) {
  test(`in ${mode}, one joins late, one watches, and a reload gets the seat back`, async (t) => {
    const url = await server(t);
    bot(t, url, `--room LATE --mode ${mode} --players 1`);
    await seated(url, 1);
    const watcher = await (await newWindow(t)).open(`${url}/r/LATE?draw=0&spectate`);
    await watcher.reaches(180);

    // By the menu, so that after the reload only the tab's note can lead back.
    const player = await (await newWindow(t)).open(`${url}/?draw=0`);
    await player.click("Join a room");
    await player.page.waitForSelector("input:focus");
    await player.page.keyboard.type("late");
    await player.click("Join");
    await player.inControl();
    const before = await player.status();
    await player.reload();
    await player.inControl();

    const tick = (await player.status()).tick + 60;
    const [after, watched] = [await player.reaches(tick), await watcher.reaches(tick)];
    assert.deepEqual([before.seat, after.seat, watched.seat], [1, 1, null]);
    assert.equal((await player.screen()).lobby?.players.length, 2);
    assertAgreement(tick, after, watched);
    if (mode === "rollback") await player.reports("a link", ({ links }) => links[0] === "direct");
  });
}

test("a copy of a tab does not take its seat", async (t) => {
  const link = `${await server(t)}/r/COPY?draw=0`;
  const game = await (await newWindow(t)).open(link);
  await game.startAgainstBot();
  await game.inControl();
  const opening = game.page.context().waitForEvent("page");
  // A window that a page opens starts with a copy of its storage, as a duplicated tab does.
  await game.page.evaluate((link) => void window.open(link), link);
  const copy = await opening;
  await copy.waitForFunction(() => window.kickback?.status().tick > 0, null, { timeout: 60_000 });
  assert.equal(await copy.evaluate(() => window.kickback.status().seat), 1);
});

const BAD_CANDIDATES = [
  "{",
  "null",
  '{"candidate":7}',
  '{"candidate":"candidate:nonsense"}',
  '{"candidate":"candidate:1 1 udp 1 10.77.0.1 1 typ host"}',
  '{"candidate":"candidate:1 1 udp 4294967295 10.77.0.1 9999 typ host","sdpMid":"none"}',
  '{"candidate":"candidate:1 1 udp 1 ::ffff:0.0.0.0 9999 typ relay"}',
];

/**
 * Rewrites each description that the signaling service brings to a page.
 * @param {(signal: Record<string, string>) => object[]} rewrite
 * @returns {(page: import("playwright-core").Page) => Promise<unknown>}
 */
const tamper = (rewrite) => (page) =>
  page.routeWebSocket(/\/signal\//, (socket) => {
    socket.connectToServer().onMessage((text) => {
      const { sender, data } = JSON.parse(String(text)).Signal ?? {};
      if (!data || data.IceCandidate) return socket.send(text);
      for (const signal of rewrite(data)) {
        socket.send(JSON.stringify({ Signal: { sender, data: signal } }));
      }
    });
  });

/** @type {[string, string, (page: import("playwright-core").Page) => Promise<unknown>][]} */
const NETWORKS = [
  [
    "WebRTC switched off",
    "relayed",
    (page) => page.addInitScript(() => Reflect.deleteProperty(window, "RTCPeerConnection")),
  ],
  [
    "descriptions that do not parse",
    "relayed",
    tamper(() => [{ Offer: "v=0\r\nm=" }, { Answer: "\0" }]),
  ],
  [
    "candidates that do not parse",
    "direct",
    tamper((signal) => [signal, ...BAD_CANDIDATES.map((text) => ({ IceCandidate: text }))]),
  ],
];

for (const [network, path, prepare] of NETWORKS) {
  test(`with ${network}, rollback plays on a ${path} link`, async (t) => {
    const url = await server(t);
    const native = bot(t, url, "--room LINK --mode rollback --seconds 6");
    await seated(url, 1);
    const game = await newWindow(t);
    await prepare(game.page);
    await game.open(`${url}/r/LINK?draw=0`);
    const report = await native;
    const status = await game.reaches(report.tick - 60);
    assertAgreement(180, report, status);
    assert.deepEqual([report.links, status.links], [[path], [path]]);
  });
}
