// Generated from crates/protocol by `cargo xtask generate`. Do not edit.

/**
 * Whether calls inside the tool scope are approved automatically. It never widens the scope.
 */
export type Permission = 'auto' | 'full' | 'ask' | 'ask_new_sites';
export type ChatRemedy =
  'show' | 'review' | 'stop' | 'resume' | 'continue' | 'allow' | 'edit_queue' | 'list_files' | 'end_process';
export type ErrorCode =
  | (
      | 'usage'
      | 'bad_frame'
      | 'frame_too_large'
      | 'unknown_method'
      | 'invalid_params'
      | 'invalid_url'
      | 'invalid_selector'
      | 'missing_arguments'
      | 'version_mismatch'
      | 'daemon_unavailable'
      | 'browser_not_found'
      | 'browser_unavailable'
      | 'ambiguous_browser'
      | 'no_agent'
      | 'model_auth'
      | 'model_unreachable'
      | 'no_page'
      | 'page_gone'
      | 'page_blocked'
      | 'navigation_failed'
      | 'target_not_found'
      | 'ambiguous_target'
      | 'stale_ref'
      | 'not_actionable'
      | 'covered'
      | 'input_not_delivered'
      | 'value_rejected'
      | 'no_such_option'
      | 'submit_blocked'
      | 'dialog_open'
      | 'no_dialog'
      | 'script_failed'
      | 'download_failed'
      | 'file_error'
      | 'check_failed'
      | 'invalid_skill'
      | 'limit_exceeded'
      | 'forbidden'
      | 'site_blocked'
      | 'tab_not_owned'
      | 'declined'
      | 'stopped_by_user'
      | 'cancelled'
      | 'not_found'
      | 'conflict'
      | 'unsupported'
      | 'model_failed'
      | 'agent_failed'
      | 'storage'
      | 'internal'
      | 'timeout'
      | 'page_unresponsive'
      | 'outcome_unknown'
    )
  | 'other';
/**
 * A next step. Later versions add kinds: for one that you do not know, show the error's `hint`.
 */
export type Remedy =
  | {
      kind: 'tool';
      tool: ToolRemedy;
    }
  | {
      kind: 'list';
      what: Listing;
    }
  | {
      kind: 'chat';
      id: string;
      action: ChatRemedy;
    }
  | {
      kind: 'schedule';
      id: string;
      action: ScheduleRemedy;
    }
  | {
      kind: 'skill';
      name: string;
      action: SkillRemedy;
    }
  | {
      kind: 'clear_run';
      schedule: string;
      conversation?: string | null;
    }
  | {
      kind: 'start_chat';
    }
  | {
      kind: 'create_skill';
    }
  | {
      kind: 'start_recording';
    }
  | {
      kind: 'stop_recording';
    }
  | {
      kind: 'set_up_model';
    }
  | {
      kind: 'store_key';
      provider?: string | null;
    }
  | {
      kind: 'store_secret';
    }
  | {
      kind: 'grant_sites';
      sites: string[];
    }
  | {
      kind: 'allow_folder';
    }
  | {
      kind: 'set_rights';
    }
  | {
      kind: 'set_config';
      key: string;
      value: string;
    }
  | {
      kind: 'unset_config';
      key: string;
    }
  | {
      kind: 'fix_variable';
      name: string;
    }
  | {
      kind: 'pick_model';
    }
  | {
      kind: 'replace';
    }
  | {
      kind: 'take_over';
      conversation: string;
    }
  | {
      kind: 'allow_more_time';
    }
  | {
      kind: 'flag';
      flag: string;
    }
  | {
      kind: 'read_help';
    }
  | {
      kind: 'read_log';
    }
  | {
      kind: 'run_doctor';
    }
  | {
      kind: 'restart_daemon';
    }
  | {
      kind: 'set_up_extension';
    };
export type ToolRemedy =
  | 'open'
  | 'find'
  | 'answer_dialog'
  | 'type_text'
  | 'await_download'
  | 'list_all_tabs'
  | 'list_user_tabs'
  | 'new_tab'
  | 'select_tab'
  | 'borrow_tab'
  | 'return_tab'
  | 'close_tab'
  | 'close_user_tab'
  | 'activate_user_tab';
export type Listing =
  'agents' | 'providers' | 'chats' | 'schedules' | 'skills' | 'sites' | 'sessions' | 'paired_browsers';
