use std::fs;

use serde_json::json;
use tabhand_testkit::model::Model;
use tabhand_testkit::{Home, Site, UserBrowser, UserBrowserOptions};

use super::Tour;
use crate::desk::Desk;

pub fn sections(desk: &Desk, tour: &Tour) {
    desk.home.ok(&["site", "grant", "shop.example"]);
    desk.home.ok(&["site", "block", "*.bank.example"]);
    desk.home.run_with_stdin(&["secret", "set", "shop", "--site", "shop.example"], "made-up-password");
    tour.press("settings");
    for section in ["connection", "providers", "agents", "rights", "sites", "secrets", "storage", "notifications"] {
        tour.press(section);
        tour.look(section, if matches!(section, "sites" | "secrets") { ".item" } else { ".body button" });
        tour.press(section);
    }
}

/// Ends the browser's link to the daemon, so it comes last.
pub fn links(desk: &Desk, tour: &Tour) {
    let panel = &tour.panel;
    tour.press("newConversation");
    fs::remove_dir_all(desk.home.path().join("profile/NativeMessagingHosts")).unwrap();
    desk.browser.devtools.send(None, "Target.closeTarget", json!({"targetId": desk.browser.worker().id}));
    tour.wait_for("noHostTitle");
    tour.look("no-host", ".command");
    tour.press("useLink");
    panel.fill("#link", "ws://shop.example");
    tour.press("pair");
    tour.look("pairing", ".body [role=alert]");
    let pair = || {
        panel.fill("#link", desk.home.data(&["pair"])["link"].as_str().unwrap());
        tour.press("pair");
        panel.wait_for_count(".body .good", 1);
    };
    pair();
    tour.look("paired", ".body .danger");
    desk.home.ok(&["pair", "revoke", desk.home.data(&["browsers"])["browsers"][0]["id"].as_str().unwrap()]);
    tour.wait_for("revokedTitle");
    tour.look("revoked", ".notices .card");
    pair();
    desk.home.ok(&["daemon", "stop"]);
    tour.wait_for("unreachableTitle");
    tour.look("unreachable", ".notices .card");
}

pub fn outdated(language: &'static str) {
    let (home, options) = (Home::new(), UserBrowserOptions { language: Some(language), ..Default::default() });
    let browser = UserBrowser::launch_as_version(&home, &options, "0.0.1");
    let desk = Desk { browser, home, model: Model::start(), site: Site::start(), shop: String::new() };
    let tour = Tour::of(&desk, language);
    tour.wait_for("incompatibleTitle");
    tour.look("outdated", ".notices .card");
}
