//! The browser that people really use: it must be left as it was found, and its user undisturbed.
#![cfg(target_os = "linux")]

mod clipboard;
mod keeping;
mod passwords;
mod popups;
mod traces;

use serde_json::Value;
use tabhand_testkit::lived_in::LivedIn;
use tabhand_testkit::model::Model;
use tabhand_testkit::{Home, wait_until};

/// An expression for whether the page's built-in functions are all its own.
const IS_UNTOUCHED: &str = "[fetch, setTimeout, open, print, EventTarget.prototype.addEventListener,
    XMLHttpRequest.prototype.open, Element.prototype.attachShadow, navigator.clipboard.writeText]
    .every((it) => String(it).startsWith(`function ${it.name}(`))";

fn start() -> LivedIn {
    LivedIn::start(Home::new())
}

fn with_model(user: &LivedIn) -> Model {
    let model = Model::start();
    user.home.ok(&["chat", "settings", "--provider", "openai-compatible", "--base-url", model.url()]);
    model
}

/// Opens the address in a new tab of the session, and returns the tab's id.
fn new_tab(user: &LivedIn, session: &str, url: &str) -> String {
    user.home.data(&["--session", session, "tab", "new", url])["tabs"][0].as_str().unwrap().to_owned()
}

/// Null once it has closed.
fn tab(user: &LivedIn, id: &str) -> Value {
    user.browser.chrome(&format!("chrome.tabs.get({id}).catch(() => null)"))
}

fn has_debugger(user: &LivedIn, tab: &str) -> bool {
    let command = format!("chrome.debugger.sendCommand({{ tabId: {tab} }}, 'Page.getNavigationHistory')");
    user.browser.chrome(&format!("{command}.then(() => true, () => false)")) == true
}

/// It is open, and nothing marks it as a session's.
#[track_caller]
fn wait_until_users(user: &LivedIn, id: &str) {
    wait_until("the tab to be the user's", || {
        let tab = tab(user, id);
        assert!(!tab.is_null(), "tab {id} was closed");
        tab["groupId"] == -1 && tab["mutedInfo"]["muted"] == false && tab["autoDiscardable"] == true
    });
    wait_until("the debugger to leave", || !has_debugger(user, id));
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
