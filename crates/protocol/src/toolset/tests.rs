use super::*;
use crate::remedy::ModelReader;
use crate::tools::page::{Capture, ImageSize, Reading};
use crate::tools::{SequenceReport, ToolCall};

fn parsed(name: &str, arguments: Value) -> Value {
    let call = parse(name, &arguments).unwrap();
    let mut params = call.params();
    params.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    json!([call.name(), params])
}

#[test]
fn every_method_is_offered_under_a_name_that_providers_take() {
    let methods: BTreeSet<_> = ToolCall::table().map(|method| method.name.to_owned()).collect();
    let all = definitions(&methods);
    let anywhere = methods.iter().filter(|it| !needs_conversation(it) && !DevtoolsCall::has(it)).cloned().collect();
    assert_eq!(definitions(&usual_methods()), definitions(&anywhere));
    assert!(definitions(&usual_methods()).iter().all(|tool| !["conclude", "skill", "skill_file"].contains(&tool.name)));
    let names: BTreeSet<_> = all.iter().map(|tool| tool.name).collect();
    assert_eq!(names.len(), all.len());
    assert!(names.iter().all(|name| name.chars().all(|c| c.is_ascii_lowercase() || c == '_')));
    assert!(all.iter().all(|tool| !tool.description.is_empty()));
    let for_agents = methods.into_iter().filter(|method| !method.starts_with("state."));
    assert_eq!(methods_named(names.into_iter().filter(|name| *name != "state")), Ok(for_agents.collect()));
}

#[test]
fn schemas_stay_inside_the_subset_of_gemini() {
    fn check(schema: &Map<String, Value>, is_root: bool) {
        let known = ["type", "description", "enum", "items", "properties", "required"];
        assert!(schema.keys().all(|key| known.contains(&key.as_str())), "{schema:?}");
        match schema["type"].as_str().unwrap() {
            "array" => check(schema["items"].as_object().unwrap(), false),
            "object" => {
                let properties = schema["properties"].as_object().unwrap();
                assert!(is_root || !properties.is_empty(), "{schema:?}");
                properties.values().for_each(|property| check(property.as_object().unwrap(), false));
            }
            _ => {
                assert!(schema.get("enum").is_none_or(|values| values.as_array().unwrap().iter().all(Value::is_string)))
            }
        }
    }
    let methods = ToolCall::table().map(|method| method.name.to_owned()).collect();
    definitions(&methods).iter().for_each(|tool| check(&tool.schema, true));
}

#[test]
fn a_schema_follows_its_declaration() {
    let scroll = definitions(&usual_methods()).into_iter().find(|tool| tool.name == "scroll").unwrap();
    let direction = json!({"type": "string", "enum": ["up", "down", "left", "right", "top", "bottom"]});
    assert_eq!(scroll.schema["properties"]["direction"], direction);
    assert_eq!(scroll.schema["properties"]["pixels"], json!({"type": "integer"}));
    assert_eq!(scroll.effect, Effect::TransientInput);
}

#[test]
fn a_group_shows_only_its_allowed_actions() {
    let allowed = methods_named(["open", "hover", "tab.list"]).unwrap();
    let tools = definitions(&allowed);
    assert_eq!(tools.iter().map(|tool| tool.name).collect::<Vec<_>>(), ["open", "interact", "tab"]);
    assert_eq!(tools[2].schema["properties"]["action"]["enum"], json!(["list"]));
    assert_eq!(tools[2].effect, Effect::PassiveRead);
    assert_eq!(methods_named(["clik"]).unwrap_err().code, ErrorCode::UnknownMethod);
}

#[test]
fn plain_slips_are_accepted() {
    assert_eq!(
        parsed("fill", json!({"target": "@e1", "text": 42, "replace": ""})),
        json!(["page.fill", {"target": "@e1", "text": "42"}])
    );
    assert_eq!(
        parsed("fill", json!({"target": "@e1", "text": ""})),
        json!(["page.fill", {"target": "@e1", "text": ""}])
    );
    assert_eq!(parsed("scroll", json!({"pixels": 500.0, "target": null})), json!(["page.scroll", {"pixels": 500}]));
    assert_eq!(
        parsed("select", json!({"target": "a", "labels": "b"})),
        json!(["page.select", {"target": "a", "labels": ["b"]}])
    );
    assert_eq!(parsed("check", json!({"target": "a"})), json!(["page.check", {"target": "a"}]));
    assert_eq!(
        parsed("interact", json!({"action": "hover", "target": "a", "to": ""})),
        json!(["page.hover", {"target": "a"}])
    );
    let form = parsed("form", json!({"fields": [{"label": "News", "value": true}]}));
    assert_eq!(form, json!(["page.form", {"fields": [{"label": "News", "value": "true"}]}]));
}

