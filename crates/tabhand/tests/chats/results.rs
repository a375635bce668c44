use std::fs;

use serde_json::{Value, json};
use tabhand_testkit::Answer;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click, conclude, expect, open, text};

fn files(desk: &Desk) -> Vec<Value> {
    serde_json::from_value(desk.data(&["chat", "files", "last"])["files"].take()).unwrap()
}

fn save(arguments: Value) -> Reply {
    Reply::call("save", arguments)
}

#[test]
fn existing_matching_and_meeting_the_request_are_reported_apart() {
    let desk = Desk::new();
    desk.site.route("/real", |_| Answer::attachment("orders.csv", "item,total\nLamp,12\n"));
    desk.site.route("/fake", |_| Answer::attachment("invoice.pdf", "<!doctype html><title>Sign in</title>"));
    let page = desk.site.page("/", "<a href=/real>Orders</a> <a href=/fake>Invoice</a>");
    let download = Reply::call("file", json!({"action": "download", "target": "text=Invoice", "path": "invoice.pdf"}));
    let checks =
        [expect(json!({"download": "orders.csv", "text": "Lamp"})), expect(json!({"download": "invoice.pdf"}))];
    let steps = [open(&page), click("text=Orders"), download].into_iter().chain(checks);
    assert_eq!(desk.play(&[], steps.chain([conclude(&[&["c1"], &["c2"]])]))["verdict"], "some_checks_passed");

    let findings = |file: &Value| {
        json!([file["kept"], file["file"]["type_match"], file["checked_for"], file["delivered"][0]["state"]])
    };
    let [orders, invoice] = files(&desk).try_into().unwrap();
    assert_eq!(findings(&orders), json!(["available", "matches", ["It is ordered"], "available"]));
    assert_eq!(findings(&invoice), json!(["available", "differs", [], "available"]));
    assert!(desk.ok(&["chat", "files", "last"]).contains("does not match application/pdf: it is text/html"));

    // An earlier request's download proves nothing about this one.
    let again = [expect(json!({"download": "orders.csv"})), conclude(&[&["c3"]])];
    assert_eq!(desk.play(&["--continue", "last"], again)["verdict"], "not_checked");

    // The kept copy and a delivered one each stand or fall alone.
    fs::write(text(&orders["delivered"][0]["path"]), "item,total\nLamp,99\n").unwrap();
    desk.ok(&["chat", "file", "last", "orders.csv", "mine.csv"]);
    assert_eq!(fs::read_to_string(desk.path().join("mine.csv")).unwrap(), "item,total\nLamp,12\n");
    assert_eq!(desk.error(&["chat", "file", "last", "invoice.pdf", "mine.csv"]).code, "file_error");
    let kept = desk.state().join("conversations").join(text(&desk.chat("last")["id"])).join("files");
    fs::write(kept.join(text(&orders["file"]["digest"])), "item,total\nLamp,99\n").unwrap();
    fs::remove_file(kept.join(text(&invoice["file"]["digest"]))).unwrap();
    desk.ok(&["daemon", "stop"]);

    let [orders, invoice] = files(&desk).try_into().unwrap();
    let states = json!([orders["kept"], orders["delivered"][0]["state"], orders["delivered"][1]["state"]]);
    assert_eq!(states, json!(["unavailable", "unavailable", "available"]));
    assert_eq!(findings(&invoice), json!(["unavailable", "differs", [], "available"]));
    assert!(desk.error(&["chat", "file", "last", "orders.csv"]).message.contains("unavailable"));
    assert!(desk.ok(&["chat", "export", "last"]).contains("- kept copy: unavailable"));
}

#[test]
fn screenshots_pdfs_tables_and_texts_are_kept() {
    let desk = Desk::new();
    let page = desk.site.page("/", "<table><tr><th>Item<th>Total<tr><td>Lamp<td>12</table>");
    desk.play(
        &[],
        [
            open(&page),
            save(json!({"name": "early.txt"})),
            Reply::call("screenshot", json!({})),
            Reply::call("file", json!({"action": "pdf", "path": "page.pdf"})),
            Reply::call("get", json!({"what": "table"})),
            save(json!({"name": "table.csv"})),
            save(json!({"name": "sums.csv", "text": "Item,Total\nLamp,=1+1"})),
            save(json!({"name": "sums.csv", "text": "Total,Item\n90,Desk", "append": true})),
            save(json!({"name": "../notes.md", "text": "# Notes"})),
            save(json!({"name": "notes.md", "text": "# Notes"})),
        ],
    );
    let files = files(&desk);
    let names: Vec<_> = files.iter().map(|file| text(&file["file"]["name"])).collect();
    assert_eq!(names, ["screenshot.png", "page.pdf", "table.csv", "sums.csv", "notes.md"]);
    assert!(files.iter().all(|file| file["kept"] == "available" && file["file"]["type_match"] == "matches"));
    assert_eq!(desk.ok(&["chat", "file", "last", "table.csv"]).trim_end(), "Item,Total\nLamp,12");
    assert_eq!(desk.ok(&["chat", "file", "last", "sums.csv"]).trim_end(), "Item,Total\nLamp,'=1+1\nDesk,90");
    desk.ok(&["chat", "file", "last", &text(&files[0]["file"]["digest"])[..8], "shot.png"]);
    assert_eq!(image::image_dimensions(desk.path().join("shot.png")).unwrap(), (1280, 800));
}

#[test]
fn a_download_too_large_to_keep_is_still_listed() {
    let desk = Desk::new();
    desk.site.route("/big", |_| Answer::attachment("big.txt", vec![b'x'; (50 << 20) + 1]));
    let download = Reply::call("file", json!({"action": "download", "target": "a", "path": "big.txt"}));
    desk.play(&["--timeout", "2m"], [open(&desk.site.page("/", "<a href=/big>Big</a>")), download]);
    let [big] = files(&desk).try_into().unwrap();
    assert_eq!((&big["kept"], &big["delivered"][0]["state"]), (&json!("not_kept"), &json!("available")));
}
