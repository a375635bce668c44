//! What is behind a page: its requests, cookies and storage, the session's clipboard, and the page's own tools.

use std::fs;

use serde_json::{Value, json};
use tabhand_testkit::Answer;

use crate::page::{Page, assert_has, assert_lacks};

const TOKEN: &str = "made-up-token-0123";

fn id_of(page: &Page, part: &str) -> String {
    page.data(&["network", "--filter", part])["requests"][0]["id"].as_str().unwrap().to_owned()
}

/// A page whose button shows what a request to `address` answered.
fn fetching(address: &str, options: &str) -> String {
    format!(
        "<button onclick=\"fetch('{address}', {options}).then(r => r.text(), e => 'no answer').then(t => out.textContent = t)\">Go</button><p id=out>"
    )
}

fn store_secret(page: &Page, name: &str, value: &str) {
    let site = format!("127.0.0.1:{}", page.site.port());
    assert_eq!(page.home.run_with_stdin(&["secret", "set", name, "--site", &site], value).code, 0);
}

browser_tests! {
    fn a_request_shows_its_headers_and_bodies_with_credentials_masked(page) {
        page.site.route("/api", |_| {
            Answer::new("application/json", json!({"access_token": TOKEN, "total": 42}).to_string())
                .header("set-cookie", "sid=made-up-cookie; Path=/api; HttpOnly")
        });
        page.site.route("/hop", |_| Answer::redirect("/api").status(307).header("x-hop", "first"));
        let options = "{method: 'POST', headers: {Authorization: 'Bearer made-up-bearer'}, body: 'q=lamp&password=hunter2'}";
        page.show(&fetching("/hop?token=made-up-key", options));
        page.ok(&["click", "text=Go"]);

        let shown = page.ok(&["network", "request", &id_of(page, "/api")]);
        assert_has(&shown, &["POST", "→ 200", "Bearer ••••", "q=lamp&password=••••", r#""total":42"#, "sid=••••; Path"]);
        assert_lacks(&shown, &[TOKEN, "made-up-", "hunter2", "x-hop"]);
        assert_has(&page.ok(&["network"]), &["/hop?token=•••• → 307"]);
        assert_eq!(page.data(&["network", "--filter", "token=made"])["requests"], json!([]));
        let hop = page.ok(&["network", "request", &id_of(page, "/hop")]);
        assert_has(&hop, &["→ 307", "x-hop: first"]);
        assert_lacks(&hop, &["total", "sid="]);
        let posts = page.data(&["network", "requests", "--method", "post", "--status", "3xx", "--type", "fetch"]);
        assert_eq!(posts["requests"].as_array().unwrap().len(), 1);
        page.refuses("not_found", &["network", "request", "r999"]);
    }

    fn a_har_file_holds_the_bodies_of_pages_that_were_left(page) {
        page.site.route("/api", |_| Answer::new("application/json", json!({"token": TOKEN, "total": 42}).to_string()));
        page.ok(&["network", "har", "start"]);
        page.show(&fetching("/api?page=2", "{}"));
        page.ok(&["click", "text=Go"]);
        page.ok(&["open", &page.site.other_url("/")]);
        fs::write(page.home.path().join("taken"), "").unwrap();
        page.refuses("file_error", &["network", "har", "stop", "taken/a.har"]);
        page.ok(&["network", "har", "stop", "a.har"]);
        let har: Value = serde_json::from_slice(&fs::read(page.home.path().join("a.har")).unwrap()).unwrap();
        let entries = har["log"]["entries"].as_array().unwrap();
        let entry = entries.iter().find(|it| it["request"]["url"] == page.site.url("/api?page=2")).unwrap();
        assert_eq!(entry["response"]["content"]["text"], r#"{"token":"••••","total":42}"#);
        assert_eq!(entry["request"]["queryString"], json!([{"name": "page", "value": "2"}]));
        assert!(entry["startedDateTime"].as_str().unwrap().ends_with('Z') && entry["time"].as_f64().unwrap() > 0.0);
        page.refuses("conflict", &["network", "har", "stop", "a.har"]);
    }

    fn a_mock_answers_in_place_of_the_server_and_every_reply_says_so(page) {
        page.site.route("/api", |_| Answer::text("from the server").header("access-control-allow-origin", "*"));
        page.ok(&["network", "route", "*/api", "--body", r#"{"mocked": true}"#]);
        let options = "{method: 'PUT', headers: {'X-Kind': 'a'}}";
        page.show(&(fetching("{other}/api", options) + "<img src=/picture.png>"));
        assert_has(&page.ok(&["click", "text=Go"]), &[r#"{"mocked": true}"#, "answered by a mock, not by the server: PUT"]);
        assert_has(&page.ok(&["expect", "--text", "mocked"]), &["with mocked answers"]);
        assert_eq!(page.site.visits("/picture.png").len(), 1);
        assert_has(&page.ok(&["network"]), &["/api → 200, mocked"]);

        page.show(&fetching("/api", "{method: 'POST'}"));
        page.ok(&["network", "route", "/api", "--abort"]);
        assert_has(&page.ok(&["click", "text=Go"]), &["no answer"]);
        assert!(page.site.visits("/api").is_empty());
        page.refuses("not_found", &["network", "unroute", "/other"]);
        assert_eq!(page.ok(&["network", "unroute"]), "removed 2 routes");
        assert_has(&page.ok(&["click", "text=Go"]), &["from the server"]);
    }

    fn extra_headers_reach_their_site_and_follow_no_redirect_from_it(page) {
        store_secret(page, "api", TOKEN);
        let away = page.site.other_url("/away");
        page.site.page("/away", "<p>Away");
        let hop = page.site.route("/hop", move |_| Answer::redirect(&away));
        let headers = r#"{"X-Key": "key {{secret:api}}"}"#;
        page.refuses("forbidden", &["set", "headers", headers, "--site", "localhost"]);
        page.ok(&["set", "headers", headers, "--site", "127.0.0.1"]);
        page.show("<img src=/own.png><img src={other}/other.png>");
        page.ok(&["open", &hop]);
        page.ok(&["read", &page.site.route("/notes.txt", |_| Answer::text("Notes"))]);
        let key = |path: &str| page.site.wait_for_visit(path).headers.get("x-key").cloned();
        let sent = Some(format!("key {TOKEN}"));
        assert_eq!(["/own.png", "/hop", "/notes.txt"].map(key), [(); 3].map(|()| sent.clone()));
        assert_eq!(["/other.png", "/away"].map(key), [None, None]);

        page.refuses("invalid_params", &["set", "headers", r#"{"Host": "a"}"#]);
        page.ok(&["set", "headers", "{}", "--site", "127.0.0.1"]);
        page.ok(&["open", &hop]);
        assert_eq!(key("/hop"), None);
    }

    fn a_stored_secret_answers_the_sign_in_of_its_own_site_once(page) {
        // ada:made-up-password
        let expected = "Basic YWRhOm1hZGUtdXAtcGFzc3dvcmQ=";
        let gate = page.site.route("/gate", move |visit| match visit.headers.get("authorization") {
            Some(given) if given == expected => Answer::html("<p>Welcome"),
            _ => Answer::html("<p>Refused").status(401).header("www-authenticate", "Basic realm=staff"),
        });
        page.refuses("invalid_params", &["set", "credentials", "ada", "typed-out"]);
        store_secret(page, "staff", "made-up-password");
        page.ok(&["set", "credentials", "bob", "{{secret:staff}}"]);
        assert_has(&page.ok(&["open", &gate]), &["HTTP 401", "Refused"]);
        assert_eq!(page.site.visits("/gate").len(), 2);

        page.ok(&["set", "credentials", "ada", "{{secret:staff}}"]);
        assert_has(&page.ok(&["open", &page.site.other_url("/gate")]), &["Refused"]);
        assert!(!page.site.wait_for_visit("/gate").headers.contains_key("authorization"));
        assert_has(&page.ok(&["open", &gate]), &["Welcome"]);

        // The browser would go on with the sign-in that worked.
        let before = page.site.visits("/gate").len();
        page.ok(&["set", "credentials", "bob", "{{secret:staff}}"]);
        assert_has(&page.ok(&["open", &gate]), &["Refused"]);
        assert_eq!(page.site.visits("/gate").len(), before + 1);
    }

    fn cookies_and_storage_are_listed_and_set(page) {
        page.show("<script>localStorage.profile = '{\"name\":\"Ada\",\"refreshToken\":\"r1\"}'</script>");
        page.ok(&["cookies", "set", "theme", "dark", "--expires", "4102444800", "--path", "/"]);
        page.ok(&["cookies", "set", "login", "made-up-login", "--http-only", "--same-site", "Strict"]);
        assert_has(&page.ok(&["cookies"]), &["login=•••• · 127.0.0.1/ · HttpOnly · SameSite=Strict", "theme=dark"]);
        page.refuses("value_rejected", &["cookies", "set", "a;b", "c"]);
        page.ok(&["reload"]);
        assert_has(&page.site.wait_for_visit("/").headers["cookie"], &["made-up-login", "theme=dark"]);

        page.ok(&["storage", "session", "set", "step", "-2"]);
        assert_eq!(page.eval("sessionStorage.step"), "-2");
        assert_eq!(page.ok(&["storage", "local"]), r#"profile={"name":"Ada","refreshToken":"••••"}"#);
        page.refuses("not_found", &["storage", "local", "get", "step"]);

        if page.is_the_users() {
            for command in ["cookies clear", "storage local clear", "cookies --reveal", "state save login.json"] {
                page.refuses("forbidden", &command.split(' ').collect::<Vec<_>>());
            }
            page.refuses("forbidden", &["cookies", "--url", &page.site.other_url("/")]);
            page.refuses("forbidden", &["cookies", "set", "theme", "", "--expires", "1"]);
            page.refuses("forbidden", &["set", "permission", "notifications"]);
            page.refuses("forbidden", &["set", "trust", "localhost"]);
            return;
        }
        assert_has(&page.ok(&["cookies", "get", "--reveal"]), &["made-up-login"]);
        assert_eq!(page.ok(&["cookies", "clear", "--name", "theme"]), "deleted 1 cookie");
        assert_eq!(page.ok(&["cookies", "clear"]), "deleted 1 cookie");
        page.ok(&["storage", "local", "clear"]);
        assert_eq!(page.eval("[document.cookie, localStorage.length, sessionStorage.length]"), json!(["", 0, 1]));
    }

    fn formatted_text_is_pasted_with_nothing_that_runs_or_loads(page) {
        page.show(
            "<script src=/npm/quill/dist/quill.js></script><div id=rich></div><div id=bare contenteditable>&nbsp;</div>
             <textarea id=plain></textarea><script>quill = new Quill(rich)</script>",
        );
        let html = "<b>Due</b> on Friday<ul><li>Ada</li><li>Bob</li></ul>";
        page.ok(&["clipboard", "write", "--html", html]);
        assert_eq!(page.data(&["clipboard", "read"])["html"], html);
        for target in ["#plain", "#rich .ql-editor"] {
            page.ok(&["click", target]);
            page.ok(&["clipboard", "paste"]);
        }
        assert_eq!(page.eval("plain.value"), "Due on Friday\nAda\nBob");
        assert_eq!(page.eval("quill.getContents().ops[0]"), json!({"attributes": {"bold": true}, "insert": "Due"}));

        page.ok(&["clipboard", "write", "--html", "<i>Soon</i><img src=/seen.png onerror=\"mark('ran')\">"]);
        page.ok(&["click", "#bare"]);
        page.ok(&["clipboard", "paste"]);
        assert_eq!(page.eval("[bare.querySelector('i').textContent, bare.querySelector('img')]"), json!(["Soon", null]));
        assert!(page.site.visits("/seen.png").is_empty() && page.site.marks("ran").is_empty());
    }

    fn a_pages_own_tools_are_in_its_view_and_can_be_called(page) {
        let view = page.show(
            "<p id=cart>Empty</p><form toolname=search tooldescription=Search><input name=q aria-label=Words><button>Find</button></form>
             <script>
               const inputSchema = {type: 'object', properties: {sku: {type: 'string'}}, required: ['sku']};
               document.modelContext.registerTool({name: 'add', description: 'Adds to the cart', inputSchema, execute({sku}) {
                 if (sku === 'none') throw new Error('sold out');
                 mark('added', sku);
                 cart.textContent = 'Holds ' + sku;
                 return {content: [{type: 'text', text: 'One item'}]};
               }});
             </script>",
        );
        assert_has(&view, &["add(sku: string): Adds to the cart", "search(q?: string): Search"]);
        assert_eq!(page.data(&["webmcp", "list", "add"])["value"]["input_schema"]["required"], json!(["sku"]));
        let invoke = |tool, params| ["webmcp", "invoke", tool, "--params", params];
        assert_has(&page.ok(&invoke("add", r#"{"sku": "A7"}"#)), &["it returned: One item", "+ Holds A7"]);
        assert_has(&page.refuses("script_failed", &invoke("add", r#"{"sku": "none"}"#)), &["sold out"]);
        page.refuses("invalid_params", &invoke("add", "{}"));
        assert_eq!(page.site.marks("added"), ["A7"]);
        assert_has(&page.ok(&invoke("search", r#"{"q": "lamp"}"#)), &["not sent yet", "lamp"]);

        assert_lacks(&page.ok(&["open", &page.site.page("/plain", "<p>Plain")]), &["offers tools"]);
        assert_has(&page.refuses("not_found", &invoke("add", "{}")), &["it offers none"]);
    }
}
