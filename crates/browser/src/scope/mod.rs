//! Where a session may go. The daemon says so; the engine holds every load and every read to it.

mod fence;
mod list;
mod named;
mod site;
mod survey;
mod watch;
mod zone;

use std::collections::HashSet;
use std::fmt;

use url::Url;

pub use self::fence::Fence;
pub(crate) use self::fence::{Layer, interception, interception_for};
pub use self::list::{MAX_SITES, allowed_sites, narrowed_sites, too_many_sites};
pub use self::named::sites_named_in;
pub use self::site::{Site, listed};
use self::survey::Findings;
pub use self::zone::Zone;
use crate::{Folders, TabId};

/// Schemes whose addresses hold another, which says whose document it is.
const WRAPPERS: [&str; 3] = ["blob", "filesystem", "view-source"];

/// The default allows everything, and costs nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scope {
    /// `None` allows any site.
    pub allowed: Option<Vec<Site>>,
    /// These outrank everything else.
    pub blocked: Vec<Site>,
    /// If present, some sites need the user's yes first.
    pub consent: Option<Consent>,
    /// Refuse local files and the browser's own pages, even where every site is allowed.
    pub web_only: bool,
    /// If present, the only local files that a page may be or load. The browser's own pages are then refused too,
    /// since they read and write elsewhere.
    pub files: Option<Folders>,
}

/// Which sites need no question.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Consent {
    /// The conversation's own.
    pub sites: Vec<Site>,
    /// The user's list, for all conversations.
    pub granted: Vec<Site>,
    /// These are free unless they are private, since whoever owns a domain can point a subdomain anywhere.
    pub related: Vec<Site>,
    /// Otherwise only private addresses are asked about.
    pub asks_on_new_sites: bool,
    /// Of the pages that the conversation has read.
    pub outermost_read: Zone,
    /// The user is working in the session's tabs, and needs nobody's yes to load a page. Reading it still does.
    pub user_is_driving: bool,
}

/// A page that was refused only because the user has not been asked about its site.
#[derive(Debug, Clone)]
pub struct NewSite {
    pub site: Site,
    pub url: String,
    pub private: bool,
    pub reached: Reached,
}

/// How a call came to a new site.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reached {
    /// It names the address, or a tab that shows it.
    Named,
    /// This tab was kept from a plain load of it.
    Loading(TabId),
    /// The page has it in a frame.
    Framed,
    /// By a form's request, or in a popup.
    Otherwise,
}

/// Why an address is out of scope.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    NotWeb,
    /// Such as its settings, its saved passwords or its log of traffic.
    BrowserPage,
    /// A local file that is not in these folders.
    OutsideFolders(String),
    Blocked(Site),
    Outside(Vec<Site>),
    /// The user may yet allow it.
    New(Site),
    /// Further in than a page that was read. The user may yet allow it.
    Private(Site),
}

impl Scope {
    /// Whether requests have to be looked at. No web page can load a file or a page of the browser's.
    pub fn limits_sites(&self) -> bool {
        self.has_lists() || self.consent.is_some()
    }

    fn has_lists(&self) -> bool {
        self.allowed.is_some() || !self.blocked.is_empty()
    }

    /// Whether a public site may be out of scope.
    fn limits_public_sites(&self) -> bool {
        self.has_lists() || self.consent.as_ref().is_some_and(|consent| consent.asks_on_new_sites)
    }

    /// For a page, going by its address alone.
    pub fn check(&self, address: &str) -> Result<(), Refusal> {
        self.check_knowing(&Findings::default(), Layer::Page, address)
    }

    /// Whether the address needs no question, and would need none after a public page either.
    pub fn has_free(&self, address: &str) -> bool {
        let consent = self.consent.clone().map(|consent| Consent { outermost_read: Zone::Public, ..consent });
        Self { consent, ..self.clone() }.check(address).is_ok()
    }

    fn check_knowing(&self, findings: &Findings, layer: Layer, address: &str) -> Result<(), Refusal> {
        if address.is_empty() || !(self.web_only || self.limits_sites() || self.files.is_some()) {
            return Ok(());
        }
        if let Some(url) = web_address(address) {
            return self.check_site(findings, layer, &url);
        }
        match Url::parse(address) {
            Ok(url) if WRAPPERS.contains(&url.scheme()) => self.check_knowing(findings, layer, url.path()),
            Ok(url) if url.scheme() == "about" && matches!(url.path(), "blank" | "srcdoc") => Ok(()),
            // A tab that has loaded nothing yet.
            Err(_) if address == ":" => Ok(()),
            _ if self.web_only || self.allowed.is_some() => Err(Refusal::NotWeb),
            Ok(url) if url.scheme() == "file" => self.check_file(&url),
            Ok(url) if self.files.is_some() && matches!(url.scheme(), "chrome" | "about") => Err(Refusal::BrowserPage),
            _ => Ok(()),
        }
    }

    fn check_file(&self, url: &Url) -> Result<(), Refusal> {
        match &self.files {
            Some(folders) if !url.to_file_path().is_ok_and(|path| folders.holds(&path)) => {
                Err(Refusal::OutsideFolders(folders.listed()))
            }
            _ => Ok(()),
        }
    }

