//! Launched browsers, and those at a WebSocket address.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use tabhand_testkit::process::{Signal, any_running, children, descendants, signal};
use tabhand_testkit::{Answer, Home, Run, Site, UserBrowser, UserBrowserOptions, wait_until};

use crate::COUNTER;

fn login_site() -> Site {
    let site = Site::start();
    site.route("/login", |_| Answer::html("Welcome").header("set-cookie", "user=ada; Max-Age=3600"));
    site.route("/whoami", |visit| Answer::html(visit.headers.get("cookie").map_or("nobody", String::as_str)));
    site
}

#[test]
fn a_missing_or_broken_browser_is_named() {
    let home = Home::new();
    let broken = home.path().join("broken");
    fs::write(&broken, "#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n").unwrap();
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    // The daemon's own environment is fine: the caller's counts.
    home.ok(&["daemon", "start"]);
    for (program, code, says) in
        [("/no/such/chrome", "browser_not_found", "/no/such/chrome"), ("./broken", "browser_unavailable", "libnss3.so")]
    {
        let failure = Run::finish(
            home.command(&["--json", "open", "about:blank"]).env("TABHAND_CHROME", program).spawn().unwrap(),
        )
        .failure();
        assert!(failure.exit == 3 && failure.code == code && failure.message.contains(says), "{failure:?}");
    }
    assert_eq!(home.data(&["browsers"])["browsers"], serde_json::json!([]));
    home.ok(&["open", "about:blank"]);
    assert_eq!(home.ok(&["eval", "`${innerWidth}x${innerHeight}`"]), "1280x800");
}

#[test]
fn a_profile_keeps_its_logins_and_a_lost_session_returns_to_it() {
    let (home, site) = (Home::new(), login_site());
    let whoami = site.url("/whoami");
    home.ok(&["--profile", "work", "open", &site.url("/login")]);
    assert!(home.ok(&["--profile", "work", "--session", "second", "open", &whoami]).contains("user=ada"));
    assert_eq!(children(home.daemon_pid().unwrap()).len(), 1);
    assert_eq!(home.error(&["--profile", "work", "--headed", "--session", "third", "open", &whoami]).code, "conflict");
    home.ok(&["daemon", "stop"]);

    assert!(home.ok(&["--profile", "work", "open", &whoami]).contains("user=ada"));
    let daemon = home.daemon_pid().unwrap();
    let browser = descendants(daemon);
    signal(daemon, Signal::KILL);
    wait_until("the browser to end", || !any_running(&browser));
    assert!(home.ok(&["open", &whoami]).contains("user=ada"));

    home.ok(&["close"]);
    assert_eq!(children(home.daemon_pid().unwrap()).len(), 0, "the profile is free again");
    assert!(home.ok(&["open", &whoami]).contains("nobody"));
}

#[test]
#[cfg(target_os = "linux")]
fn headed_shows_the_browser_on_the_callers_display() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("/", COUNTER) + "?a";
    assert!(home.error(&["--headed", "open", &url]).hint.contains("display"));

    let mut on_a_display = home.program("xvfb-run");
    on_a_display.arg("--auto-servernum").arg(tabhand_testkit::binary());
    on_a_display.args([
        "--headed",
        "batch",
        &format!("open {url}"),
        "eval navigator.userAgent",
        "click text=Add",
        "close",
    ]);
    let run = Run::finish(on_a_display.spawn().expect("xvfb-run is installed"));
    assert!(run.code == 0 && run.stdout.contains(" Chrome/") && !run.stdout.contains("Headless"), "{run}");
    assert_eq!(site.mark("?a"), 1);
}

#[test]
fn a_cdp_endpoint_is_driven_and_left_running() {
    let (owner, home, site) = (Home::new(), Home::new(), login_site());
    // Any Chromium with a debugging port will do, and this one has one.
    let mut endpoint = UserBrowser::launch(&owner, &UserBrowserOptions::default());
    let port_file = fs::read_to_string(owner.path().join("profile/DevToolsActivePort")).unwrap();
    let address = format!("ws://127.0.0.1:{}", port_file.replace('\n', ""));
    let home = home.with_env("TABHAND_BROWSER", &address);

    home.ok(&["open", &(site.page("/", COUNTER) + "?a")]);
    assert!(home.ok(&["click", "text=Add"]).contains("?a has 1"));
    assert_eq!(site.mark("?a"), 1);
    assert_eq!(home.data(&["browsers"])["browsers"][0]["kind"], "cdp");
    assert!(![home.ok(&["status"]), home.ok(&["logs"])].concat().contains("/devtools/"), "the path may hold a key");

    home.ok(&["--session", "own", "--profile", "default", "open", &site.url("/login")]);
    assert!(home.ok(&["open", &site.url("/whoami")]).contains("nobody"));
    // What the browser's own user saves meanwhile must not go with our scratch folder.
    let theirs = site.route("/statement", |_| Answer::attachment("statement.csv", "private"));
    endpoint.devtools.send(None, "Target.createTarget", serde_json::json!({ "url": theirs }));
    let kept = home.state().join("downloads/statement.csv");
    wait_until("their download", || kept.exists());
    home.ok(&["daemon", "stop"]);
    assert_eq!(fs::read_to_string(kept).unwrap(), "private");
    assert!(home.ok(&["--profile", "default", "open", &site.url("/whoami")]).contains("user=ada"));

    endpoint.kill();
    wait_until("the loss to be seen", || home.error(&["snapshot"]).code == "page_gone");
    let unreachable = home.error(&["open", &site.url("/")]);
    assert!(
        unreachable.exit == 3 && unreachable.message.starts_with("cannot connect to ws://127.0.0.1:"),
        "{unreachable:?}"
    );
}

#[test]
fn a_secure_address_is_dialled_with_tls() {
    use std::io::Read;
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("wss://localhost:{}/?token=secret", listener.local_addr().unwrap().port());
    let first_byte = std::thread::spawn(move || {
        let mut byte = [0];
        listener.accept().unwrap().0.read_exact(&mut byte).map(|()| byte[0]).ok()
    });
    let failure = Home::new().error(&["--browser", &address, "open", "about:blank"]);
    assert!(failure.exit == 3 && !failure.message.contains("secret"), "{failure:?}");
    assert_eq!(first_byte.join().unwrap(), Some(0x16), "a TLS handshake");
}
