//! The web page's files: their types, their caching, and that nothing else can be read.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
};

use tempfile::TempDir;

use crate::process::{PATIENCE, Server, command, get};

const GAME: &str = "/game-0123456789abcdef.wasm";

/// A server whose page is in `web/dist` of its working folder, with secrets in and beside it.
fn site() -> (Server, TempDir) {
    let home = TempDir::new().unwrap();
    fs::create_dir_all(home.path().join("web/dist/art")).unwrap();
    for (name, content) in [
        ("dist/index.html", "page"),
        ("dist/game-0123456789abcdef.wasm", "plain"),
        ("dist/game-0123456789abcdef.wasm.br", "brotli"),
        ("dist/game-0123456789abcdef.wasm.gz", "gzip"),
        ("dist/game-0123456789abcdef.js", "script"),
        ("dist/art/big ball.svg", "ball"),
        ("dist/.env", "secret"),
        ("outside.txt", "secret"),
    ] {
        fs::write(home.path().join("web").join(name), content).unwrap();
    }
    let server = Server::spawn(command("--web web/dist").current_dir(&home));
    (server, home)
}

#[test]
fn every_invite_link_gets_a_page_that_is_never_cached() {
    let (server, _home) = site();
    let pasted = ["/R/DUCK", "/r/DUCK.", "/r/DUCK.)", "/r/DUCK.%E2%80%9D"];
    for path in
        ["/", "/index.html", "/?draw=0", "/r/DUCK", "/r/duck?from=chat"].iter().chain(&pasted)
    {
        let page = server.get(path);
        assert_eq!((page.status, page.body.as_str()), (200, "page"), "{path}");
        assert_eq!(page.header("content-type"), Some("text/html"));
        assert_eq!(page.header("cache-control"), Some("no-store"));
    }
    assert_eq!(server.get("/r/DUCK/?draw=0").header("location"), Some("../DUCK?draw=0"));
    assert_eq!(server.get("/R/DUCK/).").header("location"), Some("../DUCK"));
    for folder in ["/r", "/R"] {
        assert_eq!(server.get(&format!("{folder}{GAME}")).body, "plain");
    }
}

#[test]
fn hashed_files_are_compressed_typed_and_cached_for_ever() {
    let (server, _home) = site();
    for (accepted, encoding, body) in
        [("gzip, br", Some("br"), "brotli"), ("gzip", Some("gzip"), "gzip"), ("", None, "plain")]
    {
        let file = get(server.address, GAME, &format!("Accept-Encoding: {accepted}\r\n"));
        assert_eq!((file.header("content-encoding"), file.body.as_str()), (encoding, body));
        assert_eq!(file.header("content-type"), Some("application/wasm"));
        assert_eq!(file.header("cache-control"), Some("public, max-age=31536000, immutable"));
        assert_eq!(file.header("vary"), Some("accept-encoding"));
    }
    let script = server.get("/game-0123456789abcdef.js");
    assert_eq!(script.header("content-type"), Some("text/javascript"));
    let unhashed = server.get("/art/big%20ball.svg");
    assert_eq!((unhashed.status, unhashed.header("cache-control")), (200, Some("no-store")));
    let missing = server.get("/game-ffffffffffffffff.wasm");
    assert_eq!((missing.status, missing.header("cache-control")), (404, Some("no-store")));
}

#[test]
fn nothing_outside_the_folder_can_be_read() {
    let (server, home) = site();
    let outside = home.path().join("web/outside.txt");
    #[cfg(unix)]
    for link in ["link.txt", "packed.txt.br"] {
        std::os::unix::fs::symlink(&outside, home.path().join("web/dist").join(link)).unwrap();
    }
    let absolute = format!("/{}", outside.display());
    let paths = "/../outside.txt /%2e%2e/outside.txt /..%2foutside.txt /art/../../outside.txt \
        /r/../../outside.txt /r/..%2foutside.txt /..%5coutside.txt /%252e%252e/outside.txt \
        /.env /art /art/ /index.html%00.js /link.txt /packed.txt";
    for path in paths.split(' ').chain([absolute.as_str()]) {
        let response = get(server.address, path, "Accept-Encoding: br\r\n");
        assert!(response.status == 404 && !response.body.contains("secret"), "{path}");
    }
}

#[test]
fn the_page_is_found_unasked_or_the_server_says_how_to_build_it() {
    let (_server, home) = site();
    let found = Server::spawn(command("").current_dir(&home));
    assert_eq!(found.get("/").body, "page");
    let without = Server::spawn(command("").current_dir(home.path().join("web")));
    assert!(without.get("/r/DUCK").body.contains("--web web/dist"));
}

#[test]
fn the_head_of_a_request_may_be_32_kib() {
    let server = Server::start("");
    for (bytes, status) in [(32_768, "200"), (32_769, "431"), (40_000, "431")] {
        let (start, end) = ("GET /healthz HTTP/1.1\r\nCookie: ", "\r\n\r\n");
        let head = format!("{start}{}{end}", "x".repeat(bytes - start.len() - end.len()));
        let mut stream = TcpStream::connect(server.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(head.as_bytes()).unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        assert_eq!(String::from_utf8_lossy(&line), format!("HTTP/1.1 {status}"), "{bytes} bytes");
    }
}
