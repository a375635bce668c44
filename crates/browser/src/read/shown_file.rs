//! Saves a file that the browser shows in place of a page, such as a PDF.

use tabhand_protocol::inpage::{FetchShownFile, ReadShownFile};
use tabhand_protocol::{Error, ErrorCode};

use crate::call::{Call, ms_until};
use crate::fault::EngineResult;
use crate::files::{free_path, from_pieces, move_file};
use crate::session::{Download, DownloadState};
use crate::tab::Frame;

impl Call<'_> {
    /// The copy is in the downloads folder, where it stays if it cannot be moved on.
    pub async fn copy_shown_file(&self) -> EngineResult<Download> {
        let tab = self.session.tab().await?;
        if tab.may_answer_a_form().await? {
            let error = Error::new(
                ErrorCode::DownloadFailed,
                "the file may be a form's answer, which its address would not give again",
            );
            return Err(error.with_hint("The user can save it from the tab. `screenshot` shows it.").into());
        }
        let frame = Frame::main(&tab).await?;
        let name = frame.call(&FetchShownFile { ms: ms_until(self.wrap_up) }).await?;
        let folder = self.context.downloads();
        let pieces = from_pieces(|offset| frame.call(&ReadShownFile { offset }), folder).await?;
        let copy = free_path(folder, &self.session.masked(name.clone()));
        move_file(&pieces, &copy).await?;
        let url = tab.state().url.clone();
        Ok(Download { id: String::new(), name, url, state: DownloadState::Finished(copy), announced: false })
    }
}