export type ScheduleRemedy = 'show' | 'accept_skill';
export type SkillRemedy = ('show' | 'enable') | 'learn_steps';
export type KeyPlace = 'keychain' | 'encrypted';
/**
 * What an approval is asked for.
 */
export type Subject =
  | {
      type: 'step';
      call: StepCall;
    }
  | {
      type: 'site';
      site: string;
      /**
       * It is on this machine or a private network, and the conversation has read a page from outside.
       */
      private?: boolean;
      need?: SiteNeed;
      /**
       * The page that the agent was working on, if that is another.
       */
      from?: string | null;
      /**
       * The agent's last words. A page may have dictated them.
       */
      said?: string | null;
    }
  | {
      type: 'own_tool';
      tool: string;
    };
/**
 * What a method can change, from least to most.
 */
export type Effect = 'passive_read' | 'transient_input' | 'browser_mutation' | 'control';
/**
 * What the agent did that needs the site.
 */
export type SiteNeed = 'open' | 'follow' | 'read_tab' | 'use_tab' | 'frame';
export type Blocker = 'login' | 'human_verification' | 'missing_input';
export type Button = 'left' | 'right' | 'middle';
export type ChatEvent =
  | {
      type: 'created';
      options: ChatOptions;
      continues?: string | null;
    }
  | {
      type: 'options_changed';
      options: ChatOptions;
    }
  | {
      type: 'renamed';
      title: string;
    }
  | {
      type: 'starred';
      starred: boolean;
    }
  | {
      type: 'archived';
      archived: boolean;
    }
  | {
      type: 'continued';
      id: string;
    }
  | {
      type: 'message_queued';
      message: Message;
      first: boolean;
    }
  | {
      type: 'message_edited';
      id: string;
      text: string;
    }
  | {
      type: 'message_removed';
      id: string;
    }
  | {
      type: 'queue_resumed';
    }
  | {
      type: 'request_started';
      message: Message;
      options: ChatOptions;
    }
  | {
      type: 'process_started';
      process: AgentProcess;
    }
  | {
      type: 'processes_ended';
    }
  | {
      type: 'text';
      text: string;
    }
  | {
      type: 'usage';
      usage: TokenUsage;
    }
  | {
      type: 'compacted';
    }
  | {
      type: 'hint';
      kind: HintKind;
      text: string;
    }
  | {
      type: 'approval_asked';
      approval: Approval;
    }
  | {
      type: 'approval_answered';
      approval: number;
      allowed: boolean;
      /**
       * Of a yes to a site.
       */
      extent?: Extent | null;
    }
  | {
      type: 'step_started';
      step: number;
      call: StepCall;
    }
  | {
      type: 'step_ended';
      step: number;
      result: StepResult;
    }
  | {
      type: 'pause_requested';
    }
  | {
      type: 'paused';
      tabs: TabState[];
    }
  | {
      type: 'drift_found';
      drift: Drift[];
    }
  | {
      type: 'resumed';
    }
  | {
      type: 'stop_requested';
    }
  | {
      type: 'request_ended';
      ending: Ending;
    }
  | {
      type: 'video';
      of: number;
      video: Video;
    }
  | {
      type: 'compared';
      news: News;
    }
  | {
      type: 'file_delivered';
      digest: string;
      path: string;
    };
