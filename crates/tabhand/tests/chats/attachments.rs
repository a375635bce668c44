//! Files that come with a message.

use std::fs;

use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, on_disk, open};

const UPLOAD: &str = "<input type=file id=file onchange='files[0].text().then((text) => mark(`sent`, text))'>";

fn with_files(desk: &Desk) -> tempfile::TempDir {
    let folder = tempfile::tempdir_in(desk.path()).unwrap();
    fs::write(folder.path().join("Städte 1.csv"), "Town\nZürich-Altstetten\n").unwrap();
    fs::write(folder.path().join("beside.csv"), "Pin\n4821\n").unwrap();
    folder
}

#[test]
fn an_attached_file_is_named_read_uploaded_and_deleted_with_its_conversation() {
    let desk = Desk::new();
    let folder = with_files(&desk);
    let (attached, beside) = (folder.path().join("Städte 1.csv"), folder.path().join("beside.csv"));
    let replies = [
        Reply::call("read", json!({"source": "Städte 1.csv"})),
        Reply::call("read", json!({"source": beside})),
        Reply::call("read", json!({"source": "beside.csv"})),
        open(&desk.site.page("/upload", UPLOAD)),
        Reply::call("file", json!({"action": "upload", "target": "#file", "files": ["Städte 1.csv"]})),
    ];
    desk.play(&["--file", attached.to_str().unwrap()], replies);
    let requests = desk.model.requests();
    assert!(
        requests[0].contains("Städte 1.csv")
            && requests[0].contains("1 row under [\"Town\"]")
            && !requests[0].contains("Altstetten")
    );
    assert!(requests[1].last_result().contains("Zürich-Altstetten"));
    assert!(requests[2].last_result().starts_with("error") && !requests[3].contains("4821"));
    assert_eq!(desk.site.wait_for_mark("sent"), "Town\nZürich-Altstetten\n");

    drop(folder);
    desk.play(&["--continue", "last"], [Reply::call("read", json!({"source": "Städte 1.csv"}))]);
    assert!(desk.model.requests().pop().unwrap().last_result().contains("Zürich-Altstetten"));
    desk.ok(&["chat", "delete", "last"]);
    desk.ok(&["daemon", "stop"]);
    assert!(!on_disk(&desk.state(), "Altstetten"));
    assert_eq!(desk.error(&["run", "Read it", "--file", "gone.csv"]).code, "file_error");
}

#[test]
fn a_scanned_page_reaches_the_model_as_a_picture() {
    let desk = Desk::new();
    desk.ok(&["open", &desk.site.page("/scan", "<svg><circle cx=50 cy=50 r=40 /></svg>")]);
    desk.ok(&["pdf", "scan.pdf"]);
    desk.play(&["--file", "scan.pdf"], [Reply::call("read", json!({"source": "scan.pdf"}))]);
    let seen = desk.model.requests().pop().unwrap();
    assert!(seen.last_result().contains("a picture, with no text"), "{}", seen.last_result());
    assert_eq!(seen.images(), 1);
}

#[cfg(unix)]
#[test]
fn every_agent_reads_an_attached_file_and_can_end_with_its_conclusion() {
    let (desk, _user) = crate::recovery::desk_with_clis();
    let folder = with_files(&desk);
    let attached = folder.path().join("Städte 1.csv");
    let page = desk.site.page("/towns", "Zürich");
    for agent in ["codex", "claude", "opencode", "pi"] {
        let steps = [
            r#"read {"source":"Städte 1.csv"}"#.to_owned(),
            format!(r#"open {{"url":"{page}"}}"#),
            r#"expect {"text":"Zürich"}"#.to_owned(),
            r#"conclude {"requirements":[{"text":"Listed","checks":["c1"]}],"answer":"It is listed."}"#.to_owned(),
        ];
        desk.model.push(Reply::call("batch", json!({"steps": steps}))).always(|_| Reply::text("Anything else?"));
        let data = desk.data(&["run", "Is it listed?", "--agent", agent, "--file", attached.to_str().unwrap()]);
        assert_eq!((&data["verdict"], &data["answer"]), (&json!("checks_passed"), &json!("It is listed.")), "{agent}");
        let read = &desk.events("last", "step_ended")[0]["result"];
        assert!(read["output"].as_str().unwrap().contains("Altstetten"), "{agent}: {read}");
    }
}

#[test]
fn a_later_message_brings_a_file_too() {
    let desk = Desk::new();
    let folder = with_files(&desk);
    desk.play(&[], []);
    desk.model.push(Reply::call("read", json!({"source": "beside.csv"}))).push(Reply::text("Read."));
    desk.ok(&["chat", "send", "last", "And this", "--file", folder.path().join("beside.csv").to_str().unwrap()]);
    assert!(desk.model.wait_for_requests(3)[2].last_result().contains("4821"));
}
