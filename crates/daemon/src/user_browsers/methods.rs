//! `browsers.*` and `pair.*`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tabhand_protocol::browsers::{
    BrowserInfo, BrowserKind, BrowserList, BrowsersCall, Device, DeviceList, LabelBrowser, RoundTrip,
};
use tabhand_protocol::relay::HasSiteAccess;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::devices::PairedDevice;
use super::{UserBrowsers, registry};
use crate::Daemon;
use crate::browsers::Source;

/// Longer than the waits for browsers that are on their way.
const DEADLINE: Duration = Duration::from_secs(20);

pub async fn answer(daemon: &Arc<Daemon>, call: BrowsersCall) -> Result<Value> {
    tokio::time::timeout(DEADLINE, perform(daemon, call)).await.map_err(|_| {
        Error::new(ErrorCode::Timeout, "the extension did not answer").with_hint("Reload it in chrome://extensions.")
    })?
}

async fn perform(daemon: &Arc<Daemon>, call: BrowsersCall) -> Result<Value> {
    let users = &daemon.user_browsers;
    Ok(match call {
        BrowsersCall::ListBrowsers(_) => {
            users.settle().await;
            let connected = users.registry.connected().into_iter().map(|browser| browser.info());
            let browsers = connected
                .chain(
                    daemon.browsers.pool.running().iter().map(|member| describe_pooled(member.number, &member.source)),
                )
                .collect();
            json!(BrowserList { browsers, problems: users.registry.problems() })
        }
        BrowsersCall::LabelBrowser(LabelBrowser { browser, label }) => {
            let browser = users.find(&browser).await?;
            registry::relabel(&browser, label).await?;
            json!(browser.info())
        }
        BrowsersCall::PingBrowser(ping) => {
            let (browser, start) = (users.find(&ping.browser).await?, Instant::now());
            let site_access = browser.call(HasSiteAccess {}).await?;
            json!(RoundTrip { ms: start.elapsed().as_secs_f64() * 1000.0, site_access })
        }
        BrowsersCall::StartPairing(start) => json!(users.pairing.start(daemon, start).await?),
        BrowsersCall::ListDevices(_) => {
            users.settle().await;
            let devices = users.pairing.devices()?.into_iter().map(|device| describe(users, device)).collect();
            json!(DeviceList { devices, port: users.pairing.port().await })
        }
        BrowsersCall::RevokeDevice(revoke) => {
            let device = describe(users, users.pairing.revoke(&revoke.id).await?);
            users.registry.known.send_modify(|known| {
                for (_, browser) in known.browsers.extract_if(.., |id, browser| *id == device.id && browser.is_paired())
                {
                    browser.end("the browser's pairing was revoked");
                }
            });
            json!(device)
        }
    })
}

fn describe_pooled(number: u64, source: &Source) -> BrowserInfo {
    let (kind, name) = match source {
        Source::Launched { .. } => (BrowserKind::Launched, "launched"),
        Source::Remote { .. } => (BrowserKind::Cdp, "cdp"),
    };
    BrowserInfo { id: format!("{name}-{number}"), label: source.label(), kind, extension: None }
}

fn describe(users: &UserBrowsers, PairedDevice { id, paired, .. }: PairedDevice) -> Device {
    let browser = users.registry.connected().into_iter().find(|browser| browser.id == id && browser.is_paired());
    Device { id, paired: format!("{paired:.0}"), label: browser.map(|browser| browser.info().label) }
}
