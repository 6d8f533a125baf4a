//! Starts the server, and reads what it says about itself.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::NamedTempFile;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    pub child: Child,
    pub address: SocketAddr,
    log: NamedTempFile,
}

/// The program with `flags`, and no setting from the environment.
pub fn command(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kickback-server"));
    let settings = std::env::vars_os().map(|(name, _)| name);
    for name in settings.filter(|name| name.to_string_lossy().starts_with("KICKBACK_")) {
        command.env_remove(name);
    }
    // Thread stacks count against the memory cap.
    command.args(flags.split_whitespace()).env("TOKIO_WORKER_THREADS", "2").env_remove("RUST_LOG");
    command.env("KICKBACK_LISTEN", "127.0.0.1:0");
    command
}

pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

impl Server {
    pub fn start(flags: &str) -> Server {
        Server::spawn(&mut command(flags))
    }

    pub fn spawn(command: &mut Command) -> Server {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let Some(address) = line.trim().strip_prefix("listening on http://") else {
            panic!("the server did not start: {}", fs::read_to_string(&log).unwrap());
        };
        #[cfg(target_os = "linux")]
        {
            let cap = Some((64 << 20, 64 << 20));
            rlimit::prlimit(child.id() as i32, rlimit::Resource::DATA, cap, None).unwrap();
        }
        Server { address: address.parse().unwrap(), child, log }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn get(&self, path: &str) -> Response {
        get(self.address, path, "")
    }

    /// The value of `kickback_NAME`; 0 for a counter that has not been touched.
    pub fn metric(&self, name: &str) -> f64 {
        let (text, prefix) = (self.get("/metrics").body, format!("kickback_{name} "));
        assert!(text.ends_with("# EOF\n"), "{text}");
        text.lines().find_map(|line| line.strip_prefix(&prefix)).map_or(0.0, |n| n.parse().unwrap())
    }

    pub fn wait_for(&self, metric: &str, value: u32) {
        wait_until(&format!("{metric} is {value}"), || self.metric(metric) == f64::from(value));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Response {
    pub status: u16,
    pub body: String,
    head: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// Sends the path as it is; an HTTP library would tidy away what some tests are about.
pub fn get(address: SocketAddr, path: &str, headers: &str) -> Response {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    Response { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
}
