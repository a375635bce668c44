//! Gathers the sites that the user's message makes free, on top of those that the conversation has.

use tabhand_browser::scope::Zone;
use tabhand_protocol::Result;
use tabhand_protocol::chat::{Message, MessageOrigin};
use tabhand_protocol::replay::TraceStep;
use tabhand_sessions::gate::FreeSites;
use tabhand_skills::Package;
use tabhand_skills::traces::{bound_steps, steps_of};

use crate::journal::Journal;
use crate::journal::memory::Memory;

/// `skill` is the one that the message runs. What is new is stored.
pub fn gather(journal: &Journal, message: &Message, skill: Option<&Package>) -> Result<FreeSites> {
    let earlier = recall(journal.store.memory(&journal.id)?);
    let mut free = earlier.clone();
    if let MessageOrigin::Schedule { free_sites: Some(sites), .. } = &message.origin {
        sites.iter().filter_map(|site| site.parse().ok()).for_each(|site| free.allow(&site));
    } else {
        name_message(&mut free, message);
        if let Some(skill) = skill {
            name_skill(&mut free, skill, message);
        }
    }
    if free != earlier || journal.view().request.is_some_and(|request| request.number == 1) {
        journal.commit([], &[Memory::Sites { free: free.clone() }])?;
    }
    Ok(free)
}

fn recall(memory: Vec<Memory>) -> FreeSites {
    let mut free = FreeSites::default();
    let mut is_stored = false;
    for piece in memory {
        match piece {
            Memory::Sites { free: stored } => (free, is_stored) = (stored, true),
            // Of a request with no such record, only the words are known. It may have read any page.
            Memory::Turn { message, .. } if !is_stored => {
                free.name_in(&message);
                free.note_read(Zone::Public);
            }
            _ => {}
        }
    }
    free
}

fn name_message(free: &mut FreeSites, message: &Message) {
    free.name_in(&message.text);
    message.page.iter().for_each(|page| free.allow_page(&page.url));
    for picked in &message.elements {
        free.allow_page(&picked.element.url);
        // The agent is told the element's text, which no session has read.
        free.note_read(Zone::of_page(&picked.element.url));
    }
}

/// Its instructions count as the user's own.
fn name_skill(free: &mut FreeSites, skill: &Package, message: &Message) {
    free.name_in(&skill.document.draft.template);
    // With the defaults of those that the message leaves out.
    let arguments = skill.document.arguments(&message.text).map(|it| it.values).unwrap_or_default();
    arguments.values().filter_map(|value| value.as_str()).for_each(|value| free.name_in(value));
    let Some(trace) = message.replay.as_ref().map(|plan| plan.trace.clone()).or_else(|| steps_of(skill).ok()) else {
        return;
    };
    trace.other_sites.iter().filter_map(|site| site.parse().ok()).for_each(|site| free.allow(&site));
    let steps = message.replay.as_deref().map_or(trace.steps, bound_steps);
    for step in steps {
        match &step {
            // Only whole addresses: in code, `row.name` would read as a host.
            TraceStep::Script(script) => {
                let strings =
                    script.code.split(['\'', '"', '`']).chain(script.args.values().filter_map(|it| it.as_str()));
                strings
                    .filter(|text| text.starts_with("http://") || text.starts_with("https://"))
                    .for_each(|url| free.name_in(url));
            }
            TraceStep::Read(read) => read.address().into_iter().for_each(|url| free.name_in(url)),
            _ => {}
        }
        if let TraceStep::Open { url } | TraceStep::NewTab { url } | TraceStep::SwitchTab { url: Some(url), .. } = step
        {
            free.name_in(&url);
        }
    }
}
