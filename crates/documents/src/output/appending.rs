//! Adds rows to a file and loses nothing of it. A text file keeps its bytes, and gets more in its own manner.

use std::collections::{HashMap, VecDeque};

use tabhand_protocol::decoding::decode;

use super::{Format, file_of, json, markdown, separated, xlsx};
use crate::archive::Archive;
use crate::document::File;
use crate::kind::Kind;
use crate::refusal::{Outcome, Refusal};
use crate::sheets::grid::{CellBudget, Grid};
use crate::table::{Table, padded};
use crate::typed_rows::{JsonTable, json_table};
use crate::{sheets, xml};

const NOT_PLAIN: &str =
    "it was made or changed by another program, and its formats, formulas or other sheets would be lost";

/// The new file, and how many rows it has.
pub(crate) fn append(existing: File, added: Table) -> Outcome<(Vec<u8>, usize)> {
    let format =
        Format::of(&existing.name).ok_or(Refusal::NotAppendable("it is not CSV, TSV, XLSX, JSON or Markdown"))?;
    if decode(&existing.bytes).is_ok_and(|text| text.trim().is_empty()) {
        return Ok((file_of(format, &added)?, added.rows.len()));
    }
    let kind = existing.detect_kind()?;
    match format {
        Format::Csv | Format::Tsv if matches!(kind, Kind::Csv | Kind::Tsv) => to_separated(existing, kind, &added),
        Format::Xlsx if kind == Kind::Xlsx => to_xlsx(&existing.bytes, added),
        Format::Json if kind == Kind::Json => to_json(existing.bytes, &added),
        Format::Markdown if kind == Kind::Text => to_markdown(existing.bytes, &added),
        _ => Err(Refusal::NotAppendable("it is not what its name says")),
    }
}

/// The new rows, with their cells in the order of the file's columns. Without headers, only the widths must agree.
fn in_order_of(headers: &[String], width: usize, added: &Table) -> Outcome<Vec<Vec<String>>> {
    if added.rows.is_empty() {
        return Ok(Vec::new());
    }
    let order = if added.width() != width {
        None
    } else if headers.is_empty() || added.headers.is_empty() {
        Some((0..width).collect())
    } else {
        order_by_header(headers, &added.headers, width)
            .or_else(|| order_by_header(headers, &added.distinct_headers(), width))
    };
    let Some(order) = order else {
        let named = |headers, width| padded(headers, width).map(str::to_owned).collect();
        return Err(Refusal::OtherColumns {
            existing: named(headers, width),
            added: named(&added.headers, added.width()),
        });
    };
    let reordered = |row: &Vec<String>| order.iter().map(|from| row.get(*from).cloned().unwrap_or_default()).collect();
    Ok(added.rows.iter().map(reordered).collect())
}

/// For each of the file's columns, which of the added ones it is. Columns of one name keep their order.
fn order_by_header(existing: &[String], added: &[String], width: usize) -> Option<Vec<usize>> {
    let mut places: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (place, header) in padded(added, width).enumerate() {
        places.entry(header.trim()).or_default().push_back(place);
    }
    padded(existing, width).map(|header| places.get_mut(header.trim())?.pop_front()).collect()
}

fn to_separated(existing: File, kind: Kind, added: &Table) -> Outcome<(Vec<u8>, usize)> {
    let read = sheets::separated::read(&existing, kind)?;
    let table = &read.sheet.table;
    // The table leaves out a column that has neither a header nor a value so far, but new rows may fill it.
    let mut all_headers = vec![String::new(); read.width];
    for (column, header) in read.columns.iter().zip(&table.headers) {
        all_headers[*column as usize].clone_from(header);
    }
    let rows = if added.width() == read.width {
        in_order_of(&all_headers, read.width, added)?
    } else {
        let spread = |row: Vec<String>| {
            let mut cells = vec![String::new(); read.width];
            read.columns.iter().zip(row).for_each(|(column, cell)| cells[*column as usize] = cell);
            cells
        };
        in_order_of(&table.headers, table.headers.len(), added)?.into_iter().map(spread).collect()
    };
    let file = TextFile::new(existing.bytes)?;
    let mut lines = separated::text(rows.iter(), read.width, read.separator, file.line_end);
    if !file.text.ends_with(['\r', '\n']) {
        lines.insert_str(0, file.line_end);
    }
    Ok((file.with_inserted(file.text.len(), &lines), table.rows.len() + rows.len()))
}

