//! The user's own browser, reached through the extension.

mod browser;
mod cdp;
mod download;
mod handover;
mod limits;
mod link;
mod user_host;

pub use browser::{ClaimKind, Holder, UserBrowser};
pub use handover::Handover;
pub(crate) use limits::as_requested;
pub use link::{Inbox, Link, Wire};
pub use user_host::{Reservation, UserHost, chrome_tab, stopped_by_user, tab_id};
