//! Attaches files to an input, or to the chooser that a button opens.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{AttachFiles, ExpectFiles, FieldKind, FileChunk, FileInfo, NodeId, ReceivedFiles};
use tabhand_protocol::tools::page::ActionReport;
use tokio::io::AsyncReadExt;

use super::report::{failure, receipt};
use crate::call::Call;
use crate::cdp::events::FileChooser;
use crate::fault::{Fault, Step, past_dialog};
use crate::files::file_error;
use crate::tab::{Element, Frame};

/// The script's number for the input that opened a chooser.
const CHOOSER: NodeId = 0;
const CHOOSER_OPENS_WITHIN: Duration = Duration::from_secs(2);
/// Files that have to be built in the page are held in its memory.
const LARGEST_BUILT: u64 = 200 << 20;
const CHUNK: u64 = 512 << 10;

impl Call<'_> {
    pub async fn upload(&self, element: &Element, paths: &[PathBuf]) -> Step<ActionReport> {
        if paths.is_empty() {
            return Err(Fault::new(ErrorCode::InvalidParams, "name at least one file"));
        }
        let paths = paths.iter().map(|path| self.context.source(path)).collect::<Result<Vec<_>, _>>()?;
        let mut files = Vec::new();
        for path in &paths {
            files.push(describe(path).await?);
        }
        let state = element.state().await?;
        let action = self.begin(Some(&element.frame)).await?;
        let input = if state.kind == FieldKind::File { element.clone() } else { self.open_chooser(element).await? };
        let (frame, node) = (&input.frame, input.node);
        frame.call(&ExpectFiles { node, count: files.len() as u32 }).await?;
        let handle = frame.handle(&format!("tabhand.fileInput({node})")).await?;
        self.context.mark_input_sent();
        let set = frame.send("DOM.setFileInputFiles", json!({"objectId": handle, "files": paths})).await;
        frame.release_handles();
        match set {
            Err(Fault::Browser(_)) => build_in_page(&input, &paths, &files).await?,
            set => drop(past_dialog(set)?),
        }

        let received = past_dialog(frame.call(&ReceivedFiles {}).await)?;
        let listed = |files: &[FileInfo]| {
            files.iter().map(|file| format!("{:?} ({} bytes)", file.name, file.bytes)).collect::<Vec<_>>().join(", ")
        };
        let report = self.finish(action, receipt(&format!("attached {} to", listed(&files)), state.target)).await?;
        match received {
            Some(received) if !received.iter().map(|file| file.bytes).eq(files.iter().map(|file| file.bytes)) => {
                let message = format!("the page got [{}] in place of {}", listed(&received), listed(&files));
                Err(failure(ErrorCode::ValueRejected, &message, report))
            }
            _ => Ok(report),
        }
    }

    async fn open_chooser(&self, button: &Element) -> Step<Element> {
        let target = self.click_on(button).await?.spot.target;
        self.wait_while(&self.tab, self.after(CHOOSER_OPENS_WITHIN), || self.tab.state().activity.chooser.is_none())
            .await?;
        let refused = |why: &str| Fault::new(ErrorCode::NotActionable, format!("{target} was clicked, but {why}"));
        let chooser = self.tab.state().activity.chooser.take().ok_or_else(|| refused("opened no file chooser"))?;
        let input = chooser.backend_node_id.ok_or_else(|| refused(chooser_note(&chooser)))?;
        let world = self.tab.state().worlds.get(&chooser.frame_id).cloned();
        let frame = Frame { world: world.unwrap_or_else(|| button.frame.world.clone()), ..button.frame.clone() };
        frame.hand_over(input, "adoptChooser").await?;
        Ok(Element { frame, node: CHOOSER })
    }
}

/// The browser lets nobody answer for the user a chooser that no input opened.
pub(super) fn chooser_note(chooser: &FileChooser) -> &'static str {
    if chooser.backend_node_id.is_some() {
        "it asks for a file: give one with `upload TARGET FILE`"
    } else {
        "it opened a file dialog that only the user can use, which was cancelled"
    }
}

/// The browser would attach a missing or unreadable file as an empty one.
async fn describe(path: &Path) -> Step<FileInfo> {
    let metadata = tokio::fs::metadata(path).await.map_err(file_error("read", path))?;
    if !metadata.is_file() {
        return Err(Fault::new(ErrorCode::FileError, format!("{} is not a file", path.display())));
    }
    tokio::fs::File::open(path).await.map_err(file_error("read", path))?;
    Ok(FileInfo {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        mime: mime_guess::from_path(path).first_raw().unwrap_or_default().to_owned(),
        bytes: metadata.len(),
    })
}

async fn build_in_page(Element { frame, node }: &Element, paths: &[PathBuf], files: &[FileInfo]) -> Step<()> {
    if files.iter().map(|file| file.bytes).sum::<u64>() > LARGEST_BUILT {
        let message = format!(
            "this browser cannot read the files from disk, and takes at most {} MiB otherwise",
            LARGEST_BUILT >> 20
        );
        return Err(Fault::new(ErrorCode::LimitExceeded, message));
    }
    for (index, path) in (0..).zip(paths) {
        let mut file = tokio::fs::File::open(path).await.map_err(file_error("read", path))?;
        loop {
            let mut chunk = Vec::new();
            if (&mut file).take(CHUNK).read_to_end(&mut chunk).await.map_err(file_error("read", path))? == 0 {
                break;
            }
            frame.call(&FileChunk { file: index, base64: BASE64_STANDARD.encode(chunk) }).await?;
        }
    }
    past_dialog(frame.call(&AttachFiles { node: *node, files: files.to_vec() }).await).map(drop)
}
