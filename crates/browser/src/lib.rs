//! The engine: it shows a page as text, acts on it, and proves what happened.

mod act;
mod call;
mod camera;
mod cdp;
pub mod chromium;
mod clipboard;
mod context;
mod fault;
pub mod file_type;
mod files;
mod folders;
mod host;
mod locate;
mod mirror;
mod read;
mod record;
mod refs;
pub mod relay;
pub mod scope;
mod secrets;
mod session;
mod tab;
mod target;
mod view;
mod words;

pub use act::{Secret, checked_url};
pub use camera::Camera;
pub use cdp::{Cdp, CdpError, CdpEvent};
pub use context::CallContext;
pub use folders::Folders;
pub use host::{Attachment, Host, HostEvent, HostLink, Presence, TabId};
pub use read::without_formulas;
pub use record::{FirstUse, Recorded, RecordedStep, Route};
pub use secrets::{MASK, Secrets};
pub use session::{Session, Shown};
pub use target::{is_ref, is_written_as_target};
