// What wasm-bindgen makes of `game/client`. The build writes `game.js` itself.

/** Compiles the game and runs its `main`. */
export default function start(options: { module_or_path: Promise<Response> }): Promise<unknown>;
export function pump(hidden: boolean): boolean;
export function status(): string;
export function verify(replay: Uint8Array): string;
export function timeRollbacks(bodies: number, depth: number, rounds: number): Float64Array;
export function timeReplay(replay: Uint8Array, seeks: number): Float64Array;
