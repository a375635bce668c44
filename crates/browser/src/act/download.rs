//! Downloads: the one that was asked for, and those that any action set off.

use std::path::Path;
use std::time::Duration;

use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{self, ActionReport, DownloadInfo, Receipt};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::{sleep_until, timeout_at};

use super::report::{receipt, with_report};
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::files::{free_path, make_parent, move_file};
use crate::session::{Download, DownloadState};
use crate::tab::Tab;

/// After the page has gone quiet. A server that takes long to build the file keeps it busy until then.
const STARTS_WITHIN: Duration = Duration::from_secs(4);

impl Call<'_> {
    pub async fn download(&self, page::Download { target, path }: page::Download) -> EngineResult<ActionReport> {
        let into_folder = path.to_string_lossy().ends_with(['/', std::path::MAIN_SEPARATOR]);
        let path = self.context.destination(&path)?;
        make_parent(&path).await?;
        let element = self.element(&target).await?;
        let mut action = self.begin(Some(&element.frame)).await?;
        let earlier: Vec<_> = self.session.state().downloads.iter().map(|download| download.id.clone()).collect();
        let ours = || self.session.state().downloads.iter().find(|download| !earlier.contains(&download.id)).cloned();
        let loader = self.tab.state().loader.clone();
        let target = self.click_on(&element).await?.spot.target;
        self.settle(&mut action).await?;

        let stays = self.tab.state().dialog.is_none() && element.frame.is_alive();
        let patience = match (stays, action.aftermath.busy.is_some()) {
            (true, true) => self.wrap_up,
            (true, false) => self.after(STARTS_WITHIN),
            (false, _) => self.after(STARTS_WITHIN / 4),
        };
        let came = tokio::select! {
            biased;
            _ = self.session.until(ours) => Ok(self.take_once_ended(ours).await?),
            () = self.until_a_file_shows(&loader) => self.copy_shown_file().await,
            () = sleep_until(patience) => Err(Fault::new(ErrorCode::DownloadFailed, "started no download")),
        };
        let download = match came {
            Err(Fault::Failed(error)) if error.code == ErrorCode::DownloadFailed => {
                let error = Error { message: format!("{target} was clicked, but {}", error.message), ..error };
                return Err(with_report(error, self.finish(action, Receipt::default()).await?));
            }
            came => came?,
        };
        let path = if into_folder || path.is_dir() {
            free_path(&path, &self.session.masked(download.name.clone()))
        } else {
            self.context.unless_taken(path)
        };
        let saved = self.save_in_scope(download, &path).await?;
        self.session.state().note_saved(&saved);
        action.described = Some(element);
        let mut report = self.finish(action, receipt("clicked", target)).await?;
        report.downloads.insert(0, saved);
        Ok(report)
    }

    /// The browser shows a PDF, a picture or plain text, here or in a popup, unless the server says to save it.
    async fn until_a_file_shows(&self, earlier_loader: &str) {
        let shows_a_file = |tab: &Tab| {
            let state = tab.state();
            state.loader != earlier_loader && !["", "text/html", "application/xhtml+xml"].contains(&state.mime.as_str())
        };
        while let Ok(tab) = self.session.tab().await {
            let is_left = || self.session.current_tab().as_ref() != Some(&tab.id) || tab.state().is_detached();
            self.session.until(|| (shows_a_file(&tab) || is_left()).then_some(())).await;
            if shows_a_file(&tab) {
                return;
            }
        }
        std::future::pending().await
    }

    async fn take_once_ended(&self, ours: impl Fn() -> Option<Download>) -> EngineResult<Download> {
        let ended = || ours().filter(|download| download.state != DownloadState::Running);
        let Ok(download) = timeout_at(self.wrap_up, self.session.until(ended)).await else {
            let error = Error::new(ErrorCode::Timeout, "the download started, and is still running");
            let error = Error { may_have_happened: true, ..error };
            return Err(error.with_hint("Do not click again.").and_remedy(ToolRemedy::AwaitDownload).into());
        };
        self.session.state().downloads.retain(|other| other.id != download.id);
        Ok(download)
    }

    /// A popup may download a local file before its requests can be checked.
    async fn save_in_scope(&self, download: Download, path: &Path) -> Result<DownloadInfo> {
        if download.url.starts_with("file:") {
            self.session.fence().require(&download.url)?;
        }
        save(download, path).await
    }

    /// Reports each download once while it runs, and once when it has ended.
    pub async fn collect_downloads(&self, report: &mut ActionReport) {
        let news: Vec<_> = {
            let downloads = &mut self.session.state().downloads;
            let news = downloads
                .iter()
                .filter(|download| !download.announced || download.state != DownloadState::Running)
                .cloned()
                .collect();
            downloads.retain(|download| download.state == DownloadState::Running);
            downloads.iter_mut().for_each(|download| download.announced = true);
            news
        };
        for download in news {
            let path = free_path(self.context.downloads(), &self.session.masked(download.name.clone()));
            match self.save_in_scope(download, &path).await {
                Ok(saved) => {
                    self.session.state().note_saved(&saved);
                    report.downloads.push(saved);
                }
                Err(error) => report.notes.push(error.message),
            }
        }
    }
}

pub(crate) async fn save(Download { name, url, state, .. }: Download, path: &Path) -> Result<DownloadInfo> {
    let info = DownloadInfo { name: clip(&name, 120), url: clip(&url, 500), path: None, bytes: None };
    match state {
        DownloadState::Running => Ok(info),
        DownloadState::Finished(file) => {
            Ok(DownloadInfo { bytes: Some(move_file(&file, path).await?), path: Some(path.to_owned()), ..info })
        }
        DownloadState::Failed(reason) => {
            Err(Error::new(ErrorCode::DownloadFailed, format!("the download of {:?} failed: {reason}", info.name)))
        }
    }
}
