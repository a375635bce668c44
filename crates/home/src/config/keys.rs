//! What can be configured. No key grants a right: tools, sites and folders are set only through the daemon.

use tabhand_protocol::chat::ChatOptions;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::value::Kind;

#[derive(Debug, PartialEq)]
pub struct Key {
    pub name: &'static str,
    /// It goes before the file.
    pub variable: &'static str,
    pub(super) kind: Kind,
    /// What holds when it is not set, in words if it is no single value.
    pub default: &'static str,
}

macro_rules! keys {
    ($($constant:ident: $name:literal, $kind:ident, $default:literal;)+) => {
        $(pub static $constant: Key = Key {
            name: $name,
            variable: concat!("TABHAND_", stringify!($constant)),
            kind: Kind::$kind,
            default: $default,
        };)+
        pub static ALL: &[&Key] = &[$(&$constant,)+];
    };
}

keys! {
    BROWSER: "browser", Name, "launch, or user after setup";
    HEADED: "headed", Switch, "false";
    PROFILE: "profile", Profile, "none";
    WINDOW: "window", Switch, "false";
    TIMEOUT: "timeout", Time, "25s";
    CHROME: "chrome", Program, "the first browser found";
    CHROME_ARGS: "chrome_args", Flags, "none";
    AGENT: "agent", Name, "the first that is ready";
    PROVIDER: "provider", Name, "the first that is ready";
    BASE_URL: "base_url", Address, "the provider's own";
    MODEL: "model", Name, "the agent's own";
    EFFORT: "effort", Name, "the model's own";
    SERVICE_TIER: "service_tier", Name, "the agent's own";
    FFMPEG: "ffmpeg", Program, "the first found";
    NOTIFY: "notify", Switch, "true";
    KEYCHAIN: "keychain", Switch, "true";
    LOG: "log", Level, "info";
    IDLE_SECONDS: "idle_seconds", Count, "3600";
}

type Field = fn(&mut ChatOptions) -> &mut Option<String>;

/// The options of a conversation that say who answers it.
/// Each belongs to the agent and provider before it: choosing another of those discards it.
pub const ANSWERER: &[(&Key, Field)] = &[
    (&AGENT, |options| &mut options.agent),
    (&PROVIDER, |options| &mut options.provider),
    (&BASE_URL, |options| &mut options.base_url),
    (&MODEL, |options| &mut options.model),
    (&EFFORT, |options| &mut options.effort),
    (&SERVICE_TIER, |options| &mut options.service_tier),
];

/// People will look for these here, but they are kept where only a request to the daemon changes them.
const SAVED_ELSEWHERE: [&str; 7] =
    ["tools", "sites", "folders", "permission", "allow_eval", "allow_keyboard", "max_steps"];

impl Key {
    pub fn named(name: &str) -> Result<&'static Self> {
        ALL.iter().copied().find(|key| key.name == name).ok_or_else(|| no_such_setting(name))
    }
}

fn no_such_setting(unknown: &str) -> Error {
    let error = Error::new(ErrorCode::Usage, format!("there is no setting named `{unknown}`"));
    let plain = unknown.to_lowercase().replace('-', "_");
    let plain = plain.trim_start_matches("tabhand_");
    let likeness = |key: &&&Key| strsim::jaro_winkler(plain, key.name);
    match ALL.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|key| likeness(key) > 0.85) {
        _ if SAVED_ELSEWHERE.contains(&plain) => error.with_remedy(Remedy::SetRights),
        _ if plain == "key" || plain.ends_with("_key") || plain.ends_with("token") => error
            .with_hint("Keys are kept encrypted, and not in this file.")
            .and_remedy(Remedy::StoreKey { provider: None }),
        Some(key) => error.with_hint(format!("Did you mean `{}`?", key.name)),
        None => error
            .with_hint(format!("The settings are {}.", ALL.iter().map(|key| key.name).collect::<Vec<_>>().join(", "))),
    }
}
