//! Every file here is read by a real child process.

mod appending;
mod kinds;
mod limits;
mod pdf;
mod prose;
mod separated;
mod support;
mod typed_rows;
mod workbooks;
mod writing;
