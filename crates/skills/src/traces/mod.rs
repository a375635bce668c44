//! From a recording or a conversation to a skill with steps. A replay runs them, elsewhere.

mod arguments;
pub mod checks;
mod names;
mod recurrence;
mod shape;
mod steps_file;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabhand_browser::{MASK, RecordedStep, Secrets};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{ReplayPlan, ReviewNote, StartReplay};
use tabhand_protocol::rights::SecretInfo;
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_store::Redactor;

pub use self::arguments::bound_steps;
pub use self::names::name_from;
pub use self::shape::{as_typed, reshape, shape};
pub use self::steps_file::{create, steps_of, write_steps};
use crate::Library;

/// Steps with their values as they were typed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RecordedSteps {
    pub steps: Vec<RecordedStep>,
    pub notes: Vec<ReviewNote>,
    /// Of the pages that the steps were on.
    #[serde(default)]
    pub sites: BTreeSet<String>,
}

/// Masks what its shape shows to be a card number or a key. The journal's own mask becomes the same one.
pub fn hide_credentials(text: &mut String) {
    *text = Redactor::default().text(text).replace(tabhand_store::MASK, MASK);
    Secrets::default().scrub(text);
}

/// Refuses whatever is known to stop a replay, before its first step. `stored` are the user's secrets.
pub fn plan(library: &Library, stored: &[SecretInfo], caller: &Caller, start: &StartReplay) -> Result<ReplayPlan> {
    let skill = library.find_enabled(caller, &start.skill)?;
    let trace = steps_of(&skill.package)?;
    let arguments = arguments::complete(&skill.info, &trace, &start.arguments)?;
    let plan = ReplayPlan { skill: skill.info.name, trace, arguments, takeover: start.takeover };
    arguments::check_bound(&plan)?;

    let mut steps = bound_steps(&plan);
    let texts = steps.iter_mut().flat_map(|step| step.values_mut());
    let mut needed = texts.flat_map(|text| tabhand_protocol::rights::secrets_named(text));
    if let Some(name) = needed.find(|name| stored.iter().all(|known| known.name != *name)) {
        let message = format!("{} needs the secret {name:?}, which is not stored, so nothing was done", plan.skill);

        return Err(Error::new(ErrorCode::NotFound, message).with_remedy(Remedy::StoreSecret));
    }
    Ok(plan)
}
