//! The npm packages in `web/fixtures`: real widgets, and a tokenizer.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::site::repository;

#[track_caller]
pub fn folder(name: &str) -> PathBuf {
    let folder = repository().join("web/fixtures").join(name);
    assert!(folder.exists(), "{} is missing: run scripts/test, which installs it", folder.display());
    folder
}

/// How many o200k tokens each text has.
pub fn tokens(texts: &[impl AsRef<str>]) -> Vec<usize> {
    let mut node =
        Command::new("node").arg(folder("tokens.js")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(&texts).unwrap()).unwrap();
    serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap()
}
