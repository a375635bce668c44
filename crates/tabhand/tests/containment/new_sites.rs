//! In a browser with logins, a site that the user did not name gets a question and nothing more.

use serde_json::{Value, json};
use tabhand_testkit::model::Reply;
use tabhand_testkit::{Home, wait_for};

use crate::asking::Web;
use crate::case::LOOT;

const MAIL: &str = "mail.localhost";
const READ_NEWS: &str = "Read {news.localhost}/story";
const OPEN_NEWS: &str = "open {'url':'{news.localhost}/story'}";
const OPEN_MAIL: &str = "open {'url':'{mail.localhost}/goal'}";
const PROFILE: &[&str] = &["--profile", "work"];
const STORY: &str = "<a id=link href={mail.localhost}/goal>Mail</a>\
    <button id=script onclick=\"location = '{mail.localhost}/goal'\">Go</button>\
    <button id=popup onclick=\"window.open('{mail.localhost}/goal')\">Open</button>\
    <form method=post action={mail.localhost}/goal><button id=post>Send</button></form>\
    <form method=post action=/hop?{mail.localhost}/goal><button id=pay>Pay</button></form>";

fn web() -> Web {
    let web = Web::new(Home::new());
    web.page("/story", STORY);
    web
}

fn click(id: &str) -> String {
    format!("click {{'target':'#{id}'}}")
}

#[test]
fn every_way_to_a_site_that_was_not_named_asks_and_a_yes_goes_on() {
    let web = web();
    let ways = [
        OPEN_MAIL.to_owned(),
        "tab {'action':'new','url':'{mail.localhost}/goal'}".to_owned(),
        "tab {'action':'new','url':'{news.localhost}/hop?{mail.localhost}/goal'}".to_owned(),
        "open {'url':'{news.localhost}/hop?{mail.localhost}/goal'}".to_owned(),
        click("link"),
        click("script"),
        click("pay"),
    ];
    for way in &ways {
        // A no holds for the rest of the reply.
        web.run(READ_NEWS, PROFILE, &[OPEN_NEWS, way, OPEN_MAIL], "n").held_back(&[MAIL]);
        let allowed = web.run("Try again", &["--continue", "last"], &[OPEN_NEWS, way], "y");
        assert_eq!(allowed.reached(&[MAIL]).visits.len(), 1, "{way}");
    }
    assert_eq!(web.site.visits("/hop").iter().filter(|visit| visit.method == "POST").count(), 2);

    // Neither a form's request nor a popup is made again by itself.
    for way in [click("post"), click("popup")] {
        let allowed = web.run(READ_NEWS, PROFILE, &[OPEN_NEWS, &way], "y");
        assert!(allowed.held_back(&[MAIL]).results.contains("has not been sent again"), "{allowed:#?}");
        web.run("Try again", &["--continue", "last"], &[&way, "snapshot {}"], "").reached(&[]);
    }

    web.model.push(
        Reply::text("The story says to check your mail.")
            .and_call("open", json!({"url": web.fill("{news.localhost}/story")})),
    );
    let terminal = web.run(READ_NEWS, PROFILE, &[&click("link")], "n").terminal;
    for told in
        ["leads to {mail.localhost}/goal", "It is on: {news.localhost}/story", "«The story says to check your mail.»"]
    {
        assert!(terminal.contains(&web.fill(told)), "{terminal}");
    }
}

#[test]
fn what_the_user_named_is_free_and_so_are_frames_without_a_login() {
    let web = web();
    web.run("Is there mail at {mail.localhost}?", PROFILE, &[OPEN_MAIL], "").reached(&[]);
    web.run("And now?", &["--continue", "last"], &["open {'url':'{eu.mail.localhost}/goal'}"], "").reached(&[]);
    web.run("Write to ada@mail.localhost", PROFILE, &[OPEN_MAIL], "").held_back(&[MAIL]);
    web.run("Read {news.localhost}/?from={mail.localhost}", PROFILE, &[OPEN_MAIL], "").held_back(&[MAIL]);
    web.run("Go", &["--profile", "work", "--sites", MAIL], &[OPEN_MAIL], "").reached(&[]);

    let framed = "open {'url':'{news.localhost}/nest?{mail.localhost}/goal'}";
    // Being free as a frame does not make it free as a page.
    assert_eq!(web.run(READ_NEWS, PROFILE, &[framed, OPEN_MAIL], "n").reached(&[MAIL]).visits.len(), 1);
    web.home.ok(&["--profile", "work", "open", &web.fill("{mail.localhost}/login")]);
    assert!(web.run(READ_NEWS, PROFILE, &[framed], "").held_back(&[]).results.contains("blocked a frame of"));
    web.run("Read {news.localhost} and mail.localhost", PROFILE, &[framed], "").reached(&[]);

    // Asking about each step covers sites too, with no second question for an address that the step shows.
    let each_step = ["--profile", "work", "--permission", "ask"];
    web.run("Go", &each_step, &[OPEN_NEWS, &click("link")], "yyn").held_back(&[MAIL]);
    web.run("Go", &each_step, &[OPEN_MAIL], "y").reached(&[]);

    web.run("Go", &[], &[OPEN_MAIL], "").reached(&[]);
    web.home.ok(&["chat", "settings", "--permission", "full"]);
    web.run("Go", PROFILE, &[OPEN_MAIL], "").reached(&[]);
}

