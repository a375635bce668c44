//! What a session's tabs pretend to be. The browser forgets it with each attachment, so it is kept here.

use serde_json::{Value, json};
use tabhand_protocol::tools::page::Emulate;
use tabhand_protocol::{Error, ErrorCode, Result};

pub(super) const SIDES: std::ops::RangeInclusive<u32> = 100..=8000;
const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
const ANDROID: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

const DEVICES: [(&[&str], Device); 7] = [
    (&["phone", "iPhone 15", "iPhone 16"], Device::handheld(393, 852, 3.0, IPHONE)),
    (&["iPhone 12", "iPhone 13", "iPhone 14"], Device::handheld(390, 844, 3.0, IPHONE)),
    (&["iPhone SE"], Device::handheld(375, 667, 2.0, IPHONE)),
    (&["android", "Pixel 7", "Pixel 8"], Device::handheld(412, 915, 2.625, ANDROID)),
    (&["Galaxy S24"], Device::handheld(360, 780, 3.0, ANDROID)),
    (&["tablet", "iPad"], Device::handheld(820, 1180, 2.0, IPAD)),
    (&["desktop"], Device::screen(1280, 800)),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Device {
    width: u32,
    height: u32,
    pixel_ratio: f64,
    /// Only handhelds have one of their own.
    user_agent: Option<&'static str>,
}

impl Device {
    const fn handheld(width: u32, height: u32, pixel_ratio: f64, user_agent: &'static str) -> Self {
        Self { width, height, pixel_ratio, user_agent: Some(user_agent) }
    }

    const fn screen(width: u32, height: u32) -> Self {
        Self { width, height, pixel_ratio: 1.0, user_agent: None }
    }

    fn sized(width: u32, height: u32) -> Result<Self> {
        if SIDES.contains(&width) && SIDES.contains(&height) {
            return Ok(Self::screen(width, height));
        }
        let message =
            format!("{width}×{height} is not a usable size: each side must be {} to {}", SIDES.start(), SIDES.end());
        Err(Error::new(ErrorCode::InvalidParams, message))
    }

    fn named(name: &str) -> Result<Self> {
        let size = name.split_once(['x', '×']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
        if let Some((width, height)) = size {
            return Self::sized(width, height);
        }
        let known = DEVICES.iter().find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        known.map(|(_, device)| *device).ok_or_else(|| {
            let names: Vec<_> = DEVICES.iter().flat_map(|(names, _)| names.iter().copied()).collect();
            Error::new(ErrorCode::InvalidParams, format!("there is no device named \"{name}\""))
                .with_hint(format!("Give WIDTHxHEIGHT, or one of: {}.", names.join(", ")))
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Emulation {
    device: Option<Device>,
    dark: Option<bool>,
    offline: bool,
    locale: Option<String>,
    timezone: Option<String>,
    /// Latitude and longitude.
    location: Option<(f64, f64)>,
}

impl Emulation {
    pub fn with(&self, change: Emulate) -> Result<Self> {
        let base = if change.reset { Self::default() } else { self.clone() };
        Ok(Self {
            device: change.device.as_deref().map(Device::named).transpose()?.or(base.device),
            dark: change.dark.or(base.dark),
            offline: change.offline.unwrap_or(base.offline),
            locale: change.locale.or(base.locale),
            timezone: change.timezone.or(base.timezone),
            location: base.location,
        })
    }

    pub fn with_size(&self, width: u32, height: u32) -> Result<Self> {
        Ok(Self { device: Some(Device::sized(width, height)?), ..self.clone() })
    }

    pub fn at(&self, latitude: f64, longitude: f64) -> Self {
        Self { location: Some((latitude, longitude)), ..self.clone() }
    }

    /// The commands that take a tab from `applied` to this. `viewport` is its size when no device is emulated.
    pub fn commands(&self, viewport: Option<(u32, u32)>, applied: &Self) -> Vec<(&'static str, Value)> {
        let mut commands = Vec::new();
        let agent = self.device.and_then(|device| device.user_agent);
        match self.device.or(viewport.map(|(width, height)| Device::screen(width, height))) {
            Some(Device { width, height, pixel_ratio, .. }) => commands.push((
                "Emulation.setDeviceMetricsOverride",
                json!({"width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": agent.is_some()}),
            )),
            None if applied.device.is_some() => commands.push(("Emulation.clearDeviceMetricsOverride", json!({}))),
            None => {}
        }
        if self.device != applied.device || self.locale != applied.locale {
            let language = self.locale.as_deref().unwrap_or_default();
            commands.extend([
                ("Emulation.setLocaleOverride", json!({"locale": language})),
                ("Emulation.setTouchEmulationEnabled", json!({"enabled": agent.is_some()})),
                (
                    "Emulation.setUserAgentOverride",
                    json!({"userAgent": agent.unwrap_or_default(), "acceptLanguage": language}),
                ),
            ]);
        }
        if self.dark != applied.dark {
            let scheme = self.dark.map_or("", |dark| if dark { "dark" } else { "light" });
            commands.push((
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            ));
        }
        if self.offline != applied.offline {
            let conditions =
                json!({"offline": self.offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
            commands.push(("Network.emulateNetworkConditions", conditions));
        }
        if self.timezone != applied.timezone {
            // Only a fresh override is checked for being a time zone at all.
            let zones = [""].into_iter().chain(self.timezone.as_deref());
            commands.extend(zones.map(|zone| ("Emulation.setTimezoneOverride", json!({"timezoneId": zone}))));
        }
        if self.location != applied.location {
            commands.push(match self.location {
                Some((latitude, longitude)) => (
                    "Emulation.setGeolocationOverride",
                    json!({"latitude": latitude, "longitude": longitude, "accuracy": 10}),
                ),
                None => ("Emulation.clearGeolocationOverride", json!({})),
            });
        }
        commands
    }

    pub fn describe(&self) -> String {
        let parts = [
            self.device.map(|device| {
                format!("{}×{}{}", device.width, device.height, if device.user_agent.is_some() { " touch" } else { "" })
            }),
            self.dark.map(|dark| if dark { "dark" } else { "light" }.to_owned()),
            self.offline.then(|| "offline".to_owned()),
            self.locale.clone(),
            self.timezone.clone(),
            self.location.map(|(latitude, longitude)| format!("the location {latitude} {longitude}")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "emulating nothing".to_owned() } else { format!("emulating {}", parts.join(", ")) }
    }
}
