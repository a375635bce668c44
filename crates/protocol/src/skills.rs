//! The skill library, as its owner uses it. What an agent may do with it is in `tools::skill`.
//!
//! A skill is named by its name or its id. A message that starts with `/NAME` runs it.

use std::fmt;
use std::path::PathBuf;

use serde_json::Value;

use crate::chat::KeptFile;

/// The file that makes a skill replayable.
pub const STEPS_FILE: &str = "steps.json";
/// A replay runs it, if the skill has no steps.
pub const SCRIPT_FILE: &str = "script.js";

methods! {
    pub enum SkillsCall {
        "skill.list": PassiveRead, ListSkills => SkillList;
        "skill.get": PassiveRead, GetSkill => SkillDetail;
        "skill.prepare": PassiveRead, PrepareSkill => PreparedSkill;
        "skill.export": PassiveRead, ExportSkill => SkillFile;

        "skill.save": Control, SaveSkill => SkillInfo;
        "skill.switch": Control, SwitchSkill => SkillInfo;
        "skill.delete": Control, DeleteSkill => SkillInfo;
        "skill.import": Control, ImportSkills => SkillList;
        "skill.visit": Control, VisitPage => AutomaticRun;
    }
}

params! {
    /// List the built-in skills, the library's, and those in the user's and the agent CLIs' own folders.
    pub struct ListSkills {
        /// Only the enabled ones that are meant for this page.
        pub url: Option<String>,
    }

    /// Read a skill.
    pub struct GetSkill {
        pub skill: String,
    }

    /// Find the skill that a message would run, and the arguments that it still needs.
    pub struct PrepareSkill {
        pub text: String,
    }

    /// Pack a skill as a `.skill` archive.
    pub struct ExportSkill {
        pub skill: String,
    }

    /// Create a skill, or replace what the editor shows of one. Its other files stay.
    pub struct SaveSkill {
        /// Absent creates one.
        pub skill: Option<String>,
        /// Refuse if the skill has changed since this revision was read.
        pub revision: Option<String>,
        pub draft: SkillDraft,
    }

    /// Enable or disable a skill, or its automatic runs.
    pub struct SwitchSkill {
        pub skill: String,
        pub enabled: Option<bool>,
        pub auto_run: Option<bool>,
    }

    /// Remove a skill from the library. Messages that were sent with it keep their copies.
    pub struct DeleteSkill {
        pub skill: String,
    }

    /// Copy every skill of a package into the library, or none.
    pub struct ImportSkills {
        pub source: SkillPackage,
        /// Only the skill in the folder of this name.
        pub only: Option<String>,
        /// Replace skills of the same names.
        #[serde(default)]
        pub replace: bool,
    }

    /// Say that the user is looking at a tab. It starts a skill whose automatic runs they switched on, if one is due.
    pub struct VisitPage {
        pub tab: i32,
    }

    /// What a skill's SKILL.md says.
    pub struct SkillDraft {
        pub name: String,
        #[serde(default)]
        pub description: String,
        /// The instructions. `{{NAME}}` stands for an argument.
        pub template: String,
        /// A JSON Schema of an object. If absent when saved, each `{{NAME}}` becomes a required text.
        pub parameters: Option<Value>,
        /// The whitelist. Absent leaves the conversation's tools as they are.
        pub tools: Option<Vec<String>>,
        /// The only sites that it may visit. Empty leaves the conversation's as they are.
        #[serde(default)]
        pub sites: Vec<String>,
        /// The pages that it is suggested on, such as `shop.example/orders/*`.
        #[serde(default)]
        pub url_patterns: Vec<String>,
    }
}

