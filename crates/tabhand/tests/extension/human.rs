//! What only the user decides: lending a tab, helping, and Stop.

use serde_json::json;
use tabhand_testkit::{Answer, Home, Latch, Run, UserBrowser, UserBrowserOptions, wait_for, wait_until};

use crate::{Desktop, assert_has, finish};

#[test]
fn a_tab_is_borrowed_only_with_consent_and_goes_back_to_its_place() {
    let desktop = Desktop::new();
    let Desktop { home, browser, page, .. } = &desktop;
    let (tab, panel) = (browser.open_tab(page), browser.panel());
    home.ok(&["tab", "group", "--title", "Mine", &tab]);
    desktop.open("default");
    let borrow = || home.spawn(&["--json", "tab", "borrow", &tab, "--reason", "To <b>pay</b>"]);

    let asking = borrow();
    panel.wait_for_text("To <b>pay</b>");
    wait_until("a notification", || browser.chrome("Object.keys(await chrome.notifications.getAll()).length") == 1);
    assert_eq!(home.error(&["--session", "rival", "tab", "borrow", &tab]).code, "tab_not_owned");
    panel.press("Decline");
    assert_eq!(Run::finish(asking).failure().code, "declined");
    assert_eq!(home.error(&["--timeout", "500ms", "tab", "borrow", &tab]).code, "timeout");
    panel.wait_until("!document.body.innerText.includes('asks to use')");
    assert_eq!(home.error(&["tab", "select", &tab]).code, "tab_not_owned");

    // A yes is for the site that the question showed.
    let go_to = |url: &str| {
        browser.chrome(&format!("await chrome.tabs.update({tab}, {{url: '{url}'}})"));
        wait_until(url, || desktop.tab(&tab).is_some_and(|tab| tab["url"] == url && tab["status"] == "complete"));
    };
    let asking = borrow();
    panel.wait_for_text("To <b>pay</b>");
    go_to(&page.replace("127.0.0.1", "localhost"));
    panel.press("Lend the tab");
    assert_eq!(Run::finish(asking).failure().code, "conflict");
    go_to(page);

    for giving_back in [&["tab", "return"][..], &["close"]] {
        let asking = borrow();
        panel.press("Lend the tab");
        assert_has(finish(asking)["page"]["snapshot"].as_str().unwrap(), "Lamps");
        desktop.buy();
        assert_eq!(desktop.group_title(&tab), "Mine");
        assert_eq!(home.error(&["tab", "close"]).code, "forbidden");
        home.ok(giving_back);
        assert_eq!((desktop.group_title(&tab), &desktop.tab(&tab).unwrap()["index"]), (json!("Mine"), &json!(1)));
    }
}

#[test]
fn a_lent_tab_is_not_reloaded_if_a_form_may_have_led_to_it() {
    let Desktop { home, browser, site, .. } = &Desktop::new();
    let (paid, panel) = (site.page("/paid", "<p>Paid</p>"), browser.panel());
    for (form, afterwards) in [("/one", "location.hash = 'receipt'"), ("/two", "location.reload()")] {
        let form = site.page(form, "<form method=post action=/paid></form>");
        let tab = browser.open_tab(&form);
        let page = browser.devtools.find(&form);
        page.eval("document.forms[0].submit()");
        page.wait_until(&format!("location == '{paid}' && document.readyState === 'complete'"));
        page.eval(&format!("window.isOld = true; {afterwards}"));
        page.wait_until("location.hash !== '' || !window.isOld");
        let (asking, sent) = (home.spawn(&["--json", "tab", "borrow", &tab]), site.visits("/paid").len());
        panel.press("Lend the tab");
        finish(asking);
        assert_eq!(home.error(&["reload"]).code, "not_actionable", "{afterwards}");
        assert_eq!(site.visits("/paid").len(), sent);
    }
}

#[test]
fn the_users_own_click_on_another_apps_link_is_not_held_back() {
    let Desktop { home, browser, site, .. } = &Desktop::new();
    let contact = site.page("/contact", "<a href=mailto:ada@shop.test style='position:fixed;top:0;left:0'>Mail</a>");
    home.ok(&["open", &contact]);
    assert_has(&home.ok(&["click", "text=Mail"]), "not opened");
    // This listener comes after ours, and stands in for the other app.
    let tab = browser.devtools.find(&contact);
    tab.eval("addEventListener('click', (event) => { mark('held', event.defaultPrevented); event.preventDefault() })");
    tab.click_at(9, 9);
    assert_eq!(site.wait_for_mark("held"), false);
}

