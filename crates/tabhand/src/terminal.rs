//! What long commands share: a spinner, and a way to hear Ctrl-C.

use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("  {spinner:.cyan} {wide_msg:.dim}").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style.tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Until this takes hold, Ctrl-C ends the command, and the daemon then stops its work by itself.
pub fn on_interrupt(mut handle: impl FnMut() + Send + 'static) {
    thread::spawn(move || {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_io().build() else { return };
        while runtime.block_on(tokio::signal::ctrl_c()).is_ok() {
            handle();
        }
    });
}
