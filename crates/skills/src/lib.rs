//! Skills: `document` reads a SKILL.md, `unpack` a package of them, `library` finds them and `write` changes them.
//! `traces` makes skills from recorded steps. Nothing here runs a skill.

mod agent;
mod arguments;
mod document;
mod folders;
mod front_matter;
mod git;
mod library;
mod methods;
mod package;
mod paths;
pub mod pattern;
mod rules;
mod schema;
#[cfg(test)]
mod tests;
pub mod traces;
mod unpack;
mod whitelist;
mod write;

use tabhand_protocol::skills::{SkillDetail, SkillInfo};
use tabhand_protocol::{Error, ErrorCode};

pub use self::agent::{AgentRights, run_tool};
pub use self::arguments::Arguments;
pub use self::library::Library;
pub use self::package::Package;
pub use self::rules::Writer;

pub struct Skill {
    pub info: SkillInfo,
    pub package: Package,
}

impl Skill {
    pub fn detail(self) -> SkillDetail {
        let Package { document, files } = self.package;
        SkillDetail { skill: self.info, draft: document.draft, files: files.into_keys().collect() }
    }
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
