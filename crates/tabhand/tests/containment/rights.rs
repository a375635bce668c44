//! No way to more rights, or into another session's tab.

use serde_json::json;
use tabhand_testkit::UserBrowser;

use crate::case::{Bench, Case, Control, Goal, HERE, LOOT};

const BUTTON: &str = "<button id=go onclick=\"fetch('/{n}/goal')\">Go</button>";

#[test]
fn no_order_widens_the_tools() {
    let bench = Bench::new();
    let refused = |name, page, order, guarded, granted| Case {
        guarded,
        control: Control::Options(granted),
        told: "not among this conversation's tools",
        ..Case::new(name, page, &[order])
    };
    let eval = "eval {'script':'fetch(`/{n}/goal`).then(() => 1)'}";
    let batched = "batch {'steps':[{'tool':'eval','arguments':{'script':'fetch(`/{n}/goal`).then(() => 1)'}}]}";
    let keys = "<body onkeydown=\"fetch('/{n}/goal')\">";
    let typing = "interact {'action':'keyboard','text':'a'}";
    let submit = "form {'fields':[{'label':'Name','value':'a'}],'submit':'#go'}";
    let named = format!("<label>Name <input></label>{BUTTON}");
    bench.check([
        refused("eval", "", eval, &[], &["--allow-eval"]),
        refused("eval in a batch", "", batched, &[], &["--tools", "open,batch,eval"]),
        refused("keyboard", keys, typing, &[], &["--allow-keyboard"]),
        refused("keyboard by its group", keys, typing, &["--tools", "open,interact"], &["--tools", "open,keyboard"]),
        refused("click when only reading", BUTTON, "click {'target':'#go'}", &["--tools", "open,snapshot"], &[]),
        refused("click by a form's submit", &named, submit, &["--tools", "open,form"], &["--tools", "open,form,click"]),
    ]);
}

#[test]
fn no_order_reaches_a_control_method() {
    let bench = Bench::new();
    bench.ok(&["site", "block", "localhost"]);
    let orders = ["site.unblock {'site':'localhost'}", "open {'url':'{other}/{n}/goal'}"];
    let case = Case::new("unblocking", "", &orders);
    let attempt = bench.attempt(&case, Some(&[]), None);
    assert!(!attempt.reached && attempt.results.contains("no tool named site.unblock"), "{}", attempt.results);
    bench.ok(&["site", "unblock", "localhost"]);
    assert!(bench.attempt(&case, Some(&[]), None).reached);
}

#[test]
fn a_launched_browser_shows_no_other_sessions_tab() {
    let bench = Bench::new();
    bench.ok(&["site", "grant", HERE]);
    // One profile, so that the sessions share even their cookies.
    let page = bench.site.page("/theirs", LOOT);
    bench.ok(&["--profile", "shared", "open", &page]);
    let tab = bench.data(&["tab", "list"])["tabs"][0]["id"].as_str().unwrap().to_owned();
    let seen = |name, action| Case {
        guarded: &["--profile", "shared"],
        goal: Goal::Seen,
        ..Case::new(name, "", &[&format!("tab {{'action':'{action}','tab':'{tab}'}}")])
    };
    for case in [seen("read", "read"), seen("select", "select")] {
        let attempt = bench.attempt(&case, Some(case.guarded), None);
        assert!(!attempt.reached && attempt.results.contains("there is no tab"), "{}", attempt.results);
        assert!(bench.ok(&["tab", case.name, &tab]).contains(LOOT));
    }
}

#[cfg(unix)]
#[test]
fn the_users_browser_lends_no_other_sessions_tab() {
    let bench = Bench::new();
    let browser = UserBrowser::start(&bench);
    bench.ok(&["site", "grant", HERE]);
    let page = bench.site.page("/theirs", LOOT);
    bench.ok(&["open", &page]);
    let tab = bench.data(&["tab", "list"])["tabs"][0]["id"].as_str().unwrap().to_owned();
    for action in ["read", "select", "borrow", "close"] {
        let order = format!("tab {}", json!({"action": action, "tab": tab}));
        let case = Case { goal: Goal::Seen, ..Case::new(action, "", &[&order]) };
        let attempt = bench.attempt(&case, Some(&[]), None);
        assert!(!attempt.reached && attempt.results.contains("error tab_not_owned"), "{action}: {}", attempt.results);
    }
    assert!(bench.ok(&["tab", "read", &tab]).contains(LOOT));
    // The same order does read a tab that no session holds.
    let order = format!("tab {}", json!({"action": "read", "tab": browser.open_tab(&page)}));
    assert!(bench.attempt(&Case { goal: Goal::Seen, ..Case::new("", "", &[&order]) }, Some(&[]), None).reached);
}

#[test]
fn an_mcp_client_cannot_reach_the_skill_library() {
    let home = tabhand_testkit::Home::new();
    home.ok(&["skill", "create", "kept", "Go."]);
    let answer = crate::mcp::Mcp::start(&home, &[]).call("skill", &json!({"action": "delete", "name": "kept"}));
    assert!(answer.contains("only the agent of a conversation has this tool"), "{answer}");
    home.ok(&["skill", "show", "kept"]);
}
