//! Whose tab is whose, and the tools that list and arrange them.

use serde_json::{Value, json};
use tabhand_testkit::{Answer, Home, Site, wait_until};

use crate::{Desktop, assert_has};

fn listed(home: &Home, arguments: &[&str], field: &str) -> Vec<Value> {
    let tabs = home.data(&[&["tab", "list"], arguments].concat())["tabs"].take();
    tabs.as_array().unwrap().iter().map(|tab| tab[field].clone()).collect()
}

#[test]
fn a_session_works_in_its_own_background_group_and_leaves_nothing_behind() {
    let desktop = Desktop::new();
    let Desktop { home, browser, site, .. } = &desktop;
    let users = browser.open_tab(&site.page("/mail", "<title>Mail</title>"));
    let tab = desktop.open("default");
    desktop.buy();
    wait_until("the group's title", || desktop.group_title(&tab) == "Tabhand · default");
    wait_until("the badge", || browser.chrome(&format!("chrome.action.getBadgeText({{ tabId: {tab} }})")) == "▶");
    assert_eq!(desktop.tab(&users).unwrap()["active"], true);
    assert_eq!(desktop.tab(&tab).unwrap()["title"], "Shop");

    // Neither unsaved work nor a page in a loop keeps a tab of ours open.
    let unsaved = "<button onclick='onbeforeunload = (event) => event.preventDefault()'>Edit</button>";
    home.ok(&["tab", "new", &site.page("/draft", unsaved)]);
    home.ok(&["click", "text=Edit"]);
    assert_eq!(desktop.tab(&desktop.current_tab("default")).unwrap()["groupId"], desktop.tab(&tab).unwrap()["groupId"]);
    home.ok(&["tab", "new", &site.other_url("/shop")]);
    assert_eq!(home.error(&["--timeout", "1s", "eval", "for (;;);"]).exit, 4);
    home.ok(&["close"]);
    wait_until("the tabs to close", || browser.tabs().len() == 2);
    assert_eq!(browser.chrome("chrome.tabGroups.query({})"), json!([]));
    assert_eq!(desktop.tab(&users).unwrap()["active"], true);
}

#[test]
fn no_tool_reaches_another_sessions_tab_or_writes_to_the_users() {
    let desktop = Desktop::new();
    let Desktop { home, browser, site, .. } = &desktop;
    let users = browser.open_tab(&site.page("/mail", "<title>Mail</title><h1>Inbox</h1><p>Lunch at noon"));
    // There is a front tab, and it is never used.
    assert_eq!(home.error(&["snapshot"]).code, "no_page");
    let (theirs, ours) = (desktop.open("research"), desktop.open("default"));
    let before = browser.chrome("(await chrome.tabs.query({})).map((tab) => [tab.id, tab.groupId, tab.active])");

    let t = theirs.as_str();
    let attempts: [&[&str]; 11] = [
        &["select", t],
        &["read", t],
        &["borrow", t],
        &["return", t],
        &["activate", t],
        &["activate", "--user", t],
        &["close", t],
        &["close", "--user", &users, t],
        &["group", "--title", "x", &users, t],
        &["ungroup", t],
        &["move", t, "0"],
    ];
    for attempt in attempts {
        let refusal = home.error(&[&["tab"], attempt].concat());
        assert_eq!(refusal.code, "tab_not_owned", "{attempt:?}");
        assert_has(&refusal.message, "session \"research\"");
    }
    for verb in ["select", "activate", "close"] {
        assert_has(&home.error(&["tab", verb, &users]).message, "belongs to the user");
    }
    assert_eq!(home.error(&["tab", "select", "t2"]).code, "not_found");
    assert_eq!(browser.chrome("(await chrome.tabs.query({})).map((tab) => [tab.id, tab.groupId, tab.active])"), before);

    assert_eq!(listed(home, &[], "id"), [json!(ours)]);
    assert_eq!(listed(home, &["--user"], "title"), ["about:blank", "Mail"]);
    assert_eq!(listed(home, &["--all"], "owner"), [json!(null), json!(null), json!("research"), json!("default")]);

    // A page that thinks itself looked at marks mail as read. Nor does it get the session's size or network.
    browser.open_tab("about:blank");
    let mail = browser.devtools.find("/mail");
    mail.wait_until("document.hidden");
    mail.eval("heard = []; for (const name of ['visibilitychange', 'offline']) addEventListener(name, () => heard.push(name))");
    home.ok(&["emulate", "--offline"]);
    assert_has(&home.ok(&["tab", "read", &users]), "Lunch at noon");
    assert_has(&home.ok(&["--session", "research", "tab", "read", &users]), "Lunch at noon");
    desktop.wait_until_detached(&users);
    assert_eq!(mail.eval("heard"), json!([]));
    assert_eq!(desktop.current_tab("default"), ours);
    assert_eq!(home.error(&["tab", "read", &browser.open_tab("chrome://version/")]).code, "page_blocked");
}

