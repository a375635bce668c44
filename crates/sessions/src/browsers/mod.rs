//! Which browser a session gets.

mod grid;
mod pool;

use std::sync::Arc;

use tabhand_browser::HostLink;
use tabhand_browser::chromium::without_secrets;
use tabhand_browser::relay::UserHost;
use tabhand_home::Home;
use tabhand_home::config::{Config, keys};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Caller, Error, ErrorCode, Result, SessionSpec};

pub use self::grid::{GridSession, is_grid};
pub use self::pool::Source;
use self::pool::{Pool, PoolLease};
use crate::user_browsers::UserBrowsers;

const LAUNCH: &str = "launch";
const USER: &str = "user";

pub struct Browsers {
    home: Home,
    pub pool: Pool,
    pub user: UserBrowsers,
}

pub struct Opened {
    pub host: HostLink,
    /// With the browser spelled out, so that the default cannot change under the session.
    pub spec: SessionSpec,
    pub lease: Lease,
}

/// What a session holds of its browser, beside the engine.
pub enum Lease {
    Pooled { lease: PoolLease, _grid: Option<GridSession> },
    User(Arc<UserHost>),
}

impl Browsers {
    pub fn new(home: Home) -> Result<Self> {
        Ok(Self { pool: Pool::new(home.clone())?, user: UserBrowsers::new(&home), home })
    }

    /// `spec` has been through `complete`, now or when the session first opened.
    pub async fn open(&self, session: &str, spec: SessionSpec, caller: &Caller) -> Result<Opened> {
        let mut grid = None;
        let source = match spec.browser.clone().as_deref().unwrap_or(LAUNCH) {
            LAUNCH => Source::launched(&spec, caller, &Config::load(&self.home, caller)?)?,
            address if is_grid(address) => Source::remote(&grid.insert(GridSession::start(address).await?).cdp, &spec)?,
            address if is_address(address) => Source::remote(address, &spec)?,
            USER => return self.open_users(USER, session, spec).await,
            label => {
                let config = Config::load(&self.home, &Caller::default())?;
                let is_configured = config.text(&keys::BROWSER)?.is_some_and(|configured| configured == label);
                let opened = self.open_users(label, session, spec).await;
                return opened.map_err(|error| if is_configured { config.blame(&keys::BROWSER, error) } else { error });
            }
        };
        let (host, lease) = self.pool.open(source).await?;
        Ok(Opened { host, spec, lease: Lease::Pooled { lease, _grid: grid } })
    }

    /// Gives a session its part of the user's browser that `name` means.
    async fn open_users(&self, name: &str, session: &str, spec: SessionSpec) -> Result<Opened> {
        check_users_spec(&spec)?;
        let browser = self.user.find(name).await?;
        let (user_host, host) = UserHost::open(&browser, session, spec.window);
        // By id, so that the session comes back in this browser whatever else connects or is renamed.
        Ok(Opened {
            host,
            spec: SessionSpec { browser: Some(browser.id.clone()), ..spec },
            lease: Lease::User(user_host),
        })
    }

    /// Fills what a new session's request left open from the settings, each of which is for one kind of browser.
    pub fn complete(&self, mut spec: SessionSpec, caller: &Caller) -> Result<SessionSpec> {
        let config = Config::load(&self.home, caller)?;
        let browser = match (spec.browser.take(), config.text(&keys::BROWSER)?) {
            (Some(named), _) => named,
            (None, Some(address)) if is_address(&address) && !spec.headed && spec.proxy.is_none() => address,
            _ if needs_launch(&spec) => LAUNCH.to_owned(),
            (None, Some(usual)) if !(spec.window && usual == LAUNCH) => usual,
            (None, _) => default_browser(&self.home).to_owned(),
        };
        if browser == LAUNCH {
            spec.headed |= config.switch(&keys::HEADED)?.unwrap_or_default();
            // An empty name asks for no profile.
            if spec.profile.is_none() && !caller.env.contains_key(keys::PROFILE.variable) {
                spec.profile = config.text(&keys::PROFILE)?;
            }
        } else if !is_address(&browser) {
            spec.window |= config.switch(&keys::WINDOW)?.unwrap_or_default();
        }
        Ok(SessionSpec { browser: Some(browser), ..spec })
    }

