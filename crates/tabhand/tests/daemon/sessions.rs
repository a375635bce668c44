use std::thread;

use serde_json::{Value, json};
use tabhand_testkit::process::{Signal, children, signal};
use tabhand_testkit::{Home, Run, Site, free_port, tabs_listed_at, wait_until};

use crate::{COUNTER, sessions, wait_until_busy};

#[test]
fn eight_sessions_of_25_clicks_lose_and_cross_none() {
    let (home, site) = (Home::new().with_env("TABHAND_TIMEOUT", "90s"), Site::start());
    let url = site.page("/", COUNTER);
    thread::scope(|scope| {
        for session in 0..8 {
            let (home, url, name) = (&home, &url, format!("s{session}"));
            scope.spawn(move || {
                home.ok(&["--session", &name, "open", &format!("{url}?{name}")]);
                for click in 1..=25 {
                    let reply = home.ok(&["--session", &name, "click", "text=Add"]);
                    assert!(reply.contains(&format!("?{name} has {click}")), "{reply}");
                }
            });
        }
    });
    for session in 0..8 {
        assert_eq!(site.marks(&format!("?s{session}")), (1..=25).map(Value::from).collect::<Vec<_>>());
    }
    assert_eq!(children(home.daemon_pid().unwrap()).len(), 1, "they share one browser");
}

#[test]
fn sessions_share_no_cookies_and_close_ends_one() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("/", "Hello");
    assert_eq!(home.error(&["snapshot"]).code, "no_page");
    assert_eq!(children(home.daemon_pid().unwrap()).len(), 0, "nothing is launched for a session with no page");

    home.ok(&["batch", &format!("open {url}"), r#"eval "document.cookie='user=ada'""#]);
    let in_other =
        |arguments: &[&str]| Run::finish(home.command(arguments).env("TABHAND_SESSION", "other").spawn().unwrap());
    in_other(&["open", &url]);
    assert_eq!(in_other(&["eval", "document.cookie", "--json"]).json()["data"]["value"], "");
    assert_eq!(home.ok(&["eval", "document.cookie"]), "user=ada");
    assert_eq!(sessions(&home), ["default", "other"]);

    assert_eq!(home.data(&["close"])["was_open"], true);
    assert_eq!(home.data(&["close"])["was_open"], false);
    assert_eq!(home.error(&["snapshot"]).code, "no_page");
    assert_eq!(sessions(&home), ["other"]);
    home.ok(&["open", &url]);
    assert_eq!(home.data(&["eval", "document.cookie"])["value"], "");
}

#[test]
fn a_busy_session_queues_calls_and_a_vanished_client_frees_it() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("/", COUNTER) + "?a";
    home.ok(&["open", &url]);
    let waiting = home.spawn(&["wait", "--text", "never", "--timeout", "1h"]);
    wait_until_busy(&home);

    let queued = home.error(&["click", "text=Add", "--timeout", "200ms"]);
    assert!(queued.exit == 4 && queued.message.contains("was not started"), "{queued:?}");
    home.ok(&["--session", "other", "open", &url]);

    // It ends the command as Ctrl-C does, which a test run in the background would inherit as ignored.
    signal(waiting.id(), Signal::TERM);
    Run::finish(waiting);
    home.ok(&["click", "text=Add"]);
    assert_eq!(site.marks("?a"), [json!(1)]);
}

#[test]
fn close_does_not_wait_for_a_stuck_call() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["open", &site.page("/", "Hello")]);
    let waiting = home.spawn(&["wait", "--text", "never", "--timeout", "1h", "--json"]);
    wait_until_busy(&home);
    home.ok(&["close"]);
    assert_eq!(Run::finish(waiting).failure().message, "the session was closed");
}

#[test]
fn a_session_never_changes_browser_silently() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("/", "Hello");
    home.ok(&["open", &url]);
    for flags in
        [&["--browser", "user"][..], &["--profile", "work"], &["--headed"], &["--browser", "ws://127.0.0.1:1/"]]
    {
        assert_eq!(home.error(&[flags, &["open", &url]].concat()).code, "conflict", "{flags:?}");
    }
    assert_eq!(site.visits("/").len(), 1);
    home.ok(&["--browser", "launch", "snapshot"]);
}

#[test]
fn bad_input_gets_one_error_with_a_next_step_and_the_daemon_lives_on() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["open", &site.page("/", "Hello")]);
    let daemon = home.daemon_pid();
    let cases: [(&[&str], i32, &str); 7] = [
        (&["open", "http://"], 2, "invalid_url"),
        (&["click", "a[[href"], 2, "invalid_selector"),
        (&["snapshot", "--session", "mcp-1:default"], 2, "invalid_params"),
        (&["open", "about:blank", "--session", "b", "--profile", "../up"], 2, "invalid_params"),
        (&["open", "about:blank", "--session", "b", "--browser", "ftp://127.0.0.1:1"], 2, "invalid_url"),
        (&["open", "about:blank", "--session", "b", "--browser", "http://127.0.0.1:1"], 3, "browser_unavailable"),
        (&["wait", "--text", "never", "--timeout", "200ms"], 4, "timeout"),
    ];
    for (arguments, exit, code) in cases {
        let failure = home.error(arguments);
        assert_eq!((failure.exit, failure.code.as_str()), (exit, code), "{arguments:?}: {failure:?}");
        assert_ne!(failure.hint, "");
    }
    let too_long = home.run_with_stdin(&["--json", "fill", "input", "--stdin"], vec![b'x'; (32 << 20) + 1]).failure();
    assert_eq!(too_long.message, "a request may be at most 32 MiB");
    assert_eq!((home.daemon_pid(), sessions(&home)), (daemon, vec!["default".to_owned()]));
    assert!(home.ok(&["snapshot"]).contains("Hello"));
}

#[test]
fn a_tab_that_is_closed_as_it_goes_to_another_page_is_gone() {
    let (site, port) = (Site::start(), free_port());
    let home = Home::new().with_env("TABHAND_CHROME_ARGS", format!("--remote-debugging-port={port}"));
    let first = site.page("/", "Stays");
    let restless = site.page("/restless", "<script>if (name) onload = () => location.reload()</script>Restless");
    home.ok(&["open", &first]);
    for _ in 0..8 {
        home.ok(&["tab", "new", &restless]);
        home.ok(&["eval", "name = 'started'; setTimeout(() => location.reload(), 100)"]);
        let loads = site.visits("/restless").len();
        wait_until("the page to reload", || site.visits("/restless").len() > loads + 1);
        home.ok(&["tab", "close"]);
        assert_eq!(tabs_listed_at(port).unwrap(), [first.as_str()]);
    }
}
