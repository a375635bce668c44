//! The browser commands. Each becomes one tool call.

mod act;
mod batch;
mod clipboard;
mod data;
mod expect;
mod mouse;
mod network;
mod read;
mod set;
mod stored;
mod tab;
#[cfg(test)]
mod tests;
mod webmcp;

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use tabhand_home::Home;
use tabhand_protocol::tools::tab::Close;
use tabhand_protocol::tools::{PageCall, ToolCall, ToolOutput, page};
use tabhand_protocol::{Error, ErrorCode, Frame, MAX_REQUEST_BYTES, Result};

use crate::app::App;
use crate::cli::usage;
use crate::client::decode;
use crate::output::{Origin, printable, warn};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum BrowserCommand {
    /// Go to a URL and show the page
    #[command(after_help = "Example:\n  tabhand open https://example.com")]
    Open {
        url: String,
    },
    /// Go back
    #[command(after_help = "Example:\n  tabhand back")]
    Back,
    /// Go forward
    #[command(after_help = "Example:\n  tabhand forward")]
    Forward,
    /// Reload the page
    #[command(after_help = "Example:\n  tabhand reload")]
    Reload,
    /// End the session and close its tabs
    #[command(after_help = "Example:\n  tabhand close --session research")]
    Close,
    Snapshot(read::Snapshot),

    Click(act::Click),
    /// Double-click
    #[command(after_help = "Example:\n  tabhand dblclick @e3")]
    Dblclick {
        target: String,
    },
    /// Move the pointer onto a target
    #[command(after_help = "Example:\n  tabhand hover text=Products")]
    Hover {
        target: String,
    },
    /// Give a target the keyboard focus
    #[command(after_help = "Example:\n  tabhand focus '#search'")]
    Focus {
        target: String,
    },
    /// Tick a checkbox, radio or switch
    #[command(after_help = "Example:\n  tabhand check @e7")]
    Check {
        target: String,
    },
    /// Untick a checkbox or switch
    #[command(after_help = "Example:\n  tabhand uncheck @e7")]
    Uncheck {
        target: String,
    },
    Fill(act::Fill),
    Type(act::Type),
    /// Choose options of a native or custom dropdown, by label
    #[command(after_help = "Example:\n  tabhand select @e4 'New Zealand'")]
    Select {
        target: String,
        #[arg(required = true, value_name = "LABEL", allow_negative_numbers = true)]
        labels: Vec<String>,
    },
    Form(act::Form),
    /// Drag one target onto another
    #[command(after_help = "Example:\n  tabhand drag @e2 text=Done")]
    Drag {
        from: String,
        to: String,
    },
    /// Press a key or chord
    #[command(after_help = "Examples:\n  tabhand press Enter\n  tabhand press Control+a")]
    Press {
        key: String,
    },
    #[command(subcommand)]
    Keyboard(act::Keyboard),
    Scroll(mouse::Scroll),
    #[command(subcommand)]
    Mouse(mouse::Mouse),
    /// Give files or a folder to an input, its button or a drop zone
    #[command(after_help = "Example:\n  tabhand upload @e5 report.pdf photo.jpg")]
    Upload {
        target: String,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Click a target and save the file that it downloads
    #[command(after_help = "Example:\n  tabhand download text=Export orders.csv")]
    Download {
        target: String,
        path: PathBuf,
    },
    #[command(subcommand)]
    Dialog(act::Dialog),

    #[command(subcommand)]
    Get(read::Get),
    Wait(read::Wait),
    Expect(expect::Expect),
    Screenshot(read::Screenshot),
    /// Save the page as a PDF
    #[command(after_help = "Example:\n  tabhand pdf invoice.pdf")]
    Pdf {
        path: PathBuf,
    },
    Eval(act::Eval),
    /// List console messages and uncaught errors
    #[command(after_help = "Example:\n  tabhand console --errors")]
    Console {
        /// Only errors
        #[arg(long)]
        errors: bool,
        /// Empty the list afterwards
        #[arg(long)]
        clear: bool,
    },
    Network(network::Network),
    Cookies(stored::Cookies),
    Storage(stored::Storage),
    #[command(subcommand)]
    State(stored::State),
    #[command(subcommand)]
    Set(set::Set),
    #[command(subcommand)]
    Clipboard(clipboard::Clipboard),
    #[command(subcommand)]
    Webmcp(webmcp::Webmcp),
    Emulate(act::Emulate),
    /// Set the size of the page's window
    #[command(after_help = "Example:\n  tabhand window 1920 1080")]
    Window {
        width: u32,
        height: u32,
    },
    Tab(tab::Tab),
    AskHuman(tab::AskHuman),
    Batch(batch::Batch),
    Read(data::Read),
    Extract(data::Extract),
    Script(data::Script),
}

/// What a command may draw on to become a call.
pub struct Surroundings<'a> {
    home: &'a Home,
    /// False for the steps of a batch.
    has_stdin: bool,
}

