use serde_json::{Value, json};
use tabhand_testkit::{Home, Run, Site, Target, UserBrowser, fixtures, repository, wait_until};

use crate::desk::on_disk;

const FORM: &str = r#"<title>New order</title><style>nav ul {display: none} nav:hover ul {display: block}</style>
    <nav>More <ul><li><button id=fast type=button onclick="mark('fast')">Express</button></ul></nav>
    <form action="/orders/review">
    <p><label>Item <input id=item name=item required></label> <label>Password <input id=password type=password onchange="mark('password', value)"></label>
    <p><label>Size <select id=size name=size><option>Small<option>Medium<option>Large</select></label>
    <label id=gift><input type=checkbox name=gift> Gift</label>
    <p><wrap-box id=wrap style="display: inline-block"><template shadowrootmode=open><button type=button onclick="mark('wrapped')">Wrap</button></template></wrap-box>
    <p><button id=next>Next</button> <button id=forged type=button>Forged</button></form><p id=plain>Plain words</p>
    <iframe id=frame src="FRAME" style="border: 0"></iframe>"#;
const FRAME: &str = r#"<title>Note</title><body style="margin: 0">
    <input aria-label=Note style="width: 300px; height: 150px" oninput="mark('note', value)"><script>mark('framed')</script>"#;
const REVIEW: &str = r#"<title>Review</title><a id=terms href=/terms target=_blank>Terms</a>
    <table><tr><td>Sofa<td><button>Order</button><tr><td id=named><td><button id=order>Order</button></table><script>
    named.textContent = new URL(location).searchParams.get('item');
    order.onclick = () => { mark('ordered', location.search); location = `/orders/new/done${location.search}`; };
    </script>"#;
const TERMS: &str = r#"<title>Terms</title><button id=agree onclick="mark('agreed')">Agree</button>"#;
const DONE: &str = "<title>Done</title><body><script>document.body.append('Ordered: ' + new URL(location).searchParams.get('item'))</script>";
pub const IS_RECORDED: &str = "document.querySelector('tabhand-recording') !== null";

/// Real input, as the browser gets it from a mouse and a keyboard.
struct Hands<'a>(Target<'a>);

impl Hands<'_> {
    fn mouse(&self, id: &str, kinds: &[&str]) {
        self.0.send("Page.bringToFront", json!({}));
        let middle = format!(
            "requestAnimationFrame(() => requestAnimationFrame(() => {{ const box = {id}.getBoundingClientRect(); done([box.x + box.width / 2, box.y + box.height / 2]) }}))"
        );
        let at = self.0.eval(&format!("new Promise((done) => {middle})"));
        for kind in kinds {
            let button = if *kind == "mouseMoved" { "none" } else { "left" };
            self.0.send(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": at[0], "y": at[1], "button": button, "clickCount": 1}),
            );
        }
    }

    fn click(&self, id: &str) {
        self.mouse(id, &["mouseMoved", "mousePressed", "mouseReleased"]);
    }

    fn keys(&self, text: &str) {
        for character in text.chars() {
            let (key, code) = match character {
                '\r' => ("Enter".to_owned(), 13),
                '\t' => ("Tab".to_owned(), 9),
                '\u{8}' => ("Backspace".to_owned(), 8),
                other => (other.to_string(), 0),
            };
            let text = if matches!(code, 8 | 9) { String::new() } else { character.to_string() };
            for kind in ["keyDown", "keyUp"] {
                self.0.send(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}),
                );
            }
        }
    }
}

fn hands<'a>(browser: &'a UserBrowser, url_end: &str) -> Hands<'a> {
    let page = browser.devtools.find(url_end);
    page.wait_until(&format!("document.readyState === 'complete' && {IS_RECORDED}"));
    Hands(page)
}

fn lines(listing: &str) -> Vec<&str> {
    listing.lines().map_while(|line| Some(line.split_once(". ")?.1)).collect()
}

