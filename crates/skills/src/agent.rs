//! The skill tools of a conversation's agent. The gate has admitted the call.

use std::collections::BTreeSet;

use tabhand_browser::scope::Site;
use tabhand_protocol::skills::{SaveSkill, SkillDraft, SkillInfo, SkillList};
use tabhand_protocol::tools::skill::{CreateSkill, SkillChange, UpdateSkill};
use tabhand_protocol::tools::{SkillCall, ToolOutput};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use crate::{Library, Package, Skill, Writer, schema};

/// The rights of the request whose agent calls. A skill that it writes cannot have more.
pub struct AgentRights<'a> {
    pub caller: &'a Caller,
    /// Method names.
    pub tools: &'a BTreeSet<String>,
    /// `None` is any site.
    pub sites: Option<&'a [Site]>,
    /// The skill that the request runs, whose files the agent may read.
    pub running: Option<&'a Package>,
}

pub fn run_tool(library: &Library, rights: &AgentRights<'_>, call: SkillCall) -> Result<ToolOutput> {
    // With no home to look in, an agent sees nothing of other programs' folders.
    let caller = &Caller::default();
    let writer = Writer::Agent { tools: rights.tools, sites: rights.sites };
    Ok(match call {
        SkillCall::ListLibrary(_) => {
            let skills = library.list(caller)?.skills.into_iter().map(|skill| SkillInfo { location: None, ..skill });
            SkillList { skills: skills.collect(), problems: Vec::new() }.into()
        }
        SkillCall::ReadSkill(read) => {
            let mut detail = library.find(caller, &read.name)?.detail();
            detail.skill.location = None;
            detail.into()
        }
        SkillCall::CreateSkill(CreateSkill { name, description, template, tools, parameters, sites, url_patterns }) => {
            let draft = SkillDraft {
                name,
                description,
                template,
                tools: Some(tools),
                parameters: parameters.as_deref().map(schema::parse).transpose()?,
                sites: sites.unwrap_or_default(),
                url_patterns: url_patterns.unwrap_or_default(),
            };
            // With the user's folders in view, or its skill would run in place of one of theirs.
            let save = SaveSkill { draft, ..SaveSkill::default() };
            changed("created", library.save(rights.caller, save, writer, Vec::new())?)
        }
        SkillCall::UpdateSkill(UpdateSkill { name, description, template, tools, parameters, sites, url_patterns }) => {
            let Skill { info, package } = library.find(caller, &name)?;
            let old = package.document.draft;
            let draft = SkillDraft {
                name: old.name,
                description: description.unwrap_or(old.description),
                template: template.unwrap_or(old.template),
                tools: tools.or(info.tools),
                parameters: parameters.as_deref().map(schema::parse).transpose()?.or(old.parameters),
                sites: sites.unwrap_or(old.sites),
                url_patterns: url_patterns.unwrap_or(old.url_patterns),
            };
            let save = SaveSkill { skill: Some(info.id), revision: Some(info.revision), draft };
            changed("updated", library.save(caller, save, writer, Vec::new())?)
        }
        SkillCall::RemoveSkill(remove) => changed("deleted", library.delete(caller, &remove.name)?),
        SkillCall::ReadSkillFile(read) => {
            let none = || Error::new(ErrorCode::NotFound, "this request runs no skill");
            rights.running.ok_or_else(none)?.read(&read)?.into()
        }
    })
}

fn changed(verb: &str, SkillInfo { id, name, .. }: SkillInfo) -> ToolOutput {
    SkillChange { id, summary: format!("{verb} the skill /{name}") }.into()
}
