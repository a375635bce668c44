//! Visits every screen. With `TABHAND_SCREENSHOTS` naming a folder, it also pictures each one in both themes.

use std::path::PathBuf;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::process::{Signal, signal};
use tabhand_testkit::{Home, repository};

use crate::desk::{Desk, Panel, SHIFT, click};

const VIOLATIONS: &str = "axe.run({resultTypes: ['violations']}).then(({violations}) => violations
    .filter(({impact}) => ['serious', 'critical'].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`)))";

/// Whatever sticks out of the window, unless it is inside a box that clips or scrolls it.
const OVERFLOWING: &str = "[...document.querySelectorAll('body *')]
    .filter((each) => each.getBoundingClientRect().right > innerWidth && !each.parentElement.closest('.scrollable, .clip'))
    .map((each) => each.outerHTML.slice(0, 80))";

const STORE: &str = r#"<title>Desk lamps · Northlight</title><meta charset="utf-8"><h1>Desk lamps</h1>
    <input aria-label="Search"><p>Arc €39 · Halo €54 · Studio €72</p>
    <button onclick="this.after(' 1 item in your cart')">Add Arc to cart</button>"#;

const ANSWER: &str = "The **Arc** is the cheapest, and it is in your cart. I did not check out.\n\n\
    | Lamp | Price | Dimmable |\n|-|-|-|\n| Arc | €39 | Yes |\n| Halo | €54 | Yes |\n| Studio | €72 | No |";

struct Tour<'a> {
    panel: Panel<'a>,
    language: &'static str,
}

impl Tour<'_> {
    fn string(&self, key: &str) -> String {
        self.panel.eval(&format!("chrome.i18n.getMessage('{key}')")).as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn press(&self, key: &str) {
        self.panel.press(&self.string(key));
    }

    /// Waits for `selector`, then checks the screen.
    #[track_caller]
    fn look(&self, name: &str, selector: &str) {
        let Self { panel, language } = self;
        panel.wait_until(&format!("document.querySelector({}) !== null", json!(selector)));
        panel.resize(320, 720);
        assert_eq!(panel.eval(OVERFLOWING), json!([]), "{name}");
        panel.resize(360, 720);
        // Words do not change contrast, so each language is audited in one theme.
        for (theme, audited) in [("light", "en"), ("dark", "zh_CN")] {
            let features = [("prefers-color-scheme", theme), ("prefers-reduced-motion", "reduce")];
            let features = features.map(|(name, value)| json!({"name": name, "value": value}));
            panel.send("Emulation.setEmulatedMedia", json!({"features": features}));
            if let Some(folder) = env::var_os("TABHAND_SCREENSHOTS").map(PathBuf::from) {
                let shot = panel.send(
                    "Page.captureScreenshot",
                    json!({"clip": {"x": 0, "y": 0, "width": 360, "height": 720, "scale": 2}}),
                );
                let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
                fs::write(folder.join(format!("{name}-{language}-{theme}.png")), png).unwrap();
            }
            if *language == audited {
                assert_eq!(panel.eval(VIOLATIONS), json!([]), "{name}, {theme}");
            }
        }
    }

    #[track_caller]
    fn look_at_sheet(&self, name: &str, selector: &str) {
        self.look(name, &format!("dialog {selector}"));
        self.panel.escape();
    }
}

#[test]
fn every_screen_in_english() {
    visit_every_screen("en", "Choose who does the work");
}

#[test]
fn every_screen_in_chinese() {
    visit_every_screen("zh_CN", "选择由谁来工作");
}

fn visit_the_skills(desk: &Desk, tour: &Tour) {
    let (panel, template) =
        (&tour.panel, "Find the cheapest {{item}} that ships to {{country}}, and put it in the cart.");
    let limits = ["--tools", "open,snapshot,click,fill", "--url-patterns", "*/*"];
    desk.home
        .ok(&[&["skill", "create", "best-price", template, "--description", "Compare offers"], &limits[..]].concat());
    desk.home.ok(&["skill", "disable", "auto_group_tabs"]);
    tour.press("newConversation");
    tour.look("skill-suggested", ".skill-suggestions");
    panel.write("/");
    tour.look("skill-menu", "[role=option]");
    panel.write("/best-price ");
    panel.enter(0);
    tour.look_at_sheet("skill-arguments", "input");
    tour.press("skills");
    tour.look("skills", ".skill-mark");
    tour.press("skillImport");
    tour.look_at_sheet("skill-import", "[name=git]");
    panel.press_part("/best-price");
    tour.look("skill", "dialog .facts");
    tour.press("skillEdit");
    tour.look("skill-editor", "[name=template]");
}

fn visit_the_recording(desk: &Desk, tour: &Tour, store: &str) {
    let panel = &tour.panel;
    desk.browser.open_tab(&format!("{store}?again"));
    tour.press("back");
    tour.press("skills");
    tour.press("recordButton");
    tour.look("record", ".actions .primary:enabled");
    tour.press("recordStart");
    let page = Panel(desk.browser.devtools.find("?again"));
    page.wait_for_count("tabhand-recording", 1);
    page.fill("input", "Arc");
    page.point_and_click("button", 0);
    tour.look("recording", ".trace li:nth-child(3)");
    tour.press("recordStop");
    tour.look("record-review", ".trace-value");
    panel.fill("[name=skill]", "add-lamp");
    tour.press("saveAsSkill");
    panel.press_part("/add-lamp");
    tour.look("skill-with-steps", "dialog .facts");
    tour.press("replay");
    tour.look("replay", "dialog [name=takeover]");
    desk.site.page("/lamps", &STORE.replace("Add Arc to cart", "Buy Arc"));
    desk.model.push(click("text=Buy Arc")).push(Reply::text("The button is named Buy Arc now."));
    panel.click("[name=takeover]");
    tour.press("replay");
    tour.look("repair", ".repair");
}

fn visit_every_screen(language: &'static str, greeting: &str) {
    let desk = Desk::bare(Home::new(), Model::start(), Some(language));
    let store = desk.site.page("/lamps", STORE);
    desk.browser.open_tab(&store);
    let tour = Tour { panel: desk.panel(), language };
    let panel = &tour.panel;
    panel.wait_for_text(greeting);
    panel.eval(&fs::read_to_string(repository().join("web/node_modules/axe-core/axe.min.js")).unwrap());
    panel.wait_until_gone(&tour.string("lookingForAgents"));
    tour.look("first-run", "[name=key]");
    desk.save_provider();
    tour.press("history");
    tour.press("back");
    tour.look("welcome", ".chip");
    panel.click(".model");
    tour.look_at_sheet("model", "[value=scripted]");
    tour.press("options");
    tour.look_at_sheet("options", "form");
    let page = Panel(desk.browser.devtools.find(&store));
    tour.press("pickElements");
    page.wait_for_count("tabhand-picker", 1);
    page.point_and_click("button", SHIFT);
    page.point_and_click("input", SHIFT);
    tour.look("picking", ".picked > :nth-child(2)");
    tour.press("helpDone");
    panel.click(".element");
    tour.look_at_sheet("element", "img");
    for left in [1, 0] {
        panel.click(".picked .icon");
        panel.wait_for_count(".element", left);
    }

    let requirements = json!([{"text": "The cheapest lamp is in the cart", "checks": ["c1"]}]);
    let script = [
        Reply::call("open", json!({"url": store})),
        Reply::call("save", json!({"name": "lamps.csv", "text": "lamp,price\nArc,39\nHalo,54\nStudio,72\n"})),
        click("text=Add Arc to cart"),
        Reply::call("expect", json!({"text": "1 item in your cart"})),
        Reply::call("conclude", json!({"requirements": requirements})),
        Reply::text(ANSWER),
    ];
    script.into_iter().for_each(|reply| _ = desk.model.push(reply));
    panel.say("Compare these lamps and put the cheapest in my cart");
    panel.wait_for_turns(1);
    tour.look("answer", ".file");
    panel.click(".steps .summary");
    panel.click(".verdict .summary");
    tour.look("unfolded", "q");
    panel.click("button.step");
    tour.look_at_sheet("step", ".verbatim");
    panel.click(".file .tab");
    tour.look_at_sheet("file", ".verbatim");

    panel.choose("#permission", "ask");
    panel.wait_until("permission.value === 'ask'");
    desk.model.push(Reply::call("get", json!({"what": "text", "target": "<"})).and_text("I will search for `bulbs`."));
    desk.model.push(Reply::call("fill", json!({"target": "input", "text": "E27 bulb"})));
    desk.model.push(Reply::call("ask_human", json!({"message": "Please sign in to Northlight."})));
    tour.press("pickElements");
    page.wait_for_count("tabhand-picker", 1);
    page.point_and_click("input", 0);
    panel.wait_for_count(".element", 1);
    panel.say("Now find a bulb for it");
    panel.say("And a spare one");
    panel.pick_files(&[desk.picture("socket.png")]);
    panel.write("It has this socket");
    tour.look("approval", ".attention .verbatim");
    if language == "zh_CN" {
        panel.wait_for_text("填写“Search”输入框");
        panel.wait_for_text("读取“<” · 目标的写法无效");
    }
    panel.click(".request:last-child button.step");
    tour.look_at_sheet("failed-step", ".problem");
    tour.press("approve");
    tour.look("help", "blockquote");
    signal(desk.home.daemon_pid().unwrap(), Signal::KILL);
    panel.wait_for_text(&tour.string("daemonDownTitle"));
    tour.look("offline", ".notices .card");
    desk.home.ok(&["daemon", "start"]);
    tour.press("review");
    tour.look("unknown", ".attention .step");

    desk.home.ok(&["--session", "claude-code", "open", &desk.shop]);
    tour.press("history");
    tour.look("history", ".entry");
    panel.click(".entry .icon");
    tour.look("menu", ".menu");
    tour.press("deleteEllipsis");
    tour.look_at_sheet("delete", ".actions");

    visit_the_skills(&desk, &tour);
    visit_the_recording(&desk, &tour, &store);

    tour.press("settings");
    for section in ["connection", "providers", "agents", "rights", "sites", "secrets", "storage", "notifications"] {
        tour.press(section);
        tour.look(section, ".body button");
        tour.press(section);
    }
    visit_the_schedules(&desk, &tour);
}

fn visit_the_schedules(desk: &Desk, tour: &Tour) {
    tour.press("schedules");
    tour.press("newSchedule");
    tour.look("new-schedule", "[name=at]");
    tour.press("helpCancel");
    desk.home.ok(&["schedule", "add", "--every", "6h", "--name", "Price of the Arc lamp", "Look up its price"]);
    let morning = ["schedule", "add", "--weekdays", "08:30", "--browser", "Office", "List yesterday's late orders"];
    desk.home.run(&["schedule", "run-now", desk.home.data(&morning)["id"].as_str().unwrap()]);
    tour.look("schedules", ".schedule .problem");
}
