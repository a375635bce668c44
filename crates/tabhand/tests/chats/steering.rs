use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::{Answer, Latch, wait_until};

use crate::desk::{Desk, click, open, text};

/// A conversation whose first reply waits for the gate.
fn held(desk: &Desk, reply: Reply) -> (String, Gate) {
    let gate = Gate::new();
    desk.model.push(reply.hold(&gate)).always(|_| Reply::text("ok"));
    let id = desk.start(&["first"]);
    desk.model.wait_for_requests(1);
    (id, gate)
}

fn wait_for_request(desk: &Desk, id: &str, number: u32) {
    desk.wait(id, "the request's end", |chat| chat["request"]["number"] == number && chat["state"] == "completed");
}

#[test]
fn queued_messages_can_be_edited_removed_and_resent_without_effect() {
    let desk = Desk::new();
    let (id, gate) = held(&desk, Reply::text("ok"));
    let send = |name: &str| desk.data(&["chat", "send", &id, name, "--message-id", name])["duplicate"] == true;
    assert_eq!(["second", "third", "fourth", "second"].map(send), [false, false, false, true]);
    desk.ok(&["chat", "queue", &id, "--remove", "2"]);
    assert_eq!(
        desk.ok(&["chat", "queue", &id, "--edit", "2", "fourth, edited"]),
        "queued:\n  1. second\n  2. fourth, edited"
    );
    assert_eq!(desk.error(&["chat", "queue", &id, "--remove", "0"]).code, "not_found");
    gate.open();
    wait_for_request(&desk, &id, 3);
    assert_eq!(["second", "third"].map(send), [true, true]);
    assert_eq!(desk.started(&id), ["first", "second", "fourth, edited"]);
    assert_eq!(desk.model.requests().len(), 3);
}

#[test]
fn a_failure_pauses_the_queue_until_resume_even_across_a_restart() {
    let desk = Desk::new();
    let (id, gate) = held(&desk, Reply::call("snapshot", json!({})));
    desk.model.push(Reply::status(400, "no"));
    desk.ok(&["chat", "send", &id, "second"]);
    gate.open();
    assert_eq!(desk.wait_for_state(&id, "failed")["queue_paused"], true);
    desk.ok(&["daemon", "stop"]);
    assert_eq!(desk.started(&id), ["first"]);
    desk.ok(&["chat", "resume", &id]);
    wait_for_request(&desk, &id, 2);
}

#[test]
fn stop_and_send_goes_first_and_the_rest_stays_paused() {
    let desk = Desk::new();
    let (id, _gate) = held(&desk, Reply::text("never"));
    desk.ok(&["chat", "send", &id, "later"]);
    desk.ok(&["chat", "send", &id, "now", "--stop"]);
    wait_for_request(&desk, &id, 2);
    assert_eq!(desk.started(&id), ["first", "now"]);
    assert_eq!(desk.events(&id, "request_ended")[0]["ending"]["state"], "stopped");
    assert!(desk.ok(&["chat", "queue", &id]).contains("paused until"));
}

#[test]
fn options_change_only_while_idle_and_apply_from_the_next_reply() {
    let desk = Desk::new();
    let (id, gate) = held(&desk, Reply::text("ok"));
    let change = ["chat", "options", &id, "--model", "other", "--tools", "get", "--effort", "high"];
    assert_eq!(desk.error(&change).code, "conflict");
    gate.open();
    wait_for_request(&desk, &id, 1);
    desk.ok(&change);
    desk.ok(&["run", "again", "--continue", &id]);
    let sent = desk.model.requests().pop().unwrap();
    assert_eq!((sent.tools(), &sent.body["model"]), (vec!["get".to_owned()], &json!("other")));
    assert!(sent.body.to_string().contains("\"high\""));
    assert_eq!(desk.data(&["chat", "settings"])["defaults"]["model"], json!(null));
}

