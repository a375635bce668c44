//! Runs a skill when the user comes to one of its pages, if they switched that on. A run never sets off another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tabhand_chat::Chats;
use tabhand_chat::control::may_have_opened;
use tabhand_chat::request::send::{Sender, send};
use tabhand_home::off_the_runtime;
use tabhand_protocol::Result;
use tabhand_protocol::chat::SendMessage;
use tabhand_protocol::relay::QueryTabs;
use tabhand_protocol::skills::AutomaticRun;
use tabhand_sessions::browsers::Browsers;
use tabhand_skills::{Library, pattern};

/// How long a page counts as done, and the span of the limit below.
const MEMORY: Duration = Duration::from_secs(60 * 60);
/// A page that keeps changing its address must not spend the user's tokens without end.
const MAX_RUNS: usize = 20;
const MAX_PAGES: usize = 1000;

#[derive(Default)]
struct Visits {
    /// Pages that had a run, or that an agent may have opened.
    pages: Vec<(String, Instant)>,
    runs: Vec<Instant>,
    /// Of the last run.
    conversation: Option<String>,
}

impl Visits {
    /// Notes the page, and says whether it may have a run. `busy` means that an agent may have led there.
    fn admit(&mut self, url: &str, busy: bool, now: Instant) -> bool {
        self.pages.retain(|(_, at)| now - *at < MEMORY);
        self.runs.retain(|at| now - *at < MEMORY);
        if self.pages.len() >= MAX_PAGES || self.pages.iter().any(|(page, _)| page == url) {
            return false;
        }
        self.pages.push((url.to_owned(), now));
        let due = !busy && self.runs.len() < MAX_RUNS;
        if due {
            self.runs.push(now);
        }
        due
    }
}

pub struct AutomaticSkills {
    library: Arc<Library>,
    browsers: Arc<Browsers>,
    chats: Arc<Chats>,
    visits: tokio::sync::Mutex<Visits>,
}

impl AutomaticSkills {
    pub fn new(library: Arc<Library>, browsers: Arc<Browsers>, chats: Arc<Chats>) -> Self {
        Self { library, browsers, chats, visits: Default::default() }
    }

    /// The user has come to the page in `tab`.
    pub async fn visit(&self, sender: &Sender, tab: i32) -> Result<AutomaticRun> {
        let library = self.library.clone();
        let caller = sender.context.caller.clone();
        let mut skills = off_the_runtime(move || library.list(&caller)).await?.skills;
        skills.retain(|skill| skill.enabled && skill.auto_run);
        if skills.is_empty() {
            return Ok(AutomaticRun::default());
        }

        let browser = self.browsers.user.find(sender.context.session.browser.as_deref().unwrap_or("user")).await?;
        let url = browser
            .call(QueryTabs {})
            .await?
            .into_iter()
            .find(|open| open.id == tab)
            .map(|open| open.url)
            .unwrap_or_default();
        let Some(skill) = skills.into_iter().find(|skill| pattern::suits(skill, &url)) else {
            return Ok(AutomaticRun::default());
        };
        let mut visits = self.visits.lock().await;
        let busy = browser.holder(tab).is_some()
            || visits.conversation.as_ref().is_some_and(|id| may_have_opened(&self.chats, id, &url));
        // A jump within a page is no new page, but the route of an app is.
        let page = url.split_once('#').filter(|(_, fragment)| !fragment.contains('/')).map_or(&*url, |(page, _)| page);
        if !visits.admit(page, busy, Instant::now()) {
            return Ok(AutomaticRun::default());
        }
        let message_id = format!("automatic-{}", jiff::Timestamp::now().as_nanosecond());
        let message =
            SendMessage { message_id, text: format!("/{}", skill.name), tab: Some(tab), ..SendMessage::default() };
        visits.conversation = Some(send(&self.chats, sender, message).await?.conversation.id);
        Ok(AutomaticRun { skill: Some(skill.name), conversation: visits.conversation.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gets_one_run_an_hour_and_none_if_an_agent_led_there() {
        let mut visits = Visits::default();
        let start = Instant::now();
        assert!(visits.admit("a", false, start));
        assert!(!visits.admit("b", true, start));
        assert!(!visits.admit("a", false, start + MEMORY / 2) && !visits.admit("b", false, start + MEMORY / 2));
        assert!(visits.admit("a", false, start + MEMORY));
    }

    #[test]
    fn runs_are_limited_each_hour() {
        let mut visits = Visits::default();
        let start = Instant::now();
        assert_eq!((0..=MAX_RUNS).filter(|page| visits.admit(&page.to_string(), false, start)).count(), MAX_RUNS);
        assert!(visits.admit("later", false, start + MEMORY));
    }
}
