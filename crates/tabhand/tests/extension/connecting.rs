//! Which browsers are connected, under which names and versions.

use std::fs;

use serde_json::json;
use tabhand_testkit::{Home, UserBrowser, UserBrowserOptions, process, wait_for, wait_until};

use crate::{Desktop, assert_has, browsers};

#[test]
fn the_browser_starts_the_daemon_once_and_a_stopped_one_stays_stopped() {
    let (home, options) = (Home::new(), UserBrowserOptions::default());
    options.set_up(&home);
    let browser = UserBrowser::launch(&home, &options);
    wait_for("the daemon to start", || home.daemon_pid());
    let panel = browser.panel();
    panel.wait_for_text("Choose who does the work");

    home.ok(&["daemon", "stop"]);
    panel.wait_for_text("Tabhand is not running");
    assert_eq!(home.daemon_pid(), None);
    // The first answer of a new daemon already has the browser.
    assert_eq!(browsers(&home).len(), 1);

    home.ok(&["daemon", "stop"]);
    panel.press("Start");
    panel.wait_for_text("Choose who does the work");
    assert!(home.daemon_pid().is_some());
}

#[test]
fn the_panel_can_speak_the_ordinary_protocol() {
    let home = Home::new();
    let browser = UserBrowser::start(&home);
    let panel = browser.panel();
    panel.wait_for_text("Choose who does the work");
    let status = panel.eval(
        "new Promise((resolve) => {
            const port = chrome.runtime.connect({ name: 'daemon' });
            const { version } = chrome.runtime.getManifest();
            port.onMessage.addListener((text) => JSON.parse(text).id === 2 && resolve(JSON.parse(text)));
            const client = { version, minimum: version };
            port.postMessage(JSON.stringify({ id: 1, method: 'daemon.hello', params: { client } }));
            port.postMessage(JSON.stringify({ id: 2, method: 'daemon.status' }));
        })",
    );
    assert_eq!(status["result"]["daemon"]["pid"], json!(home.daemon_pid()));
}

#[test]
fn a_slightly_newer_extension_works_with_a_warning() {
    let home = Home::new();
    let version = format!("{}.999.0", env!("CARGO_PKG_VERSION_MAJOR"));
    let _browser = UserBrowser::launch_as_version(&home, &UserBrowserOptions::default(), &version);
    wait_until("the extension", || !browsers(&home).is_empty());
    assert_has(&home.ok(&["browsers"]), &format!("its extension is version {version}"));
}

#[test]
fn an_extension_that_is_too_old_is_refused_until_the_upgrade_reloads_it() {
    let home = Home::new();
    let browser = UserBrowser::launch_as_version(&home, &UserBrowserOptions::default(), "0.1.0");
    browser.chrome("chrome.storage.local.set({ kept: 1 })");
    // Loading it by hand needs this too.
    let settings = browser.open_tab("chrome://extensions/");
    browser
        .devtools
        .find("chrome://extensions/")
        .eval("chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})");
    browser.chrome(&format!("chrome.tabs.remove({settings})"));
    browser.panel().wait_for_text("The versions do not match");
    let refusal = home.error(&["open", "about:blank"]);
    assert_eq!(refusal.exit, 5);
    assert_has(&refusal.message, "version 0.1.0");

    home.ok(&["daemon", "stop"]);
    let upgraded = wait_for("the extension to reload", || browsers(&home).pop());
    assert_eq!(upgraded["extension"]["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(browser.chrome("chrome.storage.local.get('kept')"), json!({"kept": 1}));
}

#[test]
fn several_browsers_are_told_apart_by_label_or_id() {
    let mut desktop = Desktop::new();
    let first = browsers(&desktop.home)[0]["id"].as_str().unwrap().to_owned();
    // A copied profile has the same id, and must get its own.
    desktop.browser.devtools.send(None, "Browser.close", json!({}));
    wait_until("the browser to exit", || !process::any_running(&[desktop.browser.pid()]));
    assert!(desktop.home.program("cp").args(["-R", "profile", "copy"]).status().unwrap().success());
    desktop.browser.restart();
    let Desktop { home, page, .. } = &desktop;
    desktop.wait_until_connected();
    let copy = UserBrowser::start_with(home, &UserBrowserOptions { profile: Some("copy"), ..Default::default() });

    home.ok(&["daemon", "stop"]);
    let ambiguous = home.error(&["open", page]);
    assert_eq!((ambiguous.exit, &*ambiguous.code), (3, "ambiguous_browser"));
    browsers(home).iter().for_each(|browser| assert_has(&ambiguous.message, browser["id"].as_str().unwrap()));

    let panel = copy.panel();
    panel.press("Settings");
    panel.press("Connection");
    panel.fill("#label", "work");
    panel.press("Save");
    wait_until("the label", || browsers(home).iter().any(|browser| browser["label"] == "work"));
    assert_eq!(home.error(&["browsers", "label", &first, "launch"]).code, "invalid_params");
    assert_eq!(home.data(&["browsers", "label", &first, "家"])["label"], "家");

    home.ok(&["--browser", "Work", "open", page]);
    let shows_page = |browser: &UserBrowser| browser.tabs().iter().any(|tab| tab["url"] == **page);
    assert!(shows_page(&copy) && !shows_page(&desktop.browser));
    assert_eq!(home.error(&["--browser", "家", "snapshot"]).code, "conflict");
}

#[test]
fn without_the_browser_nothing_is_launched_in_its_place() {
    let home = Home::new();
    UserBrowserOptions::default().set_up(&home);
    let refusal = home.error(&["open", "about:blank"]);
    assert_eq!((refusal.exit, &*refusal.message), (3, "your browser is not connected"));
    assert_eq!(home.data(&["browsers"])["browsers"], json!([]));
}

#[test]
fn doctor_clicks_through_the_extension_and_names_a_lost_registration() {
    let home = Home::new();
    let _browser = UserBrowser::start(&home);
    assert_has(&home.ok(&["doctor"]), "ok      tab in chromium: opened a page and clicked");
    fs::remove_dir_all(home.path().join("profile/NativeMessagingHosts")).unwrap();
    let broken = home.error(&["doctor"]);
    assert_has(&broken.message, "native host: it is no longer registered");
    assert_has(&broken.hint, "tabhand setup");
}
