// What wasm-bindgen makes of `src/client/browser.rs`. The build writes `game.js` itself.

export default function init(options: { module_or_path: URL }): Promise<unknown>;

export class Page {
  constructor(
    address: string | undefined,
    room: string | null,
    mode: string | null,
    spectate: boolean,
  );
  frame(keys: string[], hidden: boolean): Uint8ClampedArray<ArrayBuffer>;
  leave(): void;
  report(): string;
}
