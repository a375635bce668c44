//! Promises, and which changes break them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

/// Between the name of a thing and that of its part.
pub const PART: &str = " / ";

pub type Types = BTreeSet<String>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// We take it. We may come to accept more, and to need less.
    In,
    /// We give it. We may come to give it always, or in fewer forms.
    Out,
}

#[derive(Default)]
pub struct Promises(BTreeMap<String, String>);

impl Promises {
    pub fn add(&mut self, way: Way, name: &str, required: bool, types: &Types) {
        let way = if way == Way::In { "in" } else { "out" };
        let types = types.iter().map(String::as_str).collect::<Vec<_>>().join("|");
        let shape = format!("{} {types}", if required { "required" } else { "optional" });
        self.0.insert(format!("{way} {name}"), shape.trim_end().to_owned());
    }

    /// Something that only has to stay, such as a value of an enum.
    pub fn offer(&mut self, way: Way, name: &str) {
        self.add(way, name, false, &Types::new());
    }

    /// A value that may not change.
    pub fn fix(&mut self, name: String, value: impl Display) {
        self.0.insert(name, value.to_string());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn broken_by(&self, present: &Self) -> Vec<String> {
        let changed = self.0.iter().filter_map(|(name, old)| match present.0.get(name) {
            None => Some(format!("removed: {name}")),
            Some(new) if keeps(name, old, new) => None,
            Some(new) => Some(format!("changed: {name}, from `{old}` to `{new}`")),
        });
        let is_new_part = |name: &str| {
            !self.0.contains_key(name) && name.rsplit_once(PART).is_some_and(|(whole, _)| self.0.contains_key(whole))
        };
        let demanded =
            present.0.iter().filter(|(name, new)| name.starts_with("in ") && read(new).0 && is_new_part(name));
        changed.chain(demanded.map(|(name, _)| format!("newly required: {name}"))).collect()
    }
}

fn keeps(name: &str, old: &str, new: &str) -> bool {
    let ((was_required, before), (is_required, now)) = (read(old), read(new));
    match name.split(' ').next() {
        Some("in") => (was_required || !is_required) && now.is_superset(&before),
        Some("out") => (is_required || !was_required) && now.is_subset(&before),
        _ => old == new,
    }
}

fn read(shape: &str) -> (bool, BTreeSet<&str>) {
    (shape.starts_with("required"), shape.split([' ', '|']).skip(1).collect())
}

impl Display for Promises {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, shape)| writeln!(f, "{name} = {shape}"))
    }
}

impl<'a> FromIterator<&'a str> for Promises {
    fn from_iter<I: IntoIterator<Item = &'a str>>(lines: I) -> Self {
        let promise = |line: &'a str| line.rsplit_once(" = ").unwrap_or_else(|| panic!("not a promise: {line}"));
        Self(lines.into_iter().map(promise).map(|(name, shape)| (name.to_owned(), shape.to_owned())).collect())
    }
}
