//! The MCP server: our tools over standard input and output.

mod progress;
mod roots;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tabhand_protocol::daemon::Role;
use tabhand_protocol::remedy::ModelReader;
use tabhand_protocol::tools::{PageCall, TabCall, ToolCall, ToolOutput};
use tabhand_protocol::toolset::{self, Content, Definition};
use tabhand_protocol::{Effect, Error, ErrorCode, McpFolders, Result, boundary};

use self::roots::Roots;
use crate::app::App;
use crate::client::{self, Client, SharedClient};
use crate::output::Output;

const SESSION: &str = "session";
/// Claude Code moves a longer result to a file unless the tool allows it. Tabhand has its own limits.
const MAX_RESULT_CHARS: (&str, u32) = ("anthropic/maxResultSizeChars", 500_000);

/// Serve the browser tools to an MCP client over standard input and output
#[derive(Args)]
#[command(after_help = "Example:\n  tabhand mcp --browser launch --profile work")]
pub struct Mcp {
    /// Allow files in this folder, beside the working folder and the client's roots; repeatable
    #[arg(long = "folder", value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Allow these tools too: traffic, cookies, storage, permit, clipboard
    #[arg(long, value_delimiter = ',', value_name = "TOOL,…")]
    allow: Vec<String>,
}

impl Mcp {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let served = Server::new(app.clone(), &self).and_then(|server| {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(internal)?;
            let served = runtime.block_on(server.run());
            // Its reader of standard input may be blocked for ever.
            runtime.shutdown_background();
            served
        });
        // Standard output belongs to the protocol, even with --json.
        Ok(served.map_or_else(|error| Output { json: false, ..app.out }.fail(&error), |()| ExitCode::SUCCESS))
    }
}

struct Server {
    app: App,
    /// Made at the first call, and again if the daemon has gone.
    daemon: tokio::sync::Mutex<Option<Arc<SharedClient>>>,
    /// A token fixes the session, and maybe the tools.
    has_token: bool,
    offered: BTreeSet<String>,
    /// Those of `offered` that the user named.
    allowed: Vec<String>,
    /// Sessions in which a page was opened. A daemon forgets those of a connection that has ended.
    opened: Mutex<HashSet<String>>,
    folders: Vec<PathBuf>,
    roots: Roots,
}

impl Server {
    fn new(app: App, Mcp { folders, allow }: &Mcp) -> Result<Self> {
        let folders = folders.iter().map(|folder| existing_folder(folder)).collect::<Result<_>>()?;
        let client = client::token().map(|_| Client::connect_or_start(&app.home, Role::Mcp)).transpose()?;
        let allowed = toolset::methods_allowed(allow)?;
        let of_token = client.as_ref().and_then(|client| client.welcome.tools.clone()).map(BTreeSet::from_iter);
        Ok(Self {
            app,
            has_token: client.is_some(),
            offered: of_token.unwrap_or_else(|| &toolset::usual_methods() | &allowed),
            allowed: allowed.into_iter().collect(),
            daemon: client.map(SharedClient::new).into(),
            opened: Mutex::default(),
            folders,
            roots: Roots::default(),
        })
    }

