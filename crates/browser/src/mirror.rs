//! State that follows a stream of events.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::mpsc::error::TryRecvError;
use tokio::task::JoinHandle;

pub(crate) trait Follow: Send + 'static {
    type Event: Send;

    fn apply(&mut self, event: Self::Event);

    /// The stream has ended. May be called more than once.
    fn end(&mut self);
}

/// Reading applies every event that has arrived, so what is read is never older than a command's answer.
pub(crate) struct Mirror<S: Follow> {
    inner: Arc<Mutex<(UnboundedReceiver<S::Event>, S)>>,
    changed: Arc<Notify>,
    pump: JoinHandle<()>,
}

impl<S: Follow> Mirror<S> {
    pub fn new(state: S, events: UnboundedReceiver<S::Event>, changed: Arc<Notify>) -> Self {
        let inner = Arc::new(Mutex::new((events, state)));
        let shared = Arc::clone(&inner);
        let signal = Arc::clone(&changed);
        let pump = tokio::spawn(poll_fn(move |context| {
            let (events, state) = &mut *shared.lock();
            while let Poll::Ready(event) = events.poll_recv(context) {
                signal.notify_waiters();
                let Some(event) = event else {
                    state.end();
                    return Poll::Ready(());
                };
                state.apply(event);
            }
            Poll::Pending
        }));
        Self { inner, changed, pump }
    }

    pub fn lock(&self) -> MappedMutexGuard<'_, S> {
        MutexGuard::map(self.inner.lock(), |(events, state)| {
            loop {
                match events.try_recv() {
                    Ok(event) => state.apply(event),
                    Err(TryRecvError::Empty) => return state,
                    Err(TryRecvError::Disconnected) => {
                        state.end();
                        return state;
                    }
                }
                self.changed.notify_waiters();
            }
        })
    }
}

impl<S: Follow> Drop for Mirror<S> {
    fn drop(&mut self) {
        self.pump.abort();
    }
}

/// Waits until `check` finds something, looking again whenever `changed` fires.
pub(crate) async fn until<T>(changed: &Notify, mut check: impl FnMut() -> Option<T>) -> T {
    loop {
        let next = changed.notified();
        if let Some(found) = check() {
            return found;
        }
        next.await;
    }
}