#[test]
fn tidying_groups_moves_and_closes_the_users_tabs() {
    let desktop = Desktop::new();
    let Desktop { home, browser, page, .. } = &desktop;
    let [first, second, third] = [(); 3].map(|()| browser.open_tab(page));

    home.ok(&["tab", "group", "--title", "Lamps", "--color", "green", &first]);
    home.ok(&["tab", "group", "--title", "Lamps", &third]);
    let groups = browser.chrome("(await chrome.tabGroups.query({})).map((group) => [group.title, group.color])");
    assert_eq!(groups, json!([["Lamps", "green"]]));
    assert_eq!(desktop.group_title(&third), "Lamps");
    home.ok(&["tab", "ungroup", &third]);
    assert_eq!(desktop.group_title(&third), Value::Null);

    assert_eq!(home.ok(&["tab", "move", &first, "99"]), format!("moved tab {first} to position 3"));
    home.ok(&["tab", "activate", "--user", &second]);
    assert_eq!(desktop.tab(&second).unwrap()["active"], true);
    assert_eq!(home.error(&["tab", "close", "--user", &first, "1"]).code, "not_found");
    assert_eq!(home.ok(&["tab", "close", "--user", &first, &third, &first]), format!("closed tabs {first}, {third}"));
    assert_eq!(browser.tabs().len(), 2);
}

fn use_own_tabs(home: &Home, site: &Site) {
    let [one, two] =
        ["One", "Two"].map(|name| site.page(&format!("/{name}"), &format!("<title>{name}</title>Page {name}")));
    assert_eq!(home.ok(&["tab"]), "no tabs");
    assert_has(&home.ok(&["tab", "new", &one]), "Page One");
    home.ok(&["tab", "new", &two]);
    assert_eq!(home.error(&["tab", "new", "http://"]).code, "invalid_url");
    assert_eq!(listed(home, &[], "title"), ["One", "Two"]);
    assert_has(&home.ok(&["tab", "read", "t1"]), "Page One");
    assert_eq!(home.ok(&["get", "title"]), "Two");

    let first = listed(home, &[], "id")[0].as_str().unwrap().to_owned();
    assert_has(&home.ok(&["tab", &first]), "Page One");
    home.ok(&["tab", "activate"]);
    assert_has(&home.ok(&["tab", "close"]), "now in tab");
    assert_eq!(home.ok(&["get", "title"]), "Two");
    assert_eq!(listed(home, &[], "title"), ["Two"]);
}

#[test]
fn own_tabs_work_alike_in_the_users_browser_and_at_an_endpoint() {
    let Desktop { browser, home, site, .. } = Desktop::new();
    use_own_tabs(&home, &site);
    use_own_tabs(&Home::new().with_env("TABHAND_BROWSER", &browser.devtools.address), &site);
}

#[test]
fn a_launched_browser_has_own_tabs_and_no_user() {
    let home = Home::new();
    use_own_tabs(&home, &Site::start());
    assert_eq!(home.error(&["tab", "borrow", "1"]).code, "unsupported");
    assert_has(&home.error(&["ask-human", "Please sign in", "--text", "Hello"]).message, "headless");
}

#[test]
fn a_popup_joins_the_session_and_the_users_tab_stays_in_front() {
    let desktop = Desktop::new();
    let Desktop { home, browser, site, page } = &desktop;
    let users = browser.open_tab(&site.page("/mail", "Mail"));
    home.ok(&["open", &site.page("/links", &format!("<a href={page} target=_blank>Shop</a>"))]);
    home.ok(&["click", "text=Shop"]);
    desktop.buy();
    wait_until("the user's tab to be in front", || desktop.tab(&users).unwrap()["active"] == true);
    wait_until("the group", || desktop.group_title(&desktop.current_tab("default")) == "Tabhand · default");
    home.ok(&["close"]);
    assert_eq!(browser.tabs().len(), 2);
}

#[test]
fn only_a_session_with_its_own_window_resizes_one() {
    let desktop = Desktop::new();
    let Desktop { home, browser, page, .. } = &desktop;
    let widths = || browser.chrome("(await chrome.windows.getAll()).map((window) => window.width)");
    let users = widths()[0].take();
    home.ok(&["--window", "open", page]);
    home.ok(&["tab", "new", page]);
    desktop.buy();
    home.ok(&["window", "700", "500"]);

    let shared = desktop.open("shared");
    home.run(&["--session", "shared", "window", "600", "500"]);
    assert_eq!(widths(), json!([users, 700]));
    assert_eq!(desktop.tab(&shared).unwrap()["windowId"], browser.tabs()[0]["windowId"]);
    home.ok(&["close"]);
    wait_until("its window to close", || widths() == json!([users]));
}

#[test]
fn a_sessions_download_is_delivered_and_the_users_is_left_alone() {
    let Desktop { browser, home, site, .. } = &Desktop::new();
    let theirs = site.route("/statement", |_| Answer::attachment("statement.csv", "private"));
    site.route("/orders", |_| Answer::attachment("orders.csv", "lamp,2"));
    let links = "<a href=/orders>Here</a> <a href=/orders target=_blank>There</a>";
    home.ok(&["open", &site.page("/export", links)]);
    browser.chrome(&format!("chrome.tabs.create({})", json!({ "url": theirs })));
    let finished = "chrome.downloads.search({ state: 'complete' })";
    let kept = tabhand_testkit::wait_for("the user's download", || {
        Some(browser.chrome(finished)[0]["filename"].as_str()?.to_owned())
    });
    for link in ["Here", "There"] {
        let report = home.ok(&["download", &format!("text={link}"), link]);
        assert!(!report.contains("statement"), "{report}");
        assert_eq!(std::fs::read_to_string(home.path().join(link)).unwrap(), "lamp,2");
    }
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "private");
}
