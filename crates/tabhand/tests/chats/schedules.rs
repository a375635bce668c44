//! Schedules, from the command line to a page.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tabhand_testkit::model::{Gate, Model, Reply};
use tabhand_testkit::process::{Signal, any_running, signal};
use tabhand_testkit::{Answer, Home, Run, Site, UserBrowser, wait_for, wait_until};

use crate::desk::{Desk, click, on_disk, open, text};

const KEY: &str = "made-up-key-of-a-schedule";

/// Due only while a test has it so.
pub const RARELY: [&str; 2] = ["--every", "300d"];

impl Desk {
    /// Adds a schedule, and answers with its id.
    #[track_caller]
    pub fn schedule(&self, arguments: &[&str]) -> String {
        text(&self.data(&[&["schedule", "add"], &RARELY[..], arguments].concat())["id"])
    }

    pub fn shown(&self, id: &str) -> Value {
        self.data(&["schedule", "show", id])
    }

    #[track_caller]
    pub fn wait_for_run(&self, id: &str, number: u32, state: &str) -> Value {
        let is_it = |run: &Value| run["number"] == number && run["state"] == state && run["conversation"].is_string();
        wait_for(state, || self.shown(id)["runs"].as_array().unwrap().iter().find(|run| is_it(run)).cloned())
    }

    fn file(&self, id: &str) -> PathBuf {
        self.state().join(format!("schedules/{id}.json"))
    }

    /// Stops the daemon, and changes what the next one finds.
    fn while_stopped(&self, id: &str, change: impl FnOnce(&mut Value)) {
        self.ok(&["daemon", "stop"]);
        let mut stored = serde_json::from_slice(&fs::read(self.file(id)).unwrap()).unwrap();
        change(&mut stored);
        fs::write(self.file(id), stored.to_string()).unwrap();
    }

    fn kill_daemon(&self) {
        let pid = self.daemon_pid().unwrap();
        signal(pid, Signal::KILL);
        wait_until("the daemon to go", || !any_running(&[pid]));
    }
}

/// As if the machine had been off for years.
fn overdue(stored: &mut Value) {
    stored["agenda"]["next"] = json!(Timestamp::now() - SignedDuration::from_hours(24 * 1000));
    stored["agenda"]["served"] = json!([]);
}

