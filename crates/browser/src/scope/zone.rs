//! How far from this machine a host is. A page from further out must not steer the agent to one further in.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::net::lookup_host;
use tokio::time::timeout;
use url::Host;

use super::Site;

/// A browser behind a proxy loads pages whose names this machine cannot resolve at all.
const RESOLVES_WITHIN: Duration = Duration::from_secs(2);
/// Names that no public server can have.
const LOCAL_DOMAINS: [&str; 6] = ["localhost", "local", "localdomain", "internal", "lan", "home.arpa"];

/// The innermost comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Zone {
    /// A loopback, private or link-local address, or a name such as `localhost` or `printer.local`.
    #[default]
    Local,
    /// An ordinary name that resolves to such an address. Where a VPN or proxy does the resolving, every name does.
    Intranet,
    Public,
}

impl Zone {
    /// Of a page that was read elsewhere. Its name is not resolved, and so counts as public.
    pub fn of_page(address: &str) -> Self {
        Site::of_page(address)
            .and_then(|site| Zones::as_written(site.host()))
            .map_or(Self::Public, |zones| zones.outermost)
    }
}

/// A name may have addresses of both kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Zones {
    pub innermost: Zone,
    pub outermost: Zone,
}

impl Zones {
    /// `None` for a name that has to be resolved.
    pub fn as_written(host: &Host) -> Option<Self> {
        let is_local = match host {
            Host::Ipv4(address) => is_private_v4(*address),
            Host::Ipv6(address) => is_private_v6(*address),
            Host::Domain(name) if is_local_name(name) => true,
            Host::Domain(_) => return None,
        };
        let zone = if is_local { Zone::Local } else { Zone::Public };
        Some(Self { innermost: zone, outermost: zone })
    }

    /// A name that does not resolve counts as public.
    pub async fn resolve(name: &str) -> Self {
        let found = timeout(RESOLVES_WITHIN, lookup_host((name, 0))).await;
        Self::of_addresses(found.into_iter().flatten().flatten().map(|socket| socket.ip()))
    }

    fn of_addresses(addresses: impl Iterator<Item = IpAddr>) -> Self {
        let is_private = |address| match address {
            IpAddr::V4(address) => is_private_v4(address),
            IpAddr::V6(address) => is_private_v6(address),
        };
        let zones: Vec<_> = addresses.map(|it| if is_private(it) { Zone::Intranet } else { Zone::Public }).collect();
        Self {
            innermost: zones.iter().copied().min().unwrap_or(Zone::Public),
            outermost: zones.iter().copied().max().unwrap_or(Zone::Public),
        }
    }
}

fn is_local_name(name: &str) -> bool {
    let is_below = |domain: &&str| name.strip_suffix(domain).is_some_and(|rest| rest.ends_with('.'));
    !name.contains('.') || LOCAL_DOMAINS.iter().any(is_below)
}

fn is_private_v4(address: Ipv4Addr) -> bool {
    // 0.0.0.0 reaches this machine, and mesh VPNs give out 100.64.0.0/10.
    matches!(address.octets(), [0, ..] | [100, 64..=127, ..])
        || address.is_loopback()
        || address.is_private()
        || address.is_link_local()
}

fn is_private_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // An IPv4 address inside: mapped, compatible or NAT64. `::` and `::1` read as 0.0.0.x.
        [0, 0, 0, 0, 0, 0 | 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
            is_private_v4(Ipv4Addr::from_bits(address.to_bits() as u32))
        }
        // Unique local, link-local, and the old site-local.
        [first, ..] => matches!(first, 0xfc00..=0xfdff | 0xfe80..=0xfeff),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zone(host: &str) -> Option<Zone> {
        let site = Site::of(&format!("http://{host}/").parse().unwrap()).unwrap();
        Zones::as_written(site.host()).map(|zones| zones.innermost)
    }

    #[test]
    fn a_private_address_is_known_however_it_is_written() {
        let local = "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 ①②⑦.0.0.1 127.0.0.1. 0 0.0.0.0 10.1.2.3 \
            172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.7 100.64.0.1 [::] [::1] [::ffff:10.0.0.1] [::10.0.0.1] \
            [64:ff9b::192.168.0.1] [fd00::1] [fe80::1] LOCALHOST. a.b.localhost printer.local db.internal router";
        local.split(' ').for_each(|host| assert_eq!(zone(host), Some(Zone::Local), "{host}"));
        let public = "172.15.255.255 172.32.0.1 100.128.0.1 192.0.2.1 [2001:db8::1] [64:ff9b::192.0.2.1]";
        public.split(' ').for_each(|host| assert_eq!(zone(host), Some(Zone::Public), "{host}"));
        let names = "localhost.example a.notlocal 127.0.0.1.example";
        names.split(' ').for_each(|host| assert_eq!(zone(host), None, "{host}"));
    }

    #[test]
    fn a_name_with_addresses_of_both_kinds_is_in_both_zones() {
        let zones = |addresses: &[&str]| {
            let zones = Zones::of_addresses(addresses.iter().map(|it| it.parse().unwrap()));
            (zones.innermost, zones.outermost)
        };
        assert_eq!(zones(&["192.0.2.1", "::1"]), (Zone::Intranet, Zone::Public));
        assert_eq!(zones(&["10.0.0.1"]), (Zone::Intranet, Zone::Intranet));
        assert_eq!(zones(&[]), (Zone::Public, Zone::Public));
    }
}
