//! What the user has asked to be done to a session's requests: mocks, headers, sign-ins and trusted certificates.

use std::collections::{HashSet, VecDeque};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::devtools::Header;
use url::Url;

use super::route::{RouteRule, is_preflight};
use crate::cdp::events::{AuthRequired, CertificateError, Request, RequestPaused, continue_request};
use crate::devtools::masked_address;
use crate::scope::{Fence, Site};

const AUTHORIZATION: &str = "Authorization";
const MOST_TOLD: usize = 5;
const MOST_SIGN_INS_REMEMBERED: usize = 200;

pub(super) type Command = (&'static str, Value);

#[derive(Default)]
pub(crate) struct Rules {
    /// The last that matches counts.
    pub routes: Vec<RouteRule>,
    pub headers: Vec<ExtraHeaders>,
    pub credentials: Vec<Credentials>,
    pub trusted: Vec<Site>,
    /// Why the last untrusted certificate was bad. The browser reports its load only as called off.
    pub refused_certificate: Option<String>,
    /// A mock has answered at some time, so a page may show what no server said.
    pub has_mocked: bool,
    /// Mocked requests that no reply has told of.
    untold: Vec<String>,
    /// Requests that were given a password, with whoever asked. Asking again means that it was wrong.
    signed_in: VecDeque<(String, String)>,
    /// The origins that were given a Basic sign-in. The browser goes on sending it to them, unasked.
    remembered: HashSet<String>,
    /// Those of them for which it may have an older one than ours, which we then send in its place.
    outdated: HashSet<String>,
}

pub(crate) struct ExtraHeaders {
    pub site: Site,
    pub headers: Vec<Header>,
    /// The sites of each stored secret in them, all of which must cover a request.
    pub secrets_sites: Vec<Vec<Site>>,
}

pub(crate) struct Credentials {
    pub sites: Vec<Site>,
    pub user: String,
    pub password: String,
}

impl Rules {
    pub fn needs_every_request(&self) -> bool {
        !(self.routes.is_empty() && self.headers.is_empty() && self.credentials.is_empty())
    }

    /// The command that answers a paused request which the session's scope lets through.
    pub fn answer(&mut self, paused: &RequestPaused, fence: &Fence) -> Command {
        let RequestPaused { request_id, request, .. } = paused;
        // Any request may be blocked, but only the session's own sites may be impersonated.
        let applies = |route: &&RouteRule| {
            route.addresses.is_match(&request.url) && (route.mock.is_none() || fence.check(&request.url).is_ok())
        };
        match self.routes.iter().rev().find(applies).map(|route| &route.mock) {
            Some(None) => ("Fetch.failRequest", json!({"requestId": request_id, "errorReason": "BlockedByClient"})),
            Some(Some(mock)) => {
                let told = format!("{} {}", request.method, clip(&masked_address(&request.url), 150));
                if self.untold.len() < MOST_TOLD && !self.untold.contains(&told) && !is_preflight(request) {
                    self.untold.push(told);
                }
                self.has_mocked = true;
                mock.answer(request_id, request)
            }
            None => self.with_headers(request_id, request),
        }
    }

    /// The browser drops these headers at a redirect, and pauses the next hop for a verdict of its own.
    pub fn with_headers(&mut self, request_id: &str, request: &Request) -> Command {
        let Ok(url) = Url::parse(&request.url) else { return continue_request(request_id) };
        let applies = |extra: &&ExtraHeaders| {
            extra.site.covers(&url) && extra.secrets_sites.iter().all(|sites| is_safe_for(sites, &url))
        };
        let mut added: Vec<_> = self.headers.iter().filter(applies).flat_map(|extra| extra.headers.clone()).collect();
        let has_its_own = added.iter().any(|it| it.name.eq_ignore_ascii_case(AUTHORIZATION));
        if !has_its_own && request.headers.get(AUTHORIZATION).is_none() {
            added.extend(self.renewed_sign_in(request_id, &url));
        }
        if added.is_empty() {
            return continue_request(request_id);
        }
        let is_replaced = |name: &str| added.iter().any(|header| header.name.eq_ignore_ascii_case(name));
        let own = request.headers.to_vec().into_iter().filter(|header| !is_replaced(&header.name));
        let headers: Vec<_> = own.chain(added.iter().cloned()).collect();
        ("Fetch.continueRequest", json!({"requestId": request_id, "headers": headers}))
    }

    pub fn set_credentials(&mut self, credentials: Credentials) {
        self.credentials.retain(|earlier| earlier.sites != credentials.sites);
        self.credentials.push(credentials);
        self.outdated.clone_from(&self.remembered);
    }

    /// The user and password for `url`, unless this request has been given them already.
    fn credentials_once(&mut self, request_id: &str, url: &Url) -> Option<(String, String)> {
        let attempt = (request_id.to_owned(), url.origin().ascii_serialization());
        let Credentials { user, password, .. } =
            self.credentials.iter().rev().find(|it| is_safe_for(&it.sites, url))?;
        if self.signed_in.contains(&attempt) {
            return None;
        }
        self.signed_in.push_front(attempt);
        self.signed_in.truncate(MOST_SIGN_INS_REMEMBERED);
        Some((user.clone(), password.clone()))
    }

    fn renewed_sign_in(&mut self, request_id: &str, url: &Url) -> Option<Header> {
        if !self.outdated.contains(&url.origin().ascii_serialization()) {
            return None;
        }
        let (user, password) = self.credentials_once(request_id, url)?;
        let value = format!("Basic {}", STANDARD.encode(format!("{user}:{password}")));
        Some(Header { name: AUTHORIZATION.to_owned(), value })
    }

    /// Gives a password once, or calls the sign-in off, so that no dialog opens.
    pub fn answer_sign_in(&mut self, AuthRequired { request_id, auth_challenge: asker }: &AuthRequired) -> Command {
        let origin = Url::parse(&asker.origin).ok();
        let response = match origin.and_then(|origin| self.credentials_once(request_id, &origin)) {
            Some((user, password)) => {
                if asker.scheme.eq_ignore_ascii_case("basic") && asker.source.as_deref() != Some("Proxy") {
                    self.remembered.insert(asker.origin.clone());
                }
                json!({"response": "ProvideCredentials", "username": user, "password": password})
            }
            None => json!({"response": "CancelAuth"}),
        };
        ("Fetch.continueWithAuth", json!({"requestId": request_id, "authChallengeResponse": response}))
    }

    /// The commands that have a tab ask about each bad certificate. None while no site is trusted.
    pub fn certificate_questions(&self) -> Vec<Command> {
        if self.trusted.is_empty() {
            return Vec::new();
        }
        vec![("Security.enable", json!({})), ("Security.setOverrideCertificateErrors", json!({"override": true}))]
    }

    pub fn answer_certificate(&mut self, error: &CertificateError) -> Command {
        let is_trusted = Url::parse(&error.request_url).is_ok_and(|url| self.trusted.iter().any(|it| it.covers(&url)));
        if !is_trusted {
            self.refused_certificate = Some(error.error_type.clone());
        }
        let action = if is_trusted { "continue" } else { "cancel" };
        ("Security.handleCertificateError", json!({"eventId": error.event_id, "action": action}))
    }

    pub fn take_note(&mut self) -> Option<String> {
        let untold = std::mem::take(&mut self.untold);
        (!untold.is_empty()).then(|| format!("answered by a mock, not by the server: {}", untold.join(", ")))
    }
}

fn is_safe_for(sites: &[Site], url: &Url) -> bool {
    sites.iter().any(|site| site.covers_safely(url))
}
