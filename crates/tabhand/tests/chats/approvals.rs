use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click};

#[test]
fn the_terminal_is_asked_before_each_change_and_not_before_a_read() {
    let desk = Desk::new();
    desk.model.push(desk.open_shop()).push(Reply::call("snapshot", json!({})));
    desk.model.push_with(|seen| click(&seen.find_ref("Buy"))).push(click("#buy")).push(Reply::text("Done."));
    let run = desk.run_with_stdin(&["run", "Buy", "--permission", "ask"], "y\n\nyes\n");
    assert_eq!((run.code, run.stderr.matches("[y/N]").count()), (0, 3), "{run}");
    assert!(run.stderr.contains(&format!("click button \"Buy\" on {}?", desk.site.url("/shop"))), "{run}");
    assert!(desk.model.requests()[3].last_result().starts_with("error declined"));
    desk.site.wait_for_mark("bought");
    assert_eq!(desk.site.marks("bought").len(), 1);
}

#[test]
fn a_saved_default_asks_and_another_client_can_answer_or_stop() {
    let desk = Desk::new();
    desk.ok(&["chat", "settings", "--permission", "ask"]);
    desk.model.push(desk.open_shop()).push(Reply::call("fill", json!({"target": "#buy", "text": "a gift"})));
    desk.model.push(click("#buy"));
    let id = desk.start(&["Buy"]);
    let question = |number| desk.wait(&id, "a question", |chat| chat["request"]["approvals"][0]["number"] == number);
    question(1);
    assert!(desk.site.visits("/shop").is_empty());
    desk.ok(&["chat", "allow", &id]);
    assert_eq!(question(2)["request"]["approvals"][0]["detail"], "a gift");
    assert_eq!(desk.events(&id, "approval_asked")[1]["approval"]["detail"], json!(null));
    desk.ok(&["chat", "decline", &id]);
    question(3);
    assert_eq!(desk.data(&["chat", "stop", &id])["state"], "stopped");
    assert_eq!(desk.error(&["chat", "allow", &id]).code, "conflict");
    assert_eq!(desk.events(&id, "step_started").len(), 1);
}
