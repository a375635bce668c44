//! A replay does what its request meant: the same place in a list, that request alone, and its files.

use std::fs;

use serde_json::{Value, json};
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, SHOP, click, open, text};

fn list_invoices(desk: &Desk, numbers: &[u32]) -> String {
    let row = |n: &u32| format!("<tr><td>Invoice {n}<td><button onclick='mark(`paid`, {n})'>Pay</button>");
    let rows: String = numbers.iter().map(row).collect();
    desk.site.page("/invoices", &format!("<table><thead><tr><th>Number<th>Action<tbody>{rows}</table>"))
}

#[test]
fn a_row_that_was_chosen_by_its_place_stays_by_its_place() {
    let desk = Desk::new();
    for (task, name) in [("Pay the newest invoice", "newest"), ("Pay invoice 903", "named")] {
        desk.model.push(open(&list_invoices(&desk, &[903, 902, 901])));
        desk.model.push_with(|seen| click(&seen.find_ref("Invoice 903"))).push(Reply::text("Paid."));
        desk.ok(&["run", task]);
        let listing = desk.ok(&["skill", "from-chat", "last", "--name", name]);
        assert_eq!(listing.contains("the first row"), name == "newest", "{listing}");
    }
    desk.ok(&["skill", "from-chat", "last", "--name", "changed", "--by-place", "2"]);
    list_invoices(&desk, &[904, 903, 902, 901]);
    for name in ["newest", "named", "changed"] {
        desk.ok(&["skill", "replay", name]);
    }
    assert_eq!(desk.site.marks("paid")[2..], [904, 903, 904]);
}

#[test]
fn one_request_of_several_is_saved_alone_and_opens_its_page() {
    let desk = Desk::new();
    let shop = desk.site.page("/shop", &format!("{SHOP}<button onclick='mark(`rated`)'>Rate</button>"));
    desk.play(&[], [open(&shop), click("#buy")]);
    desk.play(&["--continue", "last"], [click("text=Rate")]);
    let failure = desk.error(&["skill", "from-chat", "last", "--name", "rate"]);
    assert!(failure.hint.contains("--request"), "{failure:?}");
    desk.ok(&["skill", "from-chat", "last", "--name", "rate", "--request", "2"]);
    desk.ok(&["skill", "replay", "rate"]);
    assert_eq!((desk.site.marks("bought").len(), desk.site.marks("rated").len()), (1, 2));
}

fn with_collecting_skill() -> Desk {
    let desk = Desk::new();
    let save = Reply::call("save", json!({"name": "invoices.csv"}));
    desk.play(&[], [open(&list_invoices(&desk, &[902, 901])), Reply::call("extract", json!({})), save]);
    desk.ok(&["skill", "from-chat", "last", "--name", "collect"]);
    desk
}

#[test]
fn collecting_rows_into_a_file_replays_with_the_new_rows() {
    let desk = with_collecting_skill();
    list_invoices(&desk, &[903, 902, 901]);
    desk.ok(&["skill", "replay", "collect"]);
    let written = fs::read_to_string(text(&desk.data(&["chat", "files", "last"])["files"][0]["file"]["path"])).unwrap();
    assert!(written.contains("Invoice 903") && written.lines().count() == 4, "{written}");
}

#[cfg(unix)]
#[test]
fn a_watch_tells_a_change_a_failure_and_the_recovery_once_each() {
    let desk = with_collecting_skill();
    let id = desk.schedule(&["/collect", "--replay", "--notify", "change"]);
    let mut number = 0;
    let mut news = |state| {
        number += 1;
        desk.run(&["schedule", "run-now", &id]);
        desk.wait_for_run(&id, number, state)["news"].take()
    };
    assert_eq!([news("completed"), news("completed")], [Value::Null, Value::Null]);
    let list = list_invoices(&desk, &[903, 902, 901]);
    let told = text(&news("completed"));
    assert!(told.contains("+ Invoice 903") && !told.contains("902"), "{told}");

    desk.site.route(url::Url::parse(&list).unwrap().path(), |_| tabhand_testkit::Answer::hang_up());
    assert!(news("failed").is_string());
    assert_eq!(news("failed"), Value::Null);
    list_invoices(&desk, &[903, 902, 901]);
    assert_eq!([news("completed"), news("completed")], [json!("It works again."), Value::Null]);
    desk.ok(&["schedule", "remove", &id]);
}

#[cfg(unix)]
#[test]
fn an_agent_can_make_a_watch() {
    let desk = Desk::new();
    let watch = json!({"action": "create", "task": "Look up the price", "every_minutes": 600, "notify": "change"});
    desk.play(&["--allow-schedules"], [Reply::call("schedule", watch)]);
    let made = desk.data(&["schedule", "list"])["schedules"][0].take();
    assert_eq!(made["notify"], "change");
    desk.ok(&["schedule", "remove", &text(&made["id"])]);
}
