// Staying oneself in a room across reloads, and being called back to a hidden tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newTab, newWindow } from "./browser.js";
import { bot, server } from "./programs.js";

test("the address bar holds the room, and a host who reloads is still its host", async (t) => {
  const url = await server(t);
  const host = await (await newWindow(t)).open(`${url}/?draw=0&name=Ann`);
  await host.click("Create a room");
  await host.find("Copy invite");
  await host.until("the code", async () => /[?&]room=\w{8}/.test(host.page.url()));
  const guest = await (await newWindow(t)).open(host.page.url().replace("Ann", "Bo"));
  await guest.find("Ready");

  await host.reload();
  const { lobby } = await host.sees("the lobby", ({ page }) => page === "Lobby");
  assert.deepEqual(
    lobby?.players.map(({ presence }) => presence),
    ["here", "here"],
  );
  await host.find("Start now");

  await host.click("Remove");
  await guest.find("Retry");
  await guest.reload();
  await guest.sees("the removal", ({ texts }) => texts.some((it) => it.includes("removed you")));

  await host.leave("Leave");
  await host.until("a plain address", async () => !host.page.url().includes("room="));
});

test("a hidden tab's title and a sound say that the rival has come", async (t) => {
  const url = await server(t);
  const tab = await newTab(t);
  // Counts the sounds that start while nobody looks.
  await tab.page.addInitScript(() => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...when) {
      if (document.hidden && this.buffer?.getChannelData(0).some((sample) => sample > 0.05)) {
        this.addEventListener("ended", () => sessionStorage.setItem("heard", "yes"));
      }
      start.apply(this, when);
    };
  });
  await tab.open(`${url}/?draw=0`);
  await tab.click("Start Matchmaking");
  await tab.sees("the search", ({ stage }) => stage === "Searching");
  await newTab(t);
  await tab.until("hiding", () => tab.page.evaluate(() => document.hidden));

  bot(t, url, "--seconds 30");
  await tab.until("the title", async () => (await tab.page.title()).includes("match has begun"));
  await tab.until("the sound", () => tab.page.evaluate(() => sessionStorage.getItem("heard")));
  await tab.page.bringToFront();
  await tab.until("the usual title", async () => (await tab.page.title()) === "Kickback");
});
