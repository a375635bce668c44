use serde_json::{Value, json};

use super::batch::{parse_step, split};
use super::*;

/// The method and those parameters that are set.
fn call(line: &str) -> Result<Value> {
    let folder = tempfile::tempdir().unwrap();
    let call = parse_step(&split(line)?, &Surroundings { home: &Home::at(folder.path())?, has_stdin: false })?;
    let mut params = call.params();
    params
        .as_object_mut()
        .unwrap()
        .retain(|_, value| ![json!(null), json!(false), json!("left"), json!([])].contains(value));
    Ok(json!([call.name(), params]))
}

#[test]
fn commands_become_the_calls_that_agents_expect() {
    let cases = [
        ("scroll down 500", json!(["page.scroll", {"direction": "down", "pixels": 500}])),
        ("scroll", json!(["page.scroll", {"direction": "down"}])),
        ("scroll @e4", json!(["page.scroll", {"target": "@e4"}])),
        ("scroll bottom #log", json!(["page.scroll", {"direction": "bottom", "target": "#log"}])),
        ("mouse click 3 4.5 right", json!(["page.mouse", {"action": "click", "x": 3.0, "y": 4.5, "button": "right"}])),
        ("mouse wheel -100 -5", json!(["page.mouse", {"action": "wheel", "dx": -5.0, "dy": -100.0}])),
        ("get attr @e1 href", json!(["page.get", {"what": "attr", "target": "@e1", "name": "href"}])),
        ("get table --format json", json!(["page.get", {"what": "table", "format": "json"}])),
        ("wait 1500", json!(["page.wait", {"ms": 1500}])),
        ("wait 2s", json!(["page.wait", {"ms": 2000}])),
        ("wait .spinner --gone", json!(["page.wait", {"target": ".spinner", "gone": true}])),
        ("wait s", json!(["page.wait", {"target": "s"}])),
        ("screenshot out.PNG --labels", json!(["page.screenshot", {"labels": true, "path": "out.PNG"}])),
        ("screenshot @e2 out", json!(["page.screenshot", {"target": "@e2", "path": "out"}])),
        ("fill @e1 -5", json!(["page.fill", {"target": "@e1", "text": "-5"}])),
        ("fill @e1 '- a list'", json!(["page.fill", {"target": "@e1", "text": "- a list"}])),
        ("fill @e1 -- --stdin", json!(["page.fill", {"target": "@e1", "text": "--stdin"}])),
        ("fill @e1 ''", json!(["page.fill", {"target": "@e1", "text": ""}])),
        ("fill @e1 --replace -old --new", json!(["page.fill", {"target": "@e1", "text": "--new", "replace": "-old"}])),
        ("keyboard type 'a b'", json!(["page.keyboard", {"text": "a b"}])),
        ("tabhand dialog accept", json!(["page.dialog", {"accept": true}])),
        ("emulate phone --dark", json!(["page.emulate", {"device": "phone", "dark": true}])),
        ("network requests --filter api", json!(["page.network", {"filter": "api"}])),
    ];
    for (line, expected) in cases {
        assert_eq!(call(line), Ok(expected), "{line}");
    }
    assert_eq!(call("screenshot #chart").unwrap()[1]["target"], "#chart");
}

#[test]
fn a_form_field_splits_at_the_sign_that_ends_its_label() {
    let fields = call(r"form Sum=1+1=2 input[name=q]=x a\=b=c Note= '[x=1' text=Name=Ada label=a=b=c text=hi").unwrap()
        [1]["fields"]
        .take();
    let expected = [
        ("Sum", "1+1=2"),
        ("input[name=q]", "x"),
        ("a=b", "c"),
        ("Note", ""),
        ("[x", "1"),
        ("text=Name", "Ada"),
        ("label=a", "b=c"),
        ("text", "hi"),
    ];
    assert_eq!(fields, json!(expected.map(|(label, value)| json!({"label": label, "value": value}))));
}

#[test]
fn steps_split_like_a_shell_but_keep_selectors_and_paths() {
    let words = split(r#"a 'b c' "d \"e\"" #id [name='f g'] C:\dir\x h\ i text="j k" f('x')"#);
    assert_eq!(
        words.unwrap(),
        ["a", "b c", "d \"e\"", "#id", "[name='f g']", r"C:\dir\x", "h i", "text=j k", "f('x')"]
    );
}

#[test]
fn nonsense_is_a_usage_error() {
    for line in [
        "scroll up down",
        "mouse move NaN 1",
        "fill @e1 'open",
        "fill @e1 --stdin",
        "fill @e1",
        "emulate",
        "cookies --url a.test clear",
        "network --status 9-1",
        "storage local set key",
        "wait a --text b",
    ] {
        assert_eq!(call(line).map_err(|error| error.code), Err(ErrorCode::Usage), "{line}");
    }
}
