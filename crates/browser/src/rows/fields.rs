//! Reads a field as it is written: `NAME=SELECTOR[@ATTRIBUTE]`.

use tabhand_protocol::inpage::RowField;
use tabhand_protocol::{Error, ErrorCode, Result};

const MOST_FIELDS: usize = 100;

pub(super) fn parse(written: &[String]) -> Result<Vec<RowField>> {
    let invalid = |message: String| {
        Error::new(ErrorCode::InvalidParams, message)
            .with_hint("Write a field as NAME=SELECTOR, or as NAME=SELECTOR@ATTRIBUTE, such as link=a@href.")
    };
    if written.len() > MOST_FIELDS {
        return Err(Error::new(ErrorCode::LimitExceeded, format!("a row may have at most {MOST_FIELDS} fields")));
    }
    let mut fields: Vec<RowField> = Vec::new();
    for field in written {
        let named = field.split_once('=').filter(|(name, _)| !name.trim().is_empty() && !name.contains('['));
        let (name, rest) = named.ok_or_else(|| invalid(format!("the field {field:?} has no name")))?;
        let is_attribute =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
        let (selector, attribute) = match rest.trim().rsplit_once('@') {
            Some((selector, attribute)) if is_attribute(attribute) => (selector, Some(attribute.to_owned())),
            _ => (rest, None),
        };
        let name = name.trim().to_owned();
        if fields.iter().any(|earlier| earlier.name == name) {
            return Err(invalid(format!("two fields are named {name:?}")));
        }
        let selector = if [".", ":scope"].contains(&selector.trim()) { "" } else { selector.trim() };
        fields.push(RowField { name, selector: selector.to_owned(), attribute });
    }
    Ok(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_at_sign_or_an_equals_sign_within_a_selector_stays_there() {
        let read = |written: &str| parse(&[written.to_owned()]).map(|mut fields| fields.remove(0));
        let parts = |written: &str| read(written).map(|it| (it.name, it.selector, it.attribute)).unwrap();
        assert_eq!(parts(" Due date = td:last-child "), ("Due date".into(), "td:last-child".into(), None));
        assert_eq!(parts("to=a[href*='@b']@href"), ("to".into(), "a[href*='@b']".into(), Some("href".into())));
        assert_eq!(parts("to=a[href$='@b']"), ("to".into(), "a[href$='@b']".into(), None));
        assert_eq!(parts("id=@data-id"), ("id".into(), String::new(), Some("data-id".into())));
        for nameless in ["td", "=td", "a[rel=next]"] {
            assert_eq!(read(nameless).unwrap_err().code, ErrorCode::InvalidParams, "{nameless}");
        }
    }
}
