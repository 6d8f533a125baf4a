//! The files in `deploy/`, in real nginx: TLS under a sub-path, and rooms spread over three servers.

use std::{
    collections::BTreeSet,
    io::{Read, Write},
    iter,
    net::TcpListener,
    os::unix::net::UnixStream,
    time::Duration,
};

use kickback_protocol::{Codec, Message, Mode, Ping};
use kickback_sim::{ClientMessage, MatchmakingRequest, RoomOptions, ServerMessage};
use kickback_tests::{Bot, Host, Process, Server, assert_agree, real_time};
use tempfile::TempDir;
use tungstenite::WebSocket;

/// The proxy closes a connection that is quiet for this many seconds.
const IDLE_SECONDS: usize = 3;

struct Nginx {
    _process: Process,
    folder: TempDir,
    url: String,
}

impl Nginx {
    fn start(host: &Host, site: &str, idle_seconds: usize, servers: &[Server]) -> Nginx {
        let folder = TempDir::new().unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let here = env!("CARGO_MANIFEST_DIR");
        let mut command = host.command(format!("{here}/nginx.sh"));
        command.arg(format!("{here}/../deploy/{site}")).arg(folder.path());
        command.args([port.to_string(), idle_seconds.to_string()]);
        command.args(servers.iter().map(|server| server.url.trim_start_matches("http://")));
        let mut process = Process::start(&mut command);
        process.wait_for("nginx/");
        Nginx { _process: process, folder, url: format!("https://127.0.0.1:{port}") }
    }

    fn bot(&self, host: &Host, path: &str, flags: &str) -> Bot {
        let mut command = Bot::command(host, &format!("{}{path}", self.url), flags);
        Bot(Process::start(command.env("SSL_CERT_FILE", self.folder.path().join("ca.pem"))))
    }

