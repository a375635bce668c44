//! A site as users write it: a host, on any port unless one is given. `*.example.com` adds its subdomains.

use std::fmt;
use std::str::FromStr;

use tabhand_protocol::relay::SitePattern;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};
use url::{Host, Url};

use super::zone::{Zone, Zones};

const LONGEST: usize = 260;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    host: Host,
    subdomains: bool,
    port: Option<u16>,
}

impl Site {
    /// The host of `url`, on any port.
    pub fn of(url: &Url) -> Option<Self> {
        Some(Self { host: canonical(url.host()?.to_owned()), subdomains: false, port: None })
    }

    /// The site that someone means by a web page. On this machine or network, each port is another service.
    pub fn of_page(address: &str) -> Option<Self> {
        let url = Url::parse(address).ok()?;
        let site = Self::of(&url).filter(|site| matches!(url.scheme(), "http" | "https") && site.can_be_written())?;
        let is_local = Zones::as_written(&site.host).is_some_and(|zones| zones.innermost == Zone::Local);
        Some(Self { port: if is_local { url.port() } else { None }, ..site })
    }

    /// What a person also means by this site: its subdomains, and its name with or without `www`.
    pub fn related(&self) -> Vec<Self> {
        let Host::Domain(name) = &self.host else { return Vec::new() };
        let exactly = |name: String| Self { host: Host::Domain(name), subdomains: false, port: self.port };
        // The names under one such as `co.uk` or `github.io` belong to strangers.
        let is_shared =
            psl::suffix(name.as_bytes()).is_some_and(|it| it.is_known() && it.as_bytes() == name.as_bytes());
        let below = if is_shared { exactly(format!("www.{name}")) } else { self.with_subdomains() };
        [below].into_iter().chain(name.strip_prefix("www.").map(|bare| exactly(bare.to_owned()))).collect()
    }

    pub(super) fn with_subdomains(&self) -> Self {
        Self { subdomains: true, ..self.clone() }
    }

    /// A URL's host may hold a `*`, and much else that a list of sites would misread or refuse.
    pub(super) fn can_be_written(&self) -> bool {
        self.to_string().parse().as_ref() == Ok(self)
    }

    pub(super) fn host(&self) -> &Host {
        &self.host
    }

    /// Also takes a page's whole address, for a list in which too much does no harm.
    pub fn parse_or_page(written: &str) -> Result<Self> {
        let address = written.trim();
        let host = || Self::of_page(address).or_else(|| Self::of_page(&format!("https://{address}")));
        written.parse().or_else(|error| if address.contains('/') { host().ok_or(error) } else { Err(error) })
    }

    pub fn parse_all(written: &[String]) -> Result<Vec<Self>> {
        written.iter().map(|site| site.parse()).collect()
    }

    pub fn covers(&self, url: &Url) -> bool {
        let Some(Self { host, .. }) = Self::of(url) else { return false };
        let below = match (&host, &self.host) {
            (Host::Domain(name), Host::Domain(ours)) => name.strip_suffix(ours).is_some_and(|rest| rest.ends_with('.')),
            _ => false,
        };
        (host == self.host || (self.subdomains && below))
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }

    /// What `covers` says, for the browser's request rules.
    pub(crate) fn pattern(&self) -> SitePattern {
        // The browser has room for about a hundred characters of a pattern. The domain alone adds only subdomains.
        const LONGEST_SPELT: usize = 50;
        let domain = self.host.to_string();
        let host = if self.subdomains || domain.len() > LONGEST_SPELT {
            "[^/:]+".to_owned()
        } else {
            format!(r"{}\.?", regex::escape(&domain))
        };
        let at = |scheme: &str, port: &str| format!("{scheme}://([^/]*@)?{host}{port}/");
        let regex = match self.port {
            None => at("^https?", r"(:\d+)?"),
            // An address leaves out the usual port of its scheme. The rule has no room to spell the host twice.
            Some(80) => at("^http", ""),
            Some(443) => at("^https", ""),
            Some(port) => at("^https?", &format!(":{port}")),
        };
        SitePattern { domain, regex }
    }

    /// The site that covers exactly what both of these do.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        let holds = |wide: &Self, narrow: &Self| match (&wide.host, &narrow.host) {
            (ours, theirs) if ours == theirs => wide.subdomains || !narrow.subdomains,
            (Host::Domain(ours), Host::Domain(name)) => wide.subdomains && name.ends_with(&format!(".{ours}")),
            _ => false,
        };
        let narrower = holds(self, other).then_some(other).or_else(|| holds(other, self).then_some(self))?;
        let ports_agree = self.port.zip(other.port).is_none_or(|(ours, theirs)| ours == theirs);
        ports_agree.then(|| Self { port: self.port.or(other.port), ..narrower.clone() })
    }

    /// Anyone on the network can pose as a site over plain HTTP, so that takes this machine, or a port named on purpose.
    pub fn covers_safely(&self, url: &Url) -> bool {
        let is_local = match &self.host {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        };
        self.covers(url) && (url.scheme() == "https" || is_local || self.port.is_some_and(|port| port != 443))
    }
}

/// One spelling for each host, so that no other slips past a block list.
fn canonical(host: Host) -> Host {
    match host {
        Host::Domain(name) => Host::Domain(name.trim_end_matches('.').to_owned()),
        Host::Ipv6(address) => address.to_ipv4_mapped().map_or(host, Host::Ipv4),
        Host::Ipv4(_) => host,
    }
}

