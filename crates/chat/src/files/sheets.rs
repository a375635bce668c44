//! Rows that a client shows: those that a step collected, and those of a file.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use tabhand_documents::{Document, File, Sheet, Table};
use tabhand_protocol::chat::{CollectedRows, ReadSheet, SheetContent, SheetFile, WriteSheet};
use tabhand_protocol::tools::data::Extraction;
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_sessions::data::{document_reader, output, pages};

use super::{attachments, results};
use crate::chats::Chats;
use crate::journal::Journal;

pub fn keep(journal: &Journal, found: &Extraction) -> CollectedRows {
    let table = json!({"headers": found.headers, "rows": found.rows}).to_string();
    let kept = results::keep(journal, "rows.json", table.as_bytes());
    CollectedRows {
        count: found.count,
        complete: found.complete,
        reason: found.reason.clone(),
        table: kept.inspect_err(|error| tracing::warn!(%error, "cannot keep rows")).ok().map(|kept| kept.file),
    }
}

/// The sheet of that name or else the first, and the names of all.
pub async fn sheet_in(file: File, wanted: Option<&str>) -> Result<(Sheet, Vec<String>)> {
    let name = file.name.clone();
    let Document::Sheets(sheets) = document_reader().read(file).await? else {
        let error = Error::new(ErrorCode::InvalidParams, format!("{name} is not a sheet"));
        return Err(error.with_hint("Give a CSV, TSV, XLSX, XLS or ODS file with a header row."));
    };
    let sheet = pages::sheet_named(&name, &sheets, wanted)?.clone();
    Ok((sheet, sheets.into_iter().map(|sheet| sheet.name).collect()))
}

pub async fn read(chats: &Chats, caller: &Caller, ReadSheet { id, file, sheet }: ReadSheet) -> Result<SheetContent> {
    let journal = id.map(|id| chats.get(&id)).transpose()?;
    let file = attachments::load(&file, journal.as_deref(), caller).await?;
    let (Sheet { name, table, row_numbers, .. }, sheets) = sheet_in(file, sheet.as_deref()).await?;
    Ok(SheetContent { sheets, sheet: name, headers: table.headers, rows: table.rows, numbers: row_numbers })
}

pub async fn write(WriteSheet { name, headers, rows }: WriteSheet) -> Result<SheetFile> {
    let format = output::format_of(name.as_ref())?;
    let bytes =
        tabhand_home::off_the_runtime(move || tabhand_documents::write(format, &Table { headers, rows })).await?;
    Ok(SheetFile { base64: BASE64_STANDARD.encode(bytes) })
}
