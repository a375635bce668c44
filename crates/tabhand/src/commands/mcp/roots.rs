//! The folders that an MCP client says its user works in.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tokio::sync::Mutex;
use tokio::time::timeout;
use url::Url;

/// A client that offers roots and never names them must not hold up every call.
const ANSWERS_WITHIN: Duration = Duration::from_secs(5);

/// Asked for at the first call, and again after the client says that they changed.
#[derive(Default)]
pub struct Roots(Mutex<Option<Vec<PathBuf>>>);

impl Roots {
    pub async fn of(&self, request: &RequestContext<RoleServer>) -> Vec<PathBuf> {
        let mut known = self.0.lock().await;
        if known.is_none() {
            *known = Some(ask(request).await.unwrap_or_default());
        }
        known.clone().unwrap_or_default()
    }

    pub async fn forget(&self) {
        *self.0.lock().await = None;
    }
}

#[expect(deprecated, reason = "MCP is phasing roots out, but clients still name their projects so")]
async fn ask(request: &RequestContext<RoleServer>) -> Option<Vec<PathBuf>> {
    request.client_capabilities()?.roots?;
    let listed = timeout(ANSWERS_WITHIN, request.peer.list_roots()).await.ok()?.ok()?;
    let addresses = listed.roots.iter().filter_map(|root| Url::parse(&root.uri).ok());
    let paths = addresses.filter(|url| url.scheme() == "file").filter_map(|url| url.to_file_path().ok());
    // JSON cannot hold any other path.
    Some(paths.filter(|path| path.to_str().is_some()).collect())
}
