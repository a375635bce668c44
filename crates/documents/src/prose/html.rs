//! An HTML file as Markdown-like text. No script runs and no style applies, so what they would hide is shown.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::outline::Outline;

/// What these hold is not shown as text.
const UNSHOWN: [&str; 5] = ["script", "style", "template", "iframe", "noframes"];
const BLOCKS: &str = "address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption \
                      figure footer form header hr legend main nav option p section summary textarea title";

pub(crate) fn text(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = PageReader::default();
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => reader.open(&String::from_utf8_lossy(&tag.name), &tag),
            Token::EndTag(tag) => reader.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => reader.add_text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    reader.outline.finish()
}

#[derive(Default)]
struct PageReader {
    outline: Outline,
    unshown_depth: usize,
    is_preformatted: bool,
    /// The tokenizer gives what a `noscript` holds as text, tags and all.
    is_in_noscript: bool,
    /// For each open list, the next item's number if it is numbered.
    lists: Vec<Option<u32>>,
}

impl PageReader {
    fn add_text(&mut self, words: &str) {
        if self.unshown_depth > 0 {
            return;
        }
        if self.is_in_noscript {
            self.outline.add_words(&text(&words.replace("<noscript", "<div")));
        } else if self.is_preformatted {
            self.outline.add_verbatim(words);
        } else {
            self.outline.add_words(words);
        }
    }

    fn open(&mut self, name: &str, tag: &StartTag<()>) {
        self.unshown_depth += usize::from(UNSHOWN.contains(&name));
        if self.unshown_depth > 0 {
            return;
        }
        let attribute = |name: &str| Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).into_owned());
        let number = |name| attribute(name).and_then(|value| value.trim().parse().ok()).unwrap_or(1);
        if is_block(name) {
            self.outline.end_paragraph();
        }
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.outline.mark_heading(name[1..].parse().unwrap_or(1)),
            "ul" => self.lists.push(None),
            "ol" => self.lists.push(Some(number("start"))),
            "li" => self.begin_list_item(),
            "pre" => self.is_preformatted = true,
            "noscript" => self.is_in_noscript = true,
            "br" => self.outline.add_verbatim("\n"),
            "table" => self.outline.begin_table(),
            "tr" => self.outline.begin_row(),
            "td" | "th" => {
                self.outline.begin_cell(number("rowspan"));
                self.outline.span_columns(number("colspan"));
            }
            "a" => match attribute("href") {
                Some(address) if leads_elsewhere(address.trim()) => self.outline.begin_link(address.trim().to_owned()),
                _ => {}
            },
            "img" => self.add_apart(attribute("alt")),
            "input" => {
                let kind = attribute("type").unwrap_or_default().to_ascii_lowercase();
                if !["hidden", "password", "checkbox", "radio"].contains(&kind.as_str()) {
                    self.add_apart(attribute("value"));
                }
            }
            "button" | "label" => self.outline.add_words(" "),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        if self.unshown_depth > 0 {
            self.unshown_depth -= usize::from(UNSHOWN.contains(&name));
            return;
        }
        if is_block(name) {
            self.outline.end_paragraph();
        }
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "li" => self.outline.drop_marker(),
            "ul" | "ol" => self.lists.truncate(self.lists.len().saturating_sub(1)),
            "pre" => self.is_preformatted = false,
            "noscript" => self.is_in_noscript = false,
            "table" => self.outline.end_table(),
            "a" => self.outline.end_link(),
            "button" | "label" => self.outline.add_words(" "),
            _ => {}
        }
    }

    fn begin_list_item(&mut self) {
        let mut label = "-".to_owned();
        if let Some(Some(number)) = self.lists.last_mut() {
            label = format!("{number}.");
            *number = number.saturating_add(1);
        }
        self.outline.mark_list_item(self.lists.len().saturating_sub(1), &label);
    }

    fn add_apart(&mut self, words: Option<String>) {
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            self.outline.add_words(&format!(" {words} "));
        }
    }
}

fn is_block(name: &str) -> bool {
    matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "ul" | "ol" | "li" | "pre")
        || BLOCKS.split(' ').any(|block| block == name)
}

fn leads_elsewhere(address: &str) -> bool {
    !address.is_empty() && !["#", "javascript:", "data:"].iter().any(|start| address.starts_with(start))
}
