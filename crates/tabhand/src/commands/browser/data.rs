//! The grammar of the commands that move data, and what a terminal sees while a long one runs.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;
use serde_json::Value;
use tabhand_protocol::tools::{DataCall, ToolCall, data};
use tabhand_protocol::{Event, Result};

use super::Surroundings;
use crate::app::App;
use crate::cli::{name_and_value, usage};
use crate::layout::count;
use crate::terminal::{on_interrupt, spinner};

/// Read a PDF, spreadsheet, DOCX or text: a file, a download or an address
#[derive(Args)]
#[command(
    after_help = "An address is fetched with the session's login. With --json, `data` has the whole text or all rows.

Examples:
  tabhand read invoice.pdf --find Total
  tabhand read users.xlsx --sheet Staff
  tabhand read https://shop.example/orders.csv --page 2"
)]
pub struct Read {
    #[arg(value_name = "PATH_OR_URL")]
    source: String,
    /// Only lines or rows with this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    /// This screenful
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    page: Option<u32>,
    /// This sheet of a workbook [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

/// Collect all rows of a table or list, through all its pages
#[derive(Args)]
#[command(after_help = "Examples:
  tabhand extract --next text=Next --output invoices.xlsx
  tabhand extract .product --field name=h3 --field price=.price --field link=a@href")]
pub struct Extract {
    /// The table or list, or a selector for each of its rows [default: the page's main one]
    target: Option<String>,
    /// A column, and where each row has it; repeatable [default: inferred]
    #[arg(long = "field", value_name = "NAME=SELECTOR[@ATTR]")]
    fields: Vec<String>,
    /// Press this for more rows, until there are none
    #[arg(long, value_name = "TARGET")]
    next: Option<String>,
    /// Stop at this many rows
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Write the rows to a .csv, .tsv, .xlsx, .json or .md file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add to the rows that the file has
    #[arg(long, requires = "output")]
    append: bool,
}

/// Run JavaScript in which each browser command is a function
#[derive(Args)]
#[command(
    after_help = r#"The code is the body of an async function, and runs outside the page. --timeout is each step's deadline.

Examples:
  tabhand script add-users.js --arg file=users.csv
  echo "await open({url: 'example.com'}); return (await get({what: 'title'})).value" | tabhand script -"#
)]
pub struct Script {
    /// The code, or - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// A value that the code finds in `args`; repeatable
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = name_and_value)]
    arguments: Vec<(String, String)>,
}

impl Read {
    pub fn into_call(self) -> DataCall {
        let Self { source, find, page, sheet } = self;
        data::ReadDocument { source, find, page, sheet }.into()
    }
}

impl Extract {
    pub fn into_call(self) -> DataCall {
        let Self { target, fields, next, limit, output, append } = self;
        data::Extract { target, fields, next, limit, output, append }.into()
    }
}

impl Script {
    pub fn into_call(self, around: &Surroundings) -> Result<DataCall> {
        // Twice the limit, for a file in UTF-16. The daemon holds the code itself to it.
        let read = || tabhand_home::files::read_document(&self.file, 2 * tabhand_script::MAX_CODE_BYTES as u64);
        let mut script = data::RunScript {
            code: if self.file.as_os_str() == "-" { around.stdin()? } else { read()? },
            ..data::RunScript::default()
        };
        for (name, value) in self.arguments {
            if script.args.insert(name.clone(), value.into()).is_some() {
                return Err(usage(format!("{name} is given twice")));
            }
        }
        Ok(script.into())
    }
}

/// Shows a job's progress on a terminal. Ctrl-C stops it, and its answer then says how far it came.
pub fn call_job(app: &App, call: &ToolCall) -> Result<Value> {
    let mut client = app.connect()?;
    let id = client.send(call.name(), call.params(), app.context())?;
    let mut cancel = Some(client.canceller(id));
    on_interrupt(move || match cancel.take() {
        Some(cancel) => cancel(),
        None => std::process::exit(130),
    });
    let unit = if matches!(call, ToolCall::Data(DataCall::Extract(_))) { "row" } else { "step" };
    let mut progress = None;
    let answer = client.answer(id, call.effect(), |event| {
        if let (Event::Progress { done, .. }, true) = (event, io::stderr().is_terminal()) {
            progress.get_or_insert_with(spinner).set_message(count(done.into(), unit));
        }
    });
    progress.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    answer
}
