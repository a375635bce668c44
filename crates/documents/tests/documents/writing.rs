use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabhand_documents::{Format, Table, table_in, to_csv, write};
use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, part_of, sheet, table};

fn written(format: Format, table: &Table) -> String {
    String::from_utf8(write(format, table).unwrap()).unwrap()
}

#[test]
fn csv_opens_rightly_in_excel_and_reads_back() {
    let rows = table(&[["Name", "Sum"], ["Zoë", "=1+1"], ["-$5.00", "x;=A1"]]);
    let csv = written(Format::Csv, &rows);
    assert_eq!(csv, "\u{feff}Name,Sum\r\nZoë,'=1+1\r\n-$5.00,\"x;'=A1\"\r\n");
    assert_eq!(sheet("a.csv", csv).table, rows);
    assert_eq!(to_csv(&rows), "Name,Sum\nZoë,'=1+1\n-$5.00,\"x;'=A1\"");
    assert_eq!(to_csv(&Table::default()), "");
    assert_eq!(Format::of("a.b.XLSX"), Some(Format::Xlsx));
    assert_eq!(Format::of("csv"), None);
}

#[test]
fn json_loses_no_column_to_its_name() {
    let rows = table(&[["a", "a", "", "a 2"], ["1", "2", "3", "4"]]);
    assert_eq!(written(Format::Json, &rows), "[\n  {\"a\":\"1\",\"a 3\":\"2\",\"Column 3\":\"3\",\"a 2\":\"4\"}\n]\n");
    assert_eq!(written(Format::Json, &Table { headers: Vec::new(), ..rows }), "[\n  [\"1\",\"2\",\"3\",\"4\"]\n]\n");
}

#[test]
fn markdown_keeps_text_as_text() {
    let rows = table(&[["a_b", "_c_"], ["<img src=x>|\n![a](b)", "R&D &amp;"]]);
    let expected = "| a_b | \\_c\\_ |\n| --- | --- |\n| \\<img src=x>\\|<br>!\\[a\\](b) | R&D \\&amp; |\n";
    assert_eq!(written(Format::Markdown, &rows), expected);
}

/// The stored value of each cell of a column that became a number.
fn numbers_in(column: &[&str]) -> Vec<String> {
    let rows =
        Table { headers: vec!["2025".to_owned()], rows: column.iter().map(|cell| vec![(*cell).to_owned()]).collect() };
    let bytes = write(Format::Xlsx, &rows).unwrap();
    assert_eq!(sheet("a.xlsx", &bytes).table, rows);
    let xml = part_of(&bytes, "xl/worksheets/sheet1.xml");
    xml.split("<v>").skip(1).map(|rest| rest.split_once('<').unwrap().0.to_owned()).collect()
}

#[test]
fn an_xlsx_cell_is_a_number_only_where_nothing_is_lost() {
    let numbers = ["42", "0", "-7", "1.50", "€1,204.37", "-€5.00", "12.5%", "123456789012345"];
    assert_eq!(numbers_in(&numbers), ["42", "0", "-7", "1.5", "1204.37", "-5", "0.125", "123456789012345"]);
    let texts = [
        "00501",
        "+4930123",
        "4111111111111111",
        "1e5",
        "-0",
        " 1",
        "1.",
        "=1+1",
        "2025-01-31",
        "_x0041_",
        "a\u{7}\r\n",
    ];
    assert_eq!(numbers_in(&texts), [""; 0]);
    assert_eq!(numbers_in(&["1.204", "39,50", "7"]), ["7"]);
    assert_eq!(numbers_in(&["$5", "€5"]), [""; 0]);
}

#[test]
fn xlsx_is_refused_just_past_excels_limits() {
    let refused = |rows, words| {
        assert_refused(
            write(Format::Xlsx, &Table { headers: vec!["a".to_owned()], rows }),
            ErrorCode::LimitExceeded,
            words,
        );
    };
    refused(vec![Vec::new(); 1_048_576], "1048576 rows");
    refused(vec![vec![String::new(); 16_385]], "16384 columns");
    refused(vec![vec!["😀".repeat(16_384)]], "A2 has more");
    assert!(write(Format::Xlsx, &table(&[[&"a".repeat(32_767)]])).is_ok());
}

/// Each row has some text, since a sheet's cleaning drops those that have none.
fn tables(cell: &'static str) -> impl Strategy<Value = Table> {
    let has_text = |row: &Vec<String>| row.iter().any(|cell| !cell.trim().is_empty());
    (1..4_usize)
        .prop_flat_map(move |width| vec(vec(cell, width).prop_filter("empty", has_text), 1..5))
        .prop_map(|rows| Table { headers: (0..rows[0].len()).map(|column| format!("h{column}")).collect(), rows })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sheets_read_back_as_they_were(rows in tables("[a1é北 ,;|\t\"\n\r<&_-]{0,6}|=a|-?[€]?[0-9][0-9,.]{0,17}%?")) {
        for name in ["a.csv", "a.tsv", "a.xlsx"] {
            prop_assert_eq!(&sheet(name, write(Format::of(name).unwrap(), &rows).unwrap()).table, &rows, "{}", name);
        }
    }

    #[test]
    fn typed_formats_read_back_as_they_were(rows in tables(r#"([a北|\\*_<>&;"\n:-]|<br>){0,6}"#)) {
        for format in [Format::Json, Format::Markdown] {
            prop_assert_eq!(&table_in(&written(format, &rows)).unwrap(), &rows);
        }
    }
}
