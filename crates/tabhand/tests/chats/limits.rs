//! The limits of docs/limits.md that no other test reaches: each holds at its value, and refuses just past it.

use std::fs::File;

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::{Answer, Run};

use crate::desk::{Desk, text};

#[track_caller]
fn assert_limit(limit: usize, shown: &str, run: impl Fn(usize) -> Run) {
    let (at, past) = (run(limit), run(limit + 1));
    assert_eq!(at.code, 0, "at {limit}: {at}");
    let refusal = past.failure();
    assert!(format!("{} {}", refusal.message, refusal.hint).contains(shown), "past {limit}: {refusal:?}");
}

fn letters(count: usize) -> String {
    "x".repeat(count)
}

fn batch(steps: impl IntoIterator<Item = String>) -> Reply {
    Reply::call("batch", json!({"steps": steps.into_iter().collect::<Vec<_>>()}))
}

#[test]
fn names_texts_and_lists_that_a_user_gives() {
    let desk = Desk::new();
    desk.model.always(|_| Reply::text("Done."));
    let run = |arguments: &[&str]| desk.run(&[&["--json"], arguments].concat());
    let piped = |arguments: &[&str], input| desk.run_with_stdin(&[&["--json"], arguments].concat(), input);

    assert_limit(64, "64", |size| run(&["--session", &letters(size), "close"]));
    assert_limit(24, "24", |hours| run(&["--timeout", &format!("{hours}h"), "close"]));
    assert_limit(128, "128", |size| run(&["run", "Hello", "--message-id", &letters(size)]));
    assert_limit(200, "200", |size| run(&["chat", "rename", "last", &letters(size)]));
    assert_limit(500, "500", |size| run(&["chat", "list", "--limit", &size.to_string()]));
    assert_limit(4096, "4096", |size| {
        piped(&["provider", "add", "openai", "--base-url", desk.model.url()], letters(size))
    });
    assert_limit(64, "64", |size| piped(&["secret", "set", &letters(size), "--site", "a.test"], letters(8)));
    assert_limit(2000, "2,000", |size| piped(&["secret", "set", "long", "--site", "a.test"], letters(size)));
    assert_limit(64, "64", |size| piped(&["provider", "add", &letters(size), "--kind", "openai"], letters(8)));
    assert_eq!(piped(&["secret", "set", "short", "--site", "a.test"], letters(3)).failure().code, "invalid_params");
    assert_limit(5000, "5000", |count| {
        let sites: Vec<_> = (0..count).map(|number| format!("s{number}.test")).collect();
        run(&["chat", "options", "last", "--sites", &sites.join(",")])
    });
    File::create(desk.path().join("huge.png")).unwrap().set_len((50 << 20) + 1).unwrap();
    assert!(desk.error(&["run", "Look", "--image", "huge.png"]).message.contains("50 MiB"));
}

#[test]
fn what_one_session_takes() {
    let desk = Desk::new();
    let run = |arguments: &[&str]| desk.run(&[&["--json"], arguments].concat());
    desk.ok(&["open", &desk.site.page("/", "<p id=a>Here")]);
    assert_limit(2000, "2000", |size| run(&["get", "count", &letters(size)]));
    assert_limit(100, "100", |count| run(&[&["batch"][..], &vec!["get title"; count]].concat()));
    assert!(desk.error(&["expect", "--text", &letters(2001)]).message.contains("2000"));

    let oldest_is_kept_after = |script| {
        desk.ok(&["eval", script]);
        desk.ok(&["console", "--errors"]).contains("oldest")
    };
    assert!(oldest_is_kept_after(
        "console.clear(); console.error('oldest'); for (let n = 1; n < 500; n++) console.log(n)"
    ));
    assert!(!oldest_is_kept_after("console.log(500)"));

    desk.ok(&[&["--timeout", "3m", "batch"][..], &["tab new"; 49]].concat());
    assert!(desk.error(&["tab", "new"]).message.contains("50 tabs"));
}

#[test]
fn what_an_agent_may_record_in_one_request() {
    let desk = Desk::new();
    let pages = (0..51).map(|number| desk.site.route(&format!("/{number}"), |_| Answer::html("Here")));
    let check = || r#"expect {"text": "Here"}"#.to_owned();
    let conclude = |count, size| {
        Reply::call("conclude", json!({"requirements": vec![json!({"text": letters(size), "checks": ["c1"]}); count]}))
    };
    let save = |size| Reply::call("save", json!({"name": letters(size), "text": "a"}));
    let long = |size: usize| Reply::call("get", json!({"what": "text", "target": format!("#p{size}")}));
    let paragraphs = format!("<p id=p9>short<p id=p200001>{}", "word ".repeat(40_001));
    let replies = [
        crate::desk::open(&desk.site.page("/", "Here")),
        batch([(); 100].map(|()| check())),
        batch([(); 100].map(|()| check())),
        batch([check()]),
        conclude(31, 1),
        conclude(1, 501),
        conclude(30, 500),
        save(121),
        save(120),
        crate::desk::open(&desk.site.page("/long", &paragraphs)),
        long(200_001),
    ];
    let id = text(&desk.play(&[], replies)["conversation"]);

    let results = desk.model.requests().pop().unwrap().results();
    let refused: Vec<_> = (0..results.len()).filter(|place| results[*place].contains("error ")).collect();
    assert_eq!(refused, [3, 4, 5, 7]);
    for (place, limit) in
        [(3, "200 checks"), (4, "30 requirements"), (5, "500 characters"), (7, "120"), (10, "Cut off")]
    {
        assert!(results[place].contains(limit), "{limit}: {}", results[place]);
    }
    let journalled = text(&desk.events(&id, "step_ended").pop().unwrap()["result"]["output"]);
    assert!(journalled.starts_with("word") && journalled.chars().count() < 2010, "{journalled}");
    desk.play(&["--continue", &id], [batch(pages.map(|url| format!("open {}", json!({"url": url}))))]);
    let ended = desk.events(&id, "request_ended");
    let length = |request: usize, list: &str| ended[request]["ending"]["evidence"][list].as_array().unwrap().len();
    assert_eq!((length(0, "checks"), length(1, "acted_on")), (200, 50));
}

#[test]
fn files_that_a_command_reads_whole() {
    let desk = Desk::new();
    let write_padded = |text: &str, bytes: usize| {
        std::fs::write(desk.path().join("file"), text.to_owned() + &" ".repeat(bytes - text.len())).unwrap();
    };
    assert_limit(1 << 20, "1024 KiB", |bytes| {
        write_padded("Use the browser.", bytes);
        desk.run(&["--json", "install-skill", "--dir", "skills", "--from", "file"])
    });
    let trace = json!({"version": 1, "parameters": [], "steps": [{"type": "open", "url": "http://127.0.0.1/"}]});
    assert_limit(8 << 20, "8192 KiB", |bytes| {
        write_padded(&trace.to_string(), bytes);
        desk.run(&["--json", "skill", "from-recording", "file", "--name", "padded"])
    });
}