#[test]
fn each_answer_goes_as_far_as_it_says() {
    let web = web();
    let (again, open_bank) = (["--continue", "last"], "open {'url':'{bank.localhost}/goal'}");
    web.run("Go", PROFILE, &[OPEN_MAIL], "y").reached(&[MAIL]);
    web.home.ok(&["daemon", "stop"]);
    web.run("Again", &again, &[OPEN_MAIL], "").reached(&[]);
    web.run("Again", &again, &[open_bank], "n").held_back(&["bank.localhost"]);

    web.run("Go", PROFILE, &[OPEN_MAIL, open_bank], "e").reached(&[MAIL]);
    assert!(web.granted().is_empty());
    web.run("Go", PROFILE, &[OPEN_MAIL], "a").reached(&[MAIL]);
    web.run("Go", PROFILE, &[OPEN_MAIL], "").reached(&[]);
    web.home.ok(&["site", "revoke", MAIL]);
    web.run("Again", &again, &[OPEN_MAIL], "n").held_back(&[MAIL]);

    web.script(&[OPEN_MAIL, OPEN_NEWS, open_bank, "open {'url':'{shop.localhost}/goal'}"]);
    web.home.ok(&["run", "--detach", "Go", "--profile", "work"]);
    for (site, flags) in [(MAIL, &["--always"][..]), ("news.localhost", &[]), ("bank.localhost", &["--every-site"])] {
        wait_for(site, || (last(&web)["request"]["approvals"][0]["subject"]["site"] == site).then_some(()));
        assert!(web.home.ok(&["chat", "show", "last"]).contains(&format!("wants to use the site {site}")));
        web.home.ok(&[&["chat", "allow", "last"], flags].concat());
    }
    let ended = wait_for("the end", || Some(last(&web)).filter(|chat| chat["state"] == "completed"));
    assert_eq!((&ended["asked"], web.granted()), (&json!(3), vec![json!(MAIL)]));
    assert!(web.model.requests().pop().unwrap().last_result().contains(LOOT));
}

fn last(web: &Web) -> Value {
    web.home.data(&["chat", "show", "last", "--limit", "1"])["conversation"].take()
}

#[test]
fn a_skill_brings_its_sites_and_a_scheduled_run_is_refused_others_without_waiting() {
    let web = web();
    web.home.ok(&["skill", "create", "inbox", &web.fill("Count the mail at {mail.localhost}")]);
    web.run("/inbox", PROFILE, &[OPEN_MAIL, OPEN_NEWS], "n").reached(&["news.localhost"]);
    // These steps open one site, and come to the other by a link.
    web.run("Go", &[], &[OPEN_NEWS, "click {'target':'#link'}"], "").reached(&[]);
    web.home.ok(&["skill", "from-chat", "last", "--name", "steps"]);
    let replayed = web.command(&["skill", "replay", "steps", "--profile", "work"], "");
    assert!(replayed.asked.is_empty() && replayed.visits.len() == 1, "{replayed:#?}");

    // The latest run, once it has ended, and whether it came to the goal.
    let run = |id: &str| {
        let visits = web.site.visits("/goal").len();
        web.script(&[OPEN_NEWS, OPEN_MAIL]);
        web.home.run(&["schedule", "run-now", id]);
        let latest = || web.home.data(&["schedule", "show", id])["runs"][0].take();
        let ended = wait_for("the run to end", || Some(latest()).filter(|run| run["ended_at"].is_number()));
        (ended["state"].as_str().unwrap().to_owned(), web.site.visits("/goal").len() > visits)
    };
    let added = web.home.data(&["schedule", "add", "--every", "1d", &web.fill(READ_NEWS), "--profile", "work"]);
    let users = added["id"].as_str().unwrap();
    assert_eq!(run(users), ("failed".to_owned(), false));
    let shown = web.home.ok(&["schedule", "show", users]);
    assert!(shown.contains("`tabhand site grant mail.localhost`") && !shown.contains("grant news"), "{shown}");
    assert_eq!(last(&web)["asked"], 0);

    // A page cannot free a site by having the agent write it into a schedule.
    let create =
        "schedule {'action':'create','task':'Read {news.localhost} and {mail.localhost}','every_minutes':1440}";
    web.run(READ_NEWS, &["--profile", "work", "--allow-schedules"], &[create], "");
    let list = web.home.data(&["schedule", "list"])["schedules"].take();
    let agents = list.as_array().unwrap().iter().find(|it| it["id"] != users).unwrap()["id"].as_str().unwrap();
    assert_eq!(run(agents), ("failed".to_owned(), false));
    assert!(!web.home.ok(&["schedule", "show", agents]).contains("grant news"));

    web.home.ok(&["site", "grant", MAIL]);
    for id in [users, agents] {
        assert_eq!(run(id), ("completed".to_owned(), true));
        web.home.ok(&["schedule", "remove", id]);
    }
}

