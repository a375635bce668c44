use serde_json::{Value, json};
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::process::{Signal, signal};
use tabhand_testkit::{wait_for, wait_until};

use crate::desk::{Desk, click};

#[test]
fn a_schedule_made_in_the_panel_fires_with_the_panel_closed_and_is_managed_there() {
    let desk = Desk::new();
    let stored = || desk.home.data(&["schedule", "list"])["schedules"][0].clone();
    let panel = desk.panel();
    panel.send("Emulation.setTimezoneOverride", json!({"timezoneId": "Asia/Tokyo"}));
    panel.press("Scheduled prompts");
    panel.press("New");
    panel.fill("#task", "Buy a lamp");
    panel.press("Advanced");
    panel.fill("[name=expression]", "0 0 30 2 *");
    panel.press("Save");
    panel.wait_for_text("no date matches it");
    panel.fill("[name=expression]", "0 0 29 2 *");
    panel.press("Permissions");
    panel.fill("dialog [name=sites]", "127.0.0.1");
    panel.click("dialog [type=submit]");
    panel.wait_for_count("dialog", 0);
    panel.press("Save");
    panel.wait_for_text("Next: ");
    let made = stored();
    let id = made["id"].as_str().unwrap();
    assert!(made["next_run"].as_str().unwrap().ends_with("-02-29T00:00:00+09:00"), "{made}");
    assert_eq!(made["options"]["sites"], json!(["127.0.0.1"]));
    desk.close(panel);

    // The pause lets the first run be the only one.
    let paused = Gate::new();
    desk.model.push(desk.open_shop().hold(&paused)).push(click("#buy")).push(Reply::text("The lamp is bought."));
    desk.home.ok(&["schedule", "edit", id, "--every", "1s"]);
    desk.model.wait_for_requests(1);
    desk.home.ok(&["schedule", "pause", id]);
    paused.open();
    desk.site.wait_for_mark("bought");
    let run =
        wait_for("the run to end", || Some(stored()["runs"][0].clone()).filter(|run| run["state"] == "completed"));
    let notified = json!([format!("chat:{}", run["conversation"].as_str().unwrap())]);
    wait_until("its notification", || {
        desk.browser.chrome("Object.keys(await chrome.notifications.getAll())") == notified
    });
    wait_until("its tab to close", || desk.browser.tabs().iter().all(|tab| tab["title"] != "Shop"));

    let panel = desk.panel();
    panel.press("Scheduled prompts");
    panel.press("Edit the schedule");
    panel.choose("[name=kind]", "weekly");
    panel.choose("[name=weekday]", "Friday");
    panel.press("Save");
    panel.wait_for_text("Every Friday at 09:00");
    assert_eq!(stored()["timing"]["expression"], "0 9 * * 5");
    panel.press("Edit the schedule");
    panel.wait_for_value("[name=weekday]", "5");
    panel.choose("[name=kind]", "every");
    panel.choose("[name=unit]", "day");
    panel.fill("[name=amount]", "30");
    panel.press("Save");
    panel.wait_for_text("Every 30 days");
    panel.press("Resume");
    panel.wait_for_text("Next: ");
    assert_eq!(stored()["options"], made["options"]);

    desk.model.push(Reply::text("Never said.").stall());
    panel.press("Run now");
    desk.model.wait_for_requests(4);
    signal(desk.home.daemon_pid().unwrap(), Signal::KILL);
    panel.wait_for_text("Tabhand is not running");
    desk.home.ok(&["daemon", "start"]);
    panel.press("I have reviewed it");
    panel.wait_for_text("Run now");
    assert_eq!(stored()["runs"][0]["cleared"], true);

    panel.press_part("Earlier runs");
    panel.press_part("Not checked");
    panel.wait_for_text("The lamp is bought.");
    panel.press("History");
    panel.press("Scheduled prompts");
    panel.press("Remove Buy a lamp");
    panel.press("Remove");
    panel.wait_for_text("Nothing is scheduled yet.");
    assert_eq!(stored(), Value::Null);
}
