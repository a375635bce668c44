//! `get`, `eval`, the logs and emulation.

use serde_json::json;

use crate::page::{assert_has, assert_lacks, button};

browser_tests! {
    fn get_text_is_markdown_and_get_table_is_a_grid(page) {
        page.show(r#"<title>Notes</title><h1>Notes</h1><p>See <a href="/a(1)">the guide</a>.</p><p>Second</p><ul><li>One</ul>
<pre>a

  b</pre><table id=sums><thead><tr><th>Name<th colspan=2>Sum</thead><tr><td rowspan=2><a href=/>Ada, A.</a><td>=1+1<td>-4<tr><td><input value=7><td>x<span hidden>UNSEEN</span><tr style=opacity:0><td>UNSEEN</table>"#);
        let link = page.site.url("/a%281%29");
        assert_has(&page.ok(&["get", "text"]), &[&format!("# Notes\nSee [the guide]({link}).\n\nSecond\n\n- One\n```\na\n\n  b\n```\n| Name | Sum |\n| --- | --- |\n")]);
        assert_eq!(page.home.run(&["get", "table"]).stdout, "Name,Sum,Sum\n\"Ada, A.\",'=1+1,-4\n\"Ada, A.\",7,x\n");
        assert_eq!(page.data(&["get", "table", "#sums", "--format", "json"])["value"]["rows"][0], json!(["Ada, A.", "=1+1", "-4"]));

        for (command, value) in [
            (&["text", "h1"][..], "Notes"), (&["title"], "Notes"), (&["url"], &page.site.url("/")), (&["count", "p"], "2"), (&["value", "input"], "7"),
            (&["attr", "p a", "href"], "/a(1)"), (&["html", "li"], "<li>One</li>"), (&["visible", "[hidden]"], "false"), (&["enabled", "input"], "true"),
        ] {
            assert_eq!(page.ok(&[&["get"], command].concat()), value);
        }
        assert_eq!(page.data(&["get", "box", "h1"])["value"]["x"], 8);
        page.eval("document.body.append(sums.cloneNode(true))");
        assert_has(&page.refuses("ambiguous_target", &["get", "table"]), &["2 tables", "4 rows"]);
    }

    fn eval_returns_values_and_fails_when_its_script_throws(page) {
        page.show("<script>var answer = 42</script><p id=p>Hi</p>");
        assert_eq!(page.eval("({ answer, set: new Set([1]) })"), json!({"answer": 42, "set": [1]}));
        assert_eq!(page.eval("const twice = await Promise.resolve(2); Promise.resolve(twice * answer)"), 84);
        let deep = "[".repeat(140) + &"]".repeat(140);
        assert_eq!(page.eval(&deep), deep);
        assert_eq!(page.eval("window"), "[object Window]");
        assert_has(&page.refuses("script_failed", &["eval", "p.missing.text"]), &["TypeError"]);
        assert_has(&page.refuses("script_failed", &["eval", "Promise.reject(new Error('later'))"]), &["later"]);
        assert_has(&page.refuses("script_failed", &["eval", "1 +"]), &["SyntaxError"]);
    }

    fn console_and_network_are_buffered_across_pages(page) {
        page.show("<script>console.log('sum', { a: 1 }, [2]); fetch('/missing'); null.x</script>");
        page.show("<script>console.warn('second page')</script>");
        assert_has(&page.ok(&["console"]), &["log: sum {a: 1} [2]\nerror: Uncaught TypeError", "warning: second page"]);
        assert_lacks(&page.ok(&["console", "--errors", "--clear"]), &["sum"]);
        assert_eq!(page.ok(&["console"]), "no messages");
        let listed = page.ok(&["network", "--filter", "missing"]);
        assert_eq!(listed.split_once(" (r").unwrap().0, format!("GET {} → 404", page.site.url("/missing")));
    }

    fn emulation_lasts_until_it_is_reset(page) {
        let facts = "[innerWidth, devicePixelRatio, /iPhone/.test(navigator.userAgent), matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, new Date(0).getHours()]";
        let html = format!("<meta name=viewport content='width=device-width'>{}", button("Go", ""));
        page.show(&html);
        let plain = page.eval(facts);
        page.ok(&["emulate", "iPhone 15", "--dark", "--locale", "de-DE", "--timezone", "Asia/Tokyo"]);
        page.show(&html);
        assert_eq!(page.eval(facts), json!([393, 3, true, true, "de-DE", 9]));
        page.assert_clicks("Go");
        assert_eq!(page.data(&["screenshot", "phone.png"])["image"]["width"], 393);
        page.refuses("invalid_params", &["emulate", "--timezone", "Mars/Olympus"]);
        assert_has(&page.home.error(&["emulate", "--timezone", "UTC+8"]).hint, &["Asia/Shanghai"]);
        page.ok(&["emulate", "--timezone", "GMT+8"]);
        assert_eq!(page.eval("new Date(0).getHours()"), 8);
        page.refuses("invalid_params", &["emulate", "toaster"]);
        page.ok(&["emulate", "--reset"]);
        page.show(&html);
        assert_eq!(page.eval(facts), plain);
        assert_has(&page.ok(&["window", "900", "600"]), &["900×600"]);
    }
}
