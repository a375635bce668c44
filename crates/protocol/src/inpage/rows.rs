//! Reading a list of records, one screen at a time.

use super::NodeId;

wire! {
    /// Reads the rows that are drawn now, and places them against those of the last reading.
    pub struct ReadRows {
        /// The list, or each of its rows. Without one, the page's main list.
        pub selector: Option<String>,
        /// Whether the selector matches the rows themselves, once the first page has shown that.
        pub is_each: Option<bool>,
        /// The first page's rows were a table's, so a later page's are too, however few.
        pub is_table: bool,
        /// What held the first page's records. A later page's are in its like, however few.
        pub holder: Option<String>,
        pub fields: Vec<RowField>,
        pub after: RowsAfter,
    }

    pub struct RowField {
        pub name: String,
        /// Empty for the row itself.
        pub selector: String,
        pub attribute: Option<String>,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum RowsAfter {
        Nothing,
        Scroll,
        Press,
    }

    pub struct DrawnRows {
        pub is_each: bool,
        pub is_table: bool,
        pub holder: Option<String>,
        pub columns: Vec<RowColumn>,
        /// From the first that is new or has changed.
        pub rows: Vec<Vec<String>>,
        /// The place of the first in the list. Absent if they do not join those that were read before.
        pub from: Option<u32>,
        /// The list keeps room for rows that it has not drawn.
        pub has_room: bool,
        /// How many rows the page says that there are.
        pub total: Option<u32>,
        /// The page says that other rows come before these.
        pub is_later_page: bool,
        /// It says that another page follows. It is not asked after a scroll.
        pub has_later_page: Option<bool>,
        pub lacks_columns: bool,
    }

    pub struct RowColumn {
        /// The same for this column on every page.
        pub key: String,
        pub name: String,
    }

    /// Scrolls the list that was last read, to its start or onward. Answers whether anything moved.
    pub struct ScrollRows {
        pub to_start: bool,
    }

    /// Answers with a selector for a node that is likely to hold on the list's next page too.
    pub struct SelectorFor {
        pub node: NodeId,
    }

    /// Judges a control that may lead to more rows. Without a node it looks for one near the list.
    pub struct FindPager {
        pub node: Option<NodeId>,
    }

    pub struct Pager {
        pub node: NodeId,
        pub name: String,
        /// It is not, on the last page.
        pub is_usable: bool,
        /// A button beside it that leads to the page before is switched on.
        pub leads_back: bool,
    }
}
