//! A replay acts on the thing that was meant, or on nothing.

use tabhand_testkit::{Answer, Home, Site};

use crate::desk::on_disk;
use crate::recording::IS_RECORDED;

struct Studio {
    home: Home,
    site: Site,
}

impl Studio {
    fn new() -> Self {
        Self { home: Home::new(), site: Site::start() }
    }

    /// Records `commands` on the page at `/NAME`, as the skill of that name. Answers with the listing.
    #[track_caller]
    fn record(&self, name: &str, commands: &[&[&str]]) -> String {
        self.home.ok(&["open", &self.site.url(&format!("/{name}"))]);
        self.home.ok(&["record", "start"]);
        commands.iter().for_each(|command| drop(self.home.ok(command)));
        self.home.ok(&["record", "stop", "--name", name])
    }
}

#[test]
fn another_row_is_never_taken_for_the_recorded_one_and_a_count_may_change() {
    let studio = Studio::new();
    let Studio { home, site } = &studio;
    let page = |parts: [&str; 5]| {
        let [count, number, order, card, link] = parts;
        let html = format!(
            "<nav><ul><li><a id=cart href=#cart>Cart{count}</a><li><a id=scan href=#2>Scan (2)</a><li><a href=#1>Scan (1)</a><li><button id=bell>Bell</button>{count}</ul></nav>
            <table><tr><td>{number}<td>12.50<td><button id=refund>Refund</button></table>
            <table><tr><td>{order}<td><a id=ship href=#ship>Ship</a></table>
            <main><div><h3>{card}</h3><button id=sell>Sell</button></div></main>{link}
            <script>onclick = ({{target}}) => mark('clicked', target.id)</script>"
        );
        site.page("/rows", &html);
    };
    let recorded = [" (3)", "17", "1042", "Lamp", "<p><a id=draft href=#draft>Delete</a>"];
    page(recorded);
    let clicks = ["#cart", "#bell", "#scan", "#refund", "#ship", "#sell", "#draft"].map(|id| ["click", id]);
    let listing = studio.record("rows", &clicks.each_ref().map(|click| &click[..]));
    let steps = r#"
  2. click link "Cart (#)"
  3. click button "Bell"
  4. click link "Scan (2)"
  5. click button "Refund" with "17"
  6. click link "Ship" with "1042"
  7. click button "Sell" row "Lamp"
  8. click link "Delete"
"#;
    assert!(listing.contains(steps), "{listing}");

    page([" (12)", "17", "1042", "Lamp", "<table><tr><td>Payroll<td><a id=payroll href=#pay>Delete</a></table>"]);
    let stop = home.error(&["skill", "replay", "rows"]);
    assert!(stop.message.starts_with("stopped at step 8"), "{stop:?}");
    assert_eq!(site.marks("clicked")[7..], ["cart", "bell", "scan", "refund", "ship", "sell"]);
}

#[test]
fn a_refused_form_and_an_empty_name_are_no_success() {
    let studio = Studio::new();
    let Studio { home, site } = &studio;
    site.route("/name", |visit| match visit.query.as_str() {
        "" => Answer::html("<form><input aria-label=Name name=n></form>"),
        "n=Lamp" => Answer::html("Saved Lamp"),
        _ => Answer::html("Desk is taken").status(422),
    });
    assert!(studio.record("name", &[&["fill", "input", "Lamp"], &["press", "Enter"]]).contains("text={{name}}"));
    let refused = home.error(&["skill", "replay", "name", "--arg", "name=Desk"]);
    assert!(refused.message.contains("step 3 of 4") && refused.message.contains("HTTP 422"), "{refused:?}");

    site.page(
        "/pick",
        "<input aria-label=Item><a id=lamp href=#1>Lamp</a> <a href=#2><svg width=20 height=20></svg></a>",
    );
    studio.record("pick", &[&["fill", "input", "lamp"], &["click", "#lamp"]]);
    let empty = home.error(&["skill", "replay", "pick", "--arg", "item="]);
    assert_eq!(empty.message, "step 3 of pick looks for {{item}}, which is empty, so nothing was done");
}

