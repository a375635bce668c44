//! Names parameters and secrets after their fields.

use tabhand_protocol::replay::{Locator, TraceStep};

use super::recurrence::words;

/// A label may be a whole sentence.
const LONGEST_NAME_WORDS: usize = 4;
const LONGEST_NAME_CHARS: usize = 30;
/// A field with one of these in its label asks for the value before it again.
const REPEATS: [&str; 5] = ["confirm", "confirmation", "repeat", "retype", "again"];
const CHINESE_REPEATS: [&str; 4] = ["确认", "確認", "再次", "重复"];

/// `Email:` becomes `email`, and `First name (required)` becomes `first_name`.
pub fn name_from(label: &str) -> String {
    let label = label.to_lowercase();
    let main = label.split(['(', '[', '（']).find(|part| words(part).next().is_some()).unwrap_or_default();
    let name = words(main).take(LONGEST_NAME_WORDS).collect::<Vec<_>>().join("_");
    name.chars().take(LONGEST_NAME_CHARS).collect::<String>().trim_end_matches('_').to_owned()
}

pub fn label_of(step: &mut TraceStep) -> String {
    let fallback = match step {
        TraceStep::Dialog { .. } => "answer",
        TraceStep::Upload { .. } => "file",
        _ => "text",
    };
    let labels = |Locator { name, row, after, group, .. }: &Locator| {
        [Some(name), after.as_ref(), row.as_ref(), group.as_ref()].map(|label| label.cloned().unwrap_or_default())
    };
    let labels = step.targets_mut().first().map(|target| labels(target)).unwrap_or_default();
    labels
        .into_iter()
        .find(|label| name_from(label).contains(char::is_alphabetic))
        .unwrap_or_else(|| fallback.to_owned())
}

pub fn is_repeat(label: &str) -> bool {
    words(&label.to_lowercase()).any(|word| REPEATS.contains(&word))
        || CHINESE_REPEATS.iter().any(|word| label.contains(word))
}

/// A secret's name is ASCII, and has at most 64 bytes.
pub fn secret_name(site: &str, label: &str) -> String {
    let plain = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "");
    let what = Some(plain(&name_from(label))).filter(|it| it.contains(char::is_alphanumeric));
    let site = plain(site.trim_start_matches("www."));
    let name = format!("{}-{}", &site[..site.len().min(29)], what.as_deref().unwrap_or("secret"));
    name.trim_start_matches('-').to_owned()
}

/// `base`, or else `base_2` and so on.
pub fn unused(base: &str, taken: &[String]) -> String {
    let mut numbered = (1..).map(|number| if number == 1 { base.to_owned() } else { format!("{base}_{number}") });
    numbered.find(|name| !taken.contains(name)).unwrap_or_default()
}
