use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tabhand_testkit::{Home, UserBrowser};

use crate::{assert_has, browsers};

fn manifest_in(user_data: &Path) -> PathBuf {
    user_data.join("NativeMessagingHosts/dev.tabhand.host.json")
}

#[test]
#[cfg(target_os = "linux")]
fn registers_each_browser_found_and_removes_only_its_own() {
    let home = Home::new();
    let [chrome, brave, edge] = ["google-chrome", "BraveSoftware/Brave-Browser", "microsoft-edge"]
        .map(|folder| home.path().join(".config").join(folder));
    assert_has(&home.ok(&["setup"]), "Found no Chrome");
    [&chrome, &brave].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());

    let text = home.ok(&["setup"]);
    assert_has(&text, "Registered with Chrome, Brave.");
    assert_has(&text, home.state().join("extension").to_str().unwrap());
    assert!(!edge.exists());
    let id = home.data(&["setup"])["extension_id"].take();
    let manifest: Value = serde_json::from_slice(&fs::read(manifest_in(&chrome)).unwrap()).unwrap();
    assert_eq!(manifest["allowed_origins"], json!([format!("chrome-extension://{}/", id.as_str().unwrap())]));
    assert_eq!(home.daemon_pid(), None);

    let other = Home::new();
    other.ok(&["setup", "--user-data-dir", brave.to_str().unwrap()]);
    home.ok(&["setup", "--remove"]);
    assert!(!manifest_in(&chrome).exists() && manifest_in(&brave).exists());
    assert_eq!(fs::read_dir(home.state()).unwrap().count(), 0);
    assert_eq!(home.ok(&["setup", "--remove"]), "no browser was registered");
}

#[test]
fn removing_one_profile_keeps_the_other() {
    let home = Home::new();
    for profile in ["one", "two"] {
        home.ok(&["setup", "--user-data-dir", profile]);
    }
    home.ok(&["setup", "--remove", "--user-data-dir", "one"]);
    assert!(!manifest_in(&home.path().join("one")).exists() && manifest_in(&home.path().join("two")).exists());
    assert!(home.state().join("extension/manifest.json").exists());
}

#[test]
fn a_folder_that_cannot_be_made_leaves_the_default_browser_alone() {
    let home = Home::new();
    fs::write(home.path().join("file"), "").unwrap();
    assert_eq!(home.error(&["setup", "--user-data-dir", "file"]).code, "file_error");
    assert!(!home.state().join("setup.json").exists());
}

#[test]
fn the_registration_carries_an_awkward_home() {
    let home = Home::new();
    let state = home.path().join("it's $HOME & `more` 家".repeat(6));
    let home = home.with_env("TABHAND_HOME", state);
    let _browser = UserBrowser::start(&home);
    assert_eq!(browsers(&home)[0]["label"], "chromium");
}
