//! Elements that the user picked: masked, cut to size, and told to the agent as page text. They lend no tab.

use tabhand_browser::Secrets;
use tabhand_browser::scope::{Scope, allowed_sites};
use tabhand_protocol::chat::{
    ChatOptions, DescribeElement, ElementDescription, ElementInput, KeptFile, MAX_ELEMENTS, Message, PickedElement,
    SentElement,
};
use tabhand_protocol::text::clip;
use tabhand_protocol::{Caller, Error, ErrorCode, Result, boundary};
use tabhand_sessions::rights::Rights;
use tabhand_store::Redactor;

use crate::files::images::{self, Prepared};
use crate::journal::Journal;
use crate::markdown::fenced_as;

/// Together about 2,000 tokens an element: enough to find it in the source.
const LINE_CHARS: usize = 500;
const TEXT_CHARS: usize = 1500;
const HTML_CHARS: usize = 4000;

pub fn describe(rights: &Rights, params: DescribeElement) -> Result<ElementDescription> {
    let mut mask = Mask::new(rights);
    params.secrets.iter().for_each(|value| mask.secrets.learn(value));
    let secret_texts = (0..).zip(&params.pictured).filter(|(_, text)| mask.text(text) != **text).map(|(at, _)| at);
    let element = mask.element(params.element);
    let markdown = format!("{}\n\n{}", boundary::EXPLANATION, boundary::wrap(rand::random(), &markdown(&element)));
    Ok(ElementDescription { element, markdown, secret_texts: secret_texts.collect() })
}

/// The elements of a message that is not stored yet.
pub(crate) struct Picks(Vec<(PickedElement, Option<Prepared>)>);

impl Picks {
    /// A page that the conversation may not read is not told to it this way either.
    pub async fn prepare(
        rights: &Rights,
        caller: &Caller,
        options: &ChatOptions,
        sees: bool,
        inputs: &[ElementInput],
    ) -> Result<Self> {
        if inputs.len() > MAX_ELEMENTS {
            let error =
                Error::new(ErrorCode::LimitExceeded, format!("a message takes at most {MAX_ELEMENTS} elements"));
            return Err(error.with_hint("Send the others with the next one."));
        }
        let mut picks = Vec::new();
        for (number, ElementInput { element, picture }) in (1..).zip(inputs) {
            let allowed = allowed_sites(options.sites.as_deref())?;
            let scope = rights.with_site_lists(Scope { allowed, web_only: true, ..Scope::default() })?;
            scope.check(&element.url).map_err(|why| {
                Error::new(
                    ErrorCode::SiteBlocked,
                    format!("element {number} is from a page that is out of scope: {why}"),
                )
                .with_hint("Remove that element, or change the sites in the conversation's options.")
            })?;
            let picture = match picture {
                Some(base64) if sees => {
                    Some(images::from_base64(format!("element-{number}.png"), base64, caller).await?)
                }
                _ => None,
            };
            picks.push((Mask::new(rights).element(element.clone()), picture));
        }
        Ok(Self(picks))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keep(self, journal: &Journal) -> Result<Vec<SentElement>> {
        let keep =
            |it: Prepared| journal.store.keep_file(&journal.redactor(), &journal.id, &it.name, it.mime, &it.bytes);
        self.0
            .into_iter()
            .map(|(element, it)| Ok(SentElement { element, picture: it.map(keep).transpose()? }))
            .collect()
    }
}

pub fn pictures(message: &Message) -> impl Iterator<Item = &KeptFile> {
    message.elements.iter().filter_map(|sent| sent.picture.as_ref())
}

/// Puts the message's elements ahead of `text`.
pub fn introduce(journal: &Journal, message: &Message, text: String) -> Result<String> {
    let mut told = String::new();
    let mut images = message.images.len();
    for (number, SentElement { element, picture }) in (1..).zip(&message.elements) {
        images += usize::from(picture.is_some());
        let shown = picture.iter().map(|_| format!(" Image {images} shows it.")).collect::<String>();
        let described = boundary::wrap(rand::random(), &journal.redactor().text(&markdown(element)));
        told += &format!("The user picked element {number} on a page.{shown}\n{described}\n\n");
    }
    Ok(told + &text)
}

/// Every part is fenced, so that a viewer loads and runs nothing that the page wrote.
pub fn markdown(element: &PickedElement) -> String {
    let PickedElement { url, label, selector, text, html, styles, source } = element;
    let source = source.iter().map(|source| format!("\nSource: {source}")).collect::<String>();
    let facts = format!("{label}\nPage: {url}\nSelector: {selector}{source}");
    let parts =
        [("Element", "text", &facts), ("Text", "text", text), ("HTML", "html", html), ("Styles", "css", styles)];
    let parts = parts.into_iter().filter(|(.., content)| !content.is_empty());
    parts
        .map(|(title, kind, content)| format!("**{title}**\n{}", fenced_as(kind, content)))
        .collect::<Vec<_>>()
        .join("\n")
}

struct Mask {
    secrets: Secrets,
    credentials: Redactor,
}

impl Mask {
    fn new(rights: &Rights) -> Self {
        let mut secrets = Secrets::default();
        rights.secret_values().iter().for_each(|value| secrets.learn_typed(value));
        Self { secrets, credentials: Redactor::default() }
    }

    fn text(&self, text: &str) -> String {
        let mut text = self.credentials.text(text);
        self.secrets.scrub(&mut text);
        text
    }

    /// Masked before it is cut, because half a secret would no longer be recognised.
    fn element(&self, mut element: PickedElement) -> PickedElement {
        let PickedElement { url, label, selector, text, html, styles, source } = &mut element;
        let lines = [url, label, selector].into_iter().chain(source.as_mut().map(|source| &mut source.path));
        let blocks = [(text, TEXT_CHARS), (styles, TEXT_CHARS), (html, HTML_CHARS)];
        for (part, most) in lines.map(|line| (line, LINE_CHARS)).chain(blocks) {
            *part = clip(&self.text(part), most);
        }
        element
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_before_its_text_is_cut() {
        let mut mask = Mask { secrets: Secrets::default(), credentials: Redactor::default() };
        mask.secrets.learn("correct-horse");
        let padding = "é".repeat(TEXT_CHARS - 7);
        let element = PickedElement { text: format!("{padding} correct-horse and more"), ..PickedElement::default() };
        let once = mask.element(element);
        assert_eq!(once.text, format!("{padding} •••• a…"));
        assert_eq!(mask.element(once.clone()), once);
    }

    #[test]
    fn a_page_cannot_close_the_fence() {
        let element = PickedElement { html: "```\n![](http://x)".into(), ..PickedElement::default() };
        assert!(markdown(&element).ends_with("**HTML**\n````html\n```\n![](http://x)\n````"));
    }
}
