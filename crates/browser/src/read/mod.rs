//! The tools that read.

mod capture;
mod eval;
mod expect;
mod get;
mod logs;
mod panes;
mod shown_file;
mod snapshot;
mod url_pattern;
mod wait;

pub(crate) use expect::checked_view;
pub(crate) use shown_file::fetch_shown;
pub(crate) use url_pattern::lands_on;