export type TraceStep =
  | {
      type: 'open';
      url: string;
    }
  | {
      type: 'new_tab';
      url: string;
    }
  | {
      type: 'switch_tab';
      tab: number;
      /**
       * Where several tabs are unused, the one at this address is meant instead.
       */
      url?: string | null;
    }
  | {
      type: 'back';
    }
  | {
      type: 'forward';
    }
  | {
      type: 'reload';
    }
  | {
      type: 'click';
      target: Locator;
      button?: Button | null;
      modifiers?: string | null;
    }
  | {
      type: 'dblclick';
      target: Locator;
    }
  | {
      type: 'hover';
      target: Locator;
    }
  | {
      type: 'focus';
      target: Locator;
    }
  | {
      type: 'check';
      target: Locator;
    }
  | {
      type: 'uncheck';
      target: Locator;
    }
  | {
      type: 'fill';
      target: Locator;
      text: string;
      /**
       * Replace only this part of the field's text.
       */
      replace?: string | null;
    }
  | {
      type: 'type';
      target: Locator;
      text: string;
    }
  | {
      type: 'set';
      target: Locator;
      value: string;
    }
  | {
      type: 'select';
      target: Locator;
      labels: string[];
    }
  | {
      type: 'drag';
      from: Locator;
      to: Locator;
    }
  | {
      type: 'press';
      key: string;
    }
  | {
      type: 'keyboard';
      text: string;
    }
  | {
      type: 'scroll';
      target?: Locator | null;
      direction?: Direction | null;
      pixels?: number | null;
    }
  | {
      type: 'upload';
      target: Locator;
      files: string[];
    }
  | {
      type: 'download';
      target: Locator;
      path: string;
    }
  | {
      type: 'dialog';
      accept: boolean;
      text?: string | null;
    }
  | {
      type: 'ask';
      message: string;
      text?: string | null;
      url?: string | null;
    }
  | {
      type: 'extract';
      target?: string | null;
      /**
       * Such as link=a@href. Else inferred.
       */
      fields?: string[];
      /**
       * Target of "next" or "load more".
       */
      next?: string | null;
      limit?: number | null;
      /**
       * A .csv, .xlsx, .json or .md file.
       */
      output?: string | null;
      append?: boolean;
    }
  | {
      type: 'get';
      what: Property;
      target?: string | null;
      /**
       * The attribute, for attr.
       */
      name?: string | null;
      format?: TableFormat | null;
    }
  | {
      type: 'read';
      source: string;
      find?: string | null;
      page?: number | null;
      sheet?: string | null;
    }
  | {
      type: 'save';
      name: string;
      append?: boolean;
    }
  | {
      type: 'script';
      code: string;
      args?: {
        [k: string]: unknown;
      };
    }
  | {
      type: 'wait';
      target?: Locator | null;
      /**
       * A CSS selector or `text=WORDS`, for a part of the page that has no role and name.
       */
      selector?: string | null;
      text?: string | null;
      /**
       * Part of the URL; `*` is a wildcard.
       */
      url?: string | null;
      count?: number | null;
      value?: string | null;
      download?: string | null;
      gone?: boolean;
    }
  | {
      type: 'expect';
      target?: Locator | null;
      /**
       * A CSS selector or `text=WORDS`, for a part of the page that has no role and name.
       */
      selector?: string | null;
      text?: string | null;
      /**
       * Part of the URL; `*` is a wildcard.
       */
      url?: string | null;
      count?: number | null;
      value?: string | null;
      download?: string | null;
      gone?: boolean;
    };
export type Direction = 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom';
export type Property =
  | 'text'
  | 'table'
  | 'value'
  | 'attr'
  | 'html'
  | 'title'
  | 'url'
  | 'count'
  | 'box'
  | 'visible'
  | 'enabled'
  | 'checked'
  | 'tools';
export type TableFormat = 'csv' | 'json';
/**
 * Who last wrote it, as the daemon saw it. Nothing in a skill's files changes this.
 */
export type SkillAuthor = 'builtin' | 'user' | 'agent';
/**
 * Who sent a message. The daemon sets it, so no client can pass for a schedule.
 */
export type MessageOrigin =
  | {
      type: 'client';
    }
  | {
      type: 'schedule';
      id: string;
      /**
       * Present when an agent worded the task. Then only these sites are free, and not all that the task names.
       */
      free_sites?: string[] | null;
      notify?: Notify;
    }
  | {
      type: 'row';
      number: number;
    };
/**
 * When the user is told of a run.
 */
export type Notify = ('always' | 'never') | 'change';
export type HintKind =
  ('repeated_result' | 'repeated_failure' | 'silence' | 'page_not_read') | 'retry' | 'page_changed' | 'agent';
/**
 * How far a yes to a site goes.
 */
export type Extent = 'conversation' | 'always' | 'every_site';
export type StepOutcome = 'done' | 'arrived' | 'failed' | 'unknown';
export type Outcome = 'done' | 'arrived';
export type Did =
  | {
      type: 'checked';
    }
  | {
      type: 'unchecked';
    }
  | {
      type: 'filled';
    }
  | {
      type: 'selected';
      labels: string[];
    };
/**
 * What a step did to the page that it began on.
 */
export type Impact = 'reloaded' | 'left' | 'tried' | 'changed';
/**
 * Whether a file's bytes are of the type that its name claims.
 */
