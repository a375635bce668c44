//! The events that the engine follows, each with only the fields that it uses. An `Option` is optional in the protocol.

use serde::Deserialize;
use serde_json::{Value, json};

use super::headers::Headers;
use super::objects::{ExceptionDetails, FrameInfo, FrameTree, RemoteObject};
use super::{Unreadable, read};

#[derive(Debug)]
pub(crate) enum Event {
    RequestWillBeSent(RequestWillBeSent),
    /// The request was put on a connection.
    RequestWentOut(WireHeaders),
    /// The headers as the server sent them, cookies included.
    ResponseCameIn(WireHeaders),
    ResponseReceived(ResponseReceived),
    DataReceived(RequestId),
    LoadingFinished(LoadingFinished),
    LoadingFailed(LoadingFailed),
    RequestPaused(RequestPaused),
    AuthRequired(AuthRequired),
    CertificateError(CertificateError),
    /// Too little of it could be read to judge it. It still waits for an answer.
    UnreadableRequestPaused(RequestId),

    FrameAttached(FrameId),
    FrameDetached(FrameDetached),
    FrameRequestedNavigation(RequestedNavigation),
    FrameStartedNavigating(StartedNavigating),
    FrameStartedLoading(FrameId),
    FrameStoppedLoading(FrameId),
    FrameNavigated(FrameNavigated),
    NavigatedWithinDocument(NavigatedWithinDocument),
    FrameStartedDownload(FrameId),
    WindowOpen(WindowOpen),
    DialogOpening(DialogOpening),
    DialogClosed(DialogClosed),
    FileChooserOpened(FileChooser),
    DragIntercepted(DragIntercepted),
    ScreencastFrame(ScreencastFrame),

    ToolsAdded(Tools),
    ToolsRemoved(Tools),
    ToolResponded(ToolResponded),

    ContextCreated(ContextCreated),
    ContextDestroyed(ContextDestroyed),
    ContextsCleared,
    BindingCalled(BindingCalled),
    ConsoleCalled(ConsoleCalled),
    ExceptionThrown(ExceptionThrown),

    TargetCreated(TargetCreated),
    TargetDestroyed(TargetId),
    AttachedToTarget(AttachedToTarget),
    DetachedFromTarget(SessionId),
    TargetCrashed,
    DownloadWillBegin(DownloadWillBegin),
    DownloadProgress(DownloadProgress),

    /// Sent by our extension, when the debugger comes off a tab.
    DebuggerLeft,
    /// Sent by our extension for the tab, and for each of its out-of-process frames.
    DebuggerReturned(FrameTree),
}

impl Event {
    /// `None` for an event that the engine has no use for, and for one that cannot be read, which is logged.
    pub fn read(method: &str, params: &Value) -> Option<Self> {
        match Self::try_read(method, params) {
            Ok(event) => event,
            Err(cause) => {
                tracing::warn!(method, %cause, "an event of the browser cannot be read");
                if method == "Fetch.requestPaused" {
                    return read(params).ok().map(Self::UnreadableRequestPaused);
                }
                None
            }
        }
    }

    /// The request whose progress it reports.
    pub fn request_id(&self) -> Option<&str> {
        match self {
            Self::RequestWillBeSent(RequestWillBeSent { request_id, .. })
            | Self::RequestWentOut(WireHeaders { request_id, .. })
            | Self::ResponseReceived(ResponseReceived { request_id, .. })
            | Self::DataReceived(RequestId { request_id })
            | Self::LoadingFinished(LoadingFinished { request_id, .. })
            | Self::LoadingFailed(LoadingFailed { request_id, .. }) => Some(request_id),
            _ => None,
        }
    }

