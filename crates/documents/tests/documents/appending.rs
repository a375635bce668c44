use tabhand_documents::{Format, Table, write};
use tabhand_protocol::{ErrorCode, Result};

use crate::support::{assert_refused, file, fixture, reader, table, utf16, wait};

const NAMES: [&str; 5] = ["a.csv", "a.tsv", "a.xlsx", "a.json", "a.md"];

fn append(name: &str, bytes: impl AsRef<[u8]>, rows: &Table) -> Result<(Vec<u8>, usize)> {
    wait(reader().append(file(name, bytes), rows.clone()))
}

fn written(name: &str, rows: &Table) -> Vec<u8> {
    write(Format::of(name).unwrap(), rows).unwrap()
}

#[test]
fn rows_add_up_by_their_headers() {
    let first = table(&[["a", "b", "a", ""], ["00501", "1.50", "=1", ""]]);
    let second = table(&[["b", "a", "a", ""], ["2", "x", "y", "z"]]);
    let both = table(&[["a", "b", "a", ""], ["00501", "1.50", "=1", ""], ["x", "2", "y", "z"]]);
    for name in NAMES {
        let second =
            if name == "a.json" { Table { rows: both.rows[1..].to_vec(), ..both.clone() } } else { second.clone() };
        assert_eq!(append(name, written(name, &first), &second), Ok((written(name, &both), 2)), "{name}");
        assert_eq!(append(name, "", &first), Ok((written(name, &first), 1)), "{name}");
        assert_eq!(append(name, written(name, &Table::default()), &first), Ok((written(name, &first), 1)), "{name}");
    }
}

#[test]
fn other_columns_are_refused_with_both_lists() {
    for name in NAMES {
        let outcome = append(name, written(name, &table(&[["a", "b"], ["1", "2"]])), &table(&[["a", "c"], ["1", "2"]]));
        assert_refused(outcome, ErrorCode::InvalidParams, r#"["a", "b"], and those of the new rows are ["a", "c"]"#);
    }
}

#[test]
fn a_text_file_keeps_its_bytes_and_its_manner() {
    let rows = table(&[["b", "a"], ["=é", "3"]]);
    let cases = [
        ("a.csv", "Title\r\n\r\na;;b\r\n1;;2", "Title\r\n\r\na;;b\r\n1;;2\r\n3;;'=é\r\n"),
        ("a.md", "# Title\n\na | b\n-|-\n1 | 2\n\n", "# Title\n\na | b\n-|-\n1 | 2\n| 3 | =é |\n\n"),
        ("a.json", "[{\"a\": 1.0, \"b\": [2]} ]\n", "[{\"a\": 1.0, \"b\": [2]},\n  {\"a\":\"3\",\"b\":\"=é\"} ]\n"),
    ];
    for (name, before, after) in cases {
        assert_eq!(append(name, before, &rows), Ok((after.into(), 2)), "{name}");
        assert_eq!(append(name, utf16(before), &rows), Ok((utf16(after), 2)), "{name}");
    }
}

#[test]
fn what_would_lose_something_is_refused() {
    let rows = table(&[["a"], ["1"]]);
    assert_refused(append("a.xlsx", fixture("report.xlsx"), &rows), ErrorCode::Unsupported, "another program");
    assert_refused(append("a.csv", fixture("report.xlsx"), &rows), ErrorCode::Unsupported, "not what its name says");
    assert_refused(append("a.md", "| a |\n|---|\n\nThe end", &rows), ErrorCode::Unsupported, "not end with a table");
    assert_refused(append("a.csv", b"a\ncaf\xe9", &rows), ErrorCode::FileError, "cannot add rows to a.csv: line 2");
}
