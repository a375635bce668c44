//! What a run needs of its author's surroundings, long after the author has gone. Secrets go to the credential store.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tabhand_agent::provider::PROVIDERS;
use tabhand_home::config::keys;
use tabhand_home::{Database, environment, with_keychain};
use tabhand_protocol::chat::{BUILTIN, ChatOptions};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Caller, Context, Error, ErrorCode, Result, SessionSpec};
use tabhand_sessions::browsers::{Browsers, display_name};

use crate::inherited::is_inherited;

const KEY_VARIABLE: &str = "TABHAND_API_KEY";
const OURS: [&str; 4] = ["TABHAND_CHROME", "TABHAND_CHROME_ARGS", "TABHAND_FFMPEG", "TABHAND_NOTIFY"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    /// With the browser spelled out, so that the default cannot change under the schedule.
    pub session: SessionSpec,
    cwd: Option<PathBuf>,
    /// Where programs, the home folder and the display are.
    env: BTreeMap<String, String>,
    /// The name of its `Secrets` in the credential store, if it has any.
    secrets: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Secrets {
    env: BTreeMap<String, String>,
    /// A browser's address may hold a token.
    browser: Option<String>,
}

impl Surroundings {
    /// Keeps of `context` what a run with `options` needs. `key` is the one that the built-in agent would use now.
    pub async fn keep(
        database: &Database,
        browsers: &Browsers,
        context: &Context,
        options: &ChatOptions,
        key: Option<&str>,
    ) -> Result<Self> {
        let mut session = session_of(browsers, context)?;
        let caller = &context.caller;
        let picked = |wanted: &dyn Fn(&str, &str) -> bool| -> BTreeMap<_, _> {
            let kept = caller.env.iter().filter(|(name, value)| wanted(name, value));
            kept.map(|(name, value)| (name.clone(), value.clone())).collect()
        };
        let mut env = picked(&|name, _| is_plain(name));
        // No profile that is made the default later may lend it its logins.
        env.insert(keys::PROFILE.variable.to_owned(), String::new());
        let shown = display_name(&session);
        let secrets = Secrets {
            env: picked(&|name, value| !is_plain(name) && is_needed(name, value, options, key)),
            browser: session.browser.replace(shown.clone()).filter(|whole| *whole != shown),
        };
        let mut kept = Self { session, cwd: caller.cwd.clone(), env, secrets: None };
        if secrets != Secrets::default() {
            // A new name each time, so that a crash never leaves a new key beside an old address.
            let name = format!("schedule/{}", tabhand_chat::new_id());
            let value = serde_json::json!(secrets).to_string();
            let store = database.store()?;
            let env = environment(caller);
            with_keychain(&store, &env, name.clone(), move |store, keychain, name| {
                store.set_secret(keychain, name, &value)
            })
            .await?;
            kept.secrets = Some(name);
        }
        Ok(kept)
    }

    /// Without the secrets.
    pub fn caller(&self) -> Caller {
        Caller { cwd: self.cwd.clone(), env: self.env.clone() }
    }

    pub async fn context(&self, database: &Database) -> Result<Context> {
        let mut context = Context { session: self.session.clone(), caller: self.caller(), ..Context::default() };
        let Some(name) = self.secrets.clone() else { return Ok(context) };
        let store = database.store()?;
        let env = environment(&context.caller);
        let text = with_keychain(&store, &env, name, |store, keychain, name| store.secret(keychain, name));
        let secrets: Secrets = text.await?.and_then(|text| serde_json::from_str(&text).ok()).ok_or_else(|| {
            Error::new(ErrorCode::ModelAuth, "the schedule's key is no longer in the credential store")
                .with_hint("Save the schedule again, with its key.")
                .and_remedy(Remedy::variable(KEY_VARIABLE))
        })?;
        context.caller.env.extend(secrets.env);
        context.session.browser = secrets.browser.or(context.session.browser);
        Ok(context)
    }

    /// What an edit is saved with. A key stays with the address that it was given for, and an edit brings no key
    /// along by accident: only `TABHAND_API_KEY`, or a move to another agent or address, takes the editor's.
    pub async fn edited(&self, database: &Database, editor: &Context, moved: bool) -> Result<Context> {
        let new_key = editor.caller.var(KEY_VARIABLE).is_some();
        let mut context = match self.context(database).await {
            Err(_) if moved || new_key => Context { session: self.session.clone(), ..Context::default() },
            context => context?,
        };
        if moved || new_key {
            context.caller = editor.caller.clone();
            context.caller.env.insert(keys::PROFILE.variable.to_owned(), String::new());
        }
        let SessionSpec { browser, headed, profile, window, .. } = &editor.session;
        if browser.is_some() || profile.is_some() || *headed || *window {
            context.session = editor.session.clone();
        }
        Ok(context)
    }

    pub async fn forget(&self, database: &Database) -> Result<()> {
        let Some(name) = self.secrets.clone() else { return Ok(()) };
        let store = database.store()?;
        let env = environment(&self.caller());
        with_keychain(&store, &env, name, |store, keychain, name| store.remove_secret(keychain, name)).await
    }
}

pub fn session_of(browsers: &Browsers, context: &Context) -> Result<SessionSpec> {
    let spec = browsers.complete(context.session.clone(), &context.caller)?;
    Ok(SessionSpec { name: String::new(), sites: None, ..spec })
}

/// A proxy's address may hold a password.
fn is_proxy(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with("_proxy") && is_inherited(name)
}

fn is_plain(name: &str) -> bool {
    OURS.contains(&name) || (is_inherited(name) && !is_proxy(name))
}

fn is_needed(name: &str, value: &str, options: &ChatOptions, key: Option<&str>) -> bool {
    let is_key = name == KEY_VARIABLE || PROVIDERS.iter().any(|provider| provider.key_variables.contains(&name));
    is_proxy(name)
        || match options.agent.as_deref() {
            None => false,
            Some(BUILTIN) if is_key && key.is_some() => key == Some(value.trim()),
            // The provider could not be reached to find out which.
            Some(BUILTIN) if is_key => PROVIDERS
                .iter()
                .any(|it| options.provider.as_deref() == Some(it.id) && it.key_variables.contains(&name)),
            Some(BUILTIN) => {
                PROVIDERS.iter().any(|it| it.base_variable == Some(name) || it.other_variables.contains(&name))
            }
            // Its own settings may name any variable for its key, so it gets what `run` would give it.
            Some(_) => !name.starts_with("TABHAND_"),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_agent_needs_is_kept_and_no_key_in_the_plain() {
        let env = [
            ("PATH", "/bin"),
            ("https_proxy", "http://ada:pass@proxy"),
            ("TABHAND_API_KEY", "used"),
            ("ANTHROPIC_API_KEY", "other"),
            ("CODEX_HOME", "/codex"),
            ("COMPANY_TOKEN", "any"),
        ];
        let secret = |agent: &str| {
            let options = ChatOptions { agent: Some(agent.into()), ..ChatOptions::default() };
            let kept =
                env.iter().filter(|(name, value)| !is_plain(name) && is_needed(name, value, &options, Some("used")));
            kept.map(|(name, _)| *name).collect::<Vec<_>>()
        };
        assert_eq!(env.iter().filter(|(name, _)| is_plain(name)).collect::<Vec<_>>(), [&("PATH", "/bin")]);
        assert_eq!(secret(BUILTIN), ["https_proxy", "TABHAND_API_KEY"]);
        assert_eq!(secret("codex"), ["https_proxy", "ANTHROPIC_API_KEY", "CODEX_HOME", "COMPANY_TOKEN"]);
    }
}
