//! Dragging, scrolling and handing over files.

use super::{NodeId, Point};
use crate::tools::page::{Direction, TargetInfo};

wire! {
    /// Notes where a node is before it is picked up.
    pub struct NoteHome {
        pub node: NodeId,
    }

    /// Decides where a drop on the node should go. True if what is to be dragged is there already.
    pub struct PlanDrop {
        pub node: NodeId,
        /// What will be dropped is this frame's node of the last [`NoteHome`].
        pub is_local: bool,
        /// Nothing has been picked up yet, so a node that is covered is refused now.
        pub is_early: bool,
    }

    /// Finds the point for the planned drop, and guards it.
    pub struct AimDrop {
        /// At the node itself, even if it stands for a list.
        pub is_literal: bool,
    }

    /// Waits until the page has followed a move of the drag, and what it moves aside has come to rest.
    pub struct FollowDrag {}

    pub struct CheckDrop {}

    pub struct DropCheck {
        /// The page has not shifted another place under the pointer.
        pub is_on_target: bool,
        /// The page would take a native drop there.
        pub is_accepted: bool,
    }

    /// The point at which the node of [`NoteHome`] was picked up. A release there will not become a click.
    pub struct FindWayBack {}

    pub struct ReadDrag {}

    /// Where the dragged node is after the planned drop.
    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum DragEnd {
        AtTarget,
        /// It reached the target, and the page put it back.
        Returned,
        /// It is in another column, which has this title.
        Elsewhere { title: String },
        /// `left_trace`: the target changed, or something was drawn.
        Unmoved { left_trace: bool },
        /// It moved or has gone, on a page that does not tell where it belongs.
        Moved,
    }

    pub struct ScrollBy {
        pub node: Option<NodeId>,
        pub direction: Direction,
        pub pixels: Option<u32>,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum ScrollStep {
        Done { scrolled: Scrolled },
        /// What a wheel would move is in this child frame.
        Inside { frame: NodeId },
        /// Only a real wheel can tell what moves.
        Wheel { point: Point, dx: f64, dy: f64 },
    }

    /// What has moved since [`ScrollBy`].
    pub struct ReadScroll {
        /// If the page ignored the wheel, scroll a pane that it was not over.
        pub may_use_spare: bool,
    }

    #[derive(Default)]
    pub struct Scrolled {
        /// Words for what moved, or else for what is at its end.
        pub pane: Option<String>,
        pub moved: u32,
        pub at_end: bool,
        /// The wheel was over something that cannot be read as text.
        pub opaque: bool,
        /// If nothing moved, the other panes that could, with their marks.
        pub others: Vec<String>,
    }

    pub struct ScrollTo {
        pub node: NodeId,
    }

    pub struct Revealed {
        pub target: TargetInfo,
        pub has_moved: bool,
    }

    /// The ways in which the node may take files, the likeliest first.
    pub struct FindFileWays {
        pub node: NodeId,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum FileWay {
        Input,
        Chooser,
        Drop,
    }

    pub struct ExpectFiles {
        pub node: NodeId,
        pub count: u32,
        pub has_folder: bool,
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

    /// What the page has made of the files that it was given.
    pub struct JudgeFiles {
        pub files: Vec<FileInfo>,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum FileVerdict {
        NoObjection,
        Refused { words: String },
        /// The field asks for other kinds, and the page has said nothing.
        OtherKind { asked_for: String },
    }

    /// Watches for files that are dropped at the point of [`AimDrop`].
    pub struct ExpectDrop {}

    /// Like [`AttachFiles`], for a drop.
    pub struct DropFiles {
        pub files: Vec<FileInfo>,
    }

    /// Whether the page took the files of the expected drop.
    pub struct TookDrop {}

    pub struct FileInfo {
        pub name: String,
        pub mime: String,
        pub bytes: u64,
    }
}
