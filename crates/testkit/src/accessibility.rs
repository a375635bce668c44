//! Chromium's accessibility tree, as the judge of the view's roles and names.

use serde_json::json;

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

pub struct Agreement {
    /// In the tree.
    pub controls: usize,
    /// The role and name of each that the view lacks.
    pub missing: Vec<(String, String)>,
}

impl Agreement {
    /// Names are compared with their spacing collapsed, and a name that the view cuts short by its start.
    pub fn on(url: &str, home: &Home, browser: &UserBrowser) -> Self {
        let url = home.data(&["open", url])["url"].take();
        let view = home.data(&["snapshot", "--all"]);
        let mut ours: Vec<_> = view["refs"].as_object().unwrap().values().collect();
        let tree = browser.devtools.find(url.as_str().unwrap()).send("Accessibility.getFullAXTree", json!({}));
        let mut agreement = Self { controls: 0, missing: Vec::new() };
        for node in tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false) {
            let Some((_, role)) = ROLES.iter().find(|(theirs, _)| node["role"]["value"] == *theirs) else { continue };
            let name =
                node["name"]["value"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
            let is_named =
                |own: &str| own == name || own.strip_suffix('…').is_some_and(|start| name.starts_with(start));
            agreement.controls += 1;
            match ours.iter().position(|own| own["role"] == *role && is_named(own["name"].as_str().unwrap())) {
                Some(index) => drop(ours.remove(index)),
                None => agreement.missing.push(((*role).to_owned(), name)),
            }
        }
        agreement
    }
}
