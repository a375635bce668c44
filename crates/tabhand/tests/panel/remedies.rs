//! Errors as the panel words them, and the buttons that mend them.

use std::fs;

use serde_json::{Value, json};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode};
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::samples::samples_of;
use tabhand_testkit::{Answer, Home, wait_until};

use crate::desk::{Desk, GREETING, click};

pub const TERMINAL_WORDS: &str = r"/tabhand [a-z]|TABHAND_|_API_KEY|(^|\s)--[a-z]/m";

#[test]
fn every_remedy_and_every_code_is_worded_in_both_languages_with_no_terminal_word() {
    let remedies = samples_of(&schemars::schema_for!(Remedy).to_value());
    let with_remedy = |sample: Value| {
        Error::new(ErrorCode::Conflict, "it failed").with_remedy(serde_json::from_value::<Remedy>(sample).unwrap())
    };
    let mut errors: Vec<_> = remedies.into_iter().map(with_remedy).collect();
    let count = errors.len();
    assert!(count > 50);
    errors.extend(ErrorCode::ALL.iter().map(|code| Error::new(*code, "it failed")));
    errors.push(
        Error::new(ErrorCode::Timeout, "an old one").with_hint("Look. Then run `tabhand doctor`. Use --timeout."),
    );

    for (language, letters) in [("en", "/[a-z]{2}/"), ("zh_CN", r"/\p{Script=Han}/u")] {
        let desk = Desk::bare(Home::new(), Model::start(), Some(language));
        let panel = desk.panel();
        // The list of schedules shows whichever errors come with it.
        panel.eval(&format!(
            "JSON.parse = ((parse) => (text) => parse(text, (key, value) => key === 'problems' ? {} : value))(JSON.parse)",
            json!(errors)
        ));
        panel.press(panel.eval("chrome.i18n.getMessage('schedules')").as_str().unwrap());
        panel.wait_for_count(".problem", errors.len());
        let unworded = format!(
            "[...document.querySelectorAll('.problem')].slice(0, {count}).flatMap((it, index) =>
                [...it.querySelectorAll(':scope > .muted, .remedies button')].some((part) => {letters}.test(part.innerText)) ? [] : index)"
        );
        assert_eq!(panel.eval(&unworded), json!([]), "{language}");
        panel.eval("document.querySelectorAll('.problem .summary').forEach((it) => it.click())");
        panel.wait_for_text("Look.");
        assert_eq!(panel.eval(&format!("document.body.innerText.match({TERMINAL_WORDS})?.input ?? null")), Value::Null);
    }
}

#[test]
fn the_buttons_change_a_key_take_over_go_on_and_mend_a_setting() {
    let desk = Desk::new();
    desk.save_greeting_skill();
    desk.site.route("/v1/models", |visit| match visit.headers.get("authorization").map(String::as_str) {
        Some("Bearer good-key-123") => Answer::text(r#"{"data": [{"id": "one"}]}"#),
        _ => Answer::text("wrong key").status(401),
    });
    let panel = desk.panel();
    panel.press("Settings");
    panel.press("Providers and keys");
    panel.choose("[name=kind]", "openai-compatible");
    panel.press("More");
    for (field, value) in [("base_url", desk.site.url("/v1").as_str()), ("key", "good-key-123"), ("name", "My key")] {
        panel.fill(&format!("[name={field}]"), value);
    }
    panel.press("Test and save");
    panel.wait_for_count(".item", 2);
    panel.eval("[...document.querySelectorAll('.item')].find((it) => it.innerText.includes('My key')).querySelector('.icon').click()");
    panel.wait_for_text("New key for My key");
    panel.fill("dialog [name=key]", "bad-key-123");
    panel.click("dialog [type=submit]");
    panel.wait_for_text("Nothing was changed.");
    panel.escape();
    desk.home.ok(&["provider", "models", "My key"]);
    desk.home.ok(&["provider", "remove", "My key"]);
    panel.press("Back");

    let tab = desk.browser.open_tab(&desk.shop);
    desk.model.push(Reply::status(401, "invalid key"));
    panel.wait_for_count(".chip:not(.offer)", 1);
    panel.say("What do lamps cost?");
    panel.press("Change the key");
    panel.fill("dialog [name=key]", "new-key-456");
    panel.click("dialog [type=submit]");
    panel.wait_for_text("The new key works");
    desk.browser.chrome(&format!("chrome.tabs.remove({tab})"));
    desk.model.push(desk.open_shop()).push(click("#buy")).push(Reply::status(400, "no"));
    panel.press("Try again");
    panel.press("Pick another model");
    panel.wait_for_text("Listed does not mean tested.");
    panel.escape();
    let asked = desk.model.requests().pop().unwrap();
    assert!(asked.contains(&format!("it was at {}, and its tab has since been closed", desk.shop)));
    assert!(asked.header("authorization").unwrap().ends_with("new-key-456"));
    desk.model.push(Reply::text("Twelve crowns."));
    panel.press("Go on");
    panel.wait_for_text("Twelve crowns.");

    // A default that is edited in the skill is what a replay types.
    desk.site.page("/form", &GREETING.replace(">Send<", ">Submit<"));
    panel.press("New conversation");
    panel.press("Skill library");
    panel.press_part("/greet");
    panel.press("Edit");
    panel.fill("[name=argument-guest]", "Cy");
    panel.press("Save");
    panel.press_part("/greet");
    panel.press("Replay");
    panel.wait_for_count("[name=takeover]", 1);
    panel.press("Replay");
    desk.model.push(click("text=Submit")).push(Reply::text("It is named Submit now."));
    panel.wait_for_text("The replay stopped at step 3");
    panel.press("Let an agent take over");
    panel.press("Update the skill");
    panel.wait_for_text("/greet has the repaired steps.");
    assert_eq!((desk.site.marks("sent"), desk.site.visits("/form").len()), (vec![json!("Ada"), json!("Cy")], 2));

    let config = desk.home.state().join("config.toml");
    fs::write(&config, "agent = 'nobody'\n").unwrap();
    panel.press("New conversation");
    panel.write("Hello");
    panel.press("Send");
    panel.press("Use the default for this setting");
    wait_until("the setting to go", || !fs::read_to_string(&config).unwrap().contains("nobody"));
}
