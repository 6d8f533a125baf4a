// A page on a machine that is far too slow for its arena must not spoil a rollback match.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { newWindow } from "./browser.js";
import { bot, seated, server, timed } from "./programs.js";

const MATCH_SECONDS = 45;
const SLOW_SECONDS = 25;

test("a page at a twentieth of its speed gets a bot, and its rival plays on", async (t) => {
  const url = await server(t);
  const flags = `--room SLOW --mode rollback --arena rubble --seconds ${MATCH_SECONDS}`;
  const rival = bot(t, url, flags);
  await seated(url, 1);
  const game = await newWindow(t, { viewport: { width: 320, height: 240 } });
  await game.open(`${url}/r/SLOW?draw=0`);
  await game.reaches(240);
  await game.inControl();

  const devtools = await game.page.context().newCDPSession(game.page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 20 });
  await sleep(SLOW_SECONDS * 1000);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 1 });

  const report = await rival;
  assert.equal(report.desyncs, 0);
  assert(report.stalls > 0, "the page was not slow enough to hold anyone up");
  t.diagnostic(`the rival stalled ${report.stalls} times`);
  timed(t, "the rival's longest stall", report.longest_stall_ms, 1000);
});
