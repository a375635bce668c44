use serde_json::{Value, json};
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click, conclude, expect, open};

const ORDERED: &str = r#"<title>Order</title><p id="state">Ordered</p><button>Cancel</button>"#;
const GO_ON: [&str; 2] = ["--continue", "last"];

fn passing() -> Reply {
    expect(json!({"text": "Ordered"}))
}

fn states(data: &Value) -> Vec<&str> {
    let requirements = data["evidence"]["requirements"].as_array().unwrap();
    requirements.iter().map(|requirement| requirement["checks"][0]["state"].as_str().unwrap_or("none")).collect()
}

#[test]
fn a_claim_without_checks_or_with_failed_invented_or_earlier_ones_never_passes() {
    let desk = Desk::new();
    let data = desk.play(&[], [open(&desk.site.page("/order", ORDERED))]);
    assert_eq!((&data["state"], &data["verdict"]), (&json!("completed"), &json!("not_checked")));

    let data = desk.play(&GO_ON, [passing(), conclude(&[&["c1"]])]);
    assert_eq!(data["verdict"], "checks_passed");
    assert!(desk.model.requests()[3].last_result().contains("check c1 passed"));

    let data = desk.play(&GO_ON, [expect(json!({"text": "Paid"})), conclude(&[&["c2"], &["c1"], &["c99"], &[]])]);
    assert_eq!(
        (&data["verdict"], states(&data)),
        (&json!("not_checked"), vec!["failed", "missing", "missing", "none"])
    );

    assert_eq!(desk.play(&GO_ON, [passing()])["verdict"], "not_checked");
    assert_eq!(desk.play(&GO_ON, [passing(), conclude(&[&["c4"], &[]])])["verdict"], "some_checks_passed");
    assert_eq!(desk.play(&GO_ON, [passing(), conclude(&[&["c5", "c2"]])])["verdict"], "some_checks_passed");

    let shown = desk.ok(&["chat", "show", "last"]);
    for part in ["turn ended · checks passed", "Requirement: (c2 failed) It is", "c2 failed: the page shows \"Paid\""]
    {
        assert!(shown.contains(part), "{part} is not in:\n{shown}");
    }
    assert!(desk.ok(&["chat", "list"]).contains("turn ended · some checks passed"));
}

#[test]
fn whatever_may_have_changed_the_page_voids_earlier_checks() {
    let desk = Desk::new();
    let page = desk.site.page("/order", ORDERED);
    desk.play(&["--allow-eval"], []);
    let later_steps = [
        click("text=Cancel"),
        click("#missing"),
        Reply::call("eval", json!({"script": "1"})),
        open(&desk.site.page("/other", ORDERED)),
        Reply::call("history", json!({"action": "reload"})),
        Reply::call("close", json!({})),
    ];
    for (number, later) in later_steps.into_iter().enumerate() {
        let cited = conclude(&[&[&format!("c{}", number + 1)]]);
        // Concluding first gains nothing: the verdict is computed when the turn ends.
        let (first, second) = if number % 2 == 0 { (later, cited) } else { (cited, later) };
        let data = desk.play(&GO_ON, [open(&page), passing(), first, second]);
        assert_eq!((&data["verdict"], states(&data)), (&json!("not_checked"), vec!["outdated"]), "case {number}");
    }
}

#[test]
fn reading_and_working_in_another_tab_leave_a_check_standing() {
    let desk = Desk::new();
    let new_tab = Reply::call("tab", json!({"action": "new", "url": desk.site.page("/other", ORDERED)}));
    let (page, look) = (desk.site.page("/order", ORDERED), Reply::call("snapshot", json!({})));
    let data = desk.play(&[], [open(&page), passing(), look, new_tab, click("text=Cancel"), conclude(&[&["c1"]])]);
    assert_eq!(data["verdict"], "checks_passed");
}

#[test]
fn compaction_upgrades_nothing() {
    let desk = Desk::new();
    desk.model.push(open(&desk.site.page("/order", ORDERED))).push(passing()).push(click("text=Cancel"));
    desk.model.push(Reply::status(400, "the request exceeds the available context size"));
    let mut conclusion = Some(conclude(&[&["c1"]]));
    desk.model.always(move |seen| match seen.tools().len() {
        0 => Reply::text("Check c1 passed after the last click."),
        _ => conclusion.take().unwrap_or_else(|| Reply::text("Done.")),
    });
    let data = desk.data(&["run", "Order it"]);
    assert_eq!((&data["verdict"], states(&data)), (&json!("not_checked"), vec!["outdated"]));
    assert!(!desk.events("last", "compacted").is_empty());
}

#[test]
fn a_blocked_agent_says_by_what() {
    let desk = Desk::new();
    let data = desk.play(&[], [Reply::call("conclude", json!({"blocked": "human_verification"}))]);
    assert_eq!((&data["verdict"], &data["evidence"]["blocked"]), (&json!("blocked"), &json!("human_verification")));
    let export = desk.ok(&["chat", "export", "last"]);
    assert!(export.contains("**turn ended, blocked.**") && export.contains("needs human verification"), "{export}");
}

#[cfg(unix)]
#[test]
fn every_agent_can_act_check_and_conclude_in_one_call() {
    let (desk, _user) = crate::recovery::desk_with_clis();
    let steps = [
        format!(r#"open {{"url":"{}"}}"#, desk.site.page("/order", ORDERED)),
        r#"expect {"text":"Ordered"}"#.to_owned(),
        r#"conclude {"requirements":[{"text":"It is ordered","checks":["c1"]}]}"#.to_owned(),
    ];
    for agent in ["builtin", "codex", "claude", "opencode", "pi"] {
        let data = desk.play(&["--agent", agent], [Reply::call("batch", json!({"steps": steps}))]);
        assert_eq!(data["verdict"], "checks_passed", "{agent}: {data}");
        assert!(desk.model.requests().pop().unwrap().last_result().contains("verdict so far: checks passed"));
    }
}
