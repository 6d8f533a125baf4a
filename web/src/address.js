// The page's address, which may be an invite link: `BASE/r/CODE`.

const INVITE = /\/r\/[^/]*$/i;

/**
 * Where a file of the game is. It is the same for every link, so that it is cached once.
 * @param {string} name
 */
export function gameFile(name) {
  return new URL(name, location.origin + location.pathname.replace(INVITE, "/"));
}

/** The address for the game to read, with the server that the page names if the link names none. */
export function address() {
  const url = new URL(location.href);
  const named = document.querySelector('meta[name="kickback-server"]')?.getAttribute("content");
  if (named && !url.searchParams.has("server")) url.searchParams.set("server", named);
  return url.href;
}

/**
 * Puts a room in the address bar. A static host has no `/r/CODE`, so only an invite keeps that form.
 * @param {string} code
 * @param {boolean} watching
 */
export function showRoom(code, watching) {
  const url = withoutRoom();
  if (INVITE.test(location.pathname)) url.pathname += `r/${code}`;
  else url.searchParams.set("room", code);
  if (watching) url.searchParams.set("spectate", "1");
  history.replaceState(null, "", url);
}

/** Takes the room out of the address bar. */
export function forgetRoom() {
  history.replaceState(null, "", withoutRoom());
}

function withoutRoom() {
  const url = new URL(location.href);
  const server = url.searchParams.get("server");
  url.pathname = url.pathname.replace(INVITE, "/");
  url.searchParams.delete("room");
  url.searchParams.delete("spectate");
  if (server) url.searchParams.set("server", server.replace(INVITE, "/"));
  return url;
}
