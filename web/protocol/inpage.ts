// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Gesture = 'click' | 'double_click' | 'hover' | 'grab';
export type Aimed =
  | {
      state: 'ready';
      spot: Spot;
    }
  | {
      state: 'hover_first';
      point: Point;
      reason: string;
    };
export type TargetInfo = shared.TargetInfo;
export type Button = shared.Button;
export type ByPlace = shared.ByPlace;
export type ChoiceVerdict =
  | {
      state: 'held';
    }
  | {
      state: 'reopen';
    }
  | {
      state: 'unknown';
    }
  | {
      state: 'not_held';
      name: string;
    }
  | {
      state: 'branch';
      name: string;
      options: string[];
    }
  | {
      state: 'dropped';
      names: string[];
    };
export type Delivery =
  | {
      state: 'arrived';
    }
  | {
      state: 'unseen';
    }
  | {
      state: 'blocked';
      by: string;
    }
  | {
      state: 'slipped';
    }
  | {
      state: 'pressed';
    }
  | {
      state: 'clicked_once';
    };
export type Direction = shared.Direction;
/**
 * Where the dragged node is after the planned drop.
 */
export type DragEnd =
  | {
      state: 'at_target';
    }
  | {
      state: 'returned';
    }
  | {
      state: 'elsewhere';
      title: string;
    }
  | {
      state: 'unmoved';
      left_trace: boolean;
    }
  | {
      state: 'moved';
    };
export type Entry = ('insert' | 'paste') | 'assigned' | 'steps' | 'keys';
export type ErrorCode = shared.ErrorCode;
export type FieldKind = ('text' | 'toggle' | 'radio' | 'native_select' | 'file' | 'other') | 'autocomplete' | 'choice';
export type FileVerdict =
  | {
      state: 'no_objection';
    }
  | {
      state: 'refused';
      words: string;
    }
  | {
      state: 'other_kind';
      asked_for: string;
    };
export type FileWay = 'input' | 'chooser' | 'drop';
export type Find = shared.Find;
export type FindBy = shared.FindBy;
export type Plan =
  | ('close_list' | 'leave_always')
  | 'open_list'
  | 'pick'
  | 'cancel_list'
  | 'keys'
  | 'press_track'
  | 'leave'
  | 'come_back';
export type Place = 'above' | 'on' | 'below';
export type LineKind = ('heading' | 'alert') | 'navigation' | 'aside' | 'overlay' | 'surplus' | 'remark';
export type ListPlace = shared.ListPlace;
export type Located = shared.Located;
export type Locator = shared.Locator;
export type Move =
  | {
      type: 'click';
      node: number;
    }
  | {
      type: 'click_at';
      point: Point;
    }
  | {
      type: 'press';
      chord: string;
    }
  | {
      type: 'type';
      text: string;
    }
  | {
      type: 'insert';
      text: string;
    }
  | {
      type: 'wait';
    };
export type OptionSearch =
  | {
      state: 'found';
      name: string;
    }
  | {
      state: 'filter';
      node: number;
      options: string[];
    }
  | {
      state: 'missing';
      /**
       * The likeliest come first.
       */
      options: string[];
      /**
       * Scrolling on may show more.
       */
      unfinished: boolean;
      multiple: boolean;
    };
/**
 * The views before and after an action also bracket the time in which the page's activity counts as its doing.
 */
export type Phase = 'before' | 'after';
export type Property = shared.Property;
export type RowsAfter = 'nothing' | 'scroll' | 'press';
export type ViewStyle = ('outline' | 'controls' | 'markdown') | 'bare';
export type Seek = shared.Seek;
export type TablePart = shared.TablePart;
export type StorageArea = shared.StorageArea;
export type StorageItem = shared.StorageItem;
export type ScrollStep =
  | {
      state: 'done';
      scrolled: Scrolled;
    }
  | {
      state: 'inside';
      frame: number;
    }
  | {
      state: 'wheel';
      point: Point;
      dx: number;
      dy: number;
    };
export type Share = shared.Share;
export type TableFormat = shared.TableFormat;
export type TraceStep = shared.TraceStep;

