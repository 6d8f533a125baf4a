//! Hosts for tests: Linux network namespaces, made with `unshare`, `nsenter` and `ip`.

use std::{ffi::OsStr, process::Command};

use crate::Process;

/// A process that holds a namespace ends by itself after this many seconds, if its test was killed.
const LIFETIME: &str = "1200";

/// Where programs run.
pub struct Host {
    /// None for this machine's own network.
    holder: Option<Process>,
}

impl Host {
    /// This machine, for tests that use only loopback. Its bots go without WebRTC, which would use
    /// every interface.
    pub fn local() -> Host {
        Host { holder: None }
    }

    /// A host with one interface that leads nowhere, so that WebRTC has an address to offer and
    /// reaches nothing else. Only `system` tests may have one: not every user can make namespaces.
    pub fn isolated() -> Host {
        let host = Host::unplugged();
        host.run(
            "ip link add out type veth peer name nowhere; ip addr add 10.77.0.1/24 dev out
             ip link set out up; ip link set nowhere up; ip route add default via 10.77.0.2",
        );
        host
    }

    /// A host with only loopback.
    pub(crate) fn unplugged() -> Host {
        if !cfg!(feature = "system") {
            panic!("a test that needs network namespaces belongs behind the `system` feature");
        }
        Host::hold(Command::new("unshare").arg("-rn"))
    }

    /// Another host, with only loopback, that this one can be wired to.
    pub fn neighbour(&self) -> Host {
        assert!(!self.is_local(), "only namespaces have neighbours");
        Host::hold(self.command("unshare").arg("-n"))
    }

    /// Joins two hosts with a cable. Each end is an interface name and its address with a prefix.
    pub fn wire(&self, end: (&str, &str), other: &Host, other_end: (&str, &str)) {
        let holder = other.namespace();
        self.run(&format!(
            "ip link add {} type veth peer name {} netns {holder}",
            end.0, other_end.0
        ));
        for (host, (name, address)) in [(self, end), (other, other_end)] {
            host.run(&format!("ip addr add {address} dev {name}; ip link set {name} up"));
        }
    }

    /// A command that will run on this host.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let Some(holder) = &self.holder else { return Command::new(program) };
        let mut command = Command::new("nsenter");
        command
            .args(["-U", "-n", "--preserve-credentials", "-t", &holder.id().to_string()])
            .arg(program);
        command
    }

    /// Runs a shell script that configures a namespace.
    pub fn run(&self, script: &str) {
        assert!(!self.is_local(), "tests never configure this machine's own network");
        run_script(self.command("sh"), script);
    }

    pub(crate) fn is_local(&self) -> bool {
        self.holder.is_none()
    }

    /// What `ip` takes after `netns`: the id of a process in there.
    pub(crate) fn namespace(&self) -> u32 {
        self.holder.as_ref().expect("only namespaces are wired").id()
    }

    fn hold(unshare: &mut Command) -> Host {
        let script = format!("ip link set lo up && echo namespace ready && exec sleep {LIFETIME}");
        let mut holder = Process::start(unshare.args(["sh", "-c", &script]));
        holder.wait_for("namespace ready");
        Host { holder: Some(holder) }
    }
}

/// Runs a script, every command of which must succeed.
pub(crate) fn run_script(mut shell: Command, script: &str) {
    let output = shell.args(["-ec", script]).output().expect("a shell");
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}
