//! Takes a look before an action, and puts a check to it afterwards.

use std::time::Duration;

use futures::future::try_join_all;
use tabhand_protocol::inpage::{Find, FindBy, Recall, Recalled, Remember, View};
use tabhand_protocol::tools::page::Expect;
use tokio::time::timeout_at;

use super::Look;
use crate::call::Call;
use crate::fault::EngineResult;
use crate::read::{checked_view, lands_on};
use crate::tab::Frame;
use crate::target::Target;
use crate::view::PageView;
use crate::words::{Mention, mention};

/// The action matters more than the look before it.
const LOOKS_WITHIN: Duration = Duration::from_secs(3);

impl Call<'_> {
    pub async fn look(&self) -> Option<Look> {
        let look = async {
            let view = View { near: true, ..checked_view(None) };
            let view = PageView::take(Frame::main(&self.tab).await?, view).await?.uncovered_if(true);
            let records = try_join_all(view.frames.iter().map(|frame| frame.call(&Remember {}))).await?;
            let documents = view.frames.iter().map(|frame| frame.world.document);
            EngineResult::Ok(Look {
                url: self.tab.state().url.clone(),
                is_whole: view.unread == 0,
                records: documents.zip(records).map(|(document, record)| Some((document, record?))).collect(),
                text: self.checked_text(view),
            })
        };
        timeout_at(self.after(LOOKS_WITHIN), look).await.ok()?.ok()
    }

    /// For a check that holds now. It is false where the past is not known.
    pub async fn held_before(&self, expect: &Expect) -> bool {
        let url = self.tab.state().url.clone();
        let looks = self
            .context
            .baselines
            .as_ref()
            .map(|baselines| baselines.for_check_at(&url, self.context.is_unseen))
            .unwrap_or_default();
        if looks.is_empty() || expect.download.is_some() {
            return false;
        }
        for look in &looks {
            if !self.held_in(look, expect).await.unwrap_or(false) {
                return false;
            }
        }
        true
    }

    async fn held_in(&self, look: &Look, expect: &Expect) -> EngineResult<bool> {
        let Expect { target, text, url, count, value, gone, .. } = expect;
        if url.as_ref().is_some_and(|pattern| lands_on(pattern, &self.session.masked(look.url.clone())) == *gone) {
            return Ok(false);
        }
        let on_the_page = |words: &String| mention(&look.text, words).proves(*gone) && (look.is_whole || !gone);
        let Some(written) = target else { return Ok(text.as_ref().is_none_or(on_the_page)) };
        let Some(records) = &look.records else { return Ok(false) };
        let target = Target::parse(written)?;
        let selector = match &target {
            Target::Query(Find { by: FindBy::Css, query }) => Some(query.clone()),
            // There is no element now whose past could be looked up.
            Target::Query(Find { query, .. }) if *gone && text.is_none() => {
                let words = query.to_lowercase();
                let is_unnamed = records.iter().all(|(_, record)| !record.to_lowercase().contains(&words));
                return Ok(is_unnamed && mention(&look.text, query) == Mention::Absent);
            }
            _ if count.is_some() || (*gone && text.is_none()) => return Ok(false),
            _ => None,
        };
        let (frame, node) = match selector {
            Some(_) => (Frame::main(&self.tab).await?, None),
            None => self.find(&target, written).await.map(|element| (element.frame, Some(element.node)))?,
        };
        let mut past = Recalled::default();
        for (document, record) in records {
            let is_own = *document == frame.world.document;
            let found =
                frame.call(&Recall { record: record.clone(), selector: selector.clone(), node, is_own }).await?;
            past.count += found.count;
            past.visible |= found.visible;
            past.text += &self.session.masked(found.text);
            past.values.extend(found.values);
        }
        let asks_only_if_visible = text.is_none() && count.is_none() && value.is_none();
        Ok(text.as_ref().is_none_or(|words| past.count > 0 && mention(&past.text, words).proves(*gone))
            && count.is_none_or(|count| past.count == count)
            && value.as_ref().is_none_or(|value| past.values.iter().any(|held| held.trim() == value.trim()))
            && (!asks_only_if_visible || past.visible != *gone))
    }
}
