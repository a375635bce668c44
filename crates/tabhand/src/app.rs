//! What every command is given.

use std::collections::BTreeMap;

use tabhand_home::Home;
use tabhand_home::config::Key;
use tabhand_protocol::daemon::Role;
use tabhand_protocol::{Caller, Context, DEFAULT_SESSION, Method, Result, SessionSpec, is_browser_variable};

use crate::cli::Options;
use crate::client::Client;
use crate::output::Output;

/// Only the requests that need these carry them, and the daemon never inherits them.
pub const SECRET_VARIABLES: [&str; 2] = ["TABHAND_API_KEY", "TABHAND_TOKEN"];

#[derive(Clone)]
pub struct App {
    pub options: Options,
    pub out: Output,
    pub home: Home,
}

impl App {
    pub fn new(options: Options, out: Output) -> Result<Self> {
        Ok(Self { options, out, home: Home::from_env()? })
    }

    /// Connects, starting the daemon if need be.
    pub fn connect(&self) -> Result<Client> {
        Client::connect_or_start(&self.home, Role::Owner)
    }

    /// One call on a connection of its own.
    pub fn call<M: Method>(&self, params: &M) -> Result<M::Output> {
        self.connect()?.call(params, self.context())
    }

    /// With only the variables that finding and launching a browser need.
    pub fn context(&self) -> Context {
        self.context_with(|name| {
            (name.starts_with("TABHAND_") && !SECRET_VARIABLES.contains(&name)) || is_browser_variable(name)
        })
    }

    /// With the variables that `wanted` picks.
    pub fn context_with(&self, wanted: impl Fn(&str) -> bool) -> Context {
        let given = |value: &Option<String>| value.clone().filter(|value| !value.is_empty());
        let Options { session, browser, headed, profile, proxy, window, sites, timeout, .. } = &self.options;
        let name = given(session).unwrap_or_else(|| DEFAULT_SESSION.to_owned());
        // The daemon lets a variable go before the config file, which is how `--headed=false` does.
        let mut env = variables(wanted);
        let flags = self.options.typed_settings();
        env.extend(flags.filter_map(|(name, value)| Some((Key::named(name).ok()?.variable.to_owned(), value))));
        Context {
            session: SessionSpec {
                name,
                browser: given(browser),
                headed: headed.unwrap_or_default(),
                profile: given(profile),
                proxy: given(proxy),
                window: window.unwrap_or_default(),
                sites: sites.clone(),
            },
            timeout_ms: timeout.map(|timeout| timeout.as_millis() as u64),
            caller: Caller { cwd: std::env::current_dir().ok().filter(|cwd| cwd.to_str().is_some()), env },
            ..Context::default()
        }
    }
}

fn variables(wanted: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
    let readable =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    // Windows ignores the case of names, and spells this one `Path`.
    let named = readable.map(|(name, value)| (if cfg!(windows) { name.to_uppercase() } else { name }, value));
    named.filter(|(name, _)| wanted(name)).collect()
}