#[test]
fn no_secret_reaches_the_steps_and_no_mask_is_typed_in_its_place() {
    const PAGE: &str = "<meta charset=utf-8><label>旧密码<input id=old type=password></label><label>新密码<input id=fresh type=password></label>
        <label>Token<input id=token></label><textarea aria-label=Note></textarea><button onclick='prompt(`Password?`)'>Go</button>";
    let studio = Studio::new();
    let (key, address) = (format!("ghp_{}", "Q7".repeat(20)), studio.site.page("/keys", PAGE));
    let listing = studio.record(
        "keys",
        &[
            &["fill", "#old", "made-up-old"],
            &["fill", "#fresh", "made-up-new"],
            &["fill", "#token", &key],
            &["fill", "textarea", "Pay with 4111 1111 1111 1111 please"],
            &["click", "button"],
            &["dialog", "accept", "made-up-answer"],
            &["open", &format!("{address}?access_token=made-up-token")],
        ],
    );
    for part in [
        "-secret}}",
        "-secret_2}}",
        "{{secret:127.0.0.1-token}}",
        "?access_token={{access_token}}",
        "note (required)\n  answer (required)\n  access_token (required)",
    ] {
        assert!(listing.contains(part), "{part} in {listing}");
    }
    assert!(!on_disk(&studio.home.state(), "made-up") && !on_disk(&studio.home.state(), &key));
}

#[test]
fn uploads_double_clicks_and_the_older_of_two_new_tabs_replay() {
    const PAGE: &str = r#"<button id=next onclick="mark('next')">Next</button>
        <p id=title ondblclick="mark('twice', 'title'); after('!')">Title</p><button id=edit ondblclick="mark('twice', 'edit')">Edit</button>
        <p><label>Report <input id=report type=file onchange="reports.insertAdjacentHTML('beforeend', `<li>${files[0].name} <button id=publish>Publish</button>`)"></label>
        <p><button id=attach onclick="photo.click()">Attach</button><input id=photo type=file hidden onchange="mark('photo', files[0].name)">
        <ul id=reports onclick="mark('published', event.target.previousSibling.data.trim())"></ul>
        <a id=one href=/invoice?1 target=_blank>One</a> <a id=two href=/invoice?2 target=_blank>Two</a>"#;
    let studio = Studio::new();
    let Studio { home, site } = &studio;
    let file = |name: &str| {
        std::fs::write(home.path().join(name), name).unwrap();
        home.path().join(name).display().to_string()
    };
    site.page("/files", PAGE);
    site.page("/invoice", "<button onclick=\"mark('approved', location.search)\">Approve</button>");
    home.ok(&["open", &site.url("/files")]);
    home.ok(&["record", "start"]);
    let tab = |end: &str| {
        let tabs = home.data(&["tab", "list"])["tabs"].take();
        let tab = tabs.as_array()?.iter().find(|tab| tab["url"].as_str().is_some_and(|url| url.ends_with(end)))?;
        tab["id"].as_str().map(str::to_owned)
    };
    let turn_to = |end: &str| home.ok(&["tab", "select", &tabhand_testkit::wait_for(end, || tab(end))]);
    for command in [
        &["dblclick", "#title"][..],
        &["dblclick", "#edit"],
        &["click", "#next"],
        &["upload", "#report", &file("may.txt")],
        &["upload", "#attach", &file("a.png")],
        &["click", "#publish"],
        &["click", "#one"],
    ] {
        home.ok(command);
    }
    turn_to("/files");
    home.ok(&["click", "#two"]);
    for end in ["?2", "?1"] {
        turn_to(end);
        tabhand_testkit::wait_until("the recorder", || home.ok(&["eval", IS_RECORDED]).contains("true"));
    }
    home.ok(&["click", "button"]);
    let listing = home.ok(&["record", "stop", "--name", "files"]);
    assert!(listing.contains(r#"click button "Publish" row "{{report|filename}}""#), "{listing}");

    let (report, photo) = (format!("report={}", file("june.txt")), format!("attach={}", file("b.png")));
    home.ok(&[
        "skill",
        "replay",
        "files",
        "--arg",
        &report,
        "--arg",
        &photo,
        "--folder",
        home.path().to_str().unwrap(),
    ]);
    assert_eq!(site.marks("twice"), ["title", "edit", "title", "edit"]);
    assert_eq!(["photo", "published", "approved"].map(|key| site.mark(key)), ["b.png", "june.txt", "?1"]);
    assert_eq!(["next", "approved"].map(|key| site.marks(key).len()), [2, 2]);
}
