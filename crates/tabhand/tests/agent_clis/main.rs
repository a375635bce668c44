//! Each real agent CLI, through the real binary and Chromium. Only the model is scripted.
#![cfg(unix)]

use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use serde_json::{Value, json};
use tabhand_testkit::agent_cli::{CODEX_MODEL, User};
use tabhand_testkit::model::{Model, Reply, Request};
use tabhand_testkit::process::{self, Signal};
use tabhand_testkit::{Home, PATIENCE, Site, wait_for, wait_until};

const TASK: &str = "Order a quokka lamp";
const SHOP: &str = r#"<title>Shop</title><label>Name <input id="who"></label>
    <button onclick="mark('ordered', who.value)">Order</button>"#;
/// What Codex offers whatever it is told. None of them reaches a file or the network.
const CODEX_KEEPS: [&str; 4] = ["exec", "wait", "request_user_input_async", "send_message_to_user_async"];

struct Scene {
    agent: &'static str,
    // First, so that its daemon stops before the CLI's home is removed.
    home: Home,
    user: User,
    model: Model,
    site: Site,
    _running: mpsc::Sender<()>,
}

impl Scene {
    fn new(agent: &'static str) -> Self {
        let model = Model::start();
        let user = User::new(&model);
        let home = user.env().into_iter().fold(Home::new(), |home, (name, value)| match name.as_str() {
            // The rest of the path leads to Chromium.
            "PATH" => home.with_env(&name, format!("{value}:{}", std::env::var("PATH").unwrap())),
            _ => home.with_env(&name, value),
        });
        // A reply has no deadline, so a CLI that hangs would hang the test instead of failing it.
        let ((running, ended), mut stop) = (mpsc::channel(), home.command(&["daemon", "stop"]));
        thread::spawn(move || {
            (ended.recv_timeout(4 * PATIENCE) == Err(RecvTimeoutError::Timeout)).then(|| stop.output())
        });
        Self { agent, home, user, model, site: Site::start(), _running: running }
    }

    fn chat(&self, id: &str) -> Value {
        self.home.data(&["chat", "show", id, "--limit", "1"])["conversation"].take()
    }

    fn processes(&self, id: &str) -> Vec<u32> {
        let cli = self.chat(id)["processes"][0]["pid"].as_u64().unwrap() as u32;
        [process::descendants(cli), vec![cli]].concat()
    }

    fn last_request(&self) -> Request {
        let request = self.model.requests().pop().unwrap();
        let mut tools = request.tools();
        tools.retain(|tool| !tool.strip_prefix("functions.").is_some_and(|name| CODEX_KEEPS.contains(&name)));
        let is_ours = |tool: &String| match self.agent {
            // Pi has a `read` of its own, for any file.
            "pi" if tool == "read" => {
                request.contains("Read a PDF") && !request.contains("Read the contents of a file")
            }
            "pi" => !["bash", "write", "edit"].contains(&tool.as_str()),
            _ => tool.contains("tabhand"),
        };
        assert!(tools.iter().all(is_ours), "{tools:?}");
        request
    }

    fn completes_a_task_with_approvals(&self) -> String {
        let click = |seen: &Request| Reply::call("click", json!({"target": seen.find_ref("Order")}));
        self.model.push(Reply::call("open", json!({"url": self.site.page("/shop", SHOP)})));
        self.model.push_with(|seen| Reply::call("fill", json!({"target": seen.find_ref("textbox"), "text": "Ada"})));
        self.model
            .push_with(click)
            .push_with(click)
            .push(Reply::call("screenshot", json!({})))
            .push(Reply::text("Ordered."));
        image::RgbImage::new(64, 64).save(self.home.path().join("lamp.png")).unwrap();

        let arguments = ["--json", "run", TASK, "--agent", self.agent, "--permission", "ask", "--image", "lamp.png"];
        let run = self.home.run_with_stdin(&arguments, "y\ny\nn\ny\n");

        let data = run.json()["data"].take();
        assert_eq!((run.code, &data["state"], &data["answer"]), (0, &json!("completed"), &json!("Ordered.")), "{run}");
        assert_eq!(self.site.marks("ordered"), ["Ada"]);
        let request = self.last_request();
        let results = request.results();
        assert!(results[0].contains("<untrusted-") && results[2].contains("declined"), "{results:?}");
        assert_eq!(request.images(), 2);
        assert!(self.agent != "codex" || request.body["model"] == CODEX_MODEL);
        data["conversation"].as_str().unwrap().to_owned()
    }

