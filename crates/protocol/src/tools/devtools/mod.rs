//! Tools for what is behind a page: its traffic, its stored data and its permissions. They show or change
//! credentials, so an agent has them only when the user grants them by name.

mod answers;

use std::path::PathBuf;

pub use answers::*;

use super::Parameter::{self, FieldText, LooseText};

methods! {
    pub enum DevtoolsCall {
        "traffic.request": PassiveRead, ShowRequest => Exchange;
        "traffic.route": BrowserMutation, Route => Applied;
        "traffic.unroute": BrowserMutation, Unroute => Applied;
        "traffic.headers": BrowserMutation, SetHeaders => Applied;
        "traffic.credentials": BrowserMutation, SetCredentials => Applied;
        "traffic.trust": BrowserMutation, TrustSite => Applied;
        "traffic.record": TransientInput, StartHar => Applied;
        "traffic.har": TransientInput, StopHar => Applied;

        "cookies.get": PassiveRead, GetCookies => CookieList;
        "cookies.set": BrowserMutation, SetCookie => Applied;
        "cookies.clear": BrowserMutation, ClearCookies => Applied;

        "storage.get": PassiveRead, GetStorage => StorageItems;
        "storage.set": BrowserMutation, SetStorage => Applied;
        "storage.clear": BrowserMutation, ClearStorage => Applied;

        "state.save": PassiveRead, SaveState => Applied;
        "state.load": BrowserMutation, LoadState => Applied;

        "permit.location": BrowserMutation, SetLocation => Applied;
        "permit.permission": BrowserMutation, SetPermission => Applied;

        "clipboard.read": PassiveRead, ReadClipboard => ClipboardText;
        "clipboard.write": TransientInput, WriteClipboard => Applied;
    }
}

params! {
    /// Show the headers and bodies of a request that `network` lists.
    pub struct ShowRequest {
        /// Such as r7.
        pub id: String,
        #[serde(default)]
        #[schemars(skip)]
        pub reveal: bool,
    }

    /// Answer the requests that match with a body, or block them.
    pub struct Route {
        /// Part of the URL; * is a wildcard.
        pub url: String,
        #[serde(default)]
        pub abort: bool,
        pub body: Option<String>,
        pub status: Option<u16>,
        pub content_type: Option<String>,
    }

    /// End one route, or all.
    pub struct Unroute {
        pub url: Option<String>,
    }

    /// Add headers to a site's requests, in place of earlier ones.
    pub struct SetHeaders {
        pub headers: Vec<Header>,
        /// A host. By default the page's.
        pub site: Option<String>,
    }

    pub struct Header {
        pub name: String,
        pub value: String,
    }

    /// Answer the HTTP sign-in of a stored secret's sites.
    pub struct SetCredentials {
        pub user: String,
        /// {{secret:NAME}}
        pub password: String,
    }

    /// Accept one site's certificate, though nobody vouches for it.
    pub struct TrustSite {
        pub site: String,
    }

    /// Start recording requests.
    pub struct StartHar {
        /// Which response bodies to keep.
        #[serde(default)]
        pub content: HarContent,
    }

    /// Save the recorded requests as a HAR file.
    pub struct StopHar {
        pub path: PathBuf,
    }

    /// List cookies.
    pub struct GetCookies {
        pub url: Option<String>,
        #[serde(default)]
        #[schemars(skip)]
        pub reveal: bool,
    }

    /// Set a cookie, by default for the page.
    pub struct SetCookie {
        pub name: String,
        pub value: String,
        pub url: Option<String>,
        pub domain: Option<String>,
        #[serde(rename = "cookie_path")]
        pub path: Option<String>,
        #[serde(default)]
        pub http_only: bool,
        #[serde(default)]
        pub secure: bool,
        pub same_site: Option<SameSite>,
        /// Unix time, in seconds.
        pub expires: Option<i64>,
    }

    /// Delete cookies: all, or those of a URL or a name.
    pub struct ClearCookies {
        pub url: Option<String>,
        pub name: Option<String>,
    }

    /// List the page's web storage.
    pub struct GetStorage {
        #[serde(default)]
        pub area: StorageArea,
        pub key: Option<String>,
        #[serde(default)]
        #[schemars(skip)]
        pub reveal: bool,
    }

    /// Set one item.
    pub struct SetStorage {
        #[serde(default)]
        pub area: StorageArea,
        pub key: String,
        pub value: String,
    }

    /// Delete every item.
    pub struct ClearStorage {
        #[serde(default)]
        pub area: StorageArea,
    }

    /// Save the cookies and local storage, in Playwright's format.
    pub struct SaveState {
        pub path: PathBuf,
    }

    /// Add the cookies and local storage of such a file.
    pub struct LoadState {
        pub path: PathBuf,
    }

    /// Set where pages think that they are.
    pub struct SetLocation {
        pub latitude: f64,
        pub longitude: f64,
    }

    /// Answer a site's request for a permission in advance.
    pub struct SetPermission {
        /// Such as notifications.
        pub name: String,
        #[serde(default)]
        pub setting: PermissionSetting,
        /// By default the page.
        pub url: Option<String>,
    }

    /// Show the session's own clipboard.
    pub struct ReadClipboard {}

    /// Fill it, for `press Control+v`.
    pub struct WriteClipboard {
        pub text: String,
        /// The text is HTML, and is pasted with its formatting.
        #[serde(default)]
        pub html: bool,
    }
}

