//! The grammar of `clipboard`.

use clap::Subcommand;
use tabhand_protocol::Result;
use tabhand_protocol::tools::{ToolCall, devtools, page};

use super::Surroundings;
use super::act::Text;

/// Use the session's own clipboard; yours is never read or changed
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  tabhand clipboard write 'Due on Friday'\n  tabhand clipboard paste")]
pub enum Clipboard {
    /// Print what it holds
    #[command(after_help = "Example:\n  tabhand clipboard read")]
    Read,
    /// Put text on it
    #[command(after_help = "Example:\n  tabhand clipboard write --html --stdin < letter.html")]
    Write {
        #[command(flatten)]
        text: Text,
        /// The text is HTML, and is pasted with its formatting
        #[arg(long)]
        html: bool,
    },
    /// Copy the page's selection
    #[command(after_help = "Example:\n  tabhand clipboard copy")]
    Copy,
    /// Paste at the focus
    #[command(after_help = "Example:\n  tabhand clipboard paste")]
    Paste,
}

impl Clipboard {
    pub fn into_call(self, around: &Surroundings) -> Result<ToolCall> {
        let press = |key: &str| ToolCall::Page(page::Press { key: format!("ControlOrMeta+{key}") }.into());
        Ok(match self {
            Self::Read => ToolCall::Devtools(devtools::ReadClipboard {}.into()),
            Self::Write { text, html } => {
                ToolCall::Devtools(devtools::WriteClipboard { text: around.text_or_stdin(text.text)?, html }.into())
            }
            Self::Copy => press("c"),
            Self::Paste => press("v"),
        })
    }
}