    /// Refuses a completed spec that no session could be opened with. It starts nothing.
    pub fn check_spec(&self, spec: &SessionSpec, caller: &Caller) -> Result<()> {
        match spec.browser.as_deref().unwrap_or(LAUNCH) {
            LAUNCH => Source::launched(spec, caller, &Config::load(&self.home, caller)?).map(drop),
            address if is_address(address) => Source::remote(address, spec).map(drop),
            _ => check_users_spec(spec),
        }
    }

    /// Also refuses a browser of the user's that is not connected now.
    pub async fn check_reachable(&self, spec: &SessionSpec, caller: &Caller) -> Result<()> {
        self.check_spec(spec, caller)?;
        match spec.browser.as_deref().filter(|name| *name != LAUNCH && !is_address(name)) {
            Some(name) => self.user.find(name).await.map(drop),
            None => Ok(()),
        }
    }
}

pub fn default_browser(home: &Home) -> &'static str {
    if tabhand_home::extension::setup_record(home.root()).exists() { USER } else { LAUNCH }
}

impl Lease {
    pub fn user_host(&self) -> Option<&Arc<UserHost>> {
        if let Self::User(user_host) = self { Some(user_host) } else { None }
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Self::Pooled { lease, .. } => lease.is_alive(),
            Self::User(user_host) => !user_host.browser.has_ended(),
        }
    }

    /// Whether `--browser selector` means this browser, by another name than the session was opened with.
    fn answers_to(&self, selector: &str) -> bool {
        match self {
            Self::Pooled { .. } => false,
            Self::User(user_host) => user_host.browser.answers_to(selector),
        }
    }

    /// How a session opened as `actual` differs from what a request asks for, completing "it is open …".
    pub fn contradiction(&self, actual: &SessionSpec, wanted: &SessionSpec) -> Option<String> {
        let other_browser = |selector: &String| wanted.browser != actual.browser && !self.answers_to(selector);
        if wanted.browser.as_ref().is_some_and(other_browser) {
            Some(format!("with --browser {}", display_name(actual)))
        } else if wanted.profile.is_some() && wanted.profile != actual.profile {
            Some(
                actual.profile.as_ref().map_or("without a profile".to_owned(), |name| format!("with --profile {name}")),
            )
        } else if wanted.proxy.is_some() && wanted.proxy != actual.proxy {
            Some(actual.proxy.as_ref().map_or("without a proxy".to_owned(), |proxy| format!("with --proxy {proxy}")))
        } else if wanted.headed && !actual.headed {
            Some("without --headed".to_owned())
        } else {
            (wanted.window && !actual.window).then(|| "without --window".to_owned())
        }
    }
}

/// Whether the browser of a completed spec is one that the user may be signed in to sites with.
pub fn has_logins(spec: &SessionSpec) -> bool {
    spec.profile.is_some() || spec.browser.as_deref().is_some_and(|name| name != LAUNCH && !is_address(name))
}

fn is_address(browser: &str) -> bool {
    browser.contains("://")
}

pub fn display_name(spec: &SessionSpec) -> String {
    shown_browser(spec.browser.as_deref().unwrap_or(LAUNCH))
}

/// An address may hold a token.
pub fn shown_browser(browser: &str) -> String {
    if is_address(browser) { without_secrets(browser) } else { browser.to_owned() }
}

/// Whether it asks for what only a browser that we launch can give.
fn needs_launch(spec: &SessionSpec) -> bool {
    spec.headed || spec.profile.is_some() || spec.proxy.is_some()
}

fn check_users_spec(spec: &SessionSpec) -> Result<()> {
    if needs_launch(spec) {
        let message = "--headed, --profile and --proxy are for a browser that Tabhand launches";
        return Err(Error::new(ErrorCode::Usage, message)
            .with_hint("Leave them out, or pick a launched browser.")
            .and_remedy(Remedy::flag("--browser launch")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fresh_context_has_no_logins() {
        for (browser, profile, expected) in [
            (LAUNCH, None, false),
            (LAUNCH, Some("work"), true),
            ("ws://127.0.0.1:9222/a", None, false),
            ("ws://127.0.0.1:9222/a", Some("default"), true),
            (USER, None, true),
            ("laptop", None, true),
        ] {
            let browser = Some(browser.to_owned());
            let profile = profile.map(str::to_owned);
            let spec = SessionSpec { browser, profile, ..SessionSpec::default() };
            assert_eq!(has_logins(&spec), expected, "{spec:?}");
        }
    }
}
