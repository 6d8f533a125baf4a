//! A player's home: a network namespace whose only way out is a [`Line`].

use std::net::Ipv4Addr;

use tun_rs::DeviceBuilder;

use super::{Lab, Line, Quality};
use crate::Host;

/// Each home has a /24 network, counted from this one.
const FIRST_NETWORK: Ipv4Addr = Ipv4Addr::new(10, 100, 0, 0);

/// Where a player's programs run, and the line that they are behind.
pub struct Home {
    /// Start programs on this.
    pub host: Host,
    /// All that they send and receive crosses this.
    pub line: Line,
    address: Ipv4Addr,
}

impl Home {
    pub(super) fn new(lab: &Lab, number: u16, quality: Quality) -> Home {
        let host = Host::unplugged();
        let _in_runtime = lab.runtime.enter();
        let (inner, outer) = (format!("inner{number}"), format!("outer{number}"));
        let [inner_device, outer_device] = [&inner, &outer].map(|name| {
            let device = DeviceBuilder::new().name(name).enable(false).build_async();
            device.expect("the lab needs /dev/net/tun")
        });

        let network = Ipv4Addr::from_bits(FIRST_NETWORK.to_bits() + (u32::from(number) << 8));
        let address = after(network);
        // A device stays open to us when it moves. Without an IPv6 address it sends nothing itself.
        lab.run(&format!(
            "ip link set {inner} netns {} name line
             ip link set {outer} addrgenmode none; ip link set {outer} up
             ip route add {network}/24 dev {outer}",
            host.namespace()
        ));
        // A new namespace copies the machine's setting, and must not pass on what is not for it.
        host.run(&format!(
            "echo 0 >/proc/sys/net/ipv4/ip_forward
             ip link set line addrgenmode none; ip link set line up
             ip addr add {address}/32 dev line; ip route add default dev line"
        ));
        let line = Line::new(inner_device, outer_device, quality, lab.seed);
        Home { host, line, address }
    }

    /// Takes a new address, as a phone does when it leaves the wifi. No open connection is told:
    /// each just goes silent at both ends.
    pub fn change_address(&mut self) {
        let (old, new) = (self.address, after(self.address));
        self.host.run(&format!("ip addr add {new}/32 dev line; ip addr del {old}/32 dev line"));
        self.address = new;
    }
}

fn after(address: Ipv4Addr) -> Ipv4Addr {
    Ipv4Addr::from_bits(address.to_bits() + 1)
}
