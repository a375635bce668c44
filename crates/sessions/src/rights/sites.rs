//! The block list and the granted sites. They have a file of their own, because browser commands open no database.

use std::io::ErrorKind;

use parking_lot::{MappedMutexGuard, MutexGuard};
use serde::{Deserialize, Serialize};
use tabhand_browser::Session as Engine;
use tabhand_browser::scope::{Consent, MAX_SITES, Scope, Site, too_many_sites};
use tabhand_home::Home;
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::rights::{ListedSite, SiteLists};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::Rights;

const FILE: &str = "sites.json";
const VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub enum List {
    Blocked,
    Granted,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    lists: SiteLists,
}

pub(super) struct ParsedLists {
    lists: SiteLists,
    blocked: Vec<Site>,
    granted: Vec<Site>,
}

impl ParsedLists {
    fn new(lists: SiteLists) -> Result<Self> {
        let parse = |list: &[ListedSite]| list.iter().map(|entry| entry.site.parse()).collect::<Result<_>>();
        let named: Vec<Site> = parse(&lists.blocked)?;
        // Whoever blocks a site also means its `www` and its other subdomains.
        let blocked = named.iter().cloned().chain(named.iter().flat_map(Site::related)).collect();
        Ok(Self { blocked, granted: parse(&lists.granted)?, lists })
    }

    /// A block list that cannot be read must not count as an empty one.
    fn load(home: &Home) -> Result<Self> {
        let path = home.path(FILE);
        let unreadable = |cause: String| {
            Error::new(ErrorCode::Storage, format!("cannot read the block list in {}: {cause}", path.display()))
                .with_hint("Mend or remove that file. No page opens until then.")
        };
        let bytes = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Self::new(SiteLists::default()),
            read => read.map_err(|cause| unreadable(cause.to_string()))?,
        };
        match serde_json::from_slice(&bytes).map_err(|cause| unreadable(cause.to_string()))? {
            Stored { version: VERSION, lists } => Self::new(lists).map_err(|cause| unreadable(cause.message)),
            Stored { version, .. } => {
                let error = unreadable(format!("its format is {version}, and this version reads {VERSION}"));
                Err(Error { code: ErrorCode::VersionMismatch, ..error }
                    .with_hint("Update Tabhand. No page opens until then."))
            }
        }
    }

    fn complete(&self, scope: Scope) -> Scope {
        let consent = scope.consent.map(|consent| Consent { granted: self.granted.clone(), ..consent });
        Scope { blocked: self.blocked.clone(), consent, ..scope }
    }
}

impl Rights {
    fn parsed_lists(&self) -> Result<MappedMutexGuard<'_, ParsedLists>> {
        let mut slot = self.lists.lock();
        let parsed = slot.take().map_or_else(|| ParsedLists::load(&self.home), Ok)?;
        Ok(MutexGuard::map(slot, |slot| slot.insert(parsed)))
    }

    pub fn site_lists(&self) -> Result<SiteLists> {
        Ok(self.parsed_lists()?.lists.clone())
    }

    /// `scope` with the user's lists filled in.
    pub fn with_site_lists(&self, scope: Scope) -> Result<Scope> {
        Ok(self.parsed_lists()?.complete(scope))
    }

    /// Holds a session to `scope` and to the user's lists, and masks the typed secrets in it.
    pub fn confine(&self, engine: &Engine, scope: Scope) -> Result<()> {
        self.secret_values.lock().iter().for_each(|value| engine.keep_secret(value));
        let parsed = self.parsed_lists()?;
        engine.set_scope(parsed.complete(scope));
        Ok(())
    }

    pub fn add_site(&self, list: List, site: &Site) -> Result<SiteLists> {
        self.edit_sites(list, |entries| {
            let site = site.to_string();
            if entries.iter().all(|entry| entry.site != site) {
                entries.push(ListedSite { site, added_at: jiff::Timestamp::now().as_millisecond() });
            }
            if entries.len() > MAX_SITES { Err(too_many_sites()) } else { Ok(()) }
        })
    }

    pub fn remove_site(&self, list: List, site: &Site) -> Result<SiteLists> {
        self.edit_sites(list, |entries| {
            let state = if matches!(list, List::Blocked) { "blocked" } else { "granted" };
            let missing = || {
                Error::new(ErrorCode::NotFound, format!("{site} is not among the {state} sites"))
                    .with_remedy(Listing::Sites)
            };
            entries.remove(entries.iter().position(|entry| entry.site == site.to_string()).ok_or_else(missing)?);
            Ok(())
        })
    }

    fn edit_sites(&self, list: List, edit: impl FnOnce(&mut Vec<ListedSite>) -> Result<()>) -> Result<SiteLists> {
        let mut parsed = self.parsed_lists()?;
        let mut lists = parsed.lists.clone();
        edit(match list {
            List::Blocked => &mut lists.blocked,
            List::Granted => &mut lists.granted,
        })?;
        let stored = Stored { version: VERSION, lists };
        tabhand_store::write_durably(&self.home.path(FILE), format!("{:#}\n", serde_json::json!(stored)).as_bytes())?;
        *parsed = ParsedLists::new(stored.lists)?;
        for link in self.sessions.links() {
            link.engine.set_scope(parsed.complete(link.engine.fence().scope()));
        }
        Ok(parsed.lists.clone())
    }
}
