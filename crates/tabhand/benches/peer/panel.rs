//! How much slower the panel is with a long conversation than with a short one.

use serde_json::json;
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Home, Site, Target, UserBrowser};

const ROUNDS: usize = 5;
const FIGURES: [&str; 5] =
    ["message and answer", "every step read", "median frame", "95th-percentile frame", "CPU a frame"];

const HELPERS: &str = "const frame = () => new Promise(requestAnimationFrame);
    const found = async (selector, words = '') => {
        for (;; await frame()) {
            const it = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(words));
            if (it) return it;
        }
    };";

const OPEN: &str = "(await found('[aria-label=History]')).click();
    const [entry, start] = [await found('.entry .tab', title), performance.now()];
    entry.click();
    const times = [];
    for (const part of ['.sent ~ .markdown', '.request[aria-busy=false]']) times.push((await found(part), performance.now() - start));
    (await found('.steps .summary')).click();
    await found('.long .step');
    return times;";

/// 120 frames of 40 px, up and down, so that both lists move as far.
const SCROLL: &str = "const [list, frames] = [await found('.long'), []];
    for (let last = await frame(), at = 0; at < 120; at++) {
        list.scrollTop += at % 40 < 20 ? 40 : -40;
        const now = await frame();
        frames.push(now - last);
        last = now;
    }
    frames.sort((a, b) => a - b);
    return [frames[60], frames[114]];";

pub fn print(site: &Site) {
    let home = Home::new();
    let model = Model::start();
    home.ok(&["chat", "settings", "--provider", "openai-compatible", "--base-url", model.url()]);
    home.ok(&["site", "grant", "127.0.0.1"]);
    let browser = UserBrowser::start(&home);
    let page = site.page("/shop", "<title>Shop</title>");
    let conversations = [("Fifty", 1, 50), ("Thousands", 4, 500)];
    for (title, replies, steps) in conversations {
        let list = || json!({"action": "list"});
        model.push(Reply::call("open", json!({"url": page})));
        for _ in 0..replies {
            model.push((1..steps).fold(Reply::call("tab", list()), |reply, _| reply.and_call("tab", list())));
        }
        model.push(Reply::text("Done."));
        home.ok(&["run", title, "--max-steps", "3000"]);
    }
    let panel = browser.drawn_panel();
    panel.send("Performance.enable", json!({"timeDomain": "threadTicks"}));
    let rounds: Vec<_> = (0..ROUNDS).map(|_| conversations.map(|(title, ..)| measure(&panel, title))).collect();
    for (figure, name) in FIGURES.iter().enumerate() {
        let [short, long] = [0, 1].map(|conversation| {
            let mut all: Vec<_> = rounds.iter().map(|round| round[conversation][figure]).collect();
            all.sort_by(f64::total_cmp);
            all[ROUNDS / 2]
        });
        println!("{name}: {short:.1} ms for 50 steps, {long:.1} ms for 2,000, ratio {:.2}", long / short);
    }
}

fn measure(panel: &Target, title: &str) -> Vec<f64> {
    let run = |script: &str| -> Vec<f64> {
        serde_json::from_value(panel.eval(&format!("(async (title) => {{ {HELPERS} {script} }})('{title}')"))).unwrap()
    };
    let cpu_seconds = || {
        let metrics = panel.send("Performance.getMetrics", json!({}));
        let task = metrics["metrics"].as_array().unwrap().iter().find(|metric| metric["name"] == "TaskDuration");
        task.unwrap()["value"].as_f64().unwrap()
    };
    let opening = run(OPEN);
    let before = cpu_seconds();
    [opening, run(SCROLL), vec![(cpu_seconds() - before) * 1000.0 / 120.0]].concat()
}
