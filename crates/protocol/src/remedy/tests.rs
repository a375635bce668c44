use serde_json::{Value, json};

use super::*;
use crate::{Error, ErrorCode, toolset};

#[test]
fn each_call_that_a_model_is_told_to_make_is_one_that_the_tools_take() {
    let schema = schemars::schema_for!(ToolRemedy);
    let names = schema.as_value()["enum"].as_array().unwrap();
    let tools = names.iter().map(|name| Remedy::Tool { tool: serde_json::from_value(name.clone()).unwrap() });
    for remedy in tools.chain([Listing::Skills.into(), Listing::Schedules.into()]) {
        let words = remedy.for_model(ModelReader::Conversation).unwrap();
        let calls: Vec<_> = words.split('`').skip(1).step_by(2).collect();
        assert!(!calls.is_empty(), "{words}");
        for (name, arguments) in calls.iter().map(|call| call.split_once(' ').unwrap()) {
            let parsed = toolset::parse(name, &serde_json::from_str(arguments).unwrap());
            assert!(parsed.is_ok(), "{words}: {parsed:?}");
        }
    }
}

#[test]
fn a_command_reaches_a_model_only_when_its_user_would_not_see_it_otherwise() {
    let error =
        Error::new(ErrorCode::NotFound, "no secret").with_hint("Check its name.").and_remedy(Remedy::StoreSecret);
    assert_eq!(error.hint, "Check its name. Store it with `tabhand secret set NAME --site HOST`.");
    assert_eq!(
        error.hint_for_model(ModelReader::McpClient),
        "Check its name. Pass this on to the user: Store it with `tabhand secret set NAME --site HOST`."
    );
    for error in ErrorCode::ALL.iter().map(|code| Error::new(*code, "")).chain([error]) {
        let hint = error.hint_for_model(ModelReader::Conversation);
        assert!(!hint.is_empty() && !hint.contains("tabhand ") && !hint.contains("--"), "{error:?}: {hint}");
    }
}

#[test]
fn plain_words_replace_a_remedy_and_added_words_keep_it() {
    let error = Error::new(ErrorCode::NoPage, "no page");
    let plain = error.clone().with_hint("Wait.");
    assert_eq!(json!(plain), json!({"code": "no_page", "message": "no page", "hint": "Wait."}));
    let longer = error.and_hint("Nothing was lost.");
    assert_eq!(longer.hint, "Nothing was lost. Open a page with `tabhand open URL`.");
    assert_eq!(
        longer.hint_for_model(ModelReader::McpClient),
        r#"Nothing was lost. Open a page with `open {"url":"URL"}`."#
    );
    assert_eq!(serde_json::from_value::<Error>(json!(longer)).unwrap(), longer);
}

#[test]
fn an_error_with_no_remedy_or_an_unknown_one_is_read_with_its_hint() {
    for remedy in [Value::Null, json!({"kind": "from_a_later_version"}), json!({"kind": "list", "what": "moons"})] {
        let stored =
            json!({"code": "no_page", "message": "m", "hint": "Wait. Go.", "advice": "Wait.", "remedy": remedy});
        let error: Error = serde_json::from_value(stored).unwrap();
        assert_eq!(error.hint_for_model(ModelReader::Conversation), "Wait. Go.");
    }
    let of_version_0_1 = json!({"code": "no_page", "message": "m", "hint": "Open one with `open URL`."});
    assert_eq!(json!(serde_json::from_value::<Error>(of_version_0_1.clone()).unwrap()), of_version_0_1);
}
