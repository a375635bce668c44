//! The checks that a recording ends with, from what its last page shows.

use tabhand_browser::{MASK, RecordedStep};
use tabhand_protocol::replay::{Condition, TraceStep};
use url::Url;

use super::recurrence::{Place, SHORTEST_BYTES, holds, words};

/// A longer text is often shortened or formatted where it is shown.
const LONGEST_TEXT_BYTES: usize = 80;

pub fn for_last_page(steps: &[RecordedStep], url: &str, shown: &str, at_first: &str) -> Vec<TraceStep> {
    let mut steps: Vec<_> = steps.iter().map(|recorded| recorded.step.clone()).collect();
    let opened = steps.iter().rev().find_map(|step| match step {
        TraceStep::Open { url } | TraceStep::NewTab { url } => Url::parse(url).ok(),
        _ => None,
    });
    // What the last step typed has not led to anything yet.
    steps.pop();
    let typed =
        steps.iter_mut().filter(|step| step.is_typing()).flat_map(TraceStep::values_mut).map(|value| value.trim());
    let typed: Vec<_> = typed.filter(|value| value.len() >= SHORTEST_BYTES && !value.contains(MASK)).collect();

    let moved = Url::parse(url).ok().filter(|url| opened.is_none_or(|opened| route(&opened) != route(url)));
    let address = moved.and_then(|url| pattern(&route(&url), &typed));
    let is_shown = |value: &&&str| value.len() <= LONGEST_TEXT_BYTES && !value.contains('\n') && holds(shown, value);
    let text = typed.iter().rev().filter(|value| !at_first.contains(**value)).find(is_shown);
    let by_address = address.map(|url| Condition { url: Some(url), ..Condition::default() });
    // As a target, since a check of the page's text would also find it in the field that it was typed into.
    let by_text = text.map(|text| Condition { selector: Some(format!("text={text}")), ..Condition::default() });
    by_address.into_iter().chain(by_text).map(TraceStep::Expect).collect()
}

/// The path, and the fragment where an application keeps its own paths there.
fn route(url: &Url) -> String {
    let fragment = url.fragment().filter(|it| it.starts_with(['/', '!'])).and_then(|it| it.split('?').next());
    fragment.map_or_else(|| url.path().to_owned(), |fragment| format!("{}#{fragment}", url.path()))
}

/// Parts that hold an id or a typed value differ on the next visit.
fn pattern(route: &str, typed: &[&str]) -> Option<String> {
    let letters = |text: &str| words(&text.replace("%20", " ").to_lowercase()).collect::<String>();
    let varies = |part: &str| {
        let is_in_it = |value: &&str| {
            Some(letters(&Place::Pattern.escape(value))).is_some_and(|it| !it.is_empty() && letters(part).contains(&it))
        };
        // A mask is escaped in an address, and so has digits too.
        part.contains(|c: char| c.is_ascii_digit()) || typed.iter().any(is_in_it)
    };
    let pattern = route.split('/').map(|part| if varies(part) { "*" } else { part }).collect::<Vec<_>>().join("/");
    pattern.contains(char::is_alphabetic).then_some(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_and_typed_values_in_the_last_address_become_wildcards() {
        assert_eq!(pattern("/orders/1042/Desk_lamp/done", &["desk lamp"]).as_deref(), Some("/orders/*/*/done"));
        assert_eq!(pattern("/1042", &[]), None);
    }
}
