//! What the Chrome Web Store asks of an upload.

use std::io::{Error, Result};

use serde_json::Value;

use super::pack::Files;

const MANIFEST: &str = "manifest.json";
const MAX_DESCRIPTION_CHARS: usize = 132;

/// Takes the manifest's `key` out, since the store refuses one and gives the extension an id of its own.
pub fn prepare(mut files: Files) -> Result<Files> {
    let refused = |why: String| Error::other(format!("the store would refuse the extension: {why}"));
    let mut manifest: Value =
        serde_json::from_slice(files.get(MANIFEST).ok_or_else(|| refused("no manifest".into()))?)?;
    manifest.as_object_mut().and_then(|fields| fields.shift_remove("key"));
    if !manifest["icons"]["128"].as_str().is_some_and(|icon| files.contains_key(icon)) {
        return Err(refused("it has no icon of 128 pixels".into()));
    }
    for (path, bytes) in files.iter().filter(|(path, _)| path.starts_with("_locales/")) {
        let messages: Value = serde_json::from_slice(bytes)?;
        let length = messages["description"]["message"].as_str().unwrap_or_default().chars().count();
        if !(1..=MAX_DESCRIPTION_CHARS).contains(&length) {
            return Err(refused(format!(
                "the description in {path} must have 1 to {MAX_DESCRIPTION_CHARS} characters"
            )));
        }
    }
    files.insert(MANIFEST.to_owned(), serde_json::to_vec_pretty(&manifest)?);
    Ok(files)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::dist::pack::read_folder;

    #[test]
    fn the_key_goes_and_our_icon_and_descriptions_pass() {
        let mut files = read_folder(&crate::repository().join("web/extension/public")).unwrap();
        let icons = json!({"128": "icons/128.png"});
        files.insert(MANIFEST.into(), json!({"key": "k", "icons": icons}).to_string().into());
        let manifest: Value = serde_json::from_slice(&prepare(files.clone()).unwrap()[MANIFEST]).unwrap();
        assert_eq!(manifest, json!({"icons": icons}));

        let wordy = json!({"description": {"message": "字".repeat(133)}});
        files.insert("_locales/ja/messages.json".into(), wordy.to_string().into());
        assert!(prepare(files).unwrap_err().to_string().contains("_locales/ja"));
    }
}
