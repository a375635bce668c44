//! Setting a control ends in the wanted state, with the gesture finished, or fails and says what changed.

use serde_json::json;
use tabhand_testkit::{Answer, Latch};

use crate::page::{assert_has, assert_lacks, gap};

/// A click toggles a topic, only a tick shows that, a click outside saves, and Escape discards.
const TOPICS: &str = r#"<style>.off img { opacity: 0 }</style><button id=topics aria-haspopup=listbox>Topics</button>
    <ul id=menu hidden style="position:absolute;margin:0"><li><img width=9 height=9>rust<li class=off><img width=9 height=9>web</ul>
    <script>onmousedown = ({ target }) => {
      if (menu.contains(target)) return target.closest('li').classList.toggle('off');
      if (!menu.hidden) mark('saved', [...menu.querySelectorAll('li:not(.off)')].map((item) => item.textContent).join());
      menu.hidden = target !== topics || !menu.hidden;
    };
    onkeydown = () => (menu.hidden = true)</script>"#;

browser_tests! {
    fn a_twelve_hour_time_and_an_options_code_are_understood(page) {
        page.show("<input type=time id=at><select id=to><option>Salem, MA<option>Salem, OR (SLE)</select>");
        for (written, held) in [("10:24 PM", "22:24"), ("12:05 a.m.", "00:05"), ("12pm", "12:00"), ("9:30", "09:30")] {
            page.ok(&["fill", "#at", written]);
            assert_eq!(page.eval("at.value"), held);
        }
        page.refuses("value_rejected", &["fill", "#at", "13:00 PM"]);
        page.ok(&["select", "#to", "SLE"]);
        assert_eq!(page.eval("to.value"), "Salem, OR (SLE)");
    }

    fn a_chosen_option_stays_chosen_and_the_list_is_closed_so_that_it_saves(page) {
        page.show(TOPICS);
        assert_has(&page.ok(&["select", "#topics", "rust"]), &["already selected \"rust\""]);
        assert_eq!(page.data(&["select", "#topics", "web"])["receipt"]["outcome"], "done");
        assert_eq!(page.site.mark("saved"), "rust,web");
        // With every tick shown, only the click can tell that it was one.
        page.ok(&["select", "#topics", "web"]);
        assert_eq!(page.site.mark("saved"), "rust,web");
        assert_has(&page.refuses("no_such_option", &["select", "#topics", "cats"]), &["\"rust\", \"web\""]);
        assert_eq!(page.eval("menu.hidden"), true);
    }

    fn an_option_with_a_description_under_its_label_stays_chosen(page) {
        page.show(&TOPICS.replace(">rust<", "><b style=display:inline-block>rust</b><p> (new)</p><").replace(">web<", "><b style=display:inline-block>web</b><p> (old)</p><"));
        assert_has(&page.ok(&["select", "#topics", "rust"]), &["already selected"]);
        assert_eq!(page.site.mark("saved"), "rust (new)");
    }

    fn a_branch_is_no_value_and_two_options_of_one_label_are_both_named(page) {
        page.show(r#"<select id=office onchange="mark('office', value)"><option>-<option value=us>USA<option value=us>USA
            <optgroup label=Ohio><option value=oh>Salem</optgroup><optgroup label=Utah><option value=ut>Salem</optgroup></select>
            <button id=place aria-haspopup=menu onclick="lands.hidden = false">Place</button>
            <div id=lands hidden style=position:absolute><p role=menuitem onclick="towns.hidden = false">Peru</p>
            <div id=towns hidden onclick="lands.hidden = hidden = true; place.textContent = 'Peru / ' + event.target.textContent">
            <p role=menuitem>Lima<p role=menuitem>Ica<p role=menuitem>Ica</div></div>
            <script>onkeydown = () => (lands.hidden = towns.hidden = true)</script>"#);
        assert_has(&page.refuses("ambiguous_target", &["select", "#office", "Salem"]), &["Ohio > Salem", "Utah > Salem"]);
        page.ok(&["batch", "select #office 'Utah > Salem'", "select #office USA"]);
        assert_eq!(page.site.marks("office"), ["ut", "us"]);
        assert_has(&page.refuses("no_such_option", &["select", "#place", "Peru"]), &["only leads on to \"Lima\""]);
        assert_has(&page.refuses("ambiguous_target", &["select", "#place", "Peru", "Ica"]), &["\"Ica\" @, \"Ica\" @"]);
        page.ok(&["select", "#place", "Peru", "Lima"]);
        assert_eq!(page.eval("place.textContent"), "Peru / Lima");
    }

    fn a_virtual_list_is_searched_from_its_top_to_its_end(page) {
        page.show(r#"<button id=pick aria-haspopup=listbox onclick="list.hidden = false; list.scrollTop = 200; draw()">Stop 12</button>
            <div id=list hidden role=listbox style="height:100px;overflow:hidden" onscroll=draw() onclick="pick.textContent = event.target.textContent; hidden = true">
            <div id=rows style="height:600px;box-sizing:border-box"></div></div>
            <script>const names = { 3: 'Paris, Texas', 25: 'Paris', 5: 'Mill', 20: 'Mill' };
            onkeydown = () => (list.hidden = true);
            function draw() {
              const first = Math.floor(list.scrollTop / 20);
              rows.style.paddingTop = `${first * 20}px`;
              rows.innerHTML = [0, 1, 2, 3, 4].map((n) => `<div role=option style=height:20px>${names[first + n] ?? `Stop ${first + n}`}</div>`).join('');
            }</script>"#);
        for stop in ["Stop 1", "Paris"] {
            page.ok(&["select", "#pick", stop]);
            assert_eq!(page.eval("pick.textContent"), stop);
        }
        page.refuses("ambiguous_target", &["select", "#pick", "Mill"]);
    }

    fn a_field_is_left_unless_that_would_drop_its_suggestions(page) {
        page.show(r#"<input id=day placeholder=Day><br><input id=town oninput="hits.hidden = false" onblur="hits.hidden = true">
            <div id=hits hidden style=cursor:pointer>Bergen, Norway</div>
            <form onsubmit="mark('sent', code.value); return false"><input id=code onchange="value = value.toUpperCase()"></form>
            <script>document.addEventListener('focusout', () => day.value === 'Sunday' && (day.value = ''))</script>"#);
        page.refuses("value_rejected", &["fill", "#day", "Sunday"]);
        page.ok(&["fill", "#town", "Ber"]);
        assert_eq!(page.eval("hits.hidden"), false);
        page.eval("hits.hidden = true; hits.style.position = 'absolute'");
        assert_has(&page.ok(&["fill", "#town", "Berg"]), &["no option is chosen yet"]);
        page.ok(&["batch", "fill #code ab", "press Enter"]);
        assert_eq!(page.site.marks("sent"), ["AB"]);
    }

    fn a_field_is_left_wherever_its_page_listens_and_whatever_lies_below_it(page) {
        let field = "<input aria-label=Count>";
        let clamp = "(event) => (event.composedPath()[0].value = 100)";
        for html in [
            format!("{field}<script>document.addEventListener('blur', {clamp}, true)</script>"),
            format!("<p id=host></p><script>host.attachShadow({{ mode: 'open' }}).innerHTML = '{field}'; host.shadowRoot.addEventListener('focusout', {clamp})</script>"),
            format!("<div id=box>{field}<p style='position:absolute; margin:0; width:200px; height:30px; cursor:pointer'></div><script>box.addEventListener('focusout', {clamp})</script>"),
            format!("<div id=box>{field}</div><script>box.addEventListener('focusout', {clamp});
                box.oninput = ({{ target }}) => {{ target.ariaInvalid = true; box.insertAdjacentHTML('beforeend', '<p style=cursor:pointer;margin:0>At most 100') }}</script>"),
            format!("{}<div id=box>{field}<br><button>Save</button></div>{0}<script>box.addEventListener('focusout', {clamp})</script>", gap(2000)),
        ] {
            page.show(&html);
            assert_has(&page.refuses("value_rejected", &["fill", "label=Count", "500"]), &["holds \"100\""]);
        }
    }

    fn text_behind_a_picker_is_told_of_and_a_date_that_is_marked_invalid_fails(page) {
        page.show(r#"<input id=boss onfocus="document.body.insertAdjacentHTML('beforeend', '<div style=position:fixed;inset:0;background:#0008>Select a row</div>')">"#);
        assert_has(&page.ok(&["fill", "#boss", "Ron"]), &["no option is chosen yet"]);
        page.show(r#"<input id=day aria-haspopup=dialog oninput="ariaInvalid = !/^\d/.test(value)">"#);
        page.refuses("value_rejected", &["fill", "#day", "banana"]);
        page.ok(&["fill", "#day", "2027-03-09"]);
    }

    fn an_editor_that_catches_pastes_in_a_hidden_box_gets_its_text(page) {
        page.show("<div id=text contenteditable>Old words</div><div id=catcher contenteditable style='position:absolute; left:-9999px'></div>
            <script>text.onpaste = () => { catcher.focus(); setTimeout(() => { text.textContent = ''; text.focus() }, 100) }</script>");
        page.ok(&["fill", "#text", "New"]);
        assert_eq!(page.eval("text.textContent"), "New");
    }

    fn a_list_is_opened_by_no_key_that_takes_an_option(page) {
        page.show(r#"<input id=colour role=combobox aria-autocomplete=inline aria-expanded=false aria-controls=list onblur="list.hidden = true">
            <ul id=list role=listbox hidden style=position:absolute onmousedown="colour.value = event.target.textContent"><li role=option>Red</li><li role=option>Green</li></ul>
            <script>colour.onkeydown = ({ key, altKey }) => key === 'ArrowDown' && void (altKey ? (list.hidden = false) : mark('stepped'))</script>"#);
        page.ok(&["select", "#colour", "Green"]);
        assert_eq!((page.eval("colour.value"), page.site.marks("stepped")), (json!("Green"), vec![]));
    }

    fn tags_are_entered_once_and_a_phone_keeps_its_country(page) {
        page.show(r#"<div><span id=tags></span><input id=tag></div><input id=phone value=+47 oninput="value = '+' + value.replace(/\D/g, '').replace(/^../, '$& ')">
            <script>tag.oninput = () => {
              const parts = tag.value.split(',');
              tag.value = parts.pop();
              for (const part of parts) if (part.trim() !== 'spam') tags.appendChild(document.createElement('b')).append(part.trim());
            }</script>"#);
        assert_has(&page.ok(&["fill", "#tag", "red, blue"]), &["the page added \"red\", \"blue\""]);
        assert_has(&page.refuses("value_rejected", &["fill", "#tag", "spam, pink,"]), &["the page added \"pink\""]);
        assert_eq!(page.eval("[...tags.children].map((tag) => tag.textContent)"), json!(["red", "blue", "pink"]));
        assert_has(&page.ok(&["fill", "#phone", "22123456"]), &["+47 22123456"]);
    }

    fn tags_that_come_only_on_enter_are_made_and_send_no_form(page) {
        page.show("<form onsubmit='mark(`sent`); return false'><div style=border:solid><span id=made><b>red<button type=button>×</button></b></span>
            <input id=tags style=all:unset></div></form><script>tags.onkeydown = ({ key }) => {
              if (key !== 'Enter') return;
              made.insertAdjacentHTML('beforeend', `<b>${tags.value}<button type=button>×</button></b>`);
              tags.value = '';
            }</script>");
        page.ok(&["fill", "#tags", "blue, green,"]);
        assert_eq!(page.eval("made.textContent"), "red×blue×green×");
        assert!(page.site.marks("sent").is_empty());
    }

    fn tags_beside_their_field_are_known_and_a_refused_one_runs_into_no_other(page) {
        page.show("<div><span id=made><b>red<button>×</button></b></span><input id=tags></div><script>tags.oninput = () => {
              if (!tags.value.endsWith(',')) return;
              const tag = tags.value = tags.value.slice(0, -1).trim();
              if (tag === 'spam' || made.textContent.includes(tag)) return;
              made.insertAdjacentHTML('beforeend', `<b>${tag}<button>×</button></b>`);
              tags.value = '';
            }</script>");
        page.ok(&["fill", "#tags", "red, blue,"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#tags", "spam, pink,"]), &["it holds \"spam\""]);
        assert_eq!(page.eval("made.textContent"), "red×blue×");
    }

    fn several_choices_are_one_value_without_the_words_of_their_crosses(page) {
        let tag = |town| format!("<b>{town}<button style=text-indent:-9999px;width:20px>Remove item</button></b>");
        page.show(&format!("<body style=background:white><div style=border:solid>{}{}<input id=towns role=combobox style=border:0;background:white></div>", tag("Lima"), tag("Oslo")));
        assert_eq!(page.data(&["get", "value", "#towns"])["value"], "Lima, Oslo");
        page.ok(&["expect", "#towns", "--value", "Lima, Oslo"]);
        page.refuses("check_failed", &["expect", "#towns", "--value", "Lima"]);
    }

    fn a_search_that_finds_nothing_leaves_the_former_choice(page) {
        page.show("<input id=town value=Oslo aria-autocomplete=list><div id=list style=position:absolute;cursor:pointer></div><script>
            chosen = 'Oslo';
            const draw = () => (list.innerHTML = ['Lima', 'Oslo'].filter((name) => name.includes(town.value)).map((name) => `<div>${name}</div>`).join(''));
            town.onclick = draw;
            town.oninput = () => { chosen = null; draw() };
            list.onclick = ({ target }) => { chosen = town.value = target.textContent; list.innerHTML = '' }</script>");
        page.refuses("no_such_option", &["select", "#town", "Atlantis"]);
        assert_eq!(page.eval("[chosen, town.value]"), json!(["Oslo", "Oslo"]));
    }

    fn a_date_follows_its_placeholder_and_bare_words_name_its_field(page) {
        page.show("<p>From: <input id=from placeholder=dd.mm.yyyy><br>Until: <input id=until placeholder=MM/DD/YYYY><br>Note: <input id=note placeholder=dd></p>");
        page.ok(&["form", "From=2027-03-09", "Until=2027-03-09", "Note=2027-03-09"]);
        assert_eq!(page.eval("[from.value, until.value, note.value]"), json!(["09.03.2027", "03/09/2027", "2027-03-09"]));
        page.show("<input id=born title='Format: dd/mm/yyyy'><label>Due (MM-DD-YYYY) <input id=due></label>");
        page.ok(&["batch", "fill #born 2027-03-09", "fill #due 2027-03-09"]);
        assert_eq!(page.eval("[born.value, due.value]"), json!(["09/03/2027", "03-09-2027"]));
    }

    fn a_date_that_is_taken_only_on_enter_is_taken_and_nothing_else_hears_the_key(page) {
        page.show("<form id=form><div id=frame style=border:solid;width:200px><input id=due style=all:unset></div><button onclick='mark(`heard`)'>Save</button></form>
            <div id=days hidden style='position:absolute;top:35px;width:300px'></div><script>
            days.innerHTML = Array.from({ length: 30 }, (_, day) => `<b>${day + 1}</b> `).join('');
            form.onkeydown = form.onkeyup = ({ key }) => void (key === 'Enter' && mark('heard'));
            frame.addEventListener('click', () => (days.hidden = false));
            due.onblur = () => (days.hidden = true);
            due.onkeydown = ({ key }) => void (key === 'Enter' && !days.hidden && mark('due', due.value))</script>");
        page.ok(&["fill", "#due", "2027-03-09"]);
        assert_eq!(page.site.marks("due"), ["2027-03-09"]);
        assert!(page.site.marks("heard").is_empty());
    }

    fn a_slider_that_ignores_the_keys_is_pressed_on_its_track(page) {
        page.show("<div id=track style='position:relative;width:400px;height:12px;margin:30px;background:grey'>
            <div id=thumb role=slider tabindex=0 aria-valuemin=0 aria-valuemax=20 aria-valuenow=5
              style='position:absolute;left:25%;width:12px;height:12px;translate:-50%;background:blue'></div></div>
            <script>track.onclick = ({ x }) => {
              thumb.ariaValueNow = Math.round((x - track.offsetLeft) / 20);
              thumb.style.left = `${thumb.ariaValueNow * 5}%`;
            }</script>");
        for value in ["13", "20", "0"] {
            page.ok(&["fill", "#thumb", value]);
            assert_eq!(page.eval("thumb.ariaValueNow"), value);
        }
    }

    fn a_date_is_typed_into_its_segments_in_their_own_order(page) {
        let segment = |name, most| format!("<span role=spinbutton contenteditable aria-label={name} aria-valuemax={most}>--</span>");
        let segments = [segment("Day", 31), segment("Month", 12), segment("Year", 9999)].join(".");
        page.show(&format!(r#"<div id=due role=group aria-label=Due>{segments}</div><script>due.addEventListener('focusin', () => (typed = ''));
            due.onkeydown = (event) => {{ event.preventDefault(); event.target.textContent = typed += event.key }}</script>"#));
        page.ok(&["batch", "form Due=2027-03-09", "fill label=Day 11"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#due", "1.13.2027"]), &["at most 12"]);
        page.refuses("value_rejected", &["fill", "#due", "2027-02-30"]);
        assert_eq!(page.ok(&["get", "value", "#due"]), "11.03.2027");
        page.refuses("value_rejected", &["fill", "label=Year", "2028-04-10"]);

        page.eval("due.ariaLabel = null; due.insertAdjacentHTML('beforebegin', '<b>Until</b>');
            due.insertAdjacentHTML('beforeend', ['00', '00', 'AM'].map((text) => ` <span role=spinbutton contenteditable>${text}</span>`).join(''));
            due.lastChild.onkeydown = (event) => { event.preventDefault(); event.stopPropagation(); event.target.textContent = `${event.key}M` }");
        page.ok(&["form", "Until=2028-04-10T15:30"]);
        assert_eq!(page.eval("due.textContent"), "10.04.2028 3 30 PM");
    }

    fn text_is_held_back_from_a_field_that_lost_the_focus_and_offered_once_more(page) {
        page.show("<input id=due value=old><input id=other><script>due.onfocus = () => queueMicrotask(() => (due.onfocus = null, other.focus()))</script>");
        page.ok(&["fill", "#due", "new"]);
        assert_eq!(page.eval("[due.value, other.value]"), json!(["new", ""]));
        page.eval("due.blur(); addEventListener('keydown', () => due.blur(), true)");
        page.refuses("input_not_delivered", &["fill", "#due", "newer"]);
        assert_eq!(page.eval("due.value"), "new");
    }

    fn a_switch_that_wraps_a_rounded_input_is_pressed_on_that(page) {
        page.show("<div id=mail role=switch aria-checked=false style=width:48px;height:28px><input type=checkbox
            style=appearance:none;margin:0;width:100%;height:100%;border-radius:30px onchange=mail.ariaChecked=checked></div>");
        page.ok(&["check", "#mail"]);
        assert_eq!(page.eval("mail.ariaChecked"), "true");
    }

    fn a_cell_is_typed_into_through_the_editor_that_its_grid_opens(page) {
        page.show("<table><tr><td id=cell contenteditable>old</table><textarea id=editor style=position:absolute;top:8px hidden></textarea><input id=title><script>
            let isSelected = false;
            onmousedown = ({ target }) => { isSelected = cell.contains(target) };
            onkeydown = (event) => {
                if (!isSelected) return;
                if (editor.hidden) return void (editor.hidden = false, editor.value = '', editor.focus());
                if (event.key === 'Enter') event.preventDefault(), cell.textContent = saved = editor.value, editor.hidden = true, cell.focus();
            }</script>");
        page.ok(&["batch", "fill #cell Rope", "type #cell s", "fill #title Order"]);
        assert_eq!(page.eval("[saved, title.value]"), json!(["Ropes", "Order"]));
        for text in ["Rope\nand tar".to_owned(), "oar ".repeat(150) + "end"] {
            page.eval("cell.style.whiteSpace = 'pre-wrap'; cell.innerHTML = '<b>old</b>'");
            page.ok(&["fill", "#cell", &text]);
            assert_eq!(page.eval("saved"), text);
        }
    }

    fn a_line_that_an_editor_takes_for_markup_is_entered_as_text(page) {
        page.show("<div id=note contenteditable>old</div><script>note.onpaste = (event) => {
            event.preventDefault(); note.textContent = event.clipboardData.getData('text/plain').replaceAll('*', '') }</script>");
        page.ok(&["fill", "#note", "2*3*4"]);
        assert_eq!(page.eval("note.textContent"), "2*3*4");
    }

    fn a_field_in_an_editors_box_is_not_the_editor(page) {
        page.show(r#"<script src=/widgets/editors.js></script><div id=box></div><script>read = widget.codeMirror6(box, 'one\ntwo');
            box.firstChild.insertAdjacentHTML('beforeend', '<textarea id=search></textarea><b id=count>No results</b>')</script>"#);
        page.ok(&["fill", "#search", "two"]);
        page.refuses("not_actionable", &["fill", "#count", "x"]);
        assert_eq!(page.eval("[read(), search.value]"), json!(["one\ntwo", "two"]));
    }

    fn a_script_that_has_not_come_is_told_of(page) {
        let latch = Latch::default();
        let held = Answer::text("").behind(&latch);
        page.site.route("/app.js", move |_| held.clone());
        page.show("<input id=mail><script async src=/app.js></script>");
        assert_has(&page.ok(&["fill", "#mail", "ada"]), &["still loading a script"]);
        latch.open();
        assert_lacks(&page.ok(&["fill", "#mail", "ada"]), &["still"]);
    }
}
