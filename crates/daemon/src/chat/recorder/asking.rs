//! Puts a step, a site or an agent's own tool to the user.

use tabhand_protocol::chat::{NamedTarget, Permission, Subject};
use tabhand_protocol::tools::page::TargetInfo;
use tabhand_protocol::tools::{TabCall, ToolCall};
use tabhand_protocol::{Effect, ErrorCode, Result};

use super::Recorder;
use crate::chat::typed;

impl Recorder {
    /// True at once, unless each change is to be asked.
    pub async fn approve(&self, subject: Subject, detail: Option<String>) -> Result<bool> {
        if !self.asks_first() {
            return Ok(true);
        }
        let in_browser = self.witness.link().and_then(|link| link.engine.current_url());
        let url = self.state.lock().url.clone().or(in_browser);
        self.put(subject, url, detail).await
    }

    pub(super) fn asks_first(&self) -> bool {
        self.options.permission == Some(Permission::Ask)
    }

    /// A question names what the page has now. Any other step costs no look at the page, if the agent saw its ref.
    pub(super) async fn name_targets(&self, call: &ToolCall, for_question: bool) -> Vec<NamedTarget> {
        let mut named = Vec::new();
        for written in typed::targets(call) {
            let seen = self.state.lock().refs.get(written.trim_start_matches('@')).cloned();
            let mut element = seen.map(|it| TargetInfo { role: it.role, name: it.name, ..TargetInfo::default() });
            if (for_question || (element.is_none() && written.starts_with('@')))
                && let Some(link) = self.witness.link()
            {
                element = link.engine.identify(&written).await.or(element);
            }
            let says_something = |it: &TargetInfo| !it.name.is_empty() || written.starts_with('@');
            named.extend(element.filter(says_something).map(|element| NamedTarget { written, element }));
        }
        named
    }

    pub(super) async fn put(&self, subject: Subject, url: Option<String>, detail: Option<String>) -> Result<bool> {
        self.live.commit(self.words(false), &[])?;
        self.state.lock().acted = true;
        loop {
            self.unpaused().await?;
            match self.live.ask(subject.clone(), url.clone(), detail.clone()).await {
                Err(error) if error.code == ErrorCode::Conflict && self.live.view().state.is_active() => {}
                answer => return answer.inspect(|_| self.hear()),
            }
        }
    }
}

/// A screenshot or PDF reads the page, but with a path it also writes a file. A request for help is a question itself.
pub(super) fn needs_approval(call: &ToolCall) -> bool {
    let asks_for_help = matches!(call, ToolCall::Tab(TabCall::AskHuman(_)));
    (call.effect() > Effect::TransientInput && !asks_for_help) || call.params()["path"].is_string()
}
