//! Key names and chords, as the events that a US keyboard would send.

use serde_json::json;
use tabhand_protocol::inpage::{ClipboardPart, PressPaste};
use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::pointer::Command;

/// The browser's bit set: Alt 1, Control 2, Meta 4, Shift 8.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Modifiers(pub u8);

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;
const MODIFIERS: [(u8, &str, u32, &[&str]); 4] = [
    (ALT, "Alt", 18, &["Option"]),
    (CONTROL, "Control", 17, &["Ctrl"]),
    (META, "Meta", 91, &["Cmd", "Command", "Super", "Win"]),
    (SHIFT, "Shift", 16, &[]),
];

/// Name, virtual key code and other spellings.
const NAMED: [(&str, u32, &[&str]); 17] = [
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["Return"]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["Esc"]),
    ("Space", 32, &["Spacebar"]),
    ("PageUp", 33, &["PgUp"]),
    ("PageDown", 34, &["PgDn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["Left"]),
    ("ArrowUp", 38, &["Up"]),
    ("ArrowRight", 39, &["Right"]),
    ("ArrowDown", 40, &["Down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["Del"]),
    ("ContextMenu", 93, &[]),
];

/// Plain and shifted character, code and virtual key code.
const PUNCTUATION: [(char, char, &str, u32); 11] = [
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// What a browser reports for a key that an input method has taken.
const INPUT_METHOD_CODE: u32 = 229;

fn is_spelt(written: &str, name: &str, others: &[&str]) -> bool {
    [name].iter().chain(others).any(|spelling| spelling.eq_ignore_ascii_case(written))
}

fn shifted(c: char) -> char {
    let of_digit = c.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize));
    let of_mark = PUNCTUATION.iter().find(|(plain, ..)| *plain == c).map(|(_, shifted, ..)| *shifted);
    of_digit.or(of_mark).unwrap_or(c.to_ascii_uppercase())
}

impl Modifiers {
    pub const CONTROL_AND_META: Self = Self(CONTROL | META);

    /// `mac` is the browser's system, which need not be ours.
    pub fn parse(written: &str, mac: bool) -> Result<Self> {
        written.split('+').map(str::trim).try_fold(Self(0), |held, name| {
            let known = MODIFIERS.iter().find(|(_, known, _, others)| is_spelt(name, known, others));
            let native = is_spelt(name, "ControlOrMeta", &["Mod"]).then_some(Self::primary(mac).0);
            let bit = known.map(|(bit, ..)| *bit).or(native).ok_or_else(|| {
                Error::new(ErrorCode::InvalidParams, format!("\"{name}\" is not a modifier"))
                    .with_hint("Use Control, Shift, Alt or Meta.")
            })?;
            Ok(Self(held.0 | bit))
        })
    }

    /// The key that a platform's shortcuts use.
    pub fn primary(mac: bool) -> Self {
        Self(if mac { META } else { CONTROL })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Key {
    name: String,
    code: String,
    virtual_code: u32,
    text: String,
    modifiers: Modifiers,
}

impl Key {
    /// A key with its modifiers, such as `Control+Shift+k`.
    pub fn parse(chord: &str, mac: bool) -> Result<Self> {
        // The last character may itself be a plus.
        let last = chord.char_indices().next_back().map_or(0, |(at, _)| at);
        let (held, name) = match chord[..last].rfind('+') {
            Some(plus) => (Modifiers::parse(&chord[..plus], mac)?, &chord[plus + 1..]),
            None => (Modifiers(0), chord),
        };
        let mut characters = name.chars();
        let key = match (characters.next(), characters.next()) {
            (Some(only), None) if held.0 & SHIFT != 0 => Some(Self::character(shifted(only))),
            // In "Control+A" the capital is a way of writing, not a Shift.
            (Some(only), None) if held.0 != 0 => Some(Self::character(only.to_ascii_lowercase())),
            (Some(only), None) => Some(Self::character(only)),
            _ => Self::named(name),
        };
        key.map(|key| key.with(held)).map(|key| if mac { key.for_a_mac() } else { key }).ok_or_else(|| {
            Error::new(ErrorCode::InvalidParams, format!("\"{name}\" is not a key"))
                .with_hint("Give one character or a name such as Enter, Tab, Escape or ArrowDown.")
                .and_remedy(ToolRemedy::TypeText)
        })
    }

    /// Models write the editing shortcuts with Control, to which a Mac's browser does nothing.
    fn for_a_mac(self) -> Self {
        if self.modifiers.0 & !SHIFT != CONTROL {
            return self;
        }
        let held = Modifiers(META | (self.modifiers.0 & SHIFT));
        match self.code.as_str() {
            "KeyA" | "KeyC" | "KeyV" | "KeyX" | "KeyZ" => Self { modifiers: held, ..self },
            "KeyY" => Self::character('Z').with(held),
            "Home" => Self::named("ArrowUp").unwrap_or_default().with(held),
            "End" => Self::named("ArrowDown").unwrap_or_default().with(held),
            _ => self,
        }
    }

    pub fn with(mut self, held: Modifiers) -> Self {
        self.modifiers.0 |= held.0;
        if self.modifiers.0 & !SHIFT != 0 {
            self.text.clear();
        }
        self
    }

    pub fn named(written: &str) -> Option<Self> {
        let key = |name: &str, code: String, virtual_code| Self {
            name: name.to_owned(),
            code,
            virtual_code,
            ..Self::default()
        };
        if let Some((name, code, _)) = NAMED.iter().find(|(name, _, others)| is_spelt(written, name, others)) {
            let text = match *name {
                "Enter" => "\r",
                "Space" => " ",
                _ => "",
            };
            return Some(Self {
                text: text.to_owned(),
                ..key(if text == " " { text } else { name }, (*name).to_owned(), *code)
            });
        }
        if let Some((_, name, code, _)) = MODIFIERS.iter().find(|(_, name, _, others)| is_spelt(written, name, others))
        {
            return Some(key(name, format!("{name}Left"), *code));
        }
        let number: u32 = written.strip_prefix(['F', 'f'])?.parse().ok().filter(|number| (1..=24).contains(number))?;
        Some(key(&format!("F{number}"), format!("F{number}"), 111 + number))
    }

    /// Any character has a key here. Those that a US keyboard lacks come with no code, as from another layout.
    pub fn character(c: char) -> Self {
        let digit = |digit: u32| (format!("Digit{digit}"), 48 + digit);
        let ((code, virtual_code), shifted) = match c {
            '\n' | '\r' => return Self::named("Enter").unwrap_or_default(),
            '\t' => return Self::named("Tab").unwrap_or_default(),
            ' ' => return Self::named("Space").unwrap_or_default(),
            'a'..='z' | 'A'..='Z' => {
                ((format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase().into()), c.is_ascii_uppercase())
            }
            '0'..='9' => (digit(u32::from(c) - 48), false),
            _ => match (
                SHIFTED_DIGITS.find(c),
                PUNCTUATION.iter().find(|(plain, shifted, ..)| c == *plain || c == *shifted),
            ) {
                (Some(at), _) => (digit(at as u32), true),
                (_, Some((plain, _, code, virtual_code))) => (((*code).to_owned(), *virtual_code), c != *plain),
                _ => ((String::new(), 0), false),
            },
        };
        Self {
            name: c.to_string(),
            code,
            virtual_code,
            text: c.to_string(),
            modifiers: Modifiers(if shifted { SHIFT } else { 0 }),
        }
    }

    /// Inserts text as an input method does, so that pages that wait for key events react too.
    pub fn insertion(text: &str) -> Vec<Command> {
        let key = Self { name: "Process".to_owned(), virtual_code: INPUT_METHOD_CODE, ..Self::default() };
        vec![key.event(true), ("Input.insertText", json!({"text": text})), key.event(false)]
    }

    /// For the keys with which a browser pastes, on any system. Those must never reach it.
    pub fn as_paste(&self, parts: impl FnOnce() -> Vec<ClipboardPart>) -> Option<PressPaste> {
        let [control, meta, shift] = [CONTROL, META, SHIFT].map(|bit| self.modifiers.0 & bit != 0);
        let pastes = (self.code == "KeyV" && (control || meta)) || (self.code == "Insert" && shift);
        let (key, code) = (self.name.clone(), self.code.clone());
        (pastes && self.modifiers.0 & ALT == 0).then(|| PressPaste {
            key,
            code,
            key_code: self.virtual_code,
            control,
            meta,
            shift,
            parts: parts(),
        })
    }

    /// On macOS the system, not the browser, turns shortcuts into editing commands.
    fn editing_command(&self) -> Option<String> {
        if self.modifiers.0 & !SHIFT != META {
            return None;
        }
        let is_shifted = self.modifiers.0 & SHIFT != 0;
        let moving = |place: &str| format!("moveTo{place}{}", if is_shifted { "AndModifySelection" } else { "" });
        Some(match (self.code.as_str(), is_shifted) {
            ("KeyA", false) => "selectAll".to_owned(),
            ("KeyC", false) => "copy".to_owned(),
            ("KeyX", false) => "cut".to_owned(),
            ("KeyZ", false) => "undo".to_owned(),
            ("KeyZ", true) => "redo".to_owned(),
            ("Backspace", _) => "deleteToBeginningOfLine".to_owned(),
            ("ArrowUp", _) => moving("BeginningOfDocument"),
            ("ArrowDown", _) => moving("EndOfDocument"),
            ("ArrowLeft", _) => moving("LeftEndOfLine"),
            ("ArrowRight", _) => moving("RightEndOfLine"),
            _ => return None,
        })
    }

    fn event(&self, down: bool) -> Command {
        let kind = match (down, self.text.is_empty()) {
            (false, _) => "keyUp",
            (true, true) => "rawKeyDown",
            (true, false) => "keyDown",
        };
        let mut params = json!({
            "type": kind, "key": self.name, "code": self.code,
            "windowsVirtualKeyCode": self.virtual_code, "modifiers": self.modifiers.0,
        });
        if down {
            params["text"] = json!(self.text);
            params["commands"] = json!(Vec::from_iter(self.editing_command()));
        }
        ("Input.dispatchKeyEvent", params)
    }

    pub fn stroke(&self) -> Vec<Command> {
        vec![self.event(true), self.event(false)]
    }

    /// The stroke, with its modifier keys going down before it and up after it.
    pub fn chord(&self) -> Vec<Command> {
        let mut commands = self.stroke();
        let mut held = self.modifiers;
        for (bit, name, ..) in MODIFIERS.iter().filter(|(bit, ..)| self.modifiers.0 & bit != 0) {
            let key = Self::named(name).unwrap_or_default();
            commands.insert(0, key.clone().with(held).event(true));
            held.0 &= !bit;
            commands.push(key.with(held).event(false));
        }
        commands
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parts(chord: &str) -> (String, String, u32, String, u8) {
        let Key { name, code, virtual_code, text, modifiers } = Key::parse(chord, false).unwrap();
        (name, code, virtual_code, text, modifiers.0)
    }

    #[test]
    fn chords_and_their_spellings() {
        assert_eq!(parts("ctrl+A"), ("a".into(), "KeyA".into(), 65, String::new(), CONTROL));
        assert_eq!(parts("Shift+a"), ("A".into(), "KeyA".into(), 65, "A".into(), SHIFT));
        assert_eq!(parts("Control++"), ("+".into(), "Equal".into(), 187, String::new(), CONTROL | SHIFT));
        assert_eq!(parts("return"), ("Enter".into(), "Enter".into(), 13, "\r".into(), 0));
        assert_eq!(parts("é"), ("é".into(), String::new(), 0, "é".into(), 0));
        assert_eq!(["Shift+/", "Shift+1"].map(|chord| parts(chord).3), ["?", "!"]);
        assert_eq!(parts("F12").2, 123);
    }

    #[test]
    fn on_a_mac_the_usual_editing_shortcuts_become_its_own() {
        let on_a_mac = |chord| {
            let key = Key::parse(chord, true).unwrap();
            (key.modifiers.0, key.editing_command().unwrap_or_default())
        };
        assert_eq!(on_a_mac("Control+a"), (META, "selectAll".into()));
        assert_eq!(on_a_mac("Control+y"), (META | SHIFT, "redo".into()));
        assert_eq!(on_a_mac("Control+Shift+End"), (META | SHIFT, "moveToEndOfDocumentAndModifySelection".into()));
        assert_eq!(on_a_mac("ControlOrMeta+Enter"), (META, String::new()));
        assert_eq!(on_a_mac("Control+Enter"), (CONTROL, String::new()));
        assert_eq!(parts("ControlOrMeta+Enter").4, CONTROL);
    }

    #[test]
    fn words_are_not_keys() {
        for chord in ["", "hello", "Hyper+a", "Control+", "F25"] {
            assert_eq!(Key::parse(chord, false).map_err(|error| error.code), Err(ErrorCode::InvalidParams), "{chord}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), ..ProptestConfig::default() })]

        #[test]
        fn every_key_that_goes_down_comes_up(chord in "((Control|Shift|Alt|Meta|x)?\\+){0,3}(.|Enter|F1)") {
            if let Ok(key) = Key::parse(&chord, chord.len() % 2 == 0) {
                let (ups, downs): (Vec<_>, Vec<_>) = key.chord().into_iter().partition(|(_, event)| event["type"] == "keyUp");
                prop_assert!(downs.iter().rev().map(|(_, event)| &event["key"]).eq(ups.iter().map(|(_, event)| &event["key"])));
            }
        }
    }
}
