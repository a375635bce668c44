//! What the engine asks of its script inside a frame. Both ship in one binary, so this is no public contract.
//!
//! The script numbers the nodes of its own document. In text it writes such a number between
//! [`MARK_START`] and [`MARK_END`], and the engine turns it into a ref when the text is shown.

mod act;
mod clipboard;
mod gestures;
mod past;
mod read;
mod rows;
mod set;
mod storage;
mod view;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::act::*;
pub use self::clipboard::*;
pub use self::gestures::*;
pub use self::past::*;
pub use self::read::*;
pub use self::rows::*;
pub use self::set::*;
pub use self::storage::*;
pub use self::view::*;
use crate::ErrorCode;
use crate::replay::Located;
use crate::tools::page::TargetInfo;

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
    learn_from_tree: LearnFromTree => bool;
    find: Find => Found;
    seek: Seek => Found;
    locate: Locate => Option<Located>;
    inspect: Inspect => NodeState;
    identify: Identify => TargetInfo;
    destination: Destination => Vec<String>;
    find_focus: FindFocus => FoundFocus;
    read: Read => String;
    remember: Remember => Option<String>;
    recall: Recall => Recalled;
    table: ReadTable => Table;
    rows: ReadRows => DrawnRows;
    scroll_rows: ScrollRows => bool;
    selector_for: SelectorFor => String;
    pager: FindPager => Option<Pager>;
    viewport: Measure => Viewport;
    expand_panes: ExpandPanes => ();
    count_partial_panes: CountPartialPanes => u32;
    restore_panes: RestorePanes => ();
    dress: Dress => bool;
    fetch_shown_file: FetchShownFile => String;
    read_shown_file: ReadShownFile => String;

    aim: Aim => Aimed;
    through: Through => Point;
    hovered: Hovered => bool;
    listen: Listen => Listener;
    disarm: Disarm => Delivery;
    quiet: Quiet => Activity;
    quiet_and_read: QuietAndRead => Activity;
    paint: Paint => ();

    note_home: NoteHome => ();
    plan_drop: PlanDrop => bool;
    aim_drop: AimDrop => Spot;
    follow_drag: FollowDrag => ();
    check_drop: CheckDrop => DropCheck;
    way_back: FindWayBack => Point;
    read_drag: ReadDrag => DragEnd;
    read_scroll: ReadScroll => Scrolled;
    scroll_to: ScrollTo => Revealed;

    focus: TakeFocus => TargetInfo;
    edit: BeginEdit => Editing;
    paste: Paste => bool;
    asks_to_stay: AsksToStay => bool;
    press_paste: PressPaste => ();
    plain_text: PlainText => String;
    storage: UseStorage => Vec<crate::tools::devtools::StorageItem>;
    secret: EnterSecret => Editing;
    read_slider: ReadSlider => String;
    picker_to_open: PickerToOpen => Option<NodeId>;
    note_drawn_box: NoteDrawnBox => bool;
    square_drawn_box: SquareDrawnBox => bool;
    read_back: ReadBack => FieldText;
    scripts: AwaitScripts => bool;
    first_move: FirstMove => Option<Move>;
    next_move: NextMove => Option<Move>;
    choose: Choose => Chosen;
    begin_choice: BeginChoice => ();
    option: FindOption => OptionSearch;
    read_choice: ReadChoice => Choice;
    scroll: ScrollBy => ScrollStep;
    file_ways: FindFileWays => Vec<FileWay>;
    expect_files: ExpectFiles => ();
    file_chunk: FileChunk => ();
    attach_files: AttachFiles => ();
    files: ReceivedFiles => Vec<FileInfo>;
    judge_files: JudgeFiles => FileVerdict;
    expect_drop: ExpectDrop => ();
    drop_files: DropFiles => ();
    took_drop: TookDrop => bool;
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
}
