//! Which sites, files and secrets a step may reach.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_browser::scope::{NewSite, Refusal, Scope, Site, listed};
use tabhand_browser::{CallContext, Folders, checked_url};
use tabhand_protocol::chat::{ChatOptions, Permission};
use tabhand_protocol::rights::secrets_named;
use tabhand_protocol::tools::page::Open;
use tabhand_protocol::tools::{PageCall, TabCall, ToolCall, ToolOutput};
use tabhand_protocol::{Effect, Error, ErrorCode, Result, SessionSpec};

use super::Turn;
use crate::rights::{List, allowed_sites, secrets};
use crate::sessions::Link;
use crate::skills::Package;

/// A sign-in may redirect through a few sites. A page that never stops must not hold the user for ever.
const MOST_QUESTIONS: usize = 5;
const NOW_ALLOWED: &str = "The user has allowed that site now. Open the blocked address, or try again.";

/// A conversation's limits, beside its tools.
#[derive(Default)]
pub struct Limits {
    sites: Option<Vec<Site>>,
    asks_on_new_sites: bool,
    folders: Vec<PathBuf>,
    /// The request's copy of its skill.
    skill: Option<Arc<Package>>,
    /// The buttons that a replay pressed before its agent took over.
    pub spent: Vec<tabhand_protocol::replay::Locator>,
    /// A no holds for the rest of the reply.
    declined: Mutex<Vec<Site>>,
}

impl Limits {
    pub fn of(options: &ChatOptions) -> Result<Self> {
        let folders = options.folders.clone().unwrap_or_default();
        if let Some(folder) = folders.iter().find(|folder| !folder.is_absolute() || !folder.is_dir()) {
            let error = Error::new(ErrorCode::FileError, format!("{} is not a folder", folder.display()));
            return Err(error.with_hint("Give the full path of a folder that exists, or allow none with --folder ''."));
        }
        Ok(Self {
            sites: allowed_sites(options.sites.as_deref())?,
            asks_on_new_sites: options.permission == Some(Permission::AskNewSites),
            folders,
            skill: None,
            spent: Vec::new(),
            declined: Mutex::default(),
        })
    }

    /// These limits for a request that runs `skill`.
    pub fn within(self, skill: Arc<Package>) -> Result<Self> {
        Ok(Self { sites: narrowed_sites(self.sites(), &skill.document.draft.sites)?, skill: Some(skill), ..self })
    }

    pub fn sites(&self) -> Option<&[Site]> {
        self.sites.as_deref()
    }

    pub fn skill(&self) -> Option<&Package> {
        self.skill.as_deref()
    }

    /// What the agent is told, so that it wastes no steps. Nothing depends on its listening.
    pub fn briefing(&self) -> impl Iterator<Item = String> {
        let sites = self.sites.iter().map(|sites| format!("You may visit only these sites: {}.", listed(sites)));
        let folders = self.folders.iter().map(|it| format!("You may upload from and save into {}.", it.display()));
        sites.chain(folders)
    }
}

/// The sites that both a conversation and a skill allow. `None` is any site.
pub fn narrowed_sites(held: Option<&[Site]>, skill: &[String]) -> Result<Option<Vec<Site>>> {
    let (held, wanted) = match (held, allowed_sites(Some(skill))?) {
        (Some(held), Some(wanted)) => (held, wanted),
        (held, wanted) => return Ok(wanted.or(held.map(<[Site]>::to_vec))),
    };
    let shared: Vec<_> = held.iter().flat_map(|held| wanted.iter().filter_map(|site| site.shared_with(held))).collect();
    if shared.is_empty() {
        let message = format!("the skill is for {}, but this conversation only for {}", listed(&wanted), listed(held));
        return Err(
            Error::new(ErrorCode::SiteBlocked, message).with_hint("A skill cannot widen a conversation's sites.")
        );
    }
    Ok(Some(shared))
}

