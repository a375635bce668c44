// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Receipt = shared.Receipt;
export type TargetInfo = shared.TargetInfo;
export type Busy = 'request' | 'navigation' | 'page' | 'timer';
export type Property = shared.Property;
export type TableFormat = shared.TableFormat;
export type TablePart = shared.TablePart;
export type Located = shared.Located;
export type Direction = shared.Direction;
export type Button = shared.Button;
export type MouseAction = 'move' | 'click' | 'dblclick' | 'down' | 'up' | 'wheel';
export type TabScope = 'own' | 'user' | 'all';
/**
 * A tool's result, with its type named in `kind`.
 */
export type ToolOutput =
  | (ActionReport & {
      kind: 'action';
    })
  | (Snapshot & {
      kind: 'snapshot';
    })
  | (Reading & {
      kind: 'reading';
    })
  | (Capture & {
      kind: 'capture';
    })
  | (ConsoleLog & {
      kind: 'console';
    })
  | (NetworkLog & {
      kind: 'network';
    })
  | (SequenceReport & {
      kind: 'sequence';
    })
  | (Closed & {
      kind: 'closed';
    })
  | (SkillList & {
      kind: 'skills';
    })
  | (SkillDetail & {
      kind: 'skill';
    })
  | (SkillChange & {
      kind: 'skill_change';
    })
  | (SkillText & {
      kind: 'skill_text';
    })
  | (TabList & {
      kind: 'tabs';
    })
  | (TabText & {
      kind: 'tab_text';
    })
  | (TabReport & {
      kind: 'tab';
    })
  | (Checked & {
      kind: 'check';
    })
  | (Conclusion & {
      kind: 'conclusion';
    })
  | (ScheduleReport & {
      kind: 'schedules';
    })
  | (DocumentContent & {
      kind: 'document';
    })
  | (Extraction & {
      kind: 'rows';
    })
  | (WrittenFile & {
      kind: 'written';
    })
  | (ScriptReport & {
      kind: 'script';
    })
  | (Applied & {
      kind: 'applied';
    })
  | (Exchange & {
      kind: 'exchange';
    })
  | (CookieList & {
      kind: 'cookies';
    })
  | (StorageItems & {
      kind: 'storage';
    })
  | (ClipboardText & {
      kind: 'clipboard';
    });
export type SkillList = shared.SkillList;
export type SkillDetail = shared.SkillDetail;
export type Verdict = shared.Verdict;
export type JudgedRequirement = shared.JudgedRequirement;
export type ErrorCode = shared.ErrorCode;
export type SameSite = 'Strict' | 'Lax' | 'None';
export type StorageItem = shared.StorageItem;
export type GroupColor = shared.GroupColor;
/**
 * A call of any tool, as `{method, params}`.
 */
export type ToolCall =
  PageCall | TabCall | SequenceCall | DataCall | DevtoolsCall | TaskCall | SkillCall | ScheduleCall;
export type PageCall =
  | {
      method: 'page.open';
      params: Open;
    }
  | {
      method: 'page.back';
      params: Back;
    }
  | {
      method: 'page.forward';
      params: Forward;
    }
  | {
      method: 'page.reload';
      params: Reload;
    }
  | {
      method: 'page.snapshot';
      params: TakeSnapshot;
    }
  | {
      method: 'page.get';
      params: Get;
    }
  | {
      method: 'page.wait';
      params: Wait;
    }
  | {
      method: 'page.expect';
      params: Expect;
    }
  | {
      method: 'page.screenshot';
      params: Screenshot;
    }
  | {
      method: 'page.pdf';
      params: Pdf;
    }
  | {
      method: 'page.console';
      params: Console;
    }
  | {
      method: 'page.network';
      params: Network;
    }
  | {
      method: 'page.hover';
      params: Hover;
    }
  | {
      method: 'page.focus';
      params: Focus;
    }
  | {
      method: 'page.scroll';
      params: Scroll;
    }
  | {
      method: 'page.emulate';
      params: Emulate;
    }
  | {
      method: 'page.window';
      params: Window;
    }
  | {
      method: 'page.click';
      params: Click;
    }
  | {
      method: 'page.dblclick';
      params: DoubleClick;
    }
  | {
      method: 'page.check';
      params: Check;
    }
  | {
      method: 'page.uncheck';
      params: Uncheck;
    }
  | {
      method: 'page.fill';
      params: Fill;
    }
  | {
      method: 'page.type';
      params: Type;
    }
  | {
      method: 'page.select';
      params: Select;
    }
  | {
      method: 'page.set';
      params: SetField;
    }
  | {
      method: 'page.drag';
      params: Drag;
    }
  | {
      method: 'page.press';
      params: Press;
    }
  | {
      method: 'page.keyboard';
      params: Keyboard;
    }
  | {
      method: 'page.mouse';
      params: Mouse;
    }
  | {
      method: 'page.upload';
      params: Upload;
    }
  | {
      method: 'page.download';
      params: Download;
    }
  | {
      method: 'page.dialog';
      params: AnswerDialog;
    }
  | {
      method: 'page.invoke';
      params: Invoke;
    }
  | {
      method: 'page.eval';
      params: Eval;
    };
