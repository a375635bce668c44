//! A request's video: pictures go to a file while it runs, and ffmpeg encodes them once it has ended.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_browser::Camera;
use tabhand_home::Home;
use tabhand_home::config::{Config, keys};
use tabhand_protocol::chat::{TypeMatch, Video};
use tabhand_protocol::{Caller, Error, Result};
use tabhand_sessions::Lifetime;
use tabhand_sessions::sessions::Sessions;
use tokio::task::block_in_place;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::results;
use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::session;

const FRAMES_A_SECOND: u32 = 5;
/// Ten minutes, which at the bit rate below fits a kept file.
const MAX_FRAMES: u32 = 10 * 60 * FRAMES_A_SECOND;
/// Most of a task is a model thinking in front of a still page.
const MAX_STILL_FRAMES: u32 = 2 * FRAMES_A_SECOND;
/// A tab that was opened in the request's last moment has sent no picture yet.
const LAST_PICTURE_WITHIN: Duration = Duration::from_secs(5);
const ENCODED_WITHIN: Duration = Duration::from_secs(15 * 60);
/// Tabs differ in size, and a video has only one.
const FIT: &str = "scale=1280:800:force_original_aspect_ratio=decrease,pad=1280:800:-1:-1,format=yuv420p";

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("ffmpeg was not found. Install it from ffmpeg.org, or give its path in the `ffmpeg` setting")]
    NoFfmpeg,
    #[error("no page was on show during the request")]
    NoPicture,
    #[error("ffmpeg failed: {0}")]
    Encoding(String),
    #[error("the daemon stopped before the video was finished")]
    Interrupted,
    #[error("its pictures could not be stored or encoded: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Other(#[from] Error),
}

/// Films request `number` to its end. Whatever becomes of the video, the request goes on.
pub fn start(home: &Home, sessions: &Arc<Sessions>, lifetime: &Lifetime, journal: &Arc<Journal>, number: u32) {
    let working = lifetime.work.hold();
    let sessions = sessions.clone();
    let shutdown = lifetime.shutdown.clone();
    let journal = journal.clone();
    let caller = journal.context().caller;
    let configured = Config::load(home, &caller).and_then(|config| config.with_program(&keys::FFMPEG, &caller));
    let Some(ffmpeg) = find_ffmpeg(&configured.unwrap_or(caller)) else {
        return report(&journal, number, Video::Failed { reason: Failure::NoFfmpeg.to_string() });
    };
    lifetime.tasks.spawn(async move {
        let made = shutdown.run_until_cancelled(make(&sessions, &journal, number, &ffmpeg)).await;
        let failed = |failure: Failure| Video::Failed { reason: failure.to_string() };
        report(&journal, number, made.unwrap_or(Err(Failure::Interrupted)).unwrap_or_else(failed));
        drop(working);
    });
}

/// A tab in the user's browser gives no more pictures once its request has ended, and a quick one may have given none.
pub async fn await_a_picture(sessions: &Sessions, conversation: &str) {
    let Some(link) = session::link(sessions, conversation) else { return };
    let mut camera = Camera::large();
    let mut ticks = interval(Duration::from_secs(1) / FRAMES_A_SECOND);
    let pictured = async {
        while link.engine.current_tab().is_some() && camera.look(&link.engine).is_none() {
            ticks.tick().await;
        }
    };
    timeout(LAST_PICTURE_WITHIN, pictured).await.ok();
}

fn report(journal: &Journal, of: u32, video: Video) {
    if let Err(error) = journal.run(Command::Film { of, video }) {
        tracing::warn!(id = journal.id, %error, "cannot store the state of a video");
    }
}

fn find_ffmpeg(caller: &Caller) -> Option<PathBuf> {
    let cwd = caller.cwd.clone().unwrap_or_default();
    if let Some(named) = caller.var("TABHAND_FFMPEG") {
        return which::which_in(named, caller.var("PATH"), &cwd).ok();
    }
    // A message from the panel comes with the browser's bare PATH, or with none.
    let usual = cfg!(unix).then_some("/opt/homebrew/bin:/usr/local/bin:/usr/bin");
    let ours = std::env::var("PATH").ok();
    let paths = [caller.var("PATH").or(ours.as_deref()), usual];
    paths.into_iter().flatten().find_map(|path| which::which_in("ffmpeg", Some(path), &cwd).ok())
}

