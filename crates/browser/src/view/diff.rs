//! What changed between two views of one document.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use tabhand_protocol::inpage::{LineKind, NodeId, Place};

use super::fold::fold_options;
use super::tokens::{estimate, shorten};
use super::{PageView, Printed, ViewLine};
use crate::refs::{nodes_in, without_marks};

const ADDED_BUDGET: usize = 1100;
/// What went away matters less than what came, and a few lines say what it was.
const REMOVED_SHOWN: usize = 4;
const LONGEST_REMOVED: usize = 40;
/// After this the comparison settles for a coarser answer.
const COMPARING_TIME: Duration = Duration::from_millis(300);

pub(crate) struct Difference {
    removed: Vec<ViewLine>,
    added: Vec<ViewLine>,
}

impl Difference {
    pub fn between<'a>(before: &'a [ViewLine], after: &'a [ViewLine]) -> Self {
        let keys = |lines: &'a [ViewLine]| -> Vec<_> {
            lines.iter().map(|line| (line.document, line.text.as_str())).collect()
        };
        let deadline = Some(Instant::now() + COMPARING_TIME);
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for step in capture_diff_slices_deadline(Algorithm::Patience, &keys(before), &keys(after), deadline) {
            if step.tag() != DiffTag::Equal {
                removed.extend_from_slice(&before[step.old_range()]);
                added.extend_from_slice(&after[step.new_range()]);
            }
        }
        // The old form of a line that is shown anew would only repeat it.
        let nodes = |line: &ViewLine| -> Vec<_> { nodes_in(&line.text).map(|node| (line.document, node)).collect() };
        let kept_nodes: HashSet<_> = added.iter().flat_map(nodes).collect();
        let kept_words: HashSet<_> = added.iter().map(|line| without_marks(&line.text)).collect();
        removed.retain(|line| {
            let own = nodes(line);
            let updated = !own.is_empty() && own.iter().all(|node| kept_nodes.contains(node));
            !updated && !kept_words.contains(&without_marks(&line.text))
        });
        Self { removed, added }
    }

    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }

    /// So much of the page was replaced that it is better read afresh.
    pub fn is_a_new_page(&self, after: &[ViewLine]) -> bool {
        self.removed.len() > REMOVED_SHOWN && self.added.len() * 2 > after.len()
    }

    /// Drops the line of a control whose new state the receipt gives already.
    pub fn omit(&mut self, document: u64, node: NodeId) {
        self.added.retain(|line| !(line.document == document && nodes_in(&line.text).eq([node])));
    }

    pub fn print(self, after: &PageView) -> Printed {
        let mut printed = Printed::default();
        for line in self.removed.iter().take(REMOVED_SHOWN) {
            printed.note(&format!("- {}", shorten(without_marks(&line.text).trim_start(), LONGEST_REMOVED)));
        }
        if self.removed.len() > REMOVED_SHOWN {
            printed.note(&format!("- ({} more lines)", self.removed.len() - REMOVED_SHOWN));
        }
        let mut added = fold_options(self.added);
        for line in &mut added {
            line.text = shorten(&line.text, ADDED_BUDGET / 2);
        }
        let mut order: Vec<_> = (0..added.len()).collect();
        order.sort_by_key(|index| {
            (added[*index].kind != Some(LineKind::Alert), added[*index].covered, added[*index].place != Place::On)
        });
        let mut spent = 0;
        let fitting = order.iter().take_while(|index| {
            spent += estimate(&added[**index].text) + 1;
            spent <= ADDED_BUDGET
        });
        let mut shown: Vec<_> = fitting.copied().collect();
        shown.sort_unstable();
        shown.iter().for_each(|index| printed.line(after, "+ ", &added[*index]));
        if shown.len() < added.len() {
            printed.note(&format!("+ ({} more lines: use snapshot)", added.len() - shown.len()));
        }
        printed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(before: &[&str], after: &[&str]) -> (Vec<String>, Vec<String>) {
        let lines = |texts: &[&str]| -> Vec<_> {
            texts.iter().map(|text| ViewLine { text: (*text).to_owned(), ..ViewLine::default() }).collect()
        };
        let Difference { removed, added } = Difference::between(&lines(before), &lines(after));
        let texts = |lines: Vec<ViewLine>| lines.iter().map(|line| without_marks(&line.text)).collect();
        (texts(removed), texts(added))
    }

    #[test]
    fn replaced_text_shows_both_sides() {
        assert_eq!(changes(&["Cart", "0 items"], &["Cart", "1 item"]), (vec!["0 items".into()], vec!["1 item".into()]));
    }

    #[test]
    fn a_control_that_changed_state_or_was_rebuilt_shows_only_as_it_is_now() {
        assert_eq!(changes(&["box \u{1}1\u{2}"], &["box \u{1}1\u{2} checked"]), (vec![], vec!["box checked".into()]));
        assert_eq!(changes(&["Save \u{1}1\u{2}"], &["Save \u{1}2\u{2}"]), (vec![], vec!["Save".into()]));
    }
}