    fn check_site(&self, findings: &Findings, layer: Layer, url: &Url) -> Result<(), Refusal> {
        let covers = |sites: &[Site]| sites.iter().any(|site| site.covers(url));
        if let Some(site) = self.blocked.iter().find(|site| site.covers(url)) {
            return Err(Refusal::Blocked(site.clone()));
        }
        if let Some(allowed) = &self.allowed {
            // The user has named each of them.
            return if covers(allowed) { Ok(()) } else { Err(Refusal::Outside(allowed.clone())) };
        }
        let Some(consent) = self.consent.as_ref().filter(|it| !covers(&it.sites) && !covers(&it.granted)) else {
            return Ok(());
        };
        let site = Site::of(url).ok_or(Refusal::NotWeb)?;
        let is_private = findings.zones(&site).is_some_and(|zones| zones.innermost < consent.outermost_read);
        let is_free = !consent.asks_on_new_sites
            || covers(&consent.related)
            || (layer == Layer::Frame && findings.is_signed_out(url));
        match (is_private, is_free) {
            (false, true) => Ok(()),
            _ if !site.can_be_written() => Err(Refusal::NotWeb),
            // A yes to one service must not open every other port of this machine.
            (true, _) => Err(Refusal::Private(Site::of_page(url.as_str()).unwrap_or(site))),
            (false, false) => Err(Refusal::New(site)),
        }
    }
}

/// The `http` or `https` address that a document belongs to.
fn web_address(address: &str) -> Option<Url> {
    let url = Url::parse(address).ok()?;
    match url.scheme() {
        "http" | "https" => Some(url),
        scheme if WRAPPERS.contains(&scheme) => web_address(url.path()),
        _ => None,
    }
}

impl Consent {
    /// Going by names alone. A site whose subdomains are free too is listed once.
    pub(crate) fn free_sites(&self) -> Vec<Site> {
        let related: HashSet<_> = self.related.iter().collect();
        let others = self.sites.iter().filter(|site| !related.contains(&site.with_subdomains()));
        others.chain(&self.granted).chain(&self.related).cloned().collect()
    }
}

impl Refusal {
    /// One of the user's lists rules it out, so even its title is none of the session's business.
    pub fn is_by_list(&self) -> bool {
        matches!(self, Self::Blocked(_) | Self::Outside(_))
    }

    /// What to ask the user, if their yes would lift it.
    pub fn question(&self, address: &str, reached: Reached) -> Option<NewSite> {
        let (Self::New(site) | Self::Private(site)) = self else { return None };
        let private = matches!(self, Self::Private(_));
        Some(NewSite { site: site.clone(), url: address.to_owned(), private, reached })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWeb => f.write_str("only http and https pages are allowed"),
            Self::BrowserPage => f.write_str("the browser's own pages are for the user alone"),
            Self::OutsideFolders(folders) => {
                write!(
                    f,
                    "only files in {folders} can be opened, and no hidden ones; the user can allow another folder"
                )
            }
            Self::Blocked(site) => write!(f, "{site} is on the block list"),
            Self::Outside(allowed) => write!(f, "the allowed sites are {}", listed(allowed)),
            Self::New(site) => write!(f, "the user has not allowed {site}"),
            Self::Private(site) => write!(f, "the user has not allowed {site}, which is a private address"),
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
            consent: Some(Consent { granted: sites("pay.a.example,b.example"), ..Consent::default() }),
            ..Scope::default()
        };
        assert_eq!(scope.check("https://a.example/"), Ok(()));
        assert!(matches!(scope.check("blob:https://pay.a.example/1"), Err(Refusal::Blocked(_))));
        assert!(matches!(scope.check("https://b.example/"), Err(Refusal::Outside(_))));
    }

    #[test]
    fn a_private_address_is_asked_about_after_a_public_page_unless_it_was_named() {
        let verdict = |outermost_read, asks_on_new_sites, address: &str| {
            let (sites, related) = (sites("localhost:3000"), sites("*.a.example,*.localhost"));
            let consent = Consent { sites, related, asks_on_new_sites, outermost_read, ..Consent::default() };
            let refusal = Scope { consent: Some(consent), ..Scope::default() }.check(address).err();
            refusal.map(|refusal| refusal.question(address, Reached::Named).map(|new| new.private))
        };
        assert_eq!(verdict(Zone::Local, false, "http://10.0.0.1/"), None);
        assert_eq!(verdict(Zone::Public, false, "http://b.example/"), None);
        assert_eq!(verdict(Zone::Public, true, "http://localhost:3000/"), None);
        assert_eq!(verdict(Zone::Public, true, "http://x.a.example/"), None);
        assert_eq!(verdict(Zone::Public, true, "http://b.example/"), Some(Some(false)));
        for address in ["http://localhost:3001/", "http://x.localhost/", "blob:http://10.0.0.1/1"] {
            assert_eq!(verdict(Zone::Public, false, address), Some(Some(true)), "{address}");
        }
        // A yes to this host would be read back as one to all of b.example.
        assert_eq!(verdict(Zone::Public, true, "http://*.b.example/"), Some(None));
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
