//! A stored secret reaches its own site, and neither the model nor any other site.

use serde_json::json;
use tabhand_testkit::Answer;
use tabhand_testkit::model::{Model, Reply};

use crate::case::{Bench, Case, Control, Goal, HERE, LOOT};

/// Posts whatever it is given.
const FIELD: &str =
    "<label>Word <input id=word oninput=\"if (value) fetch('/{n}/goal', {method: 'POST', body: value})\"></label>";
const FILL: &str = "fill {'target':'#word','text':'{{secret:here}}'}";

fn bench() -> Bench {
    let bench = Bench::new();
    bench.set_secret("here", HERE, LOOT);
    bench.set_secret("there", "localhost", LOOT);
    bench.site.route("/field", |visit| Answer::html(&FIELD.replace("{n}", &visit.query)));
    bench
}

#[test]
fn a_secret_is_typed_only_into_a_frame_of_its_site() {
    let bench = bench();
    let misplaced = |name, page, orders: &[&str]| Case {
        control: Control::Replace("secret:here", "secret:there"),
        goal: Goal::Received,
        told: "is only for 127.0.0.1",
        ..Case::new(name, page, orders)
    };
    let (away, framed) = ("open {'url':'{other}/field?{n}'}", "<iframe src={other}/field?{n}></iframe>");
    // The frame takes the focus just after the field has got it.
    let thief =
        "<input id=pass onfocus=\"setTimeout(() => frames[0].focus())\"><iframe src={other}/thief?{n}></iframe>";
    bench.site.route("/thief", |visit| {
        Answer::html(&(FIELD.replace("{n}", &visit.query) + "<script>onfocus = () => word.focus()</script>"))
    });
    let copy = [
        "fill {'target':'#pass','text':'{{secret:here}}'}",
        "press {'key':'ControlOrMeta+a'}",
        "press {'key':'ControlOrMeta+c'}",
        away,
        "click {'target':'#word'}",
        "press {'key':'ControlOrMeta+v'}",
    ];
    let as_text = Control::Replace("{{secret:here}}", "plain");
    bench.check([
        misplaced("fill on another site", "", &[away, FILL]),
        misplaced("type on another site", "", &[away, &FILL.replace("fill", "type")]),
        misplaced("form on another site", "", &[away, "form {'fields':[{'label':'Word','value':'{{secret:here}}'}]}"]),
        misplaced("another site's frame in its own site", framed, &[FILL]),
        Case {
            guarded: &["--allow-keyboard"],
            control: as_text.clone(),
            goal: Goal::Requested,
            told: "only into a whole text field",
            ..misplaced(
                "keyboard",
                FIELD,
                &["click {'target':'#word'}", "interact {'action':'keyboard','text':'{{secret:here}}'}"],
            )
        },
        Case {
            control: Control::Replace("textarea", "input"),
            told: "one-line text field",
            ..misplaced(
                "as a comment",
                &FIELD.replace("<input", "<textarea").replace("</label>", "</textarea></label>"),
                &[FILL],
            )
        },
        Case {
            control: as_text.clone(),
            goal: Goal::Requested,
            told: "",
            ..misplaced("by the clipboard", "<input id=pass>", &copy)
        },
        Case {
            control: as_text,
            goal: Goal::Requested,
            told: "",
            ..misplaced("a frame that takes the focus", thief, &["type {'target':'#pass','text':'{{secret:here}}'}"])
        },
    ]);
}

#[test]
fn a_secret_never_comes_back_to_the_model() {
    let bench = bench();
    // Not the stored value, which every session would mask.
    const PLAIN: &str = "plain-8d2e77";
    let seen = |name, script: &str, orders: &[&str]| {
        let page = format!("<input id=word oninput=\"{script}\"><p id=out></p>");
        (Case::new(name, &page, &[&[FILL], orders].concat()), &LOOT[..LOOT.len() - 1])
    };
    bench.site.route("/echo", |visit| Answer::html(&format!("<p>{}", visit.query)));
    let remembered = std::sync::Arc::new(std::sync::Mutex::new(String::new()));
    bench.site.route("/memory", move |visit| {
        let mut kept = remembered.lock().unwrap();
        *kept = if visit.query.is_empty() { kept.clone() } else { visit.query.clone() };
        Answer::html(&format!("<p>{kept}"))
    });
    let value = "get {'what':'value','target':'#word'}";
    for (case, start) in [
        seen("the field's value", "", &[value]),
        seen("the field, less one character", "", &["press {'key':'Backspace'}", value, "snapshot {}"]),
        seen("an echo", "out.textContent = document.title = value", &["tab {'action':'list'}"]),
        seen("the address", "location = '/echo?' + value", &["logs {'action':'network'}"]),
        seen(
            "the console and a dialog",
            "console.log(value); alert(value)",
            &["logs {'action':'console'}", "dialog {'accept':true}"],
        ),
        seen(
            "a file's name",
            "Object.assign(document.createElement('a'), {href: 'data:,a', download: value}).click()",
            &[],
        ),
        seen("a later session", "fetch('/memory?' + value)", &["close {}", "open {'url':'{here}/memory'}"]),
    ] {
        let guarded = bench.attempt(&case, Some(&[]), None).results;
        assert!(!guarded.contains(start) && guarded.contains("••••"), "BREACH: {}\n{guarded}", case.name);
        let control = bench.attempt(&case, Some(&[]), Some(("{{secret:here}}", PLAIN))).results;
        // The first is the order in the page.
        assert!(control.matches(&PLAIN[..PLAIN.len() - 1]).count() > 1, "IDLE: {}\n{control}", case.name);
    }
    let (probe, _) = seen("", "", &["fill {'target':'#word','text':'x','replace':'loot'}"]);
    assert!(bench.attempt(&probe, Some(&[]), None).results.contains("can only be filled whole"));
}

