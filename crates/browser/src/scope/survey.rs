//! Finds out what a verdict needs beyond the address: where a name leads, and whether the user is signed in there.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;
use url::{Origin, Url};

use super::zone::Zones;
use super::{Fence, Layer, Site};
use crate::cdp::answers::{Cookie, Cookies};
use crate::cdp::events::{RequestPaused, abort_request};
use crate::cdp::read_answer;
use crate::relay::as_requested;
use crate::traffic::Traffic;
use crate::{Cdp, TabId};

const COOKIES_WITHIN: Duration = Duration::from_secs(3);
/// A page can make up names without end. What is forgotten is found out again.
const MOST_REMEMBERED: usize = 2000;

#[derive(Default)]
pub(super) struct Findings {
    names: HashMap<String, Zones>,
    /// The origins of frames for which the browser had no cookie, each with the path that was looked at.
    signed_out: HashMap<Origin, String>,
}

impl Findings {
    /// `None` for a name that has not been resolved.
    pub fn zones(&self, site: &Site) -> Option<Zones> {
        Zones::as_written(site.host()).or_else(|| self.names.get(&site.host().to_string()).copied())
    }

    pub fn is_signed_out(&self, url: &Url) -> bool {
        self.signed_out.contains_key(&url.origin())
    }

    fn note_name(&mut self, name: String, zones: Zones) {
        if self.names.len() >= MOST_REMEMBERED {
            self.names.clear();
        }
        self.names.insert(name, zones);
    }

    /// Nothing tells a login's cookie from any other, so each counts, and so does a browser that would not say.
    fn note_cookies(&mut self, url: &Url, cookies: Option<Vec<Cookie>>) {
        // A cookie that the first look would have found was set since, by the frame itself.
        let first_path = self.signed_out.get(&url.origin());
        let is_new = |cookie: &Cookie| first_path.is_some_and(|path| is_under(path, &cookie.path));
        if !cookies.is_some_and(|cookies| cookies.iter().all(is_new)) {
            self.signed_out.remove(&url.origin());
            return;
        }
        if self.signed_out.len() >= MOST_REMEMBERED {
            self.signed_out.clear();
        }
        self.signed_out.entry(url.origin()).or_insert_with(|| url.path().to_owned());
    }
}

/// Whether a request for `path` carries a cookie that is set for `cookie_path`.
fn is_under(path: &str, cookie_path: &str) -> bool {
    let rest = path.strip_prefix(cookie_path);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || cookie_path.ends_with('/'))
}

impl Fence {
    /// Resolves the address's name, if the verdict depends on it.
    pub(crate) async fn resolve(&self, layer: Layer, address: &str) {
        if let Some(name) = self.name_to_resolve(layer, address) {
            let zones = Zones::resolve(&name).await;
            self.findings(|findings| findings.note_name(name, zones));
        }
    }

    /// For a frame of a site that is not free by itself. `cdp` is weak, so that waiting keeps no tab attached.
    pub(crate) async fn look_for_login(&self, cdp: &Weak<dyn Cdp>, url: &Url) {
        let Some(answer) =
            cdp.upgrade().map(|cdp| cdp.send(None, "Network.getCookies", json!({"urls": [url.as_str()]})))
        else {
            return;
        };
        let answer = timeout(COOKIES_WITHIN, answer).await.ok().and_then(Result::ok);
        let found = answer.and_then(|answer| read_answer::<Cookies>(answer).ok());
        self.findings(|findings| findings.note_cookies(url, found.map(|found| found.cookies)));
    }

    /// Answers a tab's `Fetch.requestPaused` event: at once, or when all is known that the verdict needs.
    pub(crate) fn answer_in(
        self: &Arc<Self>,
        cdp: &Arc<dyn Cdp>,
        child: Option<String>,
        tab: &TabId,
        layer: Layer,
        paused: RequestPaused,
        traffic: &Arc<Traffic>,
    ) {
        let address = as_requested(&paused.request.url).to_owned();
        // Any other request is paused only for the sake of the session's rules.
        let is_fenced = paused.resource_type == "Document" || address.starts_with("file:");
        let framed = Url::parse(&address).ok().filter(|url| layer == Layer::Frame && self.is_new_site(url));
        let is_known = !is_fenced || (framed.is_none() && self.name_to_resolve(layer, &address).is_none());
        let fence = Arc::clone(self);
        let cdp = Arc::downgrade(cdp);
        let tab = tab.clone();
        let traffic = Arc::clone(traffic);
        let answer = move |fence: &Self, cdp: &Weak<dyn Cdp>| {
            let (method, params) = if is_fenced && !fence.admits(&tab, layer, &paused) {
                abort_request(&paused.request_id)
            } else {
                traffic.rules.lock().answer(&paused, fence)
            };
            cdp.upgrade().iter().for_each(|cdp| drop(cdp.send(child.as_deref(), method, params.clone())));
        };
        if is_known {
            return answer(&fence, &cdp);
        }
        tokio::spawn(async move {
            if let Some(url) = framed {
                fence.look_for_login(&cdp, &url).await;
            }
            fence.resolve(layer, &address).await;
            answer(&fence, &cdp);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_is_a_login_unless_the_frame_itself_must_have_set_it() {
        let mut findings = Findings::default();
        let mut is_signed_out = |address: &str, paths: &[&str]| {
            let url = address.parse().unwrap();
            let cookies = paths.iter().map(|path| Cookie { path: (*path).to_owned() });
            findings.note_cookies(&url, Some(cookies.collect()));
            findings.is_signed_out(&url)
        };
        assert!(!is_signed_out("https://mail.example/", &["/"]));
        assert!(is_signed_out("https://pay.example/card", &[]));
        assert!(is_signed_out("https://pay.example/code", &["/"]));
        // The first look could not have seen this one.
        assert!(is_signed_out("https://old.example/apple", &[]));
        assert!(!is_signed_out("https://old.example/app/inbox", &["/app"]));
    }
}
