use serde_json::json;
use tabhand_testkit::model::Reply;

use crate::desk::Desk;

#[test]
fn conversations_are_listed_live_and_can_be_managed() {
    let desk = Desk::new();
    let panel = desk.panel();
    desk.model.push(Reply::text("Blue.")).always(|_| Reply::text("Thinking").stall());
    panel.say("Colour of the sky");
    panel.wait_for_turns(1);
    panel.press("New conversation");
    panel.wait_for_text("What shall we get done?");
    panel.say("Slow one");
    panel.wait_for_text("Thinking");
    panel.press("History");
    desk.home.ok(&["run", "--detach", "From the terminal"]);
    desk.home.ok(&["--session", "outsider", "open", &desk.shop]);
    panel.wait_for_count(".entry .busy", 2);
    panel.wait_for_text("outsider");
    panel.press("Stop");
    panel.wait_for_text("until you allow it");

    panel.fill("#search", "sky");
    panel.wait_for_count(".entry", 1);
    panel.press("More for “Colour of the sky”");
    panel.press("Rename");
    panel.fill("[name=title]", "Sky");
    panel.press("Save");
    panel.press("More for “Sky”");
    panel.press("Star");
    panel.wait_for_count(".star", 1);
    panel.press("More for “Sky”");
    assert!(desk.download("Sky.md", || panel.press("Export as Markdown")).contains("Blue."));
    panel.press("More for “Sky”");
    panel.press("Archive");
    panel.wait_for_text("None of the current conversations matches.\n\nArchived\nSky");
    panel.press("More for “Sky”");
    panel.press("Restore");
    panel.wait_for_text("None in the archive matches.");

    panel.press("Back");
    panel.press("More");
    panel.press("Delete…");
    panel.wait_for_text("once the reply has stopped");
    panel.press("Stop and delete");
    panel.wait_for_text("What shall we get done?");
    panel.press("History");
    panel.wait_for_count(".entry", 2);
    assert_eq!(panel.texts(".entry .clip"), json!(["Sky", "From the terminal"]));

    // One that is deleted elsewhere leaves the screen.
    panel.press_part("Sky");
    panel.wait_for_text("Blue.");
    desk.home.ok(&["chat", "delete", "last"]);
    panel.wait_until_gone("Blue.");
}
