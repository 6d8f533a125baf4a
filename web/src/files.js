// Files that cross between the page and the player's disk: downloads, the picker and drops.

import { readFile, reportTrouble } from "./shelf.js";

/** Long enough for a browser that asks where to save. */
const LINK_LIFE_MS = 60_000;

/** @type {File | undefined} */
let chosen;
/** @type {{ name: string, bytes: () => Uint8Array } | undefined} */
let opened;

/** @param {string} name Of a file on the shelf. */
export async function downloadFile(name) {
  try {
    const href = URL.createObjectURL(new Blob([await readFile(name)]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
  } catch (error) {
    reportTrouble(`${name} could not be saved`, error);
  }
}

/** It offers every file: iOS greys out all of them when `accept` names a type that it does not know. */
export function pickFile() {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => {
    chosen = input.files?.[0];
  };
  input.click();
}

/** Also keeps the browser from leaving the game to show a dropped file. */
export function acceptDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    chosen = event.dataTransfer?.files[0];
  });
}

/**
 * The file that was picked or dropped, once it has been read. `bytes` throws if it could not be.
 * @param {number} maxBytes No more than this is read.
 */
export function takeOpened(maxBytes) {
  if (chosen) read(chosen, maxBytes);
  const taken = opened;
  [chosen, opened] = [undefined, undefined];
  return taken;
}

/**
 * @param {File} file
 * @param {number} maxBytes
 */
async function read(file, maxBytes) {
  const reading = file.slice(0, maxBytes).arrayBuffer();
  const bytes = await reading.then(
    (buffer) => () => new Uint8Array(buffer),
    (error) => () => {
      throw error;
    },
  );
  opened = { name: file.name, bytes };
}
