//! Rows as a JSON array, one to a line.

use indexmap::IndexMap;

use crate::table::{Table, padded};

pub(super) fn text(table: &Table) -> String {
    if table.rows.is_empty() {
        return "[]\n".to_owned();
    }
    let keys = if table.headers.is_empty() { Vec::new() } else { table.distinct_headers() };
    format!("[\n{}\n]\n", items(&keys, &table.rows))
}

/// Objects, or arrays if there are no keys.
pub(super) fn items(keys: &[String], rows: &[Vec<String>]) -> String {
    let item = |row: &Vec<String>| {
        let json = if keys.is_empty() {
            serde_json::to_string(row)
        } else {
            serde_json::to_string(&keys.iter().zip(padded(row, keys.len())).collect::<IndexMap<_, _>>())
        };
        format!("  {}", json.expect("strings are always valid JSON"))
    };
    rows.iter().map(item).collect::<Vec<_>>().join(",\n")
}
