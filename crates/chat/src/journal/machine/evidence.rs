//! What a request's steps prove. Only receipts and checks enter, never the agent's words.

use tabhand_protocol::chat::{
    ChatState, CheckState, Citation, Evidence, Impact, JudgedRequirement, MAX_LISTED_PAGES, StepCall, StepOutcome,
    StepResult,
};
use tabhand_protocol::tools::data::is_job;
use tabhand_protocol::tools::page::{Back, Forward, Open, Reload};
use tabhand_protocol::tools::tab::NewTab;
use tabhand_protocol::tools::task::Conclude;
use tabhand_protocol::{Effect, Method};

/// Their receipts name the page that they left, and what they acted on is the page that they loaded.
const NAVIGATIONS: [&str; 5] = [Open::NAME, Back::NAME, Forward::NAME, Reload::NAME, NewTab::NAME];

pub fn begin_step(evidence: &mut Evidence, call: &StepCall) {
    call.page.iter().for_each(|page| point_at(evidence, page));
}

/// `overlapped` says that another step began while this one ran.
pub fn end_step(evidence: &mut Evidence, result: &StepResult, overlapped: bool) {
    let call = &result.call;
    let acted = if call.effect > Effect::PassiveRead { result.receipt.as_ref() } else { None };
    match acted {
        Some(_) if NAVIGATIONS.contains(&call.method.as_str()) => {
            result.url.iter().for_each(|url| act_on(evidence, url))
        }
        Some(receipt) => act_on(evidence, &receipt.url),
        None => result.url.iter().for_each(|url| point_at(evidence, url)),
    }
    // A job's outcome is unknown only because one of its own steps' is.
    evidence.unrecorded += u32::from(result.outcome == StepOutcome::Unknown && !is_job(&call.method));
    if let Some(impact) = result.impact {
        let page = result.receipt.as_ref().map(|receipt| &receipt.url).or(call.page.as_ref());
        follow(evidence, impact, page);
    }
    if let Some(mut check) = result.check.clone() {
        if check.state == CheckState::Failed {
            let same = evidence.checks.iter_mut().filter(|earlier| earlier.summary == check.summary);
            same.for_each(|earlier| spoil(&mut earlier.state));
        } else if overlapped && !is_job(&call.method) {
            spoil(&mut check.state);
        }
        evidence.checks.push(check);
    }
    if call.method == Conclude::NAME
        && result.outcome == StepOutcome::Done
        && let Ok(conclusion) = serde_json::from_value(call.params.clone())
    {
        conclude(evidence, conclusion);
    }
    judge(evidence);
}

/// `open_steps` began and never ended, so they may have done anything. So may an agent that was lost track of.
pub fn close(mut evidence: Evidence, open_steps: usize, state: ChatState) -> Evidence {
    evidence.unrecorded += open_steps as u32;
    if open_steps > 0 || state == ChatState::Unknown {
        evidence.checks.iter_mut().for_each(|check| spoil(&mut check.state));
        judge(&mut evidence);
    }
    evidence
}

pub fn conclude(evidence: &mut Evidence, Conclude { requirements, blocked, .. }: Conclude) {
    let cite = |id: String| {
        let id = id.trim().to_lowercase();
        Citation { id: if id.starts_with('c') { id } else { format!("c{id}") }, state: CheckState::Missing }
    };
    let stated = requirements.into_iter().map(|requirement| JudgedRequirement {
        text: requirement.text,
        checks: requirement.checks.into_iter().map(cite).collect(),
        already: requirement.already,
    });
    evidence.requirements = stated.collect();
    evidence.blocked = blocked;
    judge(evidence);
}

fn judge(evidence: &mut Evidence) {
    for cited in evidence.requirements.iter_mut().flat_map(|requirement| &mut requirement.checks) {
        let made = evidence.checks.iter().find(|check| check.id == cited.id);
        cited.state = made.map_or(CheckState::Missing, |check| check.state);
    }
}

/// What a step on `page` means for the checks before it.
fn follow(evidence: &mut Evidence, impact: Impact, page: Option<&String>) {
    let is_first_action = impact.is_an_action() && !evidence.acted;
    evidence.acted |= impact.is_an_action();
    // A check of a download is about its file, which no page can change.
    for check in evidence.checks.iter_mut().filter(|check| check.digest.is_none()) {
        let is_on_that_page = !check.left || check.url.as_ref() == page;
        match impact {
            Impact::Left => check.left = true,
            Impact::Changed | Impact::Reloaded if is_on_that_page => spoil(&mut check.state),
            _ if is_first_action && check.state == CheckState::Passed => check.state = CheckState::HeldBefore,
            _ => {}
        }
    }
}

