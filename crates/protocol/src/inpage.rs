//! What the engine asks of its script inside a frame. Both ship in one binary, so this is no public contract.
//!
//! The script numbers the nodes of its own document. In text it writes such a number between
//! [`MARK_START`] and [`MARK_END`], and the engine turns it into a ref when the text is shown.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ErrorCode;
use crate::replay::{Located, Locator, TraceStep};
use crate::tools::page::{Direction, Property, TargetInfo};

pub const MARK_START: char = '\u{1}';
pub const MARK_END: char = '\u{2}';

pub type NodeId = u32;

pub trait ScriptCall: Serialize {
    const NAME: &'static str;
    type Output: DeserializeOwned;
}

#[derive(JsonSchema)]
#[schemars(inline)]
pub struct Signature<P, R> {
    pub params: P,
    pub result: R,
}

macro_rules! script_calls {
    ($($name:ident: $params:ident => $output:ty;)+) => {
        /// Every call by name, so that the script's handlers are checked against it.
        #[derive(JsonSchema)]
        pub struct ScriptCalls {
            $(pub $name: Signature<$params, $output>,)+
        }

        $(impl ScriptCall for $params {
            const NAME: &'static str = stringify!($name);
            type Output = $output;
        })+
    };
}

script_calls! {
    view: View => FrameView;
    find: Find => Found;
    seek: Seek => Found;
    locate: Locate => Option<Located>;
    menu: FindMenu => Option<NodeId>;
    inspect: Inspect => NodeState;
    identify: Identify => TargetInfo;
    read: Read => String;
    table: ReadTable => Table;
    viewport: Measure => Viewport;
    dress: Dress => ();

    aim: Aim => Spot;
    through: Through => Point;
    hovered: Hovered => bool;
    listen: Listen => Listener;
    arrival: AwaitArrival => Delivery;
    disarm: Disarm => ();
    quiet: Quiet => Activity;
    paint: Paint => ();

    focus: TakeFocus => TargetInfo;
    edit: BeginEdit => Editing;
    paste: Paste => bool;
    secret: EnterSecret => Editing;
    read_back: ReadBack => FieldText;
    commit: Commit => ();
    choose: Choose => Vec<String>;
    option: FindOption => OptionSearch;
    scroll: ScrollBy => Scrolled;
    expect_files: ExpectFiles => ();
    file_chunk: FileChunk => ();
    attach_files: AttachFiles => ();
    files: ReceivedFiles => Vec<FileInfo>;
}

