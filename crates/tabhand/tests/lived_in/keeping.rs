//! Which tabs outlast a session, and how they are left.

use serde_json::json;
use tabhand_testkit::lived_in::LivedIn;
use tabhand_testkit::model::Reply;
use tabhand_testkit::process::{Signal, signal};
use tabhand_testkit::{Answer, Home, wait_until};

use crate::{IS_UNTOUCHED, assert_has, has_debugger, new_tab, start, tab, wait_until_users, with_model};

const DRAFT: &str = "<textarea id=draft style='width:95vw;height:95vh'></textarea>";

/// The session has four tabs when `end` ends it. Returns once each has met its fate.
fn only_the_agents_tabs_close(user: &LivedIn, name: &str, end: impl FnOnce()) {
    let LivedIn { home, site, browser, .. } = user;
    let path = |kind: &str| format!("/{name}-{kind}");
    let [typed, glanced, agents, watched] =
        ["typed", "glanced", "agents", "watched"].map(|kind| new_tab(user, name, &site.page(&path(kind), DRAFT)));
    // The agent's own input, in a tab that is on screen, is not the user's.
    user.show(&glanced);
    home.ok(&["--session", name, "tab", "select", &glanced]);
    home.ok(&["--session", name, "click", "textarea"]);
    home.ok(&["--session", name, "type", "textarea", "from the agent"]);
    wait_until("only the tab in front to have sound", || {
        [(&glanced, false), (&agents, true)].iter().all(|(id, muted)| tab(user, id)["mutedInfo"]["muted"] == *muted)
    });
    user.click_in(&typed, &path("typed"));
    user.type_text("Half a thought");
    let draft = browser.devtools.find(&path("typed"));
    draft.wait_until("draft.value === 'Half a thought'");
    user.show(&watched);

    end();
    wait_until("the agent's tabs to close", || tab(user, &agents).is_null() && tab(user, &glanced).is_null());
    wait_until_users(user, &typed);
    wait_until_users(user, &watched);
    draft.wait_until(IS_UNTOUCHED);
    assert_eq!(draft.eval("draft.value"), "Half a thought");
    assert_eq!(browser.chrome("chrome.tabGroups.query({})"), json!([]));
    drop(draft);
    browser.chrome(&format!("chrome.tabs.remove([{typed}, {watched}])"));
}

#[test]
fn a_tab_that_the_user_worked_in_or_looks_at_is_theirs_however_the_session_ends() {
    let user = &start();
    let home = &user.home;
    only_the_agents_tabs_close(user, "closed", || drop(home.ok(&["--session", "closed", "close"])));
    only_the_agents_tabs_close(user, "stopped", || drop(home.ok(&["daemon", "stop"])));
    only_the_agents_tabs_close(user, "killed", || signal(home.daemon_pid().unwrap(), Signal::KILL));

    // What the user saves from it is theirs too, however recently the session worked there.
    user.site.route("/statement", |_| Answer::attachment("statement.csv", "private"));
    let typed = new_tab(
        user,
        "default",
        &user.site.page("/typed", "<a href=/statement style='position:fixed;inset:0'>Save</a>"),
    );
    user.click_in(&typed, "/typed");
    wait_until("the user's download", || home.path().join("Downloads/statement.csv").exists());
    assert!(!home.ok(&["hover", "a"]).contains("statement.csv"));
    assert_has(&home.ok(&["tab", "close"]), "open, since the user has worked in it");
    wait_until_users(user, &typed);
}

#[test]
fn an_idle_session_has_no_group_and_one_that_expires_leaves_the_users_work() {
    let home = Home::new().with_env("TABHAND_IDLE_SECONDS", "15");
    home.ok(&["daemon", "start"]);
    let user = &LivedIn::start(home);
    let LivedIn { home, site, browser, .. } = user;
    let [agents, typed] = ["/agents", "/typed"].map(|path| new_tab(user, "default", &site.page(path, DRAFT)));
    let groups = || browser.chrome("(await chrome.tabGroups.query({})).length");
    assert_eq!(groups(), 1);
    browser.chrome("void (Date.now = ((now) => (globalThis.realNow = now, () => now() + 120_000))(Date.now))");
    wait_until("the idle group to dissolve", || groups() == 0);
    browser.chrome("void (Date.now = realNow)");
    home.ok(&["snapshot"]);
    wait_until("the group to come back", || [&agents, &typed].iter().all(|id| tab(user, id)["groupId"] != -1));

    user.click_in(&typed, "/typed");
    user.show(&user.notes);
    // As when the browser restores a group of an earlier run.
    let restored = format!("await chrome.tabs.group({{ tabIds: {} }})", user.notes);
    browser.chrome(&format!("chrome.tabGroups.update({restored}, {{ title: 'Tabhand · old' }})"));
    wait_until_users(user, &user.notes);
    wait_until("the session to expire", || tab(user, &agents).is_null());
    wait_until_users(user, &typed);
}

#[test]
fn a_conversation_steps_back_from_every_tab_when_its_request_ends() {
    let user = &start();
    let LivedIn { home, site, browser, notes, .. } = user;
    let model = with_model(user);
    home.ok(&["tab", "group", "--title", "Mine", notes]);
    let group = tab(user, notes)["groupId"].take();
    let own = site.page("/own", "<a href={other}/account style='position:fixed;inset:0'>Elsewhere</a>");

    model.push(Reply::call("open", json!({"url": own})));
    model.push(Reply::call("tab", json!({"action": "borrow", "tab": notes})));
    model.push(Reply::call("type", json!({"target": "#notes", "text": ", hello"})));
    model.push(Reply::text("Done."));
    let id = home.data(&["run", "--tab", notes, "Go on with my letter"])["conversation"].take();
    let page = user.notes_page();
    assert_eq!(page.eval("notes.value"), "Dear Grace, hello");
    assert_eq!(page.eval(IS_UNTOUCHED), true);
    assert!(!has_debugger(user, notes));
    assert_eq!(browser.chrome("(await chrome.tabGroups.query({})).map(({ id }) => id)"), json!([group]));
    assert_has(&home.ok(&["tab", "list", "--user"]), "Notes");

    // The agent has not been granted that site, and the user needs no grant.
    let own_tab = browser.chrome(&format!("(await chrome.tabs.query({{ url: '{own}' }}))[0].id")).to_string();
    assert!(!has_debugger(user, &own_tab));
    user.show(&own_tab);
    wait_until("the user's click to lead on", || {
        user.screen.xdotool(home, &["mousemove", "400", "500", "click", "1"]);
        !site.visits("/account").is_empty()
    });

    // A key that is meant for the letter lands in no other tab.
    model.push(Reply::call("press", json!({"key": "Enter"})));
    model.push(Reply::text("I need the tab again."));
    home.run(&["chat", "send", id.as_str().unwrap(), "Now a new line"]);
    assert_has(&model.wait_for_requests(6)[5].last_result(), "borrow it again");
}
