//! What the daemon and the extension say to each other, through the native host or a paired WebSocket.
//!
//! Each message is one JSON text. `type` comes first, so that a large `data` is parsed in one pass.
//! Either side ignores a message that it does not know.

mod calls;

pub use calls::*;
use serde_json::Value;

use crate::Peer;

/// Follows from the public key in the extension's manifest.
pub const EXTENSION_ID: &str = "admbhigkjoccejljfkodnbhlckdicbmg";

pub const NATIVE_HOST_NAME: &str = "dev.tabhand.host";

/// The line that the native host sends on the daemon's socket in place of `daemon.hello`.
pub const NATIVE_HOST_GREETING: &str = r#"{"relay":1}"#;

/// A longer message travels as chunks. Escaping at most doubles one, which stays under Chrome's 1 MB.
pub const CHUNK_BYTES: usize = 256 << 10;

/// The longest message, once its chunks are joined.
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;

/// Chrome's id for a tab. It lasts until the browser exits.
pub type ChromeTab = i32;

wire! {
    #[serde(tag = "type", content = "data", rename_all = "snake_case")]
    pub enum ToExtension {
        /// From the native host: it has reached the daemon, which now expects `hello`.
        DaemonUp,
        /// From the native host: no daemon runs.
        DaemonDown {
            /// Why it could not be started, after `wake`.
            failure: Option<String>,
        },
        /// Answers `challenge` with SHA-256(SHA-256(secret) + nonce), all in hex, for each secret that would be
        /// admitted. So the extension never obeys, or tells its token to, another program that has taken the port.
        Proof { digests: Vec<String> },
        /// The credential is good. `token` replaces a one-use code.
        Admitted { token: Option<String> },
        /// The daemon serves nothing on this link after it.
        Denied { reason: Denial, daemon: Peer },
        Welcome { daemon: Peer },
        Ping,
        Chunk(Chunk),
        /// The extension may send one more chunk.
        ChunkReceived,

        Cdp { id: u64, tab: ChromeTab, child: Option<String>, method: String, params: Value, kind: CommandKind },
        Call { id: u64, call: RelayCall },
        Ask(Prompt),
        Withdraw { prompt: u64 },

        /// One frame of the daemon's ordinary protocol, for the panel.
        ChannelFrame { channel: u32, frame: String },
        ChannelClosed { channel: u32 },
    }

    #[serde(tag = "type", content = "data", rename_all = "snake_case")]
    pub enum FromExtension {
        /// To the native host: start the daemon.
        Wake,
        /// The first message on a WebSocket.
        Challenge { browser: String, nonce: String },
        /// The second: a one-use code, or a device's token.
        Authenticate { secret: String },
        Hello(BrowserHello),
        Pong,
        Chunk(Chunk),

        Done { id: u64, result: Value },
        Failed { id: u64, message: String },
        CdpEvent { tab: ChromeTab, child: Option<String>, method: String, params: Value },
        Detached { tab: ChromeTab },
        TabClosed { tab: ChromeTab },
        Popup { tab: ChromeTab, opener: ChromeTab },
        DownloadStarted { id: i32, session: String, url: String, name: String },
        DownloadFinished { id: i32, path: String },
        DownloadFailed { id: i32, reason: String },

        /// The user pressed Stop, or allowed the session again. It overtakes everything that waits to be sent.
        Stopped { session: String, stopped: bool },
        Answer { prompt: u64, accepted: bool },
        Labelled { label: String },

        /// The first frame opens the channel.
        ChannelFrame { channel: u32, frame: String },
        ChannelClosed { channel: u32 },
    }

    /// What becomes of a DevTools command when the debugger comes off a tab and is put back.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum CommandKind {
        /// Its effect ends with the debugger, so the latest of its kind is sent again on each return.
        SetUp,
        /// It answers an event, so it is no work of the session's, and means nothing to a later debugger.
        Reply,
        /// It is sent again if its answer was lost.
        Repeatable,
        /// It is never sent twice. A lost answer counts as given, since the page is asked what arrived.
        Input,
        /// It is never sent twice, and fails if its answer was lost.
        Once,
    }

    /// A piece of one message's JSON text.
    pub struct Chunk {
        pub text: String,
        pub last: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Denial {
        /// Wrong, used, expired or revoked.
        Credential,
        Version,
        /// Another running browser has this id, as a copied profile does.
        DuplicateId,
    }

    pub struct BrowserHello {
        pub extension: Peer,
        /// Stays the same for one profile.
        pub id: String,
        /// Changes when the browser or the extension restarts, but not when only the worker does.
        pub run: String,
        pub label: String,
        /// Such as `Chromium 140`.
        pub product: String,
        /// It was installed from a store, and not loaded from a folder.
        #[serde(default)]
        pub from_store: bool,
        /// The tabs that the extension believes sessions to hold.
        pub held: Vec<HeldTab>,
        /// The sessions that the user has stopped.
        pub stopped: Vec<String>,
    }

    pub struct HeldTab {
        pub tab: ChromeTab,
        /// The tab that opened it, if it is a popup.
        pub opener: Option<ChromeTab>,
    }

    /// A question to the user, shown until it is answered or withdrawn.
    pub struct Prompt {
        pub id: u64,
        pub kind: PromptKind,
        pub session: String,
        pub tab: ChromeTab,
        /// The agent's own words.
        pub message: Option<String>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum PromptKind {
        Borrow,
        Help,
    }
}

impl ToExtension {
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("messages have only string keys")
    }
}
