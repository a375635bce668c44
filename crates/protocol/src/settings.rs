//! The user's saved preferences.

use crate::chat::ChatOptions;

methods! {
    pub enum SettingsCall {
        "settings.get": PassiveRead, GetSettings => Settings;
        "settings.update": Control, UpdateSettings => Settings;
        "settings.unset": Control, UnsetSetting => ();
        "settings.log": PassiveRead, ReadLog => String;
    }
}

params! {
    /// Read the settings.
    pub struct GetSettings {}

    /// Remove a key from the config file, even while that file has a fault.
    pub struct UnsetSetting {
        pub key: String,
    }

    /// Read the end of the daemon's log.
    pub struct ReadLog {}

    /// Change the settings named, and keep the rest.
    pub struct UpdateSettings {
        #[serde(default)]
        pub defaults: Box<ChatOptions>,
        /// Forget the saved defaults first.
        #[serde(default)]
        pub reset_defaults: bool,
        pub storage_budget_mb: Option<u32>,
        /// Giving it turns `delete_archived` on, unless that is given too.
        pub keep_archived_days: Option<u32>,
        pub delete_archived: Option<bool>,
        /// The config file's `timeout`.
        pub step_seconds: Option<u32>,
    }
}

wire! {
    #[serde(default)]
    pub struct Settings {
        /// The options of a new conversation.
        pub defaults: ChatOptions,
        /// Past this, the least recently used conversations are archived. Starred ones stay.
        pub storage_budget_mb: u32,
        /// Whether archived conversations are ever deleted. Starred ones stay.
        pub delete_archived: bool,
        /// With `delete_archived`, they are deleted after this long.
        pub keep_archived_days: u32,
        /// How long a step may take, if the config file says.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub step_seconds: Option<u32>,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            defaults: ChatOptions::default(),
            storage_budget_mb: 1024,
            delete_archived: false,
            keep_archived_days: 30,
            step_seconds: None,
        }
    }
}

impl Settings {
    /// How long an archived conversation stays. `None` is for ever.
    pub fn days_until_deletion(&self) -> Option<u32> {
        self.delete_archived.then_some(self.keep_archived_days)
    }
}
