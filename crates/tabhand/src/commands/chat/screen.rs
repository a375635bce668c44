//! Streams text to stdout, with a spinner below it on a terminal.

use std::io::{self, IsTerminal, Write};

use indicatif::ProgressBar;
use tabhand_protocol::boundary;

use crate::output::Output;
use crate::terminal::spinner;

pub struct Screen {
    /// With `--json`, stdout is kept for the one object.
    quiet: bool,
    pub terminal: bool,
    spinner: Option<ProgressBar>,
    /// Only in a pipe, where an agent may be reading.
    boundary: Option<boundary::Stream>,
}

impl Screen {
    pub fn new(Output { json: quiet, raw }: Output) -> Self {
        let terminal = !quiet && io::stdout().is_terminal();
        Self { quiet, terminal, spinner: None, boundary: (!terminal && !raw).then(Default::default) }
    }

    /// For text that a page or the model may have written. It is already safe for a terminal.
    pub fn print(&mut self, text: &str) {
        match &mut self.boundary {
            Some(boundary) if !text.is_empty() => {
                let text = boundary.push(text, rand::random);
                self.write(&text);
            }
            _ => self.write(text),
        }
    }

    /// Outside the boundary, where the model cannot imitate it.
    pub fn print_ours(&mut self, text: &str) {
        let closing = self.boundary.as_mut().map(boundary::Stream::close).unwrap_or_default();
        self.write(&(closing + text));
    }

    /// The task goes on if nobody reads any more.
    fn write(&mut self, text: &str) {
        if !self.quiet && !text.is_empty() {
            self.spin(None);
            let mut stdout = io::stdout().lock();
            stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).ok();
        }
    }

    /// Questions go to stderr, so that they are seen whatever becomes of stdout.
    pub fn prompt(&mut self, text: &str) {
        self.spin(None);
        io::stderr().write_all(text.as_bytes()).ok();
    }

    pub fn spin(&mut self, activity: Option<String>) {
        match activity {
            Some(activity) if self.terminal => self.spinner.get_or_insert_with(spinner).set_message(activity),
            _ => self.spinner.take().iter().for_each(ProgressBar::finish_and_clear),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.print_ours("");
        self.spin(None);
    }
}
