//! What the view shows, and what it leaves out.

use tabhand_testkit::fixtures::tokens;

use crate::page::{assert_has, assert_lacks, button, gap};

fn sections(count: usize) -> String {
    let filler = "A sentence that only takes up room on the page. ".repeat(12);
    (1..=count).map(|n| format!("<h2>Section {n}</h2><p>{filler}<a href=/{n}>Link {n}</a></p>")).collect()
}

browser_tests! {
    fn prose_reads_as_prose_and_controls_show_their_state(page) {
        let reply = page.show(r#"<title>Cart</title><h1>Your cart</h1>
            <p>Please read the <a href="/terms">terms of <b>sale</b></a> first.</p>
            <ul><li>Free returns</li></ul><ol start=3><li>Pay</li></ol>
            <p><label>Email <input value="ada@example.com" required></label></p>
            <p><label><input type=checkbox checked> Gift wrap</label></p>
            <p><select aria-label=Size><option>S<option selected>M</select></p>
            <p><button disabled>Pay</button> <button aria-label=Close aria-expanded=true>Esc</button></p>
            <details><summary>More</summary>Folded away</details>
            <table><tr><th>Item<th>Count<tr><td>Lamp | desk<td><div>2</div><td><button>Remove</button></table>
            <pre>one
  two</pre><img alt="A lamp" width=9 height=9>"#);
        assert_has(&reply, &["opened · HTTP 200\nCart · http://127.0.0.1:"]);
        assert_eq!(page.view(), r#"# Your cart
Please read the [terms of sale]@ first.
- Free returns
3. Pay
textbox "Email" @ = "ada@example.com" required
checkbox "Gift wrap" @ checked
combobox "Size" @ = "M" (options: S, M)
button "Pay" @ disabled button "Close" @ shows "Esc" expanded
button "More" @ collapsed
| Item | Count |
| Lamp \| desk | 2 | button "Remove" @ |
one
  two
image "A lamp""#);

        let data = page.data(&["snapshot"]);
        let text = data["snapshot"].as_str().unwrap();
        let places: Vec<_> = data["refs"].as_object().unwrap().keys().map(|id| text.find(&format!("@{id}")).unwrap()).collect();
        assert!(places.len() == 8 && places.is_sorted(), "{data}");
    }

    fn clickable_things_get_refs_and_twins_get_context(page) {
        page.show(r#"<div id=app><div style="cursor:pointer"><b>By</b> cursor</div><div id=heard>By listener</div>
            <div id=set>By property</div><div><i class=trash style="display:block;width:9px;height:9px" onclick=""></i></div>
            <span id=wrapper><button>Wrapped</button></span><div role=tab><a href=#a>Tabbed</a></div><ul id=menu><li>By its list</ul>
            <section><div class=card><h3>Lamp</h3><div><button>Add</button></div></div><div class=card><h3>Desk</h3><div><button>Add</button></div></div></section>
            <fieldset><legend>Billing</legend><input aria-label=City></fieldset><fieldset><legend>Shipping</legend><input aria-label=City></fieldset></div>
            <script>for (const box of [app, heard, wrapper, menu]) box.addEventListener('click', () => {}); set.onclick = () => {}</script>"#);
        let view = page.view();
        assert_has(&view, &["[By cursor]@\n[By listener]@\n[By property]@\nclickable (trash) @\nbutton \"Wrapped\" @\ntab \"Tabbed\" @\n[By its list]@\n"]);
        assert_has(&view, &["\"Add\" @ (item: Lamp)", "\"Add\" @ (item: Desk)", "\"City\" @ (in: Billing)", "\"City\" @ (in: Shipping)"]);
        assert_has(&page.refuses("ambiguous_target", &["click", "text=Add"]), &["2 elements", "(item: Lamp) @", "(item: Desk) @"]);
    }

    fn text_that_nobody_sees_is_left_out(page) {
        let ways = [
            "display:none", "visibility:hidden", "opacity:0", "font-size:0",
            "position:absolute;left:-5000px", "position:fixed;top:200vh", "text-indent:-9999px", "height:0;overflow:hidden",
            "position:absolute;clip:rect(0,0,0,0)", "clip-path:inset(50%)", "transform:scale(0)", "content-visibility:hidden;height:9px",
            "filter:opacity(0)", "clip-path:inset(0 100% 0 0)", "position:absolute;left:99999px", "position:absolute;width:1px;height:1px;overflow:hidden",
        ];
        let hidden: String = ways.iter().map(|style| format!(r#"<div style="{style}">UNSEEN {style} <a href=/>UNSEEN</a></div>"#)).collect();
        page.show(&format!(r#"<style>.off {{ position:absolute; left:-5000px }}</style>{hidden}<span class=off>UNSEEN inline</span>
            <p style="color:transparent">UNSEEN clear</p><p style="color:#fefefe">UNSEEN white <a href=/ style="color:#fff">UNSEEN</a></p>
            <div style="height:20px;overflow:hidden"><p style="margin:0">First slide</p><p>UNSEEN slide</p></div>
            <div style="position:relative"><div style="position:absolute;inset:0;background:navy"></div><p style="position:relative;color:#fff">On a picture</p></div>
            <p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">Gradient</p>
            <div style="visibility:hidden"><p style="visibility:visible">Shown again</p></div>
            <label for=q class=off>Search</label><input id=q><p><button style="opacity:0">Row action</button></p>"#));
        assert_eq!(page.view(), "First slide\nOn a picture\nGradient\nShown again\ntextbox \"Search\" @\nbutton \"Row action\" @");
    }

    fn one_view_spans_shadow_roots_and_frames(page) {
        page.site.page("/deep", &button("Deep", ""));
        page.site.page("/middle", &format!(r#"<p>Middle</p><iframe src="{}"></iframe>"#, page.site.url("/deep")));
        page.site.page("/boxed", &button("Sandboxed", ""));
        page.show(&format!(r#"<div id=opened></div><div id=shut>slotted words</div>
            <div><template shadowrootmode=closed>{}</template></div>
            <iframe title=Pay src="{{other}}/middle" width=500 height=260></iframe><iframe sandbox=allow-scripts src=/boxed></iframe>
            <iframe srcdoc="<p>Inline</p>"></iframe><iframe hidden srcdoc="UNSEEN"></iframe>
            <script>opened.attachShadow({{ mode: 'open' }}).innerHTML = `{}`;
            const root = shut.attachShadow({{ mode: 'closed' }});
            root.innerHTML = `<p>Before <slot></slot></p><span></span>`;
            root.lastChild.attachShadow({{ mode: 'closed' }}).innerHTML = `{}`</script>"#,
            button("Declared", ""), button("Open", ""), button("Nested", "id=nested")));
        assert_eq!(page.view(), r#"button "Open" @
Before slotted words
button "Nested" @
button "Declared" @
frame "Pay":
  Middle
  frame:
    button "Deep" @
frame:
  button "Sandboxed" @
frame:
  Inline"#);
        ["Open", "Nested", "Declared", "Deep", "Sandboxed"].iter().for_each(|name| page.assert_clicks(name));
        assert_has(&page.ok(&["click", "#nested"]), &["\"Nested\""]);
        assert_has(&page.ok(&["click", "text=Deep"]), &["\"Deep\""]);
    }

    fn a_modal_is_shown_in_place_of_what_it_covers(page) {
        for (dialog, opens) in [
            ("<dialog id=box>Sure? <button>Yes</button></dialog>", "box.showModal()"),
            ("<div id=box hidden role=dialog aria-modal=true style='position:fixed;inset:0;background:#fff'>Sure? <button>Yes</button></div>", "box.hidden = false"),
            ("<div id=box hidden>Sure? <button>Yes</button></div>", "box.hidden = false; main.inert = true"),
        ] {
            page.show(&format!(r#"<main id=main><p>Behind</p><input aria-label=Note><button onclick="{opens}">Ask</button></main>{dialog}"#));
            let note = page.find("Note");
            let reply = page.says(&["click", "text=Ask"]);
            assert_has(&reply, &["Sure? button \"Yes\" @", "behind a dialog"]);
            assert_lacks(&(reply + &page.view()), &["Behind"]);
            page.refuses("covered", &["fill", &note, "x"]);
        }
    }

    fn secrets_are_masked_in_every_output(page) {
        page.show(r#"<form><label>Passphrase <input id=pw type=password value="first-secret"></label>
            <input aria-label=Number autocomplete=cc-number><input aria-label="Verification code" name=otp></form>
            <button onclick="pw.type = 'text'; echo.textContent = 'You typed ' + pw.value; console.log(pw.value); fetch('/x?p=' + pw.value)">Show</button>
            <p id=echo></p><p>Card on file: 4111 1111 1111 1111</p>"#);
        let mut all = page.ok(&["get", "html", "form"]);
        for command in [
            &["fill", "#pw", "second-secret"][..], &["fill", "[autocomplete]", "5555555555554444"], &["type", "[name=otp]", "804213"],
            &["click", "text=Show"], &["snapshot"], &["snapshot", "-i"], &["get", "text"], &["get", "value", "#pw"], &["get", "html"],
            &["get", "attr", "#pw", "value"], &["eval", "[pw.value, document.forms[0].otp.value]"], &["console"], &["network"],
        ] {
            all += &page.data(command).to_string();
        }
        all += &page.refuses("script_failed", &["eval", "throw new Error(pw.value)"]);
        assert_lacks(&all, &["-secret", "55555555", "804213", "4111 1111"]);
        assert_has(&all, &["You typed ••••", "/x?p=••••", "••••1111"]);
    }

    fn the_default_view_starts_at_the_viewport_and_tells_of_the_rest(page) {
        page.show(&format!(r#"<p role=alert>Payment failed</p>{}<div style="position:fixed;bottom:0">Cookies? <button>Accept</button></div>"#, sections(60)));
        page.ok(&["scroll", "a[href='/30']"]);
        let view = page.ok(&["snapshot"]);
        assert_has(&view, &["Payment failed", "Section 30", "Cookies?", "Below: Section ", "--page", "--find", "--all"]);
        assert_lacks(&view, &["Section 2\n", "Section 60"]);

        let mut paged = String::new();
        for number in 1.. {
            let part = page.ok(&["snapshot", "--page", &number.to_string()]);
            paged += &part;
            if part.contains(&format!("page {number} of {number}")) {
                page.refuses("invalid_params", &["snapshot", "--page", &(number + 1).to_string()]);
                break;
            }
        }
        (1..=60).for_each(|n| assert_eq!(paged.matches(&format!("[Link {n}]")).count(), 1, "Link {n}"));

        let found = page.says(&["snapshot", "--find", "link 55"]);
        assert_has(&found, &["## Section 55\n", "[Link 55]@"]);
        assert_lacks(&found, &["Section 54"]);
        assert_has(&page.says(&["snapshot", "-i", "--all"]), &["## Section 1\n[Link 1]@\n## Section 2\n"]);
        assert!(page.says(&["snapshot", "div"]).ends_with("\nCookies? button \"Accept\" @"));
    }

    fn no_page_makes_a_reply_cost_more_than_2500_tokens(page) {
        let mut replies = Vec::new();
        for item in [
            "'<p>' + 'Plain words of a long article, sentence after sentence. '.repeat(9) + '</p>'",
            "`<a href=/${n}>${n * 7919}</a> `",
            "`<p>${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(300))))}</p>`",
            "`<p>${crypto.randomUUID()} {[(${n}.${n * 31})]};</p>`",
            "'<p>' + Array.from({ length: 60 }, (_, i) => String.fromCodePoint(0x4e00 + (n * 60 + i) * 37 % 20000)).join('') + '</p>'",
            "String.fromCodePoint(0x1f300 + n % 700, 0x1200 + n % 200)",
        ] {
            let fill = format!("document.body.insertAdjacentHTML('beforeend', Array.from({{ length: 900 }}, (_, n) => {item}).join(''))");
            replies.push(page.show(&format!(r#"<body style="font-size:6px"><button id=more>More</button><script>more.onclick = () => {fill}; {fill}</script>"#)));
            replies.extend([page.ok(&["snapshot"]), page.ok(&["click", "#more"])]);
        }
        let counts = tokens(&replies);
        assert!(counts.iter().all(|count| (300..=2500).contains(count)), "{counts:?}");
    }

    fn long_option_lists_are_capped_and_navigation_is_folded_once_seen(page) {
        let links: String = (1..=9).map(|n| format!("<li><a href=/>Menu {n}</a>")).collect();
        let options: String = (1..=300).map(|n| format!("<option>Zone {n}")).collect();
        let nav = format!("<nav><ul>{links}</ul><input type=search aria-label=Search></nav>");
        assert_has(&page.show(&format!("{nav}<select aria-label=Zone>{options}</select>")), &["Menu 9", "Zone 8, and 292 more"]);
        assert_has(&page.ok(&["snapshot", "--find", "Zone 250"]), &["Zone 250"]);

        let second = page.ok(&["open", &page.site.page("/second", &format!("{nav}<p>News</p>"))]);
        assert_has(&second, &["News", "searchbox \"Search\"", "9 navigation links"]);
        assert_lacks(&second, &["Menu 9"]);
        assert_has(&page.view(), &["Menu 9"]);
    }

    fn a_huge_table_is_read_around_the_viewport_and_searched_whole(page) {
        let rows = "Array.from({ length: 11000 }, (_, n) => `<tr><td>Row ${n}<td>${n * 3}<td><button>Pick</button>`).join('')";
        let reply = page.show(&format!(r#"{}<table id=rows style="table-layout:fixed;width:600px" onclick="mark('row', event.target.closest('tr').rowIndex)"></table><script>rows.innerHTML = {rows}</script>"#, gap(1)));
        assert_has(&reply, &["| Row 0 | 0 |", "more items are off screen"]);
        let found = page.data(&["--timeout", "120000ms", "snapshot", "--find", "Row 10750"]);
        let pick = found["refs"].as_object().unwrap().keys().next().unwrap();
        assert_has(&page.ok(&["click", pick]), &["(row: Row 10750)"]);
        assert_eq!(page.site.mark("row"), 10750);
    }
}
