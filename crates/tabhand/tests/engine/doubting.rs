//! Pages on which an action looks done and is not, and text that looks shown and is not.

use tabhand_testkit::Answer;

use crate::page::{assert_has, assert_lacks};

browser_tests! {
    fn a_field_that_is_drawn_anew_is_still_read_back(page) {
        page.show(r#"<div id=r></div><script>kept = false; draw = () => r.innerHTML = `<label><input type=checkbox onchange=draw()>Admin</label>
            <label><input type=checkbox onchange="kept = checked; draw()" ${kept ? 'checked' : ''}>News</label>
            <label>Owner <input value=root oninput=draw()></label><label>Size <select onchange=draw()><option>S<option>L</select></label>`; draw()</script>
            <form onfocusout="if (qty.value > 10) qty.value = 10"><label>Qty <input id=qty></label></form>"#);
        for command in [&["check", "text=Admin"][..], &["fill", "label=Owner", "me"], &["select", "select", "L"], &["form", "Qty=60"]] {
            page.refuses("value_rejected", command);
        }
        assert_has(&page.ok(&["check", "text=News"]), &["checked checkbox"]);
    }

    fn a_near_match_is_not_taken(page) {
        page.show(r#"<button>Unsubscribe</button><button>Don't save</button><button>Go to checkout</button>
            <select id=land><option>-<option>Guinea-Bissau<option>1,000<option>Paris, France</select>
            <div id=sex role=combobox aria-controls=list onclick="list.hidden = false">Female</div>
            <div id=list role=listbox hidden onclick="hidden = true; note.append('Sorry')"><div role=option>Female</div><div role=option>Male</div></div><p id=note></p>
            <div role=combobox onclick="menu.hidden = false"><select id=fruit style=opacity:0><option>Apple<option>Plum</select><span id=face>Apple</span></div>
            <p id=live onclick="event.preventDefault(); firstChild.ariaChecked = true"><input type=checkbox role=switch aria-checked=false id=on style="width:0;height:0;margin:0"><label for=on>Live</label></p>
            <div id=menu hidden onclick="hidden = true; face.textContent = event.target.textContent"><div role=option>Apple</div><div role=option>Plum</div></div>"#);
        page.refuses("target_not_found", &["click", "text=Subscribe"]);
        page.refuses("target_not_found", &["click", "text=Save"]);
        page.ok(&["click", "text=checkout"]);
        page.refuses("no_such_option", &["select", "#land", "Guinea"]);
        page.ok(&["select", "#land", "Paris"]);
        page.refuses("value_rejected", &["select", "#sex", "Male"]);
        page.ok(&["select", "#fruit", "Plum"]);
        assert_eq!(page.eval("face.textContent"), "Plum");
        page.ok(&["check", "label=Live"]);
    }

    fn input_that_goes_astray_is_a_failure_though_a_clock_ticks(page) {
        page.show(r#"<p id=clock>Tick 0</p><script>n = 0; setInterval(() => clock.textContent = `Tick ${++n}`, 20)</script>
            <button onmouseenter="textContent = 'Delete all'" onclick="mark('deleted')">Preview</button>
            <input id=pass type=password oninput="other.focus()"><input id=other aria-label=Comment><input id=short maxlength=3>
            <input id=whole oninput="value = value.replace('.', '')">
            <form id=f><input name=matches required aria-label=Code><input name=parentNode hidden><input name=closest hidden><button type=button onclick="f.reportValidity()">Send</button></form>"#);
        page.refuses("not_actionable", &["keyboard", "type", "hello"]);
        page.refuses("stale_ref", &["click", &page.find("Preview")]);
        assert!(page.site.marks("deleted").is_empty());
        assert_lacks(&page.refuses("value_rejected", &["type", "#pass", "hunter22xyz"]), &["unter22"]);
        page.ok(&["focus", "#short"]);
        page.refuses("value_rejected", &["keyboard", "type", "abcdef"]);
        page.refuses("value_rejected", &["batch", "focus #whole", "keyboard type 1.5"]);
        page.refuses("submit_blocked", &["form", "#short=a", "--submit", "Send"]);
    }

    fn the_second_request_of_an_action_is_awaited_and_its_error_is_told(page) {
        page.site.route("/api", |_| Answer::text("ok").after(std::time::Duration::from_millis(300)));
        page.site.route("/first", |_| Answer::text("ok"));
        page.show(r#"<button onclick="fetch('/first').then(() => fetch('/api')).then(() => note.append('Saved'))">Save</button>
            <button onclick="missing()">Break</button><p id=note>"#);
        page.eval("fetch('/api').then(() => 0)");
        assert_has(&page.ok(&["click", "text=Save"]), &["Saved"]);
        assert_has(&page.ok(&["click", "text=Break"]), &["script failed: ReferenceError"]);
    }

    fn the_view_is_what_a_person_reads(page) {
        page.show(r#"<p style="color:oklch(1 0 0)">UNSEEN</p><p style="transform:scale(.01)">UNSEEN</p>
            <div style=opacity:.2><div style=opacity:.2><p id=in>UNSEEN</p></div></div><p style="text-indent:100%;overflow:hidden;white-space:nowrap">UNSEEN</p>
            <svg width=200 height=40 viewBox="0 0 20 4"><text y=3 font-size=2>Drawn</text><text x=9 y=3 font-size=2 fill=none>UNSEEN</text></svg>
            <div role=dialog style="opacity:0;pointer-events:none"><button>UNSEEN</button></div><div style=opacity:0><p id=deep>UNSEEN</div>
            <style>.price::before { content: 'Price: 40 EUR' }</style><p class=price></p>
            <p><del>99</del> 49, 10<sup>3</sup></p><a href=/>new <constructor>Lamp</constructor></a><ol reversed><li>b<li>a</ol><iframe srcdoc="<table><tr><td>Inner</table>"></iframe>"#);
        let view = page.view() + &page.ok(&["get", "text", "#deep"]);
        assert_lacks(&view, &["UNSEEN"]);
        assert_has(&view, &["Drawn", "[new Lamp]", "Price: 40 EUR", "~~99~~ 49, 10^3", "2. b\n1. a"]);
        assert_eq!(page.ok(&["get", "table"]).trim(), "Inner");
    }
}
