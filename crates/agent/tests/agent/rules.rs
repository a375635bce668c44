//! The scripted model refuses what the providers do. Every other test rests on that.

use serde_json::{Value, json};
use tabhand_agent::Agent;
use tabhand_testkit::model::{Reply, Request, png};

use crate::conversation::*;

/// The request that follows three steps, each with reasoning, a screenshot and a click.
async fn valid_request(provider: &str, name: &str) -> Request {
    let (model, agent, chat) = builtin(provider);
    let step = Reply::reasoning("Hm").and_call("screenshot", json!({})).and_call("click", json!({"target": "@e1"}));
    model.push(step.clone()).push(step.clone()).push(step).push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn_on(name, "Go")).await, completed("Done"));
    assert_eq!(model.refusals(), [""; 0]);
    model.requests().remove(3)
}

/// Each case puts a value at a JSON pointer, or with `null` takes out what is there, and names the refusal.
#[track_caller]
fn assert_refused(valid: &Request, cases: &[(&str, Value, &str)]) {
    for (pointer, value, words) in cases {
        let mut request = valid.clone();
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        match request.body.pointer_mut(parent).expect(pointer) {
            Value::Array(items) if value.is_null() => _ = items.remove(name.parse().unwrap()),
            Value::Array(items) => items.insert(name.parse().unwrap(), value.clone()),
            object => object[name] = value.clone(),
        }
        let refusal = request.refusal().unwrap_or_default();
        assert!(refusal.contains(words), "{pointer}: {refusal:?}");
    }
}

#[tokio::test]
async fn on_the_anthropic_wire() {
    let valid = valid_request("anthropic", "claude-sonnet-5-6").await;
    let text = |text: &str| json!({"type": "text", "text": text});
    let image = |data: String| json!({"type": "image", "source": {"data": data}});
    let bound = "bound to a different conversation";
    assert_refused(
        &valid,
        &[
            ("/system/0/text", json!("Another prompt"), bound),
            ("/tools/0", Value::Null, bound),
            ("/messages/2/content/1/content", json!("[hidden]"), bound),
            ("/messages/3/content/0", Value::Null, bound),
            ("/messages/5/content/0/thinking", json!("Other thoughts"), "Invalid `signature`"),
            ("/messages/6/content/1", Value::Null, "without `tool_result` blocks"),
            ("/messages/6/content/0", text("First"), "without `tool_result` blocks"),
            ("/messages/5/content/2", Value::Null, "unexpected `tool_use_id`"),
            ("/messages/6/content/2", text(" "), "must be non-empty"),
            ("/messages/7", json!({"role": "assistant", "content": "So"}), "must end with a user message"),
            ("/messages/6/content/2", image(png(1, 8001)), "8000 pixels"),
            ("/messages/6/content/2", image("A".repeat((5 << 20) + 4)), "exceeds 5 MB"),
            ("/messages/7", json!({"role": "user", "content": vec![image(png(1, 2001)); 18]}), "many-image"),
            ("/max_tokens", json!(128_001), "maximum allowed number of output tokens"),
            ("/thinking", json!({"type": "enabled", "budget_tokens": 128_000}), "must be greater"),
            ("/model", json!("claude-haiku-4-5"), "adaptive thinking is not supported"),
        ],
    );
    let mut without_the_oldest_block = valid;
    without_the_oldest_block.body["messages"][1]["content"].as_array_mut().unwrap().remove(0);
    assert_eq!(without_the_oldest_block.refusal(), None);

    let deepseek = valid_request("deepseek", "deepseek-flash").await;
    let cases = [
        ("/messages/3/content/0", Value::Null, "must be passed back"),
        ("/thinking", json!({"type": "adaptive", "display": "updates"}), "display"),
    ];
    assert_refused(&deepseek, &cases);
}

#[tokio::test]
async fn on_the_chat_wire() {
    assert_refused(
        &valid_request("openai-compatible", "scripted").await,
        &[
            ("/messages/4", json!({"role": "user", "content": "Between"}), "must be followed by tool messages"),
            ("/messages/2/tool_calls/0", Value::Null, "must be a response to"),
            ("/messages/3/content", json!([{"type": "image_url"}]), "only allowed for messages with role 'user'"),
            ("/messages/5/content/1/image_url/url", json!("data:image/png;base64,AAAA"), "unsupported image"),
        ],
    );
    let kimi = valid_request("moonshot", "kimi-k3").await;
    assert_refused(&kimi, &[("/messages/2/reasoning_content", Value::Null, "reasoning_content is missing")]);
    let mut gemini = valid_request("openai-compatible", "gemini-3.8-flash").await;
    // Only the steps since the last user message count, and the screenshot came in one.
    gemini.body["messages"].as_array_mut().unwrap().pop();
    assert_refused(&gemini, &[("/messages/10/tool_calls/0/extra_content", Value::Null, "missing a thought_signature")]);
}

#[tokio::test]
async fn on_the_responses_wire() {
    assert_refused(
        &valid_request("openai", "gpt-6.2-sol").await,
        &[
            ("/input/4", Value::Null, "No tool output found"),
            ("/input/2", Value::Null, "No tool call found"),
            ("/input/1/encrypted_content", json!("another key's"), "could not be verified"),
            ("/input/2", json!({"role": "user", "content": "Next"}), "without its required following item"),
            ("/input/4/output/1/image_url", json!("data:image/png;base64,AAAA"), "valid image"),
        ],
    );
}

#[tokio::test]
async fn on_the_gemini_wire() {
    let mut valid = valid_request("gemini", "gemini-flash-latest").await;
    let ends_badly = "ending with a model turn";
    assert_refused(
        &valid,
        &[
            ("/contents/6/parts/2", json!({"text": "Go on"}), ends_badly),
            ("/contents/6/parts/1", json!({"inlineData": {"data": png(1, 1)}}), ends_badly),
            ("/contents/6", Value::Null, ends_badly),
            ("/contents/6/parts/1", Value::Null, "number of function response parts"),
            ("/contents/0", Value::Null, "immediately after a user turn"),
            ("/contents/1/parts/0/thoughtSignature", Value::Null, "missing a thought_signature"),
            ("/contents/1/parts/0/thoughtSignature", json!("another key's"), "Corrupted"),
            ("/contents/0/parts/1", json!({"inlineData": {"data": "AAAA"}}), "Unable to process input image"),
        ],
    );
    valid.path = valid.path.replace("flash-latest", "2.5-flash");
    assert!(valid.refusal().unwrap().contains("Multimodal function responses"));
    let level = json!({"thinkingConfig": {"thinkingLevel": "low"}});
    assert_refused(
        &valid_request("gemini", "gemini-2.5-flash").await,
        &[("/generationConfig", level, "Thinking level")],
    );
}

#[tokio::test]
async fn on_ollamas_wire() {
    assert_refused(
        &valid_request("ollama", "scripted").await,
        &[
            ("/messages/2/tool_calls/0/function/arguments", json!("{}"), "looks like object"),
            ("/options/num_ctx", json!(100), "exceeds the context length"),
        ],
    );
}
