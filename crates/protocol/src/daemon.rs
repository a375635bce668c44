//! Methods about the daemon and the connection to it.

use std::path::PathBuf;

use crate::{Compatibility, Peer, RequestId, Version};

methods! {
    pub enum DaemonCall {
        "daemon.hello": PassiveRead, Hello => Welcome;
        "daemon.status": PassiveRead, GetStatus => Status;
        "daemon.subscribe": PassiveRead, Subscribe => ();
        "daemon.cancel": Control, CancelRequest => ();
        "daemon.stop": Control, StopDaemon => ();
    }
}

wire! {
    /// The first request of every connection. Later ones may be sent before it is answered.
    pub struct Hello {
        pub client: Peer,
        #[serde(default)]
        pub role: Role,
        /// A conversation's token, which fixes the session and tools whatever the role.
        pub token: Option<String>,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Role {
        #[default]
        Owner,
        /// Tools only, in sessions of its own that end with the connection.
        Mcp,
    }

    pub struct Welcome {
        pub daemon: Peer,
        /// After `reject`, only `daemon.status` and `daemon.stop` are served.
        pub compatibility: Compatibility,
        pub pid: u32,
        /// The tool methods that this connection may call. Absent when it may call all.
        pub tools: Option<Vec<String>>,
    }

    pub struct Status {
        /// Null when none is running.
        pub daemon: Option<DaemonInfo>,
        pub sessions: Vec<SessionInfo>,
    }

    /// Also the content of the discovery file, `daemon.json`.
    pub struct DaemonInfo {
        pub pid: u32,
        pub version: Version,
        pub socket: PathBuf,
        /// RFC 3339.
        pub started: String,
    }

    pub struct SessionInfo {
        pub name: String,
        /// `launch`, `user`, a browser's label or id, or a `ws://` address without its query.
        pub browser: String,
        /// A call is running.
        pub busy: bool,
        /// The user pressed Stop, and has not allowed it again.
        pub stopped: bool,
    }
}

params! {
    /// Describe the daemon and its sessions.
    pub struct GetStatus {}

    /// Send this connection the events of the whole daemon from now on.
    pub struct Subscribe {}

    /// Cancel a request of this connection. It is still answered, with an error.
    pub struct CancelRequest {
        pub id: RequestId,
    }

    /// Close every session and exit.
    pub struct StopDaemon {
        /// Refuse if a session is open or work is running.
        #[serde(default)]
        pub if_idle: bool,
    }
}

impl Hello {
    pub fn new(role: Role, token: Option<String>) -> Self {
        Self { client: Peer::current(), role, token }
    }
}
