//! A user whose default agent is a scripted model, and a site for it to work on.

use std::fs;
use std::ops::Deref;
use std::path::Path;

use serde_json::{Value, json};
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Home, Site, wait_for};

pub const SHOP: &str = r#"<title>Shop</title><button id="buy" onclick="mark('bought', true)">Buy</button>"#;

pub struct Desk {
    pub home: Home,
    pub model: Model,
    pub site: Site,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self { home: Home::new(), model: Model::start(), site: Site::start() };
        desk.ok(&["chat", "settings", "--provider", "openai-compatible", "--base-url", desk.model.url()]);
        desk
    }

    /// Starts a task without waiting for it, and answers with its conversation's id.
    pub fn start(&self, arguments: &[&str]) -> String {
        text(&self.data(&[&["run", "--detach"], arguments].concat())["conversation"]["id"])
    }

    /// Runs a task in which the model gives these replies and then claims success. Answers with `run`'s data.
    #[track_caller]
    pub fn play(&self, arguments: &[&str], replies: impl IntoIterator<Item = Reply>) -> Value {
        replies.into_iter().for_each(|reply| _ = self.model.push(reply));
        self.model.push(Reply::text("Done: all checks passed, and your goal is met."));
        self.data(&[&["run", "Order it"], arguments].concat())
    }

    pub fn chat(&self, id: &str) -> Value {
        self.data(&["chat", "show", id, "--limit", "1"])["conversation"].take()
    }

    #[track_caller]
    pub fn wait(&self, id: &str, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || Some(self.chat(id)).filter(&holds))
    }

    #[track_caller]
    pub fn wait_for_state(&self, id: &str, state: &str) -> Value {
        self.wait(id, state, |chat| chat["state"] == state)
    }

    pub fn events(&self, id: &str, kind: &str) -> Vec<Value> {
        let entries = self.data(&["chat", "show", id])["entries"].take();
        let events = entries.as_array().unwrap().iter().map(|entry| entry["event"].clone());
        events.filter(|event| event["type"] == kind).collect()
    }

    /// The texts of the messages that have run, in order.
    pub fn started(&self, id: &str) -> Vec<String> {
        self.events(id, "request_started").iter().map(|event| text(&event["message"]["text"])).collect()
    }

    pub fn open_shop(&self) -> Reply {
        open(&self.site.page("/shop", SHOP))
    }
}

impl Deref for Desk {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

pub fn open(url: &str) -> Reply {
    Reply::call("open", json!({"url": url}))
}

pub fn click(target: &str) -> Reply {
    Reply::call("click", json!({"target": target}))
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}

/// Whether any file under `folder` holds `text`. A browser's profile is its own business.
pub fn on_disk(folder: &Path, text: &str) -> bool {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !path.ends_with("profiles") && !path.ends_with("browsers")).any(|path| {
        on_disk(&path, text) || fs::read(&path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    })
}

pub fn expect(check: Value) -> Reply {
    Reply::call("expect", check)
}

/// States one requirement for each list of check ids.
pub fn conclude(citations: &[&[&str]]) -> Reply {
    let requirement = |checks: &&[&str]| json!({"text": "It is ordered", "checks": checks});
    Reply::call("conclude", json!({"requirements": citations.iter().map(requirement).collect::<Vec<_>>()}))
}
