//! Leaves out what would only be read again: a site's navigation, and the far end of long option lists.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use tabhand_protocol::inpage::LineKind;

use super::ViewLine;
use crate::refs::{nodes_in, without_marks};

/// A few links cost less than the note that replaces them, and are often a page's own tabs or pager.
const FEWEST_FOLDED: usize = 6;
const MOST_REMEMBERED: usize = 20_000;

/// The page on which each line of navigation was first shown.
#[derive(Default)]
pub(crate) struct SeenNavigation(HashMap<u64, u64>);

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn line_key(url: &str, line: &ViewLine) -> u64 {
    hash((url.split('/').nth(2), without_marks(&line.text)))
}

impl SeenNavigation {
    pub fn remember(&mut self, url: &str, line: &ViewLine) {
        if line.kind == Some(LineKind::Navigation) {
            if self.0.len() >= MOST_REMEMBERED {
                self.0.clear();
            }
            self.0.entry(line_key(url, line)).or_insert_with(|| hash(url));
        }
    }

    fn was_seen_elsewhere(&self, url: &str, line: &ViewLine) -> bool {
        let is_pager = || {
            ["[next", "[prev", "[older", "[newer", "[下一", "[上一"]
                .iter()
                .any(|word| line.text.to_lowercase().contains(word))
        };
        line.kind == Some(LineKind::Navigation)
            && self.0.get(&line_key(url, line)).is_some_and(|page| *page != hash(url))
            && !is_pager()
    }

    /// The lines to show, and how many links were folded away.
    pub fn fold(&self, url: &str, lines: Vec<ViewLine>) -> (Vec<ViewLine>, usize) {
        let seen = |line: &ViewLine| self.was_seen_elsewhere(url, line);
        let links: usize = lines.iter().filter(|line| seen(line)).map(|line| nodes_in(&line.text).count()).sum();
        if links < FEWEST_FOLDED {
            return (lines, 0);
        }
        (lines.into_iter().filter(|line| !seen(line)).collect(), links)
    }
}

pub(crate) fn fold_options(lines: Vec<ViewLine>) -> Vec<ViewLine> {
    let is_surplus = |line: &ViewLine| line.kind == Some(LineKind::Surplus);
    let runs = lines.chunk_by(|a, b| is_surplus(a) && is_surplus(b));
    runs.map(|run| match run {
        [line] => line.clone(),
        _ => ViewLine {
            text: format!("({} more options: name one in select, or use --find)", run.len()),
            ..run[0].clone()
        },
    })
    .collect()
}
