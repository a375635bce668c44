use std::fs;

use serde_json::json;
use tabhand_testkit::Home;
use tabhand_testkit::model::{Model, Reply};

use crate::desk::on_disk;

fn add(home: &Home, arguments: &[&str], key: impl AsRef<[u8]>) {
    let run = home.run_with_stdin(&[&["provider", "add"], arguments].concat(), key);
    assert_eq!(run.code, 0, "{run}");
}

fn key_sent(home: &Home, model: &Model, arguments: &[&str]) -> String {
    model.push(Reply::text("Hi"));
    home.ok(&[&["run", "Hello", "--model", "scripted"], arguments].concat());
    model.requests().pop().unwrap().header("x-api-key").unwrap().to_owned()
}

#[test]
fn each_instance_sends_its_own_key_to_its_own_address_and_stores_it_encrypted() {
    let (home, first, second) = (Home::new(), Model::start(), Model::start());
    add(&home, &["anthropic", "--base-url", first.url()], "sk-made-up-one\n");
    add(&home, &["work", "--kind", "anthropic", "--base-url", second.url()], "sk-made-up-two");
    home.ok(&["daemon", "stop"]);
    assert_eq!(key_sent(&home, &first, &[]), "sk-made-up-one");
    assert_eq!(key_sent(&home, &second, &["--provider", "work"]), "sk-made-up-two");
    assert_eq!(home.data(&["provider", "models", "work"])["models"][0]["id"], Model::ID);

    add(&home, &["work"], "sk-made-up-three");
    assert_eq!(key_sent(&home, &second, &["--provider", "work"]), "sk-made-up-three");
    let list = home.data(&["provider", "list"]);
    assert_eq!(list["providers"][1]["key"], "encrypted");
    assert!(!list.to_string().contains("sk-made") && !on_disk(&home.state(), "sk-made"));

    home.ok(&["chat", "settings", "--provider", "work", "--model", "its-own"]);
    second.push(Reply::status(401, "Bad key"));
    assert!(home.error(&["run", "Hello"]).hint.contains("`tabhand provider add work`"));
    assert!(home.ok(&["provider", "remove", "work"]).contains("it was the default"));
    assert_eq!(["provider", "model"].map(|key| home.ok(&["config", "get", key])), ["", ""]);
    assert_eq!(home.error(&["provider", "remove", "work"]).code, "not_found");
    assert_eq!(key_sent(&home.with_env("TABHAND_API_KEY", "sk-override"), &first, &[]), "sk-override");
}

#[test]
fn a_workspace_is_saved_beside_an_anthropic_key() {
    let home = Home::new();
    let model = Model::start();
    add(&home, &["anthropic", "--base-url", model.url()], "sk-made-up");
    for (given, sent) in [("wrkspc_1", Some("wrkspc_1")), ("", None)] {
        add(&home, &["anthropic", "--workspace", given], "");
        assert_eq!(key_sent(&home, &model, &[]), "sk-made-up");
        assert_eq!(model.requests().pop().unwrap().header("anthropic-workspace-id"), sent);
    }
    for (provider, workspace) in [("openai", "wrkspc_1"), ("anthropic", "My workspace")] {
        let run = home.run_with_stdin(&["provider", "add", provider, "--workspace", workspace, "--json"], "sk-other");
        assert_eq!(run.failure().code, "invalid_params");
    }
}

#[test]
fn a_key_file_loads_however_it_was_saved_and_anything_else_is_refused() {
    let (home, model) = (Home::new(), Model::start());
    let utf16: Vec<u8> = "\u{feff}sk-saved\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in ["\u{feff}sk-saved\r\n".as_bytes(), &utf16] {
        add(&home, &["anthropic", "--base-url", model.url()], file);
        assert_eq!(key_sent(&home, &model, &[]), "sk-saved");
    }
    for file in ["", "export KEY=sk-other", &"k".repeat(4097)] {
        let failure = home.run_with_stdin(&["provider", "add", "anthropic", "--json"], file).failure();
        assert!(failure.exit == 2 && !failure.message.contains("sk-other"), "{failure:?}");
    }
    assert_eq!(key_sent(&home, &model, &[]), "sk-saved");
}

#[test]
fn with_no_configuration_a_usual_key_variable_or_ollama_is_found() {
    let model = Model::start();
    let keyed = Home::new().with_env("ANTHROPIC_API_KEY", "sk-usual").with_env("ANTHROPIC_BASE_URL", model.url());
    assert_eq!(key_sent(&keyed, &model, &[]), "sk-usual");

    let local = Home::new().with_env("OLLAMA_HOST", model.url());
    model.push(Reply::text("Hi"));
    assert!(local.ok(&["run", "Hello"]).starts_with("ollama · scripted"));
    let builtin = &local.data(&["agents", "show", "builtin"])["agents"][0];
    assert_eq!(json!([builtin["provider"], builtin["models"][0]["id"]]), json!(["ollama", Model::ID]));
}

#[test]
fn the_default_agent_and_model_are_saved_and_can_be_reset() {
    let home = Home::new();
    let defaults = |arguments: &[&str]| {
        let defaults = home.data(arguments)["defaults"].take();
        json!([defaults["agent"], defaults["model"]])
    };
    assert_eq!(defaults(&["agents", "use", "codex", "--model", "my-own"]), json!(["codex", "my-own"]));
    assert_eq!(defaults(&["agents", "use", "codex"]), json!(["codex", null]));
    assert_eq!(home.error(&["agents", "use", "nobody"]).exit, 2);
    assert_eq!(home.error(&["agents", "add", "mine", "--", "no-such-program"]).exit, 3);
    assert_eq!(defaults(&["chat", "settings", "--reset"]), json!([null, null]));

    #[cfg(unix)]
    {
        let project = home.path().join("project");
        fs::create_dir(&project).unwrap();
        std::os::unix::fs::symlink("/usr/bin/true", project.join("agent")).unwrap();
        let mut add = home.command(&["agents", "add", "mine", "--", "./agent"]);
        assert!(add.current_dir(project).output().unwrap().status.success());
        home.ok(&["agents", "use", "mine", "--model", "its-own"]);
        assert!(home.ok(&["agents", "remove", "mine"]).contains("it was the default"));
        assert_eq!(defaults(&["chat", "settings"]), json!([null, null]));
    }
}

#[test]
fn an_agents_own_configuration_changes_only_on_request_and_is_restored_around_later_edits() {
    let home = Home::new();
    let file = home.path().join(".codex/config.toml");
    let read = || fs::read_to_string(&file).unwrap();
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, "model = 'old'\n").unwrap();
    home.ok(&["agents", "use", "codex", "--model", "ours"]);
    assert!(home.ok(&["agents", "configure", "codex", "--model", "new"]).contains("+model = 'new'"));
    assert_eq!(read(), "model = 'old'\n");

    for model in ["new", "newer"] {
        home.ok(&["agents", "configure", "codex", "--model", model, "--apply"]);
    }
    fs::write(&file, read() + "mine = true\n").unwrap();
    home.ok(&["daemon", "stop"]);
    for model in ["new", "old"] {
        home.ok(&["agents", "restore", "codex"]);
        assert_eq!(read(), format!("model = '{model}'\nmine = true\n"));
    }
    assert_eq!(home.error(&["agents", "restore", "codex"]).code, "not_found");
}
