//! Ollama: its window, the choice of a model, and the addresses that reach it.

use std::sync::Arc;

use serde_json::{Value, json};
use tabhand_agent::provider::{Endpoint, Provider};
use tabhand_agent::{Agent, Builtin};
use tabhand_testkit::model::{Model, Reply, Wire};

use crate::conversation::*;

fn agent(base: &str, variables: &[(&str, &str)]) -> Builtin {
    let env = variables.iter().copied().collect();
    Builtin::new(Endpoint::new(Provider::named("ollama").unwrap(), Some(base), None, &env).unwrap())
}

#[tokio::test]
async fn the_task_outlasts_the_default_window() {
    let (model, agent, chat) = builtin("ollama");
    (0..20).for_each(|_| _ = model.push(Reply::call("snapshot", json!({}))));
    model.push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn("Buy the lamp")).await, completed("Done"));
    let last = model.requests().remove(20);
    assert_eq!(last.wire, Wire::Ollama, "only its own wire can set the window");
    assert!(last.contains("Buy the lamp") && last.results().len() == 20);
}

#[tokio::test]
async fn the_window_is_what_the_user_chose_and_never_more_than_the_model_has() {
    for (trained, parameters, variable, window) in [
        (131_072, Value::Null, "", 32_768),
        (8192, Value::Null, "", 8192),
        (131_072, json!("stop   \"<end>\"\nnum_ctx      65536"), "", 65_536),
        (131_072, json!("num_ctx      2048"), "", 32_768),
        (131_072, json!("num_ctx      65536"), "16384", 16_384),
    ] {
        let model = Model::start();
        model.window(trained).list(json!({"data": [{"id": "qwen", "parameters": parameters}]}));
        model.push(Reply::text("Done"));
        let agent = agent(model.url(), &[("OLLAMA_CONTEXT_LENGTH", variable)]);
        assert_eq!(agent.reply(Arc::<Conversation>::default().turn("Go")).await, completed("Done"));
        assert_eq!(model.requests()[0].body["options"]["num_ctx"], window);
    }
}

#[tokio::test]
async fn the_default_model_is_the_first_that_takes_tools() {
    let (model, agent, chat) = builtin("ollama");
    let plain = json!({"id": "plain", "capabilities": ["completion"]});
    model.list(json!({"data": [plain, {"id": "qwen"}, {"id": "llama"}]})).push(Reply::text("Done"));
    assert_eq!(agent.reply(chat.turn("Go")).await, completed("Done"));
    assert_eq!(model.requests()[0].model(), "qwen");
    assert!(failure(agent.reply(chat.turn_on("plain", "Go")).await).message.contains("does not support tools"));
    assert!(failure(agent.reply(chat.turn_on("absent", "Go")).await).message.contains("'absent' not found"));

    model.list(json!({"data": [plain]}));
    assert!(failure(agent.reply(chat.turn("Go")).await).message.contains("no model that takes tools"));
}

#[tokio::test]
async fn an_address_that_was_saved_for_its_openai_wire_still_reaches_it() {
    for ending in ["/v1", "/v1/", "/v1/chat/completions", "/api"] {
        let model = Model::start();
        model.push(Reply::text("Done"));
        let agent = agent(&format!("{}{ending}", model.url()), &[]);
        assert_eq!(agent.reply(Arc::<Conversation>::default().turn("Go")).await, completed("Done"));
        assert_eq!(model.requests()[0].path, "/api/chat");
    }
}
