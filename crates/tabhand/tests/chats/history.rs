use std::fs;

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use tabhand_testkit::model::{Gate, Reply};

use crate::desk::{Desk, on_disk, text};

fn titles(desk: &Desk, arguments: &[&str]) -> Vec<String> {
    let list = desk.data(&[&["chat", "list"], arguments].concat());
    list["conversations"].as_array().unwrap().iter().map(|chat| text(&chat["title"])).collect()
}

fn with_conversations<const N: usize>(tasks: [&str; N]) -> (Desk, [String; N]) {
    let desk = Desk::new();
    desk.model.always(|_| Reply::text("ok"));
    let ids = tasks.map(|task| text(&desk.data(&["run", task])["conversation"]));
    (desk, ids)
}

#[test]
fn conversations_are_renamed_searched_paged_archived_and_restored() {
    let (desk, [lamp, _]) = with_conversations(["Find a lamp", "Book a table"]);
    desk.ok(&["chat", "rename", &lamp, "Light"]);
    assert_eq!(titles(&desk, &["--search", "LAMP"]), ["Light"]);
    let cursor = text(&desk.data(&["chat", "list", "--limit", "1"])["next"]);
    assert_eq!(titles(&desk, &["--cursor", &cursor]), ["Light"]);
    desk.ok(&["chat", "archive", &lamp]);
    assert_eq!([titles(&desk, &[]), titles(&desk, &["--archived"])], [["Book a table"], ["Light"]]);
    desk.ok(&["chat", "restore", &lamp]);
    assert_eq!(titles(&desk, &[]), ["Light", "Book a table"]);
    assert_eq!(desk.data(&["chat", "show", &lamp, "--before", "3", "--limit", "1"])["entries"][0]["seq"], 2);
    assert_eq!(desk.error(&["chat", "show", &lamp, "--limit", "501"]).code, "limit_exceeded");
}

#[test]
fn the_storage_settings_archive_then_delete_all_but_starred_and_newest() {
    let (desk, [starred, _, _]) = with_conversations(["starred", "forgettable", "newest"]);
    desk.ok(&["chat", "star", &starred]);
    desk.ok(&["chat", "settings", "--storage-budget-mb", "0"]);
    assert_eq!(titles(&desk, &["--archived"]), ["forgettable"]);
    desk.ok(&["chat", "settings", "--keep-archived-days", "0"]);
    assert_eq!(titles(&desk, &[]), ["newest", "starred"]);
    assert!(!on_disk(&desk.state(), "forgettable"));
}

#[test]
fn delete_stops_the_reply_and_leaves_no_text_file_or_session() {
    let desk = Desk::new();
    desk.model.push(desk.open_shop()).push(Reply::call("screenshot", json!({}))).push(Reply::text("Hm").stall());
    let id = desk.start(&["A private errand"]);
    assert_eq!(desk.model.wait_for_requests(3)[2].images(), 1);
    assert_eq!(desk.data(&["chat", "review", &id])["files"].as_array().unwrap().len(), 1);
    assert!(on_disk(&desk.state(), "private errand"));

    assert_eq!(desk.data(&["chat", "delete", &id])["remaining"], json!([]));
    assert!(!on_disk(&desk.state(), "private errand") && !on_disk(&desk.state(), "/shop"));
    assert!(!desk.state().join("conversations").join(&id).exists());
    assert_eq!(desk.data(&["status"])["sessions"], json!([]));
    assert_eq!(desk.error(&["chat", "show", &id]).code, "not_found");
}

#[test]
fn export_writes_markdown_in_which_text_stays_text_and_json_with_every_entry() {
    let desk = Desk::new();
    desk.model.push(Reply::call("snapshot", json!({}))).push(Reply::text("```\n![x](http://tracker.test)"));
    desk.ok(&["run", "Say <b>it</b>"]);
    let markdown = desk.ok(&["chat", "export", "last"]);
    for part in [
        r"# Say \<b\>it\</b\>",
        "- failed: snapshot",
        "````text\n```\n![x](http://tracker.test)\n````",
        "**turn ended, not checked.**",
    ] {
        assert!(markdown.contains(part), "{part} is not in:\n{markdown}");
    }
    let to_file = ["chat", "export", "last", "--format", "json", "--output", "chat.json"];
    desk.ok(&to_file);
    let exported: Value = serde_json::from_slice(&fs::read(desk.path().join("chat.json")).unwrap()).unwrap();
    assert_eq!(exported, desk.data(&["chat", "show", "last"]));
    assert_eq!(desk.error(&to_file).code, "file_error");
}

#[test]
fn an_image_is_shrunk_and_stays_with_its_message_through_an_edit() {
    let (desk, gate) = (Desk::new(), Gate::new());
    let photo = desk.path().join("wide.webp");
    RgbImage::new(2400, 12).save_with_format(&photo, ImageFormat::WebP).unwrap();
    desk.model.push(Reply::text("ok").hold(&gate)).push(Reply::text("A dark strip."));
    let id = desk.start(&["first"]);
    let six: Vec<_> = ["chat", "send", &id, "Too many"].into_iter().chain(["--image=wide.webp"; 6]).collect();
    assert_eq!(desk.error(&six).code, "limit_exceeded");
    let sent = desk.data(&["chat", "send", &id, "What is it?", "--image", "wide.webp"]);
    fs::remove_file(photo).unwrap();
    desk.ok(&["chat", "queue", &id, "--edit", "1", "Describe it"]);
    gate.open();
    assert_eq!(desk.model.wait_for_requests(2)[1].images(), 1);

    let digest = text(&sent["conversation"]["queue"][0]["images"][0]["digest"]);
    desk.ok(&["chat", "file", &id, &digest, "kept.jpg"]);
    assert_eq!(image::image_dimensions(desk.path().join("kept.jpg")).unwrap(), (2000, 10));
    fs::write(desk.state().join("conversations").join(&id).join("files").join(&digest), "changed").unwrap();
    assert!(desk.error(&["chat", "file", &id, &digest, "again.jpg"]).message.contains("unavailable"));
}

#[test]
fn a_heic_image_is_converted_by_an_installed_program() {
    let desk = Desk::new();
    fs::write(desk.path().join("halves.heic"), include_bytes!("halves.heic")).unwrap();
    desk.model.push(Reply::text("White and black."));
    desk.ok(&["run", "Look", "--image", "halves.heic"]);
    let digest = text(&desk.events("last", "request_started")[0]["message"]["images"][0]["digest"]);
    desk.ok(&["chat", "file", "last", &digest, "kept.jpg"]);
    let kept = image::open(desk.path().join("kept.jpg")).unwrap().to_luma8();
    assert_eq!(
        (kept.dimensions(), kept.get_pixel(8, 8).0[0] > 200, kept.get_pixel(120, 8).0[0] < 50),
        ((128, 64), true, true)
    );
}

#[test]
fn a_model_without_vision_says_so_before_sending() {
    let mut desk = Desk::new();
    desk.home = desk.home.with_env("TABHAND_API_KEY", "made-up-key");
    RgbImage::new(4, 4).save(desk.path().join("a.png")).unwrap();
    desk.model.list(json!({"data": [{"id": "blind", "architecture": {"input_modalities": ["text"]}}]}));
    desk.ok(&["chat", "settings", "--provider", "openrouter", "--base-url", desk.model.url(), "--model", "blind"]);
    assert!(desk.error(&["run", "Look", "--image", "a.png"]).message.contains("takes no images"));
    assert!(desk.model.requests().is_empty());
}
