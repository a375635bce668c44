//! The built-in loop.

use serde_json::json;
use tabhand_agent::{Agent, Event, Item, Options, Outcome, Turn, Usage};
use tabhand_protocol::ErrorCode;
use tabhand_testkit::model::Reply;

use crate::conversation::*;

#[tokio::test]
async fn every_wire_runs_calls_with_images_and_only_appends_to_its_history() {
    for provider in ON_EACH_WIRE {
        let (model, agent, chat) = builtin(provider);
        model.push(
            Reply::reasoning("Let me look")
                .and_call("screenshot", json!({}))
                .and_call("click", json!({"target": "@e1"})),
        );
        model.push(Reply::text("Dône")).push(Reply::text("Again"));

        assert_eq!(agent.reply(Turn { images: vec![pixel()], ..chat.turn("Go") }).await, completed("Dône"));
        assert_eq!(agent.reply(chat.turn("More")).await, completed("Again"));

        assert_eq!(*chat.calls.lock(), [("screenshot".into(), json!({})), ("click".into(), json!({"target": "@e1"}))]);
        assert_eq!(chat.said(), "DôneAgain");
        let usage = Usage { input: 100, output: 10, cache_read: if provider == "ollama" { 0 } else { 40 } };
        assert_eq!(chat.count(|event| *event == Event::Usage(usage)), 3);
        let requests = model.requests();
        assert_eq!(requests[0].tools(), ["click", "screenshot", "snapshot"]);
        assert_eq!(
            (requests[1].results(), requests[1].images()),
            (vec!["a screenshot".into(), "clicked @e1".into()], 2)
        );
        let is_signed = !matches!(provider, "openai-compatible" | "ollama");
        assert!(requests[2].contains(if is_signed { "signed-by-the-model" } else { "Let me look" }));
        assert_eq!(model.refusals(), [""; 0]);
        for pair in requests.windows(2) {
            assert!(history(&pair[1]).starts_with(&history(&pair[0])), "{provider} rewrote its history");
        }
    }
}

#[tokio::test]
async fn a_call_in_a_cut_stream_never_runs() {
    for provider in ON_EACH_WIRE {
        let (model, agent, chat) = builtin(provider);
        model.push(click("@e1").cut()).push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
        assert!(chat.calls.lock().is_empty());
        assert_eq!(model.requests()[0].body, model.requests()[1].body);
    }
}

#[tokio::test]
async fn bad_arguments_go_back_to_the_model_as_errors() {
    for provider in ON_EACH_WIRE {
        let (model, agent, chat) = builtin(provider);
        model
            .push(Reply::call_raw("click", "{target: @e1"))
            .push(Reply::call("click", json!({})))
            .push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
        let results = model.requests()[2].results();
        assert!(results[0].contains("not a JSON object") && results[1] == "missing field `target`", "{results:?}");
        assert_eq!(chat.calls.lock().len(), 1);
    }
}

