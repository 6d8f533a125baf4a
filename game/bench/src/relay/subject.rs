//! The process under measurement: this program again, running the server or the floor alone, so
//! that Linux counts its CPU and memory apart from the load's.

use std::{
    env, fs,
    io::{self, BufRead, BufReader},
    net::SocketAddr,
    process::{self, Child, Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::ValueEnum;
use kickback_serve::{Config, Server};
use kickback_sim::World;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

use super::floor;

const NEEDS_LINUX: &str = "this benchmark reads CPU time and memory from Linux's /proc";

#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum Kind {
    Server,
    Floor,
}

#[derive(clap::Args)]
pub struct Args {
    #[arg(ignore_case = true)]
    kind: Kind,
    room_size: u8,
}

/// Serves on loopback, on the runtime that `kickback-server` uses, until standard input closes.
#[tokio::main]
pub async fn run(args: Args) -> Result<()> {
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
    match args.kind {
        Kind::Server => {
            // Each player comes as if through a proxy, so that every limit can keep its default.
            let mut config = Config::listening_on::<World>(loopback);
            config.trusted_proxy.push(loopback.ip().into());
            let server = Server::<World>::bind(config)?;
            println!("{}", server.url().authority());
            Ok(server.run().await?)
        }
        Kind::Floor => {
            let listener = TcpListener::bind(loopback).await?;
            println!("{}", listener.local_addr()?);
            floor::serve(listener, args.room_size).await
        }
    }
}

pub struct Subject {
    child: Child,
    pub address: SocketAddr,
}

impl Subject {
    pub fn start(kind: Kind, room_size: u8) -> Result<Subject> {
        rlimit::increase_nofile_limit(u64::MAX)?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["subject", &format!("{kind:?}"), &room_size.to_string()]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().context("no pipe")?).read_line(&mut line)?;
        Ok(Subject { address: line.trim().parse().context("the server did not start")?, child })
    }

    /// The time that its threads have run so far, in the kernel too.
    pub fn cpu(&self) -> Result<Duration> {
        let threads =
            fs::read_dir(format!("/proc/{}/task", self.child.id())).context(NEEDS_LINUX)?;
        let times = threads.map(|thread| {
            let stat = fs::read_to_string(thread?.path().join("schedstat"))?;
            Ok(Duration::from_nanos(stat.split(' ').next().unwrap_or_default().parse()?))
        });
        times.sum()
    }

    pub fn resident_kib(&self) -> Result<u64> {
        let path = format!("/proc/{}/smaps_rollup", self.child.id());
        number_after("Rss:", &fs::read_to_string(path).context(NEEDS_LINUX)?)
    }

    /// The value of `kickback_NAME` at `/metrics`.
    pub async fn metric(&self, name: &str) -> Result<u64> {
        let (mut stream, mut text) = (TcpStream::connect(self.address).await?, String::new());
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").await?;
        stream.read_to_string(&mut text).await?;
        number_after(&format!("kickback_{name}"), &text)
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        // Waiting closes its standard input first, which ends it.
        _ = self.child.wait();
    }
}

fn number_after(key: &str, text: &str) -> Result<u64> {
    let mut lines = text.lines().map(str::split_whitespace);
    let value = lines.find_map(|mut words| (words.next() == Some(key)).then(|| words.next())?);
    Ok(value.with_context(|| format!("no {key} was reported"))?.parse()?)
}
