//! From a recording or a conversation to a skill with steps. A replay runs them, elsewhere.

mod arguments;
pub mod checks;
mod names;
mod place;
mod recurrence;
mod replayable;
mod script_file;
mod shape;
mod steps_file;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabhand_browser::{MASK, RecordedStep, Secrets};
use tabhand_protocol::replay::ReviewNote;
use tabhand_store::Redactor;

pub use self::arguments::bound_steps;
pub use self::names::name_from;
pub use self::place::is_asked_for_by_place;
pub use self::replayable::{Planned, Replayable};
pub use self::script_file::with_literal_replaced;
pub use self::shape::{as_typed, reshape, shape};
pub use self::steps_file::{create, steps_of, write_steps};

/// Steps with their values as they were typed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RecordedSteps {
    pub steps: Vec<RecordedStep>,
    pub notes: Vec<ReviewNote>,
    /// Of the pages that the steps were on.
    #[serde(default)]
    pub sites: BTreeSet<String>,
    /// The names of the files that the user attached.
    #[serde(default)]
    pub attached: BTreeSet<String>,
}

/// Masks what its shape shows to be a card number or a key. The journal's own mask becomes the same one.
pub fn hide_credentials(text: &mut String) {
    *text = Redactor::default().text(text).replace(tabhand_store::MASK, MASK);
    Secrets::default().scrub(text);
}