export type TabCall =
  | {
      method: 'session.close';
      params: Close;
    }
  | {
      method: 'tab.list';
      params: ListTabs;
    }
  | {
      method: 'tab.read';
      params: ReadTab;
    }
  | {
      method: 'tab.select';
      params: SelectTab;
    }
  | {
      method: 'tab.activate';
      params: ActivateTab;
    }
  | {
      method: 'tab.new';
      params: NewTab;
    }
  | {
      method: 'tab.close';
      params: CloseTab;
    }
  | {
      method: 'tab.borrow';
      params: BorrowTab;
    }
  | {
      method: 'tab.return';
      params: ReturnTab;
    }
  | {
      method: 'tidy.activate';
      params: ActivateUserTab;
    }
  | {
      method: 'tidy.close';
      params: CloseUserTabs;
    }
  | {
      method: 'tidy.group';
      params: GroupTabs;
    }
  | {
      method: 'tidy.ungroup';
      params: UngroupTabs;
    }
  | {
      method: 'tidy.move';
      params: MoveTab;
    }
  | {
      method: 'human.ask';
      params: AskHuman;
    };
export type SequenceCall =
  | {
      method: 'page.form';
      params: Form;
    }
  | {
      method: 'page.batch';
      params: Batch;
    };
export type DataCall =
  | {
      method: 'data.read';
      params: ReadDocument;
    }
  | {
      method: 'data.extract';
      params: Extract;
    }
  | {
      method: 'data.script';
      params: RunScript;
    };
export type DevtoolsCall =
  | {
      method: 'traffic.request';
      params: ShowRequest;
    }
  | {
      method: 'traffic.route';
      params: Route;
    }
  | {
      method: 'traffic.unroute';
      params: Unroute;
    }
  | {
      method: 'traffic.headers';
      params: SetHeaders;
    }
  | {
      method: 'traffic.credentials';
      params: SetCredentials;
    }
  | {
      method: 'traffic.trust';
      params: TrustSite;
    }
  | {
      method: 'traffic.record';
      params: StartHar;
    }
  | {
      method: 'traffic.har';
      params: StopHar;
    }
  | {
      method: 'cookies.get';
      params: GetCookies;
    }
  | {
      method: 'cookies.set';
      params: SetCookie;
    }
  | {
      method: 'cookies.clear';
      params: ClearCookies;
    }
  | {
      method: 'storage.get';
      params: GetStorage;
    }
  | {
      method: 'storage.set';
      params: SetStorage;
    }
  | {
      method: 'storage.clear';
      params: ClearStorage;
    }
  | {
      method: 'state.save';
      params: SaveState;
    }
  | {
      method: 'state.load';
      params: LoadState;
    }
  | {
      method: 'permit.location';
      params: SetLocation;
    }
  | {
      method: 'permit.permission';
      params: SetPermission;
    }
  | {
      method: 'clipboard.read';
      params: ReadClipboard;
    }
  | {
      method: 'clipboard.write';
      params: WriteClipboard;
    };
export type HarContent = 'text' | 'all' | 'none';
export type StorageArea = shared.StorageArea;
export type PermissionSetting = 'granted' | 'denied' | 'prompt';
export type TaskCall =
  | {
      method: 'task.conclude';
      params: Conclude;
    }
  | {
      method: 'task.save';
      params: SaveResult;
    };
export type Blocker = shared.Blocker;
export type SkillCall =
  | {
      method: 'library.list';
      params: ListLibrary;
    }
  | {
      method: 'library.read';
      params: ReadSkill;
    }
  | {
      method: 'library.create';
      params: CreateSkill;
    }
  | {
      method: 'library.update';
      params: UpdateSkill;
    }
  | {
      method: 'library.delete';
      params: RemoveSkill;
    }
  | {
      method: 'skill.file';
      params: ReadSkillFile;
    };
export type ScheduleCall =
  | {
      method: 'schedule.list';
      params: ReadSchedules;
    }
  | {
      method: 'schedule.create';
      params: CreateSchedule;
    }
  | {
      method: 'schedule.update';
      params: UpdateSchedule;
    }
  | {
      method: 'schedule.run';
      params: TriggerSchedule;
    }
  | {
      method: 'schedule.delete';
      params: DeleteSchedule;
    };
export type Permission = shared.Permission;
export type Notify = shared.Notify;
export type ByPlace = shared.ByPlace;
export type CheckState = shared.CheckState;
export type Citation = shared.Citation;
export type Did = shared.Did;
export type ListPlace = shared.ListPlace;
export type Locator = shared.Locator;
export type Outcome = shared.Outcome;
export type ParameterKind = shared.ParameterKind;
export type Share = shared.Share;
export type SkillAuthor = shared.SkillAuthor;
export type SkillDraft = shared.SkillDraft;
export type SkillInfo = shared.SkillInfo;
export type SkillParameter = shared.SkillParameter;
export type SkillProblem = shared.SkillProblem;
export type SkillSource = shared.SkillSource;