    fn try_read(method: &str, params: &Value) -> Result<Option<Self>, Unreadable> {
        Ok(Some(match method {
            "Network.requestWillBeSent" => Self::RequestWillBeSent(read(params)?),
            "Network.requestWillBeSentExtraInfo" => Self::RequestWentOut(read(params)?),
            "Network.responseReceived" => Self::ResponseReceived(read(params)?),
            "Network.responseReceivedExtraInfo" => Self::ResponseCameIn(read(params)?),
            "Network.dataReceived" => Self::DataReceived(read(params)?),
            "Network.loadingFinished" => Self::LoadingFinished(read(params)?),
            "Network.loadingFailed" => Self::LoadingFailed(read(params)?),
            "Fetch.authRequired" => Self::AuthRequired(read(params)?),
            "Fetch.requestPaused" => Self::RequestPaused(read(params)?),
            "Security.certificateError" => Self::CertificateError(read(params)?),
            "WebMCP.toolsAdded" => Self::ToolsAdded(read(params)?),
            "WebMCP.toolsRemoved" => Self::ToolsRemoved(read(params)?),
            "WebMCP.toolResponded" => Self::ToolResponded(read(params)?),
            "Page.frameAttached" => Self::FrameAttached(read(params)?),
            "Page.frameDetached" => Self::FrameDetached(read(params)?),
            "Page.frameRequestedNavigation" => Self::FrameRequestedNavigation(read(params)?),
            "Page.frameStartedNavigating" => Self::FrameStartedNavigating(read(params)?),
            "Page.frameStartedLoading" => Self::FrameStartedLoading(read(params)?),
            "Page.frameStoppedLoading" => Self::FrameStoppedLoading(read(params)?),
            "Page.frameNavigated" => Self::FrameNavigated(read(params)?),
            "Page.navigatedWithinDocument" => Self::NavigatedWithinDocument(read(params)?),
            "Page.downloadWillBegin" => Self::FrameStartedDownload(read(params)?),
            "Page.windowOpen" => Self::WindowOpen(read(params)?),
            "Page.javascriptDialogOpening" => Self::DialogOpening(read(params)?),
            "Page.javascriptDialogClosed" => Self::DialogClosed(read(params)?),
            "Page.fileChooserOpened" => Self::FileChooserOpened(read(params)?),
            "Page.screencastFrame" => Self::ScreencastFrame(read(params)?),
            "Input.dragIntercepted" => Self::DragIntercepted(read(params)?),
            "Runtime.executionContextCreated" => Self::ContextCreated(read(params)?),
            "Runtime.executionContextDestroyed" => Self::ContextDestroyed(read(params)?),
            "Runtime.executionContextsCleared" => Self::ContextsCleared,
            "Runtime.bindingCalled" => Self::BindingCalled(read(params)?),
            "Runtime.consoleAPICalled" => Self::ConsoleCalled(read(params)?),
            "Runtime.exceptionThrown" => Self::ExceptionThrown(read(params)?),
            "Target.targetCreated" => Self::TargetCreated(read(params)?),
            "Target.targetDestroyed" => Self::TargetDestroyed(read(params)?),
            "Target.attachedToTarget" => Self::AttachedToTarget(read(params)?),
            "Target.detachedFromTarget" => Self::DetachedFromTarget(read(params)?),
            "Inspector.targetCrashed" => Self::TargetCrashed,
            "Browser.downloadWillBegin" => Self::DownloadWillBegin(read(params)?),
            "Browser.downloadProgress" => Self::DownloadProgress(read(params)?),
            "Tabhand.debuggerLeft" => Self::DebuggerLeft,
            "Tabhand.debuggerReturned" => Self::DebuggerReturned(read(params)?),
            _ => return Ok(None),
        }))
    }
}

