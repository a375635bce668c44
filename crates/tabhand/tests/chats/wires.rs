//! The built-in agent on every wire, against a model that holds it to the provider's rules.

use std::fs;

use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, on_disk, text};

const LOGIN: &str = r#"<title>Log in</title><label>Password <input id="password" type="password"></label>"#;
/// As a PNG it is over a megabyte, as a page of photos is.
const NOISE: &str = "<canvas id=c width=640 height=560></canvas><script>const pixels = new ImageData(640, 560);
    pixels.data.forEach((_, at) => pixels.data[at] = at % 4 == 3 ? 255 : Math.random() * 256);
    c.getContext('2d').putImageData(pixels, 0, 0)</script>";

fn thinking() -> Reply {
    Reply::reasoning("Let me see")
}

fn lives_through_all_that_changes_its_history(desk: &Desk, provider: &str) {
    let model = &desk.model;
    let go_on = |id: &str, task: &str| {
        model.push(thinking().and_text("Done."));
        assert_eq!(desk.data(&["run", "--continue", id, task])["answer"], "Done.", "{provider}: {task}");
        model.requests().pop().unwrap()
    };
    model.push(thinking().and_call("open", json!({"url": desk.site.page("/login", LOGIN)})));
    model.push(thinking().and_call("fill", json!({"target": "#password", "text": "c0rrect-h0rse"})));
    model.push(thinking().and_text("Logged in."));
    let id = text(&desk.data(&["run", "Log in", "--provider", provider, "--base-url", model.url()])["conversation"]);

    let follow_up = go_on(&id, "Are we in?");
    assert!(follow_up.contains("[hidden]") && !follow_up.contains("c0rrect") && !on_disk(&desk.state(), "c0rrect"));
    assert_eq!(go_on(&id, "/title").tools(), ["get"]);

    model.push(thinking().and_call("screenshot", json!({})).input_tokens(190_000)).push(Reply::text("My notes"));
    let compacted = go_on(&id, "Take a picture");
    assert!(
        compacted.contains("My notes") && compacted.contains("Are we in?") && compacted.images() == 1,
        "{provider}"
    );

    let asked = model.requests().len();
    model.push(thinking().and_call("snapshot", json!({}))).push(Reply::text("Hm").stall());
    desk.start(&["--continue", &id, "Look again"]);
    model.wait_for_requests(asked + 2);
    assert_eq!(desk.data(&["chat", "stop", &id])["state"], "stopped");
    go_on(&id, "Go on");
}

#[test]
fn every_wire_gets_through_a_login_a_follow_up_a_skill_a_screenshot_a_compaction_and_a_stop() {
    let mut desk = Desk::new();
    desk.home = desk.home.with_env("TABHAND_API_KEY", "sk-made-up-key");
    let skill = desk.path().join("title");
    fs::create_dir(&skill).unwrap();
    fs::write(skill.join("SKILL.md"), "---\nname: title\ndescription: d\nallowed-tools: get\n---\n\nRead the title.\n")
        .unwrap();
    desk.ok(&["skill", "import", "title"]);
    for provider in ["openai-compatible", "openai", "gemini", "ollama"] {
        lives_through_all_that_changes_its_history(&desk, provider);
        assert_eq!(desk.model.refusals(), [""; 0]);
    }
    lives_through_all_that_changes_its_history(&desk, "anthropic");
    // Once each for the mask, the skill's tools, all tools again, and the compaction.
    let refusals = desk.model.refusals();
    assert!(refusals.len() == 4 && refusals.iter().all(|it| it.contains("a different conversation")), "{refusals:?}");
}

#[test]
fn a_heavy_screenshot_goes_as_a_jpeg_and_a_spent_budget_ends_with_a_report() {
    let mut desk = Desk::new();
    desk.home = desk.home.with_env("TZ", "Asia/Kathmandu").with_env("LANG", "de_AT.UTF-8");
    let screenshot = || Reply::call("screenshot", json!({}));
    desk.model.push(crate::desk::open(&desk.site.page("/noise", NOISE))).push(screenshot()).push(screenshot());
    desk.model.push(Reply::text("I saw only noise."));
    let run = desk.run(&["--json", "run", "Look", "--max-steps", "2"]);
    assert_eq!(run.failure().code, "limit_exceeded");
    assert_eq!(
        (&run.json()["data"]["state"], &run.json()["data"]["answer"]),
        (&json!("failed"), &json!("I saw only noise."))
    );

    let last = desk.model.requests().pop().unwrap();
    assert!(last.contains("data:image/jpeg;base64,/9j/"));
    let message = text(&last.body["messages"][1]["content"]);
    assert!(message.ends_with("UTC+05:45 (Asia/Kathmandu). Their system's language is de-AT.]"), "{message}");
}
