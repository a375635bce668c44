//! Visits every screen. With `TABHAND_SCREENSHOTS` naming a folder, it also pictures each one in both themes.

mod agents;
mod conversation;
mod jobs;
mod library;
mod settings;

use std::cell::RefCell;
use std::path::PathBuf;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tabhand_testkit::model::Model;
use tabhand_testkit::{Home, repository};

use crate::desk::{Desk, Panel};
use crate::remedies::TERMINAL_WORDS;

const VIOLATIONS: &str = "axe.run({resultTypes: ['violations']}).then(({violations}) => violations
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`)))";

/// Whatever sticks out of the window, unless it is inside a box that clips or scrolls it.
const OVERFLOWING: &str = "[...document.querySelectorAll('body *')]
    .filter((each) => each.getBoundingClientRect().right > innerWidth && !each.parentElement.closest('.scrollable, .clip'))
    .map((each) => each.outerHTML.slice(0, 80))";

const DISABLED_WITHOUT_REASON: &str = "[...document.querySelectorAll('button:disabled')]
    .filter((each) => !each.title || each.title === each.ariaLabel).map((each) => each.outerHTML)";

const STORE: &str = r#"<title>Desk lamps · Northlight</title><meta charset="utf-8"><h1>Desk lamps</h1>
    <input aria-label="Search"><p>Arc €39 · Halo €54 · Studio €72</p>
    <button onclick="this.after(' 1 item in your cart')">Add Arc to cart</button>"#;

struct Tour<'a> {
    panel: Panel<'a>,
    language: &'static str,
    /// Told together at the end, since a tour is long.
    faults: RefCell<Vec<String>>,
}

impl Drop for Tour<'_> {
    fn drop(&mut self) {
        let faults = self.faults.take().join("\n");
        eprintln!("{faults}");
        assert!(faults.is_empty() || std::thread::panicking());
    }
}

impl<'a> Tour<'a> {
    fn of(desk: &'a Desk, language: &'static str) -> Self {
        let panel = desk.panel();
        panel.resize(320, 720);
        assert_eq!(panel.eval("document.documentElement.lang"), language.replace('_', "-"));
        panel.eval(&fs::read_to_string(repository().join("web/node_modules/axe-core/axe.min.js")).unwrap());
        Self { panel, language, faults: RefCell::default() }
    }

    #[track_caller]
    fn wait_for(&self, key: &str) {
        self.panel.wait_for_text(&self.string(key));
    }

    fn string(&self, key: &str) -> String {
        self.panel.eval(&format!("chrome.i18n.getMessage('{key}')")).as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn press(&self, key: &str) {
        self.panel.press(&self.string(key));
    }

    /// Waits for `selector`, then checks the screen.
    #[track_caller]
    fn look(&self, name: &str, selector: &str) {
        let Self { panel, language, faults } = self;
        let check = |finding: &str| {
            let found = panel.eval(finding);
            faults.borrow_mut().extend(found.as_array().unwrap().iter().map(|fault| format!("{name}: {fault}")));
        };
        panel.wait_until(&format!("document.querySelector({}) !== null", json!(selector)));
        check(OVERFLOWING);
        check(DISABLED_WITHOUT_REASON);
        // Without a native host, Tabhand is not installed yet.
        let ours = "[...document.querySelectorAll('.command')].reduce((all, it) => all.replace(it.innerText, ''), document.body.innerText)";
        check(&format!("{ours}.split('\\n').filter((line) => {TERMINAL_WORDS}.test(line))"));
        let pictures = env::var_os("TABHAND_SCREENSHOTS").map(PathBuf::from);
        // Words do not change contrast, so each language is audited in one theme.
        for (theme, audited) in [("light", "en"), ("dark", "zh_CN")] {
            if pictures.is_none() && *language != audited {
                continue;
            }
            let features = [("prefers-color-scheme", theme), ("prefers-reduced-motion", "reduce")];
            let features = features.map(|(name, value)| json!({"name": name, "value": value}));
            panel.send("Emulation.setEmulatedMedia", json!({"features": features}));
            if let Some(folder) = &pictures {
                let shot = panel.send(
                    "Page.captureScreenshot",
                    json!({"clip": {"x": 0, "y": 0, "width": 320, "height": 720, "scale": 2}}),
                );
                let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
                fs::write(folder.join(format!("{name}-{language}-{theme}.png")), png).unwrap();
            }
            if *language == audited {
                check(VIOLATIONS);
            }
        }
    }

    #[track_caller]
    fn look_at_sheet(&self, name: &str, selector: &str) {
        self.look(name, &format!("dialog {selector}"));
        self.panel.escape();
    }
}

#[test]
fn every_screen_in_english() {
    visit_every_screen("en");
}

#[test]
fn every_screen_in_chinese() {
    visit_every_screen("zh_CN");
}

#[test]
fn every_screen_of_an_agent_cli() {
    ["en", "zh_CN"].into_iter().for_each(agents::visit);
}

#[test]
fn every_screen_of_an_outdated_extension() {
    ["en", "zh_CN"].into_iter().for_each(settings::outdated);
}

fn visit_every_screen(language: &'static str) {
    let desk = Desk::bare(Home::new(), Model::start(), Some(language));
    let store = desk.site.page("/lamps", STORE);
    desk.browser.open_tab(&store);
    let (tour, page) = (Tour::of(&desk, language), Panel(desk.browser.devtools.find(&store)));
    conversation::start(&desk, &tour, &page);
    conversation::answer(&desk, &tour, &store);
    conversation::ask_about_sites(&desk, &tour);
    conversation::crash(&desk, &tour, &page);
    conversation::steer(&desk, &tour);
    conversation::history(&desk, &tour);
    library::skills(&desk, &tour);
    library::recording(&desk, &tour, &store);
    jobs::rows(&desk, &tour);
    jobs::collect_and_watch(&desk, &tour);
    library::schedules(&desk, &tour);
    settings::sections(&desk, &tour);
    settings::links(&desk, &tour);
}
