use std::fs;
use std::process::Child;

use tabhand_testkit::process::{Signal, any_running, children, descendants, signal};
use tabhand_testkit::{Answer, Home, Latch, Run, Site, wait_until};

/// Starts a click whose handler reaches the server and then blocks, so that the click is in flight.
fn click_in_flight(home: &Home, site: &Site) -> Child {
    let latch = Latch::default();
    site.route("/pay", move |_| Answer::text("paid").behind(&latch));
    let page = "<button onclick='r = new XMLHttpRequest; r.open(`POST`, `/pay`, false); r.send()'>Pay</button>";
    home.ok(&["open", &site.page("/", page)]);
    let click = home.spawn(&["click", "text=Pay", "--json", "--timeout", "1h"]);
    site.wait_for_visit("/pay");
    click
}

#[track_caller]
fn assert_unknown(click: Child) {
    let failure = Run::finish(click).failure();
    assert!(
        failure.exit == 4 && failure.code == "outcome_unknown" && failure.message.contains("unknown"),
        "{failure:?}"
    );
}

#[track_caller]
fn assert_gone_until_opened(home: &Home, site: &Site) {
    for command in [&["snapshot"][..], &["click", "text=Pay"]] {
        let failure = home.error(command);
        assert!(
            failure.exit == 1 && failure.code == "page_gone" && failure.message.contains("page is gone"),
            "{failure:?}"
        );
    }
    assert!(home.ok(&["open", &site.url("/")]).contains("Pay"));
    assert_eq!(site.visits("/pay").len(), 1);
}

#[test]
fn killing_the_daemon_in_mid_click() {
    let (home, site) = (Home::new(), Site::start());
    let click = click_in_flight(&home, &site);
    let daemon = home.daemon_pid().unwrap();
    let browser = descendants(daemon);
    assert!(browser.len() > 1);
    signal(daemon, Signal::KILL);

    assert_unknown(click);
    wait_until("every process of the browser to end", || !any_running(&browser));
    assert_gone_until_opened(&home, &site);
    assert_eq!(home.error(&["snapshot", "--session", "never-used"]).code, "no_page");
    home.ok(&["daemon", "stop"]);
    wait_until("the scratch profiles to go", || fs::read_dir(home.state().join("scratch")).unwrap().count() == 0);
}

#[test]
fn killing_the_browser_in_mid_click() {
    let (home, site) = (Home::new(), Site::start());
    let click = click_in_flight(&home, &site);
    let daemon = home.daemon_pid().unwrap();
    let browser = descendants(daemon);
    signal(children(daemon)[0], Signal::KILL);

    assert_unknown(click);
    wait_until("every process of the browser to end", || !any_running(&browser));
    assert_gone_until_opened(&home, &site);
    assert_eq!(home.daemon_pid(), Some(daemon));
}

#[test]
fn stopping_the_daemon_in_mid_click() {
    let (home, site) = (Home::new(), Site::start());
    let click = click_in_flight(&home, &site);
    let browser = descendants(home.daemon_pid().unwrap());
    home.ok(&["daemon", "stop"]);

    assert_unknown(click);
    assert_eq!(fs::read_dir(home.state().join("scratch")).unwrap().count(), 0);
    wait_until("every process of the browser to end", || !any_running(&browser));
}

#[test]
fn killing_the_renderer_in_mid_click() {
    let (home, site) = (Home::new(), Site::start());
    let click = click_in_flight(&home, &site);
    for pid in descendants(home.daemon_pid().unwrap()) {
        let command = home.program("ps").args(["-ww", "-o", "args=", "-p", &pid.to_string()]).output().unwrap();
        if String::from_utf8_lossy(&command.stdout).contains("--type=renderer") {
            signal(pid, Signal::KILL);
        }
    }
    assert_unknown(click);
    assert_gone_until_opened(&home, &site);
}

#[test]
fn a_frozen_browser_fails_the_call_at_its_deadline() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["open", &site.page("/", "Hello")]);
    let browser = children(home.daemon_pid().unwrap())[0];
    signal(browser, Signal::STOP);
    let failure = home.error(&["snapshot", "--timeout", "500ms"]);
    signal(browser, Signal::CONT);
    assert_eq!(failure.exit, 4, "{failure:?}");
    assert!(home.ok(&["snapshot"]).contains("Hello"));
}
