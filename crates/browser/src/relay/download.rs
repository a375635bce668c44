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
    let path = copy(|offset| browser.call(ReadDownload { id, offset }), folder, MAX_BYTES).await?;
    let _ = browser.call(DiscardDownload { id }).await;
    Ok(path)
}

/// `read` answers with the piece at an offset, in base64.
async fn copy<F: Future<Output = Result<String>>>(
    read: impl Fn(u64) -> F,
    folder: &Path,
    most: u64,
) -> Result<PathBuf> {
    tokio::fs::create_dir_all(folder).await.map_err(failed)?;
    let (file, path) = tempfile::NamedTempFile::new_in(folder).map_err(failed)?.into_parts();
    let (mut file, mut offset) = (tokio::fs::File::from_std(file), 0);
    loop {
        let piece = STANDARD.decode(read(offset).await?).map_err(failed)?;
        if piece.is_empty() {
            break;
        }
        offset += piece.len() as u64;
        if offset > most {
            return Err(failed(format!("it is over {} MiB", most >> 20)));
        }
        file.write_all(&piece).await.map_err(failed)?;
    }
    file.flush().await.map_err(failed)?;
    path.keep().map_err(failed)
}

fn failed(cause: impl ToString) -> Error {
    Error::new(ErrorCode::DownloadFailed, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_file_past_the_limit_leaves_no_part_behind() {
        let folder = tempfile::tempdir().unwrap();
        let six_bytes = |offset| async move { Ok(STANDARD.encode(if offset < 6 { "abc" } else { "" })) };
        assert_eq!(copy(six_bytes, folder.path(), 5).await.unwrap_err().code, ErrorCode::DownloadFailed);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        assert_eq!(std::fs::read(copy(six_bytes, folder.path(), 6).await.unwrap()).unwrap(), b"abcabc");
    }
}
