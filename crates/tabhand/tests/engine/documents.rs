use std::fs;

use serde_json::json;
use tabhand_testkit::Answer;

use crate::page::{Page, assert_has, assert_lacks};

/// A PDF that Chromium has printed, behind a login that `/login` gives. Answers with its address.
fn serve_invoice(page: &Page) -> String {
    page.show("<h1>Invoice 77</h1><table><tr><td>Late fee<td>12.00</table><p style='break-before:page'>Thank you");
    let printed = page.data(&["pdf", "printed.pdf"]);
    let pdf = fs::read(printed["path"].as_str().unwrap()).unwrap();
    page.site.page("/signin", "<input type=\"password\">");
    page.site.route("/login", |_| Answer::html("In").header("set-cookie", "user=olga; HttpOnly; SameSite=Strict"));
    page.site.route("/invoice.pdf", move |visit| match visit.headers.get("cookie") {
        Some(cookie) if cookie.contains("user=olga") => Answer::new("application/pdf", pdf.clone()),
        _ => Answer::redirect("/signin"),
    })
}

fn log_out(page: &Page) {
    let url = page.site.route("/logout", |_| Answer::html("Out").header("set-cookie", "user=; Max-Age=0"));
    page.ok(&["open", &url]);
}

browser_tests! {
    fn an_address_is_read_with_the_login_and_a_login_page_does_not_pass_for_it(page) {
        let invoice = serve_invoice(page);
        log_out(page);
        assert_has(&page.refuses("download_failed", &["read", &invoice]), &["/signin"]);
        page.ok(&["open", &page.site.url("/login")]);
        assert_has(page.data(&["read", &invoice])["text"].as_str().unwrap(), &["Invoice 77", "Late fee", "Thank you"]);
        page.ok(&["open", &page.site.page("/list", "<a href=invoice.pdf>PDF</a>")]);
        assert_has(&page.ok(&["read", &page.find("PDF")]), &["Invoice 77"]);
        let found = page.ok(&["read", &invoice, "--find", "late FEE"]);
        assert_has(&found, &["12.00"]);
        assert_lacks(&found, &["Thank you"]);
        assert_eq!(page.ok(&["get", "url"]), page.site.url("/list"));
        assert_has(&page.refuses("navigation_failed", &["read", &page.site.url("/missing.csv")]), &["HTTP 404"]);
    }

    fn a_pdf_in_a_tab_or_a_frame_is_text(page) {
        let invoice = serve_invoice(page);
        page.ok(&["open", &page.site.url("/login")]);
        assert_has(&page.ok(&["open", &invoice]), &["Invoice 77", "Late fee"]);
        assert_has(&page.ok(&["get", "text"]), &["Thank you"]);
        page.ok(&["expect", "--text", "Invoice 77"]);
        page.refuses("check_failed", &["expect", "--text", "Invoice 78"]);
        for tag in ["<iframe src=/invoice.pdf></iframe>", "<embed src=/invoice.pdf>", "<object data=/invoice.pdf></object>"] {
            page.show(&format!("<h1>Preview</h1>{tag}"));
            page.ok(&["expect", "--text", "Late fee"]);
            assert_has(&page.view(), &["Preview", "Invoice 77"]);
        }
    }

    fn a_download_is_read_and_searched_by_its_name(page) {
        page.site.route("/export", |_| Answer::attachment("towns.csv", "Town;Code\r\nZürich;00501\r\n"));
        page.show("<a href=/export>Export</a>");
        page.ok(&["click", "text=Export"]);
        page.ok(&["expect", "--download", "csv", "--text", "Zürich"]);
        let data = page.data(&["read", "towns.csv"]);
        assert_eq!((&data["headers"], &data["rows"]), (&json!(["Town", "Code"]), &json!([["Zürich", "00501"]])));
    }
}
