//! The tools that read.

mod capture;
mod eval;
mod expect;
mod formulas;
mod get;
mod logs;
mod panes;
mod shown_file;
mod snapshot;
mod table;
mod url_pattern;
mod wait;

pub use formulas::without_formulas;
pub(crate) use url_pattern::lands_on;
pub(crate) use expect::checked_view;
