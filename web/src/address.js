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

/** Takes the room out of the address bar. */
export function forgetInvite() {
  const url = new URL(location.href);
  const server = url.searchParams.get("server");
  url.pathname = url.pathname.replace(INVITE, "/");
  url.searchParams.delete("room");
  url.searchParams.delete("spectate");
  if (server) url.searchParams.set("server", server.replace(INVITE, "/"));
  history.replaceState(null, "", url);
}