#[test]
fn a_schedule_fires_by_itself_with_its_own_key_also_after_a_restart() {
    let desk = Desk { home: Home::new(), model: Model::start(), site: Site::start() };
    let shop = desk.open_shop();
    desk.model.always(move |request| match request.results().len() {
        0 => shop.clone(),
        1 => click("#buy"),
        _ => Reply::text("Bought."),
    });
    let who = ["--provider", "openai-compatible", "--base-url", desk.model.url(), "--model", "scripted"];
    let mut add = desk.command(&[&["--json", "schedule", "add", "--every", "1s", "Buy a lamp"], &who[..]].concat());
    let added = Run::finish(add.env("TABHAND_API_KEY", KEY).env("UNRELATED", "not-for-keeping").spawn().unwrap());
    let id = text(&added.json()["data"]["id"]);

    let [first, second] = [1, 2].map(|number| desk.wait_for_run(&id, number, "completed"));
    assert!(second["started_at"].as_i64() >= first["ended_at"].as_i64());
    assert_eq!(desk.chat(&text(&second["conversation"]))["title"], "Buy a lamp (run 2)");
    assert_eq!(desk.started(&text(&first["conversation"])), ["Buy a lamp"]);
    // An edit made without the key keeps it.
    desk.ok(&[&["schedule", "edit", &id], &RARELY[..]].concat());
    let runs = wait_for("the last run", || {
        Some(desk.shown(&id)["runs"][0].clone()).filter(|last| last["state"] == "completed")?["number"].as_u64()
    });
    wait_until("its session to close", || desk.data(&["status"])["sessions"] == json!([]));
    assert_eq!(desk.site.marks("bought").len() as u64, runs);

    desk.while_stopped(&id, overdue);
    assert_eq!(desk.daemon_pid(), None);
    desk.ok(&["daemon", "start"]);
    assert_eq!(desk.wait_for_run(&id, runs as u32 + 1, "completed")["trigger"], "missed");
    let next: Timestamp = text(&desk.data(&["schedule", "list"])["schedules"][0]["next_run"]).parse().unwrap();
    assert!(next > Timestamp::now() + SignedDuration::from_hours(24 * 299));
    assert_eq!(desk.site.marks("bought").len() as u64, runs + 1);
    let bearer = format!("Bearer {KEY}");
    assert!(desk.model.requests().iter().all(|request| request.header("authorization") == Some(&bearer)));
    assert!(!on_disk(&desk.state(), KEY) && !on_disk(&desk.state(), "not-for-keeping"));

    // The key does not follow the schedule to another address.
    let elsewhere = Model::start();
    elsewhere.push(Reply::text("Hello."));
    let secret = |desk: &Desk| {
        let stored: Value = serde_json::from_slice(&fs::read(desk.file(&id)).unwrap()).unwrap();
        text(&stored["surroundings"]["secrets"])
    };
    let first_secret = secret(&desk);
    desk.ok(&["schedule", "edit", &id, "--base-url", elsewhere.url()]);
    desk.ok(&["schedule", "run-now", &id]);
    assert_eq!(elsewhere.requests()[0].header("authorization"), None);
    assert!(!on_disk(&desk.state(), &first_secret));

    let renewed = desk.command(&["schedule", "edit", &id]).env("TABHAND_API_KEY", KEY).spawn().unwrap();
    assert_eq!(Run::finish(renewed).code, 0);
    let second_secret = secret(&desk);
    desk.ok(&["schedule", "remove", &id]);
    assert!(!on_disk(&desk.state(), &second_secret) && !desk.file(&id).exists());
    assert_eq!(desk.data(&["schedule", "list"])["schedules"], json!([]));
}

