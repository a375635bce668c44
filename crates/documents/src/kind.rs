//! Tells what a file is without parsing it. Its bytes decide, then its name, then its media type.

use std::fmt;

use memchr::memmem;
use tabhand_protocol::Result;
use tabhand_protocol::decoding::decode_with_damage;

use crate::document::File;
use crate::refusal::{Outcome, Refusal};

const SNIFFED_BYTES: usize = 4096;
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const PICTURE: &str = "a picture";
const ARCHIVE: &str = "an archive";
const OTHER_SIGNATURES: [(&[u8], &str); 10] = [
    (b"\x89PNG", PICTURE),
    (b"\xff\xd8\xff", PICTURE),
    (b"GIF87a", PICTURE),
    (b"GIF89a", PICTURE),
    (b"II*\0", PICTURE),
    (b"MM\0*", PICTURE),
    (b"\x1f\x8b", ARCHIVE),
    (b"7z\xbc\xaf", ARCHIVE),
    (b"Rar!\x1a", ARCHIVE),
    (b"{\\rtf", "an RTF document"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pdf,
    Xlsx,
    Xls,
    Ods,
    Csv,
    Tsv,
    Docx,
    Json,
    Html,
    Text,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Pdf => "PDF",
            Self::Xlsx => "XLSX sheet",
            Self::Xls => "XLS sheet",
            Self::Ods => "ODS sheet",
            Self::Csv => "CSV sheet",
            Self::Tsv => "TSV sheet",
            Self::Docx => "DOCX document",
            Self::Json => "JSON",
            Self::Html => "HTML page",
            Self::Text => "text",
        })
    }
}

impl File {
    /// It only searches the bytes, so it is safe outside the child process.
    pub fn kind(&self) -> Result<Kind> {
        self.detect_kind().map_err(|refusal| refusal.into_error(&format!("read {}", self.name)))
    }

    pub(crate) fn detect_kind(&self) -> Outcome<Kind> {
        let head = &self.bytes[..self.bytes.len().min(SNIFFED_BYTES)];
        if head.starts_with(b"PK\x03\x04") {
            return zip_kind(&self.bytes);
        }
        if head.starts_with(COMPOUND_FILE) {
            return compound_file_kind(&self.bytes);
        }
        let claimed = self.claimed_kind();
        let (text, _) = decode_with_damage(head);
        let start = text.trim_start();
        // A server may print a warning before the PDF that it makes.
        if start.starts_with("%PDF-") || (claimed == Some(Kind::Pdf) && text.contains("%PDF-")) {
            return Ok(Kind::Pdf);
        }
        if let Some((_, what)) = OTHER_SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
            return Err(Refusal::OtherKind(what));
        }
        if let Some((before, _)) = text.split_once('\0') {
            return Err(self.binary_refusal(claimed, before.matches('\n').count() + 1));
        }
        if is_html(start) {
            return Ok(Kind::Html);
        }
        match claimed {
            Some(kind @ (Kind::Csv | Kind::Tsv | Kind::Json | Kind::Html | Kind::Text)) => Ok(kind),
            Some(_) if start.is_empty() => Err(Refusal::damaged("it is empty")),
            _ if start.starts_with("<table") => Ok(Kind::Html),
            _ if start.starts_with(['{', '[']) => Ok(Kind::Json),
            // Many sites export separated text under Excel's name or media type.
            Some(Kind::Xls | Kind::Xlsx) if !start.starts_with('<') && start.contains([',', ';', '\t']) => {
                Ok(Kind::Csv)
            }
            _ => Ok(Kind::Text),
        }
    }

    fn binary_refusal(&self, claimed: Option<Kind>, line: usize) -> Refusal {
        let is_webp = self.bytes.get(8..12) == Some(b"WEBP");
        if is_webp || self.media_type.as_ref().is_some_and(|media_type| media_type.starts_with("image/")) {
            return Refusal::OtherKind(PICTURE);
        }
        match claimed {
            Some(Kind::Csv | Kind::Tsv | Kind::Json | Kind::Html | Kind::Text) => Refusal::NulByte(line),
            _ => Refusal::OtherKind("a binary file of an unknown kind"),
        }
    }

    fn claimed_kind(&self) -> Option<Kind> {
        let media_type = self.media_type.as_deref().unwrap_or_default().to_ascii_lowercase();
        let subtype = media_type.split(';').next()?.trim().rsplit(['/', '+']).next()?;
        kind_called(&extension(&self.name)).or_else(|| kind_called(subtype))
    }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

