// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Conversation = shared.Conversation;
export type JournalEntry = shared.JournalEntry;
export type FileInput = shared.FileInput;
export type KeptFile = shared.KeptFile;
export type ResultFile = shared.ResultFile;
export type CopyState = 'available' | 'unavailable' | 'not_kept';
export type Message = shared.Message;
export type StepCall = shared.StepCall;
export type StepOutcome = shared.StepOutcome;
export type AgentProcess = shared.AgentProcess;
export type ExportFormat = 'markdown' | 'json';
export type PickedElement = shared.PickedElement;
export type ChatOptions = shared.ChatOptions;
export type SendMode = 'queue' | 'stop_and_send' | 'recover';
export type Sent = shared.Sent;
export type Extent = shared.Extent;
export type Approval = shared.Approval;
export type AttachedPage = shared.AttachedPage;
export type Blocker = shared.Blocker;
export type Button = shared.Button;
export type ByPlace = shared.ByPlace;
export type ChangedLine = shared.ChangedLine;
export type ChatEvent = shared.ChatEvent;
export type ChatRemedy = shared.ChatRemedy;
export type ChatRequest = shared.ChatRequest;
export type ChatState = shared.ChatState;
export type ChatUpdate = shared.ChatUpdate;
export type CheckState = shared.CheckState;
export type Citation = shared.Citation;
export type CollectedRows = shared.CollectedRows;
export type Did = shared.Did;
export type Direction = shared.Direction;
export type Drift = shared.Drift;
export type Effect = shared.Effect;
export type Ending = shared.Ending;
export type Error = shared.Error;
export type ErrorCode = shared.ErrorCode;
export type Evidence = shared.Evidence;
export type HintKind = shared.HintKind;
export type Impact = shared.Impact;
export type JudgedRequirement = shared.JudgedRequirement;
export type ListPlace = shared.ListPlace;
export type Listing = shared.Listing;
export type Located = shared.Located;
export type Locator = shared.Locator;
export type MessageOrigin = shared.MessageOrigin;
export type NamedTarget = shared.NamedTarget;
export type News = shared.News;
export type Notify = shared.Notify;
export type Outcome = shared.Outcome;
export type Permission = shared.Permission;
export type Property = shared.Property;
export type Receipt = shared.Receipt;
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

export interface ChatMethods {
  'chat.list': {
    effect: 'passive_read';
    params: ListChats;
    result: ChatList;
  };
  'chat.get': {
    effect: 'passive_read';
    params: GetChat;
    result: ChatPage;
  };
  'chat.watch': {
    effect: 'passive_read';
    params: WatchChats;
    result: null;
  };
  'chat.watch_tab': {
    effect: 'passive_read';
    params: WatchTab;
    result: null;
  };
  'chat.read_sheet': {
    effect: 'passive_read';
    params: ReadSheet;
    result: SheetContent;
  };
  'chat.write_sheet': {
    effect: 'passive_read';
    params: WriteSheet;
    result: SheetFile;
  };
  'chat.file': {
    effect: 'passive_read';
    params: ReadChatFile;
    result: ChatFile;
  };
  'chat.files': {
    effect: 'passive_read';
    params: ListChatFiles;
    result: FileList;
  };
  'chat.save_file': {
    effect: 'control';
    params: SaveChatFile;
    result: SavedFile;
  };
  'chat.review': {
    effect: 'passive_read';
    params: ReviewChat;
    result: Review;
  };
  'chat.export': {
    effect: 'passive_read';
    params: ExportChat;
    result: Export;
  };
  'chat.describe_element': {
    effect: 'passive_read';
    params: DescribeElement;
    result: ElementDescription;
  };
  'chat.send': {
    effect: 'control';
    params: SendMessage;
    result: Sent;
  };
  'chat.edit_message': {
    effect: 'control';
    params: EditMessage;
    result: Conversation;
  };
  'chat.remove_message': {
    effect: 'control';
    params: RemoveMessage;
    result: Conversation;
  };
  'chat.set_options': {
    effect: 'control';
    params: SetChatOptions;
    result: Conversation;
  };
  'chat.answer': {
    effect: 'control';
    params: AnswerApproval;
    result: Conversation;
  };
  'chat.pause': {
    effect: 'control';
    params: PauseChat;
    result: Conversation;
  };
  'chat.resume': {
    effect: 'control';
    params: ResumeChat;
    result: Conversation;
  };
  'chat.stop': {
    effect: 'control';
    params: StopChat;
    result: Conversation;
  };
  'chat.end_process': {
    effect: 'control';
    params: EndChatProcess;
    result: Review;
  };
  'chat.update': {
    effect: 'control';
    params: UpdateChat;
    result: Conversation;
  };
  'chat.delete': {
    effect: 'control';
    params: DeleteChat;
    result: Deleted;
  };
}
/**
 * List conversations, most recently used first.
 */
