//! A table as CSV that is safe to open in a spreadsheet.

use tabhand_protocol::inpage::Table;

pub(super) fn to_csv(table: &Table) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in std::iter::once(&table.headers).filter(|headers| !headers.is_empty()).chain(&table.rows) {
        // Writing to memory cannot fail.
        writer.write_record(row.iter().map(|cell| as_text(cell))).ok();
    }
    let bytes = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned()
}

/// The same care for CSV that someone else wrote. Without a formula in it, it stays as it is.
pub fn without_formulas(csv: &str) -> String {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(csv.as_bytes());
    let rows: Vec<Vec<_>> = reader.records().flatten().map(|row| row.iter().map(str::to_owned).collect()).collect();
    let is_safe = rows.iter().flatten().all(|cell| as_text(cell) == *cell);
    if is_safe { csv.to_owned() } else { to_csv(&Table { headers: Vec::new(), rows }) }
}

/// A spreadsheet runs a cell that starts like a formula. An apostrophe stops that; a signed number needs none.
fn as_text(cell: &str) -> String {
    let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || ".,%".contains(c));
    let formula = cell.starts_with(['=', '@', '＝', '＠', '＋', '－'])
        || cell.strip_prefix(['+', '-']).is_some_and(|rest| !is_number(rest));
    if formula { format!("'{cell}") } else { cell.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let row = ["=SUM(A1)", "@cmd", "-2+3", "+1 555", "-4.5", "a, \"b\""].map(str::to_owned).to_vec();
        let csv = to_csv(&Table { headers: Vec::new(), rows: vec![row] });
        assert_eq!(csv, r#"'=SUM(A1),'@cmd,'-2+3,'+1 555,-4.5,"a, ""b""""#);
    }
}
