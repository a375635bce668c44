//! `browsers.*` and `pair.*`.

use std::time::{Duration, Instant};

use tabhand_protocol::browsers::{BrowserInfo, BrowserKind, BrowserList, Device, DeviceList, LabelBrowser, RoundTrip};
use tabhand_protocol::relay::HasSiteAccess;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::browsers::{Browsers, Source};
use tabhand_sessions::user_browsers::devices::PairedDevice;
use tabhand_sessions::user_browsers::{UserBrowsers, registry};

use super::pairing::Pairing;

/// Longer than the waits for browsers that are on their way.
const DEADLINE: Duration = Duration::from_secs(20);

pub async fn within_deadline<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(DEADLINE, work).await.map_err(|_| {
        Error::new(ErrorCode::Timeout, "the extension did not answer").with_hint("Reload it in chrome://extensions.")
    })?
}

pub async fn list(browsers: &Browsers) -> BrowserList {
    browsers.user.settle().await;
    let mut all: Vec<_> = browsers.user.registry.connected().iter().map(|browser| browser.info()).collect();
    all.extend(browsers.pool.running().iter().map(|member| describe_pooled(member.number, &member.source)));
    BrowserList { browsers: all, problems: browsers.user.registry.problems() }
}

pub async fn label(users: &UserBrowsers, LabelBrowser { browser, label }: LabelBrowser) -> Result<BrowserInfo> {
    let browser = users.find(&browser).await?;
    registry::relabel(&browser, label).await?;
    Ok(browser.info())
}

pub async fn ping(users: &UserBrowsers, name: &str) -> Result<RoundTrip> {
    let browser = users.find(name).await?;
    let start = Instant::now();
    let site_access = browser.call(HasSiteAccess {}).await?;
    Ok(RoundTrip { ms: start.elapsed().as_secs_f64() * 1000.0, site_access })
}

pub async fn devices(users: &UserBrowsers, pairing: &Pairing) -> Result<DeviceList> {
    users.settle().await;
    let devices = users.devices()?.into_iter().map(|device| describe(users, device)).collect();
    Ok(DeviceList { devices, port: pairing.port().await })
}

pub async fn revoke(users: &UserBrowsers, pairing: &Pairing, id: &str) -> Result<Device> {
    let device = describe(users, pairing.revoke(id).await?);
    users.registry.known.send_modify(|known| {
        for (_, browser) in known.browsers.extract_if(.., |id, browser| *id == device.id && browser.is_paired()) {
            browser.end("the browser's pairing was revoked");
        }
    });
    Ok(device)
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
