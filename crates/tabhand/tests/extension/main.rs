//! The user's own browser: the real extension and native host, in real Chromium.
#![cfg(unix)]

mod connecting;
mod setup;

use serde_json::Value;
use tabhand_testkit::Home;

/// The user's browsers that are connected.
fn browsers(home: &Home) -> Vec<Value> {
    let mut all: Vec<Value> = serde_json::from_value(home.data(&["browsers"])["browsers"].take()).unwrap();
    all.retain(|browser| browser["kind"] == "user");
    all
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
