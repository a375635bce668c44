//! Double clicks and held keys, as real input.

use std::cell::Cell;
use std::thread::sleep;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::{Run, wait_for, wait_until};

use crate::desk::{Desk, Panel, click};

const GAPS_MS: [u64; 4] = [50, 150, 250, 400];

struct Hand<'a> {
    panel: Panel<'a>,
    slips: Cell<usize>,
}

impl<'a> Hand<'a> {
    fn on(panel: Panel<'a>) -> Self {
        panel.send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}),
        );
        Self { panel, slips: Cell::new(0) }
    }

    /// Moves over from a corner, to the last enabled button with this label.
    fn aim(&self, label: &str) -> Value {
        let find = format!(
            "[...document.querySelectorAll('button:enabled')].findLast((it) => [it.innerText, it.ariaLabel].includes({}))",
            json!(label)
        );
        let centre = "(it) => (it.scrollIntoView({block: 'nearest'}), it = it.getBoundingClientRect(), \
            {x: it.x + it.width / 2, y: it.y + it.height / 2})";
        let point = wait_for(label, || self.panel.try_eval(&format!("({centre})({find})")).ok());
        for place in [&json!({"x": 1, "y": 1}), &point] {
            self.panel
                .send("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": place["x"], "y": place["y"]}));
        }
        point
    }

    fn press_at(&self, point: &Value, count: u8, at: Duration) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": point["x"], "y": point["y"], "button": "left", "clickCount": count, "timestamp": at.as_secs_f64()});
            self.panel.send("Input.dispatchMouseEvent", event);
        }
    }

    /// The second click bears the time at which a hand would make it. It is held back until `changed`, the worst case.
    fn double_click(&self, label: &str, changed: impl FnOnce()) {
        let gap = Duration::from_millis(GAPS_MS[self.slips.replace(self.slips.get() + 1) % GAPS_MS.len()]);
        let point = self.aim(label);
        let first = now();
        self.press_at(&point, 1, first);
        sleep(gap);
        changed();
        self.press_at(&point, 2, first + gap);
    }

    /// The sheet neither closes nor acts.
    fn open_sheet(&self, label: &str, words: &str) {
        let is_open = format!("[...document.querySelectorAll('dialog')].at(-1).innerText.includes({})", json!(words));
        self.double_click(label, || self.panel.wait_until(&is_open));
        assert_eq!(self.panel.eval(&is_open), true, "{label}");
    }
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap()
}

#[test]
fn a_second_click_or_a_held_key_steers_nothing() {
    let desk = Desk::new();
    let hand = Hand::on(desk.panel());
    let panel = &hand.panel;
    let is_stopped = || desk.home.data(&["status"])["sessions"][0]["stopped"] == true;
    desk.home.ok(&["--session", "outsider", "open", &desk.shop]);
    for _ in GAPS_MS {
        hand.double_click("Stop", || panel.wait_for_text("until you allow it"));
        assert_eq!(desk.home.error(&["--session", "outsider", "click", "#buy"]).code, "stopped_by_user");
        // A click that is meant for it counts, with no move of the hand.
        let point = hand.aim("Allow");
        hand.press_at(&point, 1, now());
        wait_until("the session to go on", || !is_stopped());
    }
    panel.wait_until("(document.querySelector('.card .danger').focus(), true)");
    let enter = |is_held: bool, at: Duration| {
        let key = json!({"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r", "autoRepeat": is_held, "timestamp": at.as_secs_f64()});
        panel.send("Input.dispatchKeyEvent", key);
    };
    let later = now() + Duration::from_secs(1);
    enter(false, later);
    let pressed = now();
    panel.wait_for_text("until you allow it");
    enter(true, later + Duration::from_secs(60));
    enter(false, pressed);
    assert_eq!(desk.home.error(&["--session", "outsider", "click", "#buy"]).code, "stopped_by_user");
    panel.press("Allow");

    let tabs = ["one", "two"].map(|name| desk.browser.open_tab(&format!("{}?{name}", desk.shop)));
    let mut asking = Vec::new();
    for (name, tab) in ["first", "second"].into_iter().zip(&tabs) {
        asking.push(desk.home.spawn(&["--session", name, "tab", "borrow", tab]));
        panel.wait_for_text(&format!("“{name}” asks"));
    }
    panel.eval("document.querySelector('.notices > :last-child .primary').ariaLabel = 'The second'");
    panel.eval("document.querySelector('.notices > :first-child .primary').ariaLabel = 'The first'");
    hand.double_click("The first", || panel.wait_for_count(".notices .attention", 1));
    panel.press("Decline");
    assert_eq!(asking.into_iter().map(|run| Run::finish(run).code).collect::<Vec<_>>(), [0, 1]);

    let gate = Gate::new();
    desk.model.push(desk.open_shop().hold(&gate)).push(click("#buy")).push(Reply::text("Thinking").stall());
    panel.choose("#permission", "Ask first");
    panel.write("Buy");
    hand.double_click("Send", || panel.wait_for_count(".composer [aria-label=Stop]", 1));
    panel.press("Pause");
    gate.open();
    panel.wait_for_text("The next step waits for you.");
    hand.double_click("Resume", || panel.wait_for_text("Allow this step?"));
    hand.double_click("Approve", || panel.wait_for_text("Allow this step?\n\nClick button “Buy”"));
    panel.press("Decline");
    panel.wait_for_text("Thinking");
    assert_eq!((desk.site.marks("bought").len(), &desk.chat()["state"]), (0, &json!("running")));
    panel.say("Later");
    hand.open_sheet("Edit the message", "Save");
    panel.escape();
    hand.open_sheet("Remove from the queue", "Later");
    panel.escape();
    assert_eq!(desk.chat()["queue"][0]["text"], "Later");
}

