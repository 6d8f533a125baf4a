// Fetches the game while it is compiled, and tells how far it has come.

import { Failure } from "./curtain.js";

/** A download that brings nothing for this long has stuck. */
const PATIENCE_MS = 30_000;

/**
 * `response` is for the compiler. `arrived` settles with the last byte, or with a `Failure`.
 * @param {URL} url
 * @param {number} size In bytes. The headers tell only the compressed size.
 * @param {(share: number) => void} onProgress
 */
export function download(url, size, onProgress) {
  const stop = new AbortController();
  const giveUp = () => stop.abort(new Error(`nothing came for ${PATIENCE_MS / 1000} seconds`));
  let watchdog = setTimeout(giveUp, PATIENCE_MS);
  const response = fetch(url, { signal: stop.signal });

  // The browser caches compiled code only for the response itself, so the count is of a copy.
  async function count() {
    const { ok, status, body } = (await response).clone();
    if (!ok || !body) throw new Error(`the server answered with status ${status}`);
    const reader = body.getReader();
    let received = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, PATIENCE_MS);
      received += part.value.length;
      onProgress(received / size);
    }
    if (received !== size) throw new Error(`${received} bytes came in place of ${size}`);
  }

  const arrived = count()
    .catch((error) => {
      const advice = "The game did not arrive whole. Check your connection, then try again.";
      throw new Failure("The download failed", advice, `${url.pathname}: ${error.message}`);
    })
    .finally(() => clearTimeout(watchdog));
  return { response, arrived };
}
