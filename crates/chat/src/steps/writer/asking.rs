//! Puts a step, a site or an agent's own tool to the user.

use tabhand_browser::{MASK, Shown};
use tabhand_protocol::chat::{Extent, HintKind, NamedTarget, Permission, SiteQuestion, StepCall, Subject};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::rights::secrets_named;
use tabhand_protocol::text::clip_line;
use tabhand_protocol::tools::page::TargetInfo;
use tabhand_protocol::tools::{DataCall, PageCall, TabCall, ToolCall};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tabhand_sessions::gate::PageReader;

use super::ReplyWriter;
use crate::journal::machine::Command;
use crate::steps::typed;

/// A sentence or two. The history has the rest.
const SAID_CHARS: usize = 300;

impl ReplyWriter {
    /// For a tool that an agent CLI brings itself. True at once, unless each change is to be asked.
    pub async fn approve_own_tool(&self, tool: String, url: Option<String>, detail: String) -> Result<bool> {
        Ok(!self.asks_first() || self.ask_user(Subject::OwnTool { tool }, url, Some(detail)).await?.is_some())
    }

    /// Answers with the step as it was put to the user, and with the page that their yes is for.
    pub(super) async fn approve_step(
        &self,
        call: &ToolCall,
        page: &PageReader<'_>,
    ) -> Result<(StepCall, Option<Shown>)> {
        // The page may change during a pause, and the question waits for its end.
        self.unpaused().await?;
        let mut url = page.url();
        let mut targets = Vec::new();
        let mut shown = None;
        let mut is_for_a_secret = false;
        let written = call.targets();
        if let ToolCall::Page(page_call) = call
            && !matches!(page_call, PageCall::Open(_) | PageCall::Emulate(_) | PageCall::Window(_))
            && let Some(preview) = page.preview(page_call, &written).await
        {
            url = preview.url;
            shown = Some(preview.shown);
            is_for_a_secret = preview.elements.iter().flatten().any(|element| element.sensitive);
            for (written, element) in written.into_iter().zip(preview.elements) {
                targets.extend(named(element.or_else(|| self.seen(&written)), written));
            }
        }
        let intent = typed::describe(&typed::withheld(call), targets);
        let mut secrets = self.journal.redactor();
        let is_secret =
            |text: &&String| (is_for_a_secret || page.is_secret(text)) && secrets_named(text).next().is_none();
        let typed = typed::values(call);
        typed.iter().filter(is_secret).for_each(|text| secrets.learn(text));
        // Masking passes over a value as short as a PIN.
        let shows_only_a_secret = |detail: &String| typed.iter().filter(is_secret).any(|text| text == detail);
        let detail = typed::detail(call)
            .map(|detail| if shows_only_a_secret(&detail) { MASK.to_owned() } else { secrets.text(&detail) });
        match self.ask_user(Subject::Step { call: Box::new(intent.clone()) }, url, detail).await? {
            Some(_) => Ok((intent, shown)),
            None => Err(Error::new(ErrorCode::Declined, format!("the user did not allow: {}", intent.summary))),
        }
    }

    /// `None` is a no. A scheduled run has nobody to wait for.
    pub(super) async fn ask_about_site(
        &self,
        question: SiteQuestion,
        url: &str,
        page: &PageReader<'_>,
    ) -> Result<Option<Extent>> {
        if self.unattended {
            let refusal = site_refusal(std::slice::from_ref(&question.site));
            self.state.lock().refused_sites.push(question.site);
            self.journal.run(Command::Hint(HintKind::Agent, refusal.message))?;
            return Ok(None);
        }
        self.journal.commit(self.words(false), &[])?;
        let said = self.state.lock().last_words.as_deref().map(|words| clip_line(words, SAID_CHARS));
        let url = page.masked(url);
        let from = page.url().filter(|from| *from != url && from != "about:blank");
        self.ask_user(Subject::Site { question: SiteQuestion { from, said, ..question } }, Some(url), None).await
    }

    pub fn refused_sites(&self) -> Vec<String> {
        self.state.lock().refused_sites.clone()
    }

    pub(super) fn asks_first(&self) -> bool {
        self.options.permission == Some(Permission::Ask)
    }

    /// It costs no look at the page, if the agent saw the ref.
    pub(super) async fn name_targets(&self, call: &ToolCall, page: &PageReader<'_>) -> Vec<NamedTarget> {
        let mut targets = Vec::new();
        for written in call.targets() {
            let mut element = self.seen(&written);
            if element.is_none() && written.starts_with('@') {
                element = page.identify(&written).await;
            }
            targets.extend(named(element, written));
        }
        targets
    }

    fn seen(&self, written: &str) -> Option<TargetInfo> {
        let seen = self.state.lock().refs.get(written.trim_start_matches('@')).cloned()?;
        Some(TargetInfo { role: seen.role, name: seen.name, ..TargetInfo::default() })
    }

    async fn ask_user(&self, subject: Subject, url: Option<String>, detail: Option<String>) -> Result<Option<Extent>> {
        self.journal.commit(self.words(false), &[])?;
        self.state.lock().acted = true;
        loop {
            self.unpaused().await?;
            match self.journal.ask(subject.clone(), url.clone(), detail.clone()).await {
                Err(error) if error.code == ErrorCode::Conflict && self.journal.view().state.is_active() => {}
                answer => return answer.inspect(|_| self.hear()),
            }
        }
    }
}

/// An element without a name says less than the selector that found it.
fn named(element: Option<TargetInfo>, written: String) -> Option<NamedTarget> {
    element.filter(|it| !it.name.is_empty() || written.starts_with('@')).map(|element| NamedTarget { written, element })
}

pub(super) fn needs_approval(call: &ToolCall) -> bool {
    match call {
        // It is a question itself.
        ToolCall::Tab(TabCall::AskHuman(_)) => false,
        ToolCall::Data(DataCall::ReadDocument(read)) => read.address().is_some(),
        // A job's own steps are each asked about.
        _ => (call.effect() > Effect::TransientInput && !call.is_job()) || call.writes_file(),
    }
}

/// What the user of a scheduled run is told in place of questions about these sites.
pub fn site_refusal(sites: &[String]) -> Error {
    let message = format!("the run was refused {}, since a scheduled run cannot ask you", sites.join(", "));
    Error::new(ErrorCode::SiteBlocked, message).with_remedy(Remedy::GrantSites { sites: sites.to_vec() })
}
