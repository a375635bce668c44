//! Where a session may go. The daemon says so; the engine holds every load and every read to it.

mod fence;
mod site;
mod watch;

use std::fmt;

use url::Url;

pub use self::fence::{Fence, NewSite};
pub(crate) use self::fence::{Layer, intercept, interception};
pub use self::site::{Site, listed};

/// The default allows everything, and costs nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scope {
    /// `None` allows any site.
    pub allowed: Option<Vec<Site>>,
    /// These outrank everything else.
    pub blocked: Vec<Site>,
    /// If present, any other site needs the user's yes first.
    pub granted: Option<Vec<Site>>,
    /// Refuse local files and the browser's own pages, even where every site is allowed.
    pub web_only: bool,
}

/// Why an address is out of scope.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    NotWeb,
    Blocked(Site),
    Outside(Vec<Site>),
    /// The user may yet allow it.
    New(Site),
}

impl Scope {
    /// Whether requests have to be looked at. No web page can load a file or a page of the browser's.
    pub fn limits_sites(&self) -> bool {
        self.allowed.is_some() || !self.blocked.is_empty() || self.granted.is_some()
    }

    pub fn check(&self, address: &str) -> Result<(), Refusal> {
        if address.is_empty() || !(self.web_only || self.limits_sites()) {
            return Ok(());
        }
        let web_only = self.web_only || self.allowed.is_some();
        match Url::parse(address) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => self.check_site(&url),
            Ok(url) if matches!(url.scheme(), "blob" | "filesystem" | "view-source") => self.check(url.path()),
            Ok(url) if url.scheme() == "about" && matches!(url.path(), "blank" | "srcdoc") => Ok(()),
            // A tab that has loaded nothing yet.
            Err(_) if address == ":" => Ok(()),
            _ if web_only => Err(Refusal::NotWeb),
            _ => Ok(()),
        }
    }

    fn check_site(&self, url: &Url) -> Result<(), Refusal> {
        let covers = |sites: &[Site]| sites.iter().any(|site| site.covers(url));
        if let Some(site) = self.blocked.iter().find(|site| site.covers(url)) {
            return Err(Refusal::Blocked(site.clone()));
        }
        match (&self.allowed, &self.granted) {
            (Some(allowed), _) if !covers(allowed) => Err(Refusal::Outside(allowed.clone())),
            (_, Some(granted)) if !covers(granted) => Err(Site::of(url).map_or(Refusal::NotWeb, Refusal::New)),
            _ => Ok(()),
        }
    }
}

impl Refusal {
    /// One of the user's lists rules it out, so even its title is none of the session's business.
    pub fn is_by_list(&self) -> bool {
        matches!(self, Self::Blocked(_) | Self::Outside(_))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWeb => f.write_str("only http and https pages are allowed"),
            Self::Blocked(site) => write!(f, "{site} is on the block list"),
            Self::Outside(allowed) => write!(f, "the allowed sites are {}", listed(allowed)),
            Self::New(site) => write!(f, "the user has not allowed {site}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sites(written: &str) -> Vec<Site> {
        written.split(',').map(|site| site.parse().unwrap()).collect()
    }

    #[test]
    fn the_block_list_outranks_the_allowed_sites_which_outrank_grants() {
        let scope = Scope {
            allowed: Some(sites("*.a.example")),
            blocked: sites("pay.a.example"),
            granted: Some(sites("a.example,pay.a.example,b.example")),
            web_only: false,
        };
        assert_eq!(scope.check("https://a.example/"), Ok(()));
        assert!(matches!(scope.check("blob:https://pay.a.example/1"), Err(Refusal::Blocked(_))));
        assert!(matches!(scope.check("https://b.example/"), Err(Refusal::Outside(_))));
        assert!(matches!(scope.check("https://new.a.example/"), Err(Refusal::New(_))));
    }

    #[test]
    fn only_a_limited_scope_refuses_what_is_not_the_web() {
        let web_only = Scope { web_only: true, ..Scope::default() };
        let blocking = Scope { blocked: sites("a.example"), ..Scope::default() };
        for address in ["file:///a", "chrome://version", "about:version", "data:text/html,a", "view-source:file:///a"] {
            assert_eq!((web_only.check(address), blocking.check(address)), (Err(Refusal::NotWeb), Ok(())), "{address}");
        }
        assert_eq!(web_only.check("about:blank"), Ok(()));
    }
}
