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
    /// This machine, for tests that use only loopback.
    pub fn local() -> Host {
        Host { holder: None }
    }

    /// A host with one interface that leads nowhere, so that WebRTC has an address to offer and
    /// reaches nothing else. Where no namespace can be made it is this machine.
    pub fn isolated() -> Host {
        let probe =
            Command::new("unshare").args(["-rn", "ip", "link", "add", "type", "veth"]).output();
        if !probe.is_ok_and(|output| output.status.success()) {
            return Host::local();
        }
        let host = Host::hold(Command::new("unshare").arg("-rn"));
        host.run(
            "ip link add out type veth peer name nowhere; ip addr add 10.77.0.1/24 dev out
             ip link set out up; ip link set nowhere up; ip route add default via 10.77.0.2",
        );
        host
    }

    /// Another host, with only loopback, that this one can be wired to.
    pub fn neighbour(&self) -> Host {
        assert!(self.holder.is_some(), "this test needs network namespaces and iproute2");
        Host::hold(self.command("unshare").arg("-n"))
    }

    /// Joins two hosts with a cable. Each end is an interface name and its address with a prefix.
    pub fn wire(&self, end: (&str, &str), other: &Host, other_end: (&str, &str)) {
        let holder = other.holder.as_ref().expect("only namespaces are wired").id();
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
        assert!(self.holder.is_some(), "tests never configure this machine's own network");
        let output = self.command("sh").args(["-ec", script]).output().expect("a shell");
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn hold(unshare: &mut Command) -> Host {
        let script = format!("ip link set lo up && echo ready && exec sleep {LIFETIME}");
        let mut holder = Process::start(unshare.args(["sh", "-c", &script]));
        holder.wait_for("ready");
        Host { holder: Some(holder) }
    }
}
