//! Gets the file at an address with the session's login, and shows it nowhere.
//!
//! A tab of its own goes to the address, so the browser sends its cookies and we see each redirect. The answer is
//! taken before the tab gets it: no script of it runs, no viewer starts and nothing lands among the user's downloads.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::{Value, json};
use tabhand_documents::{File, MAX_FILE_BYTES};
use tabhand_protocol::inpage::Destination;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};
use url::Url;

use crate::call::Call;
use crate::cdp::answers::{BodyStream, Navigated, StreamPiece};
use crate::cdp::events::{Event, RequestPaused, abort_request, continue_request};
use crate::cdp::read_answer;
use crate::fault::{EngineResult, Fault};
use crate::relay::as_requested;
use crate::scope::Layer;
use crate::spare_tab::SpareTab;
use crate::tab::Element;
use crate::{Attachment, CallContext, Cdp, Session, checked_url};

const PIECE_BYTES: usize = 512 << 10;

pub struct Fetched {
    pub file: File,
    /// After any redirects.
    pub url: Url,
}

impl Session {
    /// Dropping the future cancels it.
    pub async fn fetch(&self, address: &str) -> Result<Fetched> {
        let url = checked_url(address)?;
        url.password().iter().for_each(|password| self.keep_secret(password));
        self.require_fetchable(url.as_str()).await?;
        let mut tab = SpareTab::open(&self.host).await?;
        let fetched = self.take_answer(tab.attach().await?, &url).await.map_err(Fault::into_error);
        fetched.map_err(|error| Error { message: self.masked(error.message.clone()), ..error })
    }

    /// Where the link leads that `target` is, or is in.
    pub async fn address_of(&self, target: &str, context: &CallContext) -> Result<String> {
        let destination = async |call: &Call<'_>| {
            let Element { frame, node } = call.element(target).await?;
            frame.call(&Destination { node }).await
        };
        let address = match &self.read_with(context, destination).await?[..] {
            [_, base, link, ..] if !link.is_empty() => Url::parse(base).and_then(|base| base.join(link)).ok(),
            _ => None,
        };
        address.filter(|url| url.scheme().starts_with("http")).map(String::from).ok_or_else(|| {
            Error::new(ErrorCode::InvalidParams, format!("{target} is no link to a file"))
                .with_hint("Download what it gives, and read that by its name.")
        })
    }

    async fn require_fetchable(&self, address: &str) -> Result<()> {
        self.fence().resolve(Layer::Page, address).await;
        self.fence().require(address)
    }

    async fn take_answer(&self, Attachment { cdp, events, .. }: &mut Attachment, url: &Url) -> EngineResult<Fetched> {
        let send = |(method, params): (&str, Value)| cdp.send(None, method, params);
        drop(send(("Network.enable", json!({}))));
        // A site's service worker would answer, or redirect, unseen.
        drop(send(("Network.setBypassServiceWorker", json!({"bypass": true}))));
        let rules = &self.shared.traffic.rules;
        rules.lock().certificate_questions().into_iter().for_each(|command| drop(send(command)));
        let patterns = ["Request", "Response"].map(|stage| json!({"resourceType": "Document", "requestStage": stage}));
        send(("Fetch.enable", json!({"patterns": patterns, "handleAuthRequests": true}))).await?;
        let mut navigation = send(("Page.navigate", json!({"url": url.as_str()})));
        loop {
            let event = tokio::select! {
                biased;
                event = events.recv() => event.ok_or_else(|| not_fetched(url, "its tab was closed"))?.event,
                ended = &mut navigation => {
                    let Navigated { error_text, .. } = read_answer(ended?)?;
                    return Err(not_fetched(url, error_text.as_deref().unwrap_or("the server sent nothing")));
                }
            };
            let paused = match event {
                Event::RequestPaused(paused) => paused,
                Event::AuthRequired(asked) => {
                    drop(send(rules.lock().answer_sign_in(&asked)));
                    continue;
                }
                Event::CertificateError(error) => {
                    drop(send(rules.lock().answer_certificate(&error)));
                    continue;
                }
                _ => continue,
            };
            let ending = match (paused.response_status_code, &paused.response_error_reason) {
                (_, Some(reason)) => Some(Err(not_fetched(url, reason))),
                (None, _) => {
                    self.require_fetchable(as_requested(&paused.request.url)).await.err().map(|it| Err(it.into()))
                }
                (Some(300..400), _) if paused.header("location").is_some() => None,
                (Some(200..300), _) => Some(body_of(cdp.as_ref(), &paused).await),
                (Some(status), _) => Some(Err(not_fetched(url, &format!("the server answered HTTP {status}")))),
            };
            match ending {
                Some(ending) => {
                    drop(send(abort_request(&paused.request_id)));
                    return ending;
                }
                None if paused.response_status_code.is_none() => {
                    drop(send(rules.lock().with_headers(&paused.request_id, &paused.request)));
                }
                None => drop(send(continue_request(&paused.request_id))),
            }
        }
    }
}

