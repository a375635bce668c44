//! A DOCX file as Markdown-like text, with tracked changes accepted. Headers, footers, notes and comments follow it.

use std::collections::HashMap;

use super::docx_numbering::Numbering;
use super::outline::Outline;
use crate::archive::Archive;
use crate::refusal::{Outcome, Refusal};
use crate::xml::{self, Attributes, Node};

/// Deleted text, former formatting, tab stops, a drawing's second copy for older programs, and phonetic guides.
const SKIPPED: [&str; 7] = ["del", "moveFrom", "pPrChange", "tcPrChange", "tabs", "Fallback", "rt"];
const PARTS_AFTER_THE_BODY: [&str; 5] = ["footnotes", "endnotes", "comments", "header", "footer"];

pub(crate) fn text(bytes: &[u8]) -> Outcome<String> {
    let mut archive = Archive::checked(bytes)?;
    let names = archive.names();
    let parts_called = |stem: &str| -> Vec<&str> {
        let is_called = |part: &&str| part.trim_end_matches(|last: char| last.is_ascii_digit()) == stem;
        names.iter().filter_map(|name| name.strip_prefix("word/")?.strip_suffix(".xml")).filter(is_called).collect()
    };
    let body = *parts_called("document").first().ok_or_else(|| Refusal::damaged("its text is missing"))?;
    let mut source_of = |name: &str| archive.text(&format!("word/{name}")).map(Option::unwrap_or_default);
    let styles = styles_in(&source_of("styles.xml")?)?;
    let mut numbering = Numbering::parse(&source_of("numbering.xml")?)?;

    let mut texts = Vec::new();
    for part in std::iter::once(body).chain(PARTS_AFTER_THE_BODY.into_iter().flat_map(parts_called)) {
        let mut reader = PartReader {
            styles: &styles,
            numbering: &mut numbering,
            addresses: addresses_in(&source_of(&format!("_rels/{part}.xml.rels"))?)?,
            outline: Outline::default(),
            look: ParagraphLook::default(),
            is_in_text: false,
            field_code: None,
        };
        xml::walk(&source_of(&format!("{part}.xml"))?, &SKIPPED, &mut |node| {
            reader.visit(node);
            Ok(())
        })?;
        let text = reader.outline.finish();
        // First, odd and even pages often have the same header.
        if !text.is_empty() && !texts.contains(&text) {
            texts.push(text);
        }
    }
    Ok(texts.join("\n\n"))
}

#[derive(Default, Clone, Copy)]
struct ParagraphLook {
    heading_level: Option<usize>,
    list: Option<u32>,
    list_depth: usize,
}

impl ParagraphLook {
    fn take_in(&mut self, property: &str, attributes: &Attributes<'_>) {
        const BODY_TEXT_LEVEL: u32 = 9;
        match property {
            "outlineLvl" => {
                let level = attributes.number("val").filter(|level| *level < BODY_TEXT_LEVEL);
                self.heading_level = level.map(|level| level as usize + 1);
            }
            "numId" => self.list = attributes.number("val").filter(|list| *list != 0),
            "ilvl" => self.list_depth = attributes.number("val").unwrap_or_default() as usize,
            _ => {}
        }
    }
}

