//! Addresses, keys, options and model lists.

use std::sync::Arc;

use serde_json::json;
use tabhand_agent::provider::{Endpoint, PROVIDERS, Provider};
use tabhand_agent::{Agent, Builtin, Environment, Options, Turn};
use tabhand_protocol::ErrorCode;
use tabhand_testkit::model::{Model, Reply, Request};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::conversation::*;

fn env(variables: &[(&str, &str)]) -> Environment {
    variables.iter().copied().collect()
}

async fn second_request(provider: &str, options: Options) -> Request {
    let (model, agent, chat) = builtin(provider);
    model.push(Reply::call("snapshot", json!({}))).push(Reply::text("Done"));
    assert_eq!(agent.reply(Turn { options, ..chat.turn("Go") }).await, completed("Done"), "{provider}");
    model.requests().remove(1)
}

#[tokio::test]
async fn each_provider_gets_its_path_and_its_key_in_its_own_header() {
    let expected = [
        ("anthropic deepseek minimax minimax-intl", "/v1/messages", "x-api-key anthropic-version"),
        ("mimo stepfun", "/v1/messages", "authorization"),
        ("openai", "/v1/responses", "authorization"),
        ("gemini", "/v1beta/models/scripted:streamGenerateContent?alt=sse", "x-goog-api-key"),
        ("openrouter glm glm-intl bailian bailian-intl", "/chat/completions", "authorization"),
        ("moonshot moonshot-cn openai-compatible", "/chat/completions", "authorization"),
        ("ollama", "/api/chat", ""),
    ];
    for Provider { id, .. } in PROVIDERS {
        let (_, path, headers) = expected.iter().find(|(ids, ..)| ids.split(' ').any(|listed| listed == *id)).unwrap();
        let request = second_request(id, Options { model: Some(Model::ID.into()), ..Options::default() }).await;
        assert_eq!(request.path, *path);
        let bearer = format!("Bearer {KEY}");
        for (name, value) in [
            ("authorization", &*bearer),
            ("x-api-key", KEY),
            ("x-goog-api-key", KEY),
            ("anthropic-version", "2023-06-01"),
        ] {
            assert_eq!(request.header(name), headers.contains(name).then_some(value), "{id} {name}");
        }
    }
}

#[tokio::test]
async fn requests_ask_for_caching_and_carry_only_the_options_asked_for() {
    let anthropic = second_request("anthropic", Options::default()).await.body;
    let fields: Vec<_> = anthropic.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["model", "max_tokens", "stream", "system", "tools", "messages", "thinking"]);
    assert_eq!((&anthropic["model"], &anthropic["max_tokens"]), (&json!("claude-sonnet-5-6"), &json!(64_000)));
    for marked in ["/system/0", "/tools/2", "/messages/0/content/0", "/messages/2/content/0"] {
        assert_eq!(anthropic.pointer(marked).unwrap()["cache_control"]["type"], "ephemeral");
    }
    assert_eq!(anthropic.to_string().matches("cache_control").count(), 4);
    let openrouter = second_request("openrouter", Options::default()).await.body;
    assert_eq!(
        (&openrouter["cache_control"]["type"], &openrouter["max_tokens"]),
        (&json!("ephemeral"), &json!(16_384))
    );
    let openai = second_request("openai", Options::default()).await.body;
    assert_eq!((&openai["store"], &openai["input"][2]["call_id"]), (&json!(false), &json!("call_1_0")));
    assert_eq!(openai["prompt_cache_key"], "the-conversation");

    let places = [
        "/reasoning_effort",
        "/output_config/effort",
        "/reasoning/effort",
        "/generationConfig/thinkingConfig/thinkingLevel",
        "/think",
    ];
    for (provider, place) in ON_EACH_WIRE.into_iter().zip(places) {
        assert_eq!(second_request(provider, Options::default()).await.body.pointer(place), None);
        let options = Options { effort: Some("low".into()), ..Options::default() };
        assert_eq!(second_request(provider, options).await.body.pointer(place), Some(&json!("low")));
    }
}

