use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click, on_disk, open};

const LOGIN: &str = r#"<title>Log in</title><form action="/in">
    <label>User <input id="user" name="user"></label>
    <label>Password <input id="password" name="password" type="password"></label>
    <label>Code <input id="code" name="code" autocomplete="one-time-code"></label>
    <label>Note <input id="note"></label> <button type="button" onclick="prompt('Your PIN?')">Unlock</button>
    <button>Enter</button></form>"#;

#[test]
fn what_is_typed_into_a_sensitive_field_never_reaches_the_disk() {
    let desk = Desk::new();
    desk.site.page(
        "/in",
        "<body><script>document.body.append('Hello ' + new URL(location).searchParams.get('password'))</script>",
    );
    let fill = |target: &str, text: &str| json!({"target": target, "text": text});
    desk.model.push(open(&desk.site.page("/login", LOGIN)));
    desk.model.push(Reply::text("I will try missed-one.").and_call("fill", fill("#nowhere", "missed-one")));
    desk.model.push(Reply::call("fill", json!({"field": "#password", "text": "misspelt-one"})));
    desk.model.push(Reply::call("form", json!({"fields": [{"label": "Code", "value": 918_273_645}]})));
    let both = Reply::text("Now ada-user and c0rrect h&rse.").and_call("fill", fill("#user", "ada-user"));
    desk.model.push(both.and_call("fill", fill("#password", "c0rrect h&rse")));
    desk.model.push(Reply::call("fill", fill("#note", "4111 1111 1111 1111"))).push(click("text=Unlock"));
    desk.model.push(Reply::call("dialog", json!({"accept": true, "text": "prompted-one"})));
    desk.model.push(click("text=Enter")).push(Reply::text("Logged in with c0rrect h&rse."));

    let data = desk.data(&["run", "Log in", "--timeout", "5s"]);
    assert_eq!(desk.site.visits("/in")[0].query, "user=ada-user&password=c0rrect+h%26rse&code=918273645");
    assert_eq!(data["answer"], "Logged in with [hidden].");
    for secret in ["c0rrect", "918273645", "missed-one", "misspelt-one", "4111 1111", "prompted-one"] {
        assert!(!on_disk(&desk.state(), secret), "{secret} was written");
    }
    let typed = |kind, path: &str| {
        desk.events("last", kind).iter().filter(|it| it.pointer(path) == Some(&json!("ada-user"))).count()
    };
    assert_eq!((typed("step_started", "/call/params/text"), typed("step_ended", "/result/call/params/text")), (0, 1));

    desk.model.push(Reply::text("Yes."));
    desk.data(&["run", "Are we in?", "--continue", "last"]);
    assert!(desk.model.requests().pop().unwrap().contains("Now ada-user and [hidden]."));
}

#[test]
fn a_key_that_comes_back_in_an_answer_or_an_error_is_masked() {
    let mut desk = Desk::new();
    desk.home = desk.home.with_env("TABHAND_API_KEY", "sk-made-up-key").with_env("UNRELATED", "other-variable");
    desk.model.push(Reply::text("It is sk-made-up-key.")).push(Reply::status(400, "sk-made-up-key is odd"));
    let run = desk.run(&["run", "What is my key?"]);
    assert!(run.stdout.contains("It is [hidden].") && !run.stdout.contains("sk-made"), "{run}");
    assert!(!desk.error(&["run", "Again"]).message.contains("sk-made"));
    assert!(!on_disk(&desk.state(), "sk-made-up-key") && !on_disk(&desk.state(), "other-variable"));
}

#[test]
fn a_message_never_runs_again_with_a_mask_in_place_of_its_token() {
    let desk = Desk::new();
    let message = format!("Use ghp_{}", "a1B2".repeat(9));
    desk.model.push(Reply::text("Hm").stall());
    let id = desk.start(&["Wait"]);
    desk.model.wait_for_requests(1);
    desk.ok(&["chat", "send", &id, "First this"]);
    desk.ok(&["chat", "send", &id, &message]);
    desk.ok(&["daemon", "stop"]);

    assert!(desk.error(&["chat", "resume", &id]).message.contains("queued message 2 has [hidden]"));
    assert_eq!(desk.model.requests().len(), 1);
    desk.model.always(|_| Reply::text("Done."));
    desk.ok(&["chat", "queue", &id, "--edit", "2", &message]);
    desk.ok(&["chat", "resume", &id]);
    assert!(desk.model.wait_for_requests(3)[2].contains(&message));
    desk.wait_for_state(&id, "completed");
    assert!(desk.error(&["chat", "retry", &id]).message.contains("was not sent again"));
}
