use std::process::ExitCode;

use clap::{Args, Subcommand};
use tabhand_protocol::Result;
use tabhand_protocol::browsers::{Device, ListDevices, RevokeDevice, StartPairing};

use crate::app::App;
use crate::output::warn;

/// Connect a browser that cannot reach the native host: Snap, Flatpak, WSL, a container, another machine
#[derive(Args)]
#[command(after_help = "Examples:\n  tabhand pair\n  tabhand pair --port 7717 --url wss://box.example/tabhand")]
pub struct Pair {
    #[command(subcommand)]
    action: Option<Action>,
    /// The loopback port to listen on [default: the one used before, or a free one]
    #[arg(long)]
    port: Option<u16>,
    /// The address at which the browser reaches that port, through a tunnel or a TLS proxy
    #[arg(long)]
    url: Option<String>,
}

#[derive(Subcommand)]
enum Action {
    /// List the paired browsers
    #[command(after_help = "Example:\n  tabhand pair list")]
    List,
    /// Disconnect a paired browser, and refuse its token from now on
    #[command(after_help = "Example:\n  tabhand pair revoke 3f9a61c2")]
    Revoke { id: String },
}

impl Pair {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self.action {
            None => {
                let before = self.port.map(|_| app.call(&ListDevices {})).transpose()?;
                let pairing = app.call(&StartPairing { port: self.port, url: self.url })?;
                let known = before.filter(|before| !before.devices.is_empty()).and_then(|before| before.port);
                if let Some(old) = known.filter(|old| *old != pairing.port) {
                    warn(format_args!(
                        "browsers that were paired before dial port {old}, which is now closed; pair them again, or go back with `tabhand pair --port {old}`"
                    ));
                }
                let text = format!(
                    "Paste this link into Tabhand's side panel, under Settings:\n\n  {}\n\n\
                     It works once, for {} minutes. Keep it to yourself: whoever pairs can use this Tabhand as you.\n\
                     Then work in that browser with `--browser user`.",
                    pairing.link,
                    pairing.expires_in_seconds / 60
                );
                app.out.done(&pairing, text)
            }
            Some(Action::List) => {
                let list = app.call(&ListDevices {})?;
                let mut lines: Vec<String> = list.devices.iter().map(describe).collect();
                if list.devices.is_empty() {
                    lines.push("no browser is paired".to_owned());
                }
                lines.push(
                    list.port.map_or("no port is open".to_owned(), |port| format!("listening on 127.0.0.1:{port}")),
                );
                app.out.done(&list, lines.join("\n"))
            }
            Some(Action::Revoke { id }) => {
                let device = app.call(&RevokeDevice { id })?;
                app.out.done(&device, format_args!("revoked {}", device.id))
            }
        }
    }
}

fn describe(Device { id, paired, label }: &Device) -> String {
    let state = label.as_ref().map_or("not connected".to_owned(), |label| format!("connected as {label}"));
    format!("{id}: paired {paired}, {state}")
}