export interface ListChats {
  /**
   * The archived ones instead.
   */
  archived?: boolean;
  /**
   * Only those with this text in their title or in a message.
   */
  search?: string | null;
  /**
   * The `next` of the page before.
   */
  cursor?: string | null;
  limit?: number | null;
}
export interface ChatList {
  conversations: Conversation[];
  /**
   * The cursor of the next page.
   */
  next?: string | null;
}
/**
 * Read a conversation and one page of its journal: by default the newest.
 */
export interface GetChat {
  id: string;
  /**
   * The page that ends just before this entry.
   */
  before?: number | null;
  /**
   * The page that starts just after this entry.
   */
  after?: number | null;
  limit?: number | null;
}
export interface ChatPage {
  conversation: Conversation;
  /**
   * Oldest first.
   */
  entries: JournalEntry[];
}
/**
 * Stream `chat` events until the request is cancelled. It only reads, so it is how a client reconnects.
 */
export interface WatchChats {
  /**
   * Send this conversation's entries and deltas. Without it, only changes to the list are sent.
   */
  id?: string | null;
  /**
   * Start with the entries after this one.
   */
  after?: number;
}
/**
 * Stream `picture` events of the tab that a conversation works in, until the request is cancelled. None is stored.
 */
export interface WatchTab {
  id: string;
}
/**
 * Read all rows of a CSV, TSV, XLSX, XLS or ODS file.
 */
export interface ReadSheet {
  /**
   * The conversation that keeps the file, if one does.
   */
  id?: string | null;
  file: FileInput;
  sheet?: string | null;
}
export interface SheetContent {
  /**
   * The names of all the workbook's sheets, and of this one.
   */
  sheets: string[];
  sheet: string;
  headers: string[];
  rows: string[][];
  /**
   * Each row's, as a spreadsheet shows it.
   */
  numbers: number[];
}
/**
 * Turn rows into the bytes of a file. Nothing is stored.
 */
export interface WriteSheet {
  /**
   * Its ending says the format.
   */
  name: string;
  headers: string[];
  rows: string[][];
}
export interface SheetFile {
  base64: string;
}
/**
 * Read a kept file, after checking it against its digest.
 */
export interface ReadChatFile {
  id: string;
  /**
   * For a result file also the start of it, or the file's name.
   */
  digest: string;
}
export interface ChatFile {
  file: KeptFile;
  base64: string;
}
/**
 * List a conversation's result files, verifying every copy now.
 */
export interface ListChatFiles {
  id: string;
  /**
   * Only those of this request.
   */
  request?: number | null;
}
export interface FileList {
  /**
   * Oldest first.
   */
  files: FileReport[];
}
/**
 * Existing, matching its type and meeting the request are three separate findings.
 */
export interface FileReport {
  request: number;
  /**
   * Absent for a video.
   */
  step?: number | null;
  file: ResultFile;
  kept: CopyState;
  delivered: Delivery[];
  /**
   * The requirements whose checks all count and include one of this file. Empty means not checked.
   */
  checked_for: string[];
}
/**
 * A copy at a path, which Tabhand does not look after.
 */
export interface Delivery {
  path: string;
  state: CopyState;
}
/**
 * Verify a kept file, and write a copy to a path that does not exist yet.
 */
export interface SaveChatFile {
  id: string;
  /**
   * Its digest. For a result file also the start of that, or its name.
   */
  file: string;
  path: string;
}
export interface SavedFile {
  path: string;
  bytes: number;
}
/**
 * Show what the last request did or may have done.
 */
