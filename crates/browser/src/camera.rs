//! Pictures of whichever tab a session works in.

use std::sync::{Arc, Weak};

use crate::Session;
use crate::tab::Tab;

/// It never attaches to a tab, nor keeps one attached.
pub struct Camera {
    tab: Weak<Tab>,
    width: u32,
}

impl Camera {
    pub fn large() -> Self {
        Self { tab: Weak::new(), width: 1280 }
    }

    pub fn small() -> Self {
        Self { tab: Weak::new(), width: 640 }
    }

    /// Turns to the session's current tab, and answers with its newest picture: a JPEG in base64.
    pub fn look(&mut self, session: &Session) -> Option<Arc<str>> {
        let tab = session.attached_now()?;
        if !self.tab.ptr_eq(&Arc::downgrade(&tab)) {
            *self = Self { tab: Arc::downgrade(&tab), width: self.width };
            tab.state().screencast.add_camera(self.width);
        }
        tab.state().screencast.look()
    }
}

impl Drop for Camera {
    fn drop(&mut self) {
        if let Some(tab) = self.tab.upgrade() {
            tab.state().screencast.remove_camera(self.width);
        }
    }
}
