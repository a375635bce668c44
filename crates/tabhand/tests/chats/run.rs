use std::collections::BTreeSet;
use std::io::Read;

use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::{Home, Run, wait_until};

use crate::desk::{Desk, click, open, text};

const FORM: &str = r#"<title>Join</title><form method="post" action="/joined">
    <label>Name <input name="name"></label> <label>Email <input name="email"></label> <button>Join now</button></form>"#;

#[test]
fn a_form_is_filled_and_submitted_on_both_wires_and_read_back_after_a_restart() {
    for provider in ["openai-compatible", "anthropic"] {
        let mut desk = Desk::new();
        desk.home = desk.home.with_env("TABHAND_API_KEY", "made-up-key");
        desk.site.page("/joined", "<h1>Welcome aboard</h1>");
        let fill = |label: &'static str, value: &'static str| {
            desk.model
                .push_with(move |seen| Reply::call("fill", json!({"target": seen.find_ref(label), "text": value})))
        };
        desk.model.push(open(&desk.site.page("/form", FORM)));
        fill("\"Name\"", "Ada Lovelace");
        fill("\"Email\"", "ada@example.com");
        desk.model.push_with(|seen| click(&seen.find_ref("Join now"))).push(Reply::text("You have joined."));

        let task =
            ["run", "Join as Ada", "--provider", provider, "--base-url", desk.model.url(), "--model", "scripted"];
        let data = desk.data(&task);
        assert_eq!(desk.site.visits("/joined").len(), 1);
        assert_eq!(desk.site.visits("/joined")[0].text(), "name=Ada+Lovelace&email=ada%40example.com");
        let facts = json!([data["state"], data["answer"], data["verdict"], data["steps"]]);
        assert_eq!(facts, json!(["completed", "You have joined.", "not_checked", 4]));
        let last = desk.model.requests().pop().unwrap().last_result();
        assert!(last.starts_with("<untrusted-") && last.contains("Welcome aboard"), "{last}");

        desk.ok(&["daemon", "stop"]);
        let id = text(&data["conversation"]);
        assert_eq!(desk.data(&["chat", "list"])["conversations"][0]["id"], id);
        let shown = desk.ok(&["chat", "show", &id]);
        let (opened, led_to) =
            (format!("[done] opened {}", desk.site.url("/form")), format!("→ {}", desk.site.url("/joined")));
        assert!(shown.contains(&opened) && shown.contains(&led_to), "{shown}");
        for part in ["> Join as Ada", "[done] clicked button \"Join now\"", "You have joined.", "not checked · 4 steps"]
        {
            assert!(shown.contains(part), "{part} is not in:\n{shown}");
        }
    }
}

#[test]
fn piped_output_streams_plainly_and_obeys_no_escape() {
    let (desk, gate) = (Desk::new(), Gate::new());
    desk.model.push(Reply::text("Looking.").and_call("snapshot", json!({})));
    desk.model.push(Reply::text("Red \x1b[31m alert").hold(&gate));
    let mut child = desk.spawn(&["run", "Look"]);
    let mut early = Vec::new();
    while !String::from_utf8_lossy(&early).contains("Looking.\n[failed] snapshot") {
        let mut byte = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        early.extend(byte);
    }
    gate.open();
    let run = Run::finish(child);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert!(run.stdout.contains("\nRed \u{fffd}[31m alert\n</untrusted-"), "{run}");
    assert!(run.stdout.contains(">\n\nturn ended · not checked · 1 step"), "{run}");
}

#[test]
fn with_no_model_it_says_in_three_lines_how_to_get_one() {
    let home = Home::new().with_env("PATH", "/nowhere").with_env("OLLAMA_HOST", "127.0.0.1:1");
    let run = home.run(&["run", "Hello", "--agent", "builtin"]);
    assert_eq!((run.code, run.stderr.lines().count()), (3, 3), "{run}");
    assert!(run.stderr.contains("tabhand provider add"));
    assert_eq!(home.data(&["chat", "list"])["conversations"], json!([]));
}

#[test]
fn a_wrong_key_fails_the_request_and_the_daemon_lives_on() {
    let desk = Desk::new();
    let pid = desk.daemon_pid();
    desk.model.push(Reply::status(401, "bad key"));
    let run = desk.run(&["run", "Hello", "--json"]);
    assert_eq!((run.code, run.failure().code.as_str()), (3, "model_auth"));
    assert_eq!(run.json()["data"]["state"], "failed");
    desk.model.push(Reply::text("Hi"));
    assert_eq!(desk.data(&["run", "Again", "--continue", "last"])["answer"], "Hi");
    assert_eq!(desk.daemon_pid(), pid);
}

