//! What the user has ruled for every session: blocked sites, granted sites, and secrets.
//!
//! A site is a host, on any port unless one is given. `*.example.com` adds its subdomains.

use std::fmt;

use crate::agents::KeyPlace;

methods! {
    pub enum RightsCall {
        "site.list": PassiveRead, ListSites => SiteLists;
        "site.block": Control, BlockSite => SiteLists;
        "site.unblock": Control, UnblockSite => SiteLists;
        "site.grant": Control, GrantSite => SiteLists;
        "site.revoke": Control, RevokeSite => SiteLists;

        "secret.list": PassiveRead, ListSecrets => SecretList;
        "secret.set": Control, SetSecret => SecretInfo;
        "secret.remove": Control, RemoveSecret => SecretInfo;
    }
}

params! {
    /// List the blocked and the granted sites.
    pub struct ListSites {}

    /// Keep every session off a site and its subdomains, from now on and whatever else allows it. A page's address names its site.
    pub struct BlockSite {
        pub site: String,
    }

    /// Take a site off the block list.
    pub struct UnblockSite {
        pub site: String,
    }

    /// Let every conversation use a site without asking.
    pub struct GrantSite {
        pub site: String,
    }

    /// Ask about a site again.
    pub struct RevokeSite {
        pub site: String,
    }

    /// List the secrets, without their values.
    pub struct ListSecrets {}

    /// Store a value that agents type as `{{secret:NAME}}`. It replaces one of that name.
    pub struct SetSecret {
        /// 1 to 64 letters, digits, `_`, `-` and `.`.
        pub name: String,
        /// The only sites whose frames it is typed into. At least one.
        pub sites: Vec<String>,
        /// One line of 4 to 2,000 characters.
        pub value: SecretValue,
        /// Also allow fields that are neither sensitive nor part of a sign-in form.
        #[serde(default)]
        pub any_field: bool,
    }

    /// Forget a secret.
    pub struct RemoveSecret {
        pub name: String,
    }
}

wire! {
    #[derive(Default)]
    pub struct SiteLists {
        pub blocked: Vec<ListedSite>,
        pub granted: Vec<ListedSite>,
    }

    pub struct ListedSite {
        pub site: String,
        /// Milliseconds since the Unix epoch.
        pub added_at: i64,
    }

    pub struct SecretList {
        pub secrets: Vec<SecretInfo>,
    }

    pub struct SecretInfo {
        pub name: String,
        pub sites: Vec<String>,
        pub place: KeyPlace,
        #[serde(default)]
        pub any_field: bool,
    }
}

/// Never shown by `Debug`, and never sent back by the daemon.
#[derive(Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct SecretValue(pub String);

impl fmt::Debug for SecretValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretValue(..)")
    }
}

/// How a text to type names a secret.
pub fn placeholder(name: &str) -> String {
    format!("{{{{secret:{name}}}}}")
}

/// The names of the secrets that `text` asks for, in order.
pub fn secrets_named(text: &str) -> impl Iterator<Item = &str> {
    text.split("{{secret:").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0))
}
