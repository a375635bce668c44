//! Requests that fail: which are sent again, after how long, and what the user is told.

use std::time::Duration;

use serde_json::json;
use tabhand_agent::{Agent, Event};
use tabhand_protocol::ErrorCode;
use tabhand_testkit::model::Reply;

use crate::conversation::*;

fn stream(event: serde_json::Value) -> Reply {
    Reply::raw(format!("data: {event}\n\n"))
}

fn failed_in_stream(code: &str, message: &str) -> Reply {
    stream(json!({"type": "response.failed", "response": {"error": {"code": code, "message": message}}}))
}

fn gemini_quota(id: &str, message: &str) -> Reply {
    Reply::error(
        429,
        json!({"message": message, "details": [{"violations": [{"quotaId": id}]}, {"retryDelay": "41s"}]}),
    )
}

#[tokio::test]
async fn retries_go_on_for_two_minutes() {
    let (model, agent, chat) = builtin("anthropic");
    model.always(|_| Reply::status(529, "Overloaded").header("retry-after-ms", "1"));
    assert_eq!(failure(agent.reply(chat.turn("Go")).await).message, "Anthropic failed: Overloaded (HTTP 529)");
    let waits = chat.waits.lock();
    assert!((375..=500).contains(&waits[0].as_millis()));
    assert!((120..150).contains(&waits.iter().sum::<Duration>().as_secs()), "{waits:?}");
    assert_eq!(chat.pick(|event| if let Event::Retry { wait, .. } = event { Some(*wait) } else { None }), *waits);
}

#[tokio::test]
async fn the_wait_that_a_provider_names_is_kept() {
    let limited = |words: &str| failed_in_stream("rate_limit_exceeded", &format!("Limit 30000. Please {words}. Visit"));
    for (reply, millis) in [
        (Reply::status(429, "Slow down").header("retry-after", "7"), 7000),
        (Reply::status(503, "Later").header("retry-after-ms", "1500"), 1500),
        (Reply::status(400, "Try it").header("x-should-retry", "true").header("retry-after", "2"), 2000),
        (limited("try again in 2.5s"), 2500),
        (limited("try again in 750ms"), 750),
        (limited("try again in 1m30s"), 90_000),
        (limited("retry after 20 seconds"), 20_000),
        (gemini_quota("GenerateRequestsPerMinutePerProjectPerModel", "limit: 10, model: m"), 41_000),
    ] {
        let (model, agent, chat) = builtin("openai");
        model.push(reply).push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
        assert_eq!(*chat.waits.lock(), [Duration::from_millis(millis)]);
    }
}

#[tokio::test]
async fn what_waiting_cannot_mend_fails_at_once_with_its_own_next_step() {
    let workspace = "anthropic-workspace-id is required when authenticating with an identity-linked API key";
    let wrapped = json!({"message": "Provider returned error", "metadata": {"raw": "No such region"}});
    let refusal = json!({"stop_reason": "refusal", "stop_details": {"explanation": "It asks for malware."}});
    for (provider, reply, words) in [
        ("openai", Reply::status(429, "Tomorrow").header("retry-after", "86400"), "wait 86400 s"),
        ("openai", Reply::status(503, "Later").header("retry-after", "Fri, 31 Dec 2100 00:00:00 GMT"), "asks to wait"),
        ("openai", Reply::status(500, "Broken").header("x-should-retry", "false"), "failed: Broken"),
        ("openai", failed_in_stream("bio_policy", "Flagged"), "Reword the task"),
        ("openai", failed_in_stream("misalignment_policy_violation", "Flagged"), "Reword the task"),
        ("openai", Reply::error(429, json!({"code": "insufficient_quota"})), "credit"),
        ("gemini", gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "limit: 20"), "quota"),
        ("gemini", gemini_quota("GenerateRequestsPerMinute", "limit: 0, model: m"), "quota"),
        ("anthropic", Reply::status(400, "Your credit balance is too low"), "Add credit"),
        ("openrouter", Reply::status(402, "This request requires more credits, or fewer max_tokens"), "Add credit"),
        ("openrouter", Reply::error(400, wrapped), "No such region"),
        ("anthropic", Reply::status(400, workspace), "--workspace"),
        ("anthropic", stream(json!({"type": "message_delta", "delta": refusal})), "It asks for malware."),
        ("minimax", Reply::status(401, "invalid api key"), "minimax-intl"),
        ("glm-intl", Reply::status(401, "invalid api key"), "provider glm."),
        ("moonshot", Reply::status(401, "invalid api key"), "moonshot-cn"),
        ("ollama", Reply::status(500, "model requires more system memory (9 GiB)"), "OLLAMA_CONTEXT_LENGTH"),
    ] {
        let (model, agent, chat) = builtin(provider);
        model.always(move |_| reply.clone());
        let error = failure(agent.reply(chat.turn("Go")).await);
        assert!(format!("{} {}", error.message, error.hint).contains(words), "{error:?}");
        assert_eq!(model.requests().len(), 1, "{error:?}");
    }
}

#[tokio::test]
async fn a_stop_that_is_no_refusal_is_retried_or_counts_as_the_output_limit() {
    let gemini = |reason: &str| stream(json!({"candidates": [{"finishReason": reason}]}));
    let (model, agent, chat) = builtin("gemini");
    model.push(gemini("MALFORMED_RESPONSE")).push(gemini("OTHER")).push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));

    let incomplete =
        |reason| stream(json!({"type": "response.incomplete", "response": {"incomplete_details": {"reason": reason}}}));
    for (provider, reply) in [
        ("gemini", gemini("CONTINUATION")),
        ("openai", incomplete("max_messages")),
        ("openai", incomplete("reasoning_deadline_exceeded")),
    ] {
        let (model, agent, chat) = builtin(provider);
        model.push(reply);
        assert_eq!(failure(agent.reply(chat.turn("Go")).await).code, ErrorCode::LimitExceeded);
    }
}

#[tokio::test]
async fn an_option_that_nobody_asked_for_is_left_out_once_a_server_refuses_it() {
    for (provider, place, message) in [
        ("anthropic", "/thinking", "thinking.adaptive.display: Input should be 'summarized' or 'omitted'"),
        ("openai", "/prompt_cache_key", "Unknown parameter: 'prompt_cache_key'."),
        ("openrouter", "/max_tokens", "max_tokens is too large: 16384"),
    ] {
        let (model, agent, chat) = builtin(provider);
        model.push(Reply::status(400, message)).push(click("@e1")).push(Reply::text("Done"));
        assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
        let has_it: Vec<_> = model.requests().iter().map(|request| request.body.pointer(place).is_some()).collect();
        assert_eq!(has_it, [true, false, false], "{provider}");

        model.push(Reply::status(400, message));
        assert!(failure(agent.reply(chat.turn("Go")).await).message.contains(message));
    }
}
