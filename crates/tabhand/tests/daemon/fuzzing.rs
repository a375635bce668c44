//! Spoilt frames, tool arguments and targets. Each gets an answer that is not a fault of ours.

use serde_json::{Value, json};
use tabhand_protocol::daemon::Role;
use tabhand_protocol::{Frame, toolset};
use tabhand_testkit::{Home, Site, fuzz};

use crate::wire::Wire;

const PAGE: &str = "<title>Form</title><form onsubmit='return false'><label>Name <input id=name></label>
    <label><input type=checkbox id=agree> Agree</label> <select id=size><option>Small<option>Large</select>
    <input type=date id=day> <input type=range id=level> <button>Save</button></form>
    <table><tr><th>Item<td>Lamp</table><div style='height:3000px'></div>";

/// Nothing here takes an address, a script or a path, which a spoilt copy could aim anywhere.
fn calls() -> Vec<(&'static str, Value)> {
    vec![
        ("snapshot", json!({"page": 1, "find": "Lamp", "target": "form"})),
        ("get", json!({"what": "attr", "target": "label=Name", "name": "id"})),
        ("get", json!({"what": "table", "target": "table"})),
        ("click", json!({"target": "text=Save", "modifiers": "Control+Shift"})),
        ("fill", json!({"target": "#name", "text": "Ada"})),
        ("fill", json!({"target": "#day", "text": "2031-02-03"})),
        ("fill", json!({"target": "#level", "text": "30"})),
        ("select", json!({"target": "#size", "labels": ["Large"]})),
        ("check", json!({"target": "#agree"})),
        ("press", json!({"key": "Shift+ArrowLeft"})),
        ("scroll", json!({"direction": "down", "pixels": 200})),
        ("mouse", json!({"action": "click", "x": 400, "y": 300})),
        ("mouse", json!({"action": "wheel", "x": 400, "y": 300, "dx": 5, "dy": 50})),
        ("wait", json!({"url": "127.*/form", "text": "Lamp", "ms": 1})),
        ("expect", json!({"target": "button=Save", "count": 1})),
        ("expect", json!({"text": "Lamp", "url": "*/form"})),
        ("form", json!({"fields": [{"label": "Name", "value": "Ada"}]})),
    ]
}

#[test]
fn a_fuzzed_frame_is_refused_or_decodes_to_itself() {
    let frames = [
        json!({"id": 1, "method": "page.click", "params": {"target": "@e1"}, "context": {"timeout_ms": 5}}),
        json!({"id": 2, "result": {"a": [null, "é"]}}),
        json!({"id": null, "error": {"code": "timeout", "message": "m", "hint": "h"}}),
        json!({"event": {"type": "user_interrupt", "session": "s"}, "request": 3}),
    ];
    let mut decoded = 0;
    let mut check = |bytes: &[u8]| {
        let Ok(frame) = Frame::decode(bytes) else { return };
        assert_eq!(Frame::decode(frame.encode().as_bytes()).map(|again| again.encode()), Ok(frame.encode()));
        decoded += 1;
    };
    fuzz::bytes(&frames.each_ref().map(Value::to_string), 3000, &mut check);
    fuzz::json(&frames, 3000, |_, frame| check(frame.to_string().as_bytes()));
    assert!(decoded > 500, "{decoded}");
}

#[test]
fn fuzzed_tool_calls_and_targets_never_break_the_daemon_or_the_page_script() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["open", &site.page("/form", PAGE)]);
    let (mut wire, mut done) = (Wire::greeted(&home, Role::Owner), 0);
    let mut call = |method: &str, params: Value| {
        let answer = wire.call_within(300, method, params);
        assert_ne!(answer["error"]["code"], "internal", "{method}: {answer}");
        done += usize::from(answer.get("result").is_some());
    };

    let (names, arguments): (Vec<_>, Vec<_>) = calls().into_iter().unzip();
    calls().iter().for_each(|(name, arguments)| _ = toolset::parse(name, arguments).expect(name));
    fuzz::json(&arguments, 120, |sample, arguments| {
        if let Ok(parsed) = toolset::parse(names[sample], arguments) {
            call(parsed.name(), parsed.params());
        }
    });
    let targets = ["@e1", "ref=e2", "text='Save'", "label=Name", "button=Save", "form > input[type=\"date\"]:not(.a)"];
    fuzz::bytes(&targets, 300, |target| {
        call("page.get", json!({"what": "count", "target": String::from_utf8_lossy(target)}));
    });

    assert!(done > 0);
    assert!(!home.ok(&["logs"]).contains("panicked"));
    assert!(home.ok(&["snapshot", "--all"]).contains("Lamp"));
}
