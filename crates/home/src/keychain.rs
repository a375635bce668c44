//! Reaching stored keys and secrets, through the system's keychain unless the config turns that off.

use std::sync::Arc;
use std::time::Duration;

use tabhand_agent::Environment;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::{Keychain, Store, SystemKeychain};

use crate::config::{Config, keys};
use crate::folder::Home;

/// A scheduled run must not wait for ever on a prompt that nobody sees.
const ANSWER_WITHIN: Duration = Duration::from_secs(120);

/// Runs off the async threads, because a keychain may wait for the user to unlock it.
pub async fn with_keychain<T: Send + 'static>(
    store: &Arc<Store>,
    env: &Environment,
    name: String,
    work: impl FnOnce(&Store, Option<&dyn Keychain>, &str) -> tabhand_store::Result<T> + Send + 'static,
) -> Result<T> {
    let config = Config::with_variables(&Home::at(store.home())?, |name| env.get(name).map(str::to_owned))?;
    let keychain = config.switch(&keys::KEYCHAIN)?.unwrap_or(true).then_some(&SystemKeychain as &dyn Keychain);
    let store = store.clone();
    let working = tokio::task::spawn_blocking(move || work(&store, keychain, &name));
    let done = tokio::time::timeout(ANSWER_WITHIN, working).await.map_err(|_| {
        Error::new(ErrorCode::Storage, "the system's keychain did not answer within two minutes").with_hint(
            "Look for its prompt on your screen, and answer it. macOS asks again after each upgrade: choose Always Allow.",
        )
    })?;
    Ok(done.map_err(|cause| Error::new(ErrorCode::Internal, format!("the keychain call failed: {cause}")))??)
}
