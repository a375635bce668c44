//! `extract`: the engine reads and scrolls, and each press of "next" is a click through the gate.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tabhand_browser::{CallContext, Round, RowCollector, free_path};
use tabhand_documents::Table;
use tabhand_protocol::tools::data::{Extract, Extraction, WrittenFile};
use tabhand_protocol::tools::page::Click;
use tabhand_protocol::tools::{ToolCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::Instant;

use crate::data::held::Content;
use crate::data::{output, pages};
use crate::gate::SessionCall;

/// A feed may really have no end.
const COLLECTS_WITHIN: Duration = Duration::from_secs(30 * 60);
const ROWS_SHOWN: usize = 5;

impl SessionCall<'_> {
    pub(super) async fn extract(&mut self, extract: Extract, tells_progress: bool) -> Result<Extraction> {
        if extract.limit == Some(0) || (extract.append && extract.output.is_none()) {
            return Err(Error::new(ErrorCode::InvalidParams, "a limit is at least 1, and append needs an output"));
        }
        if extract.next.is_some() {
            self.check_rights(&click(String::new()))?;
        }
        let call = ToolCall::Data(extract.clone().into());
        let context = self.call_context(&call).await?;
        let destination =
            extract.output.as_deref().map(|path| destination(&context, path, extract.append)).transpose()?;
        let link = self.link()?;
        let mut collector = RowCollector::new(extract.clone())?;
        let (reason, failure) = match self.collect(&call, &mut collector, tells_progress).await {
            Ok(reason) => (reason, None),
            Err(error) if !collector.has_begun() => return Err(error),
            Err(error) if error.is_outcome_unknown() => (Some("its last press was cut short".to_owned()), Some(error)),
            Err(error) => (Some(error.message.lines().next().unwrap_or_default().to_owned()), Some(error)),
        };

        let mut found = collector.finish(reason);
        for text in found.rows.iter_mut().flatten().chain(&mut found.headers).chain(&mut found.reason) {
            *text = link.engine.masked(std::mem::take(text));
        }
        found.cause = failure.as_ref().map(|error| error.code);
        found.view = pages::preview(&found.headers, &found.rows[..found.rows.len().min(ROWS_SHOWN)]);
        if found.rows.len() > ROWS_SHOWN {
            found.view += &format!("\n(and {} more)", found.rows.len() - ROWS_SHOWN);
        }
        if let Some(path) = destination {
            let rows = Content::Rows(Table { headers: found.headers.clone(), rows: found.rows.clone() });
            let written = write_or_rescue(&context, &path, rows, extract.append).await?;
            found.output = Some(self.note_written(written, &context));
        }
        match failure {
            Some(error) if error.is_outcome_unknown() => Err(Error { message: format!("{error}\n{found}"), ..error }),
            _ => Ok(found),
        }
    }

    /// Answers with why the end was not reached.
    async fn collect(
        &mut self,
        call: &ToolCall,
        collector: &mut RowCollector,
        tells_progress: bool,
    ) -> Result<Option<String>> {
        let give_up = Instant::now() + COLLECTS_WITHIN;
        while Instant::now() < give_up {
            self.admit(call)?;
            let context = self.call_context(call).await?;
            let link = self.link()?;
            match self.interrupt.or(link.engine.collect(collector, &context)).await?? {
                Round::GoOn => {}
                Round::Complete => return Ok(None),
                Round::Incomplete(reason) => return Ok(Some(reason)),
                Round::Press(target) => {
                    if let ToolOutput::Action(report) = self.step(click(target)).await? {
                        collector.pressed(&report);
                    }
                }
            }
            if tells_progress {
                self.tell_progress(collector.count());
            }
        }
        Ok(Some(format!("it still went on after {} minutes", COLLECTS_WITHIN.as_secs() / 60)))
    }
}

fn click(target: String) -> ToolCall {
    ToolCall::Page(Click { target, ..Click::default() }.into())
}

fn destination(context: &CallContext, path: &Path, append: bool) -> Result<PathBuf> {
    output::format_of(path)?;
    let path = context.destination(path)?;
    Ok(if append { path } else { context.unless_taken(path) })
}

/// Rows that took minutes to collect must outlast a file that cannot be written.
async fn write_or_rescue(context: &CallContext, path: &Path, rows: Content, append: bool) -> Result<WrittenFile> {
    let error = match output::write(path, rows.clone(), append).await {
        Ok(written) => return Ok(written),
        Err(error) => error,
    };
    let name = path.with_extension("csv").file_name().unwrap_or_default().to_string_lossy().into_owned();
    let rescued = output::write(&free_path(context.downloads(), &name), rows, false).await;
    let instead = rescued.map(|file| format!("\nthe rows are in {} instead", file.path.display())).unwrap_or_default();
    Err(Error { message: format!("{error}{instead}"), ..error })
}
