//! Lists, sets and deletes cookies.

use futures::future::try_join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::devtools::{ClearCookies, Cookie, CookieList, GetCookies, SetCookie};
use tabhand_protocol::{Error, ErrorCode};
use url::Url;

use super::credentials::Masker;
use super::only_when_launched;
use crate::call::Call;
use crate::cdp::read_answer;
use crate::fault::{EngineResult, Fault};
use crate::{Logins, MASK};

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<HeldCookie>,
}

/// A cookie as the browser has it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HeldCookie {
    #[serde(flatten)]
    pub cookie: Cookie,
    /// Present if it counts only in the frames of one site.
    pub partition_key: Option<Value>,
}

impl Call<'_> {
    pub(super) async fn get_cookies(&self, GetCookies { url, reveal }: GetCookies) -> EngineResult<CookieList> {
        let url = match url {
            None if self.session.host.logins() != Logins::OfUser => None,
            named => Some(self.cookie_address(named.as_deref()).await?),
        };
        let mut cookies: Vec<_> = self.cookies_of(url.as_ref()).await?.into_iter().map(|held| held.cookie).collect();
        cookies.sort_by(|a, b| (&a.domain, &a.name).cmp(&(&b.domain, &b.name)));
        if !reveal {
            let mut masker = Masker::default();
            for Cookie { name, value, http_only, .. } in &mut cookies {
                if *http_only { MASK.clone_into(value) } else { masker.stored(name, value) }
            }
        }
        Ok(CookieList { cookies })
    }

    pub(super) async fn set_cookie(&self, set: SetCookie) -> EngineResult<String> {
        let SetCookie { name, value, url, domain, path, http_only, secure, same_site, expires } = set;
        if url.is_some() && domain.is_some() {
            return Err(Fault::new(ErrorCode::InvalidParams, "give a cookie an address or a domain, not both"));
        }
        let of_domain =
            |domain: &str| format!("http{}://{}/", if secure { "s" } else { "" }, domain.trim_start_matches('.'));
        let mut address = self.cookie_address(domain.as_deref().map(of_domain).or(url).as_deref()).await?;
        if let Some(parent) = domain.as_ref().filter(|domain| domain.starts_with('.')) {
            self.own_address(Some(&format!("https://any-subdomain{parent}/"))).await?;
        }
        let has_ended = expires.is_some_and(|time| time <= jiff::Timestamp::now().as_second());
        if has_ended {
            self.session.require_not_the_users("cleared")?;
        }
        let path = path.unwrap_or_else(|| "/".to_owned());
        let mut cookie = json!({
            "name": name, "value": value, "url": address.as_str(), "domain": domain, "path": path,
            "httpOnly": http_only, "secure": secure, "sameSite": same_site, "expires": expires,
        });
        cookie.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        self.context.mark_input_sent();
        match self.tab.send("Network.setCookie", cookie).await {
            Ok(_) | Err(Fault::Browser(_)) => {}
            Err(fault) => return Err(fault),
        }
        address.set_path(&path);
        if secure {
            address.set_scheme("https").ok();
        }
        let held = self.cookies_of(Some(&address)).await?;
        let host = address.host_str().unwrap_or_default();
        if has_ended {
            return Ok(format!("deleted the cookie {name} for {host}, since that time is past"));
        }
        if !held.iter().any(|held| held.cookie.name == name && held.cookie.value == value) {
            let hint = "A name or value holds no `;`, and both fit 4,096 bytes. SameSite=None needs Secure.";
            let error = Error::new(ErrorCode::ValueRejected, format!("the browser did not take the cookie {name}"));
            return Err(error.with_hint(hint).into());
        }
        Ok(format!("set the cookie {name} for {host}"))
    }

    pub(super) async fn clear_cookies(&self, ClearCookies { url, name }: ClearCookies) -> EngineResult<String> {
        self.session.require_not_the_users("cleared")?;
        let url = match url {
            Some(named) => Some(self.own_address(Some(&named)).await?),
            None => None,
        };
        let mut doomed = self.cookies_of(url.as_ref()).await?;
        doomed.retain(|held| name.as_ref().is_none_or(|name| *name == held.cookie.name));
        self.context.mark_input_sent();
        let deleting = doomed.iter().map(|HeldCookie { cookie, partition_key }| {
            let mut params = json!({"name": cookie.name, "domain": cookie.domain, "path": cookie.path});
            partition_key.iter().for_each(|key| params["partitionKey"] = key.clone());
            self.tab.send("Network.deleteCookies", params)
        });
        try_join_all(deleting.collect::<Vec<_>>()).await?;
        Ok(format!("deleted {}", counted(doomed.len(), "cookie")))
    }

    /// Those that an address is sent, or else all of the sites that the session may visit.
    pub(super) async fn cookies_of(&self, url: Option<&Url>) -> EngineResult<Vec<HeldCookie>> {
        if let Some(url) = url {
            return Ok(self.tab.ask::<Jar>("Network.getCookies", json!({"urls": [url.as_str()]})).await?.cookies);
        }
        let Jar { mut cookies } = read_answer(self.session.host.all_cookies().await?)?;
        cookies.retain(|held| self.may_use(&held.cookie));
        Ok(cookies)
    }

    /// A cookie has no port, and may be shared by subdomains, so it is enough that one of the session's sites gets it.
    pub(super) fn may_use(&self, cookie: &Cookie) -> bool {
        let fence = self.session.fence();
        let scope = fence.scope();
        let named = scope.allowed.iter().flatten().chain(scope.consent.iter().flat_map(|consent| &consent.sites));
        let named = named.map(|site| format!("https://{}/", site.to_string().trim_start_matches("*.")));
        let host = cookie.domain.trim_start_matches('.');
        let gets_it = |address: &String| {
            let name = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
            name == host || (cookie.domain.starts_with('.') && name.ends_with(&cookie.domain))
        };
        named.chain([format!("https://{host}/")]).filter(gets_it).any(|address| fence.check(&address).is_ok())
    }

    /// The user's browser holds the cookies of their whole life, so there only the page's own site is in reach.
    async fn cookie_address(&self, named: Option<&str>) -> EngineResult<Url> {
        let address = self.own_address(named).await?;
        let shown = Url::parse(&self.tab.state().url).ok();
        if self.session.host.logins() == Logins::OfUser && shown.is_none_or(|shown| shown.host() != address.host()) {
            return Err(only_when_launched("in your own browser, only the open page's cookies are in reach").into());
        }
        Ok(address)
    }
}
