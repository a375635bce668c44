//! Where a Chromium-based browser is installed.

use std::path::PathBuf;

use tabhand_protocol::{Caller, Error, ErrorCode, Result};

const COMMANDS: &[&str] = &[
    "chromium",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "chromium-browser",
    "microsoft-edge",
    "brave-browser",
];

/// `TABHAND_CHROME` if it is set, else the first browser on the caller's `PATH` or in a usual place.
pub fn find_browser(caller: &Caller) -> Result<PathBuf> {
    let cwd = caller.cwd.clone().unwrap_or_default();
    let on_path = |name: &str| which::which_in(name, caller.var("PATH"), &cwd).ok();
    if let Some(named) = caller.var("TABHAND_CHROME") {
        return on_path(named).ok_or_else(|| {
            Error::new(ErrorCode::BrowserNotFound, format!("{named} is not a program"))
                .with_hint("Set it to the path of Chrome or Chromium, or unset it.")
        });
    }
    (COMMANDS.iter().find_map(|name| on_path(name)))
        .or_else(|| usual_places().into_iter().find(|path| path.is_file()))
        .ok_or_else(|| Error::new(ErrorCode::BrowserNotFound, "found no Chrome, Chromium, Edge or Brave to launch"))
}

#[cfg(target_os = "macos")]
fn usual_places() -> Vec<PathBuf> {
    let folders = [Some(PathBuf::from("/Applications")), std::env::home_dir().map(|home| home.join("Applications"))];
    let apps = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
    let in_folders =
        |app| folders.iter().flatten().map(move |folder| folder.join(format!("{app}.app/Contents/MacOS/{app}")));
    apps.into_iter().flat_map(in_folders).collect()
}

#[cfg(windows)]
fn usual_places() -> Vec<PathBuf> {
    let folders = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(std::env::var_os);
    let programs = [
        r"Google\Chrome\Application\chrome.exe",
        r"Chromium\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
        r"BraveSoftware\Brave-Browser\Application\brave.exe",
    ];
    let in_folders = |program| folders.iter().flatten().map(move |folder| PathBuf::from(folder).join(program));
    programs.into_iter().flat_map(in_folders).collect()
}

#[cfg(not(any(windows, target_os = "macos")))]
fn usual_places() -> Vec<PathBuf> {
    let in_folders = |name| ["/usr/bin", "/usr/local/bin", "/snap/bin"].map(|folder| PathBuf::from(folder).join(name));
    COMMANDS.iter().flat_map(in_folders).chain([PathBuf::from("/opt/google/chrome/chrome")]).collect()
}
