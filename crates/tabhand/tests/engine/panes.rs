//! Full screenshots of pages whose content scrolls in a pane.

use serde_json::Value;

use crate::page::{Page, assert_has, gap};

const BLUE: [u8; 3] = [0, 0, 255];
const GREEN: [u8; 3] = [0, 255, 0];
const STATE: &str = "[document.documentElement.outerHTML, window.pane?.scrollTop, frames[0]?.scrollY]";

/// Starts blue and ends green.
fn content() -> String {
    format!(
        "<div style='height:50px;background:#00f'></div>{}<div style='height:50px;background:#0f0'></div>",
        gap(1200)
    )
}

/// Checks that both ends of the content are in the picture, and that the page is afterwards as it was.
#[track_caller]
fn assert_whole(page: &Page, html: &str, options: &[&str]) -> image::RgbImage {
    page.show(&format!("<style>body {{ margin: 0 }}</style>{html}"));
    page.eval("window.pane?.scrollTo(0, 300); frames[0]?.scrollTo(0, 200)");
    let before: Value = page.eval(STATE);
    let data = page.data(&[&["screenshot"], options, &["whole.png"]].concat());
    let picture = image::open(page.home.path().join("whole.png")).unwrap().into_rgb8();
    for colour in [BLUE, GREEN] {
        let rows = (0..picture.height()).filter(|y| picture.get_pixel(picture.width() / 2, *y).0 == colour).count();
        assert!((49..=51).contains(&rows), "{rows} rows of {colour:?} in {html}");
    }
    assert_eq!(data["image"]["partial_panes"], 0, "{html}");
    assert_eq!(page.eval(STATE), before);
    picture
}

browser_tests! {
    fn a_full_screenshot_takes_the_whole_pane_and_leaves_the_page_as_it_was(page) {
        let content = content();
        let shell = format!("<div style='position:fixed;inset:0;display:flex;flex-direction:column;overflow:hidden'><h1>Top</h1>
            <main id=pane style='flex:1;overflow:auto;transition:all 9s'>{content}</main></div><div style='position:fixed;inset:auto 0 0;height:9px;background:#f00'></div>");
        let picture = assert_whole(page, &shell.replace("</main>", "<p>End</main>"), &["--full"]);
        assert_eq!(picture.get_pixel(5, picture.height() - 2).0, [255, 0, 0]);

        assert_whole(page, &format!("<dialog id=pane style=width:900px>{content}</dialog><script>pane.showModal()</script>"), &["--full"]);
        page.site.page("/inner", &content);
        assert_whole(page, "<iframe src=/inner style='display:block;border:0;width:100%;height:100vh'></iframe>", &["--full"]);
    }

    fn an_element_is_not_cut_off_by_its_pane(page) {
        let html = format!("<div id=pane style='height:200px;overflow:auto'><div id=report>{}</div></div>", content());
        assert_eq!(assert_whole(page, &html, &["#report"]).height(), 1300);
        assert_has(&page.ok(&["screenshot", "#pane", "part.png"]), &["×200", "1 pane that shows only part"]);
        assert_has(&page.ok(&["screenshot", "#pane", "--full", "all.png"]), &["×1300"]);
    }

    fn a_picture_that_cannot_be_whole_says_so(page) {
        page.show("<body style=margin:0><div style='height:90vh;overflow:auto'><div style=height:2000px><p>The only row that is drawn</div></div>
            <pre style='width:50px;overflow:auto'>A line that scrolls sideways</pre>");
        assert_has(&page.ok(&["screenshot", "--full", "part.jpg"]), &["2 panes that show only part"]);
    }
}