#[test]
fn a_pause_holds_the_next_step_and_drift_must_be_accepted() {
    let (desk, gate, leave) = (Desk::new(), Gate::new(), Latch::default());
    desk.site.page("/shop", &format!("{}<script>mark('moved', 1)</script>", crate::desk::SHOP));
    let waiting = leave.clone();
    desk.site.route("/leave", move |_| Answer::text("go").behind(&waiting));
    let page = "<script>fetch('/leave').then(() => location = '{other}/shop')</script>Wait here";
    desk.model.push(open(&desk.site.page("/start", page))).push(click("#buy").hold(&gate)).push(Reply::text("ok"));
    let id = desk.start(&["Buy"]);
    desk.model.wait_for_requests(2);
    assert_eq!(desk.data(&["chat", "pause", &id])["state"], "paused");
    gate.open();
    leave.open();
    desk.site.wait_for_mark("moved");

    let refusal = desk.error(&["chat", "resume", &id]);
    let (was, now) = (desk.site.url("/start"), desk.site.other_url("/shop"));
    assert!(refusal.message.contains(&format!("was on {was} and is now on {now}")), "{refusal:?}");
    assert_eq!((desk.events(&id, "step_started").len(), desk.site.marks("bought").len()), (1, 0));
    desk.ok(&["chat", "resume", &id, "--accept-drift"]);
    wait_for_request(&desk, &id, 1);
    desk.site.wait_for_mark("bought");
}

#[test]
fn a_watcher_that_comes_late_gets_the_whole_reply_once() {
    let desk = Desk::new();
    desk.model.push(Reply::text("One.").and_call("snapshot", json!({}))).push(Reply::text("Two.").stall());
    let id = desk.start(&["Count"]);
    desk.model.wait_for_requests(2);
    let watcher = desk.spawn(&["chat", "watch", &id]);
    wait_until("the step", || !desk.events(&id, "step_ended").is_empty());
    desk.ok(&["chat", "stop", &id]);
    let run = tabhand_testkit::Run::finish(watcher);
    assert_eq!(
        (run.code, run.stdout.matches("One.").count(), run.stdout.matches("[failed]").count()),
        (1, 1, 1),
        "{run}"
    );
    assert_eq!(desk.model.requests().len(), 2);
}

#[test]
fn stopping_the_daemon_stops_the_request_and_says_so() {
    let desk = Desk::new();
    desk.model.push(Reply::text("Hm").stall());
    let mut child = desk.spawn(&["run", "Wait"]);
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    desk.ok(&["daemon", "stop"]);
    let run = tabhand_testkit::Run::finish(child);
    assert!(run.code == 1 && run.stdout.contains("\nstopped ·"), "{run}");
    assert_eq!(text(&desk.chat("last")["state"]), "stopped");
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_a_vanished_command_stops_the_request() {
    use tabhand_testkit::process::{Signal, signal};

    let desk = Desk::new();
    desk.model.always(|_| Reply::text("Hm").stall());
    for (sent, exit) in [(Signal::INT, 1), (Signal::KILL, -1)] {
        let mut child = desk.spawn(&["run", "Wait"]);
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        signal(child.id(), sent);
        assert_eq!(tabhand_testkit::Run::finish(child).code, exit);
        desk.wait_for_state("last", "stopped");
    }
}

#[cfg(unix)]
#[test]
fn a_task_works_in_the_users_browser_and_stop_there_ends_it() {
    let desk = Desk::new();
    let browser = tabhand_testkit::UserBrowser::start(&desk);
    desk.model.push(desk.open_shop()).push(click("#buy")).push(Reply::text("Hm").stall());
    let id = desk.start(&["Buy at 127.0.0.1", "--browser", "user"]);
    desk.model.wait_for_requests(3);
    desk.site.wait_for_mark("bought");
    assert!(browser.tabs().iter().any(|tab| tab["url"] == desk.site.url("/shop")));
    // What the Stop shortcut and the debugging bar do to a session.
    let (panel, stop) = (browser.panel(), json!({"type": "stop", "session": format!("chat-{id}"), "stopped": true}));
    panel.wait_until(&format!("(chrome.runtime.connect({{name: 'panel'}}).postMessage({stop}), true)"));
    desk.wait_for_state(&id, "stopped");
}
