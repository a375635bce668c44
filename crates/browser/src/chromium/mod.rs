//! A browser reached through its own DevTools protocol: one that we launch, or one at a WebSocket address.

mod connection;
mod find;
mod flags;
mod host;
mod pipe;
mod popups;
mod process;
mod strays;
mod targets;
mod websocket;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabhand_protocol::{Error, ErrorCode, Result};

use self::connection::Connection;
pub use self::find::{confined_folder, find_browser};
pub use self::flags::proxy_flags;
use self::process::Process;
pub use self::process::remove_scratch;
pub use self::websocket::without_secrets;
use crate::{CdpError, HostLink};

const VIEWPORT: (u32, u32) = (1280, 800);

/// Long enough for a profile's cookies to reach the disk.
const EXIT_GRACE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone)]
pub struct Launch {
    pub executable: PathBuf,
    pub headed: bool,
    /// A profile to keep. Without one, each session gets a context that leaves nothing behind.
    pub profile: Option<PathBuf>,
    /// A new folder for this browser's passing files. It is removed when the browser ends.
    pub scratch: PathBuf,
    pub extra_flags: Vec<String>,
    /// Set on top of our own environment.
    pub env: BTreeMap<String, String>,
}

/// Dropping it ends a launched browser, and disconnects from any other.
pub struct Browser {
    connection: Arc<Connection>,
    process: Option<Process>,
    /// Sessions share the browser's own profile instead of getting a context each.
    shared_profile: bool,
    scratch: PathBuf,
}

impl Browser {
    pub async fn launch(launch: Launch) -> Result<Self> {
        let (connection, outgoing) = Connection::new();
        let shared_profile = launch.profile.is_some();
        let scratch = launch.scratch.clone();
        let (process, pipes) = Process::spawn(launch).await?;
        pipe::carry(pipes, Arc::clone(&connection), outgoing);
        let browser = Self { connection, process: Some(process), shared_profile, scratch };
        browser.watch_targets().await
    }

    /// With `shared_profile`, sessions see the logins that the browser already has.
    pub async fn connect(address: &str, shared_profile: bool, scratch: PathBuf) -> Result<Self> {
        let (connection, outgoing) = Connection::new();
        websocket::carry(address, Arc::clone(&connection), outgoing).await?;
        Self { connection, process: None, shared_profile, scratch }.watch_targets().await
    }

    async fn watch_targets(self) -> Result<Self> {
        let params = json!({"discover": true, "filter": [{"type": "page"}]});
        match (self.connection.send(None, "Target.setDiscoverTargets", params).await, &self.process) {
            (Ok(_), _) => Ok(self),
            (Err(_), Some(process)) => Err(process.failure_to_start().await),
            (Err(cause), None) => {
                Err(Error::new(ErrorCode::BrowserUnavailable, format!("the endpoint refused: {cause}")).with_hint(
                    "Give the address of the browser, not of a page: webSocketDebuggerUrl in /json/version.",
                ))
            }
        }
    }

    /// One session's part of this browser.
    pub async fn open_host(&self) -> Result<HostLink> {
        host::ChromiumHost::open(self).await
    }

    /// Says where the downloads of a shared profile go that no session started. It must be on the scratch folder's disk.
    pub fn keep_other_downloads_in(&self, folder: PathBuf) {
        self.connection.targets().strays = self.shared_profile.then(|| strays::Strays::new(self.downloads(), folder));
    }

    pub fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    /// Returns once a launched browser has exited.
    pub async fn close(&self) {
        if let Some(process) = &self.process {
            if self.shared_profile {
                drop(self.connection.send(None, "Browser.close", json!({})));
                let _ = tokio::time::timeout(EXIT_GRACE, process.ended()).await;
            }
            process.kill();
            process.ended().await;
        }
        self.connection.end("the browser was closed");
    }

    fn downloads(&self) -> PathBuf {
        self.scratch.join("downloads")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.connection.end("the browser was closed");
        if self.process.is_none() {
            remove_scratch(&self.scratch);
        }
    }
}

fn scratch_profile(scratch: &Path) -> PathBuf {
    scratch.join("profile")
}

fn failed(what: &'static str) -> impl Fn(CdpError) -> Error {
    move |cause| match cause {
        CdpError::Refused(why) => {
            Error::new(ErrorCode::BrowserUnavailable, format!("the browser would not {what}: {why}"))
        }
        CdpError::Lost(why) => Error::new(ErrorCode::PageGone, format!("the page is gone: {why}")),
    }
}