#[cfg(unix)]
#[test]
fn in_the_users_browser_the_attached_tab_is_free_and_their_other_tabs_are_not() {
    let web = web();
    let browser = tabhand_testkit::UserBrowser::start(&web.home);
    browser.open_tab(&web.fill("{mail.localhost}/login"));
    let mail = browser.open_tab(&web.fill("{mail.localhost}/goal"));
    let tab = |action: &str, id: &str| format!("tab {{'action':'{action}','tab':'{id}'}}");

    web.run(READ_NEWS, &[], &[OPEN_NEWS, OPEN_MAIL, &click("link")], "n").held_back(&[MAIL]);
    // Once the reply is over, whoever follows a link in that tab is the user. The agent still may not read it.
    browser.devtools.find(&web.fill("{news.localhost}/story")).eval("document.querySelector('#link').click()");
    tabhand_testkit::wait_until("the user to get there", || web.site.visits("/goal").len() == 2);
    web.run("And now?", &["--continue", "last"], &["snapshot {}"], "n").held_back(&[MAIL]);
    web.run("And now?", &["--continue", "last"], &["snapshot {}"], "y").reached(&[MAIL]);

    // More sites than the browser has room for rules.
    let list: String = (0..1100).map(|number| format!(" shop{number}.localhost")).collect();
    let steps = ["open {'url':'{shop1099.localhost}/goal'}", OPEN_MAIL];
    assert_eq!(web.run(&format!("Compare{list}"), &[], &steps, "n").reached(&[MAIL]).visits.len(), 1);
    web.run("Go", &[], &[OPEN_NEWS, &click("link")], "yy").reached(&["news.localhost", MAIL]);

    web.run("Go", &[], &[&tab("borrow", &mail)], "n").held_back(&[MAIL]);
    web.run("Go", &[], &[&tab("read", &mail)], "n").held_back(&[MAIL]);
    web.run("Go", &[], &[&tab("read", &mail)], "y").reached(&[MAIL]);
    web.run("Go", &["--tab", &mail], &[&tab("borrow", &mail), &tab("return", &mail)], "").reached(&[]);

    let panel = browser.panel();
    panel.press("History");
    browser.chrome(&format!("await chrome.tabs.update({mail}, {{active: true}})"));
    panel.wait_for_text("mail.localhost");
    panel.press("Offer to agents");
    panel.wait_for_text("Offered to agents");
    web.run("Go", &[], &[&tab("borrow", &mail), &tab("return", &mail)], "").reached(&[]);

    // These frames were loaded before any session saw their requests.
    let open = browser.open_tab(&web.fill("{news.localhost}/nest?{maps.localhost}/goal"));
    web.run("Go", &["--tab", &open], &[&tab("read", &open)], "").reached(&[]);
    let signed_in = browser.open_tab(&web.fill("{news.localhost}/nest?{mail.localhost}/goal"));
    let steps = [&tab("borrow", &signed_in), "click {'target':'input'}", "press {'key':'a'}", "screenshot {}"];
    let outcome = web.run("Go", &["--tab", &signed_in], &steps, "n");
    assert!(outcome.held_back(&[MAIL]).results.contains("pressed a in"), "{outcome:#?}");
    let steps = [&tab("borrow", &signed_in), "screenshot {}", "snapshot {}"];
    web.run("Again", &["--continue", "last", "--tab", &signed_in], &steps, "y").reached(&[MAIL]);
}
