//! The command line of a launched browser.

use std::ffi::OsString;

use tabhand_protocol::{Error, ErrorCode, Result};
use url::Url;

use super::{Launch, scratch_profile};

const ALWAYS: &[&str] = &[
    // Each session opens its own window, so a first one would only slow the start.
    "--no-startup-window",
    // The tools that a page offers to agents.
    "--enable-features=WebMCP",
    // Nothing that asks a person.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--disable-hang-monitor",
    "--hide-crash-restore-bubble",
    "--password-store=basic",
    "--use-mock-keychain",
    // Nothing that calls home.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    // A covered window works as fast as one in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
];

const DISABLED_FEATURES: &[&str] = &[
    "AutofillServerCommunication",
    "DialMediaRouteProvider",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    // Parts of the toolbar that would each start a renderer with every window.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    // It drops input until a new page has painted.
    "PaintHolding",
    // It holds the page's tasks back for a frame after each input, and every action waits for those tasks.
    "DeferRendererTasksAfterInput",
];

const HEADLESS: &[&str] = &[
    "--headless",
    "--mute-audio",
    // The screen that it has otherwise is smaller than its window.
    "--screen-info={1920x1080}",
    // On a machine with no mouse, pages would draw their touch layout, and show nothing on hover.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// From an elevated terminal, Chrome and Edge would each start themselves again, and lose our pipes.
const ON_WINDOWS: &[&str] = &["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"];

pub fn flags(launch: &Launch) -> Vec<OsString> {
    let mut profile = OsString::from("--user-data-dir=");
    profile.push(launch.profile.clone().unwrap_or_else(|| scratch_profile(&launch.scratch)));
    let mut flags = vec![profile, format!("--disable-features={}", DISABLED_FEATURES.join(",")).into()];
    flags.extend(ALWAYS.iter().map(OsString::from));
    if !launch.headed {
        flags.extend(HEADLESS.iter().map(OsString::from));
    }
    if cfg!(windows) {
        flags.extend(ON_WINDOWS.iter().map(OsString::from));
    }
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        flags.push("--no-sandbox".into());
    }
    flags.extend(launch.extra_flags.iter().map(OsString::from));
    flags
}

/// Sends everything through the proxy, this machine's own addresses included.
pub fn proxy_flags(written: &str) -> Result<[String; 2]> {
    let address = if written.contains("://") { written.to_owned() } else { format!("http://{written}") };
    let is_proxy = |url: &Url| ["http", "https", "socks4", "socks5"].contains(&url.scheme()) && url.has_host();
    // The address is not quoted, since it may hold a password.
    let url = Url::parse(&address).ok().filter(is_proxy).ok_or_else(|| {
        Error::new(ErrorCode::InvalidUrl, "that is no proxy's address")
            .with_hint("Write one such as http://proxy.example:3128 or socks5://127.0.0.1:1080.")
    })?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::new(ErrorCode::InvalidUrl, "a proxy's address is stored, so it must hold no password")
            .with_hint("Store the password as a secret for the proxy's host and port, and use `set credentials`."));
    }
    let server = &url[..url::Position::BeforePath];
    Ok([format!("--proxy-server={server}"), "--proxy-bypass-list=<-loopback>".to_owned()])
}