#[test]
fn what_a_person_does_across_frames_and_tabs_replays_with_other_values() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["daemon", "start"]);
    let browser = UserBrowser::start(&home);
    for (path, html) in [("/note", FRAME), ("/orders/review", REVIEW), ("/terms", TERMS), ("/orders/new/done", DONE)] {
        site.page(path, html);
    }
    let start = site.page("/form", &FORM.replace("FRAME", &site.other_url("/note")));
    browser.open_tab(&start);
    site.wait_for_mark("framed");
    home.ok(&["record", "start"]);
    assert_eq!(home.error(&["record", "start"]).code, "conflict");

    let page = hands(&browser, "/form");
    page.0.eval("forged.click(), forged.dispatchEvent(new PointerEvent('pointerdown', {bubbles: true}))");
    assert_eq!(page.0.eval("typeof tabhandReport"), "undefined");
    page.click("next");
    page.click("item");
    page.keys("Lanp\u{8}\u{8}mp\tmade-up-typed\tL");
    page.click("gift");
    page.click("wrap");
    page.mouse("document.querySelector('nav')", &["mouseMoved"]);
    page.click("fast");
    page.mouse("plain", &["mouseMoved"]);
    // The browser routes input to another process's frame only once it has drawn that.
    wait_until("the frame to take the focus", || {
        page.click("frame");
        page.0.eval("document.activeElement.id") == "frame"
    });
    page.keys("Ring twice");
    wait_until("the note", || site.mark("note") == "Ring twice");
    page.click("item");
    page.keys("\r");

    let page = hands(&browser, "gift=on");
    page.click("terms");
    hands(&browser, "/terms").click("agree");
    site.wait_for_mark("agreed");
    page.click("order");
    let page = hands(&browser, "/done?item=Lamp&size=Large&gift=on");
    page.0.wait_for_text("Ordered: Lamp");

    let file = home.path().join("steps.json");
    let listing = home.ok(&[
        "record",
        "stop",
        "--name",
        "order",
        "--output",
        file.to_str().unwrap(),
        "--rename",
        "127.0.0.1-password=shop",
    ]);
    assert_eq!(
        lines(&listing),
        [
            &format!("open {start}"),
            r#"fill textbox "Item" = "{{item}}""#,
            r#"fill textbox "Password" = "{{secret:shop}}""#,
            r#"select "{{size}}" in combobox "Size""#,
            r#"check checkbox "Gift""#,
            r#"click button "Wrap""#,
            r#"click button "Express""#,
            r#"fill textbox "Note" frame "Note" = "{{note}}""#,
            r#"click textbox "Item""#,
            "press Enter",
            r#"click link "Terms""#,
            "switch to tab 2",
            r#"click button "Agree""#,
            "switch to tab 1",
            r#"click button "Order" row "{{item}}""#,
            "expect that the URL has /orders/new/done",
            "expect that text={{item}} is visible",
        ]
    );
    assert!(!on_disk(&home.state(), "made-up-typed") && !on_disk(&home.state(), "up-type"));
    let read = |path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
    let (schema, mut trace) = (read(repository().join("schema/trace.json")), read(file));
    jsonschema::validate(&schema, &trace).unwrap();
    trace["steps"][1]["target"].take();
    assert!(!jsonschema::is_valid(&schema, &trace));

    // Nothing of the recorder stays, and the user keeps their tabs.
    assert_eq!(page.0.eval(IS_RECORDED), false);
    page.0.send("Page.navigate", json!({"url": site.url("/terms?again")}));
    page.0.wait_until("location.search === '?again' && document.readyState === 'complete'");
    assert_eq!(page.0.eval(IS_RECORDED), false);
    assert_eq!(browser.tabs().iter().filter(|tab| tab["title"] == "Terms" && tab["groupId"] == -1).count(), 2);

    home.run_with_stdin(&["secret", "set", "shop", "--site", "127.0.0.1"], "made-up-stored");
    let data = home.data(&[
        "skill",
        "replay",
        "order",
        "--arg",
        "item=Oak desk",
        "--arg",
        "size=Medium",
        "--arg",
        "note=Knock",
    ]);
    assert_eq!(data["verdict"], "checks_passed");
    assert_eq!(
        ["ordered", "password", "note"].map(|key| site.mark(key)),
        ["?item=Oak+desk&size=Medium&gift=on", "made-up-stored", "Knock"]
    );
    assert_eq!(["agreed", "wrapped", "fast"].map(|key| site.marks(key).len()), [2, 2, 2]);

    // The address bar, and a tab that the user opens themselves.
    home.ok(&["record", "start", &site.url("/terms?first")]);
    let page = hands(&browser, "?first");
    page.0.send("Page.navigate", json!({"url": site.url("/terms?typed")}));
    drop(hands(&browser, "?typed"));
    browser.open_tab(&site.url("/terms?own"));
    hands(&browser, "?own").click("agree");
    let listing = home.ok(&["record", "stop"]);
    let opened = |query| format!("open {}", site.url(&format!("/terms?{query}")));
    assert_eq!(
        lines(&listing),
        [opened("first"), opened("typed"), opened("own") + " in a new tab", r#"click button "Agree""#.to_owned()]
    );
}

