//! Saves and loads a session's logins as Playwright's storage state: cookies, and each origin's local storage.

use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabhand_protocol::decoding::decode;
use tabhand_protocol::text::{clip, counted};
use tabhand_protocol::tools::devtools::{Cookie, LoadState, SameSite, SaveState, StorageItem};
use tabhand_protocol::{Error, ErrorCode, Result};
use url::Url;

use super::cookies::HeldCookie;
use crate::Attachment;
use crate::call::Call;
use crate::cdp::answers::Evaluated;
use crate::cdp::events::Event;
use crate::cdp::read_answer;
use crate::fault::{EngineResult, Fault};
use crate::files::{file_error, write_private};
use crate::spare_tab::SpareTab;

const LARGEST_FILE: u64 = 50 << 20;
/// Sets the items that it is given, and answers with all.
const USE_STORAGE: &str = "(items => {
    for (const { name, value } of items) localStorage.setItem(name, value);
    const names = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index)).sort();
    return names.map(name => ({ name: name.toWellFormed(), value: localStorage.getItem(name).toWellFormed() }));
})";

#[derive(Serialize, Deserialize)]
struct Login {
    cookies: Vec<SavedCookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedCookie {
    #[serde(flatten)]
    cookie: Cookie,
    /// The top-level site, for a partitioned cookie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    #[serde(default)]
    local_storage: Vec<StorageItem>,
    /// Playwright saves these on request. We only count them.
    #[serde(default, rename = "indexedDB", skip_serializing)]
    databases: Vec<IgnoredAny>,
}

impl From<HeldCookie> for SavedCookie {
    fn from(HeldCookie { cookie, partition_key }: HeldCookie) -> Self {
        let key = partition_key.unwrap_or_default();
        Self {
            // Playwright needs one, and this is how the browser treats a cookie that has none.
            cookie: Cookie { same_site: cookie.same_site.or(Some(SameSite::Lax)), ..cookie },
            partition_key: key["topLevelSite"].as_str().map(str::to_owned),
            has_cross_site_ancestor: key["hasCrossSiteAncestor"].as_bool(),
        }
    }
}

impl SavedCookie {
    fn for_browser(&self) -> Value {
        let mut params = json!(self.cookie);
        if let Some(site) = &self.partition_key {
            let is_nested = self.has_cross_site_ancestor.unwrap_or(true);
            params["partitionKey"] = json!({"topLevelSite": site, "hasCrossSiteAncestor": is_nested});
        }
        params
    }
}

impl Call<'_> {
    pub(super) async fn save_login(&self, SaveState { path }: SaveState) -> EngineResult<String> {
        let path = self.context.destination(&path)?;
        let cookies = self.cookies_of(None).await?.into_iter().map(SavedCookie::from).collect();
        let visited = self.tab.shared.loads.origins().into_iter().filter(|it| self.session.fence().check(it).is_ok());
        let mut origins: Vec<_> = visited.map(|origin| Origin { origin, ..Origin::default() }).collect();
        self.exchange_storage(&mut origins).await?;
        origins.retain(|origin| !origin.local_storage.is_empty());
        let login = Login { cookies, origins };
        write_private(&path, format!("{:#}\n", json!(login))).await?;
        Ok(format!("saved {} to {}; whoever has that file is signed in", login.described(), path.display()))
    }

    pub(super) async fn load_login(&self, LoadState { path }: LoadState) -> EngineResult<String> {
        self.session.require_not_the_users("replaced")?;
        let mut login = Login::read(&self.context.source(&path)?).await?;
        let in_file = login.cookies.len() + login.origins.len();
        login.cookies.retain(|saved| self.may_use(&saved.cookie));
        login.origins.retain(|saved| self.session.fence().check(&saved.origin).is_ok());
        let of_other_sites = in_file - login.cookies.len() - login.origins.len();
        let now = jiff::Timestamp::now().as_second() as f64;
        let ended = login.cookies.extract_if(.., |saved| (0.0..now).contains(&saved.cookie.expires)).count();

        self.context.mark_input_sent();
        let cookies: Vec<_> = login.cookies.iter().map(SavedCookie::for_browser).collect();
        if let Err(Fault::Browser(why)) = self.tab.send("Network.setCookies", json!({"cookies": cookies})).await {
            return Err(not_a_login(&path, &format!("the browser refused its cookies ({why})")).into());
        }
        self.exchange_storage(&mut login.origins).await?;
        login.origins.iter().for_each(|saved| self.tab.shared.loads.note_origin(&saved.origin));
        let mut summary = format!("loaded {}", login.described());
        let databases = login.origins.iter().map(|saved| saved.databases.len()).sum();
        for (count, why) in [
            (ended, "that had expired"),
            (of_other_sites, "of sites that the session may not visit"),
            (databases, "in IndexedDB, which cannot be loaded"),
        ] {
            if count > 0 {
                summary += &format!("; left out {count} {why}");
            }
        }
        Ok(summary)
    }

