use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabhand_protocol::chat::{ChatEvent as Event, ChatState as State, MAX_MESSAGE_BYTES, MAX_QUEUED, StepOutcome};
use tabhand_protocol::{Effect, ErrorCode};

use super::*;

fn send(id: &str, stop_first: bool) -> Command {
    Command::Send { message: Message { id: id.into(), text: "go".into(), ..Message::default() }, stop_first }
}

fn end(state: State) -> Command {
    Command::End { ending: Ending::new(state, None, None), left: vec![] }
}

fn call() -> StepCall {
    let params = serde_json::Value::Null;
    StepCall {
        method: "page.click".into(),
        effect: Effect::BrowserMutation,
        summary: String::new(),
        params,
        page: None,
        targets: Vec::new(),
        within: None,
    }
}

fn end_step(step: u32) -> Command {
    let (summary, output, files) = Default::default();
    let outcome = StepOutcome::Done;
    let result = StepResult {
        outcome,
        summary,
        call: call(),
        receipt: None,
        error: None,
        output,
        url: None,
        status: None,
        files,
        check: None,
        located: None,
        rows: None,
        impact: None,
    };
    Command::EndStep(step, Box::new(result))
}

fn tab(url: &str) -> Vec<TabState> {
    vec![TabState { id: "t".into(), url: url.into() }]
}

fn resume(tabs: Vec<TabState>, accept_drift: bool) -> Command {
    Command::Resume { tabs, accept_drift }
}

fn process() -> AgentProcess {
    AgentProcess { pid: 7, started: "then".into() }
}

fn after(commands: impl IntoIterator<Item = Command>) -> Change {
    let mut change = Change::of(&Conversation::default());
    commands.into_iter().for_each(|command| change.run(command, 0).unwrap());
    change
}

fn started(change: &Change) -> Vec<&str> {
    let messages = change.entries.iter().filter_map(|entry| match &entry.event {
        Event::RequestStarted { message, .. } => Some(message.id.as_str()),
        _ => None,
    });
    messages.collect()
}

#[test]
fn stop_and_send_goes_first_only_after_the_stop_and_the_rest_stays_paused() {
    let mut change = after([send("a", false), send("b", false), send("c", true)]);
    assert_eq!((change.conversation.state, started(&change)), (State::StopRequested, vec!["a"]));
    change.run(end(State::Stopped), 0).unwrap();
    change.run(end(State::Completed), 0).unwrap();
    assert_eq!(started(&change), ["a", "c"]);
    change.run(resume(vec![], false), 0).unwrap();
    assert_eq!(started(&change), ["a", "c", "b"]);
}

#[test]
fn a_stop_that_cannot_be_confirmed_is_unknown_until_the_process_is_gone() {
    let unconfirmed = Command::End { ending: Ending::new(State::Stopped, None, None), left: vec![process()] };
    let mut change = after([send("a", false), send("b", true), unconfirmed]);
    assert_eq!((change.conversation.state, started(&change)), (State::Unknown, vec!["a"]));
    assert!(change.run(Command::ContinueIn("next".into()), 0).is_err());
    change.run(Command::ProcessesGone, 0).unwrap();
    change.run(Command::ContinueIn("next".into()), 0).unwrap();
}

#[test]
fn only_drift_that_was_shown_can_be_accepted() {
    let paused = || [send("a", false), Command::Pause, Command::Hold(tab("https://a.test/1"))];
    let state = |more: Vec<Command>| after(paused().into_iter().chain(more)).conversation.state;
    assert_eq!(state(vec![resume(tab("https://a.test/2"), false)]), State::Running);
    assert_eq!(state(vec![resume(tab("https://a.test:8/1"), false)]), State::Paused);
    assert_eq!(state(vec![resume(vec![], true)]), State::Paused);
    assert_eq!(state(vec![resume(vec![], false), resume(vec![], true)]), State::Running);
    assert_eq!(state(vec![resume(tab("https://b.test"), false), resume(tab("https://c.test"), true)]), State::Paused);
}

#[test]
fn limits_are_refused_just_past_them() {
    let mut change = after((0..=MAX_QUEUED).map(|number| send(&number.to_string(), false)));
    assert_eq!(change.run(send("more", false), 0).unwrap_err().code, ErrorCode::LimitExceeded);
    assert!(check_text(&"x".repeat(MAX_MESSAGE_BYTES)).is_ok());
    assert!(check_text(&"x".repeat(MAX_MESSAGE_BYTES + 1)).is_err());
    assert!(check_text(" \n").is_err());
}

