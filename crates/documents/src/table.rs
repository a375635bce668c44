//! Rows of text under headers.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// Empty if the table has none.
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// The headers, if there are any, and then the rows.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.headers).filter(|headers| !headers.is_empty()).chain(&self.rows)
    }

    pub(crate) fn width(&self) -> usize {
        self.lines().map(Vec::len).max().unwrap_or_default()
    }

    /// A name for each column that no other has: a second `Price` is `Price 2`, and a nameless third is `Column 3`.
    pub(crate) fn distinct_headers(&self) -> Vec<String> {
        let given: HashSet<&str> = self.headers.iter().map(String::as_str).collect();
        let mut taken = HashSet::new();
        let mut last_number = HashMap::new();
        let mut names = Vec::new();
        for (index, header) in padded(&self.headers, self.width()).enumerate() {
            let base = if header.is_empty() { format!("Column {}", index + 1) } else { header.to_owned() };
            let mut name = base.clone();
            while taken.contains(&name) || (name != header && given.contains(name.as_str())) {
                let number = last_number.entry(base.clone()).or_insert(1);
                *number += 1;
                name = format!("{base} {number}");
            }
            taken.insert(name.clone());
            names.push(name);
        }
        names
    }
}

pub(crate) fn padded(row: &[String], width: usize) -> impl Iterator<Item = &str> {
    row.iter().map(String::as_str).chain(std::iter::repeat("")).take(width)
}
