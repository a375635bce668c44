//! Whether anything needs the daemon or a session to stay.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

#[derive(Clone)]
pub struct Activity(Arc<Mutex<State>>);

struct State {
    holds: usize,
    last_release: Instant,
}

/// While it lives, its `Activity` is not idle.
#[must_use]
pub struct Hold(Activity);

impl Default for Activity {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(State { holds: 0, last_release: Instant::now() })))
    }
}

impl Activity {
    pub fn hold(&self) -> Hold {
        self.0.lock().holds += 1;
        Hold(self.clone())
    }

    pub fn holds(&self) -> usize {
        self.0.lock().holds
    }

    pub fn idle_for(&self, limit: Duration) -> bool {
        let state = self.0.lock();
        state.holds == 0 && state.last_release.elapsed() >= limit
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut state = self.0.0.lock();
        state.holds -= 1;
        state.last_release = Instant::now();
    }
}