export type TypeMatch = 'matches' | 'differs' | 'unknown';
export type CheckState = ('passed' | 'failed') | 'held_before' | 'outdated' | 'missing';
export type ChatState =
  | ('running' | 'paused' | 'failed' | 'stopped')
  | 'idle'
  | 'pause_requested'
  | 'stop_requested'
  | 'completed'
  | 'unknown';
/**
 * What the daemon's own checks say about a request, whatever the agent claims.
 */
export type Verdict = ('checks_passed' | 'some_checks_passed' | 'not_checked' | 'blocked') | 'already_so';
export type Video =
  | {
      state: 'recording';
    }
  | {
      state: 'processing';
    }
  | {
      state: 'ready';
      file: KeptFile;
      cut: boolean;
    }
  | {
      state: 'failed';
      reason: string;
    };
/**
 * What a watcher is sent.
 */
export type ChatUpdate =
  | {
      type: 'entry';
      id: string;
      entry: JournalEntry;
    }
  | {
      type: 'delta';
      id: string;
      text: string;
    }
  | {
      type: 'retracted';
      id: string;
    }
  | {
      type: 'changed';
      conversation: Conversation;
    }
  | {
      type: 'deleted';
      id: string;
    };
export type FileInput =
  | {
      path: string;
    }
  | {
      data: {
        name: string;
        base64: string;
      };
    }
  | {
      kept: string;
    };
export type FindBy = ('css' | 'text' | 'label') | 'button';
export type StorageArea = 'local' | 'session';
export type GroupColor = 'grey' | 'blue' | 'red' | 'yellow' | 'green' | 'pink' | 'purple' | 'cyan' | 'orange';
export type ParameterKind = ('text' | 'number' | 'boolean') | 'list' | 'object';
export type SkillSource = ('builtin' | 'imported') | 'written' | 'external';

export interface Shared {}
/**
 * An absent option keeps its earlier value, and an empty text returns it to its default.
 */
export interface ChatOptions {
  /**
   * builtin, or the id of an agent CLI.
   */
  agent?: string | null;
  /**
   * The built-in agent's provider, or a saved instance of one.
   */
  provider?: string | null;
  base_url?: string | null;
  model?: string | null;
  /**
   * The tools that the agent may use. Absent means the default set.
   */
  tools?: string[] | null;
  /**
   * Reasoning effort, in the model's own words, such as low or high.
   */
  effort?: string | null;
  /**
   * Codex's service tier.
   */
  service_tier?: string | null;
  permission?: Permission | null;
  /**
   * The only sites that it may visit: hosts, with a port or `*.` if need be. Empty or `*` means any.
   */
  sites?: string[] | null;
  /**
   * Folders that it may upload from and save into, beside its own. Absolute paths.
   */
  folders?: string[] | null;
  /**
   * Offer raw keyboard input, for canvas editors. If absent, only when `tools` names `keyboard`.
   */
  allow_keyboard?: boolean | null;
  /**
   * Offer `eval`. If absent, only when `tools` names it.
   */
  allow_eval?: boolean | null;
  /**
   * Tools for traffic, cookies and the like, which it has only if they are named here or in `tools`.
   */
  allow?: string[] | null;
  /**
   * Let the agent read and change the skill library. If absent, only when `tools` names `skill`.
   */
  allow_skills?: boolean | null;
  /**
   * Let the agent make, change and start schedules. If absent, only when `tools` names `schedule`.
   */
  allow_schedules?: boolean | null;
  /**
   * The most tool calls that one reply may make. A batch counts as one.
   */
  max_steps?: number | null;
}
/**
 * A failure as every client sees it. `message` may quote a page; `hint` never does.
 */
export interface Error {
  code: ErrorCode;
  message: string;
  /**
   * What to do next, for a terminal: `advice`, then `remedy` as a command.
   */
  hint: string;
  /**
   * Beside a `remedy`, the part of `hint` that suits every client.
   */
  advice?: string | null;
  /**
   * The next step, for a client that words it itself. Without one, `hint` suits every client.
   */
  remedy?: Remedy | null;
  /**
   * The outcome is unknown, although `code` names the cause instead of saying `outcome_unknown`.
   */
  may_have_happened?: boolean;
}
export interface AgentProcess {
  pid: number;
  /**
   * Its start time in the system's terms, which tells it from a later process with the same number.
   */
  started: string;
}
export interface Approval {
  /**
   * Unique in its conversation.
   */
  number: number;
  /**
   * In plain words, such as `click button "Pay"`.
   */
  summary: string;
  /**
   * The page that it would act on.
   */
  url?: string | null;
  /**
   * What it would type or run. Shown while the question is open, and never stored.
   */
  detail?: string | null;
  /**
   * What `summary` says, for a client that words it itself.
   */
  subject?: Subject | null;
}
/**
 * A tool call as it may be stored.
 */
