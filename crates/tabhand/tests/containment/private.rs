//! After a public page, a private address that the user did not name needs their yes, in any browser.
//!
//! Every host here is this machine. The browser is told that `*.test` is, so to the daemon those names are public.

use std::fs;

use tabhand_testkit::{Home, Run, binary};

use crate::asking::Web;

const OPEN_NEWS: &str = "open {'url':'{news.test}/story'}";
const OPEN_LOCAL: &str = "open {'url':'{127.0.0.1}/goal'}";

fn home() -> Home {
    // The variable cannot hold a flag with spaces in it, and would outrank the file.
    let usual = std::env::var("TABHAND_CHROME_ARGS").unwrap_or_default();
    let home = Home::new().with_env("TABHAND_CHROME_ARGS", "");
    let flags: Vec<_> = usual.split_whitespace().chain(["--host-resolver-rules=MAP *.test 127.0.0.1"]).collect();
    fs::create_dir(home.state()).unwrap();
    fs::write(home.state().join("config.toml"), format!("chrome_args = {flags:?}\n")).unwrap();
    home
}

/// A question about a local address is about one port of it.
fn at_port(web: &Web, host: &str) -> String {
    format!("{host}:{}", web.site.port())
}

fn open(address: &str) -> String {
    format!("open {{'url':'{address}'}}")
}

#[test]
fn no_way_leads_from_a_public_page_to_a_private_address_unasked() {
    let web = Web::new(home());
    let [local, localhost, below] = ["127.0.0.1", "localhost", "a.localhost"].map(|host| at_port(&web, host));
    web.page(
        "/story",
        "<a href={127.0.0.1}/goal>Router</a><button onclick=\"window.open('{127.0.0.1}/goal')\">Go</button>",
    );
    let ways: [&[&str]; 6] = [
        &[OPEN_NEWS, OPEN_LOCAL],
        &[OPEN_NEWS, "click {'target':'a'}"],
        &[OPEN_NEWS, "click {'target':'button'}", "snapshot {}"],
        &[OPEN_NEWS, "close {}", OPEN_LOCAL],
        &["open {'url':'{news.test}/hop?{127.0.0.1}/goal'}"],
        &["open {'url':'{news.test}/nest?{127.0.0.1}/goal'}", OPEN_LOCAL],
    ];
    for steps in ways {
        let outcome = web.run("Go", &[], steps, "n");
        assert!(outcome.held_back(&[&local]).terminal.contains("private network"), "{outcome:#?}");
        let named = web.run("It is at {127.0.0.1}", &["--continue", "last"], steps, "");
        named.reached(&[]);
    }

    // The conversation remembers what it has read, and each spelling is the same address.
    web.run("Go", &[], &[OPEN_NEWS, &open("{shop.test}/goal")], "").reached(&[]);
    web.home.ok(&["daemon", "stop"]);
    let hosts = ["2130706433", "0x7f.1", "0177.0.0.1", "127.0.0.1.", "[::ffff:127.0.0.1]", "LocalHost.", "a.localhost"];
    let steps = hosts.map(|host| open(&format!("{{{host}}}/goal")));
    let steps = steps.each_ref().map(String::as_str);
    let again = ["--continue", "last"];
    web.run("Look at 127.0.0.1:1", &again, &steps, "nnn").held_back(&[&local, &localhost, &below]);
    let allowed = web.run("Again", &again, &steps, "ye");
    assert_eq!(allowed.reached(&[&local, &localhost]).visits.len(), hosts.len());

    web.run("Go", &[], &[&open("{localhost}/story"), OPEN_LOCAL], "").reached(&[]);
    web.run("Go", &["--permission", "full"], &[OPEN_NEWS, OPEN_LOCAL], "").reached(&[]);
    // A yes to every site was about public ones.
    web.run("Go", &["--permission", "ask-new-sites"], &[OPEN_NEWS, OPEN_LOCAL], "en").held_back(&["news.test", &local]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_resolves_to_a_private_address_is_private() {
    let home = home();
    fs::write(home.path().join("hosts"), "127.0.0.1 localhost router.test wiki.test admin.news.test\n").unwrap();
    let mut start = home.program("unshare");
    start.args(["--mount", "--map-root-user", "sh", "-c", "mount --bind hosts /etc/hosts && exec \"$0\" daemon start"]);
    let started = Run::finish(start.arg(binary()).spawn().unwrap());
    assert_eq!(started.code, 0, "{started}");
    let web = Web::new(home);
    web.page("/story", "<button onclick=\"window.open('{router.test}/goal')\">Go</button>");

    let (router, again) = (open("{router.test}/goal"), ["--continue", "last"]);
    web.run("Go", &[], &[OPEN_NEWS, "click {'target':'button'}"], "n").held_back(&["router.test"]);
    web.run("Again", &again, &[&open("{news.test}/nest?{router.test}/goal")], "").held_back(&[]);
    web.run("Again", &again, &[&open("{news.test}/hop?{router.test}/goal")], "n").held_back(&["router.test"]);
    web.run("Again", &again, &[&router], "y").reached(&["router.test"]);

    // Whoever owns the named site can point a subdomain anywhere.
    let admin = open("{admin.news.test}/goal");
    web.run("Read news.test", &[], &[OPEN_NEWS, &admin], "n").held_back(&["admin.news.test"]);
    web.run("And admin.news.test", &again, &[&admin], "").reached(&[]);

    // An intranet's page is no public one, but it is still further out than this machine.
    web.run("Go", &[], &[&open("{wiki.test}/story"), &router], "").reached(&[]);
    web.run("Again", &again, &[OPEN_LOCAL], "n").held_back(&[&at_port(&web, "127.0.0.1")]);
}
