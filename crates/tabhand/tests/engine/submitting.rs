//! A form or a request that did not go through is never a success, and one that may have is never a plain failure.

use tabhand_testkit::{Answer, Latch, wait_until};

use crate::page::assert_has;

const SENDERS: &str = r#"<form method=post action={to}><button id=form>Order</button></form>
    <form method=post action={to} target=inner><button id=frame>Order</button></form><iframe name=inner></iframe>
    <form method=post action={to} target=_blank><button id=popup>Order</button></form>
    <button id=fetch onclick="fetch('{to}', {method: 'POST'}).catch(() => note.append('Sorry'))">Order</button>
    <button id=xhr onclick="const it = new XMLHttpRequest(); it.open('PUT', '{to}'); it.send()">Order</button>
    <button id=read onclick="fetch('{to}').catch(() => note.append('Sorry'))">Look</button>
    <iframe src={other}/framed></iframe><p id=note>"#;

browser_tests! {
    fn a_connection_lost_after_a_post_left_is_an_unknown_outcome(page) {
        let show = |to: &str| {
            page.site.page("/framed", &format!("<form method=post action={to}><button id=foreign>Order</button></form>"));
            page.show(&SENDERS.replace("{to}", to));
        };
        page.site.route("/lost", |_| Answer::hang_up());
        page.site.page("/taken", "Thank you");
        for sender in ["#form", "#frame", "#fetch", "#xhr", "#foreign", "#popup"] {
            let earlier = page.site.visits("/lost").len();
            show("/lost");
            let failure = page.home.error(&["click", sender]);
            assert_eq!((failure.code.as_str(), failure.exit), ("outcome_unknown", 4), "{sender}: {failure:?}");
            assert!(page.site.visits("/lost").len() > earlier, "{sender}");
            show("/taken");
            page.ok(&["click", sender]);
        }
        page.refuses("outcome_unknown", &["eval", "fetch('/lost', {method: 'POST'})"]);

        // The server took the order, and the page that it led to is out of reach.
        let closed = format!("http://127.0.0.1:{}/", tabhand_testkit::free_port());
        let onward = closed.clone();
        page.site.route("/onward", move |_| Answer::redirect(&onward));
        show("/onward");
        assert_has(&page.refuses("outcome_unknown", &["click", "#form"]), &["POST http", "/onward was sent"]);

        // What changes nothing, or never left, is safe to try again.
        show("/lost");
        assert_has(&page.ok(&["click", "#read"]), &["a request failed", "Sorry"]);
        show(&closed);
        assert_has(&page.ok(&["click", "#fetch"]), &["ERR_CONNECTION_REFUSED"]);
        page.refuses("navigation_failed", &["click", "#form"]);

        // A loss after the reply keeps the next call from ordering again.
        let latch = Latch::default();
        let held = Answer::hang_up().behind(&latch);
        page.site.route("/late", move |_| held.clone());
        page.show(r#"<button onclick="mark('ordered'); fetch('/late', {method: 'POST'}).catch(() => mark('lost'))">Order</button>"#);
        assert_has(&page.ok(&["click", "button", "--timeout", "3s"]), &["still busy"]);
        latch.open();
        wait_until("the loss", || !page.site.marks("lost").is_empty());
        assert_has(&page.refuses("outcome_unknown", &["click", "button"]), &["nothing was done", "/late was sent"]);
        assert_eq!(page.site.marks("ordered").len(), 1);
        page.ok(&["snapshot"]);
    }

    fn a_submit_that_validation_stops_is_a_failure(page) {
        page.show(r#"<form onsubmit="mark('sent'); return false"><label>Postcode <input id=code required></label>
            <button id=send>Send</button><button id=draft formnovalidate>Save a draft</button></form>"#);
        assert_has(&page.refuses("submit_blocked", &["click", "#send"]), &["the form was not sent", "Postcode"]);
        page.refuses("submit_blocked", &["press", "Enter"]);
        assert!(page.site.marks("sent").is_empty());
        page.ok(&["click", "#draft"]);
        page.ok(&["fill", "#code", "10115"]);
        page.ok(&["click", "#send"]);
        assert_eq!(page.site.marks("sent").len(), 2);
    }
}
