//! The question about a site, and its answers.

use std::fmt;

wire! {
    /// The address that it is about is the approval's `url`.
    pub struct SiteQuestion {
        pub site: String,
        /// It is on this machine or a private network, and the conversation has read a page from outside.
        #[serde(default)]
        pub private: bool,
        #[serde(default)]
        pub need: SiteNeed,
        /// The page that the agent was working on, if that is another.
        pub from: Option<String>,
        /// The agent's last words. A page may have dictated them.
        pub said: Option<String>,
    }

    /// What the agent did that needs the site.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum SiteNeed {
        /// It wants to open the address.
        #[default]
        Open,
        /// A link, form, script or redirect leads there.
        Follow,
        /// It wants to read a tab that shows it.
        ReadTab,
        /// It wants to work in a tab that shows it.
        UseTab,
        /// Its page shows it in a frame, which the step would reach.
        Frame,
    }

    /// How far a yes to a site goes.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Extent {
        /// This site, in this conversation.
        #[default]
        Conversation,
        /// This site, in every conversation.
        Always,
        /// Every site, in this conversation. Private addresses are included only if the question was about one.
        EverySite,
    }
}

/// An address follows.
impl fmt::Display for SiteNeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "it wants to open",
            Self::Follow => "its last step leads to",
            Self::ReadTab => "it wants to read the tab at",
            Self::UseTab => "it wants to work in the tab at",
            Self::Frame => "its step would reach a frame of",
        })
    }
}