export interface InpageMethods {}
export interface Activity {
  busy?: string | null;
  /**
   * Milliseconds until a timer of the action's that was too long to wait for.
   */
  later?: number | null;
  /**
   * URLs that the page's own timers asked for.
   */
  background_urls: string[];
  /**
   * URLs that the input's handlers asked for.
   */
  action_urls: string[];
  /**
   * URLs of fetched answers whose body the page has begun to read.
   */
  read_urls: string[];
  /**
   * Fields that stopped a form from being sent, with the reason.
   */
  invalid: string[];
  /**
   * A link began a download.
   */
  download: boolean;
  /**
   * Notes on other apps and on the browser's own dialogs that the page tried to open.
   */
  prompts: string[];
  /**
   * Messages that came and went.
   */
  flashes: string[];
  field?: FieldText | null;
}
export interface FieldText {
  /**
   * Absent when the field is gone, or only feeds a canvas.
   */
  value?: string | null;
  /**
   * The editor shows only part of its text.
   */
  partial: boolean;
  /**
   * Whether it is the wanted value, where only the script can tell: a date in the page's language, or a label.
   */
  fits?: boolean | null;
  /**
   * The values of all the fields that took input, joined, when there were several.
   */
  spread?: string | null;
  /**
   * The parts of the text that the page now shows as entries of their own, such as tags.
   */
  entries: string[];
  /**
   * The field is empty, and the page shows all that was entered.
   */
  handed_on: boolean;
  /**
   * A date or time that the field shows, but marks as not taken.
   */
  refused: boolean;
  /**
   * It offers options and has not been left, so the text may only be a search.
   */
  searches: boolean;
  /**
   * Nothing has come up beside it, and nothing listens for its end, so there is no need to ask about leaving it.
   */
  is_at_rest: boolean;
}
/**
 * Finds a point that hits the node, and guards the gesture that will follow.
 */
export interface Aim {
  node: number;
  gesture: Gesture;
  /**
   * Refuse a node that is moving.
   */
  still: boolean;
  /**
   * Nothing has been hovered over for this gesture yet.
   */
  is_first: boolean;
}
/**
 * Finds the point for the planned drop, and guards it.
 */
export interface AimDrop {
  /**
   * At the node itself, even if it stands for a list.
   */
  is_literal: boolean;
}
export interface Spot {
  target: TargetInfo;
  point: Point;
  /**
   * What happens there cannot be read as text.
   */
  opaque: boolean;
}
/**
 * A point in a frame's viewport, with that viewport's size.
 */
export interface Point {
  x: number;
  y: number;
  width: number;
  height: number;
}
/**
 * Whether the page objects to being left for `url`, or by `step` entries of the history. 0 is a reload.
 */
export interface AsksToStay {
  url?: string | null;
  step: number;
}
/**
 * Builds files from the chunks, where the browser may not read them from disk.
 */
export interface AttachFiles {
  node: number;
  files: FileInfo[];
}
export interface FileInfo {
  name: string;
  mime: string;
  bytes: number;
}
/**
 * Waits for scripts that a new page is still fetching. False if some have not come.
 */
export interface AwaitScripts {
  ms: number;
}
/**
 * Reads a custom dropdown, or a group of options, before anything is done to it.
 */
export interface BeginChoice {
  node: number;
  /**
   * The first that is wanted.
   */
  label: string;
}
/**
 * Focuses a field and selects what the text will replace.
 */
export interface BeginEdit {
  node: number;
  text: string;
  append: boolean;
  part?: string | null;
}
export interface CheckDrop {}
export interface Choice {
  verdict: ChoiceVerdict;
  /**
   * The texts on the closed control.
   */
  shown: string[];
  /**
   * An option was clicked.
   */
  picked: boolean;
  /**
   * Nothing would close its list.
   */
  left_open: boolean;
}
/**
 * Sets a native select.
 */
export interface Choose {
  node: number;
  labels: string[];
  /**
   * A label must be an option's whole name.
   */
  exact: boolean;
}
export interface Chosen {
  /**
   * What the select should show now.
   */
  labels: string[];
  /**
   * The same, each with its group where another option has that label too.
   */
  names: string[];
  /**
   * Options of a multiple select that were chosen before, and are no longer.
   */
  dropped: string[];
  changed: boolean;
}
/**
 * What was copied, in one of its formats. `text` is empty for a format that is not text.
 */
