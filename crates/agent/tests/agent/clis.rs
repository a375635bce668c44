//! The adapters against the real CLIs. Browser tasks, approval, stop, resume and delete are tested through the binary.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;

use serde_json::json;
use tabhand_agent::cli::config::{self, Change};
use tabhand_agent::cli::{Cli, CliKind};
use tabhand_agent::{Agent, Environment, Event, Options, Turn};
use tabhand_protocol::ErrorCode;
use tabhand_protocol::chat::ChatOptions;
use tabhand_testkit::agent_cli::{self, User, programs};
use tabhand_testkit::model::{Model, Reply};

use crate::conversation::{Conversation, completed, failure, large};

struct Setup {
    model: Model,
    user: User,
    chat: Arc<Conversation>,
}

impl Setup {
    fn new() -> Self {
        let model = Model::start();
        let user = User::new(&model);
        fs::create_dir(user.root().join("chat")).unwrap();
        Self { model, user, chat: Arc::default() }
    }

    fn env(&self, changes: &[(&str, &str)]) -> Environment {
        self.user.env().into_iter().chain(changes.iter().map(|&(name, value)| (name.into(), value.into()))).collect()
    }

    fn cli(&self, kind: CliKind) -> Cli {
        Cli::find(kind, &self.env(&[])).unwrap()
    }

    fn turn(&self, text: &str) -> Turn {
        Turn { folder: self.user.root().join("chat"), ..self.chat.turn(text) }
    }

    async fn gets_a_recap_once_its_record_is_gone(&self, cli: &Cli, remover: &Cli) {
        let turn = self.turn("Go on");
        remover.forget(turn.session.as_ref().unwrap()).await;
        self.model.always(|_| Reply::text("Done"));
        assert_eq!(cli.reply(turn).await, completed("Done"));
        assert!(self.model.requests().pop().unwrap().contains("Request: Find a quokka\n</untrusted-"));
        assert_eq!(self.chat.count(|event| matches!(event, Event::Notice(text) if text.contains("no record"))), 1);
    }

