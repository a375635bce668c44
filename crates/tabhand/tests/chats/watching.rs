//! The protocol as a live view uses it.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use serde_json::json;
use tabhand_protocol::chat::{ChatEvent, ChatState, ChatUpdate, WatchChats};
use tabhand_protocol::daemon::{GetStatus, Hello, Role};
use tabhand_protocol::{Context, Event, EventFrame, Frame, Request};
use tabhand_testkit::PATIENCE;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, text};

/// The watch has begun when this returns.
fn watch(desk: &Desk, watch: &WatchChats) -> impl Iterator<Item = ChatUpdate> + use<> {
    let mut stream = UnixStream::connect(text(&desk.data(&["status"])["daemon"]["socket"])).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let hello = Request::new(1, &Hello::new(Role::Owner, None), Context::default());
    for request in
        [hello, Request::new(2, watch, Context::default()), Request::new(3, &GetStatus {}, Context::default())]
    {
        writeln!(stream, "{}", Frame::Request(request).encode()).unwrap();
    }
    let mut frames = BufReader::new(stream).lines().map(|line| Frame::decode(line.unwrap().as_bytes()).unwrap());
    let begun = |frame: &Frame| matches!(frame, Frame::Response(response) if response.id() == Some(3));
    let early: Vec<_> = frames.by_ref().take_while(|frame| !begun(frame)).collect();
    let deadline = std::time::Instant::now() + PATIENCE;
    early.into_iter().chain(frames.take_while(move |_| std::time::Instant::now() < deadline)).filter_map(|frame| {
        match frame {
            Frame::Event(EventFrame { event: Event::Chat(update), .. }) => Some(update),
            _ => None,
        }
    })
}

#[test]
fn a_watcher_that_reconnects_in_mid_reply_misses_and_repeats_nothing() {
    let desk = Desk::new();
    desk.model.push(Reply::call("snapshot", json!({}))).push(Reply::text("Half a thought").stall());
    let id = desk.start(&["Think"]);
    let mut seen = Vec::new();
    for _reconnection in 0..2 {
        let mut said = String::new();
        for update in watch(&desk, &WatchChats { id: Some(id.clone()), after: seen.len() as u64 }) {
            match update {
                ChatUpdate::Entry { entry, .. } => seen.push(entry),
                ChatUpdate::Delta { text, .. } => said += &text,
                _ => {}
            }
            if said.ends_with("thought") {
                break;
            }
        }
        assert_eq!(said, "Half a thought");
    }
    assert_eq!(json!(seen), desk.data(&["chat", "show", &id])["entries"]);
    assert!(seen.iter().any(|entry| matches!(entry.event, ChatEvent::StepEnded { .. })));
    assert_eq!((desk.model.requests().len(), &desk.chat(&id)["state"]), (2, &json!("running")));
}

#[test]
fn a_watcher_of_the_list_sees_each_state_and_the_deletion() {
    let desk = Desk::new();
    let mut updates = watch(&desk, &WatchChats::default());
    desk.model.push(Reply::text("Hm").stall());
    let id = desk.start(&["Wait"]);
    desk.ok(&["chat", "delete", &id]);
    let mut states = Vec::new();
    while let ChatUpdate::Changed { conversation } = updates.next().unwrap() {
        states.push(conversation.state);
    }
    states.dedup();
    assert_eq!(states, [ChatState::Running, ChatState::StopRequested, ChatState::Stopped]);
}
