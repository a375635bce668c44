//! The grammar of `set`: what holds for the rest of a session.

use std::collections::BTreeMap;

use clap::Subcommand;
use tabhand_protocol::Result;
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::tools::devtools::{self, Header, PermissionSetting};

use super::by_name;
use super::mouse::finite;
use crate::cli::usage;

/// Set the session's headers, HTTP sign-in, trusted site, location or permissions
#[derive(Subcommand)]
#[command(after_help = r#"Examples:
  tabhand set headers '{"X-Preview": "1"}' --site staging.example
  tabhand set geo 52.52 13.405"#)]
pub enum Set {
    /// Add headers to one site's requests; {} ends that
    #[command(after_help = r#"Example:
  tabhand set headers '{"Authorization": "Bearer {{secret:api}}"}' --site api.example"#)]
    Headers {
        /// A JSON object, whose values may name stored secrets
        #[arg(value_name = "JSON")]
        headers: String,
        /// The only site that gets them [default: the page's]
        #[arg(long, value_name = "HOST")]
        site: Option<String>,
    },
    /// Answer the HTTP sign-in of a stored secret's sites, or of a proxy
    #[command(after_help = "Example:\n  tabhand set credentials ada '{{secret:staging}}'")]
    Credentials {
        /// The name to sign in with
        user: String,
        /// {{secret:NAME}}, for a secret that `tabhand secret set` stored
        password: String,
    },
    /// Accept one site's self-signed certificate, in a launched browser
    #[command(after_help = "Example:\n  tabhand set trust localhost:8443")]
    Trust {
        /// A host, on any port unless one is given
        site: String,
    },
    /// Set where pages think that they are
    #[command(allow_negative_numbers = true, after_help = "Example:\n  tabhand set geo -36.85 174.76")]
    Geo {
        /// From -90 to 90
        #[arg(value_parser = finite)]
        latitude: f64,
        /// From -180 to 180
        #[arg(value_parser = finite)]
        longitude: f64,
    },
    /// Answer a site's request for a permission in advance, in a launched browser with no profile
    #[command(after_help = "Example:\n  tabhand set permission notifications denied")]
    Permission {
        /// As the Permissions API names it, such as notifications or geolocation
        name: String,
        /// granted, denied or prompt
        #[arg(default_value = "granted", value_parser = by_name::<PermissionSetting>)]
        setting: PermissionSetting,
        /// An address of the site [default: the page's]
        #[arg(long)]
        url: Option<String>,
    },
}

impl Set {
    pub fn into_call(self) -> Result<ToolCall> {
        Ok(ToolCall::Devtools(match self {
            Self::Headers { headers, site } => {
                // The text is not quoted, since it may hold a token.
                let headers: BTreeMap<String, String> = serde_json::from_str(&headers).map_err(|_| {
                    usage(r#"the headers must be a JSON object of strings, such as {"X-Preview": "1"}"#)
                })?;
                let headers = headers.into_iter().map(|(name, value)| Header { name, value }).collect();
                devtools::SetHeaders { headers, site }.into()
            }
            Self::Credentials { user, password } => devtools::SetCredentials { user, password }.into(),
            Self::Trust { site } => devtools::TrustSite { site }.into(),
            Self::Geo { latitude, longitude } => devtools::SetLocation { latitude, longitude }.into(),
            Self::Permission { name, setting, url } => devtools::SetPermission { name, setting, url }.into(),
        }))
    }
}
