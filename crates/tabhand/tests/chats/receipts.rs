//! Skills, the journal and replays go by a step's typed facts, and agree with what its caller was told.

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::{Answer, Latch};

use crate::desk::{Desk, click, open};

#[test]
fn a_pages_words_drop_no_step_and_an_option_is_saved_by_its_whole_name() {
    let desk = Desk::new();
    desk.site.page("/help", "<p>the form was not sent: what this message means</p>");
    let start = "<meta charset=utf-8><select aria-label=Language><option>English<option>Hindi हिन्दी</select><a href=/help>Help</a>";
    let select = Reply::call("select", json!({"target": "select", "labels": ["Hindi"]}));
    desk.play(&[], [open(&desk.site.page("/", start)), select, click("text=Help")]);
    let clicked = desk.events("last", "step_ended").pop().unwrap()["result"].take();
    assert!(clicked["output"].as_str().unwrap().contains("\nthe form was not sent:"), "{clicked}");
    assert_eq!(clicked["status"], 200);

    let listing = desk.ok(&["skill", "from-chat", "last", "--name", "help"]);
    assert!(listing.contains("3. click link \"Help\""), "{listing}");
    let steps = std::fs::read_to_string(desk.state().join("skills/help/steps.json")).unwrap();
    assert!(steps.contains("Hindi हिन्दी"), "{steps}");
}

#[test]
fn an_address_that_never_answers_is_a_timeout_to_the_cli_the_journal_and_a_replay() {
    let desk = Desk::new();
    let address = desk.site.page("/slow", "<button>Go</button>");
    desk.play(&[], [open(&address), click("button")]);
    desk.ok(&["skill", "from-chat", "last", "--name", "slow"]);
    let latch = Latch::default();
    desk.site.route("/slow", move |_| Answer::text("").behind(&latch));

    assert_eq!(desk.error(&["open", &address, "--timeout", "6s"]).code, "timeout");
    assert_eq!(desk.error(&["skill", "replay", "slow", "--timeout", "6s"]).code, "timeout");
    assert_eq!(desk.events("last", "step_ended").pop().unwrap()["result"]["outcome"], "failed");
}

#[test]
fn a_click_that_hangs_the_page_is_unknown_to_the_journal_and_a_replay() {
    let desk = Desk::new();
    desk.play(&[], [open(&desk.site.page("/pay", "<button>Pay</button>")), click("button")]);
    desk.ok(&["skill", "from-chat", "last", "--name", "pay"]);
    desk.site.page("/pay", "<button onclick='for (;;);'>Pay</button>");

    assert_eq!(desk.error(&["skill", "replay", "pay", "--timeout", "12s"]).code, "outcome_unknown");
    let step = desk.events("last", "step_ended").pop().unwrap()["result"].take();
    assert_eq!(step["outcome"], "unknown");
    assert_eq!(step["error"]["code"], "page_unresponsive");
    assert_eq!(step["error"]["may_have_happened"], true);
}
