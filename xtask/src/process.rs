//! Runs other programs, and names the one that failed.

use std::env;
use std::io::{Error, Result};
use std::process::{Command, Stdio};

use crate::repository;

/// Runs it in the repository, with its output shown.
pub fn succeed(command: &mut Command) -> Result<()> {
    // `cargo run` describes this package in these. Build scripts watch them, so an inner Cargo would build much again.
    let of_this_package = |name: &String| ["CARGO_MANIFEST_", "CARGO_PKG_"].iter().any(|start| name.starts_with(start));
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(of_this_package) {
        command.env_remove(name);
    }
    output_of(command.current_dir(repository()).stdin(Stdio::inherit()).stdout(Stdio::inherit())).map(drop)
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|cause| Error::other(format!("cannot run {program}: {cause}")))?;
    if !output.status.success() {
        return Err(Error::other(format!("{program} failed: {}", output.status)));
    }
    String::from_utf8(output.stdout).map_err(Error::other)
}

/// Where it can be arranged, loopback is the only network, so that no background traffic leaves or adds noise.
pub fn without_network(program: &str) -> Command {
    let trial = Command::new("unshare").args(["--net", "ip", "link", "set", "lo", "up"]).output();
    if !trial.is_ok_and(|done| done.status.success()) {
        return Command::new(program);
    }
    let mut command = Command::new("unshare");
    command.args(["--net", "sh", "-c", r#"ip link set lo up && exec "$0" "$@""#, program]);
    command
}
