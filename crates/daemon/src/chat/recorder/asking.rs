//! Puts a step, a site or an agent's own tool to the user.

use tabhand_browser::Shown;
use tabhand_protocol::chat::{Extent, HintKind, NamedTarget, Permission, SiteQuestion, StepCall, Subject};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::tools::page::TargetInfo;
use tabhand_protocol::tools::{PageCall, TabCall, ToolCall};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};

use super::Recorder;
use crate::chat::machine::Command;
use crate::chat::{scheduled, typed};

/// A sentence or two. The history has the rest.
const SAID_CHARS: usize = 300;

impl Recorder {
    /// True at once, unless each change is to be asked.
    pub async fn approve(&self, subject: Subject, detail: Option<String>) -> Result<bool> {
        Ok(!self.asks_first() || self.put(subject, self.current_url(), detail).await?.is_some())
    }

    /// Answers with the step as it was put to the user, and with the page that their yes is for.
    pub(super) async fn approve_step(&self, call: &ToolCall) -> Result<(StepCall, Option<Shown>)> {
        // The page may change during a pause, and the question waits for its end.
        self.unpaused().await?;
        let (mut url, mut targets, mut shown) = (self.current_url(), Vec::new(), None);
        if let (Some(link), ToolCall::Page(page_call)) = (self.witness.link(), call)
            && !matches!(page_call, PageCall::Open(_) | PageCall::Emulate(_) | PageCall::Window(_))
        {
            let written = typed::targets(call);
            let page = shown.insert(link.engine.show(page_call, &written).await);
            url = page.url().map(|url| link.engine.masked(url.to_owned()));
            for written in written {
                let element = page.target(&written).map(|it| link.engine.masked_target(it.clone()));
                targets.extend(named(element.or_else(|| self.seen(&written)), written));
            }
        }
        let intent = typed::describe(&typed::withheld(call), targets);
        match self.put(Subject::Step { call: Box::new(intent.clone()) }, url, typed::detail(call)).await? {
            Some(_) => Ok((intent, shown)),
            None => Err(Error::new(ErrorCode::Declined, format!("the user did not allow: {}", intent.summary))),
        }
    }

    /// `None` is a no. A scheduled run has nobody to wait for.
    pub(super) async fn approve_site(&self, question: SiteQuestion, url: &str) -> Result<Option<Extent>> {
        if self.live.view().request.is_some_and(|request| crate::schedules::is_run(&request.message_id)) {
            let refusal = scheduled::refusal(std::slice::from_ref(&question.site));
            self.state.lock().refused_sites.push(question.site);
            self.live.run(Command::Hint(HintKind::Agent, format!("{}. {}", refusal.message, refusal.hint)))?;
            return Ok(None);
        }
        self.live.commit(self.words(false), &[])?;
        let said = self.state.lock().last_words.as_deref().map(|words| clip_line(words, SAID_CHARS));
        let url = self.witness.link().map_or_else(|| url.to_owned(), |link| link.engine.masked(url.to_owned()));
        let from = self.current_url().filter(|page| *page != url && page != "about:blank");
        self.put(Subject::Site { question: SiteQuestion { from, said, ..question } }, Some(url), None).await
    }

    pub fn refused_sites(&self) -> Vec<String> {
        self.state.lock().refused_sites.clone()
    }

    fn current_url(&self) -> Option<String> {
        self.witness.link()?.engine.current_url()
    }

    pub(super) fn asks_first(&self) -> bool {
        self.options.permission == Some(Permission::Ask)
    }

    /// It costs no look at the page, if the agent saw the ref.
    pub(super) async fn name_targets(&self, call: &ToolCall) -> Vec<NamedTarget> {
        let mut targets = Vec::new();
        for written in typed::targets(call) {
            let mut element = self.seen(&written);
            if element.is_none()
                && written.starts_with('@')
                && let Some(link) = self.witness.link()
            {
                element = link.engine.identify(&written).await;
            }
            targets.extend(named(element, written));
        }
        targets
    }

    fn seen(&self, written: &str) -> Option<TargetInfo> {
        let seen = self.state.lock().refs.get(written.trim_start_matches('@')).cloned()?;
        Some(TargetInfo { role: seen.role, name: seen.name, ..TargetInfo::default() })
    }

    async fn put(&self, subject: Subject, url: Option<String>, detail: Option<String>) -> Result<Option<Extent>> {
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

/// An element without a name says less than the selector that found it.
fn named(element: Option<TargetInfo>, written: String) -> Option<NamedTarget> {
    element.filter(|it| !it.name.is_empty() || written.starts_with('@')).map(|element| NamedTarget { written, element })
}

/// A screenshot or PDF reads the page, but with a path it also writes a file. A request for help is a question itself.
pub(super) fn needs_approval(call: &ToolCall) -> bool {
    let asks_for_help = matches!(call, ToolCall::Tab(TabCall::AskHuman(_)));
    (call.effect() > Effect::TransientInput && !asks_for_help) || call.params()["path"].is_string()
}
