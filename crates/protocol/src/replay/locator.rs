//! An element named by what it means, so that a later visit finds it whatever its id, class or place.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use crate::{Error, ErrorCode};

params! {
    /// Every part must hold. Texts are compared whole; case and spacing do not matter.
    pub struct Locator {
        /// The ARIA role, or `generic` for an element that has none.
        pub role: String,
        /// The accessible name. At its end, `(#)` stands for any count in brackets, or none.
        #[serde(default)]
        pub name: String,
        /// The text that names the row, list item or card around it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub row: Option<String>,
        /// Other texts that this row shows.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub with: Vec<String>,
        /// The name of the form, group or section around it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub group: Option<String>,
        /// The heading above it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub under: Option<String>,
        /// The text just before it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub after: Option<String>,
        /// It is in a dialog.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[schemars(extend("default" = false))]
        pub dialog: bool,
        /// The title of its frame, or else that frame's path. Absent in the top document.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub frame: Option<String>,
        /// It is meant by its row's place in a list, whatever that row says. An empty name then stands for any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub place: Option<ListPlace>,
    }

    pub struct ListPlace {
        /// 1 is the first, and -1 the last.
        pub nth: i32,
        /// A CSS selector for this element and its like in the other rows.
        pub among: String,
    }
}

wire! {
    /// An element, as it was when it was used.
    pub struct Located {
        pub locator: Locator,
        /// No other element fitted the locator.
        pub unique: bool,
        /// When only an id names its row: the row's other texts that no rival row has.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub beside: Vec<String>,
        /// The other way to name an element in a list.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub by_place: Option<Box<ByPlace>>,
    }

    pub struct ByPlace {
        pub locator: Locator,
        /// What its row says.
        pub texts: Vec<String>,
        /// It was chosen for its place, as with `tr:first-child`.
        pub is_meant: bool,
    }
}

impl Locator {
    /// How a target starts that is a locator.
    pub const PREFIX: &str = "role=";

    /// As a tool's target, such as `role=button "Remove" row "Lamp"`.
    pub fn target(&self) -> String {
        format!("{}{self}", Self::PREFIX)
    }

    pub fn has_valid_role(&self) -> bool {
        word(&mut self.role.as_str()) == Some(&self.role)
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let Self { name, row, with, group, under, after, frame, .. } = self;
        [name].into_iter().chain(row).chain(with).chain(group).chain(under).chain(after).chain(frame)
    }
}

impl Located {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let by_place = self.by_place.iter_mut().flat_map(|it| it.locator.texts_mut().chain(&mut it.texts));
        self.locator.texts_mut().chain(&mut self.beside).chain(by_place)
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, name, row, with, group, under, after, dialog, frame, place } = self;
        let mut clue = |word: &str, texts: &[String]| {
            texts.iter().try_for_each(|text| write!(f, "{word} {}", Value::from(text.as_str())))
        };
        clue(role, std::slice::from_ref(name))?;
        clue(" row", row.as_slice())?;
        clue(" with", with)?;
        clue(" in", group.as_slice())?;
        clue(" under", under.as_slice())?;
        clue(" after", after.as_slice())?;
        clue(" frame", frame.as_slice())?;
        if let Some(ListPlace { nth, among }) = place {
            clue(&format!(" place {nth} of"), std::slice::from_ref(among))?;
        }
        f.write_str(if *dialog { " dialog" } else { "" })
    }
}

impl FromStr for Locator {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        parse(written.trim()).ok_or_else(|| {
            Error::new(ErrorCode::InvalidSelector, format!("{}{written} is not a role with a name", Self::PREFIX))
                .with_hint("Write role=button \"Remove\", and after it row, with, in, under, after or frame \"TEXT\".")
        })
    }
}

fn parse(mut rest: &str) -> Option<Locator> {
    let mut locator = Locator { role: word(&mut rest)?.to_owned(), name: quoted(&mut rest)?, ..Locator::default() };
    while !rest.is_empty() {
        match word(&mut rest)? {
            "row" => locator.row = Some(quoted(&mut rest)?),
            "with" => locator.with.push(quoted(&mut rest)?),
            "in" => locator.group = Some(quoted(&mut rest)?),
            "under" => locator.under = Some(quoted(&mut rest)?),
            "after" => locator.after = Some(quoted(&mut rest)?),
            "frame" => locator.frame = Some(quoted(&mut rest)?),
            "place" => {
                let (nth, after) = rest.split_once(" of ")?;
                rest = after;
                locator.place = Some(ListPlace { nth: nth.parse().ok()?, among: quoted(&mut rest)? });
            }
            "dialog" => locator.dialog = true,
            _ => return None,
        }
    }
    Some(locator)
}

fn word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (word, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase() && c != '-').unwrap_or(rest.len()));
    *rest = after.trim_start();
    (!word.is_empty()).then_some(word)
}

fn quoted(rest: &mut &str) -> Option<String> {
    let mut texts = serde_json::Deserializer::from_str(rest).into_iter();
    let text = texts.next()?.ok()?;
    *rest = rest[texts.byte_offset()..].trim_start();
    Some(text)
}

#[cfg(test)]
mod tests {
    use proptest::option::of;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "(\"|\\\\| row |\n|.){0,5}";

    #[test]
    fn malformed_locators_are_refused() {
        for written in ["", "button", "button Save", "\"Save\"", "button \"Save\" row", "button \"a\" near \"b\""] {
            assert_eq!(written.parse::<Locator>().unwrap_err().code, ErrorCode::InvalidSelector, "{written}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

        #[test]
        fn no_text_can_change_what_a_written_locator_means(
            (role, name, dialog) in ("[a-z]{1,8}", TEXT, any::<bool>()),
            (row, group, under, after, frame) in (of(TEXT), of(TEXT), of(TEXT), of(TEXT), of(TEXT)),
            place in of((-9..9, TEXT).prop_map(|(nth, among)| ListPlace { nth, among })),
            with in prop::collection::vec(TEXT, 0..3),
        ) {
            let locator = Locator { role, name, row, with, group, under, after, dialog, frame, place };
            prop_assert_eq!(locator.to_string().parse(), Ok(locator));
        }
    }
}