export interface ToolsMethods {
  'page.open': {
    effect: 'browser_mutation';
    params: Open;
    result: ActionReport;
  };
  'page.back': {
    effect: 'browser_mutation';
    params: Back;
    result: ActionReport;
  };
  'page.forward': {
    effect: 'browser_mutation';
    params: Forward;
    result: ActionReport;
  };
  'page.reload': {
    effect: 'browser_mutation';
    params: Reload;
    result: ActionReport;
  };
  'page.snapshot': {
    effect: 'passive_read';
    params: TakeSnapshot;
    result: Snapshot;
  };
  'page.get': {
    effect: 'passive_read';
    params: Get;
    result: Reading;
  };
  'page.wait': {
    effect: 'passive_read';
    params: Wait;
    result: ActionReport;
  };
  'page.expect': {
    effect: 'passive_read';
    params: Expect;
    result: Checked;
  };
  'page.screenshot': {
    effect: 'passive_read';
    params: Screenshot;
    result: Capture;
  };
  'page.pdf': {
    effect: 'passive_read';
    params: Pdf;
    result: Capture;
  };
  'page.console': {
    effect: 'passive_read';
    params: Console;
    result: ConsoleLog;
  };
  'page.network': {
    effect: 'passive_read';
    params: Network;
    result: NetworkLog;
  };
  'page.hover': {
    effect: 'transient_input';
    params: Hover;
    result: ActionReport;
  };
  'page.focus': {
    effect: 'transient_input';
    params: Focus;
    result: ActionReport;
  };
  'page.scroll': {
    effect: 'transient_input';
    params: Scroll;
    result: ActionReport;
  };
  'page.emulate': {
    effect: 'transient_input';
    params: Emulate;
    result: ActionReport;
  };
  'page.window': {
    effect: 'transient_input';
    params: Window;
    result: ActionReport;
  };
  'page.click': {
    effect: 'browser_mutation';
    params: Click;
    result: ActionReport;
  };
  'page.dblclick': {
    effect: 'browser_mutation';
    params: DoubleClick;
    result: ActionReport;
  };
  'page.check': {
    effect: 'browser_mutation';
    params: Check;
    result: ActionReport;
  };
  'page.uncheck': {
    effect: 'browser_mutation';
    params: Uncheck;
    result: ActionReport;
  };
  'page.fill': {
    effect: 'browser_mutation';
    params: Fill;
    result: ActionReport;
  };
  'page.type': {
    effect: 'browser_mutation';
    params: Type;
    result: ActionReport;
  };
  'page.select': {
    effect: 'browser_mutation';
    params: Select;
    result: ActionReport;
  };
  'page.set': {
    effect: 'browser_mutation';
    params: SetField;
    result: ActionReport;
  };
  'page.drag': {
    effect: 'browser_mutation';
    params: Drag;
    result: ActionReport;
  };
  'page.press': {
    effect: 'browser_mutation';
    params: Press;
    result: ActionReport;
  };
  'page.keyboard': {
    effect: 'browser_mutation';
    params: Keyboard;
    result: ActionReport;
  };
  'page.mouse': {
    effect: 'browser_mutation';
    params: Mouse;
    result: ActionReport;
  };
  'page.upload': {
    effect: 'browser_mutation';
    params: Upload;
    result: ActionReport;
  };
  'page.download': {
    effect: 'browser_mutation';
    params: Download;
    result: ActionReport;
  };
  'page.dialog': {
    effect: 'browser_mutation';
    params: AnswerDialog;
    result: ActionReport;
  };
  'page.invoke': {
    effect: 'browser_mutation';
    params: Invoke;
    result: ActionReport;
  };
  'page.eval': {
    effect: 'browser_mutation';
    params: Eval;
    result: Reading;
  };
  'session.close': {
    effect: 'browser_mutation';
    params: Close;
    result: Closed;
  };
  'tab.list': {
    effect: 'passive_read';
    params: ListTabs;
    result: TabList;
  };
  'tab.read': {
    effect: 'passive_read';
    params: ReadTab;
    result: TabText;
  };
  'tab.select': {
    effect: 'transient_input';
    params: SelectTab;
    result: TabReport;
  };
  'tab.activate': {
    effect: 'transient_input';
    params: ActivateTab;
    result: TabReport;
  };
  'tab.new': {
    effect: 'browser_mutation';
    params: NewTab;
    result: TabReport;
  };
  'tab.close': {
    effect: 'browser_mutation';
    params: CloseTab;
    result: TabReport;
  };
  'tab.borrow': {
    effect: 'browser_mutation';
    params: BorrowTab;
    result: TabReport;
  };
  'tab.return': {
    effect: 'browser_mutation';
    params: ReturnTab;
    result: TabReport;
  };
  'tidy.activate': {
    effect: 'transient_input';
    params: ActivateUserTab;
    result: TabReport;
  };
  'tidy.close': {
    effect: 'browser_mutation';
    params: CloseUserTabs;
    result: TabReport;
  };
  'tidy.group': {
    effect: 'browser_mutation';
    params: GroupTabs;
    result: TabReport;
  };
  'tidy.ungroup': {
    effect: 'browser_mutation';
    params: UngroupTabs;
    result: TabReport;
  };
  'tidy.move': {
    effect: 'browser_mutation';
    params: MoveTab;
    result: TabReport;
  };
  'human.ask': {
    effect: 'browser_mutation';
    params: AskHuman;
    result: TabReport;
  };
  'page.form': {
    effect: 'browser_mutation';
    params: Form;
    result: SequenceReport;
  };
  'page.batch': {
    effect: 'browser_mutation';
    params: Batch;
    result: SequenceReport;
  };
  'data.read': {
    effect: 'transient_input';
    params: ReadDocument;
    result: DocumentContent;
  };
  'data.extract': {
    effect: 'browser_mutation';
    params: Extract;
    result: Extraction;
  };
  'data.script': {
    effect: 'browser_mutation';
    params: RunScript;
    result: ScriptReport;
  };
  'traffic.request': {
    effect: 'passive_read';
    params: ShowRequest;
    result: Exchange;
  };
  'traffic.route': {
    effect: 'browser_mutation';
    params: Route;
    result: Applied;
  };
  'traffic.unroute': {
    effect: 'browser_mutation';
    params: Unroute;
    result: Applied;
  };
  'traffic.headers': {
    effect: 'browser_mutation';
    params: SetHeaders;
    result: Applied;
  };
  'traffic.credentials': {
    effect: 'browser_mutation';
    params: SetCredentials;
    result: Applied;
  };
  'traffic.trust': {
    effect: 'browser_mutation';
    params: TrustSite;
    result: Applied;
  };
  'traffic.record': {
    effect: 'transient_input';
    params: StartHar;
    result: Applied;
  };
  'traffic.har': {
    effect: 'transient_input';
    params: StopHar;
    result: Applied;
  };
  'cookies.get': {
    effect: 'passive_read';
    params: GetCookies;
    result: CookieList;
  };
  'cookies.set': {
    effect: 'browser_mutation';
    params: SetCookie;
    result: Applied;
  };
  'cookies.clear': {
    effect: 'browser_mutation';
    params: ClearCookies;
    result: Applied;
  };
  'storage.get': {
    effect: 'passive_read';
    params: GetStorage;
    result: StorageItems;
  };
  'storage.set': {
    effect: 'browser_mutation';
    params: SetStorage;
    result: Applied;
  };
  'storage.clear': {
    effect: 'browser_mutation';
    params: ClearStorage;
    result: Applied;
  };
  'state.save': {
    effect: 'passive_read';
    params: SaveState;
    result: Applied;
  };
  'state.load': {
    effect: 'browser_mutation';
    params: LoadState;
    result: Applied;
  };
  'permit.location': {
    effect: 'browser_mutation';
    params: SetLocation;
    result: Applied;
  };
  'permit.permission': {
    effect: 'browser_mutation';
    params: SetPermission;
    result: Applied;
  };
  'clipboard.read': {
    effect: 'passive_read';
    params: ReadClipboard;
    result: ClipboardText;
  };
  'clipboard.write': {
    effect: 'transient_input';
    params: WriteClipboard;
    result: Applied;
  };
  'task.conclude': {
    effect: 'passive_read';
    params: Conclude;
    result: Conclusion;
  };
  'task.save': {
    effect: 'passive_read';
    params: SaveResult;
    result: WrittenFile;
  };
  'library.list': {
    effect: 'passive_read';
    params: ListLibrary;
    result: SkillList;
  };
  'library.read': {
    effect: 'passive_read';
    params: ReadSkill;
    result: SkillDetail;
  };
  'library.create': {
    effect: 'control';
    params: CreateSkill;
    result: SkillChange;
  };
  'library.update': {
    effect: 'control';
    params: UpdateSkill;
    result: SkillChange;
  };
  'library.delete': {
    effect: 'control';
    params: RemoveSkill;
    result: SkillChange;
  };
  'skill.file': {
    effect: 'passive_read';
    params: ReadSkillFile;
    result: SkillText;
  };
  'schedule.list': {
    effect: 'passive_read';
    params: ReadSchedules;
    result: ScheduleReport;
  };
  'schedule.create': {
    effect: 'control';
    params: CreateSchedule;
    result: ScheduleReport;
  };
  'schedule.update': {
    effect: 'control';
    params: UpdateSchedule;
    result: ScheduleReport;
  };
  'schedule.run': {
    effect: 'control';
    params: TriggerSchedule;
    result: ScheduleReport;
  };
  'schedule.delete': {
    effect: 'control';
    params: DeleteSchedule;
    result: ScheduleReport;
  };
}
/**
 * Go to a URL and show the page.
 */
