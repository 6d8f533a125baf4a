// The settings, which all tabs share, and the note that gets this tab its seat back.
// Each function throws if the browser's storage is full or switched off.

const SETTINGS = "kickback.settings";
const SEAT = "kickback.seat";
/** Set while no page of the game is open in this tab. */
const CLOSED = "kickback.closed";

export function readSettings() {
  return localStorage.getItem(SETTINGS);
}

/** @param {string} json */
export function writeSettings(json) {
  localStorage.setItem(SETTINGS, json);
}

/** Moves the settings to a key that nothing overwrites, and names it. */
export function setSettingsAside() {
  const key = `${SETTINGS}.${new Date().toISOString()}`;
  localStorage.setItem(key, readSettings() ?? "");
  localStorage.removeItem(SETTINGS);
  return `${key} in this site's local storage`;
}

/**
 * The note that an earlier page left in this tab. A duplicated tab starts with a copy of the
 * storage, and must not take the seat from its original. A tab that crashed left no mark, but is
 * reloaded.
 * @param {string} server
 */
export function readSeat(server) {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const mine = sessionStorage.getItem(CLOSED) !== null || arrival?.type === "reload";
  return mine ? sessionStorage.getItem(`${SEAT} ${server}`) : null;
}

/**
 * @param {string} server
 * @param {string} [note] Without one, the seat is forgotten.
 */
export function keepSeat(server, note) {
  if (note === undefined) return sessionStorage.removeItem(`${SEAT} ${server}`);
  sessionStorage.setItem(`${SEAT} ${server}`, note);
  sessionStorage.removeItem(CLOSED);
  window.onpagehide = () => sessionStorage.setItem(CLOSED, "");
}
