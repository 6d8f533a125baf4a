// @ts-check
// Runs a Rust test binary built for wasm32-unknown-unknown. It cannot print: a failed assertion
// traps, which makes Node exit with an error.

import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
console.log(`wasm32 tests ended with status ${process.exitCode}`);
