//! Opening a URL, and moving through the history.

use std::time::Duration;

use serde_json::json;
use tabhand_protocol::inpage::AsksToStay;
use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Open, Refs};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::Instant;
use url::{Host, Url};

use super::report::{Action, plain_receipt};
use crate::call::Call;
use crate::cdp::answers::Navigated;
use crate::fault::{EngineResult, Fault};
use crate::tab::LoadFailure;

const SCHEMES: [&str; 6] = ["http", "https", "file", "about", "data", "chrome"];
/// A page that needs no request, such as an error page, commits within this time or never.
const COMMITS_WITHIN: Duration = Duration::from_secs(2);
const PROXY_HINT: &str = "Check that the proxy is up. If it needs a password, give it with `set credentials`.";

#[derive(Clone, Copy)]
pub(crate) enum History {
    Back,
    Forward,
    Reload,
}

/// The address to load. One without a scheme gets `https`, or `http` if it is on this machine or an IP address.
pub fn checked_url(written: &str) -> Result<Url> {
    let written = written.trim();
    let invalid = |why: &str| Error::new(ErrorCode::InvalidUrl, format!("{:?} {why}", clip(written, 200)));
    let names_a_port = written.split_once(':').is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
    match Url::parse(written) {
        Ok(url) if SCHEMES.contains(&url.scheme()) => Ok(url),
        Ok(url) if !names_a_port => {
            Err(invalid(&format!("cannot be opened: {}: addresses are not pages", url.scheme())))
        }
        _ if written.contains("://") || written.starts_with(['/', '.']) => Err(invalid("is not a valid URL")),
        _ => {
            let url = Url::parse(&format!("http://{written}")).map_err(|_| invalid("is not a valid URL"))?;
            match url.host() {
                Some(Host::Domain(name)) if name == "localhost" || name.ends_with(".localhost") => Ok(url),
                Some(Host::Domain(name)) if name.contains('.') => {
                    Url::parse(&format!("https://{written}")).map_err(|_| invalid("is not a valid URL"))
                }
                Some(Host::Domain(_)) if url.port().is_none() => Err(invalid("is not a valid URL")),
                _ => Ok(url),
            }
        }
    }
}

pub(super) fn not_loaded(url: &str, cause: &LoadFailure) -> Error {
    let error = Error::new(ErrorCode::NavigationFailed, format!("{} did not load: {cause}", clip(url, 200)));
    match cause {
        LoadFailure::Status(401) => error.with_hint(
            "The site got no HTTP sign-in, or refused it. The user can sign in, or give one with `set credentials`.",
        ),
        LoadFailure::Status(407) => error.with_hint(PROXY_HINT),
        LoadFailure::Network(name) if name.contains("_PROXY_") || name.contains("_TUNNEL_") => {
            error.with_hint(PROXY_HINT)
        }
        LoadFailure::Network(name) if name.contains("ERR_CERT_") => {
            error.with_hint("The site's certificate is not trusted. The user can accept it with `set trust`.")
        }
        _ => error,
    }
}