fn to_markdown(bytes: Vec<u8>, added: &Table) -> Outcome<(Vec<u8>, usize)> {
    let file = TextFile::new(bytes)?;
    let found = markdown::last_table(&file.text).filter(|found| found.is_at_end);
    let found = found.ok_or(Refusal::NotAppendable("it does not end with a table"))?;
    let rows = in_order_of(&found.table.headers, found.width, added)?;
    let lines: String = rows.iter().map(|row| file.line_end.to_owned() + &markdown::line(row, found.width)).collect();
    Ok((file.with_inserted(file.text.trim_end().len(), &lines), found.table.rows.len() + rows.len()))
}

fn to_json(bytes: Vec<u8>, added: &Table) -> Outcome<(Vec<u8>, usize)> {
    let file = TextFile::new(bytes)?;
    let table = match json_table(&file.text)? {
        JsonTable::Arrays(rows) if rows.is_empty() => return Ok((file_of(Format::Json, added)?, added.rows.len())),
        JsonTable::Arrays(rows) => Table { headers: Vec::new(), rows },
        JsonTable::Objects(table) => table,
        JsonTable::HeadersAndRows(_) => return Err(Refusal::NotAppendable("it is not an array of rows")),
    };
    let rows = in_order_of(&table.headers, table.width(), added)?;
    let mut items = String::new();
    if !rows.is_empty() {
        items = format!(",\n{}", json::items(&table.headers, &rows)).replace('\n', file.line_end);
    }
    let last_item_end = file.text.trim_end().strip_suffix(']').unwrap_or_default().trim_end().len();
    Ok((file.with_inserted(last_item_end, &items), table.rows.len() + rows.len()))
}

/// The workbook is written anew. That loses nothing only if writing its own rows gives the very same parts.
fn to_xlsx(bytes: &[u8], added: Table) -> Outcome<(Vec<u8>, usize)> {
    let mut archive = Archive::checked(bytes)?;
    let not_plain = || Refusal::NotAppendable(NOT_PLAIN);
    let sheet = archive.text(xlsx::SHEET_PART)?.ok_or_else(not_plain)?;
    let grid = sheets::xlsx::grids(bytes)?.into_iter().next().ok_or_else(not_plain)?;
    let mut table = table_as_written(&sheet, grid)?.ok_or_else(not_plain)?;
    let parts = xlsx::parts(&table)?;
    if parts.len() != archive.names().len() {
        return Err(not_plain());
    }
    for (name, xml) in parts {
        if archive.text(name)? != Some(xml) {
            return Err(not_plain());
        }
    }
    if table == Table::default() {
        table = added;
    } else {
        table.rows.extend(in_order_of(&table.headers, table.width(), &added)?);
    }
    Ok((xlsx::file(&table)?, table.rows.len()))
}

/// Without any cleaning. Tabhand writes an element for every row and column, even an empty one.
fn table_as_written(sheet: &str, grid: Grid) -> Outcome<Option<Table>> {
    let mut width = 0_usize;
    let mut height = 0;
    xml::walk(sheet, &["c"], &mut |node| {
        width += usize::from(matches!(node, xml::Node::Close("col")));
        height += usize::from(matches!(node, xml::Node::Close("row")));
        Ok(())
    })?;
    CellBudget::default().spend(width.saturating_mul(height))?;
    let mut rows = vec![vec![String::new(); width]; height];
    for (row, cells) in grid.rows {
        for (column, text) in cells {
            let Some(cell) = rows.get_mut(row as usize).and_then(|cells| cells.get_mut(column as usize)) else {
                return Ok(None);
            };
            *cell = text;
        }
    }
    let has_header = sheet.split("<cols>").next().is_some_and(|head| head.contains(xlsx::HEADER_MARK));
    let headers = if has_header && height > 0 { rows.remove(0) } else { Vec::new() };
    Ok(Some(Table { headers, rows }))
}

struct TextFile {
    bytes: Vec<u8>,
    text: String,
    line_end: &'static str,
}

impl TextFile {
    fn new(bytes: Vec<u8>) -> Outcome<Self> {
        let text = decode(&bytes)?;
        // The last one, since an earlier one may be within a cell.
        let line_end = match text.rfind(['\r', '\n']).map(|last| &text[..=last]) {
            Some(lines) if lines.ends_with("\r\n") => "\r\n",
            Some(lines) if lines.ends_with('\r') => "\r",
            _ => "\n",
        };
        Ok(Self { bytes, text, line_end })
    }

    /// `at` is a place in the text.
    fn with_inserted(&self, at: usize, addition: &str) -> Vec<u8> {
        let (before, after) = self.bytes.split_at(self.bytes.len() - self.encoded(&self.text[at..]).len());
        [before, &self.encoded(addition), after].concat()
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        match self.bytes.first_chunk() {
            Some([0xff, 0xfe]) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some([0xfe, 0xff]) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        }
    }
}
