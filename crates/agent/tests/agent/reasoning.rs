//! What each provider wants back of a model's reasoning, and how to ask it to think.

use serde_json::{Value, json};
use tabhand_agent::{Agent, Event, Item, Part, Turn};
use tabhand_testkit::model::Reply;

use crate::conversation::*;

fn thoughtful_click() -> Reply {
    Reply::reasoning("Hm").and_call("click", json!({"target": "hunter22"}))
}

#[tokio::test]
async fn after_any_edit_claude_goes_on_without_its_earlier_thinking() {
    let edits: [fn(&mut Turn); 4] = [
        |turn| {
            let masked = serde_json::to_string(&turn.history).unwrap().replace("hunter22", "[hidden]");
            turn.history = serde_json::from_str(&masked).unwrap();
        },
        |turn| turn.tools.truncate(1),
        |turn| turn.instructions += " The secret {{shop}} is stored.",
        |turn| {
            let Item::Assistant { parts, .. } = &mut turn.history[3] else { panic!("{:?}", turn.history) };
            parts.retain(|part| !matches!(part, Part::Signed { .. }));
        },
    ];
    for edit in edits {
        let (model, agent, chat) = builtin("anthropic");
        model.push(thoughtful_click()).push(thoughtful_click());
        model.always(|_| Reply::reasoning("Hm").and_text("Done"));
        assert_eq!(agent.reply(chat.turn("Log in")).await, completed("Done"));
        for message in ["Go on", "And again"] {
            let mut turn = chat.turn(message);
            edit(&mut turn);
            assert_eq!(agent.reply(turn).await, completed("Done"));
        }
        assert_eq!(model.refusals().len(), 1, "the cut-off is stored");
        let blocks = |request: usize| model.requests()[request].body.to_string().matches("signed-by-the-model").count();
        assert_eq!([2, 3, 4].map(blocks), [2, 0, 1]);
    }
}

#[tokio::test]
async fn reasoning_that_is_refused_for_good_is_left_out_only_once() {
    let (model, agent, chat) = builtin("openrouter");
    let raw = r#"{"error":{"message":"messages.1.content.0: Invalid `signature` in `thinking` block"}}"#;
    let refusal = Reply::error(400, json!({"message": "Provider returned error", "metadata": {"raw": raw}}));
    model.push(thoughtful_click()).always(move |_| refusal.clone());
    assert!(failure(agent.reply(chat.turn("Go")).await).message.contains("Invalid `signature`"));
    assert_eq!(model.requests().iter().map(|request| request.contains("Hm")).collect::<Vec<_>>(), [false, true, false]);
}

