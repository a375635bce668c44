use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tabhand_testkit::agent_cli::{self, User};
use tabhand_testkit::model::{Reply, Request};
use tabhand_testkit::process::{Signal, any_running, children, descendants, signal};
use tabhand_testkit::{Answer, Latch, Run, wait_for, wait_until};

use crate::desk::{Desk, click, open, text};

const KILLS: u64 = 50;
/// Every so many rounds, a real agent CLI works in place of the built-in agent.
const CLI_EVERY: u64 = 5;
/// How many tool results the model has seen when it answers each of a round's three messages.
const RESULTS_AT_ANSWER: [usize; 3] = [3, 5, 6];

/// A desk whose user has also logged in to the agent CLIs.
pub fn desk_with_clis() -> (Desk, User) {
    let mut desk = Desk::new();
    let user = User::new(&desk.model);
    for (name, value) in user.env() {
        let value = if name == "PATH" { format!("{value}:{}", env::var("PATH").unwrap()) } else { value };
        desk.home = desk.home.with_env(&name, value);
    }
    (desk, user)
}

fn message(round: u64, number: usize) -> String {
    format!("round-{round}-message-{number}")
}

/// Depends only on what the model is sent, so a repeated request would click the same button again.
fn script(round: u64, page: &str, seen: &Request) -> Reply {
    let newest = (0..3).rfind(|number| seen.contains(&message(round, *number))).unwrap_or(0);
    match seen.results().len() {
        results if results >= RESULTS_AT_ANSWER[newest] => Reply::text("Done."),
        0 => open(page),
        results => click(&format!("#b{results}")),
    }
}

fn entries(desk: &Desk, id: &str) -> Vec<Value> {
    serde_json::from_value(desk.data(&["chat", "show", id])["entries"].take()).unwrap()
}

#[test]
fn fifty_seeded_kills_lose_no_message_repeat_no_action_and_leave_no_process() {
    let ((desk, _user), mut random) = (desk_with_clis(), fastrand::Rng::with_seed(5));
    let (mut unknown, mut cut_steps, mut cut_agents) = (0, 0, 0);
    for round in 0..KILLS {
        let buttons = (1..6).map(|n| format!("<button id=b{n} onclick=\"mark('{round}', '#b{n}')\">{n}</button>"));
        let page = desk.site.page(&format!("/{round}"), &buttons.collect::<String>());
        desk.model.always(move |seen| script(round, &page, seen));
        let agent =
            if round % CLI_EVERY == 0 { ["codex", "claude"][(round / CLI_EVERY % 2) as usize] } else { "builtin" };
        let (requests, pid) = (desk.model.requests().len(), desk.daemon_pid().unwrap());

        let id = desk.start(&[&message(round, 0), "--message-id", &message(round, 0), "--agent", agent]);
        let send = |number| {
            let name = message(round, number);
            desk.command(&["chat", "send", &id, &name, "--message-id", &name, "--json"])
        };
        // The point: after a random one of the model's nine requests, and a random while later.
        let (milestone, delay) = (random.usize(0..9), Duration::from_micros(random.u64(0..60_000)));
        let (acknowledged, processes) = thread::scope(|scope| {
            let sender = scope.spawn(|| {
                let sent =
                    |number: &usize| send(*number).env("TABHAND_NO_AUTOSTART", "1").output().unwrap().status.success();
                [0].into_iter().chain((1..3).take_while(sent)).collect::<Vec<usize>>()
            });
            desk.model.wait_for_requests(requests + milestone);
            thread::sleep(delay);
            signal(pid, Signal::STOP);
            let processes = descendants(pid);
            signal(pid, Signal::KILL);
            (sender.join().unwrap(), processes)
        });
        wait_until("every process of the daemon to end", || !any_running(&[&processes[..], &[pid]].concat()));

        let (chat, journal) = (desk.chat(&id), entries(&desk, &id));
        let events =
            |kind: &'static str| journal.iter().map(|entry| &entry["event"]).filter(move |event| event["type"] == kind);
        assert!(chat["state"] == "unknown" || chat["state"] == "completed", "round {round}: {chat}");
        for number in acknowledged {
            let name = message(round, number);
            let ran = events("request_started").filter(|event| event["message"]["text"] == name).count();
            let waits = chat["queue"].as_array().unwrap().iter().filter(|queued| queued["text"] == name).count();
            assert_eq!(ran + waits, 1, "round {round}: {name} in {journal:#?}");
            assert_eq!(Run::finish(send(number).spawn().unwrap()).json()["data"]["duplicate"], true);
        }
        assert_eq!(desk.data(&["chat", "review", &id])["running"], json!([]));
        assert!(entries(&desk, &id)[journal.len()..].iter().all(|entry| entry["event"]["type"] == "processes_ended"));

        let clicks: Vec<_> = desk.site.marks(&round.to_string()).iter().map(text).collect();
        assert_eq!(clicks.iter().collect::<BTreeSet<_>>().len(), clicks.len(), "round {round}: {clicks:?}");
        for target in &clicks {
            let intents = events("step_started").filter(|event| event["call"]["params"]["target"] == *target).count();
            assert_eq!(intents, 1, "round {round}: {target} in {journal:#?}");
        }
        unknown += u64::from(chat["state"] == "unknown");
        cut_steps += u64::from(events("step_started").count() > events("step_ended").count());
        cut_agents += u64::from(chat["processes"] != json!([]));
    }
    println!("{KILLS} kills: {unknown} in a request, {cut_steps} in a step, {cut_agents} with an agent CLI running");
    assert!(unknown > KILLS / 2 && cut_steps > 0 && cut_agents > 0, "the kills missed the conversations");
}