messages! {
    pub struct RequestId {
        pub request_id: String,
    }

    pub struct FrameId {
        pub frame_id: String,
    }

    pub struct TargetId {
        pub target_id: String,
    }

    pub struct SessionId {
        pub session_id: String,
    }

    pub struct Request {
        pub method: String,
        pub url: String,
        pub url_fragment: Option<String>,
        #[serde(default)]
        pub headers: Headers,
        /// Absent if it is long, or no text.
        pub post_data: Option<String>,
        #[serde(default)]
        pub has_post_data: bool,
    }

    pub struct Response {
        pub url: String,
        pub status: i64,
        pub mime_type: String,
        #[serde(default)]
        pub status_text: String,
        #[serde(default)]
        pub headers: Headers,
        pub protocol: Option<String>,
    }

    pub struct WireHeaders {
        pub request_id: String,
        #[serde(default)]
        pub headers: Headers,
    }

    pub struct LoadingFinished {
        pub request_id: String,
        #[serde(default)]
        pub timestamp: f64,
        #[serde(default)]
        pub encoded_data_length: f64,
    }

    pub struct AuthRequired {
        pub request_id: String,
        pub auth_challenge: Challenge,
    }

    pub struct Challenge {
        /// Of the server or the proxy that asks.
        pub origin: String,
        /// `Server` or `Proxy`.
        pub source: Option<String>,
        pub scheme: String,
    }

    pub struct CertificateError {
        pub event_id: i64,
        /// Such as `ERR_CERT_AUTHORITY_INVALID`.
        pub error_type: String,
        #[serde(rename = "requestURL")]
        pub request_url: String,
    }

    pub struct Tools {
        pub tools: Vec<PageTool>,
    }

    pub struct PageTool {
        pub name: String,
        pub frame_id: String,
        #[serde(default)]
        pub description: String,
        #[serde(default)]
        pub input_schema: Value,
        #[serde(default)]
        pub annotations: Value,
        /// The form that it fills, if it is declared by one.
        pub backend_node_id: Option<i64>,
    }

    pub struct ToolResponded {
        pub invocation_id: String,
        pub status: String,
        pub output: Option<Value>,
        pub error_text: Option<String>,
        pub exception: Option<RemoteObject>,
    }

    pub struct RequestWillBeSent {
        pub request_id: String,
        /// Empty for a worker's request.
        pub loader_id: String,
        pub frame_id: Option<String>,
        pub request: Request,
        #[serde(rename = "type")]
        pub resource_type: Option<String>,
        pub redirect_response: Option<Response>,
        /// The redirect came over a connection, and not from a cache or a rule.
        #[serde(default)]
        pub redirect_has_extra_info: bool,
        /// Seconds, on a clock of the browser's.
        #[serde(default)]
        pub timestamp: f64,
        /// Unix time.
        #[serde(default)]
        pub wall_time: f64,
    }

    pub struct ResponseReceived {
        pub request_id: String,
        pub response: Response,
        #[serde(default)]
        pub timestamp: f64,
    }

    pub struct LoadingFailed {
        pub request_id: String,
        pub error_text: String,
        pub blocked_reason: Option<String>,
        pub cors_error_status: Option<Value>,
    }

    pub struct RequestPaused {
        pub request_id: String,
        pub frame_id: String,
        pub request: Request,
        pub resource_type: String,
        /// These three come only where the answer is paused too.
        pub response_status_code: Option<u16>,
        pub response_error_reason: Option<String>,
        #[serde(default)]
        response_headers: Vec<Header>,
    }

    struct Header {
        name: String,
        value: String,
    }

    pub struct FrameDetached {
        pub frame_id: String,
        reason: String,
    }

    pub struct RequestedNavigation {
        pub frame_id: String,
        pub url: String,
        pub disposition: Disposition,
    }

    #[derive(PartialEq)]
    pub enum Disposition {
        CurrentTab,
        Download,
        #[serde(other)]
        NewTabOrWindow,
    }

    pub struct StartedNavigating {
        pub frame_id: String,
        pub url: String,
        navigation_type: String,
    }

    pub struct FrameNavigated {
        pub frame: FrameInfo,
    }

    pub struct NavigatedWithinDocument {
        pub frame_id: String,
        pub url: String,
    }

    pub struct WindowOpen {
        pub url: String,
    }

    pub struct DialogOpening {
        #[serde(rename = "type")]
        pub kind: String,
        pub message: String,
        pub default_prompt: Option<String>,
    }

    pub struct DialogClosed {
        #[serde(rename = "result")]
        pub accepted: bool,
        pub user_input: String,
    }

    pub struct FileChooser {
        pub frame_id: String,
        /// The input that opened it. A script's `showOpenFilePicker` or `showSaveFilePicker` has none.
        pub backend_node_id: Option<i64>,
    }

    pub struct DragIntercepted {
        /// Handed back to the browser unread.
        pub data: Value,
    }

    pub struct ScreencastFrame {
        pub session_id: i64,
        pub data: String,
    }

    pub struct ContextCreated {
        pub context: Context,
    }

    pub struct Context {
        /// Unique only within a process.
        pub id: i64,
        pub unique_id: String,
        pub name: String,
    }

    pub struct ContextDestroyed {
        pub execution_context_unique_id: String,
    }

    pub struct BindingCalled {
        pub name: String,
        pub payload: String,
        pub execution_context_id: i64,
    }

    pub struct ConsoleCalled {
        #[serde(rename = "type")]
        pub level: String,
        pub args: Vec<RemoteObject>,
    }

    pub struct ExceptionThrown {
        pub exception_details: ExceptionDetails,
    }

    pub struct TargetCreated {
        pub target_info: Target,
    }

    pub struct AttachedToTarget {
        pub session_id: String,
        pub target_info: Target,
    }

    pub struct Target {
        pub target_id: String,
        #[serde(rename = "type")]
        pub kind: String,
        pub subtype: Option<String>,
        pub opener_id: Option<String>,
        pub browser_context_id: Option<String>,
    }

    pub struct DownloadWillBegin {
        pub guid: String,
        pub frame_id: String,
        pub url: String,
        pub suggested_filename: String,
    }

    pub struct DownloadProgress {
        pub guid: String,
        pub state: DownloadState,
    }

    #[derive(PartialEq)]
    pub enum DownloadState {
        InProgress,
        Completed,
        #[serde(other)]
        Canceled,
    }
}

