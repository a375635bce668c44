//! The parent: starts a child for each file, and turns every way in which it can end into an answer or an error.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use super::{Answer, Job, OUT_OF_MEMORY, Request};
use crate::document::{Document, File, Picture};
use crate::limits::{MAX_ANSWER_BYTES, MAX_CHILDREN, MAX_FILE_BYTES, MAX_MEMORY_BYTES, MAX_TIME};
use crate::refusal::{Outcome, Refusal};
use crate::table::Table;

/// Parses in a child process, so that no file can hang or kill the daemon. Dropping a future kills its child.
/// Clones share one bound on how many children run at once.
#[derive(Debug, Clone)]
pub struct Reader {
    program: PathBuf,
    arguments: Vec<String>,
    turns: Arc<Semaphore>,
    time_limit: Duration,
    memory_limit: u64,
    answer_limit: u64,
}

impl Reader {
    /// `program`, given `arguments`, must call [`serve`](super::serve).
    pub fn new(program: PathBuf, arguments: &[&str]) -> Self {
        Self {
            program,
            arguments: arguments.iter().map(|argument| (*argument).to_owned()).collect(),
            turns: Arc::new(Semaphore::new(MAX_CHILDREN)),
            time_limit: MAX_TIME,
            memory_limit: MAX_MEMORY_BYTES,
            answer_limit: MAX_ANSWER_BYTES,
        }
    }

    #[must_use]
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    #[must_use]
    pub fn with_answer_limit(self, bytes: u64) -> Self {
        Self { answer_limit: bytes, ..self }
    }

    pub async fn read(&self, file: File) -> Result<Document> {
        match self.ask(Job::Read, file).await? {
            (Answer::Document(document), _) => Ok(document),
            _ => Err(wrong_answer()),
        }
    }

    /// A scanned page of a PDF. Pages count from 1.
    pub async fn page_picture(&self, file: File, page: u32) -> Result<Picture> {
        match self.ask(Job::PagePicture(page), file).await? {
            (Answer::Picture(picture), bytes) => Ok(Picture { bytes, ..picture }),
            _ => Err(wrong_answer()),
        }
    }

    /// The file with the table's rows at its end, and how many rows it then has. Its name gives the format.
    pub async fn append(&self, existing: File, table: Table) -> Result<(Vec<u8>, usize)> {
        match self.ask(Job::Append(table), existing).await? {
            (Answer::Appended { rows }, bytes) => Ok((bytes, rows)),
            _ => Err(wrong_answer()),
        }
    }

    async fn ask(&self, job: Job, file: File) -> Result<(Answer, Vec<u8>)> {
        let attempt = job.attempt(&file);
        let file_bytes = file.bytes.len() as u64;
        if file_bytes > MAX_FILE_BYTES {
            return Err(Refusal::TooLarge.into_error(&attempt));
        }
        let _turn = self.turns.acquire().await;
        let child = self.command().spawn().map_err(|cause| {
            let message = format!("cannot {attempt}: {} does not start: {cause}", self.program.display());
            Error::new(ErrorCode::Internal, message).with_remedy(Remedy::RestartDaemon)
        })?;
        let request = Request { job, file, file_bytes, memory_limit: self.memory_limit };
        let output = tokio::time::timeout(self.time_limit, self.exchange(child, request))
            .await
            .unwrap_or(Err(Refusal::TooSlow(self.time_limit.as_secs())))
            .map_err(|refusal| refusal.into_error(&attempt))?;
        // A large sheet's answer takes long enough to parse that other work would stall.
        tokio::task::spawn_blocking(move || split_answer(output)).await.map_err(|_| wrong_answer())?
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env_clear().kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            command.creation_flags(CREATE_NO_WINDOW);
            // Parts of Windows fail to load without it.
            command.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        }
        command
    }

    async fn exchange(&self, mut child: Child, request: Request) -> Outcome<Vec<u8>> {
        let mut stdin = child.stdin.take().expect("stdin is piped");
        let stdout = child.stdout.take().expect("stdout is piped");
        let mut line = serde_json::to_vec(&request).expect("a request is plain data");
        line.push(b'\n');
        // A write fails if the child has ended, and then its exit code says why.
        stdin.write_all(&line).await.ok();
        stdin.write_all(&request.file.bytes).await.ok();
        stdin.flush().await.ok();
        drop(request);

        let mut output = Vec::new();
        stdout.take(self.answer_limit.saturating_add(1)).read_to_end(&mut output).await.map_err(Refusal::damaged)?;
        if output.len() as u64 > self.answer_limit {
            return Err(Refusal::TooMuchText(self.answer_limit));
        }
        let status = child.wait().await.map_err(Refusal::damaged)?;
        // Only now, since the child ends itself when this closes.
        drop(stdin);
        match status.code() {
            Some(0) => Ok(output),
            Some(OUT_OF_MEMORY) => Err(Refusal::TooMuchMemory(self.memory_limit)),
            _ => Err(Refusal::damaged(format!("its parser crashed, {status}"))),
        }
    }
}

fn split_answer(mut output: Vec<u8>) -> Result<(Answer, Vec<u8>)> {
    let line_end = memchr::memchr(b'\n', &output).ok_or_else(wrong_answer)?;
    let bytes = output.split_off(line_end + 1);
    let answer: Result<Answer> = serde_json::from_slice(&output).map_err(|_| wrong_answer())?;
    Ok((answer?, bytes))
}

/// The program on disk may have been replaced by another version since the daemon started.
fn wrong_answer() -> Error {
    Error::new(ErrorCode::Internal, "the process that reads documents gave an answer that makes no sense")
        .with_remedy(Remedy::RestartDaemon)
}
