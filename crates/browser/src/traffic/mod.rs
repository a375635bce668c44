//! A session's requests: what is kept of them, and the rules that change them.

mod log;
mod recording;
mod route;
mod rules;

use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;

pub(crate) use self::log::{Record, RequestLog};
pub(crate) use self::recording::Recording;
pub(crate) use self::route::{Mock, RouteRule};
pub(crate) use self::rules::{Credentials, ExtraHeaders, Rules};

#[derive(Default)]
pub(crate) struct Traffic {
    pub rules: Mutex<Rules>,
    /// Present while a HAR file is being recorded.
    pub recording: Mutex<Option<Recording>>,
    last_number: AtomicU64,
}
