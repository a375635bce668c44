//! What a schedule that tells only of changes remembers of its runs, and what it makes of the next.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabhand_protocol::chat::{ChangedLine, ChatState, Ending, News, Verdict};
use tabhand_protocol::text::{clip_line, counted};

use super::difference::{LONGEST_LINE, difference};

/// The schedule's file is written again at each run. Of a longer result, the rest is kept as a digest.
const MOST_KEPT_BYTES: usize = 256 << 10;
const MOST_LINES_TOLD: usize = 10;
const MOST_LINES_KEPT: usize = 50;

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
    pub fn note(&mut self, ending: &Ending, result: Option<String>) -> News {
        if ending.state == ChatState::Stopped {
            return News::default();
        }
        // An agent that met a login page has no result to compare.
        if ending.state != ChatState::Completed || ending.verdict == Verdict::Blocked {
            let cause = ending.error.as_ref().map(ToString::to_string).or(ending.answer.clone()).unwrap_or_default();
            let cause = clip_line(cause.lines().next().unwrap_or_default(), LONGEST_LINE);
            let was_failing = std::mem::replace(&mut self.is_failing, true);
            // An unknown run also holds up all later ones.
            let is_told = !was_failing || ending.state == ChatState::Unknown;
            return News { text: is_told.then(|| format!("The run failed: {cause}")), failed: true, ..News::default() };
        }
        let now = kept(result.or(ending.answer.clone()).unwrap_or_default().trim());
        let last = self.result.replace(now.clone());
        let mut changes = last.as_ref().map(|last| difference(last, &now)).unwrap_or_default();
        let more_changes = changes.len().saturating_sub(MOST_LINES_KEPT) as u32;
        let recovered = std::mem::take(&mut self.is_failing);
        let text = in_words(recovered, &changes);
        changes.truncate(MOST_LINES_KEPT);
        News { text, is_first: last.is_none(), failed: false, recovered, changes, more_changes }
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

fn in_words(recovered: bool, changes: &[ChangedLine]) -> Option<String> {
    let mut lines = Vec::new();
    if recovered {
        lines.push("It works again.".to_owned());
    }
    if !changes.is_empty() {
        lines.push("Changed:".to_owned());
    }
    let told = changes.iter().take(MOST_LINES_TOLD);
    lines.extend(told.map(|ChangedLine { is_new, text }| format!("{} {text}", if *is_new { '+' } else { '-' })));
    if changes.len() > MOST_LINES_TOLD {
        lines.push(format!("and {}", counted(changes.len() - MOST_LINES_TOLD, "more line")));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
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
            assert_eq!(watch.note(&ending, None).text.as_deref(), told, "{ending:?}");
        }
        let long = "row\n".repeat(MOST_KEPT_BYTES);
        watch.note(&answered(""), Some(long.clone()));
        assert!(watch.note(&answered(""), Some(long + "one more")).text.is_some_and(|told| told.contains("checksum")));
    }
}
