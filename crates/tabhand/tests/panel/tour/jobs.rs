use std::fs;

use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::wait_until;

use super::Tour;
use crate::desk::Desk;
use crate::jobs::price_list;

/// The recorded skill's button has been renamed by now, so its first row fails.
pub fn rows(desk: &Desk, tour: &Tour) {
    let panel = &tour.panel;
    let sheet = desk.home.path().join("lamps to order.csv");
    fs::write(&sheet, "Search,Price\nArc,39\nHalo,54\nStudio,72\nMoon,18\n").unwrap();
    tour.press("newConversation");
    tour.press("suggestRows");
    panel.choose("[name=skill]", "add-lamp");
    tour.look("rows-start", ".reason");
    panel.pick_files(&[sheet]);
    tour.look("rows-matched", ".actions .primary:enabled");
    panel.click(".actions .primary");
    panel.wait_until("(document.querySelector('.troubled + section').scrollIntoView(), true)");
    tour.look("rows-ended", ".troubled");
    panel.click(".troubled .next :last-child");
    tour.look_at_sheet("confirm", ".danger");
}

pub fn collect_and_watch(desk: &Desk, tour: &Tour) {
    let panel = &tour.panel;
    let gate = Gate::new();
    let code = "for (const row of [2, 3]) await get({what: 'text', target: `tr:nth-child(${row})`});";
    desk.model.push(Reply::call("open", json!({"url": desk.site.page("/prices", &price_list(10))})));
    desk.model.push(Reply::call("script", json!({"code": code})).hold(&gate));
    desk.model.push(Reply::call("extract", json!({"target": "table"}))).push(Reply::text("There are eight lamps."));
    tour.press("newConversation");
    tour.press("detachPage");
    panel.say("Collect the prices");
    tour.look("live", ".live");
    gate.open();
    panel.wait_for_turns(1);
    tour.look("collected", ".data");
    panel.click(".steps .summary");
    panel.click(".steps button.step:nth-of-type(3)");
    tour.look_at_sheet("script", ".receipts");
    tour.press("watchThis");
    tour.look("watch", "dialog [name=seconds]");
    let extract = || Reply::call("extract", json!({"target": "table"}));
    for _ in 0..2 {
        desk.model.push(Reply::call("open", json!({"url": desk.site.url("/prices")})));
        desk.model.push(extract()).push(Reply::text("There are eight lamps."));
    }
    tour.press("watchStart");
    let schedule = || desk.home.data(&["schedule", "list"])["schedules"][0].clone();
    wait_until("the first check", || schedule()["runs"][0]["state"] == "completed");
    desk.site.page("/prices", &price_list(10).replace("€13", "€9"));
    let id = schedule()["id"].as_str().unwrap().to_owned();
    desk.home.ok(&["schedule", "run-now", &id]);
    tour.press("close");
    tour.press("history");
    panel.wait_until("(({length}) => length === 3)([...document.querySelectorAll('.entry')].filter((it) => it.innerText.includes('Collect the prices')))");
    panel.click(".entry .tab");
    tour.look("changed", ".changes");
    desk.home.ok(&["schedule", "remove", &id]);
}
