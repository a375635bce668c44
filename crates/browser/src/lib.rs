//! The engine: it shows a page as text, acts on it, and proves what happened.

mod cdp;
pub mod chromium;
mod host;
pub mod relay;

pub use cdp::{Cdp, CdpError, CdpEvent};
pub use host::{Attachment, Host, HostEvent, HostLink, TabId};
