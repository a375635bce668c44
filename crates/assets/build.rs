//! Builds each part of `web/` into `OUT_DIR`, when its sources have changed.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, io};

/// Each is a folder of `web/`, with a Vite config named after it. `web/protocol` holds only types, so it is no input.
const PARTS: [&str; 2] = ["page", "extension"];
const LOCK_FILE: &str = "package-lock.json";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const OLDEST_NODE: [u32; 2] = [20, 19];
const NEEDS_NODE: &str = "Building Tabhand needs Node.js 20.19 or later, with npm: https://nodejs.org. \
    The release archive needs neither.";

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("could not build web/: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> io::Result<()> {
    let (manifest_dir, out) = (folder_from("CARGO_MANIFEST_DIR")?, folder_from("OUT_DIR")?);
    let workspace = manifest_dir.ancestors().nth(2).ok_or_else(|| io::Error::other("no workspace"))?;
    let web = workspace.join("web");
    // Cargo marks the checkouts that it keeps for `cargo install --git`. They are not ours to write in.
    let is_cargos = workspace.join(".cargo-ok").exists();
    let workplace = if is_cargos { out.join("web") } else { web.clone() };
    for part in PARTS {
        let config = format!("vite.{part}.config.ts");
        // The extension's picker is made of the page script's parts.
        let inputs = [part, "page", &config, LOCK_FILE, "tsconfig.json"].map(|name| web.join(name));
        for input in &inputs {
            println!("cargo::rerun-if-changed={}", input.display());
        }
        let (target, stamp) = (out.join(part), out.join(format!("{part}.stamp")));
        let digest = digest(&inputs)?;
        if fs::read_to_string(&stamp).is_ok_and(|built| built == digest) {
            continue;
        }
        check_node()?;
        if is_cargos {
            copy(&web, &workplace)?;
        }
        install_packages(&workplace, is_cargos)?;
        fs::write(&stamp, "")?;
        run(Command::new("node")
            .args(["node_modules/vite/bin/vite.js", "build", "--logLevel", "warn", "--config", &config])
            .env("TABHAND_OUT_DIR", &target)
            .env("NODE_ENV", "production")
            .current_dir(&workplace))?;
        fs::write(&stamp, digest)?;
    }
    write_file_table(&out.join("extension"), &out.join("extension_files.rs"))
}

fn folder_from(variable: &str) -> io::Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| io::Error::other(format!("{variable} is not set")))
}

fn check_node() -> io::Result<()> {
    let found = match Command::new("node").arg("--version").output() {
        Ok(output) => String::from_utf8_lossy(&output.stdout).trim().to_owned(),
        Err(cause) => return Err(io::Error::other(format!("cannot run node: {cause}.\n{NEEDS_NODE}"))),
    };
    let numbers: Vec<u32> = found.trim_start_matches('v').split('.').map_while(|number| number.parse().ok()).collect();
    if numbers[..] < OLDEST_NODE[..] {
        return Err(io::Error::other(format!("node is version {found}.\n{NEEDS_NODE}")));
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    for file in files_under(from)? {
        let copy = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Unlike `fs::copy`, this leaves the copy of a read-only file writable.
        fs::write(copy, fs::read(&file)?)?;
    }
    Ok(())
}

/// An install or a release build needs only the bundler. A debug build is a developer's, and gets the linters too.
fn install_packages(web: &Path, is_install: bool) -> io::Result<()> {
    // An editor's `cargo check` may run beside a build.
    let guard = File::open(web.join("tsconfig.json"))?;
    if cfg!(unix) {
        guard.lock()?;
    }
    let stamp = web.join("node_modules/.tabhand-installed");
    let locked = digest(&[web.join(LOCK_FILE)])?;
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let wanted = if is_install || is_release { "--omit=dev" } else { "--include=dev" };
    let installed = fs::read_to_string(&stamp).unwrap_or_default();
    if [wanted, "--include=dev"].iter().any(|scope| installed == format!("{locked} {scope}")) {
        return Ok(());
    }
    run(Command::new(NPM)
        .args(["install", wanted, "--no-save", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"])
        .current_dir(web))?;
    fs::write(stamp, format!("{locked} {wanted}"))
}

fn run(command: &mut Command) -> io::Result<()> {
    let program = command.get_program().display().to_string();
    // Cargo reads this script's stdout as instructions.
    let status = command
        .stdout(io::stderr())
        .status()
        .map_err(|cause| io::Error::other(format!("cannot run {program}: {cause}.\n{NEEDS_NODE}")))?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("{program} ended with {status}"))) }
}

fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

fn digest(inputs: &[PathBuf]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    env::var_os("CARGO_PKG_VERSION").hash(&mut hasher);
    for input in inputs {
        for file in files_under(input)? {
            (file.strip_prefix(input).ok(), fs::read(&file)?).hash(&mut hasher);
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}

fn write_file_table(folder: &Path, table: &Path) -> io::Result<()> {
    let mut rows = String::new();
    for file in files_under(folder)? {
        let name = file.strip_prefix(folder).map_err(io::Error::other)?.to_string_lossy().replace('\\', "/");
        rows += &format!("({name:?}, include_bytes!(concat!(env!(\"OUT_DIR\"), \"/extension/\", {name:?}))),\n");
    }
    fs::write(table, format!("&[\n{rows}]"))
}
