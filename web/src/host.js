// All that the game can ask of the page. `game/client/src/web/page.rs` is the other side.

import { address, forgetRoom, showRoom } from "./address.js";
import { callBack } from "./alert.js";
import { canvasStretch, holdEveryKey, takeEscape } from "./canvas.js";
import { Failure, raiseCurtain, showFailure } from "./curtain.js";
import { downloadFile, pickFile, takeOpened } from "./files.js";
import { closeLinks } from "./links.js";
import {
  appendToFile,
  closeFile,
  createFile,
  deleteFile,
  listFiles,
  readFile,
  takeTrouble,
} from "./shelf.js";
import { keepSeat, readSeat, readSettings, setSettingsAside, writeSettings } from "./storage.js";
import { isTouchScreen, showFields, takeTyping } from "./typing.js";

/** @type {((snapshot: Snapshot) => void)[]} */
const onlookers = [];

/**
 * What is on the canvas at the end of the next frame.
 * @returns {Promise<Snapshot>}
 */
export function nextSnapshot() {
  return new Promise((resolve) => onlookers.push(resolve));
}

/** @param {unknown} cause */
export function crashed(cause) {
  const advice = "This is a bug. Reload to play on: your seat is kept for 30 seconds.";
  showFailure(new Failure("The game crashed", advice, cause));
}

export const host = {
  ...{ address, showRoom, forgetRoom, callBack },
  ...{ takeEscape, closeLinks, crashed, ready: raiseCurtain },
  ...{ readSettings, writeSettings, setSettingsAside, readSeat, keepSeat },
  ...{ createFile, appendToFile, closeFile, listFiles, readFile, deleteFile, takeTrouble },
  ...{ downloadFile, pickFile, takeOpened },
  ...{ canvasStretch, holdEveryKey, isTouchScreen, showFields, takeTyping },

  /** @param {string} cause */
  badServer(cause) {
    const advice = "What follows server= in this link is not a server's address.";
    showFailure(new Failure("This link is broken", advice, cause));
  },

  wantsSnapshot: () => onlookers.length > 0,

  /** @param {string} json */
  snapshot(json) {
    for (const resolve of onlookers.splice(0)) resolve(JSON.parse(json));
  },

  /** Only pages from localhost or over TLS have one. */
  hasClipboard: () => "clipboard" in navigator,

  /**
   * @param {string} question
   * @param {string} suggestion
   */
  ask: (question, suggestion) => prompt(question, suggestion),
};