async fn body_of(cdp: &dyn Cdp, paused: &RequestPaused) -> EngineResult<Fetched> {
    let url = checked_url(&paused.request.url)?;
    let too_large = || {
        let message =
            format!("{} has more than {} MiB, the most that is read", clip(url.as_str(), 200), MAX_FILE_BYTES >> 20);
        Fault::from(Error::new(ErrorCode::LimitExceeded, message).with_hint("Ask the site for a smaller part of it."))
    };
    let stated = paused.header("content-length").and_then(|length| length.parse::<u64>().ok());
    if stated.is_some_and(|length| length > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    let taken = cdp.send(None, "Fetch.takeResponseBodyAsStream", json!({"requestId": paused.request_id})).await?;
    let BodyStream { stream } = read_answer(taken)?;
    let mut bytes = Vec::new();
    loop {
        let piece: StreamPiece =
            read_answer(cdp.send(None, "IO.read", json!({"handle": stream, "size": PIECE_BYTES})).await?)?;
        if piece.base64_encoded {
            STANDARD.decode_vec(&piece.data, &mut bytes).map_err(|_| not_fetched(&url, "its bytes cannot be read"))?;
        } else {
            bytes.extend(piece.data.as_bytes());
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        if piece.eof {
            break;
        }
    }
    // The stream ends in the same way when the connection breaks.
    if paused.header("content-encoding").is_none() && stated.is_some_and(|length| length > bytes.len() as u64) {
        return Err(not_fetched(&url, "the connection broke before its end"));
    }
    let name = name_of(&url, paused.header("content-disposition").unwrap_or_default());
    let media_type = paused.header("content-type").map(str::to_owned);
    Ok(Fetched { file: File { name, media_type, bytes }, url })
}

/// The file's name in a `Content-Disposition`, in quotes or bare. With a star, it follows a charset and a language.
static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:^|;)\s*filename(?<star>\*)?\s*=\s*(?:"(?<quoted>(?:[^"\\]|\\.)*)"|(?<bare>[^;]+))"#)
        .expect("the pattern is constant, and tested")
});

fn name_of(url: &Url, disposition: &str) -> String {
    let found = FILE_NAME.captures_iter(disposition).max_by_key(|found| found.name("star").is_some());
    let given = found.and_then(|found| {
        let name = found.name("quoted").or(found.name("bare"))?.as_str().trim();
        if found.name("star").is_some() { name.splitn(3, '\'').last() } else { Some(name) }
    });
    let last_part = url.path_segments().and_then(|mut parts| parts.rfind(|part| !part.is_empty()));
    let name = [given, last_part, url.host_str()].into_iter().flatten().find(|name| !name.is_empty());
    percent_decode_str(name.unwrap_or_default()).decode_utf8_lossy().replace("\\\"", "\"")
}

fn not_fetched(url: &Url, cause: &str) -> Fault {
    Fault::new(ErrorCode::NavigationFailed, format!("{} could not be fetched: {cause}", clip(url.as_str(), 200)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_the_name_that_its_server_gives_or_else_that_of_its_address() {
        let url = Url::parse("https://shop.example/files/May%207.csv").unwrap();
        for (disposition, name) in [
            (r#"attachment; filename="Q1; final.xlsx"; size=3"#, "Q1; final.xlsx"),
            (r#"attachment; FileName = "the \"A\" list.pdf""#, r#"the "A" list.pdf"#),
            ("attachment;filename=plain.csv ;size=3", "plain.csv"),
            (r#"attachment; filename*=UTF-8'en'%E5%8F%91%E7%A5%A8.pdf; filename="_.pdf""#, "发票.pdf"),
            ("attachment; filename=a.pdf; filename*=UTF-8''Ada's.pdf", "Ada's.pdf"),
            (r#"attachment; filename="""#, "May 7.csv"),
            ("inline", "May 7.csv"),
        ] {
            assert_eq!(name_of(&url, disposition), name, "{disposition}");
        }
    }
}
