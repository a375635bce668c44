//! Checks: conditions that the engine judges, so that nobody has to take an agent's word.

use std::fmt;

use super::DownloadInfo;

params! {
    /// Check the outcome; fails unless all that is given holds. A target alone must be visible.
    pub struct Expect {
        pub target: Option<String>,
        /// In the page, target or download.
        pub text: Option<String>,
        /// Part of the URL.
        pub url: Option<String>,
        pub count: Option<u32>,
        pub value: Option<String>,
        /// A type (pdf) or file name.
        pub download: Option<String>,
        #[serde(default)]
        pub gone: bool,
    }
}

wire! {
    /// A check that passed. One that fails is the error `check_failed`.
    pub struct Checked {
        /// What a conversation's agent cites it by.
        pub id: Option<String>,
        pub summary: String,
        /// In a conversation: it held before the request's actions too, so it does not prove them.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub held_before: bool,
        pub url: String,
        /// As in a receipt.
        pub tab: String,
        pub document: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub located: Option<crate::replay::Located>,
        /// The download that it looked at.
        pub download: Option<DownloadInfo>,
        /// Those that no earlier reply has reported the end of.
        pub downloads: Vec<DownloadInfo>,
    }
}

/// What must hold, in words.
impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, text, url, count, value, download, gone } = self;
        let either = |there, absent| if *gone { absent } else { there };
        let subject = target.as_deref().unwrap_or(if download.is_some() { "it" } else { "the page" });
        let only_seen = target.is_some() && text.is_none() && count.is_none() && value.is_none();
        let parts = [
            download.as_ref().map(|kind| format!("the download is {kind}")),
            only_seen.then(|| format!("{subject} is {}", either("visible", "not visible"))),
            text.as_ref().map(|text| format!("{subject} {} {text:?}", either("shows", "does not show"))),
            count.map(|count| format!("the count of {subject} is {count}")),
            value.as_ref().map(|value| format!("{subject} has the value {value:?}")),
            url.as_ref().map(|url| format!("the URL {} {url}", either("has", "does not have"))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" and "))
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.id.iter().map(|id| format!(" {id}")).collect::<String>();
        if self.held_before {
            write!(f, "check{id} held before the actions too: {}", self.summary)?;
            f.write_str("\nso it does not prove them. Check something that they changed, or cite it as `already`")?;
        } else {
            write!(f, "check{id} passed: {}", self.summary)?;
        }
        self.downloads.iter().try_for_each(|download| write!(f, "\n{download}"))
    }
}
