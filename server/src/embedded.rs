//! A server inside another program. It leaves the process's logs, signals and limits alone.

use std::{io, net::SocketAddr, thread};

use kickback_protocol::Game;
use url::Url;

use crate::{Config, Server, Shutdown};

/// A default server on a thread of its own. Dropping it tells its clients and frees its ports.
pub struct Embedded {
    url: Url,
    shutdown: Shutdown,
    thread: Option<thread::JoinHandle<()>>,
}

impl Embedded {
    /// Starts listening on `address`; port 0 picks a port.
    pub fn start<G: Game>(address: SocketAddr) -> io::Result<Embedded> {
        let server = Server::<G>::bind(Config::listening_on::<G>(address))?;
        let (url, shutdown) = (server.url(), server.shutdown());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let thread = thread::Builder::new().name("server".into()).spawn(move || {
            if let Err(error) = runtime.block_on(server.run()) {
                tracing::error!(%error, "the embedded server failed");
            }
        })?;
        Ok(Embedded { url, shutdown, thread: Some(thread) })
    }

    /// Where it listens.
    pub fn url(&self) -> Url {
        self.url.clone()
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.shutdown.stop();
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