export interface Open {
  url: string;
}
export interface ActionReport {
  receipt: Receipt;
  /**
   * Where the page is now.
   */
  url: string;
  title: string;
  /**
   * The HTTP status, when a new document loaded.
   */
  status?: number | null;
  /**
   * The first view of a new page or a new part of it.
   */
  snapshot?: string | null;
  /**
   * Lines removed (`-`) and added (`+`). Empty when nothing changed, absent when not compared.
   */
  changes?: string | null;
  /**
   * The refs in `snapshot` and `changes`.
   */
  refs: {
    [k: string]: RefInfo;
  };
  /**
   * What a page's own tool answered.
   */
  returned?: unknown;
  dialog?: Dialog | null;
  /**
   * The alerts that came up. `snapshot` or `changes` has them too.
   */
  alerts?: string[];
  /**
   * The fields that stopped a form from being sent, each with its reason. Such a report is the message of a
   * `submit_blocked` error, so a success has none.
   */
  invalid_fields: string[];
  downloads: DownloadInfo[];
  /**
   * Fields that were set just before, and that setting this one changed again.
   */
  reset_fields: TargetInfo[];
  /**
   * Anything else it caused, such as a popup or a failed request.
   */
  notes: string[];
  /**
   * What was still going on when the wait ran out.
   */
  busy?: string | null;
  /**
   * What kind of thing `busy` describes.
   */
  busy_with?: Busy | null;
}
export interface RefInfo {
  role: string;
  /**
   * The accessible name, or the text of a clickable thing that has none.
   */
  name: string;
}
export interface Dialog {
  /**
   * alert, confirm, prompt or beforeunload.
   */
  kind: string;
  message: string;
}
export interface DownloadInfo {
  name: string;
  url: string;
  /**
   * Absent while it is still running.
   */
  path?: string | null;
  bytes?: number | null;
}
/**
 * Go back.
 */
export interface Back {}
/**
 * Go forward.
 */