    fn connect(&self, socket: &str) -> UnixStream {
        let stream = UnixStream::connect(self.folder.path().join(socket)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    fn get(&self, socket: &str, path: &str) -> String {
        let (mut stream, mut response) = (self.connect(socket), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn status(&self, path: &str) -> String {
        self.get("http", path)[9..12].into()
    }

    fn open(&self, path: &str) -> Client {
        Client(
            tungstenite::client(format!("ws://example.org{path}"), self.connect("http")).unwrap().0,
        )
    }

    /// Enters a room. Each server has its own STUN port, which tells them apart.
    fn enter(&self, path: &str, request: MatchmakingRequest) -> (Client, u16) {
        let mut client = self.open(path);
        client.send(request);
        let first = client.messages().next();
        match first {
            Some(ServerMessage::Welcome(welcome)) => {
                (client, welcome.rendezvous.stun_port.unwrap())
            }
            other => panic!("{path}: {other:?}"),
        }
    }
}

/// Says nothing by itself but answers to pings, as a hidden tab does.
struct Client(WebSocket<UnixStream>);

impl Client {
    fn send(&mut self, message: impl Into<ClientMessage>) {
        // What is read next shows whether the socket is open.
        _ = self.0.send(message.into().encode(Codec::Json).into());
    }

    /// All that comes until the socket closes.
    fn frames(&mut self) -> impl Iterator<Item = tungstenite::Message> {
        iter::from_fn(|| self.0.read().ok())
    }

    fn messages(&mut self) -> impl Iterator<Item = ServerMessage> {
        let binary = self.frames().filter(|frame| frame.is_binary());
        binary.map(|frame| ServerMessage::decode(&frame.into_data(), Codec::Json).unwrap())
    }

    fn is_served(&mut self) -> bool {
        self.send(Ping::default());
        self.messages().any(|message| matches!(message, ServerMessage::Pong(_)))
    }
}

fn lobby(create: bool) -> MatchmakingRequest {
    MatchmakingRequest { players: 0, create, ..MatchmakingRequest::default() }
}

#[test]
fn a_link_without_tls_is_sent_on_to_the_same_link_with_it() {
    let host = Host::local();
    let servers = [(); 3].map(|()| Server::start(&host, ""));
    for (site, path) in
        [("nginx.conf", "/kickback/r/DUCK?draw=0"), ("nginx-cluster.conf", "/r/DUCK?draw=0")]
    {
        let response = Nginx::start(&host, site, 60, &servers).get("port-80", path);
        let location = format!("\r\nLocation: https://example.org{path}\r\n");
        assert!(response.starts_with("HTTP/1.1 301") && response.contains(&location), "{response}");
    }
}

#[test]
fn a_quiet_lobby_outlasts_the_proxy_and_friends_join_it_over_tls() {
    let (_turn, host) = (real_time(), Host::isolated());
    let proxied = |keep_alive: &str| {
        let flags = format!("--trusted-proxy 127.0.0.1 --keep-alive-seconds {keep_alive}");
        let servers = [Server::start(&host, &flags)];
        (Nginx::start(&host, "nginx.conf", IDLE_SECONDS, &servers), servers)
    };
    let (without_pings, _server) = proxied("600");
    let (mut dropped, _) = without_pings.enter("/kickback/room/CALM", lobby(true));

    let (nginx, _server) = proxied("1");
    let statuses = ["", "/", "/r/CALM", "/healthz", "/metrics"]
        .map(|path| nginx.status(&format!("/kickback{path}")));
    assert_eq!(statuses, ["301", "200", "200", "200", "403"]);
    let options = RoomOptions { mode: Mode::Rollback, ..RoomOptions::default() };
    let watching = MatchmakingRequest { options, spectate: true, ..MatchmakingRequest::default() };
    let (mut quiet, _) = nginx.enter("/kickback/room/CALM", watching);
    let mut signaling = nginx.open("/kickback/signal/OTHER");
    let first = nginx.bot(&host, "/kickback/", "--room calm --seconds 4");
    let pings = |client: &mut Client| {
        client.frames().filter(|frame| frame.is_ping()).take(2 * IDLE_SECONDS).count()
    };
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(pings(&mut signaling), 2 * IDLE_SECONDS));
        assert_eq!(pings(&mut quiet), 2 * IDLE_SECONDS);
    });
    assert!(!dropped.is_served(), "the proxy does close what is quiet");

    let second = nginx.bot(&host, "/kickback/r/CALM", "--room CALM --seconds 4");
    assert!(quiet.messages().any(|message| matches!(message, ServerMessage::GameStart(_))));
    let reports = [first, second].map(|bot| bot.finish(0));
    assert_agree(&reports, 60);
    assert!(reports.iter().all(|report| report.links == ["direct"]), "{reports:?}");
}

#[test]
fn three_servers_share_the_rooms_and_a_dead_one_takes_only_its_own() {
    let (_turn, host) = (real_time(), Host::local());
    let mut servers = [(); 3].map(|()| Server::start(&host, "--trusted-proxy 127.0.0.1"));
    let nginx = Nginx::start(&host, "nginx-cluster.conf", 60, &servers);
    assert_eq!(["/r/DUCK", "/metrics"].map(|path| nginx.status(path)), ["200", "403"]);

    let mut rooms = Vec::new();
    for number in 0..60 {
        let code = kickback_protocol::RoomCode::generate(u64::MAX / (number + 2)).to_string();
        let (creator, home) = nginx.enter(&format!("/room/{code}"), lobby(true));
        let typed = code.to_lowercase();
        assert_eq!(nginx.enter(&format!("/room/{typed}?codec=json"), lobby(false)).1, home);
        let mut peer = nginx.open(&format!("/signal/{code}"));
        peer.frames().next();
        let _other = nginx.open(&format!("/signal/{typed}"));
        assert!(peer.frames().next().unwrap().to_text().unwrap().contains("NewPeer"));
        rooms.push((format!("/room/{code}"), creator, home));
    }
    assert_eq!(rooms.iter().map(|room| room.2).collect::<BTreeSet<_>>().len(), 3);

    // Whichever server holds quick match, it moves when that one dies.
    for server in &mut servers[..2] {
        let playing = [(); 2].map(|()| nginx.bot(&host, "", "--seconds 2"));
        assert_agree(&playing.map(|bot| bot.finish(0)), 60);
        server.process.kill();
        for (path, member, home) in &mut rooms {
            let lost = server.url.ends_with(&format!(":{home}"));
            assert_eq!(member.is_served(), !lost, "{path}");
            let (newcomer, reached) = nginx.enter(path, lobby(lost));
            assert_eq!(reached != *home, lost, "{path}");
            (*member, *home) = (newcomer, reached);
        }
    }
    let playing = [(); 2].map(|()| nginx.bot(&host, "", "--seconds 2"));
    assert_agree(&playing.map(|bot| bot.finish(0)), 60);
}