export interface ClipboardPart {
  mime: string;
  text: string;
}
/**
 * Answers with how many boxes in the node, or in the page, show only a part of their content.
 */
export interface CountPartialPanes {
  node?: number | null;
}
/**
 * The addresses of the node's document, and of the link or form that it belongs to.
 */
export interface Destination {
  node: number;
}
/**
 * Ends the watch on input, and answers what became of that.
 */
export interface Disarm {}
export interface DrawnRows {
  is_each: boolean;
  is_table: boolean;
  holder?: string | null;
  columns: RowColumn[];
  /**
   * From the first that is new or has changed.
   */
  rows: string[][];
  /**
   * The place of the first in the list. Absent if they do not join those that were read before.
   */
  from?: number | null;
  /**
   * The list keeps room for rows that it has not drawn.
   */
  has_room: boolean;
  /**
   * How many rows the page says that there are.
   */
  total?: number | null;
  /**
   * The page says that other rows come before these.
   */
  is_later_page: boolean;
  /**
   * It says that another page follows. It is not asked after a scroll.
   */
  has_later_page?: boolean | null;
  lacks_columns: boolean;
}
export interface RowColumn {
  /**
   * The same for this column on every page.
   */
  key: string;
  name: string;
}
/**
 * Prepares the frame for a picture: secrets are masked and labels drawn. `None` undoes it.
 * Answers whether there was anything to mask or label.
 */
export interface Dress {
  labels?: NodeLabel[] | null;
}
export interface NodeLabel {
  node: number;
  text: string;
}
export interface DropCheck {
  /**
   * The page has not shifted another place under the pointer.
   */
  is_on_target: boolean;
  /**
   * The page would take a native drop there.
   */
  is_accepted: boolean;
}
/**
 * Like [`AttachFiles`], for a drop.
 */
export interface DropFiles {
  files: FileInfo[];
}
export interface Editing {
  target: TargetInfo;
  entry: Entry;
  /**
   * The editor keeps its own selection, which only keys can move.
   */
  select_by_keys: boolean;
  /**
   * The field, if a grid had the focus. That goes on taking all keys until something else is clicked.
   */
  click_first?: number | null;
  /**
   * The browser takes macOS shortcuts.
   */
  mac: boolean;
  before: string;
  /**
   * What to enter.
   */
  text: string;
  /**
   * What the field should hold afterwards.
   */
  expected: string;
}
export interface EnterSecret {
  node: number;
  /**
   * The field need not be sensitive, or part of a sign-in form.
   */
  any_field: boolean;
  text: string;
  append: boolean;
}
/**
 * Makes scrolling panes as tall as their content, until `RestorePanes`.
 */
export interface ExpandPanes {
  /**
   * The element to be pictured, if not the whole page.
   */
  node?: number | null;
  /**
   * Also the panes within that element, and not only those that cut it off.
   */
  full: boolean;
  frames: TallFrame[];
  /**
   * The most pixels that a pane grows by.
   */
  most: number;
}
/**
 * A frame element whose document is taller than it is.
 */
export interface TallFrame {
  node: number;
  hidden_height: number;
}
/**
 * Watches for files that are dropped at the point of [`AimDrop`].
 */
export interface ExpectDrop {}
export interface ExpectFiles {
  node: number;
  count: number;
  has_folder: boolean;
}
/**
 * Gets the file that the frame shows in place of a page, and answers with its name.
 */
export interface FetchShownFile {
  /**
   * A live stream would never end.
   */
  ms: number;
}
export interface FileChunk {
  file: number;
  base64: string;
}
/**
 * The ways in which the node may take files, the likeliest first.
 */
export interface FindFileWays {
  node: number;
}
export interface FindFocus {}
export interface FindOption {
  label: string;
  exact: boolean;
  /**
   * Stop short of scrolling or of a partial match if the list has a search box.
   */
  may_filter: boolean;
  /**
   * How long it may scroll.
   */
  ms: number;
}
/**
 * Judges a control that may lead to more rows. Without a node it looks for one near the list.
 */
