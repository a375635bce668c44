//! Tells the desktop how a run ended, when no browser is there to do it.

use std::process::Stdio;
use std::time::Duration;

use tabhand_home::Home;
use tabhand_home::config::{Config, keys};
use tabhand_protocol::Caller;
use tokio::process::Command;

/// Windows shows a balloon only while its program lives.
const PATIENCE: Duration = Duration::from_secs(15);

const APPLESCRIPT: &str = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
const POWERSHELL: &str = "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; \
    $icon = New-Object Windows.Forms.NotifyIcon -Property @{Icon = [Drawing.SystemIcons]::Information; Visible = $true}; \
    $icon.ShowBalloonTip(8000, $env:TABHAND_TITLE, $env:TABHAND_BODY, 'None'); Start-Sleep 8; $icon.Dispose()";

/// The texts go as arguments or variables, never into a script. A desktop that shows nothing is no error.
pub async fn desktop(home: Home, caller: Caller, title: String, body: String) {
    // Some notification servers read the body as markup.
    let escaped = body.replace('&', "&amp;").replace('<', "&lt;");
    let title = format!("Tabhand: {title}");
    let (program, arguments) = match std::env::consts::OS {
        "macos" => ("osascript", vec!["-e", APPLESCRIPT, &title, &body]),
        "windows" => ("powershell", vec!["-NoProfile", "-NonInteractive", "-Command", POWERSHELL]),
        _ => ("notify-send", vec!["--app-name=Tabhand", "--", &title, &escaped]),
    };
    let found = which::which_in(program, caller.var("PATH"), caller.cwd.clone().unwrap_or_default());
    // A run that failed on a broken config file is worth telling of.
    let wanted = Config::load(&home, &caller).and_then(|config| config.switch(&keys::NOTIFY));
    if wanted == Ok(Some(false)) {
        return;
    }
    let Ok(program) = found else { return };
    let mut command = Command::new(program);
    command.args(arguments).env_clear().envs(&caller.env).env("TABHAND_TITLE", &title).env("TABHAND_BODY", &body);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    if let Ok(Err(cause)) = tokio::time::timeout(PATIENCE, command.status()).await {
        tracing::warn!(%cause, "cannot show a notification");
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[tokio::test]
    async fn the_config_file_turns_it_off() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path()).unwrap();
        let told = folder.path().join("told");
        for program in ["notify-send", "osascript"].map(|name| home.path(name)) {
            fs::write(&program, format!("#!/bin/sh\n: >{told:?}")).unwrap();
            fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let caller = Caller { cwd: None, env: [("PATH".into(), home.root().display().to_string())].into() };
        for wanted in [false, true] {
            fs::write(home.path("config.toml"), format!("notify = {wanted}")).unwrap();
            desktop(home.clone(), caller.clone(), "Lamps".into(), "Done".into()).await;
            assert_eq!(told.exists(), wanted);
        }
    }
}
