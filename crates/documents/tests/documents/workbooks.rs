use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, fixture, read, sheet, sheets, table, xlsx};

#[test]
fn every_format_gives_the_same_sheets() {
    let expected = table(&[
        ["Region", "Postcode", "Due", "Share", "Total"],
        ["North", "00501", "2025-01-31", "12.5%", "0.30"],
        ["North", "10115", "2025-02-01 09:30:00", "50.0%", "1,204.50"],
    ]);
    for name in ["report.xlsx", "report.xls", "report.ods"] {
        let [report, old] = &sheets(name, fixture(name))[..] else { panic!("{name}") };
        assert_eq!(report.table, expected, "{name}");
        assert_eq!(report.notes, ["Sales in 北京"], "{name}");
        assert_eq!(report.row_numbers, [4, 6], "{name}");
        assert!(report.name == "Report" && !report.is_hidden && old.is_hidden, "{name}");
    }
}

#[test]
fn a_cut_workbook_is_refused() {
    for name in ["report.xlsx", "report.xls", "report.ods"] {
        let bytes = fixture(name);
        assert_refused(read(name, &bytes[..bytes.len() * 3 / 4]), ErrorCode::FileError, "cut short");
    }
}

#[test]
fn a_formula_without_a_value_is_noted() {
    let cells = r#"<c r="A1"><v>1</v></c><c r="A2"><f>A1</f><v/></c><c r="A3" t="str"><f>""</f><v/></c>"#;
    assert_eq!(sheet("a.xlsx", xlsx(cells)).notes, ["Formulas that were saved without a value are empty here: A2."]);
}

#[test]
fn a_far_away_cell_costs_one_row_and_one_column() {
    let sheet = sheet("a.xlsx", xlsx(r#"<c r="A1"><v>1</v></c><c r="XFD1048576"><v>2</v></c>"#));
    assert_eq!(sheet.table, table(&[["1", ""], ["", "2"]]));
    assert_eq!(sheet.row_numbers, [1_048_576]);
}
