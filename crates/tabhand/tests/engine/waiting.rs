//! An action waits for what it set off, and for nothing else.

use std::time::Duration;

use tabhand_testkit::{Answer, Latch};

use crate::page::{Page, assert_has, assert_lacks};

fn slow_routes(page: &Page) -> Latch {
    let never = Latch::default();
    let held = never.clone();
    page.site.route("/slow", |_| Answer::text("answer").after(Duration::from_millis(200)));
    page.site.route("/never", move |_| Answer::text("").behind(&held));
    never
}

fn click_that_runs(page: &Page, setup: &str, script: &str) -> String {
    page.show(&format!("<button id=go>Go</button><p id=out style='transition:opacity .4s'></p>
        <script>const done = () => (out.textContent = 'Result'); {setup}; go.onclick = async () => {{ {script} }}</script>"));
    page.ok(&["click", "#go"])
}

browser_tests! {
    fn the_reply_has_the_result_of_requests_timers_and_transitions(page) {
        let _never = slow_routes(page);
        for script in [
            "done()",
            "await (await fetch('/slow')).text(); await fetch('/slow'); await (await fetch('/slow?3')).text(); done()",
            "setTimeout(() => fetch('/slow').then(() => setTimeout(done, 200)), 300)",
            "const xhr = new XMLHttpRequest(); xhr.open('GET', '/slow'); xhr.onload = done; xhr.send()",
            "out.ontransitionend = () => (out.style.cssText = '', done()); out.style.opacity = 0.5",
            "requestIdleCallback(() => fetch('/slow').then(done))",
            "requestAnimationFrame(() => requestAnimationFrame(done))",
            "const { port1, port2 } = new MessageChannel(); port1.onmessage = done; port2.postMessage(0)",
        ] {
            assert_eq!(click_that_runs(page, "", script), "clicked button \"Go\"\n+ Result", "{script}");
        }
    }

    fn what_was_running_already_is_not_waited_for(page) {
        let _never = slow_routes(page);
        for setup in [
            "setInterval(() => fetch('/never'), 1500); setInterval(() => fetch('/slow?' + Date.now()), 150)",
            "(async function poll() { await (await fetch('/slow')).text(); setTimeout(poll, 20) })()",
            "(function draw() { requestAnimationFrame(draw) })(); (function tick() { setTimeout(tick, 40) })()",
            "go.animate({ opacity: [1, 0.9] }, { duration: 300, iterations: Infinity }); new EventSource('/never')",
        ] {
            assert_eq!(click_that_runs(page, setup, "done()"), "clicked button \"Go\"\n+ Result", "{setup}");
        }
    }

    fn what_a_standing_loop_draws_in_its_next_round_is_in_the_reply(page) {
        page.show("<button id=go onclick='wanted++'>Go</button><p id=drawn>0</p><script>wanted = rounds = 0;
            (function draw() { if (drawn.textContent != wanted) drawn.textContent = wanted; if (++rounds === 5) mark('running'); setTimeout(draw, 250) })()</script>");
        page.site.wait_for_mark("running");
        for count in 1..=3 {
            assert_has(&page.ok(&["click", "#go"]), &[&format!("+ {count}")]);
        }
    }

    fn the_reply_says_what_is_still_busy_failed_or_came_and_went(page) {
        let _never = slow_routes(page);
        assert_has(&click_that_runs(page, "", "fetch('/never')"), &["still busy: waiting for http://127.0.0.1", "/never"]);
        assert_has(&click_that_runs(page, "", "fetch('/missing', { method: 'POST' })"), &["a request failed: POST", "HTTP 404"]);
        assert_has(&click_that_runs(page, "out.role = 'status'", "done(); setTimeout(() => out.remove(), 300)"), &["shown for a moment: Result"]);
        assert_eq!(click_that_runs(page, "", ""), "clicked button \"Go\"\nnothing changed on the page");

        assert_has(&click_that_runs(page, "", "setTimeout(done, 3500)"), &["still busy: it set a timer"]);
        assert_has(&page.ok(&["wait", "--text", "Result"]), &["is there"]);
        page.ok(&["wait", "#out"]);
        page.ok(&["wait", ".spinner", "--gone"]);
        assert_has(&page.refuses("timeout", &["--timeout", "6s", "wait", "--url", "/elsewhere"]), &["still not there"]);
    }

    fn a_dialog_returns_at_once_and_blocks_the_rest_until_answered(page) {
        let reply = click_that_runs(page, "", "out.textContent = prompt('Name?', 'nobody') + ' ' + confirm('Sure?')");
        assert_has(&reply, &["prompt dialog \"Name?\""]);
        page.refuses("dialog_open", &["snapshot"]);
        assert_has(&page.ok(&["dialog", "accept", "Ada"]), &["confirm dialog \"Sure?\""]);
        assert_eq!(page.ok(&["dialog", "dismiss"]), "dismissed the confirm \"Sure?\"\n+ Ada false");
        page.refuses("no_dialog", &["dialog", "accept"]);
    }

    fn a_stuck_page_fails_with_that_cause_and_harms_nothing_else(page) {
        let other = page.site.page("/other", "<p>Fine</p>").replace("127.0.0.1", "localhost");
        page.ok(&["--session", "other", "open", &other]);
        page.show("<button onclick='for (;;);'>Spin</button>");
        let failure = page.home.error(&["--timeout", "6000ms", "click", "text=Spin"]);
        assert_eq!((failure.exit, failure.code.as_str()), (4, "page_unresponsive"), "{}", failure.message);
        assert_has(&failure.message, &["outcome is unknown", "stuck in a loop"]);
        assert_has(&page.ok(&["--session", "other", "snapshot"]), &["Fine"]);
        let reopened = page.show("<p>Back again</p>");
        assert_has(&reopened, &["Back again"]);
        assert_lacks(&reopened, &["Spin"]);
    }

    fn a_box_that_a_script_unfolds_as_the_page_loads_is_waited_for(page) {
        let opened = page.show("<div id=card style='overflow: hidden; height: 0'><p style=margin-top:400px>Last field</div><script>
            let height = 0; const step = () => (height += 20) < 400 ? (card.style.height = `${height}px`, requestAnimationFrame(step)) : card.style = '';
            step()</script>");
        assert_has(&opened, &["Last field"]);
    }
}
