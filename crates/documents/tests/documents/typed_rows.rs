use tabhand_documents::table_in;
use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, table};

#[test]
fn every_way_to_type_rows_gives_the_same_table() {
    let texts = [
        "Item,Sum\n\"a|b, c\",1.50\nd\n",
        "Item;Sum\na|b, c;1.50\n\nd;",
        "```tsv\nItem\tSum\na|b, c\t1.50\nd\t\n```",
        "| Item | Sum |\n|:--|--:|\n| a\\|b, c | 1.50 |\n| d | |",
        "Item | Sum\n--- | ---\na\\|b, c | 1.50\nd |",
        r#"[{"Item": "a|b, c", "Sum": 1.50}, {"Item": "d"}]"#,
        r#"[["Item", "Sum"], ["a|b, c", 1.50], ["d", null]]"#,
        r#"{"headers": ["Item", "Sum"], "rows": [["a|b, c", 1.50], ["d"]], "count": 2}"#,
    ];
    for text in texts {
        assert_eq!(table_in(text), Ok(table(&[["Item", "Sum"], ["a|b, c", "1.50"], ["d", ""]])), "{text}");
    }
}

#[test]
fn what_is_no_table_is_refused() {
    let cases = [
        ("a,b\n1,2,3", "line 2 has 3 cells"),
        ("a,b\n1,\"2", "line 2"),
        ("| a |\n|---|\n| 1 | 2 |", "row 1 has 2 cells"),
        ("# Sums\n\n| a |\n|---|\n| 1 |", "other text"),
        (r#"{"a": 1}"#, "no table"),
    ];
    for (text, words) in cases {
        assert_refused(table_in(text), ErrorCode::InvalidParams, words);
    }
}
