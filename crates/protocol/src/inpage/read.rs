//! Finding elements, and reading them.

use super::{NodeId, Point};
use crate::replay::{Located, Locator, TraceStep};
use crate::tools::page::{Property, TablePart, TargetInfo};

wire! {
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
        /// It is what a check looks for, so a count in its name is kept.
        pub checked: bool,
        /// The CSS selector that found it, which may show that it was chosen for its place.
        pub selector: Option<String>,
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

    /// The addresses of the node's document, and of the link or form that it belongs to.
    pub struct Destination {
        pub node: NodeId,
    }

    pub struct FindFocus {}

    pub struct FoundFocus {
        pub node: NodeId,
        pub is_frame: bool,
    }

    pub struct NodeState {
        pub target: TargetInfo,
        pub kind: FieldKind,
        pub visible: bool,
        pub enabled: bool,
        pub checked: Option<bool>,
        /// It is neither checked nor unchecked, as a "select all" box may be.
        pub mixed: bool,
        /// It is a multiple select, or shows several choices.
        pub multiple: bool,
        /// Its text or its chosen options.
        pub value: String,
        /// The chosen options of a native select; else what the widget shows.
        pub shown: Vec<String>,
        /// The widget that is drawn in place of a hidden select or checkbox.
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
        pub part: Option<TablePart>,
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

    /// Makes scrolling panes as tall as their content, until `RestorePanes`.
    pub struct ExpandPanes {
        /// The element to be pictured, if not the whole page.
        pub node: Option<NodeId>,
        /// Also the panes within that element, and not only those that cut it off.
        pub full: bool,
        pub frames: Vec<TallFrame>,
        /// The most pixels that a pane grows by.
        pub most: f64,
    }

    /// A frame element whose document is taller than it is.
    pub struct TallFrame {
        pub node: NodeId,
        pub hidden_height: f64,
    }

    /// Answers with how many boxes in the node, or in the page, show only a part of their content.
    pub struct CountPartialPanes {
        pub node: Option<NodeId>,
    }

    pub struct RestorePanes {}

    /// Prepares the frame for a picture: secrets are masked and labels drawn. `None` undoes it.
    /// Answers whether there was anything to mask or label.
    pub struct Dress {
        pub labels: Option<Vec<NodeLabel>>,
    }

    /// Gets the file that the frame shows in place of a page, and answers with its name.
    pub struct FetchShownFile {
        /// A live stream would never end.
        pub ms: u32,
    }

    /// Answers with the next piece of that file, in base64.
    pub struct ReadShownFile {
        pub offset: u64,
    }

    pub struct NodeLabel {
        pub node: NodeId,
        pub text: String,
    }
}