#[test]
fn a_crash_in_mid_click_is_unknown_and_goes_on_only_in_a_linked_conversation() {
    let (desk, latch) = (Desk::new(), Latch::default());
    let held = latch.clone();
    desk.site.route("/paid", move |_| Answer::html("Paid").behind(&held));
    let page = desk.site.page("/pay", "<form method=post action=/paid><button>Pay</button></form>");
    desk.model.push(open(&page)).push(click("text=Pay"));
    let running = desk.spawn(&["run", "Pay the bill", "--json"]);
    desk.site.wait_for_visit("/paid");
    desk.ok(&["chat", "send", "last", "And the next"]);
    signal(desk.daemon_pid().unwrap(), Signal::KILL);
    let run = Run::finish(running);
    assert_eq!((run.code, &run.json()["data"]["state"]), (4, &json!("unknown")), "{run}");

    let id = text(&run.json()["data"]["conversation"]);
    assert_eq!(desk.data(&["chat", "list"])["conversations"][0]["state"], "unknown");
    let review = desk.ok(&["chat", "review", &id]);
    for part in ["unknown click text=Pay", &format!("last page: {page}"), "1. And the next"] {
        assert!(review.contains(part), "{part} is not in:\n{review}");
    }
    assert_eq!(
        [desk.error(&["chat", "send", &id, "Hello"]).code, desk.error(&["chat", "resume", &id]).code],
        ["conflict"; 2]
    );

    desk.model.push(Reply::text("It was paid."));
    let next = text(&desk.data(&["run", "Check whether it went through", "--continue", &id])["conversation"]);
    assert_eq!((&desk.chat(&next)["continues"], &desk.chat(&id)["continued_in"]), (&json!(id), &json!(next)));
    let told = desk.model.requests().pop().unwrap();
    assert!(told.contains("unknown: click text=Pay") && !told.contains("And the next"));
    assert_eq!((desk.site.visits("/paid").len(), desk.model.requests().len()), (1, 3));
    latch.open();
}

#[test]
fn an_agent_process_that_outlives_a_crash_must_be_ended_first() {
    let (mut desk, _user) = desk_with_clis();
    let (wrapper, real) = (desk.path().join("claude"), agent_cli::programs().join("claude"));
    let linger = desk.path().join("linger");
    fs::write(&wrapper, format!("#!/bin/sh\n{real:?} \"$@\"\nif [ -e {linger:?} ]; then sleep 120; fi\n")).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", desk.path().display(), env::var("PATH").unwrap());
    desk.home = desk.home.with_env("PATH", path);
    desk.model.push(Reply::text("Hm").stall());
    let id = desk.start(&["Wait", "--agent", "claude"]);
    desk.model.wait_for_requests(1);
    let agent = wait_for("its process", || desk.chat(&id)["processes"][0]["pid"].as_u64()) as u32;
    fs::write(&linger, "").unwrap();

    // The daemon's other child is the watchdog that would end the agent.
    let daemon = desk.daemon_pid().unwrap();
    children(daemon).into_iter().filter(|child| *child != agent).for_each(|child| signal(child, Signal::KILL));
    signal(daemon, Signal::KILL);
    wait_until("the daemon to end", || !any_running(&[daemon]));

    assert_eq!(desk.data(&["chat", "review", &id])["running"][0]["pid"], agent);
    assert!(desk.error(&["run", "Go on", "--continue", &id]).hint.contains("end-process"));
    assert!(desk.error(&["chat", "options", &id, "--effort", "low"]).hint.contains("end-process"));
    let tree = [descendants(agent), vec![agent]].concat();
    desk.ok(&["chat", "end-process", &id]);
    assert!(!any_running(&tree));
    fs::remove_file(linger).unwrap();
    desk.model.push(Reply::text("Here again."));
    assert_eq!(desk.data(&["run", "Go on", "--continue", &id])["answer"], "Here again.");
}
