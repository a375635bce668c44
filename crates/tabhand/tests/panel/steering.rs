use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};

use crate::desk::{CONTROL, Desk, click};

#[test]
fn the_queue_can_be_edited_passed_and_resumed() {
    let desk = Desk::new();
    let panel = desk.panel();
    desk.model.push(Reply::text("Thinking").stall()).always(|_| Reply::text("Fine."));
    panel.say("First");
    panel.wait_for_text("Thinking");
    panel.say("Unwanted");
    panel.say("Secnod");
    panel.wait_for_text("Queued: 2");
    panel.press("Remove from the queue");
    panel.confirm("Unwanted");
    panel.wait_for_text("Queued: 1");
    panel.press("Edit the message");
    panel.fill("dialog textarea", "Second");
    panel.press("Save");
    panel.wait_for_count("dialog", 0);

    panel.write("Urgent");
    panel.enter(CONTROL);
    panel.wait_for_turns(2);
    panel.wait_for_text("Queue paused: 1");
    assert_eq!(desk.started(), ["First", "Urgent"]);
    panel.press("Resume queue");
    panel.wait_for_turns(3);
    assert_eq!(panel.texts(".sent"), json!(["First", "Urgent", "Second"]));
    assert_eq!(panel.texts("footer .status"), json!(["Stopped", "Turn ended", "Turn ended"]));
}

#[test]
fn approvals_help_hints_pause_drift_and_stop() {
    let desk = Desk::new();
    let (panel, gate) = (desk.panel(), Gate::new());
    desk.model.push(desk.open_shop()).push(click("#buy")).push(click("#buy")).push(Reply::text("Bought once."));
    panel.choose("#permission", "Ask first");
    panel.say("Buy");
    for (step, answer) in ["Approve", "Decline", "Approve"].into_iter().enumerate() {
        panel.wait_for_count(".step", step);
        desk.model.wait_for_requests(step + 1);
        panel.wait_for_text("Allow this step?");
        assert!(desk.site.marks("bought").is_empty());
        panel.press(answer);
    }
    panel.wait_for_turns(1);
    assert_eq!(desk.site.marks("bought").len(), 1);
    panel.press_part("2 steps");
    panel.wait_for_text("You declined: Click button “Buy”");

    // A ref of an earlier request has its name too, and a request for help needs no approval of its own.
    desk.model.push_with(|seen| click(&seen.find_ref("Buy")));
    desk.model.push(Reply::call("ask_human", json!({"message": "Please sign in"}))).push(Reply::text("Thanks."));
    panel.say("Once more");
    panel.wait_for_text("Allow this step?\n\nClick button “Buy”");
    assert_eq!(panel.texts(".attention .muted"), json!([desk.shop]));
    panel.press("Decline");
    panel.wait_for_text("The agent needs your help");
    panel.wait_for_text("Waiting for you");
    panel.press("Done");
    panel.wait_for_turns(2);

    panel.choose("#permission", "Full access");
    panel.wait_until("permission.value === 'full'");
    for _ in 0..3 {
        desk.model.push(click("<"));
    }
    desk.model.push(click("#buy").hold(&gate)).push(Reply::text("Thinking").stall());
    panel.say("Again");
    desk.model.wait_for_requests(11);
    panel.wait_for_text("Several steps in a row have failed");

    panel.press("Pause");
    panel.wait_until("/Paused|Pausing/.test(document.body.innerText)");
    gate.open();
    panel.wait_for_text("The next step waits for you.");
    let (tabs, elsewhere) = (desk.browser.tabs(), desk.site.other_url("/shop"));
    let tab = &tabs.iter().find(|tab| tab["url"] == desk.shop).unwrap()["id"];
    desk.browser.chrome(&format!("chrome.tabs.update({tab}, {})", json!({"url": elsewhere})));
    panel.wait_until(&format!(
        "chrome.tabs.get({tab}).then((it) => it.url === '{elsewhere}' && it.status === 'complete')"
    ));
    panel.press("Resume");
    panel.wait_for_text("A tab changed during the pause");
    assert_eq!(panel.texts(".attention dd"), json!([desk.shop, elsewhere]));
    assert_eq!(desk.site.marks("bought").len(), 1);
    panel.press("Resume anyway");
    panel.wait_for_text("Thinking");
    assert_eq!(desk.site.marks("bought").len(), 2);
    panel.press("Stop");
    panel.wait_for_turns(3);
    assert_eq!(desk.chat()["state"], "stopped");
}
