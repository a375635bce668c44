//! Reads a CSV or TSV file as a sheet.

use tabhand_protocol::decoding::decode;

use super::cleaning::{clean, listed};
use super::grid::{CellBudget, Grid};
use super::records::Records;
use crate::document::{File, Sheet};
use crate::formulas::unguarded;
use crate::kind::Kind;
use crate::refusal::{Outcome, Refusal};

pub(crate) struct SeparatedFile {
    pub sheet: Sheet,
    pub separator: char,
    /// Where in a line each column of the table is.
    pub columns: Vec<u32>,
    /// How many cells the header's line has, with the empty ones.
    pub width: usize,
}

struct RowShape {
    line: usize,
    cells: usize,
    /// Without the empty cells at its end.
    filled_cells: usize,
}

pub(crate) fn read(file: &File, kind: Kind) -> Outcome<SeparatedFile> {
    let text = decode(&file.bytes)?;
    // A file that was saved twice may have a second byte order mark, and one from DOS ends with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let records = Records::new(text, if kind == Kind::Tsv { '\t' } else { ',' });
    let separator = records.separator;
    let mut grid = Grid::new(file.name.clone(), false);
    let mut shapes = Vec::new();
    for (row, record) in (0..).zip(records) {
        let record = record?;
        let filled_cells = record.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        shapes.push(RowShape { line: record.line, cells: record.cells.len(), filled_cells });
        for (column, cell) in (0..).zip(record.cells) {
            grid.fill(row, column, shown(cell))?;
        }
    }

    let cleaned = clean(grid, &mut CellBudget::default())?;
    let mut sheet = cleaned.sheet;
    let mut width = 0;
    if let Some(header_row) = cleaned.header_row {
        let header = &shapes[header_row as usize];
        width = header.cells;
        sheet.notes.extend(check_rows(header, &shapes[header_row as usize + 1..])?);
    }
    Ok(SeparatedFile { sheet, separator, columns: cleaned.columns, width })
}

fn shown(cell: String) -> String {
    // Exports write `="00501"` so that Excel keeps the zeros.
    match cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if !text.contains('"') => text.to_owned(),
        _ => unguarded(cell),
    }
}

/// A long row has cells under the wrong headers, so it is refused. A short one is often a total, so it gets a note.
fn check_rows(header: &RowShape, rows: &[RowShape]) -> Outcome<Option<String>> {
    if let Some(long) = rows.iter().find(|row| row.filled_cells > header.cells) {
        return Err(Refusal::LongRow { line: long.line, cells: long.filled_cells, headers: header.cells });
    }
    let is_short = |row: &&RowShape| row.filled_cells > 0 && row.cells < header.filled_cells;
    let short_lines: Vec<String> = rows.iter().filter(is_short).map(|row| row.line.to_string()).collect();
    if short_lines.is_empty() {
        return Ok(None);
    }
    let lines = listed(short_lines.into_iter());
    Ok(Some(format!("Lines with fewer cells than the header, whose last cells are empty here: {lines}.")))
}
