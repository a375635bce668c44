//! The session's clipboard, as a page meets it.

wire! {
    /// What was copied, in one of its formats. `text` is empty for a format that is not text.
    pub struct ClipboardPart {
        pub mime: String,
        pub text: String,
    }

    /// The words of some HTML, as a browser would copy them.
    pub struct PlainText {
        pub html: String,
    }

    /// Plays the last key of a paste shortcut, at the focus, and pastes `parts` unless the page takes the key.
    pub struct PressPaste {
        pub key: String,
        pub code: String,
        pub key_code: u32,
        pub control: bool,
        pub meta: bool,
        pub shift: bool,
        pub parts: Vec<ClipboardPart>,
    }
}
