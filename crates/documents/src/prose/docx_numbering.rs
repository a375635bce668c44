//! The labels of a DOCX file's lists, such as `2.1` or `(a)`. The file holds only the rules for counting.

use std::collections::HashMap;

use crate::refusal::Outcome;
use crate::xml::{self, Node};

const LEVELS: usize = 9;

#[derive(Default)]
pub(super) struct Numbering {
    /// The definition that each list follows. Lists of one definition count on from each other.
    definitions: HashMap<u32, u32>,
    /// By definition and depth.
    levels: HashMap<(u32, usize), Level>,
    /// By list and depth: a number at which it begins anew.
    restarts: HashMap<(u32, usize), u32>,
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
}

#[derive(Default)]
struct Level {
    start: u32,
    style: String,
    /// `%1` stands for the count of the outermost level, and so on.
    pattern: String,
}

impl Numbering {
    pub(super) fn parse(source: &str) -> Outcome<Self> {
        let mut numbering = Self::default();
        let mut definition = None;
        let mut list = 0;
        let mut depth = 0;
        xml::walk(source, &[], &mut |node| {
            let Node::Open(name, attributes) = node else { return Ok(()) };
            let number = |name| attributes.number(name).unwrap_or_default();
            match name {
                "abstractNum" => definition = attributes.number("abstractNumId"),
                "num" => {
                    list = number("numId");
                    definition = None;
                }
                "lvl" | "lvlOverride" => depth = number("ilvl") as usize,
                "abstractNumId" => {
                    numbering.definitions.insert(list, number("val"));
                }
                "startOverride" => {
                    numbering.restarts.insert((list, depth), number("val"));
                }
                "start" | "numFmt" | "lvlText" => {
                    let Some(definition) = definition else { return Ok(()) };
                    let level = numbering.levels.entry((definition, depth)).or_default();
                    match name {
                        "start" => level.start = number("val"),
                        "numFmt" => level.style = attributes.text("val").unwrap_or_default(),
                        _ => level.pattern = attributes.text("val").unwrap_or_default(),
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(numbering)
    }

    /// Counts one more item. `None` is a bullet.
    pub(super) fn next_label(&mut self, list: u32, depth: usize) -> Option<String> {
        let definition = *self.definitions.get(&list)?;
        let level = self.levels.get(&(definition, depth)).filter(|level| level.style != "bullet")?;
        let counts = self.counts.entry(definition).or_default();
        let next = counts.get(depth)?.map_or(level.start, |count| count.saturating_add(1));
        counts[depth] = Some(self.restarts.remove(&(list, depth)).unwrap_or(next));
        counts[depth + 1..].fill(None);
        let mut label = level.pattern.clone();
        for (outer, count) in counts.iter().enumerate().take(depth + 1) {
            let Some(level) = self.levels.get(&(definition, outer)) else { continue };
            label = label.replace(&format!("%{}", outer + 1), &styled(count.unwrap_or(level.start), &level.style));
        }
        Some(label)
    }
}

fn styled(count: u32, style: &str) -> String {
    let text = match (style, count) {
        ("lowerLetter" | "upperLetter", 1..=26) => char::from(b'a' + count as u8 - 1).to_string(),
        ("lowerRoman" | "upperRoman", 1..40) => {
            let ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
            "x".repeat(count as usize / 10) + ones[count as usize % 10]
        }
        _ => count.to_string(),
    };
    if style.starts_with("upper") { text.to_uppercase() } else { text }
}
