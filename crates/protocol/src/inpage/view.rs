//! A frame's view.

use super::NodeId;

wire! {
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
        /// No lines at all: only the facts of the document, and the phase.
        Bare,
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
        pub is_pdf: bool,
        /// Its load event is still to come.
        pub is_loading: bool,
        pub lines: Vec<Line>,
        pub nodes: Vec<NodeInfo>,
        /// The values of sensitive fields, to be masked wherever else they turn up.
        pub secrets: Vec<String>,
        /// Some elements may hide a closed shadow root.
        pub suspects: bool,
        /// Some elements have a role or state that only the accessibility tree knows.
        pub unsure: bool,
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
        /// Left out of the default view once another page of the site has shown it.
        Navigation,
        /// Beside the page's main content, which gets the room first.
        Aside,
        /// Fixed to the screen, like a cookie banner.
        Overlay,
        /// An option far down a long list.
        Surplus,
        /// Our own words about the page, such as that a list is only partly drawn.
        Remark,
    }

    pub struct LearnFromTree {
        pub nodes: Vec<TreeNode>,
    }

    /// What Chromium's accessibility tree has for one element.
    pub struct TreeNode {
        /// The script's key for the element.
        pub key: String,
        pub role: String,
        pub name: String,
        pub properties: Vec<TreeProperty>,
    }

    pub struct TreeProperty {
        pub name: String,
        pub value: String,
    }

    pub struct NodeInfo {
        pub id: NodeId,
        pub role: String,
        pub name: String,
        /// The view marks it as holding a value that the page refuses.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub invalid: bool,
    }
}