    fn stops_while_a_call_waits(&self, id: &str) {
        self.model.push(Reply::call("click", json!({"target": "button"})));
        self.home.ok(&["chat", "send", id, "Order a second one"]);
        wait_for("the question", || self.chat(id)["request"]["approvals"].get(0).cloned());
        let processes = self.processes(id);
        let pids = processes.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let arguments = Command::new("ps").args(["-ww", "-o", "args=", "-p", &pids]).output().unwrap().stdout;
        let is_token = |word: &str| word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        assert!(!String::from_utf8_lossy(&arguments).split(|c: char| !c.is_alphanumeric()).any(is_token));

        assert_eq!(self.home.data(&["chat", "stop", id])["state"], "stopped");
        assert!(!process::any_running(&processes));
        assert_eq!(self.site.marks("ordered").len(), 1);
    }

    /// The CLI remembers the task by itself, and the session still has its page.
    fn resumes(&self, id: &str) {
        self.model.push(Reply::call("snapshot", json!({}))).push(Reply::text("Still here."));
        assert_eq!(self.home.data(&["run", "--continue", id, "Where are we?"])["answer"], "Still here.");
        let request = self.last_request();
        assert!(
            request.contains(TASK)
                && request.results()[2].contains("declined")
                && request.last_result().contains("Ada")
        );
    }

    fn holds_back_what_follows_a_failure(&self, id: &str) {
        let fill_and_order = |target: &str| {
            Reply::call("fill", json!({"target": target, "text": "Bob"})).and_call("click", json!({"target": "button"}))
        };
        self.model.push(fill_and_order("#nobody")).push(fill_and_order("#nobody"));
        self.model.push(fill_and_order("#who")).push(Reply::text("Ordered."));
        self.home.ok(&["run", "--continue", id, "One for Bob", "--permission", "full"]);
        let results = self.last_request().results();
        assert_eq!(results.iter().filter(|result| result.contains("not run")).count(), 2, "{results:?}");
        assert_eq!(self.site.marks("ordered"), ["Ada", "Bob"]);
    }

    fn dies_with_the_daemon(&self, id: &str) {
        let asked = self.model.requests().len();
        self.model.push(Reply::text("Thinking").stall());
        self.home.ok(&["run", "--detach", "--continue", id, "Think it over"]);
        self.model.wait_for_requests(asked + 1);
        let processes = self.processes(id);

        process::signal(self.home.daemon_pid().unwrap(), Signal::KILL);
        wait_until("the agent's processes to end", || !process::any_running(&processes));
        assert_eq!(self.chat(id)["state"], "unknown");
    }

    fn is_deleted(&self, id: &str) {
        assert_ne!(self.user.files_holding(TASK).len(), 0);
        let remaining = self.home.data(&["chat", "delete", id])["remaining"].take();
        let mut left = self.user.files_holding(TASK);
        if self.agent == "codex" {
            assert!(remaining[0].as_str().unwrap().contains("SQLite") && remaining[1].is_null(), "{remaining}");
            left.retain(|file| !file.to_string_lossy().contains(".sqlite"));
        } else {
            assert_eq!(remaining, json!([]));
        }
        assert!(left.is_empty(), "{left:?}");
    }
}

fn whole_life_of_a_conversation(agent: &'static str) {
    let scene = Scene::new(agent);
    let id = scene.completes_a_task_with_approvals();
    scene.stops_while_a_call_waits(&id);
    scene.resumes(&id);
    scene.holds_back_what_follows_a_failure(&id);
    scene.dies_with_the_daemon(&id);
    scene.is_deleted(&id);
}

#[test]
fn codex() {
    whole_life_of_a_conversation("codex");
}

#[test]
fn claude_code() {
    whole_life_of_a_conversation("claude");
}

#[test]
fn opencode() {
    whole_life_of_a_conversation("opencode");
}

#[test]
fn pi() {
    whole_life_of_a_conversation("pi");
}

#[test]
fn all_four_are_listed_and_with_nothing_configured_the_first_is_used() {
    let scene = Scene::new("codex");
    let empty_ollama = Model::start();
    empty_ollama.list(json!({"data": []}));
    let home = scene.home.with_env("OLLAMA_HOST", empty_ollama.url());
    let listed = home.data(&["agents"])["agents"].take();
    for id in ["codex", "claude", "opencode", "pi"] {
        let agent = listed.as_array().unwrap().iter().find(|agent| agent["id"] == id).unwrap();
        assert!(agent["supported"] == true && agent["logged_in"] == true && agent["models"][0].is_object(), "{agent}");
    }
    assert!(scene.model.requests().is_empty());

    scene.model.push(Reply::text("Hello."));
    assert_eq!(home.data(&["run", "Say hello"])["answer"], "Hello.");
    assert_eq!(scene.model.requests()[0].body["model"], CODEX_MODEL);
}