    /// Adds each origin's items to its local storage, and replaces them with all that it then holds.
    async fn exchange_storage(&self, origins: &mut [Origin]) -> EngineResult<()> {
        if origins.is_empty() {
            return Ok(());
        }
        let mut spare = SpareTab::open(&self.session.host).await?;
        let tab = spare.attach().await?;
        drop(tab.cdp.send(None, "Network.enable", json!({})));
        drop(tab.cdp.send(None, "Network.setBypassServiceWorker", json!({"bypass": true})));
        tab.cdp.send(None, "Fetch.enable", json!({})).await?;
        for Origin { origin, local_storage, .. } in origins {
            show_empty_page(tab, origin).await?;
            let call = json!({"expression": format!("{USE_STORAGE}({})", json!(local_storage)), "returnByValue": true});
            let answer: Evaluated = read_answer(tab.cdp.send(None, "Runtime.evaluate", call).await?)?;
            if let Some(thrown) = answer.exception_details {
                let cause = clip(thrown.headline().unwrap_or(&thrown.text), 200);
                return Err(Fault::new(ErrorCode::ValueRejected, format!("the storage of {origin} failed: {cause}")));
            }
            *local_storage = read_answer(answer.result.value.unwrap_or_default())?;
        }
        Ok(())
    }
}

/// We answer the request ourselves, so the site sees no visit and none of its scripts run.
async fn show_empty_page(Attachment { cdp, events, .. }: &mut Attachment, origin: &str) -> EngineResult<()> {
    let mut navigation = cdp.send(None, "Page.navigate", json!({"url": origin}));
    loop {
        tokio::select! {
            ended = &mut navigation => return Ok(ended.map(drop)?),
            Some(event) = events.recv() => {
                let Event::RequestPaused(paused) = event.event else { continue };
                let headers = [json!({"name": "content-type", "value": "text/html"})];
                let page = json!({"requestId": paused.request_id, "responseCode": 200, "responseHeaders": headers, "body": ""});
                drop(cdp.send(None, "Fetch.fulfillRequest", page));
            }
        }
    }
}

impl Login {
    async fn read(path: &Path) -> Result<Self> {
        if tokio::fs::metadata(path).await.map_err(file_error("read", path))?.len() > LARGEST_FILE {
            return Err(not_a_login(path, &format!("it is over {} MiB", LARGEST_FILE >> 20)));
        }
        let bytes = tokio::fs::read(path).await.map_err(file_error("read", path))?;
        let text = decode(&bytes).map_err(|cause| not_a_login(path, &cause.to_string()))?;
        // Serde's own message would quote the value, which may be a cookie's.
        let login: Self = serde_json::from_str(&text).map_err(|cause| {
            let what = if cause.is_data() { "lacks a field or has a wrong one" } else { "is not JSON" };
            not_a_login(path, &format!("line {}, column {} {what}", cause.line(), cause.column()))
        })?;
        let is_web = |saved: &&Origin| Url::parse(&saved.origin).is_ok_and(|url| url.scheme().starts_with("http"));
        match login.origins.iter().find(|saved| !is_web(saved)) {
            Some(saved) => Err(not_a_login(path, &format!("{:?} is no web origin", clip(&saved.origin, 100)))),
            None => Ok(login),
        }
    }

    fn described(&self) -> String {
        format!("{} and the storage of {}", counted(self.cookies.len(), "cookie"), counted(self.origins.len(), "site"))
    }
}

fn not_a_login(path: &Path, why: &str) -> Error {
    Error::new(ErrorCode::FileError, format!("{} is no saved login: {why}", path.display()))
        .with_hint("Give a storage-state file: a JSON object with `cookies` and `origins`.")
}
