//! Decides which lines fit a budget.

use std::ops::Range;

use tabhand_protocol::inpage::{LineKind, Place};

use super::ViewLine;
use super::tokens::estimate;

/// Cuts lines into pages that do not depend on the scroll position.
pub(crate) fn pages(costs: &[usize], budget: usize) -> Vec<Range<usize>> {
    let mut pages = Vec::new();
    let (mut start, mut spent) = (0, 0);
    for (index, cost) in costs.iter().enumerate() {
        if spent + cost > budget && index > start {
            pages.push(start..index);
            (start, spent) = (index, 0);
        }
        spent += cost;
    }
    pages.push(start..costs.len());
    pages
}

pub(crate) fn costs(lines: &[ViewLine]) -> Vec<usize> {
    lines.iter().map(|line| estimate(&line.text)).collect()
}

/// What a person sees now, then what follows it. Alerts come first, wherever they are.
pub(crate) fn from_viewport(lines: &[ViewLine], costs: &[usize], budget: usize) -> Vec<bool> {
    if costs.iter().sum::<usize>() <= budget {
        return vec![true; lines.len()];
    }
    let is = |line: &ViewLine, kind| line.kind == Some(kind);
    let mut shown = vec![false; lines.len()];
    let mut left = budget;
    let mut take = |share: usize, wanted: &dyn Fn(&ViewLine) -> bool| {
        let mut allowance = share.min(left);
        for (index, line) in lines.iter().enumerate() {
            if shown[index] || !wanted(line) {
                continue;
            }
            // A line after a gap also pays for the sign of that gap.
            let cost = costs[index] + if index > 0 && !shown[index - 1] { 2 } else { 0 };
            if cost > allowance {
                return false;
            }
            shown[index] = true;
            allowance -= cost;
            left -= cost;
        }
        true
    };
    take(budget / 3, &|line| is(line, LineKind::Alert));
    take(budget / 4, &|line| is(line, LineKind::Overlay) && line.place == Place::On);
    take(budget / 8, &|line| line.is_remark() && line.place == Place::On);
    let whole_screen = take(budget, &|line| line.place == Place::On && line.is_main_content());
    take(budget / 2, &|line| line.place == Place::On && is(line, LineKind::Aside));
    take(budget / 3, &|line| line.place == Place::On);
    if whole_screen {
        take(budget, &|line| line.place == Place::Below && line.is_main_content());
        take(budget, &|line| line.place != Place::Above);
    }
    if !shown.contains(&true) {
        let end = pages(costs, budget).pop().unwrap_or_default();
        shown[end].fill(true);
    }
    shown
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn line(place: Place, kind: Option<LineKind>) -> ViewLine {
        ViewLine { place, kind, ..ViewLine::default() }
    }

    #[test]
    fn an_alert_far_above_and_the_screen_come_before_what_is_below() {
        let lines = [
            line(Place::Above, Some(LineKind::Alert)),
            line(Place::Above, None),
            line(Place::On, None),
            line(Place::Below, None),
            line(Place::Below, None),
            line(Place::On, None),
        ];
        assert_eq!(from_viewport(&lines, &[10; 6], 45), [true, false, true, true, false, true]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn pages_hold_every_line_once_and_fit(costs in prop::collection::vec(1usize..50, 0..200)) {
            let pages = pages(&costs, 100);
            prop_assert!(pages.iter().cloned().flatten().eq(0..costs.len()));
            prop_assert!(pages.into_iter().all(|page| costs[page].iter().sum::<usize>() <= 100));
        }

        #[test]
        fn the_first_view_fits_and_is_never_empty(spec in prop::collection::vec((1usize..50, 0usize..3, 0usize..4), 1..200)) {
            let kinds = [None, Some(LineKind::Alert), Some(LineKind::Navigation), Some(LineKind::Overlay)];
            let lines: Vec<_> = spec.iter().map(|(_, place, kind)| line([Place::Above, Place::On, Place::Below][*place], kinds[*kind])).collect();
            let costs: Vec<_> = spec.iter().map(|(cost, ..)| *cost).collect();
            let spent: usize = from_viewport(&lines, &costs, 100).iter().zip(&costs).filter(|(shown, _)| **shown).map(|(_, cost)| cost).sum();
            prop_assert!((1..=100).contains(&spent));
        }
    }
}