impl Turn<'_> {
    /// Without the user's lists. A conversation's comes from its grant, and any other from the session's `spec`.
    pub(super) fn scope(&self, spec: &SessionSpec) -> Result<Scope> {
        Ok(match self.principal.grant().map(|grant| &grant.limits) {
            Some(limits) => Scope {
                allowed: limits.sites.clone(),
                granted: limits.asks_on_new_sites.then(Vec::new),
                web_only: true,
                ..Scope::default()
            },
            None => Scope { allowed: allowed_sites(spec.sites.as_deref())?, ..Scope::default() },
        })
    }

    /// A conversation's limits may change between replies. A session keeps the sites that it was opened with.
    pub(super) fn hold_to_scope(&self, link: &Link) -> Result<()> {
        let wanted = &self.context.session;
        if self.principal.grant().is_some() {
            return self.daemon.confine(&link.engine, self.scope(wanted)?);
        }
        if wanted.sites.is_none() {
            return Ok(());
        }
        let (wanted, held) = (self.scope(wanted)?.allowed, link.engine.fence().scope().allowed);
        let spelt = |sites: &Option<Vec<Site>>| sites.iter().flatten().map(Site::to_string).collect::<BTreeSet<_>>();
        if spelt(&wanted) == spelt(&held) {
            return Ok(());
        }
        let held = held.map_or_else(|| "any site".to_owned(), |sites| listed(&sites));
        Err(Error::new(ErrorCode::Conflict, format!("session {} is open for {held}", self.session.name()))
            .with_hint("Close it first, or use another --session."))
    }

    /// Gives the engine the folders that `call` is confined to, and the secrets that it names.
    pub(super) async fn equip(&self, mut context: CallContext, call: &ToolCall) -> Result<CallContext> {
        let home = &self.daemon.home;
        context.folders = self.principal.grant().map(|grant| Folders {
            own: grant.downloads.clone().unwrap_or_else(|| home.path("downloads")),
            allowed: grant.limits.folders.clone(),
            private: home.root().to_owned(),
        });
        context.locates = self.principal.observer().is_some();
        if let Some(grant) = self.principal.grant().filter(|_| call.effect() == Effect::BrowserMutation) {
            context.spent.clone_from(&grant.limits.spent);
        }
        for name in secrets_in(call)? {
            context.secrets.push(secrets::unlock(self.daemon, &self.context.caller, name).await?);
        }
        Ok(context)
    }

    /// Takes a step, and asks the user about each new site that it leads to.
    pub(super) async fn step_asking(&mut self, mut call: ToolCall) -> Result<ToolOutput> {
        if let Some(url) = address_in(&call).and_then(|url| checked_url(url).ok())
            && let Err(Refusal::New(site)) =
                self.daemon.with_site_lists(self.scope(&self.context.session)?)?.check(url.as_str())
        {
            self.ask_about(&NewSite { site, url: url.into() }).await?;
        }
        let mut questions = 0;
        loop {
            self.take_new_site();
            let outcome = self.observed_step(call.clone()).await;
            questions += 1;
            let Some(new) = self.take_new_site().filter(|_| questions <= MOST_QUESTIONS) else { return outcome };
            if !self.ask_about(&new).await.unwrap_or(false) {
                return outcome;
            }
            // Only what was refused whole, and is safe to ask for again, goes on by itself.
            let was_refused = matches!(&outcome, Err(Error { code: ErrorCode::SiteBlocked, .. }));
            let onward = ToolCall::Page(Open { url: new.url }.into());
            if was_refused && address_in(&call).is_some() && self.check_rights(&onward).is_ok() {
                call = onward;
            } else if !was_refused || call.effect() != Effect::PassiveRead {
                return with_permission_told(outcome);
            }
        }
    }

    pub(super) fn asks_on_new_sites(&self) -> bool {
        self.principal.grant().is_some_and(|grant| grant.limits.asks_on_new_sites)
    }

    fn take_new_site(&self) -> Option<NewSite> {
        self.session.current_link()?.engine.fence().take_new_site()
    }

    async fn ask_about(&self, NewSite { site, url }: &NewSite) -> Result<bool> {
        let Some((grant, observer)) = self.principal.grant().and_then(|it| Some((it, it.observer.as_ref()?))) else {
            return Ok(false);
        };
        if grant.limits.declined.lock().contains(site) {
            return Ok(false);
        }
        let allowed = self.interrupt.or(observer.ask(site.to_string(), url)).await??;
        if allowed {
            self.daemon.add_site(List::Granted, site)?;
        } else {
            grant.limits.declined.lock().push(site.clone());
        }
        Ok(allowed)
    }
}

fn with_permission_told(outcome: Result<ToolOutput>) -> Result<ToolOutput> {
    match outcome {
        Ok(ToolOutput::Action(mut report)) => {
            report.notes.push(NOW_ALLOWED.to_owned());
            Ok(ToolOutput::Action(report))
        }
        Ok(ToolOutput::Tab(mut report)) => {
            report.summary += &format!("\n{NOW_ALLOWED}");
            Ok(ToolOutput::Tab(report))
        }
        Err(error) if error.code == ErrorCode::SiteBlocked => Err(error.with_hint(NOW_ALLOWED)),
        outcome => outcome,
    }
}

fn address_in(call: &ToolCall) -> Option<&str> {
    match call {
        ToolCall::Page(PageCall::Open(open)) => Some(&open.url),
        ToolCall::Tab(TabCall::NewTab(new)) => new.url.as_deref(),
        _ => None,
    }
}

/// A placeholder stands for its secret only where one field is named. Anywhere else it is never looked up.
fn secrets_in(call: &ToolCall) -> Result<BTreeSet<&str>> {
    let (text, names_a_field) = match call {
        ToolCall::Page(PageCall::Fill(fill)) => (fill.text.as_str(), fill.replace.is_none()),
        ToolCall::Page(PageCall::Type(typing)) => (typing.text.as_str(), true),
        ToolCall::Page(PageCall::SetField(field)) => (field.value.as_str(), true),
        ToolCall::Page(PageCall::Keyboard(typing)) => (typing.text.as_str(), false),
        ToolCall::Page(PageCall::AnswerDialog(answer)) => (answer.text.as_deref().unwrap_or_default(), false),
        _ => ("", false),
    };
    let names: BTreeSet<_> = secrets_named(text).collect();
    if names.is_empty() || names_a_field {
        return Ok(names);
    }
    Err(Error::new(ErrorCode::Forbidden, "a secret goes only into a whole text field").with_hint("Use `fill`."))
}