fn kind_called(extension_or_subtype: &str) -> Option<Kind> {
    Some(match extension_or_subtype {
        "pdf" => Kind::Pdf,
        "xlsx" | "xlsm" => Kind::Xlsx,
        "xls" | "vnd.ms-excel" => Kind::Xls,
        "ods" => Kind::Ods,
        "csv" | "x-csv" | "comma-separated-values" => Kind::Csv,
        "tsv" | "tab" | "tab-separated-values" => Kind::Tsv,
        "docx" => Kind::Docx,
        "json" => Kind::Json,
        "html" | "htm" | "xhtml" => Kind::Html,
        "txt" | "md" | "markdown" | "log" | "jsonl" | "ndjson" => Kind::Text,
        _ => return None,
    })
}

fn is_html(start: &str) -> bool {
    let start = start.to_ascii_lowercase();
    let mut rest = start.as_str();
    while rest.starts_with("<?") || rest.starts_with("<!--") {
        let end = if rest.starts_with("<?") { ">" } else { "-->" };
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    let openings = ["<!doctype html", "<html", "<head>", "<body", "<meta ", "<title>"];
    openings.iter().any(|opening| rest.starts_with(opening))
}

/// Looks for names in the directory at the archive's end. The rest may hold other documents, with their own names.
fn zip_kind(bytes: &[u8]) -> Outcome<Kind> {
    let end = memmem::rfind(bytes, b"PK\x05\x06").ok_or_else(|| Refusal::damaged("its end is missing"))?;
    let size = bytes.get(end + 12..).and_then(<[u8]>::first_chunk).map_or(u32::MAX, |size| u32::from_le_bytes(*size));
    // A large archive has 76 more bytes between its directory and its end.
    let directory = bytes[end.saturating_sub(size as usize).saturating_sub(76)..end].to_ascii_lowercase();
    let has = |name: &str| memmem::find(&directory, name.as_bytes()).is_some();
    let is_ods = memmem::find(&bytes[..bytes.len().min(SNIFFED_BYTES)], b"opendocument.spreadsheet").is_some();
    if has("word/document") {
        Ok(Kind::Docx)
    } else if has("workbook.xml") {
        Ok(Kind::Xlsx)
    } else if is_ods {
        Ok(Kind::Ods)
    } else if has("workbook.bin") {
        Err(Refusal::OtherKind("a binary Excel workbook (XLSB)"))
    } else if has("ppt/presentation") {
        Err(Refusal::OtherKind("a presentation"))
    } else if has("content.xml") {
        Err(Refusal::OtherKind("an OpenDocument file that is no sheet"))
    } else {
        Err(Refusal::OtherKind(ARCHIVE))
    }
}

/// The container of the old Office formats, and of the new ones once they have a password.
fn compound_file_kind(bytes: &[u8]) -> Outcome<Kind> {
    let has = |stream: &str| {
        let name: Vec<u8> = stream.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
        // The entries of its directory are 128 bytes long, and begin with their names.
        bytes.chunks(128).any(|entry| entry.starts_with(&name))
    };
    if has("EncryptedPackage") {
        Err(Refusal::Password)
    } else if has("Workbook") || has("WORKBOOK") || has("Book") {
        Ok(Kind::Xls)
    } else if has("WordDocument") {
        Err(Refusal::OtherKind("a Word document in the old DOC format"))
    } else if has("Root Entry") {
        Err(Refusal::OtherKind("an old Office file that is no sheet"))
    } else {
        Err(Refusal::damaged("its directory is missing"))
    }
}
