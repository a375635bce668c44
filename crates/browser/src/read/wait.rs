//! Waits for a condition, and shows what changed meanwhile.

use std::time::Duration;

use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::tools::page::{ActionReport, Wait};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::{Instant, sleep};

use super::url_pattern::lands_on;
use crate::act::{outline, plain_receipt};
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::target::Target;
use crate::words::mention;

impl Call<'_> {
    pub async fn wait(&self, Wait { target, text, url, gone, ms }: Wait) -> EngineResult<ActionReport> {
        if text.iter().chain(&url).any(|words| words.trim().is_empty()) {
            return Err(Fault::new(ErrorCode::InvalidParams, "an empty text or pattern would match anything"));
        }
        let parsed = target.as_deref().map(Target::parse).transpose()?;
        let parts = [
            target,
            text.as_ref().map(|text| format!("the text {text:?}")),
            url.as_ref().map(|url| format!("the URL {url}")),
        ];
        let subject = parts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let left = self.wrap_up.saturating_duration_since(Instant::now());
        let time = ms.map(Duration::from_millis);
        if time.is_some_and(|time| time > left) {
            let message = format!("this call has time to wait {} ms at most", left.as_millis());
            return Err(Error::new(ErrorCode::LimitExceeded, message)
                .with_hint("Wait in shorter steps.")
                .and_remedy(Remedy::AllowMoreTime)
                .into());
        }
        let mut action = self.begin_unseen(None);
        action.before = outline(&self.tab, None).await.ok();
        if subject.is_empty() {
            sleep(time.unwrap_or_default()).await;
            return self
                .finish(
                    action,
                    plain_receipt(ms.map_or("waited for the page".to_owned(), |ms| format!("waited {ms} ms"))),
                )
                .await;
        }

        let holds = async || -> EngineResult<bool> {
            // The wait may be for a popup's page, or for its opener's.
            let call = Call { tab: self.session.tab().await?, ..*self };
            // As for a check, what is compared is masked first.
            let address = call.tab.state().url.clone();
            let mut met =
                Vec::from_iter(url.as_ref().map(|pattern| lands_on(pattern, &self.session.masked(address)) != gone));
            if let Some(target) = &parsed {
                met.push(call.is_visible(target).await? != gone);
            }
            if let Some(text) = &text {
                let view = outline(&call.tab, None).await?.uncovered_if(gone);
                let may_hide_it = gone && view.lacks_pdf_text;
                met.push(!may_hide_it && mention(&self.session.masked(view.words()), text).proves(gone));
            }
            Ok(!met.contains(&false))
        };
        let state = if gone { "gone" } else { "there" };
        let attempt = || async {
            match holds().await {
                Ok(true) => Ok(()),
                Err(fault) if !fault.is_outdated() => Err(fault),
                _ => Err(Fault::NotYet(Error::new(ErrorCode::Timeout, format!("{subject} is still not {state}")))),
            }
        };
        self.retry_for(time.unwrap_or(left), attempt).await?;
        let mut report = self.finish(action, plain_receipt(format!("{subject} is {state}"))).await?;
        report.changes = report.changes.filter(|changes| !changes.is_empty());
        Ok(report)
    }
}
