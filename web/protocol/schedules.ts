// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Timing =
  | {
      kind: 'every';
      seconds: number;
    }
  | {
      kind: 'daily';
      at: string;
    }
  | {
      kind: 'weekdays';
      at: string;
    }
  | {
      kind: 'cron';
      expression: string;
    };
export type RunMode = 'agent' | 'replay' | 'replay_with_takeover';
export type ChatOptions = shared.ChatOptions;
export type Notify = shared.Notify;
export type Trigger = 'due' | 'missed' | 'manual';
export type ChatState = shared.ChatState;
export type Verdict = shared.Verdict;
export type Error = shared.Error;
export type Sent = shared.Sent;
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
export type Trace = shared.Trace;
export type TraceParameter = shared.TraceParameter;
export type TraceStep = shared.TraceStep;

export interface SchedulesMethods {
  'schedules.list': {
    effect: 'passive_read';
    params: ListSchedules;
    result: ScheduleList;
  };
  'schedules.get': {
    effect: 'passive_read';
    params: GetSchedule;
    result: Schedule;
  };
  'schedules.add': {
    effect: 'control';
    params: AddSchedule;
    result: SavedSchedule;
  };
  'schedules.edit': {
    effect: 'control';
    params: EditSchedule;
    result: SavedSchedule;
  };
  'schedules.pause': {
    effect: 'control';
    params: PauseSchedule;
    result: Schedule;
  };
  'schedules.run': {
    effect: 'control';
    params: RunSchedule;
    result: Sent;
  };
  'schedules.clear': {
    effect: 'control';
    params: ClearSchedule;
    result: Schedule;
  };
  'schedules.remove': {
    effect: 'control';
    params: RemoveSchedule;
    result: Schedule;
  };
}
/**
 * List the schedules, oldest first.
 */
export interface ListSchedules {}
export interface ScheduleList {
  schedules: Schedule[];
  /**
   * Files that cannot be read or written. Their schedules do not run.
   */
  problems: Error[];
}
/**
 * What a schedule does, and when.
 */
export interface Schedule {
  id: string;
  /**
   * Its name, or else the start of its task.
   */
  title: string;
  /**
   * Absent when the task names it.
   */
  name?: string | null;
  task: string;
  timing: Timing;
  time_zone: string;
  mode: RunMode;
  /**
   * With every right spelled out, so that no later default widens them.
   */
  options: ChatOptions;
  images: string[];
  record: boolean;
  notify?: Notify;
  /**
   * A schedule that was stored without it has always taken the recorded values.
   */
  keep_rest?: boolean;
  /**
   * `launch`, `user`, a browser's label or id, or an address without its secrets.
   */
  browser: string;
  profile?: string | null;
  paused: boolean;
  /**
   * RFC 3339, in its time zone. Absent while it is paused.
   */
  next_run?: string | null;
  /**
   * The latest, newest first.
   */
  runs: ScheduleRun[];
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * The conversation whose agent made it.
   */
  created_by?: string | null;
}
export interface ScheduleRun {
  /**
   * Counts from 1.
   */
  number: number;
  trigger: Trigger;
  /**
   * running, completed, failed, stopped or unknown.
   */
  state: ChatState;
  conversation?: string | null;
  /**
   * Times are milliseconds since the Unix epoch.
   */
  started_at: number;
  ended_at?: number | null;
  verdict?: Verdict | null;
  error?: Error | null;
  /**
   * How many due times were passed over because it was running or unknown.
   */
  skipped: number;
  /**
   * It is unknown, and the user has reviewed it.
   */
  cleared: boolean;
  /**
   * What the user was told, by a schedule that tells only of changes.
   */
  news?: string | null;
}
/**
 * Read one, with its latest runs.
 */
export interface GetSchedule {
  id: string;
}
/**
 * Add a schedule. The context gives its browser, and the variables that its agent and browser need.
 */
export interface AddSchedule {
  /**
   * Absent takes the start of the task.
   */
  name?: string | null;
  /**
   * `/NAME ARGUMENTS` runs a skill.
   */
  task: string;
  timing: Timing;
  /**
   * An IANA name. Absent takes the caller's `TZ`, or else the system's zone.
   */
  time_zone?: string | null;
  mode?: RunMode;
  /**
   * Laid over the saved defaults as they are now.
   */
  options?: ChatOptions;
  /**
   * Absolute paths, read at each run.
   */
  images?: string[];
  /**
   * Make a video of each run.
   */
  record?: boolean;
  notify?: Notify;
  /**
   * A replay that is given only some arguments may take the recorded values for the rest.
   */
  keep_rest?: boolean;
}
/**
 * What a schedule does, and when.
 */
export interface SavedSchedule {
  id: string;
  /**
   * Its name, or else the start of its task.
   */
  title: string;
  /**
   * Absent when the task names it.
   */
  name?: string | null;
  task: string;
  timing: Timing;
  time_zone: string;
  mode: RunMode;
  /**
   * With every right spelled out, so that no later default widens them.
   */
  options: ChatOptions;
  images: string[];
  record: boolean;
  notify?: Notify;
  /**
   * A schedule that was stored without it has always taken the recorded values.
   */
  keep_rest?: boolean;
  /**
   * `launch`, `user`, a browser's label or id, or an address without its secrets.
   */
  browser: string;
  profile?: string | null;
  paused: boolean;
  /**
   * RFC 3339, in its time zone. Absent while it is paused.
   */
  next_run?: string | null;
  /**
   * The latest, newest first.
   */
  runs: ScheduleRun[];
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * The conversation whose agent made it.
   */
  created_by?: string | null;
  /**
   * Why a run would fail if it started now.
   */
  warning?: Error | null;
}
/**
 * Change a schedule from its next run on. What is absent stays, and so does the browser unless the context names one.
 */
export interface EditSchedule {
  id: string;
  name?: string | null;
  task?: string | null;
  timing?: Timing | null;
  time_zone?: string | null;
  mode?: RunMode | null;
  options?: ChatOptions;
  /**
   * Return every option not named here to its default.
   */
  reset?: boolean;
  images?: string[] | null;
  record?: boolean | null;
  notify?: Notify | null;
  keep_rest?: boolean | null;
}
/**
 * Pause or resume. The times that pass in a pause are not made up for.
 */
export interface PauseSchedule {
  id: string;
  paused: boolean;
}
/**
 * Start a run now, also while paused. The next due time stays.
 */
export interface RunSchedule {
  id: string;
}
/**
 * Say that the unknown run has been reviewed, so that runs may start again.
 */
export interface ClearSchedule {
  id: string;
}
/**
 * Remove a schedule and its key. Its conversations stay, and one that is running goes on.
 */
export interface RemoveSchedule {
  id: string;
}
