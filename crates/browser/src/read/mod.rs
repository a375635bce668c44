//! The tools that read.

mod capture;
mod eval;
mod expect;
mod get;
mod logs;
mod shown_file;
mod snapshot;
mod table;
mod url_pattern;
mod wait;

pub use table::without_formulas;
pub(crate) use url_pattern::lands_on;
