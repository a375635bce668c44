use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, Panel, click};

const FORM: &str = r#"<title>Greeting</title><meta charset="utf-8"><label>Your name <input id="who"></label> <label>Town <input id="town"></label>
    <button onclick="mark('sent', [who.value, town.value]); this.after(` Hello ${who.value}`)">Send</button>"#;

#[test]
fn the_user_records_reviews_replays_and_repairs_a_task_and_saves_a_conversation() {
    let desk = Desk::new();
    let form = desk.site.page("/form", FORM);
    desk.browser.open_tab(&form);
    let panel = desk.panel();
    for button in ["Skill library", "Record", "Start recording"] {
        panel.press(button);
    }
    let page = Panel(desk.browser.devtools.find("/form"));
    page.wait_for_count("tabhand-recording", 1);
    page.fill("#who", "Ada");
    page.fill("#town", "Bern");
    page.point_and_click("button", 0);
    panel.wait_for_text("Click button “Send”");

    // The recording goes on while the panel shows something else.
    for button in ["Back", "Show", "Stop recording"] {
        panel.press(button);
    }
    panel.fill("[name=name-your_name]", "guest");
    panel.click("[name=asks-town]");
    panel.fill("[name=skill]", "greet");
    panel.press("Save as skill");
    let replay = |guest: &str, takeover: bool| {
        panel.press_part("/greet");
        panel.press("Replay");
        panel.fill("[name=argument-guest]", guest);
        panel.wait_for_count("[name=argument-town]", 0);
        if takeover {
            panel.click("[name=takeover]");
        }
        panel.press("Replay");
    };
    replay("Bob", false);
    panel.wait_for_text("Replayed");
    assert_eq!((desk.site.mark("sent"), desk.model.requests().len()), (json!(["Bob", "Bern"]), 0));
    assert_eq!(desk.chat()["request"]["ending"]["verdict"], "checks_passed");

    desk.site.page("/form", &FORM.replace(">Send<", ">Submit<"));
    desk.model.push(click("text=Submit")).push(Reply::text("It is named Submit now."));
    panel.press("New conversation");
    panel.press("Skill library");
    replay("Cy", true);
    panel.wait_for_text("An agent took over from step 4 of 5.");
    panel.press("Update the skill");
    panel.wait_for_text("/greet has the repaired steps.");
    assert!(desk.home.ok(&["skill", "show", "greet"]).contains("4. click button \"Submit\""));

    panel.press("New conversation");
    desk.model.push(desk.open_shop()).push(click("#buy")).push(Reply::text("Bought."));
    panel.say("Buy it");
    panel.press("Save as skill");
    panel.fill("[name=expect]", "Ordered");
    panel.fill("[name=skill]", "buy");
    panel.click("dialog [type=submit]");
    panel.wait_for_text("Saved as /buy.");
    assert_eq!(desk.home.data(&["skill", "replay", "buy"])["verdict"], "checks_passed");
    assert_eq!(desk.site.marks("bought").len(), 2);
}

#[test]
fn a_request_is_saved_alone_and_the_user_changes_how_its_row_is_found() {
    let desk = Desk::new();
    let list = |numbers: &[u32]| {
        let row =
            |n: &u32| format!("<tr><td>Invoice {n}<td><button id=pay{n} onclick='mark(`paid`, {n})'>Pay</button>");
        desk.site.page(
            "/list",
            &format!("<table><tr><th>Number<th>Action{}</table>", numbers.iter().map(row).collect::<String>()),
        )
    };
    let panel = desk.panel();
    desk.model.push(desk.open_shop()).push(click("#buy")).push(Reply::text("Bought."));
    panel.say("Buy it");
    panel.wait_for_text("Bought.");
    desk.model
        .push(Reply::call("open", json!({"url": list(&[903, 902])})))
        .push(click("#pay903"))
        .push(Reply::text("Paid."));
    panel.say("Pay invoice 903");
    panel.wait_for_count(".next", 2);
    panel.click("[aria-label='Request 2'] .next button");
    panel.fill("[name=skill]", "pay");
    panel.press("Go by its place");
    panel.wait_for_text("takes the first row");
    panel.click("dialog [type=submit]");
    panel.wait_for_text("Saved as /pay.");
    list(&[904, 903, 902]);
    desk.home.ok(&["skill", "replay", "pay"]);
    assert_eq!((desk.site.marks("paid"), desk.site.marks("bought").len()), (vec![json!(903), json!(904)], 1));
}
