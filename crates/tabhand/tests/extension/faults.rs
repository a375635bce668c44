//! Each link breaks in turn. Tabhand reconnects by itself, says what was lost, and never repeats a write.

use std::fs;

use serde_json::json;
use tabhand_testkit::process::{Signal, signal};
use tabhand_testkit::{Home, Latch, Run, UserBrowser, wait_until};

use crate::{Desktop, assert_has, browsers, finish};

fn kill_worker(desktop: &Desktop) {
    let id = desktop.browser.worker().id.clone();
    desktop.browser.devtools.send(None, "Target.closeTarget", json!({ "targetId": id }));
}

fn kill_host(desktop: &Desktop) {
    let lock = fs::read_dir(desktop.home.state().join("hosts")).unwrap().next().unwrap().unwrap().path();
    signal(lock.file_stem().unwrap().to_str().unwrap().parse().unwrap(), Signal::KILL);
}

fn the_session_survives(fault: fn(&Desktop)) {
    let (desktop, latch) = (Desktop::new(), Latch::default());
    let click = desktop.start_stuck_click(&latch);
    let tab = desktop.browser.tabs()[1]["id"].to_string();
    fault(&desktop);
    assert_eq!(Run::finish(click).failure().code, "outcome_unknown");
    latch.open();

    assert_has(&desktop.home.ok(&["hover", "text=Send"]), "the link to the browser dropped and is back");
    assert_eq!(desktop.open("default"), tab);
    desktop.buy();
    assert_eq!(desktop.site.marks("sent").len(), 1);
    desktop.home.ok(&["close"]);
    assert_eq!(desktop.tab(&tab), None);
}

#[test]
fn worker_killed() {
    the_session_survives(kill_worker);
}

#[test]
fn host_killed() {
    the_session_survives(kill_host);
}

#[test]
fn a_question_outlives_the_worker_and_a_debugger_does_not() {
    let desktop = Desktop::new();
    desktop.open("default");
    let (panel, asking) = (desktop.browser.panel(), desktop.home.spawn(&["--json", "ask-human", "Please sign in"]));
    panel.wait_for_text("Please sign in");
    // As in the middle of `tab read`.
    let users = desktop.browser.tabs()[0]["id"].to_string();
    desktop.browser.chrome(&format!("chrome.debugger.attach({{ tabId: {users} }}, '1.3')"));
    kill_worker(&desktop);
    wait_until("the link to come back", || desktop.home.ok(&["logs"]).matches("said hello").count() == 2);
    panel.press("Done");
    finish(asking);
    desktop.wait_until_detached(&users);
}

#[test]
fn daemon_killed() {
    let (desktop, latch) = (Desktop::new(), Latch::default());
    let Desktop { home, browser, page, site } = &desktop;
    let (lent, panel) = (browser.open_tab(page), browser.panel());
    panel.press("History");
    panel.press("Offer to agents");
    panel.wait_for_text("Offered to agents");
    home.ok(&["--session", "guest", "tab", "borrow", &lent]);
    let click = desktop.start_stuck_click(&latch);
    signal(home.daemon_pid().unwrap(), Signal::KILL);
    assert_eq!(Run::finish(click).failure().code, "outcome_unknown");
    latch.open();

    assert_has(&home.error(&["snapshot"]).message, "the daemon was killed");
    wait_until("the opened tab to close", || browser.tabs().iter().all(|tab| tab["url"] != site.url("/send")));
    wait_until("the borrowed tab to go back", || desktop.group_title(&lent).is_null());
    desktop.open("default");
    desktop.buy();
    assert_eq!(site.marks("sent").len(), 1);
}