impl BrowserCommand {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        run_tool(app, &self.into_call(&Surroundings { home: &app.home, has_stdin: true })?)
    }

    fn into_call(self, around: &Surroundings) -> Result<ToolCall> {
        let call: PageCall = match self {
            Self::Close => return Ok(ToolCall::Tab(Close {}.into())),
            Self::Tab(tab) => return Ok(ToolCall::Tab(tab.into_call())),
            Self::AskHuman(ask) => return Ok(ToolCall::Tab(ask.into_call())),
            Self::Form(form) => return form.into_call(),
            Self::Batch(batch) => return batch.into_call(around),
            Self::Read(read) => return Ok(ToolCall::Data(read.into_call())),
            Self::Extract(extract) => return with_readable_paths(ToolCall::Data(extract.into_call())),
            Self::Script(script) => return script.into_call(around).map(ToolCall::Data),
            Self::Network(network) => return with_readable_paths(network.into_call(around)?),
            Self::Cookies(cookies) => return cookies.into_call().map(ToolCall::Devtools),
            Self::Storage(storage) => return storage.into_call().map(ToolCall::Devtools),
            Self::State(state) => return with_readable_paths(ToolCall::Devtools(state.into_call())),
            Self::Set(set) => return set.into_call(),
            Self::Clipboard(clipboard) => return clipboard.into_call(around),

            Self::Open { url } => page::Open { url }.into(),
            Self::Back => page::Back {}.into(),
            Self::Forward => page::Forward {}.into(),
            Self::Reload => page::Reload {}.into(),
            Self::Snapshot(snapshot) => snapshot.into_call(),
            Self::Click(click) => click.into_call(),
            Self::Dblclick { target } => page::DoubleClick { target }.into(),
            Self::Hover { target } => page::Hover { target }.into(),
            Self::Focus { target } => page::Focus { target }.into(),
            Self::Check { target } => page::Check { target }.into(),
            Self::Uncheck { target } => page::Uncheck { target }.into(),
            Self::Fill(fill) => fill.into_call(around)?,
            Self::Type(typing) => typing.into_call(around)?,
            Self::Select { target, labels } => page::Select { target, labels }.into(),
            Self::Drag { from, to } => page::Drag { from, to }.into(),
            Self::Press { key } => page::Press { key }.into(),
            Self::Keyboard(keyboard) => keyboard.into_call(around)?,
            Self::Scroll(scroll) => scroll.into_call()?,
            Self::Mouse(mouse) => mouse.into_call(),
            Self::Upload { target, files } => page::Upload { target, files }.into(),
            Self::Download { target, path } => page::Download { target, path }.into(),
            Self::Dialog(dialog) => dialog.into_call(),
            Self::Get(get) => get.into_call(),
            Self::Wait(wait) => wait.into_call(),
            Self::Expect(expect) => expect.into_call(),
            Self::Screenshot(screenshot) => screenshot.into_call(around)?,
            Self::Pdf { path } => page::Pdf { path }.into(),
            Self::Eval(eval) => eval.into_call(around)?,
            Self::Console { errors, clear } => page::Console { errors, clear }.into(),
            Self::Webmcp(webmcp) => webmcp.into_call()?,
            Self::Emulate(emulate) => emulate.into_call(),
            Self::Window { width, height } => page::Window { width, height }.into(),
        };
        with_readable_paths(ToolCall::Page(call))
    }
}

fn with_readable_paths(call: ToolCall) -> Result<ToolCall> {
    serde_json::to_writer(io::sink(), &call).map_err(|_| usage("a path must be valid UTF-8"))?;
    Ok(call)
}

/// Sends a tool call to the session, and prints its result or its error.
pub fn run_tool(app: &App, call: &ToolCall) -> Result<ExitCode> {
    let answer = if call.is_job() { data::call_job(app, call) } else { app.connect()?.call_tool(call, app.context()) };
    let result = match answer {
        Ok(result) => result,
        Err(error) => {
            let origin = if call.error_may_quote_page(&error) { Origin::Page } else { Origin::Ours };
            return Ok(app.out.fail_from(origin, &error));
        }
    };
    // Rows that an error or Ctrl-C cut short are still given, but the command has failed.
    let cause = serde_json::from_value::<ErrorCode>(result["cause"].clone()).ok();
    let cut_short = cause.map(|code| {
        Error::new(code, format!("the rows are incomplete: {}", result["reason"].as_str().unwrap_or_default()))
    });
    if app.out.json {
        return cut_short.map_or_else(|| app.out.done(&result, ""), |error| Ok(app.out.fail_with(&result, &error)));
    }
    let mut output: ToolOutput = decode(result)?;
    if let ToolOutput::Script(report) = &output {
        report.logs.iter().for_each(|line| eprintln!("{}", printable(line)));
        let text = if report.value.is_null() { report.summary() } else { report.value_as_text() };
        return app.out.done_from(Origin::Page, &(), text);
    }
    // A table is often piped to a file, which must hold nothing else.
    if let ToolOutput::Reading(reading) = &mut output
        && let Some(part) = reading.part.take()
    {
        warn(part);
    }
    let origin = match &output {
        ToolOutput::Reading(reading) if reading.csv => Origin::Data,
        output if output.may_quote_page() => Origin::Page,
        _ => Origin::Ours,
    };
    let done = app.out.done_from(origin, &(), output)?;
    Ok(cause.map_or(done, |code| ExitCode::from(code.exit_code())))
}

impl Surroundings<'_> {
    /// The text given as an argument, or else standard input. Clap has made sure that one of them was asked for.
    fn text_or_stdin(&self, text: Option<String>) -> Result<String> {
        text.map_or_else(|| self.stdin(), Ok)
    }

    fn stdin(&self) -> Result<String> {
        if !self.has_stdin {
            return Err(usage("a step of a batch cannot read standard input"));
        }
        if io::stdin().is_terminal() {
            eprintln!("reading standard input; end it with Ctrl-D");
        }
        let mut bytes = Vec::new();
        let read = io::stdin().take(MAX_REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes);
        match read.map_err(|cause| Error::new(ErrorCode::FileError, format!("cannot read standard input: {cause}")))? {
            length if length > MAX_REQUEST_BYTES => Err(Frame::too_large()),
            _ => tabhand_protocol::decoding::decode(&bytes).map_err(|_| usage("standard input is not UTF-8 text")),
        }
    }
}

/// For clap: reads one of the protocol's enums by its name on the wire.
pub fn by_name<T: serde::de::DeserializeOwned>(name: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(name.to_lowercase().into())
}
