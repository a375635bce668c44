//! The tools for what is behind a page: its traffic, its stored data and its permissions.

mod cookies;
mod credentials;
mod exchange;
mod har;
mod login;
mod permissions;
mod rules;
mod storage;

use futures::future::BoxFuture;
use tabhand_protocol::inpage::PlainText;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::devtools::{Applied, ClipboardText, WriteClipboard};
use tabhand_protocol::tools::{DevtoolsCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};
use url::Url;

pub(crate) use self::credentials::masked_address;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::scope::Layer;
use crate::tab::Frame;
use crate::{CallContext, Logins, Session, checked_url};

impl Session {
    /// Dropping the future cancels the call.
    pub fn run_devtools<'a>(
        &'a self,
        call: DevtoolsCall,
        context: &'a CallContext,
    ) -> BoxFuture<'a, Result<ToolOutput>> {
        Box::pin(async move {
            if call.reveals() {
                self.require_not_the_users("exported")?;
            }
            if call.needs_no_page() {
                self.ensure_first_tab().await?;
            }
            let mut output = self.read_with(context, async |running| running.run_devtools(call).await).await?;
            self.shared.secrets.lock().scrub_output(&mut output);
            Ok(output)
        })
    }

    fn require_not_the_users(&self, verb: &str) -> Result<()> {
        if self.host.logins() != Logins::OfUser {
            return Ok(());
        }
        Err(only_when_launched(format!("the logins and settings of your own browser are never {verb}")))
    }
}

fn only_when_launched(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::Forbidden, message)
        .with_hint("Do this in a session with a launched browser.")
        .and_remedy(Remedy::flag("--browser launch --session NAME"))
}

impl Call<'_> {
    async fn run_devtools(&self, call: DevtoolsCall) -> EngineResult<ToolOutput> {
        let summary = match call {
            DevtoolsCall::ShowRequest(params) => return self.show_request(params).await.map(Into::into),
            DevtoolsCall::GetCookies(params) => return self.get_cookies(params).await.map(Into::into),
            DevtoolsCall::GetStorage(params) => return self.get_storage(params).await.map(Into::into),
            DevtoolsCall::ReadClipboard(_) => return Ok(self.tab.shared.clipboard.lock().read().into()),
            DevtoolsCall::WriteClipboard(params) => self.write_clipboard(params).await,
            DevtoolsCall::Route(params) => self.route(params).await,
            DevtoolsCall::Unroute(params) => self.unroute(params).await,
            DevtoolsCall::SetHeaders(params) => self.set_headers(params).await,
            DevtoolsCall::SetCredentials(params) => self.set_credentials(params).await,
            DevtoolsCall::TrustSite(params) => self.trust(params).await,
            DevtoolsCall::StartHar(params) => self.start_har(params),
            DevtoolsCall::StopHar(params) => self.stop_har(params).await,
            DevtoolsCall::SetCookie(params) => self.set_cookie(params).await,
            DevtoolsCall::ClearCookies(params) => self.clear_cookies(params).await,
            DevtoolsCall::SetStorage(params) => self.set_storage(params).await,
            DevtoolsCall::ClearStorage(params) => self.clear_storage(params).await,
            DevtoolsCall::SaveState(params) => self.save_login(params).await,
            DevtoolsCall::LoadState(params) => self.load_login(params).await,
            DevtoolsCall::SetLocation(params) => self.set_location(params).await,
            DevtoolsCall::SetPermission(params) => self.set_permission(params).await,
        };
        Ok(Applied { summary: summary? }.into())
    }

    /// The web address that a call names, or else the page's, if the session may go there.
    async fn own_address(&self, named: Option<&str>) -> EngineResult<Url> {
        let shown = self.tab.state().url.clone();
        let url = named.map_or_else(|| Ok(Url::parse(&shown).ok()), |named| checked_url(named).map(Some))?;
        let Some(url) = url.filter(|url| matches!(url.scheme(), "http" | "https")) else {
            let error = Error::new(ErrorCode::InvalidParams, "this needs an http or https address");
            return Err(Fault::from(error.with_hint("Open a page of the site first.")));
        };
        let fence = self.session.fence();
        fence.resolve(Layer::Page, url.as_str()).await;
        fence.require(url.as_str())?;
        Ok(url)
    }

    async fn write_clipboard(&self, WriteClipboard { text, html }: WriteClipboard) -> EngineResult<String> {
        let content = if html {
            let words = Frame::main(&self.tab).await?.call(&PlainText { html: text.clone() }).await?;
            ClipboardText { text: words, html: Some(text) }
        } else {
            ClipboardText { text, html: None }
        };
        let length = counted(content.text.chars().count(), "character");
        self.tab.shared.clipboard.lock().write(content)?;
        Ok(format!("the session's clipboard holds {length}{}", if html { ", with formatting" } else { "" }))
    }
}