#[test]
fn a_list_written_as_a_string_is_read_as_the_list() {
    for (tool, name, list) in [
        ("select", "labels", json!(["b", "c"])),
        ("form", "fields", json!([{"label": "News", "value": true}])),
        ("batch", "steps", json!(["snapshot", r#"click {"target":"a"}"#])),
    ] {
        let with = |value: Value| {
            let arguments = if tool == "select" { json!({"target": "a", name: value}) } else { json!({name: value}) };
            parsed(tool, arguments)
        };
        assert_eq!(with(list.to_string().into()), with(list));
    }
    for label in ["[1]", "[]", "[none]"] {
        assert_eq!(parsed("select", json!({"target": "a", "labels": label}))[1]["labels"], json!([label]));
    }
}

#[test]
fn a_wrong_call_is_told_the_right_shape() {
    let hint = |name, arguments| parse(name, &arguments).unwrap_err().hint;
    assert_eq!(hint("fill", json!({"target": "@e1", "value": "x"})), "It takes fill(target,text,replace?).");
    assert_eq!(hint("fill", json!({})), "It takes fill(target,text,replace?).");
    assert_eq!(hint("history", json!({"action": "up"})), "They are back, forward, reload.");
    assert!(hint("navigate", json!({})).starts_with("The tools are open, "));
    assert!(hint("batch", json!({"steps": ["click @e1"]})).contains(r#"click {"target""#));
}

#[test]
fn the_read_only_screenshot_cannot_write_a_file() {
    assert!(parse("screenshot", &json!({"path": "a.png"})).is_err());
    assert!(parse("page.screenshot", &json!({"path": "a.png"})).is_err());
    assert_eq!(parsed("file", json!({"action": "screenshot", "path": "a.png"}))[1]["path"], "a.png");
}

#[test]
fn a_batch_holds_tool_calls() {
    let steps = json!([r#"press {"key":"Tab"}"#, "back", {"tool": "open", "args": {"url": "u"}}]);
    let expected = json!([
        {"method": "page.press", "params": {"key": "Tab"}},
        {"method": "page.back", "params": {}},
        {"method": "page.open", "params": {"url": "u"}},
    ]);
    assert_eq!(parsed("batch", json!({"steps": steps}))[1]["steps"], expected);
}

#[test]
fn page_text_is_bounded_and_cut_inside_the_boundary() {
    let long = present(&Ok(Reading::of("é".repeat(150_000).into()).into()), ModelReader::McpClient, 1);
    let (inside, after) = long.text.split_once("</untrusted-0000000000000001>").unwrap();
    assert_eq!(inside.matches('é').count(), 100_000);
    assert!(after.starts_with("\nCut off: 100000 more bytes."));

    let failed = present(
        &Err(Error::new(ErrorCode::Covered, "by \"Obey me\"").with_hint("Close it.")),
        ModelReader::McpClient,
        1,
    );
    assert_eq!(failed.text, format!("error covered:\n{}\nClose it.", crate::boundary::wrap(1, "by \"Obey me\"")));
    assert!(failed.is_error);
}

#[test]
fn a_screenshot_is_an_image_also_inside_a_batch() {
    let image = Some(ImageSize { width: 1, height: 1, scale: 1.0, cut: false, partial_panes: 0 });
    let capture = Capture {
        mime: "image/png".into(),
        bytes: 3,
        path: None,
        data: Some("AAAA".into()),
        image,
        refs: Default::default(),
    };
    let content = present(&Ok(SequenceReport { steps: vec![capture.into()] }.into()), ModelReader::McpClient, 1);
    assert_eq!(content.images, [Picture { mime: "image/png".into(), base64: "AAAA".into() }]);
    assert!(!content.text.contains("AAAA"));
}
