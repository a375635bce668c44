//! The grammar of what a browser stores for sites: `cookies`, `storage` and `state`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use tabhand_protocol::Result;
use tabhand_protocol::tools::DevtoolsCall;
use tabhand_protocol::tools::devtools::{self, SameSite, StorageArea};

use super::by_name;
use crate::cli::usage;

/// List, set and clear cookies
#[derive(Args)]
#[command(after_help = "Examples:\n  tabhand cookies\n  tabhand cookies set theme dark\n  tabhand cookies clear")]
pub struct Cookies {
    #[command(subcommand)]
    action: Option<CookieAction>,
    #[command(flatten)]
    listing: CookieListing,
}

#[derive(Args)]
struct CookieListing {
    /// Only those that this address is sent
    #[arg(long)]
    url: Option<String>,
    /// Show credentials as they are, in a launched browser
    #[arg(long)]
    reveal: bool,
}

#[derive(Subcommand)]
enum CookieAction {
    /// List the session's cookies; in your own browser, only the page's
    #[command(after_help = "Example:\n  tabhand cookies get --url https://shop.example")]
    Get(CookieListing),
    /// Set a cookie
    #[command(after_help = "Example:\n  tabhand cookies set theme dark --url https://shop.example")]
    Set {
        /// The cookie's name
        name: String,
        /// Its value
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// The address that it is for [default: the page's]
        #[arg(long, conflicts_with = "domain")]
        url: Option<String>,
        /// Or the host; a leading dot adds its subdomains
        #[arg(long)]
        domain: Option<String>,
        /// Only for addresses under this path [default: /]
        #[arg(long)]
        path: Option<String>,
        /// Hide it from the page's scripts
        #[arg(long, alias = "httpOnly")]
        http_only: bool,
        /// Send it over HTTPS only
        #[arg(long)]
        secure: bool,
        /// Strict, Lax or None
        #[arg(long, alias = "sameSite", value_name = "POLICY", value_parser = by_name::<SameSite>)]
        same_site: Option<SameSite>,
        /// When it ends [default: when the browser ends]
        #[arg(long, value_name = "UNIX_SECONDS")]
        expires: Option<i64>,
    },
    /// Delete the cookies of a launched browser
    #[command(after_help = "Example:\n  tabhand cookies clear --name theme")]
    Clear {
        /// Only those that this address is sent
        #[arg(long)]
        url: Option<String>,
        /// Only those of this name
        #[arg(long)]
        name: Option<String>,
    },
}

impl Cookies {
    pub fn into_call(self) -> Result<DevtoolsCall> {
        // `cookies --url URL clear` must not clear them all.
        if self.action.is_some() && (self.listing.url.is_some() || self.listing.reveal) {
            return Err(usage("a command's options come after its name"));
        }
        Ok(match self.action.unwrap_or(CookieAction::Get(self.listing)) {
            CookieAction::Get(CookieListing { url, reveal }) => devtools::GetCookies { url, reveal }.into(),
            CookieAction::Set { name, value, url, domain, path, http_only, secure, same_site, expires } => {
                devtools::SetCookie { name, value, url, domain, path, http_only, secure, same_site, expires }.into()
            }
            CookieAction::Clear { url, name } => devtools::ClearCookies { url, name }.into(),
        })
    }
}

/// List, set and clear the page's local or session storage
#[derive(Args)]
#[command(override_usage = "tabhand storage <local|session> [get [KEY] | set KEY VALUE | clear]")]
#[command(after_help = "Examples:
  tabhand storage local
  tabhand storage local set theme dark
  tabhand storage session clear")]
pub struct Storage {
    /// local or session
    #[arg(value_parser = by_name::<StorageArea>)]
    area: StorageArea,
    #[arg(hide = true, num_args = 0..=3, allow_negative_numbers = true)]
    words: Vec<String>,
    /// Show credentials as they are, in a launched browser
    #[arg(long)]
    reveal: bool,
}

impl Storage {
    pub fn into_call(self) -> Result<DevtoolsCall> {
        let Self { area, words, reveal } = self;
        Ok(match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] | ["get"] => devtools::GetStorage { area, key: None, reveal }.into(),
            ["clear"] => devtools::ClearStorage { area }.into(),
            ["set", key, value] => devtools::SetStorage { area, key: key.to_owned(), value: value.to_owned() }.into(),
            ["set", ..] => return Err(usage("`set` takes a key and a value")),
            ["get", key] | [key] => devtools::GetStorage { area, key: Some(key.to_owned()), reveal }.into(),
            _ => return Err(usage("expected `get KEY`, `set KEY VALUE` or `clear`")),
        })
    }
}

/// Save or load a launched browser's logins, in Playwright's storage-state format
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  tabhand state save login.json\n  tabhand state load login.json --session other")]
pub enum State {
    /// Write the cookies and local storage to a file that only you can read
    #[command(after_help = "Example:\n  tabhand state save login.json")]
    Save {
        /// The file to write
        path: PathBuf,
    },
    /// Add those of a file to the session
    #[command(after_help = "Example:\n  tabhand state load login.json")]
    Load {
        /// A file that Tabhand, Playwright or agent-browser saved
        path: PathBuf,
    },
}

impl State {
    pub fn into_call(self) -> DevtoolsCall {
        match self {
            Self::Save { path } => devtools::SaveState { path }.into(),
            Self::Load { path } => devtools::LoadState { path }.into(),
        }
    }
}
