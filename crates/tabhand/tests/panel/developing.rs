//! Changing Tabhand under an open panel.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;
use tabhand_testkit::model::Reply;
use tabhand_testkit::process::{Signal, any_running, signal};
use tabhand_testkit::{repository, wait_until};

use crate::desk::Desk;

#[test]
fn an_open_panel_does_not_keep_an_upgrade_from_replacing_the_daemon() {
    let desk = Desk::new();
    let panel = desk.panel();
    desk.model.always(|_| Reply::text("Fine."));
    panel.say("Before");
    panel.wait_for_turns(1);

    // What a newer command does on meeting this daemon.
    let old = desk.home.daemon_pid().unwrap();
    let replace = || desk.call("99.0.0", "daemon.stop", json!({"if_idle": true}));
    wait_until("the daemon to be idle", || replace().get("result").is_some());
    wait_until("the daemon to end", || !any_running(&[old]));

    desk.home.ok(&["daemon", "start"]);
    panel.say("After");
    panel.wait_for_turns(2);
    assert_eq!(panel.texts(".sent"), json!(["Before", "After"]));
}

struct Watcher(std::process::Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        signal(self.0.id(), Signal::KILL);
        let _ = self.0.wait();
    }
}

#[test]
fn a_saved_source_file_shows_in_the_open_panel_with_the_draft_kept() {
    let desk = Desk::new();
    let (web, copy) = (repository().join("web"), desk.home.path().join("web"));
    fs::create_dir(&copy).unwrap();
    let sources = ["extension", "page", "scripts", "package.json", "tsconfig.json", "vite.extension.config.ts"];
    assert!(
        desk.home.program("cp").arg("-R").args(sources.map(|it| web.join(it))).arg(&copy).status().unwrap().success()
    );
    symlink(web.join("node_modules"), copy.join("node_modules")).unwrap();

    let (extension, mut node) = (desk.home.state().join("extension"), desk.home.program("node"));
    let _watcher = Watcher(node.arg(copy.join("scripts/dev-panel.mjs")).arg(&extension).spawn().unwrap());
    wait_until("the first build", || extension.join("build-stamp").exists());
    let panel = desk.panel();
    panel.write("Half a thought");

    let start = copy.join("extension/panel/chat/Start.tsx");
    fs::write(&start, fs::read_to_string(&start).unwrap().replace("{text('welcomeTitle')}", "Freshly saved")).unwrap();
    panel.wait_for_text("Freshly saved");
    panel.wait_for_draft("Half a thought");
}
