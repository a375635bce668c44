//! Elements that the user picked on a page. All of it is the page's word, the source location too.

use super::KeptFile;

/// More would crowd out the message that they illustrate.
pub const MAX_ELEMENTS: usize = 10;

wire! {
    #[derive(Default)]
    pub struct PickedElement {
        /// The address of its page.
        pub url: String,
        /// A few words that name it, such as `button "Buy"`.
        pub label: String,
        /// CSS. ` >>> ` steps into a shadow root or a frame.
        pub selector: String,
        pub text: String,
        pub html: String,
        /// Computed styles, one declaration a line.
        pub styles: String,
        pub source: Option<SourceLocation>,
    }

    /// Where a development build says that an element is written.
    pub struct SourceLocation {
        pub path: String,
        /// Counts from 1. Absent when the build names only the file.
        pub line: Option<u32>,
    }

    pub struct ElementInput {
        pub element: PickedElement,
        /// A cropped screenshot, in base64.
        pub picture: Option<String>,
    }

    pub struct SentElement {
        pub element: PickedElement,
        /// Absent also when the model takes no images.
        pub picture: Option<KeptFile>,
    }

    pub struct ElementDescription {
        /// Masked, and cut to the lengths that a message keeps.
        pub element: PickedElement,
        /// The same, inside a boundary, for pasting into any agent.
        pub markdown: String,
        /// The positions of those `pictured` texts that hold a secret.
        pub secret_texts: Vec<u32>,
    }
}

params! {
    /// Mask the secrets in a picked element, and write it as Markdown. Nothing is stored.
    pub struct DescribeElement {
        pub element: PickedElement,
        /// What the page's password, card and one-time-code fields hold.
        #[serde(default)]
        pub secrets: Vec<String>,
        /// The texts that its picture shows.
        #[serde(default)]
        pub pictured: Vec<String>,
    }
}

impl std::fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.path)?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))
    }
}
