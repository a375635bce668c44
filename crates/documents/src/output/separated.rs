//! Rows as CSV or TSV that is safe to open in a spreadsheet.

use crate::formulas::guard_formulas;
use crate::table::padded;

/// Each row ends with `line_end`. Rows shorter than `width` get empty cells.
pub(super) fn text<'a>(
    rows: impl Iterator<Item = &'a Vec<String>>,
    width: usize,
    separator: char,
    line_end: &str,
) -> String {
    let mut text = String::new();
    for row in rows {
        let width = width.max(row.len());
        for (column, cell) in padded(row, width).enumerate() {
            if column > 0 {
                text.push(separator);
            }
            if needs_quotes(cell, separator, width) {
                text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
            } else {
                text.push_str(cell);
            }
        }
        text.push_str(line_end);
    }
    guard_formulas(&text, separator)
}

fn needs_quotes(cell: &str, separator: char, width: usize) -> bool {
    // Readers guess the separator, skip empty lines, and drop the spaces around a bare cell.
    let may_be_misread = cell.contains([',', ';', '\t', '|']) || (width == 1 && cell.is_empty()) || cell.trim() != cell;
    may_be_misread || cell.contains([separator, '"', '\r', '\n'])
}
