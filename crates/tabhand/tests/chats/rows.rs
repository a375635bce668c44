//! `skill replay --each`.

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tabhand_testkit::model::Reply;
use tabhand_testkit::process::{Signal, any_running, signal};
use tabhand_testkit::{Run, wait_until};

use crate::desk::{Desk, expect, open, text};
use crate::scripts::SIGN_UP;

pub const EACH: [&str; 6] = ["--json", "skill", "replay", "join", "--each", "users.csv"];

/// With the skill `join`, recorded for Olga of Bern. Its page refuses the town of Nowhere.
pub fn with_join_skill() -> Desk {
    let desk = Desk::new();
    let page = SIGN_UP.replace("onclick='", "onclick='if (town.value == `Nowhere`) return; ");
    let fields = json!([{"label": "Name", "value": "Olga"}, {"label": "Town", "value": "Bern"}]);
    let form = Reply::call("form", json!({"fields": fields, "submit": "text=Add"}));
    desk.play(&[], [open(&desk.site.page("/join", &page)), form, expect(json!({"text": "Added Olga"}))]);
    desk.ok(&["skill", "from-chat", "last", "--name", "join"]);
    desk
}

impl Desk {
    pub fn write_users(&self, content: &str) {
        fs::write(self.path().join("users.csv"), content).unwrap();
    }

    pub fn write_numbered_users(&self, count: usize) {
        self.write_users(&(0..count).fold("Name,Town\n".to_owned(), |all, n| format!("{all}User {n},Town {n}\n")));
    }

    /// Those after the recorded one.
    pub fn users(&self) -> Vec<String> {
        self.site.marks("user")[1..].iter().map(text).collect()
    }

    fn each(&self, flags: &[&str]) -> Run {
        self.run(&[&EACH[..], flags].concat())
    }
}

pub fn states(run: &Run) -> Vec<String> {
    run.json()["data"]["rows"]
        .as_array()
        .unwrap_or_else(|| panic!("{run}"))
        .iter()
        .map(|row| text(&row["state"]))
        .collect()
}

/// Each numbered user that is `done` was added once, one that is `unknown` at most once, and no other at all.
#[track_caller]
pub fn assert_states_are_true(states: &[String], users: &[String]) {
    assert_eq!(users.iter().collect::<BTreeSet<_>>().len(), users.len(), "a row ran twice: {users:?}");
    for (n, state) in states.iter().enumerate() {
        let was_added = users.contains(&format!("User {n} of Town {n}"));
        assert!(state == "unknown" || was_added == (state == "done"), "row {n} is {state}: {users:?}");
    }
}

#[test]
fn the_whole_file_is_checked_before_a_row_runs() {
    let desk = with_join_skill();
    for (content, cause) in [
        ("Name,City\nTom,Ulm\n", "no column for town"),
        ("Name,Town\nTom,Ulm\nAda,\n", "row 3 has nothing in \"Town\""),
        ("Name,Town\nTom,Ulm\nTotal,1\n", "row 3 of users.csv seems to be a total"),
        ("Name,Town\n", "no rows"),
    ] {
        desk.write_users(content);
        let failure = desk.each(&[]).failure();
        assert!(failure.message.contains(cause), "{failure:?}");
    }
    let failure = desk.error(&["skill", "replay", "join", "--arg", "name=Tom"]);
    assert!(failure.message.contains("town") && failure.hint.contains("--keep-rest"), "{failure:?}");
    assert_eq!(desk.users(), [""; 0]);

    desk.ok(&["skill", "replay", "join", "--arg", "name=Tom", "--keep-rest"]);
    desk.ok(&["skill", "replay", "join"]);
    assert_eq!(desk.users(), ["Tom of Bern", "Olga of Bern"]);
}

#[test]
fn it_stops_at_a_failure_and_goes_on_from_the_mended_row() {
    let desk = with_join_skill();
    desk.write_users("\u{feff}Staff list;\r\n\r\n NAME ;town\r\nTom;Ulm\r\nAda;Nowhere\r\nTom;Ulm\r\n");
    let run = desk.each(&["--timeout", "3s"]);
    assert_eq!((run.code, states(&run)), (1, ["done", "failed", "pending"].map(String::from).to_vec()), "{run}");

    desk.write_users("Name,Town\nEve,Linz\nTom,Ulm\nAda,Köln\nTom,Ulm\n");
    let run = desk.each(&["--output", "out.xlsx"]);
    assert_eq!((run.code, states(&run)), (0, vec!["done".to_owned(); 4]), "{run}");
    assert_eq!(desk.users(), ["Tom of Ulm", "Eve of Linz", "Ada of Köln", "Tom of Ulm"]);
    let written = desk.data(&["read", "out.xlsx"]);
    assert_eq!(written["rows"][2].as_array().unwrap()[..3], ["Ada", "Köln", "done"].map(Value::from));

    assert_eq!((desk.each(&[]).code, desk.users().len()), (0, 4));
    desk.ok(&["skill", "replay", "join", "--each", "out.xlsx"]);
    assert_eq!(desk.users().len(), 4, "the results say that each row is done");
    assert_eq!((desk.each(&["--again", "2"]).code, &desk.users()[4..]), (0, &["Eve of Linz".to_owned()][..]));
}

#[test]
fn seeded_kills_repeat_no_row_and_lose_none() {
    const ROWS: usize = 24;
    let (desk, mut random) = (with_join_skill(), fastrand::Rng::with_seed(18));
    desk.write_numbered_users(ROWS);
    let command = [&EACH[..], &["--parallel", "2", "--keep-going"]].concat();
    for round in 0..6 {
        let added = desk.users().len();
        let client = desk.spawn(&command);
        wait_until("another row", || desk.users().len() > added || !any_running(&[client.id()]));
        thread::sleep(Duration::from_micros(random.u64(0..200_000)));
        if round == 0 {
            signal(client.id(), Signal::INT);
            let run = Run::finish(client);
            assert!(states(&run).iter().all(|state| state == "done" || state == "pending"), "{run}");
            continue;
        }
        let daemon = desk.daemon_pid().unwrap();
        signal(daemon, Signal::KILL);
        wait_until("the daemon to go", || !any_running(&[daemon]));
        Run::finish(client);
    }
    let states = states(&desk.run(&command));
    assert!(states.iter().all(|state| state == "done" || state == "unknown"), "{states:?}");
    assert!(states.iter().filter(|state| *state == "unknown").count() <= 10, "at most two for each kill: {states:?}");
    assert_eq!(states.len(), ROWS);
    assert_states_are_true(&states, &desk.users());
}
