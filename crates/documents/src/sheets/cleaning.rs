//! Turns a sheet as people save it into the table that a clean one gives.

use std::collections::BTreeSet;

use super::grid::{CellBudget, Grid, SparseRow, address};
use crate::document::Sheet;
use crate::refusal::Outcome;

/// The header is looked for among this many filled rows.
const MAX_TITLE_ROWS: usize = 30;
/// How many rows show how wide the table is.
const SAMPLED_ROWS: usize = 50;
const MAX_LISTED_PLACES: usize = 5;
const TOTAL_LABELS: [&str; 10] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "合計", "總計"];

pub(crate) struct Cleaned {
    pub sheet: Sheet,
    /// In the grid.
    pub header_row: Option<u32>,
    /// Where in the grid each column of the table is.
    pub columns: Vec<u32>,
}

pub(crate) fn clean(mut grid: Grid, budget: &mut CellBudget) -> Outcome<Cleaned> {
    grid.rows.retain(|_, cells| cells.iter().any(|(_, text)| !text.trim().is_empty()));
    let header_row = header_row(&grid);
    let mut notes = Vec::new();
    if let Some(header_row) = header_row {
        repeat_merged_cells(&mut grid, header_row)?;
        let table_rows = grid.rows.split_off(&header_row);
        notes.extend(std::mem::replace(&mut grid.rows, table_rows).into_values().map(title_line));
    }
    if !grid.formulas_without_value.is_empty() {
        let places = listed(grid.formulas_without_value.iter().map(|(row, column)| address(*row, *column)));
        notes.push(format!("Formulas that were saved without a value are empty here: {places}."));
    }

    let columns: BTreeSet<u32> = grid.rows.values().flatten().map(|(column, _)| *column).collect();
    let columns = Vec::from_iter(columns);
    budget.spend(grid.rows.len().saturating_mul(columns.len()))?;
    let mut sheet = Sheet { name: grid.name, is_hidden: grid.is_hidden, notes, ..Sheet::default() };
    for (row, cells) in grid.rows {
        let cells = spread(cells, &columns);
        if Some(row) == header_row {
            sheet.table.headers = cells.iter().map(|header| header.trim().to_owned()).collect();
        } else {
            sheet.table.rows.push(cells);
            sheet.row_numbers.push(row.saturating_add(1));
        }
    }
    // The row stays, since it may be data. Whoever adds up the rows or works through them should know of it.
    sheet.notes.extend(sheet.total_row().map(|row| format!("Row {row} seems to be a total of the others.")));
    Ok(Cleaned { sheet, header_row, columns })
}

impl Sheet {
    /// The number of its last row, if that is labelled as a total.
    pub fn total_row(&self) -> Option<u32> {
        let label = self.table.rows.last()?.iter().find(|cell| !cell.is_empty())?.to_lowercase();
        let is_total = TOTAL_LABELS.contains(&label.trim().trim_end_matches([':', '：']));
        is_total.then_some(*self.row_numbers.last()?)
    }
}

/// The first few, and how many more there are.
pub(super) fn listed(places: impl ExactSizeIterator<Item = String>) -> String {
    let more = places.len().saturating_sub(MAX_LISTED_PLACES);
    let first = places.take(MAX_LISTED_PLACES).collect::<Vec<_>>().join(", ");
    if more == 0 { first } else { format!("{first} and {more} more") }
}

/// The first row, unless it and those after it are narrower than the table in the way that titles are.
fn header_row(grid: &Grid) -> Option<u32> {
    let rows: Vec<(u32, &SparseRow)> =
        grid.rows.iter().take(MAX_TITLE_ROWS + SAMPLED_ROWS).map(|(row, cells)| (*row, cells)).collect();
    let first = rows.first()?.0;
    let width = rows.iter().map(|(_, cells)| cells.len()).max()?;
    let is_before_gap = |index: usize| rows.get(index + 1).is_some_and(|next| next.0 > rows[index].0 + 1);

    let is_title = |index: usize| {
        let cells = rows[index].1;
        let Some((_, next)) = rows.get(index + 1) else { return false };
        // A header often leaves the column of row labels without a name.
        let lacks_only_the_corner = cells.len() + 1 == width && next.len() == width && cells[0].0 > next[0].0;
        let is_label_and_value = cells.len() == 2 && (cells[0].1.trim_end().ends_with(':') || is_before_gap(index));
        cells.len() < width && !lacks_only_the_corner && (cells.len() * 2 <= width || is_label_and_value)
    };
    let header = (0..rows.len()).find(|index| !is_title(*index))?;
    if header == 0 || header > MAX_TITLE_ROWS {
        return Some(first);
    }

    // One wide row among narrow ones is a ragged row, and what stands above it is no title.
    let widest_title = rows[..header].iter().map(|(_, cells)| cells.len()).max()?;
    let below = &rows[header + 1..];
    let wider_below = below.iter().filter(|(_, cells)| cells.len() > widest_title).count();
    let is_borne_out = if below.is_empty() { header == 1 } else { wider_below * 2 >= below.len() };
    Some(if is_borne_out || is_before_gap(header - 1) { rows[header].0 } else { first })
}

/// A merge that reaches down from a title into the header names that column. The header's own are no data.
fn repeat_merged_cells(grid: &mut Grid, header_row: u32) -> Outcome<()> {
    for merge in std::mem::take(&mut grid.merges) {
        let Some(text) = grid.text_at(merge.first_row, merge.column).map(str::to_owned) else { continue };
        let first_row = merge.first_row.max(header_row);
        let last_row = if merge.first_row <= header_row { merge.last_row.min(header_row) } else { merge.last_row };
        if first_row > last_row {
            continue;
        }
        let filled_rows: Vec<u32> = grid.rows.range(first_row..=last_row).map(|(row, _)| *row).collect();
        for row in filled_rows {
            grid.fill(row, merge.column, text.clone())?;
        }
    }
    Ok(())
}

fn title_line(cells: SparseRow) -> String {
    cells.iter().map(|(_, text)| text.trim()).collect::<Vec<_>>().join(" | ")
}

fn spread(cells: SparseRow, columns: &[u32]) -> Vec<String> {
    let mut cells = cells.into_iter().peekable();
    let text_in = |column: &u32| cells.next_if(|(own, _)| own == column).map(|(_, text)| text).unwrap_or_default();
    columns.iter().map(text_in).collect()
}
