use tabhand_testkit::Answer;

use crate::page::assert_has;

const ORDER: &str = r#"<h1>Unsaved order</h1><p hidden id="paid">Paid</p><a href="/refunded">Terms</a>
    <ul><li>Lamp<li>Desk</ul><input id="name" value="Ada"><input id="gift" type="checkbox" checked>
    <select id="size"><option value="s">Small<option value="l" selected>Large</select>
    <input id="pw" type="password" value="hunter-2222"><p>You typed hunter-2222</p>
    <iframe src="{other}/inner"></iframe>"#;

browser_tests! {
    fn each_kind_of_check_passes_when_it_holds_and_fails_when_not(page) {
        page.site.page("/inner", "Delivery on Monday");
        page.show(ORDER);
        page.ok(&[
            "batch",
            "expect --text 'unsaved ORDER' --url 127.0.0.1",
            "expect --text 'Delivery on Monday'",
            "expect h1 --text order",
            "expect h1",
            "expect '#paid' --gone",
            "expect --text Paid --gone",
            "expect li --count 2",
            "expect table --count 0",
            "expect '#name' --value Ada",
            "expect '#gift' --value true",
            "expect '#size' --value Large",
            "expect '#size' --value l",
        ]);
        assert_has(&page.ok(&["expect", "li", "--count", "2"]), &["check passed: the count of li is 2"]);
        for (check, finding) in [
            (&["--text", "saved"][..], "it does not"),
            (&["--text", "refunded"], "it does not"),
            (&["--text", "hunter"], "it does not"),
            (&["h1", "--text", "Lamp"], "Unsaved order"),
            (&["#paid"], "it is not"),
            (&["h1", "--gone"], "it is"),
            (&["li", "--count", "3"], "it is 2"),
            (&["#name", "--value", "Ad"], "it has \"Ada\""),
            (&["#nothing", "--value", "Ada"], "nothing on the page matches"),
            (&["--url", "/thanks"], "127.0.0.1"),
        ] {
            let failure = page.home.error(&[&["expect"], check].concat());
            assert_eq!((failure.exit, failure.code.as_str()), (1, "check_failed"), "{check:?}: {failure:?}");
            assert_has(&failure.message, &[finding]);
        }
        page.refuses("forbidden", &["expect", "#pw", "--value", "hunter-2222"]);
        page.refuses("invalid_params", &["expect", "--text", " "]);
        page.refuses("invalid_params", &["expect", "--url", "*"]);
    }

    fn a_failed_check_stops_a_batch_and_a_download_is_judged_by_its_bytes(page) {
        page.site.route("/real", |_| Answer::attachment("orders.csv", "item,total\nLamp,12\n"));
        page.site.route("/fake", |_| Answer::attachment("invoice.pdf", "<!doctype html><title>Sign in</title>"));
        page.show(r#"<a href="/real">Orders</a> <a href="/fake">Invoice</a>"#);
        let stopped = page.refuses("check_failed", &["batch", "expect --download csv", "click text=Orders"]);
        assert!(stopped.contains("nothing was downloaded") && page.site.visits("/real").is_empty(), "{stopped}");

        page.ok(&["batch", "click text=Orders", "expect --download text/csv --text Lamp,12"]);
        page.ok(&["download", "text=Invoice", "invoice.pdf"]);
        assert_has(&page.refuses("check_failed", &["expect", "--download", "pdf"]), &["is text/html"]);
        page.ok(&["expect", "--download", "orders.csv"]);
    }

    fn words_that_the_page_denies_are_neither_there_nor_gone(page) {
        page.show("<p id=state><b>Not</b> saved<table><tr><th>Gift<th>Status<tr><td>No<td>Shipped</table><p>Renews: never<p>Paid");
        assert_has(&page.refuses("check_failed", &["expect", "--text", "Saved"]), &["it says \"not saved\""]);
        page.refuses("check_failed", &["expect", "--text", "Saved", "--gone"]);
        page.refuses("timeout", &["wait", "--timeout", "2s", "--text", "Saved"]);
        page.ok(&["batch", "expect --text 'Not saved'", "expect --text Shipped", "wait --text Shipped", "expect --text Paid", "wait --text Paid"]);
        page.eval("state.textContent = 'Saved'");
        page.ok(&["batch", "wait --text Saved", "expect --text Saved"]);
    }

    fn a_wait_is_as_strict_as_a_check_and_what_a_dialog_covers_is_not_gone(page) {
        let url = page.site.page("/login", r#"<p>Unsaved changes</p><button onclick="sure.showModal()">Pay $12,500</button><dialog id=sure>Sure?</dialog>"#);
        page.ok(&["open", &format!("{url}?next=/inbox")]);
        page.ok(&["batch", "wait --text 'unsaved changes'", "wait --url /login", "wait --text saved --gone", "wait --url /inbox --gone"]);
        page.refuses("invalid_params", &["wait", "--text", ""]);
        page.refuses("target_not_found", &["click", "text=Pay $12"]);
        page.ok(&["click", "text=Pay"]);
        page.refuses("check_failed", &["expect", "--text", "Unsaved", "--gone"]);
        page.refuses("timeout", &["wait", "--timeout", "2s", "--text", "Unsaved", "--gone"]);

        page.show(&("<p style=opacity:0>Faded".repeat(9) + "<p><button>Keep</button>"));
        page.ok(&["expect", "p"]);
        let keep = page.find("Keep");
        page.ok(&["tab", "new", &url]);
        page.refuses("stale_ref", &["expect", &keep, "--gone"]);
    }
}
