use std::fs;

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::wait_until;

use crate::desk::{Desk, SHIFT, click};

#[test]
fn a_request_shows_its_page_steps_and_answer_and_hostile_text_stays_text() {
    let desk = Desk::new();
    desk.browser.open_tab(&desk.shop);
    let (panel, beacon) = (desk.panel(), desk.site.url("/beacon"));
    desk.model.push(Reply::text("It sells lamps."));
    panel.press("Do not attach this page");
    panel.press("Summarise this page");
    panel.wait_for_draft("Summarise this page");
    assert_eq!(panel.texts(".chip"), json!(["Shop"]));
    panel.press("Send");
    panel.wait_for_text("It sells lamps.");
    panel.wait_for_text("Sent with");
    assert!(desk.model.requests()[0].contains("Lamps cost 12 crowns"));

    let answer = format!(
        "| Item | Price |\n|-|-|\n| Lamp | 12 |\n\n```sh\necho <b>\n```\n\n<img src={beacon} onerror=alert(1)>\n\n\
         ![pixel]({beacon}) [run](javascript:alert(1)) [own](/panel.html)"
    );
    desk.model.push(desk.open_shop().and_text("First the shop.")).push(click("<i>")).push(click("#buy"));
    desk.model.push(Reply::text(answer));
    panel.say("Buy <u>one</u>");
    panel.wait_for_turns(2);
    assert_eq!(panel.texts(".sent"), json!(["Summarise this page", "Buy <u>one</u>"]));
    assert_eq!(panel.texts("td, pre"), json!(["Lamp", "12", "echo <b>\n"]));
    assert_eq!(panel.texts("article :is(img, i, u, b)"), json!([]));
    assert_eq!(panel.eval("[...document.querySelectorAll('.markdown a')].map((a) => a.href)"), json!([beacon, beacon]));
    assert!(desk.site.visits("/beacon").is_empty());
    panel.wait_until("/^Turn ended. Item\\sPrice/.test(document.querySelector('.unseen[role=status]').textContent)");
    // The page went along once, and not with the follow-up.
    assert_eq!(panel.texts("dt"), json!(["Sent with", "Acted on"]));

    panel.wait_for_text("3 steps · 1 failed");
    panel.wait_for_count(".step", 1);
    panel.press_part("3 steps");
    panel.wait_for_text("First the shop.");
    panel.press_part("Click button “Buy”");
    panel.press("Technical details");
    panel.wait_for_text("What the agent was told");
    panel.escape();

    // Deeper than the Markdown parser's stack.
    desk.model.push(Reply::text(">".repeat(8000) + " Deep"));
    panel.say("Quote it");
    panel.wait_for_turns(3);
    panel.wait_for_text(">>> Deep");

    panel.press("New conversation");
    panel.press("Do not attach this page");
    desk.model.push(Reply::status(400, "no such model"));
    panel.say("Without the page");
    panel.wait_for_text("no such model");
    assert!(!desk.model.requests().last().unwrap().contains("Lamps cost"));
    desk.model.push(Reply::text("Now it works."));
    panel.press("Try again");
    panel.wait_for_text("Now it works.");
    assert_eq!(desk.started(), ["Without the page"; 2]);

    // The terminal's command for this error is a button here.
    desk.model.push(Reply::status(401, "wrong key"));
    panel.say("Once more");
    panel.wait_for_text("wrong key");
    assert!(!panel.texts(".problem").to_string().contains("tabhand provider"));
    panel.press("Change the key");
    panel.wait_for_text("New key for local");
}