wire! {
    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum HarContent {
        #[default]
        Text,
        All,
        None,
    }

    #[derive(Copy)]
    pub enum SameSite {
        #[serde(alias = "strict")]
        Strict,
        #[serde(alias = "lax")]
        Lax,
        #[serde(alias = "none")]
        None,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum StorageArea {
        #[default]
        Local,
        Session,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum PermissionSetting {
        #[default]
        Granted,
        Denied,
        Prompt,
    }
}

impl DevtoolsCall {
    pub fn has(method: &str) -> bool {
        Self::TABLE.iter().any(|info| info.name == method)
    }

    /// A saved login is a file of credentials, which an agent could go on to read.
    pub fn is_grantable(method: &str) -> bool {
        Self::has(method) && !method.starts_with("state.")
    }

    /// Whether it asks for credentials as they are, which only the owner may.
    pub fn reveals(&self) -> bool {
        matches!(
            self,
            Self::ShowRequest(ShowRequest { reveal: true, .. })
                | Self::GetCookies(GetCookies { reveal: true, .. })
                | Self::GetStorage(GetStorage { reveal: true, .. })
                | Self::SaveState(_)
        )
    }

    /// Whether it makes sense before the session's first `open`.
    pub fn needs_no_page(&self) -> bool {
        match self {
            Self::SetHeaders(SetHeaders { site: place, .. })
            | Self::SetPermission(SetPermission { url: place, .. }) => place.is_some(),
            Self::SetCookie(cookie) => cookie.url.is_some() || cookie.domain.is_some(),
            Self::ShowRequest(_) | Self::StopHar(_) | Self::SaveState(_) => false,
            Self::GetStorage(_) | Self::SetStorage(_) | Self::ClearStorage(_) => false,
            Self::Route(_) | Self::Unroute(_) | Self::SetCredentials(_) | Self::TrustSite(_) | Self::StartHar(_) => {
                true
            }
            Self::GetCookies(_) | Self::ClearCookies(_) | Self::LoadState(_) | Self::SetLocation(_) => true,
            Self::ReadClipboard(_) | Self::WriteClipboard(_) => true,
        }
    }

    /// Text that is not listed here goes into the journal unmasked, so this match takes no wildcard arm.
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        match self {
            Self::SetHeaders(set) => set.headers.iter_mut().map(|header| FieldText(&mut header.value)).collect(),
            Self::SetCredentials(set) => vec![FieldText(&mut set.password)],
            Self::SetCookie(SetCookie { value: text, .. })
            | Self::SetStorage(SetStorage { value: text, .. })
            | Self::WriteClipboard(WriteClipboard { text, .. }) => vec![LooseText(text)],

            Self::ShowRequest(_)
            | Self::Route(_)
            | Self::Unroute(_)
            | Self::TrustSite(_)
            | Self::StartHar(_)
            | Self::StopHar(_)
            | Self::GetCookies(_)
            | Self::ClearCookies(_)
            | Self::GetStorage(_)
            | Self::ClearStorage(_)
            | Self::SaveState(_)
            | Self::LoadState(_)
            | Self::SetLocation(_)
            | Self::SetPermission(_)
            | Self::ReadClipboard(_) => Vec::new(),
        }
    }
}
