//! New pages, the history, popups and unsaved changes.

use std::time::Duration;

use tabhand_testkit::Answer;

use crate::page::{assert_has, button};

browser_tests! {
    fn a_new_page_comes_with_its_status_and_first_view(page) {
        page.site.route("/hop", |_| Answer::redirect("/gone").after(Duration::from_millis(300)));
        page.site.route("/gone", |_| Answer::html("<title>Lost</title><p id=p></p><script>fetch('/x').then(() => (p.textContent = 'No such order'))</script>").status(404));
        page.show(r#"<a href=/hop>Order</a> <a href="http://127.0.0.1:1/">Broken</a>
            <button onclick="history.pushState(0, '', '/tab/2'); out.textContent = 'Second tab'">Tab</button><p id=out></p>"#);
        page.refuses("navigation_failed", &["back"]);
        assert_has(&page.ok(&["click", "text=Order"]), &["clicked link \"Order\" · HTTP 404\nLost · ", "/gone\nNo such order"]);
        assert_has(&page.ok(&["back"]), &["went back", "[Order]"]);
        assert_has(&page.ok(&["forward"]), &["No such order"]);
        page.ok(&["back"]);
        assert_has(&page.ok(&["click", "text=Tab"]), &["now at ", "/tab/2", "+ Second tab"]);
        assert_has(&page.refuses("navigation_failed", &["click", "text=Broken"]), &["clicked link \"Broken\", but", "net::ERR_"]);
        assert_has(&page.refuses("navigation_failed", &["open", "http://127.0.0.1:1/"]), &["net::ERR_"]);
        page.refuses("invalid_url", &["open", "not a url"]);
    }

    fn a_popup_becomes_the_tab_until_it_closes(page) {
        page.site.route("/consent", |_| Answer::html("<button onclick=\"opener.postMessage('Signed in', '*'); window.close()\">Allow</button>").after(Duration::from_millis(300)));
        page.site.page("/help", &button("Helpful", ""));
        page.show(r#"<button onclick="window.open('{other}/consent', '', 'width=400,height=300')">Sign in</button><a href=/help target=_blank>Help</a>
            <p id=out></p><script>onmessage = ({ data }) => (out.textContent = data)</script>"#);
        let help = page.find("Help");
        assert_has(&page.ok(&["click", "text=Sign in"]), &["a new tab", "/consent", "button \"Allow\""]);
        assert_has(&page.refuses("stale_ref", &["click", &help]), &["not the current one"]);
        assert_has(&page.ok(&["click", "text=Allow"]), &["the popup closed", "Signed in"]);
        assert_has(&page.ok(&["click", &help]), &["a new tab", "button \"Helpful\""]);
        page.assert_clicks("Helpful");
    }

    fn a_reload_never_sends_a_form_again(page) {
        let (pay, elsewhere) = (page.site.page("/pay", "<p>Paid</p>"), page.site.page("/elsewhere", "<p>Elsewhere</p>"));
        page.site.route("/order", |_| Answer::redirect("/elsewhere"));
        let html = "<form method=post action=/pay><button>Pay</button> <button formtarget=_blank>Beside</button>
            <button formaction=/order>Order</button> <button formmethod=get formaction=/elsewhere>Search</button></form>";
        for harmless in ["text=Order", "text=Search"] {
            page.show(html);
            page.ok(&["click", harmless]);
            assert_has(&page.ok(&["reload"]), &["reloaded", "Elsewhere"]);
        }
        for paying in ["text=Beside", "text=Pay"] {
            page.show(html);
            page.ok(&["click", paying]);
            assert_has(&page.refuses("not_actionable", &["reload"]), &["send that form again"]);
        }
        page.ok(&["open", &elsewhere]);
        page.ok(&["back"]);
        page.refuses("not_actionable", &["reload"]);
        page.ok(&["open", &pay]);
        page.ok(&["reload"]);
        let methods: Vec<_> = page.site.visits("/pay").into_iter().map(|visit| visit.method).collect();
        assert_eq!(methods, ["POST", "POST", "GET", "GET"]);
    }

    fn unsaved_changes_are_never_left_silently(page) {
        let next = page.site.page("/next", "<p>Next page</p>");
        page.show("<input id=draft><a href=/next>Leave</a><script>onbeforeunload = (e) => e.preventDefault()</script>");
        page.ok(&["batch", "click #draft", "fill #draft unsaved"]);
        assert_has(&page.refuses("dialog_open", &["open", &next]), &["unsaved changes"]);
        assert_has(&page.ok(&["dialog", "dismiss"]), &["stayed", "\"unsaved\""]);
        assert_has(&page.ok(&["click", "text=Leave"]), &["unsaved changes"]);
        assert!(page.site.visits("/next").is_empty());
        assert_has(&page.ok(&["dialog", "accept"]), &["left the page", "Next page"]);
    }

    fn batch_stops_at_the_first_failure(page) {
        page.show(&[button("One", ""), button("Two", "")].concat());
        let message = page.refuses("target_not_found", &["batch", "click text=One", "click #missing", "click text=Two"]);
        assert_has(&message, &["step 2 of 3", "already done:\nclicked button \"One\""]);
        assert_eq!(page.site.marks("clicked"), ["One"]);
    }

    fn a_click_that_takes_a_busy_page_away_is_known_to_have_arrived(page) {
        page.site.page("/next", "<h1>Next page</h1>");
        page.show(r#"<a href=/next onclick="scheduler.postTask(() => spin(500), { priority: 'user-blocking' })">Go</a>
            <script>function spin(ms) { for (const end = Date.now() + ms; Date.now() < end;); } setInterval(spin, 1, 60)</script>"#);
        assert_has(&page.ok(&["click", "a"]), &["clicked link \"Go\"", "# Next page"]);
    }
}
