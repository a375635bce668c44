//! The machine fails under a working daemon. Each fault gets a clear error, and nothing acknowledged is lost.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::process::{Signal, any_running, signal};
use tabhand_testkit::{Failure, Run, wait_until};

use crate::desk::{Desk, click, text};

const INSIDE: &str = "TABHAND_TEST_OWN_MOUNTS";

/// Runs the calling test again, where it may mount file systems that nobody else sees.
fn with_own_mounts(test: fn()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut again = Command::new("unshare");
    again.args(["--mount", "--map-root-user"]).arg(env::current_exe().unwrap()).env(INSIDE, "1");
    let run = again.args(["--exact", thread::current().name().unwrap()]).output().unwrap();
    let said = String::from_utf8_lossy(&run.stdout) + String::from_utf8_lossy(&run.stderr);
    assert!(said.contains("1 passed"), "{said}");
}

fn mount(options: &[&str], folder: &Path) {
    assert!(Command::new("mount").args(options).arg(folder).status().unwrap().success());
}

/// A desk whose state is on a disk of its own.
fn on_a_small_disk() -> Desk {
    let mut desk = Desk::new();
    desk.ok(&["daemon", "stop"]);
    let disk = desk.path().join("disk");
    fs::create_dir(&disk).unwrap();
    mount(&["-t", "tmpfs", "-o", "size=64m", "tmpfs"], &disk);
    desk.home = desk.home.with_env("TABHAND_HOME", disk.join("state"));
    desk.ok(&["chat", "settings", "--provider", "openai-compatible", "--base-url", desk.model.url()]);
    desk
}

fn unmount(desk: Desk) {
    desk.ok(&["daemon", "stop"]);
    Command::new("umount").arg("--lazy").arg(desk.path().join("disk")).status().unwrap();
}

fn answered(desk: &Desk, task: &str) -> String {
    desk.model.push(Reply::text(format!("About {task}")));
    text(&desk.data(&["run", task])["conversation"])
}

fn titles(desk: &Desk) -> Vec<String> {
    desk.data(&["chat", "list"])["conversations"].as_array().unwrap().iter().map(|chat| text(&chat["title"])).collect()
}

#[track_caller]
fn assert_storage(failure: &Failure, cause: &str) {
    assert!(failure.code == "storage" && failure.message.to_lowercase().contains(cause), "{failure:?}");
    assert!(!failure.hint.is_empty());
}

#[test]
fn a_full_disk_stops_an_action_that_cannot_be_journalled_and_loses_nothing() {
    with_own_mounts(|| {
        let (desk, gate) = (on_a_small_disk(), Gate::new());
        let earlier = answered(&desk, "Lamps");
        desk.ok(&["site", "block", "one.test"]);
        desk.model.push(desk.open_shop()).push(click("#buy").hold(&gate)).always(|_| Reply::text("Bought."));
        let running = desk.spawn(&["run", "Buy", "--json"]);
        desk.model.wait_for_requests(3);
        desk.ok(&["chat", "send", "last", "And another"]);
        let filler = desk.path().join("disk/filler");
        let mut file = fs::File::create(&filler).unwrap();
        while file.write_all(&[0; 4096]).is_ok() {}
        drop(file);
        gate.open();

        let run = Run::finish(running);
        assert!(run.code != 0 && run.stdout.contains("disk is full"), "{run}");
        assert!(desk.site.marks("bought").is_empty());
        assert_storage(&desk.error(&["run", "More"]), "disk is full");
        assert_storage(&desk.error(&["site", "block", "two.test"]), "no space left");
        assert!(desk.ok(&["chat", "show", &earlier]).contains("About Lamps"));

        fs::remove_file(filler).unwrap();
        assert_eq!(titles(&desk), ["Buy", "Lamps"]);
        let cut = desk.chat("last");
        assert_eq!((&cut["state"], &cut["queue"][0]["text"]), (&json!("unknown"), &json!("And another")));
        assert_eq!(desk.data(&["site", "list"])["blocked"].as_array().unwrap().len(), 1);
        assert_eq!(desk.data(&["run", "Chairs"])["state"], "completed");
        unmount(desk);
    });
}

#[test]
fn a_read_only_home_is_named_and_works_again_once_it_is_writable() {
    with_own_mounts(|| {
        let desk = on_a_small_disk();
        answered(&desk, "Lamps");
        let (pid, disk) = (desk.daemon_pid().unwrap(), desk.path().join("disk"));
        desk.ok(&["daemon", "stop"]);
        wait_until("the daemon to end", || !any_running(&[pid]));
        mount(&["-o", "remount,bind,ro"], &disk);
        for command in [&["run", "More"][..], &["chat", "list"], &["open", "about:blank"]] {
            assert_storage(&desk.error(command), "read-only");
        }
        assert!(desk.error(&["setup"]).message.contains("Read-only"));
        assert_eq!(desk.daemon_pid(), None);
        mount(&["-o", "remount,bind,rw"], &disk);
        assert_eq!(titles(&desk), ["Lamps"]);
        unmount(desk);
    });
}

