use tabhand_testkit::model::Reply;

use super::{STORE, Tour};
use crate::desk::{Desk, Panel, click};

pub fn skills(desk: &Desk, tour: &Tour) {
    let (panel, template) =
        (&tour.panel, "Find the cheapest {{item}} that ships to {{country}}, and put it in the cart.");
    let limits = ["--tools", "open,snapshot,click,fill", "--url-patterns", "*/*"];
    desk.home
        .ok(&[&["skill", "create", "best-price", template, "--description", "Compare offers"], &limits[..]].concat());
    desk.home.ok(&["skill", "disable", "auto_group_tabs"]);
    tour.press("newConversation");
    tour.look("skill-suggested", ".skill-suggestions");
    panel.write("/");
    tour.look("skill-menu", "[role=option]");
    panel.write("/best-price ");
    panel.enter(0);
    tour.look_at_sheet("skill-arguments", "input");
    tour.press("skills");
    tour.look("skills", ".skill-mark");
    tour.press("skillImport");
    tour.look_at_sheet("skill-import", "[name=git]");
    panel.press_part("/best-price");
    tour.look("skill", "dialog .facts");
    tour.press("skillEdit");
    tour.look("skill-editor", "[name=template]");
}

pub fn recording(desk: &Desk, tour: &Tour, store: &str) {
    let panel = &tour.panel;
    desk.browser.open_tab(&format!("{store}?again"));
    tour.press("back");
    tour.press("skills");
    tour.press("recordButton");
    tour.look("record", ".actions .primary:enabled");
    tour.press("recordStart");
    let page = Panel(desk.browser.devtools.find("?again"));
    page.wait_for_count("tabhand-recording", 1);
    page.fill("input", "Arc");
    page.point_and_click("button", 0);
    tour.look("recording", ".trace li:nth-child(3)");
    tour.press("recordStop");
    tour.look("record-review", ".trace-value");
    panel.fill("[name=skill]", "add-lamp");
    tour.press("saveAsSkill");
    panel.press_part("/add-lamp");
    tour.look("skill-with-steps", "dialog .facts");
    tour.press("replay");
    tour.look("replay", "dialog [name=takeover]");
    desk.site.page("/lamps", &STORE.replace("Add Arc to cart", "Buy Arc"));
    desk.model.push(click("text=Buy Arc")).push(Reply::text("The button is named Buy Arc now."));
    panel.click("[name=takeover]");
    tour.press("replay");
    tour.look("repair", ".repair");
}

pub fn schedules(desk: &Desk, tour: &Tour) {
    tour.press("history");
    tour.press("schedules");
    tour.press("newSchedule");
    tour.look("new-schedule", "[name=at]");
    tour.press("helpCancel");
    desk.home.ok(&["schedule", "add", "--every", "6h", "--name", "Price of the Arc lamp", "Look up its price"]);
    let morning = ["schedule", "add", "--weekdays", "08:30", "--browser", "Office", "List yesterday's late orders"];
    desk.home.run(&["schedule", "run-now", desk.home.data(&morning)["id"].as_str().unwrap()]);
    tour.look("schedules", ".schedule .problem");
}
