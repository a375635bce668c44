//! Many commands as one call.

use clap::{Args, Parser};
use tabhand_protocol::tools::{self, MAX_STEPS, ToolCall};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::{BrowserCommand, Surroundings};
use crate::cli::{usage, usage_error};

/// Run browser commands in order, in one call; stops at the first failure
#[derive(Args)]
#[command(after_help = r#"With no STEP, standard input holds one step a line, or a JSON array of argument arrays.

Examples:
  tabhand batch "fill @e2 'Ada Lovelace'" "click @e3" "get url"
  echo '[["open", "https://example.com"], ["get", "title"]]' | tabhand batch"#)]
pub struct Batch {
    /// A command without the word tabhand
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
    /// Stopping at the first failure is all that it does
    #[arg(long, hide = true)]
    bail: bool,
}

#[derive(Parser)]
#[command(name = "tabhand", no_binary_name = true)]
struct Step {
    #[command(subcommand)]
    command: BrowserCommand,
}

impl Batch {
    /// Every step is parsed before any runs.
    pub fn into_call(self, around: &Surroundings) -> Result<ToolCall> {
        let steps = if self.steps.is_empty() {
            read_script(&around.stdin()?)?
        } else {
            self.steps.iter().map(|step| split(step)).collect()
        };
        if steps.is_empty() {
            return Err(usage("the batch has no step"));
        }
        if steps.len() > MAX_STEPS {
            return Err(Error::new(ErrorCode::LimitExceeded, format!("a batch may have at most {MAX_STEPS} steps")));
        }
        let around = Surroundings { has_stdin: false, ..*around };
        let calls = steps.into_iter().enumerate().map(|(index, words)| {
            let call = words.and_then(|words| parse_step(&words, &around));
            call.map_err(|error| Error { message: format!("step {}: {error}; no step was run", index + 1), ..error })
        });
        Ok(ToolCall::Sequence(tools::Batch { steps: calls.collect::<Result<_>>()? }.into()))
    }
}

pub(super) fn parse_step(words: &[String], around: &Surroundings) -> Result<ToolCall> {
    let words = words.iter().skip(usize::from(words.first().is_some_and(|first| first == "tabhand")));
    Step::try_parse_from(words).map_err(|error| usage_error(&error))?.command.into_call(around)
}

fn read_script(script: &str) -> Result<Vec<Result<Vec<String>>>> {
    let script = script.trim();
    if script.starts_with('[') {
        let steps: Vec<Vec<String>> = serde_json::from_str(script)
            .map_err(|cause| usage(format!("expected a JSON array of arrays of strings: {cause}")))?;
        return Ok(steps.into_iter().map(Ok).collect());
    }
    let lines = script.split(['\n', '\r']).map(str::trim);
    Ok(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(split).collect())
}

/// Splits like a shell, but keeps what selectors, scripts and Windows paths need: `#`, backslashes, and quotes in brackets.
pub(super) fn split(line: &str) -> Result<Vec<String>> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut quote = None;
    let mut brackets = 0_u32;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let literal = match (quote, character) {
            (Some(open), _) if character == open => {
                quote = None;
                (brackets > 0).then_some(character)
            }
            (Some('"'), '\\') => characters.next_if(|next| "\"\\".contains(*next)).or(Some('\\')),
            (Some(_), _) => Some(character),
            (None, '\'' | '"') => {
                quote = Some(character);
                (brackets > 0).then_some(character)
            }
            (None, '\\') => characters.next_if(|next| "\"' ".contains(*next)).or(Some('\\')),
            (None, _) if character.is_whitespace() => {
                words.extend(word.take());
                brackets = 0;
                continue;
            }
            (None, _) => {
                brackets = (brackets + u32::from("[(".contains(character)))
                    .saturating_sub(u32::from("])".contains(character)));
                Some(character)
            }
        };
        word.get_or_insert_default().extend(literal);
    }
    words.extend(word);
    quote.map_or(Ok(words), |quote| Err(usage(format!("a {quote} is not closed"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_ends_at_any_kind_of_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let steps = read_script(&["# the cart", "back", "get url"].join(end)).unwrap();
            assert_eq!(steps.into_iter().map(Result::unwrap).collect::<Vec<_>>(), [vec!["back"], vec!["get", "url"]]);
        }
    }
}
