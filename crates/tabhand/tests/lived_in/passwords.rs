//! Signed-in sites, and a password manager whose frames make Chrome take the debugger off.

use serde_json::json;
use tabhand_testkit::lived_in::LivedIn;
use tabhand_testkit::{Answer, extension_origin};

use crate::{assert_has, has_debugger, new_tab, start, tab};

const SIGN_IN: &str = r#"<form method=post action="/welcome"><p><input name=user aria-label=User autofocus>
    <p><input name=pass type=password aria-label=Password><p><input name=note aria-label=Note><p><button>Sign in</button></form>"#;

fn set_site_access(user: &LivedIn, access: &str) {
    let tab = user.browser.open_tab("chrome://extensions/");
    let id = extension_origin().replace("chrome-extension://", "");
    let change = json!({"extensionId": id, "hostAccess": access});
    let settings = user.browser.devtools.find("chrome://extensions/");
    settings.eval(&format!("chrome.developerPrivate.updateExtensionConfiguration({change})"));
    drop(settings);
    user.browser.chrome(&format!("chrome.tabs.remove({tab})"));
}

#[test]
fn an_opened_page_gets_the_strict_cookies_that_a_typed_address_gets() {
    let user = &start();
    let LivedIn { home, site, .. } = user;
    let account = site.url("/account");
    let target = account.clone();
    site.route("/hop", move |_| Answer::redirect(&target));
    for command in [&["open", &account][..], &["reload"], &["open", &site.other_url("/hop")], &["tab", "new", &account]]
    {
        assert_has(&home.ok(command), "Signed in as ada");
    }

    set_site_access(user, "ON_CLICK");
    assert_has(&home.run(&["doctor"]).stdout, "its access to sites is withheld");
    let visits = site.visits("/account").len();
    for command in [&["open", &account][..], &["reload"]] {
        assert_has(&home.error(command).message, "set Site access to On all sites");
    }
    assert_eq!(site.visits("/account").len(), visits);
    set_site_access(user, "ON_ALL_SITES");
    assert_has(&home.ok(&["open", &account]), "Signed in as ada");
}

#[test]
fn a_form_is_read_filled_and_sent_beside_a_password_manager() {
    let user = &start();
    let LivedIn { home, site, .. } = user;
    site.page("/login", SIGN_IN);
    site.page("/welcome", "<h1>Welcome</h1><input autofocus>");
    site.route("/framed", |visit| {
        let other = visit.headers["host"].replace("127.0.0.1", "localhost");
        Answer::html(&format!("<iframe width=600 height=400 src='http://{other}/login?{}'></iframe>", visit.query))
    });
    let secret =
        home.run_with_stdin(&["secret", "set", "pass", "--site", "127.0.0.1", "--site", "localhost"], "made-up-4821");
    assert_eq!(secret.code, 0, "{secret}");
    let pages = [
        "/login?manager=bar,busy",
        "/login?manager=menu",
        "/login?manager=bar,menu,slow",
        "/login?manager=bar,menu,unnamed",
        "/framed?manager=menu",
    ];
    user.while_typing(|| {
        for (done, page) in pages.into_iter().enumerate() {
            // The refs of the first view serve throughout.
            let refs = home.data(&["open", &site.url(page)])["refs"].take();
            let control = |name: &str| {
                let found = refs.as_object().unwrap().iter().find(|(_, control)| control["name"] == name);
                format!("@{}", found.unwrap_or_else(|| panic!("no {name} in {page}: {refs}")).0)
            };
            assert_has(&home.ok(&["fill", &control("Password"), "{{secret:pass}}"]), "filled");
            home.ok(&["type", &control("User"), "ada.lovelace"]);
            home.ok(&["click", &control("Password")]);
            home.ok(&["press", "Tab"]);
            assert_has(&home.ok(&["fill", &control("Note"), "Hello"]), "= \"Hello\"");
            home.ok(&["click", &control("Sign in")]);
            home.ok(&["expect", "--text", "Welcome"]);
            let sent: Vec<_> = site.visits("/welcome").iter().map(|visit| visit.text()).collect();
            assert_eq!(sent[done..], ["user=ada.lovelace&pass=made-up-4821&note=Hello"], "{page}");
        }
    });

    // The debugger's coming and going does not make the page think that its field was left.
    home.ok(&["open", &(site.page("/strict", "<input autofocus onblur=\"mark('left')\">") + "?manager=menu")]);
    home.ok(&["type", "input", "ada"]);
    assert_eq!(site.marks("left").len(), 0);
    home.ok(&["press", "Tab"]);
    site.wait_for_mark("left");
}

#[test]
fn a_tab_that_stays_blocked_is_left_open_and_keeps_to_its_sites() {
    let user = &start();
    let LivedIn { home, site, browser, .. } = user;
    let elsewhere = site.other_url("/elsewhere");
    site.page("/elsewhere", "Elsewhere");
    // The page leaves in the same instant in which it brings up the menu.
    let leave = format!(
        "<input><button onclick=\"document.querySelector('input').focus(); setTimeout(() => location = '{elsewhere}')\">Go</button>"
    );
    let leaving = site.page("/leave", &leave) + "?manager=menu";
    home.ok(&["--session", "limited", "--sites", "127.0.0.1", "open", &leaving]);
    home.run(&["--session", "limited", "click", "text=Go"]);

    let blocked = new_tab(user, "limited", &site.page("/draft", "<input>"));
    let page = browser.devtools.find("/draft");
    page.eval("location.search = 'manager=object'");
    page.wait_until("document.querySelector('object')?.contentDocument === null && document.readyState === 'complete'");
    page.fill("input", "Half a thought");
    let refusal = home.error(&["--session", "limited", "click", "input"]);
    assert_eq!(refusal.code, "page_blocked");
    assert_has(&refusal.message, "another extension");
    let opened = home.ok(&["--session", "limited", "open", &site.url("/account")]);
    assert_has(&opened, "Signed in as ada");
    assert_has(&opened, &format!("tab {blocked} is out of reach and was left open"));
    assert_eq!(page.eval("document.querySelector('input').value"), "Half a thought");
    assert!(!has_debugger(user, &blocked));
    page.eval(&format!("location = '{elsewhere}'"));
    page.wait_until("location.protocol === 'chrome-error:'");
    assert!(!tab(user, &blocked).is_null());
    assert_eq!(site.visits("/elsewhere").len(), 0);

    home.ok(&["open", &leaving]);
    home.ok(&["click", "text=Go"]);
    site.wait_for_visit("/elsewhere");

    // Who wins is a matter of luck, but the contest ends.
    let contest = home.run(&["open", &site.url("/draft?manager=stubborn")]);
    assert!(contest.code == 0 || contest.stderr.contains("another extension"), "{contest}");
}
