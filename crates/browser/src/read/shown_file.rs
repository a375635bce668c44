//! Gets a file that the browser shows in place of a page, such as a PDF.

use std::sync::Arc;

use tabhand_documents::{File, MAX_FILE_BYTES};
use tabhand_protocol::inpage::{FetchShownFile, ReadShownFile};
use tabhand_protocol::{Error, ErrorCode};

use crate::call::{Call, ms_until};
use crate::fault::EngineResult;
use crate::files::{file_error, from_pieces, from_pieces_within};
use crate::session::{Download, DownloadState};
use crate::tab::{Frame, Tab};

impl Call<'_> {
    /// The copy is in the downloads folder, where it stays if it cannot be moved on.
    pub async fn copy_shown_file(&self) -> EngineResult<Download> {
        let tab = self.session.tab().await?;
        refuse_if_posted(&tab).await?;
        let frame = Frame::main(&tab).await?;
        let name = frame.call(&FetchShownFile { ms: ms_until(self.wrap_up) }).await?;
        let folder = self.context.downloads();
        let pieces = from_pieces(|offset| frame.call(&ReadShownFile { offset }), folder).await?;
        let url = tab.state().url.clone();
        Ok(Download { id: String::new(), name, url, state: DownloadState::Finished(pieces), announced: false })
    }
}

/// The bytes of the file that a frame shows.
pub(crate) async fn fetch_shown(frame: &Frame) -> EngineResult<File> {
    const WITHIN_MS: u32 = 60_000;
    if frame.owner().is_none() {
        refuse_if_posted(&frame.tab).await?;
    }
    let name = frame.call(&FetchShownFile { ms: WITHIN_MS }).await?;
    let folder = tempfile::tempdir().map_err(file_error("create", &std::env::temp_dir()))?;
    let copy =
        from_pieces_within(|offset| frame.call(&ReadShownFile { offset }), folder.path(), MAX_FILE_BYTES).await?;
    Ok(File { name, media_type: None, bytes: tokio::fs::read(&copy).await.map_err(file_error("read", &copy))? })
}

async fn refuse_if_posted(tab: &Arc<Tab>) -> EngineResult<()> {
    if !tab.may_answer_a_form().await? {
        return Ok(());
    }
    let error = Error::new(
        ErrorCode::DownloadFailed,
        "the file may be a form's answer, which its address would not give again",
    );
    Err(error.with_hint("The user can save it from the tab. `screenshot` shows it.").into())
}
