//! What a scheduled run may do, and which schedules a conversation may touch.

use std::collections::BTreeSet;

use tabhand_browser::scope::{Scope, Site, allowed_sites, listed, sites_named_in};
use tabhand_chat::tools::methods as methods_of;
use tabhand_protocol::chat::{ChatOptions, MODEL_OPTIONS, Permission};
use tabhand_protocol::tools::page::{Eval, Keyboard};
use tabhand_protocol::tools::{DevtoolsCall, ScheduleCall, SkillCall};
use tabhand_protocol::{Error, ErrorCode, Method, Result, SessionSpec};

use super::table::Record;

/// A conversation whose agent works on schedules, with the rights of its running request.
pub struct Author {
    pub conversation: String,
    pub options: ChatOptions,
    pub methods: BTreeSet<String>,
    /// `None` is any site.
    pub sites: Option<Vec<Site>>,
    pub session: SessionSpec,
    /// Where it may go without a question.
    pub scope: Scope,
}

/// `options` with every right named, less those that no run has: changing schedules, and the skill library.
pub fn spelled_out(options: ChatOptions) -> Result<ChatOptions> {
    let mut methods = methods_of(&options)?;
    methods.retain(|method| !ScheduleCall::writes(method) && !SkillCall::has(method));
    let allow = methods.extract_if(.., |method| DevtoolsCall::has(method)).collect();
    let sites = allowed_sites(options.sites.as_deref())?;
    Ok(ChatOptions {
        allow: Some(allow),
        allow_eval: Some(methods.contains(Eval::NAME)),
        allow_keyboard: Some(methods.contains(Keyboard::NAME)),
        allow_skills: Some(false),
        allow_schedules: Some(false),
        tools: Some(methods.into_iter().collect()),
        sites: Some(sites.map_or_else(|| vec!["*".to_owned()], |sites| sites.iter().map(Site::to_string).collect())),
        permission: Some(options.permission.unwrap_or_default()),
        folders: Some(options.folders.unwrap_or_default()),
        ..options
    })
}

/// What a run is sent with. An absent option would take the default of that day, and an empty one takes none.
pub fn pinned(options: ChatOptions) -> Result<ChatOptions> {
    let mut options = spelled_out(options)?;
    if options.agent.is_some() {
        options.base_url.get_or_insert_default();
        for option in MODEL_OPTIONS {
            (option.field)(&mut options).get_or_insert_default();
        }
    }
    Ok(options)
}

impl Author {
    /// Its own options, which a new schedule starts from.
    pub fn own_options(&self) -> ChatOptions {
        ChatOptions {
            tools: Some(self.methods.iter().cloned().collect()),
            sites: Some(self.sites.iter().flatten().map(Site::to_string).collect()),
            allow: None,
            allow_eval: None,
            allow_keyboard: None,
            allow_skills: None,
            allow_schedules: None,
            ..self.options.clone()
        }
    }

    /// A page may have dictated the task, so naming a site in it must not make that site free.
    pub fn free_sites_in(&self, task: &str) -> Vec<String> {
        let named = sites_named_in(task).into_iter().map(|site| site.to_string());
        named.filter(|site| self.scope.has_free(&format!("http://{site}/"))).collect()
    }

    /// Whoever words a schedule's task, or picks its moment, uses all its rights, and so must hold them.
    pub fn check_holds(&self, record: &Record) -> Result<()> {
        let same_browser = |spec: &SessionSpec| (tabhand_sessions::browsers::display_name(spec), spec.profile.clone());
        let excess = if same_browser(&record.surroundings.session) != same_browser(&self.session) {
            Some("another browser, with other logins".to_owned())
        } else if !record.job.images.is_empty() {
            Some("the user's image files".to_owned())
        } else {
            self.excess(&record.job.options)?
        };
        excess.map_or(Ok(()), |excess| Err(too_wide(&excess)))
    }

    pub fn check_covers(&self, options: &ChatOptions) -> Result<()> {
        self.excess(options)?.map_or(Ok(()), |excess| Err(too_wide(&excess)))
    }

