//! Sets the rules for a session's requests.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::future::{join_all, try_join_all};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::rights::placeholder;
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::devtools::{Header, Route, SetCredentials, SetHeaders, TrustSite, Unroute};
use tabhand_protocol::{Error, ErrorCode};

use super::only_when_launched;
use crate::act::with_secrets;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::scope::{Site, listed};
use crate::traffic::{Credentials, ExtraHeaders, Mock, RouteRule, Rules};
use crate::{Logins, Secret};

const MOST_ROUTES: usize = 100;
/// The browser sets these itself, and would fail or ignore a request's attempt to.
const BROWSERS_OWN_HEADERS: [&str; 9] =
    ["connection", "content-length", "cookie", "host", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"];

fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(ErrorCode::InvalidParams, message.into())
}

impl Call<'_> {
    /// Returns once every tab follows the changed rules.
    async fn change_rules(&self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.tab.shared.traffic.rules.lock());
        join_all(self.session.attached_tabs().iter().map(|tab| tab.renew_interception())).await;
    }

    pub(super) async fn route(&self, Route { url, abort, body, status, content_type }: Route) -> EngineResult<String> {
        if url.trim().is_empty() || abort == (body.is_some() || status.is_some()) {
            return Err(invalid("a route needs a pattern, and either `abort` or an answer's body or status"));
        }
        let status = status.unwrap_or(200);
        if !(200..600).contains(&status) {
            return Err(invalid("a mocked status is from 200 to 599"));
        }
        if content_type.as_ref().is_some_and(|it| it.contains(char::is_control)) {
            return Err(invalid("a content type is one line"));
        }
        if self.tab.shared.traffic.rules.lock().routes.len() >= MOST_ROUTES {
            return Err(Fault::new(ErrorCode::LimitExceeded, format!("a session has at most {MOST_ROUTES} routes")));
        }
        let body = body.unwrap_or_default();
        let mock = Mock { status, content_type: content_type.unwrap_or_else(|| type_of(&body).to_owned()), body };
        let fate = if abort { "blocked".to_owned() } else { format!("answered by a mock, with HTTP {status}") };
        let route = RouteRule::new(&url, (!abort).then_some(mock)).ok_or_else(|| invalid("the pattern is too long"))?;
        self.change_rules(|rules| {
            rules.routes.retain(|earlier| earlier.pattern != url);
            rules.routes.push(route);
        })
        .await;
        Ok(format!("requests that match {url} are {fate}"))
    }

    pub(super) async fn unroute(&self, Unroute { url }: Unroute) -> EngineResult<String> {
        let patterns: Vec<_> =
            self.tab.shared.traffic.rules.lock().routes.iter().map(|it| it.pattern.clone()).collect();
        if let Some(url) = url.as_ref().filter(|url| !patterns.contains(url)) {
            let known = if patterns.is_empty() { "none".to_owned() } else { patterns.join(", ") };
            let error = Error::new(ErrorCode::NotFound, format!("there is no route {url}; the session has {known}"));
            return Err(error.with_hint("Give a pattern as it was routed, or none to remove them all.").into());
        }
        self.change_rules(|rules| rules.routes.retain(|it| url.as_ref().is_some_and(|url| *url != it.pattern))).await;
        Ok(format!("removed {}", counted(if url.is_some() { 1 } else { patterns.len() }, "route")))
    }

    pub(super) async fn set_headers(&self, SetHeaders { headers, site }: SetHeaders) -> EngineResult<String> {
        let site = self.own_site(site.as_deref()).await?;
        headers.iter().try_for_each(check_header)?;
        let secrets = &self.context.secrets;
        for Secret { name, sites, value, .. } in secrets {
            if !sites.iter().any(|allowed| allowed.shared_with(&site).is_some()) {
                let message = format!("secret {name} is only for {}, and these headers are for {site}", listed(sites));
                return Err(Fault::new(ErrorCode::Forbidden, message));
            }
            self.session.keep_secret(value);
        }
        let names: Vec<_> = headers.iter().map(|header| header.name.as_str()).collect();
        let names = if names.is_empty() { "no extra headers".to_owned() } else { names.join(", ") };
        let mut summary = format!("requests to {site} get {names}");
        for other in self.tab.shared.traffic.rules.lock().headers.iter().filter(|other| other.site != site) {
            summary += &format!("; those to {} keep their own", other.site);
        }
        let headers = headers.into_iter().map(|it| Header { value: with_secrets(&it.value, secrets), ..it }).collect();
        let extra = ExtraHeaders { site, headers, secrets_sites: secrets.iter().map(|it| it.sites.clone()).collect() };
        self.change_rules(|rules| {
            rules.headers.retain(|earlier| earlier.site != extra.site);
            rules.headers.extend(Some(extra).filter(|extra| !extra.headers.is_empty()));
        })
        .await;
        Ok(summary)
    }

    pub(super) async fn set_credentials(
        &self,
        SetCredentials { user, password }: SetCredentials,
    ) -> EngineResult<String> {
        let is_meant = |secret: &&Secret| placeholder(&secret.name) == password;
        let Secret { value, sites, .. } = self.context.secrets.iter().find(is_meant).cloned().ok_or_else(|| {
            let message = "after the user's name, the password must be a stored secret, written as {{secret:NAME}}";
            Error::new(ErrorCode::InvalidParams, message).with_remedy(Remedy::StoreSecret)
        })?;
        self.session.keep_secret(&value);
        // As the Authorization header spells it.
        self.session.keep_secret(&STANDARD.encode(format!("{user}:{value}")));
        let summary = format!(
            "HTTP sign-ins of {} are answered as {user}, and those of other sites are cancelled",
            listed(&sites)
        );
        self.change_rules(|rules| rules.set_credentials(Credentials { sites, user, password: value })).await;
        Ok(summary)
    }

    pub(super) async fn trust(&self, TrustSite { site }: TrustSite) -> EngineResult<String> {
        if self.session.host.logins() == Logins::OfUser {
            return Err(only_when_launched("in your own browser, only you can accept a certificate").into());
        }
        let site = self.own_site(Some(&site)).await?;
        let summary = format!("the certificate of {site} is accepted, for this session");
        let commands = {
            let mut rules = self.tab.shared.traffic.rules.lock();
            rules.trusted.push(site);
            rules.certificate_questions()
        };
        let tabs = self.session.attached_tabs();
        let sent = tabs.iter().flat_map(|tab| commands.iter().map(|(method, params)| tab.send(method, params.clone())));
        try_join_all(sent.collect::<Vec<_>>()).await?;
        Ok(summary)
    }

    /// The site that a call names, or else the page's, if the session may visit all of it.
    async fn own_site(&self, named: Option<&str>) -> EngineResult<Site> {
        let Some(named) = named else {
            let page = self.own_address(None).await?;
            return Site::of_page(page.as_str()).ok_or_else(|| invalid("the page's address names no site"));
        };
        let site = Site::parse_or_page(named)?;
        let written = site.to_string();
        // A name that no list holds by itself stands for all the subdomains.
        self.own_address(Some(&format!("https://{}/", written.replace('*', "any-subdomain")))).await?;
        Ok(site)
    }
}

fn check_header(Header { name, value }: &Header) -> EngineResult<()> {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    if name.is_empty() || !name.bytes().all(is_token) {
        return Err(invalid(format!("{name:?} is no header's name")));
    }
    let lower = name.to_lowercase();
    if BROWSERS_OWN_HEADERS.contains(&lower.as_str()) || lower.starts_with("proxy-") {
        return Err(invalid(format!("only the browser sets the header {name}")));
    }
    if value.contains(['\r', '\n', '\0']) {
        return Err(invalid(format!("the value of {name} must be one line")));
    }
    Ok(())
}

fn type_of(body: &str) -> &'static str {
    if serde_json::from_str::<serde::de::IgnoredAny>(body).is_ok() {
        "application/json"
    } else if body.trim_start().starts_with('<') {
        "text/html; charset=utf-8"
    } else {
        "text/plain; charset=utf-8"
    }
}
