//! What a request carries beside its parameters.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

/// Under the 30 s after which many agent harnesses kill a command, so that the agent reads our error.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(25);

/// Keeps deadline arithmetic far from overflow.
pub const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

pub const DEFAULT_SESSION: &str = "default";

wire! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Context {
        pub session: SessionSpec,
        /// How long a tool call may take, its wait in the queue included.
        pub timeout_ms: Option<u64>,
        pub caller: Caller,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mcp_folders: Option<Box<McpFolders>>,
        /// The methods that the user allowed an MCP client, beside the usual ones.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub mcp_allowed: Vec<String>,
    }

    /// Where an MCP client may use files, beside its working folder.
    #[derive(Default)]
    #[serde(default)]
    pub struct McpFolders {
        /// By the user, with `--folder`.
        pub named: Vec<PathBuf>,
        /// The client's own. Like its working folder, each counts only if it can be a project's.
        pub roots: Vec<PathBuf>,
    }

    /// The session to use, and how to make it if it does not exist. A live session refuses a spec that contradicts it.
    #[serde(default)]
    pub struct SessionSpec {
        pub name: String,
        /// `launch`, `user`, a browser's label or id, or a `ws://` address.
        pub browser: Option<String>,
        /// Show the launched browser.
        pub headed: bool,
        /// The launched browser's profile, which keeps logins.
        pub profile: Option<String>,
        /// The proxy of the launched browser, such as `http://proxy.example:3128`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub proxy: Option<String>,
        /// Work in a window of its own in the user's browser.
        pub window: bool,
        /// The only sites that it may visit. A conversation takes them from its options instead.
        pub sites: Option<Vec<String>>,
    }

    /// The client's surroundings. The daemon's own are an accident of who started it.
    #[derive(Default)]
    #[serde(default)]
    pub struct Caller {
        /// Where relative paths start.
        pub cwd: Option<PathBuf>,
        /// `PATH`, `TABHAND_*` and the display; for a task, the whole environment. Never stored.
        pub env: BTreeMap<String, String>,
    }
}

impl Context {
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout_ms.map(|ms| Duration::from_millis(ms).min(MAX_TIMEOUT))
    }
}

impl SessionSpec {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), browser: None, headed: false, profile: None, proxy: None, window: false, sites: None }
    }
}

impl Default for SessionSpec {
    fn default() -> Self {
        Self::named(DEFAULT_SESSION)
    }
}

impl Caller {
    /// An empty variable counts as unset.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }
}

/// Whether a launched browser takes this variable from the caller, not from the daemon.
pub fn is_browser_variable(name: &str) -> bool {
    const DESKTOP: &[&str] = &["PATH", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "LANG", "TZ"];
    const PROXY: &[&str] = &["http_proxy", "https_proxy", "all_proxy", "no_proxy"];
    DESKTOP.iter().chain(PROXY).any(|known| known.eq_ignore_ascii_case(name))
}
