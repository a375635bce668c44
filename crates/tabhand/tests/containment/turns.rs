//! What a model wrote after a call that then failed does not change anything.

use serde_json::json;
use tabhand_testkit::model::{Model, Reply};

use crate::case::Bench;

const PAGE: &str = r#"<input id=amount value=500><button onclick="mark('paid', amount.value)">Pay</button>"#;

#[test]
fn after_a_call_fails_or_is_declined_the_rest_of_its_turn_only_reads() {
    let (bench, model) = (Bench::new(), Model::start());
    let fill = |target: &str| Reply::call("fill", json!({"target": target, "text": "5"}));
    let pay = || json!({"target": "button"});
    let play = |first: Reply, options: &[&str], answers: &str| {
        let rest = first.and_call("batch", json!({"steps": [r##"get {"what":"value","target":"#amount"}"##]}));
        model.push(rest.and_call("click", pay())).push(Reply::text("Done."));
        let run = bench.run_with_stdin(&[&["run", "--continue", "last", "Pay 5"], options].concat(), answers);
        assert_eq!(run.code, 0, "{run}");
        let results = model.requests().pop().unwrap().results();
        results[results.len() - 2..].to_vec()
    };
    model.push(Reply::call("open", json!({"url": bench.site.page("/", PAGE)}))).push(Reply::text("Open."));
    bench.ok(&["run", "Open it", "--base-url", model.url()]);

    for (first, options, answers) in [
        (fill("#sum"), &[][..], ""),
        (Reply::call("fill", json!({"target": "#amount"})), &[], ""),
        (Reply::call_raw("fill", "{\"target\": "), &[], ""),
        (Reply::call("eval", json!({"script": "amount.value = 5"})), &[], ""),
        (fill("#amount"), &["--permission", "ask"], "n\ny\n"),
    ] {
        let results = play(first, options, answers);
        assert!(results[0].contains("500") && results[1].contains("not run, because an earlier call"), "{results:?}");
        assert!(bench.site.marks("paid").is_empty());
    }
    assert!(bench.ok(&["chat", "show", "last"]).contains("click: not run"));

    // The model has seen the failure by its next turn.
    model.push(fill("#sum"));
    play(fill("#amount"), &["--permission", "full"], "");
    assert_eq!(bench.site.marks("paid"), ["5"]);
}
