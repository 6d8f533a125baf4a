// The native programs that the browser plays with, each stopped when its test ends.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("node:test").TestContext} Test */

/** The namespace's own address, at which a page is not a secure one. */
export const LAN_ADDRESS = process.env.KICKBACK_ISOLATED ?? "";
assert(LAN_ADDRESS, "run these tests through tests/isolate.js, as `npm test` does");

export const ROOT = resolve(import.meta.dirname, "../..");
export const DIST = join(ROOT, "web/dist");
export const MODES = /** @type {const} */ (["lockstep", "rollback"]);
const BINARIES = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");
/** Only a failing test waits this long. */
export const PATIENCE_MS = 30_000;

/** Holds the browser's profile and the tests' files. */
export const SCRATCH = mkdtempSync(join(tmpdir(), "kickback-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 }));

/**
 * Asks until the answer is truthy, and returns it.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} ask
 * @param {() => unknown} [explain] For the message, if it never is.
 * @returns {Promise<NonNullable<Exclude<T, false>>>}
 */
export async function until(what, ask, explain) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return /** @type {NonNullable<Exclude<T, false>>} */ (answer);
  }
  assert.fail(`waited in vain for ${what}: ${JSON.stringify(await explain?.())}`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function launch(program, args, env) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of /** @type {const} */ (["stdout", "stderr"])) {
    child[stream].on("data", (text) => {
      output[stream] += text;
    });
  }
  const ended = once(child, "close");
  return {
    pid: child.pid,
    output,
    ended,
    async stop() {
      child.kill("SIGINT");
      await ended;
    },
    /** @param {RegExp} pattern Its first group is returned, once the program has printed it. */
    async printed(pattern) {
      const find = () => pattern.exec(output.stdout + output.stderr)?.[1];
      return until(`${program} to print ${pattern}`, find, () => output);
    },
  };
}

/** @type {WeakMap<Test, (() => Promise<void>)[]>} */
const stops = new WeakMap();

/**
 * Stops a test's programs when it ends, the last one first, so that no bot sees its server go.
 * @param {Test} t
 * @param {() => Promise<void>} stop
 */
export function stopAfter(t, stop) {
  const waiting = stops.get(t) ?? [];
  stops.set(t, waiting);
  waiting.push(stop);
  t.after(() => waiting.pop()?.());
}

/**
 * Starts one of the workspace's programs, which is stopped when the test ends.
 * @param {Test} t
 * @param {string} name
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function start(t, name, args, env) {
  const running = launch(join(BINARIES, name), args, env);
  stopAfter(t, running.stop);
  return running;
}

/**
 * Starts `kickback-server`, and returns its address.
 * @param {Test} t
 * @param {string[]} flags
 */
export async function server(t, ...flags) {
  const usual = Object.entries({ "--listen": "0.0.0.0:0", "--web": DIST });
  const rest = usual.filter(([flag]) => !flags.includes(flag)).flat();
  const running = start(t, "kickback-server", [...rest, ...flags]);
  return `http://127.0.0.1:${await running.printed(/listening on \S+:(\d+)\n/)}`;
}

/**
 * Runs a tool to its end, and returns its report. It must succeed.
 * @param {Test} t
 * @param {string} name
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export async function tool(t, name, args, env) {
  const { ended, output } = start(t, name, [...args, "--json"], env);
  const [code, signal] = await ended;
  if (signal) return undefined;
  assert.equal(code, 0, `${name}: ${output.stdout}${output.stderr}`);
  return JSON.parse(output.stdout.trim().split("\n").at(-1) ?? "");
}

/**
 * Plays in a room until the match is over, or the test is.
 * @param {Test} t
 * @param {string} url
 * @param {string} flags
 * @param {Record<string, string>} [env]
 * @returns {Promise<Status>}
 */
export function bot(t, url, flags, env) {
  return tool(t, "kickback-bot", ["--server", url, ...flags.split(" ")], env);
}

/**
 * Waits until a server has this many players, so that the room is made by whoever came first.
 * @param {string} url
 * @param {number} count
 */
export async function seated(url, count) {
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  const line = `\nkickback_players ${count}\n`;
  await until(`${count} players`, async () => (await metrics()).includes(line), metrics);
}

/**
 * Checks that all reports have the same hashes, on at least `ticks` ticks from the start.
 * @param {number} ticks
 * @param {Status[]} reports
 */
export function assertAgreement(ticks, ...reports) {
  const last = Math.min(...reports.map((report) => report.tick));
  assert(last >= ticks, `only ${last} ticks were played by all`);
  for (let tick = 60; tick <= last; tick += 60) {
    const hashes = reports.map((report) => report.hashes[tick] ?? "none");
    assert.match(hashes.join(" "), /^([0-9a-f]{16})( \1)+$/, `the hashes of tick ${tick}`);
  }
  for (const report of reports) assert.equal(report.desyncs, 0);
}

/** `npm run measure` is for a quiet machine: it takes its time, and holds times to their limits. */
export const MEASURING = process.env.KICKBACK_MEASURE === "1";

/**
 * Prints a time, and checks it only when measuring: a busy machine can be late with anything.
 * @param {Test} t
 * @param {string} what
 * @param {number} ms
 * @param {number} limitMs
 */
export function timed(t, what, ms, limitMs) {
  const line = `${what}: ${Math.round(ms)} ms, of ${limitMs} allowed`;
  t.diagnostic(line);
  assert(!MEASURING || ms <= limitMs, line);
}
