//! Tools that move data between pages and files, so that it need not pass through a model.

use std::fmt;
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::Parameter;
use super::page::Capture;
use crate::ErrorCode;
use crate::text::{clip, counted};

/// How much of a script's value, and of its log, a model is shown.
const SHOWN_CHARS: usize = 6000;

methods! {
    pub enum DataCall {
        // Fetching an address tells its server, and uses the session's login, so this is no passive read.
        "data.read": TransientInput, ReadDocument => DocumentContent;
        "data.extract": BrowserMutation, Extract => Extraction;
        "data.script": BrowserMutation, RunScript => ScriptReport;
    }
}

impl DataCall {
    /// The steps that these take declare their own typed text.
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        match self {
            Self::Extract(extract) => extract.target.as_deref().map(Parameter::Target).into_iter().collect(),
            Self::ReadDocument(_) | Self::RunScript(_) => Vec::new(),
        }
    }
}

/// Whether a method is a job: a step that takes steps of its own, each of which passes the gate.
pub fn is_job(method: &str) -> bool {
    [<Extract as crate::Method>::NAME, <RunScript as crate::Method>::NAME].contains(&method)
}

params! {
    /// Read a PDF, sheet, DOCX or text from a file name, URL or link ref.
    pub struct ReadDocument {
        pub source: String,
        pub find: Option<String>,
        pub page: Option<u32>,
        pub sheet: Option<String>,
    }

    /// Collect all rows of a table or list, through all its pages. Use it in place of retyping data.
    pub struct Extract {
        pub target: Option<String>,
        /// Such as link=a@href. Else inferred.
        #[serde(default)]
        pub fields: Vec<String>,
        /// Target of "next" or "load more".
        pub next: Option<String>,
        pub limit: Option<u32>,
        /// A .csv, .xlsx, .json or .md file.
        pub output: Option<PathBuf>,
        #[serde(default)]
        pub append: bool,
    }

    /// Run an async JavaScript function body, for loops. No DOM: each tool is a global that throws on failure.
    /// `await read({source})` and extract give {text} or {headers,rows:[[]]}, get {value}. Return a result.
    pub struct RunScript {
        pub code: String,
        #[serde(default)]
        pub args: Map<String, Value>,
    }
}

wire! {
    /// All of a document, or the part that `page` or `find` asks for.
    #[derive(Default)]
    pub struct DocumentContent {
        pub name: String,
        /// Of the link, if the source was its ref.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub address: Option<String>,
        /// Absent for a sheet.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub text: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub headers: Option<Vec<String>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rows: Option<Vec<Vec<String>>>,
        /// The names of a workbook's sheets.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub sheets: Vec<String>,
        /// The pages of a PDF that are pictures, and so have no text.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub scanned: Vec<u32>,
        /// How many pages it takes to show.
        pub pages: u32,
        /// One of those pages, as a reader is shown it.
        pub view: String,
        /// Of the scanned page that `view` is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub picture: Option<Capture>,
    }

    #[derive(Default)]
    pub struct Extraction {
        pub headers: Vec<String>,
        pub rows: Vec<Vec<String>>,
        pub count: u32,
        /// It reached the end of the list.
        pub complete: bool,
        /// Why it did not.
        pub reason: Option<String>,
        /// Of the error that ended it early.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub cause: Option<ErrorCode>,
        pub pages: u32,
        pub notes: Vec<String>,
        /// `target` and `next` with no ref in them, as a later visit can use them.
        pub target: Option<String>,
        pub next: Option<String>,
        pub output: Option<WrittenFile>,
        /// The first rows, as CSV.
        pub view: String,
    }

    pub struct WrittenFile {
        pub path: PathBuf,
        /// How many rows it holds now, if it is a table.
        pub rows: Option<u32>,
        /// The call added to a file that was there.
        pub appended: bool,
        /// It is among a conversation's own files, which go by their names.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_result: bool,
    }

    #[derive(Default)]
    pub struct ScriptReport {
        /// What the script returned.
        pub value: Value,
        /// How many tool calls it made.
        pub steps: u32,
        pub logs: Vec<String>,
        /// The files that `extract` and `save` wrote in it.
        pub files: Vec<WrittenFile>,
        /// In a conversation: the checks that it ended with, as one that its agent can cite.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub check: Option<Box<super::page::Checked>>,
    }
}

impl ReadDocument {
    pub fn address(&self) -> Option<&str> {
        let source = self.source.trim();
        let (scheme, _) = source.split_once("://")?;
        ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(source)
    }
}

impl Extraction {
    /// In one line, without the rows.
    pub fn summary(&self) -> String {
        let pages = if self.pages > 1 { format!(" from {} pages", self.pages) } else { String::new() };
        let state = self.reason.as_ref().map_or("complete".to_owned(), |reason| format!("incomplete: {reason}"));
        format!("collected {}{pages}, {state}", counted(self.count as usize, "row"))
    }
}

impl ScriptReport {
    pub fn value_as_text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned)
    }

    pub fn summary(&self) -> String {
        format!("ran a script of {}", counted(self.steps as usize, "step"))
    }
}

/// The end of a log says most about how a script went.
pub fn shown_log(logs: &[String]) -> String {
    let mut room = SHOWN_CHARS;
    let fits = |line: &&String| room.checked_sub(line.len().min(SHOWN_CHARS - 1) + 1).map(|left| room = left).is_some();
    let first = logs.len() - logs.iter().rev().take_while(fits).count();
    let left_out = if first > 0 { format!("\n({} left out)", counted(first, "earlier line")) } else { String::new() };
    logs[first..].iter().fold(left_out, |text, line| format!("{text}\nlog: {}", clip(line, SHOWN_CHARS)))
}

impl fmt::Display for DocumentContent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.view)?;
        let path = self.picture.as_ref().and_then(|picture| picture.path.as_ref());
        path.iter().try_for_each(|path| write!(f, "\nits picture is in {}", path.display()))
    }
}

impl fmt::Display for Extraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))?;
        self.output.iter().try_for_each(|file| write!(f, "\n{file}"))?;
        write!(f, "\n{}", self.view)
    }
}

impl fmt::Display for WrittenFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = match self.path.file_name() {
            Some(name) if self.is_result => name.display().to_string(),
            _ => self.path.display().to_string(),
        };
        write!(f, "{} {shown}", if self.appended { "added to" } else { "saved" })?;
        self.rows.iter().try_for_each(|rows| write!(f, ", which has {}", counted(*rows as usize, "row")))
    }
}

impl fmt::Display for ScriptReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.summary(), shown_log(&self.logs))?;
        self.files.iter().try_for_each(|file| write!(f, "\n{file}"))?;
        self.check.iter().try_for_each(|check| write!(f, "\n{check}"))?;
        if self.value.is_null() {
            return Ok(());
        }
        let value = self.value_as_text();
        write!(f, "\nreturned: {}", clip(&value, SHOWN_CHARS))?;
        match value.chars().count() {
            ..=SHOWN_CHARS => Ok(()),
            length => write!(f, "\n(cut: it has {length} characters, all of which `save` keeps)"),
        }
    }
}
