//! Parameters of the tools that act. A target is a ref (`@e3`), a CSS selector or `text=Save`.

use std::path::PathBuf;

params! {
    /// Go to a URL and show the page.
    pub struct Open {
        pub url: String,
    }

    /// Go back.
    pub struct Back {}

    /// Go forward.
    pub struct Forward {}

    /// Reload the page.
    pub struct Reload {}

    /// Click, and show what changed.
    pub struct Click {
        pub target: String,
        #[serde(default)]
        pub button: Button,
        /// Keys to hold, such as Control+Shift.
        pub modifiers: Option<String>,
    }

    /// Double-click.
    pub struct DoubleClick {
        pub target: String,
    }

    /// Point at it.
    pub struct Hover {
        pub target: String,
    }

    /// Give it the focus.
    pub struct Focus {
        pub target: String,
    }

    /// Tick a checkbox, radio or switch.
    pub struct Check {
        pub target: String,
    }

    /// Untick a checkbox or switch.
    pub struct Uncheck {
        pub target: String,
    }

    /// Replace the text of a field or editor, and read it back.
    pub struct Fill {
        pub target: String,
        pub text: String,
        /// Replace only this part, which must occur once.
        pub replace: Option<String>,
    }

    /// Append text to a field, key by key.
    pub struct Type {
        pub target: String,
        pub text: String,
    }

    /// Choose options of any dropdown or autocomplete.
    pub struct Select {
        pub target: String,
        pub labels: Vec<String>,
    }

    /// Set one field of any kind.
    pub struct SetField {
        /// The field's label, or a target.
        pub label: String,
        /// Text, an option, or true/false.
        pub value: String,
    }

    /// Drag one target onto another.
    pub struct Drag {
        pub from: String,
        pub to: String,
    }

    /// Press a key or chord, such as Enter or Control+a.
    pub struct Press {
        pub key: String,
    }

    /// Type at the focus, as canvas editors need.
    pub struct Keyboard {
        pub text: String,
    }

    /// Scroll the page or a target. With no direction, bring the target into view.
    pub struct Scroll {
        pub direction: Option<Direction>,
        pub pixels: Option<u32>,
        pub target: Option<String>,
    }

    /// Raw mouse input at viewport coordinates, for canvases.
    pub struct Mouse {
        pub action: MouseAction,
        pub x: Option<f64>,
        pub y: Option<f64>,
        #[serde(default)]
        pub button: Button,
        pub dx: Option<f64>,
        pub dy: Option<f64>,
    }

    /// Give files or a folder to an input, its button or a drop zone.
    pub struct Upload {
        pub target: String,
        pub files: Vec<PathBuf>,
    }

    /// Click a target and save the file that it downloads.
    pub struct Download {
        pub target: String,
        #[serde(default = "under_its_own_name")]
        pub path: PathBuf,
    }

    /// Answer the open alert, confirm or prompt.
    pub struct AnswerDialog {
        pub accept: bool,
        pub text: Option<String>,
    }

    /// Call a page's own tool; args is JSON.
    pub struct Invoke {
        pub name: String,
        #[serde(default)]
        pub args: serde_json::Map<String, serde_json::Value>,
    }

    /// Run JavaScript in the page and return its value.
    pub struct Eval {
        pub script: String,
    }

    /// Emulate a device or a setting.
    pub struct Emulate {
        /// phone, tablet, desktop or WIDTHxHEIGHT.
        pub device: Option<String>,
        pub dark: Option<bool>,
        pub offline: Option<bool>,
        pub locale: Option<String>,
        pub timezone: Option<String>,
        #[serde(default)]
        pub reset: bool,
    }

    /// Set the size of the page's window.
    pub struct Window {
        pub width: u32,
        pub height: u32,
    }
}

wire! {
    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum Button {
        #[default]
        Left,
        Right,
        Middle,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Direction {
        Up,
        Down,
        Left,
        Right,
        Top,
        Bottom,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum MouseAction {
        #[default]
        Move,
        Click,
        Dblclick,
        Down,
        Up,
        Wheel,
    }
}

/// A path that ends with a slash is a folder.
fn under_its_own_name() -> PathBuf {
    "./".into()
}
