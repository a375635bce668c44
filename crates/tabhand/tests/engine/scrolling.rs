//! `scroll` moves what a wheel would move, and says what that was.

use serde_json::json;

use crate::page::{assert_has, gap};

fn pane(id: &str, style: &str) -> String {
    format!("<div id={id} style='overflow:auto;{style}'>{}</div>", gap(3000))
}

browser_tests! {
    fn scrolling_moves_the_main_pane_and_shows_what_loads(page) {
        page.show(&format!(r#"<body style="margin:0;display:flex">{}<main id=pane style="height:100vh;flex:1;overflow:auto">{}<p id=end>End</p></main>
            <script>new IntersectionObserver(([seen]) => seen.isIntersecting && (end.textContent = 'Loaded more')).observe(end)</script>"#, pane("side", "width:200px;height:100vh"), gap(3000)));
        assert_has(&page.refuses("not_actionable", &["scroll", "up"]), &["already at the top of main #pane"]);
        assert_has(&page.ok(&["scroll", "down", "300"]), &["scrolled down 300 px in main #pane"]);
        assert_has(&page.ok(&["scroll", "bottom"]), &["to the bottom", "Loaded more"]);
        assert_has(&page.refuses("not_actionable", &["scroll", "down"]), &["already at the bottom", "pane #side @"]);
        assert_has(&page.ok(&["scroll", "down", "50", "#side"]), &["50 px in pane #side"]);

        page.site.page("/app", &gap(3000));
        page.show("<iframe src='{other}/app' style='width:90vw;height:90vh'></iframe>");
        assert_has(&page.ok(&["scroll", "down", "300"]), &["scrolled down 300 px in the frame"]);
    }

    fn a_list_wins_over_a_page_that_is_a_little_too_tall_and_a_dialog_over_any(page) {
        page.show(&format!("<body style='margin:0;height:calc(100vh + 20px)'>{}", pane("list", "height:60vh")));
        assert_has(&page.ok(&["scroll", "down", "200"]), &["200 px in pane #list"]);
        page.show(&format!("{}<div style='position:fixed;inset:0;display:grid;place-items:center'>{}</div>", gap(3000), pane("terms", "width:300px;height:200px")));
        page.ok(&["scroll", "down", "200"]);
        assert_eq!(page.eval("[scrollY, terms.scrollTop]"), json!([0, 200]));
        page.show(&format!("{}{}{}", gap(300), pane("code", "height:200px"), gap(3000)));
        assert_has(&page.ok(&["scroll", "down", "200"]), &["200 px in the page"]);
        page.show(&pane("corner", "width:100px;height:60px"));
        assert_has(&page.ok(&["scroll", "down", "200"]), &["200 px in pane #corner"]);
        page.show(&format!("<div id=chat style='display:flex;flex-direction:column-reverse;height:90vh;overflow:auto'><div>{}</div></div>", gap(3000)));
        assert_has(&page.ok(&["scroll", "up", "200"]), &["up 200 px in pane #chat"]);
    }

    fn what_only_listens_for_the_wheel_gets_a_real_one(page) {
        let feed = |effect: &str| format!("<body style='margin:0;overflow:hidden'><div id=post style='height:200vh'>Post 1</div>
            <script>addEventListener('wheel', ({{ isTrusted, deltaY }}) => isTrusted && deltaY > 0 && ({effect}))</script>");
        page.show(&feed("post.textContent = 'Post 2'"));
        assert_has(&page.refuses("not_actionable", &["scroll", "up"]), &["nothing there moves up"]);
        assert_has(&page.ok(&["scroll", "down"]), &["turned the wheel down", "+ Post 2"]);
        page.show(&feed("post.style.translate = `0 -${deltaY}px`"));
        assert_has(&page.ok(&["scroll", "down", "120"]), &["scrolled down 120 px"]);
        page.show(&format!("<div id=drawn style='height:200px;overflow:hidden' onwheel='scrollTop += event.deltaY; return false'>{}</div>{}", gap(900), gap(3000)));
        assert_has(&page.ok(&["scroll", "down", "120", "#drawn"]), &["120 px in pane #drawn"]);
    }
}
