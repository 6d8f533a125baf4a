//! The network lab: the real programs, behind lines with real delay, jitter, loss and outages.
//!
//! ```text
//!  a home's namespace                       this process's namespace
//!  bot ── TUN device ═══════ Line ═══════ TUN device ──┬── server
//!  bot ── TUN device ═══════ Line ═══════ TUN device ──┘
//! ```
//!
//! A line carries IP packets, so what crosses it is the kernel's own TCP and UDP. Retransmission,
//! back-off and a connection that hangs are the real ones, which the netcode's emulator only models.
//! It needs no `netem`, and no root where a user may make namespaces and open `/dev/net/tun`.
//!
//! ```no_run
//! use kickback_tests::{Bot, lab::{Lab, Quality}};
//!
//! let lab = Lab::enter(1);
//! let server = lab.server("");
//! let home = lab.home(Quality::BROADBAND);
//! Bot::start(&home.host, &server.url, "--room SOLO --players 1 --seconds 5").finish(0);
//! println!("{} bytes went up", home.line.upward().bytes);
//! ```

mod home;
mod line;

use std::{
    env, fs,
    os::unix::process::CommandExt,
    process::Command,
    sync::atomic::{AtomicU16, Ordering},
};

pub use home::Home;
pub use line::{Line, Quality, Traffic};
use tokio::runtime::{Builder, Runtime};

use crate::{Host, Server};

/// Where every home reaches this process and its servers.
pub const SERVER_ADDRESS: &str = "10.77.0.1";
/// Holds the name of the lab's namespace, so that the program can tell that it is in there.
const MARKER: &str = "KICKBACK_LAB";
const OWN_NAMESPACE: &str = "/proc/self/ns/net";

/// The network between the homes. To have one proves that this process is cut off from the
/// machine's own network.
pub struct Lab {
    seed: u64,
    homes: AtomicU16,
    /// Carries every line's packets.
    runtime: Runtime,
}

impl Lab {
    /// Moves this program into a network namespace of its own. The seed decides the lines' losses.
    ///
    /// A program with threads cannot change its user namespace, so this starts the program again
    /// under `unshare`. Call it first in `main`.
    pub fn enter(seed: u64) -> Lab {
        let namespace = fs::read_link(OWN_NAMESPACE).expect("the lab needs Linux");
        if env::var_os(MARKER) != Some(namespace.into()) {
            let set_up = format!(
                r#"ip link set lo up; ip addr add {SERVER_ADDRESS}/32 dev lo
                   echo 1 >/proc/sys/net/ipv4/ip_forward
                   {MARKER}=$(readlink {OWN_NAMESPACE}) exec "$@""#
            );
            let error = Command::new("unshare")
                .args(["-rn", "sh", "-ec", &set_up, "sh"])
                .arg(env::current_exe().expect("this program has a path"))
                .args(env::args_os().skip(1))
                .exec();
            panic!("the lab needs `unshare`: {error}");
        }
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
        Lab { seed, homes: AtomicU16::new(0), runtime: runtime.expect("a thread for the lines") }
    }

    /// The seed that it was entered with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Starts a server that the homes and this process can reach, on a free port unless the flags
    /// say `--listen`.
    pub fn server(&self, flags: &str) -> Server {
        Server::start_at(&Host::local(), SERVER_ADDRESS, flags)
    }

    /// Makes a home behind a line of this quality. Homes can reach each other.
    pub fn home(&self, quality: Quality) -> Home {
        Home::new(self, self.homes.fetch_add(1, Ordering::Relaxed), quality)
    }

    /// Runs a shell script that configures the lab's own namespace.
    fn run(&self, script: &str) {
        crate::namespace::run_script(Command::new("sh"), script);
    }
}
