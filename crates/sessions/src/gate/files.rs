//! Which folders a caller's steps may read from and write to.

use tabhand_browser::Folders;
use tabhand_protocol::McpFolders;

use super::{Principal, SessionCall};

impl SessionCall<'_> {
    /// `None` is everywhere: the owner has a shell anyway.
    pub(super) fn folders(&self) -> Option<Folders> {
        let home = &self.gate.home;
        let context = self.context;
        let (own, allowed) = match self.principal {
            Principal::Owner => return None,
            Principal::Conversation(grant) => (grant.downloads.clone(), grant.limits.folders.clone()),
            Principal::McpClient(_) => {
                let McpFolders { named, roots } = *context.mcp_folders.clone().unwrap_or_default();
                let working = context.caller.cwd.iter().filter(|folder| Folders::is_project(folder));
                let roots = roots.iter().filter(|root| Some(*root) != context.caller.cwd.as_ref());
                let roots = roots.filter(|root| Folders::is_project(root));
                (None, working.chain(&named).chain(roots).cloned().collect())
            }
        };
        Some(Folders {
            own: own.unwrap_or_else(|| home.path("downloads")),
            attached: self.principal.grant().and_then(|grant| grant.attached_files.clone()),
            allowed,
            private: home.root().to_owned(),
        })
    }
}
