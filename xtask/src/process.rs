//! Runs other programs, and names the one that failed.

use std::io::{Error, Result};
use std::process::{Command, Stdio};

use crate::repository;

/// Runs it in the repository, with its output shown.
pub fn succeed(command: &mut Command) -> Result<()> {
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
