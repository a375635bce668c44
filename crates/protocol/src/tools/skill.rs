//! What a conversation's agent may do with skills. The library's tools are granted apart, and are offered to nobody else.

use std::fmt;

use crate::Method;
use crate::skills::{SkillDetail, SkillList};

methods! {
    pub enum SkillCall {
        "library.list": PassiveRead, ListLibrary => SkillList;
        "library.read": PassiveRead, ReadSkill => SkillDetail;
        "library.create": Control, CreateSkill => SkillChange;
        "library.update": Control, UpdateSkill => SkillChange;
        "library.delete": Control, RemoveSkill => SkillChange;

        "skill.file": PassiveRead, ReadSkillFile => SkillText;
    }
}

params! {
    /// List the saved skills, which the user runs as /name.
    pub struct ListLibrary {}

    /// Read one.
    pub struct ReadSkill {
        pub name: String,
    }

    /// Save a new one.
    pub struct CreateSkill {
        /// Lowercase, such as order-lamp.
        pub name: String,
        pub description: String,
        /// The instructions. {{x}} stands for the argument x.
        pub template: String,
        /// Every tool that it needs, from among your own.
        pub tools: Vec<String>,
        /// A JSON Schema, as JSON text.
        pub parameters: Option<String>,
        pub sites: Option<Vec<String>>,
        /// Pages to suggest it on, such as shop.example/orders/*.
        pub url_patterns: Option<Vec<String>>,
    }

    /// Change the given parts of one.
    pub struct UpdateSkill {
        pub name: String,
        pub description: Option<String>,
        pub template: Option<String>,
        pub tools: Option<Vec<String>>,
        pub parameters: Option<String>,
        pub sites: Option<Vec<String>>,
        pub url_patterns: Option<Vec<String>>,
    }

    /// Delete one.
    pub struct RemoveSkill {
        pub name: String,
    }

    /// Read a file of the skill that you are running.
    pub struct ReadSkillFile {
        /// Such as references/forms.md.
        pub name: String,
        pub page: Option<u32>,
    }
}

wire! {
    pub struct SkillChange {
        pub id: String,
        /// In plain words, such as `created the skill /order-lamp`.
        pub summary: String,
    }

    pub struct SkillText {
        pub text: String,
        pub page: u32,
        pub pages: u32,
    }
}

impl SkillCall {
    pub fn has(method: &str) -> bool {
        Self::TABLE.iter().any(|info| info.name == method)
    }

    /// Whether `method` reads or changes the library.
    pub fn is_library(method: &str) -> bool {
        Self::has(method) && method != ReadSkillFile::NAME
    }

    /// Whether `method` changes the library.
    pub fn writes(method: &str) -> bool {
        Self::TABLE.iter().any(|info| info.name == method && info.effect == crate::Effect::Control)
    }
}

impl fmt::Display for SkillChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

impl fmt::Display for SkillText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        if self.pages > 1 { write!(f, "\n\n(page {} of {})", self.page, self.pages) } else { Ok(()) }
    }
}