fn styles_in(source: &str) -> Outcome<HashMap<String, ParagraphLook>> {
    let mut styles: HashMap<String, ParagraphLook> = HashMap::new();
    let mut id = String::new();
    xml::walk(source, &[], &mut |node| {
        match node {
            Node::Open("style", attributes) => id = attributes.text("styleId").unwrap_or_default(),
            // A style's id is in the author's language, but a built-in one's name is always English.
            Node::Open("name", attributes) => {
                let name = attributes.text("val").unwrap_or_default().to_lowercase();
                let level = if name == "title" { Some("1") } else { name.strip_prefix("heading ") };
                styles.entry(id.clone()).or_default().heading_level = level.and_then(|level| level.parse().ok());
            }
            Node::Open(property, attributes) => styles.entry(id.clone()).or_default().take_in(property, &attributes),
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles)
}

fn addresses_in(source: &str) -> Outcome<HashMap<String, String>> {
    let mut addresses = HashMap::new();
    xml::walk(source, &[], &mut |node| {
        if let Node::Open("Relationship", attributes) = node {
            addresses.extend(attributes.text("Id").zip(attributes.text("Target")));
        }
        Ok(())
    })?;
    Ok(addresses)
}

struct PartReader<'a> {
    styles: &'a HashMap<String, ParagraphLook>,
    numbering: &'a mut Numbering,
    addresses: HashMap<String, String>,
    outline: Outline,
    look: ParagraphLook,
    is_in_text: bool,
    /// The instruction of a field, such as `HYPERLINK "https://…"`, until its shown text begins.
    field_code: Option<String>,
}

impl PartReader<'_> {
    fn visit(&mut self, node: Node<'_>) {
        match node {
            Node::Open(name, attributes) => self.open(name, &attributes),
            Node::Text(text) if self.is_in_text => self.outline.add_verbatim(text),
            Node::Text(text) => self.field_code.iter_mut().for_each(|code| code.push_str(text)),
            Node::Close("t") => self.is_in_text = false,
            Node::Close("hyperlink") => self.outline.end_link(),
            Node::Close("pPr") => self.mark_paragraph(),
            Node::Close("p") => {
                self.outline.end_paragraph();
                self.outline.drop_marker();
            }
            Node::Close("tbl") => self.outline.end_table(),
            Node::Close(_) => {}
        }
    }

    fn open(&mut self, name: &str, attributes: &Attributes<'_>) {
        let value = || attributes.text("val").unwrap_or_default();
        let id = || attributes.text("id").unwrap_or_default();
        match name {
            "t" => self.is_in_text = true,
            "tab" | "ptab" => self.outline.add_verbatim("\t"),
            "br" | "cr" => self.outline.add_verbatim("\n"),
            "noBreakHyphen" => self.outline.add_verbatim("-"),
            "txbxContent" => self.outline.end_paragraph(),
            "pPr" => self.look = ParagraphLook::default(),
            "pStyle" => self.look = self.styles.get(&value()).copied().unwrap_or_default(),
            "hyperlink" => {
                if let Some(address) = self.addresses.get(&id()) {
                    self.outline.begin_link(address.clone());
                }
            }
            "fldChar" => self.pass_field_mark(&attributes.text("fldCharType").unwrap_or_default()),
            "footnoteReference" | "endnoteReference" | "commentReference" => {
                self.outline.add_verbatim(&format!("[{} {}]", name.trim_end_matches("Reference"), id()));
            }
            // One with a type is the line that sets the notes off from the page.
            "footnote" | "endnote" | "comment" if attributes.text("type").is_none() => {
                self.outline.add_verbatim(&format!("[{name} {}]: ", id()));
            }
            "tbl" => self.outline.begin_table(),
            "tr" => self.outline.begin_row(),
            "tc" => self.outline.begin_cell(1),
            "gridSpan" => self.outline.span_columns(attributes.number("val").unwrap_or(1)),
            "vMerge" if value() != "restart" => self.outline.repeat_cell_above(),
            property => self.look.take_in(property, attributes),
        }
    }

    fn pass_field_mark(&mut self, mark: &str) {
        let code = self.field_code.take().unwrap_or_default();
        match mark {
            "begin" => self.field_code = Some(String::new()),
            "end" => self.outline.end_link(),
            _ => {
                if let Some((address, _)) =
                    code.trim().strip_prefix("HYPERLINK \"").and_then(|rest| rest.split_once('"'))
                {
                    self.outline.begin_link(address.to_owned());
                }
            }
        }
    }

    fn mark_paragraph(&mut self) {
        let ParagraphLook { heading_level, list, list_depth } = self.look;
        let label = list.and_then(|list| self.numbering.next_label(list, list_depth));
        if let Some(level) = heading_level {
            self.outline.mark_heading(level);
            if let Some(label) = label {
                self.outline.add_words(&format!("{label} "));
            }
        } else if list.is_some() {
            self.outline.mark_list_item(list_depth, label.as_deref().unwrap_or("-"));
        }
    }
}
