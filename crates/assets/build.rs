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
    let web = manifest_dir.ancestors().nth(2).ok_or_else(|| io::Error::other("no workspace"))?.join("web");
    for part in PARTS {
        let config = format!("vite.{part}.config.ts");
        let inputs = [part, &config, LOCK_FILE, "tsconfig.json"].map(|name| web.join(name));
        for input in &inputs {
            println!("cargo::rerun-if-changed={}", input.display());
        }
        let (target, stamp) = (out.join(part), out.join(format!("{part}.stamp")));
        let digest = digest(&inputs)?;
        if fs::read_to_string(&stamp).is_ok_and(|built| built == digest) {
            continue;
        }
        install_packages(&web)?;
        fs::write(&stamp, "")?;
        run(Command::new("node")
            .args(["node_modules/vite/bin/vite.js", "build", "--logLevel", "warn", "--config", &config])
            .env("TABHAND_OUT_DIR", &target)
            .env("NODE_ENV", "production")
            .current_dir(&web))?;
        fs::write(&stamp, digest)?;
    }
    write_file_table(&out.join("extension"), &out.join("extension_files.rs"))
}

fn folder_from(variable: &str) -> io::Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| io::Error::other(format!("{variable} is not set")))
}

/// A release build needs only the bundler. A debug build is a developer's, and gets the linters too.
fn install_packages(web: &Path) -> io::Result<()> {
    // An editor's `cargo check` may run beside a build.
    let guard = File::open(web.join("tsconfig.json"))?;
    if cfg!(unix) {
        guard.lock()?;
    }
    let stamp = web.join("node_modules/.tabhand-installed");
    let locked = digest(&[web.join(LOCK_FILE)])?;
    let wanted =
        if env::var("PROFILE").is_ok_and(|profile| profile == "release") { "--omit=dev" } else { "--include=dev" };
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
    let status = command.stdout(io::stderr()).status().map_err(|cause| {
        io::Error::other(format!("cannot run {program} ({cause}). Building needs Node.js 20.19 or later, with npm"))
    })?;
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
