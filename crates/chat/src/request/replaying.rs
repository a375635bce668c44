//! Carries out a request whose steps come from a skill, and lets an agent take over where they stop.

use tabhand_agent::Outcome;
use tabhand_protocol::chat::HintKind;
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::replay::{Locator, ReplayPlan, ReplayReport, ReplayStop, TraceStep};
use tabhand_protocol::{Error, ErrorCode, Result, boundary};

use super::runner::RunningRequest;
use crate::journal::machine::Command;
use crate::replay::player::Player;
use crate::replay::{final_checks, repair};

/// With these the step's input never reached the page, and the page is what has changed.
const REPAIRABLE: [ErrorCode; 6] = [
    ErrorCode::TargetNotFound,
    ErrorCode::AmbiguousTarget,
    ErrorCode::NotActionable,
    ErrorCode::Covered,
    ErrorCode::NoSuchOption,
    ErrorCode::StaleRef,
];

/// How an agent joins a replay that has stopped.
pub struct Takeover {
    /// What it is asked, in place of the message.
    pub briefing: String,
    /// The gate refuses these, whatever the agent makes of its briefing.
    pub spent: Vec<Locator>,
}

pub(super) async fn run(request: &RunningRequest, plan: &ReplayPlan) -> (Outcome, ReplayReport) {
    let steps = tabhand_skills::traces::bound_steps(plan);
    let mut report = ReplayReport { skill: plan.skill.clone(), steps: steps.len() as u32, ..ReplayReport::default() };
    let outcome = match play(request, plan, &steps, &mut report).await {
        Ok(outcome) => outcome,
        Err(error) if request.cancel.is_cancelled() && !error.is_outcome_unknown() => Outcome::Stopped,
        Err(Error { code: ErrorCode::StoppedByUser, .. }) => Outcome::Stopped,
        Err(error) => Outcome::Failed(error),
    };
    (outcome, report)
}

async fn play(
    request: &RunningRequest,
    plan: &ReplayPlan,
    steps: &[TraceStep],
    report: &mut ReplayReport,
) -> Result<Outcome> {
    if let Some(ReplayStop { step, error }) = &plan.stopped {
        report.stopped_at = Some(*step);
        return take_over(request, plan, steps, *step as usize - 1, error.clone(), report).await;
    }
    let mut player = Player::new(&request.chats.gate, request.rights()?);
    let Err((at, cause)) = player.play(steps, 0).await else {
        player.conclude().await?;
        report.value = player.value;
        return Ok(Outcome::Completed { answer: player.answer });
    };
    report.stopped_at = Some(at as u32 + 1);
    // An agent could not know how far a loop had come.
    let can_be_repaired = REPAIRABLE.contains(&cause.code) && at < final_checks(steps) && plan.trace.script().is_none();
    let stop = stopped(&request.journal.id, steps, at, cause, can_be_repaired);
    if !plan.takeover || !can_be_repaired || request.cancel.is_cancelled() {
        return Err(stop);
    }
    take_over(request, plan, steps, at, stop, report).await
}

async fn take_over(
    request: &RunningRequest,
    plan: &ReplayPlan,
    steps: &[TraceStep],
    at: usize,
    stop: Error,
    report: &mut ReplayReport,
) -> Result<Outcome> {
    request.journal.run(Command::Hint(HintKind::Agent, format!("An agent takes over from step {}.", at + 1)))?;
    report.agent_from = Some(request.writer.steps() + 1);
    let outcome =
        request.reply(Some(Takeover { briefing: briefing(plan, steps, at, &stop), spent: spent(steps, at) })).await;
    let Outcome::Completed { .. } = outcome else { return Ok(outcome) };
    let evidence = request.journal.evidence();
    if evidence.unrecorded > 0 {
        let error = Error::new(ErrorCode::OutcomeUnknown, "the outcome of one of the agent's steps is unknown");
        return Err(error.with_remedy(Remedy::chat(&request.journal.id, ChatRemedy::Review)));
    }
    if evidence.blocked.is_some() || !repair::agent_acted(&request.journal, report)? {
        let hint = "Read the agent's answer, or record the task again.";
        return Err(
            Error { message: format!("{stop}\nthe agent did not finish the task either"), ..stop }.with_hint(hint)
        );
    }
    // The skill's own checks judge the agent's work, in whichever tab it ended.
    let mut player = Player::new(&request.chats.gate, request.rights()?);
    player
        .play(steps, final_checks(steps))
        .await
        .map_err(|(at, cause)| stopped(&request.journal.id, steps, at, cause, false))?;
    player.conclude().await?;
    report.repairable = true;
    Ok(outcome)
}

fn stopped(id: &str, steps: &[TraceStep], at: usize, cause: Error, can_be_repaired: bool) -> Error {
    let message = match &steps[at] {
        TraceStep::Script(_) => cause.message.clone(),
        step => format!("stopped at step {} of {}, {step}: {cause}", at + 1, steps.len()),
    };
    let code = if cause.is_outcome_unknown() { ErrorCode::OutcomeUnknown } else { cause.code };
    let error = Error { code, message, may_have_happened: false, ..cause };
    match code {
        ErrorCode::OutcomeUnknown => error
            .with_hint("It may have happened, so check before you replay it again.")
            .and_remedy(Remedy::chat(id, ChatRemedy::Review)),
        _ if can_be_repaired => error
            .with_hint(
                "The steps before it were done. Record the task again, or let an agent take over at such a step.",
            )
            .and_remedy(Remedy::TakeOver { conversation: id.to_owned() }),
        ErrorCode::CheckFailed => {
            error.with_hint("The steps before it were done.").and_remedy(Remedy::chat(id, ChatRemedy::Show))
        }
        ErrorCode::SubmitBlocked => error.with_hint("Give arguments that these fields accept."),
        _ => error,
    }
}

/// The buttons that were pressed before step `at`, and that no later step presses again.
fn spent(steps: &[TraceStep], at: usize) -> Vec<Locator> {
    let button = |step: &TraceStep| match step {
        TraceStep::Click { target, .. } if target.role == "button" => Some(target.clone()),
        _ => None,
    };
    let later: Vec<_> = steps[at..].iter().filter_map(button).collect();
    steps[..at].iter().filter_map(button).filter(|done| later.iter().all(|it| it.name != done.name)).collect()
}

/// The steps quote pages, so they go inside the boundary.
fn briefing(plan: &ReplayPlan, steps: &[TraceStep], at: usize, stop: &Error) -> String {
    let list = |from: usize, to: usize| {
        let lines = (from..to).map(|index| format!("{}. {}", index + 1, steps[index]));
        boundary::wrap(rand::random(), &lines.collect::<Vec<_>>().join("\n"))
    };
    format!(
        "The user's recorded task /{} was being replayed, and the page has changed since it was recorded. \
         Take over in the tab that is open, starting with a snapshot.\n\n\
         These steps are done. Do not repeat any of them, and do not start again:\n{}\n\n\
         Why it stopped:\n{}\n\n\
         The user wants what these remaining steps do, with exactly these values, and nothing more:\n{}\n\n\
         If the thing that a step is about is not there, do not use another in its place: say so and stop.",
        plan.skill,
        list(0, at),
        boundary::wrap(rand::random(), &stop.message),
        list(at, steps.len()),
    )
}
