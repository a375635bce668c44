//! A ref stays bound to its node and its meaning.

use crate::page::{assert_has, button};

const DELETE: &str = r#"<button onclick="mark('deleted')">Delete</button>"#;

browser_tests! {
    fn a_forms_column_is_no_record_and_a_field_is_told_by_the_title_just_before_it(page) {
        page.show(&format!("<div class=column><b>Size</b> <span id=size>Small</span>{}<button>Save</button><p></p></div><div class=column><b>Notes</b><p></p></div>
            <b>Poster</b><div><input type=file></div><label>Stills <a href=#>?</a></label><div><div><div><div><input type=file></div></div></div></div>", "<input>".repeat(6)));
        let save = page.find("Save");
        page.eval("size.textContent = 'Large'");
        page.ok(&["click", &save]);
        assert_has(&page.view(), &["(after: Poster) (file)", "(after: Stills) (file)"]);
    }

    fn a_cards_ref_outlives_its_relative_time_and_a_tooltip_on_it(page) {
        let view = page.show("<div onclick='mark(`opened`)'>Billing fails, opened <span id=age title=Today>now</span> by Ada</div>
            <ul><li><input type=checkbox aria-label=Pick> Export fails, opened <span id=other>now</span></ul>");
        let [card, pick] = ["Billing fails, opened now by Ada", "Pick"].map(|name| page.find(name));
        page.eval("age.ariaLabel = 'Dec 31, 2026, 1:42 AM'; other.textContent = '1 minute ago'");
        page.ok(&["click", &card]);
        page.ok(&["check", &pick]);
        assert_eq!(page.site.mark("opened"), true, "{view}");
    }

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
        page.show(&button("Book 09:30", "id=action"));
        let slot = page.find("Book 09:30");
        page.eval("action.textContent = 'Book 14:00'");
        page.refuses("stale_ref", &["click", &slot]);
        assert!(page.site.marks("clicked").is_empty());
    }

    fn a_recycled_row_makes_its_refs_stale(page) {
        for (html, next) in [
            (format!("<table><tr><td>1<td id=key>Ada<td>{DELETE}</table>"), "Grace"),
            (format!("<table><tr><td><button id=key>Ada</button><td>{DELETE}</table>"), "Grace"),
            (format!("<ul><li><span id=key>Order 17</span>{DELETE}</ul>"), "Order 18"),
            (format!("<table><tr><td>Invoice<td id=key>#41<td>{DELETE}</table>"), "#42"),
            (format!("<table><tr><td>Ada<td id=key>$20.00<td>{DELETE}</table>"), "$900.00"),
            (format!("<ul><li>Dentist <time id=key>09:30</time>{DELETE}</ul>"), "14:00"),
            (format!("<div><div class=row><b id=key>Ada</b>{DELETE}</div><div class=row><b>Alan</b>{DELETE}</div></div>"), "Grace"),
        ] {
            page.show(&html);
            let delete = page.find("Delete");
            page.eval(&format!("key.textContent = '{next}'"));
            assert_has(&page.refuses("stale_ref", &["click", &delete]), &[next]);
        }
        assert!(page.site.marks("deleted").is_empty());
    }

    fn a_ref_outlives_its_neighbours_but_not_its_own_record(page) {
        let row = |name| format!("<div class=row id={name}><b>{name}</b>{DELETE}</div>");
        page.show(&format!("<div class=team><h2>Red</h2>{}{}</div><div class=team><h2>Blue</h2>{}</div>", row("Ada"), row("Alan"), row("Grace")));
        let delete = page.find("Delete");
        page.eval("Alan.remove()");
        page.ok(&["click", &delete]);
        page.eval("Ada.firstChild.textContent = 'Edsger'");
        page.refuses("stale_ref", &["click", &delete]);

        // What a row is dragged by is no record of its own.
        let row = |name| format!("<li><div><div id={name} style='cursor:move'>{name}</div></div><span>Admin</span><div><div style='cursor:grab'>Move</div></div>{DELETE}");
        page.show(&format!("<ul>{}{}</ul>", row("Ada"), row("Alan")));
        let refs = ["Delete", "Move"].map(|name| page.find(name));
        page.eval("Ada.textContent = 'Grace'");
        refs.iter().for_each(|stale| drop(page.refuses("stale_ref", &["click", stale])));
        assert_eq!(page.site.marks("deleted").len(), 1);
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

        page.show(r#"<table><tr><td>Lamp<td><input id=count aria-label=Count value=1 oninput=sum()><button onclick="count.value++; sum()">+</button>
            <td id=total>$10<td><button onclick="total.textContent = '$900'">Pay</button></table><script>sum = () => total.textContent = `$${count.value}0`</script>"#);
        let [count, more, pay] = ["Count", "+", "Pay"].map(|name| page.find(name));
        page.ok(&["batch", &format!("fill {count} 4"), &format!("click {more}"), &format!("click {more}"), &format!("click {pay}")]);
        assert_has(&page.refuses("stale_ref", &["click", &pay]), &["$60", "$900"]);
    }
}
