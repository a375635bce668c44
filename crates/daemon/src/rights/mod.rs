//! What the user has ruled for every session: blocked sites, granted sites, and secrets.

pub mod secrets;
mod sites;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_protocol::Result;
use tabhand_protocol::rights::{RightsCall, SecretList};

use self::sites::SiteBook;
pub use self::sites::{List, allowed_sites};
use crate::server::Incoming;

#[derive(Default)]
pub struct Rights {
    /// Read on first use. Scopes are set under this lock, so that none misses a change.
    book: Mutex<Option<SiteBook>>,
    /// The values of the stored secrets, and of those removed since the daemon started. Every session masks them.
    typed: Mutex<Vec<String>>,
    /// Whether that list has been filled from the store.
    all_masked: tokio::sync::Mutex<bool>,
}

impl Rights {
    pub fn typed(&self) -> Vec<String> {
        self.typed.lock().clone()
    }
}

pub async fn handle(request: &Incoming, call: RightsCall) -> Result<Value> {
    let (daemon, caller) = (&request.daemon, &request.context.caller);
    Ok(match call {
        RightsCall::ListSites(_) => json!(daemon.site_lists()?),
        RightsCall::BlockSite(it) => json!(daemon.add_site(List::Blocked, &it.site.parse()?)?),
        RightsCall::UnblockSite(it) => json!(daemon.remove_site(List::Blocked, &it.site.parse()?)?),
        RightsCall::GrantSite(it) => json!(daemon.add_site(List::Granted, &it.site.parse()?)?),
        RightsCall::RevokeSite(it) => json!(daemon.remove_site(List::Granted, &it.site.parse()?)?),
        RightsCall::ListSecrets(_) => json!(SecretList { secrets: secrets::list(&*daemon.chats.store()?)? }),
        RightsCall::SetSecret(set) => json!(secrets::set(daemon, caller, set).await?),
        RightsCall::RemoveSecret(it) => json!(secrets::remove(daemon, caller, &it.name).await?),
    })
}
