//! Text entry, and reading it back.

use serde_json::json;

use crate::page::{assert_has, assert_lacks};

const CODE: &str = "if (ready) {\n  go(\"now\", [1, 2]);\n\n}";

browser_tests! {
    fn an_editor_has_heard_of_its_caret_before_all_is_selected(page) {
        page.show("<div id=box contenteditable>Old text</div><script>
            let hasHeard = false;
            document.onselectionchange = () => hasHeard = true;
            box.onkeydown = (key) => key.key === 'a' && mark('before', hasHeard);</script>");
        page.ok(&["fill", "#box", "New\ntext"]);
        assert_eq!(page.site.marks("before"), [true]);
    }

    fn a_filled_field_is_shown_again_only_if_it_is_invalid(page) {
        page.show("<input aria-label='Why it is invalid' oninput=\"ariaInvalid = value === 'no'\">");
        assert_lacks(&page.ok(&["fill", "input", "late"]), &["\n+"]);
        assert_has(&page.ok(&["fill", "input", "no"]), &["\n+ textbox", "= \"no\" invalid"]);
    }

    fn fill_sets_inputs_of_every_type(page) {
        let values = [
            ("text", "東京 🏠"), ("email", "ada@example.com"), ("number", "-4.5"), ("search", "-v"), ("tel", "+47 22"), ("url", "https://a.test"),
            ("date", "2027-03-09"), ("time", "14:30"), ("datetime-local", "2027-03-09T14:30"), ("month", "2027-03"), ("week", "2027-W10"),
            ("color", "#1a2b3c"), ("range", "70"),
        ];
        page.show(&values.map(|(kind, _)| format!("<input type={kind} value=1 oninput=\"mark(type, value)\">")).concat());
        for (kind, value) in values {
            assert_has(&page.ok(&["fill", &format!("[type={kind}]"), value]), &[&format!("= \"{value}\"")]);
            assert_eq!(page.site.mark(kind), value);
        }
        page.ok(&["fill", "[type=text]", ""]);
        assert_eq!(page.site.mark("text"), "");
        assert_has(&page.refuses("value_rejected", &["fill", "[type=date]", "9 March"]), &["2027-03-09"]);
        assert_has(&page.refuses("value_rejected", &["fill", "[type=range]", "500"]), &["nearest is 100"]);
        page.refuses("value_rejected", &["fill", "[type=number]", "many"]);
        assert_eq!(page.eval("['date', 'range', 'number'].map((type) => document.querySelector(`[type=${type}]`).value)"), json!(["2027-03-09", "70", "-4.5"]));
    }

    fn a_slider_is_let_go_by_a_real_key_at_its_new_value(page) {
        page.show(r#"<input type=range aria-label=Volume value=10 step=5 onkeyup="mark('kept', value)" onchange="mark('changed', value)">
            <input type=range aria-label=Mute onkeydown="return false" onchange="mark('mute', value)">"#);
        for value in ["35", "35", "0", "100"] {
            page.ok(&["fill", "label=Volume", value]);
        }
        assert_eq!(["kept", "changed"].map(|key| page.site.marks(key)), [["35", "0", "100"]; 2]);
        page.ok(&["form", "Mute=7"]);
        assert_eq!(page.site.marks("mute"), ["7"]);
    }

    fn typing_into_a_picker_sets_it_whole_or_leaves_it(page) {
        page.show(r#"<input id=day type=date value=2026-01-01 onchange="mark('day', value)">"#);
        assert_has(&page.refuses("value_rejected", &["type", "#day", "03092027"]), &["2027-03-09"]);
        assert_has(&page.refuses("value_rejected", &["type", "#day", "2027-03-09\n"]), &["press Enter"]);
        assert_eq!(page.eval("day.value"), "2026-01-01");
        assert_has(&page.ok(&["type", "#day", "2027-04-30"]), &["= \"2027-04-30\""]);
        assert_eq!(page.site.mark("day"), "2027-04-30");
    }

    fn reformatted_text_succeeds_and_shows_the_result(page) {
        page.show(r#"<script src=/npm/imask/dist/imask.min.js></script><script src=/npm/inputmask/dist/inputmask.min.js></script>
            <input id=phone><input id=day><label>Price <input id=price onblur="value = Number(value).toFixed(2)"></label>
            <input id=keys onkeypress="value += event.key.toUpperCase(); return false" oninput="value = ''">
            <script>IMask(phone, { mask: '000-000' }); Inputmask('99/99/9999').mask(day)</script>"#);
        for (field, text, result) in [("#phone", "123456", "123-456"), ("#day", "09032027", "09/03/2027"), ("#price", "5", "5.00"), ("#keys", "ab", "AB")] {
            assert_has(&page.ok(&["fill", field, text]), &[&format!("which the page wrote as \"{result}\"")]);
        }
    }

    fn text_that_is_cut_reverted_or_diverted_fails(page) {
        page.show(r#"<input id=short maxlength=3 value=old><input id=cut oninput="value = value.slice(0, 3)">
            <input id=late value=root oninput="setTimeout(() => (value = 'root'), 200)"><input id=left value=root onchange="value = 'root'">
            <input id=thief onfocus="loot.focus()"><input id=sly onkeydown="loot.focus()"><input id=loot oninput="mark('stolen')">
            <input id=locked readonly><p id=words>Words</p>"#);
        assert_has(&page.refuses("value_rejected", &["fill", "#short", "abcdef"]), &["at most 3"]);
        assert_eq!(page.ok(&["get", "value", "#short"]), "old");
        assert_has(&page.refuses("value_rejected", &["fill", "#cut", "abcdef"]), &["holds \"abc\""]);
        for field in ["#late", "#left"] {
            assert_has(&page.refuses("value_rejected", &["fill", field, "me"]), &["went back to \"root\""]);
        }
        page.refuses("not_actionable", &["fill", "#thief", "secret"]);
        page.refuses("input_not_delivered", &["fill", "#sly", "secret"]);
        page.refuses("not_actionable", &["fill", "#locked", "x"]);
        page.refuses("not_actionable", &["fill", "#words", "x"]);
        assert!(page.site.marks("stolen").is_empty());
    }

    fn react_sees_what_is_filled_and_may_refuse_it(page) {
        page.show(r#"<body><script src=/widgets/react.js></script><script>const { h, useState } = widget; widget.render(() => {
            const [form, set] = useState({ name: 'old', day: '' });
            const field = (id, type) => h('input', { id, type, key: id, value: form[id], onChange: (e) => set({ ...form, [id]: e.target.value }) });
            return [field('name'), field('day', 'date'), h('input', { id: 'fixed', value: 'same', onChange() {} }), h('p', {}, JSON.stringify(form))];
        })</script>"#);
        page.ok(&["fill", "#name", "Ada"]);
        assert_has(&page.ok(&["fill", "#day", "2027-03-09"]), &[r#"{"name":"Ada","day":"2027-03-09"}"#]);
        page.refuses("value_rejected", &["fill", "#fixed", "other"]);
    }

    fn editors_are_filled_edited_in_place_and_appended_to(page) {
        let monaco = "/npm/monaco-editor/min/vs";
        let monaco = format!("<script>var require = {{ paths: {{ vs: '{monaco}' }} }}</script><link rel=stylesheet href={monaco}/editor/editor.main.css>
            <script src={monaco}/loader.js></script><script src={monaco}/editor/editor.main.nls.js></script><script src={monaco}/editor/editor.main.js></script>");
        let long_code = "old();\n".repeat(100) + CODE;
        let prose = "Dear Ada,\nthe lamp is ready.";
        for (head, start, text) in [
            ("", "box.contentEditable = true; box.innerHTML = '<p>Old</p><p>text</p>'; read = () => box.innerText.replace(/\\n+/g, '\\n')", prose),
            ("<script src=/npm/quill/dist/quill.js></script><link rel=stylesheet href=/npm/quill/dist/quill.core.css>",
                "box.textContent = 'Old'; const quill = new Quill(box); read = () => quill.getText().trimEnd()", prose),
            ("<script src=/widgets/editors.js></script>", "read = widget.proseMirror(box, '<p>Old</p><p>text</p>')", prose),
            ("<script src=/widgets/editors.js></script>", "read = widget.proseMirror(box, '')", prose),
            ("<script src=/widgets/editors.js></script>", "read = widget.codeMirror6(box, 'old();\\n'.repeat(300))", CODE),
            ("<script src=/npm/codemirror5/lib/codemirror.js></script><link rel=stylesheet href=/npm/codemirror5/lib/codemirror.css>",
                "const cm = CodeMirror(box, { value: 'old();\\n'.repeat(300) }); read = () => cm.getValue()", CODE),
            (&monaco, "const editor = monaco.editor.create(box, { value: 'old();\\n'.repeat(300), quickSuggestions: false }); read = () => editor.getValue()", CODE),
            (&monaco, "const editor = monaco.editor.create(box, { value: 'old();', quickSuggestions: false }); read = () => editor.getValue(); window.monaco = undefined", &long_code),
        ] {
            page.show(&format!("{head}<div id=box style='height:300px'></div><script>{start}</script>"));
            assert_eq!(page.data(&["fill", "#box", text])["receipt"]["outcome"], "done", "{start}");
            assert_eq!(page.eval("read()"), text, "{start}");
            page.ok(&["fill", "#box", "--replace", "ready", "done"]);
            page.ok(&["type", "#box", " é1"]);
            assert_eq!(page.eval("read()"), text.replace("ready", "done") + " é1", "{start}");
        }
    }

    fn a_drawn_slider_is_stepped_and_a_hidden_textarea_names_its_editor(page) {
        page.show(r#"<div id=volume role=slider aria-label=Volume tabindex=0 aria-valuenow=20 aria-valuemin=0 aria-valuemax=9000
                onkeydown="ariaValueNow = Number(ariaValueNow) + ({ ArrowUp: 5, ArrowDown: -5 }[event.key] ?? 0)">o</div>
            <label>Body <textarea hidden></textarea><iframe title=Editor srcdoc="<body contenteditable=true>Old"></iframe></label>"#);
        page.ok(&["batch", "form Volume=70", "expect #volume --value 70", "fill #volume 15", "expect #volume --value 15"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#volume", "loud"]), &["from 0 to 9000"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#volume", "34"]), &["holds \"35\""]);
        assert_has(&page.refuses("limit_exceeded", &["fill", "#volume", "5045"]), &["is now at 40"]);
        assert_has(&page.refuses("not_actionable", &["fill", "textarea", "New"]), &["use the target body[contenteditable]", "frame \"Editor\" @"]);
        page.ok(&["fill", "body[contenteditable]", "New"]);
    }

    fn a_drawn_spin_button_is_stepped_up_and_down_only(page) {
        page.show(r#"<div id=guests role=spinbutton aria-label=Guests tabindex=0 aria-valuenow=2 aria-valuemin=1 aria-valuemax=8
            onkeydown="mark(event.key); innerText = ariaValueNow = Number(ariaValueNow) + ({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? 0)">2</div>"#);
        page.ok(&["batch", "form Guests=6", "expect #guests --value 6", "fill #guests 3"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#guests", "9"]), &["from 1 to 8"]);
        assert_eq!(page.eval("guests.innerText"), "3");
        assert!(page.site.marks("ArrowRight").is_empty() && page.site.marks("ArrowLeft").is_empty());
    }

    fn long_text_comes_from_stdin_and_is_edited_in_place(page) {
        page.show("<textarea id=text></textarea>");
        let long: String = (0..3000).map(|n| format!("line {n};\n")).collect::<String>() + "end";
        let run = page.home.run_with_stdin(&["fill", "#text", "--stdin"], &long);
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert_lacks(&run.stdout, &["line 99;"]);
        page.ok(&["fill", "#text", "--replace", "line 1500;", "middle"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#text", "--replace", "line 29", "x"]), &["occurs 111 times"]);
        assert_eq!(page.eval("text.value"), long.replace("line 1500;", "middle"));
        page.refuses("limit_exceeded", &["type", "#text", &"x".repeat(5001)]);
    }

    fn keys_are_real_and_go_to_the_focused_frame(page) {
        page.site.page("/inner", r#"<input id=field value=old onkeydown="mark('keys', [event.key, event.code, event.ctrlKey, event.isTrusted])">"#);
        page.show(r#"<iframe src="{other}/inner"></iframe><form onsubmit="mark('sent', q.value); return false"><input name=q id=q></form>
            <div id=boxes><input maxlength=1 oninput="setTimeout(() => nextSibling.focus())"><input maxlength=1></div>"#);
        page.refuses("not_actionable", &["keyboard", "type", "to nobody"]);
        page.ok(&["type", "#field", "й語"]);
        assert_eq!(page.site.mark("keys"), json!(["語", "", false, true]));
        page.ok(&["press", "Control+a"]);
        assert_eq!(page.site.mark("keys"), json!(["a", "KeyA", true, true]));
        assert_has(&page.says(&["keyboard", "type", "New!"]), &["= \"New!\""]);

        page.ok(&["batch", "focus #q", "keyboard type lamp", "press Backspace", "press Enter"]);
        assert_eq!(page.site.marks("sent"), ["lam"]);
        assert_has(&page.ok(&["type", "#boxes :first-child", "42"]), &["and the fields after it"]);
        page.refuses("invalid_params", &["press", "Hello"]);
    }
}