export interface FindPager {
  node?: number | null;
}
/**
 * The point at which the node of [`NoteHome`] was picked up. A release there will not become a click.
 */
export interface FindWayBack {}
/**
 * Starts a part of a gesture in which each move depends on what the last one did.
 */
export interface FirstMove {
  plan: Plan;
}
/**
 * Waits until the page has followed a move of the drag, and what it moves aside has come to rest.
 */
export interface FollowDrag {}
export interface Found {
  /**
   * The first few of the best matches.
   */
  matches: Match[];
  /**
   * How many are that good.
   */
  best: number;
  /**
   * How good they are; higher wins across frames. 0 means that they are hidden.
   */
  rank: number;
  /**
   * Hidden ones included.
   */
  total: number;
  frames: number[];
  suspects: boolean;
}
export interface Match {
  node: number;
  description: string;
}
export interface FoundFocus {
  node: number;
  is_frame: boolean;
}
export interface FrameView {
  url: string;
  title: string;
  status?: number | null;
  is_pdf: boolean;
  /**
   * Its load event is still to come.
   */
  is_loading: boolean;
  lines: Line[];
  nodes: NodeInfo[];
  /**
   * The values of sensitive fields, to be masked wherever else they turn up.
   */
  secrets: string[];
  /**
   * Some elements may hide a closed shadow root.
   */
  suspects: boolean;
  /**
   * Some elements have a role or state that only the accessibility tree knows.
   */
  unsure: boolean;
  /**
   * Items that `near` left unread.
   */
  unread: number;
}
export interface Line {
  text: string;
  place: Place;
  kind?: LineKind | null;
  /**
   * It is behind a modal, or inert.
   */
  covered?: boolean;
  /**
   * Its text changes by itself, as a clock's does.
   */
  ticking?: boolean;
  /**
   * The frame whose lines follow.
   */
  frame?: number | null;
}
export interface NodeInfo {
  id: number;
  role: string;
  name: string;
  /**
   * The view marks it as holding a value that the page refuses.
   */
  invalid?: boolean;
}
export interface Hovered {}
export interface Identify {
  node: number;
}
export interface Inspect {
  node: number;
  /**
   * Skip the check that it still means the same, after an action that may have relabelled it.
   */
  as_is: boolean;
}
/**
 * What the page has made of the files that it was given.
 */
export interface JudgeFiles {
  files: FileInfo[];
}
export interface LearnFromTree {
  nodes: TreeNode[];
}
/**
 * What Chromium's accessibility tree has for one element.
 */
export interface TreeNode {
  /**
   * The script's key for the element.
   */
  key: string;
  role: string;
  name: string;
  properties: TreeProperty[];
}
export interface TreeProperty {
  name: string;
  value: string;
}
/**
 * Watches for keys at the focus, or for the mouse at a point.
 */
export interface Listen {
  at?: Point | null;
}
export interface Listener {
  /**
   * The input will go to this child frame instead.
   */
  frame?: number | null;
  /**
   * The same point, inside that frame.
   */
  at?: Point | null;
  target?: TargetInfo | null;
  opaque: boolean;
}
/**
 * Names a node so that `Seek` finds it on a later visit.
 */
export interface Locate {
  node: number;
  /**
   * Its text is what a check reads, and so no part of its name. Without a role it then has no locator.
   */
  region: boolean;
  /**
   * It is what a check looks for, so a count in its name is kept.
   */
  checked: boolean;
  /**
   * The CSS selector that found it, which may show that it was chosen for its place.
   */
  selector?: string | null;
}
export interface Measure {
  node?: number | null;
  /**
   * Scroll the node into view first.
   */
  reveal: boolean;
}
export interface NextMove {}
export interface NodeState {
  target: TargetInfo;
  kind: FieldKind;
  visible: boolean;
  enabled: boolean;
  checked?: boolean | null;
  /**
   * It is neither checked nor unchecked, as a "select all" box may be.
   */
  mixed: boolean;
  /**
   * It is a multiple select, or shows several choices.
   */
  multiple: boolean;
  /**
   * Its text or its chosen options.
   */
  value: string;
  /**
   * The chosen options of a native select; else what the widget shows.
   */
  shown: string[];
  /**
   * The widget that is drawn in place of a hidden select or checkbox.
   */
  stand_in?: number | null;
}
/**
 * Ahead of a click. Answers whether the field is a hidden checkbox, for which the page draws a box.
 */
