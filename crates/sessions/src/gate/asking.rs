//! Asks the user about the sites that a step needs, and goes on where that is safe.

use tabhand_browser::checked_url;
use tabhand_browser::scope::{NewSite, Reached, Site};
use tabhand_protocol::chat::{Extent, Permission, SiteNeed, SiteQuestion};
use tabhand_protocol::tools::page::Open;
use tabhand_protocol::tools::{DataCall, PageCall, TabCall, ToolCall, ToolOutput};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use url::Url;

use super::{FreeSites, PageReader, SessionCall};
use crate::rights::List;

/// A sign-in may redirect through a few sites. A page that never stops must not hold the user for ever.
const MOST_QUESTIONS: usize = 5;
const NOW_ALLOWED: &str = "The user has allowed that site now, but what was blocked has not been sent again.";
const NOT_ALLOWED: &str = "That site was not granted for this reply. Do not try another way to it.";

impl SessionCall<'_> {
    pub(super) fn asks_about_sites(&self) -> bool {
        self.principal.grant().is_some_and(|grant| grant.limits.permission != Permission::Full)
    }

    /// Takes a step, and asks the user about each new site that it leads to.
    pub(super) async fn step_asking(&mut self, mut call: ToolCall) -> Result<ToolOutput> {
        self.note_reading()?;
        if let Some(new) = self.site_to_ask_first(&call)? {
            self.ask_about(&new, SiteNeed::Open).await?;
        }
        // What was done before the gate went on to a blocked address.
        let mut done = None;
        let mut questions = 0;
        let outcome = loop {
            self.take_new_site();
            let outcome = self.supervised_step(call.clone()).await;
            // The step has happened, so a failure to store this must not be taken for its own.
            self.note_reading().unwrap_or_else(|error| tracing::error!(%error, "cannot store what was read"));
            questions += 1;
            let Some(new) = self.take_new_site() else { break outcome };
            if questions > MOST_QUESTIONS {
                break outcome;
            }
            match self.ask_about(&new, need_of(&call, &new)).await {
                Ok(true) => {}
                Ok(false) => break with_note(outcome, NOT_ALLOWED),
                Err(_) => break outcome,
            }
            // Input is never repeated, and neither is a form's request.
            let was_refused = matches!(&outcome, Err(Error { code: ErrorCode::SiteBlocked, .. }));
            let onward = ToolCall::Page(Open { url: new.url.clone() }.into());
            let may_open = self.check_rights(&onward).is_ok();
            match &outcome {
                Ok(ToolOutput::Action(report)) if may_open && self.was_loading_here(&new) => {
                    done.get_or_insert_with(|| report.receipt.summary.clone());
                    call = onward;
                }
                _ if was_refused && matches!(call, ToolCall::Data(DataCall::ReadDocument(_))) => {}
                _ if was_refused && may_open && address_in(&call).is_some() && self.was_loading_here(&new) => {
                    call = onward;
                }
                _ if was_refused && is_safe_to_repeat(&call, &new) => {}
                _ => break with_note(outcome, NOW_ALLOWED),
            }
        };
        match done {
            Some(done) => {
                with_note(outcome, &format!("Before this: {done}. The user allowed the site that it led to."))
            }
            None => outcome,
        }
    }

    /// Where each step is asked about, the yes to one that shows an address is a yes to its site.
    pub(super) fn allow_approved_address(&self, call: &ToolCall) -> Result<()> {
        match address_in(call).as_ref().and_then(Site::of) {
            Some(site) if self.asks_each_step() => self.change_free_sites(|free| free.allow(&site)),
            _ => Ok(()),
        }
    }

    /// Changes the conversation's free sites, and stores them. The session is held to them from its next use.
    pub fn change_free_sites(&self, change: impl FnOnce(&mut FreeSites)) -> Result<()> {
        let Some(grant) = self.principal.grant() else { return Ok(()) };
        let mut free = grant.limits.free_sites.lock();
        let before = free.clone();
        change(&mut free);
        if *free == before { Ok(()) } else { grant.supervisor.store_free_sites(&free) }
    }

    /// How many sites the user has said no to in this reply.
    pub(super) fn sites_declined(&self) -> usize {
        self.principal.grant().map_or(0, |grant| grant.limits.declined.lock().len())
    }

    fn asks_each_step(&self) -> bool {
        self.principal.grant().is_some_and(|grant| grant.limits.permission == Permission::Ask)
    }

    /// Closing the session must not make the conversation forget that it has read a public page.
    fn note_reading(&self) -> Result<()> {
        let Some(link) = self.session.current_link() else { return Ok(()) };
        self.change_free_sites(|free| free.note_read(link.engine.fence().outermost_read()))
    }

    /// Asking before the step spares the history one that fails. The engine checks the address again.
    fn site_to_ask_first(&self, call: &ToolCall) -> Result<Option<NewSite>> {
        if self.asks_each_step() {
            return Ok(None);
        }
        let Some(url) = address_in(call) else { return Ok(None) };
        let scope = self.gate.rights.with_site_lists(self.scope(&self.spec()?)?)?;
        Ok(scope.check(url.as_str()).err().and_then(|refusal| refusal.question(url.as_str(), Reached::Named)))
    }

    fn take_new_site(&self) -> Option<NewSite> {
        self.session.current_link()?.engine.fence().take_new_site()
    }

    /// Opening the address finishes what the current tab was kept from.
    fn was_loading_here(&self, new: &NewSite) -> bool {
        let current = self.session.current_link().and_then(|link| link.engine.current_tab());
        current.is_some_and(|tab| new.reached == Reached::Loading(tab))
    }

    async fn ask_about(&self, new: &NewSite, need: SiteNeed) -> Result<bool> {
        let Some(grant) = self.principal.grant() else {
            return Ok(false);
        };
        if grant.limits.declined.lock().contains(&new.site) {
            return Ok(false);
        }
        let question = SiteQuestion { site: new.site.to_string(), private: new.private, need, from: None, said: None };
        let page = PageReader(self.session);
        let Some(extent) = self.interrupt.or(grant.supervisor.approve_site(question, &new.url, &page)).await?? else {
            grant.limits.declined.lock().push(new.site.clone());
            return Ok(false);
        };
        if extent == Extent::Always {
            self.gate.rights.add_site(List::Granted, &new.site)?;
        }
        self.change_free_sites(|free| free.answer(&new.site, new.private, extent)).map(|()| true)
    }
}

