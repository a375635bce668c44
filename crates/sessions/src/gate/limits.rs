//! Which sites, files and secrets a step may reach.

use std::collections::BTreeSet;
use std::path::PathBuf;

use parking_lot::Mutex;
use tabhand_browser::scope::{Scope, Site, allowed_sites, listed, narrowed_sites};
use tabhand_browser::{CallContext, checked_url};
use tabhand_protocol::chat::{ChatOptions, Permission};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::rights::secrets_named;
use tabhand_protocol::tools::{Parameter, ToolCall};
use tabhand_protocol::{Effect, Error, ErrorCode, Result, SessionSpec};

use super::{FreeSites, SessionCall};
use crate::browsers::has_logins;
use crate::rights::secrets;
use crate::sessions::SessionLink;

const SAY_WHY: &str = "The user may be asked before you use a site that they did not name, and is shown your last \
    words. So first say in one sentence why you need it.";

/// A conversation's limits, beside its tools.
#[derive(Default)]
pub struct Limits {
    sites: Option<Vec<Site>>,
    pub(super) permission: Permission,
    pub free_sites: Mutex<FreeSites>,
    pub(super) folders: Vec<PathBuf>,
    /// The buttons that a replay pressed before its agent took over.
    pub spent: Vec<tabhand_protocol::replay::Locator>,
    /// A no holds for the rest of the reply.
    pub(super) declined: Mutex<Vec<Site>>,
}

impl Limits {
    pub fn of(options: &ChatOptions) -> Result<Self> {
        let folders = options.folders.clone().unwrap_or_default();
        if let Some(folder) = folders.iter().find(|folder| !folder.is_absolute() || !folder.is_dir()) {
            let error = Error::new(ErrorCode::FileError, format!("{} is not a folder", folder.display()));
            return Err(error
                .with_hint("Give the full path of a folder that exists, or allow none.")
                .and_remedy(Remedy::flag("--folder ''")));
        }
        Ok(Self {
            sites: allowed_sites(options.sites.as_deref())?,
            permission: options.permission.unwrap_or_default(),
            free_sites: Mutex::default(),
            folders,
            spent: Vec::new(),
            declined: Mutex::default(),
        })
    }

    /// These limits for a request that runs a skill, which is limited to `skills_sites`.
    pub fn within(self, skills_sites: &[String]) -> Result<Self> {
        Ok(Self { sites: narrowed_sites(self.sites(), skills_sites)?, ..self })
    }

    pub fn sites(&self) -> Option<&[Site]> {
        self.sites.as_deref()
    }

    /// Whether an address that the user has named can be opened with no question, and is not ruled out by `--sites`.
    pub fn may_open_unasked(&self, address: &str) -> bool {
        let is_within =
            |sites: &[Site]| checked_url(address).is_ok_and(|url| sites.iter().any(|site| site.covers(&url)));
        self.permission != Permission::Ask && self.sites().is_none_or(is_within)
    }

    /// What the agent is told, so that it wastes no steps. Nothing depends on its listening.
    pub fn briefing(&self) -> impl Iterator<Item = String> {
        let sites = self.sites.iter().map(|sites| format!("You may visit only these sites: {}.", listed(sites)));
        let folders = self.folders.iter().map(|it| format!("You may upload from and save into {}.", it.display()));
        let may_ask = self.permission != Permission::Full && self.sites.is_none();
        sites.chain(may_ask.then(|| SAY_WHY.to_owned())).chain(folders)
    }

    /// Without the user's lists. `spec` is the conversation's browser, spelled out.
    pub fn scope(&self, spec: &SessionSpec) -> Scope {
        let consent = match self.permission {
            Permission::Full => None,
            Permission::AskNewSites => self.free_sites.lock().consent(true),
            Permission::Auto | Permission::Ask => self.free_sites.lock().consent(has_logins(spec)),
        };
        Scope { allowed: self.sites.clone(), consent, web_only: true, ..Scope::default() }
    }
}

impl SessionCall<'_> {
    /// Without the user's lists. A conversation's comes from its grant, and any other from the session's `spec`.
    pub(super) fn scope(&self, spec: &SessionSpec) -> Result<Scope> {
        Ok(match self.principal.grant().map(|grant| &grant.limits) {
            Some(limits) => limits.scope(spec),
            None => Scope { allowed: allowed_sites(spec.sites.as_deref())?, files: self.folders(), ..Scope::default() },
        })
    }

    /// A conversation's limits may change between replies. A session keeps the sites that it was opened with.
    pub(super) fn hold_to_scope(&self, link: &SessionLink) -> Result<()> {
        let wanted = &self.context.session;
        if self.principal.grant().is_some() {
            return self.gate.rights.confine(&link.engine, self.scope(&link.spec)?);
        }
        // An MCP client's roots may change.
        if let files @ Some(_) = self.folders()
            && files != link.engine.fence().scope().files
        {
            self.gate.rights.confine(&link.engine, Scope { files, ..link.engine.fence().scope() })?;
        }
        if wanted.sites.is_none() {
            return Ok(());
        }
        let wanted = self.scope(wanted)?.allowed;
        let held = link.engine.fence().scope().allowed;
        let spelt = |sites: &Option<Vec<Site>>| sites.iter().flatten().map(Site::to_string).collect::<BTreeSet<_>>();
        if spelt(&wanted) == spelt(&held) {
            return Ok(());
        }
        let held = held.map_or_else(|| "any site".to_owned(), |sites| listed(&sites));
        Err(Error::new(ErrorCode::Conflict, format!("session {} is open for {held}", self.session.name()))
            .with_hint("Close it first, or work in another session.")
            .and_remedy(Remedy::flag("--session NAME")))
    }

    /// Gives the engine the folders that `call` is confined to, and the secrets that it names.
    pub(super) async fn equip(&self, mut context: CallContext, call: &ToolCall) -> Result<CallContext> {
        context.folders = self.folders();
        context.approved.clone_from(&self.approved);
        context.baselines = self.principal.grant().map(|grant| grant.baselines.clone());
        context.is_unseen = self.is_in_job;
        context.locates = self.principal.grant().is_some();
        if call.effect() == Effect::BrowserMutation
            && let Some(grant) = self.principal.grant()
        {
            context.spent.clone_from(&grant.limits.spent);
        }
        for name in secrets_in(call)? {
            context.secrets.push(secrets::unlock(&self.gate.rights, &self.context.caller, &name).await?);
        }
        Ok(context)
    }
}

/// A placeholder stands for its secret only where one field is named. Anywhere else it is never looked up.
fn secrets_in(call: &ToolCall) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for parameter in call.clone().parameters() {
        match parameter {
            Parameter::FieldText(text) => names.extend(secrets_named(text).map(str::to_owned)),
            Parameter::LooseText(text) if secrets_named(text).next().is_some() => {
                let error = Error::new(ErrorCode::Forbidden, "a secret goes only into a whole text field");
                return Err(error.with_hint("Use `fill`."));
            }
            Parameter::LooseText(_) | Parameter::HeldText(_) | Parameter::Target(_) | Parameter::Label(_) => {}
        }
    }
    Ok(names)
}