export interface NoteDrawnBox {
  node: number;
}
/**
 * Notes where a node is before it is picked up.
 */
export interface NoteHome {
  node: number;
}
export interface Pager {
  node: number;
  name: string;
  /**
   * It is not, on the last page.
   */
  is_usable: boolean;
  /**
   * A button beside it that leads to the page before is switched on.
   */
  leads_back: boolean;
}
/**
 * Waits until the frame has been drawn, so that the browser knows where things are.
 */
export interface Paint {}
export interface Paste {
  text: string;
}
/**
 * The target's text field, if the frame around it listens for a click, and one could reach the field.
 */
export interface PickerToOpen {
  node: number;
  date: string;
}
/**
 * The words of some HTML, as a browser would copy them.
 */
export interface PlainText {
  html: string;
}
/**
 * Decides where a drop on the node should go. True if what is to be dragged is there already.
 */
export interface PlanDrop {
  node: number;
  /**
   * What will be dropped is this frame's node of the last [`NoteHome`].
   */
  is_local: boolean;
  /**
   * Nothing has been picked up yet, so a node that is covered is refused now.
   */
  is_early: boolean;
}
/**
 * Plays the last key of a paste shortcut, at the focus, and pastes `parts` unless the page takes the key.
 */
export interface PressPaste {
  key: string;
  code: string;
  key_code: number;
  control: boolean;
  meta: boolean;
  shift: boolean;
  parts: ClipboardPart[];
}
export interface Quiet {
  ms: number;
}
/**
 * The same. It spares the round trip of a `ReadBack` after it, where reading disturbs nothing.
 */
export interface QuietAndRead {
  ms: number;
}
export interface Read {
  node?: number | null;
  what: Property;
  name?: string | null;
}
export interface ReadBack {}
export interface ReadChoice {}
export interface ReadDrag {}
/**
 * Reads the rows that are drawn now, and places them against those of the last reading.
 */
export interface ReadRows {
  /**
   * The list, or each of its rows. Without one, the page's main list.
   */
  selector?: string | null;
  /**
   * Whether the selector matches the rows themselves, once the first page has shown that.
   */
  is_each?: boolean | null;
  /**
   * The first page's rows were a table's, so a later page's are too, however few.
   */
  is_table: boolean;
  /**
   * What held the first page's records. A later page's are in its like, however few.
   */
  holder?: string | null;
  fields: RowField[];
  after: RowsAfter;
}
export interface RowField {
  name: string;
  /**
   * Empty for the row itself.
   */
  selector: string;
  attribute?: string | null;
}
/**
 * What has moved since [`ScrollBy`].
 */
export interface ReadScroll {
  /**
   * If the page ignored the wheel, scroll a pane that it was not over.
   */
  may_use_spare: boolean;
}
/**
 * Answers with the next piece of that file, in base64.
 */
export interface ReadShownFile {
  offset: number;
}
/**
 * The value of the drawn slider that is being moved. It also guards the next keys.
 */
export interface ReadSlider {}
export interface ReadTable {
  node?: number | null;
}
/**
 * Looks up a selector in a record, or else the element that a node was.
 */
export interface Recall {
  record: string;
  selector?: string | null;
  node?: number | null;
  /**
   * The record is of the document that this call runs in.
   */
  is_own: boolean;
}
export interface Recalled {
  count: number;
  /**
   * A match was visible. For a node, an element just like it was.
   */
  visible: boolean;
  text: string;
  /**
   * The ways to write what the matches held.
   */
  values: string[];
}
export interface ReceivedFiles {}
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}
export interface Refusal {
  code: ErrorCode;
  message: string;
  /**
   * Waiting may cure it.
   */
  transient: boolean;
}
/**
 * Answers with a record that only `Recall` reads, or with none for a document that is too large.
 */
