// Text fields and key bindings, with a keyboard, an input method and a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newWindow } from "./browser.js";
import { server } from "./programs.js";

/** @typedef {import("./browser.js").Game} Game */

/**
 * Waits until the room knows the player by this name.
 * @param {Game} game
 * @param {string} name
 */
function isNamed(game, name) {
  return game.sees(name, ({ lobby }) => lobby?.players[0]?.name === name);
}

/**
 * @param {Game} game
 * @param {string} selector
 */
function focusIsOn(game, selector) {
  return game.until(`the focus on ${selector}`, () =>
    game.page.locator(`${selector}:focus`).count(),
  );
}

test("a name is edited with the caret, the clipboard and an input method", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/r/TYPE?draw=0&name=Zesty Otter`);
  const { keyboard } = game.page;
  /** @param {string[]} keys */
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  await game.click("Name");
  await press("End", "Backspace", "ArrowLeft", "ArrowLeft", "a");
  await isNamed(game, "Zesty Otate");
  await press("Shift+Home", "Control+x", "End", "Control+v");
  await isNamed(game, "teZesty Ota");

  const ime = await game.page.context().newCDPSession(game.page);
  await press("Control+a");
  await ime.send("Input.imeSetComposition", { text: "さく", selectionStart: 2, selectionEnd: 2 });
  await ime.send("Input.insertText", { text: "桜" });
  await isNamed(game, "桜");
  await press("Home");
  await keyboard.insertText("😀".repeat(30));
  await isNamed(game, `${"😀".repeat(23)}桜`);

  await press("Tab");
  await focusIsOn(game, "canvas");
  await press("Shift+Tab");
  await focusIsOn(game, "input");
  await keyboard.type("Ada");
  await isNamed(game, "Ada");
  await press("Escape");
  await game.sees("the question", ({ texts }) => texts.includes("Leave the room?"));
  await focusIsOn(game, "canvas");
});

test("a code is typed without a click on its field, and goes on after one beside it", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  await game.click("Join a room");
  await focusIsOn(game, "input");
  await game.page.keyboard.type("no");
  await game.page.mouse.click(5, 5);
  await game.screen();
  await game.page.keyboard.type("room");
  assert.equal(await game.page.inputValue("input"), "noroom");
  await game.page.keyboard.press("Enter");
  await game.sees("the refusal", ({ texts }) => texts.some((text) => text.includes("no room")));
});

test("a phone's keyboard starts from the name, and practice goes on while it is open", async (t) => {
  const phone = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
  const game = await (await newWindow(t, phone)).open(`${await server(t)}/?draw=0&name=Ann`);
  for (const label of ["Practice against bots", "Kick off", "Menu", "Settings", "Name"]) {
    await game.tap(label);
  }
  await focusIsOn(game, "input");
  assert.equal(await game.page.inputValue("input"), "Ann");
  await game.page.keyboard.insertText("Zo");
  await game.reaches((await game.status()).tick + 6 * 60);
  await game.page.keyboard.insertText("ë");
  await game.photograph("typing-375x667");
  await game.page.keyboard.press("Enter");
  await focusIsOn(game, "canvas");
  assert.equal((await isNamed(game, "Zoë")).page, "Settings");
});

test("the browser's keys are refused with a reason, and others are shown by their labels", async (t) => {
  const game = await (await newWindow(t)).open(`${await server(t)}/?draw=0`);
  for (const label of ["Settings", "Keys", "Jump"]) await game.click(label);
  const held = await game.page.evaluateHandle(() => {
    /** @type {string[]} */
    const held = [];
    addEventListener("keydown", (event) => event.defaultPrevented && held.push(event.code));
    return held;
  });
  for (const { key, shown } of [
    { key: "F5", shown: "F5 belongs to the browser" },
    { key: "Alt", shown: "Alt belongs to the browser" },
    { key: "Control", shown: "it would close this tab" },
  ]) {
    await game.page.keyboard.press(key);
    await game.sees(shown, ({ texts }) => texts.some((text) => text.includes(shown)));
  }
  await game.photograph("key-refused-640x460");
  await game.page.keyboard.press("Semicolon");
  await game.sees("the key's label", ({ texts }) => texts.includes(";"));
  await game.page.keyboard.press("F8");
  assert.deepEqual(await held.jsonValue(), ["F5", "AltLeft", "ControlLeft", "Semicolon"]);
});