#[test]
fn a_schedule_keeps_its_clients_zone_and_rights_through_edits_and_pauses() {
    let desk = Desk::new();
    let mut add = desk.command(&["--json", "schedule", "add", "--daily", "07:15", "--tools", "open,get", "Look"]);
    let added = Run::finish(add.env("TZ", "Asia/Kathmandu").spawn().unwrap()).json()["data"].take();
    let id = text(&added["id"]);
    assert!(text(&added["next_run"]).ends_with("T07:15:00+05:45"), "{added}");
    assert_eq!((&added["options"]["model"], &added["options"]["sites"]), (&json!("scripted"), &json!(["*"])));

    let edited = desk.data(&["schedule", "edit", &id, "--cron", "5 4 29 2 *", "--sites", "shop.test", "Look again"]);
    assert!(text(&edited["next_run"]).ends_with("-02-29T04:05:00+05:45"), "{edited}");
    desk.ok(&["chat", "settings", "--allow-eval", "--tools", "click,eval", "--model", "another"]);
    desk.model.push(open(&desk.site.url("/"))).push(Reply::text("It is blocked."));
    assert_eq!(desk.data(&["schedule", "run-now", &id])["answer"], "It is blocked.");
    let request = desk.model.requests().pop().unwrap();
    assert_eq!((request.tools(), &request.body["model"]), (vec!["open".into(), "get".into()], &json!("scripted")));
    assert!(request.contains("Look again") && request.last_result().contains("site_blocked"));
    let shown = desk.shown(&id);
    assert_eq!((&shown["next_run"], &shown["runs"][0]["state"]), (&edited["next_run"], &json!("completed")));

    assert_eq!(desk.data(&["schedule", "pause", &id])["next_run"], Value::Null);
    desk.while_stopped(&id, overdue);
    assert!(desk.ok(&["schedule", "list"]).contains("cron 5 4 29 2 * (Asia/Kathmandu)"));
    let resumed = desk.data(&["schedule", "resume", &id]);
    assert_eq!((&resumed["next_run"], &resumed["runs"][0]["number"]), (&edited["next_run"], &json!(1)));
    let weekdays = desk.data(&["schedule", "edit", &id, "--weekdays", "23:00", "--time-zone", "Asia/Tokyo"]);
    assert!(text(&weekdays["next_run"]).ends_with("T23:00:00+09:00"));
    assert_eq!(desk.data(&["schedule", "edit", &id, "--name", "Late look"])["next_run"], weekdays["next_run"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_sleep_is_made_up_for_once_and_a_clock_set_right_again_loses_nothing() {
    let desk = Desk::new();
    desk.model.always(|_| Reply::text("Fine."));
    let jump = crate::faults::movable_clock(&desk, crate::faults::Timers::NoticeNothing);
    let far_from_now = (Timestamp::now() + SignedDuration::from_hours(12)).strftime("%H:%M").to_string();
    let added = desk.data(&["schedule", "add", "--daily", &far_from_now, "--time-zone", "UTC", "Look"]);
    let id = text(&added["id"]);
    jump("+5d");
    assert_eq!(desk.wait_for_run(&id, 1, "completed")["trigger"], "missed");
    jump("+0");
    wait_until("the first due time to be back", || desk.shown(&id)["next_run"] == added["next_run"]);
    assert_eq!(desk.model.requests().len(), 1);
}

#[test]
fn a_killed_run_is_unknown_and_holds_the_schedule_until_it_is_cleared() {
    let (desk, never) = (Desk::new(), Gate::new());
    let id = desk.schedule(&["Pay the bill"]);
    desk.model.push(Reply::text("Paid.").hold(&never)).always(|_| Reply::text("Paid."));
    let conversation = text(&desk.data(&["schedule", "run-now", &id, "--detach"])["conversation"]["id"]);
    desk.model.wait_for_requests(1);
    assert!(desk.error(&["schedule", "run-now", &id]).message.contains("still running"));
    assert_eq!(desk.error(&["schedule", "clear", &id]).code, "conflict");

    // Killed so soon that the schedule does not know its conversation yet, and overdue by the restart.
    desk.kill_daemon();
    desk.while_stopped(&id, |stored| {
        stored["agenda"]["runs"][0]["conversation"].take();
        overdue(stored);
    });
    wait_until("the due time to be skipped", || desk.wait_for_run(&id, 1, "unknown")["skipped"] == 1);
    let refusal = desk.error(&["schedule", "run-now", &id]);
    assert!(refusal.hint.contains(&format!("chat review {conversation}")), "{refusal:?}");
    assert!(desk.ok(&["schedule", "list"]).contains(&format!("tabhand schedule clear {id}")));
    desk.ok(&["schedule", "clear", &id]);
    assert_eq!(desk.model.requests().len(), 1);
    desk.ok(&["schedule", "run-now", &id]);

    // Killed after the conversation ended, and before the schedule heard of it.
    desk.while_stopped(&id, |stored| stored["agenda"]["runs"][0]["state"] = "running".into());
    desk.wait_for_run(&id, 2, "completed");
    assert_eq!(desk.model.requests().len(), 2);

    // Killed after the claim, and before anything was sent: that run is not lost.
    desk.while_stopped(&id, |stored| {
        let run = &mut stored["agenda"]["runs"][0];
        (run["number"], run["state"], run["conversation"]) = (3.into(), "running".into(), Value::Null);
    });
    desk.wait_for_run(&id, 3, "completed");
    assert_eq!(desk.model.requests().len(), 3);
}

#[test]
fn a_scheduled_replay_calls_no_model_unless_it_may_take_over() {
    let desk = Desk::new();
    let form = |button: &str| {
        let html = format!(
            r#"<input aria-label=Item><button onclick="mark('ordered', previousSibling.value)">{button}</button>"#
        );
        desk.site.page("/order", &html)
    };
    let fill = Reply::call("fill", json!({"target": "input", "text": "Lamp"}));
    desk.play(&[], [open(&form("Order")), fill, click("text=Order")]);
    desk.ok(&["skill", "from-chat", "last", "--name", "order"]);
    assert_eq!(desk.error(&["schedule", "add", "--daily", "09:00", "--replay", "Order it"]).exit, 2);
    let (id, asked) = (desk.schedule(&["--replay", "/order item='Desk & chair'"]), desk.model.requests().len());
    desk.while_stopped(&id, overdue);
    desk.wait_for_run(&id, 1, "completed");
    assert_eq!(desk.site.marks("ordered"), ["Lamp", "Desk & chair"]);

    form("Cancel");
    assert_eq!(desk.error(&["schedule", "run-now", &id]).exit, 1);
    assert_eq!((desk.site.marks("ordered").len(), desk.model.requests().len()), (2, asked));
    desk.ok(&["schedule", "edit", &id, "--takeover"]);
    desk.model.always(|_| Reply::text("There is no such button."));
    desk.run(&["schedule", "run-now", &id]);
    assert_eq!(desk.model.requests().len(), asked + 1);

    // A plain replay keeps no key, and passes over no word of its task.
    let mut add = desk.command(&["--json", "schedule", "add", "--every", "300d", "--replay", "/order"]);
    let plain = text(&Run::finish(add.env("TABHAND_API_KEY", KEY).spawn().unwrap()).json()["data"]["id"]);
    let stray = desk.error(&["schedule", "edit", &plain, "/order item=Oak desk"]);
    assert_eq!(stray.message, "\"desk\" is given for no parameter of /order");

    // The command that pauses an overdue schedule does not set it off by starting the daemon.
    desk.while_stopped(&plain, |stored| {
        assert_eq!(stored["surroundings"]["secrets"], Value::Null);
        overdue(stored);
    });
    assert_eq!(desk.data(&["schedule", "pause", &plain])["runs"], json!([]));
}

#[test]
fn a_stop_in_the_middle_of_an_action_leaves_the_run_unknown() {
    let desk = Desk::new();
    let never = tabhand_testkit::Latch::default();
    let held = never.clone();
    let pay = desk.site.route("/pay", move |_| Answer::text("paid").behind(&held));
    let page = desk.site.page("/bill", &format!(r#"<form method=post action="{pay}"><button>Pay</button></form>"#));
    let id = desk.schedule(&["Pay the bill"]);
    desk.model.push(open(&page)).push(click("text=Pay"));
    desk.ok(&["schedule", "run-now", &id, "--detach"]);
    desk.site.wait_for_visit("/pay");
    desk.ok(&["daemon", "stop"]);
    never.open();
    desk.wait_for_run(&id, 1, "unknown");
}

#[test]
fn a_closed_browser_fails_the_run_and_the_desktop_is_told() {
    let mut desk = Desk::new();
    let (programs, told) = (desk.path().join("bin"), desk.path().join("told"));
    fs::create_dir(&programs).unwrap();
    for name in ["notify-send", "osascript"] {
        fs::write(programs.join(name), format!("#!/bin/sh\necho \"$@\" >>'{}'\n", told.display())).unwrap();
        fs::set_permissions(programs.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    desk.home = desk.home.with_env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    let (mut browser, closed) = (UserBrowser::start(&desk), Gate::new());
    let id = desk.schedule(&["--name", "Lamps", "Buy a lamp at 127.0.0.1"]);

    desk.model.push(desk.open_shop()).push(click("#buy").hold(&closed)).push(Reply::text("All done."));
    desk.ok(&["schedule", "run-now", &id, "--detach"]);
    desk.model.wait_for_requests(2);
    assert!(browser.tabs().iter().any(|tab| tab["title"] == "Shop" && tab["active"] == false));
    browser.kill();
    wait_until("the link to end", || !desk.ok(&["browsers"]).contains("user"));
    closed.open();
    desk.wait_for_run(&id, 1, "failed");

    let failure = desk.error(&["schedule", "run-now", &id]);
    assert_eq!((failure.exit, failure.message.as_str()), (3, "your browser is not connected"));
    assert_eq!(desk.model.requests().len(), 3);
    assert!(desk.ok(&["schedule", "list"]).contains("the last run failed: your browser is not connected"));
    assert_eq!(desk.chat("last")["state"], "failed");
    let notice = "Tabhand: Lamps Run 2 failed: your browser is not connected";
    wait_until("the notification", || fs::read_to_string(&told).is_ok_and(|told| told.contains(notice)));
}

#[test]
fn the_daemon_stays_while_a_schedule_exists() {
    let [kept, idle] = [(); 2].map(|()| Home::new().with_env("TABHAND_IDLE_SECONDS", "1"));
    let added = kept.data(&["schedule", "add", "--cron", "0 0 29 2 *", "--provider", "anthropic", "Leap"]);
    assert_eq!(added["warning"]["code"], "model_auth");
    let pid = kept.daemon_pid().unwrap();
    // Two whole idle lives of another daemon, with no command to keep the first one awake.
    for _ in 0..2 {
        let other = idle.data(&["daemon", "start"])["daemon"]["pid"].as_u64().unwrap() as u32;
        wait_until("the idle daemon to exit", || !any_running(&[other]));
    }
    assert!(any_running(&[pid]));
    kept.ok(&["schedule", "remove", &text(&added["id"])]);
    wait_until("the daemon to exit", || !any_running(&[pid]));
}

#[test]
fn bad_input_and_limits_are_refused_and_store_nothing() {
    let desk = Desk::new();
    let code = |arguments: &[&str]| desk.error(&[&["schedule", "add"], arguments].concat()).code;
    for (when, expected) in [
        (&[][..], "usage"),
        (&["--every", "5"], "usage"),
        (&["--every", "1h", "--daily", "09:00"], "usage"),
        (&["--cron", "0 0 30 2 *"], "invalid_params"),
        (&["--daily", "09:00", "--time-zone", "Mars/Olympus"], "invalid_params"),
        (&["--daily", "09:00", "--tools", "clik"], "unknown_method"),
        (&["--daily", "09:00", "--image", "missing.png"], "file_error"),
        (&["--daily", "09:00", "--browser", "ftp://127.0.0.1:1"], "invalid_url"),
        (&["--daily", "09:00", "--name", &"n".repeat(101)], "limit_exceeded"),
    ] {
        assert_eq!(code(&[when, &["Look"]].concat()), expected, "{when:?}");
    }
    assert_eq!(code(&["--daily", "09:00", " "]), "invalid_params");
    assert_eq!(code(&["--daily", "09:00", &format!("Log in with ghp_{}", "Q7".repeat(20))]), "invalid_params");
    assert_eq!(code(&["--daily", "09:00", &"x".repeat(16 * 1024 + 1)]), "limit_exceeded");
    assert_eq!(desk.error(&["schedule", "run-now", "../sites"]).code, "not_found");
    assert!(desk.ok(&["schedule", "list"]).starts_with("no schedules yet"));

    let id = desk.schedule(&["--name", &"n".repeat(100), &"x".repeat(16 * 1024)]);
    let before = fs::read(desk.file(&id)).unwrap();
    assert_eq!(desk.error(&["schedule", "edit", &id, "--daily", "25:00", "Other"]).exit, 2);
    assert_eq!(fs::read(desk.file(&id)).unwrap(), before);
    (1..50).for_each(|_| drop(desk.schedule(&["--model", "scripted", "Look"])));
    assert_eq!(code(&["--daily", "09:00", "One too many"]), "limit_exceeded");
}

#[test]
fn a_file_that_cannot_be_read_or_written_is_reported_and_starts_nothing() {
    let desk = Desk::new();
    desk.model.always(|_| Reply::text("Fine."));
    let [newer, damaged, stuck] = ["Newer", "Damaged", "Stuck"].map(|task| desk.schedule(&[task]));
    desk.while_stopped(&newer, |stored| stored["version"] = 2.into());
    fs::write(desk.file(&damaged), "{").unwrap();
    let untouched = fs::read(desk.file(&newer)).unwrap();
    desk.while_stopped(&stuck, overdue);
    // Also root cannot write a file where a folder is.
    let in_the_way = desk.file(&stuck).with_extension("partial");
    fs::create_dir(&in_the_way).unwrap();

    wait_until("three problems", || desk.data(&["schedule", "list"])["problems"].as_array().unwrap().len() == 3);
    assert_eq!(desk.error(&["schedule", "remove", &newer]).code, "version_mismatch");
    assert_eq!(desk.error(&["schedule", "run-now", &damaged]).code, "storage");
    assert_eq!(desk.error(&["schedule", "run-now", &stuck]).code, "storage");
    assert!(desk.model.requests().is_empty());
    fs::remove_dir(in_the_way).unwrap();
    // Any change makes the scheduler look again.
    desk.schedule(&["Another"]);
    desk.wait_for_run(&stuck, 1, "completed");
    assert_eq!(fs::read(desk.file(&newer)).unwrap(), untouched);
}

#[test]
fn an_offset_in_place_of_a_zone_is_refused_with_a_zone_that_has_it() {
    let desk = Desk::new();
    let add = |zone| ["schedule", "add", "--daily", "09:00", "--time-zone", zone, "Look"];
    assert!(desk.error(&add("UTC+8")).hint.contains("Asia/Shanghai"));
    let saved = desk.data(&add("Asia/Shanghai"));
    let id = text(&saved["id"]);
    desk.ok(&["schedule", "pause", &id]);
    assert!(text(&saved["next_run"]).ends_with("T09:00:00+08:00"), "{saved}");
    assert!(desk.error(&["schedule", "edit", &id, "--time-zone", "GMT-5"]).hint.contains("America/Bogota"));
    desk.ok(&["schedule", "remove", &id]);
}

#[test]
fn an_order_whose_answer_is_lost_is_unknown_to_a_replay_and_holds_its_schedule() {
    let desk = Desk::new();
    let shop = desk.site.page("/shop", "<form method=post action=/order><button>Order</button></form>");
    desk.site.page("/order", "Thank you");
    let id = text(&desk.play(&[], [open(&shop), click("button")])["conversation"]);
    desk.ok(&["skill", "from-chat", &id, "--name", "order"]);
    let add = |task: &[&str]| text(&desk.data(&[&["schedule", "add", "--every", "30d"], task].concat())["id"]);
    let (replayed, by_agent) = (add(&["--replay", "/order"]), add(&["Order it"]));
    desk.ok(&["schedule", "run-now", &replayed]);

    desk.site.route("/order", |_| Answer::hang_up());
    assert_eq!(desk.error(&["skill", "replay", "order"]).exit, 4);
    assert_eq!(desk.events("last", "step_ended").pop().unwrap()["result"]["outcome"], "unknown");
    desk.model.push(open(&shop)).push(click("button")).push(Reply::text("The shop is down."));
    for schedule in [replayed, by_agent] {
        desk.run(&["schedule", "run-now", &schedule]);
        let orders = desk.site.visits("/order").len();
        assert_eq!(desk.data(&["schedule", "show", &schedule])["runs"][0]["state"], "unknown");
        assert_eq!(desk.error(&["schedule", "run-now", &schedule]).code, "conflict");
        assert_eq!(desk.site.visits("/order").len(), orders);
        desk.ok(&["schedule", "remove", &schedule]);
    }
}

#[test]
fn only_a_real_run_is_told_that_nobody_is_watching() {
    let desk = Desk::new();
    desk.model.always(|_| Reply::text("Done."));
    let id = desk.schedule(&["Look"]);
    let forged = desk.data(&["run", "--message-id", &format!("schedule-{id}-7"), "Look"]);
    assert_eq!(desk.chat(&text(&forged["conversation"]))["request"]["origin"], Value::Null);

    desk.ok(&["schedule", "run-now", &id]);
    let run = desk.wait_for_run(&id, 1, "completed");
    assert_eq!(desk.chat(&text(&run["conversation"]))["request"]["origin"], json!({"type": "schedule", "id": id}));
    let told: Vec<_> =
        desk.model.requests().iter().map(|request| request.contains("the user is not watching")).collect();
    assert_eq!(told, [false, true]);
    desk.ok(&["schedule", "remove", &id]);
}
