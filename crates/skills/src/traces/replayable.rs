//! A skill that is about to be replayed, once or for many rows. It refuses whatever is known to stop a replay.

use std::path::PathBuf;

use serde_json::Value;
use tabhand_browser::safe_name;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{ReplayPlan, Trace, TraceStep};
use tabhand_protocol::rights::{SecretInfo, secrets_named};
use tabhand_protocol::skills::{ParameterKind, SkillAuthor, SkillInfo, SkillSource, argument};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use super::arguments::{self, Arguments};
use super::{bound_steps, script_file, steps_of};
use crate::{Library, Package};

pub struct Replayable {
    pub info: SkillInfo,
    pub trace: Trace,
    package: Package,
    /// The names of the user's secrets.
    secrets: Vec<String>,
}

pub struct Planned {
    pub plan: ReplayPlan,
    /// The skill's name and the arguments that were given, as a message.
    pub text: String,
    /// The files that its arguments name. The script knows each by its name.
    pub files: Vec<PathBuf>,
}

impl Replayable {
    pub fn find(library: &Library, stored: &[SecretInfo], caller: &Caller, name: &str) -> Result<Self> {
        let skill = library.find_enabled(caller, name)?;
        let trace = steps_of(&skill.package)?;
        let secrets = stored.iter().map(|secret| secret.name.clone()).collect();
        Ok(Self { info: skill.info, trace, package: skill.package, secrets })
    }

    /// A script that declares no parameter takes whatever it is given.
    pub fn takes_any_argument(&self) -> bool {
        self.trace.script().is_some() && self.trace.parameters.is_empty()
    }

    /// The parameter that `key` names, by its name or its label, in any case.
    pub fn parameter_named(&self, key: &str) -> Option<&str> {
        arguments::named(&self.trace, key).map(|parameter| parameter.name.as_str())
    }

    /// The parameters that `given` leaves with no value, or with only the one that was recorded.
    pub fn missing(&self, given: impl Fn(&str) -> bool, keep_rest: bool) -> Vec<&str> {
        let missing = self
            .trace
            .parameters
            .iter()
            .filter(|it| !given(&it.name) && arguments::is_needed(&self.info, &self.trace, it, keep_rest));
        missing.map(|parameter| parameter.name.as_str()).collect()
    }

    pub fn plan(&self, given: &Arguments, keep_rest: bool, takeover: bool) -> Result<Planned> {
        let given = if self.takes_any_argument() {
            given.clone()
        } else {
            arguments::by_parameter(&self.info, &self.trace, given)?
        };
        // With no argument at all, it is the recording that is asked for.
        let missing = self.missing(|name| given.contains_key(name), keep_rest || given.is_empty());
        if !missing.is_empty() {
            return Err(self.lacking(&missing, self.missing(|name| given.contains_key(name), true).is_empty()));
        }
        let text = given
            .iter()
            .fold(format!("/{}", self.info.name), |text, (name, value)| format!("{text} {}", argument(name, value)));
        let arguments = arguments::complete(&self.info, &self.trace, given.clone());
        let mut plan =
            ReplayPlan { skill: self.info.name.clone(), trace: self.trace.clone(), arguments, takeover, stopped: None };
        let files = self.give_script_its_arguments(&mut plan, &given);
        arguments::check_bound(&plan)?;
        self.check_secrets(&plan)?;
        Ok(Planned { plan, text, files })
    }

    fn lacking(&self, missing: &[&str], were_all_recorded: bool) -> Error {
        let example = missing.iter().map(|name| format!("--arg {name}=VALUE")).collect::<Vec<_>>().join(" ");
        let error = Error::new(ErrorCode::MissingArguments, format!("{} needs {}", self.info.name, missing.join(", ")));
        if !were_all_recorded {
            return error.with_hint("Give it a value.").and_remedy(Remedy::flag(example));
        }
        Error { message: format!("{error}, or it would use the recorded values beside the new ones"), ..error }
            .with_hint("Give each a value, or say that the recorded ones are meant.")
            .and_remedy(Remedy::flag(format!("{example}, or --keep-rest")))
    }

    fn give_script_its_arguments(&self, plan: &mut ReplayPlan, given: &Arguments) -> Vec<PathBuf> {
        let Some(TraceStep::Script(script)) = plan.trace.steps.first_mut() else { return Vec::new() };
        // Someone else's skill must not pick a file of the user's by its default.
        let is_the_users = (self.info.author, self.info.source) == (SkillAuthor::User, SkillSource::Written);
        let mut files = Vec::new();
        for (name, text) in &plan.arguments {
            let is_text = self.info.parameters.iter().all(|it| it.name != *name || it.kind == ParameterKind::Text);
            let is_file = script_file::takes_a_file(&self.package, name) && !text.contains("://");
            let value = if is_file && (is_the_users || given.contains_key(name)) {
                let path = PathBuf::from(text);
                let known_as = safe_name(&path.file_name().unwrap_or_default().to_string_lossy());
                files.push(path);
                known_as.into()
            } else if is_text {
                text.clone().into()
            } else {
                serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.clone()))
            };
            script.args.insert(name.clone(), value);
        }
        files
    }

    fn check_secrets(&self, plan: &ReplayPlan) -> Result<()> {
        let mut steps = bound_steps(plan);
        let code = plan.trace.script().map(|script| &script.code);
        let texts = steps.iter_mut().flat_map(|step| step.values_mut()).map(|text| &*text).chain(code);
        let mut needed = texts.flat_map(|text| secrets_named(text));
        let Some(name) = needed.find(|name| self.secrets.iter().all(|known| known != name)) else { return Ok(()) };
        let message = format!("{} needs the secret {name:?}, which is not stored, so nothing was done", plan.skill);
        Err(Error::new(ErrorCode::NotFound, message).with_remedy(Remedy::StoreSecret))
    }
}
