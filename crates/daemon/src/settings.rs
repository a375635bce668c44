//! The user's saved preferences.

use serde_json::{Value, json};
use tabhand_protocol::Result;
use tabhand_protocol::chat::ChatOptions;
use tabhand_protocol::settings::{Settings, SettingsCall, UpdateSettings};
use tabhand_store::Store;

use crate::server::Incoming;
use crate::{agents, chat};

const DOCUMENT: &str = "settings";

pub fn load(store: &Store) -> Result<Settings> {
    Ok(store.document(DOCUMENT, "")?.unwrap_or_default())
}

pub async fn handle(request: &Incoming, call: SettingsCall) -> Result<Value> {
    let store = request.daemon.chats.store()?;
    if let SettingsCall::UpdateSettings(update) = call {
        save(&store, update)?;
        chat::tidy(&request.daemon, &request.context.caller).await;
    }
    Ok(json!(load(&store)?))
}

fn save(store: &Store, update: UpdateSettings) -> Result<()> {
    let old = load(store)?;
    let defaults = update.defaults.over(&if update.reset_defaults { ChatOptions::default() } else { old.defaults });
    chat::check_options(&defaults)?;
    agents::check_names(store, &defaults)?;
    let settings = Settings {
        defaults,
        storage_budget_mb: update.storage_budget_mb.unwrap_or(old.storage_budget_mb),
        keep_archived_days: update.keep_archived_days.unwrap_or(old.keep_archived_days),
    };
    Ok(store.set_document(DOCUMENT, "", &settings)?)
}
