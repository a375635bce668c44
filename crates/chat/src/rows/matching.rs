//! Which of the rows that have had their turn a file's rows are, after the user has mended, added, sorted or removed some.

use std::collections::{BTreeMap, HashMap, VecDeque};

/// A digest of each of a row's values, by parameter.
pub type Cells = BTreeMap<String, u64>;

pub struct Row<'a> {
    pub number: u32,
    pub cells: &'a Cells,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Match {
    New,
    /// It has the values of the earlier row at this index.
    Same(usize),
    /// It looks like that row, with some value changed.
    Changed(usize),
}

pub fn match_rows(earlier: &[Row], now: &[Row]) -> Vec<Match> {
    let mut matches = vec![Match::New; now.len()];
    let mut is_taken = vec![false; earlier.len()];
    // Twins keep their own states while their rows stay where they were, and else are paired in their order.
    pair(earlier, now, &mut matches, &mut is_taken, Match::Same, |row| Some((row.number, row.cells.clone())));
    let is_the_same_file = matches.iter().any(|found| *found != Match::New);
    pair(earlier, now, &mut matches, &mut is_taken, Match::Same, |row| Some(row.cells.clone()));

    // A value that only one row has, such as its email address, still tells which row it is.
    let parameters: Vec<_> = now.first().iter().flat_map(|row| row.cells.keys()).collect();
    for parameter in parameters {
        let counts = |rows: &[Row]| {
            let mut counts = HashMap::<u64, usize>::new();
            rows.iter()
                .filter_map(|row| row.cells.get(parameter))
                .for_each(|value| *counts.entry(*value).or_default() += 1);
            counts
        };
        let counts = [counts(earlier), counts(now)];
        let own_value = |row: &Row| {
            row.cells.get(parameter).copied().filter(|value| counts.iter().all(|it| it.get(value) == Some(&1)))
        };
        pair(earlier, now, &mut matches, &mut is_taken, Match::Changed, own_value);
    }
    // With no row in common, the file has been filled anew, and its numbers mean nothing.
    if is_the_same_file {
        pair(earlier, now, &mut matches, &mut is_taken, Match::Changed, |row| Some(row.number));
    }
    matches
}

/// Pairs the rows that are left and have the same key.
fn pair<K: std::hash::Hash + Eq>(
    earlier: &[Row],
    now: &[Row],
    matches: &mut [Match],
    is_taken: &mut [bool],
    found: fn(usize) -> Match,
    key: impl Fn(&Row) -> Option<K>,
) {
    let mut left = HashMap::<K, VecDeque<usize>>::new();
    for (index, row) in earlier.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
        key(row).into_iter().for_each(|key| left.entry(key).or_default().push_back(index));
    }
    for (row, matched) in now.iter().zip(matches).filter(|(_, matched)| **matched == Match::New) {
        if let Some(index) = key(row).and_then(|key| left.get_mut(&key)?.pop_front()) {
            is_taken[index] = true;
            *matched = found(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Match::{Changed, New, Same};
    use super::*;

    /// Each row is a person and a role.
    fn matched(earlier: &[(u64, u64)], now: &[(u64, u64)]) -> Vec<Match> {
        let cells = |rows: &[(u64, u64)]| -> Vec<Cells> {
            rows.iter()
                .map(|(person, role)| Cells::from([("person".into(), *person), ("role".into(), *role)]))
                .collect()
        };
        fn rows(cells: &[Cells]) -> Vec<Row<'_>> {
            cells.iter().zip(2..).map(|(cells, number)| Row { number, cells }).collect()
        }
        match_rows(&rows(&cells(earlier)), &rows(&cells(now)))
    }

    #[test]
    fn a_row_is_known_again_after_it_was_moved_or_mended() {
        let earlier = [(1, 7), (2, 7), (3, 7)];
        assert_eq!(matched(&earlier, &[(9, 7), (3, 7), (1, 7), (2, 8)]), [New, Same(2), Same(0), Changed(1)]);
        assert_eq!(matched(&earlier, &[(1, 7), (5, 7), (3, 7), (4, 7)]), [Same(0), Changed(1), Same(2), New]);
        assert_eq!(matched(&earlier, &[(4, 7), (5, 7)]), [New, New]);
        assert_eq!(matched(&[(1, 7), (1, 7)], &[(1, 7), (1, 7), (1, 7)]), [Same(0), Same(1), New]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_earlier_row_is_used_twice_and_none_that_is_still_there_is_new(
            earlier in prop::collection::vec((0..6u64, 0..2u64), 0..8),
            now in prop::collection::vec((0..6u64, 0..2u64), 0..8),
        ) {
            let matches = matched(&earlier, &now);
            let mut used: Vec<_> = matches.iter().filter_map(|it| match it { Same(at) | Changed(at) => Some(*at), New => None }).collect();
            let count = used.len();
            used.sort();
            used.dedup();
            prop_assert_eq!(used.len(), count);
            for row in &now {
                let among = |rows: &[(u64, u64)]| rows.iter().filter(|other| *other == row).count();
                let same = now.iter().zip(&matches).filter(|(other, it)| *other == row && matches!(it, Same(at) if earlier[*at] == *row));
                prop_assert_eq!(same.count(), among(&earlier).min(among(&now)));
            }
        }
    }
}
