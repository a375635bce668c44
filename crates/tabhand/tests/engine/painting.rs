//! The view follows what the browser paints: boxes, layers, generated text, order and state.

use tabhand_testkit::Answer;

use crate::page::{assert_has, assert_lacks, button, gap};

/// A list of 500 rows that draws only those around its scroll position. `place` lays out the drawn ones.
fn virtual_list(place: &str) -> String {
    format!(
        r#"<div id=pane style="height:200px;overflow:auto"><div id=rows></div></div><script>
        (pane.onscroll = () => {{
            const first = Math.floor(pane.scrollTop / 20);
            const count = Math.min(12, 500 - first);
            rows.innerHTML = Array.from({{ length: count }}, (_, n) => `<div style="height:20px">Row ${{first + n}}</div>`).join('');
            {place}
        }})()</script>"#
    )
}

browser_tests! {
    fn a_submenu_and_a_picture_that_a_style_sheet_puts_in_a_control_are_told(page) {
        let view = page.show("<style>.taken { content: url(cross.png) }</style>
            <div role=menu><div role=menuitem aria-haspopup=true>Export</div><div role=menuitem>Print</div></div>
            <div id=cell style='width:40px; height:40px; border:1px solid' onclick='className = `taken`'></div>");
        assert_eq!(view.matches("(has a submenu)").count(), 1, "{view}");
        assert!(page.ok(&["click", "#cell"]).contains("cross.png"));
    }

    fn each_box_is_judged_by_what_can_cut_it(page) {
        page.show(r#"<body style=margin:0><div><div style="position:fixed;inset:0 0 auto">In a shell</div></div>
            <div style="overflow:hidden"><div style="position:fixed;top:30px"><p>Fixed</div><p style="position:absolute;top:70px">Absolute</div>
            <div style="overflow:hidden;position:relative"><p style="position:absolute">UNSEEN held</div>
            <div style="overflow:hidden;transform:scale(1)"><p style="position:fixed;top:9px">UNSEEN transformed</div>
            <div style="opacity:0;clip-path:inset(50%)"><div popover=manual id=tip>Top layer</div></div>
            <div style="position:absolute;left:-900px;top:120px"><p style="position:absolute;left:900px;width:200px">Brought back</div>
            <div style="height:0;margin-top:170px">Overflowing</div>
            <div style="height:20px;margin-top:30px;overflow:hidden;line-height:20px"><div>First line<br>UNSEEN line</div></div>
            <div style="height:40px;overflow:hidden"><div style="height:40px;overflow:auto;display:flex;flex-direction:column-reverse"><p>Newest<p>Oldest</div></div>
            <style>.open::details-content { content-visibility: visible }</style><details class=open><summary></summary>Styled open</details>
            <div style="height:3000px"></div><section style="content-visibility:auto;overflow:hidden"><p>Not laid out yet</section>
            <script>tip.showPopover()</script>"#);
        let view = page.view();
        assert_lacks(&view, &["UNSEEN"]);
        assert_has(&view, &["In a shell\nFixed\nAbsolute\nTop layer\nBrought back\nOverflowing\nFirst line\nOldest Newest\n", "Styled open", "Not laid out yet"]);
        for (text, visible) in [("Fixed", "true"), ("Absolute", "true"), ("Top layer", "true"), ("UNSEEN held", "false")] {
            assert_eq!(page.ok(&["get", "visible", &format!("text={text}")]), visible, "{text}");
        }
    }

    fn invisible_text_over_a_canvas_stands_for_its_paint(page) {
        page.show(r#"<div style="position:relative"><canvas width=300 height=80></canvas>
            <div style="position:absolute;top:0;width:300px;height:80px;filter:opacity(0);color:transparent"><p>Balance 310</div></div>
            <div style="position:absolute;width:300px;height:80px;color:transparent">UNSEEN</div>"#);
        assert_has(&page.view(), &["Balance 310"]);
        assert_lacks(&page.view(), &["UNSEEN"]);
    }

    fn what_a_style_sheet_draws_is_read(page) {
        page.site.route("/far.css", |_| Answer::new("text/css", ".far::after { content: 'from afar' }"));
        let html = r#"<style>[data-n]::before { content: attr(data-n) } code { white-space: pre-wrap } .done { text-decoration: line-through }
            @media screen { .card { & .new::after { content: 'New' / 'UNSEEN' } } } .tip::after { content: 'UNSEEN'; opacity: 0 }
            .steps { counter-reset: step 1 } .steps p::before { counter-increment: step; content: 'Step ' counter(step, upper-roman) ':' }</style>
            <table><tr><td data-n=42><td><span data-n=-></span><td><code>    wipe()</code></table>
            <div class=card><p class=new>Lamp</p></div><p class=tip>Desk</p><div class=steps><p>Mix<p hidden>UNSEEN<p>Bake</div>
            <ol type=a><li>One<li class=done><span>Two</span></ol><p><span style="margin-right:9px">12</span><span>34</span><b>5</b></p>
            <p>&nbsp;&nbsp;indented</p><img src=/captcha.png style="display:block;width:90px;height:40px"><img alt="" width=90 height=40>
            <table><tr><td>Backups<td><svg class=tick width=9 height=9></svg><tr><td>Aliases<td><span class=cut style=display:block;width:40px;height:9px></span></table>"#;
        page.show(html);
        assert_eq!(page.view(), "| 42 | - |     wipe() |\nLamp New\nDesk\nStep II: Mix\nStep III: Bake\na. One\nb. ~~Two~~\n12 345\n  indented\n\
            image (90×40, captcha.png)\n| Backups | icon (tick) |\n| Aliases | |");
        page.show("<link rel=stylesheet href={other}/far.css><p class=far>Words");
        assert_eq!(page.view(), "Words from afar");
    }

    fn order_follows_the_screen(page) {
        page.show(r#"<div style="position:relative;height:60px"><div style="position:absolute;transform:translateY(40px)">C</div>
            <div style="position:absolute">A</div><div style="position:absolute;top:20px">B</div></div>
            <div style="display:flex"><b style="order:2">E</b><b>D</b></div>
            <div style="display:flex;direction:rtl"><b>F</b><b>G</b></div>
            <div style="display:grid;grid:30px 30px / auto-flow 50px"><p>H<p>I<p>J<p>K</div>
            <div role=grid style="display:flex;height:60px"><div><div role=row aria-rowindex=1><span role=gridcell>L</span></div><div role=row aria-rowindex=2><span role=gridcell>N</span></div></div>
            <div><div role=row aria-rowindex=1><span role=gridcell>M</span></div><div role=row aria-rowindex=2><span role=gridcell>O</span></div></div></div>"#);
        assert_eq!(page.view(), "A\nB\nC\nD E\nF G\nH\nI\nJ\nK\n| L | M |\n| N | O |");
    }

    fn a_list_that_is_partly_drawn_says_so(page) {
        for place in [
            "rows.style = 'position:relative;height:10000px'; [...rows.children].forEach((row, n) => row.style.cssText += `position:absolute;top:${(first + n) * 20}px`)",
            "rows.style = `overflow:hidden;box-sizing:border-box;height:10000px;padding-top:${first * 20}px`",
            "rows.style.padding = `${first * 20}px 0 ${(500 - first - count) * 20}px`",
        ] {
            assert_has(&page.show(&virtual_list(place)), &["Row 11\n(only part of the list is drawn: scroll for more below)"]);
            page.eval("pane.scrollTop = 5000; pane.onscroll()");
            assert_has(&page.ok(&["snapshot", "--find", "Row 7"]), &["no visible line", "for more above and below"]);
        }
        page.refuses("check_failed", &["expect", "--text", "only part"]);

        page.show(&format!(r#"<table aria-rowcount=501><tr><td>Ada<tr><td>Alan</table><ul><li aria-setsize=40>Lamp</ul>
            <table aria-rowcount=1><tr><td>Whole</table><div style="height:90px;overflow:auto">{}</div><p>a<p>b<p>c</p>{}End"#, "<p>Row".repeat(30), gap(3000)));
        let view = page.view();
        assert_has(&view, &["| Alan |\n(only 2 of 501 rows are drawn", "- Lamp\n(only 1 of 40 items are drawn"]);
        assert_eq!(view.matches("(only").count(), 2, "{view}");
    }

    fn an_editor_that_gives_only_its_drawn_lines_says_so(page) {
        page.show(r#"<div class=cm-editor style="height:60px;overflow:auto"><div class=cm-content contenteditable aria-label=Source>
            <div class=cm-line>one</div><div class=cm-line>two</div><div class=cm-line>three</div><div class=cm-line>four</div><div id=rest style=height:900px></div></div>
            <div class=panel><input aria-label=Find></div></div>"#);
        assert_has(&page.view(), &["four\" (only a part", "textbox \"Find\" @"]);
        assert_has(&page.refuses("not_actionable", &["get", "value", ".cm-content"]), &["only the lines in view"]);
        page.eval("rest.remove()");
        assert_eq!(page.ok(&["get", "value", ".cm-content"]), "one\ntwo\nthree\nfour");
    }

    fn state_that_is_only_painted_shows_in_the_view_and_the_difference(page) {
        page.show(r#"<style>.card, .box { cursor: pointer; border: 2px solid #ddd; transition: border-color 9s, background-color 9s } .card:hover { background: #ccc }
            .x1 { border-color: blue } .box::before { content: ''; display: inline-block; width: 9px; height: 9px } .x2::before { background: green }
            tr.odd { background: #ddd } tr.x3 { background: gold } .dim { visibility: hidden }</style>
            <div id=plans onclick="for (const card of children) card.classList.toggle('x1', card === event.target)"><div class=card>Free</div><div class="card x1">Team</div><div class=card>Firm</div></div>
            <p class=box onclick="classList.toggle('x2')">Offers</p><span class="box is-checked">News</span>
            <menu><li><a href=#><svg class=dim width=9 height=9><path d="M0 0L9 9H0"/></svg>bug</a><li><a href=#><svg width=9 height=9><path d="M0 0L9 9H0"/></svg>docs</a></menu>
            <table><tr class=odd><td>Ada<tr><td>Alan<tr class=x3><td>Grace<tr aria-selected=true><td>Joan</table><button onclick="className = 'used'">Plain</button>"#);
        assert_eq!(page.view(), "[Free]@\n[Team]@ highlighted\n[Firm]@\n[Offers]@\n[News]@ looks checked\n- [bug]@\n- [docs]@ highlighted\n\
            | Ada |\n| Alan |\n| Grace | highlighted\n| Joan | selected\nbutton \"Plain\" @");
        assert!(page.says(&["click", "text=Firm"]).ends_with("+ [Team]@\n+ [Firm]@ highlighted"));
        assert!(page.says(&["click", "text=Offers"]).ends_with("+ [Offers]@ highlighted"));
        assert!(page.says(&["click", "text=Offers"]).ends_with("+ [Offers]@"));
        assert_lacks(&page.says(&["click", "text=Plain"]), &["+ "]);
    }

    fn a_pressed_button_shows_though_it_has_the_focus(page) {
        page.show("<style>.down { box-shadow: inset 0 3px 5px gray }</style><button onclick=\"className = 'down'\">Bold</button>");
        assert!(page.says(&["click", "text=Bold"]).ends_with("button \"Bold\" @ highlighted"));
    }

    fn cells_stay_under_their_headers_and_items_under_their_parents(page) {
        page.show("<table><tr><th>A<th>B<th>C<tr><td rowspan=2>1<td colspan=2>wide<tr><td>x<td>y<tr><td colspan=2>Sum<td>9</table>
            <ul><li>Fruit<ol><li>Pear</ol><li>Nuts</ul><div style=cursor:pointer><div>28</div><div>53</div></div>");
        assert_eq!(page.view(), "| A | B | C |\n| 1 | wide |\n| | x | y |\n| Sum | | 9 |\n- Fruit\n  1. Pear\n- Nuts\n[28 53]@");
    }

    fn only_a_dialog_that_shuts_off_the_page_is_modal(page) {
        let bar = r#"<div role=dialog aria-modal=true style="position:fixed;inset:auto 0 0;background:#eee">Cookies</div>"#;
        for html in [format!("<p>Hours</p>{bar}"), format!(r#"<div style="position:fixed;inset:0;background:#fff"><p>Hours</p>{bar}</div>"#)] {
            page.show(&html);
            assert_eq!(page.view(), "Hours\ndialog\nCookies");
        }
        page.show(r#"<div style="position:fixed;z-index:3;top:0">Menu of the dialog</div><div role=dialog style="position:fixed;z-index:2;inset:40%;background:#fff">Sure?</div>
            <div style="position:fixed;z-index:1;inset:0;background:#0006"></div><p>Behind</p><div style="position:fixed;bottom:0">Behind too</div>"#);
        assert_eq!(page.view(), "Menu of the dialog\ndialog\nSure?\n(the rest of the page is behind a dialog, or inert)");
        page.show(r#"<p>Behind</p><div><div style="position:fixed;inset:0;background:#0006;pointer-events:none"></div>
            <div style="position:fixed;inset:0"><div role=dialog>Sure?</div></div></div>"#);
        assert_lacks(&page.view(), &["Behind"]);
        page.show("<div inert><p>Preview</p><button>Buy</button></div>");
        assert_eq!(page.view(), "Preview\nbutton \"Buy\" @ inert");
    }

    fn no_name_folds_or_masks_anything(page) {
        let links: String = (1..=7).map(|n| format!("<p><a href=/{n}>Label {n}</a>")).collect();
        let record = format!(r#"<div class="sidebar nav">{links}</div><aside>{}</aside><footer><p>Due Friday<p>{}</footer>
            <input role=combobox aria-autocomplete=list autocomplete=new-password aria-label=Town value=Bergen><input autocomplete=new-password aria-label=Nytt value=hemmelig>"#,
            links.replace("Label", "Owner"), button("Close", ""));
        page.show(&record);
        let second = page.ok(&["open", &page.site.page("/second", &record)]);
        assert_has(&second, &["Label 7", "Owner 7", "Due Friday", "Close", "= \"Bergen\"", "= ••••"]);
    }

    fn a_control_has_one_ref_and_the_name_that_a_person_would_give_it(page) {
        page.show(r#"<div role=toolbar aria-label=Tools onclick=""><button aria-label=Save><i style="display:block;width:9px;height:9px" onclick=""></i></button></div>
            <p><button data-bs-original-title=Print></button> <span title=Home><i style="display:inline-block;width:9px;height:9px" onclick=""></i></span></p>
            <div><label>Type</label> <a href=/help>Help</a> <input></div>
            <svg><g style="cursor:move"><rect width=100 height=30 onmousedown="" /><text y=20 fill=white stroke=white>Node</text></g></svg>"#);
        assert_eq!(page.view(), "button \"Save\" @\nbutton \"Print\" @ [Home]@\nType [Help]@ textbox \"Type\" @\n[Node]@");
    }

    fn a_long_run_of_wordless_shapes_is_cut_short(page) {
        page.show(&format!("<div id=map>{}</div>", r#"<b class=seat style="display:inline-block;width:9px;height:9px;cursor:pointer"></b>"#.repeat(11)));
        assert_eq!(page.view(), "clickable (seat) @ ".repeat(10) + "(and more like these: use snapshot TARGET)");
        assert_eq!(page.says(&["snapshot", "#map"]).matches('@').count(), 11);
    }

    fn a_custom_element_has_the_role_and_state_of_its_internals(page) {
        page.show(r#"<x-switch tabindex=0>Alerts</x-switch><script>customElements.define('x-switch', class extends HTMLElement {
            #internals = Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'false', ariaLabel: 'Email alerts' });
            connectedCallback() { this.onclick = () => { this.#internals.ariaChecked = String(this.#internals.ariaChecked !== 'true') } } })</script>"#);
        assert_eq!(page.view(), "switch \"Email alerts\" @");
        assert_has(&page.ok(&["check", "x-switch"]), &["checked switch"]);
        assert_eq!(page.view(), "switch \"Email alerts\" @ checked");
    }
}
