//! Pictures of whichever tab a session works in.

use std::sync::{Arc, Weak};

use crate::Session;
use crate::tab::Tab;

/// It never attaches to a tab, nor keeps one attached.
#[derive(Default)]
pub struct Camera(Weak<Tab>);

impl Camera {
    /// Turns to the session's current tab, and answers with its newest picture: a JPEG in base64.
    pub fn look(&mut self, session: &Session) -> Option<Arc<str>> {
        let tab = session.attached_now()?;
        if !self.0.ptr_eq(&Arc::downgrade(&tab)) {
            *self = Self(Arc::downgrade(&tab));
            tab.state().screencast.add_camera();
        }
        tab.state().screencast.look()
    }
}

impl Drop for Camera {
    fn drop(&mut self) {
        if let Some(tab) = self.0.upgrade() {
            tab.state().screencast.remove_camera();
        }
    }
}
