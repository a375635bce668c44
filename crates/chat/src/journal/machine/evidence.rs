//! What a request's steps prove. Only receipts and checks enter, never the agent's words.

use tabhand_protocol::chat::{
    ChatState, CheckState, Citation, Evidence, JudgedRequirement, MAX_LISTED_PAGES, StepCall, StepOutcome, StepResult,
};
use tabhand_protocol::tools::page::{Back, Forward, Open, Receipt, Reload};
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
    evidence.unrecorded += u32::from(result.outcome == StepOutcome::Unknown);
    if call.effect == Effect::BrowserMutation {
        outdate(evidence, result.receipt.as_ref());
    }
    if let Some(mut check) = result.check.clone() {
        if check.state == CheckState::Failed {
            let same = evidence.checks.iter_mut().filter(|earlier| earlier.summary == check.summary);
            same.for_each(|earlier| spoil(&mut earlier.state));
        } else if overlapped {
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
        outdate(&mut evidence, None);
        judge(&mut evidence);
    }
    evidence
}

pub fn conclude(evidence: &mut Evidence, Conclude { requirements, blocked }: Conclude) {
    let cite = |id: String| {
        let id = id.trim().to_lowercase();
        Citation { id: if id.starts_with('c') { id } else { format!("c{id}") }, state: CheckState::Missing }
    };
    let stated = requirements.into_iter().map(|requirement| JudgedRequirement {
        text: requirement.text,
        checks: requirement.checks.into_iter().map(cite).collect(),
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

/// A check outlives a mutation only if a receipt puts that on another document in another tab:
/// a navigation's receipt names the new document, though it did away with the old one.
fn outdate(evidence: &mut Evidence, receipt: Option<&Receipt>) {
    let differ = |left: &str, right: &str| !left.is_empty() && !right.is_empty() && left != right;
    for check in &mut evidence.checks {
        if !receipt.is_some_and(|it| differ(&it.tab, &check.tab) && differ(&it.document, &check.document)) {
            spoil(&mut check.state);
        }
    }
}

fn spoil(state: &mut CheckState) {
    if *state == CheckState::Passed {
        *state = CheckState::Outdated;
    }
}

fn act_on(evidence: &mut Evidence, url: &str) {
    evidence.pointed_at.retain(|page| page != url);
    evidence.more_pages |= !list(&mut evidence.acted_on, url);
}

fn point_at(evidence: &mut Evidence, url: &str) {
    if !evidence.acted_on.iter().any(|page| page == url) {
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
            tab: u8,
            passes: bool,
        },
        /// With no tab it has no receipt.
        Mutation {
            tab: Option<u8>,
        },
        Read,
        Cite(usize),
    }

    /// Each step is on a document of its own, as if the page reloaded by itself in between.
    fn result(position: usize, step: Step) -> StepResult {
        let (method, effect, params) = match step {
            Step::Mutation { .. } => ("page.click", Effect::BrowserMutation, Value::Null),
            Step::Cite(id) => (
                Conclude::NAME,
                Effect::PassiveRead,
                json!({"requirements": [{"text": "it", "checks": [format!("c{id}")]}]}),
            ),
            _ => ("page.get", Effect::PassiveRead, Value::Null),
        };
        let call = json!({"method": method, "effect": effect, "summary": "", "params": params});
        let mut result = json!({"outcome": "done", "summary": "", "call": call, "output": "", "files": []});
        let name = format!("c{position}");
        match step {
            Step::Check { tab, passes } => {
                let state = if passes { CheckState::Passed } else { CheckState::Failed };
                result["check"] = json!({"id": name, "step": 0, "summary": name, "state": state, "tab": tab.to_string(), "document": name});
            }
            Step::Mutation { tab: Some(tab) } => {
                result["receipt"] = json!(Receipt { tab: tab.to_string(), document: name, ..Receipt::default() });
            }
            _ => {}
        }
        serde_json::from_value(result).unwrap()
    }

    fn any_step() -> impl Strategy<Value = Step> {
        prop_oneof![
            3 => (0..2u8, prop::bool::weighted(0.8)).prop_map(|(tab, passes)| Step::Check { tab, passes }),
            1 => prop::option::of(0..2u8).prop_map(|tab| Step::Mutation { tab }),
            1 => Just(Step::Read),
            2 => (0..5usize).prop_map(Step::Cite),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn checks_pass_exactly_when_the_cited_one_passed_and_nothing_touched_its_tab_since(
            steps in prop::collection::vec(any_step(), 0..10),
        ) {
            let mut evidence = Evidence::default();
            steps.iter().enumerate().for_each(|(at, step)| end_step(&mut evidence, &result(at, *step), false));
            let cited = steps.iter().rev().find_map(|step| if let Step::Cite(id) = step { Some(*id) } else { None });
            let stands = match cited.and_then(|at| steps.get(at..)) {
                Some([Step::Check { tab, passes: true }, later @ ..]) => {
                    [None, Some(*tab)].into_iter().all(|tab| !later.contains(&Step::Mutation { tab }))
                }
                _ => false,
            };
            prop_assert_eq!(evidence.verdict(), if stands { Verdict::ChecksPassed } else { Verdict::NotChecked });
            prop_assert_eq!(close(evidence, 1, ChatState::Stopped).verdict(), Verdict::NotChecked);
        }
    }
}