fn need_of(call: &ToolCall, new: &NewSite) -> SiteNeed {
    match (&new.reached, call) {
        (Reached::Framed, _) => SiteNeed::Frame,
        _ if address_in(call).is_some_and(|url| new.site.covers(&url)) => SiteNeed::Open,
        (Reached::Loading(_) | Reached::Otherwise, _) => SiteNeed::Follow,
        (Reached::Named, ToolCall::Tab(TabCall::ReadTab(_))) => SiteNeed::ReadTab,
        (Reached::Named, _) if address_in(call).is_some() => SiteNeed::Follow,
        (Reached::Named, _) => SiteNeed::UseTab,
    }
}

/// For a call that was refused. One that names a tab or an address was refused before it did anything.
fn is_safe_to_repeat(call: &ToolCall, new: &NewSite) -> bool {
    let names_its_site = matches!(call, ToolCall::Tab(TabCall::BorrowTab(_)) | ToolCall::Page(PageCall::Open(_)));
    call.effect() == Effect::PassiveRead || (names_its_site && new.reached == Reached::Named)
}

fn with_note(outcome: Result<ToolOutput>, note: &str) -> Result<ToolOutput> {
    match outcome {
        Ok(ToolOutput::Action(mut report)) => {
            report.notes.push(note.to_owned());
            Ok(ToolOutput::Action(report))
        }
        Ok(ToolOutput::Tab(mut report)) => {
            report.summary += &format!("\n{note}");
            Ok(ToolOutput::Tab(report))
        }
        Err(error) => Err(Error { message: format!("{}\n{note}", error.message), ..error }),
        outcome => outcome,
    }
}

fn address_in(call: &ToolCall) -> Option<Url> {
    match call {
        ToolCall::Page(PageCall::Open(open)) => checked_url(&open.url).ok(),
        ToolCall::Tab(TabCall::NewTab(new)) => checked_url(new.url.as_deref()?).ok(),
        ToolCall::Data(DataCall::ReadDocument(read)) => checked_url(read.address()?).ok(),
        _ => None,
    }
}
