//! A file, what it holds, and the choice of a parser for it.

use serde::{Deserialize, Serialize};
use tabhand_protocol::decoding::decode_document;

use crate::kind::Kind;
use crate::refusal::Outcome;
use crate::table::Table;
use crate::{pdf, prose, sheets};

#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    /// As a server gave it, parameters and all.
    pub media_type: Option<String>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Document {
    Text(String),
    Pdf(Vec<PdfPage>),
    /// Never empty.
    Sheets(Vec<Sheet>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PdfPage {
    pub text: String,
    /// It has no text, but a picture or a drawing.
    pub is_scanned: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub table: Table,
    /// Of each row, as a spreadsheet program shows it.
    pub row_numbers: Vec<u32>,
    /// The lines above the header, and sentences about cells that may not be what they seem.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub media_type: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    pub width: u32,
    pub height: u32,
}

impl Document {
    /// Every word of it, for searching. Cells are parted by ` | `.
    pub fn text(&self) -> String {
        let parts: Vec<String> = match self {
            Self::Text(text) => return text.clone(),
            Self::Pdf(pages) => pages.iter().map(|page| page.text.clone()).collect(),
            Self::Sheets(sheets) => sheets.iter().map(|sheet| sheet.text(sheets.len() > 1)).collect(),
        };
        parts.join("\n\n")
    }

    /// A parser may crash or never end, so only the child process calls this.
    pub(crate) fn parse(file: File) -> Outcome<Self> {
        Ok(match file.detect_kind()? {
            Kind::Pdf => Self::Pdf(pdf::pages(file.bytes)?),
            Kind::Xlsx => Self::Sheets(sheets::cleaned(sheets::xlsx::grids(&file.bytes)?)?),
            Kind::Xls => Self::Sheets(sheets::cleaned(sheets::xls::grids(&file.bytes)?)?),
            Kind::Ods => Self::Sheets(sheets::cleaned(sheets::ods::grids(&file.bytes)?)?),
            kind @ (Kind::Csv | Kind::Tsv) => Self::Sheets(vec![sheets::separated::read(&file, kind)?.sheet]),
            Kind::Docx => Self::Text(prose::docx::text(&file.bytes)?),
            Kind::Html => Self::Text(prose::html::text(&decode_document(&file.bytes)?)),
            Kind::Json => Self::Text(prose::json::text(decode_document(&file.bytes)?)?),
            Kind::Text => Self::Text(decode_document(&file.bytes)?),
        })
    }
}

impl Sheet {
    /// A lone sheet's name is left out. A CSV file's is the file's name, which a search must not take for content.
    fn text(&self, with_name: bool) -> String {
        let mut lines = Vec::new();
        if with_name {
            lines.push(self.name.clone());
        }
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.table.lines().map(|cells| cells.join(" | ")));
        lines.join("\n")
    }
}