async fn make(sessions: &Sessions, journal: &Journal, number: u32, ffmpeg: &Path) -> Result<Video, Failure> {
    let folder = journal.store.folder(&journal.id, "files").map_err(Error::from)?;
    // It has no name, so a crash leaves nothing behind.
    let mut frames_file =
        FrameFile { file: tempfile::tempfile_in(&folder)?, last: None, frames: 0, still: 0, cut: false };
    film(sessions, journal, number, &mut frames_file).await?;
    if frames_file.frames == 0 {
        return Err(Failure::NoPicture);
    }
    report(journal, number, Video::Processing);
    let deleted = journal.until(|_| false);
    let bytes = tokio::select! {
        Err(cause) = deleted => return Err(cause.into()),
        encoded = encode(ffmpeg, frames_file.file, &folder) => encoded?,
    };
    let kept = block_in_place(|| results::keep(journal, &format!("request-{number}.webm"), &bytes))?;
    if kept.type_match != TypeMatch::Matches {
        return Err(Failure::Encoding("what it wrote is not a video".to_owned()));
    }
    Ok(Video::Ready { file: kept.file, cut: frames_file.cut })
}

async fn film(sessions: &Sessions, journal: &Journal, number: u32, frames_file: &mut FrameFile) -> Result<(), Failure> {
    let mut camera = Camera::large();
    let link = || session::link(sessions, &journal.id);
    let mut look = || camera.look(&link()?.engine);
    let mut ticks = interval(Duration::from_secs(1) / FRAMES_A_SECOND);
    let mut changes = journal.changes();
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let ended = journal.until(|chat| !chat.state.is_active() || chat.request.iter().all(|it| it.number != number));
    let mut ended = std::pin::pin!(ended);
    while !frames_file.cut {
        tokio::select! {
            biased;
            ended = &mut ended => {
                ended?;
                break;
            }
            _ = ticks.tick() => frames_file.add(look())?,
            // Quick steps would pass between two ticks.
            _ = changes.changed() => frames_file.add(look().filter(|picture| frames_file.last.as_ref() != Some(picture)))?,
        }
    }
    // The last step's picture may still be on its way. Once the next request runs, the pictures are of that one.
    let last = async {
        ticks.reset();
        while journal.view().request.is_some_and(|it| it.number == number) {
            link()?.engine.current_tab()?;
            ticks.tick().await;
            if let Some(picture) = look() {
                return Some(picture);
            }
        }
        None
    };
    let last = timeout(LAST_PICTURE_WITHIN, last).await.ok().flatten().or(frames_file.last.clone());
    Ok((0..FRAMES_A_SECOND).try_for_each(|_| frames_file.add(last.clone()))?)
}

/// JPEG pictures, one after another.
struct FrameFile {
    file: File,
    last: Option<Arc<str>>,
    frames: u32,
    still: u32,
    cut: bool,
}

impl FrameFile {
    fn add(&mut self, picture: Option<Arc<str>>) -> io::Result<()> {
        let Some(picture) = picture else { return Ok(()) };
        self.still = if self.last.as_ref() == Some(&picture) { self.still + 1 } else { 0 };
        self.cut |= self.frames == MAX_FRAMES;
        if self.still < MAX_STILL_FRAMES && !self.cut {
            self.file.write_all(&BASE64_STANDARD.decode(&*picture).map_err(io::Error::other)?)?;
            self.frames += 1;
            self.last = Some(picture);
        }
        Ok(())
    }
}

async fn encode(ffmpeg: &Path, mut pictures: File, folder: &Path) -> Result<Vec<u8>, Failure> {
    pictures.rewind()?;
    // Only in a file can ffmpeg go back to write the length, which players need for seeking.
    let output = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    let mut command = tokio::process::Command::new(ffmpeg);
    command
        .args(["-loglevel", "error", "-y", "-f", "image2pipe", "-c:v", "mjpeg", "-framerate"])
        .arg(FRAMES_A_SECOND.to_string())
        .args(["-i", "pipe:0", "-vf", FIT, "-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "8"])
        .args(["-b:v", "600k", "-threads", "1", "-f", "webm"])
        .arg(&output)
        .stdin(pictures)
        .stdout(Stdio::null())
        .kill_on_drop(true);
    #[cfg(windows)]
    command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
    let too_slow = |_| Failure::Encoding("it did not finish in time".to_owned());
    let ended = timeout(ENCODED_WITHIN, command.output()).await.map_err(too_slow)??;
    if !ended.status.success() {
        let said = String::from_utf8_lossy(&ended.stderr);
        let cause = said.lines().last().map_or(ended.status.to_string(), |line| line.chars().take(300).collect());
        return Err(Failure::Encoding(cause));
    }
    Ok(tokio::fs::read(&output).await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_past_the_longest_video_marks_it_cut() {
        let file = tempfile::tempfile().unwrap();
        let mut frames_file = FrameFile { file, last: None, frames: 0, still: 0, cut: false };
        let picture = |number: u32| Some(BASE64_STANDARD.encode(number.to_le_bytes()).into());
        (0..MAX_FRAMES).for_each(|number| frames_file.add(picture(number)).unwrap());
        assert!(!frames_file.cut);
        frames_file.add(picture(MAX_FRAMES)).unwrap();
        assert!(frames_file.cut && frames_file.file.metadata().unwrap().len() == 4 * u64::from(MAX_FRAMES));
    }
}