#[test]
fn a_second_click_neither_repeats_nor_destroys_anything() {
    let desk = Desk::new();
    desk.save_greeting_skill();
    desk.home.ok(&["schedule", "add", "--every", "6h", "--name", "Hourly hello", "--replay", "/greet"]);
    for site in ["one.example", "two.example"] {
        desk.home.ok(&["site", "block", site]);
    }
    desk.home.run_with_stdin(&["secret", "set", "shop", "--site", "shop.example"], "made-up-password");
    let hand = Hand::on(desk.panel());
    let panel = &hand.panel;
    let runs = || desk.home.data(&["schedule", "list"])["schedules"][0]["runs"].take();

    panel.press("Scheduled prompts");
    hand.double_click("Run now", || panel.wait_for_text("Checks passed"));
    hand.open_sheet("Remove Hourly hello", "It will not run again.");
    panel.escape();
    panel.press("New");
    panel.wait_for_count("[name=skill]", 1);
    panel.fill("#task", "Say hello");
    hand.double_click("Save", || panel.wait_for_count(".schedule", 2));
    assert_eq!(
        (runs().as_array().unwrap().len(), panel.eval("document.querySelectorAll('dialog, form').length")),
        (1, json!(0))
    );

    panel.press("Skill library");
    panel.press_part("/greet");
    hand.open_sheet("Delete…", "These schedules use it, and will fail from now on: “Hourly hello”");
    panel.press("Cancel");
    hand.open_sheet("Replay", "Let an agent take over");
    hand.double_click("Replay", || panel.wait_for_text("Replayed"));
    assert_eq!(desk.site.marks("sent").len(), 3);

    hand.open_sheet("More", "Rename");
    hand.open_sheet("Delete…", "It cannot be undone.");
    panel.escape();
    hand.open_sheet("Conversation options", "Only on these sites");
    panel.escape();
    panel.press("Settings");
    for (section, name, words) in
        [("Providers and keys", "local", "Its key is deleted"), ("Secrets", "shop", "shop.example")]
    {
        panel.press(section);
        hand.open_sheet(&format!("Remove {name}"), words);
        panel.escape();
        assert_eq!(panel.texts(".item .lines > :first-child"), json!([name]));
        panel.press(section);
    }
    panel.press("Sites and grants");
    hand.open_sheet("Remove one.example", "able to open this site again");
    hand.double_click("Remove", || panel.wait_until_gone("one.example"));
    assert_eq!(desk.home.data(&["site", "list"])["blocked"].as_array().unwrap().len(), 1);
}