/// Message ids are filled in by the test, from the command's position.
fn any_command() -> impl Strategy<Value = Command> {
    let id = || (0..40u32).prop_map(|number| number.to_string());
    let tabs = || prop::sample::select(vec![vec![], tab("https://a.test"), tab("https://b.test")]);
    let model = |name| ChatOptions { model: Some(name), ..ChatOptions::default() };
    let plain = vec![Command::Pause, Command::Stop, Command::ProcessesGone, Command::Spawned(process())];
    prop_oneof![
        20 => prop::bool::weighted(0.2).prop_map(|stop_first| send("", stop_first)),
        4 => id().prop_map(|id| Command::Edit { id, text: "edited".into() }),
        6 => id().prop_map(|id| Command::Remove { id }),
        3 => id().prop_map(move |name| Command::SetOptions(model(name))),
        3 => any::<bool>().prop_map(Command::Archive),
        16 => prop::sample::select(plain),
        8 => (tabs(), any::<bool>()).prop_map(|(tabs, accept)| resume(tabs, accept)),
        6 => tabs().prop_map(Command::Hold),
        4 => Just(Command::Ask { summary: String::new(), url: None, subject: None }),
        4 => (1..4u32, any::<bool>()).prop_map(|(approval, allow)| Command::Answer { approval, allow, extent: None }),
        8 => Just(Command::BeginStep(call())),
        8 => (1..4u32).prop_map(end_step),
        16 => prop::sample::select(vec![State::Completed, State::Completed, State::Failed, State::Stopped]).prop_map(end),
        1 => prop::sample::select(vec![
            Command::Lost,
            Command::End { ending: Ending::new(State::Stopped, None, None), left: vec![process()] },
        ]),
        2 => Just(Command::ContinueIn("next".into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn no_order_of_commands_loses_repeats_or_runs_ahead(commands in prop::collection::vec(any_command(), 1..80)) {
        let mut change = after([]);
        let mut acknowledged = BTreeSet::new();
let mut removed = BTreeSet::new();
let mut passes = BTreeSet::new();
        // An independent account of the queue: those that an interruption caught, and that only Resume may start.
        let mut held = BTreeSet::new();
        for (position, mut command) in commands.into_iter().enumerate() {
            let before = change.conversation.clone();
let seen = change.entries.len();
            if let Command::Send { message, .. } = &mut command {
                message.id = position.to_string();
            }
            if change.run(command.clone(), position as i64).is_err() {
                prop_assert_eq!(&change.conversation, &before);
                continue;
            }
            let waiting = before.queue.iter().map(|message| message.id.clone());
            match &command {
                Command::Send { message, stop_first } => {
                    acknowledged.insert(message.id.clone());
                    passes.extend(stop_first.then(|| message.id.clone()));
                }
                Command::Remove { id } => drop(removed.insert(id.clone())),
                Command::Stop => passes.clear(),
                Command::Resume { .. } if !matches!(before.state, State::Paused | State::PauseRequested) => held.clear(),
                Command::End { ending, .. } if ending.state != State::Completed || before.state != State::Running => {
                    held.extend(waiting);
                }
                _ => {}
            }
            let mut state = before;
            for entry in &change.entries[seen..] {
                prop_assert_eq!(entry.seq, state.last_seq + 1);
                match &entry.event {
                    Event::RequestStarted { message, .. } => {
                        prop_assert!(!state.state.is_active() && state.state != State::Unknown);
                        prop_assert!(state.processes.is_empty() && state.archived_at.is_none());
                        prop_assert!(!held.contains(&message.id) || passes.contains(&message.id));
                    }
                    Event::StepStarted { .. } => prop_assert_eq!(state.state, State::Running),
                    Event::Paused { .. } => prop_assert!(state.request.as_ref().unwrap().open_steps.is_empty()),
                    Event::OptionsChanged { .. } => prop_assert!(!state.state.is_active()),
                    Event::Continued { .. } => prop_assert!(state.state == State::Unknown && state.processes.is_empty()),
                    Event::RequestEnded { ending } => {
                        prop_assert!(state.state.is_active());
                        prop_assert!(state.processes.is_empty() || ending.state == State::Unknown);
                    }
                    _ => {}
                }
                fold::apply(&mut state, entry);
            }
            prop_assert_eq!(&state, &change.conversation);
            prop_assert!(state.state.is_active() || state.queue.is_empty() || state.queue_paused, "the queue is stuck");

            let mut accounted: Vec<&str> = started(&change);
            accounted.extend(state.queue.iter().map(|message| message.id.as_str()));
            accounted.extend(removed.iter().map(String::as_str));
            accounted.sort_unstable();
            prop_assert_eq!(accounted, acknowledged.iter().map(String::as_str).collect::<Vec<_>>());
        }
    }
}