impl Call<'_> {
    pub async fn open(&self, Open { url }: Open) -> EngineResult<ActionReport> {
        let url = checked_url(&url)?;
        // The page's address keeps it, and every reply would repeat it.
        if let Some(password) = url.password() {
            self.tab.shared.secrets.lock().learn_typed(password);
        }
        let failed = |cause: &str| Fault::from(not_loaded(url.as_str(), &LoadFailure::other(cause)));
        let navigation = ("Page.navigate", json!({"url": url.as_str()}));
        self.tab.ask_before_leaving(AsksToStay { url: Some(url.to_string()), step: 0 }, &navigation).await?;
        let action = self.begin_unseen(None);
        let navigations = self.tab.state().navigations;
        let refused_certificate = || self.tab.shared.traffic.rules.lock().refused_certificate.take();
        refused_certificate();
        self.context.mark_input_sent();
        let answer: Navigated = match self.tab.ask(navigation.0, navigation.1).await {
            Err(Fault::Browser(cause)) => return Err(failed(&cause)),
            answer => answer?,
        };
        match answer.error_text.as_deref() {
            None | Some("") => self.arrive(action, navigations, "opened").await,
            Some("net::ERR_ABORTED") if self.session.fence().has_unreported_page() => Err(failed("it was blocked")),
            Some("net::ERR_ABORTED") if let Some(cause) = refused_certificate() => {
                Err(not_loaded(url.as_str(), &LoadFailure::Network(cause)).into())
            }
            Some("net::ERR_ABORTED") => {
                self.tab.state().activity.expects_download = true;
                let report =
                    self.finish(action, plain_receipt("the address is a file, so the page stays as it was")).await?;
                if report.downloads.is_empty() {
                    return Err(failed("the server sent no page, or the load was stopped"));
                }
                Ok(ActionReport { snapshot: None, status: None, refs: Refs::new(), ..report })
            }
            Some(cause) => {
                let seen = self.tab.state().activity.document_failure();
                let cause = seen.unwrap_or_else(|| LoadFailure::Network(cause.to_owned()));
                // The error page follows, and must not be taken for the next call's doing.
                let pending = || self.tab.state().navigations == navigations;
                self.wait_while(&self.tab, self.after(COMMITS_WITHIN), pending).await?;
                Err(not_loaded(url.as_str(), &cause).into())
            }
        }
    }

    pub async fn travel(&self, way: History) -> EngineResult<ActionReport> {
        let (summary, step) = match way {
            History::Back => ("went back", -1),
            History::Forward => ("went forward", 1),
            History::Reload => ("reloaded", 0),
        };
        let navigation = if step == 0 {
            // The browser asks a person first, but not us.
            let loader = self.tab.state().loader.clone();
            if self.tab.may_answer_a_form().await? {
                let message = "the page may be a form's answer, and a reload would send that form again";
                let hint = "Opening the address, without any #fragment, loads it and sends nothing.";
                return Err(Error::new(ErrorCode::NotActionable, message)
                    .with_hint(hint)
                    .and_remedy(ToolRemedy::Open)
                    .into());
            }
            ("Page.reload", json!({"loaderId": loader}))
        } else {
            let history = self.tab.history().await?;
            let Some(entry) = history.entry_at(step) else {
                let side = if step < 0 { "earlier" } else { "later" };
                let error = Error::new(ErrorCode::NavigationFailed, format!("this tab has no {side} page"));
                return Err(error.with_remedy(ToolRemedy::Open).into());
            };
            ("Page.navigateToHistoryEntry", json!({"entryId": entry.id}))
        };
        self.tab.ask_before_leaving(AsksToStay { url: None, step }, &navigation).await?;
        let action = self.begin_unseen(None);
        let navigations = self.tab.state().navigations;
        self.context.mark_input_sent();
        match self.tab.send(navigation.0, navigation.1).await {
            Ok(_) | Err(Fault::DocumentGone) => self.arrive(action, navigations, summary).await,
            Err(fault) => Err(fault),
        }
    }

    async fn arrive(&self, action: Action, navigations: u64, summary: &str) -> EngineResult<ActionReport> {
        // A step through the history may move only a frame, and then the main frame never commits.
        let soon = self.after(COMMITS_WITHIN);
        let waiting = || {
            let state = self.tab.state();
            state.navigations == navigations
                && !state.is_unwatched
                && (state.activity.navigation().is_some() || Instant::now() < soon)
        };
        match self.wait_while(&self.tab, self.context.deadline, waiting).await {
            // One that the new page shows is part of the report.
            Err(Fault::Dialog(dialog)) if dialog.kind != "beforeunload" => {}
            waited => drop(waited?),
        }
        let mut report = self.finish(action, plain_receipt(summary)).await?;
        report.receipt.url.clone_from(&report.url);
        Ok(report)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_supplied() {
        for (written, url) in [
            ("example.com/a?b=1", "https://example.com/a?b=1"),
            ("example.com:8443", "https://example.com:8443/"),
            ("localhost:3000/x", "http://localhost:3000/x"),
            (" 127.0.0.1:8080 ", "http://127.0.0.1:8080/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(checked_url(written).unwrap().as_str(), url);
        }
    }

    #[test]
    fn what_is_no_page_is_refused() {
        for written in [
            "",
            "not a url",
            "word",
            "http://",
            "http://[::1",
            "javascript:alert(1)",
            "mailto:a@b.example",
            "./page.html",
        ] {
            assert_eq!(checked_url(written).map_err(|error| error.code), Err(ErrorCode::InvalidUrl), "{written}");
        }
    }
}