#[test]
fn a_launched_session_is_recorded_with_its_dialogs_editors_and_closed_shadow_roots() {
    const PAGE: &str = r#"<my-box><template shadowrootmode=closed><button onclick="mark('named', prompt('Name?'))">Rename</button></template></my-box>
        <textarea aria-label=Diary oninput="mark('diary', value)">Monday.</textarea>
        <label>Reference <input></label> <label>Day <input type=date onchange="mark('day', value)"></label>
        <p id=from draggable=true>Card</p><p id=to ondragover="event.preventDefault()" ondrop="mark('dropped'); innerText += '!'">Tray</p>"#;
    let (home, site) = (Home::new(), Site::start());
    home.ok(&["open", &site.page("/page", PAGE)]);
    assert!(home.ok(&["record", "start"]).contains("only commands in its session are recorded"));
    for command in [
        &["click", "text=Rename"][..],
        &["dialog", "accept", "Ada"],
        &["type", "textarea", " Rain."],
        &["fill", "label=Reference", "4111 1111 1111 1111"],
        &["fill", "label=Day", "2027-03-09"],
        &["drag", "#from", "#to"],
    ] {
        home.ok(command);
    }
    assert!(home.ok(&["record", "status"]).contains("answer the dialog with \"Ada\""));
    home.ok(&["daemon", "stop"]);

    let listing = home.ok(&["skill", "from-recording", "--name", "diary", "--literal", "day", "--expect", "Tray!"]);
    assert_eq!(
        lines(&listing)[1..],
        [
            r#"click button "Rename""#,
            r#"answer the dialog with "{{answer}}""#,
            r#"add "{{diary}}" to textbox "Diary""#,
            r#"fill textbox "Reference" = "{{secret:127.0.0.1-reference}}""#,
            r#"fill date "Day" = "2027-03-09""#,
            r#"drag generic "Card" onto generic "Tray""#,
            r#"expect that the page shows "Tray!""#,
        ]
    );
    assert!(!on_disk(&home.state(), "4111") && home.data(&["record", "status"])["trace"].is_null());
    home.run_with_stdin(&["secret", "set", "127.0.0.1-reference", "--site", "127.0.0.1", "--any-field"], "made-up");
    home.ok(&["skill", "replay", "diary", "--arg", "answer=Bob", "--arg", "diary= Sun."]);
    assert_eq!(["named", "diary", "day"].map(|key| site.mark(key)), ["Bob", "Monday. Sun.", "2027-03-09"]);
}

