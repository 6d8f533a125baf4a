// The page behind nginx with TLS, on a static host, and on a home network.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { newWindow } from "./browser.js";
import {
  assertAgreement,
  bot,
  DIST,
  LAN_ADDRESS,
  launch,
  ROOT,
  SCRATCH,
  seated,
  server,
  stopAfter,
} from "./programs.js";

const IDLE_LIMIT_SECONDS = 4;
const CLIPBOARD = ["clipboard-read", "clipboard-write"];

/**
 * Serves the page as a plain host does: uncompressed, and with no type for wasm.
 * @param {import("./programs.js").Test} t
 */
async function staticHost(t) {
  const host = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname;
    const file = join(DIST, path.endsWith("/") ? "index.html" : basename(path));
    if (!existsSync(file)) return response.writeHead(404).end();
    const type = { ".html": "text/html", ".js": "text/javascript" }[extname(file)];
    createReadStream(file).pipe(response.setHeader("content-type", type ?? "text/plain"));
  });
  t.after(() => host.close().closeAllConnections());
  // Ports can be fixed, as nothing else listens in the namespace.
  await once(host.listen(8080, "127.0.0.1"), "listening");
  return "http://127.0.0.1:8080/games/";
}

/** @param {import("./browser.js").Game} game */
async function copyInvite(game) {
  await game.click("Copy invite");
  return game.until("a link", () => game.page.evaluate(() => navigator.clipboard.readText()));
}

test("behind TLS under a sub-path, a lobby outlasts the proxy's idle limit", async (t) => {
  const url = await server(t, "--keep-alive-seconds", "1", "--trusted-proxy", "127.0.0.1");
  const site = [join(ROOT, "deploy/nginx.conf"), SCRATCH, "8443", String(IDLE_LIMIT_SECONDS)];
  const nginx = launch(join(ROOT, "tests/nginx.sh"), [...site, new URL(url).host]);
  stopAfter(t, nginx.stop);
  await nginx.printed(/(nginx\/)/);

  const secure = { ignoreHTTPSErrors: true, permissions: CLIPBOARD };
  const host = await newWindow(t, secure);
  /** @type {string[]} */
  const sockets = [];
  host.page.on("websocket", (socket) => sockets.push(socket.url()));
  await host.open("https://127.0.0.1:8443/kickback/?draw=0&mode=rollback");
  await host.click("Create a room");
  const invite = await copyInvite(host);
  assert.match(invite, /^https:\/\/[\d.]+:8443\/kickback\/r\/\w{8}$/);
  await sleep(IDLE_LIMIT_SECONDS * 1500);

  const friend = await (await newWindow(t, secure)).open(`${invite}?draw=0`);
  await friend.click("Ready");
  const flags = `--room ${invite} --seconds 5 --players 3`;
  const native = bot(t, invite, flags, { SSL_CERT_FILE: join(SCRATCH, "ca.pem") });
  await seated(url, 3);
  await host.click("Start now");
  const report = await native;
  assertAgreement(180, report, await host.reaches(180), await friend.reaches(180));
  assert.equal(new Set(sockets).size, sockets.length, `a socket was opened again: ${sockets}`);
  assert(sockets.length > 0 && sockets.every((socket) => socket.startsWith("wss://")));
});

test("a static host's page plays on the server that it is told, and invites to itself", async (t) => {
  const url = await server(t);
  const page = await staticHost(t);
  const host = await newWindow(t, { permissions: CLIPBOARD });
  await host.open(`${page}?server=${url}&draw=0`);
  await host.click("Create a room");
  const invite = await copyInvite(host);
  assert(invite.startsWith(`${page}?server=${url}/r/`), invite);
  const friend = await (await newWindow(t)).open(`${invite}&draw=0`);
  await friend.sees("the room", ({ lobby }) => lobby?.players.length === 2);
});

test("on a home network without TLS, the invite is shown to be copied", async (t) => {
  const url = (await server(t)).replace("127.0.0.1", LAN_ADDRESS);
  const game = await (await newWindow(t)).open(`${url}/r/HOME?draw=0`);
  const shown = game.page.waitForEvent("dialog").then(async (dialog) => {
    await dialog.dismiss();
    return dialog.defaultValue();
  });
  await game.click("Copy invite");
  assert.equal(await shown, `${url}/r/HOME`);
});
