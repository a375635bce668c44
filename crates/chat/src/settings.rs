//! The user's saved preferences. Who answers is kept in the config file, and rights and limits in the database.

use tabhand_home::Home;
use tabhand_home::config::{self, ANSWERER, Config, keys};
use tabhand_protocol::chat::ChatOptions;
use tabhand_protocol::settings::{Settings, UpdateSettings};
use tabhand_protocol::{Caller, Result};
use tabhand_store::Store;

use crate::agents;
use crate::tools::check_options;

const DOCUMENT: &str = "settings";

pub fn load(store: &Store) -> Result<Settings> {
    with_config(store, &Config::load(&Home::at(store.home())?, &Caller::default())?)
}

/// The part in the database.
pub fn stored(store: &Store) -> Result<Settings> {
    Ok(store.document(DOCUMENT, "")?.unwrap_or_default())
}

/// What lies under the options `given` with a new conversation: the caller's variables, then the saved defaults.
pub fn for_new_conversation(store: &Store, caller: &Caller, given: &ChatOptions) -> Result<ChatOptions> {
    let config = Config::load(&Home::at(store.home())?, caller)?;
    let defaults = with_config(store, &config)?.defaults;
    if given.agent.is_none() && given.provider.is_none() {
        let agent = ChatOptions { agent: defaults.agent.clone(), ..ChatOptions::default() };
        agents::check_names(store, &agent).map_err(|error| config.blame(&keys::AGENT, error))?;
        agents::check_names(store, &defaults).map_err(|error| config.blame(&keys::PROVIDER, error))?;
    }
    Ok(defaults)
}

fn with_config(store: &Store, config: &Config) -> Result<Settings> {
    let mut settings = stored(store)?;
    settings.step_seconds = config.timeout()?.map(|time| time.as_secs() as u32);
    let mut answerer = config.answerer()?;
    for (_, field) in ANSWERER {
        *field(&mut settings.defaults) = field(&mut answerer).take();
    }
    Ok(settings)
}

pub fn save(store: &Store, update: UpdateSettings) -> Result<()> {
    let mut old = load(store)?;
    let fresh = ChatOptions::default();
    let mut defaults = update.defaults.over(if update.reset_defaults { &fresh } else { &old.defaults });
    check_options(&defaults)?;
    agents::check_names(store, &defaults)?;
    let mut changes = Vec::new();
    for (key, field) in ANSWERER {
        let value = field(&mut defaults).take().filter(|value| !value.is_empty());
        if value != *field(&mut old.defaults) {
            changes.push((key.name, value.map(|value| key.read_words(&[value.trim().to_owned()])).transpose()?));
        }
    }
    if let Some(seconds) = update.step_seconds {
        changes.push((keys::TIMEOUT.name, Some(keys::TIMEOUT.read_words(&[format!("{seconds}s")])?)));
    }
    config::edit(&Home::at(store.home())?, &changes)?;
    let settings = Settings {
        defaults,
        storage_budget_mb: update.storage_budget_mb.unwrap_or(old.storage_budget_mb),
        delete_archived: update.delete_archived.unwrap_or(old.delete_archived || update.keep_archived_days.is_some()),
        keep_archived_days: update.keep_archived_days.unwrap_or(old.keep_archived_days),
        step_seconds: None,
    };
    Ok(store.set_document(DOCUMENT, "", &settings)?)
}
