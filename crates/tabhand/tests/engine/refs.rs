//! A ref stays bound to its node and its meaning.

use crate::page::{assert_has, button};

const DELETE: &str = r#"<button onclick="mark('deleted')">Delete</button>"#;

browser_tests! {
    fn a_ref_is_refused_once_its_document_or_meaning_is_gone(page) {
        page.show(&button("Preview", "id=action"));
        let old = page.find("Preview");
        page.ok(&["reload"]);
        assert_has(&page.refuses("stale_ref", &["click", &old]), &["left or reloaded"]);
        let current = page.find("Preview");
        assert_ne!(current, old);

        page.eval("action.textContent = 'Publish'");
        assert_has(&page.refuses("stale_ref", &["click", &current]), &["was button \"Preview\", but is now button \"Publish\" @"]);
        assert_ne!(page.find("Publish"), current);
        page.eval("action.textContent = 'Preview'");
        page.refuses("stale_ref", &["click", &current]);
        page.refuses("target_not_found", &["click", "@e9999"]);
        assert!(page.site.marks("clicked").is_empty());
    }

    fn a_recycled_row_makes_its_refs_stale(page) {
        for (html, next) in [
            (format!("<table><tr><td>1<td id=key>Ada<td>{DELETE}</table>"), "Grace"),
            (format!("<table><tr><td><button id=key>Ada</button><td>{DELETE}</table>"), "Grace"),
            (format!("<ul><li><span id=key>Order 17</span>{DELETE}</ul>"), "Order 18"),
            (format!("<table><tr><td>Invoice<td id=key>#41<td>{DELETE}</table>"), "#42"),
            (format!("<div><div class=row><b id=key>Ada</b>{DELETE}</div><div class=row><b>Alan</b>{DELETE}</div></div>"), "Grace"),
        ] {
            page.show(&html);
            let delete = page.find("Delete");
            page.eval(&format!("key.textContent = '{next}'"));
            assert_has(&page.refuses("stale_ref", &["click", &delete]), &[next]);
        }
        assert!(page.site.marks("deleted").is_empty());
    }

    fn a_clock_or_counter_in_a_row_does_not(page) {
        for (clicks, tick) in (1..).zip(["`${n} seconds ago`", "new Date(n * 1000).toISOString().slice(11, 19)", "`${n} votes`", "Date.now()"]) {
            page.show(&format!("<table><tr><td>Ada<td id=clock><td>{DELETE}</table>
                <script>let n = 2; const tick = () => (n++, clock.textContent = {tick}); tick(); setInterval(tick, 30)</script>"));
            let delete = page.find("Delete");
            page.ok(&["wait", "150"]);
            assert_has(&page.ok(&["click", &delete]), &["(row: Ada)"]);
            assert_eq!(page.site.marks("deleted").len(), clicks);
        }
    }
}
