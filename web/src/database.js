// IndexedDB as a store of files in pieces. Every call settles, even where the browser never answers.

const STORE = "pieces";
/** Storage that has not answered by then counts as switched off. */
const PATIENCE_MS = 10_000;
/** Holds the bytes with which `hasRoom` tries the storage. */
const TRIAL = "trial";

/**
 * Names a file. Its pieces are stored under `[...key, index]`. Two tabs may record one match at once.
 * @typedef {[created: number, tab: number, name: string]} Key
 * @typedef {Uint8Array<ArrayBuffer>} Piece
 */

/**
 * @template T
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
function inTime(promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("it does not answer")), PATIENCE_MS);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** @type {Promise<IDBDatabase>} */
const opening = new Promise((resolve, reject) => {
  const request = indexedDB.open("kickback", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
let database = inTime(opening);
// A failure is for whoever uses the database to report, and an answer that comes late still counts.
database.catch(() => {});
opening.then(
  () => {
    database = opening;
  },
  () => {},
);

/**
 * Does `work` in one transaction, and returns its request's result once that is committed.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T> | undefined} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const transaction = (await database).transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  transaction.commit();
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error ?? new Error("it gave up"));
  });
  return inTime(done);
}

/** @param {Key} key */
function piecesOf(key) {
  return IDBKeyRange.bound([...key, 0], [...key, Infinity]);
}

/** @param {unknown} error */
export function isFull(error) {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}

/**
 * The key of each stored file.
 * @returns {Promise<Key[]>}
 */
export async function readKeys() {
  const pieces = await transact("readonly", (store) => store.getAllKeys());
  const keys = pieces.filter(Array.isArray).map((piece) => JSON.stringify(piece.slice(0, 3)));
  return [...new Set(keys)].map((key) => JSON.parse(key));
}

/**
 * @param {Key} key
 * @returns {Promise<Piece[]>}
 */
export function readPieces(key) {
  return transact("readonly", (store) => store.getAll(piecesOf(key)));
}

/** @param {Key} key */
export function countPieces(key) {
  return transact("readonly", (store) => store.count(piecesOf(key)));
}

/**
 * Stores all of `pieces`, or none.
 * @param {Key} key
 * @param {number} first The first one's index in the file.
 * @param {Piece[]} pieces
 */
export function writePieces(key, first, pieces) {
  return transact("readwrite", (store) =>
    pieces.map((piece, offset) => store.put(piece, [...key, first + offset])).at(-1),
  );
}

/** @param {Key} key */
export function deletePieces(key) {
  return transact("readwrite", (store) => store.delete(piecesOf(key)));
}

/**
 * Whether this many more bytes would fit. It tries them: `navigator.storage.estimate` is only on
 * secure pages, and may give a made-up quota so as not to tell private windows from others.
 * @param {number} bytes
 */
export async function hasRoom(bytes) {
  // Noise, because storage is compressed, in blocks of this size.
  const block = crypto.getRandomValues(new Uint8Array(1 << 16));
  const trial = new Blob(Array(Math.ceil(bytes / block.length)).fill(block));
  const [written] = await Promise.allSettled([
    transact("readwrite", (store) => store.put(trial, TRIAL)),
    transact("readwrite", (store) => store.delete(TRIAL)),
  ]);
  return !(written.status === "rejected" && isFull(written.reason));
}
