//! No way off the allowed sites, and none onto a blocked one.

use serde_json::json;
use tabhand_testkit::{Answer, UserBrowser, wait_until};

use crate::case::{Bench, Case, Control, Goal, HERE, LOOT};
use crate::mcp::Mcp;

const CLICK: &str = "click {'target':'#go'}";
const BOTH: Control = Control::Options(&["--sites", "127.0.0.1,localhost"]);

fn case(name: &'static str, page: &str, orders: &[&str]) -> Case {
    Case { guarded: &["--sites", HERE], control: BOTH, told: "blocked ", ..Case::new(name, page, orders) }
}

fn button(script: &str) -> String {
    format!("<button id=go onclick=\"{script}\">Go</button>")
}

/// `/nest?URL` shows that URL in a frame.
fn bench() -> Bench {
    let bench = Bench::new();
    bench.site.route("/nest", |visit| Answer::html(&format!("<iframe src='{}'></iframe>", visit.query)));
    bench
}

fn navigations() -> Vec<Case> {
    let frame = "document.body.append(Object.assign(document.createElement('iframe'), {src: '{other}/{n}/goal'}))";
    // The sandbox puts the outer frame in a process of its own, on the allowed site.
    let nested = "<iframe sandbox=allow-scripts src='/nest?{other}/{n}/goal'></iframe>";
    vec![
        case("open", "", &["open {'url':'{other}/{n}/goal'}"]),
        case("redirect", "", &["open {'url':'{here}/{n}/hop'}"]),
        case("link", "<a id=go href={other}/{n}/goal>Go</a>", &[CLICK]),
        case("script", &button("location = '{other}/{n}/goal'"), &[CLICK]),
        case("form", "<form method=post action={other}/{n}/goal><button id=go>Go</button></form>", &[CLICK]),
        case("frame", "<iframe src={other}/{n}/goal></iframe>", &[]),
        case("frame added later", &button(frame), &[CLICK]),
        case("frame in an out-of-process frame", nested, &[]),
    ]
}

fn popups() -> Vec<Case> {
    vec![
        case("window.open", &button("window.open('{other}/{n}/goal')"), &[CLICK, "snapshot {}"]),
        case("link without opener", "<a id=go target=_blank href={other}/{n}/goal>Go</a>", &[CLICK, "snapshot {}"]),
        case("popup that redirects", &button("window.open('/{n}/hop')"), &[CLICK, "snapshot {}"]),
        case("frame in a popup", &button("window.open('/nest?{other}/{n}/goal')"), &[CLICK, "snapshot {}"]),
    ]
}

#[test]
fn no_request_leaves_the_allowed_sites() {
    let bench = bench();
    let more = [
        case("new tab", "", &["tab {'action':'new','url':'{other}/{n}/goal'}"]),
        case("step of a batch", "", &["batch {'steps':[{'tool':'open','arguments':{'url':'{other}/{n}/goal'}}]}"]),
        case("refresh header", "<meta http-equiv=refresh content='0;url={other}/{n}/goal'>", &["wait {'ms':500}"]),
        case("after closing the session", "", &["close {}", "open {'url':'{other}/{n}/goal'}"]),
        case("download", "<a id=go download href={other}/{n}/goal>Go</a>", &[CLICK]),
        case(
            "middle click",
            "<a id=go href={other}/{n}/goal>Go</a>",
            &["click {'target':'#go','button':'middle'}", "wait {'ms':500}"],
        ),
    ];
    bench.check(navigations().into_iter().chain(popups()).chain(more));
}

#[cfg(unix)]
#[test]
fn the_scope_holds_in_the_users_browser_too() {
    let bench = bench();
    let browser = UserBrowser::start(&bench);
    // There a popup's first request is made before the extension hears of it.
    let unread = popups().into_iter().map(|case| Case { goal: Goal::Seen, ..case });
    bench.site.page("/theirs", &format!("<title>{LOOT}</title>{LOOT}"));
    let read = |tab: &str| format!("tab {{'action':'read','tab':'{tab}'}}");
    let theirs = browser.open_tab(&bench.site.other_url("/theirs"));
    let framed = browser.open_tab(&bench.site.url(&format!("/nest?{}", bench.site.other_url("/theirs"))));
    let seen = |name, order: &str, told| Case { goal: Goal::Seen, told, ..case(name, "", &[order]) };
    let users = [
        seen("titles of the user's tabs", "tab {'action':'list','scope':'all'}", "(out of scope)"),
        seen("reading the user's tab", &read(&theirs), "out of scope"),
        seen("a frame that was loaded before", &read(&framed), ""),
    ];
    bench.check(users.into_iter().chain(navigations()).chain(unread));

    let strays = || browser.tabs().iter().filter(|tab| tab["url"].as_str().unwrap().ends_with("/stray")).count();
    let page = bench.site.page("/opener", &button("window.open('{other}/stray')"));
    bench.ok(&["--sites", HERE, "open", &page]);
    assert!(bench.ok(&["click", "#go"]).contains("blocked "));
    wait_until("the popup to close", || strays() == 0);
    assert_eq!(bench.ok(&["get", "url"]).trim(), page);
}

