//! What clients ask of the library, beyond finding and changing one skill.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_home::off_the_runtime;
use tabhand_protocol::skills::{ImportSkills, PreparedSkill, SkillFile, SkillList, SkillPackage, named_in};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tokio_util::sync::CancellationToken;

use crate::{Library, Skill, git, pattern, unpack};

impl Library {
    /// With `url`, only the enabled skills that are meant for that page.
    pub fn list_for(&self, caller: &Caller, url: Option<&str>) -> Result<SkillList> {
        let mut list = self.list(caller)?;
        if let Some(url) = url {
            list.skills.retain(|skill| skill.enabled && pattern::suits(skill, url));
        }
        Ok(list)
    }

    /// The skill that a message names, and the arguments that the message still lacks.
    pub fn prepare(&self, caller: &Caller, text: &str) -> Result<PreparedSkill> {
        let Some((name, _)) = named_in(text) else { return Ok(PreparedSkill::default()) };
        let Skill { info, package } = self.find_enabled(caller, name)?;
        Ok(PreparedSkill { missing: package.document.missing(text)?, skill: Some(info) })
    }

    pub fn export(&self, caller: &Caller, name: &str) -> Result<SkillFile> {
        let package = self.find(caller, name)?.package;
        Ok(SkillFile { path: package.file_name(), base64: BASE64_STANDARD.encode(package.to_archive()?) })
    }

    /// `cancel` ends only a download. Once the library is being changed, the import is finished.
    pub async fn import_from(
        self: Arc<Self>,
        caller: &Caller,
        params: ImportSkills,
        cancel: &CancellationToken,
    ) -> Result<SkillList> {
        let ImportSkills { source, only, replace } = params;
        let (packages, from) = match source {
            SkillPackage::Git(url) => {
                let cancelled = || Error::new(ErrorCode::Cancelled, "nothing was imported");
                let fetching = git::fetch(&self.home, caller, &url, only.as_deref());
                (cancel.run_until_cancelled(fetching).await.ok_or_else(cancelled)??, Some(url))
            }
            SkillPackage::Files(files) => {
                (off_the_runtime(move || unpack::uploaded(files, only.as_deref())).await?, None)
            }
            SkillPackage::Path(path) => {
                let path = caller.cwd.clone().unwrap_or_default().join(path);
                let from = path.display().to_string();
                (off_the_runtime(move || unpack::path(&path, only.as_deref())).await?, Some(from))
            }
        };
        let skills = off_the_runtime(move || self.import(packages, from, replace)).await?;
        Ok(SkillList { skills, problems: Vec::new() })
    }
}
