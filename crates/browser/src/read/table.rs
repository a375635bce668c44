//! A table as CSV that is safe to open in a spreadsheet.

use tabhand_protocol::inpage::Table;

use super::formulas::guard_formulas;

pub(super) fn to_csv(table: &Table) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in std::iter::once(&table.headers).filter(|headers| !headers.is_empty()).chain(&table.rows) {
        // Writing to memory cannot fail.
        writer.write_record(row).ok();
    }
    let bytes = writer.into_inner().unwrap_or_default();
    guard_formulas(String::from_utf8_lossy(&bytes).trim_end_matches('\n'), ',')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_quoted_and_then_guarded() {
        let row = ["=SUM(A1,B1)", "-1,234.50", "a, \"b\"", "x;=1+1"].map(str::to_owned).to_vec();
        let csv = to_csv(&Table { headers: Vec::new(), rows: vec![row], part: None });
        assert_eq!(csv, r#""'=SUM(A1,B1)","-1,234.50","a, ""b""",x;'=1+1"#);
    }
}
