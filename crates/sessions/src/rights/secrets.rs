//! Values that an agent can have typed without ever seeing them.

use std::ops::RangeInclusive;

use tabhand_browser::Secret;
use tabhand_browser::scope::Site;
use tabhand_home::{check_name, environment, logging, with_keychain};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::rights::{SecretInfo, SecretValue, SetSecret, placeholder};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_store::Store;

use super::Rights;

const DOCUMENT: &str = "secret";
/// A shorter value occurs in too much innocent text to be masked.
const VALUE_CHARS: RangeInclusive<usize> = 4..=2000;

pub fn list(store: &Store) -> Result<Vec<SecretInfo>> {
    Ok(store.documents(DOCUMENT)?)
}

/// What an agent is told of them.
pub fn briefing(store: &Store) -> Result<Option<String>> {
    let describe = |info: SecretInfo| format!("{} on {}", placeholder(&info.name), info.sites.join(", "));
    let known: Vec<_> = list(store)?.into_iter().map(describe).collect();
    Ok((!known.is_empty()).then(|| {
        format!("To enter one of the user's stored secrets, fill the field with its placeholder: {}.", known.join("; "))
    }))
}

pub async fn set(rights: &Rights, caller: &Caller, set: SetSecret) -> Result<SecretInfo> {
    let SetSecret { name, sites, value: SecretValue(value), any_field } = set;
    let invalid = |message: &str| Err(Error::new(ErrorCode::InvalidParams, message));
    check_name(&name)?;
    if value.trim().chars().count() < *VALUE_CHARS.start()
        || value.chars().count() > *VALUE_CHARS.end()
        || value.contains(char::is_control)
    {
        return invalid("a secret is one line of 4 to 2,000 characters");
    }
    let sites: Vec<_> = Site::parse_all(&sites)?.iter().map(Site::to_string).collect();
    if sites.is_empty() {
        return invalid("a secret needs the site that it is for");
    }
    let store = rights.database.store()?;
    mask(rights, &value);
    // Were this cut short, the new value must not be left under the old one's sites.
    store.remove_document(DOCUMENT, &name)?;
    let saving = with_keychain(&store, &environment(caller), key(&name), move |store, keychain, key| {
        store.set_secret(keychain, key, &value)
    })
    .await;
    let info = SecretInfo { place: saving?, name, sites, any_field };
    store.set_document(DOCUMENT, &info.name, &info)?;
    Ok(info)
}

pub async fn remove(rights: &Rights, caller: &Caller, name: &str) -> Result<SecretInfo> {
    let store = rights.database.store()?;
    let info = find(&store, name)?;
    with_keychain(&store, &environment(caller), key(name), |store, keychain, key| store.remove_secret(keychain, key))
        .await?;
    store.remove_document(DOCUMENT, name)?;
    Ok(info)
}

/// Fetches a secret to be typed.
pub async fn unlock(rights: &Rights, caller: &Caller, name: &str) -> Result<Secret> {
    let store = rights.database.store()?;
    let SecretInfo { name, sites, any_field, .. } = find(&store, name)?;
    let env = environment(caller);
    let value = with_keychain(&store, &env, key(&name), |store, keychain, key| store.secret(keychain, key));
    let value = value.await?.ok_or_else(|| missing(&name))?;
    mask(rights, &value);
    Ok(Secret { name, value, sites: Site::parse_all(&sites)?, any_field })
}

/// Has every stored secret masked, since a site may show one that an earlier daemon typed.
/// One that cannot be read must not keep the browser shut, and is tried again the next time.
pub async fn mask_stored(rights: &Rights, caller: &Caller) {
    let mut all_masked = rights.all_masked.lock().await;
    if !*all_masked {
        let outcome = unlock_all(rights, caller).await;
        *all_masked = outcome.inspect_err(|error| tracing::warn!(%error, "a stored secret cannot be masked")).is_ok();
    }
}

async fn unlock_all(rights: &Rights, caller: &Caller) -> Result<()> {
    if !Store::has_documents(rights.home.root(), DOCUMENT)? {
        return Ok(());
    }
    let mut outcome = Ok(());
    for info in list(&*rights.database.store()?)? {
        outcome = outcome.and(unlock(rights, caller, &info.name).await.map(drop));
    }
    outcome
}

/// From now on every session and the log mask it.
fn mask(rights: &Rights, value: &str) {
    let mut masked = rights.secret_values.lock();
    if masked.iter().all(|known| known != value) {
        logging::hide(value);
        rights.sessions.links().iter().for_each(|link| link.engine.keep_secret(value));
        masked.push(value.to_owned());
    }
}

fn find(store: &Store, name: &str) -> Result<SecretInfo> {
    store.document(DOCUMENT, name)?.ok_or_else(|| missing(name))
}

fn missing(name: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("there is no secret named {name:?}")).with_remedy(Remedy::StoreSecret)
}

/// Apart from the providers' keys, which no placeholder can name.
fn key(name: &str) -> String {
    format!("secret/{name}")
}
