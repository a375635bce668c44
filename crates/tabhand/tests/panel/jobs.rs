//! Work with files, rows, scripts and watches, and the picture of it.

use std::fs;

use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::{Answer, Latch, wait_for, wait_until};

use crate::desk::{Desk, GREETING};

pub fn price_list(first_price: u32) -> String {
    let row = |n: u32| format!("<tr><td>Lamp {n}<td>€{}", first_price + n);
    format!(
        "<title>Prices</title><meta charset=utf-8><table><tr><th>Name<th>Price{}</table>",
        (0..8).map(row).collect::<String>()
    )
}

#[test]
fn the_agent_is_seen_at_work_and_its_rows_are_shown_saved_and_watched() {
    let desk = Desk::new();
    let prices = desk.site.page("/prices", &price_list(10));
    let panel = desk.panel();
    let gate = Gate::new();
    let red = desk.site.page("/red", "<title>Red</title><body style='background: red'>Hello");
    desk.model.push(Reply::call("open", json!({"url": red})));
    desk.model.push(Reply::call("open", json!({"url": prices})).hold(&gate));
    desk.model.push(Reply::call("extract", json!({"target": "table", "limit": 2})));
    desk.model.push(Reply::call("extract", json!({"target": "table"}))).push(Reply::text("3~5 days, or 7~9"));
    panel.say("Collect the prices");
    panel.wait_until(
        "((picture, canvas) => (canvas.drawImage(picture, 0, 0), canvas.getImageData(200, 100, 1, 1).data.join()))(
            document.querySelector('.live img'), new OffscreenCanvas(640, 400).getContext('2d')).match(/^2[45].,.,.,/) !== null",
    );
    let is_in_front = || desk.browser.tabs().iter().any(|tab| tab["title"] == "Red" && tab["active"] == true);
    assert!(!is_in_front());
    panel.click("button.live");
    wait_until("its tab to come to the front", is_in_front);
    gate.open();
    panel.wait_for_text("3~5 days, or 7~9");
    panel.wait_for_turns(1);
    panel.wait_for_count(".live", 0);
    assert!(desk.model.requests().iter().all(|request| !request.contains("/9j/")));
    assert!(!desk.home.ok(&["chat", "export", "last", "--format", "json"]).contains("/9j/"));

    assert_eq!(panel.texts(".collected > .summary"), json!(["2 rows · not the whole list", "8 rows · the whole list"]));
    panel.wait_for_count(".collected td.number", 5);
    assert!(desk.download("rows.csv", || panel.press("Save as CSV")).contains("Lamp 7,€17"));
    panel.press("Save as Excel");
    let workbook = desk.home.path().join("saved/rows.xlsx");
    wait_until("the workbook", || workbook.metadata().is_ok_and(|file| file.len() > 0));
    assert_eq!(desk.home.data(&["read", workbook.to_str().unwrap()])["rows"][7][0], "Lamp 7");

    let asked = desk.model.requests().len();
    panel.press("Tell me when this changes");
    panel.wait_for_text("with no model");
    panel.press("Start watching");
    let schedule = || desk.home.data(&["schedule", "list"])["schedules"][0].clone();
    wait_until("the first check", || schedule()["runs"][0]["state"] == "completed");
    desk.site.page("/prices", &price_list(10).replace("€13", "€9"));
    desk.home.ok(&["schedule", "run-now", schedule()["id"].as_str().unwrap()]);
    let notified = wait_for("the notification", || {
        let all = desk.browser.chrome("Object.keys(await chrome.notifications.getAll())");
        let run = format!("chat:{}", schedule()["runs"][0]["conversation"].as_str()?);
        all.as_array()?.contains(&json!(run)).then_some(run)
    });
    desk.browser.chrome(&format!("chrome.notifications.onClicked.dispatch('{notified}')"));
    panel.wait_for_text("It has changed");
    assert_eq!(panel.texts(".changes :is(dt, dd)"), json!(["Before", "Lamp 3 | €13", "Now", "Lamp 3 | €9"]));
    assert_eq!(desk.model.requests().len(), asked);

    let code = "for (let n = 0; n < 150; n++) await get({what: 'title'}); await get({what: 'text', target: '<'}).catch(() => {});";
    desk.model.push(desk.open_shop()).push(Reply::call("script", json!({"code": code})));
    desk.model.push(Reply::text("Looped."));
    panel.press("New conversation");
    panel.say("Loop");
    panel.wait_for_text("Looped.");
    panel.wait_for_turns(1);
    panel.press_part("Run a script · 151 steps · 1 failed");
    panel.wait_for_text("for (let n = 0; n < 150; n++)");
    panel.wait_until("(({length}) => length > 5 && length < 60)(document.querySelectorAll('.receipts .step'))");
    panel.press("Only those that went wrong");
    panel.press_part("Not a valid target");
    panel.wait_for_count("dialog", 2);
}

