//! Saves a file that the browser shows in place of a page, such as a PDF.

use tabhand_protocol::inpage::{FetchShownFile, ReadShownFile};
use tabhand_protocol::{Error, ErrorCode};

use crate::call::Call;
use crate::fault::Step;
use crate::files::from_pieces;
use crate::session::{Download, DownloadState};
use crate::tab::Frame;

impl Call<'_> {
    /// The copy is in the downloads folder, under a name of ours.
    pub async fn copy_shown_file(&self) -> Step<Download> {
        match self.try_to_copy().await {
            Err(fault) if self.session.is_the_pdf_viewers_doing(&fault).await => self.try_to_copy().await,
            copied => copied,
        }
    }

    async fn try_to_copy(&self) -> Step<Download> {
        let tab = self.session.tab().await?;
        if tab.answers_a_form().await? {
            let error = Error::new(
                ErrorCode::DownloadFailed,
                "the file is a form's answer, and has no address to save it from",
            );
            return Err(error.with_hint("The user can save it from the tab. `screenshot` shows it.").into());
        }
        let frame = Frame::main(&tab).await?;
        let name = frame.call(&FetchShownFile {}).await?;
        let copy = from_pieces(|offset| frame.call(&ReadShownFile { offset }), self.context.downloads()).await?;
        let url = tab.state().url.clone();
        Ok(Download { id: String::new(), name, url, state: DownloadState::Finished(copy), announced: false })
    }
}