export interface StepCall {
  method: string;
  effect: Effect;
  /**
   * In plain words, such as `fill @e3`.
   */
  summary: string;
  /**
   * Text to type is withheld until a receipt shows that its field is not sensitive.
   */
  params: unknown;
  /**
   * The address of the page that it is aimed at.
   */
  page?: string | null;
  /**
   * Those of its targets whose elements were known before it ran.
   */
  targets?: NamedTarget[];
  /**
   * The step of the `script` or `extract` that took this one.
   */
  within?: number | null;
}
export interface NamedTarget {
  /**
   * As the call has it, such as `@e3`.
   */
  written: string;
  element: TargetInfo;
}
/**
 * An element, named so that a later visit can find it again.
 */
export interface TargetInfo {
  role: string;
  name: string;
  /**
   * What tells it from others of that name, such as `row: Lamp`.
   */
  context?: string | null;
  /**
   * It holds a password, card number or one-time code.
   */
  sensitive: boolean;
}
/**
 * A tab of the user's, as it was when the message was sent.
 */
export interface AttachedPage {
  /**
   * The id of its browser.
   */
  browser: string;
  tab: number;
  url: string;
  title: string;
  /**
   * Of its text, if the message had to wait. It is empty if the text could not be read then.
   */
  digest?: string | null;
}
export interface ByPlace {
  locator: Locator;
  /**
   * What its row says.
   */
  texts: string[];
  /**
   * It was chosen for its place, as with `tr:first-child`.
   */
  is_meant: boolean;
}
/**
 * Every part must hold. Texts are compared whole; case and spacing do not matter.
 */
export interface Locator {
  /**
   * The ARIA role, or `generic` for an element that has none.
   */
  role: string;
  /**
   * The accessible name. At its end, `(#)` stands for any count in brackets, or none.
   */
  name?: string;
  /**
   * The text that names the row, list item or card around it.
   */
  row?: string | null;
  /**
   * Other texts that this row shows.
   */
  with?: string[];
  /**
   * The name of the form, group or section around it.
   */
  group?: string | null;
  /**
   * The heading above it.
   */
  under?: string | null;
  /**
   * The text just before it.
   */
  after?: string | null;
  /**
   * It is in a dialog.
   */
  dialog?: boolean;
  /**
   * The title of its frame, or else that frame's path. Absent in the top document.
   */
  frame?: string | null;
  /**
   * It is meant by its row's place in a list, whatever that row says. An empty name then stands for any.
   */
  place?: ListPlace | null;
}
export interface ListPlace {
  /**
   * 1 is the first, and -1 the last.
   */
  nth: number;
  /**
   * A CSS selector for this element and its like in the other rows.
   */
  among: string;
}
export interface ChangedLine {
  /**
   * Else it is gone.
   */
  is_new: boolean;
  text: string;
}
export interface Message {
  id: string;
  text: string;
  /**
   * The steps that answer it, in place of an agent.
   */
  replay?: ReplayPlan | null;
  images: KeptFile[];
  /**
   * The agent can read and upload them by their names.
   */
  files?: KeptFile[];
  elements?: SentElement[];
  page?: AttachedPage | null;
  skill?: SentSkill | null;
  /**
   * It asks for a video.
   */
  record?: boolean;
  origin?: MessageOrigin;
}
/**
 * A message's own copy of the steps that it replays.
 */
export interface ReplayPlan {
  skill: string;
  trace: Trace;
  /**
   * A value for each parameter.
   */
  arguments: {
    [k: string]: string;
  };
  takeover: boolean;
  /**
   * An earlier request did the steps before this stop, and an agent goes on from it.
   */
  stopped?: ReplayStop | null;
}
/**
 * Steps that Tabhand can replay. In any text, `{{NAME}}` stands for a parameter.
 */
