//! What a browser runs to start the native host. A manifest can name only a program, and the browser has no
//! `TABHAND_HOME`, so the launcher supplies the home and the command.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{fs, io};

use tabhand_home::files::replace_file;

use super::registration::Installation;

/// On Windows a script would need cmd.exe, which managed machines often forbid. There it is a copy of this program.
pub const NAME: &str = if cfg!(windows) { "tabhand-launcher.exe" } else { "launch" };

pub fn write(path: &Path, home: &str, program: &str) -> io::Result<()> {
    if cfg!(windows) {
        // A launcher that is running cannot be replaced, and need not be: one of any version starts the recorded program.
        return replace_file(path, &fs::read(program)?)
            .or_else(|cause| if path.is_file() { Ok(()) } else { Err(cause) });
    }
    let [home, program] = [home, program].map(|path| path.replace('\'', r"'\''"));
    replace_file(path, format!("#!/bin/sh\nexport TABHAND_HOME='{home}'\nexec '{program}' native-host\n").as_bytes())?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// Runs the native host, if this process is the launcher of Windows.
pub fn run_if_launcher() -> Option<ExitCode> {
    if !cfg!(windows) {
        return None;
    }
    let path = std::env::current_exe().ok().filter(|path| path.ends_with(NAME))?;
    let home = path.ancestors().nth(2)?;
    let Ok(Some(record)) = (Installation { home }).record() else { return Some(ExitCode::FAILURE) };
    let ended = Command::new(record.program).arg("native-host").env("TABHAND_HOME", home).current_dir(home).status();
    Some(if ended.is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