export interface ReviewChat {
  id: string;
}
export interface Review {
  conversation: Conversation;
  message?: Message | null;
  /**
   * The steps that may have changed something.
   */
  actions: ReviewedAction[];
  last_page?: string | null;
  files: KeptFile[];
  /**
   * Agent processes that still run, and are provably ours.
   */
  running: AgentProcess[];
}
export interface ReviewedAction {
  step: number;
  call: StepCall;
  outcome: StepOutcome;
  summary: string;
}
/**
 * Write a whole conversation as a document.
 */
export interface ExportChat {
  id: string;
  format?: ExportFormat;
}
export interface Export {
  format: ExportFormat;
  text: string;
}
/**
 * Mask the secrets in a picked element, and write it as Markdown. Nothing is stored.
 */
export interface DescribeElement {
  element: PickedElement;
  /**
   * What the page's password, card and one-time-code fields hold.
   */
  secrets?: string[];
  /**
   * The texts that its picture shows.
   */
  pictured?: string[];
}
export interface ElementDescription {
  /**
   * Masked, and cut to the lengths that a message keeps.
   */
  element: PickedElement;
  /**
   * The same, inside a boundary, for pasting into any agent.
   */
  markdown: string;
  /**
   * The positions of those `pictured` texts that hold a secret.
   */
  secret_texts: number[];
}
/**
 * Send a message. It starts at once if the conversation is idle, and queues up if not.
 */
export interface SendMessage {
  /**
   * Absent starts a new conversation.
   */
  id?: string | null;
  /**
   * Chosen by the client. Sending the same one again does nothing.
   */
  message_id: string;
  /**
   * `/NAME ARGUMENTS` runs a skill.
   */
  text: string;
  /**
   * An earlier message of this conversation, whose copy of its skill is used in place of the library's.
   */
  retry_of?: string | null;
  images?: FileInput[];
  /**
   * Files of any kind, for the agent to read or upload.
   */
  files?: FileInput[];
  /**
   * Elements that the user picked. Unlike `tab`, they give the agent no right to their page.
   */
  elements?: ElementInput[];
  /**
   * Attach this tab of the user's browser: the agent gets its text, and may borrow it without asking.
   */
  tab?: number | null;
  /**
   * Make a video of this request.
   */
  record?: boolean;
  /**
   * Changes to the options, which only an idle conversation takes.
   */
  options?: ChatOptions;
  mode?: SendMode;
  /**
   * If this connection closes first, stop the message's request or take it out of the queue.
   */
  attached?: boolean;
}
export interface ElementInput {
  element: PickedElement;
  /**
   * A cropped screenshot, in base64.
   */
  picture?: string | null;
}
/**
 * Change the text of a queued message. Its images and its copy of a skill stay.
 */
export interface EditMessage {
  id: string;
  message_id: string;
  text: string;
}
/**
 * Take a message out of the queue.
 */
export interface RemoveMessage {
  id: string;
  message_id: string;
}
/**
 * Change an idle conversation's options, from its next reply on.
 */
export interface SetChatOptions {
  id: string;
  options: ChatOptions;
  /**
   * Return every option not named here to its default.
   */
  reset?: boolean;
}
/**
 * Allow or decline a step or a site that waits for approval.
 */
export interface AnswerApproval {
  id: string;
  approval: number;
  allow: boolean;
  /**
   * How far a yes to a site goes. If absent, it is for this conversation.
   */
  extent?: Extent | null;
}
/**
 * Hold the task before its next step.
 */
export interface PauseChat {
  id: string;
}
/**
 * Resume a paused task, or else a paused queue. If a tab has drifted, the task stays paused and lists the drift.
 */
export interface ResumeChat {
  id: string;
  /**
   * Go on despite the drift that was last reported.
   */
  accept_drift?: boolean;
}
/**
 * Stop the running request, and answer once that is confirmed.
 */
export interface StopChat {
  id: string;
}
/**
 * End the agent process that a crash left behind, if it is provably ours.
 */
export interface EndChatProcess {
  id: string;
}
/**
 * Rename, star, archive or restore.
 */
export interface UpdateChat {
  id: string;
  title?: string | null;
  starred?: boolean | null;
  archived?: boolean | null;
}
/**
 * Stop a conversation and remove its history, files, browser session and the agent CLI's record of it.
 */
export interface DeleteChat {
  id: string;
}
export interface Deleted {
  id: string;
  /**
   * What could not be removed, in plain words.
   */
  remaining: string[];
}