#[tokio::test]
async fn a_refused_key_is_named_by_its_source_and_never_shown() {
    let model = Model::start();
    model.always(|request| Reply::status(401, &format!("Incorrect key: {}", request.header("x-api-key").unwrap())));
    let usual = ("ANTHROPIC_API_KEY", "usual-secret\n");
    for (stored, variables, variable, sent) in [
        (None, &[usual][..], Some("ANTHROPIC_API_KEY"), "usual-secret"),
        (Some("stored-secret"), &[usual], None, "stored-secret"),
        (Some("stored-secret"), &[usual, ("TABHAND_API_KEY", "given-secret")], Some("TABHAND_API_KEY"), "given-secret"),
    ] {
        let endpoint =
            Endpoint::new(Provider::named("anthropic").unwrap(), Some(model.url()), stored, &env(variables)).unwrap();
        assert!(!format!("{endpoint:?} {:?}", env(variables)).contains("secret"));
        let error = failure(Builtin::new(endpoint).reply(Arc::<Conversation>::default().turn("Go")).await);
        assert_eq!(error.code, ErrorCode::ModelAuth);
        let source = if variable.is_some() { "the key from the environment" } else { "the key" };
        assert!(variable.is_none_or(|name| error.hint.contains(name)), "{error:?}");
        assert_eq!(error.message, format!("Anthropic refused {source}: Incorrect key: [key] (HTTP 401)"));
        assert_eq!(model.requests().last().unwrap().header("x-api-key"), Some(sent));
    }
    assert_eq!(model.requests().len(), 3);
}

async fn first_request(model: &Model, endpoint: Endpoint) -> Request {
    model.push(Reply::text("Done"));
    assert_eq!(Builtin::new(endpoint).reply(Arc::<Conversation>::default().turn("Go")).await, completed("Done"));
    model.requests().pop().unwrap()
}

#[tokio::test]
async fn the_other_key_variables_of_a_named_provider_are_read() {
    let model = Model::start();
    let with = |provider, variable| {
        Endpoint::new(Provider::named(provider).unwrap(), Some(model.url()), None, &env(&[(variable, KEY)])).unwrap()
    };
    assert_eq!(first_request(&model, with("gemini", "GOOGLE_API_KEY")).await.header("x-goog-api-key"), Some(KEY));
    let request = first_request(&model, with("anthropic", "ANTHROPIC_AUTH_TOKEN")).await;
    assert_eq!(
        ["authorization", "x-api-key", "anthropic-version"].map(|name| request.header(name)),
        [Some(format!("Bearer {KEY}").as_str()), None, Some("2023-06-01")]
    );
}

#[tokio::test]
async fn custom_headers_go_with_the_key_and_address_in_the_environment_and_only_the_workspace_elsewhere() {
    let model = Model::start();
    let anthropic = Provider::named("anthropic").unwrap();
    let variables = |headers| {
        env(&[("ANTHROPIC_API_KEY", KEY), ("ANTHROPIC_BASE_URL", model.url()), ("ANTHROPIC_CUSTOM_HEADERS", headers)])
    };
    let headers = "Anthropic-Workspace-Id: wrkspc_1\r\n\nx-gateway-token: a:b";
    for (base, stored, token) in [(None, None, Some("a:b")), (Some(model.url()), Some("stored"), None)] {
        let request = first_request(&model, Endpoint::new(anthropic, base, stored, &variables(headers)).unwrap()).await;
        assert_eq!(
            (request.header("anthropic-workspace-id"), request.header("x-gateway-token")),
            (Some("wrkspc_1"), token)
        );
    }
    let error = Endpoint::new(anthropic, None, None, &variables("a secret")).unwrap_err();
    assert!(error.message.contains("ANTHROPIC_CUSTOM_HEADERS") && !error.message.contains("secret"), "{error:?}");
}

/// A SOCKS5 proxy for one connection, which it leads to `target` whatever is asked for. Gives the host that was.
async fn serve_socks(listener: TcpListener, target: String) -> std::io::Result<String> {
    let (mut client, _) = listener.accept().await?;
    let mut greeting = [0; 3];
    client.read_exact(&mut greeting).await?;
    assert_eq!(greeting, [5, 1, 0]);
    client.write_all(&[5, 0]).await?;
    let mut head = [0; 5];
    client.read_exact(&mut head).await?;
    let mut host = vec![0; head[4].into()];
    client.read_exact(&mut host).await?;
    client.read_u16().await?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
    let mut server = TcpStream::connect(target).await?;
    tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut server).await });
    Ok(String::from_utf8_lossy(&host).into_owned())
}

