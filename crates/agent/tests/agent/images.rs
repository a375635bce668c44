//! Screenshots within each provider's limits, and models that take none.

use serde_json::json;
use tabhand_agent::{Agent, Event, Turn};
use tabhand_protocol::ErrorCode;
use tabhand_testkit::model::Reply;

use crate::conversation::*;

fn screenshot(target: &str) -> Reply {
    Reply::call("screenshot", json!({"target": target}))
}

#[tokio::test]
async fn gemini_gets_screenshots_and_the_message_after_a_stop_where_it_wants_them() {
    for name in ["gemini-flash-latest", "gemini-3.8-flash", "gemini-2.5-flash"] {
        let (model, agent, chat) = builtin("gemini");
        model.push(screenshot("").and_call("screenshot", json!({}))).push(Reply::text("Hm").stall());
        let is_text = |event: &Event| matches!(event, Event::Text(_));
        assert_eq!(chat.stop_at(&agent, chat.turn_on(name, "Go"), is_text).await, tabhand_agent::Outcome::Stopped);
        model.push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn_on(name, "Go on")).await, completed("Done"));
        assert_eq!(model.requests()[2].images(), 2);
    }
}

#[tokio::test]
async fn tall_screenshots_never_pass_twenty_in_a_request() {
    let (model, agent, chat) = builtin("anthropic");
    let mut left = 7;
    model.always(move |request| match (request.tools().is_empty(), left) {
        (true, _) => Reply::text("Notes"),
        (false, 0) => Reply::text("Done"),
        (false, _) => {
            left -= 1;
            (0..3).fold(screenshot("tall"), |reply, _| reply.and_call("screenshot", json!({"target": "tall"})))
        }
    });
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
    assert_eq!(model.refusals(), [""; 0]);
    let counts: Vec<_> = model.requests().iter().map(|request| request.images()).collect();
    assert_eq!(counts, [0, 4, 8, 12, 16, 20, 0, 8, 12]);
}

#[tokio::test]
async fn one_refused_screenshot_does_not_blind_the_model() {
    for provider in ["openai-compatible", "anthropic", "openai", "gemini"] {
        let (model, agent, chat) = builtin(provider);
        model.push(screenshot("broken")).push(screenshot("")).always(|_| Reply::text("Done"));
        assert_eq!(agent.reply(Turn { images: vec![pixel()], ..chat.turn("Go") }).await, completed("Done"));
        assert_eq!(agent.reply(chat.turn("More")).await, completed("Done"));
        let requests = model.requests();
        assert!(requests[1].last_result().contains("Image left out: the provider refused"), "{provider}");
        assert_eq!(requests.iter().map(|request| request.images()).collect::<Vec<_>>(), [1, 1, 2, 2]);
        assert_eq!(model.refusals().len(), 1);
        assert_eq!(chat.count(|event| matches!(event, Event::Notice(text) if text.contains("takes no images"))), 0);
    }
}

#[tokio::test]
async fn a_refused_image_of_the_message_fails_that_message_and_no_later_one() {
    let (model, agent, chat) = builtin("anthropic");
    model.always(|_| Reply::text("Done"));
    let error = failure(agent.reply(Turn { images: vec![broken_image()], ..chat.turn("What is this?") }).await);
    assert!(error.message.contains("Could not process image"), "{error:?}");
    assert_eq!(agent.reply(Turn { images: vec![pixel()], ..chat.turn("And this?") }).await, completed("Done"));
    assert_eq!(model.requests()[0].images(), 1);
}

#[tokio::test]
async fn a_refusal_of_something_else_leaves_the_images_in() {
    let (model, agent, chat) = builtin("anthropic");
    model.push(screenshot("")).push(Reply::status(400, "No provisioned throughput is left for this model"));
    assert!(failure(agent.reply(chat.turn("Go")).await).message.contains("refused the request: No provisioned"));
}

#[tokio::test]
async fn a_model_without_vision_is_sent_no_images() {
    for (provider, name) in [("deepseek", "deepseek-v4-pro"), ("openrouter", "blind"), ("ollama", "blind")] {
        let (model, agent, chat) = builtin(provider);
        let blind = json!({"id": "blind", "architecture": {"input_modalities": ["text"]}, "capabilities": ["tools"]});
        model.list(json!({"data": [{"id": "seeing"}, blind]}));
        model.push(screenshot("")).push(Reply::text("Done"));
        assert!(!agent.takes_images(Some(name)).await && agent.takes_images(None).await);
        assert_eq!(agent.reply(chat.turn_on(name, "Go")).await, completed("Done"));
        assert!(model.requests()[1].images() == 0 && model.requests()[1].last_result().contains("Image left out"));
    }

    let (model, agent, chat) = builtin("openai-compatible");
    model.push(screenshot("")).always(|request| match request.images() {
        0 => Reply::text("Done"),
        _ => Reply::status(500, "image input is not supported"),
    });
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
    assert_eq!(chat.count(|event| matches!(event, Event::Notice(text) if text.contains("takes no images"))), 1);
    let about_an_image = Turn { images: vec![pixel()], ..chat.turn("What is this?") };
    assert_eq!(failure(agent.reply(about_an_image).await).code, ErrorCode::Unsupported);
}
