//! The user's own browser, reached through the extension.

mod browser;
mod cdp;
mod desk;
mod download;
mod handover;
mod limits;
mod link;

pub use browser::{Holder, Tenure, UserBrowser};
pub use desk::{Desk, Reservation, chrome_tab, stopped_by_user, tab_id};
pub use handover::Handover;
pub(crate) use limits::as_requested;
pub use link::{Inbox, Link, Wire};
