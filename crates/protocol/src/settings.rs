//! The user's saved preferences.

use crate::chat::ChatOptions;

methods! {
    pub enum SettingsCall {
        "settings.get": PassiveRead, GetSettings => Settings;
        "settings.update": Control, UpdateSettings => Settings;
    }
}

params! {
    /// Read the settings.
    pub struct GetSettings {}

    /// Change the settings named, and keep the rest.
    pub struct UpdateSettings {
        #[serde(default)]
        pub defaults: Box<ChatOptions>,
        /// Forget the saved defaults first.
        #[serde(default)]
        pub reset_defaults: bool,
        pub storage_budget_mb: Option<u32>,
        pub keep_archived_days: Option<u32>,
    }
}

wire! {
    #[serde(default)]
    pub struct Settings {
        /// The options of a new conversation.
        pub defaults: ChatOptions,
        /// Past this, the least recently used conversations are archived. Starred ones stay.
        pub storage_budget_mb: u32,
        /// Archived conversations are deleted after this long. Starred ones stay.
        pub keep_archived_days: u32,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { defaults: ChatOptions::default(), storage_budget_mb: 1024, keep_archived_days: 30 }
    }
}
