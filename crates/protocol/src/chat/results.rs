//! The files and the video that a request leaves behind.

use std::fmt;

use super::KeptFile;

params! {
    /// List a conversation's result files, verifying every copy now.
    pub struct ListChatFiles {
        pub id: String,
        /// Only those of this request.
        pub request: Option<u32>,
    }

    /// Verify a kept file, and write a copy to a path that does not exist yet.
    pub struct SaveChatFile {
        pub id: String,
        /// Its digest. For a result file also the start of that, or its name.
        pub file: String,
        pub path: std::path::PathBuf,
    }
}

wire! {
    /// `mime` is the type that its name claims.
    pub struct ResultFile {
        #[serde(flatten)]
        pub file: KeptFile,
        #[serde(default)]
        pub type_match: TypeMatch,
        /// The type that its bytes show.
        pub found: Option<String>,
        /// Where the step also saved it.
        pub path: Option<String>,
        /// The step added to the file of that name, so this one stands for the earlier ones.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub appended: bool,
    }

    /// Whether a file's bytes are of the type that its name claims.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum TypeMatch {
        Matches,
        Differs,
        #[default]
        Unknown,
    }

    pub struct FileList {
        /// Oldest first.
        pub files: Vec<FileReport>,
    }

    /// Existing, matching its type and meeting the request are three separate findings.
    pub struct FileReport {
        pub request: u32,
        /// Absent for a video.
        pub step: Option<u32>,
        pub file: ResultFile,
        pub kept: CopyState,
        pub delivered: Vec<Delivery>,
        /// The requirements whose checks all count and include one of this file. Empty means not checked.
        pub checked_for: Vec<String>,
    }

    /// A copy at a path, which Tabhand does not look after.
    pub struct Delivery {
        pub path: String,
        pub state: CopyState,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum CopyState {
        /// It has the recorded digest now.
        Available,
        /// It is missing, or has changed.
        Unavailable,
        /// It was too large to keep, or could not be stored.
        NotKept,
    }

    pub struct SavedFile {
        pub path: String,
        pub bytes: u64,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum Video {
        Recording,
        Processing,
        /// With `cut`, it ends at the length limit, before the request did.
        Ready { file: KeptFile, cut: bool },
        Failed { reason: String },
    }
}

impl Video {
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Recording | Self::Processing)
    }
}

impl fmt::Display for Video {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Recording => f.write_str("recording"),
            Self::Processing => f.write_str("processing"),
            Self::Ready { file, cut } => {
                let cut = if *cut { ", cut off at the length limit" } else { "" };
                write!(f, "ready: {} ({} bytes{cut})", file.name, file.bytes)
            }
            Self::Failed { reason } => write!(f, "failed: {reason}"),
        }
    }
}

impl ResultFile {
    pub fn describe_type(&self) -> String {
        let claimed = &self.file.mime;
        let found = self.found.as_deref().unwrap_or("something else");
        match self.type_match {
            TypeMatch::Matches => format!("matches {claimed}"),
            TypeMatch::Differs => format!("does not match {claimed}: it is {found}"),
            TypeMatch::Unknown => "not verified".to_owned(),
        }
    }
}

impl fmt::Display for ResultFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} bytes, type {})", self.file.name, self.file.bytes, self.describe_type())
    }
}

impl FileReport {
    /// Labels and texts for people.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let fit = match self.checked_for.join("; ") {
            none if none.is_empty() => "not checked".to_owned(),
            requirements => format!("checks passed for: {requirements}"),
        };
        let mut lines =
            vec![("kept copy", self.kept.to_string()), ("type", self.file.describe_type()), ("request", fit)];
        lines.extend(self.delivered.iter().map(|copy| ("delivered", format!("{}: {}", copy.state, copy.path))));
        lines.push(("sha-256", self.file.file.digest.clone()));
        lines
    }
}

impl fmt::Display for CopyState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Available => "available",
            Self::Unavailable => "unavailable (missing or changed)",
            Self::NotKept => "not kept",
        })
    }
}
