//! Writes rows or a text to a file, in the format that its name asks for.

use std::path::Path;

use tabhand_documents::{Format, Table};
use tabhand_protocol::tools::data::WrittenFile;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::held::Content;
use super::{document_reader, load};

/// Without it, Excel reads a CSV file in its system's old encoding.
const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn format_of(path: &Path) -> Result<Format> {
    Format::of(&path.to_string_lossy()).ok_or_else(|| {
        Error::new(ErrorCode::InvalidParams, format!("the name {} does not say how to write rows", path.display()))
            .with_hint("End it in .csv, .tsv, .xlsx, .json or .md.")
    })
}

/// With `append`, a file that is there keeps all that it has. Otherwise it is replaced, in one step.
pub async fn write(path: &Path, content: Content, append: bool) -> Result<WrittenFile> {
    let format = Format::of(&path.to_string_lossy());
    let existing = if append && path.exists() { Some(load(path).await?) } else { None };
    let appended = existing.is_some();
    let (bytes, rows) = match (existing, format, content) {
        (Some(file), None, Content::Text(text)) => (with_line(file.bytes, &text), None),
        (Some(file), Some(Format::Markdown), Content::Text(text)) if !text.trim_start().starts_with('|') => {
            (with_line(file.bytes, &text), None)
        }
        (Some(file), _, content) => {
            format_of(path)?;
            let (bytes, rows) = document_reader().append(file, table_of(content)?).await?;
            (bytes, Some(rows))
        }
        (None, Some(Format::Csv | Format::Tsv), Content::Text(text)) if !is_json(&text) => (typed_csv(&text), None),
        (None, None | Some(Format::Json), Content::Text(text)) => (text.into_bytes(), None),
        (None, Some(Format::Markdown), Content::Text(text)) if !is_json(&text) => (text.into_bytes(), None),
        (None, _, content) => {
            let format = format_of(path)?;
            let table = table_of(content)?;
            let rows = table.rows.len();
            (tabhand_home::off_the_runtime(move || tabhand_documents::write(format, &table)).await?, Some(rows))
        }
    };
    let owned = path.to_owned();
    tabhand_home::off_the_runtime(move || {
        tabhand_home::files::replace_users_file(&owned, &bytes)
            .map_err(|cause| Error::new(ErrorCode::FileError, format!("cannot write {}: {cause}", owned.display())))
    })
    .await?;
    Ok(WrittenFile { path: path.to_owned(), rows: rows.map(|rows| rows as u32), appended, is_result: false })
}

fn table_of(content: Content) -> Result<Table> {
    match content {
        Content::Rows(table) => Ok(table),
        Content::Text(text) => tabhand_documents::table_in(&text),
    }
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// It keeps its own separator and quotes.
fn typed_csv(text: &str) -> Vec<u8> {
    let mark = if text.is_ascii() || text.starts_with(BYTE_ORDER_MARK) { None } else { Some(BYTE_ORDER_MARK) };
    mark.into_iter().chain(tabhand_documents::without_formulas(text).chars()).collect::<String>().into_bytes()
}

fn with_line(mut bytes: Vec<u8>, text: &str) -> Vec<u8> {
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
    bytes.extend(text.as_bytes());
    bytes
}
