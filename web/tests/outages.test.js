// A page's line goes dead in a match. The kernel drops its packets, so the browser is told nothing
// and its connections hang, as they do when the wifi goes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { newWindow } from "./browser.js";
import { assertAgreement, bot, LAN_ADDRESS, MODES, seated, server, start } from "./programs.js";

/**
 * The outages of each match, in seconds: one that a connection survives, one that ends among the
 * attempts to make a new one, and one that nearly outlasts the kept seat.
 */
const MATCHES = [[2, 13], [26]];

/**
 * The UDP ports that a process has open.
 * @param {number | undefined} pid
 */
function udpPorts(pid) {
  const sockets = execFileSync("ss", ["--udp", "--all", "--numeric", "--processes"]).toString();
  const own = sockets.split("\n").filter((line) => line.includes(`pid=${pid},`));
  return own.map((line) => /:(\d+)\s/.exec(line)?.[1]);
}

/**
 * Drops all that passes between a page and the rest of its match, until what it returns is called.
 * @param {string} port The server's. Only the page calls it at LAN_ADDRESS; bots use loopback.
 * @param {number | undefined} rival The process at the other end of the page's direct link.
 */
function cut(port, rival) {
  const matches = [
    `ip saddr ${LAN_ADDRESS} th sport ${port}`,
    `ip daddr ${LAN_ADDRESS} th dport ${port}`,
  ];
  for (const link of udpPorts(rival)) matches.push(`udp sport ${link}`, `udp dport ${link}`);
  const table = `table inet outage_${port}`;
  // On their way in, since a sender is told of a packet that is dropped on its way out.
  const rules = ["type filter hook input priority 0", ...matches.map((match) => `${match} drop`)];
  execFileSync("nft", [`${table} { chain lose { ${rules.join("; ")}; }; }`]);
  return () => execFileSync("nft", [`delete ${table}`]);
}

describe("a page gets its seat back", { concurrency: true }, () => {
  const cases = MODES.flatMap((mode) => MATCHES.map((outages) => ({ mode, outages })));
  for (const { mode, outages } of cases) {
    test(`in ${mode}, after ${outages.join(" s and then ")} s without a network`, async (t) => {
      const url = await server(t);
      const rival = start(t, "kickback-bot", ["--server", url, "--room", "LINE", "--mode", mode]);
      await seated(url, 1);
      const game = await newWindow(t, { viewport: { width: 320, height: 240 } });
      await game.open(`${url.replace("127.0.0.1", LAN_ADDRESS)}/r/LINE?draw=0`);
      await game.reaches(60);
      await game.inControl();
      if (mode === "rollback") await game.reports("a link", ({ links }) => links[0] === "direct");

      for (const seconds of outages) {
        const mend = cut(new URL(url).port, rival.pid);
        const before = await game.status();
        await sleep(seconds * 1000);
        const stuck = await game.status();
        mend();
        assert(stuck.tick < before.tick + 60, "the page played on, so its line was not cut");

        // A new spectator simulates the room's log from its start, and so knows the truth.
        const truth = await bot(t, url, "--room LINE --spectate --seconds 1");
        await game.reaches(truth.tick);
        await game.inControl();

        // The seat must also stay theirs.
        const after = await game.reaches((await game.status()).tick + 120);
        await game.inControl();
        const { lobby } = await game.screen();
        assert.deepEqual([before.seat, after.seat, lobby?.players.length], [1, 1, 2]);
        assertAgreement(before.tick + 60, truth, after);
      }
    });
  }
});
