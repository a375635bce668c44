//! Writes recorded requests in the HTTP Archive format, version 1.2.

use std::path::Path;

use serde_json::{Value, json};
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::devtools::{Exchange, Header, StartHar, StopHar};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::timeout_at;
use url::Url;

use super::credentials::Masker;
use super::exchange::{exchange_of, mask};
use crate::call::Call;
use crate::fault::EngineResult;
use crate::files::write_private;
use crate::traffic::{Record, Recording};

impl Call<'_> {
    pub(super) fn start_har(&self, StartHar { content }: StartHar) -> EngineResult<String> {
        let mut recording = self.tab.shared.traffic.recording.lock();
        if recording.is_some() {
            let error = Error::new(ErrorCode::Conflict, "the session is recording its requests already");
            return Err(error.with_hint("Save that recording first.").into());
        }
        *recording = Some(Recording::new(content));
        Ok("recording the session's requests".to_owned())
    }

    /// The recording goes on until the file is written, so that a wrong path loses nothing.
    pub(super) async fn stop_har(&self, StopHar { path }: StopHar) -> EngineResult<String> {
        let path = self.context.unless_taken(self.context.destination(&path)?);
        // Looking at the page brings its events in, and teaches us the secrets that its fields hold.
        crate::act::outline(&self.tab, None).await.ok();
        let recording = &self.tab.shared.traffic.recording;
        let found =
            recording.lock().as_mut().map(|it| (it.records.clone(), it.left_out, std::mem::take(&mut it.fetching)));
        let (records, past_limit, fetching) = found.ok_or_else(|| {
            Error::new(ErrorCode::Conflict, "the session is not recording its requests")
                .with_hint("Start with `network har start`, then repeat what it should hold.")
        })?;
        timeout_at(self.wrap_up, fetching.join_all()).await.ok();

        let records = records.iter().map(|record| record.lock().clone());
        let (own, others): (Vec<_>, Vec<_>) = records
            .filter(|record| record.request.url.starts_with("http"))
            .partition(|record| self.session.fence().check(&record.request.url).is_ok());
        self.write_har(&own, &path).await?;
        recording.lock().take();
        let mut summary = format!("saved {} to {}", counted(own.len(), "request"), path.display());
        for (count, why) in [(others.len(), "to sites that the session may not visit"), (past_limit, "past the limit")]
        {
            if count > 0 {
                summary += &format!("; left out {count} {why}");
            }
        }
        Ok(summary + "\ncredentials with a telling name or shape are masked; its bodies may hold others")
    }

    async fn write_har(&self, records: &[Record], path: &Path) -> EngineResult<()> {
        let mut masker = Masker::default();
        let mut entry_of = |record| {
            let mut exchange = exchange_of(record);
            mask(&mut exchange, &mut masker);
            let secrets = self.tab.shared.secrets.lock();
            exchange.texts_mut().for_each(|text| secrets.scrub(text));
            entry(record, exchange)
        };
        let entries: Vec<_> = records.iter().map(&mut entry_of).collect();
        let creator = json!({"name": "Tabhand", "version": env!("CARGO_PKG_VERSION")});
        let har = json!({"log": {"version": "1.2", "creator": creator, "pages": [], "entries": entries}});
        Ok(write_private(path, format!("{har:#}\n")).await?)
    }
}

fn entry(record: &Record, exchange: Exchange) -> Value {
    let Exchange { request, request_headers, request_body, response_headers, response_body, .. } = exchange;
    let named = |headers: &[Header], name: &str| {
        headers.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.value.clone()).unwrap_or_default()
    };
    let response = record.response.as_ref();
    let version = response.and_then(|it| it.protocol.as_deref()).unwrap_or_default();
    let pairs = |url: Url| url.query_pairs().map(|(name, value)| json!({"name": name, "value": value})).collect();
    let query: Vec<_> = Url::parse(&request.url).map(pairs).unwrap_or_default();

    let mut sent = json!({
        "method": request.method, "url": request.url, "httpVersion": version, "cookies": [],
        "headers": request_headers, "queryString": query, "headersSize": -1,
        "bodySize": record.request.post_data.as_ref().map_or(-i64::from(record.request.has_post_data), |it| it.len() as i64),
    });
    if let Some(text) = request_body {
        sent["postData"] = json!({"mimeType": named(&request_headers, "content-type"), "text": text});
    }
    let mime = response.map_or("x-unknown", |it| &it.mime_type);
    let content = match (response_body, &record.body) {
        (Some(text), _) => json!({"size": text.len(), "mimeType": mime, "text": text}),
        (None, Some(kept)) => {
            let size = kept.body.trim_end_matches('=').len() * 3 / 4;
            json!({"size": size, "mimeType": mime, "text": kept.body, "encoding": "base64"})
        }
        (None, None) => json!({"size": 0, "mimeType": mime}),
    };
    let ms_between = |from: usize, to: usize| {
        record.times[from].zip(record.times[to]).map_or(0.0, |(from, to)| ((to - from) * 1e6).max(0.0).round() / 1e3)
    };
    let (wait, receive) = (ms_between(0, 1), ms_between(1, 2));
    json!({
        "startedDateTime": jiff::Timestamp::from_millisecond((record.started_at * 1e3) as i64).unwrap_or_default(),
        "time": wait + receive,
        "request": sent,
        "response": {
            "status": request.status.unwrap_or(0), "statusText": response.map_or("", |it| &it.status_text),
            "httpVersion": version, "cookies": [], "headers": response_headers, "content": content,
            "redirectURL": named(&response_headers, "location"), "headersSize": -1, "bodySize": -1,
            "_transferSize": record.transferred.unwrap_or_default(), "_error": request.failure,
        },
        "cache": {},
        "timings": {"blocked": -1, "dns": -1, "connect": -1, "ssl": -1, "send": 0, "wait": wait, "receive": receive},
        "_resourceType": request.resource,
    })
}