#[test]
fn a_corrupt_history_is_kept_aside_rescued_and_named_until_it_is_taken_away() {
    let desk = Desk::new();
    let ruined = "spoilt ".repeat(3000);
    answered(&desk, "Lamps");
    desk.model.push(Reply::text(&ruined));
    desk.ok(&["run", "Chairs"]);
    let pid = desk.daemon_pid().unwrap();
    desk.ok(&["daemon", "stop"]);
    wait_until("the daemon to end", || !any_running(&[pid]));
    let path = desk.state().join("history.db");
    assert_eq!(path.with_extension("db-wal").metadata().map_or(0, |log| log.len()), 0, "the main file is not whole");
    let mut bytes = fs::read(&path).unwrap();
    let is_only_of_chairs = |page: &&mut [u8]| String::from_utf8_lossy(page).contains(&ruined[..4000]);
    bytes.chunks_mut(4096).filter(is_only_of_chairs).for_each(|page| page.fill(0xfe));
    fs::write(&path, &bytes).unwrap();

    assert_storage(&desk.error(&["chat", "list"]), "1 of its conversations");
    assert_eq!(titles(&desk), ["Lamps"]);
    let notice = desk.run(&["chat", "list"]).stderr;
    let kept = notice.split([' ', ';']).find(|word| word.contains("history.corrupt-")).expect(&notice);
    assert!(fs::read(kept).unwrap() == bytes);
    // The saved provider came through too.
    answered(&desk, "Desks");
    fs::remove_file(kept).unwrap();
    assert_eq!(desk.run(&["chat", "list"]).stderr, "");
}

#[test]
fn a_stale_socket_lock_and_log_of_writes_lose_nothing() {
    let desk = Desk::new();
    answered(&desk, "Lamps");
    let pid = desk.daemon_pid().unwrap();
    signal(pid, Signal::KILL);
    wait_until("the daemon to end", || !any_running(&[pid]));
    for left in ["daemon.sock", "daemon.lock", "daemon.json", "history.db-wal"] {
        assert!(desk.state().join(left).exists(), "{left}");
    }
    assert_eq!(titles(&desk), ["Lamps"]);
}

pub enum Timers {
    /// As when the clock is set, or the machine sleeps.
    NoticeNothing,
    /// As when that time really passes.
    Follow,
}

/// Restarts the daemon on a clock that the answer moves, to an offset such as `+1d`.
pub fn movable_clock(desk: &Desk, timers: Timers) -> impl Fn(&str) + use<> {
    desk.ok(&["daemon", "stop"]);
    let offset = desk.path().join("offset");
    let jump = move |by: &str| {
        fs::write(offset.with_extension("new"), by).unwrap();
        fs::rename(offset.with_extension("new"), &offset).unwrap();
    };
    jump("+0");
    let library = desk.program("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output().unwrap().stdout;
    let mut start = desk.command(&["daemon", "start"]);
    start
        .env("LD_PRELOAD", String::from_utf8(library).unwrap().trim())
        .env("FAKETIME_TIMESTAMP_FILE", desk.path().join("offset"));
    start.env("DONT_FAKE_MONOTONIC", if matches!(timers, Timers::Follow) { "0" } else { "1" });
    assert!(start.env("FAKETIME_NO_CACHE", "1").output().unwrap().status.success());
    jump
}

#[test]
fn a_clock_that_jumps_reorders_nothing_deletes_nothing_and_cuts_no_reply() {
    let (desk, gate) = (Desk::new(), Gate::new());
    let jump = movable_clock(&desk, Timers::NoticeNothing);

    let archived = answered(&desk, "Archived");
    desk.ok(&["chat", "archive", &archived]);
    desk.ok(&["chat", "settings", "--keep-archived-days", "30"]);
    desk.model.push(Reply::text("Here.").hold(&gate));
    let running = desk.spawn(&["run", "Ahead", "--json"]);
    desk.model.wait_for_requests(2);
    jump("+400d");
    gate.open();
    let ahead = text(&Run::finish(running).json()["data"]["conversation"]);
    assert_eq!(titles(&desk), ["Ahead"]);
    assert_eq!(desk.chat(&archived)["title"], "Archived");

    jump("-400d");
    let behind = answered(&desk, "Behind");
    let updated = |id| desk.chat(id)["updated_at"].as_i64().unwrap() / 86_400_000;
    assert!(updated(&ahead) - updated(&behind) >= 799 && desk.chat(&ahead)["state"] == "completed");
    assert_eq!(titles(&desk), ["Behind", "Ahead"]);
    assert_eq!(desk.chat("last")["id"], behind);
}

#[test]
fn an_archived_conversation_outlasts_the_years_unless_the_user_names_a_number_of_days() {
    let desk = Desk::new();
    let jump = movable_clock(&desk, Timers::NoticeNothing);
    let archived = answered(&desk, "Archived");
    desk.ok(&["chat", "archive", &archived]);
    // A jump is believed once it has lasted a day.
    for days in ["+400d", "+402d"] {
        jump(days);
        assert!(titles(&desk).is_empty());
    }
    assert_eq!(desk.chat(&archived)["title"], "Archived");
    desk.ok(&["chat", "settings", "--keep-archived-days", "500"]);
    assert!(desk.ok(&["chat", "settings", "--keep-archived-days", "never"]).contains("never deleted"));
    for days in ["+600d", "+602d"] {
        jump(days);
        assert!(titles(&desk).is_empty());
    }
    assert_eq!(desk.chat(&archived)["title"], "Archived");

    desk.ok(&["chat", "settings", "--keep-archived-days", "30"]);
    assert_eq!(desk.error(&["chat", "show", &archived]).code, "not_found");
}
