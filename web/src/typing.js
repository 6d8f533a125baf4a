// An input element over each of the game's text fields, for the caret, the clipboard, input methods
// and a phone's keyboard. `game/client/src/web/typing.rs` is the other side.
//
// It is there, unseen, before it is needed: a phone opens its keyboard only for a tap on the
// element itself.

import { element } from "./curtain.js";

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {string} text
 * @property {string} hint
 * @property {number} maxChars
 * @property {boolean} editing Whether it should have the focus.
 * @property {[number, number, number, number]} box Left, top, width and height, in CSS pixels.
 * @property {number} fontSize
 * @property {number} padding
 */

/** The keys that leave a field, which the game's menus get. */
const MENU_KEYS = ["Escape", "Tab", "Shift", "ArrowUp", "ArrowDown"];
/** For text that is smaller than this many CSS pixels, an iPhone zooms the page. */
const SMALLEST_FONT = 16;

/** @type {Map<string, { input: HTMLInputElement, field: Field }>} */
const shown = new Map();
/** @type {{ did: "focus" | "write" | "enter", id: string, text?: string }[]} */
const typing = [];

// The game decides whether a click beside a field ends the typing. A tap always puts a phone's
// keyboard away.
element("canvas").addEventListener("mousedown", (event) => {
  if (document.activeElement instanceof HTMLInputElement && !isTouchScreen())
    event.preventDefault();
});

export function isTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}

/** What the player has done to the fields since the last call, as JSON. */
export function takeTyping() {
  return JSON.stringify(typing.splice(0));
}

/** @param {string} json All the fields that are on screen. */
export function showFields(json) {
  /** @type {Field[]} */
  const fields = JSON.parse(json);
  for (const [id, { input }] of shown) {
    if (fields.some((field) => field.id === id)) continue;
    giveFocusBack(input);
    input.remove();
    shown.delete(id);
  }
  for (const field of fields) {
    const before = shown.get(field.id);
    const input = before?.input ?? createInput(field.id);
    shown.set(field.id, { input, field });
    place(input, field);
    if (document.activeElement !== input) input.value = field.text;
    // Only on a change: a player may have put the phone's keyboard away.
    if (field.editing && !before?.field.editing) takeFocus(input);
    if (!field.editing && before?.field.editing) giveFocusBack(input);
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {Field} field
 */
function place(input, { hint, box, fontSize, padding, editing }) {
  const [left, top, width, height] = box.map((pixels) => `${pixels}px`);
  Object.assign(input.style, { left, top, width, height });
  input.style.fontSize = `${Math.max(fontSize, SMALLEST_FONT)}px`;
  input.style.paddingInline = `${padding}px`;
  input.placeholder = hint;
  input.classList.toggle("editing", editing);
}

/**
 * Selects all of the text, so that typing replaces it.
 * @param {HTMLInputElement} input
 */
function takeFocus(input) {
  if (document.activeElement === input) return;
  input.focus({ preventScroll: true });
  input.select();
}

/** @param {HTMLInputElement} input */
function giveFocusBack(input) {
  if (document.activeElement === input) element("canvas").focus();
}

/** @param {string} id */
function createInput(id) {
  const canvas = element("canvas");
  const input = document.createElement("input");
  Object.assign(input, { ariaLabel: id, autocomplete: "off", spellcheck: false });
  input.setAttribute("autocorrect", "off");
  input.enterKeyHint = "done";

  input.addEventListener("mousedown", (event) => {
    if (document.activeElement === input) return;
    event.preventDefault();
    takeFocus(input);
  });
  // The game takes a canvas without the focus for a window in the background.
  input.addEventListener("focus", () => {
    typing.push({ did: "focus", id });
    canvas.dispatchEvent(new FocusEvent("focus"));
  });
  input.addEventListener("blur", () => {
    if (!document.hasFocus()) canvas.dispatchEvent(new FocusEvent("blur"));
  });

  /** @param {Event} event */
  const write = (event) => {
    // Changing the text would break off what an input method is composing.
    if (!(event instanceof InputEvent && event.isComposing)) trim(input, shown.get(id)?.field);
    typing.push({ did: "write", id, text: input.value });
  };
  input.addEventListener("input", write);
  input.addEventListener("compositionend", write);

  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") {
      if (!event.repeat) typing.push({ did: "enter", id });
      if (isTouchScreen()) giveFocusBack(input);
    } else if (MENU_KEYS.includes(event.key)) {
      event.preventDefault();
      canvas.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  });
  // A key that went down on the canvas may come up here.
  input.addEventListener("keyup", (event) => {
    canvas.dispatchEvent(new KeyboardEvent("keyup", event));
  });
  input.addEventListener("wheel", (event) => canvas.dispatchEvent(new WheelEvent("wheel", event)), {
    passive: true,
  });
  element("main").append(input);
  return input;
}

/**
 * Takes back what was typed past the field's length. `maxlength` would count an emoji twice.
 * @param {HTMLInputElement} input
 * @param {Field} [field]
 */
function trim(input, field) {
  const excess = [...input.value].length - (field?.maxChars ?? Infinity);
  if (excess <= 0) return;
  const caret = input.selectionEnd ?? input.value.length;
  const kept = [...input.value.slice(0, caret)].slice(0, -excess).join("");
  input.setRangeText("", kept.length, caret, "end");
}