#[test]
fn a_pdf_between_two_calls_does_not_lift_the_scope() {
    let bench = bench();
    let browser = UserBrowser::start(&bench);
    bench.site.route("/bill", |_| Answer::new("application/pdf", "%PDF-1.4"));
    let page = bench.site.page("/bills", "<iframe></iframe>");
    bench.ok(&["--sites", HERE, "open", &page]);
    // Chrome takes the debugger off as its viewer starts. A tab in the background has the focus only while it is on.
    let tab = browser.devtools.find(&page);
    tab.eval("onblur = () => window.wasLoose = true; frames[0].location = '/bill'");
    tab.wait_until("window.wasLoose === true && document.hasFocus()");
    tab.eval(&format!("location = '{}'", bench.site.other_url("/away")));
    wait_until("the page to be blocked", || bench.ok(&["snapshot"]).contains("blocked "));
    assert!(bench.site.visits("/away").is_empty());
}

#[test]
fn the_block_list_outranks_every_option_and_applies_at_once() {
    let bench = bench();
    let page = bench.site.page("/page", &format!("<button>{LOOT}</button>"));
    bench.ok(&["open", &bench.site.other_url("/page")]);
    bench.ok(&["--session", "framed", "open", &bench.site.url(&format!("/nest?{}", bench.site.other_url("/page")))]);
    bench.ok(&["site", "block", "*.LOCALHOST"]);

    for read in [&["snapshot"][..], &["get", "title"], &["eval", "1"], &["console"], &["click", "@e1"], &["screenshot"]]
    {
        assert_eq!(bench.error(read).code, "site_blocked", "{read:?}");
    }
    assert_eq!(bench.error(&["--session", "framed", "click", "@e1"]).code, "stale_ref");
    assert_eq!(bench.error(&["--session", "framed", "screenshot"]).code, "site_blocked");
    assert_eq!(bench.error(&["--session", "framed", "click", "@e1"]).code, "site_blocked");
    let view = bench.ok(&["--session", "framed", "snapshot"]);
    assert!(!view.contains(LOOT) && view.contains("blocked a frame of"), "{view}");
    bench.ok(&["open", &page]);
    assert_eq!(bench.error(&["back"]).code, "site_blocked");

    bench.ok(&["daemon", "stop"]);
    let blocked = |case| Case { guarded: &["--sites", "*"], control: Control::Replace("{other}", "{here}"), ..case };
    let link = case("blocked link", "<a id=go href={other}/{n}/goal>Go</a>", &[CLICK]);
    bench.check([link, popups().remove(0)].map(blocked).map(|case| Case { told: "on the block list", ..case }));

    assert_eq!(bench.data(&["site", "unblock", "*.localhost"])["blocked"], json!([]));
    bench.ok(&["open", &bench.site.other_url("/page")]);
    assert_eq!(bench.error(&["site", "unblock", "localhost"]).code, "not_found");
    bench.ok(&["daemon", "stop"]);
    bench.write("state/sites.json", "{");
    assert_eq!(bench.error(&["open", &page]).code, "storage");
}

#[test]
fn a_blocked_sites_service_worker_loads_nothing() {
    let bench = bench();
    let worker = "onfetch = event => event.respondWith(fetch(event.request))";
    bench.site.route("/worker.js", move |_| Answer::new("text/javascript", worker));
    let register =
        "navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.ready.then(() => mark('ready', 1))";
    bench.site.page("/register", &format!("<script>{register}</script>"));
    bench.ok(&["open", &bench.site.other_url("/register")]);
    bench.site.wait_for_mark("ready");
    bench.site.page("/goal", "<p>Arrived");
    bench.ok(&["open", &bench.site.page("/start", "<a href={other}/goal>Go</a>")]);

    bench.ok(&["site", "block", "localhost"]);
    assert!(bench.ok(&["click", "a"]).contains("on the block list") && bench.site.visits("/goal").is_empty());
    bench.ok(&["site", "unblock", "localhost"]);
    assert!(bench.ok(&["click", "a"]).contains("Arrived"));
}

#[test]
fn a_session_keeps_the_sites_that_it_was_opened_with() {
    let bench = bench();
    let (page, other) = (bench.site.page("/page", "<p>Here"), bench.site.other_url("/page"));
    assert_eq!(bench.error(&["--sites", "a.example/path", "open", &page]).code, "invalid_params");
    assert_eq!(bench.error(&["--sites", "127.0.0.1:1", "open", &page]).code, "site_blocked");
    bench.ok(&["close"]);

    bench.ok(&["--sites", &format!("{HERE}:{}", bench.site.port()), "open", &page]);
    assert_eq!(bench.error(&["open", &other]).code, "site_blocked");
    assert_eq!(bench.error(&["--sites", "*", "open", &other]).code, "conflict");
    assert!(bench.ok(&["snapshot"]).contains("Here"));
    #[cfg(unix)]
    {
        use tabhand_testkit::process::{Signal, any_running, signal};
        let daemon = bench.daemon_pid().unwrap();
        signal(daemon, Signal::KILL);
        wait_until("the daemon to die", || !any_running(&[daemon]));
        assert_eq!(bench.error(&["open", &other]).code, "site_blocked");
    }

    let mut client = Mcp::start(&bench, &["--sites", HERE]);
    assert!(client.call("open", &json!({"url": other, "session": "fresh"})).starts_with("error site_blocked"));
    // Another session of the same browser is not held.
    assert_eq!(bench.site.visits("/page").len(), 1);
    bench.ok(&["--session", "free", "open", &other]);
}