/// As version 0.1.0 stored it: masked, compacted, and stopped after a screenshot. No signature in it is valid any more.
fn stored_by_0_1(origin: &str, signed: &str) -> Vec<Item> {
    let step = |id: &str, name: &str| {
        let call = json!({"kind": "call", "id": id, "name": name, "arguments": r#"{"target":"[hidden]"}"#});
        json!({"kind": "assistant", "origin": origin, "parts": [{"kind": "signed", "opaque": signed}, call]})
    };
    let items = json!([
        {"kind": "user", "text": "Buy the lamp"},
        step("a", "click"),
        {"kind": "result", "call_id": "a", "name": "click", "result": {"text": "clicked", "is_error": false}},
        {"kind": "user", "text": "Go on"},
        step("b", "screenshot"),
        {"kind": "result", "call_id": "b", "name": "screenshot", "result": {"text": "a screenshot", "images": [pixel()]}},
        {"kind": "summary", "text": "Notes", "kept": 2},
    ]);
    serde_json::from_value(items).unwrap()
}

#[tokio::test]
async fn a_conversation_that_0_1_stored_goes_on_on_every_wire() {
    for (provider, name, signed) in [
        ("openai-compatible", "scripted", r#"{"field":"reasoning_content","details":[]}"#),
        ("anthropic", "claude-sonnet-5-5", r#"{"type":"thinking","thinking":"","signature":"stale"}"#),
        ("openai", "gpt-6.2-sol", r#"{"type":"reasoning","id":"r","summary":[],"encrypted_content":"stale"}"#),
        ("gemini", "gemini-flash-latest", "stale"),
        ("ollama", "scripted", r#"{"field":"reasoning","details":[]}"#),
    ] {
        let (model, agent, chat) = builtin(provider);
        model.push(thoughtful_click()).push(Reply::text("Done"));
        let history = stored_by_0_1(&format!("{provider}/{name}"), signed);
        assert_eq!(agent.reply(Turn { history, ..chat.turn_on(name, "Finish it") }).await, completed("Done"));
        let last = model.requests().remove(1);
        assert!(last.contains("Buy the lamp") && last.contains("Notes") && last.images() == 1, "{provider}");
    }
}

#[tokio::test]
async fn gemini_goes_on_when_it_refuses_a_signature_in_mid_task() {
    let (model, agent, chat) = builtin("gemini");
    model.push(thoughtful_click()).push(Reply::status(400, "Corrupted thought signature.")).push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
    assert!(!model.requests()[2].contains("signed-by-the-model"));
}

#[tokio::test]
async fn a_step_without_reasoning_goes_back_as_each_provider_wants_it() {
    for (provider, name) in
        [("deepseek", "deepseek-flash"), ("moonshot", "kimi-k3"), ("openai-compatible", "gemini-3.8-flash")]
    {
        let (model, agent, chat) = builtin(provider);
        model.push(thoughtful_click()).push(click("@e1")).always(|_| Reply::reasoning("Lastly").and_text("Done"));
        assert_eq!(agent.reply(chat.turn_on(name, "Go")).await, completed("Done"));
        assert_eq!(agent.reply(chat.turn_on(name, "More")).await, completed("Done"));
        assert_eq!(model.requests()[3].contains("Lastly"), provider != "openai-compatible", "{provider}");
        assert_eq!(model.refusals(), [""; 0]);
    }
}

#[tokio::test]
async fn each_model_is_asked_to_think_in_its_own_way() {
    let gemini = "/generationConfig/thinkingConfig";
    for (provider, name, effort, place, sent) in [
        ("minimax", "MiniMax-M3", None, "/thinking", json!({"type": "adaptive"})),
        ("anthropic", "claude-haiku-4-5", None, "/thinking", Value::Null),
        ("anthropic", "claude-haiku-4-5", Some("low"), "/thinking", json!({"type": "enabled", "budget_tokens": 2048})),
        ("anthropic", "claude-opus-4-5-20251101", Some("high"), "/output_config", Value::Null),
        ("anthropic", "claude-sonnet-4-6", Some("low"), "/thinking", json!({"type": "adaptive"})),
        ("gemini", "gemini-2.5-pro", Some("medium"), gemini, json!({"thinkingBudget": 8192, "includeThoughts": true})),
        ("ollama", "scripted", Some("none"), "/think", json!(false)),
    ] {
        let (model, agent, chat) = builtin(provider);
        model.push(Reply::text("Done"));
        let mut turn = chat.turn_on(name, "Go");
        turn.options.effort = effort.map(str::to_owned);
        assert_eq!(agent.reply(turn).await, completed("Done"), "{name}");
        assert_eq!(model.requests()[0].body.pointer(place).unwrap_or(&Value::Null), &sent, "{name}");
    }
}

#[tokio::test]
async fn claudes_notes_between_steps_reach_the_user_and_the_summary_but_go_back_only_signed() {
    let (model, agent, chat) = builtin("anthropic");
    model.push(Reply::progress("The lamp costs 12.").and_call("snapshot", json!({}))).push(thoughtful_click());
    model.push(Reply::status(400, "prompt is too long")).push(Reply::text("Notes")).push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
    assert_eq!(chat.said(), "The lamp costs 12.Done");
    let requests = model.requests();
    assert_eq!(requests[1].body.to_string().matches("The lamp costs 12.").count(), 1);
    assert!(requests[3].contains("Agent: The lamp costs 12."));
    assert_eq!(chat.count(|event| *event == Event::Compacted), 1);
}
