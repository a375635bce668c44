// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Trace = shared.Trace;
/**
 * Steps count from 1.
 */
export type ReviewNote =
  | {
      kind: 'headless';
    }
  | {
      kind: 'tabs_closed';
    }
  | {
      kind: 'daemon_stopped';
    }
  | {
      kind: 'hour_passed';
    }
  | {
      kind: 'full';
    }
  | {
      kind: 'unfinished';
      state: ChatState;
    }
  | {
      kind: 'written_file';
      name: string;
    }
  | {
      kind: 'unknown_step';
      summary: string;
    }
  | {
      kind: 'unreplayable_step';
      summary: string;
    }
  | {
      kind: 'widened_check';
      summary: string;
    }
  | {
      kind: 'dropped_check';
      summary: string;
    }
  | {
      kind: 'twin';
      step: number;
    }
  | {
      kind: 'selector';
      step: number;
      selector: string;
    }
  | {
      kind: 'fixed_target';
      step: number;
      parameter: string;
    }
  | {
      kind: 'withheld';
      parameter: string;
    }
  | {
      kind: 'no_final_check';
    }
  | {
      kind: 'by_place';
      step: number;
      nth: number;
    }
  | {
      kind: 'by_text';
      step: number;
      row: string;
    }
  | {
      kind: 'row_check';
      summary: string;
    };
export type ChatState = shared.ChatState;
export type StepsSource =
  | 'recording'
  | {
      chat: string;
    }
  | {
      trace: Trace;
    };
export type ChatOptions = shared.ChatOptions;
export type Sent = shared.Sent;
export type FileInput = shared.FileInput;
export type RowState = ('done' | 'failed' | 'pending') | 'unknown';
export type Error = shared.Error;
export type TraceStep = shared.TraceStep;
export type AgentProcess = shared.AgentProcess;
export type Approval = shared.Approval;
export type AttachedPage = shared.AttachedPage;
export type Blocker = shared.Blocker;
export type Button = shared.Button;
export type ChangedLine = shared.ChangedLine;
export type ChatRemedy = shared.ChatRemedy;
export type ChatRequest = shared.ChatRequest;
export type CheckState = shared.CheckState;
export type Citation = shared.Citation;
export type Conversation = shared.Conversation;
export type Direction = shared.Direction;
export type Drift = shared.Drift;
export type Effect = shared.Effect;
export type Ending = shared.Ending;
export type ErrorCode = shared.ErrorCode;
export type Evidence = shared.Evidence;
export type JudgedRequirement = shared.JudgedRequirement;
export type KeptFile = shared.KeptFile;
export type ListPlace = shared.ListPlace;
export type Listing = shared.Listing;
export type Locator = shared.Locator;
export type Message = shared.Message;
export type MessageOrigin = shared.MessageOrigin;
export type NamedTarget = shared.NamedTarget;
export type News = shared.News;
export type Notify = shared.Notify;
export type Permission = shared.Permission;
export type PickedElement = shared.PickedElement;
export type Property = shared.Property;
export type RecordedCheck = shared.RecordedCheck;
export type Remedy = shared.Remedy;
export type ReplayPlan = shared.ReplayPlan;
export type ReplayReport = shared.ReplayReport;
export type ReplayStop = shared.ReplayStop;
export type ScheduleRemedy = shared.ScheduleRemedy;
export type SentElement = shared.SentElement;
export type SentSkill = shared.SentSkill;
export type SiteNeed = shared.SiteNeed;
export type SkillAuthor = shared.SkillAuthor;
export type SkillRemedy = shared.SkillRemedy;
export type SourceLocation = shared.SourceLocation;
export type StepCall = shared.StepCall;
export type Subject = shared.Subject;
export type TabState = shared.TabState;
export type TableFormat = shared.TableFormat;
export type TargetInfo = shared.TargetInfo;
export type TokenUsage = shared.TokenUsage;
export type ToolRemedy = shared.ToolRemedy;
export type TraceParameter = shared.TraceParameter;
export type Verdict = shared.Verdict;

