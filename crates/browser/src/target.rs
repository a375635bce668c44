//! Targets: how they are written, and finding the one element that is meant.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use tabhand_protocol::inpage::{Find, FindBy, Found, NodeId, ScriptCall, Seek};
use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::refs::outdated;
use crate::tab::{Element, Frame, Tab};
use crate::view::{MOST_CLOSED_ROOT_DEPTH, in_child_frame};

/// Actions wait for what they set off, so an element that is missing is seldom about to appear.
const APPEARS_WITHIN: Duration = Duration::from_millis(1000);
/// A replay does not look before it acts, and is quicker than the person whom it follows.
const LOCATED_WITHIN: Duration = Duration::from_secs(5);
const LONGEST_TARGET: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Target {
    Ref(u64),
    Query(Find),
    Exact(Box<Seek>),
}

impl Target {
    pub fn parse(written: &str) -> Result<Self> {
        let invalid = |why: String| Err(Error::new(ErrorCode::InvalidSelector, why));
        let written = written.trim();
        if written.len() > LONGEST_TARGET {
            return invalid(format!("a target may have at most {LONGEST_TARGET} bytes"));
        }
        let bare = written.strip_prefix('@').or_else(|| written.strip_prefix("ref=")).unwrap_or(written);
        let digits = bare.strip_prefix('e').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some(number) = digits.and_then(|digits| digits.parse().ok()) {
            return Ok(Self::Ref(number));
        }
        let (by, query) = match written.split_once('=') {
            Some(("text", text)) => (FindBy::Text, unquote(text)),
            Some(("role", locator)) => return Ok(Self::Exact(Box::new(Seek { locator: locator.parse()? }))),
            Some(("button", name)) => (FindBy::Button, unquote(name)),
            Some(("label", label)) => (FindBy::Label, unquote(label)),
            _ if written.starts_with('@') => return invalid(format!("\"{written}\" is not a ref")),
            _ => (FindBy::Css, written),
        };
        if query.is_empty() {
            return invalid("the target is empty".to_owned());
        }
        Ok(Self::Query(Find { by, query: query.to_owned() }))
    }
}

pub fn is_ref(written: &str) -> bool {
    matches!(Target::parse(written), Ok(Target::Ref(_)))
}

/// Where a plain name is welcome too, as for a form's fields and its button: whether this is written as a target.
pub fn is_written_as_target(written: &str) -> bool {
    match Target::parse(written) {
        Ok(Target::Query(Find { by: FindBy::Css, query })) => looks_like_selector(&query),
        parsed => parsed.is_ok(),
    }
}

/// `form > button` and `a.next` do. "Next >", "Save...", "Radio button" and `user[email]` do not.
fn looks_like_selector(written: &str) -> bool {
    const CONTROLS: [&str; 4] = ["button", "input", "select", "textarea"];
    const OTHERS: &str = "* a article aside body dialog div fieldset footer form header label li main nav p section span table tbody td tr ul";
    let mut last = "";
    for part in written.split([' ', '>', '+', '~']).filter(|part| !part.is_empty()) {
        let (tag, rest) = part.split_at(part.find(['#', '.', ':', '[']).unwrap_or(part.len()));
        let is_custom = tag.contains('-') && tag.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        if !(tag.is_empty() || is_custom || CONTROLS.contains(&tag) || OTHERS.split(' ').any(|known| known == tag)) {
            return false;
        }
        if !rest.is_empty() {
            return rest[1..].starts_with(|c: char| c.is_alphabetic() || "_-\\".contains(c));
        }
        last = tag;
    }
    CONTROLS.contains(&last)
}

fn unquote(text: &str) -> &str {
    let text = text.trim();
    ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(text).trim()
}

/// What a query found in each frame.
pub(crate) struct Matches(Vec<(Frame, Found)>);

impl Matches {
    pub async fn of(tab: &Arc<Tab>, query: &(impl ScriptCall<Output = Found> + Sync)) -> EngineResult<Self> {
        Ok(Self(search(Frame::main(tab).await?, query).await?))
    }

    fn best(&self) -> impl Iterator<Item = &(Frame, Found)> + Clone {
        let found = self.0.iter().filter(|(_, found)| found.best > 0);
        let top = found.clone().map(|(_, found)| found.rank).max();
        found.filter(move |(_, found)| Some(found.rank) == top)
    }

    pub fn total(&self) -> u32 {
        self.0.iter().map(|(_, found)| found.total).sum()
    }

    pub fn any_rendered(&self) -> bool {
        self.best().any(|(_, found)| found.rank > 0)
    }

    pub fn elements(&self) -> Vec<Element> {
        let of = |(frame, found): &(Frame, Found)| -> Vec<_> {
            found.matches.iter().map(|found| Element { frame: frame.clone(), node: found.node }).collect()
        };
        self.best().flat_map(of).collect()
    }

    /// The best matches, one a line, with their refs.
    pub fn listing(&self) -> Vec<String> {
        self.best().flat_map(|(frame, found)| described(frame, found)).take(10).collect()
    }

    fn only(&self, written: &str) -> EngineResult<Element> {
        match self.best().map(|(_, found)| found.best).sum() {
            0 => {
                let mut message = format!("nothing on the page matches {written}");
                let similar =
                    self.0.iter().flat_map(|(frame, found)| described(frame, found)).take(6).collect::<Vec<_>>();
                if !similar.is_empty() {
                    message += &format!(". There is: {}", similar.join(", "));
                }
                let error = Error::new(ErrorCode::TargetNotFound, message);
                let is_plain_words = written.chars().all(|c| c.is_alphanumeric() || c == ' ');
                Err(Fault::NotYet(if is_plain_words {
                    error.with_hint("To name it by its text, write text=WORDS.")
                } else {
                    error
                }))
            }
            1 => Ok(self.elements().remove(0)),
            several => {
                let message = format!("{several} elements match {written}:\n{}", self.listing().join("\n"));
                Err(Fault::new(ErrorCode::AmbiguousTarget, message))
            }
        }
    }
}

