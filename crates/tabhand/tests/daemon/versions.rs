//! A command that meets a daemon of another version, played by the test.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;
use std::{fs, thread};

use serde_json::{Value, json};
use tabhand_protocol::{Error, ErrorCode};
use tabhand_testkit::Home;

use crate::wire::Wire;

/// Serves one connection, and returns the methods that it was asked.
fn other_daemon(home: &Home, version: &'static str, idle: bool) -> thread::JoinHandle<Vec<String>> {
    let socket = home.state().join("daemon.sock");
    fs::create_dir_all(home.state()).unwrap();
    let listener = UnixListener::bind(&socket).unwrap();
    thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        fs::remove_file(socket).unwrap();
        let mut asked = Vec::new();
        for line in BufReader::new(&stream).lines() {
            let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
            let method = request["method"].as_str().unwrap();
            let (field, value) = match method {
                "daemon.hello" => (
                    "result",
                    json!({"daemon": {"version": version, "minimum": version.min("0.1.0")}, "compatibility": "skew", "pid": 1}),
                ),
                "daemon.stop" if idle => ("result", Value::Null),
                "daemon.stop" => ("error", json!(Error::new(ErrorCode::Conflict, "busy"))),
                _ => ("result", json!({"kind": "closed", "was_open": true})),
            };
            writeln!(&stream, "{}", json!({"id": request["id"], field: value})).unwrap();
            asked.push(method.to_owned());
            if method == "daemon.stop" && idle {
                break;
            }
        }
        asked
    })
}

#[test]
fn an_idle_older_daemon_is_replaced() {
    let home = Home::new();
    let old = other_daemon(&home, "0.0.1", true);
    assert_eq!(home.data(&["daemon", "start"])["daemon"]["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(old.join().unwrap(), ["daemon.hello", "daemon.stop"]);
}

#[test]
fn a_busy_daemon_that_is_too_old_or_one_too_new_is_named_and_left_alone() {
    for (version, asked) in [("0.0.1", &["daemon.hello", "daemon.stop"][..]), ("99.0.0", &["daemon.hello"])] {
        let home = Home::new();
        let other = other_daemon(&home, version, false);
        let refusal = home.error(&["close"]);
        assert!(
            refusal.exit == 5 && refusal.message.contains(version) && refusal.hint.contains("daemon stop"),
            "{refusal:?}"
        );
        assert_eq!(other.join().unwrap(), asked);
    }
}

#[test]
fn skew_is_allowed_with_a_warning() {
    let home = Home::new();
    other_daemon(&home, "0.999.0", true);
    let run = home.run(&["close"]);
    assert!(
        run.stdout == "closed the session\n" && run.stderr.starts_with("warning: the daemon is version 0.999.0"),
        "{run}"
    );
}

#[test]
fn a_rejected_client_can_only_look_and_stop() {
    let home = Home::new();
    let mut wire = Wire::connect(&home);
    let welcome = wire.call("daemon.hello", json!({"client": {"version": "99.0.0", "minimum": "99.0.0"}}));
    assert_eq!(welcome["result"]["compatibility"], "reject");
    assert_eq!(wire.call("page.snapshot", json!({}))["error"]["code"], "version_mismatch");
    assert!(wire.call("daemon.status", json!({}))["result"]["daemon"].is_object());
    assert_eq!(wire.call("daemon.stop", json!({"if_idle": true})), json!({"id": 1, "result": null}));
}