#[test]
fn bad_input_is_refused_before_anything_is_stored() {
    let desk = Desk::new();
    for (arguments, exit, words) in [
        (&["run", " "][..], 2, "empty"),
        (&["run", "Go", "--tools", "open,clik"], 2, "clik"),
        (&["run", "Go", "--agent", "nobody"], 2, "nobody"),
        (&["run", "Go", "--provider", "nobody"], 2, "nobody"),
        (&["run", "Go", "--max-steps", "0"], 2, "at least 1"),
        (&["run", "Go", "--image", "missing.png"], 1, "missing.png"),
        (&["run", "Go", "--continue", "../x"], 1, "../x"),
    ] {
        let failure = desk.error(arguments);
        assert!(failure.exit == exit && failure.message.contains(words), "{arguments:?}: {failure:?}");
    }
    assert_eq!(desk.data(&["chat", "list"])["conversations"], json!([]));
    assert!(desk.model.requests().is_empty());
}

#[test]
fn the_gate_refuses_a_tool_outside_the_scope_even_inside_a_batch() {
    let desk = Desk::new();
    let batch = Reply::call("batch", json!({"steps": [r##"click {"target":"#buy"}"##]}));
    desk.model.push(desk.open_shop()).push(click("#buy")).push(batch).push(Reply::text("I could not."));
    desk.data(&["run", "Buy", "--tools", "open,batch"]);
    let last = desk.model.requests().pop().unwrap();
    assert_eq!(last.tools(), ["open", "batch"]);
    assert!(last.results()[1..].iter().all(|result| result.starts_with("error forbidden")), "{:?}", last.results());
    assert_eq!(desk.site.marks("bought").len(), 0);
    assert_eq!(desk.ok(&["chat", "show", "last"]).matches("[failed]").count(), 2);
}

#[test]
fn a_conversation_keeps_its_page_and_history_and_shares_neither() {
    let desk = Desk::new();
    desk.model.push(desk.open_shop()).push(Reply::text("It is open."));
    let first = text(&desk.data(&["run", "Open the shop"])["conversation"]);
    desk.model.push(click("#buy")).push(Reply::text("No page."));
    desk.data(&["run", "Something else"]);
    let other = desk.model.requests().pop().unwrap();
    assert!(other.last_result().starts_with("error no_page") && !other.contains("Open the shop"));

    desk.model.push(click("#buy")).push(Reply::text("Bought."));
    assert_eq!(desk.data(&["run", "Buy it", "--continue", &first])["steps"], 1);
    assert!(desk.model.requests().pop().unwrap().contains("It is open."));
    desk.site.wait_for_mark("bought");
}

#[test]
fn streaks_raise_one_hint_each_and_stop_nothing() {
    let desk = Desk::new();
    let title = || Reply::call("get", json!({"what": "title"}));
    (0..4).for_each(|_| _ = desk.model.push(title()));
    desk.model.push(desk.open_shop());
    (0..4).for_each(|_| _ = desk.model.push(title()));
    desk.model.push(Reply::text("Shop"));
    assert_eq!(desk.data(&["run", "What is the title?"])["steps"], 9);
    let kinds: Vec<_> = desk.events("last", "hint").iter().map(|hint| text(&hint["kind"])).collect();
    assert_eq!(kinds, ["repeated_failure", "repeated_result"]);
}

#[test]
fn browser_commands_never_open_the_history() {
    let (home, site) = (Home::new(), tabhand_testkit::Site::start());
    home.ok(&["open", &site.page("/", "Hello")]);
    assert!(!home.state().join("history.db").exists());
    home.ok(&["chat", "list"]);
    assert!(home.state().join("history.db").exists());
}

#[test]
fn a_conversation_returns_to_its_profile_after_a_restart() {
    let desk = Desk::new();
    desk.model.push(Reply::text("ok"));
    desk.ok(&["run", "Hello", "--profile", "work"]);
    desk.ok(&["daemon", "stop"]);
    desk.model.push(desk.open_shop()).push(Reply::text("ok"));
    desk.ok(&["run", &format!("Open the shop at {}", desk.site.url("/shop")), "--continue", "last"]);
    assert!(desk.state().join("profiles/work").exists());
}

#[test]
fn only_the_eight_newest_idle_conversations_keep_their_pages() {
    let desk = Desk::new();
    let finished = (0..9).map(|_| {
        desk.model.push(desk.open_shop()).push(Reply::text("ok"));
        format!("chat-{}", text(&desk.data(&["run", "Open the shop"])["conversation"]))
    });
    let expected: BTreeSet<_> = finished.collect::<Vec<_>>().into_iter().skip(1).collect();
    let open = || desk.data(&["status"])["sessions"].as_array().unwrap().iter().map(|it| text(&it["name"])).collect();
    wait_until("the oldest session to close", || expected.symmetric_difference(&open()).count() == 0);
}

#[test]
fn an_agent_that_never_connected_to_its_tools_has_not_completed() {
    const IGNORES_MCP: &str = "require('readline').createInterface(process.stdin).on('line', (line) => {
        const result = { protocolVersion: 1, sessionId: 'one', stopReason: 'end_turn' };
        console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result }));
    })";
    let home = Home::new();
    home.ok(&["agents", "add", "blind", "--", "node", "-e", IGNORES_MCP]);
    let run = home.run(&["run", "Look", "--agent", "blind", "--json"]);
    assert!(run.json()["data"]["state"] == "failed" && run.failure().message.contains("never connected"), "{run}");
}
