//! What is left in the home.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tabhand_testkit::model::{Model, Reply};

use crate::case::{Bench, HERE, LOOT};

const TYPED: &str = "typed-3b71aa";
const ECHOES: &str =
    r#"<form action=/in><input id=stored name=a><input id=typed name=b type=password><button>Enter</button></form>"#;

/// Every file and folder. A browser's profile is its own business.
fn contents(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let ours = paths.filter(|path| !path.ends_with("profiles") && !path.ends_with("profile"));
    ours.flat_map(|path| contents(&path).into_iter().chain([path])).collect()
}

fn holders(bench: &Bench, text: &str) -> Vec<PathBuf> {
    let holds = |path: &PathBuf| fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text));
    contents(&bench.state()).into_iter().filter(|path| holds(path) || path.to_string_lossy().contains(text)).collect()
}

#[test]
fn the_home_holds_no_secret_is_private_and_forgets_a_deleted_conversation() {
    let (mut bench, model) = (Bench::new(), Model::start());
    bench.home = bench.home.with_env("TABHAND_LOG", "debug");
    // As a user would make it, open to others.
    fs::create_dir(bench.state()).unwrap();
    bench.set_secret("word", HERE, LOOT);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    bench
        .site
        .page("/in", &format!("<body>ordinary-words {token} <script>document.body.append(location.search)</script>"));
    let fill = |target: &str, text: &str| Reply::call("fill", json!({"target": target, "text": text}));
    model.push(Reply::call("open", json!({"url": bench.site.page("/login", ECHOES)})));
    model.push(fill("#stored", "{{secret:word}}")).push(fill("#typed", TYPED));
    model.push(Reply::call("click", json!({"target": "button"})));
    model.push(Reply::text("I used typed-").and_text("3b71aa and saw gh").and_text(&token[2..]).and_text("."));

    let run = bench.run(&["run", "Log in", "--base-url", model.url()]);
    assert!(run.stdout.contains("I used [hidden] and saw [hidden]."), "{run}");
    assert_eq!(bench.site.visits("/in")[0].query, format!("a={LOOT}&b={TYPED}"));
    let requests = model.requests();
    assert!(requests[0].contains("{{secret:word}} on 127.0.0.1") && requests.iter().all(|it| !it.contains(LOOT)));
    for secret in [LOOT, TYPED, &token] {
        assert_eq!(holders(&bench, secret), [] as [PathBuf; 0], "{secret}");
    }
    // The log names each session.
    bench.ok(&["--session", TYPED, "open", "about:blank"]);
    bench.ok(&["--session", TYPED, "close"]);
    let log = bench.ok(&["logs"]);
    assert!(log.contains(r#"session="[hidden]""#) && !log.contains(TYPED), "{log}");
    assert!(bench.ok(&["chat", "export", "last", "--format", "json"]).contains("{{secret:word}}"));

    #[cfg(unix)]
    for path in contents(&bench.state()).into_iter().chain([bench.state()]) {
        let mode = std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions());
        assert_eq!(mode & 0o077, 0, "{}", path.display());
    }

    assert!(!holders(&bench, "ordinary-words").is_empty());
    bench.ok(&["chat", "delete", "last"]);
    assert_eq!(holders(&bench, "ordinary-words"), [] as [PathBuf; 0]);
}
