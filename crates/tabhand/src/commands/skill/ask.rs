//! Asks for the arguments that a message leaves out.

use std::io::{self, IsTerminal};

use tabhand_protocol::Result;
use tabhand_protocol::skills::{ParameterKind, PrepareSkill, SkillParameter, argument, named_in};

use crate::app::App;
use crate::output::printable;

/// `text` with what a person at the terminal answered. Whatever is still missing, the daemon refuses by name.
pub fn with_missing_arguments(app: &App, mut text: String) -> Result<String> {
    if named_in(&text).is_none() || app.out.json || !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(text);
    }
    for parameter in super::call(app, &PrepareSkill { text: text.clone() })?.missing {
        eprint!("{}: ", printable(&question(&parameter)));
        let mut answer = String::new();
        if io::stdin().read_line(&mut answer).is_err() || answer.trim().is_empty() {
            break;
        }
        text = format!("{text} {}", argument(&parameter.name, answer.trim()));
    }
    Ok(text)
}

fn question(SkillParameter { name, description, kind, choices, .. }: &SkillParameter) -> String {
    let form = match kind {
        _ if !choices.is_empty() => choices.join(", "),
        ParameterKind::Boolean => "yes or no".to_owned(),
        ParameterKind::Number => "a number".to_owned(),
        ParameterKind::List => "with commas between".to_owned(),
        ParameterKind::Object => "JSON".to_owned(),
        ParameterKind::Text => String::new(),
    };
    let notes: Vec<_> = [description.as_str(), &form].into_iter().filter(|note| !note.is_empty()).collect();
    if notes.is_empty() { name.clone() } else { format!("{name} ({})", notes.join("; ")) }
}
