//! The tools that act. Each looks at the page, sends input, waits for what that set off, and reports the difference.

mod check;
mod choose;
mod dialog;
mod download;
mod drag;
mod emulate;
mod form;
mod invoke;
mod keyboard;
mod keys;
mod mouse;
mod moves;
mod navigate;
mod pick;
mod pointer;
mod reach;
mod readback;
mod report;
mod scroll;
mod secret;
mod settle;
mod slider;
mod state;
mod text;
mod upload;
mod upload_files;

pub(crate) use self::secret::expand as with_secrets;
pub(crate) use download::save;
pub(crate) use keys::Modifiers;
pub(crate) use navigate::History;
pub use navigate::checked_url;
pub(crate) use pointer::{Command, Pointer};
pub(crate) use report::{bare_view, outline, plain_receipt};
pub use secret::Secret;