#[test]
fn browser_restarted() {
    let (mut desktop, latch) = (Desktop::new(), Latch::default());
    let before = desktop.home.data(&["browsers", "label", "user", "home"]);
    let click = desktop.start_stuck_click(&latch);
    desktop.browser.kill();
    assert_eq!(Run::finish(click).failure().code, "outcome_unknown");
    latch.open();
    desktop.browser.restart();
    desktop.wait_until_connected();

    assert_eq!(browsers(&desktop.home), [before]);
    let loss = desktop.home.error(&["click", "text=Send"]);
    assert_eq!(loss.code, "page_gone");
    assert_has(&loss.message, "restarted");
    desktop.open("default");
    desktop.buy();
    assert_eq!(desktop.site.marks("sent").len(), 1);
}

#[test]
fn tab_closed_by_the_user_or_in_a_frozen_browser() {
    let desktop = Desktop::new();
    let Desktop { home, browser, page, site } = &desktop;
    // The same page is in front, and must not be used in its place.
    browser.open_tab(page);
    let tab = desktop.open("default");
    browser.chrome(&format!("chrome.tabs.remove({tab})"));
    let loss = home.error(&["click", "text=Buy"]);
    assert_eq!(loss.code, "page_gone");
    assert_has(&loss.message, "closed");
    assert!(site.marks("bought").is_empty());
    let tab = desktop.open("default");
    desktop.buy();

    // A closing that is cut short may still happen.
    signal(browser.pid(), Signal::STOP);
    let cut_short = home.error(&["--timeout", "1s", "tab", "close"]);
    signal(browser.pid(), Signal::CONT);
    assert_eq!(cut_short.code, "outcome_unknown");
    wait_until("the tab to close", || desktop.tab(&tab).is_none());
}

#[test]
fn twenty_megabytes_cross_in_each_direction() {
    let desktop = Desktop::new();
    let Desktop { home, site, .. } = &desktop;
    let noise = "<body style='margin:0'><canvas id=c width=1200 height=6000></canvas><script>
        const pixels = new ImageData(c.width, c.height), words = new Uint32Array(pixels.data.buffer);
        for (let i = 0, x = 1; i < words.length; i++) { x ^= x << 13; x ^= x >>> 17; x ^= x << 5; words[i] = x | 0xff000000; }
        c.getContext('2d').putImageData(pixels, 0, 0);</script>";
    home.ok(&["open", &site.page("/noise", noise)]);
    home.ok(&["--timeout", "2m", "screenshot", "--full", "noise.png"]);
    let path = home.path().join("noise.png");
    assert!(fs::metadata(&path).unwrap().len() > 20_000_000);
    assert!(image::image_dimensions(&path).unwrap().1 >= 6000);

    let script = format!("'{}'.split('😀').length", "\\\"é😀".repeat(500_000));
    assert_eq!(home.run_with_stdin(&["--raw", "eval", "--stdin"], script).stdout.trim(), "500001");
    desktop.round_trip_a_large_file();
    assert_eq!(site.mark("trusted"), true);
}

#[test]
fn a_browser_without_a_utf8_locale_still_gets_a_file_with_an_accented_name() {
    let home = Home::new().with_env("LANG", "C");
    let Desktop { home, site, .. } = &Desktop::with(UserBrowser::start(&home), home);
    fs::write(home.path().join("résumé.txt"), "Ada").unwrap();
    let html = "<input type=file onchange='files[0].text().then((text) => mark(`got`, [files[0].name, text]))'>";
    home.ok(&["open", &site.page("/apply", html)]);
    home.ok(&["upload", "input", "résumé.txt"]);
    assert_eq!(site.wait_for_mark("got"), json!(["résumé.txt", "Ada"]));

    fs::File::create(home.path().join("vidéo.bin")).unwrap().set_len((200 << 20) + 1).unwrap();
    assert_has(&home.error(&["upload", "input", "vidéo.bin"]).message, "at most 200 MiB");
    home.ok(&["browsers", "label", "user", &"x".repeat(40)]);
    assert_has(&home.error(&["browsers", "label", "user", &"x".repeat(41)]).hint, "40 characters");
}
