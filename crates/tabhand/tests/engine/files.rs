//! Uploads, downloads, screenshots and PDFs.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use tabhand_testkit::{Answer, Latch};

use crate::page::{Page, assert_has, button, gap};

fn picture(page: &Page, name: &str, options: &[&str]) -> image::RgbImage {
    page.ok(&[&["screenshot"], options, &[name]].concat());
    image::open(page.home.path().join(name)).unwrap().into_rgb8()
}

browser_tests! {
    fn upload_takes_an_input_or_the_button_that_opens_the_chooser(page) {
        fs::write(page.home.path().join("nøte.txt"), "hello").unwrap();
        fs::write(page.home.path().join("b.csv"), "1,2").unwrap();
        page.show(r#"<script>const take = async ({ target }) => {
                const files = [...target.files]; target.value = '';
                const read = await Promise.all(files.map(async (file) => [file.name, file.type, await file.text()]));
                mark(target.multiple ? 'many' : 'one', read);
            }</script><input id=many type=file multiple onchange="take(event)"><button>Idle</button>
            <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: take }).click()">Attach</button>"#);
        page.ok(&["upload", "#many", "nøte.txt", "./b.csv"]);
        assert_eq!(page.site.wait_for_mark("many"), json!([["nøte.txt", "text/plain", "hello"], ["b.csv", "text/csv", "1,2"]]));
        assert_has(&page.ok(&["click", "text=Attach"]), &["it asks for a file"]);
        page.refuses("value_rejected", &["upload", "text=Attach", "b.csv", "nøte.txt"]);
        assert_has(&page.ok(&["upload", "text=Attach", "b.csv"]), &["attached \"b.csv\" (3 bytes)"]);
        assert_eq!(page.site.wait_for_mark("one"), json!([["b.csv", "text/csv", "1,2"]]));
        page.refuses("file_error", &["upload", "#many", "missing.txt"]);
        page.refuses("not_actionable", &["upload", "text=Idle", "b.csv"]);

        page.show(r#"<input type=file onchange="chips.insertAdjacentHTML('beforeend', `<li aria-describedby=why aria-invalid=${!value.endsWith('csv')}>${files[0].name}`)">
            <ul id=chips></ul><p id=why hidden>Only CSV files are allowed.</p>"#);
        assert_has(&page.refuses("value_rejected", &["upload", "input", "nøte.txt"]), &["Only CSV files"]);
        page.ok(&["upload", "input", "b.csv"]);

        page.show(r#"<input type=file accept=".csv, image/*" onchange="insertAdjacentHTML('afterend', '<p role=alert>Have a look')">"#);
        assert_has(&page.refuses("value_rejected", &["upload", "input", "nøte.txt"]), &["Have a look"]);
        page.ok(&["upload", "input", "b.csv"]);

        page.show(r#"<input id=tells type=file accept=.csv onchange="insertAdjacentHTML('afterend', `<p>${files[0].name} is no .csv`)"><input id=silent type=file accept=.csv>"#);
        assert_has(&page.refuses("value_rejected", &["upload", "#tells", "nøte.txt"]), &["is no .csv"]);
        let report = page.data(&["upload", "#silent", "nøte.txt"]);
        assert_eq!(report["receipt"]["outcome"], "arrived");
        assert_has(&report["notes"].to_string(), &["asks for .csv"]);

        page.site.route("/media", |_| Answer::text("Not that kind").status(422));
        page.show(r#"<input type=file onchange="fetch('/media', { method: 'POST', body: files[0] })">"#);
        assert_has(&page.refuses("value_rejected", &["upload", "input", "b.csv"]), &["the server did not take", "HTTP 422"]);
    }

    fn files_are_dropped_on_a_zone_that_has_no_input(page) {
        page.show(r#"<script>ondragover = ondrop = () => false</script><p id=wall>Wall</p>
            <div id=zone ondrop="const [file] = event.dataTransfer.files; file.text().then((text) => mark(file.name, text))">Drop here</div>"#);
        // The extension has to build a file of the second name in the page.
        for name in ["note.txt", "nøte.txt"] {
            fs::write(page.home.path().join(name), "hello").unwrap();
            assert_has(&page.ok(&["upload", "#zone", name]), &["dropped", "(5 bytes)"]);
            assert_eq!(page.site.wait_for_mark(name), "hello");
        }
        assert_has(&page.refuses("not_actionable", &["upload", "#wall", "note.txt"]), &["took no dropped files"]);
        assert_eq!(page.eval("location.protocol"), "http:");
    }

    fn a_folder_goes_to_an_input_that_asks_for_one(page) {
        let album = page.home.path().join("album");
        fs::create_dir_all(album.join("2027")).unwrap();
        page.show(r#"<input id=folder type=file webkitdirectory onchange="mark('got', [...files].map((file) => file.webkitRelativePath).sort())"><input id=file type=file>"#);
        assert_has(&page.refuses("file_error", &["upload", "#folder", "album"]), &["holds no file"]);
        fs::write(album.join("a.txt"), "1").unwrap();
        fs::write(album.join("2027/b.txt"), "22").unwrap();
        assert_has(&page.ok(&["upload", "#folder", "album"]), &["the folder \"album\" (2 files, 3 bytes)"]);
        assert_eq!(page.site.mark("got"), json!(["album/2027/b.txt", "album/a.txt"]));
        page.refuses("file_error", &["upload", "#file", "album"]);
        page.refuses("value_rejected", &["upload", "#folder", "album/a.txt"]);
        (0..998).for_each(|number| fs::write(album.join(number.to_string()), "").unwrap());
        page.refuses("limit_exceeded", &["upload", "#folder", "album"]);
    }

    fn a_download_is_saved_where_asked_or_else_reported(page) {
        let url = page.site.route("/report", |_| Answer::attachment("report.csv", "id\n1\n"));
        page.show(r#"<a href=/report>Export</a><button>Idle</button>
            <button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['made here'])), download: 'made.txt' }).click()">Make</button>"#);
        page.ok(&["download", "text=Export", "out/saved.csv"]);
        assert_eq!(fs::read_to_string(page.home.path().join("out/saved.csv")).unwrap(), "id\n1\n");
        for (command, content) in [(["click", "text=Make"], "made here"), (["click", "text=Export"], "id\n1\n"), (["open", &url], "id\n1\n")] {
            let data = page.data(&command);
            let path = data["downloads"][0]["path"].as_str().unwrap_or_else(|| panic!("{data}"));
            assert_eq!(fs::read_to_string(path).unwrap(), content);
        }
        page.refuses("download_failed", &["download", "text=Idle", "nothing.csv"]);
        assert!(!page.home.path().join("nothing.csv").exists());
    }

    fn a_pdf_that_the_browser_shows_is_told_of_and_saved_as_it_came(page) {
        // Over one piece in length.
        let pdf = format!("%PDF-1.4\n%{}\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>", "x".repeat(3 << 20));
        let served = pdf.clone();
        let url = page.site.route("/bill", move |_| {
            Answer::new("application/pdf", served.clone()).header("content-disposition", "inline; filename=\"May 7.pdf\"").header("content-security-policy", "default-src 'none'")
        });
        let never = Latch::default();
        page.site.route("/charge", move |_| Answer::text("").behind(&never));
        let is_saved = |path: &str| fs::read_to_string(page.home.path().join(path)).unwrap() == pdf;
        let html = r#"<a href=/bill>Here</a> <a href=/bill target=_blank>Beside</a> <form method=post action=/bill><button>Posted</button></form>
            <button onclick="fetch('/bill').then((got) => got.blob()).then((blob) => setTimeout(() => window.open(window.URL.createObjectURL(blob)), 1100))">Built</button>
            <button onclick="fetch('/charge'); document.body.append(Object.assign(document.createElement('iframe'), { src: '/bill' }))">Preview</button>"#;
        for (target, path, saved) in [("text=Here", "bills/", "bills/May 7.pdf"), ("text=Beside", "b.pdf", "b.pdf"), ("text=Built", "c.pdf", "c.pdf")] {
            page.show(html);
            page.ok(&["download", target, path]);
            assert!(is_saved(saved), "{target}");
        }
        page.ok(&["expect", "--download", "pdf"]);

        page.show(html);
        assert_has(&page.ok(&["click", "text=Preview"]), &[&format!("(a PDF at {url}, whose text is not read"), "still busy", "/charge"]);
        page.refuses("check_failed", &["expect", "--text", "bill"]);
        assert_has(&page.refuses("download_failed", &["download", "text=Posted", "d.pdf"]), &["a form's answer"]);
        assert_has(&page.ok(&["open", &url]), &["a PDF, whose text is not read"]);
        page.refuses("check_failed", &["expect", "--gone", "--text", "Overdue"]);
        page.refuses("timeout", &["--timeout", "2s", "wait", "--gone", "--text", "Overdue"]);
        page.ok(&["pdf", "e.pdf"]);
        assert!(is_saved("e.pdf"));
    }

    fn a_shown_file_whose_link_works_once_is_not_saved_as_something_else(page) {
        let spent = AtomicBool::new(false);
        page.site.route("/once", move |_| match spent.swap(true, Ordering::Relaxed) {
            false => Answer::text("the log").header("cache-control", "no-store"),
            true => Answer::new("application/json", r#"{"expired": true}"#),
        });
        page.show("<a href=/once>Log</a>");
        assert_has(&page.refuses("download_failed", &["download", "text=Log", "log.txt"]), &["was clicked", "something else now", "the log"]);
        assert!(!page.home.path().join("log.txt").exists());
    }

    fn screenshots_of_the_viewport_the_page_and_an_element(page) {
        page.site.page("/inner", "<body style='margin:0'><div id=blue style='margin:30px;width:80px;height:40px;background:#00f'></div>");
        page.show(&format!("<body style='margin:0;background:#f00'>{}{}<iframe src='{{other}}/inner' style='display:block;border:0'></iframe>", button("Top", "style='margin:50px'"), gap(2500)));
        let viewport = picture(page, "viewport.png", &[]);
        assert_eq!(json!([viewport.width(), viewport.height()]), page.eval("[innerWidth, innerHeight]"));
        assert_eq!(viewport.get_pixel(600, 300).0, [255, 0, 0]);

        let labelled = page.data(&["screenshot", "--labels", "labelled.png"]);
        assert_eq!(labelled["refs"].as_object().unwrap().values().collect::<Vec<_>>(), [&json!({"role": "button", "name": "Top"})]);
        assert_ne!(image::open(page.home.path().join("labelled.png")).unwrap().into_rgb8(), viewport);
        assert_eq!(picture(page, "again.png", &[]), viewport);

        assert!(picture(page, "full.jpg", &["--full"]).height() > 2600);
        let element = picture(page, "element.png", &["#blue"]);
        assert_eq!((element.dimensions(), element.get_pixel(2, 2).0, element.get_pixel(77, 37).0), ((80, 40), [0, 0, 255], [0, 0, 255]));

        page.ok(&["window", "3000", "1000"]);
        assert_has(&page.ok(&["screenshot", "wide.png"]), &["1568×", "scaled"]);
        page.ok(&["pdf", "page.pdf"]);
        assert!(fs::read(page.home.path().join("page.pdf")).unwrap().starts_with(b"%PDF"));

        page.ok(&["window", "300", "300"]);
        page.ok(&["eval", "document.body.style.height = '30000px'"]);
        assert_has(&page.ok(&["screenshot", "--full", "tall.jpg"]), &["×7900", "cut off"]);
    }

    fn a_screenshot_may_be_as_slim_as_a_line(page) {
        let shapes = [("heading", 1200, 20), ("rule", 1200, 1), ("column", 20, 3000), ("edge", 1, 7900)];
        let strips = shapes.map(|(id, width, height)| format!("<div id={id} style='width:{width}px;height:{height}px;background:#00f'></div>"));
        page.show(&format!("<body style='margin:0'>{}", strips.join(&gap(10))));
        for viewport in [["1280", "800"], ["100", "3000"]] {
            page.ok(&["window", viewport[0], viewport[1]]);
            for (id, width, height) in shapes {
                let strip = picture(page, "strip.png", &[&format!("#{id}")]);
                assert_eq!((strip.dimensions(), strip.get_pixel(width - 1, height - 1).0), ((width, height), [0, 0, 255]), "{id}");
            }
        }
    }

    fn a_shown_password_is_masked_in_pictures_too(page) {
        let framed = page.site.page("/framed", "<iframe src='{other}/login'></iframe>");
        for outer in ["/login", "/framed"] {
            let shown = |password| {
                let field = format!("<input id=pw type=password value={password}><button onclick=\"pw.type = 'text'\">Show</button>");
                page.site.page("/login", &field);
                page.ok(&["open", &framed.replace("/framed", outer)]);
                page.ok(&["click", "text=Show"]);
                picture(page, "field.png", &["#pw"])
            };
            let masked = shown("aaaaaaaa");
            assert!(masked == shown("WXYZ1234"), "the password shows in {outer}");
            assert!(masked != shown("aaaaaa"), "the field is not in the picture of {outer}");
        }
    }
}
