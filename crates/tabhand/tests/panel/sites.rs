use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::wait_for;

use crate::desk::Desk;

#[test]
fn a_picked_element_frees_its_site_and_counts_as_a_page_that_was_read() {
    let desk = Desk::new();
    let shop = desk.site.other_url("/shop");
    // The question that a message with an element of this page leads to, or null.
    let question = |page: &str| {
        desk.model.push(Reply::call("open", json!({"url": shop})));
        let element = json!({"url": page, "label": "", "selector": "p", "text": "", "html": "", "styles": ""});
        let message = json!({"message_id": page, "text": "Fix this", "elements": [{"element": element}]});
        assert!(desk.call(env!("CARGO_PKG_VERSION"), "chat.send", message)["error"].is_null());
        let settled = |chat: &serde_json::Value| chat["state"] != "running" || chat["asked"] == 1;
        wait_for("a question or the end", || Some(desk.chat()).filter(settled))["request"]["approvals"][0].clone()
    };
    assert_eq!(question("http://app.localhost/")["subject"]["private"], false);
    assert_eq!(question("https://news.example/")["subject"]["private"], true);
    assert!(desk.site.visits("/shop").is_empty());
    desk.model.always(|_| Reply::text("Fixed."));
    assert!(question(&shop).is_null());
    assert_eq!(desk.site.visits("/shop").len(), 1);
}
