//! `save`: writes a text, or what the session last read, to a file of a plain name.

use std::path::Path;

use tabhand_browser::CallContext;
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::tools::data::WrittenFile;
use tabhand_protocol::tools::task::SaveResult;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::data::held::Content;
use crate::data::output;
use crate::gate::SessionCall;

const MAX_NAME_CHARS: usize = 120;

impl SessionCall<'_> {
    pub(in crate::gate) async fn save(&mut self, save: SaveResult) -> Result<WrittenFile> {
        let context = self.call_context(&ToolCall::Task(save.clone().into())).await?;
        let SaveResult { name, text, append } = save;
        check_name(&name)?;
        let held = || self.gate.held.get(self.session.name()).map(|content| (*content).clone());
        let mut content = text.map(Content::Text).or_else(held).ok_or_else(|| {
            Error::new(ErrorCode::InvalidParams, "there is nothing to save")
                .with_hint("Give a text, or use `get`, `read` or `extract` first.")
        })?;
        let named = context.destination(Path::new(&name))?;
        let path = match self.principal.grant() {
            // What a conversation saves is a result of its own, unless it adds to a file that `extract` has made.
            Some(grant) => {
                if let Content::Text(text) = &mut content {
                    *text = grant.own_tools.redact(text);
                }
                if append && named.exists() { named } else { context.downloads().join(&name) }
            }
            None if append => named,
            None => context.unless_taken(named),
        };
        Ok(self.note_written(output::write(&path, content, append).await?, &context))
    }

    pub(super) fn note_written(&self, file: WrittenFile, context: &CallContext) -> WrittenFile {
        self.session.current_link().iter().for_each(|link| link.engine.note_written(&file.path));
        let is_result = self.principal.grant().is_some() && file.path.parent() == Some(context.downloads());
        WrittenFile { is_result, ..file }
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = |c: char| !c.is_control() && !"/\\:*?\"<>|".contains(c);
    let fits = !name.trim().is_empty() && name.chars().count() <= MAX_NAME_CHARS;
    if fits && !name.starts_with('.') && name.chars().all(is_plain) {
        return Ok(());
    }
    let message = format!("the name must be a plain file name of at most {MAX_NAME_CHARS} characters, not a path");
    Err(Error::new(ErrorCode::InvalidParams, message))
}
