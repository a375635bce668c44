//! Preparing input, and learning what came of it.

use super::NodeId;
use crate::tools::page::TargetInfo;

wire! {
    /// Finds a point that hits the node, and guards the gesture that will follow.
    pub struct Aim {
        pub node: NodeId,
        pub gesture: Gesture,
        /// Refuse a node that is moving.
        pub still: bool,
        /// Nothing has been hovered over for this gesture yet.
        pub is_first: bool,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum Aimed {
        Ready { spot: Spot },
        /// The node cannot be hit, for this reason. It may show once the pointer is at the point.
        HoverFirst { point: Point, reason: String },
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Gesture {
        Click,
        DoubleClick,
        Hover,
        Grab,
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

    /// Ends the watch on input, and answers what became of that.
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
        /// The target took the first click of two. The second would have gone elsewhere, and was held back.
        ClickedOnce,
    }

    pub struct Quiet {
        pub ms: u32,
    }

    /// The same. It spares the round trip of a `ReadBack` after it, where reading disturbs nothing.
    pub struct QuietAndRead {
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
        /// URLs of fetched answers whose body the page has begun to read.
        pub read_urls: Vec<String>,
        /// Fields that stopped a form from being sent, with the reason.
        pub invalid: Vec<String>,
        /// A link began a download.
        pub download: bool,
        /// Notes on other apps and on the browser's own dialogs that the page tried to open.
        pub prompts: Vec<String>,
        /// Messages that came and went.
        pub flashes: Vec<String>,
        pub field: Option<FieldText>,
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
        /// The field, if a grid had the focus. That goes on taking all keys until something else is clicked.
        pub click_first: Option<NodeId>,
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
        /// A slider that is no input moves only by arrow keys.
        Steps,
        /// It takes the moves of `Plan::Keys`: the numbers of a date, clicks in a calendar, tags, or a slider's steps.
        Keys,
    }

    pub struct EnterSecret {
        pub node: NodeId,
        /// The field need not be sensitive, or part of a sign-in form.
        pub any_field: bool,
        pub text: String,
        pub append: bool,
    }

    pub struct Paste {
        pub text: String,
    }

    /// Whether the page objects to being left for `url`, or by `step` entries of the history. 0 is a reload.
    pub struct AsksToStay {
        pub url: Option<String>,
        pub step: i64,
    }

    pub struct ReadBack {}

    /// The value of the drawn slider that is being moved. It also guards the next keys.
    pub struct ReadSlider {}

    /// The target's text field, if the frame around it listens for a click, and one could reach the field.
    pub struct PickerToOpen {
        pub node: NodeId,
        pub date: String,
    }

    /// Ahead of a click. Answers whether the field is a hidden checkbox, for which the page draws a box.
    pub struct NoteDrawnBox {
        pub node: NodeId,
    }

    /// After that click, sets the checkbox back if the page has refused it. Answers whether it and its box agree.
    pub struct SquareDrawnBox {}

    pub struct FieldText {
        /// Absent when the field is gone, or only feeds a canvas.
        pub value: Option<String>,
        /// The editor shows only part of its text.
        pub partial: bool,
        /// Whether it is the wanted value, where only the script can tell: a date in the page's language, or a label.
        pub fits: Option<bool>,
        /// The values of all the fields that took input, joined, when there were several.
        pub spread: Option<String>,
        /// The parts of the text that the page now shows as entries of their own, such as tags.
        pub entries: Vec<String>,
        /// The field is empty, and the page shows all that was entered.
        pub handed_on: bool,
        /// A date or time that the field shows, but marks as not taken.
        pub refused: bool,
        /// It offers options and has not been left, so the text may only be a search.
        pub searches: bool,
        /// Nothing has come up beside it, and nothing listens for its end, so there is no need to ask about leaving it.
        pub is_at_rest: bool,
    }
}