#[test]
fn editors_custom_lists_menus_and_chat_boxes_are_recorded_as_they_are_used() {
    const PAGE: &str = r#"<body><script src=/widgets/react.js></script><script>const react = widget</script>
        <script src=/widgets/editors.js></script><h2>Story</h2><div id=prose></div><h2>Script</h2><div id=code></div>
        <p><textarea id=chat aria-label=Message onkeydown="if (event.key == 'Enter') { event.preventDefault(); mark('said', value); value = '' }"></textarea>
        <div id=tools style="width: 99px" onmouseenter="insertAdjacentHTML('beforeend', `<div role=menu><div role=menuitem id=print onclick=mark('printed')>Print</div></div>`)"><button id=more>Tools</button></div>
        
        <button id=save onclick="mark('saved', read.map((text) => text().trim()))">Save</button>
        <script>const read = [widget.proseMirror(prose, ''), widget.codeMirror6(code, '')];
        react.render(() => react.h(react.Select, {'aria-label': 'Fruit', id: 'fruit', onChange: ({value}) => mark('fruit', value),
            options: ['Apple', 'Pear', 'Plum'].map((label) => ({label, value: label}))}))</script>"#;
    let (home, site) = (Home::new(), Site::start());
    site.folder("/widgets/", fixtures::folder("dist"));
    home.ok(&["daemon", "start"]);
    let browser = UserBrowser::start(&home);
    home.ok(&["record", "start", &site.page("/widgets-page", PAGE)]);
    let page = hands(&browser, "/widgets-page");
    for (field, text) in [("prose", "One\rTwo"), ("code", "let a"), ("chat", "Hi there\r"), ("fruit", "Pear")] {
        page.click(field);
        page.keys(text);
        page.0.eval("new Promise((done) => setTimeout(done))");
    }
    page.click("document.querySelector('[role=option]')");
    page.mouse("more", &["mouseMoved"]);
    page.click("document.getElementById('print')");
    page.click("save");
    site.wait_for_mark("saved");
    home.ok(&["record", "stop", "--name", "widgets"]);
    let arguments = ["story=Three\nFour", "script=b()", "message=Bye", "fruit=Plum"].map(|pair| ["--arg", pair]);
    home.ok(&[&["skill", "replay", "widgets"], arguments.as_flattened()].concat());
    assert_eq!(
        ["saved", "said", "fruit"].map(|key| site.mark(key)),
        [json!(["Three\nFour", "b()"]), json!("Bye"), json!("Plum")]
    );
    assert_eq!(site.marks("printed").len(), 2);

    // Steps that only a conversation or a file has.
    let page = "<a download href='data:text/plain,Paid'>Bill</a><p style='height: 3000px'>Please log in";
    let steps = json!({"version": 1, "parameters": [{"name": "month", "default": "may"}], "steps": [
        {"type": "open", "url": site.page("/bills", &format!("{page}<script>onscroll = () => mark('scrolled', scrollY)</script>"))},
        {"type": "download", "target": {"role": "link", "name": "Bill"}, "path": home.path().join("{{month}}.txt")},
        {"type": "scroll", "direction": "down", "pixels": 300},
        {"type": "ask", "message": "Log in for {{month}}", "text": "Welcome"},
        {"type": "expect", "text": "Welcome"},
    ]});
    let file = home.path().join("bills.json");
    std::fs::write(&file, steps.to_string()).unwrap();
    home.ok(&["skill", "from-recording", file.to_str().unwrap(), "--name", "bills"]);
    let folder = home.path().to_str().unwrap();
    let replay = home.spawn(&["skill", "replay", "bills", "--arg", "month=june", "--folder", folder]);
    site.wait_for_visit("/bills");
    wait_until("the question", || home.ok(&["--json", "chat", "show", "last"]).contains("Log in for june"));
    browser.devtools.find("/bills").eval("document.body.append('Welcome')");
    let run = Run::finish(replay);
    assert!(run.code == 0 && run.stdout.contains("checks passed"), "{run}");
    assert_eq!(std::fs::read_to_string(home.path().join("june.txt")).unwrap(), "Paid");
    wait_until("the page to have scrolled", || site.mark("scrolled") == 300);
}

#[cfg(target_os = "linux")]
#[test]
fn a_recording_ends_after_an_hour_and_is_kept() {
    let desk = crate::desk::Desk::new();
    let jump = crate::faults::movable_clock(&desk, crate::faults::Timers::Follow);
    desk.ok(&["open", &desk.site.page("/terms", TERMS)]);
    desk.ok(&["record", "start"]);
    desk.ok(&["click", "#agree"]);
    jump("+50m");
    assert_eq!(desk.data(&["record", "status"])["session"], "default");
    jump("+61m");
    wait_until("the recording to end", || desk.data(&["record", "status"])["session"].is_null());
    let kept = desk.data(&["record", "status"]);
    assert_eq!(
        (&kept["notes"], &kept["trace"]["steps"][1]["type"]),
        (&json!([{"kind": "hour_passed"}]), &json!("click"))
    );
}
