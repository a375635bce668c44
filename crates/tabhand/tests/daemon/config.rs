//! The config file, through the real binary.

use std::fs;

use serde_json::{Value, json};
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Home, Run, wait_until};

fn with_variable(home: &Home, (name, value): (&str, &str), arguments: &[&str]) -> Run {
    Run::finish(home.command(&[&["--json"], arguments].concat()).env(name, value).spawn().unwrap())
}

fn in_effect(data: &Value) -> Value {
    json!([data["settings"][0]["value"], data["settings"][0]["source"]])
}

#[test]
fn it_shows_each_source_and_edits_without_a_daemon() {
    let (home, get) = (Home::new(), ["config", "get", "timeout"]);
    // A project's folder has no say.
    for name in ["config.toml", "tabhand.toml", ".tabhand.toml"] {
        fs::write(home.path().join(name), "timeout = '1s'").unwrap();
    }
    assert_eq!(in_effect(&home.data(&get)), json!(["25s", "default"]));
    assert!(!home.state().exists());
    assert_eq!(in_effect(&home.data(&["config", "set", "timeout", "40s"])), json!(["40s", "file"]));
    let given =
        |arguments: &[&str]| in_effect(&with_variable(&home, ("TABHAND_TIMEOUT", "50s"), arguments).json()["data"]);
    assert_eq!(given(&get), json!(["50s", "environment"]));
    assert_eq!(given(&["config", "get", "timeout", "--timeout", "800ms"]), json!(["800ms", "flag"]));

    home.ok(&["config", "set", "browser", "wss://box.example/devtools?token=made-up"]);
    let shown = home.ok(&["config"]);
    assert!(shown.contains("box.example") && shown.contains("file, line 4") && !shown.contains("made-up"), "{shown}");
    assert_eq!(home.error(&["config", "set", "chrome", "./chrome"]).exit, 2);
    let by_an_agent = with_variable(&home, ("TABHAND_TOKEN", "made-up"), &["config", "unset", "timeout"]);
    assert_eq!(by_an_agent.failure().code, "forbidden");
    assert_eq!(in_effect(&home.data(&["config", "unset", "timeout"])), json!(["25s", "default"]));
    assert_eq!(home.daemon_pid(), None);
}

#[test]
fn it_holds_for_a_daemon_that_started_before_it_and_a_fault_traps_no_session() {
    let home = Home::new().with_env("TABHAND_CHROME_ARGS", "");
    let file = home.state().join("config.toml");
    // The daemon's own variables are an accident.
    assert_eq!(with_variable(&home, ("TABHAND_CHROME_ARGS", "--user-agent=accident"), &["daemon", "start"]).code, 0);
    fs::write(&file, "headed = true\nprofile = 'work'\nchrome_args = ['--user-agent=from the file']\n").unwrap();
    assert!(home.error(&["open", "about:blank"]).hint.contains("display"));
    home.ok(&["open", "about:blank", "--headed=false"]);
    assert_eq!(home.ok(&["eval", "navigator.userAgent"]), "from the file");
    assert!(home.state().join("profiles/work").exists());

    // An open session keeps its browser, and takes the deadline.
    fs::write(&file, "browser = 'user'\ntimeout = '700ms'\n").unwrap();
    let failure = home.error(&["eval", "new Promise((done) => setTimeout(done, 15000))"]);
    assert_eq!(failure.exit, 4, "{failure:?}");
    assert_eq!(home.ok(&["eval", "1 + 1", "--timeout", "60s"]), "2");

    fs::write(&file, "# mine\nheadde = true\n").unwrap();
    for command in [&["get", "title"][..], &["doctor"], &["config"]] {
        let failure = home.error(command);
        assert!(failure.message.contains("config.toml, line 2") && failure.hint.contains("`headed`"), "{failure:?}");
    }
    home.ok(&["close"]);
    home.ok(&["config", "unset", "headde"]);
    home.ok(&["config", "set", "chrome", "/no/such/chrome"]);
    let mut open = home.command(&["--json", "open", "about:blank"]);
    let failure = Run::finish(open.env_remove("TABHAND_CHROME").spawn().unwrap()).failure();
    assert!(failure.exit == 3 && failure.message.contains("line 2: /no/such/chrome is not a program"), "{failure:?}");

    fs::write(&file, "browser = 'lanuch'\n").unwrap();
    assert!(home.error(&["open", "about:blank"]).message.contains("config.toml, line 1"));

    fs::write(&file, "version = 2\n").unwrap();
    assert_eq!(home.error(&["open", "about:blank"]).exit, 5);
    assert_eq!(home.error(&["agents", "use", "codex"]).exit, 5);
    assert_eq!(fs::read_to_string(&file).unwrap(), "version = 2\n");
}

#[test]
fn a_task_takes_its_model_from_a_flag_then_a_variable_then_the_file() {
    let (home, model) = (Home::new(), Model::start());
    model.always(|_| Reply::text("Hi"));
    home.ok(&["config", "set", "base_url", model.url()]);
    home.ok(&["config", "set", "model", "from-the-file"]);
    let asked_for = |variable: &str, flags: &[&str], name: &str| {
        let run = with_variable(&home, ("TABHAND_MODEL", variable), &[&["run", "Hello"], flags].concat());
        assert!(run.code == 0 && model.requests().pop().unwrap().contains(name), "{name}: {run}");
    };
    asked_for("", &[], "from-the-file");
    asked_for("from-a-variable", &[], "from-a-variable");
    asked_for("from-a-variable", &["--model", "from-a-flag"], "from-a-flag");

    home.ok(&["config", "set", "ffmpeg", "/no/such/ffmpeg"]);
    let video = home.data(&["run", "Hello", "--record"])["video"].to_string();
    assert!(video.contains("ffmpeg was not found"), "{video}");
    home.ok(&["config", "unset", "ffmpeg"]);

    // The other ways to choose a default write the same file, and rights stay out of it.
    home.ok(&["chat", "settings", "--agent", "codex", "--allow-eval"]);
    let text = fs::read_to_string(home.state().join("config.toml")).unwrap();
    assert!(text.ends_with("version = 1\n\nagent = \"codex\"\n"), "{text}");
    home.ok(&["config", "set", "agent", "codexx"]);
    assert!(home.error(&["run", "Hello"]).message.contains("config.toml, line 4"));
}

#[test]
fn the_daemon_takes_its_own_settings_when_it_starts() {
    let home = Home::new();
    home.ok(&["config", "set", "log", "debug"]);
    home.ok(&["browsers"]);
    assert!(home.ok(&["logs"]).contains("browsers.list"));
    home.ok(&["daemon", "stop"]);
    home.ok(&["config", "set", "idle_seconds", "3"]);
    home.ok(&["daemon", "start"]);
    wait_until("an idle exit", || home.ok(&["logs"]).contains("idle"));
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let home = Home::new();
    fs::write(home.path().join("completions"), home.ok(&["completions", "bash"])).unwrap();
    let script = r#". ./completions
        try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tabhand tabhand "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
        try tabhand sn; try tabhand chat exp; try tabhand run --perm; try tabhand run --permission ask-; try tabhand nat
        try tabhand --headed sn; try tabhand config set idle"#;
    let run = Run::finish(home.program("bash").args(["-c", script]).spawn().unwrap());
    assert_eq!(run.stdout, "snapshot\nexport\n--permission\nask-new-sites\n\nsnapshot\nidle_seconds\n", "{run}");
}
