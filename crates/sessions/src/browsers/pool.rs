//! The browsers that the daemon launched or dialled, each shared by the sessions that ask for the same.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tabhand_browser::HostLink;
use tabhand_browser::chromium::{
    Browser, Launch, confined_folder, find_browser, proxy_flags, remove_scratch, without_secrets,
};
use tabhand_home::config::{Config, keys};
use tabhand_home::{Home, check_profile_name};
use tabhand_protocol::remedy::{Listing, Remedy};
use tabhand_protocol::{Caller, Error, ErrorCode, Result, SessionSpec, is_browser_variable};
use tokio::sync::OnceCell;

use crate::activity::{Activity, Hold};

/// A hidden browser with no profile waits this long for another session, which then skips the launch.
const LINGER: Duration = Duration::from_secs(30);

const SCRATCH: &str = "scratch";

pub enum Source {
    Launched { key: LaunchKey, env: BTreeMap<String, String> },
    Remote { address: String, shared_profile: bool },
}

/// Sessions share a process when these are equal.
#[derive(PartialEq)]
pub struct LaunchKey {
    executable: PathBuf,
    headed: bool,
    profile: Option<String>,
    extra_flags: Vec<String>,
}

impl Source {
    pub fn launched(spec: &SessionSpec, caller: &Caller, config: &Config) -> Result<Self> {
        spec.profile.as_deref().map_or(Ok(()), check_profile_name)?;
        let executable = find_browser(&config.with_program(&keys::CHROME, caller)?);
        let mut extra_flags = config.flags(&keys::CHROME_ARGS)?;
        if let Some(proxy) = &spec.proxy {
            extra_flags.extend(proxy_flags(proxy)?);
        }
        let key = LaunchKey {
            executable: executable.map_err(|error| config.blame(&keys::CHROME, error))?,
            headed: spec.headed,
            profile: spec.profile.clone(),
            extra_flags,
        };
        let env = caller.env.iter().filter(|(name, _)| is_browser_variable(name));
        Ok(Self::Launched { key, env: env.map(|(name, value)| (name.clone(), value.clone())).collect() })
    }

    pub fn remote(address: &str, spec: &SessionSpec) -> Result<Self> {
        if !url::Url::parse(address).is_ok_and(|url| ["ws", "wss", "http", "https"].contains(&url.scheme())) {
            return Err(Error::new(
                ErrorCode::InvalidUrl,
                "a browser's address starts with ws:// or wss://, and a Selenium Grid's with http:// or https://",
            )
            .with_hint("Use the webSocketDebuggerUrl that the browser gives at /json/version."));
        }
        if spec.headed || spec.proxy.is_some() || spec.profile.as_ref().is_some_and(|name| name != "default") {
            return Err(Error::new(
                ErrorCode::InvalidParams,
                "--headed, --proxy and --profile NAME are for a launched browser",
            )
            .with_hint("Leave them out, or pick the endpoint's own logins.")
            .and_remedy(Remedy::flag("--profile default")));
        }
        Ok(Self::Remote { address: address.to_owned(), shared_profile: spec.profile.is_some() })
    }

    fn same_browser(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Launched { key, .. }, Self::Launched { key: other, .. }) => key == other,
            (Self::Remote { address, shared_profile }, Self::Remote { address: other, shared_profile: shared }) => {
                (address, shared_profile) == (other, shared)
            }
            _ => false,
        }
    }

    fn profile(&self) -> Option<&str> {
        match self {
            Self::Launched { key, .. } => key.profile.as_deref(),
            Self::Remote { .. } => None,
        }
    }

    fn linger(&self) -> Duration {
        match self {
            Self::Launched { key: LaunchKey { headed: false, profile: None, .. }, .. } => LINGER,
            _ => Duration::ZERO,
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Remote { address, .. } => without_secrets(address),
            Self::Launched { key, .. } => {
                let mode = if key.headed { "headed" } else { "headless" };
                key.profile.as_ref().map_or(mode.to_owned(), |name| format!("{mode}, profile {name}"))
            }
        }
    }
}

pub struct Pool {
    home: Home,
    members: Mutex<Vec<Arc<Member>>>,
    last_number: AtomicU64,
    /// Held while browsers exit, since a profile cannot be opened again until then.
    closing: Arc<tokio::sync::Mutex<()>>,
}

pub struct Member {
    pub number: u64,
    pub source: Source,
    browser: OnceCell<Browser>,
    leases: Activity,
}

/// Keeps a browser running.
pub struct PoolLease {
    member: Arc<Member>,
    _hold: Hold,
}

impl PoolLease {
    pub fn is_alive(&self) -> bool {
        !self.member.has_ended()
    }
}

impl Member {
    fn has_ended(&self) -> bool {
        self.browser.get().is_some_and(|browser| !browser.is_alive())
    }
}

