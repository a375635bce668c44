//! The sites that a conversation may use without a question. They are stored with it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabhand_browser::scope::{Consent, Site, Zone, sites_named_in};
use tabhand_protocol::chat::Extent;

/// Sites are kept as text, so that one that masking has changed costs a question and not the conversation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FreeSites {
    /// In the user's own words, so their subdomains are free too.
    named: BTreeSet<String>,
    /// Pointed at, or allowed in an answer.
    allowed: BTreeSet<String>,
    every_public_site: bool,
    every_site: bool,
    outermost_read: Zone,
}

impl FreeSites {
    /// `text` must be the user's own.
    pub fn name_in(&mut self, text: &str) {
        self.named.extend(sites_named_in(text).iter().map(Site::to_string));
    }

    pub fn allow(&mut self, site: &Site) {
        self.allowed.insert(site.to_string());
    }

    /// For a page that the user has pointed at.
    pub fn allow_page(&mut self, address: &str) {
        Site::of_page(address).iter().for_each(|site| self.allow(site));
    }

    /// Takes the user's yes. `Always` is kept in the user's own list, from which it can be revoked.
    pub fn answer(&mut self, site: &Site, is_private: bool, extent: Extent) {
        if extent != Extent::Always {
            self.allow(site);
        }
        self.every_public_site |= extent == Extent::EverySite;
        self.every_site |= extent == Extent::EverySite && is_private;
    }

    pub fn note_read(&mut self, zone: Zone) {
        self.outermost_read = self.outermost_read.max(zone);
    }

    /// `None` if nothing needs a question any more. The user's granted sites are not filled in.
    pub fn consent(&self, asks_on_new_sites: bool) -> Option<Consent> {
        let parsed =
            |sites: &BTreeSet<String>| sites.iter().filter_map(|site| site.parse().ok()).collect::<Vec<Site>>();
        let named = parsed(&self.named);
        (!self.every_site).then(|| Consent {
            related: named.iter().flat_map(Site::related).collect(),
            sites: [named, parsed(&self.allowed)].concat(),
            asks_on_new_sites: asks_on_new_sites && !self.every_public_site,
            outermost_read: self.outermost_read,
            ..Consent::default()
        })
    }
}
