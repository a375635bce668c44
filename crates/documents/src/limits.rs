//! How much one file may cost. `docs/documents.md` lists these.

use std::time::Duration;

pub const MAX_FILE_BYTES: u64 = 200 << 20;
/// All the parts of an XLSX, ODS or DOCX file together.
pub(crate) const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// Rows times columns over all sheets, without the rows and columns that are empty.
pub(crate) const MAX_CELLS: usize = 10_000_000;
pub(crate) const MAX_PDF_PAGES: usize = 10_000;
pub(crate) const MAX_PICTURE_SIDE: u32 = 1568;

/// What the parent will hold of a child's answer.
pub(crate) const MAX_ANSWER_BYTES: u64 = 512 << 20;
pub(crate) const MAX_MEMORY_BYTES: u64 = 2 << 30;
pub(crate) const MAX_TIME: Duration = Duration::from_secs(60);
pub(crate) const MAX_CHILDREN: usize = 4;
