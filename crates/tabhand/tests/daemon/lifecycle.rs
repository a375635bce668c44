use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use tabhand_testkit::process::{Signal, any_running, descendants, signal};
use tabhand_testkit::{Home, Run, Site, binary, wait_until};

#[test]
fn status_logs_and_stop_start_nothing() {
    let home = Home::new();
    assert_eq!(home.data(&["status"]), json!({"daemon": null, "sessions": []}));
    assert_eq!(home.ok(&["logs"]), "there is no log yet");
    assert_eq!(home.data(&["daemon", "stop"]), json!({"stopped": false}));
    assert!(!home.state().exists());
}

#[test]
fn ten_racing_commands_start_one_daemon() {
    let home = Home::new();
    let racers: Vec<_> = (0..10).map(|_| home.spawn(&["daemon", "start", "--json"])).collect();
    let pids: Vec<_> =
        racers.into_iter().map(|racer| Run::finish(racer).json()["data"]["daemon"]["pid"].take()).collect();
    assert_eq!(pids, vec![json!(home.daemon_pid().unwrap()); 10]);
    assert_eq!(home.ok(&["logs"]).matches("started").count(), 1);
    assert_eq!(home.error(&["daemon", "run"]).code, "conflict");
}

#[test]
fn it_is_private_discoverable_and_gone_when_stop_returns() {
    let home = Home::new();
    let daemon = home.data(&["daemon", "start"])["daemon"].take();
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(home.state().join("daemon.json")).unwrap()).unwrap(), daemon);
    for name in ["", "daemon.sock", "daemon.json", "logs"] {
        assert_eq!(fs::metadata(home.state().join(name)).unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
    assert_eq!(home.data(&["daemon", "stop"]), json!({"stopped": true}));
    assert!(!home.state().join("daemon.sock").exists() && !home.state().join("daemon.json").exists());
    assert_eq!(home.daemon_pid(), None);
    assert_eq!(home.data(&["logs", "-n", "1"])["lines"].as_array().unwrap().len(), 1);
    assert!(home.ok(&["logs", "-n", "1"]).contains("stopping"));
}

#[test]
fn it_keeps_neither_the_session_nor_the_pipes_of_its_starter() {
    let home = Home::new();
    // This returns only when every holder of the pipe has closed it.
    let shell = home.program("sh").args(["-c", "\"$0\" daemon start 3>&1 4>&2"]).arg(binary()).spawn().unwrap();
    assert_eq!(Run::finish(shell).code, 0);
    let daemon = rustix::process::Pid::from_raw(home.daemon_pid().unwrap() as i32);
    assert_eq!(rustix::process::getsid(daemon).ok(), daemon);
}

#[test]
fn a_long_home_path_works() {
    let home = Home::new();
    let long = home.path().join("a long folder name, with 日本語 ".repeat(4)).join("x".repeat(120));
    let (home, site) = (home.with_env("TABHAND_HOME", &long), Site::start());
    assert!(home.ok(&["open", &site.page("/", "<h1>Far away</h1>")]).contains("Far away"));
    assert!(long.join("daemon.sock").exists());
}

#[test]
fn the_leftovers_of_a_killed_daemon_do_not_block_the_next() {
    let home = Home::new();
    home.ok(&["daemon", "start"]);
    let first = home.daemon_pid().unwrap();
    signal(first, Signal::KILL);
    wait_until("the daemon to die", || !any_running(&[first]));
    assert_eq!(home.daemon_pid(), None);
    assert_ne!(home.data(&["daemon", "start"])["daemon"]["pid"], first);
}

#[test]
fn an_idle_session_expires_and_then_the_daemon_exits() {
    let (home, site) = (Home::new().with_env("TABHAND_IDLE_SECONDS", "3"), Site::start());
    home.ok(&["open", &site.page("/", "Hello")]);
    let daemon = home.daemon_pid().unwrap();
    let processes = [descendants(daemon), vec![daemon]].concat();
    wait_until("the daemon and its browser to exit", || !any_running(&processes));
    let gone = home.error(&["snapshot"]);
    assert_eq!((gone.code.as_str(), gone.message.contains("after 3s without a call")), ("page_gone", true), "{gone:?}");
}

#[test]
fn old_logs_are_removed() {
    let home = Home::new();
    fs::create_dir_all(home.state().join("logs")).unwrap();
    for day in 10..20 {
        fs::write(home.state().join(format!("logs/daemon.2020-01-{day}.log")), "old\n").unwrap();
    }
    home.ok(&["daemon", "start"]);
    assert_eq!(home.data(&["logs"])["files"].as_array().unwrap().len(), 7);
}

#[test]
fn a_home_that_cannot_be_made_is_named() {
    let home = Home::new();
    fs::write(home.path().join("file"), "").unwrap();
    let state = home.path().join("file/state");
    let failure = home.with_env("TABHAND_HOME", &state).error(&["daemon", "start"]);
    assert!(failure.message.contains(state.to_str().unwrap()) && failure.hint.contains("TABHAND_HOME"), "{failure:?}");
}

#[test]
fn a_sandboxed_agent_uses_the_daemon_outside_and_starts_none() {
    let (outside, site) = (Home::new(), Site::start());
    let sandbox = Home::new().with_env("TABHAND_NO_AUTOSTART", "1");
    let url = site.page("/", "<h1>Shared</h1>");
    let refusal = sandbox.error(&["open", &url]);
    assert_eq!((refusal.exit, refusal.code.as_str()), (3, "daemon_unavailable"));
    assert!(refusal.hint.contains("tabhand daemon start") && !sandbox.state().exists());

    // Only the socket is shared.
    outside.ok(&["daemon", "start"]);
    fs::create_dir(sandbox.state()).unwrap();
    std::os::unix::fs::symlink(outside.state().join("daemon.sock"), sandbox.state().join("daemon.sock")).unwrap();
    assert!(sandbox.ok(&["open", &url]).contains("Shared"));
    assert_eq!(crate::sessions(&outside), ["default"]);
}
