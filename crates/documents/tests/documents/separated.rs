use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, read, sheet, table, utf16};

#[test]
fn a_file_as_people_save_it_gives_the_clean_rows() {
    let clean = table(&[["Name", "Zip", "Sum"], ["Zoë 北", "00501", "1,5"], ["B", "10115", "2,5"]]);
    let semicolons = "Name;Zip;Sum\nZoë 北;00501;1,5\nB;10115;2,5";
    let files = [
        "\u{feff}Name,Zip,Sum\r\nZoë 北,00501,\"1,5\"\r\nB,10115,\"2,5\"\r\n".into(),
        "Name, Zip, Sum\rZoë 北, 00501, \"1,5\"\rB, 10115, \"2,5\"\r".into(),
        semicolons.into(),
        format!("```csv\n{semicolons}\n```\n").into(),
        semicolons.replace(';', "|").into(),
        semicolons.replace("00501", "=\"00501\"").into(),
        utf16(&semicolons.replace(';', "\t")),
        format!("sep=;\r\n{semicolons}").into(),
        format!("Sales, by name\nExported:;today\n{semicolons}").into(),
        ";Sales;;;;\n;;;;;\n;Name;;Zip;Sum;\n;Zoë 北;;00501;1,5;\n\n;B;;10115;2,5;\n;;;;;\n".into(),
    ];
    for bytes in files {
        assert_eq!(sheet("a.csv", &bytes).table, clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn titles_are_kept_as_notes_and_rows_keep_their_numbers() {
    let sheet = sheet("a.csv", "Statement\nAccount,DE12\n\nDate,Text,Sum\n1,\"two\nlines\",3\n\n4,5,6\n");
    assert_eq!(sheet.notes, ["Statement", "Account | DE12"]);
    assert_eq!(sheet.row_numbers, [5, 7]);
}

#[test]
fn a_total_stays_a_row_and_is_noted() {
    let sheet = sheet("a.csv", "Item,Sum\nLamp,5\nTotal:,5");
    assert_eq!(sheet.table.rows.len(), 2);
    assert_eq!(sheet.notes, ["Row 3 seems to be a total of the others."]);
}

#[test]
fn a_header_is_not_taken_for_a_title() {
    assert_eq!(sheet("a.csv", ",Sum\na,1\nb,2").table, table(&[["", "Sum"], ["a", "1"], ["b", "2"]]));
    assert_eq!(sheet("a.csv", "Name\nA; B\nC").table, table(&[["Name"], ["A; B"], ["C"]]));
}

#[test]
fn what_cannot_be_read_for_sure_names_its_line() {
    let refused = |bytes: &[u8], words| assert_refused(read("a.csv", bytes), ErrorCode::FileError, words);
    refused(b"a,b\n1,2\ncaf\xe9,3", "cannot read a.csv: line 3 is not text in UTF-8");
    refused(b"a,b\n\"1\n1\",2\n3,\"4\n5,6", "quote that opens on line 4");
    refused(b"a,b\n1,\"2\n3,\"4\"\n", "quote that opens on line 2");
    refused(b"a,b\n1,2\0", "line 2 has a NUL byte");
    refused(b"a,b\n1,2\n3,4,5,6\n7,8", "line 3 has 4 cells, and the header has 2");
    refused(b"Name\nAda\nLovelace, Ada\nBob", "line 3 has 2 cells");
    assert!(sheet("a.csv", "a,b,c\n1,2,3\n4,5\n").notes[0].ends_with("empty here: 3."));
    assert_eq!(sheet("a.csv", "a,b\n\"Big\" box,5\" nail").table.rows, [["\"Big\" box", "5\" nail"]]);
}
