//! Recording what the user does, making a skill of it, and replaying that skill without a model.

mod calls;
mod locator;
mod notes;
mod rows;
mod trace;

use std::collections::BTreeMap;

pub use locator::*;
pub use notes::*;
pub use rows::*;
pub use trace::*;

use crate::chat::{ChatOptions, Sent};

methods! {
    pub enum ReplayCall {
        "record.status": PassiveRead, GetRecording => RecordingStatus;
        "record.start": Control, StartRecording => RecordingStatus;
        "record.stop": Control, StopRecording => RecordingStatus;
        "record.discard": Control, DiscardRecording => RecordingStatus;

        "replay.draft": PassiveRead, DraftSteps => StepsDraft;
        "replay.save": Control, SaveSteps => StepsDraft;
        "replay.start": Control, StartReplay => Sent;
        "replay.take_over": Control, TakeOverReplay => Sent;
        "replay.rows": Control, StartRows => RowsStatus;
        "replay.rows_status": PassiveRead, GetRows => RowsStatus;
        "replay.rows_stop": Control, StopRows => RowsStatus;
        "replay.proposal": PassiveRead, GetRepair => Repair;
        "replay.accept": Control, AcceptRepair => Repair;
    }
}

params! {
    /// Show the recording that is running, or else the last one that was not saved.
    pub struct GetRecording {}

    /// Record what the user does: in the session's page if it has one, or else in the browser's front tab.
    pub struct StartRecording {
        /// Open this page first.
        pub url: Option<String>,
        /// Start in this tab of the user's browser.
        pub tab: Option<i32>,
    }

    /// End the recording. It is kept until it is saved or discarded, or another one ends.
    pub struct StopRecording {}

    /// End the recording if it is running, and forget it.
    pub struct DiscardRecording {}

    /// Show the steps and parameters that a skill would have. Nothing is saved.
    pub struct DraftSteps {
        pub source: StepsSource,
        #[serde(default)]
        pub shape: Shape,
    }

    /// Save steps as a skill.
    pub struct SaveSteps {
        pub source: StepsSource,
        #[serde(default)]
        pub shape: Shape,
        pub name: String,
        pub description: Option<String>,
        /// Replace a skill of that name.
        #[serde(default)]
        pub replace: bool,
    }

    /// How typed values become parameters. Each is named as it is by default, after its field's label.
    #[serde(default)]
    pub struct Shape {
        /// New names for parameters and secrets.
        pub rename: BTreeMap<String, String>,
        /// Values that stay as they were typed.
        pub literal: Vec<String>,
        /// Texts that the last page must show.
        pub expect: Vec<String>,
        /// Of a conversation: the requests to take. None is needed if only one has acted.
        pub requests: Vec<u32>,
        /// The steps whose target in a list is to be kept by its row's place, or by what the row says.
        pub by_place: Vec<u32>,
        pub by_text: Vec<u32>,
    }

    /// Run a skill's steps in a new conversation.
    pub struct StartReplay {
        pub skill: String,
        /// By parameter, whose case does not matter.
        #[serde(default)]
        pub arguments: BTreeMap<String, String>,
        /// With only some arguments given, the others may take their recorded values.
        #[serde(default)]
        pub keep_rest: bool,
        #[serde(default)]
        pub options: ChatOptions,
        /// Let an agent go on from a step whose target cannot be found or used.
        #[serde(default)]
        pub takeover: bool,
        /// Chosen by the client. Sending the same one again does nothing.
        pub message_id: String,
        /// If this connection closes first, stop the replay.
        #[serde(default)]
        pub attached: bool,
    }

    /// Let an agent go on from the step at which a conversation's last request, a replay, stopped.
    pub struct TakeOverReplay {
        pub id: String,
        /// Chosen by the client. Sending the same one again does nothing.
        pub message_id: String,
    }

    /// Show how the agent that took over a replay would change its skill.
    pub struct GetRepair {
        /// The replay's conversation.
        pub id: String,
    }

    /// Save that change.
    pub struct AcceptRepair {
        pub id: String,
    }
}

wire! {
    #[derive(Default)]
    #[serde(rename_all = "snake_case")]
    pub enum StepsSource {
        /// The last recording.
        #[default]
        Recording,
        /// What receipts confirm of the conversation with this id.
        Chat(String),
        Trace(Trace),
    }

    #[derive(Default)]
    pub struct RecordingStatus {
        /// The session that is being recorded. Absent when none is.
        pub session: Option<String>,
        /// Absent when nothing is running or kept.
        pub trace: Option<Trace>,
        pub notes: Vec<ReviewNote>,
    }

    pub struct StepsDraft {
        /// The skill's name, once it is saved.
        pub name: Option<String>,
        pub trace: Trace,
        pub secrets: Vec<NeededSecret>,
        /// What was left out, and what may keep it from replaying.
        pub notes: Vec<ReviewNote>,
    }

    pub struct NeededSecret {
        pub name: String,
        /// The site of the page that it was typed on, if that is known.
        pub site: Option<String>,
        pub stored: bool,
    }

    /// A message's own copy of the steps that it replays.
    pub struct ReplayPlan {
        pub skill: String,
        pub trace: Trace,
        /// A value for each parameter.
        pub arguments: BTreeMap<String, String>,
        pub takeover: bool,
        /// An earlier request did the steps before this stop, and an agent goes on from it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub stopped: Option<ReplayStop>,
    }

    pub struct ReplayStop {
        /// Counted from 1.
        pub step: u32,
        pub error: crate::Error,
    }

    #[derive(Default)]
    pub struct ReplayReport {
        pub skill: String,
        /// How many steps the skill has, checks included.
        pub steps: u32,
        /// The step that did not hold, counted from 1.
        pub stopped_at: Option<u32>,
        /// An agent took over, and this is the number of its first step in the request.
        pub agent_from: Option<u32>,
        /// The agent finished the task, so `replay.proposal` has a change to show.
        pub repairable: bool,
        /// What the skill's script returned.
        #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
        pub value: serde_json::Value,
    }

    pub struct Repair {
        pub skill: String,
        /// The first step that changes, counted from 1.
        pub from: u32,
        pub removed: Vec<TraceStep>,
        pub added: Vec<TraceStep>,
        /// All of the repaired steps.
        pub trace: Trace,
        pub notes: Vec<ReviewNote>,
        /// The skill has these steps now.
        pub accepted: bool,
    }
}
