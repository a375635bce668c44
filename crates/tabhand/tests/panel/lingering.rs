//! The real Codex, in a wrapper that can outlast both the end of its input and a request to end.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use tabhand_testkit::agent_cli::{self, User};
use tabhand_testkit::model::Model;
use tabhand_testkit::process::{Signal, children, signal};
use tabhand_testkit::wait_for;

use crate::desk::{Desk, home_of, keyless_codex};

pub struct LingeringCodex(User);

impl LingeringCodex {
    /// It is the only agent on that machine.
    pub fn at_a_desk(language: Option<&'static str>) -> (Self, Desk) {
        let model = Model::start();
        let user = User::new(&model);
        user.write(".codex/config.toml", &keyless_codex(&user));
        let (real, linger) = (agent_cli::programs().join("codex"), user.home().join("linger"));
        user.write(
            "bin/codex",
            &format!("#!/bin/sh\ntrap '' TERM\n{real:?} \"$@\"\n[ ! -e {linger:?} ] || sleep 120\n"),
        );
        fs::set_permissions(user.home().join("bin/codex"), fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}/bin:{}", user.home().display(), env::var("PATH").unwrap());
        let desk = Desk::bare(home_of(&user).with_env("PATH", path), model, language);
        (Self(user), desk)
    }

    pub fn linger(&self, lingers: bool) {
        let flag = self.0.home().join("linger");
        if lingers { fs::write(flag, "") } else { fs::remove_file(flag) }.unwrap();
    }

    /// Kills the daemon in the middle of a reply, and returns the process that stays.
    pub fn outlive_the_daemon(&self, desk: &Desk) -> u32 {
        let agent = wait_for("its process", || desk.chat()["processes"][0]["pid"].as_u64()) as u32;
        self.linger(true);
        // The daemon's other child is the watchdog that would end the agent.
        let daemon = desk.home.daemon_pid().unwrap();
        children(daemon).into_iter().filter(|child| *child != agent).for_each(|child| signal(child, Signal::KILL));
        signal(daemon, Signal::KILL);
        agent
    }
}
