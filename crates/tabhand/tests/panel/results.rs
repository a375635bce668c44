use std::fs;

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
    panel.wait_for_text("lamp\t12");
    panel.escape();
    assert_eq!(desk.download("orders.csv", || panel.press("Save orders.csv")), ORDERS);

    panel.press_part("Play the recording");
    panel.wait_until("document.querySelector('video').videoWidth > 0");
    panel.escape();

    // Only the kept files: the daemon may still be removing the video's scratch files beside them.
    let kept = desk.home.state().join("conversations").join(desk.chat()["id"].as_str().unwrap()).join("files");
    for file in fs::read_dir(kept).unwrap().map(|entry| entry.unwrap().path()) {
        if fs::read(&file).unwrap() == ORDERS.as_bytes() {
            fs::write(file, "tampered").unwrap();
        }
    }
    panel.press("Save orders.csv");
    panel.wait_for_text("Unavailable: missing or changed");

    desk.model.push(Reply::status(400, "the request exceeds the available context size"));
    desk.model.push(Reply::text("Notes on the order."));
    desk.model.push(Reply::call("conclude", json!({"blocked": "login"}))).push(Reply::text("I cannot."));
    panel.say("Another");
    panel.wait_for_text("it needs you to log in");
    assert!(!panel.texts(".request:last-child .verdict").to_string().contains("ran the checks"));
    panel.press_part("1 step");
    panel.wait_for_text("Earlier steps were summarised for the model.");
    panel.wait_until("/[\\d,]+ tokens/.test(document.querySelector('footer').innerText)");
    // Only the request that asked for a video has one.
    panel.wait_for_count(".file .lucide-video", 1);
}
