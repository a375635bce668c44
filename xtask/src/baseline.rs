//! The baseline's test knows the grammar, so it does the writing too.

use std::io::{Error, Result};
use std::process::Command;

use crate::process::succeed;

pub fn grow() -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args(["test", "--quiet", "--workspace", "--bin", "tabhand", "every_promise_of_the_baseline_is_kept"]);
    succeed(cargo.env("TABHAND_GROW_BASELINE", "1"))
        .map_err(|cause| Error::other(format!("the baseline was left as it is: {cause}")))
}
