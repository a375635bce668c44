//! Chromium's accessibility tree, as the judge of the view's roles, names and states.

use serde_json::{Value, json};

use crate::{Home, UserBrowser};

/// Chromium's name for each kind of control, and ours.
const ROLES: [(&str, &str); 19] = [
    ("link", "link"),
    ("button", "button"),
    ("DisclosureTriangle", "button"),
    ("textbox", "textbox"),
    ("searchbox", "searchbox"),
    ("checkbox", "checkbox"),
    ("radio", "radio"),
    ("switch", "switch"),
    ("combobox", "combobox"),
    ("listbox", "listbox"),
    ("slider", "slider"),
    ("spinbutton", "spinbutton"),
    ("tab", "tab"),
    ("menuitem", "menuitem"),
    ("menuitemcheckbox", "menuitemcheckbox"),
    ("menuitemradio", "menuitemradio"),
    ("treeitem", "treeitem"),
    ("ColorWell", "color"),
    ("radiogroup", "radiogroup"),
];

/// A property of the tree's with one of its values, and the view's word for that.
const STATES: [(&str, &str, &str); 9] = [
    ("checked", "true", "checked"),
    ("checked", "mixed", "mixed"),
    ("pressed", "true", "pressed"),
    ("expanded", "true", "expanded"),
    ("expanded", "false", "collapsed"),
    ("selected", "true", "selected"),
    ("disabled", "true", "disabled"),
    ("required", "true", "required"),
    ("readonly", "true", "readonly"),
];

pub struct Agreement {
    /// In the tree.
    pub controls: usize,
    /// The role and name of each that the view lacks.
    pub missing: Vec<(String, String)>,
    /// The name of each that has a state which the view does not give, with the word for that state.
    pub unsaid: Vec<(String, &'static str)>,
}

impl Agreement {
    /// Names are compared with their spacing collapsed, and a name that the view cuts short by its start.
    pub fn on(url: &str, home: &Home, browser: &UserBrowser) -> Self {
        let url = home.data(&["open", url])["url"].take();
        let view = home.data(&["snapshot", "--all"]);
        let mut ours: Vec<_> = view["refs"].as_object().unwrap().iter().collect();
        let tree = browser.devtools.find(url.as_str().unwrap()).send("Accessibility.getFullAXTree", json!({}));
        let mut agreement = Self { controls: 0, missing: Vec::new(), unsaid: Vec::new() };
        for node in tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false) {
            let Some((_, role)) = ROLES.iter().find(|(theirs, _)| node["role"]["value"] == *theirs) else { continue };
            let name =
                node["name"]["value"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
            let is_named =
                |own: &str| own == name || own.strip_suffix('…').is_some_and(|start| name.starts_with(start));
            agreement.controls += 1;
            match ours.iter().position(|(_, own)| own["role"] == *role && is_named(own["name"].as_str().unwrap())) {
                Some(index) => {
                    let said = words_after(view["snapshot"].as_str().unwrap(), ours.remove(index).0);
                    let unsaid = states_of(node).filter(|word| !said.contains(word) && !is_closed_select(node, word));
                    agreement.unsaid.extend(unsaid.map(|word| (name.clone(), word)));
                }
                None => agreement.missing.push(((*role).to_owned(), name)),
            }
        }
        agreement
    }
}

fn states_of(node: &Value) -> impl Iterator<Item = &'static str> {
    node["properties"].as_array().into_iter().flatten().filter_map(|property| {
        let value = property["value"]["value"].to_string();
        let state = STATES.iter().find(|(name, is, _)| property["name"] == *name && value.trim_matches('"') == *is);
        state.map(|(.., word)| *word)
    })
}

/// A `<select>` is always closed, so the view spends no word on that.
fn is_closed_select(node: &Value, word: &str) -> bool {
    let opens_menu = |property: &Value| property["name"] == "hasPopup" && property["value"]["value"] == "menu";
    word == "collapsed"
        && node["role"]["value"] == "combobox"
        && node["properties"].as_array().unwrap().iter().any(opens_menu)
}

/// The words between a ref and the next one, or the end of its line.
fn words_after<'a>(view: &'a str, id: &str) -> Vec<&'a str> {
    let mut rests = view.split('@').filter_map(|part| part.strip_prefix(id));
    let rest = rests.find(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or_default();
    rest.lines().next().unwrap_or_default().split([' ', ':']).collect()
}
