//! The least of an MCP client.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use tabhand_testkit::Home;

pub struct Mcp {
    server: Child,
    answers: BufReader<ChildStdout>,
    last_id: u32,
    roots: Vec<Value>,
}

impl Mcp {
    pub fn start(home: &Home, options: &[&str]) -> Self {
        Self::start_in(home, home.path(), options)
    }

    pub fn start_in(home: &Home, folder: &Path, options: &[&str]) -> Self {
        let mut command = home.command(&[&["mcp"], options].concat());
        command.current_dir(folder);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client =
            Self { answers: BufReader::new(server.stdout.take().unwrap()), server, last_id: 0, roots: Vec::new() };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {"roots": {"listChanged": true}}, "clientInfo": {"name": "test", "version": "1"}});
        client.request("initialize", &hello);
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> String {
        let answer = self.request("tools/call", &json!({"name": tool, "arguments": arguments}));
        answer["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned()
    }

    pub fn set_root(&mut self, folder: &Path) {
        self.roots = vec![json!({"uri": url::Url::from_file_path(folder).unwrap().as_str()})];
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}));
        self.request("ping", &json!({}));
    }

    fn request(&mut self, method: &str, params: &Value) -> Value {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        loop {
            let mut line = String::new();
            self.answers.read_line(&mut line).unwrap();
            let message: Value = serde_json::from_str(&line).unwrap();
            if message["method"] != "roots/list" {
                return message;
            }
            self.send(&json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": self.roots}}));
        }
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().ok();
    }
}
