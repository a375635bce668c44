use std::fs;

use serde_json::{Value, json};
use tabhand_testkit::Answer;

use crate::page::{Page, assert_has};

fn column(data: &Value, place: usize) -> Vec<String> {
    data["rows"].as_array().unwrap().iter().map(|row| row[place].as_str().unwrap().to_owned()).collect()
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{prefix}{number}")).collect()
}

/// Three pages of four invoices. The last has no link onward.
fn open_invoices(page: &Page) {
    let url = page.site.route("/invoices", |visit| {
        let number: usize = visit.query.parse().unwrap_or(1);
        let row = |id| format!("<tr><td>I{id}<td>-$5.00<td><a href='/pdf/{id}'>PDF</a>");
        let rows: String = (number * 4 - 3..=number * 4).map(row).collect();
        let next = if number < 3 { format!("<a href='?{}'>Next</a>", number + 1) } else { "<span>Next</span>".into() };
        Answer::html(&format!("<table><thead><tr><th>No.<th>Sum<th>File<tbody>{rows}</table>{next}"))
    });
    page.ok(&["open", &url]);
}

browser_tests! {
    fn the_pages_of_a_table_reach_a_file_whole(page) {
        open_invoices(page);
        let data = page.data(&["extract", "--next", "text=Next", "--output", "all.xlsx"]);
        assert_eq!((&data["headers"], &data["complete"]), (&json!(["No.", "Sum", "File"]), &json!(true)));
        assert_eq!(column(&data, 0), numbered("I", 12));
        assert_eq!(column(&page.data(&["read", "all.xlsx"]), 0), numbered("I", 12));

        open_invoices(page);
        let fields = ["--field", "number=td:first-child", "--field", "pdf=a@href"];
        let data = page.data(&[&["extract", "tbody tr", "--next", "text=Next", "--limit", "6"], &fields[..]].concat());
        assert_eq!((&data["count"], &data["complete"]), (&json!(6), &json!(false)));
        assert_eq!(data["rows"][5], json!(["I6", page.site.url("/pdf/6")]));
    }

    fn one_page_of_several_is_not_called_complete_and_can_be_added_to(page) {
        open_invoices(page);
        assert_has(&page.ok(&["extract", "--output", "some.csv"]), &["collected 4 rows, incomplete", "Next"]);
        page.ok(&["click", "text=Next"]);
        page.ok(&["extract", "--output", "some.csv", "--append"]);
        let written = fs::read_to_string(page.home.path().join("some.csv")).unwrap();
        assert!(written.starts_with("\u{feff}No.,Sum,File\r\nI1,-$5.00,PDF\r\n"), "{written:?}");
        assert_eq!(written.lines().count(), 9);
    }

    fn a_list_that_was_not_at_its_first_page_is_not_called_complete(page) {
        let list = |title: &str, pager: &str| format!("<div><table id=list></table><p id=pager></p></div>
            <div><table id=other><tr><th>Sum<tr><td>7</table></div><script>
            function show(at) {{
              const range = `${{at * 2 + 1}}–${{at * 2 + 2}} of 6`;
              list.innerHTML = `<tr><th>{title}<th>Kind<th>Size<tr><td>R${{at * 2 + 1}}<td>a<td>1<tr><td>R${{at * 2 + 2}}<td>b<td>2`;
              pager.innerHTML = `{pager} <button onclick=show(${{at + 1}}) ${{at < 2 ? '' : 'disabled'}}>Next</button>`;
            }}
            show(0)</script>");
        for html in [list("Title ${range} pages", ""), list("Title", "<b>${range}</b>"), list("Title", "<b aria-current=page>${at + 1}</b>")] {
            page.show(&html);
            assert_eq!(page.data(&["extract", "#other"])["complete"], true, "{html}");
            let data = page.data(&["extract", "#list", "--next", "text=Next"]);
            assert_eq!((&data["headers"], &data["complete"]), (&json!(["Title", "Kind", "Size"]), &json!(true)), "{html}");
            assert_eq!(column(&data, 0), numbered("R", 6));
            page.eval("show(1)");
            assert_has(&page.ok(&["extract", "#list", "--next", "text=Next"]), &["4 rows", "incomplete", "not at its first page"]);
        }
    }

    fn a_table_with_its_pager_inside_has_rows_and_a_canvas_has_none(page) {
        page.show("<table><tr><th>No.<th>Title<th>State<tr><td>1<td>Crash<td>open<tr><th colspan=9><table><tr><th>1..1 out of 1</table></table>
            <div id=sheet style='width:300px'><b>Search</b><canvas><table aria-rowcount=61><tr><th>Code<tr><td>K0</table></canvas></div>");
        let data = page.data(&["extract"]);
        assert_eq!((&data["rows"], &data["complete"]), (&json!([["1", "Crash", "open"]]), &json!(true)));
        assert_has(&page.view(), &["| 1 | Crash | open |", "a screenshot would confirm it)\n| Code |\n| K0 |\n(only 2 of 61 rows"]);
        assert_has(&page.refuses("not_actionable", &["extract", "#sheet"]), &["on a canvas"]);
    }

    fn a_pager_in_the_tables_last_row_is_no_record_and_is_followed(page) {
        page.show("<table id=list></table><script>function show(at) {
              list.innerHTML = `<tr><th>Name<th>Kind<tr><td>R${at * 2 + 1}<td>a<tr><td>R${at * 2 + 2}<td>b
                <tr><td colspan=2><button>Delete</button> <button onclick=show(${at + 1}) ${at < 2 ? '' : 'disabled'}>next</button>`;
            }
            show(0)</script>");
        assert_has(&page.ok(&["extract"]), &["2 rows", "incomplete"]);
        let data = page.data(&["extract", "--next", "text=next"]);
        assert_eq!((column(&data, 0), &data["complete"]), (numbered("R", 6), &json!(true)));
    }

    fn a_page_that_is_missing_at_either_end_or_between_is_told(page) {
        let list = |pager: &str| format!("<table id=list></table><p id=pager></p><script>
            const button = (to, name, id = '') => `<span><button id='${{id}}' onclick=show(${{to}}) ${{to < 1 || to > 3 ? 'disabled' : ''}}>${{name}}</button></span>`;
            function show(at) {{
              list.innerHTML = `<tr><th>Name<tr><td>R${{at}}a<tr><td>R${{at}}b`;
              pager.innerHTML = {pager};
            }}
            show(1)</script>");
        let numbers = list("[1, 2, 3].map((to) => (to === at ? `<b>${to}</b>` : button(to, to))).join(' ')");
        let arrows = list("`${button(at - 1, '')} <span>Page <b>${at}</b> of <b>3</b></span> ${button(at + 1, '', 'on')}`");
        let words = list("button(at - 1, 'Previous page') + button(at + 1, 'Next page', 'on')");
        for (html, next, from_second) in [(&numbers, "text=2", "text=3"), (&arrows, "#on", "#on"), (&words, "#on", "#on")] {
            page.show(html);
            assert_eq!(page.data(&["extract"])["complete"], false, "{html}");
            let data = page.data(&["extract", "--next", next]);
            assert_eq!((&data["count"], &data["complete"]), (&json!(6), &json!(true)), "{html}");
            assert_has(&page.ok(&["extract"]), &["2 rows", "not at its first page"]);
            page.eval("show(2)");
            assert_has(&page.ok(&["extract", "--next", from_second]), &["4 rows", "not at its first page"]);
        }
        page.show(&numbers);
        assert_has(&page.ok(&["extract", "--next", "text=3"]), &["4 rows", "a page was skipped"]);
    }

    fn a_count_of_the_rows_shown_is_believed_and_a_short_last_page_is_still_the_table(page) {
        page.show("<div><p>Some words that stand beside the list, on each page</p><p>And some more, which make the two a list of their own</p></div>
            <table id=list></table><p id=count></p><button id=on onclick=show(1)></button><script>function show(at) {
              const names = at ? ['R4'] : ['R1', 'R2', 'R3'];
              list.innerHTML = '<tr><th>Name<th>Kind' + names.map((name) => `<tr><td>${name}<td>${at ? '' : 'A kind with quite a long name'}`).join('');
              count.textContent = `Showing ${names.length} of 4 result(s)`;
              on.disabled = at;
            }
            show(0)</script>");
        assert_has(&page.ok(&["extract"]), &["3 rows", "says that there are 4"]);
        let data = page.data(&["extract", "--next", "#on"]);
        assert_eq!((column(&data, 0), &data["complete"]), (numbered("R", 4), &json!(true)));
    }

    fn a_term_with_its_descriptions_and_a_row_outside_its_table_are_records(page) {
        page.show("<dl><dt>Crash<dd>On start<dd>By Ada<dt>Typo<dd>In help<dd>By Alan</dl>");
        assert_eq!(page.data(&["extract"])["rows"], json!([["Crash", "On start", "By Ada"], ["Typo", "In help", "By Alan"]]));
        page.show("<div><table><thead><tr><th>Item<th>Fit</thead></table><div><div role=row style=display:flex><div>Lamp</div>
            <div><i data-icon-name=CheckMark><svg class=svg_3aeb width=9 height=9><path d='M0 0L9 9H0'/></svg></i></div></div></div></div>");
        assert_eq!(page.ok(&["get", "table"]), "Item,Fit\nLamp,icon (CheckMark)");
    }

    fn a_list_that_is_drawn_anew_with_more_rows_and_older_ages_has_each_once(page) {
        page.show("<table id=list></table><button id=more onclick='show(4); remove()'>Load more</button><script>const show = (count) =>
            (list.innerHTML = '<tr><th>Run<th>Created' + Array.from({ length: count }, (_, at) => `<tr><td>R${at + 1}<td>${count} minutes ago`).join('')); show(2)</script>");
        assert_eq!(column(&page.data(&["extract", "--next", "#more"]), 0), numbered("R", 4));
    }

    fn a_longer_page_with_the_same_few_values_is_a_new_page(page) {
        page.show("<table id=list></table><button id=more onclick='show([`b`, ``, `a`, `b`, `a`]); remove()'>Next</button><script>const show = (notes) =>
            (list.innerHTML = '<tr><th>Note' + notes.map((note) => `<tr><td style=height:20px>${note}`).join('')); show(['a', 'b', 'a', 'b'])</script>");
        assert_eq!(column(&page.data(&["extract", "--next", "#more"]), 0), ["a", "b", "a", "b", "b", "", "a", "b", "a"]);
    }

    fn the_filters_of_a_search_that_found_little_are_no_records(page) {
        let filters = "<div class=filter><select><option>Customer's name<option>Country of delivery</select><input></div>".repeat(3);
        let show = |results: &str| page.show(&format!("<div>{filters}</div><div><p><a href=/sql>Edit the query</a><p>As <i>json</i> or <i>csv</i><p>Done</div>{results}"));
        show("<table><tr><th>Id<th>Town<tr><td>1<td>Oslo</table>");
        assert_eq!(page.data(&["extract"])["rows"], json!([["1", "Oslo"]]));
        show("<table><tr><th>Id<th>Town<tr><td colspan=2>Nothing found</table>");
        let data = page.data(&["extract"]);
        assert_eq!((&data["rows"], &data["complete"]), (&json!([]), &json!(true)));
        show("<table><tr><th>Id<th>Town<tr><td colspan=2>Loading…</table>");
        assert_has(&page.refuses("target_not_found", &["extract"]), &["still loading"]);
        show("");
        page.refuses("target_not_found", &["extract"]);
    }

    fn icons_are_data_and_a_pager_of_bare_arrows_is_noticed(page) {
        page.show("<style>i { display: inline-block; width: 9px; height: 9px }</style><table></table>
            <table><thead><tr aria-rowindex=1><th>Post<th>Live<th></thead><tr aria-rowindex=1><td>A<td><i class=tick></i><td><a href=#><i class=pen></i></a>
            <tr aria-rowindex=2><td>B<td><i class=cross title=No></i><td></table>
            <p><button id=back class=previous-page disabled><i></i></button><button id=on class=next-page><i></i></button>");
        let data = page.data(&["extract"]);
        assert_eq!((&data["rows"], &data["complete"]), (&json!([["A", "icon (tick)", ""], ["B", "icon (No)", ""]]), &json!(false)));
        assert_has(&page.view(), &["| Post | Live | |\n| A |"]);
        page.eval("on.disabled = true");
        assert_eq!(page.data(&["extract"])["complete"], true);
        page.eval("back.disabled = false");
        assert_has(&page.ok(&["extract"]), &["not at its first page"]);
    }

    fn a_grids_pinned_parts_and_the_browsers_error_page_are_no_records(page) {
        let part = |title| format!("<div class=part><table><tr><th>{title}<tr><td>1<tr><td>2</table></div>");
        page.show(&format!("<div id=grid style='display:flex'>{}</div>", ["Code", "Name"].map(part).concat()));
        page.refuses("ambiguous_target", &["extract", "#grid"]);
        page.refuses("navigation_failed", &["open", &page.site.route("/gone", |_| Answer::hang_up())]);
        page.refuses("navigation_failed", &["extract"]);
    }

    fn cards_that_load_by_a_button_keep_their_twins(page) {
        page.show("<main id=list></main><button id=more onclick='setTimeout(load, 80)'>Load more</button><script>
            const names = ['Lamp', 'Desk', 'Desk', 'Desk', 'Sofa', 'Rug', 'Lamp'];
            function load() {
              for (const name of names.splice(0, 3))
                list.insertAdjacentHTML('beforeend', `<div class=card><h3>${name}</h3><span class=price>9 €</span></div>`);
              more.hidden = names.length === 0;
            }
            load();</script>");
        let data = page.data(&["extract", "--next", "#more"]);
        assert_eq!(column(&data, 0), ["Lamp", "Desk", "Desk", "Desk", "Sofa", "Rug", "Lamp"]);
        assert_eq!((&data["rows"][0][1], &data["complete"]), (&json!("9 €"), &json!(true)));
    }

    fn a_pages_layout_and_a_login_form_are_no_list_and_records_share_columns_however_they_nest(page) {
        page.show("<div><h1>Changes</h1><ul><li><a class=page-title href=/a>Alpha</a><li><b><a class=page-title href=/b>Beta</a></b></ul></div>
            <div>A long text of navigation, which is at the side of the content and longer than the list.</div>");
        let data = page.data(&["extract"]);
        assert_eq!((&data["headers"], column(&data, 0)), (&json!(["title", "title link"]), vec!["Alpha".into(), "Beta".into()]));
        page.show("<form><p>User <input></p><p>Password <input type=password></p></form>");
        page.refuses("target_not_found", &["extract"]);
    }

    fn more_rows_are_told_from_a_new_page_wherever_they_go_and_whatever_else_changes(page) {
        page.show("<table><thead><tr><th>No.<th>Seen<tbody id=list></table><button id=more onclick='load()'>More</button><script>
            let count = 0;
            function load() {
              for (let n = 0; n < 4; n++) list.insertAdjacentHTML('afterbegin', `<tr><td>R${++count}<td>now`);
              list.lastChild.cells[1].textContent = `${count} min ago`;
              more.disabled = true;
              if (count < 12) setTimeout(() => more.disabled = false, count > 4 ? 1500 : 0);
            }
            load();</script>");
        let data = page.data(&["extract", "--next", "#more"]);
        assert_eq!(column(&data, 0), numbered("R", 12).into_iter().rev().collect::<Vec<_>>());
    }

    fn pages_that_go_by_number_are_noticed_and_followed(page) {
        let url = page.site.route("/list", |visit| {
            let number = visit.query.strip_prefix("page=").unwrap_or("1");
            let links: String = (1..=3).map(|n| format!("<a href='?page={n}'>{n}</a> ")).collect();
            Answer::html(&format!("<table><tr><th>No.<th>Kind<tr><td>P{number}<td>3</table><nav>{links}</nav>"))
        });
        page.ok(&["open", &url]);
        assert_has(&page.ok(&["extract"]), &["incomplete", "\"2\""]);
        let data = page.data(&["extract", "--next", "text=2"]);
        assert_eq!((column(&data, 0), &data["complete"]), (numbered("P", 3), &json!(true)));
    }

    fn a_virtual_grid_that_reuses_its_rows_comes_out_whole(page) {
        page.show("<div role=grid aria-rowcount=301>
            <div role=row><span role=columnheader>Name</span> <span role=columnheader>Kind</span></div>
            <div id=pane style='height:300px; overflow:auto'><div id=inner style='height:6000px; position:relative'></div></div></div>
            <script>
            const rows = Array.from({length: 20}, () => inner.appendChild(document.createElement('div')));
            function draw() {
              const first = Math.min(280, Math.floor(pane.scrollTop / 20));
              for (let at = first; at < first + 20; at++) {
                const row = rows[at % 20];
                row.role = 'row';
                row.style = `position:absolute; height:20px; top:${at * 20}px`;
                row.innerHTML = `<span role=gridcell>R${at + 1}</span> <span role=gridcell>same</span>`;
              }
            }
            pane.onscroll = () => requestAnimationFrame(draw);
            draw();
            pane.scrollTop = 2000;</script>");
        let data = page.data(&["extract"]);
        assert_eq!(column(&data, 0), numbered("R", 300));
        assert_eq!(data["complete"], true);

        // Some draw only while they are on the screen, and hide their header once they are scrolled.
        page.eval("pane.parentNode.style.marginTop = '2000px'; scrollTo(0, 0); pane.onscroll = () => {
            pane.previousElementSibling.style.visibility = pane.scrollTop > 0 ? 'hidden' : '';
            if (pane.getBoundingClientRect().top < innerHeight) draw() }");
        let data = page.data(&["extract"]);
        assert_eq!((column(&data, 0), &data["complete"]), (numbered("R", 300), &json!(true)));
        page.eval("pane.parentNode.style.marginTop = ''");

        // The row that has the focus stays drawn wherever the others are.
        page.eval("const kept = inner.appendChild(rows[1].cloneNode(true)); rows[1].style.visibility = 'hidden';
            pane.onscroll = () => { draw(); rows[1].hidden = pane.scrollTop < 40 };
            pane.onscroll(); kept.tabIndex = 0; kept.focus()");
        assert_eq!(column(&page.data(&["extract"]), 0), numbered("R", 300));
    }

    fn a_grid_that_keeps_its_first_rows_drawn_comes_out_whole(page) {
        page.show("<div role=grid id=pane style='height:200px; overflow:auto'><div id=inner style='height:4000px; position:relative'></div></div><script>
            (pane.onscroll = () => {
              const isDrawn = (at) => at < 10 || Math.abs(Math.floor(at / 10) - Math.floor(pane.scrollTop / 200) - 0.5) < 2;
              inner.innerHTML = [...Array(200).keys()].filter(isDrawn).map((at) =>
                `<div role=row aria-rowindex=${at + 1} style='position:absolute; height:20px; top:${at * 20}px'><span role=gridcell>R${at + 1}</span></div>`).join('');
            })()</script>");
        let data = page.data(&["extract"]);
        assert_eq!((column(&data, 0), &data["complete"]), (numbered("R", 200), &json!(true)));
    }

    fn a_focused_row_far_from_the_others_and_a_range_in_a_title_are_kept(page) {
        for (focused, last_top) in [(0, 260), (3, 260), (3, 1500)] {
            let items = [0, 100, 120, last_top].map(|top| format!("<li tabindex=0 style='position:absolute; top:{top}px'>At {top}"));
            page.show(&format!("<ul style='position:relative; height:300px; overflow:auto'>{}</ul>", items.concat()));
            page.eval(&format!("document.querySelectorAll('li')[{focused}].focus()"));
            assert_eq!(column(&page.data(&["extract", "ul"]), 0), ["At 0", "At 100", "At 120", &format!("At {last_top}")]);
        }
        page.show("<table><tr><th>Team<th>Score 1-5 of 10<tr><td>Red<td>4<tr><td>Blue<td>2</table>");
        assert_eq!(page.data(&["extract"])["headers"], json!(["Team", "Score 1-5 of 10"]));
    }

    fn a_page_with_one_record_gives_that_and_not_its_parts_or_the_toolbar(page) {
        let bar = "<div style=display:flex><a href=/labels>All labels</a> <a href=/dates>All milestones</a> <a href=/new>New issue</a></div>";
        let card = |n| format!("<div class=issue><div class=title><a href=/{n}>Fault {n}</a></div><div class=about><time>May</time></div></div>");
        let last = page.site.page("/last", &format!("{bar}<div id=issues>{}</div>", card(5)));
        let first = format!("{bar}<div id=issues>{}</div><p><a href=/last>Next</a>", (1..5).map(card).collect::<String>());
        for target in [&[][..], &["#issues"]] {
            page.show(&first);
            assert_eq!(column(&page.data(&[&["extract", "--next", "text=Next"], target].concat()), 0), numbered("Fault ", 5));
        }
        page.ok(&["open", &last]);
        assert_eq!(column(&page.data(&["extract", "#issues"]), 0), ["Fault 5"]);
        page.refuses("target_not_found", &["extract"]);
    }

    fn a_feed_is_scrolled_to_its_end(page) {
        page.site.route("/more", |_| Answer::text("").after(std::time::Duration::from_millis(150)));
        page.show("<ul id=feed></ul><p id=end>&nbsp;</p><script>
            let count = 0;
            const add = () => { for (let n = 0; n < 15 && count < 50; n++) feed.innerHTML += `<li style='height:90px'>Post ${++count}`; };
            add();
            new IntersectionObserver(([it]) => it.isIntersecting && count < 50 && fetch('/more').then(add)).observe(end);</script>");
        let data = page.data(&["extract", "li"]);
        assert_eq!((column(&data, 0), &data["complete"]), (numbered("Post ", 50), &json!(true)));
    }

    fn a_next_that_changes_nothing_and_bad_arguments_are_told(page) {
        page.show("<ul><li>One<li>Two</ul><button onclick='mark(`pressed`)'>Next</button>");
        let data = page.data(&["extract", "ul", "--next", "text=Next"]);
        assert_eq!((column(&data, 0), page.site.marks("pressed").len()), (vec!["One".into(), "Two".into()], 1));
        page.refuses("invalid_params", &["extract", "--output", "rows.doc"]);
        page.refuses("invalid_params", &["extract", "--field", "=a"]);
        page.refuses("target_not_found", &["extract", "#none"]);
    }
}
