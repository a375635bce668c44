use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::{Answer, Latch, UserBrowser, wait_until};

use crate::desk::{Desk, SHOP, click, open, text};

#[test]
fn only_a_receipt_puts_a_page_under_acted_on() {
    let desk = Desk::new();
    let (shop, cart) = (desk.site.page("/shop", "<a href=/cart>Cart</a>"), desk.site.page("/cart", "Empty"));
    let moved = desk.site.route("/old", |_| Answer::redirect("/shop"));
    let data = desk.play(&[], [open(&moved), click("text=Cart"), click("text=Pay")]);
    assert_eq!(data["evidence"]["acted_on"], json!([shop]));
    assert_eq!(data["evidence"]["pointed_at"], json!([moved, cart]));

    let data = desk.play(&["--continue", "last"], [Reply::call("snapshot", json!({}))]);
    assert_eq!((&data["evidence"]["acted_on"], &data["evidence"]["pointed_at"]), (&json!([]), &json!([cart])));
    for shown in [desk.ok(&["chat", "show", "last"]), desk.ok(&["chat", "export", "last"])] {
        assert!(shown.contains(&format!("Acted on: {shop}\n")), "{shown}");
        assert!(shown.contains(&format!("Browser tools pointed at: {cart}\n")), "{shown}");
    }
}

#[cfg(unix)]
#[test]
fn a_click_cut_off_by_a_crash_is_not_recorded_and_its_video_fails() {
    use tabhand_testkit::process::{Signal, any_running, signal};

    let (desk, latch) = (Desk::new(), Latch::default());
    let held = latch.clone();
    desk.site.route("/paid", move |_| Answer::html("Paid").behind(&held));
    let page = desk.site.page("/pay", "<form method=post action=/paid><button>Pay</button></form>");
    desk.model.push(open(&page)).push(crate::desk::expect(json!({"text": "Pay"})));
    desk.model.push(crate::desk::conclude(&[&["c1"]])).push(click("text=Pay"));
    let (id, pid) = (desk.start(&["Pay", "--record"]), desk.daemon_pid().unwrap());
    desk.site.wait_for_visit("/paid");
    signal(pid, Signal::KILL);
    wait_until("the daemon to die", || !any_running(&[pid]));
    latch.open();
    let shown = desk.ok(&["chat", "show", &id]);
    for part in ["unknown · not checked", "Acted on: not recorded for 1 step", "video failed: Tabhand was interrupted"]
    {
        assert!(shown.contains(part), "{part} is not in:\n{shown}");
    }
}

#[cfg(unix)]
#[test]
fn an_attached_tab_is_read_and_borrowed_without_a_question_whatever_the_user_looks_at() {
    let (desk, gate) = (Desk::new(), Gate::new());
    let browser = UserBrowser::start(&desk.home);
    let shop = desk.site.page("/shop", &format!("{SHOP}<p>Lamps at half price"));
    let tab = browser.open_tab(&shop);
    desk.model.push(Reply::call("tab", json!({"action": "borrow", "tab": tab})).hold(&gate));
    desk.model.push(click("#buy")).push(Reply::text("Bought."));
    let id = desk.start(&["Buy this", "--tab", &tab]);

    let first = desk.model.wait_for_requests(1)[0].body["messages"][1].to_string();
    let inside = first.split_once("<untrusted-").unwrap().1.split_once("</untrusted-").unwrap();
    assert!(inside.0.contains("Lamps at half price") && inside.1.contains("Buy this"), "{first}");
    let mail = browser.open_tab(&desk.site.page("/mail", "Inbox"));
    browser.chrome(&format!("await chrome.tabs.update({mail}, {{active: true}})"));
    gate.open();

    let evidence = desk.wait_for_state(&id, "completed")["request"]["ending"]["evidence"].take();
    assert_eq!(desk.site.marks("bought").len(), 1);
    assert_eq!((&evidence["sent_with"]["url"], &evidence["acted_on"]), (&json!(shop), &json!([shop])));
    assert_eq!(evidence["pointed_at"], json!([]));
    assert!(desk.ok(&["chat", "show", &id]).contains(&format!("Sent with: Shop · {shop}")));

    // The consent is for that tab and that request only.
    let borrow = Reply::call("tab", json!({"action": "borrow", "tab": mail}));
    let data = desk.play(&["--continue", &id, "--timeout", "2s"], [borrow]);
    assert!(data["evidence"]["sent_with"].is_null());
    assert!(desk.model.requests().pop().unwrap().last_result().contains("did not answer"));
    assert_eq!(desk.error(&["run", "Look", "--tab", "1"]).code, "not_found");
}

