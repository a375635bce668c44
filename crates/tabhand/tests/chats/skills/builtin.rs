//! The built-in skills in a user's browser. The model does what their instructions say, from what the tools show it.

use serde_json::json;
use tabhand_testkit::UserBrowser;
use tabhand_testkit::model::Reply;

use crate::desk::Desk;

#[test]
fn the_built_in_skills_tidy_the_users_tabs() {
    let desk = Desk::new();
    let browser = UserBrowser::start(&desk);
    let open = |path: &str| browser.open_tab(&format!("{}{path}", desk.site.page("/page", "<title>Page</title>")));
    // These differ only past the point where a list cuts an address.
    let long = format!("?{}", "a".repeat(150));
    let (twin, pinned, one, two, front) =
        (open("?x"), open("?x"), open(&long), open(&format!("{long}b")), open("?front"));
    browser.chrome(&format!("chrome.tabs.update({pinned}, {{pinned: true}})"));

    let run = |task: &str, call: serde_json::Value, pick: fn(&str) -> bool| {
        desk.model.push(Reply::call("tab", json!({"action": "list", "scope": "user"})));
        desk.model.push_with(move |seen| {
            let (list, mut call) = (seen.last_result(), call);
            let tabs = list.lines().filter(|line| line.contains("/page") && !line.contains(", pinned") && pick(line));
            call["tabs"] = tabs.map(|line| line.split(' ').next().unwrap()).collect();
            Reply::call("tidy", call)
        });
        desk.model.push(Reply::text("Tidied."));
        assert_eq!(desk.data(&["run", task])["state"], "completed");
        let last = desk.model.requests().pop().unwrap();
        assert!(!last.last_result().starts_with("error"), "{:?}", last.results());
        last
    };
    let still_open = || {
        [&twin, &pinned, &one, &two, &front]
            .map(|id| browser.tabs().iter().any(|tab| tab["id"].as_i64() == id.parse().ok()))
    };

    let last = run("/close_duplicate_tabs", json!({"action": "close"}), |line| line.contains(", duplicate of"));
    assert_eq!(last.tools(), ["tab", "tidy"]);
    assert_eq!(still_open(), [false, true, true, true, true]);

    run("/auto_group_tabs", json!({"action": "group", "title": "Pages", "color": "blue"}), |_| true);
    let grouped = "(await chrome.tabs.query({groupId: (await chrome.tabGroups.query({title: 'Pages'}))[0].id})).length";
    assert_eq!(browser.chrome(grouped), 3);

    let aged = format!(
        "(tab) => [{one}, {pinned}, {front}].includes(tab.id) ? {{...tab, lastAccessed: Date.now() - 95 * 60_000}} : tab"
    );
    browser.chrome(&format!(
        "((query) => void (chrome.tabs.query = async (which) => (await query(which)).map({aged})))(chrome.tabs.query)"
    ));
    let last = run("/close_inactive_tabs 90", json!({"action": "close"}), |line| line.contains(", idle 9"));
    assert!(last.body.to_string().contains(r#"\"minutes\": 90"#));
    assert_eq!(still_open(), [false, true, false, true, true]);
}
