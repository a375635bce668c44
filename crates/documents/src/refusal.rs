//! Why a file is not read or written, and what its owner can do about it.

use std::fmt::Display;

use tabhand_protocol::decoding::NotText;
use tabhand_protocol::{Error, ErrorCode};

use crate::limits::{MAX_CELLS, MAX_FILE_BYTES, MAX_PDF_PAGES, MAX_UNPACKED_BYTES};

pub(crate) type Outcome<T> = Result<T, Refusal>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it is {0}")]
    OtherKind(&'static str),
    #[error("it is protected by a password")]
    Password,
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error("line {0} is not text in UTF-8 or UTF-16")]
    Encoding(usize),
    #[error("line {0} has a NUL byte, as binary files have, and UTF-16 without a byte order mark")]
    NulByte(usize),
    #[error("the quote that opens on line {0} does not close at the end of a cell")]
    OpenQuote(usize),
    #[error("line {line} has {cells} cells, and the header has {headers}")]
    LongRow { line: usize, cells: usize, headers: usize },
    #[error("{0}")]
    NoTable(String),
    #[error("it has no page {wanted}, only {pages}")]
    NoSuchPage { wanted: u32, pages: usize },

    #[error("its columns are {existing:?}, and those of the new rows are {added:?}")]
    OtherColumns { existing: Vec<String>, added: Vec<String> },
    #[error("{0}")]
    NotAppendable(&'static str),
    #[error("{0}")]
    PastExcelLimit(String),

    #[error("it is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it unpacks to more than {} MiB", MAX_UNPACKED_BYTES >> 20)]
    UnpacksTooLarge,
    #[error("it spans more than {} million cells", MAX_CELLS / 1_000_000)]
    TooManyCells,
    #[error("it has more than {MAX_PDF_PAGES} pages")]
    TooManyPages,
    #[error("it holds more than {} MiB of text", .0 >> 20)]
    TooMuchText(u64),
    #[error("it needs more than {} MiB of memory", .0 >> 20)]
    TooMuchMemory(u64),
    #[error("it takes longer than {0} s")]
    TooSlow(u64),
}

impl Refusal {
    pub(crate) fn damaged(cause: impl Display) -> Self {
        // A library's message may quote any amount of the file.
        Self::Damaged(cause.to_string().chars().take(200).collect())
    }

    /// `attempt` completes "cannot …", as in `read invoice.pdf`.
    pub(crate) fn into_error(self, attempt: &str) -> Error {
        let (code, hint) = self.code_and_hint();
        Error::new(code, format!("cannot {attempt}: {self}")).with_hint(hint)
    }

    fn code_and_hint(&self) -> (ErrorCode, &'static str) {
        use ErrorCode::{FileError, InvalidParams, LimitExceeded, Unsupported};
        match self {
            Self::OtherKind(_) => {
                (Unsupported, "Save it as PDF, XLSX, XLS, ODS, CSV, TSV, DOCX, JSON, HTML or plain text.")
            }
            Self::Password => (FileError, "Open it with its password, and save a copy that has none."),
            Self::Damaged(_) => (FileError, "Get the file again, or open it in its own program and save a new copy."),
            Self::Encoding(_) | Self::NulByte(_) => {
                (FileError, "Save it as UTF-8. In Excel, choose the file type \"CSV UTF-8\".")
            }
            Self::OpenQuote(_) => (FileError, "Close the quote, and double each quote that is within a cell."),
            Self::LongRow { .. } => {
                (FileError, "Put quotes around each cell that holds the separator, or give every column a header.")
            }
            Self::NoTable(_) => (InvalidParams, "Give rows as CSV, as a Markdown table or as a JSON array."),
            Self::NoSuchPage { .. } => (InvalidParams, "Ask for a page that it has. The first is 1."),
            Self::OtherColumns { .. } => (InvalidParams, "Give the rows the file's columns, or save to a new file."),
            Self::NotAppendable(_) => (Unsupported, "Save the rows to a new file."),
            Self::PastExcelLimit(_) => (LimitExceeded, "Save the rows as CSV or JSON instead."),
            Self::TooLarge
            | Self::UnpacksTooLarge
            | Self::TooManyCells
            | Self::TooManyPages
            | Self::TooMuchText(_)
            | Self::TooMuchMemory(_)
            | Self::TooSlow(_) => (LimitExceeded, "Split the file, or save a copy with only the part that is needed."),
        }
    }
}

impl From<NotText> for Refusal {
    fn from(not_text: NotText) -> Self {
        Self::Encoding(not_text.line)
    }
}
