use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::{UserBrowser, wait_until};

use crate::desk::{Desk, click, open, text};

fn video_states(desk: &Desk) -> Vec<String> {
    desk.events("last", "video").iter().map(|event| text(&event["video"]["state"])).collect()
}

/// The strongest colour at the middle of each picture, without repeats.
fn colours(desk: &Desk, video: &str) -> String {
    let one_pixel = ["-vf", "crop=64:64,scale=1:1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"];
    let decoded = desk.program("ffmpeg").args(["-i", video]).args(one_pixel).output().unwrap().stdout;
    let colour = |pixel: &[u8]| match pixel.iter().map(|level| *level > 128).collect::<Vec<_>>()[..] {
        [true, false, false] => Some('r'),
        [false, false, true] => Some('b'),
        _ => None,
    };
    let mut seen: Vec<_> = decoded.chunks(3).filter_map(colour).collect();
    seen.dedup();
    seen.into_iter().collect()
}

fn films_each_tab_that_the_session_works_in(desk: &Desk) {
    let page = |colour: &str| {
        desk.site.page(&format!("/{colour}"), &format!("<body bgcolor={colour}><button onclick=mark('go')>Go</button>"))
    };
    let linger = || Reply::call("wait", json!({"ms": 2500}));
    let (new, back) = (json!({"action": "new", "url": page("blue")}), json!({"action": "select", "tab": "t1"}));
    let steps = [open(&page("red")), linger(), Reply::call("tab", new), linger(), Reply::call("tab", back), linger()];
    assert_eq!(desk.play(&["--record"], steps)["video"]["state"], "ready");
    desk.ok(&["chat", "file", "last", "request-1.webm", "task.webm"]);
    assert_eq!(colours(desk, "task.webm"), "rbr");

    // The next request did not ask for one, and its tab still takes input.
    assert!(desk.play(&["--continue", "last"], [click("text=Go")])["video"].is_null());
    assert_eq!(desk.site.marks("go").len(), 1);
    assert_eq!(video_states(desk), ["recording", "processing", "ready"]);
}

#[test]
fn the_video_follows_the_session_in_a_launched_browser() {
    films_each_tab_that_the_session_works_in(&Desk::new());
}

#[test]
fn the_video_follows_the_session_in_background_tabs_of_the_users_browser() {
    let desk = Desk::new();
    let _browser = UserBrowser::start(&desk.home);
    desk.ok(&["site", "grant", "127.0.0.1"]);
    films_each_tab_that_the_session_works_in(&desk);
}

#[test]
fn the_answer_does_not_wait_for_the_video_nor_fail_with_it() {
    let mut desk = Desk::new();
    let (ffmpeg, go) = (desk.path().join("slow-ffmpeg"), desk.path().join("go"));
    desk.home = desk.home.with_env("TABHAND_FFMPEG", &ffmpeg);
    let data = desk.play(&["--record"], []);
    assert_eq!((&data["state"], &data["video"]["state"]), (&json!("completed"), &json!("failed")));
    assert!(text(&data["video"]["reason"]).contains("ffmpeg was not found. Install it"));

    let script = format!("#!/bin/sh\nuntil [ -e '{}' ]; do sleep 0.1; done\necho Disk full >&2\nexit 1", go.display());
    fs::write(&ffmpeg, script).unwrap();
    fs::set_permissions(&ffmpeg, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(text(&desk.play(&["--record"], [])["video"]["reason"]).contains("no page"));

    desk.model.push(desk.open_shop()).push(Reply::text("Open."));
    let id = desk.start(&["Open the shop", "--record"]);
    wait_until("the encoder to start", || video_states(&desk) == ["recording", "processing"]);
    assert_eq!(desk.chat(&id)["state"], "completed");
    fs::write(go, "").unwrap();
    wait_until("the video to fail", || video_states(&desk).len() == 3);
    assert!(desk.ok(&["chat", "show", &id]).contains("video failed: ffmpeg failed: Disk full"));
}
