//! Changes to an agent CLI's own configuration, which happen only on request and can be undone.

use tabhand_agent::Environment;
use tabhand_agent::cli::config::{self, Applied, Change, Preview, Restored, Undo};
use tabhand_protocol::agents::{ConfigChange, ConfigureAgent};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Store;

use super::installed;

/// A stack for each agent, so that several changes are undone in reverse.
const UNDO: &str = "agent-undo";

pub fn change(store: &Store, env: &Environment, params: ConfigureAgent) -> Result<ConfigChange> {
    let ConfigureAgent { id, model, effort, apply } = params;
    let kind = installed::kind(store, &id)?;
    let change = Change { model, effort };
    let preview = config::preview(&kind, env, &change)?;
    if !apply || preview.diff.is_empty() {
        return Ok(describe(preview, false, Vec::new()));
    }
    let mut stack = stack(store, &id)?;
    let Applied { preview, undo } = config::apply(&kind, env, &change)?;
    stack.push(undo.clone());
    if let Err(cause) = store.set_document(UNDO, &id, &stack) {
        config::restore(&undo)?;
        return Err(cause.into());
    }
    installed::forget_status(store, &id)?;
    Ok(describe(preview, true, Vec::new()))
}

pub fn restore(store: &Store, id: &str) -> Result<ConfigChange> {
    let mut stack = stack(store, id)?;
    let Some(undo) = stack.pop() else {
        let error = Error::new(ErrorCode::NotFound, format!("Tabhand has made no change to the configuration of {id}"));
        return Err(error.with_hint("Only a change that Tabhand applied can be undone."));
    };
    let Restored { preview, kept } = config::restore(&undo)?;
    store.set_document(UNDO, id, &stack)?;
    installed::forget_status(store, id)?;
    let written = !preview.diff.is_empty();
    Ok(describe(preview, written, kept))
}

fn stack(store: &Store, id: &str) -> Result<Vec<Undo>> {
    Ok(store.document(UNDO, id)?.unwrap_or_default())
}

fn describe(Preview { path, diff }: Preview, written: bool, kept: Vec<String>) -> ConfigChange {
    ConfigChange { path, diff, written, kept }
}