#[test]
fn a_lent_page_keeps_its_own_print_and_open() {
    let Desktop { home, browser, site, .. } = &Desktop::new();
    let html = "<script>function print(line) { mark('said', line) } function open(line) { print(line) }</script>
        <button onclick=\"window.open('total: 4')\">Add</button>";
    let (tab, panel) = (browser.open_tab(&site.page("/sums", html)), browser.panel());
    let asking = home.spawn(&["--json", "tab", "borrow", &tab]);
    panel.press("Lend the tab");
    finish(asking);
    home.ok(&["click", "text=Add"]);
    assert_eq!(site.marks("said"), ["total: 4"]);
}

#[test]
fn an_offered_tab_needs_no_question_and_goes_back_when_the_session_expires() {
    let (home, options) = (Home::new().with_env("TABHAND_IDLE_SECONDS", "5"), UserBrowserOptions::default());
    home.ok(&["daemon", "start"]);
    let desktop = Desktop::with(UserBrowser::start_with(&home, &options), home);
    let Desktop { home, browser, page, .. } = &desktop;
    let (tab, panel) = (browser.open_tab(page), browser.panel());
    panel.press("History");
    panel.press("Offer to agents");
    panel.wait_for_text("Offered to agents");
    assert_has(&home.ok(&["tab", "list", "--user"]), &format!("{tab} [user's, offered"));
    let opened = desktop.open("default");
    home.ok(&["tab", "borrow", &tab]);

    wait_until("the session to expire", || desktop.tab(&opened).is_none() && desktop.group_title(&tab).is_null());
    assert_has(&home.error(&["snapshot"]).message, "without a call");
    // The offer was for once.
    assert_eq!(home.error(&["--timeout", "500ms", "tab", "borrow", &tab]).code, "timeout");
}

#[test]
fn lending_a_tab_lends_neither_its_next_site_nor_what_the_user_opens_or_saves_from_it() {
    let Desktop { home, browser, site, page } = &Desktop::new();
    site.route("/statement", |_| Answer::attachment("statement.csv", "private"));
    let links = site
        .page("/links", &format!("<a id=shop href={page} target=_blank>Shop</a> <a id=save href=/statement>Save</a>"));
    let (tab, panel) = (browser.open_tab(&links), browser.panel());
    panel.press("History");
    panel.press("Offer to agents");
    panel.wait_for_text("Offered to agents");
    for (url, offered) in [(site.other_url("/links"), false), (links.clone(), true)] {
        browser.chrome(&format!("chrome.tabs.update({tab}, {})", json!({ "url": url })));
        let listed = wait_for(&url, || {
            home.ok(&["tab", "list", "--user"]).lines().find(|it| it.ends_with(&url)).map(str::to_owned)
        });
        assert_eq!(listed.contains("offered"), offered, "{listed}");
    }
    wait_until("the page to load", || browser.tabs().iter().all(|tab| tab["status"] == "complete"));

    home.ok(&["tab", "borrow", &tab]);
    home.ok(&["download", "#save", "copy.csv"]);
    home.ok(&["click", "#shop"]);
    home.ok(&["tab", "close"]);
    let before = browser.tabs().len();

    // Two minutes later, the user goes on in their tab.
    browser.chrome("void (Date.now = ((now) => () => now() + 120_000)(Date.now))");
    let hands = browser.devtools.find(&links);
    hands.eval("save.click()");
    let saved = wait_for("the user's download", || {
        let newest = browser.chrome("chrome.downloads.search({ state: 'complete', orderBy: ['-startTime'] })");
        newest.get(1).and(newest[0]["filename"].as_str()).map(str::to_owned)
    });
    hands.eval("shop.click()");
    browser.devtools.find(page).wait_for_text("Lamps");
    wait_until("it to leave the group", || {
        browser.tabs().iter().any(|tab| tab["url"] == **page && tab["groupId"] == -1)
    });
    assert_eq!(home.ok(&["tab", "list"]).lines().count(), 1);
    assert!(!home.ok(&["hover", "#save"]).contains("statement"));
    home.ok(&["close"]);
    assert_eq!(browser.tabs().len(), before + 1);
    assert_eq!(std::fs::read_to_string(saved).unwrap(), "private");
}

