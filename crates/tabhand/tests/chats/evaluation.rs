//! The harness of `cargo xtask eval`. Tests have no network, so a small page stands in for the suite, behind its interface.

#[path = "../../benches/eval/harness.rs"]
mod harness;

use std::fs;
use std::time::Duration;

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::{Home, PATIENCE};

use self::harness::{Harness, Summary};
use crate::desk::{Desk, click, conclude, expect};

const CORE: &str = "var WOB_DONE_GLOBAL = false, WOB_RAW_REWARD_GLOBAL = 0, wanted;
    Math.seedrandom = (seed) => wanted = ['Left', 'Right'][seed % 2];
    var core = {
      hideDisplay() { score.hidden = true; },
      startEpisodeReal() { query.textContent = `Press ${wanted}.`; },
      getUtterance: () => query.textContent,
      endEpisode(reward) { WOB_DONE_GLOBAL = true; score.textContent = `Score ${WOB_RAW_REWARD_GLOBAL = reward}`; },
    };";
const TASK: &str = r#"<script src="../core/core.js"></script><p id=query></p><p id=score></p><p id=cover></p>
    <button>Left</button><button>Right</button><button>Half</button><script>core.cover_div = cover;
    onclick = ({target}) => core.endEpisode({[wanted]: 1, Half: 0.5}[target.textContent] ?? -1)</script>"#;

#[test]
fn episodes_are_scored_by_the_page_and_not_by_the_agent() {
    let desk = Desk::new();
    let suite = desk.path().join("suite");
    for (path, text) in [("core/core.js", CORE), ("miniwob/press.html", TASK)] {
        fs::create_dir_all(suite.join(path).parent().unwrap()).unwrap();
        fs::write(suite.join(path), text).unwrap();
    }
    let tabhand = || desk.command(&[]);
    let harness = Harness::new(suite.clone(), &tabhand, vec!["--model".into(), "chosen".into()], PATIENCE);
    assert_eq!(harness.tasks().unwrap(), ["press"]);
    let play = |seed, replies: Vec<Reply>| {
        replies.into_iter().chain([Reply::text("Done, and right.")]).for_each(|reply| _ = desk.model.push(reply));
        harness.play("press", seed).unwrap()
    };
    let proven = |button| vec![click(button), expect(json!({"text": "The task has ended."})), conclude(&[&["c1"]])];
    let episodes = [
        play(0, proven("text=Left")),
        play(1, proven("text=Left")),
        // A second attempt does not count.
        play(2, vec![click("text=Half"), Reply::call("reload", json!({})), click("text=Left")]),
        play(3, vec![]),
    ];
    assert_eq!(episodes.each_ref().map(|episode| episode.reward), [Some(1.0), Some(-1.0), Some(0.5), None]);
    assert_eq!(episodes[1].instruction, "Press Right.");
    let requests = desk.model.requests();
    assert!(requests.iter().all(|request| request.body["model"] == "chosen" && !request.contains("Score ")));
    let summary = Summary(&episodes).to_string();
    let tokens = format!("| Input tokens an episode | {} |", requests.len() as u64 * Reply::INPUT_TOKENS / 4);
    for row in [
        "| Succeeded, by the page's reward | 1 of 4 (25.0%) |",
        "| The verdict disagreed with the reward | 1 of 4 (25.0%) |",
        "| Steps an episode | 3.2 |",
        "| checks passed | 1 | 1 |",
        "| not checked | 0 | 2 |",
        &tokens,
    ] {
        assert!(summary.contains(row), "{row} is not in\n{summary}");
    }

    desk.model.push(Reply::text("Thinking").stall());
    let hurried = Harness::new(suite.clone(), &tabhand, Vec::new(), Duration::from_secs(5));
    assert_eq!(json!(hurried.play("press", 4).unwrap())["state"], "stopped");

    let keyless = Home::new();
    let without_a_key = || keyless.command(&[]);
    let unusable = Harness::new(suite, &without_a_key, vec!["--provider".into(), "anthropic".into()], PATIENCE);
    assert!(unusable.play("press", 0).unwrap_err().to_string().contains("model_auth"));
}