export interface ReplayMethods {
  'record.status': {
    effect: 'passive_read';
    params: GetRecording;
    result: RecordingStatus;
  };
  'record.start': {
    effect: 'control';
    params: StartRecording;
    result: RecordingStatus;
  };
  'record.stop': {
    effect: 'control';
    params: StopRecording;
    result: RecordingStatus;
  };
  'record.discard': {
    effect: 'control';
    params: DiscardRecording;
    result: RecordingStatus;
  };
  'replay.draft': {
    effect: 'passive_read';
    params: DraftSteps;
    result: StepsDraft;
  };
  'replay.save': {
    effect: 'control';
    params: SaveSteps;
    result: StepsDraft;
  };
  'replay.start': {
    effect: 'control';
    params: StartReplay;
    result: Sent;
  };
  'replay.take_over': {
    effect: 'control';
    params: TakeOverReplay;
    result: Sent;
  };
  'replay.rows': {
    effect: 'control';
    params: StartRows;
    result: RowsStatus;
  };
  'replay.rows_status': {
    effect: 'passive_read';
    params: GetRows;
    result: RowsStatus;
  };
  'replay.rows_stop': {
    effect: 'control';
    params: StopRows;
    result: RowsStatus;
  };
  'replay.proposal': {
    effect: 'passive_read';
    params: GetRepair;
    result: Repair;
  };
  'replay.accept': {
    effect: 'control';
    params: AcceptRepair;
    result: Repair;
  };
}
/**
 * Show the recording that is running, or else the last one that was not saved.
 */
export interface GetRecording {}
export interface RecordingStatus {
  /**
   * The session that is being recorded. Absent when none is.
   */
  session?: string | null;
  /**
   * Absent when nothing is running or kept.
   */
  trace?: Trace | null;
  notes: ReviewNote[];
}
/**
 * Record what the user does: in the session's page if it has one, or else in the browser's front tab.
 */
export interface StartRecording {
  /**
   * Open this page first.
   */
  url?: string | null;
  /**
   * Start in this tab of the user's browser.
   */
  tab?: number | null;
}
/**
 * End the recording. It is kept until it is saved or discarded, or another one ends.
 */
export interface StopRecording {}
/**
 * End the recording if it is running, and forget it.
 */
export interface DiscardRecording {}
/**
 * Show the steps and parameters that a skill would have. Nothing is saved.
 */
export interface DraftSteps {
  source: StepsSource;
  shape?: Shape;
}
/**
 * How typed values become parameters. Each is named as it is by default, after its field's label.
 */
export interface Shape {
  /**
   * New names for parameters and secrets.
   */
  rename?: {
    [k: string]: string;
  };
  /**
   * Values that stay as they were typed.
   */
  literal?: string[];
  /**
   * Texts that the last page must show.
   */
  expect?: string[];
  /**
   * Of a conversation: the requests to take. None is needed if only one has acted.
   */
  requests?: number[];
  /**
   * The steps whose target in a list is to be kept by its row's place, or by what the row says.
   */
  by_place?: number[];
  by_text?: number[];
}
export interface StepsDraft {
  /**
   * The skill's name, once it is saved.
   */
  name?: string | null;
  trace: Trace;
  secrets: NeededSecret[];
  /**
   * What was left out, and what may keep it from replaying.
   */
  notes: ReviewNote[];
}
export interface NeededSecret {
  name: string;
  /**
   * The site of the page that it was typed on, if that is known.
   */
  site?: string | null;
  stored: boolean;
}
/**
 * Save steps as a skill.
 */
export interface SaveSteps {
  source: StepsSource;
  shape?: Shape;
  name: string;
  description?: string | null;
  /**
   * Replace a skill of that name.
   */
  replace?: boolean;
}
/**
 * Run a skill's steps in a new conversation.
 */
