// The recent replays and desync reports. They are read from memory, because the game cannot wait,
// and each piece also goes to IndexedDB as it is written, so that it outlives a crash.

/** Older files go when the page is next loaded. */
const KEPT_FILES = 20;
const STORE = "pieces";

/**
 * A piece is stored under `[created, tab, name, index]`: two tabs may record one match at once.
 * @typedef {[created: number, tab: number, name: string]} Key
 * @typedef {{ key: Key, pieces: Uint8Array<ArrayBuffer>[], error?: unknown }} Shelved
 */

/**
 * By a name that is unique in this tab, oldest first.
 * @type {Map<string, Shelved>}
 */
const files = new Map();
const tab = Math.random();
/** @type {IDBDatabase | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {Key} key */
function piecesOf(key) {
  return IDBKeyRange.bound([...key, 0], [...key, Infinity]);
}

/** @param {Shelved} file */
function shelve(file) {
  const wanted = file.key[2];
  let name = wanted;
  for (let number = 2; files.has(name); number++) name = wanted.replace(".", `-${number}.`);
  files.set(name, file);
  return name;
}

/** Without storage the game still starts, and says so when it first records. */
export async function loadShelf() {
  try {
    const opening = indexedDB.open("kickback", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = await result(opening);
    const store = database.transaction(STORE, "readwrite").objectStore(STORE);
    const pieces = /** @type {[...Key, number][]} */ (await result(store.getAllKeys()));
    const firsts = pieces.filter((piece) => piece[3] === 0);
    const keys = firsts.map((piece) => /** @type {Key} */ (piece.slice(0, 3)));
    for (const key of keys.slice(0, -KEPT_FILES)) store.delete(piecesOf(key));
    for (const key of keys.slice(-KEPT_FILES)) {
      shelve({ key, pieces: await result(store.getAll(piecesOf(key))) });
    }
  } catch (error) {
    console.warn("The stored replays cannot be read:", error);
  }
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
  return shelve({ key: [now.getTime(), tab, `${time}_${title}.${extension}`], pieces: [] });
}

/**
 * Throws once a piece could not be stored.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} piece
 */
export function appendToFile(name, piece) {
  const file = files.get(name);
  if (!file || !database) throw new Error("this browser gives the page no storage");
  if (file.error) throw new Error("the browser's storage is full", { cause: file.error });
  const writing = database.transaction(STORE, "readwrite");
  writing.objectStore(STORE).add(piece, [...file.key, file.pieces.length]);
  writing.onabort = () => {
    file.error = writing.error;
  };
  writing.commit();
  file.pieces.push(piece);
}

/** Newest first. */
export function listFiles() {
  return [...files.keys()].filter((name) => files.get(name)?.pieces.length).reverse();
}

/** @param {string} name */
export function readFile(name) {
  const pieces = files.get(name)?.pieces ?? [];
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}