export interface Trace {
  version: number;
  parameters?: TraceParameter[];
  /**
   * @maxItems 500
   */
  steps: TraceStep[];
  /**
   * Sites that the steps come to by a link or redirect. Like those that they open, these need no question.
   */
  other_sites?: string[];
}
export interface TraceParameter {
  /**
   * Letters, digits and `_`.
   */
  name: string;
  /**
   * The label of the field that it is typed into.
   */
  label?: string;
  /**
   * Absent when an argument must be given.
   */
  default?: string | null;
  /**
   * Unless it is given, it takes the value of this earlier parameter.
   */
  same_as?: string | null;
}
export interface ReplayStop {
  /**
   * Counted from 1.
   */
  step: number;
  error: Error;
}
/**
 * A file kept with its conversation, and verified on every read.
 */
export interface KeptFile {
  name: string;
  mime: string;
  bytes: number;
  /**
   * SHA-256, in hex.
   */
  digest: string;
}
export interface SentElement {
  element: PickedElement;
  /**
   * Absent also when the model takes no images.
   */
  picture?: KeptFile | null;
}
export interface PickedElement {
  /**
   * The address of its page.
   */
  url: string;
  /**
   * A few words that name it, such as `button "Buy"`.
   */
  label: string;
  /**
   * CSS. ` >>> ` steps into a shadow root or a frame.
   */
  selector: string;
  text: string;
  html: string;
  /**
   * Computed styles, one declaration a line.
   */
  styles: string;
  source?: SourceLocation | null;
}
/**
 * Where a development build says that an element is written.
 */
export interface SourceLocation {
  path: string;
  /**
   * Counts from 1. Absent when the build names only the file.
   */
  line?: number | null;
}
/**
 * A message's own copy of its skill, from the moment of sending. The arguments are in the message's text.
 */
export interface SentSkill {
  id: string;
  name: string;
  author: SkillAuthor;
  /**
   * All its files, as a `.skill` archive.
   */
  package: KeptFile;
}
export interface TokenUsage {
  /**
   * All input, cached or not.
   */
  input: number;
  cached: number;
  output: number;
}
export interface StepResult {
  outcome: StepOutcome;
  /**
   * In plain words: the receipt, or the cause of the failure.
   */
  summary: string;
  /**
   * The call again, with whatever its receipt allows to be kept.
   */
  call: StepCall;
  receipt?: Receipt | null;
  error?: Error | null;
  /**
   * The start of what the agent was told.
   */
  output: string;
  /**
   * The page on show afterwards.
   */
  url?: string | null;
  /**
   * The HTTP status of that page, when the step loaded it.
   */
  status?: number | null;
  impact?: Impact | null;
  files: ResultFile[];
  rows?: CollectedRows | null;
  check?: RecordedCheck | null;
  /**
   * A check's target, named so that a replay finds it.
   */
  located?: Located | null;
}
/**
 * Proof that an action reached a page.
 */
export interface Receipt {
  outcome: Outcome;
  /**
   * In plain words, such as `clicked button "Remove" (row: Lamp)`.
   */
  summary: string;
  /**
   * How it set a field.
   */
  did?: Did | null;
  target?: TargetInfo | null;
  /**
   * The page that was acted on.
   */
  url: string;
  /**
   * Names that page's document, and changes with every load.
   */
  document: string;
  /**
   * The browser's name for that page's tab.
   */
  tab?: string;
  /**
   * In a conversation: its targets, named so that a replay finds them.
   */
  located?: Located[];
}
/**
 * An element, as it was when it was used.
 */
export interface Located {
  locator: Locator;
  /**
   * No other element fitted the locator.
   */
  unique: boolean;
  /**
   * When only an id names its row: the row's other texts that no rival row has.
   */
  beside?: string[];
  /**
   * The other way to name an element in a list.
   */
  by_place?: ByPlace | null;
}
/**
 * `mime` is the type that its name claims.
 */
export interface ResultFile {
  name: string;
  mime: string;
  bytes: number;
  /**
   * SHA-256, in hex.
   */
  digest: string;
  type_match?: TypeMatch;
  /**
   * The type that its bytes show.
   */
  found?: string | null;
  /**
   * Where the step also saved it.
   */
  path?: string | null;
  /**
   * The step added to the file of that name, so this one stands for the earlier ones.
   */
  appended?: boolean;
}
/**
 * What an `extract` step collected.
 */
