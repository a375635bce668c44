//! Parameters of the tools that only read.

use std::path::PathBuf;

params! {
    /// Show the page as text with refs, from the viewport on.
    pub struct TakeSnapshot {
        /// The whole page.
        #[serde(default)]
        pub all: bool,
        pub page: Option<u32>,
        /// Only lines with this text.
        pub find: Option<String>,
        /// Only controls.
        #[serde(default)]
        pub interactive: bool,
        /// Only this subtree.
        pub target: Option<String>,
    }

    /// Read the page or a target: text is Markdown, table is CSV.
    pub struct Get {
        pub what: Property,
        pub target: Option<String>,
        /// The attribute, for attr.
        pub name: Option<String>,
        pub format: Option<TableFormat>,
    }

    /// Wait for a target, text or URL to appear, or to be gone.
    pub struct Wait {
        pub target: Option<String>,
        pub text: Option<String>,
        /// Part of the URL; * is a wildcard.
        pub url: Option<String>,
        #[serde(default)]
        pub gone: bool,
        /// Just wait this long.
        pub ms: Option<u64>,
    }

    /// Take a picture of the viewport, the full page or a target.
    pub struct Screenshot {
        pub target: Option<String>,
        #[serde(default)]
        pub full: bool,
        /// Draw refs on it.
        #[serde(default)]
        pub labels: bool,
        /// Save it here.
        pub path: Option<PathBuf>,
    }

    /// Save the page as a PDF.
    pub struct Pdf {
        pub path: PathBuf,
    }

    /// List console messages and uncaught errors.
    pub struct Console {
        #[serde(default)]
        pub errors: bool,
        #[serde(default)]
        pub clear: bool,
    }

    /// List network requests.
    pub struct Network {
        /// Part of the URL.
        pub filter: Option<String>,
        /// Kinds of request, such as `xhr` and `document`.
        #[serde(default)]
        #[schemars(skip)]
        pub types: Vec<String>,
        #[schemars(skip)]
        pub method: Option<String>,
        /// The lowest and the highest.
        #[schemars(skip)]
        pub status: Option<(u16, u16)>,
        #[serde(default)]
        pub clear: bool,
    }
}

wire! {
    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum Property {
        #[default]
        Text,
        Table,
        Value,
        Attr,
        Html,
        Title,
        Url,
        Count,
        Box,
        Visible,
        Enabled,
        Checked,
        Tools,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum TableFormat {
        Csv,
        Json,
    }
}
