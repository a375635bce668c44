//! Finding a CLI, and the Node.js that it runs on, when the browser has given us a bare `PATH`.

use std::env::split_paths;
use std::fs;
use std::path::{Path, PathBuf};

use tabhand_protocol::decoding::decode_with_damage;

use crate::Environment;
use crate::dotfile::{MAX_DOTFILE_BYTES, read_up_to};

const IN_HOME: &[&str] = &[
    ".local/bin",
    ".claude/local",
    ".opencode/bin",
    ".npm-global/bin",
    ".bun/bin",
    ".volta/bin",
    ".yarn/bin",
    ".local/share/pnpm",
    "Library/pnpm",
    ".asdf/shims",
    ".local/share/mise/shims",
    ".nix-profile/bin",
    "bin",
    "AppData/Roaming/npm",
    "AppData/Local/pnpm",
    "AppData/Local/Microsoft/WinGet/Links",
    "scoop/shims",
];
/// Folders in the home with one Node.js for each version, and where its programs are in each.
const VERSIONED: &[(&str, &str)] = &[
    (".nvm/versions/node", "bin"),
    (".local/share/fnm/node-versions", "installation/bin"),
    ("Library/Application Support/fnm/node-versions", "installation/bin"),
    ("AppData/Roaming/fnm/node-versions", "installation"),
];
#[cfg(unix)]
const IN_SYSTEM: &[&str] =
    &["/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/bin", "/bin"];
#[cfg(windows)]
const IN_SYSTEM: &[&str] = &[r"C:\Program Files\nodejs"];

/// The program, and the folders to put on its `PATH`.
pub(super) fn locate(command: &str, env: &Environment) -> Option<(PathBuf, Vec<PathBuf>)> {
    let given: Vec<_> =
        split_paths(env.get("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect();
    let usual = usual_folders(env);
    let search = |folders: &[PathBuf]| {
        which::which_in(command, std::env::join_paths(folders).ok(), env.home().unwrap_or_default()).ok()
    };
    if let Some(program) = search(&given) {
        return Some((program, [given, usual].concat()));
    }
    // A bare PATH may hold an old system Node.js, so the one installed beside the CLI comes first.
    let program = search(&usual)?;
    let beside = program.parent().map(Path::to_owned).into_iter().collect();
    Some((program, [beside, usual, given].concat()))
}

fn usual_folders(env: &Environment) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(home) = env.home() {
        folders.extend(npm_prefix(&home).map(|prefix| if cfg!(windows) { prefix } else { prefix.join("bin") }));
        folders.extend(IN_HOME.iter().map(|folder| home.join(folder)));
        for (parent, programs) in VERSIONED {
            let mut versions: Vec<_> = fs::read_dir(home.join(parent)).into_iter().flatten().flatten().collect();
            versions.sort_by_key(|entry| std::cmp::Reverse(numbers(&entry.file_name().to_string_lossy())));
            folders.extend(versions.iter().map(|entry| entry.path().join(programs)));
        }
    }
    folders.extend(IN_SYSTEM.iter().map(PathBuf::from));
    folders.retain(|folder| folder.is_dir());
    folders
}

fn npm_prefix(home: &Path) -> Option<PathBuf> {
    let (settings, _) = decode_with_damage(&read_up_to(&home.join(".npmrc"), MAX_DOTFILE_BYTES).ok()?);
    let (_, prefix) =
        settings.lines().filter_map(|line| line.split_once('=')).rfind(|(name, _)| name.trim() == "prefix")?;
    Some(home.join(prefix.trim().trim_matches('"').trim_start_matches("~/").trim_start_matches("${HOME}/")))
}

/// The numbers of a version such as `v22.19.0`.
pub(super) fn numbers(version: &str) -> Vec<u64> {
    version.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}
