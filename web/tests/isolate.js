// Runs a command in a network namespace of its own, from which nothing outside can be reached.
// WebRTC ignores loopback, so the namespace gets a veth pair with an address and a default route.

import { spawnSync } from "node:child_process";

const SET_UP = [
  "ip link set lo up",
  "ip link add near type veth peer name far",
  "ip address add 10.77.0.1/24 dev near",
  "ip link set near up",
  "ip link set far up",
  "ip route add default via 10.77.0.2",
  'exec "$@"',
].join(" && ");

const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
const command = ["--net", ...asRoot, "sh", "-c", SET_UP, "sh", ...process.argv.slice(2)];
const env = { ...process.env, KICKBACK_ISOLATED: "10.77.0.1" };
const { status, error } = spawnSync("unshare", command, { stdio: "inherit", env });
if (error) throw error;
process.exit(status ?? 1);
