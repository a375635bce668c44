//! A browser on a real display, with a window manager, a real keyboard and a real mouse.

use std::thread;

use serde_json::json;
use tabhand_testkit::screen::Screen;
use tabhand_testkit::{Answer, Home, Run, UserBrowser, UserBrowserOptions, wait_until};

use crate::{Desktop, assert_has};

fn desktop_on_a_screen() -> (Screen, Desktop) {
    let home = Home::new();
    let screen = Screen::start(&home);
    let options = UserBrowserOptions { display: Some(screen.display.clone()), ..Default::default() };
    (screen, Desktop::with(UserBrowser::start_with(&home, &options), home))
}

#[test]
fn the_users_login_serves_two_sessions_while_the_user_types_undisturbed() {
    const TEXT: &str = "The quick brown fox jumps over the lazy dog, 0123456789 times. ";
    let (screen, desktop) = desktop_on_a_screen();
    let Desktop { home, browser, site, .. } = &desktop;
    let notes = "<title>Notes</title><textarea id=notes style='width:95vw;height:95vh'></textarea>";
    let login = site.route("/login", move |_| Answer::html(notes).header("set-cookie", "user=ada; HttpOnly"));
    let account = site.route("/account", |visit| {
        let cookie = visit.headers.get("cookie").cloned().unwrap_or_default();
        Answer::html(&format!("Signed in as {cookie} <input> <button onclick=\"mark('saved')\">Save</button>"))
    });
    browser.open_tab(&login);
    let page = browser.devtools.find(&login);
    wait_until("the notes to have the focus", || {
        // A click is lost on a window that has not been drawn yet.
        screen.xdotool(home, &["mousemove", "400", "500", "click", "1"]);
        page.try_eval("document.hasFocus() && document.activeElement === notes") == Ok(true.into())
    });

    let work = |flags: &[&str]| {
        let run = |arguments: &[&str]| home.ok(&[flags, arguments].concat());
        for _ in 0..3 {
            assert_has(&run(&["tab", "new", &account]), "Signed in as user=ada");
            run(&["type", "input", "from the agent"]);
            run(&["click", "text=Save"]);
            run(&["screenshot"]);
        }
        run(&["close"]);
    };
    let typed = thread::scope(|scope| {
        let sessions =
            [scope.spawn(|| work(&["--session", "a"])), scope.spawn(|| work(&["--session", "b", "--window"]))];
        let mut typed = String::new();
        while !sessions.iter().all(|session| session.is_finished()) {
            screen.xdotool(home, &["type", "--delay", "15", TEXT]);
            typed += TEXT;
        }
        typed
    });
    assert_eq!(site.marks("saved").len(), 6);
    screen.xdotool(home, &["type", "!"]);
    page.wait_until("notes.value.endsWith('!')");
    assert_eq!(page.eval("notes.value"), typed + "!");
}

#[test]
fn focus_that_a_popup_or_a_dialog_takes_is_given_back() {
    let (screen, desktop) = desktop_on_a_screen();
    let Desktop { home, browser, site, page } = &desktop;
    browser.open_tab(&site.page("/notes", "<title>Notes</title>"));
    let html = format!(
        "<a href={page} target=_blank>Tab</a> <button onclick=\"window.open('{page}', '', 'width=400')\">Window</button>"
    );
    let opener = site.page("/opener", &html);
    for flags in [&[][..], &["--window"]] {
        for popup in ["text=Tab", "text=Window"] {
            home.ok(&[flags, &["open", &opener]].concat());
            home.ok(&["click", popup]);
            desktop.buy();
            wait_until(&format!("the focus after {popup} {flags:?}"), || {
                screen.front_window(home).starts_with("Notes")
            });
        }
        home.ok(&["close"]);
    }

    let unsaved =
        site.page("/draft", "<button onclick='onbeforeunload = (event) => event.preventDefault()'>Edit</button>");
    home.ok(&["open", &unsaved]);
    home.ok(&["click", "text=Edit"]);
    assert_eq!(home.error(&["open", page]).code, "dialog_open");
    home.ok(&["dialog", "dismiss"]);
    wait_until("the focus after the dialog", || screen.front_window(home).starts_with("Notes"));
}

