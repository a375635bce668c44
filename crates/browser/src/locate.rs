//! Names the targets of a call so that a replay finds them.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use tabhand_protocol::inpage::{Find, FindBy, Locate};
use tabhand_protocol::replay::{Located, Locator, same_name};
use tabhand_protocol::tools::page::Expect;
use tabhand_protocol::{Error, ErrorCode};

use crate::call::Call;
use crate::fault::EngineResult;
use crate::tab::Element;
use crate::target::Target;

#[derive(Default)]
pub(crate) struct UsedTargets {
    /// By how each was written, in the order of first use.
    located: Mutex<Vec<(String, Located)>>,
    exact: AtomicBool,
}

impl UsedTargets {
    pub fn located(&self) -> Vec<Located> {
        self.located.lock().iter().map(|(_, located)| located.clone()).collect()
    }

    /// The call names its target by a locator, so nothing else about it is guessed either.
    pub fn are_exact(&self) -> bool {
        self.exact.load(Ordering::Relaxed)
    }
}

impl Call<'_> {
    /// A target that cannot be named is still acted on. Its receipt then cannot become a step.
    pub async fn note_used(
        &self,
        target: &Target,
        written: &str,
        Element { frame, node }: &Element,
    ) -> EngineResult<()> {
        self.used.exact.fetch_or(matches!(target, Target::Exact(_)), Ordering::Relaxed);
        if !self.context.locates || self.used.located.lock().iter().any(|(known, _)| known == written) {
            return Ok(());
        }
        let located = match target {
            Target::Exact(seek) if self.context.spent.is_empty() => {
                Some(Located { locator: seek.locator.clone(), unique: true, beside: Vec::new(), by_place: None })
            }
            _ => {
                let is_css = matches!(target, Target::Query(Find { by: FindBy::Css, .. }));
                let selector = if is_css { Some(written.to_owned()) } else { None };
                frame.call(&Locate { node: *node, region: false, checked: false, selector }).await.ok().flatten()
            }
        };
        let Some(located) = located else { return Ok(()) };
        let Locator { role, name, row, dialog, .. } = &located.locator;
        let is_it = |spent: &&Locator| {
            (&spent.role, spent.dialog) == (role, *dialog)
                && same_name(&spent.name, name)
                && (spent.row.is_none() || spent.row == *row)
        };
        if let Some(spent) = self.context.spent.iter().find(is_it) {
            let error = Error::new(ErrorCode::Forbidden, format!("the replay has pressed {spent} already"));
            return Err(error.with_hint("Go on from the step that failed, or say that you cannot.").into());
        }
        self.used.located.lock().push((written.to_owned(), located));
        Ok(())
    }

    /// The target of a check that has passed, if it is one element with a name.
    pub async fn locate_checked(&self, expect: &Expect) -> Option<Located> {
        let is_one_element = expect.count.is_none() && (!expect.gone || expect.text.is_some());
        if !self.context.locates || !is_one_element {
            return None;
        }
        let written = expect.target.as_deref()?;
        let Element { frame, node } = self.find(&Target::parse(written).ok()?, written).await.ok()?;
        frame.call(&Locate { node, region: expect.text.is_some(), checked: true, selector: None }).await.ok().flatten()
    }
}