#[test]
fn asking_for_help_ends_when_the_user_answers_or_the_page_shows_it() {
    let desktop = Desktop::new();
    let Desktop { home, browser, site, .. } = &desktop;
    let (tab, panel) = (desktop.open("default"), browser.panel());
    assert_has(&home.ok(&["ask-human", "Please wait", "--text", "Lamps"]), "not asked");
    assert_eq!(desktop.tab(&tab).unwrap()["active"], false);
    assert_eq!(home.error(&["ask-human", " "]).code, "invalid_params");
    assert_has(&home.error(&["ask-human", &"x".repeat(1001)]).message, "1000 characters");

    let asking = home.spawn(&["--json", "ask-human", "Please sign in"]);
    panel.wait_for_text("Please sign in");
    assert_eq!(desktop.tab(&tab).unwrap()["active"], true);
    panel.press("Done");
    assert_eq!(finish(asking)["summary"], "the user says that it is done");

    let asking = home.spawn(&["--json", "ask-human", "Please try again"]);
    panel.wait_for_text("Please try again");
    panel.press("Cancel");
    assert_eq!(Run::finish(asking).failure().code, "declined");

    let asking = home.spawn(&["--json", "ask-human", "Once more", "--text", "Welcome, Ada"]);
    panel.wait_for_text("Once more");
    browser.chrome(&format!("chrome.tabs.update({tab}, {})", json!({"url": site.page("/account", "Welcome, Ada")})));
    assert_eq!(finish(asking)["summary"], "the condition holds now");
    panel.wait_until("!document.body.innerText.includes('Once more')");
}

#[test]
fn stop_cancels_the_call_and_refuses_input_until_the_user_allows_it() {
    let desktop = Desktop::new();
    let Desktop { home, browser, page, site } = &desktop;
    let (latch, panel) = (Latch::default(), browser.panel());
    let click = desktop.start_stuck_click(&latch);
    panel.press("Stop");
    let cut_short = Run::finish(click).failure();
    assert_eq!(cut_short.exit, 4);
    assert_has(&cut_short.message, "the user pressed Stop");
    latch.open();

    assert_eq!(home.error(&["click", "text=Send"]).code, "stopped_by_user");
    assert_has(&home.ok(&["snapshot"]), "Send");
    wait_until("the mark", || desktop.group_title(&desktop.current_tab("default")) == "Stopped · default");
    // Starting afresh is no way round it.
    for ending in [&["close"][..], &["daemon", "stop"]] {
        home.ok(ending);
        assert_eq!(home.error(&["open", page]).code, "stopped_by_user");
        assert_eq!(home.error(&["tab", "new"]).code, "stopped_by_user");
    }
    assert_eq!(site.marks("sent").len(), 1);

    panel.press("Allow");
    wait_until("the session to be allowed", || home.data(&["status"])["sessions"][0]["stopped"] == false);
    desktop.open("default");
    desktop.buy();

    // The shortcut also stops a session that holds no tab.
    let users = browser.tabs()[0]["id"].to_string();
    home.ok(&["--session", "tidy", "tab", "list", "--user"]);
    browser.chrome("chrome.commands.onCommand.dispatch('stop')");
    wait_until("it to be stopped", || home.data(&["status"])["sessions"][1]["stopped"] == true);
    assert_eq!(home.error(&["--session", "tidy", "tab", "close", "--user", &users]).code, "stopped_by_user");
}

#[test]
fn an_agent_cannot_use_the_panel_in_the_users_place() {
    let desktop = Desktop::new();
    let Desktop { home, browser, .. } = &desktop;
    let (tab, address) = (desktop.open("default"), browser.chrome("chrome.runtime.getURL('panel.html')"));
    let address = address.as_str().unwrap();
    assert_has(&home.error(&["tab", "read", &browser.open_tab(address)]).message, "only for the user");
    assert_ne!(home.run(&["open", address]).code, 0);

    browser.chrome(&format!("chrome.tabs.update({tab}, {{ url: '{address}' }})"));
    wait_until("the session to be kept out", || home.run(&["eval", "1"]).stderr.contains("only for the user"));
}
