//! Finds a typed value where it turns up again: in a later target, address or check.

use tabhand_protocol::replay::{Located, TraceStep, same_name};

/// A shorter value, such as a quantity, is in too many names and addresses by chance.
pub const SHORTEST_BYTES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Target,
    Check,
    Address,
    /// Part of an address, with wildcards.
    Pattern,
    Css,
}

/// How a site writes a value.
#[derive(Clone, Copy)]
pub enum Spelling {
    AsTyped,
    Underscores,
    Slug,
    FileName,
}

impl Spelling {
    const IN_ADDRESSES: [(&str, Self); 3] =
        [("", Self::AsTyped), ("underscores", Self::Underscores), ("slug", Self::Slug)];

    pub fn named(filter: &str) -> Option<Self> {
        let mut all = Self::IN_ADDRESSES.into_iter().chain([("filename", Self::FileName)]);
        all.find(|(name, _)| *name == filter).map(|(_, spelling)| spelling)
    }

    pub fn of(self, value: &str) -> String {
        match self {
            Self::AsTyped => value.to_owned(),
            Self::Underscores => value.replace(' ', "_"),
            Self::Slug => words(&value.to_lowercase()).collect::<Vec<_>>().join("-"),
            Self::FileName => value.rsplit(['/', '\\']).next().unwrap_or(value).to_owned(),
        }
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn in_form(value: &str) -> String {
    url::form_urlencoded::byte_serialize(value.as_bytes()).collect()
}

impl Place {
    pub fn escape(self, value: &str) -> String {
        match self {
            Self::Target | Self::Check => value.to_owned(),
            Self::Address => in_form(value).replace('+', "%20"),
            // Sites differ in which marks they escape, and in what they make of a space.
            Self::Pattern => words(value).map(in_form).collect::<Vec<_>>().join("*"),
            Self::Css => value.chars().map(|c| format!("\\{:x} ", u32::from(c))).collect(),
        }
    }
}

/// The texts of a step in which a typed value may turn up again.
pub fn texts(step: &mut TraceStep) -> Vec<(Place, &mut String)> {
    match step {
        TraceStep::Open { url } | TraceStep::NewTab { url } | TraceStep::SwitchTab { url: Some(url), .. } => {
            vec![(Place::Address, url)]
        }
        TraceStep::Wait(condition) | TraceStep::Expect(condition) => {
            let by_text = condition.selector.iter_mut().filter(|selector| selector.starts_with("text="));
            let target = condition.target.iter_mut().flat_map(|target| target.texts_mut()).chain(by_text);
            let said = condition.text.iter_mut().chain(&mut condition.value);
            (target.chain(&mut condition.download).map(|text| (Place::Target, text)))
                .chain(said.map(|text| (Place::Check, text)))
                .chain(condition.url.iter_mut().map(|url| (Place::Pattern, url)))
                .collect()
        }
        step => {
            step.targets_mut().into_iter().flat_map(|it| it.texts_mut()).map(|text| (Place::Target, text)).collect()
        }
    }
}

/// `values` are pairs of a parameter and what was typed for it.
pub fn mark(step: &mut TraceStep, located: Option<&Located>, values: &[(String, String)]) {
    // A field's label and a button's name are the page's words, even if the user has typed the same ones.
    let is_field = !step.values_mut().is_empty();
    let is_action = !step.is_check();
    let own = step.targets_mut().into_iter().next().filter(|it| is_field || (is_action && it.role == "button"));
    let own = own.map(|target| target.name.clone());
    for (place, text) in texts(step) {
        let whole = values.iter().rfind(|(_, value)| same_name(value.trim(), text));
        if whole.is_some() && own.as_ref() == Some(text) {
            continue;
        }
        let written = marked(text, place, values);
        *text = match whole {
            // Case means nothing in a target, and people search for `lamp` to find `Lamp`.
            Some((name, _)) if written == *text && place == Place::Target && text.len() >= SHORTEST_BYTES => {
                format!("{{{{{name}}}}}")
            }
            _ => written,
        };
    }
    let varies = |text: &String| values.iter().any(|(name, _)| text.contains(&format!("{{{{{name}}}}}")));
    for (index, target) in step.targets_mut().into_iter().enumerate() {
        let beside = located.iter().flat_map(|located| &located.beside);
        let typed_beside =
            if index == 0 { beside.map(|text| marked(text, Place::Target, values)).find(varies) } else { None };
        // The row's other texts describe the thing that was recorded, and another argument names another.
        if target.row.as_ref().is_some_and(varies) {
            target.with.retain(varies);
        } else if varies(&target.name) {
            target.with.retain(varies);
            target.row.take_if(|_| located.is_some_and(|it| it.unique) && target.role == "link");
        } else if let Some(text) = typed_beside {
            target.row = None;
            target.with = vec![text];
        } else if target.with.iter().any(varies) {
            target.row.take_if(|row| row.contains(|c: char| c.is_ascii_digit()));
        }
    }
}

/// A parameter whose value a marked action's target still holds: too short, in another case, or as a button's name.
pub fn left_in_target(step: &mut TraceStep, values: &[(String, String)]) -> Option<String> {
    let is_field = !step.values_mut().is_empty();
    if step.is_check() {
        return None;
    }
    let target = step.targets_mut().into_iter().next()?;
    let texts = target.row.iter().chain(&target.with).chain((!is_field).then_some(&target.name));
    let texts: Vec<_> = texts.filter(|text| !text.contains("{{")).map(|text| text.to_lowercase()).collect();
    let (name, _) =
        values.iter().find(|(_, value)| texts.iter().any(|text| holds(text, &value.trim().to_lowercase())))?;
    name.split('|').next().map(str::to_owned)
}

/// Whole words only, longer values first, and never in an address's scheme or host.
pub fn marked(text: &str, place: Place, values: &[(String, String)]) -> String {
    let mut forms = Vec::new();
    for (name, value) in values.iter().rev() {
        let value = value.trim();
        if value.len() < if place == Place::Check { 1 } else { SHORTEST_BYTES } {
            continue;
        }
        let in_address = matches!(place, Place::Address | Place::Pattern);
        for (filter, spelling) in Spelling::IN_ADDRESSES.into_iter().take(if in_address { 3 } else { 1 }) {
            let spelt = spelling.of(value);
            let placeholder =
                if filter.is_empty() { format!("{{{{{name}}}}}") } else { format!("{{{{{name}|{filter}}}}}") };
            let escaped = [in_form(&spelt), Place::Address.escape(&spelt), spelt.replace(' ', "%20")];
            // A slug of one word may be any part of the site's own paths.
            if filter == "slug" && !spelt.contains('-') {
                continue;
            }
            if in_address {
                forms.extend(escaped.into_iter().map(|form| (form, placeholder.clone())));
            }
            forms.push((spelt, placeholder));
        }
    }
    forms.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));

