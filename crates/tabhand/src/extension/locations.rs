//! Where each browser looks for native hosts, without administrator rights.

use std::path::{Path, PathBuf};

use directories::BaseDirs;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabhand_protocol::relay::NATIVE_HOST_NAME;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Registration {
    pub browser: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The host's manifest itself.
    File(PathBuf),
    /// On Windows, a key whose value is the manifest's path.
    RegistryKey(String),
}

impl Registration {
    /// The browser's data folder was deleted, so nothing is left to register with.
    pub fn is_obsolete(&self) -> bool {
        matches!(&self.place, Place::File(manifest) if manifest.ancestors().nth(2).is_some_and(|data| !data.exists()))
    }

    /// The command that makes it.
    pub fn command(&self) -> String {
        match BROWSERS.iter().any(|(name, _)| *name == self.browser) {
            true => "tabhand setup".to_owned(),
            false => format!("tabhand setup --user-data-dir \"{}\"", self.browser),
        }
    }
}

/// A name, and its user data folder on Linux, macOS and Windows. Empty where it does not exist.
const BROWSERS: &[(&str, [&str; 3])] = &[
    ("Chrome", ["google-chrome", "Google/Chrome", "Google/Chrome/User Data"]),
    ("Chrome Beta", ["google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta/User Data"]),
    ("Chrome Dev", ["google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev/User Data"]),
    ("Chrome Canary", ["google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS/User Data"]),
    ("Chromium", ["chromium", "Chromium", "Chromium/User Data"]),
    ("Edge", ["microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data"]),
    ("Brave", ["BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser/User Data"]),
    ("Arc", ["", "Arc/User Data", "Packages/TheBrowserCompany.Arc_ttt1ap7aakyb4"]),
];

/// A registration for each browser that this user has run.
pub fn installed_browsers() -> Vec<Registration> {
    let Some(folders) = BaseDirs::new() else { return Vec::new() };
    let (root, column) = match std::env::consts::OS {
        "windows" => (folders.data_local_dir(), 2),
        "macos" => (folders.config_dir(), 1),
        _ => (folders.config_dir(), 0),
    };
    let mut found = Vec::new();
    for (name, data) in BROWSERS.iter().map(|(name, data)| (*name, data[column])) {
        if data.is_empty() || !root.join(data).is_dir() {
            continue;
        }
        let mut places = vec![if cfg!(windows) { registry_key(name) } else { manifest_in(&root.join(data)) }];
        if cfg!(target_os = "macos") && matches!(name, "Brave" | "Arc") {
            // There, these read Chrome's folder.
            places.push(manifest_in(&root.join("Google/Chrome")));
        }
        found.extend(places.into_iter().map(|place| Registration { browser: name.to_owned(), place }));
    }
    found
}

/// Windows has no registration for one folder alone, so there it covers every browser of this user.
pub fn for_user_data_dir(folder: &Path) -> Vec<Registration> {
    let places =
        if cfg!(windows) { vec![registry_key("Chrome"), registry_key("Edge")] } else { vec![manifest_in(folder)] };
    places.into_iter().map(|place| Registration { browser: folder.display().to_string(), place }).collect()
}

fn manifest_in(user_data: &Path) -> Place {
    Place::File(user_data.join("NativeMessagingHosts").join(format!("{NATIVE_HOST_NAME}.json")))
}

/// The other browsers fall back to Chrome's key.
fn registry_key(browser: &str) -> Place {
    let vendor = if browser == "Edge" { r"Microsoft\Edge" } else { r"Google\Chrome" };
    Place::RegistryKey(format!(r"HKCU\Software\{vendor}\NativeMessagingHosts\{NATIVE_HOST_NAME}"))
}
