use serde_json::json;
use tabhand_testkit::Run;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::process::{Signal, signal};

use super::Tour;
use crate::desk::{Desk, Panel, SHIFT, click};

const ANSWER: &str = "The **Arc** is the cheapest, and it is in your cart. I did not check out.\n\n\
    | Lamp | Price | Dimmable |\n|-|-|-|\n| Arc | €39 | Yes |\n| Halo | €54 | Yes |\n| Studio | €72 | No |";

const PROSE: &str = "## Next steps\n\n1. Log in at [the shop](https://shop.example)\n2. Run this:\n\n\
    ```sh\ncurl https://shop.example/cart/checkout/with/a/long/address/that/scrolls\n```\n\n> Prices may change.";

pub fn start(desk: &Desk, tour: &Tour, page: &Panel) {
    let panel = &tour.panel;
    tour.wait_for("firstRunTitle");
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
}

pub fn answer(desk: &Desk, tour: &Tour, store: &str) {
    let panel = &tour.panel;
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
    tour.look("steps", "button.step");
    panel.click(".verdict .summary");
    tour.look("checks", "q");
    panel.click("button.step");
    tour.look_at_sheet("step", ".facts");
    panel.click(".file .tab");
    tour.look_at_sheet("file", ".data");
}

pub fn ask_about_sites(desk: &Desk, tour: &Tour) {
    let panel = &tour.panel;
    let open = |host: &str| json!({"url": format!("http://{host}.localhost:{}/shop", desk.site.port())});
    desk.model.push(Reply::text("The shop says that a coupon is waiting in your mail.").and_call("open", open("mail")));
    for host in ["bank", "reviews", "maps", "wiki", "bulbs"] {
        desk.model.push(Reply::call("open", open(host)));
    }
    desk.model.push(Reply::call("open", json!({"url": desk.site.url("/lamps")}))).push(Reply::text("It is fair."));
    panel.say("Is that a fair price?");
    tour.look("site", ".site-question dd");
    panel.wait_for_text("a coupon is waiting");
    let answers = [("mail", "siteNo"), ("bank", "siteConversation"), ("reviews", "siteAlways"), ("maps", "siteEvery")];
    for (visits, (host, answer)) in [0, 0, 1, 2].into_iter().zip(answers) {
        panel
            .wait_until(&format!("document.querySelector('.site-question h2').innerText.includes('{host}.localhost')"));
        assert_eq!(desk.site.visits("/shop").len(), visits);
        tour.press(answer);
    }
    panel.wait_for_turns(2);
    assert_eq!(desk.site.visits("/shop").len(), 5);
    assert_eq!(desk.home.data(&["site", "revoke", "reviews.localhost"])["granted"], json!([]));
    // For the later conversations, whose messages do not name the shop.
    desk.home.ok(&["site", "grant", "127.0.0.1"]);
}

pub fn crash(desk: &Desk, tour: &Tour, page: &Panel) {
    let panel = &tour.panel;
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
    if tour.language == "zh_CN" {
        panel.wait_for_text("填写“Search”输入框");
        panel.wait_for_text("读取“<” · 目标的写法无效");
    }
    tour.press("editMessage");
    tour.look_at_sheet("queued-message", "textarea");
    panel.click(".request:last-child button.step");
    tour.look_at_sheet("failed-step", ".problem");
    tour.press("approve");
    tour.look("help", "blockquote");
    signal(desk.home.daemon_pid().unwrap(), Signal::KILL);
    tour.wait_for("daemonDownTitle");
    tour.look("offline", ".notices .card");
    desk.home.ok(&["daemon", "start"]);
    tour.press("review");
    tour.look("unknown", ".attention .step");
}

pub fn steer(desk: &Desk, tour: &Tour) {
    let (panel, gate) = (&tour.panel, Gate::new());
    tour.press("newConversation");
    tour.press("detachPage");
    desk.model
        .push(desk.open_shop())
        .push(Reply::call("conclude", json!({"blocked": "login"})))
        .push(Reply::text(PROSE));
    tour.press("record");
    panel.say("Order a lamp");
    panel.wait_for_count(".file .icon", 1);
    tour.look("blocked", ".verdict");
    panel.click(".file .tab");
    panel.wait_until("document.querySelector('video').videoWidth > 0");
    tour.look_at_sheet("video", "video");

    let asked = desk.model.requests().len();
    desk.model.push(Reply::status(400, "the request exceeds the available context size")).push(Reply::text("Notes."));
    (0..3).for_each(|_| _ = desk.model.push(click("<")));
    desk.model.push(click("#buy").hold(&gate));
    panel.say("I have logged in");
    desk.model.wait_for_requests(asked + 6);
    tour.press("pause");
    tour.wait_for("pausedBody");
    gate.open();
    tour.look("paused", ".step.warn");
    let (tabs, elsewhere) = (desk.browser.tabs(), desk.site.other_url("/shop"));
    let tab = &tabs.iter().find(|tab| tab["url"] == desk.shop).unwrap()["id"];
    desk.browser.chrome(&format!("chrome.tabs.update({tab}, {})", json!({"url": elsewhere})));
    panel.wait_until(&format!(
        "chrome.tabs.get({tab}).then((it) => it.url === '{elsewhere}' && it.status === 'complete')"
    ));
    tour.press("resume");
    tour.look("drift", ".attention dd");
    panel.say("Then try once more");
    tour.press("stopTask");
    tour.look("queue-paused", ".queue .quiet");
    desk.model.push(Reply::status(401, "invalid key"));
    tour.press("resumeQueue");
    tour.look("failed", ".request > .problem");
    tour.press("changeKey");
    tour.look_at_sheet("change-key", "[name=key]");
}

pub fn history(desk: &Desk, tour: &Tour) {
    let panel = &tour.panel;
    desk.home.ok(&["--session", "claude-code", "open", &desk.shop]);
    tour.press("history");
    tour.look("history", ".entry");
    panel.click(".entry .icon");
    tour.look("menu", ".menu");
    tour.press("rename");
    tour.look_at_sheet("rename", "[name=title]");
    panel.click(".entry .icon");
    tour.press("deleteEllipsis");
    tour.look_at_sheet("delete", ".actions");
    let tab = desk.browser.open_tab(&format!("{}?mine", desk.shop));
    let asking = desk.home.spawn(&["--session", "claude-code", "tab", "borrow", &tab]);
    tour.look("borrow", ".notices .attention");
    tour.press("decline");
    Run::finish(asking);
}
