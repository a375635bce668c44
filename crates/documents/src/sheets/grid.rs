//! A sheet as it was saved. Only filled cells are held, so one far-away cell costs no more than a near one.

use std::collections::BTreeMap;

use crate::limits::MAX_CELLS;
use crate::refusal::{Outcome, Refusal};

/// Filled cells by their column, from left to right.
pub(crate) type SparseRow = Vec<(u32, String)>;

/// Rows and columns count from 0.
#[derive(Default)]
pub(crate) struct Grid {
    pub name: String,
    pub is_hidden: bool,
    pub rows: BTreeMap<u32, SparseRow>,
    pub merges: Vec<Merge>,
    /// The row and column of each formula that was saved without its result.
    pub formulas_without_value: Vec<(u32, u32)>,
    budget: CellBudget,
}

/// Merged cells. Their text is in the top left one.
pub(crate) struct Merge {
    pub first_row: u32,
    pub last_row: u32,
    pub column: u32,
}

impl From<calamine::Dimensions> for Merge {
    fn from(area: calamine::Dimensions) -> Self {
        Self { first_row: area.start.0, last_row: area.end.0, column: area.start.1 }
    }
}

impl Grid {
    pub(crate) fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, ..Self::default() }
    }

    /// A cell that has text keeps it.
    pub(crate) fn fill(&mut self, row: u32, column: u32, text: String) -> Outcome<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.budget.spend(1)?;
        let cells = self.rows.entry(row).or_default();
        if let Err(place) = cells.binary_search_by_key(&column, |(column, _)| *column) {
            cells.insert(place, (column, text));
        }
        Ok(())
    }

    pub(crate) fn text_at(&self, row: u32, column: u32) -> Option<&str> {
        let cells = self.rows.get(&row)?;
        let place = cells.binary_search_by_key(&column, |(column, _)| *column).ok()?;
        Some(&cells[place].1)
    }
}

#[derive(Default)]
pub(crate) struct CellBudget {
    spent: usize,
}

impl CellBudget {
    pub(crate) fn spend(&mut self, cells: usize) -> Outcome<()> {
        self.spent = self.spent.saturating_add(cells);
        if self.spent > MAX_CELLS { Err(Refusal::TooManyCells) } else { Ok(()) }
    }
}

/// Such as `AB12`.
pub(crate) fn address(row: u32, column: u32) -> String {
    let mut letters = String::new();
    let mut rest = u64::from(column) + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{}", u64::from(row) + 1)
}