    let host_ends = |at: usize| text[at + 3..].find('/').map_or(text.len(), |end| at + 3 + end);
    let mut at = match place {
        Place::Address | Place::Pattern => text.find("://").map_or(0, host_ends),
        Place::Target if text.starts_with("text=") => "text=".len(),
        Place::Target | Place::Check | Place::Css => 0,
    };
    let mut result = text[..at].to_owned();
    while let Some(next) = text[at..].chars().next() {
        let found = forms.iter().find(|(form, _)| {
            let is_key =
                place == Place::Address && text.get(at + form.len()..).is_some_and(|rest| rest.starts_with('='));
            stands_at(text, at, form) && !is_key
        });
        let placeholder_ends = text[at..].strip_prefix("{{").and_then(|rest| rest.find("}}")).map(|end| end + 4);
        let (taken, written) = match (placeholder_ends, found) {
            (None, Some((form, placeholder))) => (form.len(), placeholder.as_str()),
            (end, _) => (end.unwrap_or(next.len_utf8()), &text[at..at + end.unwrap_or(next.len_utf8())]),
        };
        result += written;
        at += taken;
    }
    result
}

pub fn holds(text: &str, part: &str) -> bool {
    text.match_indices(part).any(|(at, _)| stands_at(text, at, part))
}

/// Scripts without case, such as Chinese, put no space between words.
fn stands_at(text: &str, at: usize, part: &str) -> bool {
    let in_word = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit();
    text[at..].starts_with(part)
        && !(text[..at].ends_with(in_word) && part.starts_with(in_word))
        && !(text[at + part.len()..].starts_with(in_word) && part.ends_with(in_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_recurs_only_as_whole_words_and_outside_the_host() {
        let values = [("shop", "shop"), ("item", "Desk lamp"), ("kind", "Desk"), ("count", "2"), ("city", "北京")];
        let values = values.map(|(name, value)| (name.to_owned(), value.to_owned()));
        for (place, text, expected) in [
            (Place::Target, "Desk lamp on Desks, 2 Desk", "{{item}} on Desks, 2 {{kind}}"),
            (Place::Check, "2 of 12 去北京了 {{shop}}", "{{count}} of 12 去{{city}}了 {{shop}}"),
            (Place::Address, "https://shop.test/?shop=Desk+lamp", "https://shop.test/?shop={{item}}"),
            (Place::Address, "http://a/Desk_lamp/desk-lamp/desk", "http://a/{{item|underscores}}/{{item|slug}}/desk"),
            (Place::Pattern, "/in/%E5%8C%97%E4%BA%AC", "/in/{{city}}"),
        ] {
            assert_eq!(marked(text, place, &values), expected);
        }
    }
}