#[test]
fn a_sheet_is_matched_run_stopped_mended_and_saved() {
    let desk = Desk::new();
    desk.save_greeting_skill();
    let sheet = desk.home.path().join("guests.csv");
    fs::write(&sheet, "\u{feff}Person;Town\r\nBob;Bern\r\nCy;Chur\r\nNobody;Sion\r\nZoë;Zug\r\n").unwrap();
    let held = Latch::default();
    let latch = held.clone();
    desk.site.route("/form", move |_| Answer::html(GREETING).behind(&latch));
    let panel = desk.panel();
    panel.press("Do a task for each row of a sheet");
    panel.choose("[name=skill]", "greet");
    panel.pick_files(std::slice::from_ref(&sheet));
    panel.wait_for_text("Choose where each value comes from first.");
    panel.choose("[name=source-guest]", "Person");
    panel.wait_for_text("The first 3 of 4 rows");
    assert_eq!(panel.texts(".data td"), json!(["Bob", "Cy", "Nobody"]));
    panel.press("Run 4 rows");
    wait_until("the first row", || desk.site.visits("/form").len() == 2);
    panel.press("Stop");
    panel.wait_for_text("Stopping after this row.");
    held.open();
    panel.wait_for_text("Rows that have not run yet: 3.");
    desk.close(panel);

    desk.home.ok(&["daemon", "stop"]);
    desk.home.ok(&["daemon", "start"]);
    let panel = desk.panel();
    panel.press("Do a task for each row of a sheet");
    panel.wait_for_text("1 of 4 done");
    panel.press("Go on");
    panel.wait_for_text("2 of 4 done · 1 failed");
    panel.wait_for_text("Row 4 · Nobody, Sion");
    let results = desk.download("guests results.csv", || panel.press("Save as CSV"));
    assert!(
        results.contains("Cy,Chur,done") && results.contains("Nobody,Sion,failed") && results.contains("Zug,pending"),
        "{results}"
    );

    fs::write(&sheet, fs::read_to_string(&sheet).unwrap().replace("Nobody", "Di")).unwrap();
    panel.pick_files(&[sheet]);
    panel.wait_for_text("Rows that have not run yet: 2.");
    // By keyboard, whose place is kept though the button goes.
    let go_on = "[...document.querySelectorAll('button')].find(it => it.textContent === 'Go on')";
    panel.key(json!({"key": "Tab", "windowsVirtualKeyCode": 9}));
    panel.eval(&format!("{go_on}.focus()"));
    panel.press("Go on");
    panel.wait_for_text("4 of 4 done");
    assert_eq!(panel.eval("document.activeElement.closest('main') !== null"), true);
    assert_eq!(json!(desk.site.marks("sent")), json!(["Ada", "Bob", "Cy", "Nobody", "Di", "Zoë"]));

    // A copy under another name is the same job, with the same columns, until the user says otherwise.
    let copy = desk.home.path().join("guests fixed.csv");
    fs::copy(desk.home.path().join("guests.csv"), &copy).unwrap();
    panel.pick_files(&[copy]);
    panel.wait_for_text("These rows match rows that ran from guests.csv");
    panel.wait_for_text("4 of 4 done");
    panel.press("Start afresh");
    panel.confirm("They will all run again");
    panel.wait_for_text("Run 4 rows");
}