impl Pool {
    /// Clears away what the browsers of a killed daemon left.
    pub fn new(home: Home) -> Result<Self> {
        let entries = std::fs::read_dir(home.folder(SCRATCH)?).into_iter().flatten().flatten();
        let leftovers: Vec<_> = entries.filter(|entry| is_scratch_name(&entry.file_name().to_string_lossy())).collect();
        std::thread::spawn(move || leftovers.iter().for_each(|entry| remove_scratch(&entry.path())));
        Ok(Self { home, members: Mutex::default(), last_number: AtomicU64::new(0), closing: Arc::default() })
    }

    pub async fn open(&self, source: Source) -> Result<(HostLink, PoolLease)> {
        let lease = self.lease(source)?;
        let browser = lease.member.browser.get_or_try_init(|| self.start(&lease.member.source)).await?;
        Ok((browser.open_host().await?, lease))
    }

    fn lease(&self, source: Source) -> Result<PoolLease> {
        let mut members = self.members.lock();
        members.retain(|member| !member.has_ended() && (member.browser.initialized() || member.leases.holds() > 0));
        let member = match members.iter().find(|member| member.source.same_browser(&source)) {
            Some(member) => Arc::clone(member),
            None => {
                if let Some(holder) = members
                    .iter()
                    .find(|member| source.profile().is_some() && member.source.profile() == source.profile())
                {
                    let label = holder.source.label();
                    let other = if label == source.label() { ", of another program or with other flags" } else { "" };
                    let message = format!("this profile is open in another browser ({label}{other})");
                    return Err(Error::new(ErrorCode::Conflict, message)
                        .with_hint("Close that browser's sessions first, those of idle conversations too.")
                        .and_remedy(Remedy::List { what: Listing::Sessions }));
                }
                let number = self.last_number.fetch_add(1, Ordering::Relaxed) + 1;
                let member = Arc::new(Member { number, source, browser: OnceCell::new(), leases: Activity::default() });
                members.push(Arc::clone(&member));
                member
            }
        };
        Ok(PoolLease { _hold: member.leases.hold(), member })
    }

    async fn start(&self, source: &Source) -> Result<Browser> {
        let browser = match source {
            Source::Remote { address, shared_profile } => {
                Browser::connect(address, *shared_profile, self.home.path(SCRATCH).join(scratch_name())).await
            }
            Source::Launched { key: LaunchKey { executable, headed, profile, extra_flags }, env } => {
                let confined = confined_folder(executable).map(|folder| Home::at(&folder)).transpose()?;
                let place = confined.as_ref().unwrap_or(&self.home);
                let scratch = place.folder(SCRATCH)?.join(scratch_name());
                let profile =
                    profile.as_ref().map(|name| place.folder(PathBuf::from("profiles").join(name))).transpose()?;
                if profile.is_some() {
                    drop(self.closing.lock().await);
                }
                let executable = executable.clone();
                let extra_flags = extra_flags.clone();
                let env = env.clone();
                Browser::launch(Launch { executable, headed: *headed, profile, scratch, extra_flags, env }).await
            }
        };
        browser.inspect(|browser| browser.keep_other_downloads_in(self.home.path("downloads")))
    }

    pub fn running(&self) -> Vec<Arc<Member>> {
        self.members
            .lock()
            .iter()
            .filter(|member| member.browser.get().is_some_and(Browser::is_alive))
            .cloned()
            .collect()
    }

    pub async fn close_unused(&self) {
        self.close_where(|member| member.leases.idle_for(member.source.linger())).await;
    }

    pub async fn close_all(&self) {
        self.close_where(|_| true).await;
    }

    async fn close_where(&self, chosen: impl Fn(&Member) -> bool) {
        let closing = Arc::clone(&self.closing).lock_owned().await;
        let members: Vec<_> = self.members.lock().extract_if(.., |member| chosen(member)).collect();
        // A task of its own, since a browser that is dropped is killed before it has saved its profile.
        let _ = tokio::spawn(async move {
            join_all(members.iter().filter_map(|member| member.browser.get()).map(Browser::close)).await;
            drop(closing);
        })
        .await;
    }
}

fn scratch_name() -> String {
    format!("{}-{:019}", std::process::id(), jiff::Timestamp::now().as_nanosecond())
}

/// The home may be a folder that the user had before, with a `scratch` of their own.
fn is_scratch_name(name: &str) -> bool {
    name.split_once('-')
        .is_some_and(|(pid, time)| pid.parse::<u32>().is_ok() && time.len() == 19 && time.parse::<u64>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_that_a_daemon_named_are_cleared_away() {
        assert!(is_scratch_name(&scratch_name()));
        assert!(!["notes", "2026-01", "2026-01-31", "1-my-nineteen-letters"].into_iter().any(is_scratch_name));
    }
}
