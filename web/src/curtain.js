// What covers the canvas while the game loads, and again if it cannot go on.

/** A reason why the game cannot be played, in words for the player. */
export class Failure extends Error {
  /**
   * @param {string} headline
   * @param {string} advice
   * @param {unknown} [cause] For a bug report.
   */
  constructor(headline, advice, cause) {
    super(headline, { cause });
    this.advice = advice;
  }
}

/**
 * An element of `index.html`.
 * @param {string} selector
 */
export function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

export function isCurtainDown() {
  return !element("#curtain").hidden;
}

function hasFailed() {
  return !element("#failure").hidden;
}

/** The page gives up on scripts that are long overdue. This takes that back, now that they are here. */
export function showLoading() {
  element("#loading").hidden = false;
  element("#failure").hidden = true;
}

/** @param {number} share Of the download, from 0 to 1. */
export function showProgress(share) {
  element("progress").setAttribute("value", String(share));
  element("#progress").textContent = share < 1 ? `Loading ${Math.floor(share * 100)}%` : "Starting";
}

export function raiseCurtain() {
  if (hasFailed()) return;
  element("#curtain").hidden = true;
  element("canvas").focus();
}

/**
 * Shows the first failure only: later ones follow from it.
 * @param {Failure} failure
 */
export function showFailure({ message, advice, cause }) {
  console.error(message, cause ?? "");
  if (hasFailed()) return;
  element("#failure h2").textContent = message;
  element("#failure p").textContent = advice;
  element("#failure code").textContent = String(cause ?? "");
  element("#loading").hidden = true;
  element("#failure").hidden = false;
  element("#curtain").hidden = false;
  element("#failure button").focus();
  document.exitPointerLock?.();
}
