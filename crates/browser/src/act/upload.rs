//! Gives files to an input, to the chooser that a button opens, or to a drop zone.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use tabhand_protocol::inpage::{
    AttachFiles, CheckDrop, DropFiles, ExpectDrop, ExpectFiles, FileVerdict, FileWay, FindFileWays, JudgeFiles, NodeId,
    Paint, ReceivedFiles, TookDrop,
};
use tabhand_protocol::tools::page::{ActionReport, Outcome, Receipt, TargetInfo};
use tabhand_protocol::{Error, ErrorCode};

use super::report::{Action, failure, receipt};
use super::upload_files::UploadFiles;
use crate::call::Call;
use crate::cdp::events::FileChooser;
use crate::fault::{EngineResult, Fault, past_dialog};
use crate::tab::{Element, Frame};

/// The script's number for the input that opened a chooser.
const CHOOSER: NodeId = 0;
const CHOOSER_OPENS_WITHIN: Duration = Duration::from_secs(2);
/// The protocol's bit for a drag that copies.
const COPY: u8 = 1;

impl Call<'_> {
    pub async fn upload(&self, element: &Element, paths: &[PathBuf]) -> EngineResult<ActionReport> {
        let upload = UploadFiles::gather(self.context, paths).await?;
        let target = element.state().await?.target;
        let action = self.begin(Some(&element.frame)).await?;
        let mut tried = Vec::new();
        for way in element.frame.call(&FindFileWays { node: element.node }).await? {
            match way {
                FileWay::Input => return self.attach(action, element, &upload, target).await,
                FileWay::Chooser => match self.open_chooser(element).await? {
                    Some(input) => return self.attach(action, &input, &upload, target).await,
                    None => tried.push("was clicked, but opened no file chooser"),
                },
                FileWay::Drop if self.drop_files(element, &upload).await? => {
                    let receipt = receipt(&format!("dropped {} on", upload.description()), target);
                    return self.finish_upload(action, &element.frame, &upload, receipt).await;
                }
                FileWay::Drop => tried.push("took no dropped files"),
            }
        }
        let message = format!("{target} {}", tried.join(", and "));
        Err(failure(ErrorCode::NotActionable, &message, self.finish(action, Receipt::default()).await?))
    }

    async fn attach(
        &self,
        action: Action,
        input: &Element,
        upload: &UploadFiles,
        target: TargetInfo,
    ) -> EngineResult<ActionReport> {
        let frame = &input.frame;
        let node = input.node;
        frame.call(&ExpectFiles { node, count: upload.paths.len() as u32, has_folder: upload.has_folder }).await?;
        self.context.mark_input_sent();
        // Chromium lists no folder for a tab in the background.
        let must_build = upload.has_folder && self.tab.is_in_background;
        if must_build || !attach_from_disk(input, upload).await? {
            upload.send_bytes(frame).await?;
            past_dialog(frame.call(&AttachFiles { node, files: upload.files.clone() }).await)?;
        }

        let received = past_dialog(frame.call(&ReceivedFiles {}).await)?;
        let sent = upload.description();
        let report = self.finish_upload(action, frame, upload, receipt(&format!("attached {sent} to"), target)).await?;
        match received.and_then(|received| upload.mismatch(&received)) {
            Some(got) => {
                Err(failure(ErrorCode::ValueRejected, &format!("the page got {got} in place of {sent}"), report))
            }
            None => Ok(report),
        }
    }

    async fn finish_upload(
        &self,
        mut action: Action,
        frame: &Frame,
        upload: &UploadFiles,
        receipt: Receipt,
    ) -> EngineResult<ActionReport> {
        self.settle(&mut action).await?;
        let verdict = frame.call_afterwards(&JudgeFiles { files: upload.files.clone() }, &action).await?;
        let was_refused = frame.tab.state().activity.were_writes_refused();
        let mut report = self.finish(action, receipt).await?;
        match verdict {
            Some(FileVerdict::Refused { words }) => {
                return Err(failure(ErrorCode::ValueRejected, &format!("the page refused a file: {words}"), report));
            }
            _ if was_refused => {
                return Err(failure(ErrorCode::ValueRejected, "the server did not take the upload", report));
            }
            Some(FileVerdict::OtherKind { asked_for }) => {
                report.receipt.outcome = Outcome::Arrived;
                report.notes.push(format!("the field asks for {asked_for}, so the page may have dropped it"));
            }
            Some(FileVerdict::NoObjection) | None => {}
        }
        Ok(report)
    }

    /// The input that a click on `button` asks files for, if it asks for any.
    async fn open_chooser(&self, button: &Element) -> EngineResult<Option<Element>> {
        let target = self.click_on(button).await?.spot.target;
        self.wait_while(&self.tab, self.after(CHOOSER_OPENS_WITHIN), || self.tab.state().activity.chooser.is_none())
            .await?;
        let Some(chooser) = self.tab.state().activity.chooser.take() else { return Ok(None) };
        let Some(input) = chooser.backend_node_id else {
            let message = format!("{target} was clicked, but {}", chooser_note(&chooser));
            return Err(Fault::new(ErrorCode::NotActionable, message));
        };
        let world = self.tab.state().worlds.get(&chooser.frame_id).cloned();
        let frame = Frame { world: world.unwrap_or_else(|| button.frame.world.clone()), ..button.frame.clone() };
        frame.load_tools();
        frame.hand_over(input, "tabhandFiles.adoptChooser").await?;
        Ok(Some(Element { frame, node: CHOOSER }))
    }

    /// True if the page took them.
    async fn drop_files(&self, zone: &Element, upload: &UploadFiles) -> EngineResult<bool> {
        let frame = &zone.frame;
        self.plan_drop(None, zone, true).await?;
        let (_, at) = self.aim_drop(frame, true).await?;
        frame.call(&ExpectDrop {}).await?;
        let data = json!({"items": [], "files": upload.paths, "dragOperationsMask": COPY});
        let send = |kind| self.send_input(vec![at.drag_event(kind, &data)]);
        // The browser finds a frame by what it last drew, and aiming may have scrolled.
        frame.call(&Paint {}).await?;
        match send("dragEnter").await {
            Err(Fault::Browser(_)) if upload.has_folder => {
                let message = "this browser cannot read the folder from disk, and no script can drop one";
                let hint = "Upload its files one by one or as an archive, or use a browser that Tabhand launches.";
                return Err(Error::new(ErrorCode::Unsupported, message).with_hint(hint).into());
            }
            Err(Fault::Browser(_)) => {
                upload.send_bytes(frame).await?;
                past_dialog(frame.call(&DropFiles { files: upload.files.clone() }).await)?;
            }
            entered => {
                entered?;
                // A page may lay its real zone over the target as files come in. That takes one move to enter, and one to ask.
                frame.call(&Paint {}).await?;
                send("dragOver").await?;
                send("dragOver").await?;
                // The browser itself would open files that no page accepts.
                if !frame.call(&CheckDrop {}).await?.is_accepted {
                    send("dragCancel").await?;
                    return Ok(false);
                }
                past_dialog(send("drop").await)?;
            }
        }
        Ok(past_dialog(frame.call(&TookDrop {}).await)?.unwrap_or(true))
    }
}

/// False if the browser may not read them.
async fn attach_from_disk(input: &Element, upload: &UploadFiles) -> EngineResult<bool> {
    input.frame.load_tools();
    let handle = input.frame.handle(&format!("tabhandFiles.fileInput({})", input.node)).await?;
    let set = input.frame.send("DOM.setFileInputFiles", json!({"objectId": handle, "files": upload.paths})).await;
    input.frame.release_handles();
    match set {
        Err(Fault::Browser(_)) => Ok(false),
        set => past_dialog(set).map(|_| true),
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
