use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click};

const ORDERS: &str = "item,price\nlamp,12\n";

#[test]
fn a_card_shows_the_verdict_files_and_video() {
    let desk = Desk::new();
    let panel = desk.panel();
    let expect = |text: &str| Reply::call("expect", json!({"text": text}));
    let requirements =
        json!([{"text": "It is in stock", "checks": ["c1"]}, {"text": "It is ordered", "checks": ["c2"]}]);
    desk.model.push(desk.open_shop()).push(expect("Lamps")).push(click("#buy")).push(expect("Ordered"));
    desk.model.push(Reply::call("save", json!({"name": "orders.csv", "text": ORDERS})));
    desk.model.push(Reply::call("conclude", json!({"requirements": requirements}))).push(Reply::text("All done!"));
    panel.press("Record this task");
    panel.say("Order a lamp");
    panel.press("Some checks passed");
    panel.wait_for_text("Outdated by a later step");

    panel.press_part("orders.csv\n");
    panel.wait_for_text("lamp,12");
    panel.escape();
    assert_eq!(desk.download("orders.csv", || panel.press("Save orders.csv")), ORDERS);

    panel.press("Play the recording");
    panel.wait_until("document.querySelector('video').videoWidth > 0");
    panel.escape();

    for file in files_under(&desk.home.state().join("conversations")) {
        if fs::read(&file).unwrap() == ORDERS.as_bytes() {
            fs::write(file, "tampered").unwrap();
        }
    }
    panel.press("Save orders.csv");
    panel.wait_for_text("Unavailable: missing or changed");

    desk.model.push(Reply::call("conclude", json!({"blocked": "login"}))).push(Reply::text("I cannot."));
    panel.say("Another");
    panel.wait_for_text("it needs you to log in");
    // Only the request that asked for a video has one.
    panel.wait_for_count("[aria-label='Play the recording']", 1);
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
