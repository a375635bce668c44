//! The rows that have been collected, from pages whose columns may differ.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use tabhand_protocol::inpage::RowColumn;

#[derive(Default)]
pub(super) struct Collected {
    columns: Vec<RowColumn>,
    pub rows: Vec<Vec<String>>,
    /// Where the rows of the current page begin.
    pub page_start: usize,
    pub bytes: usize,
}

impl Collected {
    /// Puts rows at place `from` of the current page, over any that were read there before.
    pub fn put(&mut self, from: usize, columns: &[RowColumn], rows: Vec<Vec<String>>) {
        let places: Vec<_> = columns.iter().map(|column| self.place_of(column)).collect();
        for (at, cells) in (self.page_start + from..).zip(rows) {
            let mut row = vec![String::new(); self.columns.len()];
            for (place, cell) in places.iter().zip(cells) {
                self.bytes += cell.len();
                row[*place] = cell;
            }
            match self.rows.get_mut(at) {
                Some(earlier) => *earlier = row,
                None => self.rows.push(row),
            }
        }
    }

    fn place_of(&mut self, column: &RowColumn) -> usize {
        self.columns.iter().position(|known| known.key == column.key).unwrap_or_else(|| {
            self.columns.push(column.clone());
            self.rows.iter_mut().for_each(|row| row.push(String::new()));
            self.columns.len() - 1
        })
    }

    /// Tells the current page's rows from those of any other.
    pub fn page_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let cells = self.rows[self.page_start..].iter().flatten();
        cells.filter(|cell| !cell.is_empty()).for_each(|cell| cell.hash(&mut hasher));
        hasher.finish()
    }

    /// A longer list that holds most of the earlier rows is the same list, with more loaded. The new rows may be
    /// anywhere in it, and an old one may have changed, as a total or "2 minutes ago" does.
    pub fn merge_if_it_repeats(&mut self, earlier_start: usize) {
        let (earlier, page) = self.rows[earlier_start..].split_at(self.page_start - earlier_start);
        let [earlier, page] = [earlier, page].map(|rows| rows.iter().map(|row| without_ages(row)).collect::<Vec<_>>());
        if page.len() > earlier.len() && (page.starts_with(&earlier) || holds_most_of(&page, &earlier)) {
            self.rows.drain(earlier_start..self.page_start);
            self.page_start = earlier_start;
        }
    }

    /// Records that are built a little differently have the same part at different paths. Two columns of one kind of
    /// element that no record has both of are one.
    pub fn join_alternative_columns(&mut self) {
        let mut later = 1;
        while later < self.columns.len() {
            let is_alternative = |earlier: &usize| {
                last_step(&self.columns[*earlier].key) == last_step(&self.columns[later].key)
                    && self.rows.iter().all(|row| row[*earlier].is_empty() || row[later].is_empty())
            };
            let Some(earlier) = (0..later).find(is_alternative) else {
                later += 1;
                continue;
            };
            self.columns.remove(later);
            for row in &mut self.rows {
                let cell = row.remove(later);
                row[earlier] += &cell;
            }
        }
    }

    /// With `numbered`, the second column of a name is `name 2`. A table's own headers stay as they are.
    pub fn headers(&self, numbered: bool) -> Vec<String> {
        if self.columns.iter().all(|column| column.name.is_empty()) {
            return Vec::new();
        }
        let name = |(at, column): (usize, &RowColumn)| match self.columns[..at]
            .iter()
            .filter(|earlier| earlier.name == column.name)
            .count()
        {
            twins @ 1.. if numbered => format!("{} {}", column.name, twins + 1),
            _ => column.name.clone(),
        };
        self.columns.iter().enumerate().map(name).collect()
    }

    /// The keys of a card's parts are paths, unlike those of a table's columns and of fields.
    pub fn is_inferred(&self) -> bool {
        self.columns.iter().all(|column| column.key.is_empty() || column.key.starts_with(['/', '@']))
    }
}

/// Of a key such as `/div.head:0/a.title:1@`: the element's kind, and whether its address is meant. A step with no
/// class says too little, so then it is the whole key.
fn last_step(key: &str) -> (&str, bool) {
    let kind = key.rsplit('/').next().and_then(|step| step.rsplit_once(':')).map(|(kind, _)| kind);
    (kind.filter(|kind| !kind.ends_with('.')).unwrap_or(key), key.ends_with('@'))
}

/// A row that has a twin proves nothing, since any page may have another like it.
fn holds_most_of(page: &[Vec<&str>], earlier: &[Vec<&str>]) -> bool {
    let mut counts = HashMap::new();
    for row in earlier {
        *counts.entry(row).or_insert(0) += 1;
    }
    let kept: HashSet<_> = page.iter().filter(|row| counts.get(row) == Some(&1)).collect();
    2 * kept.len() >= earlier.len()
}

/// A minute's turn may change every row's "13 minutes ago" at once.
fn without_ages(row: &[String]) -> Vec<&str> {
    let is_age = |cell: &&str| cell.ends_with(" ago") || cell.ends_with('前');
    row.iter().map(String::as_str).filter(|cell| !is_age(cell)).collect()
}
