//! Documents to text or rows, and rows to files. Nothing here touches a browser, the network or a path.
//!
//! A file from outside is parsed only in a child process: see [`Reader`].

mod archive;
mod child;
mod document;
mod formulas;
mod kind;
mod limits;
mod output;
mod pdf;
mod prose;
mod refusal;
mod sheets;
mod table;
mod typed_rows;
mod xml;

pub use child::{Reader, serve};
pub use document::{Document, File, PdfPage, Picture, Sheet};
pub use formulas::without_formulas;
pub use kind::Kind;
pub use limits::MAX_FILE_BYTES;
pub use output::{Format, to_csv, write};
pub use table::Table;
pub use typed_rows::table_in;
