//! Everything that the daemon says without being asked.

use std::time::Duration;

/// The longest that the daemon stays silent on a connection.
pub const HEARTBEAT: Duration = Duration::from_secs(5);

wire! {
    #[serde(tag = "type", content = "data", rename_all = "snake_case")]
    pub enum Event {
        /// The daemon is alive.
        Heartbeat,
        /// The daemon is about to exit.
        ShuttingDown,

        /// The user pressed Stop.
        UserInterrupt { session: String },
        /// The user allowed a stopped session to go on.
        UserResumed { session: String },
        SessionOpened { session: String },
        SessionClosed { session: String },

        /// How far a session's `extract` or `script` has come, in rows or steps.
        Progress { session: String, done: u32 },

        /// Streamed by `chat.watch`.
        Chat(crate::chat::ChatUpdate),
        /// Streamed by `chat.watch_tab`: a JPEG in base64, and the id of its tab.
        Picture { jpeg: std::sync::Arc<str>, tab: Option<String> },

        BrowserConnected { id: String, label: String },
        BrowserDisconnected { id: String, label: String },
    }
}
