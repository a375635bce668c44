//! The user's own browsers: how their extensions connect, and which one a session gets.

mod channels;
mod devices;
mod files;
mod methods;
mod pairing;
mod registry;
mod serve;
mod wire;

use std::sync::Arc;

use tabhand_browser::relay::{Desk, UserBrowser};
use tabhand_protocol::{Error, ErrorCode, Result, SessionSpec};

pub use self::files::{HostPresence, extension_folder, setup_record, unpack_extension};
pub(crate) use self::methods::answer;
use self::pairing::Pairing;
use self::registry::Registry;
pub(crate) use self::serve::serve_socket;
use crate::browsers::{Lease, Opened};
use crate::{Daemon, Home};

pub(crate) struct UserBrowsers {
    registry: Registry,
    pairing: Pairing,
}

pub(crate) fn check_spec(spec: &SessionSpec) -> Result<()> {
    if spec.headed || spec.profile.is_some() {
        let message = "--headed and --profile are for a browser that Tabhand launches";
        return Err(Error::new(ErrorCode::Usage, message).with_hint("Leave them out, or use --browser launch."));
    }
    Ok(())
}

impl UserBrowsers {
    pub fn new(home: &Home) -> Self {
        files::upgrade_extension(home.root());
        Self { registry: Registry::new(home.root().to_owned()), pairing: Pairing::load(home) }
    }

    /// Opens the port again if a browser is paired.
    pub async fn start(&self, daemon: &Arc<Daemon>) {
        if let Err(error) = self.pairing.resume(daemon).await {
            tracing::warn!(%error, "paired browsers cannot connect");
        }
    }

    /// Gives a session its part of the browser that `name` means.
    pub async fn open(&self, name: &str, session: &str, spec: SessionSpec) -> Result<Opened> {
        check_spec(&spec)?;
        let browser = self.find(name).await?;
        let (desk, host) = Desk::open(&browser, session, spec.window);
        // By id, so that the session comes back in this browser whatever else connects or is renamed.
        Ok(Opened { host, spec: SessionSpec { browser: Some(browser.id.clone()), ..spec }, lease: Lease::User(desk) })
    }

    pub fn any_connected(&self) -> bool {
        !self.registry.connected().is_empty()
    }

    async fn settle(&self) {
        self.registry.settle(&self.pairing.device_ids()).await;
    }

    pub async fn find(&self, name: &str) -> Result<Arc<UserBrowser>> {
        self.settle().await;
        self.registry.find(name).await
    }
}