export interface StartReplay {
  skill: string;
  /**
   * By parameter, whose case does not matter.
   */
  arguments?: {
    [k: string]: string;
  };
  /**
   * With only some arguments given, the others may take their recorded values.
   */
  keep_rest?: boolean;
  options?: ChatOptions;
  /**
   * Let an agent go on from a step whose target cannot be found or used.
   */
  takeover?: boolean;
  /**
   * Chosen by the client. Sending the same one again does nothing.
   */
  message_id: string;
  /**
   * If this connection closes first, stop the replay.
   */
  attached?: boolean;
}
/**
 * Let an agent go on from the step at which a conversation's last request, a replay, stopped.
 */
export interface TakeOverReplay {
  id: string;
  /**
   * Chosen by the client. Sending the same one again does nothing.
   */
  message_id: string;
}
/**
 * Replay a skill for each row of a sheet that has not had its turn. It answers at once, and the rows go on.
 */
export interface StartRows {
  skill: string;
  file: FileInput;
  options?: RowsOptions;
}
export interface RowsOptions {
  sheet?: string | null;
  /**
   * Values that are the same for all rows.
   */
  arguments?: {
    [k: string]: string;
  };
  /**
   * The column of each parameter whose name or label is not that column's.
   */
  columns?: {
    [k: string]: string;
  };
  /**
   * A parameter with no column takes its recorded value.
   */
  keep_rest?: boolean;
  /**
   * An empty cell is an empty value, and no mistake.
   */
  allow_empty?: boolean;
  /**
   * Go on after a row that failed.
   */
  keep_going?: boolean;
  /**
   * How many rows run at once.
   */
  parallel?: number | null;
  /**
   * Rows to run although they have had their turn.
   */
  again?: number[];
  again_all?: boolean;
  /**
   * Where the rows are written back with their states.
   */
  output?: string | null;
  chat?: ChatOptions;
  /**
   * If this connection closes, start no further row.
   */
  attached?: boolean;
  /**
   * Only check the file, and say where each row stands.
   */
  dry_run?: boolean;
  /**
   * Keep the rows' states under this name, whatever the file and its sheet are called.
   */
  known_as?: string | null;
  /**
   * Answer with `results` too.
   */
  with_results?: boolean;
}
export interface RowsStatus {
  /**
   * The same for this skill and this file, also in a later run.
   */
  id: string;
  running: boolean;
  counts: RowCounts;
  /**
   * How many rows this run has finished.
   */
  ran: number;
  seconds_left?: number | null;
  /**
   * In the file's order.
   */
  rows: RowReport[];
  /**
   * The column that each parameter takes its values from.
   */
  columns: {
    [k: string]: string;
  };
  /**
   * The conversations of the rows that wait for the user's answer.
   */
  waiting: string[];
  /**
   * What ended the run, other than a row.
   */
  error?: Error | null;
  output?: string | null;
  /**
   * What `output` would hold now, with the headers first.
   */
  results?: string[][];
}
export interface RowCounts {
  done: number;
  failed: number;
  unknown: number;
  pending: number;
}
export interface RowReport {
  /**
   * As a spreadsheet numbers it, so the first under the header is 2.
   */
  row: number;
  state: RowState;
  error?: string | null;
  /**
   * What the skill's script returned.
   */
  value?: unknown;
  conversation?: string | null;
}
export interface GetRows {
  id: string;
  /**
   * Leave `rows` empty, as for a progress bar.
   */
  counts_only?: boolean;
}
/**
 * Start no further row. Those that are running finish.
 */
export interface StopRows {
  id: string;
}
/**
 * Show how the agent that took over a replay would change its skill.
 */
export interface GetRepair {
  /**
   * The replay's conversation.
   */
  id: string;
}
export interface Repair {
  skill: string;
  /**
   * The first step that changes, counted from 1.
   */
  from: number;
  removed: TraceStep[];
  added: TraceStep[];
  /**
   * All of the repaired steps.
   */
  trace: Trace;
  notes: ReviewNote[];
  /**
   * The skill has these steps now.
   */
  accepted: boolean;
}
/**
 * Save that change.
 */
export interface AcceptRepair {
  id: string;
}
