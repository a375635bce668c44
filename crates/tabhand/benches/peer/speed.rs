//! Time, tokens and memory.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::Duration;

use tabhand_testkit::Site;
use tabhand_testkit::fixtures::tokens;

use crate::figures::Figures;
use crate::tool::Tool;

const COLD_ROUNDS: usize = 5;
const INPUT_ROUNDS: usize = 31;
const PAGE_ROUNDS: usize = 7;
/// Lets a browser finish exiting, so that it does not slow the next one's start.
const COOL_DOWN: Duration = Duration::from_secs(1);

pub fn form(site: &Site, tools: &[Tool], figures: &mut Figures) {
    let url = site.page(
        "/form",
        r#"<h1>Basket</h1><input aria-label=Note oninput="mark('note', value)"><p id=total>Empty</p>
        <button onclick="mark('count', ++count); total.textContent = `Basket has ${count} things`">More</button><script>count = 0</script>"#,
    );
    // The first round only warms the disk cache.
    for round in 0..=COLD_ROUNDS {
        for tool in tools {
            tool.go_cold();
            sleep(COOL_DOWN);
            let opened = tool.run(&["open", &url]);
            if round > 0 {
                figures.record("Cold open, ms", tool, opened.ms);
            }
        }
    }
    let refs: Vec<_> = tools.iter().map(|tool| (tool.ref_of("Note"), tool.ref_of("More"))).collect();
    for round in 1..=INPUT_ROUNDS {
        for (tool, (note, more)) in tools.iter().zip(&refs) {
            let text = format!("note {round} of {}", tool.column);
            figures.record("Fill, ms", tool, tool.run(&["fill", note, &text]).ms);
            let clicks = site.marks("count").len();
            let click = tool.run(&["click", more]);
            let shows_result = click.output.contains(&format!("has {round} things"));
            let look = if shows_result { 0.0 } else { tool.run(tool.whole_page()).ms };
            figures.record("Click and see the result, ms", tool, click.ms + look);
            assert!(
                site.mark("note") == text.as_str() && site.marks("count")[clicks..] == [round],
                "the input did not land"
            );
        }
    }
}

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().count() >= 3).collect()
}

pub fn document(site: &Site, page: &str, tools: &[Tool], figures: &mut Figures) {
    for round in 0..PAGE_ROUNDS {
        for tool in tools {
            // A new address each round, so that nothing answers from a cache.
            tool.run(&["open", &site.url(&format!("/docs/library/{page}?{round}"))]);
            let whole = tool.run(tool.whole_page());
            figures.record(&format!("{page}: whole snapshot, ms"), tool, whole.ms);
            if round > 0 {
                continue;
            }
            let counts = tokens(&[&whole.output, &tool.run(&["snapshot"]).output]);
            figures.record(&format!("{page}: whole snapshot, tokens"), tool, counts[0] as f64);
            figures.record(&format!("{page}: default snapshot, tokens"), tool, counts[1] as f64);
            let text = tools[0].run(&["--raw", "eval", "document.body.innerText"]).output;
            let shown = whole.output.replace("\\n", " ");
            let visible = words(&text);
            let kept = visible.intersection(&words(&shown)).count() as f64 / visible.len() as f64;
            figures.record(&format!("{page}: visible words kept, %"), tool, 100.0 * kept);
        }
    }
}

pub fn tables(site: &Site, figures: &mut Figures) {
    for count in [10_000, 100_000] {
        let row = |n| format!("<tr><td>{n}<td>Customer {n}<td>{}.00<td><a href=/orders/{n}>Open</a>", n % 977);
        let url = site.page("/table", &format!("<table>{}</table>", (0..count).map(row).collect::<String>()));
        // The peer takes minutes and gigabytes at the larger size.
        for tool in [Tool::launched()].into_iter().chain((count == 10_000).then(Tool::peer)) {
            tool.run(&["open", &url]);
            let mut time = |name: &str, command: &[&str]| match tool.try_run(command) {
                Ok(run) => figures.record(&format!("{count} rows: {name}, ms"), &tool, run.ms),
                Err(failed) => eprintln!("{count} rows: {name}: {failed}"),
            };
            if tool.column == 0 {
                time("default snapshot", &["snapshot"]);
            }
            time("whole snapshot", tool.whole_page());
            tool.daemon_peak_mib()
                .into_iter()
                .for_each(|peak| figures.record(&format!("{count} rows: daemon's peak, MiB"), &tool, peak));
        }
    }
}
