// `npm run screenshot`: plays a practice match, and keeps a moment of it as docs/screenshot.png.

import { join } from "node:path";
import { test } from "node:test";
import { newWindow, SCALE } from "./browser.js";
import { ROOT, server } from "./programs.js";

const SETTINGS = {
  version: 1,
  name: "You",
  quality: "high",
  ballCamera: true,
  knowsControls: true,
};
/** The countdown is over, and everyone has nearly run up to the ball. */
const MOMENT_TICK = Number(process.env.MOMENT_TICK ?? 270);

test("a picture of a practice match", async (t) => {
  const game = await newWindow(t);
  const { page } = game;
  await page.addInitScript(
    (json) => localStorage.setItem("kickback.settings", json),
    JSON.stringify(SETTINGS),
  );
  await game.open(await server(t));
  await game.click("Practice against bots");
  for (let more = 0; more < 2; more++) await game.click("Bots");
  await game.click("Kick off");
  await game.inControl();
  await page.keyboard.down("KeyW");
  // Without a graphics card a large frame takes seconds, so the game's clock slows down for the
  // run-up and stops at the moment.
  await page.evaluate((moment) => {
    const real = performance.now.bind(performance);
    let [last, shown, pace] = [real(), real(), 1];
    performance.now = () => {
      const now = real();
      [last, shown] = [now, shown + (now - last) * pace];
      return shown;
    };
    setInterval(() => {
      const { tick } = window.kickback.status();
      pace = tick < moment - 100 ? 1 : tick < moment ? 0.15 : 0;
    }, 5);
  }, MOMENT_TICK);
  await game.reaches(MOMENT_TICK);
  await page.setViewportSize({ width: 1280 / SCALE, height: 720 / SCALE });
  for (let frame = 0; frame < 4; frame++) await game.screen();
  await page.screenshot({ path: join(ROOT, "docs/screenshot.png") });
});
