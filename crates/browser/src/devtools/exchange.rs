//! One request in full.

use serde_json::json;
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::devtools::{Exchange, ShowRequest};
use tabhand_protocol::tools::page::NetworkRequest;
use tabhand_protocol::{Error, ErrorCode};

use super::credentials::Masker;
use crate::call::Call;
use crate::cdp::answers::{PostData, ResponseBody};
use crate::cdp::read_answer;
use crate::fault::EngineResult;
use crate::tab::{LARGEST_BODY, Tab};
use crate::traffic::Record;

impl Call<'_> {
    pub(super) async fn show_request(&self, ShowRequest { id, reveal }: ShowRequest) -> EngineResult<Exchange> {
        let number = id.trim_start_matches('r').parse::<u64>().ok();
        let found = self.session.attached_tabs().into_iter().find_map(|tab| {
            let state = tab.state();
            let record = state.requests.records.entries.iter().find(|it| Some(it.lock().number) == number).cloned();
            drop(state);
            Some((tab, record?.lock().clone()))
        });
        let (tab, record) = found.ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("the session's tabs have no request {id}"))
                .with_hint("`network` lists them with their ids. A tab keeps its last 500.")
        })?;
        self.own_address(Some(&record.request.url)).await?;
        // Looking at the page teaches us the secrets that its fields hold.
        crate::act::outline(&self.tab, None).await.ok();
        let mut exchange = exchange_of(&record);
        add_bodies(&mut exchange, &record, &tab).await;
        if !reveal {
            mask(&mut exchange, &mut Masker::default());
        }
        Ok(exchange)
    }
}

/// With only the bodies that are at hand.
pub(super) fn exchange_of(record: &Record) -> Exchange {
    Exchange {
        request: NetworkRequest { url: record.request.url.clone(), ..record.listed() },
        request_headers: record.request_headers(),
        request_body: record.request.post_data.clone(),
        response_headers: record.response_headers(),
        response_body: record.body.as_ref().filter(|body| !body.base64_encoded).map(|body| body.body.clone()),
        notes: Vec::new(),
    }
}

pub(super) fn mask(exchange: &mut Exchange, masker: &mut Masker) {
    exchange.request_headers.iter_mut().chain(&mut exchange.response_headers).for_each(|it| masker.header(it));
    exchange.texts_mut().for_each(|text| masker.text(text));
}

async fn add_bodies(exchange: &mut Exchange, record: &Record, tab: &Tab) {
    let ask = |method| tab.cdp.send(record.child.as_deref(), method, json!({"requestId": record.request_id}));
    if record.request.has_post_data && exchange.request_body.is_none() {
        match ask("Network.getRequestPostData").await.and_then(read_answer) {
            Ok(PostData { post_data }) => exchange.request_body = Some(post_data),
            Err(_) => exchange.notes.push("the browser does not have the request's body".to_owned()),
        }
    }
    // The browser would give the body at the end of the redirect.
    if record.response.is_none() || record.is_redirect || exchange.response_body.is_some() {
        return;
    }
    match ask("Network.getResponseBody").await.and_then(read_answer) {
        Ok(ResponseBody { body, base64_encoded: false }) => exchange.response_body = Some(body),
        Ok(ResponseBody { body, .. }) => {
            let size = counted(body.trim_end_matches('=').len() * 3 / 4, "byte");
            exchange.notes.push(format!("the response's body is {size}, and no text"));
        }
        Err(_) => exchange.notes.push(format!(
            "the browser does not have the response's body: it keeps up to {} MiB of a finished one, until its page is left",
            LARGEST_BODY >> 20
        )),
    }
}
