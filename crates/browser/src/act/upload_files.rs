//! The files and folders of an upload, each checked against the caller's rights before the page gets any.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_protocol::inpage::{FileChunk, FileInfo};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::io::AsyncReadExt;
use walkdir::WalkDir;

use crate::CallContext;
use crate::fault::{EngineResult, Fault};
use crate::files::file_error;
use crate::tab::Frame;

/// Files and folders within one uploaded folder.
const MOST_ENTRIES: usize = 1000;
/// Files that have to be built in the page are held in its memory.
const LARGEST_BUILT: u64 = 200 << 20;
const CHUNK: u64 = 512 << 10;

#[derive(Default)]
pub(super) struct UploadFiles {
    /// What the caller named.
    pub paths: Vec<PathBuf>,
    /// Every file. One in a folder is named by its path from that folder's name on.
    pub files: Vec<FileInfo>,
    /// Where each of `files` is.
    sources: Vec<PathBuf>,
    pub has_folder: bool,
    descriptions: Vec<String>,
}

impl UploadFiles {
    pub async fn gather(context: &CallContext, written: &[PathBuf]) -> Result<Self> {
        if written.is_empty() {
            return Err(Error::new(ErrorCode::InvalidParams, "name at least one file"));
        }
        let mut upload = Self::default();
        for path in written {
            let path = context.source(path)?;
            if tokio::fs::metadata(&path).await.map_err(file_error("read", &path))?.is_dir() {
                upload.add_folder(context, &path).await?;
            } else {
                let file = describe(&path).await?;
                upload.descriptions.push(listed(&file));
                upload.files.push(file);
                upload.sources.push(path.clone());
            }
            upload.paths.push(path);
        }
        Ok(upload)
    }

    /// The browser reads the whole folder by itself, so one file that may not be uploaded stops them all.
    async fn add_folder(&mut self, context: &CallContext, folder: &Path) -> Result<()> {
        let walked = folder.to_owned();
        let entries = tokio::task::spawn_blocking(move || entries_of(&walked))
            .await
            .map_err(|cause| Error::new(ErrorCode::Internal, format!("reading a folder failed: {cause}")))??;
        let mut files = Vec::new();
        for entry in entries {
            context.source(entry.path())?;
            if !entry.file_type().is_dir() {
                let parts: Vec<_> = entry.path().iter().map(|part| part.to_string_lossy()).collect();
                let name = parts[parts.len() - entry.depth() - 1..].join("/");
                files.push(FileInfo { name, ..describe(entry.path()).await? });
                self.sources.push(entry.path().to_owned());
            }
        }
        if files.is_empty() {
            return Err(Error::new(ErrorCode::FileError, format!("the folder {} holds no file", folder.display())));
        }
        let count = if files.len() == 1 { "1 file".to_owned() } else { format!("{} files", files.len()) };
        self.descriptions.push(format!("the folder {:?} ({count}, {} bytes)", name_of(folder), total_bytes(&files)));
        self.files.extend(files);
        self.has_folder = true;
        Ok(())
    }

    pub fn description(&self) -> String {
        self.descriptions.join(", ")
    }

    /// Words for what the page got, if that is not what was sent. A folder's files come in any order.
    pub fn mismatch(&self, received: &[FileInfo]) -> Option<String> {
        let sizes = |files: &[FileInfo]| {
            let mut sizes: Vec<_> = files.iter().map(|file| file.bytes).collect();
            sizes.sort_unstable();
            sizes
        };
        if sizes(received) == sizes(&self.files) {
            return None;
        }
        if self.has_folder {
            return Some(format!("{} files of {} bytes", received.len(), total_bytes(received)));
        }
        Some(format!("[{}]", received.iter().map(listed).collect::<Vec<_>>().join(", ")))
    }

    /// For a browser that may not read them from disk.
    pub async fn send_bytes(&self, frame: &Frame) -> EngineResult<()> {
        if total_bytes(&self.files) > LARGEST_BUILT {
            let most = LARGEST_BUILT >> 20;
            let message =
                format!("this browser cannot read the files from disk, and takes at most {most} MiB otherwise");
            return Err(Fault::new(ErrorCode::LimitExceeded, message));
        }
        for (index, path) in (0..).zip(&self.sources) {
            let mut file = tokio::fs::File::open(path).await.map_err(file_error("read", path))?;
            loop {
                let mut chunk = Vec::new();
                if (&mut file).take(CHUNK).read_to_end(&mut chunk).await.map_err(file_error("read", path))? == 0 {
                    break;
                }
                frame.call(&FileChunk { file: index, base64: BASE64_STANDARD.encode(chunk) }).await?;
            }
        }
        Ok(())
    }
}

/// Links are followed, as the browser follows them.
fn entries_of(folder: &Path) -> Result<Vec<walkdir::DirEntry>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().take(MOST_ENTRIES + 1);
    let entries =
        walk.collect::<walkdir::Result<Vec<_>>>().map_err(|cause| file_error("read", folder)(cause.into()))?;
    if entries.len() > MOST_ENTRIES {
        let message = format!("{} holds more than {MOST_ENTRIES} files and folders", folder.display());
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(entries)
}

/// The browser would attach a missing or unreadable file as an empty one.
async fn describe(path: &Path) -> Result<FileInfo> {
    let metadata = tokio::fs::metadata(path).await.map_err(file_error("read", path))?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorCode::FileError, format!("{} is not a file", path.display())));
    }
    tokio::fs::File::open(path).await.map_err(file_error("read", path))?;
    let mime = mime_guess::from_path(path).first_raw().unwrap_or_default().to_owned();
    Ok(FileInfo { name: name_of(path), mime, bytes: metadata.len() })
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn listed(file: &FileInfo) -> String {
    format!("{:?} ({} bytes)", file.name, file.bytes)
}

fn total_bytes(files: &[FileInfo]) -> u64 {
    files.iter().map(|file| file.bytes).sum()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tokio::time::Instant;

    use super::*;
    use crate::Folders;

    #[tokio::test]
    async fn a_confined_call_gets_a_folder_only_if_it_may_have_all_that_is_in_it() {
        let scratch = tempfile::tempdir().unwrap();
        let own = scratch.path().join("own");
        fs::create_dir_all(own.join("album/inner")).unwrap();
        fs::write(own.join("album/inner/photo.jpg"), "photo").unwrap();
        let mut context = CallContext::new(Instant::now(), own.clone(), own.clone());
        context.folders = Some(Folders {
            own: own.clone(),
            attached: None,
            allowed: Vec::new(),
            private: scratch.path().join("state"),
        });
        let count = async || match UploadFiles::gather(&context, &["album".into()]).await {
            Ok(upload) => Ok(upload.files.len()),
            Err(error) => Err(error.code),
        };
        assert_eq!(count().await, Ok(1));

        let hidden = own.join("album/inner/.env");
        fs::write(&hidden, "key").unwrap();
        assert_eq!(count().await, Err(ErrorCode::Forbidden));
        fs::remove_file(hidden).unwrap();

        #[cfg(unix)]
        {
            fs::write(scratch.path().join("outside.txt"), "private").unwrap();
            std::os::unix::fs::symlink(scratch.path().join("outside.txt"), own.join("album/link.txt")).unwrap();
            assert_eq!(count().await, Err(ErrorCode::Forbidden));
        }
    }
}
