//! The paired browsers, and the one-use code that adds one. Only digests of secrets are kept.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabhand_protocol::remedy::{Listing, Remedy};
use tabhand_protocol::{Error, ErrorCode, Result};

pub const CODE_LIFE: Duration = Duration::from_secs(5 * 60);

const FORMAT: u32 = 1;

pub struct Devices {
    path: PathBuf,
    saved: Saved,
    /// Its digest, and when it expires.
    code: Option<(String, Instant)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    format: u32,
    /// Paired browsers know this port, so it is kept.
    port: Option<u16>,
    devices: Vec<PairedDevice>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PairedDevice {
    /// The browser's id. Its token is good for no other.
    pub id: String,
    pub paired: jiff::Timestamp,
    token_sha256: String,
}

pub enum Admission {
    Refused,
    Known,
    /// The code is spent, and this token takes its place.
    Paired(String),
}

impl Devices {
    pub fn load(path: PathBuf) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorCode::Storage, format!("cannot read {}: {cause}", path.display()))
                .with_hint("Update Tabhand, or move that file away and pair again.")
                .and_remedy(Remedy::RestartDaemon)
        };
        let saved = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| unreadable(&cause))?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Saved { format: FORMAT, port: None, devices: Vec::new() }
            }
            Err(cause) => return Err(unreadable(&cause)),
        };
        if saved.format > FORMAT {
            return Err(Error { code: ErrorCode::VersionMismatch, ..unreadable(&"a newer version wrote it") });
        }
        Ok(Self { path, saved, code: None })
    }

    pub fn all(&self) -> &[PairedDevice] {
        &self.saved.devices
    }

    pub fn port(&self) -> Option<u16> {
        self.saved.port
    }

    /// Someone could be admitted now.
    pub fn expects_callers(&self, now: Instant) -> bool {
        !self.saved.devices.is_empty() || self.live_code(now).is_some()
    }

    /// Replaces any earlier code.
    pub fn new_code(&mut self, port: u16, now: Instant) -> Result<String> {
        self.save(|saved| saved.port = Some(port))?;
        let code = new_secret();
        self.code = Some((sha256(&code), now + CODE_LIFE));
        Ok(code)
    }

    pub fn proofs(&self, browser: &str, nonce: &str, now: Instant) -> Vec<String> {
        let digests = self.token_of(browser).into_iter().chain(self.live_code(now));
        digests.map(|digest| sha256(&format!("{digest}{nonce}"))).collect()
    }

    /// Digests are compared, so the time that it takes tells nothing of a secret.
    pub fn admit(&mut self, browser: &str, secret: &str, now: Instant) -> Result<Admission> {
        let digest = sha256(secret);
        if self.token_of(browser) == Some(&digest) {
            return Ok(Admission::Known);
        }
        if self.live_code(now) != Some(&digest) {
            return Ok(Admission::Refused);
        }
        let token = new_secret();
        let device =
            PairedDevice { id: browser.to_owned(), paired: jiff::Timestamp::now(), token_sha256: sha256(&token) };
        self.save(|saved| {
            saved.devices.retain(|device| device.id != browser);
            saved.devices.push(device);
        })?;
        self.code = None;
        Ok(Admission::Paired(token))
    }

    pub fn revoke(&mut self, id: &str) -> Result<PairedDevice> {
        let device = self.all().iter().find(|device| device.id == id).cloned().ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("no browser {id:?} is paired")).with_remedy(Listing::PairedBrowsers)
        })?;
        self.save(|saved| saved.devices.retain(|device| device.id != id))?;
        Ok(device)
    }

    fn token_of(&self, browser: &str) -> Option<&String> {
        self.all().iter().find(|device| device.id == browser).map(|device| &device.token_sha256)
    }

    fn live_code(&self, now: Instant) -> Option<&String> {
        self.code.as_ref().filter(|(_, expires)| now < *expires).map(|(digest, _)| digest)
    }

    /// Changes nothing in memory unless the disk has it.
    fn save(&mut self, change: impl FnOnce(&mut Saved)) -> Result<()> {
        let mut next = self.saved.clone();
        change(&mut next);
        tabhand_store::write_durably(&self.path, format!("{:#}\n", serde_json::json!(next)).as_bytes())?;
        self.saved = next;
        Ok(())
    }
}

fn new_secret() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}

fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_works_once_and_its_token_only_for_that_browser() {
        let folder = tempfile::tempdir().unwrap();
        let now = Instant::now();
        let path = folder.path().join("devices.json");
        let mut devices = Devices::load(path.clone()).unwrap();
        let code = devices.new_code(1, now).unwrap();
        let Ok(Admission::Paired(token)) = devices.admit("a", &code, now) else { panic!("not paired") };
        assert!(matches!(devices.admit("b", &code, now), Ok(Admission::Refused)));
        assert!(!fs::read_to_string(&path).unwrap().contains(&token));

        let mut devices = Devices::load(path).unwrap();
        assert!(matches!(devices.admit("a", &token, now), Ok(Admission::Known)));
        assert!(matches!(devices.admit("b", &token, now), Ok(Admission::Refused)));
        devices.revoke("a").unwrap();
        assert!(matches!(devices.admit("a", &token, now), Ok(Admission::Refused)));
    }

    #[test]
    fn a_code_expires() {
        let folder = tempfile::tempdir().unwrap();
        let now = Instant::now();
        let mut devices = Devices::load(folder.path().join("devices.json")).unwrap();
        let code = devices.new_code(1, now).unwrap();
        assert!(devices.expects_callers(now) && !devices.expects_callers(now + CODE_LIFE));
        assert!(matches!(devices.admit("a", &code, now + CODE_LIFE), Ok(Admission::Refused)));
    }

    #[test]
    fn a_file_from_a_newer_version_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("devices.json");
        fs::write(&path, r#"{"format":2,"devices":[]}"#).unwrap();
        assert!(Devices::load(path).is_err_and(|error| error.code == ErrorCode::VersionMismatch));
    }
}
