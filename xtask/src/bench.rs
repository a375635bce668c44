//! Installs what the benchmark compares against, and runs it.

use std::env;
use std::io::{Error, Result};
use std::path::PathBuf;
use std::process::Command;

use crate::process::{succeed, without_network};
use crate::repository;

const PEER: &str = "agent-browser@0.41.2";
const DOCS: &str = "/usr/share/doc/python3.11/html";

pub fn run(parts: &[String]) -> Result<()> {
    let compares = parts.is_empty() || parts.iter().any(|part| part != "soak" && part != "panel");
    let paths = if compares { install_comparisons()?.into() } else { Vec::new() };
    let bench = ["bench", "--package", "tabhand", "--bench", "peer"];
    succeed(Command::new("cargo").args(bench).arg("--no-run"))?;
    // Extra pages to compare live outside the namespace.
    let has_extra_pages = env::var_os("TABHAND_BENCH_URLS").is_some();
    let mut cargo = if has_extra_pages { Command::new("cargo") } else { without_network("cargo") };
    succeed(cargo.args(bench).arg("--").args(parts).envs(paths))
}

/// Answers with the variables that say where they are.
fn install_comparisons() -> Result<[(&'static str, PathBuf); 3]> {
    let docs = env::var_os("TABHAND_BENCH_DOCS").map_or_else(|| PathBuf::from(DOCS), PathBuf::from);
    if !docs.join("library/json.html").exists() {
        return Err(Error::other(
            "install Debian's python3.11-doc, or set TABHAND_BENCH_DOCS to Python 3.11's HTML docs",
        ));
    }
    let chrome = env::var_os("TABHAND_CHROME").map(PathBuf::from).or_else(|| which::which("chromium").ok());
    let chrome = chrome.ok_or_else(|| Error::other("put chromium on PATH, or set TABHAND_CHROME"))?;
    npm(&["ci", "--prefix", "web/fixtures"])?;
    npm(&["install", "--prefix", "target/peer", PEER])?;
    let platform = format!(
        "{}-{}",
        env::consts::OS.replace("macos", "darwin"),
        if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" }
    );
    let peer = repository().join(format!("target/peer/node_modules/agent-browser/bin/agent-browser-{platform}"));
    // Its install script would download a browser, so it is not run, and its one other job is done here.
    succeed(Command::new("chmod").arg("+x").arg(&peer))?;
    Ok([("TABHAND_BENCH_DOCS", docs), ("TABHAND_BENCH_PEER", peer), ("TABHAND_CHROME", chrome)])
}

fn npm(arguments: &[&str]) -> Result<()> {
    succeed(Command::new("npm").args(arguments).args(["--ignore-scripts", "--silent"]))
}
