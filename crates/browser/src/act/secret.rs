//! Enters a stored secret, into a frame of its own site and nowhere else.

use tabhand_protocol::inpage::EnterSecret;
use tabhand_protocol::rights::placeholder;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Did};
use tabhand_protocol::{Error, ErrorCode};
use url::Url;

use super::text::judge_text;
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::EngineResult;
use crate::scope::{Site, listed};
use crate::tab::Element;

/// A value that a call's text names by its placeholder.
#[derive(Clone)]
pub struct Secret {
    pub name: String,
    pub value: String,
    pub sites: Vec<Site>,
    pub any_field: bool,
}

impl Call<'_> {
    pub async fn enter_secret(&self, element: Element, text: &str, append: bool) -> EngineResult<ActionReport> {
        let frame = &element.frame;
        // A call into this frame fails once its document has gone, so the address cannot change under us.
        let address = frame.address().await?;
        let url = Url::parse(address).ok();
        for Secret { name, value, sites, .. } in &self.context.secrets {
            if !url.as_ref().is_some_and(|url| sites.iter().any(|site| site.covers_safely(url))) {
                let is_plain = url.as_ref().is_some_and(|url| sites.iter().any(|site| site.covers(url)));
                let (how, place) = (if is_plain { " over HTTPS" } else { "" }, clip(address, 200));
                let message = format!("secret {name} is only for {}{how}, and this field is on {place}", listed(sites));
                return Err(Error::new(ErrorCode::Forbidden, message).into());
            }
            self.session.keep_secret(value);
        }
        let any_field = self.context.secrets.iter().all(|secret| secret.any_field);
        let request = EnterSecret { node: element.node, any_field, text: expand(text, &self.context.secrets), append };
        let mut action = self.begin(Some(frame)).await?;
        let editing = self
            .retry_for(USABLE_WITHIN, || async {
                let was_sent = self.context.set_input_sent(true);
                let entered = frame.call(&request).await;
                if entered.as_ref().is_err_and(|fault| fault.is_refusal()) {
                    self.context.set_input_sent(was_sent);
                }
                entered
            })
            .await?;
        let field = self.read_back(frame, &mut action).await?;
        let mut report = self.conclude(action, judge_text(&element, "filled", &editing, field)).await?;
        if !append {
            report.receipt.did = Some(Did::Filled);
        }
        Ok(report)
    }
}

/// In one pass, so that a value is never read as a placeholder.
pub(crate) fn expand(mut text: &str, secrets: &[Secret]) -> String {
    let mut expanded = String::new();
    let first = |text: &str| {
        let found = secrets.iter().filter_map(|secret| Some((text.find(&placeholder(&secret.name))?, secret)));
        found.min_by_key(|(at, _)| *at)
    };
    while let Some((at, secret)) = first(text) {
        expanded.extend([&text[..at], &secret.value]);
        text = &text[at + placeholder(&secret.name).len()..];
    }
    expanded + text
}