export interface Forward {}
/**
 * Reload the page.
 */
export interface Reload {}
/**
 * Show the page as text with refs, from the viewport on.
 */
export interface TakeSnapshot {
  /**
   * The whole page.
   */
  all?: boolean;
  page?: number | null;
  /**
   * Only lines with this text.
   */
  find?: string | null;
  /**
   * Only controls.
   */
  interactive?: boolean;
  /**
   * Only this subtree.
   */
  target?: string | null;
}
export interface Snapshot {
  snapshot: string;
  refs: {
    [k: string]: RefInfo;
  };
  url: string;
  title: string;
}
/**
 * Read the page or a target: text is Markdown, table is CSV.
 */
export interface Get {
  what: Property;
  target?: string | null;
  /**
   * The attribute, for attr.
   */
  name?: string | null;
  format?: TableFormat | null;
}
export interface Reading {
  value: unknown;
  /**
   * The value is CSV, which is printed bare so that it can be piped to a file.
   */
  csv?: boolean;
  /**
   * The value is a table of which the page has drawn only a part.
   */
  part?: TablePart | null;
  /**
   * In a conversation: a selector for a target that was a ref, so that a replay finds it.
   */
  selector?: string | null;
}
/**
 * Wait for a target, text or URL to appear, or to be gone.
 */
export interface Wait {
  target?: string | null;
  text?: string | null;
  /**
   * Part of the URL; * is a wildcard.
   */
  url?: string | null;
  gone?: boolean;
  /**
   * Just wait this long.
   */
  ms?: number | null;
}
/**
 * Check the outcome; fails unless all that is given holds. A target alone must be visible.
 */
export interface Expect {
  target?: string | null;
  /**
   * In the page, target or download.
   */
  text?: string | null;
  /**
   * Part of the URL.
   */
  url?: string | null;
  count?: number | null;
  value?: string | null;
  /**
   * A type (pdf) or file name.
   */
  download?: string | null;
  gone?: boolean;
}
/**
 * A check that passed. One that fails is the error `check_failed`.
 */
export interface Checked {
  /**
   * What a conversation's agent cites it by.
   */
  id?: string | null;
  summary: string;
  /**
   * In a conversation: it held before the request's actions too, so it does not prove them.
   */
  held_before?: boolean;
  url: string;
  /**
   * As in a receipt.
   */
  tab: string;
  document: string;
  located?: Located | null;
  /**
   * The download that it looked at.
   */
  download?: DownloadInfo | null;
  /**
   * Those that no earlier reply has reported the end of.
   */
  downloads: DownloadInfo[];
}
/**
 * Take a picture of the viewport, the full page or a target.
 */
export interface Screenshot {
  target?: string | null;
  full?: boolean;
  /**
   * Draw refs on it.
   */
  labels?: boolean;
  /**
   * Save it here.
   */
  path?: string | null;
}
/**
 * A screenshot or PDF: saved at `path` if one was given, else carried in `data`.
 */
export interface Capture {
  mime: string;
  bytes: number;
  path?: string | null;
  /**
   * Base64.
   */
  data?: string | null;
  image?: ImageSize | null;
  /**
   * The refs drawn on it.
   */
  refs: {
    [k: string]: RefInfo;
  };
}
export interface ImageSize {
  width: number;
  height: number;
  /**
   * Image pixels per page pixel.
   */
  scale: number;
  /**
   * The page went on below the picture's limit.
   */
  cut: boolean;
  /**
   * How many panes and frames in a full picture show only a part of their content.
   */
  partial_panes?: number;
}
/**
 * Save the page as a PDF.
 */
export interface Pdf {
  path: string;
}
/**
 * List console messages and uncaught errors.
 */
export interface Console {
  errors?: boolean;
  clear?: boolean;
}
export interface ConsoleLog {
  messages: ConsoleMessage[];
  /**
   * Older messages that no longer fit.
   */
  dropped: number;
}
export interface ConsoleMessage {
  level: string;
  text: string;
}
/**
 * List network requests.
 */
export interface Network {
  /**
   * Part of the URL.
   */
  filter?: string | null;
  clear?: boolean;
}
export interface NetworkLog {
  requests: NetworkRequest[];
  /**
   * Older requests that no longer fit.
   */
  dropped: number;
}
export interface NetworkRequest {
  /**
   * Such as `r7`. No other request of the session has it.
   */
  id?: string;
  method: string;
  url: string;
  resource: string;
  status?: number | null;
  failure?: string | null;
  /**
   * A route answered it, and no server.
   */
  mocked?: boolean;
}
/**
 * Point at it.
 */
export interface Hover {
  target: string;
}
/**
 * Give it the focus.
 */
export interface Focus {
  target: string;
}
/**
 * Scroll the page or a target. With no direction, bring the target into view.
 */
export interface Scroll {
  direction?: Direction | null;
  pixels?: number | null;
  target?: string | null;
}
/**
 * Emulate a device or a setting.
 */
export interface Emulate {
  /**
   * phone, tablet, desktop or WIDTHxHEIGHT.
   */
  device?: string | null;
  dark?: boolean | null;
  offline?: boolean | null;
  locale?: string | null;
  timezone?: string | null;
  reset?: boolean;
}
/**
 * Set the size of the page's window.
 */
export interface Window {
  width: number;
  height: number;
}
/**
 * Click, and show what changed.
 */