export interface Remember {}
export interface RestorePanes {}
export interface Revealed {
  target: TargetInfo;
  has_moved: boolean;
}
/**
 * Every call by name, so that the script's handlers are checked against it.
 */
export interface ScriptCalls {
  view: {
    params: View;
    result: FrameView;
  };
  learn_from_tree: {
    params: LearnFromTree;
    result: boolean;
  };
  find: {
    params: Find;
    result: Found;
  };
  seek: {
    params: Seek;
    result: Found;
  };
  locate: {
    params: Locate;
    result?: Located | null;
  };
  inspect: {
    params: Inspect;
    result: NodeState;
  };
  identify: {
    params: Identify;
    result: TargetInfo;
  };
  destination: {
    params: Destination;
    result: string[];
  };
  find_focus: {
    params: FindFocus;
    result: FoundFocus;
  };
  read: {
    params: Read;
    result: string;
  };
  remember: {
    params: Remember;
    result?: string | null;
  };
  recall: {
    params: Recall;
    result: Recalled;
  };
  table: {
    params: ReadTable;
    result: Table;
  };
  rows: {
    params: ReadRows;
    result: DrawnRows;
  };
  scroll_rows: {
    params: ScrollRows;
    result: boolean;
  };
  selector_for: {
    params: SelectorFor;
    result: string;
  };
  pager: {
    params: FindPager;
    result?: Pager | null;
  };
  viewport: {
    params: Measure;
    result: Viewport;
  };
  expand_panes: {
    params: ExpandPanes;
    result: null;
  };
  count_partial_panes: {
    params: CountPartialPanes;
    result: number;
  };
  restore_panes: {
    params: RestorePanes;
    result: null;
  };
  dress: {
    params: Dress;
    result: boolean;
  };
  fetch_shown_file: {
    params: FetchShownFile;
    result: string;
  };
  read_shown_file: {
    params: ReadShownFile;
    result: string;
  };
  aim: {
    params: Aim;
    result: Aimed;
  };
  through: {
    params: Through;
    result: Point;
  };
  hovered: {
    params: Hovered;
    result: boolean;
  };
  listen: {
    params: Listen;
    result: Listener;
  };
  disarm: {
    params: Disarm;
    result: Delivery;
  };
  quiet: {
    params: Quiet;
    result: Activity;
  };
  quiet_and_read: {
    params: QuietAndRead;
    result: Activity;
  };
  paint: {
    params: Paint;
    result: null;
  };
  note_home: {
    params: NoteHome;
    result: null;
  };
  plan_drop: {
    params: PlanDrop;
    result: boolean;
  };
  aim_drop: {
    params: AimDrop;
    result: Spot;
  };
  follow_drag: {
    params: FollowDrag;
    result: null;
  };
  check_drop: {
    params: CheckDrop;
    result: DropCheck;
  };
  way_back: {
    params: FindWayBack;
    result: Point;
  };
  read_drag: {
    params: ReadDrag;
    result: DragEnd;
  };
  read_scroll: {
    params: ReadScroll;
    result: Scrolled;
  };
  scroll_to: {
    params: ScrollTo;
    result: Revealed;
  };
  focus: {
    params: TakeFocus;
    result: TargetInfo;
  };
  edit: {
    params: BeginEdit;
    result: Editing;
  };
  paste: {
    params: Paste;
    result: boolean;
  };
  asks_to_stay: {
    params: AsksToStay;
    result: boolean;
  };
  press_paste: {
    params: PressPaste;
    result: null;
  };
  plain_text: {
    params: PlainText;
    result: string;
  };
  storage: {
    params: UseStorage;
    result: StorageItem[];
  };
  secret: {
    params: EnterSecret;
    result: Editing;
  };
  read_slider: {
    params: ReadSlider;
    result: string;
  };
  picker_to_open: {
    params: PickerToOpen;
    result?: number | null;
  };
  note_drawn_box: {
    params: NoteDrawnBox;
    result: boolean;
  };
  square_drawn_box: {
    params: SquareDrawnBox;
    result: boolean;
  };
  read_back: {
    params: ReadBack;
    result: FieldText;
  };
  scripts: {
    params: AwaitScripts;
    result: boolean;
  };
  first_move: {
    params: FirstMove;
    result?: Move | null;
  };
  next_move: {
    params: NextMove;
    result?: Move | null;
  };
  choose: {
    params: Choose;
    result: Chosen;
  };
  begin_choice: {
    params: BeginChoice;
    result: null;
  };
  option: {
    params: FindOption;
    result: OptionSearch;
  };
  read_choice: {
    params: ReadChoice;
    result: Choice;
  };
  scroll: {
    params: ScrollBy;
    result: ScrollStep;
  };
  file_ways: {
    params: FindFileWays;
    result: FileWay[];
  };
  expect_files: {
    params: ExpectFiles;
    result: null;
  };
  file_chunk: {
    params: FileChunk;
    result: null;
  };
  attach_files: {
    params: AttachFiles;
    result: null;
  };
  files: {
    params: ReceivedFiles;
    result: FileInfo[];
  };
  judge_files: {
    params: JudgeFiles;
    result: FileVerdict;
  };
  expect_drop: {
    params: ExpectDrop;
    result: null;
  };
  drop_files: {
    params: DropFiles;
    result: null;
  };
  took_drop: {
    params: TookDrop;
    result: boolean;
  };
}
export interface View {
  root?: number | null;
  style: ViewStyle;
  /**
   * Whole option lists and field values.
   */
  full: boolean;
  /**
   * On a huge page, long lists may be read only around the viewport.
   */
  near: boolean;
  /**
   * Leaves out what can be typed over. An agent's own text is no word of the page's.
   */
  without_input?: boolean | null;
  phase?: Phase | null;
}
export interface Table {
  headers: string[];
  rows: string[][];
  part?: TablePart | null;
}
/**
 * Scrolls the list that was last read, to its start or onward. Answers whether anything moved.
 */
