//! Sheets of every format become grids, and one cleaning turns a grid into a table.

pub(crate) mod cell_text;
mod cleaning;
pub(crate) mod grid;
pub(crate) mod ods;
pub(crate) mod records;
pub(crate) mod separated;
pub(crate) mod xls;
mod xls_formats;
pub(crate) mod xlsx;

use grid::{CellBudget, Grid};

use crate::document::Sheet;
use crate::refusal::{Outcome, Refusal};

pub(crate) fn cleaned(grids: Vec<Grid>) -> Outcome<Vec<Sheet>> {
    if grids.is_empty() {
        return Err(Refusal::damaged("it has no sheet of cells"));
    }
    let mut budget = CellBudget::default();
    grids.into_iter().map(|grid| Ok(cleaning::clean(grid, &mut budget)?.sheet)).collect()
}
