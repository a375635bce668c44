//! Rows for a client that shows them, and has no reader or writer of its own.

use super::{FileInput, KeptFile};

wire! {
    /// Read all rows of a CSV, TSV, XLSX, XLS or ODS file.
    #[serde(deny_unknown_fields)]
    pub struct ReadSheet {
        /// The conversation that keeps the file, if one does.
        pub id: Option<String>,
        pub file: FileInput,
        pub sheet: Option<String>,
    }

    pub struct SheetContent {
        /// The names of all the workbook's sheets, and of this one.
        pub sheets: Vec<String>,
        pub sheet: String,
        pub headers: Vec<String>,
        pub rows: Vec<Vec<String>>,
        /// Each row's, as a spreadsheet shows it.
        pub numbers: Vec<u32>,
    }

    pub struct SheetFile {
        pub base64: String,
    }

    /// What an `extract` step collected.
    pub struct CollectedRows {
        pub count: u32,
        /// It reached the end of the list.
        pub complete: bool,
        /// Why it did not.
        pub reason: Option<String>,
        /// JSON with `headers` and `rows`. Absent if it could not be kept.
        pub table: Option<KeptFile>,
    }
}

params! {
    /// Turn rows into the bytes of a file. Nothing is stored.
    pub struct WriteSheet {
        /// Its ending says the format.
        pub name: String,
        pub headers: Vec<String>,
        pub rows: Vec<Vec<String>>,
    }
}
