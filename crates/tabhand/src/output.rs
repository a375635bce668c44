//! Everything that a command prints goes through here.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use schemars::JsonSchema;
use serde::Serialize;
use tabhand_protocol::{Error, ErrorCode, Result, boundary};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
    pub raw: bool,
}

/// Who wrote a text, which decides how it is printed into a pipe.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Ours,
    /// It goes inside the boundary, since an agent may be reading.
    Page,
    /// From a page, but meant for a file, so exact.
    Data,
}

/// What `--json` prints has a schema. A type that is not the protocol's also needs a row in `commands/printed.rs`.
pub trait Data: Serialize + JsonSchema {}

impl<T: Serialize + JsonSchema> Data for T {}

#[derive(Serialize, JsonSchema)]
pub struct Success<T> {
    success: bool,
    data: T,
}

#[derive(Serialize, JsonSchema)]
pub struct Failure<'a, T> {
    success: bool,
    error: &'a Error,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<T>,
}

impl Output {
    /// Prints a command's result: `data` with `--json`, else `text`.
    pub fn done(self, data: &impl Data, text: impl Display) -> Result<ExitCode> {
        self.done_from(Origin::Ours, data, text)
    }

    pub fn done_from(self, origin: Origin, data: &impl Data, text: impl Display) -> Result<ExitCode> {
        if self.json {
            print_line(&json_line(&Success { success: true, data }))?;
        } else {
            print_line(&self.render(origin, &text.to_string(), io::stdout().is_terminal()))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// For a failure that has a result to show. `text` must tell of the failure too.
    pub fn partly_done(self, data: &impl Data, text: impl Display, error: &Error) -> Result<ExitCode> {
        if self.json {
            return Ok(self.fail_with(data, error));
        }
        self.done(data, text).map(|_| ExitCode::from(error.code.exit_code()))
    }

    pub fn fail(self, error: &Error) -> ExitCode {
        self.fail_from(Origin::Ours, error)
    }

    /// A failure that still has a result, which `--json` gives beside the error.
    pub fn fail_with(self, data: &impl Data, error: &Error) -> ExitCode {
        if !self.json {
            return self.fail(error);
        }
        let _ = print_line(&json_line(&Failure { success: false, error, data: Some(data) }));
        ExitCode::from(error.code.exit_code())
    }

    pub fn fail_from(self, origin: Origin, error: &Error) -> ExitCode {
        if self.json {
            let _ = print_line(&json_line(&Failure { success: false, error, data: None::<()> }));
        } else {
            let message = self.render(origin, &error.message, io::stderr().is_terminal());
            let _ = writeln!(io::stderr(), "error: {message}\nhint: {}", printable(&error.hint));
        }
        ExitCode::from(error.code.exit_code())
    }

    fn render(self, origin: Origin, text: &str, terminal: bool) -> Cow<'_, str> {
        match origin {
            _ if terminal => printable(text),
            Origin::Page if !self.raw => boundary::wrap(rand::random(), &printable(text)).into(),
            Origin::Page | Origin::Data => text.into(),
            Origin::Ours => printable(text),
        }
    }
}

pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {}", printable(&text.to_string()));
}

/// Writes to stdout as it is. A reader that has left, as `head` does, is no error.
pub fn print_line(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let end: &[u8] = if text.ends_with('\n') { b"" } else { b"\n" };
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.write_all(end)) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorCode::FileError, format!("the command ran, but its output cannot be written: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Replaces the characters that a terminal would obey, and keeps line breaks and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(obeyed) { text.replace("\r\n", "\n").replace(obeyed, "\u{FFFD}").into() } else { text.into() }
}

/// JSON escapes only the first 32 control characters, and terminals obey the later ones too.
fn json_line(value: &impl Serialize) -> String {
    let line = serde_json::to_string(value).expect("results have only string keys");
    if !line.contains(char::is_control) {
        return line;
    }
    line.chars().map(|c| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[2J\u{9b}31m\u{7}\rb\r\n\tc";

    #[test]
    fn a_terminal_gets_no_control_characters_and_no_boundary() {
        for (origin, raw) in [(Origin::Page, false), (Origin::Page, true), (Origin::Data, false), (Origin::Ours, false)]
        {
            assert_eq!(Output { json: false, raw }.render(origin, HOSTILE, true), "a�[2J�31m��b\n\tc");
        }
    }

    #[test]
    fn json_escapes_them_without_changing_the_value() {
        let line = json_line(&HOSTILE);
        assert!(!line.contains(char::is_control));
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), HOSTILE);
    }
}
