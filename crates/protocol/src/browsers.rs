//! Methods about the browsers that the daemon can reach.

use crate::Version;

/// What to do when the extension's access to sites is withheld.
pub const GRANT_ACCESS: &str = "In chrome://extensions, open Tabhand's details and set Site access to On all sites.";

methods! {
    pub enum BrowsersCall {
        "browsers.list": PassiveRead, ListBrowsers => BrowserList;
        "browsers.label": Control, LabelBrowser => BrowserInfo;
        "browsers.ping": PassiveRead, PingBrowser => RoundTrip;
        "pair.start": Control, StartPairing => PairingLink;
        "pair.list": PassiveRead, ListDevices => DeviceList;
        "pair.revoke": Control, RevokeDevice => Device;
    }
}

params! {
    /// List the connected browsers.
    pub struct ListBrowsers {}

    /// Rename one of the user's browsers.
    pub struct LabelBrowser {
        /// Its id or present label, or `user` when there is only one.
        pub browser: String,
        pub label: String,
    }

    /// Make a round trip to the extension in one of the user's browsers.
    pub struct PingBrowser {
        pub browser: String,
    }

    /// Listen on loopback, and make a one-use link for the extension.
    pub struct StartPairing {
        /// The port to listen on. By default the one used before, or else a free one.
        pub port: Option<u16>,
        /// The address at which the browser reaches that port, through a tunnel or a TLS proxy.
        pub url: Option<String>,
    }

    /// List the paired browsers.
    pub struct ListDevices {}

    /// Disconnect a paired browser, and refuse its token from now on.
    pub struct RevokeDevice {
        pub id: String,
    }
}

wire! {
    pub struct BrowserList {
        pub browsers: Vec<BrowserInfo>,
        /// Extensions that tried to connect and were turned away, and why.
        pub problems: Vec<String>,
    }

    pub struct BrowserInfo {
        pub id: String,
        pub label: String,
        pub kind: BrowserKind,
        /// For the user's browsers.
        pub extension: Option<ExtensionInfo>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum BrowserKind {
        User,
        Launched,
        Cdp,
    }

    pub struct ExtensionInfo {
        pub version: Version,
        /// The browser's name and version.
        pub product: String,
        /// It is connected by WebSocket, not through the native host.
        pub paired: bool,
    }

    pub struct RoundTrip {
        pub ms: f64,
        /// The user lets the extension use every site, without which it opens none.
        pub site_access: bool,
    }

    pub struct PairingLink {
        pub link: String,
        pub port: u16,
        pub expires_in_seconds: u64,
    }

    pub struct DeviceList {
        pub devices: Vec<Device>,
        /// The loopback port, while one is open.
        pub port: Option<u16>,
    }

    pub struct Device {
        /// The browser's id.
        pub id: String,
        /// RFC 3339.
        pub paired: String,
        /// Its label, while it is connected.
        pub label: Option<String>,
    }
}