export interface ScrollRows {
  to_start: boolean;
}
/**
 * Answers with a selector for a node that is likely to hold on the list's next page too.
 */
export interface SelectorFor {
  node: number;
}
export interface Viewport {
  /**
   * The visible part of the document.
   */
  visible: Rect;
  page_width: number;
  page_height: number;
  pixel_ratio: number;
  /**
   * The node's top left and bottom right corners.
   */
  corners: Point[];
}
/**
 * Maps a point in a child frame to this one.
 */
export interface Through {
  frame: number;
  point: Point;
  /**
   * Also bring it into view, and refuse if something covers it.
   */
  reach: boolean;
}
export interface Scrolled {
  /**
   * Words for what moved, or else for what is at its end.
   */
  pane?: string | null;
  moved: number;
  at_end: boolean;
  /**
   * The wheel was over something that cannot be read as text.
   */
  opaque: boolean;
  /**
   * If nothing moved, the other panes that could, with their marks.
   */
  others: string[];
}
export interface ScrollTo {
  node: number;
}
export interface TakeFocus {
  node: number;
}
/**
 * Clears the area if asked, sets `items`, and answers with all that it then holds.
 */
export interface UseStorage {
  area: StorageArea;
  clear: boolean;
  items: StorageItem[];
}
/**
 * After that click, sets the checkbox back if the page has refused it. Answers whether it and its box agree.
 */
export interface SquareDrawnBox {}
export interface ScrollBy {
  node?: number | null;
  direction: Direction;
  pixels?: number | null;
}
/**
 * Whether the page took the files of the expected drop.
 */
export interface TookDrop {}
/**
 * What the recorder in a frame reports.
 */
export interface UserAction {
  /**
   * A later report of the same gesture replaces this one, as each key does in a field.
   */
  gesture: string;
  /**
   * Absent takes the gesture back.
   */
  step?: TraceStep | null;
  /**
   * The step's first target.
   */
  located?: Located | null;
  /**
   * The field is sensitive, so its text is a secret.
   */
  sensitive: boolean;
  /**
   * The frame's host.
   */
  site: string;
}