#[test]
fn the_browsers_own_dialogs_open_for_the_user_and_not_for_an_action() {
    let (_screen, desktop) = desktop_on_a_screen();
    let Desktop { home, browser, site, .. } = &desktop;
    let html = r#"<button style="position:fixed;top:0;left:0" onclick="setTimeout(print, 200)">Print</button><p>Order</p>
        <button onclick="const slip = window.open(); slip.document.write('Slip'); slip.document.close(); slip.print()">Slip</button>
        <button onclick="navigator.geolocation.getCurrentPosition(() => {})">Locate</button>
        <button onclick="mark('bought')">Buy</button> <script>onbeforeprint = () => mark('printing')</script>"#;
    let order = site.page("/order", html);
    home.ok(&["open", &order]);
    assert_has(&home.ok(&["click", "text=Slip"]), "is the session's tab now");
    home.ok(&["tab", "close"]);
    assert_has(&home.ok(&["click", "text=Locate"]), "a permission that only the user can give: geolocation");
    assert_has(&home.ok(&["click", "text=Print"]), "held back");
    desktop.buy();
    assert!(site.marks("printing").is_empty());

    let tab = browser.devtools.find(&order);
    tab.click_at(9, 9);
    site.wait_for_mark("printing");
    // Until the dialog has loaded and the page is laid out for it, the page is simply busy.
    browser.devtools.find("chrome://print/").wait_until("document.readyState === 'complete'");
    tab.send("Runtime.evaluate", json!({"expression": "0"}));
    assert_has(&home.error(&["--timeout", "5s", "wait", "1"]).message, "print dialog");
    home.ok(&["reload"]);
    desktop.buy();

    // No action claims a page that the user goes to. The browser's own answer to an IP address is this error.
    let sign_in = "navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })";
    let login = site.page("/login", &format!("<script>{sign_in}.catch(({{ name }}) => mark('failed', name))</script>"));
    tab.send("Page.navigate", json!({"url": login}));
    assert_eq!(site.wait_for_mark("failed"), "SecurityError");
}

#[test]
fn a_tab_in_the_background_gets_the_idle_time_that_a_click_asks_for() {
    let (_screen, desktop) = desktop_on_a_screen();
    let html = "<button onclick='requestIdleCallback(() => count.textContent++)'>Count</button><p id=count>0</p>";
    desktop.home.ok(&["open", &desktop.site.page("/idle", html)]);
    // The browser leaves only some of them waiting.
    for count in 1..=10 {
        assert_has(&desktop.home.ok(&["click", "button"]), &format!("+ {count}"));
    }
}

#[test]
fn a_download_that_the_browser_warns_of_is_left_to_the_user() {
    let (_screen, Desktop { home, site, .. }) = &desktop_on_a_screen();
    site.route("/tool", |_| Answer::attachment("tool.crx", "not an extension"));
    home.ok(&["open", &site.page("/tools", "<a href=/tool>Get</a>")]);
    assert_has(&home.error(&["download", "text=Get", "tool.crx"]).message, "only the user can keep it");
}

#[test]
fn dismissing_the_debugging_bar_is_stop() {
    let (screen, desktop) = desktop_on_a_screen();
    let Desktop { home, browser, .. } = &desktop;
    desktop.open("default");
    let waiting = home.spawn(&["--json", "--timeout", "2m", "wait", "--text", "Never"]);
    let stopped = || home.data(&["status"])["sessions"][0]["stopped"] == true;
    wait_until("the call to start", || home.data(&["status"])["sessions"][0]["busy"] == true);
    wait_until("the bar to be dismissed", || {
        // Its close button ends the row under the toolbar. Another bar may be there first.
        screen.xdotool(home, &["getactivewindow", "mousemove", "--window", "%1", "1250", "115", "click", "1"]);
        stopped()
    });
    assert_eq!(Run::finish(waiting).failure().code, "stopped_by_user");
    // Even a look would bring the bar back.
    for refused in [&["click", "text=Buy"][..], &["snapshot"]] {
        assert_eq!(home.error(refused).code, "stopped_by_user");
    }
    browser.panel().press("Allow");
    wait_until("the session to be allowed", || !stopped());
    desktop.buy();

    screen.xdotool(home, &["key", "alt+shift+s"]);
    wait_until("the shortcut to stop it", stopped);
}
