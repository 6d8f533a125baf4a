// What the page adds to `window`. `docs/browser.md` describes the fields.

interface Status {
  mode: "lockstep" | "rollback";
  seat: number | null;
  tick: number;
  hashes: Record<string, string>;
  score: [number, number];
  rollbacks: number;
  max_rollback: number;
  stalls: number;
  longest_stall_ms: number;
  desyncs: number;
  restarts: number;
  join_ms: number | null;
  links: ("direct" | "relayed")[];
  datagrams_sent: number;
  bytes_sent: number;
  bytes_received: number;
  packets_dropped: number;
}

type Point = [number, number];

interface Snapshot {
  frame: number;
  screen: string;
  page: string | null;
  controls: Record<string, [number, number]>;
  covered: string[];
  texts: string[];
  misfits: string[];
  boxes: Record<"panels" | "hud" | "touch", [Point, Point][]>;
  messages: string[];
  stage: string | null;
  lobby: { players: { playerId: number; name: string; presence: string }[] } | null;
  player: { position: [number, number, number]; pixel: Point; facing: Point; bot: boolean } | null;
}

interface Window {
  kickback: {
    status(): Status;
    screen(): Promise<Snapshot>;
    bench(bodies: number, depth: number, rounds: number): Float64Array;
    benchReplay(replay: Uint8Array, seeks: number): Float64Array;
    verify(replay: Uint8Array): { hashes: number; mismatch: object | null };
  };
  /** For the game alone. */
  kickbackHost: object;
}
