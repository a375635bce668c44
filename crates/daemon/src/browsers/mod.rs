//! Which browser a session gets.

mod pool;

use std::sync::Arc;

use tabhand_browser::HostLink;
use tabhand_browser::chromium::without_secrets;
use tabhand_browser::relay::Desk;
use tabhand_protocol::{Caller, Result, SessionSpec};

pub use self::pool::Source;
use self::pool::{Pool, PoolLease};
use crate::{Daemon, Home};

const LAUNCH: &str = "launch";
const USER: &str = "user";

pub struct Browsers {
    home: Home,
    pub pool: Pool,
}

pub struct Opened {
    pub host: HostLink,
    /// With the browser spelled out, so that the default cannot change under the session.
    pub spec: SessionSpec,
    pub lease: Lease,
}

/// What a session holds of its browser, beside the engine.
pub enum Lease {
    Pooled(PoolLease),
    User(Arc<Desk>),
}

impl Browsers {
    pub fn new(home: Home) -> Result<Self> {
        Ok(Self { pool: Pool::new(home.clone())?, home })
    }

    pub async fn open(
        &self,
        daemon: &Arc<Daemon>,
        session: &str,
        mut spec: SessionSpec,
        caller: &Caller,
    ) -> Result<Opened> {
        let browser = spec.browser.clone().unwrap_or_else(|| self.default_for(&spec).to_owned());
        let source = match browser.as_str() {
            LAUNCH => Source::launched(&spec, caller)?,
            address if is_address(address) => Source::remote(address, &spec)?,
            name => return daemon.user_browsers.open(name, session, spec).await,
        };
        let (host, lease) = self.pool.open(source).await?;
        spec.browser = Some(browser);
        Ok(Opened { host, spec, lease: Lease::Pooled(lease) })
    }

    /// `--headed` and `--profile` only make sense for a browser that we launch.
    fn default_for(&self, spec: &SessionSpec) -> &'static str {
        let set_up = self.home.path("setup.json").exists();
        if set_up && !spec.headed && spec.profile.is_none() { USER } else { LAUNCH }
    }
}

impl Lease {
    pub fn desk(&self) -> Option<&Arc<Desk>> {
        if let Self::User(desk) = self { Some(desk) } else { None }
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Self::Pooled(lease) => lease.is_alive(),
            Self::User(desk) => !desk.browser.has_ended(),
        }
    }

    /// Whether `--browser selector` means this browser, by another name than the session was opened with.
    fn answers_to(&self, selector: &str) -> bool {
        match self {
            Self::Pooled(_) => false,
            Self::User(desk) => desk.browser.answers_to(selector),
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
        } else if wanted.headed && !actual.headed {
            Some("without --headed".to_owned())
        } else {
            (wanted.window && !actual.window).then(|| "without --window".to_owned())
        }
    }
}

fn is_address(browser: &str) -> bool {
    browser.contains("://")
}

pub fn display_name(spec: &SessionSpec) -> String {
    let browser = spec.browser.as_deref().unwrap_or(LAUNCH);
    if is_address(browser) { without_secrets(browser) } else { browser.to_owned() }
}
