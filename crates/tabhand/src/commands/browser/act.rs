//! The grammar of commands that act.

use clap::{ArgGroup, Args, Subcommand};
use tabhand_protocol::Result;
use tabhand_protocol::tools::page::{self, Button, SetField};
use tabhand_protocol::tools::{self, PageCall, ToolCall};

use super::{Surroundings, by_name};
use crate::cli::usage;

/// Click, and show what changed
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand click @e3\n  tabhand click text=Save\n  tabhand click '#row-2' --modifiers Shift"
)]
pub struct Click {
    target: String,
    /// left, right or middle
    #[arg(long, default_value = "left", value_parser = by_name::<Button>)]
    button: Button,
    /// Keys to hold, such as Control+Shift
    #[arg(long, value_name = "KEYS")]
    modifiers: Option<String>,
}

impl Click {
    pub fn into_call(self) -> PageCall {
        page::Click { target: self.target, button: self.button, modifiers: self.modifiers }.into()
    }
}

#[derive(Args)]
pub struct Text {
    #[arg(allow_hyphen_values = true, required_unless_present = "stdin", conflicts_with = "stdin")]
    pub text: Option<String>,
    /// Read it from standard input, exactly
    #[arg(long)]
    stdin: bool,
}

/// Replace the text of a field or editor, and read it back
#[derive(Args)]
#[command(after_help = "Examples:
  tabhand fill @e5 ada@example.com
  tabhand fill @e8 --replace 'in 2024' 'in 2025'
  tabhand fill @e8 --stdin < article.md")]
pub struct Fill {
    target: String,
    #[command(flatten)]
    text: Text,
    /// Replace only this part, which must occur once, with TEXT
    #[arg(long, value_name = "OLD", allow_hyphen_values = true)]
    replace: Option<String>,
}

impl Fill {
    pub fn into_call(self, around: &Surroundings) -> Result<PageCall> {
        Ok(page::Fill { target: self.target, text: around.text_or_stdin(self.text.text)?, replace: self.replace }
            .into())
    }
}

/// Append text to a field, key by key
#[derive(Args)]
#[command(after_help = "Example:\n  tabhand type @e2 Welling")]
pub struct Type {
    target: String,
    #[command(flatten)]
    text: Text,
}

impl Type {
    pub fn into_call(self, around: &Surroundings) -> Result<PageCall> {
        Ok(page::Type { target: self.target, text: around.text_or_stdin(self.text.text)? }.into())
    }
}

/// Type into whatever has the focus, as canvas editors need
#[derive(Subcommand)]
#[command(after_help = "Example:\n  tabhand keyboard type 'Dear Ada,'")]
pub enum Keyboard {
    /// Send a key event for each character
    #[command(after_help = "Example:\n  tabhand keyboard type 'Dear Ada,'")]
    Type(Text),
}

impl Keyboard {
    pub fn into_call(self, around: &Surroundings) -> Result<PageCall> {
        let Self::Type(Text { text, .. }) = self;
        Ok(page::Keyboard { text: around.text_or_stdin(text)? }.into())
    }
}

/// Set many fields of any kind by label, then submit
#[derive(Args)]
#[command(
    after_help = "Example:\n  tabhand form Name=Ada 'Country=New Zealand' Newsletter=true @e9=2 --submit text=Order"
)]
pub struct Form {
    /// A field's label or a target, and its text, option, or true or false. Write \= for an = in a label
    #[arg(required = true, value_name = "LABEL=VALUE")]
    fields: Vec<String>,
    /// What to click afterwards
    #[arg(long, value_name = "TARGET")]
    submit: Option<String>,
}

impl Form {
    pub fn into_call(self) -> Result<ToolCall> {
        let fields = self.fields.iter().enumerate().map(|(index, field)| {
            // The field is not quoted, since it may be a password.
            split_field(field).ok_or_else(|| usage(format!("field {} is not LABEL=VALUE", index + 1)))
        });
        Ok(ToolCall::Sequence(tools::Form { fields: fields.collect::<Result<_>>()?, submit: self.submit }.into()))
    }
}

/// Splits at the first `=` that is not escaped, inside a selector's brackets, or a target's own, as in `text=Name=Ada`.
fn split_field(field: &str) -> Option<SetField> {
    let mut signs = field.match_indices('=').map(|(at, _)| at).filter(|at| !field[..*at].ends_with('\\'));
    if ["text=", "label="].iter().any(|prefix| field.starts_with(prefix)) && signs.clone().count() > 1 {
        signs.next();
    }
    let first = signs.clone().next();
    let at = signs.find(|at| field[..*at].matches('[').count() <= field[..*at].matches(']').count()).or(first)?;
    (at > 0).then(|| SetField { label: field[..at].replace("\\=", "="), value: field[at + 1..].to_owned() })
}

/// Answer the open alert, confirm or prompt
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  tabhand dialog accept 'New name'\n  tabhand dialog dismiss")]
pub enum Dialog {
    /// Press OK
    #[command(after_help = "Example:\n  tabhand dialog accept 'New name'")]
    Accept {
        /// The answer to a prompt
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
    },
    /// Press Cancel
    #[command(after_help = "Example:\n  tabhand dialog dismiss")]
    Dismiss,
}

impl Dialog {
    pub fn into_call(self) -> PageCall {
        match self {
            Self::Accept { text } => page::AnswerDialog { accept: true, text }.into(),
            Self::Dismiss => page::AnswerDialog { accept: false, text: None }.into(),
        }
    }
}

/// Run JavaScript in the page and print its value
#[derive(Args)]
#[command(after_help = "Examples:\n  tabhand eval document.links.length\n  tabhand eval --stdin < script.js")]
#[command(mut_arg("text", |text| text.value_name("SCRIPT")))]
pub struct Eval {
    #[command(flatten)]
    script: Text,
}

impl Eval {
    pub fn into_call(self, around: &Surroundings) -> Result<PageCall> {
        Ok(page::Eval { script: around.text_or_stdin(self.script.text)? }.into())
    }
}

/// Emulate a device, colour scheme, locale, time zone or lost network
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand emulate phone --dark\n  tabhand emulate --locale de-DE --timezone Europe/Berlin\n  tabhand emulate --reset"
)]
#[command(group(ArgGroup::new("setting").required(true).multiple(true)))]
pub struct Emulate {
    /// phone, tablet, desktop, a model such as "iPhone 15", or WIDTHxHEIGHT
    #[arg(group = "setting")]
    device: Option<String>,
    /// Prefer dark colours
    #[arg(long, group = "setting", conflicts_with = "light")]
    dark: bool,
    /// Prefer light colours
    #[arg(long, group = "setting")]
    light: bool,
    /// Cut the network
    #[arg(long, group = "setting", conflicts_with = "online")]
    offline: bool,
    /// Restore the network
    #[arg(long, group = "setting")]
    online: bool,
    /// Such as de-DE
    #[arg(long, group = "setting")]
    locale: Option<String>,
    /// Such as Europe/Berlin
    #[arg(long, group = "setting")]
    timezone: Option<String>,
    /// Undo all emulation first
    #[arg(long, group = "setting")]
    reset: bool,
}

impl Emulate {
    pub fn into_call(self) -> PageCall {
        let Self { device, dark, light, offline, online, locale, timezone, reset } = self;
        let dark = (dark || light).then_some(dark);
        let offline = (offline || online).then_some(offline);
        page::Emulate { device, dark, offline, locale, timezone, reset }.into()
    }
}
