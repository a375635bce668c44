//! Visits every screen. With `TABHAND_SCREENSHOTS` naming a folder, it also pictures each one in both themes.

mod agents;
mod conversation;
mod library;
mod settings;

use std::path::PathBuf;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tabhand_testkit::model::Model;
use tabhand_testkit::{Home, repository};

use crate::desk::{Desk, Panel};

const VIOLATIONS: &str = "axe.run({resultTypes: ['violations']}).then(({violations}) => violations
    .filter(({impact}) => ['serious', 'critical'].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`)))";

/// Whatever sticks out of the window, unless it is inside a box that clips or scrolls it.
const OVERFLOWING: &str = "[...document.querySelectorAll('body *')]
    .filter((each) => each.getBoundingClientRect().right > innerWidth && !each.parentElement.closest('.scrollable, .clip'))
    .map((each) => each.outerHTML.slice(0, 80))";

const STORE: &str = r#"<title>Desk lamps · Northlight</title><meta charset="utf-8"><h1>Desk lamps</h1>
    <input aria-label="Search"><p>Arc €39 · Halo €54 · Studio €72</p>
    <button onclick="this.after(' 1 item in your cart')">Add Arc to cart</button>"#;

struct Tour<'a> {
    panel: Panel<'a>,
    language: &'static str,
}

impl<'a> Tour<'a> {
    fn of(desk: &'a Desk, language: &'static str) -> Self {
        let panel = desk.panel();
        assert_eq!(panel.eval("document.documentElement.lang"), language.replace('_', "-"));
        panel.eval(&fs::read_to_string(repository().join("web/node_modules/axe-core/axe.min.js")).unwrap());
        Self { panel, language }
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
        let Self { panel, language } = self;
        panel.wait_until(&format!("document.querySelector({}) !== null", json!(selector)));
        panel.resize(320, 720);
        assert_eq!(panel.eval(OVERFLOWING), json!([]), "{name}");
        panel.resize(360, 720);
        // Words do not change contrast, so each language is audited in one theme.
        for (theme, audited) in [("light", "en"), ("dark", "zh_CN")] {
            let features = [("prefers-color-scheme", theme), ("prefers-reduced-motion", "reduce")];
            let features = features.map(|(name, value)| json!({"name": name, "value": value}));
            panel.send("Emulation.setEmulatedMedia", json!({"features": features}));
            if let Some(folder) = env::var_os("TABHAND_SCREENSHOTS").map(PathBuf::from) {
                let shot = panel.send(
                    "Page.captureScreenshot",
                    json!({"clip": {"x": 0, "y": 0, "width": 360, "height": 720, "scale": 2}}),
                );
                let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
                fs::write(folder.join(format!("{name}-{language}-{theme}.png")), png).unwrap();
            }
            if *language == audited {
                assert_eq!(panel.eval(VIOLATIONS), json!([]), "{name}, {theme}");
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
    library::schedules(&desk, &tour);
    settings::sections(&desk, &tour);
    settings::links(&desk, &tour);
}