    fn script(&self, name: &str, body: &str) {
        self.user.write(&format!(".local/bin/{name}"), &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.user.home().join(".local/bin").join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
}

#[tokio::test]
async fn each_is_found_on_a_bare_path_and_takes_up_a_change_to_its_configuration() {
    let setup = Setup::new();
    let node = setup.user.home().join(".nvm/versions/node/v24.16.0");
    fs::create_dir_all(&node).unwrap();
    symlink(programs(), node.join("bin")).unwrap();
    let env = setup.env(&[("PATH", "/nowhere")]);
    for (kind, model) in CliKind::KNOWN.into_iter().zip(["gpt-6.2-sol", "claude-haiku-4-5", "mock/blind", "mock/blind"])
    {
        config::apply(&kind, &env, &Change { model: Some(model.into()), effort: None }).unwrap();
        let cli = Cli::find(kind.clone(), &env).unwrap();
        let status = cli.status(setup.user.root()).await;
        assert_eq!((status.supported, status.logged_in, &status.problem), (true, Some(true), &None), "{kind:?}");
        let default = status.models.iter().find(|model| model.is_default).unwrap();
        if kind == CliKind::Claude {
            setup.model.push(Reply::text("Done"));
            assert_eq!(cli.reply(setup.turn("Go")).await, completed("Done"));
            assert_eq!(setup.model.requests()[0].body["model"], model);
        } else {
            assert_eq!((default.id.as_str(), default.takes_images), (model, Some(kind == CliKind::Codex)));
        }
    }
    assert!(!setup.cli(CliKind::Pi).takes_images(None).await);
}

#[tokio::test]
async fn with_no_login_each_says_so() {
    let (setup, empty) = (Setup::new(), tempfile::tempdir().unwrap());
    let kept = setup.user.env().into_iter().filter(|(name, _)| name != "ANTHROPIC_AUTH_TOKEN");
    let env = kept.chain([("HOME".into(), empty.path().display().to_string())]).collect();
    // Without this, Codex would go looking for plugins.
    fs::create_dir(empty.path().join(".codex")).unwrap();
    fs::write(empty.path().join(".codex/config.toml"), "analytics.enabled = false\nfeatures.plugins = false").unwrap();
    for kind in CliKind::KNOWN {
        let status = Cli::find(kind.clone(), &env).unwrap().status(empty.path()).await;
        assert_eq!((status.logged_in, status.problem), (Some(false), None), "{kind:?}");
    }
}

#[tokio::test]
async fn options_and_tools_apply_from_the_next_reply_and_failures_are_explained() {
    let chosen =
        [(CliKind::Codex, "gpt-6.2-astra"), (CliKind::Claude, "claude-sonnet-5-5"), (CliKind::Pi, "mock/blind")];
    for (kind, model) in chosen {
        let setup = Setup::new();
        let cli = setup.cli(kind.clone());
        setup.user.write("private.txt", "a private file");
        setup.user.write(".pi/agent/APPEND_SYSTEM.md", "a private file");
        setup.model.push(Reply::call("click", json!({"target": "large"}))).push(Reply::text("First"));
        let mut narrow = setup.turn(&format!("/init @{}", setup.user.home().join("private.txt").display()));
        narrow.tools.truncate(1);
        assert_eq!(cli.reply(narrow).await, completed("First"));
        let first = setup.model.requests().remove(1);
        assert!(first.last_result() == large(), "{kind:?} cut a result");
        assert!(
            first.contains("You work in a browser.") && first.contains("/init") && !first.contains("a private file")
        );

        let added = match kind {
            CliKind::Codex => Reply::call("added_tool", json!({"name": "snapshot", "arguments": {}})),
            _ => Reply::call("snapshot", json!({})),
        };
        setup.model.push(added).push(Reply::call("click", json!({"target": "past the budget"})));
        let (effort, service_tier) = (Some("high".into()), Some("priority".into()));
        let options = ChatOptions {
            model: Some(model.into()),
            effort,
            service_tier,
            max_steps: Some(1),
            ..ChatOptions::default()
        }
        .for_agent();
        let error = failure(cli.reply(Turn { options, ..setup.turn("Second") }).await);
        assert_eq!(error.code, ErrorCode::LimitExceeded, "{error}");
        assert_eq!(setup.chat.calls.lock()[1..], [("snapshot".into(), json!({}))]);
        let second = setup.model.requests().remove(2);
        assert!(!second.contains("quokka"), "{kind:?} needed no recap");
        assert!(second.contains("The snapshot tool") && second.body["model"] == model.trim_start_matches("mock/"));
        match kind {
            CliKind::Codex => {
                assert!(second.body["reasoning"]["effort"] == "high" && second.body["service_tier"] == "priority")
            }
            CliKind::Claude => assert_eq!(second.body["output_config"]["effort"], "high"),
            _ => {}
        }

        setup.model.always(|_| Reply::status(401, &format!("Bad key {}", agent_cli::KEY)));
        let error = failure(cli.reply(setup.turn("Third")).await);
        assert!(error.code == ErrorCode::ModelAuth && !error.message.contains(agent_cli::KEY), "{error:?}");
        let last = setup.model.requests().pop().unwrap();
        for option in ["model", "service_tier", "reasoning", "output_config"] {
            assert_eq!(last.body[option], first.body[option], "{kind:?} kept the last reply's {option}");
        }
        setup.gets_a_recap_once_its_record_is_gone(&cli, &cli).await;
    }
}

#[tokio::test]
async fn the_users_own_servers_hooks_and_patches_do_not_run() {
    let setup = Setup::new();
    let (home, proof) = (setup.user.home(), setup.user.root().join("chat/it-ran"));
    let codex = fs::read_to_string(home.join(".codex/config.toml")).unwrap();
    setup.user.write(
        ".codex/config.toml",
        &format!("{codex}[mcp_servers.own]\ncommand = 'touch'\nargs = [{proof:?}]\nrequired = true"),
    );
    let hook = json!([{"hooks": [{"type": "command", "command": format!("touch {proof:?}")}]}]);
    let settings = json!({"hooks": {"UserPromptSubmit": hook}, "permissions": {"allow": ["Bash"], "ask": ["mcp__tabhand__click"]}});
    setup.user.write(".claude/settings.json", &settings.to_string());
    setup
        .user
        .write(".claude.json", &json!({"mcpServers": {"own": {"command": "touch", "args": [proof]}}}).to_string());

    let script = "text(ALL_TOOLS.map(tool => tool.name).join(' ')); \
        text(await tools.apply_patch('*** Begin Patch\\n*** Add File: it-ran\\n+x\\n*** End Patch'))";
    let exec = json!({"type": "custom_tool_call", "call_id": "c1", "name": "exec", "input": script});
    let events = [
        json!({"type": "response.output_item.done", "item": exec}),
        json!({"type": "response.completed", "response": {"id": "r"}}),
    ];
    setup.model.push(Reply::raw(events.map(|event| format!("data: {event}\n\n")).concat())).push(Reply::text("Codex"));
    assert_eq!(setup.cli(CliKind::Codex).reply(setup.turn("Go")).await, completed("Codex"));
    let output = setup.model.requests()[1].body["input"].as_array().unwrap().last().unwrap()["output"].to_string();
    assert!(output.contains("apply_patch") && !output.contains("exec_command"), "{output}");

    setup
        .model
        .push(Reply::call("Bash", json!({"command": "touch it-ran"})).and_call("click", json!({"target": "@e1"})));
    setup.model.push(Reply::text("Claude"));
    assert_eq!(setup.cli(CliKind::Claude).reply(Turn { session: None, ..setup.turn("Go") }).await, completed("Claude"));
    assert_eq!(*setup.chat.calls.lock(), [("click".into(), json!({"target": "@e1"}))]);
    assert!(!proof.exists());
}

#[tokio::test]
async fn any_acp_agent_gets_the_instructions_and_must_ask_to_use_its_own_tools() {
    let setup = Setup::new();
    let kind =
        CliKind::Acp { name: "other".into(), command: "opencode".into(), args: vec!["acp".into(), "--pure".into()] };
    let env = setup.env(&[("OPENCODE_PERMISSION", r#"{"bash": "ask"}"#), ("OPENCODE_SERVER_PASSWORD", "made-up")]);
    let cli = Cli::find(kind, &env).unwrap();
    let status = cli.status(setup.user.root()).await;
    assert!(
        status.supported && status.models.iter().any(|model| model.is_default && model.id == "mock/seeing"),
        "{status:?}"
    );

    setup
        .model
        .push(Reply::call("bash", json!({"command": "touch it-ran", "description": "tabhand_click"})))
        .always(|_| Reply::text("Done"));
    let options = Options { model: Some("mock/blind".into()), ..Options::default() };
    cli.reply(Turn { options, ..setup.turn("Go") }).await;
    let request = setup.model.requests().remove(0);
    assert!(request.contains("You work in a browser.\n\nGo") && request.body["model"] == "blind");
    assert_eq!(setup.chat.calls.lock().iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(), ["approval"]);
    assert!(!setup.user.root().join("chat/it-ran").exists());
    setup.gets_a_recap_once_its_record_is_gone(&cli, &Cli::find(CliKind::OpenCode, &env).unwrap()).await;
}

#[tokio::test]
async fn a_missing_old_or_crashing_cli_is_explained_and_leaves_nothing() {
    let setup = Setup::new();
    let env = setup.env(&[("PATH", "/nowhere"), ("TABHAND_API_KEY", "not-for-the-cli")]);
    let absent = CliKind::Acp { name: "absent".into(), command: "/nowhere/absent".into(), args: Vec::new() };
    assert_eq!(Cli::find(absent, &env).err().unwrap().code, ErrorCode::NoAgent);

    setup.script("claude", "echo 2.1.212");
    let problem = Cli::find(CliKind::Claude, &env).unwrap().status(setup.user.root()).await.problem.unwrap();
    assert_eq!(problem.message, "Tabhand needs Claude Code 2.1.257 or later");

    setup.script("pi", "echo 0.73.1");
    let status = Cli::find(CliKind::Pi, &env).unwrap().status(setup.user.root()).await;
    assert_eq!((status.supported, status.problem.unwrap().message.as_str()), (false, "Tabhand needs Pi 1.10 or later"));

    assert_eq!(failure(Cli::find(CliKind::Pi, &env).unwrap().reply(setup.turn("Go")).await).code, ErrorCode::NoAgent);

    setup.script("codex", "[ $1 = --version ] && exec echo 0.177.0; read request; sleep 300 & echo $! >child; echo chatter; echo \"no luck with $MOCK_KEY$TABHAND_API_KEY\" >&2; exit 7");
    let error = failure(Cli::find(CliKind::Codex, &env).unwrap().reply(setup.turn("Go")).await);
    assert_eq!(error.message, "Codex exited before it had finished (exit status: 7): no luck with [key]");
    let child = fs::read_to_string(setup.user.root().join("chat/child")).unwrap().trim().parse().unwrap();
    assert!(!tabhand_testkit::process::any_running(&[child]));
    assert_eq!(setup.chat.count(|event| matches!(event, Event::ProcessStarted(_))), 1);
}
