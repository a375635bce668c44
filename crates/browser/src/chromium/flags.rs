//! The command line of a launched browser.

use std::ffi::OsString;

use super::{Launch, scratch_profile};

const ALWAYS: &[&str] = &[
    // Each session opens its own window, so a first one would only slow the start.
    "--no-startup-window",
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

const HEADLESS: &[&str] = &["--headless", "--mute-audio"];

pub fn flags(launch: &Launch) -> Vec<OsString> {
    let mut profile = OsString::from("--user-data-dir=");
    profile.push(launch.profile.clone().unwrap_or_else(|| scratch_profile(&launch.scratch)));
    let mut flags = vec![profile, format!("--disable-features={}", DISABLED_FEATURES.join(",")).into()];
    flags.extend(ALWAYS.iter().map(OsString::from));
    if !launch.headed {
        flags.extend(HEADLESS.iter().map(OsString::from));
    }
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        flags.push("--no-sandbox".into());
    }
    flags.extend(launch.extra_flags.iter().map(OsString::from));
    flags
}
