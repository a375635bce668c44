//! A browser that someone lives in: on a screen, signed in with a strict cookie, with a password manager, and with
//! half-written notes in front. The user's keys and clicks are real ones, from the display.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use serde_json::json;

use crate::screen::Screen;
use crate::{Answer, Home, Site, Target, UserBrowser, UserBrowserOptions, Visit, wait_until};

const NOTES: &str = "<title>Notes</title><textarea id=notes style='width:95vw;height:95vh'></textarea>";
const SENTENCE: &str = "The quick brown fox jumps over the lazy dog, 0123456789 times. ";
/// Over the page, wherever the browser's bars leave it.
const MIDDLE: [&str; 2] = ["400", "500"];

/// The fields drop in this order, each before what it stands on.
pub struct LivedIn {
    pub browser: UserBrowser,
    pub screen: Screen,
    pub home: Home,
    /// Its `/account` says who is signed in. Like many sites, it starts a new session for a visitor that has none.
    pub site: Site,
    /// The id of the user's tab.
    pub notes: String,
}

impl LivedIn {
    /// The user has signed in, written "Dear Grace", and copied that.
    pub fn start(home: Home) -> Self {
        let screen = Screen::start(&home);
        let options = UserBrowserOptions {
            display: Some(screen.display.clone()),
            extensions: vec![password_manager(&home)],
            ..UserBrowserOptions::default()
        };
        let browser = UserBrowser::start_with(&home, &options);
        let site = Site::start();
        site.route("/account", account);
        let notes = browser.open_tab(&site.route("/notes", |_| with_session(Answer::html(NOTES), "ada")));
        let lived_in = Self { browser, screen, home, site, notes };
        lived_in.click_in(&lived_in.notes, "/notes");
        lived_in.type_text("Dear Grace");
        lived_in.press(&["ctrl+a", "ctrl+c", "End"]);
        lived_in.notes_page().wait_until("notes.value === 'Dear Grace' && notes.selectionStart === 10");
        lived_in
    }

    pub fn notes_page(&self) -> Target<'_> {
        self.browser.devtools.find("/notes")
    }

    /// The user picks a tab, whose address ends with `url_end`, and clicks in the middle of its page.
    pub fn click_in(&self, tab: &str, url_end: &str) {
        self.show(tab);
        let page = self.browser.devtools.find(url_end);
        page.eval("window.wasClicked = false; addEventListener('click', () => wasClicked = true, true)");
        wait_until("a click to reach the page", || {
            // A click is lost on a window that has not been drawn yet.
            self.screen.xdotool(&self.home, &[&["mousemove"], &MIDDLE[..], &["click", "1"]].concat());
            page.eval("wasClicked") == true
        });
    }

    pub fn show(&self, tab: &str) {
        self.browser.chrome(&format!("chrome.tabs.update({tab}, {{ active: true }})"));
    }

    pub fn type_text(&self, text: &str) {
        self.screen.xdotool(&self.home, &["type", "--delay", "15", text]);
    }

    /// Such as `ctrl+a`.
    pub fn press(&self, keys: &[&str]) {
        self.screen.xdotool(&self.home, &[&["key"], keys].concat());
    }

    /// The user types in their notes for as long as `work` runs, and must lose no key.
    pub fn while_typing<T>(&self, work: impl FnOnce() -> T) -> T {
        struct SetOnDrop<'a>(&'a AtomicBool);
        impl Drop for SetOnDrop<'_> {
            fn drop(&mut self) {
                self.0.store(true, Ordering::SeqCst);
            }
        }

        let mut expected = self.notes_page().eval("notes.value").as_str().unwrap().to_owned();
        let is_done = AtomicBool::new(false);
        let result = thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(Ordering::SeqCst) {
                    self.type_text(SENTENCE);
                    expected += SENTENCE;
                }
            });
            let _done = SetOnDrop(&is_done);
            work()
        });
        assert_eq!(self.notes_after(&[]), expected);
        result
    }

    /// What the user gets when they paste in their notes.
    pub fn clipboard(&self) -> String {
        self.click_in(&self.notes, "/notes");
        let before = self.notes_after(&["ctrl+End"]);
        self.notes_after(&["ctrl+v"])[before.len()..].to_owned()
    }

    /// A last key shows that all before it have arrived.
    fn notes_after(&self, keys: &[&str]) -> String {
        let page = self.notes_page();
        self.press(&[keys, &["exclam"]].concat());
        page.wait_until("notes.value.endsWith('!')");
        self.press(&["BackSpace"]);
        page.wait_until("!notes.value.endsWith('!')");
        page.eval("notes.value").as_str().unwrap().to_owned()
    }
}

fn with_session(answer: Answer, name: &str) -> Answer {
    answer.header("set-cookie", &format!("session={name}; HttpOnly; SameSite=Strict; Path=/"))
}

fn account(visit: &Visit) -> Answer {
    match visit.headers.get("cookie").and_then(|cookie| cookie.strip_prefix("session=")) {
        Some(name) => {
            Answer::html(&format!("Signed in as {name} <input> <button onclick=\"mark('saved')\">Save</button>"))
        }
        None => with_session(Answer::html("Signed out"), "nobody"),
    }
}

/// Writes the extension into the home, and returns its folder. `passwords.js` says how it behaves.
pub fn password_manager(home: &Home) -> PathBuf {
    let folder = home.path().join("password-manager");
    let manifest = json!({
        "manifest_version": 3, "name": "Passwords", "version": "1",
        "content_scripts": [{"matches": ["<all_urls>"], "js": ["passwords.js"], "all_frames": true, "run_at": "document_end"}],
        "web_accessible_resources": [{"resources": ["menu.html"], "matches": ["<all_urls>"]}],
    });
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
    fs::write(folder.join("passwords.js"), include_str!("passwords.js")).unwrap();
    fs::write(folder.join("menu.html"), "Fill").unwrap();
    folder
}
