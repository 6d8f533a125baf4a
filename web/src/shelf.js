// The replays and desync reports. Each piece goes to the database as it is written, so that it
// outlives a crash. A file also stays in memory until all of it is stored, so the player can still
// watch and save one that the browser refuses. Nothing is deleted unless the player asks.

import {
  countPieces,
  deletePieces,
  hasRoom,
  isFull,
  readKeys,
  readPieces,
  writePieces,
} from "./database.js";

/** With less room than this the player is warned. It holds two long matches on `rubble`. */
const RESERVE_BYTES = 8 << 20;

/**
 * @typedef {object} Draft A file of this visit that is not yet wholly stored.
 * @property {import("./database.js").Piece[]} pieces All so far.
 * @property {number} stored How many of them the database has.
 * @property {"idle" | "writing" | "failed"} state
 * @property {boolean} closed Whether the last piece is among them.
 *
 * @typedef {{ key: import("./database.js").Key, draft?: Draft }} Shelved
 */

/**
 * By a name that is unique in this tab.
 * @type {Map<string, Shelved>}
 */
const files = new Map();
const tab = Math.random();
/** @type {string[]} */
const troubles = [];

/** The next thing to tell the player, if there is one. */
export function takeTrouble() {
  return troubles.shift();
}

/**
 * @param {string} what
 * @param {unknown} error
 */
export function reportTrouble(what, error) {
  troubles.push(`${what}: ${error instanceof Error ? error.message : error}`);
}

/** @param {Shelved} file */
function shelve(file) {
  const wanted = file.key[2];
  let name = wanted;
  for (let number = 2; files.has(name); number++) name = wanted.replace(".", `-${number}.`);
  files.set(name, file);
  return name;
}

/**
 * Brings the database up to date with a draft. It makes one write at a time, so that a failure
 * leaves the stored file cut off, which still plays, and never with a gap.
 * @param {Shelved} file
 */
async function store(file) {
  const { key, draft } = file;
  if (!draft || draft.state === "writing") return;
  const toldBefore = draft.state === "failed";
  draft.state = "writing";
  try {
    // A file that is deleted meanwhile loses its draft.
    while (file.draft && draft.stored < draft.pieces.length) {
      const unstored = draft.pieces.slice(draft.stored);
      await writePieces(key, draft.stored, unstored);
      draft.stored += unstored.length;
      // Another tab may have deleted the start, taking it for a match that was left.
      if (draft.closed && (await countPieces(key)) < draft.stored) draft.stored = 0;
    }
    draft.state = "idle";
  } catch (error) {
    draft.state = "failed";
    if (!toldBefore) troubles.push(refusal(error));
    return;
  }
  if (!draft.closed) return;
  delete file.draft;
  if (!(await hasRoom(RESERVE_BYTES))) {
    troubles.push("The browser's storage is nearly full. Delete old matches under Replays.");
  }
}

/** @param {unknown} error */
function refusal(error) {
  const cause = isFull(error) ? "the browser's storage is full" : "this page gets no storage";
  return `This recording lasts only until you close the page: ${cause}. Save it under Replays.`;
}

/**
 * Starts a file that is named for the local time, and returns that name.
 * @param {string} title
 * @param {string} extension
 */
export function createFile(title, extension) {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const time = local.slice(0, 19).replace("T", "_").replaceAll(":", "-");
  return shelve({
    key: [now.getTime(), tab, `${time}_${title}.${extension}`],
    draft: { pieces: [], stored: 0, state: "idle", closed: false },
  });
}

/**
 * @param {string} name
 * @param {import("./database.js").Piece} piece
 */
export function appendToFile(name, piece) {
  const file = files.get(name);
  if (!file?.draft) return;
  file.draft.pieces.push(piece);
  if (file.draft.state !== "failed") store(file);
}

/**
 * Says that the file has had its last piece. One that could not be stored gets another try.
 * @param {string} name
 */
export function closeFile(name) {
  const file = files.get(name);
  if (!file?.draft) return;
  file.draft.closed = true;
  store(file);
}

/** Newest first, with what other tabs have stored and without what they have deleted. */
export async function listFiles() {
  const settled = [...files].filter(([, file]) => !file.draft);
  try {
    const stored = new Map((await readKeys()).map((key) => [String(key), key]));
    for (const [name, file] of settled) if (!stored.has(String(file.key))) files.delete(name);
    for (const file of files.values()) stored.delete(String(file.key));
    for (const key of stored.values()) shelve({ key });
  } catch (error) {
    reportTrouble("Earlier replays cannot be read from the browser's storage", error);
  }
  return [...files].sort(([, a], [, b]) => b.key[0] - a.key[0]).map(([name]) => name);
}

/** @param {string} name */
export async function readFile(name) {
  const file = files.get(name);
  const pieces = file && (file.draft?.pieces ?? (await readPieces(file.key)));
  if (!pieces?.length) throw new Error("it has been deleted");
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/** @param {string} name */
export async function deleteFile(name) {
  const file = files.get(name);
  if (!file) return;
  const neverStored = file.draft?.state === "failed" && file.draft.stored === 0;
  files.delete(name);
  delete file.draft;
  try {
    await deletePieces(file.key);
  } catch (error) {
    if (!neverStored) reportTrouble(`${name} could not be deleted`, error);
    return;
  }
  // That may have made room for what did not fit.
  for (const other of files.values()) store(other);
}
