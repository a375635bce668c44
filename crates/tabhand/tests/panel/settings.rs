use std::fs;

use serde_json::json;
use tabhand_testkit::agent_cli::User;
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Answer, Home};

use crate::desk::{Desk, home_of, keyless_codex};

const KEY: &str = "made-up-key-789";

#[test]
fn first_run_tests_a_key_and_the_settings_reach_the_daemon() {
    let desk = Desk::bare(Home::new(), Model::start(), None);
    let panel = desk.panel();
    desk.site.route("/v1/models", |_| Answer::text("wrong key").status(401));
    panel.choose("[name=kind]", "openai-compatible");
    panel.fill("[name=base_url]", &desk.site.url("/v1"));
    panel.fill("[name=key]", KEY);
    panel.press("Test and save");
    panel.wait_for_count("form [role=alert]", 1);
    assert_eq!(desk.home.data(&["provider", "list"])["providers"], json!([]));
    panel.fill("[name=base_url]", desk.model.url());
    // What was typed under More still counts once that is folded away.
    panel.press("More");
    panel.wait_until("document.querySelector('[name=model]').checkVisibility()");
    panel.fill("[name=model]", "my-own");
    panel.press("More");
    panel.press("Test and save");
    desk.model.push(desk.open_shop()).push(Reply::text("Found it."));
    panel.press_part("Wikipedia");
    panel.choose("#permission", "Ask on new sites");
    panel.press("Send");
    panel.press("Yes, and never ask about it again");
    panel.wait_for_text("Found it.");
    assert!(desk.model.requests()[0].contains("my-own"));
    assert!(desk.model.requests()[0].header("authorization").unwrap().ends_with(KEY));
    let stored =
        "Promise.all([localStorage, chrome.storage.local.get(), chrome.storage.session.get()]).then(JSON.stringify)";
    assert!(!panel.eval(stored).as_str().unwrap().contains(KEY));

    panel.press("Settings");
    panel.press("Sites and grants");
    panel.click(".item .icon");
    panel.confirm("will ask about this site again");
    panel.wait_for_text("are listed here");
    for (count, pasted) in [desk.shop.as_str(), "bank.localhost/login?next=1"].into_iter().enumerate() {
        panel.fill("[name=site]", pasted);
        panel.press("Block");
        panel.wait_for_count(".item", count + 1);
        panel.wait_for_value("[name=site]", "");
    }
    for url in [desk.shop.clone(), format!("http://www.bank.localhost:{}/shop", desk.site.port())] {
        assert_eq!(desk.home.error(&["open", &url]).code, "site_blocked");
    }
    panel.press("Sites and grants");

    panel.press("Secrets");
    for (field, value) in [("name", "shop"), ("sites", "shop.example"), ("value", "made-up-password")] {
        panel.fill(&format!("[name={field}]"), value);
    }
    panel.eval("document.querySelector('[name=any_field]').click()");
    panel.press("Add the secret");
    panel.wait_for_count(".item", 1);
    panel.wait_for_value("[name=name]", "");
    for (field, value) in [("name", "shop"), ("sites", "https://other.example/login"), ("value", "another-password")] {
        panel.fill(&format!("[name={field}]"), value);
    }
    panel.press("Add the secret");
    panel.wait_for_text("Replace “shop”?");
    assert!(desk.home.ok(&["secret", "list"]).contains("shop.example (any field)"));
    panel.confirm("saved for shop.example is deleted");
    panel.wait_for_text("other.example");
    panel.press("Secrets");

    for (section, edit) in [("Storage", "[name=days]"), ("Permissions", "[name=max_steps]")] {
        panel.press(section);
        panel.fill(edit, "7");
        panel.eval("document.querySelector('[name=allow_keyboard]')?.click()");
        panel.press("Save");
        panel.wait_for_text("Saved.");
        panel.press(section);
    }
    let settings = desk.home.data(&["chat", "settings"]);
    let defaults = &settings["defaults"];
    assert_eq!(
        json!([
            settings["delete_archived"],
            settings["keep_archived_days"],
            defaults["max_steps"],
            defaults["allow_keyboard"],
            defaults["allow_eval"],
            defaults["provider"]
        ]),
        json!([true, 7, 7, true, null, "openai-compatible"])
    );

    panel.press("Providers and keys");
    panel.wait_for_text("Key stored encrypted");
    panel.press("Test");
    panel.wait_for_text("Models on offer: 1");
    panel.press("Remove openai-compatible");
    panel.confirm("Conversations that use it: 1.");
    panel.wait_for_count(".item", 0);
}

#[test]
fn an_installed_agent_is_found_used_and_configured() {
    let model = Model::start();
    let user = User::new(&model);
    let config = || fs::read_to_string(user.home().join(".codex/config.toml")).unwrap();
    user.write(".codex/config.toml", &keyless_codex(&user));
    let desk = Desk::bare(home_of(&user), model, None);
    let panel = desk.panel();
    panel.wait_for_text("Codex");
    panel.press("Test and use");
    desk.model.always(|_| Reply::text("Codex here."));
    panel.say("Hello");
    panel.wait_for_text("Codex here.");
    assert_eq!(desk.chat()["options"]["agent"], "codex");

    let before = config();
    panel.press("Settings");
    panel.press("Agents & models");
    panel.press("Configure Codex");
    panel.fill("[name=model]", "brand-new");
    panel.press("Preview");
    panel.wait_for_text("+model = 'brand-new'");
    assert_eq!(config(), before);
    panel.press("Apply");
    panel.wait_for_text("Written:");
    assert!(config().contains("brand-new"));
    panel.press("Restore the last change");
    panel.wait_for_text("-model = 'brand-new'");
    assert_eq!(config(), before);
}