#[test]
fn the_composer_keeps_a_draft_and_takes_images_three_ways() {
    let desk = Desk::new();
    let (panel, notes) = (desk.panel(), desk.home.path().join("notes.txt"));
    panel.write("One");
    panel.enter(SHIFT);
    panel.wait_for_draft("One\n");
    // Enter that picks a word in an input method must not send.
    panel.send("Input.imeSetComposition", json!({"text": "ni", "selectionStart": 2, "selectionEnd": 2}));
    panel.send("Input.dispatchKeyEvent", json!({"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}));
    panel.send("Input.insertText", json!({"text": "你"}));
    panel.wait_for_draft("One\n你");

    fs::write(&notes, "text").unwrap();
    panel.pick_files(&[notes]);
    panel.press("Remove notes.txt");
    panel.pick_files(&["a.png", "b.png", "c.png", "d.png", "e.png", "f.png"].map(|name| desk.picture(name)));
    panel.wait_for_text("up to 5 images");
    panel.pick_files(&[desk.picture("picked.png"), desk.picture("unwanted.png")]);
    panel.press("Remove unwanted.png");
    let events =
        [("pasted", "ClipboardEvent('paste'", "clipboardData"), ("dropped", "DragEvent('drop'", "dataTransfer")];
    for (name, event, field) in events {
        panel.eval(&format!(
            "new Promise((made) => document.createElement('canvas').toBlob(made)).then((png) => {{
                const data = new DataTransfer();
                data.items.add(new File([png], '{name}.png', png));
                message.dispatchEvent(new {event}, {{bubbles: true, cancelable: true, {field}: data}}));
            }})"
        ));
    }
    panel.wait_for_count(".chip", 3);
    wait_until("the images to be saved", || panel.eval(SAVED_IMAGES) == 3);

    desk.close(panel);
    let panel = desk.panel();
    panel.wait_for_draft("One\n你");
    panel.wait_for_count(".chip", 3);
    desk.model.push(Reply::text("Three pictures."));
    panel.press("Send");
    panel.wait_for_text("Three pictures.");
    panel.wait_for_count("img.thumb", 3);
    assert_eq!((desk.started(), desk.model.requests()[0].images()), (vec![json!("One\n你")], 3));
    panel.press("New conversation");
    panel.wait_for_text("What shall we get done?");
    panel.wait_for_draft("");
}

const SAVED_IMAGES: &str = "new Promise((done) => indexedDB.open('keyval-store').onsuccess = ({target}) =>
    target.result.transaction('keyval').objectStore('keyval').get('draft:new').onsuccess = (got) =>
        done(got.target.result?.length))";

#[test]
fn the_model_and_options_apply_from_the_next_reply() {
    let desk = Desk::new();
    let panel = desk.panel();
    desk.model.always(|_| Reply::text("Fine."));
    panel.click(".model");
    panel.choose("[name=model]", "scripted");
    desk.model.list(json!({"data": [{"id": "scripted"}, {"id": "newer"}]}));
    panel.press("Reload models");
    panel.choose("[name=model]", "newer");
    panel.press("Save");
    panel.wait_for_count("dialog", 0);
    panel.press("Conversation options");
    panel.press("Advanced");
    panel.fill("[name=tools]", "open, snapshot");
    // A selection that starts in a field and ends over the backdrop keeps the form open.
    let field = panel.eval("document.querySelector('[name=tools]').getBoundingClientRect().y + 10");
    for (kind, y) in [("mousePressed", field), ("mouseMoved", json!(5)), ("mouseReleased", json!(5))] {
        panel.send(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "x": 99, "y": y, "button": "left", "clickCount": 1}),
        );
    }
    panel.press("Save");
    panel.wait_for_count("dialog", 0);
    panel.say("One");
    panel.wait_for_turns(1);

    panel.click(".model");
    panel.choose("[name=model]", "Custom model ID");
    panel.fill("[name=custom]", "my-own");
    panel.press("Save");
    panel.wait_for_count("dialog", 0);
    panel.wait_for_text("my-own");
    panel.press("Conversation options");
    panel.press("Advanced");
    panel.fill("[name=tools]", "teleport");
    panel.press("Save");
    panel.wait_for_count("dialog [role=alert]", 1);
    panel.fill("[name=tools]", " ");
    panel.click("[name=allow_eval]");
    panel.press("Save");
    panel.wait_for_count("dialog", 0);
    panel.say("Two");
    panel.wait_for_turns(2);

    let [first, second] = &desk.model.requests()[..] else { panic!("two requests") };
    let has = |request: &tabhand_testkit::model::Request, tool: &str| request.tools().iter().any(|it| it == tool);
    assert!(first.contains("newer") && has(first, "open") && !has(first, "click"));
    assert!(second.contains("my-own") && has(second, "click") && has(second, "eval"));
    assert!(desk.home.data(&["chat", "settings"])["defaults"]["tools"].is_null());
}
