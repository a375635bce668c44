//! The JSON that commands build themselves. A type listed here is held by the baseline, as the protocol's are.

use schemars::{Schema, SchemaGenerator as Generator};

use super::{chat, completions, config, daemon, doctor, install_skill, logs, setup, skill};
use crate::output;

type Define = fn(&mut Generator) -> Schema;

pub const TYPES: &[(&str, Define)] = &[
    ("any success", Generator::subschema_for::<output::Success<serde_json::Value>>),
    ("any failure", Generator::subschema_for::<output::Failure<serde_json::Value>>),
    ("agents remove", Generator::subschema_for::<tabhand_protocol::agents::RemoveAgent>),
    ("completions", Generator::subschema_for::<completions::CompletionScript>),
    ("config", Generator::subschema_for::<config::ConfigReport>),
    ("daemon run", Generator::subschema_for::<daemon::Running>),
    ("daemon stop", Generator::subschema_for::<daemon::Stopped>),
    ("doctor", Generator::subschema_for::<doctor::Checks>),
    ("install-skill", Generator::subschema_for::<install_skill::InstalledSkills>),
    ("install-skill --print", Generator::subschema_for::<install_skill::BundledSkill>),
    ("logs", Generator::subschema_for::<logs::LogTail>),
    ("skill export", Generator::subschema_for::<skill::ExportedSkill>),
    ("run", Generator::subschema_for::<chat::follow::Report>),
    ("setup", Generator::subschema_for::<setup::SetUp>),
    ("setup --remove", Generator::subschema_for::<setup::Removed>),
];
