//! The tools that read.

mod capture;
mod eval;
mod get;
mod logs;
mod snapshot;
mod table;
mod wait;