#[tokio::test]
async fn a_reply_at_its_output_limit_is_neither_run_nor_an_answer() {
    let (model, agent, chat) = builtin("openai-compatible");
    let limited = |reply: Reply| {
        let events = reply.events(tabhand_testkit::model::Wire::Chat);
        Reply::raw(events.replace(r#"reason":"tool_calls""#, r#"reason":"length""#).replace("\"stop\"", "\"length\""))
    };
    model
        .push(limited(click("@e1").and_call("click", json!({"target": "@e2"}))))
        .push(limited(Reply::text("The answer is")));
    assert_eq!(failure(agent.reply(chat.turn("Go")).await).code, ErrorCode::LimitExceeded);
    assert_eq!(*chat.calls.lock(), [("click".into(), json!({"target": "@e1"}))]);
    assert!(model.requests()[1].last_result().contains("output limit"));
}

#[tokio::test]
async fn an_empty_reply_is_asked_for_again_once_and_is_never_an_answer() {
    for provider in ON_EACH_WIRE {
        let (model, agent, chat) = builtin(provider);
        model.push(click("@e1")).push(Reply::reasoning("Hm")).push(click("@e2")).push(Reply::text(" "));
        model.push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
        assert!(model.requests()[2].contains("Your reply was empty"));

        model.push(click("@e3")).always(|_| Reply::text(""));
        assert!(failure(agent.reply(chat.turn("More")).await).message.contains("empty reply"));
        assert_eq!(model.requests().len(), 5 + 3);
    }
}

#[tokio::test]
async fn the_step_budget_is_announced_and_ends_with_a_report() {
    for provider in ON_EACH_WIRE {
        let (model, agent, chat) = builtin(provider);
        model.push(click("@e1")).push(click("@e2").and_call("click", json!({"target": "@e3"})));
        model.push(Reply::text("I got to the basket.").and_call("click", json!({"target": "@e4"})));
        let options = Options { max_steps: Some(2), ..Options::default() };
        let outcome = agent.reply(Turn { options, ..chat.turn("Go") }).await;
        let Outcome::Unfinished { report, error } = outcome else { panic!("{outcome:?}") };
        assert_eq!((report.as_str(), error.code), ("I got to the basket.", ErrorCode::LimitExceeded));

        model.push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn("Go on")).await, completed("Done"));
        let results = model.requests()[3].results();
        assert!(results[0].starts_with("clicked @e1\n[Tool calls left for this request: 1."), "{results:?}");
        assert_eq!(results[1..], ["clicked @e2", "Not run: the reply ended first."]);
        assert_eq!(chat.calls.lock().len(), 2);
    }
}

#[tokio::test]
async fn a_report_that_fails_leaves_the_spent_budget_as_the_cause() {
    let (model, agent, chat) = builtin("anthropic");
    model.push(click("@e1")).push(click("@e2")).push(Reply::status(400, "No"));
    let options = Options { max_steps: Some(1), ..Options::default() };
    assert_eq!(failure(agent.reply(Turn { options, ..chat.turn("Go") }).await).code, ErrorCode::LimitExceeded);
}

#[tokio::test]
async fn the_model_is_told_when_the_same_call_keeps_failing() {
    let (model, agent, chat) = builtin("anthropic");
    let failing = || Reply::call("click", json!({}));
    model.push(failing()).push(failing()).push(click("@e1")).push(failing()).push(failing()).push(failing());
    model.push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
    let told: Vec<_> = model.requests()[6].results().iter().map(|result| result.contains("3 times in a row")).collect();
    assert_eq!(told, [false, false, false, false, false, true]);
}

#[tokio::test]
async fn a_call_with_no_stored_result_is_unknown_and_not_repeated() {
    let (model, agent, chat) = builtin("openai");
    model.push(click("@e1")).always(|_| Reply::text("Done"));
    agent.reply(chat.turn("Go")).await;
    let mut after_crash = chat.turn("Go on");
    after_crash.history.truncate(2);
    assert_eq!(agent.reply(after_crash).await, completed("Done"));
    assert!(model.requests()[2].last_result().contains("unknown"));
    assert_eq!(chat.calls.lock().len(), 1);
}

#[tokio::test]
async fn it_stops_in_a_stalled_stream_and_while_paused() {
    let (model, agent, chat) = builtin("gemini");
    model.push(Reply::text("Thinking").and_call("snapshot", json!({})).stall());
    let is_text = |event: &Event| matches!(event, Event::Text(_));
    assert_eq!(chat.stop_at(&agent, chat.turn("Go"), is_text).await, Outcome::Stopped);

    let _paused = chat.pause.lock().await;
    let is_second = |event: &Event| matches!(event, Event::Item(Item::User { text, .. }) if text.ends_with("Second"));
    assert_eq!(chat.stop_at(&agent, chat.turn("Second"), is_second).await, Outcome::Stopped);
    assert_eq!((model.requests().len(), chat.calls.lock().len()), (1, 0));
}
