//! Rows to bytes.

mod appending;
mod json;
pub(crate) mod markdown;
mod separated;
mod xlsx;
mod xlsx_numbers;

pub(crate) use appending::append;
use tabhand_protocol::Result;

use crate::kind::extension;
use crate::refusal::Outcome;
use crate::table::Table;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    Json,
    Markdown,
}

impl Format {
    /// By the name's extension, in any case.
    pub fn of(name: &str) -> Option<Self> {
        match extension(name).as_str() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "xlsx" => Some(Self::Xlsx),
            "json" => Some(Self::Json),
            "md" | "markdown" => Some(Self::Markdown),
            _ => None,
        }
    }
}

pub fn write(format: Format, table: &Table) -> Result<Vec<u8>> {
    file_of(format, table).map_err(|refusal| refusal.into_error("write the rows"))
}

/// For a terminal or a model: no byte order mark, `\n` between rows and none at the end. Formulas are guarded.
pub fn to_csv(table: &Table) -> String {
    let mut text = separated::text(table.lines(), 0, ',', "\n");
    text.pop();
    text
}

fn file_of(format: Format, table: &Table) -> Outcome<Vec<u8>> {
    // Without a byte order mark, Excel reads the text in the system's old code page.
    let for_excel = |separator| format!("\u{feff}{}", separated::text(table.lines(), table.width(), separator, "\r\n"));
    let text = match format {
        Format::Xlsx => return xlsx::file(table),
        Format::Csv => for_excel(','),
        Format::Tsv => for_excel('\t'),
        Format::Json => json::text(table),
        Format::Markdown => markdown::text(table),
    };
    Ok(text.into_bytes())
}
