//! Writing and changing a skill.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::process::{Command, ExitCode};

use clap::Args;
use serde_json::Value;
use tabhand_home::storage_error;
use tabhand_protocol::skills::{GetSkill, SaveSkill, SkillDetail, SkillDraft};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::{call, with_warnings};
use crate::app::App;
use crate::commands::provider::read_text;

/// Far past what the daemon takes, so that it is the daemon that names the limit.
const MAX_INPUT_BYTES: u64 = 1 << 20;

#[derive(Args, Default, PartialEq)]
pub struct SkillFlags {
    /// What the agent is to do, with {{NAME}} for each argument; - reads stdin
    instructions: Option<String>,
    /// One line for lists and menus
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// A JSON Schema of its arguments [default: each {{NAME}}, as required text]
    #[arg(long, value_name = "JSON")]
    parameters: Option<String>,
    /// Allow only these tools; * lifts the limit
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    tools: Option<Vec<String>>,
    /// Visit only these sites; * lifts the limit
    #[arg(long, value_delimiter = ',', value_name = "HOST,…")]
    sites: Option<Vec<String>>,
    /// Suggest it on these pages, such as shop.example/orders/*
    #[arg(long, value_delimiter = ',', value_name = "PATTERN,…")]
    url_patterns: Option<Vec<String>>,
}

impl SkillFlags {
    fn over(self, old: SkillDraft) -> Result<SkillDraft> {
        let words = |list: Vec<String>| list.iter().flat_map(|it| it.split_whitespace()).map(str::to_owned).collect();
        let limit = |list| Some::<Vec<_>>(words(list)).filter(|list| list != &["*"]);
        Ok(SkillDraft {
            name: old.name,
            description: self.description.unwrap_or(old.description),
            template: match self.instructions {
                Some(dash) if dash == "-" => read_instructions(Ok(io::stdin()))?,
                given => given.unwrap_or(old.template),
            },
            parameters: self.parameters.map_or(Ok(old.parameters), |json| schema(&json))?,
            tools: self.tools.map_or(old.tools, limit),
            sites: self.sites.map_or(old.sites, |sites| limit(sites).unwrap_or_default()),
            url_patterns: self.url_patterns.map_or(old.url_patterns, words),
        })
    }
}

fn schema(json: &str) -> Result<Option<Value>> {
    let parsed = Some(json).filter(|json| !json.trim().is_empty()).map(serde_json::from_str).transpose();
    parsed.map_err(|cause| Error::new(ErrorCode::InvalidParams, format!("--parameters is not valid JSON: {cause}")))
}

fn read_instructions(source: io::Result<impl Read>) -> Result<String> {
    let text = source.and_then(|source| read_text(source.take(MAX_INPUT_BYTES)));
    text.map(|text| text.trim_end().to_owned()).map_err(|cause| {
        Error::new(ErrorCode::FileError, format!("cannot read the instructions: {cause}"))
            .with_hint("Save them as UTF-8.")
    })
}

pub fn create(app: &App, name: String, flags: SkillFlags) -> Result<ExitCode> {
    let in_editor = flags.instructions.is_none();
    let draft = flags.over(SkillDraft { name, ..SkillDraft::default() })?;
    save(app, SaveSkill { draft, ..SaveSkill::default() }, in_editor)
}

pub fn edit(app: &App, name: String, rename: Option<String>, flags: SkillFlags) -> Result<ExitCode> {
    let SkillDetail { skill, draft, .. } = call(app, &GetSkill { skill: name })?;
    let in_editor = rename.is_none() && flags == SkillFlags::default() && !skill.read_only;
    let draft = flags.over(SkillDraft { name: rename.unwrap_or(skill.name), ..draft })?;
    save(app, SaveSkill { skill: Some(skill.id), revision: Some(skill.revision), draft }, in_editor)
}

fn save(app: &App, mut save: SaveSkill, in_editor: bool) -> Result<ExitCode> {
    let file = in_editor.then(|| edit_in_file(app, &save.draft.template)).transpose()?;
    let mut send = || {
        if let Some(file) = &file {
            save.draft.template = read_instructions(fs::File::open(file))?;
        }
        call(app, &save)
    };
    let saved = send().map_err(|error| match &file {
        Some(file) => error.and_hint(&format!("Your text is kept in {}.", file.display())),
        None => error,
    })?;
    file.iter().for_each(|file| drop(fs::remove_file(file)));
    app.out.done(&saved, with_warnings(format!("saved; run it with: tabhand run \"{}\"", saved.usage()), &saved))
}

/// Answers with the file, which outlives a refusal.
fn edit_in_file(app: &App, template: &str) -> Result<std::path::PathBuf> {
    if !io::stdin().is_terminal() {
        return Err(Error::new(ErrorCode::Usage, "no instructions were given, and there is no terminal for an editor")
            .with_hint("Put them after the name, or pass - to read them from stdin."));
    }
    let file = app.home.folder("scratch")?.join(format!("skill-{:08x}.md", rand::random::<u32>()));
    fs::write(&file, format!("{template}\n")).map_err(storage_error("write", &file))?;
    let chosen =
        ["VISUAL", "EDITOR"].iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.trim().is_empty()));
    let editor = chosen.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    // It is a path with spaces, or else a command with its flags.
    let words: Vec<_> =
        if which::which(&editor).is_ok() { vec![&*editor] } else { editor.split_whitespace().collect() };
    let program = which::which(words[0]).unwrap_or_else(|_| words[0].into());
    if !Command::new(program).args(&words[1..]).arg(&file).status().is_ok_and(|status| status.success()) {
        return Err(Error::new(ErrorCode::Cancelled, format!("{editor} failed, so nothing was saved"))
            .with_hint("Set EDITOR, or put the instructions after the name."));
    }
    Ok(file)
}
