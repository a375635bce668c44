//! Fetches a finished download from a paired browser, whose disk the daemon cannot read.

use std::path::{Path, PathBuf};

use tabhand_protocol::Result;
use tabhand_protocol::relay::{DiscardDownload, ReadDownload};

use super::UserBrowser;
use crate::files::from_pieces;

/// The original is deleted only once the copy is whole.
pub(super) async fn fetch(browser: &UserBrowser, id: i32, folder: &Path) -> Result<PathBuf> {
    let path = from_pieces(|offset| browser.call(ReadDownload { id, offset }), folder).await?;
    let _ = browser.call(DiscardDownload { id }).await;
    Ok(path)
}
