//! Checkboxes, dropdowns and whole forms.

use serde_json::json;

use crate::page::{assert_has, assert_lacks};

browser_tests! {
    fn a_form_finds_a_dropdown_by_the_label_on_its_face(page) {
        page.show("<div role=combobox tabindex=0 id=box onclick='list.hidden = !list.hidden'><b>Labels</b> <span id=chosen></span>
            <div role=listbox id=list hidden><div role=option onclick='chosen.textContent = `bug`; mark(`label`, `bug`)'>bug</div></div></div>");
        page.ok(&["form", "Labels=bug"]);
        assert_eq!(page.site.mark("label"), "bug");
    }

    fn check_verifies_the_state(page) {
        page.show(r#"<label><input type=checkbox hidden onchange="mark('news', checked)"><span>News, see <a href=/terms>the terms and all the small print</a></span></label>
            <div role=switch aria-checked=true onclick="setTimeout(() => (ariaChecked = false), 150)">Dark</div>
            <label><input type=checkbox onchange="setTimeout(() => (checked = false), 150)">Admin</label><label><input type=radio checked>Post</label><button>Plain</button>
            <input type=checkbox id=all><script>all.indeterminate = true</script>"#);
        let news = page.find("News, see the terms and all the small print");
        page.ok(&["check", &news]);
        assert_has(&page.ok(&["check", &news]), &["already checked"]);
        assert_eq!(page.site.marks("news"), [true]);
        assert_eq!(page.ok(&["uncheck", "text=Dark"]), "unchecked switch \"Dark\"");
        page.refuses("value_rejected", &["check", "text=Admin"]);
        page.refuses("not_actionable", &["uncheck", "text=Post"]);
        page.refuses("not_actionable", &["check", "text=Plain"]);
        page.ok(&["batch", "expect #all --value mixed", "uncheck #all"]);
        assert_eq!(page.eval("[all.checked, all.indeterminate]"), json!([false, false]));
    }

    fn a_hidden_checkbox_is_judged_by_the_box_that_is_drawn_for_it(page) {
        let draw = "this.parentNode.dataset.checked = checked";
        let rows = [("Styled", "class=styled", ""), ("Taken", "data-checked=false", draw), ("Refused", "data-checked=false", ""), ("Mute", "", "")]
            .map(|(name, marks, handler)| format!("<p><label {marks}><input type=checkbox id={name} onchange='{handler}'><b></b>{name}</label>"));
        page.show(&format!("<style>input {{ opacity: 0; position: absolute }} b {{ padding: 0 9px; border: solid; transition: 9s }}
            .styled :checked + b, [data-checked=true] b {{ background: blue }} label:hover b {{ border-color: red }}</style>{}", rows.concat()));
        for (target, outcome) in [("#Styled", "done"), ("#Taken", "done"), ("#Mute", "arrived")] {
            assert_eq!(page.data(&["check", target])["receipt"]["outcome"], outcome, "{target}");
        }
        for _ in 0..2 {
            page.refuses("value_rejected", &["check", "#Refused"]);
        }
        assert_eq!(page.eval("[Styled, Taken, Refused, Mute].map((box) => box.checked)"), json!([true, true, false, true]));
    }

    fn a_menu_item_whose_box_is_only_an_icon_stays_ticked(page) {
        page.show("<button id=states aria-haspopup=menu onclick='menu.hidden = !menu.hidden'>States</button>
            <ul id=menu role=menu hidden style=position:absolute></ul><div id=city tabindex=0><span>Lima</span></div><script>
            const [FRAME, TICK, chosen] = ['M3 3H21V21H3ZM5 5V19H19V5Z', 'M7 12L10 17L18 8L17 7L10 14L8 11Z', { Done: true, Failed: false }];
            onkeydown = () => (menu.hidden = true);
            for (const name in chosen) {
              const item = Object.assign(menu.appendChild(document.createElement('li')), { role: 'menuitem' });
              const draw = () => (item.innerHTML = `<svg width=24 height=24><path d='${FRAME}${chosen[name] ? TICK : ''}'/></svg>${name}`);
              item.onclick = () => draw((chosen[name] = !chosen[name]));
              draw();
            }</script>");
        page.ok(&["select", "#states", "Done", "Failed"]);
        assert_eq!(page.eval("chosen"), json!({"Done": true, "Failed": true}));
        assert_eq!(page.ok(&["get", "value", "#city"]), "Lima");
    }

    fn a_group_without_roles_is_set_and_read_by_its_paint(page) {
        page.show("<style>.tab { display: inline-block; padding: 9px 30px } .on { background: navy; color: white }</style>
            <div id=tabs><div class='tab on'><span>Profile</span></div><div class=tab><span>Billing</span></div><div class=tab><span>Team</span></div></div>
            <script>for (const words of tabs.querySelectorAll('span')) words.onclick = () => {
              mark('tab', words.textContent);
              for (const tab of tabs.children) tab.classList.toggle('on', tab.contains(words));
            }</script>");
        assert_eq!(page.data(&["select", "#tabs", "Team"])["receipt"]["outcome"], "done");
        assert_eq!(page.site.marks("tab"), ["Team"]);
        assert_eq!(page.ok(&["get", "value", "#tabs"]), "Team");
    }

    fn transparent_radios_are_found_by_their_words_and_pressed_there(page) {
        let towns = |row: fn(&str) -> String| ["Lima", "Oslo"].map(row).concat();
        let named = towns(|town| format!("<p><input type=radio name=a aria-labelledby={town} onchange='mark(`town`, `{town}`)'><span id={town}>{town}</span>"));
        let wrapped = towns(|town| format!("<label onclick='mark(`town`, `{town}`)'><input type=radio name=b onclick=event.stopPropagation()>{town}, by its label</label>"));
        page.show(&format!("<style>input {{ opacity: 0 }}</style><div role=radiogroup id=named>{named}</div><div role=radiogroup id=wrapped>{wrapped}</div>"));
        page.ok(&["select", "#named", "Oslo"]);
        page.ok(&["select", "#wrapped", "Lima, by its label"]);
        assert_eq!(page.site.marks("town"), ["Oslo", "Lima"]);
    }

    fn a_choice_that_is_drawn_with_its_comma_stays_and_a_slider_is_not_opened(page) {
        page.show("<div id=frame style='border:solid;width:300px' onclick='list.hidden = false'><span>red, </span><span>blue</span>
            <input id=tags readonly style=all:unset;pointer-events:none></div><div role=listbox id=list hidden style=position:absolute>
            <div role=option onclick='mark(`pressed`)'>red</div></div><script>onkeydown = () => (list.hidden = true)</script>
            <p role=slider id=level aria-valuenow=7 tabindex=0 onclick='mark(`pressed`)'>Level</p>");
        assert_has(&page.ok(&["select", "#tags", "red"]), &["already selected"]);
        page.refuses("not_actionable", &["select", "#level", "9"]);
        assert!(page.site.marks("pressed").is_empty());
    }

    fn native_selects(page) {
        page.show(r#"<select id=size onchange="mark('size', value)"><option>Small<option value=l>Large<option disabled>Huge</select>
            <select id=tags multiple><option selected>a<option>b<option>c</select><select id=stuck onchange="selectedIndex = 0"><option>A<option>B</select>"#);
        assert_has(&page.ok(&["select", "#size", "large"]), &["selected \"Large\""]);
        assert_has(&page.refuses("no_such_option", &["select", "#size", "Tiny"]), &["\"Small\", \"Large\""]);
        assert_has(&page.refuses("no_such_option", &["select", "#size", "Huge"]), &["disabled"]);
        assert_eq!(page.site.marks("size"), ["l"]);
        page.ok(&["select", "#tags", "c", "b"]);
        assert_eq!(page.eval("[...tags.selectedOptions].map((option) => option.text)"), json!(["b", "c"]));
        page.refuses("value_rejected", &["select", "#stuck", "B"]);
    }

    fn custom_dropdowns(page) {
        page.show(r#"<body><script src=/widgets/react.js></script><script src=/npm/tom-select/dist/js/tom-select.complete.min.js></script>
            <link rel=stylesheet href=/npm/tom-select/dist/css/tom-select.css>
            <label for=town>Town</label><select id=town onchange="mark('town', value)"></select>
            <div><div id=plain onclick="menu.hidden = !menu.hidden">Colour</div>
            <div id=menu hidden onclick="mark('colour', (plain.textContent = event.target.textContent)); hidden = true"><p>Red</p><p>Green</p></div></div>
            <button id=year aria-haspopup=listbox onclick="years.hidden = false; draw()">Year</button>
            <div id=years hidden role=listbox style="height:100px;overflow:auto" onscroll="draw()" onclick="mark('year', (year.textContent = event.target.textContent)); hidden = true"></div>
            <script>
            new TomSelect(town, { options: Array.from({ length: 200 }, (_, n) => ({ value: n, text: `Town ${n}` })) });
            function draw() {
              const first = Math.floor(years.scrollTop / 20), row = (n) => `<div role=option style="height:20px">${1980 + first + n}</div>`;
              const top = years.scrollTop;
              years.innerHTML = `<div style="height:1000px;box-sizing:border-box;padding-top:${first * 20}px">${[0, 1, 2, 3, 4].map(row).join('')}</div>`;
              years.scrollTop = top;
            }
            widget.render(() => widget.h(widget.Select, { 'aria-label': 'Fruit', onChange: (fruit) => mark('fruit', fruit.value),
              options: ['Apple', 'Pear', 'Plum'].map((label) => ({ label, value: label })) }));
            </script>"#);
        assert_has(&page.refuses("no_such_option", &["select", &page.find("Fruit"), "Mango"]), &["\"Apple\", \"Pear\", \"Plum\""]);
        for (target, label, key, value) in [
            ("label=Fruit", "Pear", "fruit", "Pear"), ("#plain", "Green", "colour", "Green"),
            ("#town-ts-control", "Town 150", "town", "150"), ("#year", "2011", "year", "2011"),
        ] {
            assert_eq!(page.data(&["select", target, label])["receipt"]["outcome"], "done", "{target}");
            assert_eq!(page.site.marks(key), [value]);
        }
    }

    fn form_sets_fields_of_any_kind_by_label_and_submits(page) {
        page.site.page("/done", "<h1>Thank you</h1>");
        page.show(r#"<a href=/>Send</a><p>Leave a <b>note</b> if you like.</p><form action=/done><label>Name: * <input name=name required></label>
            <p><span>Note</span> <textarea name=note></textarea></p><label>Size <select name=size><option>S<option>L</select></label>
            <label><input type=checkbox name=gift> Gift wrap</label><input type=date name=day aria-label=Day>
            <fieldset><legend>Delivery</legend><label><input type=radio name=by value=post>Post</label><label><input type=radio name=by value=van>Van</label></fieldset>
            <input name=children placeholder="Children"><button>Send</button></form>"#);
        let blocked = page.refuses("submit_blocked", &["form", "Note=hi", "--submit", "Send"]);
        assert_has(&blocked, &["the form was not sent", "textbox \"Name: *\" @: Please fill"]);
        assert_has(&page.refuses("target_not_found", &["form", "Size=L", "Colour=red", "--submit", "Send"]), &["step 2 of 3", "already done", "selected \"L\""]);

        let reply = page.ok(&["form", "Name=Ada=1", "Gift wrap=true", "Day=2027-03-09", "Delivery=Van", "children=2", "--submit", "text=Send"]);
        assert_has(&reply, &["HTTP 200", "# Thank you"]);
        assert_lacks(&reply, &["\n+ "]);
        let sent: Vec<_> = page.site.visits("/done").into_iter().map(|visit| visit.query).collect();
        assert_eq!(sent, ["name=Ada%3D1&note=hi&size=L&gift=on&day=2027-03-09&by=van&children=2"]);
    }

    fn untied_words_name_the_box_that_a_person_would_tick(page) {
        page.site.page("/done", "Saved");
        page.show(r#"<div style="display:flex;flex-direction:row-reverse"><form action=/done>
            <p>Tell me by <input type=checkbox name=mail> <span>Mail</span> <input type=checkbox name=phone> <span>Phone</span> <input type=checkbox name=fax> <span>Fax</span>
            <p><span>Tea</span> <input type=checkbox name=tea> <span>Milk</span> <input type=checkbox name=milk> <span>Sugar</span> <input type=checkbox name=sugar>
            <p><input type=checkbox name=repeat> <span>Repeat after</span> <input name=days disabled> days
            <p><span>Active</span> <input type=checkbox name=active> <span>Owner</span> <input name=owner>
            <p><span>Size</span> <input type=radio name=size value=s> <span>Small</span> <input type=radio name=size value=l> <span>Large</span>
            <p><span>Cats</span> <input type=checkbox> <span>Dogs</span> <input type=checkbox> <small>optional</small>
            <p><button>Save</button></form><div><input aria-label=Filter></div></div>"#);
        page.refuses("ambiguous_target", &["form", "Dogs=true"]);
        page.ok(&["form", "Mail=true", "Fax=true", "Milk=true", "Repeat after=true", "Active=true", "Owner=Ada", "Small=true", "--submit", "Save"]);
        assert_eq!(page.site.visits("/done")[0].query, "mail=on&fax=on&milk=on&repeat=on&active=on&owner=Ada&size=s");
    }

    fn form_finds_the_editor_for_a_hidden_field_and_the_box_in_a_trees_item(page) {
        page.show(r#"<header><h2><label for=intro>Intro</label></h2></header><p>Keep it short.</p>
            <div><input type=hidden id=intro><div contenteditable oninput="intro.value = textContent"></div></div>
            <div role=tree><div role=treeitem id=pear aria-checked=false style="width:300px">
            <span role=checkbox aria-hidden=true onclick="pear.ariaChecked = true">☐</span> Pear</div></div>
            <table><tr><th>Owner<td><input><th>Watchers<td><input id=watchers></table>"#);
        let reply = page.ok(&["form", "Intro=Hello", "Pear=true", "Watchers=ada"]);
        assert_eq!(page.eval("[intro.value, pear.ariaChecked, watchers.value]"), json!(["Hello", "true", "ada"]));
        assert_has(&reply, &["textbox (after: Watchers)"]);
        assert_lacks(&page.view(), &["pressed"]);
    }

    fn a_widget_is_known_and_judged_by_the_select_that_it_hides(page) {
        let widget = |id: &str, multiple: &str, input: &str| format!(r#"<label for={id}-box>{id}</label><div style="height:130px"><select id={id} {multiple} hidden></select>
            <div><div style="border:1px solid;width:200px"><span></span><input id={id}-box style="border:0;background:none;width:60px" {input}></div>
            <ul role=listbox aria-multiselectable={} hidden style="position:absolute;margin:0"></ul></div></div>"#, !multiple.is_empty());
        page.show(&(widget("land", "", "autocomplete=new-password") + &widget("tags", "multiple", "") + r#"<script>
            for (const select of [land, tags]) {
              const [chips, box, list] = select.nextElementSibling.querySelectorAll('span, input, ul');
              box.onclick = box.oninput = () => {
                list.hidden = false;
                list.innerHTML = ['Nigeria', 'Niger', 'Chad'].filter((name) => name.includes(box.value)).map((name, at) => `<li role=option aria-selected=${at === 0}>${name}`).join('');
              };
              box.onblur = () => (list.hidden = true);
              box.onkeydown = ({ key }) => key === 'Escape' && (list.hidden = true);
              list.onmousedown = (event) => event.preventDefault();
              list.onclick = ({ target }) => {
                const old = [...select.options].find(({ text }) => text === target.textContent);
                if (old) old.remove(); else select.add(new Option(target.textContent, undefined, true, true));
                chips.innerHTML = [...select.selectedOptions].map(({ text }) => `<b>${text}</b>`).join(' ');
                box.value = '';
                list.hidden = true;
              };
            }</script>"#));
        assert_has(&page.ok(&["form", "land=Niger", "tags=Nigeria", "tags=Chad", "tags=Chad"]), &["selected \"Niger\"", "already selected \"Chad\""]);
        assert_eq!(page.eval("[land, tags].map((select) => [...select.selectedOptions].map(({ text }) => text).join())"), json!(["Niger", "Nigeria,Chad"]));
    }

    fn a_widget_may_hide_its_select_inside_and_name_its_value_as_its_list(page) {
        page.show(r#"<div id=colours role=combobox aria-label=Colours style="border:1px solid; width:200px; min-height:20px" onclick="list.hidden = event.target !== this">
              <select id=held multiple hidden></select><b id=chips></b>
              <ul id=list role=listbox aria-multiselectable=true hidden style=position:absolute onclick="held.add(new Option(chips.textContent = event.target.textContent, 1, true, true))">
                <li role=option aria-selected=true>red</li><li role=option>green</li></ul></div>
            <div style="margin-top:90px; height:30px"><span id=author role=combobox aria-controls=value onclick="people.hidden = false"><span id=value role=textbox aria-readonly=true>Ann</span></span></div>
            <ul id=people role=listbox hidden style=position:absolute onclick="hidden = true; document.getElementById('value').textContent = event.target.textContent"><li role=option>Ann</li><li role=option>Bob</li></ul>"#);
        page.ok(&["select", "#colours", "red"]);
        assert_eq!(page.eval("[...held.options].map(({ text }) => text)"), json!(["red"]));
        assert_eq!(page.data(&["select", "#author", "Bob"])["receipt"]["outcome"], "done");
    }

    fn a_switch_is_pressed_at_its_knob_and_a_slider_outlasts_its_own_numbers(page) {
        page.show(r#"<div id=live role=switch aria-checked=false>Live <span tabindex=0 onclick="live.ariaChecked = true">◯</span></div>
            <div><div class=origin><div id=low role=slider tabindex=0 aria-valuenow=1><p>1</p></div><b>1</b></div><div class=origin><div id=high role=slider tabindex=0 aria-valuenow=9><p>9</p></div><b id=beside>9</b></div></div>
            <script>high.onkeydown = ({ key }) => (beside.textContent = high.firstChild.textContent = high.ariaValueNow = Number(high.ariaValueNow) + (/Left|Down/.test(key) ? -3 : 3))</script>"#);
        page.ok(&["batch", "check #live", "fill #high 3"]);
        assert_eq!(page.eval("[live.ariaChecked, high.ariaValueNow]"), json!(["true", "3"]));
    }

    fn a_frame_that_is_only_drawn_is_no_field_and_may_be_an_outline(page) {
        page.show(r#"<style>#frame { position: relative; width: 200px; height: 30px; border: 1px solid } #frame:focus-within { border-color: transparent; outline: 2px solid blue }</style>
            <div><label>Fruit</label><div id=frame onclick="list.hidden = false"><input role=combobox readonly style="all:unset; position:absolute; inset:0"><span id=shown>None</span>
              <fieldset aria-hidden=true style="position:absolute; inset:0; border:0; pointer-events:none"><legend style=opacity:0>Fruit</legend></fieldset></div></div>
            <div id=list hidden style=position:absolute onmousedown="return false" onclick="hidden = true; shown.outerHTML = `<span id=shown>${event.target.textContent}</span>`"><p>Fig</p><p>Pear</p></div>
            <input type=checkbox id=some aria-checked=mixed onchange="ariaChecked = checked">"#);
        assert_eq!(page.ok(&["form", "Fruit=Pear"]).lines().filter(|line| !line.starts_with(['+', '-'])).count(), 1);
        assert_eq!(page.eval("shown.textContent"), "Pear");
        page.ok(&["uncheck", "#some"]);
        assert_eq!(page.eval("some.ariaChecked"), "false");
    }

    fn a_value_that_is_still_fading_in_is_read(page) {
        page.show("<style>@keyframes appear { from { opacity: 0 } to { opacity: 1 } }</style>
            <div id=town role=combobox aria-label=Town><small>Town</small> <span style='animation: appear 1s 60s both'>Lima</span></div>");
        assert_eq!(page.ok(&["get", "value", "#town"]), "Lima");
    }

    fn the_last_option_of_a_list_without_roles_is_found_and_its_list_is_no_message(page) {
        page.show(r#"<div><span>Colour</span> <span style="position:relative"><b id=face style="border:1px solid" onclick="list.hidden = false">none</b>
            <div id=list hidden style="position:absolute" onmousedown="face.textContent = textContent; setTimeout(() => (hidden = true), 60); innerHTML = '<div>Nothing is left</div>'"><div>red</div></div></span></div>"#);
        let reply = page.ok(&["select", "#face", "red"]);
        assert_eq!(page.eval("face.textContent"), "red");
        assert_lacks(&reply, &["for a moment"]);
    }

    fn radios_without_a_shared_name_are_a_group_and_a_number_off_its_scale_fails(page) {
        page.show("<fieldset><span>Size</span><div><label><input type=radio name=a> S</label><label><input type=radio name=b id=medium> M</label></div></fieldset>
            <input type=number aria-label=Count max=10><form novalidate><input type=number aria-label=Age min=0></form>");
        page.ok(&["form", "Size=M", "Count=10"]);
        assert_eq!(page.eval("medium.checked"), true);
        page.refuses("value_rejected", &["form", "Count=50"]);
        page.refuses("value_rejected", &["form", "Age=-1"]);
    }

    fn form_does_not_submit_once_a_field_has_undone_another(page) {
        page.show(r#"<form onsubmit="mark('sent'); return false"><input id=city aria-label=City>
            <select aria-label=Country onchange="city.value = ''"><option>Chad<option>Peru</select><button>Send</button></form>"#);
        assert_has(&page.refuses("value_rejected", &["form", "City=Lima", "Country=Peru", "--submit", "Send"]), &["changed textbox \"City\" again"]);
        page.show(r#"<div id=city role=combobox aria-label=City aria-controls=list onclick="list.hidden = false">-</div>
            <div id=list role=listbox hidden onclick="hidden = true; city.textContent = event.target.textContent"><div role=option>Lima</div></div>
            <select name=home[land] onchange="city.textContent = '-'"><option>Chad<option>Peru</select><button onclick="mark('next')">Next ></button>"#);
        assert_has(&page.refuses("value_rejected", &["form", "text=City=Lima", "home[land]=Peru", "--submit", "Next >"]), &["changed combobox \"City\" again"]);
        page.ok(&["form", "label=City=Lima", "--submit", "Next >"]);
        assert_eq!(page.site.marks("next"), [true]);
        assert!(page.site.marks("sent").is_empty());
    }
}
