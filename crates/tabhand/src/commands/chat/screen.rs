//! Streams text to stdout, with a spinner below it on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub struct Screen {
    /// With `--json`, stdout is kept for the one object.
    quiet: bool,
    pub terminal: bool,
    spinner: Option<ProgressBar>,
}

impl Screen {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, terminal: !quiet && io::stdout().is_terminal(), spinner: None }
    }

    /// `text` is already safe to print. The task goes on if nobody reads any more.
    pub fn print(&mut self, text: &str) {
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
        match activity.filter(|_| self.terminal) {
            None => self.spinner.take().iter().for_each(ProgressBar::finish_and_clear),
            Some(activity) => self.spinner.get_or_insert_with(spinner).set_message(activity),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.spin(None);
    }
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("  {spinner:.cyan} {wide_msg:.dim}").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style.tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
