//! Saved providers and their keys.

use std::sync::Arc;

use tabhand_agent::Environment;
use tabhand_agent::provider::{Endpoint, PROVIDERS, Provider};
use tabhand_home::config::{self, keys};
use tabhand_home::{Home, check_provider_name, with_keychain};
use tabhand_protocol::agents::{AddProvider, ProviderInfo, ProviderKind, ProviderList};
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Store;

const DOCUMENT: &str = "provider";
const MAX_KEY_BYTES: usize = 4096;

pub fn list(store: &Store, env: &Environment) -> Result<ProviderList> {
    let kind = |provider: &Provider| ProviderKind {
        id: provider.id.to_owned(),
        name: provider.name.to_owned(),
        base_url: provider.base_url.map(str::to_owned),
        needs_key: provider.needs_key(),
        key_variable: provider.key_variables.iter().find(|name| env.get(name).is_some()).map(|name| (*name).to_owned()),
    };
    Ok(ProviderList { providers: saved(store)?, kinds: PROVIDERS.iter().map(kind).collect() })
}

pub fn saved(store: &Store) -> Result<Vec<ProviderInfo>> {
    Ok(store.documents(DOCUMENT)?)
}

pub async fn add(store: &Arc<Store>, env: &Environment, add: AddProvider) -> Result<ProviderInfo> {
    let AddProvider { id, kind, base_url, model, workspace, key, verify } = add;
    check_provider_name(&id)?;
    let old: Option<ProviderInfo> = store.document(DOCUMENT, &id)?;
    // Storing a new key for an instance must not move it to another address.
    let old = old.filter(|old| kind.as_ref().is_none_or(|kind| *kind == old.kind));
    let provider = match kind.as_deref().or(old.as_ref().map(|old| old.kind.as_str())) {
        Some(kind) => Provider::named(kind)?,
        None if base_url.is_some() && Provider::named(&id).is_err() => Provider::named(config::COMPATIBLE)?,
        None => Provider::named(&id)?,
    };
    let old_workspace = old.as_ref().and_then(|old| old.workspace.clone());
    let (old_url, old_model, old_key) = old.map(|old| (old.base_url, old.model, old.key)).unwrap_or_default();
    // With nothing else to change, an empty key is a slip.
    let stays = (base_url.is_none() || base_url == old_url)
        && (model.is_some() || workspace.is_some() || !provider.needs_key());
    let base_url = base_url.or(old_url);
    let model = model.or(old_model);
    let workspace = workspace.or(old_workspace).filter(|id| !id.is_empty());
    provider.check_workspace(workspace.as_deref())?;
    let key = key.map(|key| key.0.trim().to_owned()).filter(|key| !key.is_empty());
    if key.is_none() && old_key.is_some() && stays {
        let info = ProviderInfo { key: old_key, id, kind: provider.id.to_owned(), base_url, model, workspace };
        return Ok(store.set_document(DOCUMENT, &info.id, &info).map(|()| info)?);
    }
    check_key(provider, key.as_deref())?;
    let endpoint = Endpoint::new(provider, base_url.as_deref(), key.as_deref(), &Environment::default())?;
    if verify {
        try_out(endpoint.in_workspace(workspace.as_deref())?, model.is_some()).await?;
    }

    let place = with_keychain(store, env, key_name(&id), move |store, keychain, name| match key {
        Some(key) => store.set_secret(keychain, name, &key).map(Some),
        None => store.remove_secret(keychain, name).map(|()| None),
    });
    let info = ProviderInfo { key: place.await?, id, kind: provider.id.to_owned(), base_url, model, workspace };
    store.set_document(DOCUMENT, &info.id, &info)?;
    Ok(info)
}

pub async fn remove(store: &Arc<Store>, env: &Environment, id: &str) -> Result<ProviderInfo> {
    let Some(info) = store.document(DOCUMENT, id)? else {
        let error = Error::new(ErrorCode::NotFound, format!("no provider is saved as {id}"));
        return Err(error.with_remedy(Listing::Providers));
    };
    config::forget(&Home::at(store.home())?, &keys::PROVIDER, id)?;
    with_keychain(store, env, key_name(id), |store, keychain, name| store.remove_secret(keychain, name)).await?;
    store.remove_document(DOCUMENT, id)?;
    Ok(info)
}

/// `id` is a saved instance, or else a kind. Also gives the instance's own model.
pub async fn endpoint(
    store: &Arc<Store>,
    env: &Environment,
    id: &str,
    base_url: Option<&str>,
) -> Result<(Endpoint, Option<String>)> {
    let Some(info) = store.document::<ProviderInfo>(DOCUMENT, id)? else {
        return Ok((Endpoint::new(Provider::named(id)?, base_url, None, env)?, None));
    };
    let key = match env.get("TABHAND_API_KEY") {
        Some(_) => None,
        None => with_keychain(store, env, key_name(id), |store, keychain, name| store.secret(keychain, name)).await?,
    };
    let base_url = base_url.or(info.base_url.as_deref());
    let endpoint = Endpoint::new(Provider::named(&info.kind)?, base_url, key.as_deref(), env)?;
    Ok((endpoint.in_workspace(info.workspace.as_deref())?.saved_as(info.id), info.model))
}

async fn try_out(endpoint: Endpoint, names_a_model: bool) -> Result<()> {
    match endpoint.models().await {
        Err(error) if error.code == ErrorCode::ModelAuth => {
            Err(error.with_hint("Nothing was changed. Check that the key is whole, and is for this provider."))
        }
        // Some servers have no list of models. The first task then tests the key.
        Err(error) if names_a_model && error.code != ErrorCode::ModelUnreachable => Ok(()),
        listed => listed.map(drop),
    }
}

fn check_key(provider: &Provider, key: Option<&str>) -> Result<()> {
    let problem = match key {
        None if provider.needs_key() => format!("{} needs a key, and none was given", provider.name),
        Some(key) if key.len() > MAX_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            format!("that is not a key: a key is one word of at most {MAX_KEY_BYTES} ASCII characters")
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorCode::InvalidParams, problem).with_hint("Paste the key, and nothing else."))
}

fn key_name(id: &str) -> String {
    format!("provider/{id}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_config_file_turns_the_keychain_off_and_a_variable_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let store = Arc::new(Store::open(folder.path()).unwrap());
        let is_used = async |variable: &str| {
            let env = [("TABHAND_KEYCHAIN", variable)].into_iter().collect();
            with_keychain(&store, &env, String::new(), |_, keychain, _| Ok(keychain.is_some())).await.unwrap()
        };
        assert!(is_used("").await);
        std::fs::write(folder.path().join("config.toml"), "keychain = false").unwrap();
        assert!(!is_used("").await && is_used("on").await);
    }
}
