//! Leaves a session's tab to the user for a while, and watches it from outside.

use tabhand_protocol::Result;
use tabhand_protocol::relay::{ChromeTab, Glance, PauseDebugger, QueryTabs, ResumeDebugger};
use tabhand_protocol::tools::page::Wait;

use super::UserHost;
use crate::read::lands_on;
use crate::refs::without_marks;
use crate::target::Target;
use crate::words::mention;

/// While it lives, the tab has no debugger and its page no probe. The engine's commands wait, and its refs stay good.
pub struct Handover<'a> {
    user_host: &'a UserHost,
    tab: ChromeTab,
}

impl UserHost {
    pub async fn hand_over(&self, tab: ChromeTab) -> Result<Handover<'_>> {
        let handover = Handover { user_host: self, tab };
        self.browser.call(PauseDebugger { tab }).await?;
        Ok(handover)
    }

    /// Whether the condition seems to hold. Only the engine can be sure, since it alone knows which frames are on show
    /// and in scope.
    pub async fn seems_to_show(&self, tab: ChromeTab, Wait { target, text, url, .. }: &Wait) -> Result<bool> {
        if let Some(pattern) = url {
            let tabs = self.browser.call(QueryTabs {}).await?;
            if !tabs.iter().any(|open| open.id == tab && lands_on(pattern, &open.url)) {
                return Ok(false);
            }
        }
        let mut glance = Glance { tab, text: text.is_some(), find: None, seek: None };
        match target.as_deref().map(Target::parse).transpose()? {
            Some(Target::Query(find)) => glance.find = Some(find),
            Some(Target::Exact(seek)) => glance.seek = Some(*seek),
            Some(Target::Ref(_)) | None => {}
        }
        let needs_target = glance.find.is_some() || glance.seek.is_some();
        if !needs_target && !glance.text {
            return Ok(true);
        }
        let frames = self.browser.call(glance).await?;
        let words: Vec<_> = frames.iter().flat_map(|frame| &frame.lines).map(|line| without_marks(line)).collect();
        let has_text = text.as_ref().is_none_or(|text| mention(&words.join("\n"), text).proves(false));
        Ok(has_text && (!needs_target || frames.iter().any(|frame| frame.shows_target)))
    }
}

impl Drop for Handover<'_> {
    fn drop(&mut self) {
        self.user_host.browser.notify(ResumeDebugger { tab: self.tab });
    }
}
