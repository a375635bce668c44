use serde_json::{Value, json};
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click, conclude, expect, open};

const ORDERED: &str = r#"<title>Order</title><p id="state">Ordered</p><button>Cancel</button>"#;
const ORDERING: &str = "<p id=state></p><button onclick='state.textContent = `Ordered`'>Order now</button>";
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
fn a_later_change_to_its_page_voids_a_check() {
    let desk = Desk::new();
    let page = desk.site.page("/order", &format!("{ORDERING}<button>Cancel</button>"));
    desk.play(&["--allow-eval"], []);
    let later_steps = [
        click("text=Cancel"),
        Reply::call("eval", json!({"script": "1"})),
        Reply::call("history", json!({"action": "reload"})),
    ];
    for (number, later) in later_steps.into_iter().enumerate() {
        let cited = conclude(&[&[&format!("c{}", number + 1)]]);
        let order = [open(&page), click("text=Order now"), passing()];
        // Concluding first gains nothing: the verdict is computed when the turn ends.
        let (first, second) = if number % 2 == 0 { (later, cited) } else { (cited, later) };
        let data = desk.play(&GO_ON, order.into_iter().chain([first, second]));
        assert_eq!((&data["verdict"], states(&data)), (&json!("not_checked"), vec!["outdated"]), "case {number}");
    }
}

#[test]
fn a_task_in_two_parts_passes_unless_the_same_check_fails_later() {
    let desk = Desk::new();
    let [first, second] = ["/lamp", "/desk"].map(|path| desk.site.page(path, ORDERING));
    let order = |page: &str| [open(page), click("text=Order now"), passing()];
    let close = Reply::call("close", json!({}));
    let both = order(&first).into_iter().chain(order(&second)).chain([close, conclude(&[&["c1"], &["c2"]])]);
    assert_eq!(desk.play(&[], both)["verdict"], "checks_passed");

    let look_again = [open(&second), open(&first), passing(), conclude(&[&["c1"]])];
    let data = desk.play(&["--timeout", "3s"], order(&first).into_iter().chain(look_again));
    assert_eq!((&data["verdict"], states(&data)), (&json!("not_checked"), vec!["outdated"]));
}

#[test]
fn a_check_that_held_before_the_actions_proves_nothing_of_them() {
    let desk = Desk::new();
    let page = desk.site.page("/order", ORDERED);
    let data = desk.play(&[], [open(&page), click("text=Cancel"), passing(), conclude(&[&["c1"]])]);
    assert_eq!((&data["verdict"], states(&data)), (&json!("not_checked"), vec!["held_before"]));
    let told = desk.model.requests()[3].last_result();
    assert!(told.contains("before"), "{told}");

    let already = json!({"requirements": [{"text": "It is ordered", "checks": ["c1"], "already": true}]});
    let data = desk.play(&[], [open(&page), click("text=Cancel"), passing(), Reply::call("conclude", already)]);
    assert_eq!(data["verdict"], "already_so");
}

#[test]
fn an_answer_ends_the_reply_only_if_its_checks_count() {
    let desk = Desk::new();
    let page = desk.site.page("/order", ORDERING);
    let ending =
        |check: &str| json!({"requirements": [{"text": "Ordered", "checks": [check]}], "answer": "It is on its way."});
    let finish = |text: &str, check: &str| {
        click("text=Order now").and_call("expect", json!({"text": text})).and_call("conclude", ending(check))
    };
    desk.model.push(finish("Ordered", "c1"));
    let data = desk.data(&["run", &format!("Go to {page} and order it")]);
    assert_eq!((&data["verdict"], &data["answer"]), (&json!("checks_passed"), &json!("It is on its way.")));
    assert_eq!(desk.model.requests().len(), 1, "the address in the task was opened for it");

    let data = desk.play(&[], [open(&page), finish("Order now", "c1")]);
    assert_eq!(data["verdict"], "not_checked");
    assert_ne!(data["answer"], "It is on its way.");
}

#[test]
fn the_prompt_and_tools_of_a_default_conversation_stay_small() {
    let desk = Desk::new();
    desk.play(&[], []);
    let sent = desk.model.requests().remove(0).body;
    let parts = [crate::desk::text(&sent["messages"][0]["content"]), sent["tools"].to_string()];
    let tokens = tabhand_testkit::fixtures::tokens(&parts);
    println!("the prompt and the tools are {tokens:?} o200k tokens");
    assert!(tokens.iter().sum::<usize>() <= 3000, "{tokens:?}: {parts:#?}");
}

#[test]
fn reading_and_working_in_another_tab_leave_a_check_standing() {
    let desk = Desk::new();
    let new_tab = Reply::call("tab", json!({"action": "new", "url": desk.site.page("/other", ORDERED)}));
    let (page, look) = (desk.site.page("/order", ORDERING), Reply::call("snapshot", json!({})));
    let order = [open(&page), click("text=Order now"), passing()];
    let data = desk.play(&[], order.into_iter().chain([look, new_tab, click("text=Cancel"), conclude(&[&["c1"]])]));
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
