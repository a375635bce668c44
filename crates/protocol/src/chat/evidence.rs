//! What the daemon itself saw of a request, apart from anything that its agent says.

use std::fmt;

use super::Verdict;
use crate::tools::task::Blocker;

/// The most pages that each list of one request names.
pub const MAX_LISTED_PAGES: usize = 50;

wire! {
    #[derive(Default)]
    pub struct Evidence {
        /// The page attached to the message.
        pub sent_with: Option<AttachedPage>,
        /// The addresses of the pages on which a receipt confirms an action.
        pub acted_on: Vec<String>,
        /// Pages that were the target of a browser tool, with no receipt of an action.
        pub pointed_at: Vec<String>,
        /// There were more pages than the lists hold.
        pub more_pages: bool,
        /// Actions whose outcome was not recorded. They may have happened.
        pub unrecorded: u32,
        /// It has acted in a page, or tried to. Going from page to page is not acting.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub acted: bool,
        pub checks: Vec<RecordedCheck>,
        /// As the agent last stated them.
        pub requirements: Vec<JudgedRequirement>,
        pub blocked: Option<Blocker>,
    }

    /// A tab of the user's, as it was when the message was sent.
    pub struct AttachedPage {
        /// The id of its browser.
        pub browser: String,
        pub tab: i32,
        pub url: String,
        pub title: String,
        /// Of its text, if the message had to wait. It is empty if the text could not be read then.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub digest: Option<String>,
    }

    pub struct RecordedCheck {
        /// Such as `c3`. Unique in its conversation.
        pub id: String,
        pub step: u32,
        /// What it asked, such as `the page shows "Saved"`.
        pub summary: String,
        pub state: CheckState,
        pub url: Option<String>,
        /// The tab and the document that it passed on.
        pub tab: String,
        pub document: String,
        /// The digest of the download that it looked at.
        pub digest: Option<String>,
        /// The agent has left its page since.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub left: bool,
    }

    /// What a step did to the page that it began on.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Impact {
        /// It went to another page or tab, and sent nothing that changes data.
        Left,
        Reloaded,
        /// It was to act, and failed before it sent any input.
        Tried,
        /// It sent input, which may have changed anything there.
        Changed,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum CheckState {
        Passed,
        /// It holds, but did before the request's actions too. It counts only for what was already so.
        HeldBefore,
        Failed,
        /// It passed, but a later step may have changed its page.
        Outdated,
        /// It was cited, but this request made no such check.
        Missing,
    }

    pub struct JudgedRequirement {
        /// In the agent's words.
        pub text: String,
        pub checks: Vec<Citation>,
        /// The agent found it to be so, and does not claim to have done it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub already: bool,
    }

    pub struct Citation {
        pub id: String,
        pub state: CheckState,
    }
}

impl Impact {
    pub fn is_an_action(self) -> bool {
        matches!(self, Self::Tried | Self::Changed)
    }
}

impl JudgedRequirement {
    /// It cites a check, and all that it cites count.
    pub fn is_backed(&self) -> bool {
        !self.checks.is_empty() && self.checks.iter().all(|cited| self.counts(cited))
    }

    fn counts(&self, cited: &Citation) -> bool {
        cited.state == CheckState::Passed || (self.already && cited.state == CheckState::HeldBefore)
    }
}

impl Evidence {
    pub fn verdict(&self) -> Verdict {
        let counting = self.requirements.iter().flat_map(|it| it.checks.iter().filter(|cited| it.counts(cited)));
        let states: Vec<_> = counting.map(|cited| cited.state).collect();
        if self.blocked.is_some() {
            Verdict::Blocked
        } else if states.is_empty() {
            Verdict::NotChecked
        } else if !self.requirements.iter().all(JudgedRequirement::is_backed) {
            Verdict::SomeChecksPassed
        } else if states.contains(&CheckState::Passed) {
            Verdict::ChecksPassed
        } else {
            Verdict::AlreadySo
        }
    }

    /// Whether the last conclusion leaves nothing for the agent to put right before it answers.
    pub fn supports_an_answer(&self) -> bool {
        match self.blocked {
            Some(_) => self.requirements.iter().all(|it| it.checks.is_empty() || it.is_backed()),
            None if self.requirements.is_empty() => !self.acted,
            None => self.requirements.iter().all(JudgedRequirement::is_backed),
        }
    }

    /// Labels and texts for people. The texts may quote a page or the agent.
    pub fn describe(evidence: Option<&Self>) -> Vec<(&'static str, String)> {
        let Some(evidence) = evidence else {
            return ["Sent with", "Acted on"].map(|label| (label, "not recorded".to_owned())).into();
        };
        let mut lines = Vec::new();
        lines.extend(evidence.sent_with.iter().map(|page| ("Sent with", format!("{} · {}", page.title, page.url))));
        lines.extend(evidence.acted_on.iter().map(|url| ("Acted on", url.clone())));
        match evidence.unrecorded {
            0 => {}
            1 => lines.push(("Acted on", "not recorded for 1 step".to_owned())),
            steps => lines.push(("Acted on", format!("not recorded for {steps} steps"))),
        }
        // A script may read hundreds.
        const MOST_SHOWN: usize = 8;
        lines.extend(evidence.pointed_at.iter().take(MOST_SHOWN).map(|url| ("Browser tools pointed at", url.clone())));
        if evidence.more_pages || evidence.pointed_at.len() > MOST_SHOWN {
            lines.push(("More pages", "see the steps".to_owned()));
        }
        lines.extend(evidence.blocked.map(|blocker| ("Blocked", format!("the agent says that it needs {blocker}"))));
        lines.extend(evidence.requirements.iter().map(|requirement| ("Requirement", requirement.to_string())));
        let check = |check: &RecordedCheck| ("Check", format!("{} {}: {}", check.id, check.state, check.summary));
        lines.extend(evidence.checks.iter().map(check));
        lines
    }
}

impl fmt::Display for JudgedRequirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cited: Vec<_> = self.checks.iter().map(|cited| format!("{} {}", cited.id, cited.state)).collect();
        let cited = if cited.is_empty() { "no check cited".to_owned() } else { cited.join(", ") };
        // The daemon's finding comes first, where the agent's words cannot pose as it.
        write!(f, "({cited}) {}{}", if self.already { "already so: " } else { "" }, self.text)
    }
}

impl fmt::Display for CheckState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Passed => "passed",
            Self::HeldBefore => "held before the actions",
            Self::Failed => "failed",
            Self::Outdated => "outdated by a later step",
            Self::Missing => "not made in this request",
        })
    }
}
