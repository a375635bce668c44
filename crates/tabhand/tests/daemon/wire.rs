//! The socket, as a client of one's own would use it.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;

use serde_json::{Value, json};
use tabhand_protocol::daemon::{Hello, Role};
use tabhand_protocol::{MAX_REQUEST_BYTES, Peer};
use tabhand_testkit::{Home, PATIENCE, Site};

pub struct Wire(BufReader<UnixStream>);

impl Wire {
    pub fn connect(home: &Home) -> Self {
        home.ok(&["daemon", "start"]);
        let stream = UnixStream::connect(home.state().join("daemon.sock")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn greeted(home: &Home, role: Role) -> Self {
        let mut wire = Self::connect(home);
        let welcome = wire.call("daemon.hello", json!(Hello::new(role, None)));
        assert_eq!(welcome["result"]["compatibility"], "same");
        wire
    }

    fn send_line(&mut self, line: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn send(&mut self, id: u64, method: &str, params: Value) {
        self.send_line(json!({"id": id, "method": method, "params": params}).to_string());
    }

    fn frame(&mut self) -> Value {
        serde_json::from_str(&self.0.by_ref().lines().next().expect("the daemon hung up").unwrap()).unwrap()
    }

    fn news(&mut self) -> Value {
        std::iter::repeat_with(|| self.frame()).find(|frame| frame["event"]["type"] != "heartbeat").unwrap()
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(1, method, params);
        self.news()
    }

    pub fn call_within(&mut self, timeout_ms: u64, method: &str, params: Value) -> Value {
        let context = json!({"timeout_ms": timeout_ms});
        self.send_line(json!({"id": 1, "method": method, "params": params, "context": context}).to_string());
        self.news()
    }
}

#[test]
fn the_257th_request_in_flight_is_refused() {
    let home = Home::new();
    let mut wire = Wire::greeted(&home, Role::Owner);
    (1..=257).for_each(|id| wire.send(id, "chat.watch", json!({})));
    let refusal = wire.news();
    assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&json!(257), &json!("limit_exceeded")));
}

#[test]
fn each_bad_frame_gets_one_error_and_the_connection_lives_on() {
    let home = Home::new();
    let mut wire = Wire::greeted(&home, Role::Owner);
    let oversized = vec![b'x'; MAX_REQUEST_BYTES + 1];
    let cases: [(&[u8], Value, &str); 8] = [
        (b"not json", Value::Null, "bad_frame"),
        (b"\xff\xfe", Value::Null, "bad_frame"),
        (br#"{"id":7,"method":"daemon.status","result":1}"#, json!(7), "bad_frame"),
        (br#"{"id":7,"result":null}"#, Value::Null, "bad_frame"),
        (br#"{"id":7,"method":"page.nothing"}"#, json!(7), "unknown_method"),
        (br#"{"id":7,"method":"page.click","params":{"targt":"a"}}"#, json!(7), "invalid_params"),
        (br#"{"id":7,"method":"page.back","context":{"timeout_ms":18446744073709551615}}"#, json!(7), "no_page"),
        (&oversized, Value::Null, "frame_too_large"),
    ];
    for (line, id, code) in cases {
        wire.send_line(line);
        let answer = wire.news();
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&id, &json!(code)), "{answer}");
        assert_ne!(answer["error"]["hint"], "");
        assert_eq!(code == "frame_too_large", answer["error"]["message"] == "a request may be at most 32 MiB");
        assert!(wire.call("daemon.status", Value::Null)["result"]["daemon"].is_object());
    }
}

#[test]
fn nothing_is_served_before_a_good_hello() {
    let home = Home::new();
    let mut wire = Wire::connect(&home);
    assert_eq!(wire.call("daemon.stop", json!({}))["error"]["code"], "bad_frame");
    let guessed = json!({"client": Peer::current(), "token": "made-up"});
    assert_eq!(wire.call("daemon.hello", guessed)["error"]["code"], "forbidden");
    assert_eq!(wire.call("page.snapshot", json!({}))["error"]["code"], "bad_frame");
}

#[test]
fn an_mcp_connection_has_no_control_and_cannot_become_the_owner() {
    let home = Home::new();
    let mut wire = Wire::greeted(&home, Role::Mcp);
    for method in ["daemon.stop", "daemon.status", "daemon.subscribe", "browsers.list"] {
        assert_eq!(wire.call(method, json!({}))["error"]["code"], "forbidden", "{method}");
    }
    assert_eq!(wire.call("daemon.hello", json!(Hello::new(Role::Owner, None)))["error"]["code"], "forbidden");
}

#[test]
fn a_quiet_connection_gets_heartbeats() {
    let home = Home::new();
    assert_eq!(Wire::greeted(&home, Role::Owner).frame(), json!({"event": {"type": "heartbeat"}}));
}

#[test]
fn calls_run_in_the_order_sent_and_one_can_be_cancelled() {
    let (home, site) = (Home::new(), Site::start());
    let (mut wire, mut watcher) = (Wire::greeted(&home, Role::Owner), Wire::greeted(&home, Role::Owner));
    watcher.call("daemon.subscribe", json!({}));
    wire.send(1, "page.open", json!({"url": site.page("/", "Hello")}));
    wire.send(2, "page.wait", json!({"text": "never"}));
    (3..10).for_each(|id| wire.send(id, "page.eval", json!({"script": format!("mark('order', {id})")})));
    assert!(wire.news()["result"].is_object());
    assert_eq!(site.marks("order"), Vec::<Value>::new());

    wire.send(10, "daemon.cancel", json!({"id": 2}));
    let answers: Vec<_> = (2..=10).map(|_| wire.news()).collect();
    let failures: Vec<_> =
        answers.iter().filter_map(|answer| Some((&answer["id"], &answer.get("error")?["code"]))).collect();
    assert_eq!(failures, [(&json!(2), &json!("cancelled"))]);
    assert_eq!(site.marks("order"), (3..10).map(Value::from).collect::<Vec<_>>());

    assert_eq!(wire.call("daemon.stop", json!({"if_idle": true}))["error"]["code"], "conflict");
    home.ok(&["close"]);
    home.ok(&["daemon", "stop"]);
    let news: Vec<_> = (0..3).map(|_| watcher.news()["event"]["type"].take()).collect();
    assert_eq!(news, ["session_opened", "session_closed", "shutting_down"]);
}
