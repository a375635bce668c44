//! Rows that a model typed, as CSV, a Markdown table or JSON.

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::value::RawValue;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::formulas::unguarded;
use crate::output::markdown;
use crate::refusal::{Outcome, Refusal};
use crate::sheets::grid::CellBudget;
use crate::sheets::records::{Records, without_code_fence};
use crate::table::Table;

/// The first row of CSV or of a JSON array of arrays is the header. Nothing is taken for a title.
pub fn table_in(text: &str) -> Result<Table> {
    parse(text).map_err(|refusal| Error { code: ErrorCode::InvalidParams, ..refusal.into_error("read the rows") })
}

fn parse(text: &str) -> Outcome<Table> {
    let text = without_code_fence(text.trim_start_matches('\u{feff}'));
    let table = if is_json(text) {
        json_table(text)?.with_headers()
    } else if let Some(found) = markdown::last_table(text) {
        if !found.is_alone {
            return Err(Refusal::NoTable("there is other text beside the table, which would be lost".to_owned()));
        }
        found.table
    } else {
        separated_table(text)?
    };
    evened(table)
}

/// A CSV header may begin with a bracket too, as in `[id],name`.
fn is_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|character| !character.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('['), Some('[' | '{' | ']' | '"')) | (Some('{'), Some('"' | '}')))
}

fn separated_table(text: &str) -> Outcome<Table> {
    let mut table = Table::default();
    for record in Records::new(text, ',') {
        let record = record?;
        if record.cells == [""] {
            continue;
        }
        let mut cells: Vec<String> = record.cells.into_iter().map(unguarded).collect();
        let headers = table.headers.len();
        if headers == 0 {
            table.headers = cells;
        } else if cells.iter().skip(headers).all(String::is_empty) {
            cells.truncate(headers);
            table.rows.push(cells);
        } else {
            return Err(Refusal::LongRow { line: record.line, cells: cells.len(), headers });
        }
    }
    Ok(table)
}

/// Fills up short rows, and refuses long ones.
fn evened(mut table: Table) -> Outcome<Table> {
    let width = if table.headers.is_empty() { table.width() } else { table.headers.len() };
    CellBudget::default().spend(width.saturating_mul(table.rows.len()))?;
    for (index, row) in table.rows.iter_mut().enumerate() {
        if row.len() > width {
            let cause = format!("row {} has {} cells, and the header has {width}", index + 1, row.len());
            return Err(Refusal::NoTable(cause));
        }
        row.resize(width, String::new());
    }
    Ok(table)
}

pub(crate) enum JsonTable {
    Objects(Table),
    Arrays(Vec<Vec<String>>),
    HeadersAndRows(Table),
}

impl JsonTable {
    fn with_headers(self) -> Table {
        match self {
            Self::Objects(table) | Self::HeadersAndRows(table) => table,
            Self::Arrays(rows) => {
                let mut rows = rows.into_iter();
                Table { headers: rows.next().unwrap_or_default(), rows: rows.collect() }
            }
        }
    }
}

/// Values are taken as they were typed, so that `1.50` and a number of 20 digits stay whole.
pub(crate) fn json_table(text: &str) -> Outcome<JsonTable> {
    #[derive(Deserialize)]
    struct HeadersAndRows<'a> {
        #[serde(default, borrow)]
        headers: Vec<&'a RawValue>,
        #[serde(borrow)]
        rows: Vec<Vec<&'a RawValue>>,
    }
    let no_table = |cause| Refusal::NoTable(format!("the JSON is no table: {cause}"));
    let texts = |values: Vec<&RawValue>| values.into_iter().map(json_cell).collect::<Vec<_>>();

    let Some(items) = text.trim_start().strip_prefix('[') else {
        let HeadersAndRows { headers, rows } = serde_json::from_str(text).map_err(no_table)?;
        let rows = rows.into_iter().map(texts).collect();
        return Ok(JsonTable::HeadersAndRows(Table { headers: texts(headers), rows }));
    };
    if !items.trim_start().starts_with('{') {
        let rows: Vec<Vec<&RawValue>> = serde_json::from_str(text).map_err(no_table)?;
        return Ok(JsonTable::Arrays(rows.into_iter().map(texts).collect()));
    }
    let objects: Vec<IndexMap<String, &RawValue>> = serde_json::from_str(text).map_err(no_table)?;
    let keys: IndexSet<&String> = objects.iter().flat_map(IndexMap::keys).collect();
    CellBudget::default().spend(keys.len().saturating_mul(objects.len()))?;
    let row = |object: &IndexMap<String, &RawValue>| {
        keys.iter().map(|key| object.get(*key).copied().map(json_cell).unwrap_or_default()).collect()
    };
    let rows = objects.iter().map(row).collect();
    Ok(JsonTable::Objects(Table { headers: keys.into_iter().cloned().collect(), rows }))
}

fn json_cell(value: &RawValue) -> String {
    match serde_json::from_str::<Option<String>>(value.get()) {
        Ok(text_or_null) => text_or_null.unwrap_or_default(),
        Err(_) => value.get().to_owned(),
    }
}
