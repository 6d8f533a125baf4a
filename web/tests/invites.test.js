// An invite that was copied out of a chat, with whatever stood beside it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newWindow } from "./browser.js";
import { bot, seated, server } from "./programs.js";

test("an invite in capitals, with a quote and a bracket after it, leads to its room", async (t) => {
  const url = await server(t);
  const native = bot(t, url, "--room CHAT --seconds 2");
  await seated(url, 1);
  const game = await (await newWindow(t)).open(`${url}/R/CHAT.”)?draw=0`);
  assert.equal((await game.reaches(30)).seat, 1);
  await native;
});
