// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type AgentProcess = shared.AgentProcess;
export type Approval = shared.Approval;
export type AttachedPage = shared.AttachedPage;
export type Blocker = shared.Blocker;
export type Button = shared.Button;
export type ByPlace = shared.ByPlace;
export type ChangedLine = shared.ChangedLine;
export type ChatEvent = shared.ChatEvent;
export type ChatOptions = shared.ChatOptions;
export type ChatRemedy = shared.ChatRemedy;
export type ChatRequest = shared.ChatRequest;
export type ChatState = shared.ChatState;
export type ChatUpdate = shared.ChatUpdate;
export type CheckState = shared.CheckState;
export type Citation = shared.Citation;
export type CollectedRows = shared.CollectedRows;
export type Conversation = shared.Conversation;
export type Did = shared.Did;
export type Direction = shared.Direction;
export type Drift = shared.Drift;
export type Effect = shared.Effect;
export type Ending = shared.Ending;
export type Error = shared.Error;
export type ErrorCode = shared.ErrorCode;
export type Event =
  | {
      type: 'heartbeat';
    }
  | {
      type: 'shutting_down';
    }
  | {
      type: 'user_interrupt';
      data: {
        session: string;
      };
    }
  | {
      type: 'user_resumed';
      data: {
        session: string;
      };
    }
  | {
      type: 'session_opened';
      data: {
        session: string;
      };
    }
  | {
      type: 'session_closed';
      data: {
        session: string;
      };
    }
  | {
      type: 'progress';
      data: {
        session: string;
        done: number;
      };
    }
  | {
      type: 'chat';
      data: ChatUpdate;
    }
  | {
      type: 'picture';
      data: {
        jpeg: string;
        tab?: string | null;
      };
    }
  | {
      type: 'browser_connected';
      data: {
        id: string;
        label: string;
      };
    }
  | {
      type: 'browser_disconnected';
      data: {
        id: string;
        label: string;
      };
    };
export type Evidence = shared.Evidence;
export type Extent = shared.Extent;
export type Frame = Request | Response | EventFrame;
export type Response =
  | {
      id: number;
      result: unknown;
    }
  | {
      /**
       * Null when the request was too broken to have one.
       */
      id?: number | null;
      error: Error;
    };
export type HintKind = shared.HintKind;
export type Impact = shared.Impact;
export type JournalEntry = shared.JournalEntry;
export type JudgedRequirement = shared.JudgedRequirement;
export type KeptFile = shared.KeptFile;
export type ListPlace = shared.ListPlace;
export type Listing = shared.Listing;
export type Located = shared.Located;
export type Locator = shared.Locator;
export type Message = shared.Message;
export type MessageOrigin = shared.MessageOrigin;
export type NamedTarget = shared.NamedTarget;
export type News = shared.News;
export type Notify = shared.Notify;
export type Outcome = shared.Outcome;
export type Permission = shared.Permission;
export type PickedElement = shared.PickedElement;
export type Property = shared.Property;
export type Receipt = shared.Receipt;
export type RecordedCheck = shared.RecordedCheck;
export type Remedy = shared.Remedy;
export type ReplayPlan = shared.ReplayPlan;
export type ReplayReport = shared.ReplayReport;
export type ReplayStop = shared.ReplayStop;
export type ResultFile = shared.ResultFile;
export type ScheduleRemedy = shared.ScheduleRemedy;
export type SentElement = shared.SentElement;
export type SentSkill = shared.SentSkill;
export type SiteNeed = shared.SiteNeed;
export type SkillAuthor = shared.SkillAuthor;
export type SkillRemedy = shared.SkillRemedy;
export type SourceLocation = shared.SourceLocation;
export type StepCall = shared.StepCall;
export type StepOutcome = shared.StepOutcome;
export type StepResult = shared.StepResult;
export type Subject = shared.Subject;
export type TabState = shared.TabState;
export type TableFormat = shared.TableFormat;
export type TargetInfo = shared.TargetInfo;
export type TokenUsage = shared.TokenUsage;
export type ToolRemedy = shared.ToolRemedy;
export type Trace = shared.Trace;
export type TraceParameter = shared.TraceParameter;
export type TraceStep = shared.TraceStep;
export type TypeMatch = shared.TypeMatch;
export type Verdict = shared.Verdict;
export type Video = shared.Video;

export interface FramesMethods {}
/**
 * The client's surroundings. The daemon's own are an accident of who started it.
 */
export interface Caller {
  /**
   * Where relative paths start.
   */
  cwd?: string | null;
  /**
   * `PATH`, `TABHAND_*` and the display; for a task, the whole environment. Never stored.
   */
  env?: {
    [k: string]: string;
  };
}
export interface Context {
  session?: SessionSpec;
  /**
   * How long a tool call may take, its wait in the queue included.
   */
  timeout_ms?: number | null;
  caller?: Caller;
  mcp_folders?: McpFolders | null;
  /**
   * The methods that the user allowed an MCP client, beside the usual ones.
   */
  mcp_allowed?: string[];
}
/**
 * The session to use, and how to make it if it does not exist. A live session refuses a spec that contradicts it.
 */
export interface SessionSpec {
  name?: string;
  /**
   * `launch`, `user`, a browser's label or id, or a `ws://` address.
   */
  browser?: string | null;
  /**
   * Show the launched browser.
   */
  headed?: boolean;
  /**
   * The launched browser's profile, which keeps logins.
   */
  profile?: string | null;
  /**
   * The proxy of the launched browser, such as `http://proxy.example:3128`.
   */
  proxy?: string | null;
  /**
   * Work in a window of its own in the user's browser.
   */
  window?: boolean;
  /**
   * The only sites that it may visit. A conversation takes them from its options instead.
   */
  sites?: string[] | null;
}
/**
 * Where an MCP client may use files, beside its working folder.
 */
export interface McpFolders {
  /**
   * By the user, with `--folder`.
   */
  named?: string[];
  /**
   * The client's own. Like its working folder, each counts only if it can be a project's.
   */
  roots?: string[];
}
export interface EventFrame {
  event: Event;
  /**
   * The request that is streaming it. Absent for news of the whole daemon.
   */
  request?: number | null;
}
export interface Request {
  id: number;
  method: string;
  params?: unknown;
  context?: Context;
}