/// Codex's settings name the variable that holds its key, and the daemon that starts the run does not have it.
#[test]
fn a_scheduled_cli_finds_its_key_after_a_restart() {
    let scene = Scene::new("codex");
    let added = scene.home.data(&["schedule", "add", "--every", "300d", "--agent", "codex", TASK]);
    scene.home.ok(&["daemon", "stop"]);
    let home = scene.home.with_env("MOCK_KEY", "");
    scene.model.push(Reply::text("Ordered."));
    assert_eq!(home.data(&["schedule", "run-now", added["id"].as_str().unwrap()])["answer"], "Ordered.");
    let key = scene.user.env().into_iter().find(|(name, _)| name == "MOCK_KEY").unwrap().1;
    assert_eq!(scene.model.requests()[0].header("authorization"), Some(format!("Bearer {key}").as_str()));
    let stored = std::fs::read_dir(home.state().join("schedules")).unwrap().next().unwrap().unwrap().path();
    assert!(!std::fs::read_to_string(stored).unwrap().contains(&key));
}

/// OpenCode's calls reach the gate by themselves, so its budget rests on its asking before each.
#[test]
fn the_step_budget_holds_an_agent_that_calls_through_mcp() {
    let scene = Scene::new("opencode");
    let url = scene.site.page("/shop", SHOP);
    scene.model.always(move |_| Reply::call("open", json!({"url": url})));
    let run = scene.home.run(&["run", TASK, "--agent", "opencode", "--max-steps", "2"]);
    assert!(run.code == 1 && run.stderr.contains("all 2 of its steps"), "{run}");
    assert_eq!(scene.site.visits("/shop").len(), 2);
}

#[test]
fn the_skill_rules_hold_an_agent_that_calls_with_a_token() {
    let scene = Scene::new("opencode");
    let create = |changes: Value| {
        let mut call =
            json!({"action": "create", "name": "mine", "description": "d", "template": "Go.", "tools": ["open"]});
        call.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        call
    };
    let calls = [
        (json!({"action": "delete", "name": "auto_group_tabs"}), "is built in"),
        (create(json!({"id": "chosen"})), "no argument id"),
        (create(json!({"tools": ["*"]})), "is not a tool's name"),
        (create(json!({"tools": ["click"]})), "click is not among"),
        (create(json!({"tools": ["skill"]})), "may not manage"),
        (create(json!({"template": "a".repeat(8193)})), "the limit is 8 KB"),
        (create(json!({"parameters": json!({"type": "object", "title": "a".repeat(2048)}).to_string()})), "is 2 KB"),
        (create(json!({})), "created the skill /mine"),
    ];
    calls.iter().for_each(|(call, _)| _ = scene.model.push(Reply::call("skill", call.clone())));
    scene.model.push(Reply::text("Saved."));
    scene.home.ok(&["run", "Save a skill", "--agent", "opencode", "--tools", "open,skill"]);
    let results = scene.last_request().results();
    assert!(results.len() == 8 && results.iter().zip(&calls).all(|(it, (_, words))| it.contains(words)), "{results:?}");
    assert_eq!(scene.home.data(&["skill", "show", "mine"])["skill"]["author"], "agent");

    scene.model.push(Reply::text("Done."));
    scene.home.ok(&["run", "/mine", "--agent", "opencode", "--tools", "open,click,skill"]);
    assert_eq!(scene.last_request().tools(), ["tabhand_open"]);
}

#[test]
fn an_added_acp_agent_gets_the_tools_and_says_what_it_cannot_delete() {
    let scene = Scene::new("other");
    let home = scene.home.with_env("OPENCODE_SERVER_PASSWORD", "made-up");
    assert!(home.ok(&["agents", "add", "other", "--", "opencode", "acp", "--pure"]).contains("keeps its own tools"));
    scene.model.push(Reply::call("open", json!({"url": scene.site.page("/shop", SHOP)}))).push(Reply::text("Seen."));
    assert_eq!(home.data(&["run", TASK, "--agent", "other"])["answer"], "Seen.");
    assert!(scene.model.requests()[1].last_result().contains("Order"));
    assert!(home.ok(&["chat", "delete", "last"]).contains("no way to delete"));
}