export interface Click {
  target: string;
  button?: Button;
  /**
   * Keys to hold, such as Control+Shift.
   */
  modifiers?: string | null;
}
/**
 * Double-click.
 */
export interface DoubleClick {
  target: string;
}
/**
 * Tick a checkbox, radio or switch.
 */
export interface Check {
  target: string;
}
/**
 * Untick a checkbox or switch.
 */
export interface Uncheck {
  target: string;
}
/**
 * Replace the text of a field or editor, and read it back.
 */
export interface Fill {
  target: string;
  text: string;
  /**
   * Replace only this part, which must occur once.
   */
  replace?: string | null;
}
/**
 * Append text to a field, key by key.
 */
export interface Type {
  target: string;
  text: string;
}
/**
 * Choose options of any dropdown or autocomplete.
 */
export interface Select {
  target: string;
  labels: string[];
}
/**
 * Set one field of any kind.
 */
export interface SetField {
  /**
   * The field's label, or a target.
   */
  label: string;
  /**
   * Text, an option, or true/false.
   */
  value: string;
}
/**
 * Drag one target onto another.
 */
export interface Drag {
  from: string;
  to: string;
}
/**
 * Press a key or chord, such as Enter or Control+a.
 */
export interface Press {
  key: string;
}
/**
 * Type at the focus, as canvas editors need.
 */
export interface Keyboard {
  text: string;
}
/**
 * Raw mouse input at viewport coordinates, for canvases.
 */
export interface Mouse {
  action: MouseAction;
  x?: number | null;
  y?: number | null;
  button?: Button;
  dx?: number | null;
  dy?: number | null;
}
/**
 * Give files or a folder to an input, its button or a drop zone.
 */
export interface Upload {
  target: string;
  files: string[];
}
/**
 * Click a target and save the file that it downloads.
 */
export interface Download {
  target: string;
  path?: string;
}
/**
 * Answer the open alert, confirm or prompt.
 */
export interface AnswerDialog {
  accept: boolean;
  text?: string | null;
}
/**
 * Call a page's own tool; args is JSON.
 */
export interface Invoke {
  name: string;
  args?: {
    [k: string]: unknown;
  };
}
/**
 * Run JavaScript in the page and return its value.
 */
export interface Eval {
  script: string;
}
/**
 * End the session and close its tabs.
 */
export interface Close {}
export interface Closed {
  /**
   * False when there was no such session.
   */
  was_open: boolean;
}
/**
 * List tabs.
 */
export interface ListTabs {
  scope?: TabScope;
}
export interface TabList {
  tabs: TabInfo[];
}
export interface TabInfo {
  id: string;
  url: string;
  title: string;
  /**
   * The session that holds it. Null when it is the user's.
   */
  owner?: string | null;
  /**
   * The calling session works in it now.
   */
  current: boolean;
  borrowed: boolean;
  /**
   * The user has offered it, so borrowing it asks no question.
   */
  offered: boolean;
  /**
   * It is the front tab of its window.
   */
  active: boolean;
  window?: number | null;
  index?: number | null;
  group?: string | null;
  pinned?: boolean;
  /**
   * It is playing sound.
   */
  audible?: boolean;
  /**
   * Since it was last in front. Only for the user's tabs.
   */
  idle_minutes?: number | null;
  /**
   * Another of the user's tabs that has exactly this address, and is the better one to keep.
   */
  duplicate_of?: string | null;
}
/**
 * Read a tab's text without switching to it.
 */
export interface ReadTab {
  tab: string;
}
export interface TabText {
  tab: TabInfo;
  /**
   * Markdown.
   */
  text: string;
}
/**
 * Work in another of your tabs.
 */
export interface SelectTab {
  tab: string;
}
export interface TabReport {
  /**
   * In plain words, such as `closed tab 12`.
   */
  summary: string;
  /**
   * The ids of the tabs concerned.
   */
  tabs: string[];
  /**
   * What the session sees now, when it has moved to another tab.
   */
  page?: ToolOutput | null;
}
export interface SequenceReport {
  steps: ToolOutput[];
}
export interface SkillChange {
  id: string;
  /**
   * In plain words, such as `created the skill /order-lamp`.
   */
  summary: string;
}
export interface SkillText {
  text: string;
  page: number;
  pages: number;
}
/**
 * As it stands. The verdict is computed again when the turn ends.
 */
export interface Conclusion {
  verdict: Verdict;
  requirements: JudgedRequirement[];
  /**
   * Whether the answer that came with it stands.
   */
  answer_stands?: boolean | null;
}
export interface ScheduleReport {
  /**
   * What was done.
   */
  summary: string;
  schedules: ScheduleLine[];
}
export interface ScheduleLine {
  id: string;
  name?: string | null;
  /**
   * Its start, if it is long.
   */
  task: string;
  when: string;
  /**
   * Absent while it is paused.
   */
  next_run?: string | null;
  /**
   * How the last run stands.
   */
  last_run?: string | null;
}
/**
 * All of a document, or the part that `page` or `find` asks for.
 */
