//! Fetches a finished download from a paired browser, whose disk the daemon cannot read.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabhand_protocol::relay::{DiscardDownload, ReadDownload};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::io::AsyncWriteExt;

use super::UserBrowser;

const MAX_BYTES: u64 = 1 << 30;

/// The copy gets a name of ours in `folder`. The original is deleted only once the copy is whole.
pub(super) async fn fetch(browser: &UserBrowser, id: i32, folder: &Path) -> Result<PathBuf> {
    tokio::fs::create_dir_all(folder).await.map_err(failed)?;
    let (file, path) = tempfile::NamedTempFile::new_in(folder).map_err(failed)?.into_parts();
    let (mut file, mut offset) = (tokio::fs::File::from_std(file), 0);
    loop {
        let piece = STANDARD.decode(browser.call(ReadDownload { id, offset }).await?).map_err(failed)?;
        if piece.is_empty() {
            break;
        }
        offset += piece.len() as u64;
        if offset > MAX_BYTES {
            return Err(failed("it is over 1 GiB"));
        }
        file.write_all(&piece).await.map_err(failed)?;
    }
    file.flush().await.map_err(failed)?;
    let _ = browser.call(DiscardDownload { id }).await;
    path.keep().map_err(failed)
}

fn failed(cause: impl ToString) -> Error {
    Error::new(ErrorCode::DownloadFailed, cause.to_string())
}
