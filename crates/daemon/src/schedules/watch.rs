//! What a schedule that tells only of changes remembers of its runs, and what it makes of the next.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use similar::{ChangeTag, TextDiff};
use tabhand_protocol::chat::{ChatState, Ending, Verdict};
use tabhand_protocol::text::{clip_line, counted};

/// The schedule's file is written again at each run. Of a longer result, the rest is kept as a digest.
const MOST_KEPT_BYTES: usize = 256 << 10;
const MOST_LINES_TOLD: usize = 10;
const LONGEST_LINE: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// Of the last run that worked.
    result: Option<String>,
    is_failing: bool,
}

impl Watch {
    pub fn is_new(&self) -> bool {
        *self == Self::default()
    }

    /// What to tell the user of a run. `result` is its script's or extraction's, and else its answer counts.
    pub fn note(&mut self, ending: &Ending, result: Option<String>) -> Option<String> {
        if ending.state == ChatState::Stopped {
            return None;
        }
        // An agent that met a login page has no result to compare.
        if ending.state != ChatState::Completed || ending.verdict == Verdict::Blocked {
            let cause = ending.error.as_ref().map(ToString::to_string).or(ending.answer.clone()).unwrap_or_default();
            let cause = clip_line(cause.lines().next().unwrap_or_default(), LONGEST_LINE);
            let was_failing = std::mem::replace(&mut self.is_failing, true);
            // An unknown run also holds up all later ones.
            return (!was_failing || ending.state == ChatState::Unknown).then(|| format!("The run failed: {cause}"));
        }
        let now = kept(result.or(ending.answer.clone()).unwrap_or_default().trim());
        let change = self.result.replace(now.clone()).filter(|last| *last != now).map(|last| difference(&last, &now));
        match (std::mem::take(&mut self.is_failing), change) {
            (true, Some(change)) => Some(format!("It works again.\n{change}")),
            (true, None) => Some("It works again.".to_owned()),
            (false, change) => change,
        }
    }
}

fn kept(result: &str) -> String {
    match result.split_at(result.floor_char_boundary(MOST_KEPT_BYTES)) {
        (all, "") => format!("{all}\n"),
        (start, rest) => {
            let digest: String = Sha256::digest(rest).iter().take(4).map(|byte| format!("{byte:02x}")).collect();
            format!("{start}\n(and more, with the checksum {digest})\n")
        }
    }
}

fn difference(last: &str, now: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(last, now);
    let changed =
        diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal && !change.value().trim().is_empty());
    let mut lines: Vec<_> =
        changed.map(|change| format!("{} {}", change.tag(), clip_line(change.value(), LONGEST_LINE))).collect();
    if lines.len() > MOST_LINES_TOLD {
        let rest = lines.split_off(MOST_LINES_TOLD).len();
        lines.push(format!("and {}", counted(rest, "more line")));
    }
    format!("Changed:\n{}", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use tabhand_protocol::{Error, ErrorCode};

    use super::*;

    #[test]
    fn a_change_a_failure_and_the_recovery_are_each_told_once() {
        let answered = |answer: &str| Ending::new(ChatState::Completed, Some(answer.to_owned()), None);
        let failed =
            || Ending::new(ChatState::Failed, None, Some(Error::new(ErrorCode::NavigationFailed, "it is down")));
        let mut watch = Watch::default();
        for (ending, told) in [
            (answered("Lamp 20\nDesk 90"), None),
            (answered("Lamp 20\nDesk 90 "), None),
            (answered("Lamp 18\nDesk 90"), Some("Changed:\n- Lamp 20\n+ Lamp 18")),
            (failed(), Some("The run failed: it is down")),
            (failed(), None),
            (Ending::new(ChatState::Stopped, None, None), None),
            (Ending { verdict: Verdict::Blocked, ..answered("Please sign in") }, None),
            (answered("Lamp 18\nDesk 90"), Some("It works again.")),
            (answered("Lamp 18\nDesk 90"), None),
        ] {
            assert_eq!(watch.note(&ending, None).as_deref(), told, "{ending:?}");
        }
        let long = "row\n".repeat(MOST_KEPT_BYTES);
        watch.note(&answered(""), Some(long.clone()));
        assert!(watch.note(&answered(""), Some(long + "one more")).is_some_and(|told| told.contains("checksum")));
    }
}
