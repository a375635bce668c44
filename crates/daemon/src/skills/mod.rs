//! Skills: `document` reads a SKILL.md, `unpack` a package of them, `library` finds them and `write` changes them.

mod agent;
mod arguments;
mod automatic;
mod document;
mod folders;
mod front_matter;
mod git;
mod library;
mod package;
mod paths;
mod pattern;
mod rules;
mod schema;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod whitelist;
mod write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tabhand_protocol::skills::{
    ImportSkills, PreparedSkill, SkillDetail, SkillFile, SkillInfo, SkillList, SkillPackage, SkillsCall, named_in,
};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

pub use self::agent::run_tool;
pub use self::arguments::Arguments;
pub use self::library::Library;
pub use self::package::Package;
pub use self::rules::{MAX_SCHEMA_BYTES, MAX_TEMPLATE_BYTES, Writer};
pub use self::text::decode;
use crate::blocking::off_the_runtime;
use crate::server::Incoming;

pub struct Skill {
    pub info: SkillInfo,
    pub package: Package,
}

impl Skill {
    fn detail(self) -> SkillDetail {
        let Package { document, files } = self.package;
        SkillDetail { skill: self.info, draft: document.draft, files: files.into_keys().collect() }
    }
}

pub async fn handle(request: &Incoming, call: SkillsCall) -> Result<Value> {
    let (daemon, caller) = (request.daemon.clone(), request.context.caller.clone());
    let fetched = match &call {
        SkillsCall::VisitPage(visit) => return Ok(json!(automatic::visit(request, visit.tab).await?)),
        SkillsCall::ImportSkills(ImportSkills { source: SkillPackage::Git(url), only, .. }) => {
            let cancelled = || Error::new(ErrorCode::Cancelled, "nothing was imported");
            let fetching = git::fetch(&daemon.home, &caller, url, only.as_deref());
            request.cancel.run_until_cancelled(fetching).await.ok_or_else(cancelled)??
        }
        _ => Vec::new(),
    };
    off_the_runtime(move || answer(&daemon.skills, &caller, call, fetched)).await
}

fn answer(library: &Library, caller: &Caller, call: SkillsCall, fetched: Vec<Package>) -> Result<Value> {
    Ok(match call {
        SkillsCall::ListSkills(list) => {
            let SkillList { mut skills, problems } = library.list(caller)?;
            skills.retain(|skill| list.url.as_ref().is_none_or(|url| skill.enabled && pattern::suits(skill, url)));
            json!(SkillList { skills, problems })
        }
        SkillsCall::GetSkill(get) => json!(library.find(caller, &get.skill)?.detail()),
        SkillsCall::PrepareSkill(prepare) => match named_in(&prepare.text) {
            Some((name, _)) => {
                let Skill { info, package } = library.find_enabled(caller, name)?;
                json!(PreparedSkill { missing: package.document.missing(&prepare.text)?, skill: Some(info) })
            }
            None => json!(PreparedSkill::default()),
        },
        SkillsCall::ExportSkill(export) => {
            let package = library.find(caller, &export.skill)?.package;
            json!(SkillFile { path: package.file_name(), base64: BASE64_STANDARD.encode(package.to_archive()?) })
        }
        SkillsCall::SaveSkill(save) => json!(library.save(caller, save, Writer::User, Vec::new())?),
        SkillsCall::SwitchSkill(switch) => json!(library.switch(caller, &switch)?),
        SkillsCall::DeleteSkill(delete) => json!(library.delete(caller, &delete.skill)?),
        SkillsCall::ImportSkills(ImportSkills { source, only, replace }) => {
            let (packages, from) = match source {
                SkillPackage::Git(url) => (fetched, Some(url)),
                SkillPackage::Files(files) => (unpack::uploaded(files, only.as_deref())?, None),
                SkillPackage::Path(path) => {
                    let path = caller.cwd.clone().unwrap_or_default().join(path);
                    (unpack::path(&path, only.as_deref())?, Some(path.display().to_string()))
                }
            };
            json!(SkillList { skills: library.import(packages, from, replace)?, problems: Vec::new() })
        }
        SkillsCall::VisitPage(_) => return Err(Error::new(ErrorCode::Internal, "a visit needs its connection")),
    })
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidSkill, message)
}

fn too_large(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::LimitExceeded, message).with_hint("Make it smaller, and try again.")
}

/// For a message: whatever `text` holds, it stays short and on one line.
fn quoted(text: &str) -> String {
    format!("{:?}", tabhand_protocol::text::clip(text, 100))
}
