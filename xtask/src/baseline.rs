//! The baseline's test knows the grammar, so it does the writing too.

use std::io::{Error, Result};
use std::process::Command;

use crate::repository;

pub fn grow() -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args(["test", "--quiet", "--workspace", "--bin", "tabhand", "every_promise_of_the_baseline_is_kept"]);
    let status = cargo.env("TABHAND_GROW_BASELINE", "1").current_dir(repository()).status()?;
    if status.success() { Ok(()) } else { Err(Error::other("the baseline was left as it is")) }
}
