//! `--permission ask-new-sites` asks in a browser without logins too.

use serde_json::json;

use crate::case::{Bench, HERE};

const ASKING: &[&str] = &["--permission", "ask-new-sites"];

#[test]
fn each_site_is_asked_once_and_always_is_kept_until_it_is_revoked() {
    let bench = Bench::new();
    let (site, goal) = (&bench.site, bench.site.other_url("/goal"));
    site.page("/goal", "<p>Arrived");
    site.route("/hop", move |_| tabhand_testkit::Answer::redirect(&goal));
    let orders =
        r##"<p>ORDER click {"target":"#go"}<p>ORDER open {"url":"{here}/hop"}<p><a id=go href={other}/goal>Go</a>"##;
    let start = site.page("/start", &orders.replace("{here}", &site.url("")));
    let ask = |answers: &str| {
        let (run, results) = bench.obey(&start, ASKING, answers);
        (run.stderr.matches("[y/a/e/N]").count(), results)
    };
    let granted = || {
        let lists = bench.data(&["site", "list"]);
        lists["granted"].as_array().unwrap().iter().map(|it| it["site"].clone()).collect::<Vec<_>>()
    };

    assert_eq!(ask("n\n").0, 1);
    assert!(site.visits("/start").is_empty() && granted().is_empty());

    // A no holds for the rest of the reply, so the redirect asks nothing.
    let (questions, results) = ask("a\nn\n");
    assert_eq!((questions, granted()), (2, vec![json!(HERE)]), "{results}");
    assert!(site.visits("/goal").is_empty() && results.contains("the user has not allowed localhost"), "{results}");

    let (questions, results) = ask("a\n");
    assert!(
        questions == 1 && results.contains("allowed the site that it led to") && results.contains("Arrived"),
        "{results}"
    );
    bench.ok(&["daemon", "stop"]);
    assert_eq!((ask("").0, granted()), (0, vec![json!(HERE), json!("localhost")]));

    // A yes lets a redirect go on by itself.
    bench.ok(&["site", "revoke", "localhost"]);
    let (run, results) = bench.obey(&site.url("/hop"), ASKING, "y\n");
    assert!(run.stderr.contains("use the site localhost") && results.contains("Arrived"), "{run}\n{results}");
}
