use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tabhand_testkit::{Home, Run, UserBrowser, UserBrowserOptions, wait_until};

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
fn setup_writes_over_no_file_that_it_does_not_understand() {
    let home = Home::new();
    let theirs = r#"{"name": "Mine", "version": "0.0.1"}"#;
    for (folder, name) in [("app", "manifest.json"), ("notes", "todo.txt")] {
        let file = home.path().join(folder).join(name);
        fs::create_dir(home.path().join(folder)).unwrap();
        fs::write(&file, theirs).unwrap();
        assert_has(&home.error(&["setup", "--unpack-to", folder]).hint, "empty folder");
        assert_eq!(fs::read_to_string(file).unwrap(), theirs);
    }
    (0..2).for_each(|_| drop(home.ok(&["setup", "--unpack-to", "new"])));

    fs::create_dir_all(home.state()).unwrap();
    for (record, exit, hint) in [("{", 1, "Delete that file"), (r#"{"format": 2}"#, 5, "Update")] {
        fs::write(home.state().join("setup.json"), record).unwrap();
        let refusal = home.error(&["setup"]);
        assert!(refusal.exit == exit && refusal.hint.contains(hint), "{refusal:?}");
        assert_eq!(fs::read_to_string(home.state().join("setup.json")).unwrap(), record);
    }
}

#[test]
fn the_registration_carries_an_awkward_home() {
    let home = Home::new();
    let state = home.path().join("it's $HOME & `more` 家".repeat(6));
    let home = home.with_env("TABHAND_HOME", state);
    let _browser = UserBrowser::start(&home);
    assert_eq!(browsers(&home)[0]["label"], "chromium");
}

/// A store takes the manifest's key out, and the id then differs. Unpacked, it follows from the folder's path.
#[test]
fn a_build_with_another_id_connects_once_it_is_named() {
    let (home, options) = (Home::new(), UserBrowserOptions::default());
    let folder = home.path().canonicalize().unwrap().join("state/extension");
    let digest = Sha256::digest(folder.to_str().unwrap());
    let id: String =
        digest[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|n| char::from(b'a' + n)).collect();
    assert_eq!(home.error(&["setup", "--extension-id", "*"]).exit, 2);
    home.ok(&["setup", "--user-data-dir", "profile", "--extension-id", &id]);
    // A later setup keeps it.
    options.set_up(&home);
    let mut manifest: Value = serde_json::from_slice(&fs::read(folder.join("manifest.json")).unwrap()).unwrap();
    manifest.as_object_mut().unwrap().remove("key").unwrap();
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
    let _browser = UserBrowser::launch(&home, &options);
    wait_until("the extension to connect", || browsers(&home).len() == 1);

    home.ok(&["config", "set", "window", "true"]);
    home.ok(&["open", "about:blank"]);
    let tabs = home.data(&["tab", "list", "--all"])["tabs"].take();
    assert_ne!(tabs[0]["window"], tabs[1]["window"], "{tabs}");

    home.ok(&["pair"]);
    let port = home.data(&["pair", "list"])["port"].as_u64().unwrap() as u16;
    let dials = |id: &str| crate::pairing::dial(port, Some(&format!("chrome-extension://{id}"))).is_some();
    assert!(dials(&id) && !dials(&"a".repeat(32)));
}

#[test]
fn the_check_of_an_install_passes() {
    let home = Home::new();
    let script = tabhand_testkit::repository().join("scripts/check-install.mjs");
    let run = Run::finish(home.program("node").arg(script).arg(tabhand_testkit::binary()).spawn().unwrap());
    assert!(run.code == 0 && run.stdout.contains("ok  a task"), "{run}");
}

#[test]
fn the_native_host_ends_when_an_upgrade_replaces_its_program() {
    let home = Home::new();
    let program = home.path().join("tabhand");
    assert!(home.program("cp").arg(tabhand_testkit::binary()).arg(&program).status().unwrap().success());
    let mut host = home.program(&program).arg("native-host").stdin(Stdio::piped()).spawn().unwrap();
    host.stdout.as_mut().unwrap().read_exact(&mut [0; 4]).unwrap();
    assert_eq!(host.try_wait().unwrap(), None);
    fs::write(home.path().join("new"), "the next version").unwrap();
    fs::rename(home.path().join("new"), &program).unwrap();
    wait_until("the host to end", || host.try_wait().unwrap().is_some());
    assert!(host.wait().unwrap().success());
}