wire! {
    #[serde(rename_all = "snake_case")]
    pub enum SkillPackage {
        /// A folder, a SKILL.md, or a ZIP or `.skill` archive.
        Path(PathBuf),
        /// An HTTPS Git repository.
        Git(String),
        /// The same as a path, from a client that has none: one file, or all of a folder's.
        Files(Vec<SkillFile>),
    }

    pub struct SkillFile {
        pub path: String,
        pub base64: String,
    }

    pub struct SkillList {
        pub skills: Vec<SkillInfo>,
        /// Folders that hold a skill which cannot be used.
        pub problems: Vec<SkillProblem>,
    }

    pub struct SkillProblem {
        pub folder: String,
        pub cause: String,
    }

    pub struct SkillInfo {
        /// From the daemon. It outlasts edits and renames.
        pub id: String,
        pub name: String,
        pub description: String,
        pub author: SkillAuthor,
        pub source: SkillSource,
        /// Where it was imported from, or the folder that holds an external one.
        pub location: Option<String>,
        pub read_only: bool,
        pub enabled: bool,
        pub auto_run: bool,
        /// It holds `steps.json` or `script.js`, so it can be replayed.
        pub has_steps: bool,
        /// It holds code, which a replay runs.
        #[serde(default)]
        pub has_script: bool,
        pub parameters: Vec<SkillParameter>,
        /// The whitelist, without the names that mean nothing here.
        pub tools: Option<Vec<String>>,
        pub sites: Vec<String>,
        pub url_patterns: Vec<String>,
        /// What its file says that Tabhand cannot follow.
        pub warnings: Vec<String>,
        /// Changes whenever its SKILL.md does.
        pub revision: String,
    }

    /// Who last wrote it, as the daemon saw it. Nothing in a skill's files changes this.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum SkillAuthor {
        Builtin,
        User,
        Agent,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum SkillSource {
        Builtin,
        /// Made in the editor, by an agent or from a recording.
        Written,
        Imported,
        /// In the user's or an agent CLI's own folder.
        External,
    }

    /// One property of a skill's schema, for a form or a prompt.
    pub struct SkillParameter {
        pub name: String,
        pub description: String,
        pub kind: ParameterKind,
        /// It has no default, and a run needs it.
        pub required: bool,
        /// The only values that it takes, if the schema lists them.
        pub choices: Vec<String>,
        pub default: Option<String>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum ParameterKind {
        Text,
        Number,
        Boolean,
        /// Written as `a,b` or as JSON.
        List,
        /// Written as JSON.
        Object,
    }

    pub struct SkillDetail {
        pub skill: SkillInfo,
        pub draft: SkillDraft,
        /// The paths of its other files.
        pub files: Vec<String>,
    }

    #[derive(Default)]
    pub struct PreparedSkill {
        /// Absent when the message names no skill.
        pub skill: Option<SkillInfo>,
        pub missing: Vec<SkillParameter>,
    }

    #[derive(Default)]
    pub struct AutomaticRun {
        /// Both are absent when nothing was started.
        pub skill: Option<String>,
        pub conversation: Option<String>,
    }

    /// A message's own copy of its skill, from the moment of sending. The arguments are in the message's text.
    pub struct SentSkill {
        pub id: String,
        pub name: String,
        pub author: SkillAuthor,
        /// All its files, as a `.skill` archive.
        pub package: KeptFile,
    }
}

impl Default for SkillPackage {
    fn default() -> Self {
        Self::Files(Vec::new())
    }
}

/// The name after a message's leading slash, and the rest. `/etc/hosts` names no skill.
pub fn named_in(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('/')?;
    let (name, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (!name.is_empty() && name.chars().all(is_name_char)).then(|| (name, rest.trim()))
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

/// One argument as a message writes it, whatever its value holds.
pub fn argument(name: &str, value: &str) -> String {
    if !value.is_empty() && !value.contains(|c: char| c.is_whitespace() || "\"'“‘[{".contains(c)) {
        return format!("{name}={value}");
    }
    format!("{name}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
}

impl SkillInfo {
    /// Such as `/order item=… [count=…]`.
    pub fn usage(&self) -> String {
        self.parameters.iter().fold(format!("/{}", self.name), |usage, SkillParameter { name, required, .. }| {
            if *required { format!("{usage} {name}=…") } else { format!("{usage} [{name}=…]") }
        })
    }
}

impl fmt::Display for SkillAuthor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Builtin => "builtin",
            Self::User => "user",
            Self::Agent => "agent",
        })
    }
}

impl fmt::Display for SkillList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |skill: &SkillInfo| {
            let off = if skill.enabled { "" } else { ", disabled" };
            format!("{} [{}{off}] {}", skill.name, skill.author, skill.description)
        };
        f.write_str(&self.skills.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Display for SkillDetail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { skill, draft, files } = self;
        let tools = match skill.tools.as_deref() {
            None => "those of the conversation".to_owned(),
            Some([]) => "none".to_owned(),
            Some(tools) => tools.join(", "),
        };
        let state = match (skill.enabled, skill.auto_run) {
            (false, _) => "disabled",
            (true, true) => "runs automatically on its pages",
            (true, false) => "",
        };
        let facts = [
            ("description", skill.description.clone()),
            ("author", format!("{}{}", skill.author, if skill.read_only { " (read-only)" } else { "" })),
            ("from", skill.location.clone().unwrap_or_default()),
            ("state", state.to_owned()),
            ("tools", tools),
            ("sites", skill.sites.join(", ")),
            ("pages", skill.url_patterns.join(", ")),
            ("parameters", draft.parameters.as_ref().map(Value::to_string).unwrap_or_default()),
            ("files", files.join(", ")),
        ];
        writeln!(f, "{}", skill.usage())?;
        facts.iter().filter(|(_, fact)| !fact.is_empty()).try_for_each(|(name, fact)| writeln!(f, "{name}: {fact}"))?;
        skill.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        write!(f, "\n{}", draft.template)
    }
}
