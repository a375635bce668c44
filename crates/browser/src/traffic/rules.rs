//! What the user has asked to be done to a session's requests: mocks, headers, sign-ins and trusted certificates.

use std::collections::VecDeque;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::devtools::Header;
use url::Url;

use crate::cdp::events::{AuthRequired, CertificateError, Request, RequestPaused, continue_request};
use crate::read::url_matches;
use crate::scope::{Fence, Site};

const MOST_TOLD: usize = 5;
const MOST_SIGN_INS_REMEMBERED: usize = 200;

type Command = (&'static str, Value);

#[derive(Default)]
pub(crate) struct Rules {
    /// Each pattern with its answer, or with none to block. The last that matches counts.
    pub routes: Vec<(String, Option<Mock>)>,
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
}

pub(crate) struct Mock {
    pub status: u16,
    pub content_type: String,
    pub body: String,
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
        let applies = |(pattern, mock): &&(String, Option<Mock>)| {
            url_matches(pattern, &request.url) && (mock.is_none() || fence.check(&request.url).is_ok())
        };
        match self.routes.iter().rev().find(applies) {
            Some((_, None)) => {
                ("Fetch.failRequest", json!({"requestId": request_id, "errorReason": "BlockedByClient"}))
            }
            Some((_, Some(mock))) => {
                let told = format!("{} {}", request.method, clip(&request.url, 150));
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
    pub fn with_headers(&self, request_id: &str, request: &Request) -> Command {
        let Ok(url) = Url::parse(&request.url) else { return continue_request(request_id) };
        let applies = |extra: &&ExtraHeaders| {
            extra.site.covers(&url) && extra.secrets_sites.iter().all(|sites| is_safe_for(sites, &url))
        };
        let added: Vec<_> = self.headers.iter().filter(applies).flat_map(|extra| extra.headers.clone()).collect();
        if added.is_empty() {
            return continue_request(request_id);
        }
        let is_replaced = |name: &str| added.iter().any(|header| header.name.eq_ignore_ascii_case(name));
        let own = request.headers.iter().filter(|(name, _)| !is_replaced(name));
        let own = own.map(|(name, value)| Header { name: name.clone(), value: value.clone() });
        let headers: Vec<_> = own.chain(added.iter().cloned()).collect();
        ("Fetch.continueRequest", json!({"requestId": request_id, "headers": headers}))
    }

    /// Gives a password once, or calls the sign-in off, so that no dialog opens.
    pub fn answer_sign_in(&mut self, asked: &AuthRequired) -> Command {
        let attempt = (asked.request_id.clone(), asked.auth_challenge.origin.clone());
        let origin = Url::parse(&attempt.1).ok();
        let is_meant = |it: &&Credentials| origin.as_ref().is_some_and(|origin| is_safe_for(&it.sites, origin));
        let response = match self.credentials.iter().rev().find(is_meant) {
            Some(Credentials { user, password, .. }) if !self.signed_in.contains(&attempt) => {
                self.signed_in.push_front(attempt);
                self.signed_in.truncate(MOST_SIGN_INS_REMEMBERED);
                json!({"response": "ProvideCredentials", "username": user, "password": password})
            }
            _ => json!({"response": "CancelAuth"}),
        };
        ("Fetch.continueWithAuth", json!({"requestId": asked.request_id, "authChallengeResponse": response}))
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

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

fn is_preflight(request: &Request) -> bool {
    request.method == "OPTIONS" && header(request, "access-control-request-method").is_some()
}

impl Mock {
    /// Whichever page asked may read it, since no server's data is in it.
    fn answer(&self, request_id: &str, request: &Request) -> Command {
        let headers = [
            ("content-type", Some(self.content_type.as_str())),
            ("cache-control", Some("no-store")),
            ("access-control-allow-origin", header(request, "origin")),
            ("access-control-allow-credentials", header(request, "origin").map(|_| "true")),
            ("access-control-allow-methods", header(request, "access-control-request-method")),
            ("access-control-allow-headers", header(request, "access-control-request-headers")),
        ];
        let headers: Vec<_> =
            headers.iter().filter_map(|(name, value)| Some(json!({"name": name, "value": (*value)?}))).collect();
        let (status, body) = if is_preflight(request) { (204, "") } else { (self.status, self.body.as_str()) };
        let body = STANDARD.encode(body);
        let answer = json!({"requestId": request_id, "responseCode": status, "responseHeaders": headers, "body": body});
        ("Fetch.fulfillRequest", answer)
    }
}
