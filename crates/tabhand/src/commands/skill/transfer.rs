//! Importing and exporting.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use tabhand_protocol::skills::{ExportSkill, ImportSkills, SCRIPT_FILE, SkillInfo, SkillPackage};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::{call, with_warnings};
use crate::app::App;

#[derive(Serialize, schemars::JsonSchema)]
pub struct ExportedSkill {
    path: PathBuf,
}

pub fn import(app: &App, source: String, only: Option<String>, replace: bool) -> Result<ExitCode> {
    let is_address = source.contains("://") || source.starts_with("git@");
    let source = if is_address { SkillPackage::Git(source) } else { SkillPackage::Path(source.into()) };
    let imported = call(app, &ImportSkills { source, only, replace })
        .map_err(|error| Error { message: format!("nothing was imported: {error}"), ..error })?;
    let describe = |skill: &SkillInfo| {
        let code =
            format!("\n  it holds code, which a replay runs in your browser: read {SCRIPT_FILE} before you replay it");
        with_warnings(format!("imported {}{}", skill.usage(), if skill.has_script { &code } else { "" }), skill)
    };
    app.out.done(&imported, imported.skills.iter().map(describe).collect::<Vec<_>>().join("\n"))
}

pub fn export(app: &App, name: String, path: Option<PathBuf>) -> Result<ExitCode> {
    let archive = call(app, &ExportSkill { skill: name })?;
    let path = match path {
        Some(folder) if folder.is_dir() => folder.join(&archive.path),
        given => given.unwrap_or_else(|| archive.path.into()),
    };
    let bytes =
        BASE64_STANDARD.decode(archive.base64).map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))?;
    File::create_new(&path).and_then(|mut file| file.write_all(&bytes)).map_err(|cause| {
        Error::new(ErrorCode::FileError, format!("cannot write {}: {cause}", path.display()))
            .with_hint("Name a file that does not exist yet.")
    })?;
    let text = format!("wrote {}", path.display());
    app.out.done(&ExportedSkill { path }, text)
}
