//! What the user has typed outlasts whatever happens before it is saved.

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::process::{Signal, signal};

use crate::desk::{Desk, Panel};

const STORED: &str =
    "Promise.all([localStorage, chrome.storage.local.get(), chrome.storage.session.get()]).then(JSON.stringify)";

#[test]
fn forms_outlast_leaving_closing_a_second_window_and_a_restart_and_store_no_key() {
    let desk = Desk::new();
    let panel = desk.panel();
    panel.press("Skill library");
    panel.press("New skill");
    panel.fill("[name=name]", "Find price");
    panel.fill("[name=template]", "Find the price of {{item}}.");
    panel.press("Scheduled prompts");
    panel.press("New");
    panel.fill("#task", "Check my orders");
    panel.choose("[name=kind]", "weekly");
    panel.choose("[name=weekday]", "Friday");
    panel.press("Permissions");
    panel.fill("dialog [name=sites]", "shop.example");
    panel.click("dialog [name=allow_eval]");
    panel.escape();
    panel.press("Permissions");
    panel.wait_until("document.querySelector('dialog [name=allow_eval]').checked");
    panel.click("dialog [type=submit]");
    panel.wait_for_count("dialog", 0);
    panel.press("Settings");
    panel.press("Secrets");
    panel.fill("[name=name]", "bank");
    panel.fill("[name=value]", "half-a-passw");
    panel.press("Back");
    panel.press("Settings");
    panel.press("Secrets");
    panel.wait_for_value("[name=value]", "half-a-passw");
    assert!(panel.eval(STORED).as_str().is_some_and(|stored| stored.contains("bank") && !stored.contains("half-a")));
    desk.close(panel);

    let panel = desk.panel();
    panel.press("Scheduled prompts");
    panel.press("Go on editing");
    panel.wait_for_value("[name=weekday]", "5");
    signal(desk.home.daemon_pid().unwrap(), Signal::KILL);
    panel.wait_for_text("Tabhand is not running");
    desk.home.ok(&["daemon", "start"]);
    panel.wait_until_gone("Tabhand is not running");
    panel.press("Save");
    panel.wait_for_text("Every Friday");
    panel.wait_until_gone("Not saved yet");
    let made = desk.home.data(&["schedule", "list"])["schedules"][0].take();
    assert_eq!(
        json!([made["task"], made["options"]["sites"], made["options"]["allow_eval"]]),
        json!(["Check my orders", ["shop.example"], true])
    );

    let second = Panel(desk.browser.panel());
    for each in [&panel, &second] {
        each.press("Skill library");
        each.press("New skill");
        each.wait_for_value("[name=name]", "Find price");
    }
    panel.fill("[name=description]", "From the first window");
    second.wait_for_value("[name=description]", "From the first window");
    second.press("Cancel");
    second.wait_for_text("Discard what you typed?");
    second.escape();
    second.press("Save");
    second.press_part("/find-price");
    second.press("Edit");
    second.fill("[name=description]", "Unwanted");
    second.press("Cancel");
    second.confirm("Discard what you typed?");
    second.press_part("/find-price");
    second.press("Edit");
    second.wait_for_value("[name=description]", "From the first window");

    for each in [&panel, &second] {
        each.press("Back");
    }
    panel.write("Half a thought");
    second.wait_for_draft("Half a thought");
}

#[test]
fn a_queued_message_keeps_its_edit_and_goes_on_after_a_crash() {
    let desk = Desk::new();
    let panel = desk.panel();
    let notes = desk.home.path().join("notes.txt");
    std::fs::write(&notes, "Socket E27").unwrap();
    desk.model.push(Reply::text("Thinking").stall());
    panel.say("First");
    panel.wait_for_text("Thinking");
    panel.pick_files(&[notes]);
    panel.wait_for_text("notes.txt");
    panel.say("Secnod");
    panel.press("Edit the message");
    panel.fill("dialog textarea", "Second");
    panel.click_at(json!({"x": 100, "y": 10}), 0);
    panel.wait_for_count("dialog", 0);
    panel.press("Edit the message");
    panel.wait_for_value("dialog textarea", "Second");
    panel.press("Save");
    panel.wait_for_count("dialog", 0);

    signal(desk.home.daemon_pid().unwrap(), Signal::KILL);
    panel.wait_for_text("Tabhand is not running");
    desk.home.ok(&["daemon", "start"]);
    panel.wait_for_text("Tabhand lost track");
    desk.model.push(Reply::text("Looked.")).push(Reply::call("read", json!({"source": "notes.txt"})));
    desk.model.push(Reply::text("Read."));
    panel.say("Look first");
    panel.wait_for_text("Looked.");
    panel.press("Send now");
    panel.wait_for_text("Read.");
    panel.wait_for_count(".queue", 0);
    assert!(desk.model.requests().last().unwrap().contains("Socket E27"));
    assert_eq!(panel.texts(".sent p"), json!(["Look first", "Second"]));
}
