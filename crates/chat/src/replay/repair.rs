//! What an agent did after taking over, as a change to the skill. Only the user saves it.

use tabhand_protocol::chat::{ChatEvent, JournalEntry, StepOutcome};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{Repair, ReplayReport, Trace};
use tabhand_protocol::{Caller, Effect, Error, ErrorCode, Result};
use tabhand_skills::Library;
use tabhand_skills::traces::{reshape, steps_of, write_steps};

use super::confirmed::confirmed;
use super::final_checks;
use crate::journal::Journal;
use crate::journal::feed::entries_after;

/// The entries of the last request that was a replay.
fn last_replay(journal: &Journal) -> Result<Vec<JournalEntry>> {
    let mut entries = entries_after(&journal.store, &journal.id, 0)?;
    let starts_one = |entry: &&JournalEntry| matches!(&entry.event, ChatEvent::RequestStarted { message, .. } if message.replay.is_some());
    let number = entries.iter().rfind(starts_one).and_then(|entry| entry.request);
    entries.retain(|entry| number.is_some() && entry.request == number);
    Ok(entries)
}

pub fn agent_acted(journal: &Journal, report: &ReplayReport) -> Result<bool> {
    Ok(last_replay(journal)?.iter().any(|entry| {
        matches!(&entry.event, ChatEvent::StepEnded { step, result }
            if Some(*step) >= report.agent_from && result.call.effect == Effect::BrowserMutation && result.receipt.is_some() && result.outcome != StepOutcome::Failed)
    }))
}

pub fn repair(journal: &Journal, library: &Library, caller: &Caller, accept: bool) -> Result<Repair> {
    let entries = last_replay(journal)?;
    let mut plan = None;
    let mut report = None;
    for entry in &entries {
        match &entry.event {
            ChatEvent::RequestStarted { message, .. } => plan.clone_from(&message.replay),
            ChatEvent::RequestEnded { ending } => report.clone_from(&ending.replay),
            _ => {}
        }
    }
    let report = report.filter(|report| report.repairable).and_then(|it| it.stopped_at.zip(it.agent_from));
    let Some((plan, (stopped_at, agent_from))) = plan.zip(report) else {
        let error = Error::new(
            ErrorCode::NotFound,
            "no agent finished a replay in that conversation, so it proposes no repair",
        );
        return Err(error
            .with_hint("Replay the skill, and let an agent take over.")
            .and_remedy(Remedy::flag("--takeover")));
    };

    let old = &plan.trace.steps;
    let performed = confirmed(entries, agent_from)?;
    let mut new = reshape(performed.steps, &plan);
    // The skill keeps its own final checks, if it has any.
    if final_checks(old) < old.len() {
        new.truncate(final_checks(&new));
        new.extend_from_slice(&old[final_checks(old)..]);
    }
    let (done, rest) = old.split_at((stopped_at as usize - 1).min(old.len()));
    let trace = Trace { steps: [done, &new].concat(), ..plan.trace.clone() };
    trace.check()?;
    let unchanged = rest.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let removed = rest[..rest.len() - unchanged].to_vec();
    let added = new[..new.len() - unchanged].to_vec();

    let now = library.find(caller, &plan.skill).and_then(|skill| steps_of(&skill.package));
    let has_it = now.is_ok_and(|now| now == trace);
    if accept && !has_it {
        write_steps(library, caller, &plan.skill, &plan.trace, &trace)?;
    }
    Ok(Repair {
        skill: plan.skill,
        from: stopped_at,
        removed,
        added,
        trace,
        notes: performed.notes,
        accepted: accept || has_it,
    })
}