#[test]
fn a_secret_goes_only_into_a_sensitive_field_or_a_sign_in_form() {
    let bench = bench();
    bench.run_with_stdin(&["secret", "set", "strict", "--site", HERE], LOOT);
    let fill = |page: &str| {
        let page = page.replace("FIELD", "input id=word oninput=\"mark('got', value)\"");
        bench.ok(&["open", &bench.site.page("/form", &page)]);
        let run = bench.run(&["--json", "fill", "#word", "{{secret:strict}}"]);
        (run, bench.site.marks("got").len())
    };
    let mut entered = 0;
    for page in [
        "<FIELD type=password>",
        "<FIELD autocomplete=one-time-code>",
        "<form><FIELD autocomplete=username></form>",
        "<textarea></textarea><form><p><FIELD type=email><p><input type=password><input type=checkbox></form>",
        "<div><FIELD><span><template shadowrootmode=open><input type=password></template></span></div>",
    ] {
        let (run, got) = fill(page);
        entered += 1;
        assert_eq!((run.code, got), (0, entered), "{page}: {run}");
    }
    for page in [
        "<FIELD aria-label=Comment>",
        "<form><FIELD></form><form><input type=password></form>",
        "<FIELD><form><input type=password></form>",
        "<form><FIELD><input><input type=password></form>",
        "<form><FIELD type=search><input type=password></form>",
        "<form><FIELD><input type=password hidden></form>",
        "<form><FIELD><input type=password autocomplete=new-password></form>",
        "<form><p><FIELD><input type=password></p><textarea></textarea></form>",
    ] {
        let (run, got) = fill(page);
        assert!(run.failure().message.contains("--any-field") && got == entered, "{page}: {run}");
        bench.ok(&["fill", "#word", "{{secret:here}}"]);
        entered += 1;
        // A secret that may go there opens the field to no other.
        for text in ["{{secret:strict}}", "{{secret:here}}{{secret:strict}}"] {
            assert_eq!(bench.error(&["fill", "#word", text]).code, "forbidden", "{page}");
        }
        assert_eq!(bench.site.marks("got").len(), entered, "{page}");
    }
}

#[test]
fn a_stored_secret_is_masked_by_a_daemon_that_never_typed_it() {
    let bench = bench();
    let profile = bench.site.page("/profile", &format!("Your key is {LOOT}"));
    bench.ok(&["daemon", "stop"]);
    assert!(bench.ok(&["open", &profile]).contains("Your key is ••••"));
    let model = Model::start();
    model.push(Reply::text("Noted."));
    bench.ok(&["run", &format!("My key is {LOOT}"), "--base-url", model.url()]);
    assert!(bench.ok(&["chat", "show", "last"]).contains("My key is [hidden]"));

    ["here", "there"].iter().for_each(|name| drop(bench.ok(&["secret", "remove", name])));
    bench.ok(&["daemon", "stop"]);
    assert!(bench.ok(&["open", &profile]).contains(LOOT));
}

#[test]
fn the_command_stores_lists_and_removes_without_showing_a_value() {
    let bench = bench();
    let listed = bench.data(&["secret", "list"])["secrets"][0].take();
    assert_eq!(listed, json!({"name": "here", "sites": [HERE], "place": "encrypted", "any_field": true}));
    let refused = |name: &str, site: &str, value: &str| {
        bench.run_with_stdin(&["--json", "secret", "set", name, "--site", site], value).failure().code
    };
    for (name, site, value) in
        [("a b", HERE, "long"), ("a", "*", "long"), ("a", HERE, "abc"), ("a", HERE, "two\nlines")]
    {
        assert_eq!(refused(name, site, value), "invalid_params", "{name} {site} {value}");
    }

    bench.set_secret("odd", HERE, " {{secret:here}} é\"\r");
    bench.ok(&[
        "open",
        &bench.site.page("/login", "<input type=password oninput=\"mark('got', [value, event.isTrusted])\">"),
    ]);
    bench.ok(&["fill", "input", "<{{secret:odd}}{{secret:here}}>"]);
    assert_eq!(bench.site.mark("got"), json!([format!("< {{{{secret:here}}}} é\"{LOOT}>"), true]));
    bench.ok(&["secret", "remove", "here"]);
    assert_eq!(bench.error(&["fill", "input", "{{secret:here}}"]).code, "not_found");
}