fn spoil(state: &mut CheckState) {
    if matches!(state, CheckState::Passed | CheckState::HeldBefore) {
        *state = CheckState::Outdated;
    }
}

fn act_on(evidence: &mut Evidence, url: &str) {
    evidence.pointed_at.retain(|page| page != url);
    evidence.more_pages |= !list(&mut evidence.acted_on, url);
}

fn point_at(evidence: &mut Evidence, url: &str) {
    // With that list full, a page that is missing from it may have been acted on all the same.
    if evidence.acted_on.len() >= MAX_LISTED_PAGES {
        evidence.more_pages |= !evidence.acted_on.iter().any(|page| page == url);
    } else if !evidence.acted_on.iter().any(|page| page == url) {
        evidence.more_pages |= !list(&mut evidence.pointed_at, url);
    }
}

/// False when there is no room.
fn list(pages: &mut Vec<String>, url: &str) -> bool {
    // A `data:` address can be megabytes long, and the lists are stored again with every step.
    const LONGEST: usize = 2000;
    let url = &url[..url.floor_char_boundary(LONGEST)];
    if matches!(url, "" | "about:blank") || pages.iter().any(|page| page == url) {
        return true;
    }
    let fits = pages.len() < MAX_LISTED_PAGES;
    if fits {
        pages.push(url.to_owned());
    }
    fits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};
    use tabhand_protocol::chat::Verdict;

    use super::*;

    #[derive(Debug, Clone, Copy, PartialEq)]
    enum Step {
        Check {
            passes: bool,
        },
        Act,
        /// An action that failed before it sent anything.
        Miss,
        GoTo(u8),
        Cite(usize),
    }

    fn result(position: usize, step: Step, page: u8) -> StepResult {
        let cited = |id| json!({"requirements": [{"text": "it", "checks": [format!("c{id}")]}]});
        let (method, params) = if let Step::Cite(id) = step { (Conclude::NAME, cited(id)) } else { ("", Value::Null) };
        let url = page.to_string();
        let call = json!({"method": method, "effect": "passive_read", "summary": "", "params": params, "page": url});
        let mut result = json!({"outcome": "done", "summary": "", "call": call, "output": "", "files": []});
        let name = format!("c{position}");
        match step {
            Step::Check { passes } => {
                let state = if passes { CheckState::Passed } else { CheckState::Failed };
                result["check"] = json!({"id": name, "step": 0, "summary": name, "state": state, "url": url, "tab": "", "document": ""});
            }
            Step::Act => result["impact"] = json!(Impact::Changed),
            Step::Miss => result["impact"] = json!(Impact::Tried),
            Step::GoTo(_) => result["impact"] = json!(Impact::Left),
            Step::Cite(_) => {}
        }
        serde_json::from_value(result).unwrap()
    }

    fn any_step() -> impl Strategy<Value = Step> {
        prop_oneof![
            3 => prop::bool::weighted(0.8).prop_map(|passes| Step::Check { passes }),
            2 => Just(Step::Act),
            1 => Just(Step::Miss),
            2 => (0..3u8).prop_map(Step::GoTo),
            2 => (0..5usize).prop_map(Step::Cite),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn a_check_counts_unless_it_came_before_all_actions_or_its_page_was_acted_on_since(
            steps in prop::collection::vec(any_step(), 0..10),
        ) {
            let mut evidence = Evidence::default();
            let mut pages = vec![0];
            for (at, step) in steps.iter().enumerate() {
                end_step(&mut evidence, &result(at, *step, pages[at]), false);
                pages.push(if let Step::GoTo(page) = step { *page } else { pages[at] });
            }
            let first_action = steps.iter().position(|step| matches!(step, Step::Act | Step::Miss));
            let cited = steps.iter().rev().find_map(|step| if let Step::Cite(id) = step { Some(*id) } else { None });
            let stands = cited.is_some_and(|at| {
                steps.get(at) == Some(&Step::Check { passes: true })
                    && first_action.is_none_or(|first| first < at)
                    && (at..steps.len()).all(|later| steps[later] != Step::Act || pages[later] != pages[at])
            });
            prop_assert_eq!(evidence.verdict(), if stands { Verdict::ChecksPassed } else { Verdict::NotChecked });
            prop_assert_eq!(close(evidence, 1, ChatState::Stopped).verdict(), Verdict::NotChecked);
        }
    }
}