impl FromStr for Site {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let invalid = |why: &str| {
            Error::new(ErrorCode::InvalidParams, format!("{:?} is not a site: {why}", clip(written, 100)))
                .with_hint("Write a host, such as example.com, *.example.com or localhost:3000.")
        };
        let text = written.trim();
        // People paste addresses.
        let text = ["https://", "http://"].iter().find_map(|scheme| text.strip_prefix(scheme)).unwrap_or(text);
        let text = text.strip_suffix('/').unwrap_or(text);
        if text.contains(['/', '?', '#', '@']) {
            return Err(invalid("a site is a whole host, with no path"));
        }
        let (subdomains, text) = text.strip_prefix("*.").map_or((false, text), |rest| (true, rest));
        let (name, port) = match text.rsplit_once(':') {
            Some((name, port)) if !text.ends_with(']') => {
                (name, Some(port.parse().map_err(|_| invalid("its port is not 0 to 65535"))?))
            }
            _ => (text, None),
        };
        let host = if name.len() <= LONGEST { Host::parse(name).map(canonical).ok() } else { None };
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        match host {
            Some(Host::Domain(name)) if name.split('.').all(is_label) => {
                Ok(Self { host: Host::Domain(name), subdomains, port })
            }
            Some(host @ (Host::Ipv4(_) | Host::Ipv6(_))) if !subdomains => Ok(Self { host, subdomains, port }),
            _ => Err(invalid("it names no host")),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.subdomains { "*." } else { "" }, self.host)?;
        self.port.iter().try_for_each(|port| write!(f, ":{port}"))
    }
}

/// For a message.
pub fn listed(sites: &[Site]) -> String {
    sites.iter().map(Site::to_string).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn covers(site: &str, url: &str) -> bool {
        site.parse::<Site>().unwrap().covers(&url.parse().unwrap())
    }

    #[test]
    fn a_site_covers_its_host_however_that_is_spelt() {
        for (site, url) in [
            ("example.com", "http://EXAMPLE.com.:8080/a"),
            (" https://Example.com/ ", "https://example.com"),
            ("*.example.com", "https://example.com"),
            ("*.example.com", "https://a.b.example.com"),
            ("example.com:443", "https://example.com"),
            ("bücher.example", "https://xn--bcher-kva.example"),
            ("127.0.0.1", "http://0x7f.1:3000"),
            ("127.0.0.1", "http://[::ffff:127.0.0.1]"),
            ("[::1]:80", "http://[::1]"),
        ] {
            assert!(covers(site, url), "{site} should cover {url}");
        }
    }

    #[test]
    fn a_site_covers_no_look_alike() {
        for (site, url) in [
            ("example.com", "https://www.example.com"),
            ("example.com", "https://example.com@other.example"),
            ("example.com", "https://other.example/example.com"),
            ("*.example.com", "https://notexample.com"),
            ("*.example.com", "https://example.com.other.example"),
            ("example.com:8443", "https://example.com"),
            ("localhost", "http://127.0.0.1"),
        ] {
            assert!(!covers(site, url), "{site} should not cover {url}");
        }
    }

    #[test]
    fn a_named_site_brings_its_subdomains_unless_strangers_own_them() {
        let related = |site: &str| listed(&site.parse::<Site>().unwrap().related());
        assert_eq!(related("shop.example"), "*.shop.example");
        assert_eq!(related("www.shop.example"), "*.www.shop.example, shop.example");
        assert_eq!(related("github.io"), "www.github.io");
        assert_eq!(related("localhost:3000"), "*.localhost:3000");
        assert_eq!(related("10.0.0.1"), "");
    }

    #[test]
    fn what_names_no_host_is_refused() {
        for written in
            ["", "*", "*.", "a b", "a..b", "a.*.com", "*a.com", "a.com/x", "a.com:x", "a:70000", "*.10.0.0.1"]
        {
            assert!(written.parse::<Site>().is_err(), "{written}");
        }
    }

    #[test]
    fn plain_http_is_safe_only_here_or_on_a_named_port() {
        let safe = |site: &str, url: &str| site.parse::<Site>().unwrap().covers_safely(&url.parse().unwrap());
        assert!(safe("a.example", "https://a.example") && safe("localhost", "http://localhost:1"));
        assert!(safe("a.example:80", "http://a.example") && !safe("a.example", "http://a.example"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn a_site_reads_back_as_it_is_shown(written in "(\\*\\.|\\.|:|a|B|é|1|80|\\[::1\\]|/| ){0,6}") {
            if let Ok(site) = written.parse::<Site>() {
                prop_assert_eq!(site.to_string().parse::<Site>().ok(), Some(site));
            }
        }

        #[test]
        fn the_browsers_rule_matches_what_the_site_covers(
            site in "((\\*\\.)?(a\\.)?b\\.c|1\\.0\\.0\\.1|\\[::1\\])(:80|:443|:81)?",
            url in "https?://(b\\.c@)?((a\\.|x){0,2}b[.x]c\\.?|1\\.0\\.0\\.11?|\\[::1\\])(:80|:443|:81|:810)?/(@b\\.c/)?",
        ) {
            let (site, url): (Site, Url) = (site.parse().unwrap(), url.parse().unwrap());
            prop_assume!(!matches!(url.port(), Some(80 | 443)));
            let SitePattern { domain, regex } = site.pattern();
            let host = url.host_str().unwrap().trim_end_matches('.');
            let in_domain = host == domain || host.ends_with(&format!(".{domain}"));
            prop_assert_eq!(in_domain && regex::Regex::new(&regex).unwrap().is_match(url.as_str()), site.covers(&url));
        }
    }
}
