//! Bringing a control to a wanted state.

use super::{NodeId, Point};

wire! {
    /// Waits for scripts that a new page is still fetching. False if some have not come.
    pub struct AwaitScripts {
        pub ms: u32,
    }

    /// Starts a part of a gesture in which each move depends on what the last one did.
    pub struct FirstMove {
        pub plan: Plan,
    }

    pub struct NextMove {}

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Plan {
        /// Shows the options of the control that `BeginChoice` named.
        OpenList,
        /// Chooses the option that was found last, unless it is chosen.
        Pick,
        CloseList,
        /// Closes the list so that nothing highlighted or typed is taken.
        CancelList,
        /// Types the edited field piece by piece.
        Keys,
        /// Moves a slider that ignores the keys.
        PressTrack,
        /// Ends the entry in the edited field, unless leaving it would drop something that the user needs next.
        Leave,
        LeaveAlways,
        /// Gives the focus back to the field that was left, so that a following Enter goes there.
        ComeBack,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Move {
        Click { node: NodeId },
        /// A click on a place where there is nothing to work.
        ClickAt { point: Point },
        Press { chord: String },
        Type { text: String },
        /// All at once, with no keys.
        Insert { text: String },
        /// The script has done something itself, such as moving the focus.
        Wait,
    }

    /// Sets a native select.
    pub struct Choose {
        pub node: NodeId,
        pub labels: Vec<String>,
        /// A label must be an option's whole name.
        pub exact: bool,
    }

    pub struct Chosen {
        /// What the select should show now.
        pub labels: Vec<String>,
        /// The same, each with its group where another option has that label too.
        pub names: Vec<String>,
        /// Options of a multiple select that were chosen before, and are no longer.
        pub dropped: Vec<String>,
        pub changed: bool,
    }

    /// Reads a custom dropdown, or a group of options, before anything is done to it.
    pub struct BeginChoice {
        pub node: NodeId,
        /// The first that is wanted.
        pub label: String,
    }

    pub struct FindOption {
        pub label: String,
        pub exact: bool,
        /// Stop short of scrolling or of a partial match if the list has a search box.
        pub may_filter: bool,
        /// How long it may scroll.
        pub ms: u32,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum OptionSearch {
        /// `name` is the option's whole name.
        Found { name: String },
        /// The label is to be typed into this search box.
        Filter { node: NodeId, options: Vec<String> },
        Missing {
            /// The likeliest come first.
            options: Vec<String>,
            /// Scrolling on may show more.
            unfinished: bool,
            multiple: bool,
        },
    }

    pub struct ReadChoice {}

    pub struct Choice {
        pub verdict: ChoiceVerdict,
        /// The texts on the closed control.
        pub shown: Vec<String>,
        /// An option was clicked.
        pub picked: bool,
        /// Nothing would close its list.
        pub left_open: bool,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum ChoiceVerdict {
        Held,
        /// Opening the list again would tell, or would put back an option that the click took off.
        Reopen,
        /// Neither the control nor its list says what is chosen.
        Unknown,
        NotHeld { name: String },
        /// The option is no value, and only led to these.
        Branch { name: String, options: Vec<String> },
        /// A list that takes several options lost these.
        Dropped { names: Vec<String> },
    }
}
