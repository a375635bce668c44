//! Each release's home, as it wrote it, must open whole. `TABHAND_KEEP_HOME=1` adds this version's to `homes/`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::process::any_running;
use tabhand_testkit::{Home, Site, repository, wait_until};

use crate::desk::{Desk, click, conclude, expect, open, text};

const KEY: &str = "made-up-key-of-an-old-home";
const PAGE: &str = "<label>Item <input id=item></label>\
    <button onclick='note.append(`Ordered ${item.value}`)'>Order</button><p id=note>";
/// Each is a command, and its `data` as the release printed it.
const ANSWERS: &str = "answers.json";
const KEPT: [&str; 7] =
    ["config.toml", "history.db", "secrets.key", "sites.json", "conversations", "schedules", "skills"];

fn homes() -> PathBuf {
    repository().join("crates/tabhand/tests/homes")
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::read_dir(from).unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
    }
}

fn stop(home: &Home) {
    let pid = home.daemon_pid();
    home.ok(&["daemon", "stop"]);
    wait_until("the daemon to end", || !any_running(pid.as_slice()));
}

fn answer(home: &Home, command: &str) -> Value {
    let data = home.data(&command.split(' ').collect::<Vec<_>>()).to_string();
    // The journal also says where a step saved a file, which was in the home as it then stood.
    let any_home = regex::Regex::new(r#"/[^" ]*/tabhand-\w+/state"#).unwrap();
    serde_json::from_str(&any_home.replace_all(&data, "HOME")).unwrap()
}

/// Uses a little of everything that is stored.
fn write_a_home(folder: &Path) {
    let mut desk = Desk::new();
    desk.run_with_stdin(&["provider", "add", "box", "--base-url", desk.model.url()], KEY);
    desk.run_with_stdin(&["secret", "set", "pin", "--site", "bank.example"], "made-up-pin");
    desk.ok(&["chat", "settings", "--provider", "box", "--max-steps", "40"]);
    desk.ok(&["config", "set", "timeout", "40s"]);
    desk.ok(&["site", "block", "ads.example"]);
    desk.ok(&["skill", "create", "price", "Find the price of {{item}}", "--tools", "open,snapshot"]);
    image::RgbImage::new(8, 8).save(desk.path().join("lamp.png")).unwrap();
    let steps = [
        open(&desk.site.page("/", PAGE)),
        Reply::call("fill", json!({"target": "#item", "text": "lamp"})),
        click("text=Order"),
        expect(json!({"text": "Ordered lamp"})),
        Reply::call("save", json!({"name": "order.csv", "text": "item\nlamp\n"})),
        conclude(&[&["c1"]]),
    ];
    let id = text(&desk.play(&["--image", "lamp.png"], steps)["conversation"]);
    desk.ok(&["chat", "star", &id]);
    desk.ok(&["skill", "from-chat", &id, "--name", "order"]);
    desk.model.push(Reply::text("Hm").stall());
    let stopped = desk.start(&["/price desk"]);
    desk.ok(&["chat", "send", &stopped, "And a chair"]);
    desk.ok(&["chat", "stop", &stopped]);
    desk.home = desk.home.with_env("PATH", "/usr/bin:/bin");
    let schedule = text(&desk.data(&["schedule", "add", "--weekdays", "08:30", "/price lamp"])["id"]);
    desk.ok(&["schedule", "pause", &schedule]);

    let commands = [
        "chat list".to_owned(),
        format!("chat show {id}"),
        format!("chat show {stopped}"),
        format!("chat file {id} order.csv"),
        format!("schedule show {schedule}"),
    ];
    let fixed =
        ["chat settings", "config get timeout", "secret list", "site list", "skill show price", "skill show order"];
    let commands = commands.iter().map(String::as_str).chain(fixed);
    let answers: Value = commands.map(|command| (command, answer(&desk, command))).collect();
    stop(&desk);
    KEPT.iter().for_each(|name| copy(&desk.state().join(name), &folder.join(name)));
    fs::write(folder.join(ANSWERS), format!("{answers:#}\n")).unwrap();
}

/// A later version may add fields.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, field)| assert_holds(&now[name], field, &format!("{path}.{name}")))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, &format!("{path}[]")))
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn opens_whole(folder: &Path) {
    let (home, model) = (Home::new(), Model::start());
    copy(folder, &home.state());
    let answers: Value = serde_json::from_slice(&fs::read(folder.join(ANSWERS)).unwrap()).unwrap();
    for (command, then) in answers.as_object().unwrap() {
        assert_holds(&answer(&home, command), then, command);
    }
    assert_eq!(answer(&home, "chat settings")["delete_archived"], false);

    let id = text(&answers["chat list"]["conversations"][1]["id"]);
    home.ok(&["skill", "from-chat", &id, "--name", "again"]);
    let steps_of =
        |skill: &str| fs::read_to_string(home.state().join("skills").join(skill).join("steps.json")).unwrap();
    assert_eq!(steps_of("again"), steps_of("order"));

    model.push(Reply::text("A lamp."));
    home.ok(&["run", "--continue", &id, "What was it?", "--provider", "box", "--base-url", model.url()]);
    let asked = model.requests().pop().unwrap();
    assert!(asked.contains("Ordered lamp") && asked.header("authorization").unwrap().ends_with(KEY));

    // The site has another port by now.
    let (site, steps) = (Site::start(), home.state().join("skills/order/steps.json"));
    let recorded = fs::read_to_string(&steps).unwrap();
    let address = recorded.split('"').find(|text| text.starts_with("http://")).unwrap();
    fs::write(steps, recorded.replace(address, &site.page("/", PAGE))).unwrap();
    assert!(home.ok(&["skill", "replay", "order", "--arg", "item=desk"]).contains("Ordered desk"));
    assert_eq!(home.error(&["open", "https://ads.example"]).code, "site_blocked");
}

#[test]
fn the_home_of_every_release_opens_whole() {
    let releases: Vec<_> = fs::read_dir(homes()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!releases.is_empty());
    releases.iter().for_each(|folder| opens_whole(folder));
}

#[test]
fn this_versions_home_opens_whole_elsewhere_and_a_newer_ones_is_refused_untouched() {
    let scratch = tempfile::tempdir().unwrap();
    write_a_home(scratch.path());
    opens_whole(scratch.path());
    if env::var_os("TABHAND_KEEP_HOME").is_some() {
        let kept = homes().join(env!("CARGO_PKG_VERSION"));
        assert!(!kept.exists(), "a release's home is never written again");
        copy(scratch.path(), &kept);
    }

    let schedule = fs::read_dir(scratch.path().join("schedules")).unwrap().next().unwrap().unwrap().file_name();
    let schedule = schedule.to_str().unwrap();
    for (file, command) in [
        ("history.db", &["chat", "list"][..]),
        ("config.toml", &["run", "Hello"]),
        ("sites.json", &["site", "block", "more.example"]),
        ("skills/order/steps.json", &["skill", "replay", "order"]),
        (&format!("schedules/{schedule}"), &["schedule", "resume", schedule.trim_end_matches(".json")]),
    ] {
        let home = Home::new();
        copy(scratch.path(), &home.state());
        let path = home.state().join(file);
        let mut newer = fs::read(&path).unwrap();
        match String::from_utf8(newer.clone()) {
            Ok(text) => {
                newer = text
                    .replacen("version = 1", "version = 99", 1)
                    .replacen("\"version\": 1", "\"version\": 99", 1)
                    .into()
            }
            // The last byte of SQLite's `user_version`.
            Err(_) => newer[63] = 99,
        }
        fs::write(&path, &newer).unwrap();
        let refusal = home.error(command);
        assert_eq!(refusal.exit, 5, "{file}: {refusal:?}");
        stop(&home);
        assert!(fs::read(&path).unwrap() == newer, "{file}");
    }
}