impl RequestWillBeSent {
    pub fn is_document(&self) -> bool {
        self.resource_type.as_deref() == Some("Document")
    }
}

impl FrameDetached {
    /// Otherwise the frame has only moved to another process.
    pub fn is_removed(&self) -> bool {
        self.reason != "swap"
    }
}

impl StartedNavigating {
    pub fn is_reload(&self) -> bool {
        self.navigation_type.starts_with("reload")
    }
}

/// The command that lets a paused request go on.
pub(crate) fn continue_request(request_id: &str) -> (&'static str, Value) {
    ("Fetch.continueRequest", json!({"requestId": request_id}))
}

impl RequestPaused {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.response_headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(&header.value)
    }
}

/// The command that stops a paused request. Any other reason would replace the page with an error page.
pub(crate) fn abort_request(request_id: &str) -> (&'static str, Value) {
    ("Fetch.failRequest", json!({"requestId": request_id, "errorReason": "Aborted"}))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_required_field_must_be_there_and_an_optional_one_need_not() {
        let mut sent = json!({"requestId": "1", "loaderId": "", "request": {"method": "GET", "url": "data:,"}});
        assert!(matches!(Event::read("Network.requestWillBeSent", &sent), Some(Event::RequestWillBeSent(_))));
        sent["request"] = json!({"method": "GET"});
        let cause = Event::try_read("Network.requestWillBeSent", &sent).unwrap_err();
        assert_eq!(cause.to_string(), "missing field `url`");
    }

    #[test]
    fn the_cause_that_is_logged_quotes_nothing_of_the_page() {
        let closed = json!({"result": "hunter2", "userInput": "hunter2"});
        let cause = Event::try_read("Page.javascriptDialogClosed", &closed).unwrap_err();
        assert_eq!(cause.to_string(), "a value is not of the expected form");
    }
}
