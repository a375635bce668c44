//! A page under test, and the ways in which tests talk to it.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value;
use tabhand_testkit::{Failure, Home, Site, UserBrowser, fixtures};

/// Declares cases that each run on both transports. Those of one file share a browser, which costs more than most cases.
macro_rules! browser_tests {
    ($(fn $name:ident($page:ident) $body:block)+) => {
        $(fn $name($page: &$crate::page::Page) $body)+

        const CASES: &[$crate::page::Case] = &[$((stringify!($name), $name)),+];

        #[test]
        fn launched() {
            $crate::page::run_cases(CASES, false);
        }

        #[test]
        fn extension() {
            $crate::page::run_cases(CASES, true);
        }
    };
}

pub type Case = (&'static str, fn(&Page));

/// Gives each case a site and sessions of its own, and names all that fail. `TABHAND_CASE` picks some by words, with commas between.
pub fn run_cases(cases: &[Case], through_extension: bool) {
    let words = env::var("TABHAND_CASE").unwrap_or_default();
    let mut failed = Vec::new();
    let mut shared = None;
    for (name, case) in cases.iter().filter(|(name, _)| words.split(',').any(|word| name.contains(word))) {
        eprintln!("case {name}");
        let last = shared.take();
        // A case that fails takes its browser with it, so that it cannot fail the next.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let page = last.map_or_else(|| Page::new(through_extension), Page::renewed);
            case(&page);
            page
        }));
        match outcome {
            Ok(page) => shared = Some(page),
            Err(_) => failed.push(*name),
        }
    }
    assert!(failed.is_empty(), "these cases failed: {failed:#?}");
}

fn new_site() -> Site {
    let site = Site::start();
    site.folder("/npm/", fixtures::folder("node_modules"));
    site.folder("/widgets/", fixtures::folder("dist"));
    site
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// The text with every ref's number taken out, so that it can be compared whole.
pub fn unnumbered(text: &str) -> String {
    let mut parts = text.split("@e");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        all + if rest.len() < part.len() { "@" } else { "@e" } + rest
    })
}

/// A button that tells the site when it is clicked.
pub fn button(name: &str, attributes: &str) -> String {
    format!(r#"<button onclick="mark('clicked', '{name}')" {attributes}>{name}</button>"#)
}

pub fn gap(pixels: u32) -> String {
    format!(r#"<div style="height:{pixels}px"></div>"#)
}

pub struct Page {
    browser: Option<UserBrowser>,
    pub home: Home,
    pub site: Site,
}

impl Page {
    fn new(through_extension: bool) -> Self {
        let home = Home::new();
        Self { browser: through_extension.then(|| UserBrowser::start(&home)), home, site: new_site() }
    }

    fn renewed(self) -> Self {
        for session in self.data(&["status"])["sessions"].as_array().unwrap() {
            self.ok(&["--session", session["name"].as_str().unwrap(), "close"]);
        }
        Self { site: new_site(), ..self }
    }

    pub fn is_the_users(&self) -> bool {
        self.browser.is_some()
    }

    /// Opens `html` at `/`, and returns the reply.
    #[track_caller]
    pub fn show(&self, html: &str) -> String {
        self.ok(&["open", &self.site.page("/", html)])
    }

    #[track_caller]
    pub fn ok(&self, command: &[&str]) -> String {
        self.home.ok(command)
    }

    /// The reply, without ref numbers.
    #[track_caller]
    pub fn says(&self, command: &[&str]) -> String {
        unnumbered(&self.ok(command))
    }

    #[track_caller]
    pub fn data(&self, command: &[&str]) -> Value {
        self.home.data(command)
    }

    /// The message of a command that must fail with `code`.
    #[track_caller]
    pub fn refuses(&self, code: &str, command: &[&str]) -> String {
        let Failure { code: actual, message, .. } = self.home.error(command);
        assert_eq!(actual, code, "{command:?}: {message}");
        unnumbered(&message)
    }

    /// The whole view, without its header or ref numbers.
    #[track_caller]
    pub fn view(&self) -> String {
        self.says(&["snapshot", "--all"]).split_once('\n').unwrap_or_default().1.to_owned()
    }

    /// The ref of the first control of this name.
    #[track_caller]
    pub fn find(&self, name: &str) -> String {
        let data = self.data(&["snapshot", "--all"]);
        let found = data["refs"].as_object().unwrap().iter().find(|(_, info)| info["name"] == name);
        format!(
            "@{}",
            found.unwrap_or_else(|| panic!("no ref for {name:?} in:\n{}", data["snapshot"].as_str().unwrap())).0
        )
    }

    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        self.data(&["eval", script])["value"].take()
    }

    /// Clicks the control of this name by its ref, and checks that the page got exactly that one click.
    #[track_caller]
    pub fn assert_clicks(&self, name: &str) {
        let before = self.site.marks("clicked").len();
        self.ok(&["click", &self.find(name)]);
        assert_eq!(self.site.marks("clicked")[before..], [name]);
    }
}
