//! Clicks, hovers and the raw mouse.

use serde_json::json;

use crate::page::{assert_has, button, gap};

browser_tests! {
    fn a_narrow_tab_is_pressed_on_its_link_and_not_on_its_rim(page) {
        page.show("<ul role=tablist><li role=tab id=tab style='display:inline-block; border:2px solid'>\
            <a href=#two style='display:block' onclick='mark(`opened`)'>2</a></ul>");
        page.ok(&["click", "#tab"]);
        assert_eq!(page.site.mark("opened"), true);
    }

    fn a_click_finds_a_point_that_hits(page) {
        let go = |attributes| button("Go", attributes);
        for html in [
            format!("{}{}{}<div style='position:fixed;inset:35% 0 0;background:#eee' onclick=\"mark('clicked', 'bar')\"></div>", gap(2000), go(""), gap(2000)),
            "<img usemap=#m width=300 height=200 alt=Map src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\"><map name=m><area alt=Go coords=9,9,40,20 href=# onclick=\"mark('clicked', alt)\"></map>".to_owned(),
            format!("<div style='width:200px;overflow:auto'><div style='margin-left:3000px'>{}</div></div>", go("")),
            format!("{}<div style='position:absolute;top:0;left:0;width:180px;height:90px' onclick=\"mark('clicked', 'cover')\"></div>", go("style='width:200px'")),
            format!("<div style='zoom:2.5;width:60px;transform:rotate(40deg) translate(90px)'>{}</div>", go("")),
            format!("<style>html {{ scroll-behavior: smooth }} @keyframes pulse {{ to {{ scale: 1.2 }} }}</style>{}{}", gap(3000), go("style='animation:pulse .3s infinite alternate'")),
            format!("{}<script>setTimeout(() => (late.disabled = false), 1200)</script>", go("id=late disabled")),
            "<div role=button aria-label=Go style='display:grid;place-items:center;width:300px;height:100px' onclick=\"mark('clicked', event.target.ariaLabel)\"><button aria-label=Delete>x</button></div>".to_owned(),
            format!("{}<script>Document.prototype.elementFromPoint = () => null; JSON.parse = () => {{ throw 1 }}; window.WeakRef = null</script>", go("")),
        ] {
            page.show(&html);
            page.assert_clicks("Go");
        }
    }

    fn a_click_reaches_into_turned_zoomed_and_tall_frames(page) {
        page.site.page("/inner", &format!("{}<div style='margin-left:300px'>{}</div>", gap(200), button("Go", "")));
        page.site.page("/tall", &format!("{}{}", gap(2600), button("Go", "")));
        for frame in [
            "<iframe src='{other}/inner' width=420 height=300 style='margin:120px;padding:15px 40px 0 0;transform:rotate(170deg) scale(.7)'></iframe>",
            "<div style='zoom:1.5'><iframe src='{other}/inner' width=420 height=300></iframe></div>",
            "<iframe src='{other}/tall' width=420 height=3000></iframe>",
        ] {
            page.show(frame);
            page.assert_clicks("Go");
        }
        page.show("<iframe src='{other}/inner' width=420 height=300></iframe><div style='position:fixed;inset:0'>Wait</div>");
        assert_has(&page.refuses("covered", &["click", "text=Go"]), &["\"Wait\""]);
    }

    fn a_refusal_names_what_is_in_the_way(page) {
        page.show(&format!(r#"{}<div style="position:fixed;inset:0 0 auto;height:60px;background:#fff">We use cookies <button>Agree</button></div>{}
            {}<div><button>File</button><ul hidden><li><a href=/x>Rename</a></ul></div>"#, button("Pay", ""), gap(90), button("Send", "aria-disabled=true")));
        assert_has(&page.refuses("covered", &["click", "text=Pay"]), &["We use cookies", "button \"Agree\" @", "the page is at http://"]);
        assert_has(&page.refuses("not_actionable", &["click", "text=Send"]), &["is disabled"]);
        assert_has(&page.refuses("not_actionable", &["click", "text=Rename"]), &["closed menu", "button \"File\" @"]);
        assert_has(&page.says(&["snapshot", "--find", "Rename"]), &["link \"Rename\"", "closed menu"]);
        assert_has(&page.refuses("target_not_found", &["click", "text=Send now"]), &["There is: button \"Send\" @"]);
        page.refuses("invalid_selector", &["click", "p >> ["]);
        assert!(page.site.marks("clicked").is_empty());
    }

    fn a_press_that_would_land_elsewhere_is_held_back(page) {
        page.show(&format!(r#"{}<div id=trap hidden style="position:fixed;inset:0" onpointerdown="mark('trap')" onclick="mark('trap')">Offer</div>"#,
            button("Pay", "onpointerover='trap.hidden = false'")));
        assert_has(&page.refuses("covered", &["click", "text=Pay"]), &["Offer"]);

        page.show(&format!(r#"<div style="height:400px" onclick="mark('trap')"><p id=error hidden>Required</p>{}</div>"#, button("Pay", "onmousedown='error.hidden = false'")));
        assert_has(&page.refuses("input_not_delivered", &["click", "text=Pay"]), &["moved away"]);

        for spoiler in ["hidden = true", "disabled = true", "outerHTML = outerHTML"] {
            page.show(&button("Pay", &format!("onmousedown='{spoiler}'")));
            page.refuses("input_not_delivered", &["click", "text=Pay"]);
        }
        page.show("<input onclick='' onfocus='days.hidden = false'><p id=days hidden style='position:fixed;inset:0;margin:0'>Calendar</p>");
        assert_has(&page.ok(&["click", "input"]), &["+ Calendar"]);
        page.show("<p onmousedown=\"this.remove()\">Suggestion</p>");
        assert_has(&page.ok(&["click", "text=Suggestion"]), &["- [Suggestion]"]);

        page.show(&format!("{}<script>for (const type of ['pointerdown', 'mousedown', 'click']) addEventListener(type, (e) => e.stopImmediatePropagation(), true)</script>", button("Pay", "")));
        page.refuses("input_not_delivered", &["click", "text=Pay"]);
        assert!(page.site.marks("trap").is_empty() && page.site.marks("clicked").is_empty());
    }

    fn other_buttons_double_clicks_and_hovers(page) {
        page.show(r#"<style>#menu a { display: none } #menu:hover a { display: block }</style>
            <div id=menu style="width:99px"><button>Account</button><a href=/>Billing</a></div>
            <p id=file ondblclick="mark('opened')" oncontextmenu="mark('menu'); return false" onclick="mark('shift', event.shiftKey)">Report</p>"#);
        assert_eq!(page.says(&["hover", "text=Account"]), "hovered over button \"Account\"\n+ [Billing]@");
        page.ok(&["dblclick", "#file"]);
        page.ok(&["click", "#file", "--button", "right"]);
        assert_has(&page.ok(&["click", "#file", "--modifiers", "Shift"]), &["nothing changed"]);
        assert_eq!(["opened", "menu", "shift"].map(|key| page.site.mark(key)), [true, true, true]);

        let delete = r#"<button onclick="parentNode.remove()">Delete</button>"#;
        page.show(&format!(r#"<div id=pane onclick="if (event.detail === 1) innerHTML = innerHTML" ondblclick="pane.append('Opened')"><p>Folder</p></div><ul><li>A {delete}<li>B {delete}</ul>"#));
        assert_has(&page.refuses("input_not_delivered", &["dblclick", &page.find("Delete")]), &["was clicked once", "- A button"]);
        assert_has(&page.view(), &["B button"]);
        assert_has(&page.ok(&["dblclick", "text=Folder"]), &["Folder Opened"]);
    }

    fn a_node_of_a_diagram_is_pressed_on_the_shape_under_its_words(page) {
        page.show(r#"<svg><g style="cursor:move"><rect width=40 height=30 /><rect x=9 y=5 width=20 height=20 onmousedown="mark('pressed', 'switch')" />
            <rect x=35 width=100 height=30 fill=tan onmousedown="mark('pressed', 'body')" /><text x=60 y=20 pointer-events=none>Pump</text></g></svg>
            <div style="position:relative;width:200px;cursor:pointer" onclick="mark('pressed', 'card')">A card with a cross on it
            <i style="position:absolute;inset:0 70px;background:red" onclick="event.stopPropagation(); mark('pressed', 'cross')"></i></div>"#);
        page.ok(&["click", "text=Pump"]);
        page.ok(&["click", "text=A card"]);
        assert_eq!(page.site.marks("pressed"), ["body", "card"]);
    }

    fn the_raw_mouse_serves_a_canvas_and_says_that_it_cannot_read_the_effect(page) {
        page.show(&format!(r#"<body style="margin:0"><canvas id=board width=400 height=300></canvas>{}<p>The end</p>
            <script>for (const type of ['click', 'pointerdown', 'pointerup']) board.addEventListener(type, (e) => mark(type, [e.offsetX, e.offsetY]));
            board.addEventListener('wheel', (e) => (e.preventDefault(), mark('wheel', e.deltaY)))</script>"#, gap(3000)));
        assert_eq!(page.data(&["mouse", "click", "120", "45"])["receipt"]["outcome"], "arrived");
        assert_eq!(page.site.mark("click"), json!([120, 45]));
        page.ok(&["batch", "mouse move 10 20", "mouse down", "mouse move 200 220", "mouse up", "mouse wheel 150"]);
        assert_eq!(["pointerdown", "pointerup", "wheel"].map(|key| page.site.mark(key)), [json!([10, 20]), json!([200, 220]), json!(150)]);
        page.refuses("invalid_params", &["mouse", "click", "5000", "10"]);
        page.refuses("invalid_params", &["mouse", "click", "400", "1e308"]);
        page.refuses("invalid_params", &["mouse", "wheel", "100000001"]);

        page.ok(&["batch", "mouse move 600 100", "mouse wheel 400"]);
        assert_eq!(page.eval("scrollY"), 400);
    }

    fn a_control_that_shows_on_hover_is_hovered_first(page) {
        let go = button("Go", "");
        for html in [
            format!("<style>.actions {{ position: relative; left: -9999em }} tr:hover .actions {{ position: static }}</style>{}<table><tr><td>Ada<div class=actions>{go}</div></table>", gap(2000)),
            format!("<style>li > ul {{ display: none }} li:hover > ul {{ display: block }}</style><ul><li>File<ul><li>Export<ul><li>{go}</ul></ul></ul>"),
            format!("<style>p + div {{ display: none }} p:hover + div, p + div:hover {{ display: block }}</style><p style='margin:0'>More</p><div>{go}</div>"),
            format!("<div onmouseenter='setTimeout(() => (late.style = null), 200)'>Ada <span id=late style='opacity:0;pointer-events:none'>{go}</span></div>"),
        ] {
            page.show(&html);
            let before = page.site.marks("clicked").len();
            page.ok(&["click", "text=Go"]);
            assert_eq!(page.site.marks("clicked").len(), before + 1, "{html}");
        }
    }

    fn a_row_is_pressed_on_its_own_label_and_a_placeholder_may_give_way_to_its_field(page) {
        let row = |name| format!(r#"<div role=treeitem aria-label={name} style="display:flex;height:22px" onclick="mark('clicked', event.target.textContent)"><i style="width:60%">Remove</i><b style="flex:1">{name}</b></div>"#);
        page.show(&format!("{}{}<script>for (const part of document.querySelectorAll('i, b')) part.onmousedown = () => 0</script>", row("One"), row("Two")));
        page.assert_clicks("One");

        page.show(r#"<button onclick='' onmousedown="outerHTML = '<input id=title>'; document.all.title.focus(); return false">Add a title</button>"#);
        assert_has(&page.ok(&["click", "text=Add a title"]), &["clicked button", "+ textbox"]);
    }
}