    /// The first right in `options` that this conversation lacks.
    fn excess(&self, options: &ChatOptions) -> Result<Option<String>> {
        if let Some(method) = methods_of(options)?.difference(&self.methods).next() {
            return Ok(Some(format!("the tool {method}")));
        }
        if let Some(own) = &self.sites {
            let Some(mut sites) = allowed_sites(options.sites.as_deref())? else { return Ok(Some("any site".into())) };
            sites.retain(|site| !own.iter().any(|own| own.shared_with(site).as_ref() == Some(site)));
            if !sites.is_empty() {
                return Ok(Some(listed(&sites)));
            }
        }
        // Each of the other two asks all that `Auto` does, and neither covers the other.
        let own = self.options.permission.unwrap_or_default();
        let wanted = options.permission.unwrap_or_default();
        if own != Permission::Full && own != wanted && (own != Permission::Auto || wanted == Permission::Full) {
            return Ok(Some("steps that the user is not asked about".to_owned()));
        }
        let own_folders = self.options.folders.as_deref().unwrap_or_default();
        if options.folders.iter().flatten().any(|folder| !own_folders.contains(folder)) {
            return Ok(Some("another folder".to_owned()));
        }
        // An agent CLI may bring tools of its own.
        Ok((options.agent != self.options.agent).then(|| "another agent".to_owned()))
    }
}

fn too_wide(excess: &str) -> Error {
    Error::new(ErrorCode::Forbidden, format!("that schedule would use what this conversation may not: {excess}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(names: &[&str]) -> Option<Vec<String>> {
        Some(names.iter().map(|name| (*name).to_owned()).collect())
    }

    #[test]
    fn no_right_can_be_widened() {
        let options = ChatOptions {
            tools: names(&["open", "click", "schedule"]),
            sites: names(&["*.shop.test", "bank.test:8443"]),
            permission: Some(Permission::Ask),
            ..ChatOptions::default()
        };
        let author = Author {
            conversation: String::new(),
            methods: methods_of(&options).unwrap(),
            sites: allowed_sites(options.sites.as_deref()).unwrap(),
            session: SessionSpec::default(),
            scope: Scope::default(),
            options,
        };
        let allowed = |change: ChatOptions| {
            author.check_covers(&spelled_out(change.over(&author.own_options())).unwrap()).is_ok()
        };
        let none = ChatOptions::default;
        assert!(allowed(none()));
        assert!(allowed(ChatOptions { tools: names(&["open"]), sites: names(&["*.eu.shop.test:80"]), ..none() }));
        for tools in [&["open", "fill"][..], &["eval"]] {
            assert!(!allowed(ChatOptions { tools: names(tools), ..none() }), "{tools:?}");
        }
        for sites in [&[][..], &["*"], &["bank.test"], &["*.bank.test:8443"], &["shop.test", "myshop.test"]] {
            assert!(!allowed(ChatOptions { sites: names(sites), ..none() }), "{sites:?}");
        }
        for permission in [Permission::Auto, Permission::Full, Permission::AskNewSites] {
            assert!(!allowed(ChatOptions { permission: Some(permission), ..none() }));
        }
        assert!(!allowed(ChatOptions { folders: Some(vec!["/".into()]), ..none() }));
        assert!(!allowed(ChatOptions { agent: Some("codex".into()), ..none() }));
    }

    #[test]
    fn a_run_may_list_schedules_and_write_neither_them_nor_skills() {
        let all = ChatOptions { allow_skills: Some(true), allow_schedules: Some(true), ..ChatOptions::default() };
        let stored = spelled_out(all).unwrap();
        let methods = methods_of(&stored).unwrap();
        let managing = methods.iter().filter(|name| name.starts_with("schedule.") || name.starts_with("library."));
        assert_eq!(managing.collect::<Vec<_>>(), ["schedule.list"]);
    }

    #[test]
    fn no_later_default_reaches_a_run() {
        let who = ChatOptions { agent: Some("builtin".into()), provider: Some("openai".into()), ..Default::default() };
        let stored = spelled_out(who.clone()).unwrap();
        let defaults = ChatOptions {
            base_url: Some("http://elsewhere.test".into()),
            tools: names(&["tidy", "eval"]),
            folders: Some(vec!["/".into()]),
            allow_eval: Some(true),
            allow_skills: Some(true),
            allow_schedules: Some(true),
            ..who
        };
        assert_eq!(pinned(stored.clone()).unwrap().over(&defaults), stored);
    }
}
