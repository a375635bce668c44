//! Tools that work on a session and its tabs, not on a page's content.

use std::fmt;

methods! {
    pub enum TabCall {
        "session.close": BrowserMutation, Close => Closed;
    }
}

params! {
    /// End the session and close its tabs.
    pub struct Close {}
}

wire! {
    pub struct Closed {
        /// False when there was no such session.
        pub was_open: bool,
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.was_open { "closed the session" } else { "no session was open" })
    }
}
