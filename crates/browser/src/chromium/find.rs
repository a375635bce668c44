//! Where a Chromium-based browser is installed.

use std::path::{Path, PathBuf};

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

/// `TABHAND_CHROME` if it is set, else the first browser on the caller's `PATH` or in a usual place. A Snap
/// comes last, since it cannot read most files to upload them.
pub fn find_browser(caller: &Caller) -> Result<PathBuf> {
    let cwd = caller.cwd.clone().unwrap_or_default();
    let on_path = |name: &str| which::which_in(name, caller.var("PATH"), &cwd).ok();
    if let Some(named) = caller.var("TABHAND_CHROME") {
        return on_path(named).ok_or_else(|| {
            Error::new(ErrorCode::BrowserNotFound, format!("{named} is not a program"))
                .with_hint("Set it to the path of Chrome or Chromium, or unset it.")
        });
    }
    let found = COMMANDS.iter().filter_map(|name| on_path(name));
    let mut found = found.chain(usual_places().into_iter().filter(|path| path.is_file()));
    let mut first_snap = None;
    let unconfined = found.find(|path| {
        let is_snap = snap_of(path).is_some();
        if is_snap {
            first_snap.get_or_insert_with(|| path.clone());
        }
        !is_snap
    });
    (unconfined.or(first_snap))
        .ok_or_else(|| Error::new(ErrorCode::BrowserNotFound, "found no Chrome, Chromium, Edge or Brave to launch"))
}

/// Where this browser's profiles must be, if it is a Snap: one is kept out of the hidden folders of the user's home.
pub fn confined_folder(executable: &Path) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join("snap").join(snap_of(executable)?).join("common/tabhand"))
}

/// The name of the Snap that a program starts. Its command links to `snap`, and Ubuntu wraps that in a short script.
fn snap_of(program: &Path) -> Option<String> {
    const LONGEST_SCRIPT: u64 = 16 << 10;
    if program.canonicalize().ok()?.ends_with("snap") {
        return Some(program.file_name()?.to_string_lossy().into_owned());
    }
    if program.metadata().ok()?.len() > LONGEST_SCRIPT {
        return None;
    }
    let script = std::fs::read_to_string(program).ok()?;
    Some(script.split_once("exec /snap/bin/")?.1.split_whitespace().next()?.to_owned())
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

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_snap_is_known_by_its_link_or_its_wrapper_and_is_tried_last() {
        let folder = tempfile::tempdir().unwrap();
        let program = |name: &str, script: &str| {
            let path = folder.path().join(name);
            fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
            path
        };
        let linked = folder.path().join("chromium");
        symlink(program("snap", ""), &linked).unwrap();
        let wrapper = program("chromium-browser", r#"exec /snap/bin/chromium "$@""#);
        let packaged = program("microsoft-edge", "exec /opt/edge");
        for snap in [&linked, &wrapper] {
            assert!(confined_folder(snap).unwrap().ends_with("snap/chromium/common/tabhand"));
        }
        let caller = Caller { cwd: None, env: [("PATH".to_owned(), folder.path().display().to_string())].into() };
        assert_eq!((find_browser(&caller), confined_folder(&packaged)), (Ok(packaged), None));
    }
}
