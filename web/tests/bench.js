// `npm run bench`: times the game in Chromium. It takes about 8 minutes, and wants a quiet machine.
// Frames are drawn in software, so their figures stand for a machine without a graphics card.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newWindow, SCALE } from "./browser.js";
import { bot, MODES, SCRATCH, server } from "./programs.js";

const ARENAS = ["pitch", "table", "rubble"];
/** The length of the log to catch up with. The match has to be played first, in real time. */
const LOG_SECONDS = Number(process.env.LOG_SECONDS ?? 170);

/** @param {Iterable<number>} microseconds */
function spread(microseconds) {
  const ms = [...microseconds].map((time) => time / 1000).sort((a, b) => a - b);
  const mean = ms.reduce((sum, time) => sum + time) / ms.length;
  const [p99, worst] = [ms[Math.ceil(ms.length * 0.99) - 1], ms.at(-1)];
  return `mean ${mean.toFixed(1)} ms, p99 ${p99?.toFixed(1)}, worst ${worst?.toFixed(1)}`;
}

/**
 * The milliseconds that the page takes, from its next click on, to confirm a tick.
 * @param {import("./browser.js").Game} game
 * @param {string} label
 */
async function clickToFirstTick(game, label) {
  const place = await game.find(label);
  const watch = await game.page.evaluateHandle(() => ({
    took: new Promise((resolve) => {
      addEventListener("pointerup", ({ timeStamp }) => {
        setInterval(
          () => window.kickback.status().tick && resolve(performance.now() - timeStamp),
          4,
        );
      });
    }),
  }));
  await game.page.mouse.click(...place);
  return Math.round(await watch.evaluate(({ took }) => took));
}

test("rollback", async (t) => {
  const { page } = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  for (const [bodies, depth] of /** @type {const} */ ([
    [50, 8],
    [200, 8],
    [200, 24],
  ])) {
    const run = () =>
      page.evaluate(
        ([b, d]) => [...window.kickback.bench(b, d, 300)],
        /** @type {const} */ ([bodies, depth]),
      );
    // The first run is of code that the browser has not optimised yet.
    await run();
    t.diagnostic(`${depth} ticks at ${bodies} bodies: ${spread(await run())}`);
  }
});

test("start-up on loopback", async (t) => {
  const [url, game] = [await server(t), await newWindow(t)];
  for (const cache of ["cold", "warm"]) {
    const start = performance.now();
    await game.open(url);
    t.diagnostic(`to the menu, ${cache} cache: ${Math.round(performance.now() - start)} ms`);
  }
});

for (const mode of MODES) {
  test(`Start Matchmaking in ${mode}, with a bot waiting`, async (t) => {
    const url = await server(t);
    bot(t, url, `--mode ${mode}`);
    const game = await (await newWindow(t)).open(`${url}/?draw=0&mode=${mode}`);
    t.diagnostic(`click to first tick: ${await clickToFirstTick(game, "Start Matchmaking")} ms`);
  });
}

for (const [clicks, arena] of ARENAS.entries()) {
  test(`practice on ${arena}, at 640 x 360 and the lowest quality`, async (t) => {
    const viewport = { width: 640 / SCALE, height: 360 / SCALE };
    const game = await (await newWindow(t, { viewport })).open(await server(t));
    for (let click = 0; click < clicks; click++) await game.click("Arena");
    await game.click("Practice against bots");
    t.diagnostic(`click to first tick: ${await clickToFirstTick(game, "Kick off")} ms`);
    await game.reaches(240);
    const frames = await game.page.evaluate(async () => {
      /** @type {number[]} */
      const ends = [];
      while (ends.length <= 100) ends.push(await new Promise(requestAnimationFrame));
      return ends.slice(1).map((end, frame) => (end - (ends[frame] ?? 0)) * 1000);
    });
    t.diagnostic(`frame: ${spread(frames)}`);
  });
}

for (const arena of ["pitch", "rubble"]) {
  test(`a log and a replay of ${LOG_SECONDS} s on ${arena}`, async (t) => {
    const [url, file] = [await server(t), join(SCRATCH, `${arena}.kbreplay`)];
    const game = await (await newWindow(t)).open(`${url}/?draw=0`);
    await game.click("Join a room");
    await game.find("Code");
    await game.page.keyboard.type("LONG");
    // This one holds the room open, after the other has left and closed its replay.
    bot(t, url, `--room LONG --arena ${arena}`);
    await bot(t, url, `--room LONG --arena ${arena} --seconds ${LOG_SECONDS} --record ${file}`);
    await game.click("Join");
    const { join_ms, tick } = await game.reports("a seat", ({ join_ms }) => join_ms !== null);
    t.diagnostic(`joined at tick ${tick} in ${join_ms} ms`);
    const [opening = 0, ...seeks] = await game.page.evaluate(
      (base64) => {
        const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        return [...window.kickback.benchReplay(bytes, 100)];
      },
      readFileSync(file, "base64"),
    );
    t.diagnostic(`the replay opens in ${(opening / 1000).toFixed(1)} ms; seek: ${spread(seeks)}`);
  });
}