    async fn run(self) -> Result<()> {
        match self.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Error::new(ErrorCode::BadFrame, format!("the MCP handshake failed: {cause}"))
                .with_hint("Let an MCP client start this command.")),
        }
    }

    async fn connection(&self) -> Result<Arc<SharedClient>> {
        let mut daemon = self.daemon.lock().await;
        if let Some(client) = daemon.as_ref().filter(|client| client.is_connected()) {
            return Ok(Arc::clone(client));
        }
        let home = self.app.home.clone();
        let client = tokio::task::spawn_blocking(move || Client::connect_or_start(&home, Role::Mcp))
            .await
            .map_err(internal)??;
        Ok(Arc::clone(daemon.insert(SharedClient::new(client))))
    }

    async fn call(
        &self,
        name: &str,
        mut arguments: JsonObject,
        request: &RequestContext<RoleServer>,
    ) -> Result<ToolOutput> {
        let mut context = self.app.context();
        if !self.has_token {
            let folders = McpFolders { named: self.folders.clone(), roots: self.roots.of(request).await };
            context.mcp_folders = Some(Box::new(folders));
            context.mcp_allowed.clone_from(&self.allowed);
        }
        match arguments.shift_remove(SESSION).filter(|session| !session.is_null() && session != "") {
            None => {}
            Some(Value::String(session)) if !self.has_token => context.session.name = session,
            Some(_) if self.has_token => {
                return Err(Error::new(ErrorCode::Forbidden, "this agent has only its own session"));
            }
            Some(_) => return Err(Error::new(ErrorCode::InvalidParams, "session must be a string")),
        }
        let call = toolset::parse(name, &arguments.into())?;
        let session = context.session.name.clone();
        let outcome = self.connection().await?.call_tool(&call, context, request.ct.cancelled()).await;
        let mut opened = self.opened.lock();
        match (&call, &outcome) {
            (ToolCall::Page(PageCall::Open(_)) | ToolCall::Tab(TabCall::NewTab(_) | TabCall::BorrowTab(_)), Ok(_)) => {
                _ = opened.insert(session)
            }
            (
                ToolCall::Tab(
                    TabCall::Close(_) | TabCall::CloseTab(_) | TabCall::ReturnTab(_) | TabCall::CloseUserTabs(_),
                ),
                Ok(_),
            ) => _ = opened.remove(&session),
            (_, Err(Error { code: ErrorCode::NoPage, .. })) if opened.contains(&session) => {
                return Err(Error::new(
                    ErrorCode::PageGone,
                    "the session's page is gone: it was idle too long, or the daemon restarted",
                ));
            }
            _ => {}
        }
        outcome
    }
}

pub fn describe(Definition { name, description, mut schema, effect }: Definition, with_session: bool) -> Tool {
    if with_session {
        schema["properties"][SESSION] = json!({"type": "string"});
    }
    // Unless it says otherwise, a tool counts as neither read-only nor harmless.
    let annotations = match effect {
        Effect::PassiveRead => ToolAnnotations::new().read_only(true),
        Effect::TransientInput => ToolAnnotations::new().destructive(false),
        Effect::BrowserMutation | Effect::Control => ToolAnnotations::new().destructive(true),
    };
    Tool::new(name, description, schema).with_annotations(annotations)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let sessions = " Leave `session` out, unless you need several browser sessions side by side: `open` makes the one it names.";
        let instructions =
            format!("{} {}{}", toolset::GUIDE, boundary::EXPLANATION, if self.has_token { "" } else { sessions });
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tabhand", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let definitions = toolset::definitions(&self.offered);
        let mut tools: Vec<_> =
            definitions.into_iter().map(|definition| describe(definition, !self.has_token)).collect();
        // To any other client it would only be more to read.
        if context.client_info().is_some_and(|client| client.name == "claude-code") {
            let (name, chars) = MAX_RESULT_CHARS;
            for tool in &mut tools {
                tool.meta = Some(MetaObject(JsonObject::from_iter([(name.to_owned(), chars.into())])));
            }
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.roots.forget().await;
    }

    /// Every failure is a result, since that is what reaches the model, which can then correct its call.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let outcome = tokio::select! {
            outcome = self.call(&request.name, request.arguments.unwrap_or_default(), &context) => outcome,
            never = progress::keep_reporting(&context) => match never {},
        };
        let reader = if self.has_token { ModelReader::Conversation } else { ModelReader::McpClient };
        let Content { text, images, is_error } = toolset::present(&outcome, reader, rand::random());
        let images = images.into_iter().map(|image| ContentBlock::image(image.base64, image.mime));
        let blocks = [ContentBlock::text(text)].into_iter().chain(images).collect();
        Ok(if is_error { CallToolResult::error(blocks) } else { CallToolResult::success(blocks) }.into())
    }
}

fn existing_folder(folder: &Path) -> Result<PathBuf> {
    let found = std::path::absolute(folder).ok().filter(|folder| folder.is_dir() && folder.to_str().is_some());
    found.ok_or_else(|| {
        Error::new(ErrorCode::FileError, format!("{} is not a folder", folder.display())).with_hint(
            "Give --folder the full path of one that exists. No shell expands ~ in a client's configuration.",
        )
    })
}

fn internal(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Internal, cause.to_string())
}