export interface DocumentContent {
  name: string;
  /**
   * Of the link, if the source was its ref.
   */
  address?: string | null;
  /**
   * Absent for a sheet.
   */
  text?: string | null;
  headers?: string[] | null;
  rows?: string[][] | null;
  /**
   * The names of a workbook's sheets.
   */
  sheets?: string[];
  /**
   * The pages of a PDF that are pictures, and so have no text.
   */
  scanned?: number[];
  /**
   * How many pages it takes to show.
   */
  pages: number;
  /**
   * One of those pages, as a reader is shown it.
   */
  view: string;
  /**
   * Of the scanned page that `view` is.
   */
  picture?: Capture | null;
}
export interface Extraction {
  headers: string[];
  rows: string[][];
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
   * Of the error that ended it early.
   */
  cause?: ErrorCode | null;
  pages: number;
  notes: string[];
  /**
   * `target` and `next` with no ref in them, as a later visit can use them.
   */
  target?: string | null;
  next?: string | null;
  output?: WrittenFile | null;
  /**
   * The first rows, as CSV.
   */
  view: string;
}
export interface WrittenFile {
  path: string;
  /**
   * How many rows it holds now, if it is a table.
   */
  rows?: number | null;
  /**
   * The call added to a file that was there.
   */
  appended: boolean;
  /**
   * It is among a conversation's own files, which go by their names.
   */
  is_result?: boolean;
}
export interface ScriptReport {
  /**
   * What the script returned.
   */
  value: unknown;
  /**
   * How many tool calls it made.
   */
  steps: number;
  logs: string[];
  /**
   * The files that `extract` and `save` wrote in it.
   */
  files: WrittenFile[];
  /**
   * In a conversation: the checks that it ended with, as one that its agent can cite.
   */
  check?: Checked | null;
}
/**
 * A setting took effect, or a file was written or loaded.
 */
export interface Applied {
  summary: string;
}
/**
 * A request and its response.
 */
export interface Exchange {
  request: NetworkRequest;
  request_headers: Header[];
  request_body?: string | null;
  response_headers: Header[];
  response_body?: string | null;
  /**
   * Why a body is missing.
   */
  notes: string[];
}
export interface Header {
  name: string;
  value: string;
}
export interface CookieList {
  cookies: Cookie[];
}
/**
 * Its fields are named as in the browser's protocol and in Playwright's files.
 */
export interface Cookie {
  name: string;
  value: string;
  /**
   * With a leading dot, its subdomains get it too.
   */
  domain: string;
  path: string;
  /**
   * Unix time in seconds, or -1 if it ends with the browser.
   */
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: SameSite | null;
}
export interface StorageItems {
  origin: string;
  items: StorageItem[];
}
export interface ClipboardText {
  text: string;
  html?: string | null;
}
/**
 * Bring your tab in front of the user.
 */
export interface ActivateTab {
  tab?: string | null;
}
/**
 * Open a background tab, and work in it.
 */
export interface NewTab {
  url?: string | null;
}
/**
 * Close a tab that you opened.
 */
export interface CloseTab {
  tab?: string | null;
}
/**
 * Ask the user for one of their tabs, and work in it.
 */
export interface BorrowTab {
  tab: string;
  /**
   * Shown to the user.
   */
  reason?: string | null;
}
/**
 * Give a borrowed tab back.
 */
export interface ReturnTab {
  tab?: string | null;
}
/**
 * Bring one of the user's tabs to the front.
 */
export interface ActivateUserTab {
  tab: string;
}
/**
 * Close tabs of the user.
 */
export interface CloseUserTabs {
  tabs: string[];
}
/**
 * Put tabs in the group of this title.
 */
export interface GroupTabs {
  tabs: string[];
  title: string;
  color?: GroupColor | null;
}
/**
 * Take tabs out of their groups.
 */
export interface UngroupTabs {
  tabs: string[];
}
/**
 * Move a tab.
 */
export interface MoveTab {
  tab: string;
  /**
   * 0 is leftmost.
   */
  index: number;
  window?: number | null;
}
/**
 * Ask the user to do a step in your tab, such as signing in. It also ends when the text, URL part or target appears.
 */
export interface AskHuman {
  message: string;
  text?: string | null;
  url?: string | null;
  target?: string | null;
}
/**
 * Set many fields of any kind by label, then submit.
 */
export interface Form {
  fields: SetField[];
  /**
   * Target to click afterwards.
   */
  submit?: string | null;
}
/**
 * Run steps in order. Stops at the first failure.
 */
export interface Batch {
  steps: ToolCall[];
}
/**
 * Read a PDF, sheet, DOCX or text from a file name, URL or link ref.
 */
export interface ReadDocument {
  source: string;
  find?: string | null;
  page?: number | null;
  sheet?: string | null;
}
/**
 * Collect all rows of a table or list, through all its pages. Use it in place of retyping data.
 */