#[cfg(unix)]
#[test]
fn an_attached_tab_that_went_to_another_site_is_neither_read_nor_lent() {
    let (desk, gate) = (Desk::new(), Gate::new());
    let browser = UserBrowser::start(&desk.home);
    let tab = browser.open_tab(&desk.site.page("/shop", SHOP));
    desk.site.page("/bank", "<title>Bank</title>Balance 4711");
    // Otherwise the question about its site would come first.
    desk.ok(&["site", "grant", "localhost"]);
    desk.model.push(Reply::text("One").hold(&gate));
    desk.model.push(Reply::call("tab", json!({"action": "borrow", "tab": tab}))).push(Reply::text("Two"));
    let id = desk.start(&["Wait"]);
    desk.ok(&["chat", "send", &id, "Summarise this", "--tab", &tab, "--timeout", "2s"]);
    browser.chrome(&format!("await chrome.tabs.update({tab}, {{url: '{}'}})", desk.site.other_url("/bank")));
    wait_until("the bank", || browser.tabs().iter().any(|tab| tab["title"] == "Bank"));
    gate.open();
    let last = desk.model.wait_for_requests(3).pop().unwrap();
    assert!(last.contains("gone to another site") && !last.contains("4711"));
    assert!(last.last_result().contains("did not answer"));
}

#[cfg(unix)]
#[test]
fn a_queued_message_has_its_page_as_it_was_attached_or_says_that_it_has_changed() {
    let (desk, gate, latch) = (Desk::new(), Gate::new(), Latch::default());
    let browser = UserBrowser::start(&desk.home);
    let held = Answer::text("").behind(&latch);
    desk.site.route("/later", move |_| held.clone());
    let mail = |name: &str, change: &str| {
        let script = format!("<script>fetch('/later').then(() => {{ {change}; mark('changed') }})</script>");
        browser.open_tab(&desk.site.page(&format!("/{name}"), &format!("<p id=mail>From {name}</p>{script}")))
    };
    let tabs = [
        mail("Ada", ""),
        mail("Bob", "mail.textContent = 'From Eve'"),
        mail("Cy", "location.hash = 'next'; mail.textContent = 'From Zed'"),
    ];
    desk.model.push(Reply::text("One").hold(&gate)).always(|_| Reply::text("Done"));
    let id = desk.start(&["Wait"]);
    tabs.iter().for_each(|tab| drop(desk.ok(&["chat", "send", &id, "Answer this", "--tab", tab])));
    latch.open();
    wait_until("the pages to change", || desk.site.marks("changed").len() == tabs.len());
    wait_until("the new address", || browser.tabs().iter().any(|tab| text(&tab["url"]).ends_with("#next")));
    gate.open();

    let asked = desk.model.wait_for_requests(4);
    assert!(asked[1].contains("From Ada") && !asked[1].contains("changed since"));
    assert!(asked[2].contains("From Eve") && asked[2].contains("has changed since it was attached"));
    assert!(asked[3].contains("gone to another page") && !asked[3].contains("From Zed"));
    let hints: Vec<_> = desk.events(&id, "hint").iter().map(|hint| text(&hint["kind"])).collect();
    assert_eq!(hints, ["page_changed", "page_not_read"]);
    desk.wait_for_state(&id, "completed");
    desk.ok(&["chat", "retry", &id]);
    assert!(!desk.model.wait_for_requests(5)[4].contains("From Zed"));
}
