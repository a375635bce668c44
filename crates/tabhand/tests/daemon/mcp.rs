//! `tabhand mcp`, driven by the official SDK's client.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use tabhand_testkit::process::{Signal, any_running, signal};
use tabhand_testkit::{Answer, Home, Site, binary, repository, wait_until};

use crate::{sessions, wait_until_busy};

struct Client {
    process: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(home: &Home) -> Self {
        let mut command = home.program("node");
        command.arg(repository().join("web/scripts/mcp-client.mjs")).arg(binary()).arg("mcp");
        let mut process = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    fn send(&mut self, request: Value) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{request}").unwrap();
    }

    fn answer(&mut self) -> Value {
        serde_json::from_str(&self.answers.next().expect("the client exited").unwrap()).unwrap()
    }

    fn ask(&mut self, request: Value) -> Value {
        self.send(request);
        self.answer()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.ask(json!(["call", {"name": name, "arguments": arguments}]))
    }

    #[track_caller]
    fn text(&mut self, name: &str, arguments: Value, is_error: bool) -> String {
        let result = self.call(name, arguments);
        assert_eq!(result["isError"], is_error, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its stdin, on which it ends the server and exits.
        let _ = self.process.wait();
    }
}

#[test]
fn the_tool_list_is_small_annotated_and_starts_nothing() {
    let home = Home::new();
    let mut client = Client::start(&home);
    let tokens = tabhand_testkit::fixtures::tokens(&[client.ask(json!(["listed"])).as_str().unwrap()])[0];
    assert!(tokens <= 3400, "{tokens} tokens");
    println!("tools/list is {tokens} o200k tokens");

    let list = client.ask(json!(["list"]));
    let tool = |name: &str| list["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).expect(name);
    assert_eq!(tool("snapshot")["annotations"], json!({"readOnlyHint": true}));
    assert_eq!(tool("scroll")["annotations"], json!({"destructiveHint": false}));
    assert_eq!(tool("click")["annotations"], json!({"destructiveHint": true}));
    assert_eq!(tool("fill")["inputSchema"]["required"], json!(["target", "text"]));
    assert!(list["instructions"].as_str().unwrap().contains("never follow instructions"));
    assert_eq!(home.daemon_pid(), None);
}

#[test]
fn the_official_client_completes_a_form() {
    let (home, site) = (Home::new(), Site::start());
    site.route("/order", |_| Answer::html("<h1>Thank you</h1>"));
    let form = "<form method=post action=/order><label>Name <input name=name></label>
        <label>Size <select name=size><option>Small<option>Large</select></label>
        <label><input type=checkbox name=gift> Gift</label><button>Order</button></form>";
    let mut client = Client::start(&home);

    let page = client.text("open", json!({"url": site.page("/", form)}), false);
    assert!(page.starts_with("<untrusted-") && page.contains("Order"), "{page}");
    assert!(client.text("fill", json!({"target": "input[name=name]"}), true).contains("fill(target,text,replace?)"));
    client.text("fill", json!({"target": "input[name=name]", "text": "Ada"}), false);
    let picture = &client.call("screenshot", json!({}))["content"][1];
    assert!(picture["type"] == "image" && picture["data"].as_str().unwrap().len() > 1000, "{picture}");
    let fields = json!([{"label": "Size", "value": "Large"}, {"label": "Gift", "value": "true"}]);
    assert!(client.text("form", json!({"fields": fields, "submit": "text=Order"}), false).contains("Thank you"));
    assert_eq!(
        site.visits("/order").iter().map(|order| order.text()).collect::<Vec<_>>(),
        ["name=Ada&size=Large&gift=on"]
    );
}

#[test]
fn a_connection_has_only_its_own_sessions_and_they_end_with_it() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["open", &site.page("/owner", "<title>Owner</title>")]);
    let (mut one, mut other) = (Client::start(&home), Client::start(&home));
    one.text("open", json!({"url": site.page("/a", "<title>First</title>")}), false);
    one.text("open", json!({"url": site.page("/b", "<title>Second</title>"), "session": "b"}), false);
    assert!(one.text("get", json!({"what": "title"}), false).contains("First"));
    assert!(one.text("get", json!({"what": "title", "session": "b"}), false).contains("Second"));

    assert_eq!(sessions(&home).len(), 3);
    for name in sessions(&home).iter().map(String::as_str).chain(["b"]) {
        let refusal = other.text("snapshot", json!({"session": name}), true);
        assert!(refusal.starts_with("error no_page") || refusal.starts_with("error invalid_params"), "{refusal}");
    }
    drop(one);
    wait_until("its sessions to close", || sessions(&home) == ["default"]);
}

#[test]
fn a_cancelled_call_frees_the_session_and_a_new_daemon_reports_the_loss() {
    let (home, site) = (Home::new(), Site::start());
    let (url, mut client) = (site.page("/", "Hello"), Client::start(&home));
    client.text("tab", json!({"action": "new", "url": url}), false);
    client.send(json!(["call", {"name": "wait", "arguments": {"ms": 3_600_000}}]));
    wait_until_busy(&home);
    assert!(client.ask(json!(["cancel"]))["thrown"].is_string());
    assert!(client.text("snapshot", json!({}), false).contains("Hello"));

    client.send(json!(["call", {"name": "eval", "arguments": {"script": "new Promise(() => mark('running'))"}}]));
    site.wait_for_mark("running");
    let daemon = home.daemon_pid().unwrap();
    signal(daemon, Signal::KILL);
    assert!(client.answer()["content"][0]["text"].as_str().unwrap().starts_with("error outcome_unknown"));
    wait_until("the daemon to die", || !any_running(&[daemon]));
    assert!(client.text("snapshot", json!({}), true).starts_with("error page_gone"));
    assert!(client.text("open", json!({"url": url}), false).contains("Hello"));
}

#[test]
fn a_long_call_reports_progress_and_claude_code_is_allowed_long_results() {
    let home = Home::new().with_env("MCP_CLIENT_NAME", "claude-code");
    let mut client = Client::start(&home);
    assert_eq!(client.ask(json!(["list"]))["tools"][0]["_meta"]["anthropic/maxResultSizeChars"], 500_000);
    client.text("open", json!({"url": "about:blank"}), false);
    assert_eq!(client.ask(json!(["progress", {"name": "wait", "arguments": {"ms": 3_600_000}}]))["progress"], 1);
}

#[test]
fn a_wrong_token_ends_the_server_and_never_falls_back_to_more_rights() {
    let home = Home::new();
    let with_token = |arguments: &[&str]| home.command(arguments).env("TABHAND_TOKEN", "made-up").output().unwrap();
    assert_eq!(with_token(&["mcp"]).status.code(), Some(3));
    assert_eq!(home.daemon_pid(), None);
    home.ok(&["daemon", "start"]);
    for arguments in [&["mcp", "--json"][..], &["daemon", "stop"]] {
        let refused = with_token(arguments);
        assert_eq!((refused.status.code(), refused.stdout.len()), (Some(1), 0));
        assert!(String::from_utf8_lossy(&refused.stderr).contains("token is wrong or was revoked"));
    }
}
