//! The user's browsers that have connected, and which one a name means.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tabhand_browser::relay::UserBrowser;
use tabhand_home::extension::HostPresence;
use tabhand_protocol::relay::{BrowserHello, SetLabel};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

/// How long a browser that is there takes to connect, on a busy machine.
const ARRIVAL_WAIT: Duration = Duration::from_secs(4);

const MAX_LABEL_CHARS: usize = 40;

pub struct Registry {
    home: PathBuf,
    started: Instant,
    pub known: watch::Sender<Known>,
}

#[derive(Default)]
pub struct Known {
    /// By id. One stays after its link drops, since its sessions may go on.
    pub browsers: BTreeMap<String, Arc<UserBrowser>>,
    /// Why each extension that is waiting on a link was turned away.
    pub problems: Vec<String>,
    /// The native hosts that have been answered, one way or the other.
    pub hosts: usize,
}

impl Known {
    fn connected(&self) -> impl Iterator<Item = &Arc<UserBrowser>> {
        self.browsers.values().filter(|browser| browser.link().is_some())
    }

    /// An id wins over a label, which several browsers may share.
    fn matching(&self, name: &str) -> Vec<Arc<UserBrowser>> {
        match self.connected().find(|browser| browser.id == name) {
            Some(browser) => vec![browser.clone()],
            None => self.connected().filter(|browser| browser.answers_to(name)).cloned().collect(),
        }
    }
}

impl Registry {
    pub fn new(home: PathBuf) -> Self {
        Self { home, started: Instant::now(), known: watch::Sender::default() }
    }

    pub fn connected(&self) -> Vec<Arc<UserBrowser>> {
        self.known.borrow().connected().cloned().collect()
    }

    pub fn problems(&self) -> Vec<String> {
        self.known.borrow().problems.clone()
    }

    /// Waits for the browsers that are on their way, so that the first to arrive is not taken for the only one.
    pub async fn settle(&self, paired: &[String]) {
        let mut known = self.known.subscribe();
        let _ = timeout(ARRIVAL_WAIT, known.wait_for(|known| known.hosts >= HostPresence::count(&self.home))).await;
        let all_paired = known.wait_for(|known| paired.iter().all(|id| known.browsers.contains_key(id)));
        let _ = timeout_at(self.started + ARRIVAL_WAIT, all_paired).await;
    }

    /// `name` is an id, a label, or `user` for the only one.
    pub async fn find(&self, name: &str) -> Result<Arc<UserBrowser>> {
        let mut known = self.known.subscribe();
        let answerable = |known: &Known| !known.matching(name).is_empty() || !known.problems.is_empty();
        let _ = timeout(ARRIVAL_WAIT, known.wait_for(answerable)).await;
        let known = known.borrow();
        match known.matching(name).as_slice() {
            [browser] => Ok(browser.clone()),
            [] => Err(not_connected(name, &known)),
            several => {
                let message = format!("{} browsers are connected: {}", several.len(), list(several.iter()));
                Err(Error::new(ErrorCode::AmbiguousBrowser, message))
            }
        }
    }

    /// The browser that this hello continues, or a new one in place of an earlier run.
    pub fn browser_for(&self, known: &mut Known, hello: &BrowserHello) -> Arc<UserBrowser> {
        match known.browsers.get(&hello.id) {
            Some(browser) if browser.run == hello.run => return browser.clone(),
            Some(earlier) => earlier.end("the browser or its extension was restarted"),
            None => {}
        }
        let browser = UserBrowser::new(hello, self.home.join("downloads"));
        known.browsers.insert(hello.id.clone(), browser.clone());
        browser
    }
}

/// The extension has the same rule. `--browser` gives the refused words and addresses other meanings.
pub async fn relabel(browser: &UserBrowser, label: String) -> Result<()> {
    let reserved = ["user", "launch"].iter().any(|word| label.eq_ignore_ascii_case(word));
    let odd =
        label != label.trim() || label.starts_with('-') || label.contains("://") || label.contains(char::is_control);
    if reserved || odd || !(1..=MAX_LABEL_CHARS).contains(&label.chars().count()) {
        let hint = format!("Use 1 to {MAX_LABEL_CHARS} characters, and not `user`, `launch` or an address.");
        return Err(Error::new(ErrorCode::InvalidParams, format!("{label:?} cannot be a label")).with_hint(hint));
    }
    browser.call(SetLabel { label }).await
}

fn list<'a>(browsers: impl Iterator<Item = &'a Arc<UserBrowser>>) -> String {
    browsers.map(|browser| format!("{:?} (id {})", browser.info().label, browser.id)).collect::<Vec<_>>().join(", ")
}

fn not_connected(name: &str, known: &Known) -> Error {
    if let Some(problem) = known.problems.first() {
        return Error::new(ErrorCode::VersionMismatch, problem).with_remedy(Remedy::SetUpExtension);
    }
    let others = list(known.connected());
    if !others.is_empty() {
        let message = format!("no browser {name:?} is connected, only {others}");
        return Error::new(ErrorCode::BrowserUnavailable, message)
            .with_hint("Open that browser, or pick one of these.");
    }
    let message = match name {
        "user" => "your browser is not connected".to_owned(),
        name => format!("no browser {name:?} is connected"),
    };
    Error::new(ErrorCode::BrowserUnavailable, message)
        .with_hint("Open it, or pick the browser named `launch`, which is a separate one.")
        .and_remedy(Remedy::RunDoctor)
}