fn described<'a>(frame: &'a Frame, found: &'a Found) -> impl Iterator<Item = String> + 'a {
    found.matches.iter().map(|found| frame.with_refs(&found.description))
}

fn search<Q: ScriptCall<Output = Found> + Sync>(
    frame: Frame,
    query: &Q,
) -> BoxFuture<'_, EngineResult<Vec<(Frame, Found)>>> {
    async move {
        let mut found = frame.call(query).await?;
        for _ in 0..MOST_CLOSED_ROOT_DEPTH {
            if !found.suspects || !frame.open_closed_roots().await? {
                break;
            }
            found = frame.call(query).await?;
        }
        let children = found.frames.iter().map(|node| in_child_frame(&frame, *node, |child| search(child, query)));
        let children = join_all(children).await;
        let mut all = vec![(frame, found)];
        for child in children {
            all.extend(child?.into_iter().flatten());
        }
        Ok(all)
    }
    .boxed()
}

impl Call<'_> {
    pub async fn element(&self, written: &str) -> EngineResult<Element> {
        self.resolve(&Target::parse(written)?, written).await
    }

    /// The frame of a target and its node, or just the main frame.
    pub async fn scope_of(&self, written: Option<&str>) -> EngineResult<(Frame, Option<NodeId>)> {
        match written {
            Some(written) => self.element(written).await.map(|Element { frame, node }| (frame, Some(node))),
            None => Ok((Frame::main(&self.tab).await?, None)),
        }
    }

    pub async fn resolve(&self, target: &Target, written: &str) -> EngineResult<Element> {
        let element = self.find(target, written).await?;
        if !self.context.input_sent()
            && let Some(shown) = &self.context.approved
        {
            shown.require_target(target, written, &element).await?;
        }
        self.note_used(target, written, &element).await?;
        Ok(element)
    }

    pub async fn find(&self, target: &Target, written: &str) -> EngineResult<Element> {
        match target {
            Target::Ref(number) => self.by_ref(*number),
            Target::Exact(seek) => {
                let attempt = || async {
                    match async { Matches::of(&self.tab, &**seek).await?.only(written) }.await {
                        // The step before may still be loading the page that has it.
                        Err(Fault::DocumentGone) => Matches(Vec::new()).only(written),
                        found => found,
                    }
                };
                self.retry_for(LOCATED_WITHIN, attempt).await
            }
            Target::Query(query) => {
                self.retry_for(APPEARS_WITHIN, || async { Matches::of(&self.tab, query).await?.only(written) }).await
            }
        }
    }

    pub fn by_ref(&self, number: u64) -> EngineResult<Element> {
        let element = self.tab.shared.refs.lock().element(number)?;
        if !element.frame.is_alive() {
            return Err(outdated(number).into());
        }
        if element.frame.tab.id != self.tab.id {
            let error = Error::new(
                ErrorCode::StaleRef,
                format!("@e{number} is in tab {}, not the current one", element.frame.tab.id.0),
            );
            return Err(error
                .with_hint("Take a new snapshot, unless you mean that tab.")
                .and_remedy(ToolRemedy::SelectTab)
                .into());
        }
        element.frame.require_known_in_scope()?;
        Ok(element)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn query(by: FindBy, query: &str) -> Target {
        Target::Query(Find { by, query: query.to_owned() })
    }

    #[test]
    fn each_way_of_writing_a_target() {
        for written in ["@e12", "e12", " ref=e12 "] {
            assert_eq!(Target::parse(written), Ok(Target::Ref(12)));
        }
        assert_eq!(Target::parse("text=\"a = b\""), Ok(query(FindBy::Text, "a = b")));
        assert_eq!(Target::parse("label=Email"), Ok(query(FindBy::Label, "Email")));
        assert_eq!(Target::parse("input[name=e1]"), Ok(query(FindBy::Css, "input[name=e1]")));
        assert_eq!(Target::parse("em"), Ok(query(FindBy::Css, "em")));
    }

    #[test]
    fn a_name_is_told_from_a_target() {
        let targets = "@e3|e3|text=Go|label=Name|#go|.a > b|[name=q]|input[name='a b']|button|form > button|a.next|sl-button:last-child";
        let names = "Save|Next >|Save...|Step 2: Pay|Radio button|select all|# of guests|#1 choice|user[email]|e-mail|a.1|Use example.com|@handle|";
        for (list, expected) in [(targets, true), (names, false)] {
            list.split('|').for_each(|written| assert_eq!(is_written_as_target(written), expected, "{written}"));
        }
    }

    #[test]
    fn empty_malformed_and_overlong_targets_are_refused() {
        for written in
            ["", "text=", "text=''", "@", "@x3", "@e", "@e99999999999999999999999", &"a".repeat(LONGEST_TARGET + 1)]
        {
            assert_eq!(
                Target::parse(written).map_err(|error| error.code),
                Err(ErrorCode::InvalidSelector),
                "{written}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn a_query_is_never_empty_and_always_part_of_what_was_written(written in "(@|e|text=|label=|\"|'|[0-9]| |.){0,8}") {
            if let Ok(Target::Query(Find { query, .. })) = Target::parse(&written) {
                prop_assert!(!query.is_empty() && written.contains(&query));
            }
        }
    }
}
