//! Which pages a skill is meant for.

use globset::{GlobBuilder, GlobMatcher};
use tabhand_browser::checked_url;
use tabhand_browser::scope::Site;
use tabhand_protocol::Result;
use tabhand_protocol::skills::SkillInfo;
use url::{Position, Url};

use crate::{invalid, quoted};

/// `[SCHEME://]SITE[/PATH]`. The host is matched on its own, so no path can pose as one.
pub struct Pattern {
    scheme: Option<String>,
    site: Option<Site>,
    path: GlobMatcher,
}

impl Pattern {
    pub fn parse(written: &str) -> Result<Self> {
        let bad = || {
            invalid(format!("{} is not a URL pattern", quoted(written)))
                .with_hint("Write a site and a path, such as *.shop.example/orders/*.")
        };
        let (scheme, rest) = written.split_once("://").unwrap_or(("*", written));
        if !["*", "http", "https"].contains(&scheme) || written.contains(|c: char| c.is_whitespace() || c == ',') {
            return Err(bad());
        }
        let (host, path) = rest.find('/').map_or((rest, "/*"), |at| rest.split_at(at));
        let host = host.strip_suffix(":*").unwrap_or(host);
        // As an address would spell it.
        let spelt = Url::parse(&format!("http://host{path}")).map_err(|_| bad())?;
        let pieces: Vec<_> = spelt[Position::BeforePath..].split('*').map(globset::escape).collect();
        let mut glob = pieces.join("*");
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        Ok(Self {
            scheme: (scheme != "*").then(|| scheme.to_owned()),
            site: (host != "*").then(|| host.parse().map_err(|_| bad())).transpose()?,
            path: GlobBuilder::new(&glob).backslash_escape(false).build().map_err(|_| bad())?.compile_matcher(),
        })
    }

    /// A query or a fragment counts only where the pattern asks for one.
    pub fn matches(&self, url: &Url) -> bool {
        let ends = [Position::AfterPath, Position::AfterQuery, Position::AfterFragment];
        self.scheme.as_ref().is_none_or(|scheme| scheme == url.scheme())
            && self.site.as_ref().is_none_or(|site| site.covers(url))
            && ends.into_iter().any(|end| self.path.is_match(&url[Position::BeforePath..end]))
    }
}

/// By its URL patterns, or by its sites if it has none.
pub fn suits(skill: &SkillInfo, address: &str) -> bool {
    let Some(url) = checked_url(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")) else {
        return false;
    };
    if skill.url_patterns.is_empty() {
        return skill.sites.iter().any(|site| site.parse::<Site>().is_ok_and(|site| site.covers(&url)));
    }
    skill.url_patterns.iter().any(|pattern| Pattern::parse(pattern).is_ok_and(|pattern| pattern.matches(&url)))
}
