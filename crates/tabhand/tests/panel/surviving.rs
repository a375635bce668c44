use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::process::{Signal, any_running, signal};
use tabhand_testkit::{Answer, Latch, wait_until};

use crate::desk::{Desk, click};
use crate::lingering::LingeringCodex;

#[test]
fn closing_the_panel_or_killing_the_worker_loses_and_doubles_nothing() {
    let desk = Desk::new();
    let (panel, gate) = (desk.panel(), Gate::new());
    desk.model.push(Reply::text("While closed.").hold(&gate)).push(Reply::text("Half an answer").stall());
    desk.model.always(|_| Reply::text("Fine."));
    panel.say("One");
    panel.wait_for_text("At work");
    panel.say("Two");
    desk.close(panel);
    gate.open();
    desk.model.wait_for_requests(2);

    let panel = desk.panel();
    panel.wait_for_text("Half an answer");
    // The daemon gets the message only after the worker has died, and its answer can never come back.
    let (daemon, worker) = (desk.home.daemon_pid().unwrap(), desk.browser.worker().id.clone());
    panel.write("Three");
    signal(daemon, Signal::STOP);
    panel.enter(0);
    panel.wait_until("message.readOnly");
    desk.browser.devtools.send(None, "Target.closeTarget", json!({"targetId": worker}));
    panel.wait_until("chrome.runtime.getContexts({}).then(() => true)");
    signal(daemon, Signal::CONT);
    panel.wait_for_draft("");
    panel.wait_for_text("Queued: 1");
    assert_ne!(desk.browser.worker().id, worker);
    assert_eq!(panel.texts(".markdown"), json!(["While closed.", "Half an answer"]));

    panel.press("Stop");
    panel.press("Resume queue");
    panel.wait_for_turns(3);
    assert_eq!(panel.texts(".sent"), json!(["One", "Two", "Three"]));
    assert_eq!(panel.texts(".markdown"), json!(["While closed.", "Half an answer", "Fine."]));
    assert_eq!(desk.started(), ["One", "Two", "Three"]);
}

#[test]
fn after_a_crash_the_user_reviews_and_continues_in_a_new_conversation() {
    let desk = Desk::new();
    let (panel, latch) = (desk.panel(), Latch::default());
    let held = latch.clone();
    desk.site.route("/pay", move |_| Answer::text("ok").behind(&held));
    let pay = "const r = new XMLHttpRequest(); r.open('GET', '/pay', false); r.send()";
    let till = desk.site.page("/till", &format!("<button onclick=\"{pay}\">Pay</button>"));
    desk.model.push(Reply::call("open", json!({"url": till}))).push(click("text=Pay")).push(Reply::text("Checked."));
    panel.say("Pay the bill");
    desk.site.wait_for_visit("/pay");
    signal(desk.home.daemon_pid().unwrap(), Signal::KILL);
    latch.open();
    panel.wait_for_text("Tabhand is not running");
    desk.home.ok(&["daemon", "start"]);
    panel.wait_for_text("2 steps · 1 unknown");
    panel.press("Review what may have happened");
    panel.wait_for_count(".attention .step", 2);

    panel.write("See whether it was paid");
    panel.press("Continue in a new conversation");
    panel.wait_for_text("Checked.");
    assert_eq!(panel.texts(".sent"), json!(["See whether it was paid"]));
    assert_eq!(desk.site.visits("/pay").len(), 1);
    panel.press("Open the conversation that this continues");
    panel.wait_for_text("Open the conversation that continues it");
    panel.wait_for_count("#message", 0);
}

#[test]
fn a_stop_is_shown_as_unconfirmed_and_an_old_agent_process_can_be_ended() {
    let (codex, desk) = LingeringCodex::at_a_desk(None);
    desk.home.ok(&["chat", "settings", "--agent", "codex"]);
    let panel = desk.panel();
    desk.model.always(|_| Reply::text("Thinking").stall());
    panel.say("Wait");
    desk.model.wait_for_requests(1);
    let agent = codex.outlive_the_daemon(&desk);
    panel.wait_for_text("Tabhand is not running");
    desk.home.ok(&["daemon", "start"]);
    panel.wait_for_text(&format!("The old agent still runs (process {agent})"));
    panel.press("End the old agent process");
    panel.wait_for_text("To go on, write what to do next.");
    assert!(!any_running(&[agent]));

    codex.linger(false);
    panel.write("Again");
    panel.press("Continue in a new conversation");
    desk.model.wait_for_requests(2);
    panel.wait_for_text("At work");
    codex.linger(true);
    let watch = "window.states = new Set(), new MutationObserver(() => states.add(document.querySelector('footer .status')?.innerText))
        .observe(document.body, {subtree: true, childList: true, characterData: true})";
    panel.eval(watch);
    panel.press("Stop");
    panel.wait_for_turns(1);
    panel.wait_until("states.has('Stop requested, waiting for confirmation') && states.has('Stopped')");
}

#[test]
fn two_thousand_steps_draw_no_more_than_a_screenful() {
    let desk = Desk::new();
    desk.model.push(desk.open_shop().and_call("click", json!({"target": "<"})));
    for _ in 0..2 {
        let list = || json!({"action": "list"});
        desk.model.push((1..999).fold(Reply::call("tab", list()), |reply, _| reply.and_call("tab", list())));
    }
    desk.model.push(Reply::text("That was long.")).always(|_| Reply::text("Short."));
    desk.home.ok(&["run", "Long", "--max-steps", "3000"]);

    let panel = desk.panel();
    panel.press("History");
    panel.eval(
        "new MutationObserver(() => window.early ??= document.querySelector('[aria-busy=true] .sent')?.innerText)
        .observe(document.body, {subtree: true, childList: true})",
    );
    panel.press_part("Long");
    panel.wait_until("early === 'Long'");
    panel.press("History");
    desk.home.ok(&["run", "--continue", "last", "Then short"]);
    panel.press_part("Long");
    panel.wait_for_text("Short.");
    assert_eq!(panel.texts(".sent"), json!(["Then short"]));
    panel.press("Show earlier messages");
    panel.wait_for_text("2,000 steps · 1 failed");
    assert_eq!(panel.texts(".sent"), json!(["Long", "Then short"]));
    panel.press_part("2,000 steps");
    panel.wait_until("document.querySelectorAll('.long .step').length > 5");
    wait_until("the last step", || {
        panel.eval("document.querySelector('.long').scrollTop = 1e6");
        panel.click(".long > * > :last-child button");
        let last = panel.try_eval("document.querySelector('dialog h2').innerText") == Ok(json!("Step 2,000"));
        panel.escape();
        last
    });
    let elements = panel.eval("document.querySelectorAll('*').length").as_u64().unwrap();
    assert!(elements < 600, "{elements} elements");
}