export interface CollectedRows {
  count: number;
  /**
   * It reached the end of the list.
   */
  complete: boolean;
  /**
   * Why it did not.
   */
  reason?: string | null;
  /**
   * JSON with `headers` and `rows`. Absent if it could not be kept.
   */
  table?: KeptFile | null;
}
export interface RecordedCheck {
  /**
   * Such as `c3`. Unique in its conversation.
   */
  id: string;
  step: number;
  /**
   * What it asked, such as `the page shows "Saved"`.
   */
  summary: string;
  state: CheckState;
  url?: string | null;
  /**
   * The tab and the document that it passed on.
   */
  tab: string;
  document: string;
  /**
   * The digest of the download that it looked at.
   */
  digest?: string | null;
  /**
   * The agent has left its page since.
   */
  left?: boolean;
}
export interface TabState {
  id: string;
  url: string;
}
export interface Drift {
  was: string;
  /**
   * Absent when the tab has closed.
   */
  now?: string | null;
}
export interface Ending {
  /**
   * completed, failed, stopped or unknown.
   */
  state: ChatState;
  /**
   * The agent's last words, after its last step.
   */
  answer?: string | null;
  verdict: Verdict;
  /**
   * Absent when it was not recorded.
   */
  evidence?: Evidence | null;
  error?: Error | null;
  replay?: ReplayReport | null;
}
export interface Evidence {
  /**
   * The page attached to the message.
   */
  sent_with?: AttachedPage | null;
  /**
   * The addresses of the pages on which a receipt confirms an action.
   */
  acted_on: string[];
  /**
   * Pages that were the target of a browser tool, with no receipt of an action.
   */
  pointed_at: string[];
  /**
   * There were more pages than the lists hold.
   */
  more_pages: boolean;
  /**
   * Actions whose outcome was not recorded. They may have happened.
   */
  unrecorded: number;
  /**
   * It has acted in a page, or tried to. Going from page to page is not acting.
   */
  acted?: boolean;
  checks: RecordedCheck[];
  /**
   * As the agent last stated them.
   */
  requirements: JudgedRequirement[];
  blocked?: Blocker | null;
}
export interface JudgedRequirement {
  /**
   * In the agent's words.
   */
  text: string;
  checks: Citation[];
  /**
   * The agent found it to be so, and does not claim to have done it.
   */
  already?: boolean;
}
export interface Citation {
  id: string;
  state: CheckState;
}
export interface ReplayReport {
  skill: string;
  /**
   * How many steps the skill has, checks included.
   */
  steps: number;
  /**
   * The step that did not hold, counted from 1.
   */
  stopped_at?: number | null;
  /**
   * An agent took over, and this is the number of its first step in the request.
   */
  agent_from?: number | null;
  /**
   * The agent finished the task, so `replay.proposal` has a change to show.
   */
  repairable: boolean;
  /**
   * What the skill's script returned.
   */
  value?: unknown;
}
export interface News {
  /**
   * What the user is to be told, in English. Absent if nothing has changed.
   */
  text?: string | null;
  /**
   * No earlier run has a result to compare with.
   */
  is_first?: boolean;
  /**
   * This run failed.
   */
  failed?: boolean;
  /**
   * The last one failed, and this one did not.
   */
  recovered?: boolean;
  /**
   * The first of the lines that differ, and how many others do.
   */
  changes?: ChangedLine[];
  more_changes?: number;
}
/**
 * One message and the work that answers it.
 */