wire! {
    #[serde(rename_all = "snake_case")]
    pub enum Answer<T> {
        Ok(T),
        Refused(Refusal),
    }

    pub struct Refusal {
        pub code: ErrorCode,
        pub message: String,
        /// Waiting may cure it.
        pub transient: bool,
    }

    #[derive(Default)]
    pub struct View {
        pub root: Option<NodeId>,
        pub style: ViewStyle,
        /// Whole option lists and field values.
        pub full: bool,
        /// On a huge page, long lists may be read only around the viewport.
        pub near: bool,
        /// Leaves out what can be typed over. An agent's own text is no word of the page's.
        pub without_input: Option<bool>,
        pub phase: Option<Phase>,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum ViewStyle {
        #[default]
        Outline,
        Controls,
        Markdown,
    }

    /// The views before and after an action also bracket the time in which the page's activity counts as its doing.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Phase {
        Before,
        After,
    }

    pub struct FrameView {
        pub url: String,
        pub title: String,
        pub status: Option<u16>,
        pub lines: Vec<Line>,
        pub nodes: Vec<NodeInfo>,
        /// The values of sensitive fields, to be masked wherever else they turn up.
        pub secrets: Vec<String>,
        /// Some elements may hide a closed shadow root.
        pub suspects: bool,
        /// Items that `near` left unread.
        pub unread: u32,
    }

    #[derive(Default)]
    pub struct Line {
        pub text: String,
        pub place: Place,
        pub kind: Option<LineKind>,
        /// It is behind a modal, or inert.
        #[serde(default)]
        pub covered: bool,
        /// Its text changes by itself, as a clock's does.
        #[serde(default)]
        pub ticking: bool,
        /// The frame whose lines follow.
        pub frame: Option<NodeId>,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum Place {
        Above,
        #[default]
        On,
        Below,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum LineKind {
        Heading,
        Alert,
        Navigation,
        /// Fixed to the screen, like a cookie banner.
        Overlay,
        /// An option far down a long list.
        Surplus,
    }

    pub struct NodeInfo {
        pub id: NodeId,
        pub role: String,
        pub name: String,
    }

    pub struct Find {
        pub by: FindBy,
        pub query: String,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum FindBy {
        Css,
        Text,
        Label,
        /// Like `Text`, but a button wins over anything else of its name.
        Button,
    }

    /// Finds exactly what a locator names, and nothing like it.
    pub struct Seek {
        pub locator: Locator,
    }

    /// Names a node so that `Seek` finds it on a later visit.
    pub struct Locate {
        pub node: NodeId,
        /// Its text is what a check reads, and so no part of its name. Without a role it then has no locator.
        pub region: bool,
    }

    /// If the node is hidden: what is on show around it, which the pointer may open.
    pub struct FindMenu {
        pub node: NodeId,
    }

    /// What the recorder in a frame reports.
    pub struct UserAction {
        /// A later report of the same gesture replaces this one, as each key does in a field.
        pub gesture: String,
        /// Absent takes the gesture back.
        pub step: Option<TraceStep>,
        /// The step's first target.
        pub located: Option<Located>,
        /// The field is sensitive, so its text is a secret.
        pub sensitive: bool,
        /// The frame's host.
        pub site: String,
    }

    pub struct Found {
        /// The first few of the best matches.
        pub matches: Vec<Match>,
        /// How many are that good.
        pub best: u32,
        /// How good they are; higher wins across frames. 0 means that they are hidden.
        pub rank: u8,
        /// Hidden ones included.
        pub total: u32,
        pub frames: Vec<NodeId>,
        pub suspects: bool,
    }

    pub struct Match {
        pub node: NodeId,
        pub description: String,
    }

    pub struct Inspect {
        pub node: NodeId,
        /// Skip the check that it still means the same, after an action that may have relabelled it.
        pub as_is: bool,
    }

    pub struct Identify {
        pub node: NodeId,
    }

    pub struct NodeState {
        pub target: TargetInfo,
        pub kind: FieldKind,
        pub visible: bool,
        pub enabled: bool,
        pub checked: Option<bool>,
        pub multiple: bool,
        /// Its text or its chosen options.
        pub value: String,
        /// The chosen options of a native select; else what the widget shows.
        pub shown: Vec<String>,
        /// The widget that is drawn in place of a hidden select.
        pub stand_in: Option<NodeId>,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum FieldKind {
        Text,
        Toggle,
        Radio,
        NativeSelect,
        /// A custom list of options that is typed into.
        Autocomplete,
        /// Any other custom list of options, or a group of radios.
        Choice,
        File,
        Other,
    }

    pub struct Read {
        pub node: Option<NodeId>,
        pub what: Property,
        pub name: Option<String>,
    }

    pub struct ReadTable {
        pub node: Option<NodeId>,
    }

    pub struct Table {
        pub headers: Vec<String>,
        pub rows: Vec<Vec<String>>,
    }

    pub struct Measure {
        pub node: Option<NodeId>,
        /// Scroll the node into view first.
        pub reveal: bool,
    }

    pub struct Viewport {
        /// The visible part of the document.
        pub visible: Rect,
        pub page_width: f64,
        pub page_height: f64,
        pub pixel_ratio: f64,
        /// The node's top left and bottom right corners.
        pub corners: Vec<Point>,
    }

    #[derive(Copy)]
    pub struct Rect {
        pub x: f64,
        pub y: f64,
        pub width: f64,
        pub height: f64,
    }

    /// Prepares the frame for a picture: secrets are masked and labels drawn. `None` undoes it.
    pub struct Dress {
        pub labels: Option<Vec<NodeLabel>>,
    }

    pub struct NodeLabel {
        pub node: NodeId,
        pub text: String,
    }

    /// Finds a point that hits the node, and guards the gesture that will follow.
    pub struct Aim {
        pub node: NodeId,
        pub gesture: Gesture,
        /// Refuse a node that is moving.
        pub still: bool,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Gesture {
        Click,
        DoubleClick,
        Hover,
        Grab,
        Drop,
    }

    pub struct Spot {
        pub target: TargetInfo,
        pub point: Point,
        /// What happens there cannot be read as text.
        pub opaque: bool,
    }

    /// A point in a frame's viewport, with that viewport's size.
    #[derive(Copy)]
    pub struct Point {
        pub x: f64,
        pub y: f64,
        pub width: f64,
        pub height: f64,
    }

    /// Maps a point in a child frame to this one.
    pub struct Through {
        pub frame: NodeId,
        pub point: Point,
        /// Also bring it into view, and refuse if something covers it.
        pub reach: bool,
    }

    pub struct Hovered {}

    /// Watches for keys at the focus, or for the mouse at a point.
    pub struct Listen {
        pub at: Option<Point>,
    }

    pub struct Listener {
        /// The input will go to this child frame instead.
        pub frame: Option<NodeId>,
        /// The same point, inside that frame.
        pub at: Option<Point>,
        pub target: Option<TargetInfo>,
        pub opaque: bool,
    }

    pub struct AwaitArrival {}

    pub struct Disarm {}

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum Delivery {
        Arrived,
        /// No event was seen.
        Unseen,
        /// It would have gone elsewhere, and was held back.
        Blocked { by: String },
        /// The target took the press, then moved before the release.
        Slipped,
        /// The target took the press, and was removed or covered before the release.
        Pressed,
    }

    pub struct Quiet {
        pub ms: u32,
    }

    #[derive(Default)]
    pub struct Activity {
        pub busy: Option<String>,
        /// Milliseconds until a timer of the action's that was too long to wait for.
        pub later: Option<u32>,
        /// URLs that the page's own timers asked for.
        pub background_urls: Vec<String>,
        /// URLs that the input's handlers asked for.
        pub action_urls: Vec<String>,
        /// Fields that stopped a form from being sent, with the reason.
        pub invalid: Vec<String>,
        /// A link began a download.
        pub download: bool,
        /// Messages that came and went.
        pub flashes: Vec<String>,
    }

    /// Waits until the frame has been drawn, so that the browser knows where things are.
    pub struct Paint {}

    pub struct TakeFocus {
        pub node: NodeId,
    }

    /// Focuses a field and selects what the text will replace.
    pub struct BeginEdit {
        pub node: NodeId,
        pub text: String,
        pub append: bool,
        pub part: Option<String>,
    }

    pub struct Editing {
        pub target: TargetInfo,
        pub entry: Entry,
        /// The editor keeps its own selection, which only keys can move.
        pub select_by_keys: bool,
        /// The browser takes macOS shortcuts.
        pub mac: bool,
        pub before: String,
        /// What to enter.
        pub text: String,
        /// What the field should hold afterwards.
        pub expected: String,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Entry {
        Insert,
        Paste,
        /// Pickers and sliders take no text, so the script has set the value already.
        Assigned,
    }

    pub struct EnterSecret {
        pub node: NodeId,
        pub text: String,
        pub append: bool,
    }

    pub struct Paste {
        pub text: String,
    }

    pub struct ReadBack {}

    pub struct FieldText {
        /// Absent when the field is gone, or only feeds a canvas.
        pub value: Option<String>,
        /// The editor shows only part of its text.
        pub partial: bool,
        /// The values of all the fields that took input, joined, when there were several.
        pub spread: Option<String>,
        /// The page acts on this field only when it is left.
        pub acts_on_leave: bool,
    }

    /// Leaves the edited field.
    pub struct Commit {
        pub come_back: bool,
    }

    pub struct Choose {
        pub node: NodeId,
        pub labels: Vec<String>,
        /// A label must be an option's whole name.
        pub exact: bool,
    }

    pub struct FindOption {
        pub node: NodeId,
        pub label: String,
        /// The widget was opened since the last search, so options may be anywhere.
        pub opened: bool,
        pub exact: bool,
    }

    pub struct OptionSearch {
        pub found: Option<NodeId>,
        pub name: String,
        pub selected: bool,
        /// A search box that the open list has.
        pub filter: Option<NodeId>,
        /// All but the one found.
        pub options: Vec<String>,
        /// The list was scrolled to show more.
        pub scrolled: bool,
    }

    pub struct ScrollBy {
        pub node: Option<NodeId>,
        pub direction: Option<Direction>,
        pub pixels: Option<u32>,
    }

    pub struct Scrolled {
        pub target: Option<TargetInfo>,
        pub moved: u32,
        pub at_end: bool,
    }

    pub struct ExpectFiles {
        pub node: NodeId,
        pub count: u32,
    }

    pub struct FileChunk {
        pub file: u32,
        pub base64: String,
    }

    /// Builds files from the chunks, where the browser may not read them from disk.
    pub struct AttachFiles {
        pub node: NodeId,
        pub files: Vec<FileInfo>,
    }

    pub struct ReceivedFiles {}

    pub struct FileInfo {
        pub name: String,
        pub mime: String,
        pub bytes: u64,
    }
}
