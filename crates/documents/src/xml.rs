//! XML as a flat run of openings, closings and text, with names that have no prefix.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::refusal::{Outcome, Refusal};

pub(crate) enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(crate) struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub(crate) fn text(&self, name: &str) -> Option<String> {
        let found = self.0.attributes().flatten().find(|each| each.key.local_name().as_ref() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub(crate) fn number(&self, name: &str) -> Option<u32> {
        self.text(name)?.parse().ok()
    }
}

/// Elements named in `skipped` are left out, with all that they hold.
pub(crate) fn walk(xml: &str, skipped: &[&str], visit: &mut dyn FnMut(Node<'_>) -> Outcome<()>) -> Outcome<()> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(Refusal::damaged)? {
            Event::Start(element) if skipped.contains(&element.local_name().as_ref()) => {
                reader.read_to_end(element.name()).map_err(Refusal::damaged)?;
            }
            Event::Start(element) => {
                depth += 1;
                visit(Node::Open(element.local_name().as_ref(), Attributes(&element)))?;
            }
            Event::End(element) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(element.local_name().as_ref()))?;
            }
            Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(reference) => match reference.resolve_char_ref().map_err(Refusal::damaged)? {
                Some(character) => visit(Node::Text(character.encode_utf8(&mut [0; 4])))?,
                None => visit(Node::Text(resolve_predefined_entity(&reference).unwrap_or("\u{fffd}")))?,
            },
            Event::Eof if depth > 0 => return Err(Refusal::damaged("a part ends too early")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