export interface ChatRequest {
  /**
   * Counts from 1.
   */
  number: number;
  message_id: string;
  /**
   * Where its message came from.
   */
  origin?: MessageOrigin;
  /**
   * Where its entries start in the journal.
   */
  first_seq: number;
  /**
   * How many steps it has started.
   */
  steps: number;
  /**
   * Steps with an intent and no outcome.
   */
  open_steps: number[];
  /**
   * The steps of a `script` or `extract` that is running. They send nothing themselves, so they can be paused.
   */
  open_jobs?: number[];
  /**
   * Questions that wait for the user.
   */
  approvals: Approval[];
  /**
   * Its tabs when it was paused.
   */
  tabs: TabState[];
  /**
   * What changed during the pause. Resuming needs the user to accept it.
   */
  drift: Drift[];
  usage: TokenUsage;
  /**
   * So far. When the request ends, it moves into the ending.
   */
  evidence?: Evidence | null;
  ending?: Ending | null;
}
export interface JournalEntry {
  /**
   * Counts from 1 in each conversation, without gaps.
   */
  seq: number;
  version: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  at: number;
  /**
   * The request that it belongs to.
   */
  request?: number | null;
  event: ChatEvent;
}
export interface Conversation {
  id: string;
  title: string;
  state: ChatState;
  options: ChatOptions;
  /**
   * Messages that wait for their turn.
   */
  queue: Message[];
  /**
   * Set by a failure or interruption, until the user resumes.
   */
  queue_paused: boolean;
  /**
   * The queued message that may pass a paused queue.
   */
  next_message_id?: string | null;
  /**
   * The running request, or else the last one.
   */
  request?: ChatRequest | null;
  /**
   * Processes of an agent CLI that are not known to have exited.
   */
  processes: AgentProcess[];
  /**
   * How many approvals it has asked for.
   */
  asked: number;
  /**
   * How many checks it has made.
   */
  checked?: number;
  /**
   * The requests whose video is being recorded or processed.
   */
  pending_videos?: number[];
  /**
   * Of a run of a schedule that tells only of changes, once it has been compared with the last.
   */
  news?: News | null;
  starred: boolean;
  /**
   * Times are milliseconds since the Unix epoch.
   */
  archived_at?: number | null;
  created_at: number;
  updated_at: number;
  continues?: string | null;
  continued_in?: string | null;
  /**
   * The number of its newest journal entry.
   */
  last_seq: number;
}
export interface Sent {
  conversation: Conversation;
  /**
   * The number of the entry that holds the message.
   */
  seq: number;
  /**
   * It had been sent before, so nothing happened.
   */
  duplicate: boolean;
}
/**
 * One side of a handshake.
 */
export interface Peer {
  version: string;
  /**
   * The oldest version that it talks to.
   */
  minimum: string;
}
export interface Find {
  by: FindBy;
  query: string;
}
/**
 * Finds exactly what a locator names, and nothing like it.
 */
export interface Seek {
  locator: Locator;
}
export interface Share {
  drawn: number;
  /**
   * Absent if the page does not say.
   */
  total?: number | null;
}
export interface StorageItem {
  name: string;
  value: string;
}
export interface TablePart {
  rows?: Share | null;
  columns?: Share | null;
}
export interface SkillDetail {
  skill: SkillInfo;
  draft: SkillDraft;
  /**
   * The paths of its other files.
   */
  files: string[];
}
export interface SkillInfo {
  /**
   * From the daemon. It outlasts edits and renames.
   */
  id: string;
  name: string;
  description: string;
  author: SkillAuthor;
  source: SkillSource;
  /**
   * Where it was imported from, or the folder that holds an external one.
   */
  location?: string | null;
  read_only: boolean;
  enabled: boolean;
  auto_run: boolean;
  /**
   * It holds `steps.json` or `script.js`, so it can be replayed.
   */
  has_steps: boolean;
  /**
   * It holds code, which a replay runs.
   */
  has_script?: boolean;
  parameters: SkillParameter[];
  /**
   * The whitelist, without the names that mean nothing here.
   */
  tools?: string[] | null;
  sites: string[];
  url_patterns: string[];
  /**
   * What its file says that Tabhand cannot follow.
   */
  warnings: string[];
  /**
   * Changes whenever its SKILL.md does.
   */
  revision: string;
}
/**
 * One property of a skill's schema, for a form or a prompt.
 */
export interface SkillParameter {
  name: string;
  description: string;
  kind: ParameterKind;
  /**
   * It has no default, and a run needs it.
   */
  required: boolean;
  /**
   * The only values that it takes, if the schema lists them.
   */
  choices: string[];
  default?: string | null;
}
/**
 * What a skill's SKILL.md says.
 */
export interface SkillDraft {
  name: string;
  description?: string;
  /**
   * The instructions. `{{NAME}}` stands for an argument.
   */
  template: string;
  /**
   * A JSON Schema of an object. If absent when saved, each `{{NAME}}` becomes a required text.
   */
  parameters?: unknown;
  /**
   * The whitelist. Absent leaves the conversation's tools as they are.
   */
  tools?: string[] | null;
  /**
   * The only sites that it may visit. Empty leaves the conversation's as they are.
   */
  sites?: string[];
  /**
   * The pages that it is suggested on, such as `shop.example/orders/*`.
   */
  url_patterns?: string[];
}
export interface SkillList {
  skills: SkillInfo[];
  /**
   * Folders that hold a skill which cannot be used.
   */
  problems: SkillProblem[];
}
export interface SkillProblem {
  folder: string;
  cause: string;
}
