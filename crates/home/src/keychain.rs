//! Reaching stored keys and secrets, through the system's keychain unless the config turns that off.

use std::sync::Arc;

use tabhand_agent::Environment;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::{Keychain, Store, SystemKeychain};

use crate::config::{Config, keys};
use crate::folder::Home;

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
    let done = tokio::task::spawn_blocking(move || work(&store, keychain, &name)).await;
    Ok(done.map_err(|cause| Error::new(ErrorCode::Internal, format!("the keychain call failed: {cause}")))??)
}