#[tokio::test]
async fn a_socks_proxy_is_used() {
    let model = Model::start();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxy = format!("socks5h://{}", listener.local_addr().unwrap());
    let asked_for = tokio::spawn(serve_socks(listener, model.url().replace("http://", "")));
    let env = env(&[("ALL_PROXY", &proxy)]);
    let openai = Provider::named("openai").unwrap();
    first_request(&model, Endpoint::new(openai, Some("http://model.test"), Some(KEY), &env).unwrap()).await;
    assert_eq!(asked_for.await.unwrap().unwrap(), "model.test");
}

#[tokio::test]
async fn a_key_never_follows_a_redirect() {
    let ((model, agent, chat), elsewhere) = (builtin("anthropic"), Model::start());
    model.push(Reply::status(307, "").header("location", &format!("{}/v1/messages", elsewhere.url())));
    assert!(failure(agent.reply(chat.turn("Go")).await).message.contains("redirects to"));
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_wrong_address_fails_at_once_and_says_so() {
    let (model, agent, chat) = builtin("openai-compatible");
    model.push(Reply::raw("<!doctype html><title>Router</title>")).push(Reply::status(404, "no such route"));
    for _ in 0..2 {
        assert!(
            failure(agent.reply(chat.turn("Go")).await)
                .message
                .contains("did not answer as a model at http://127.0.0.1:")
        );
    }
    // Bound but not listening, so that it refuses and nothing else can take the port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let base = format!("http://{}", closed.local_addr().unwrap());
    let endpoint = Endpoint::new(Provider::named("openai").unwrap(), Some(&base), Some(KEY), &env(&[])).unwrap();
    assert_eq!(failure(Builtin::new(endpoint).reply(chat.turn("Go")).await).code, ErrorCode::ModelUnreachable);
    assert_eq!(chat.count(|event| matches!(event, tabhand_agent::Event::Retry { .. })), 0);
}

#[test]
fn a_bad_setup_is_refused_before_any_request() {
    for (provider, base, key, code) in [
        ("nobody", None, None, ErrorCode::Usage),
        ("openai-compatible", None, None, ErrorCode::Usage),
        ("openai-compatible", Some("localhost:8080"), None, ErrorCode::InvalidUrl),
        ("openai-compatible", Some("http://ada:secret@localhost"), None, ErrorCode::InvalidUrl),
        ("openai", None, None, ErrorCode::ModelAuth),
        ("openai", None, Some("two\nsecret lines"), ErrorCode::ModelAuth),
    ] {
        let error =
            Provider::named(provider).and_then(|provider| Endpoint::new(provider, base, key, &env(&[]))).unwrap_err();
        assert!(error.code == code && !error.message.contains("secret"), "{error:?}");
    }
}

#[tokio::test]
async fn model_lists_are_read_in_each_shape() {
    let model = Model::start();
    model.list(json!({"models": [
        {"name": "models/gemini-flash-latest", "displayName": "Flash", "supportedGenerationMethods": ["generateContent"]},
        {"name": "models/imagen", "supportedGenerationMethods": ["predict"]},
    ]}));
    let listed = endpoint("gemini", &model).models().await.unwrap();
    let [flash] = &listed[..] else { panic!("{listed:?}") };
    assert_eq!(
        (flash.id.as_str(), flash.name.as_deref(), flash.is_default),
        ("gemini-flash-latest", Some("Flash"), true)
    );

    model.list(json!({"data": [{"id": "nomic-embed-text"}, {"id": "qwen"}]}));
    assert_eq!(endpoint("openai-compatible", &model).default_model().await.unwrap(), "qwen");
}

#[tokio::test]
async fn with_no_configuration_it_finds_a_usual_key_or_an_ollama_with_a_model() {
    let ollama = Model::start();
    let host = ("OLLAMA_HOST", ollama.url().trim_start_matches("http://"));
    let found =
        async |variables: &[(&str, &str)]| Endpoint::find(&env(variables)).await.map(|endpoint| endpoint.provider().id);
    assert_eq!(found(&[host, ("ANTHROPIC_API_KEY", ""), ("GEMINI_API_KEY", KEY)]).await, Some("gemini"));
    assert_eq!(found(&[host, ("TABHAND_API_KEY", KEY)]).await, Some("ollama"));
    assert_eq!(found(&[host, ("GOOGLE_API_KEY", KEY), ("ANTHROPIC_AUTH_TOKEN", KEY)]).await, Some("ollama"));
    ollama.list(json!({"data": null}));
    assert_eq!(found(&[host]).await, None);
}