export interface Extract {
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
/**
 * Run an async JavaScript function body, for loops. No DOM: each tool is a global that throws on failure.
 * `await read({source})` and extract give {text} or {headers,rows:[[]]}, get {value}. Return a result.
 */
export interface RunScript {
  code: string;
  args?: {
    [k: string]: unknown;
  };
}
/**
 * Show the headers and bodies of a request that `network` lists.
 */
export interface ShowRequest {
  /**
   * Such as r7.
   */
  id: string;
}
/**
 * Answer the requests that match with a body, or block them.
 */
export interface Route {
  /**
   * Part of the URL; * is a wildcard.
   */
  url: string;
  abort?: boolean;
  body?: string | null;
  status?: number | null;
  content_type?: string | null;
}
/**
 * End one route, or all.
 */
export interface Unroute {
  url?: string | null;
}
/**
 * Add headers to a site's requests, in place of earlier ones.
 */
export interface SetHeaders {
  headers: Header[];
  /**
   * A host. By default the page's.
   */
  site?: string | null;
}
/**
 * Answer the HTTP sign-in of a stored secret's sites.
 */
export interface SetCredentials {
  user: string;
  /**
   * {{secret:NAME}}
   */
  password: string;
}
/**
 * Accept one site's certificate, though nobody vouches for it.
 */
export interface TrustSite {
  site: string;
}
/**
 * Start recording requests.
 */
export interface StartHar {
  /**
   * Which response bodies to keep.
   */
  content?: HarContent;
}
/**
 * Save the recorded requests as a HAR file.
 */
export interface StopHar {
  path: string;
}
/**
 * List cookies.
 */
export interface GetCookies {
  url?: string | null;
}
/**
 * Set a cookie, by default for the page.
 */
export interface SetCookie {
  name: string;
  value: string;
  url?: string | null;
  domain?: string | null;
  cookie_path?: string | null;
  http_only?: boolean;
  secure?: boolean;
  same_site?: SameSite | null;
  /**
   * Unix time, in seconds.
   */
  expires?: number | null;
}
/**
 * Delete cookies: all, or those of a URL or a name.
 */
export interface ClearCookies {
  url?: string | null;
  name?: string | null;
}
/**
 * List the page's web storage.
 */
export interface GetStorage {
  area?: StorageArea;
  key?: string | null;
}
/**
 * Set one item.
 */
export interface SetStorage {
  area?: StorageArea;
  key: string;
  value: string;
}
/**
 * Delete every item.
 */
export interface ClearStorage {
  area?: StorageArea;
}
/**
 * Save the cookies and local storage, in Playwright's format.
 */
export interface SaveState {
  path: string;
}
/**
 * Add the cookies and local storage of such a file.
 */
export interface LoadState {
  path: string;
}
/**
 * Set where pages think that they are.
 */
export interface SetLocation {
  latitude: number;
  longitude: number;
}
/**
 * Answer a site's request for a permission in advance.
 */
export interface SetPermission {
  /**
   * Such as notifications.
   */
  name: string;
  setting?: PermissionSetting;
  /**
   * By default the page.
   */
  url?: string | null;
}
/**
 * Show the session's own clipboard.
 */
export interface ReadClipboard {}
/**
 * Fill it, for `press Control+v`.
 */
export interface WriteClipboard {
  text: string;
  /**
   * The text is HTML, and is pasted with its formatting.
   */
  html?: boolean;
}
/**
 * Cite checks for what was asked, or say what blocks you.
 */
export interface Conclude {
  requirements?: Requirement[];
  blocked?: Blocker | null;
  /**
   * Your final words. Ends the reply if all cited checks count.
   */
  answer?: string | null;
}
export interface Requirement {
  text: string;
  checks?: string[];
  /**
   * It was so before you acted.
   */
  already?: boolean;
}
/**
 * Keep a file for the user: this text, or else all that you last read or extracted.
 */
export interface SaveResult {
  /**
   * Such as orders.xlsx.
   */
  name: string;
  text?: string | null;
  append?: boolean;
}
/**
 * List the saved skills, which the user runs as /name.
 */
export interface ListLibrary {}
/**
 * Read one.
 */
export interface ReadSkill {
  name: string;
}
/**
 * Save a new one.
 */
export interface CreateSkill {
  /**
   * Lowercase, such as order-lamp.
   */
  name: string;
  description: string;
  /**
   * The instructions. {{x}} stands for the argument x.
   */
  template: string;
  /**
   * Every tool that it needs, from among your own.
   */
  tools: string[];
  /**
   * A JSON Schema, as JSON text.
   */
  parameters?: string | null;
  sites?: string[] | null;
  /**
   * Pages to suggest it on, such as shop.example/orders/*.
   */
  url_patterns?: string[] | null;
}
/**
 * Change the given parts of one.
 */
export interface UpdateSkill {
  name: string;
  description?: string | null;
  template?: string | null;
  tools?: string[] | null;
  parameters?: string | null;
  sites?: string[] | null;
  url_patterns?: string[] | null;
}
/**
 * Delete one.
 */
export interface RemoveSkill {
  name: string;
}
/**
 * Read a file of the skill that you are running.
 */
export interface ReadSkillFile {
  /**
   * Such as references/forms.md.
   */
  name: string;
  page?: number | null;
}
/**
 * List the tasks that run by themselves.
 */
export interface ReadSchedules {}
/**
 * Have a task run again and again, by cron or every_minutes. It gets your rights, or fewer.
 */
export interface CreateSchedule {
  /**
   * Complete in itself: a run knows nothing of this conversation.
   */
  task: string;
  /**
   * Five fields, in the user's time zone.
   */
  cron?: string | null;
  every_minutes?: number | null;
  name?: string | null;
  /**
   * Only if the user names one, such as Europe/Berlin.
   */
  time_zone?: string | null;
  tools?: string[] | null;
  sites?: string[] | null;
  permission?: Permission | null;
  /**
   * change tells the user only when the result differs.
   */
  notify?: Notify | null;
}
/**
 * Change or pause one.
 */
export interface UpdateSchedule {
  id: string;
  task?: string | null;
  cron?: string | null;
  every_minutes?: number | null;
  name?: string | null;
  time_zone?: string | null;
  tools?: string[] | null;
  sites?: string[] | null;
  permission?: Permission | null;
  notify?: Notify | null;
  paused?: boolean | null;
}
/**
 * Start a run now.
 */
export interface TriggerSchedule {
  id: string;
}
/**
 * Remove one.
 */
export interface DeleteSchedule {
  id: string;
}
