//! The user's own browser: the real extension and native host, in real Chromium.
#![cfg(unix)]

mod connecting;
mod faults;
#[cfg(target_os = "linux")]
mod headed;
mod human;
mod pairing;
mod setup;
mod tabs;
mod zoom;

use std::fs;
use std::process::Child;

use serde_json::Value;
use tabhand_testkit::{Answer, Home, Run, Site, UserBrowser, wait_until};

/// A connected browser, and a site whose page has a button that counts its clicks.
struct Desktop {
    browser: UserBrowser,
    home: Home,
    site: Site,
    page: String,
}

impl Desktop {
    fn new() -> Self {
        let home = Home::new();
        Self::with(UserBrowser::start(&home), home)
    }

    fn with(browser: UserBrowser, home: Home) -> Self {
        let site = Site::start();
        let page = site.page("/shop", "<title>Shop</title><p>Lamps<p><button onclick=\"mark('bought')\">Buy</button>");
        Self { browser, home, site, page }
    }

    /// Opens the page in a session, and returns the id of its tab.
    fn open(&self, session: &str) -> String {
        self.home.ok(&["--session", session, "open", &self.page]);
        self.current_tab(session)
    }

    fn current_tab(&self, session: &str) -> String {
        let tabs = self.home.data(&["--session", session, "tab", "list"])["tabs"].take();
        let current = tabs.as_array().unwrap().iter().find(|tab| tab["current"] == true);
        current.expect("a current tab")["id"].as_str().unwrap().to_owned()
    }

    fn tab(&self, id: &str) -> Option<Value> {
        self.browser.tabs().into_iter().find(|tab| tab["id"].as_i64() == id.parse().ok())
    }

    fn group_title(&self, id: &str) -> Value {
        // The tab may leave its group at any moment, and the group then goes too.
        let title =
            "({groupId}) => chrome.tabGroups.query({}).then((all) => all.find(({id}) => id === groupId)?.title)";
        self.browser.chrome(&format!("await chrome.tabs.get({id}).then({title}) ?? null"))
    }

    fn buy(&self) {
        let before = self.site.marks("bought").len();
        self.home.ok(&["click", "text=Buy"]);
        assert_eq!(self.site.marks("bought").len(), before + 1);
    }

    /// Starts a click whose handler stays blocked on the server. The page counts it as `sent`.
    fn start_stuck_click(&self, latch: &tabhand_testkit::Latch) -> Child {
        let latch = latch.clone();
        self.site.route("/slow", move |_| Answer::text("ok").behind(&latch));
        let send = "mark('sent'); const r = new XMLHttpRequest(); r.open('GET', '/slow', false); r.send()";
        self.home.ok(&["open", &self.site.page("/send", &format!("<button onclick=\"{send}\">Send</button>"))]);
        let click = self.home.spawn(&["--json", "click", "text=Send"]);
        self.site.wait_for_visit("/slow");
        click
    }

    fn wait_until_detached(&self, tab: &str) {
        let probe =
            format!("chrome.debugger.sendCommand({{ tabId: {tab} }}, 'Page.getFrameTree').then(() => 1, () => 0)");
        wait_until("the debugger to leave the tab", || self.browser.chrome(&probe) == 0);
    }

    fn wait_until_connected(&self) {
        wait_until("the extension to connect", || !browsers(&self.home).is_empty());
    }

    /// Uploads 20 MB and downloads it again, each through the link.
    fn round_trip_a_large_file(&self) {
        let mut random = fastrand::Rng::with_seed(4);
        let bytes: Vec<u8> = (0..2_500_000).flat_map(|_| random.u64(..).to_le_bytes()).collect();
        fs::write(self.home.path().join("big.bin"), &bytes).unwrap();
        let html = "<input type=file onchange='mark(`trusted`, event.isTrusted); a.href = window.URL.createObjectURL(files[0])'><a id=a download='é 100%#.bin'>Save</a>";
        self.home.ok(&["open", &self.site.page("/files", html)]);
        self.home.ok(&["--timeout", "2m", "upload", "input", "big.bin"]);
        self.home.ok(&["--timeout", "2m", "download", "#a", "copy.bin"]);
        assert!(fs::read(self.home.path().join("copy.bin")).unwrap() == bytes);
    }
}

/// The user's browsers that are connected.
fn browsers(home: &Home) -> Vec<Value> {
    let mut all: Vec<Value> = serde_json::from_value(home.data(&["browsers"])["browsers"].take()).unwrap();
    all.retain(|browser| browser["kind"] == "user");
    all
}

/// The `data` of a `--json` command that was started earlier.
#[track_caller]
fn finish(command: Child) -> Value {
    let run = Run::finish(command);
    assert_eq!(run.code, 0, "{run}");
    run.json()["data"].take()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
