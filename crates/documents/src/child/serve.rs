//! The child: one request on stdin, one answer on stdout.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::process::{self, ExitCode};
use std::thread;
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Answer, Job, OUT_OF_MEMORY, Request};
use crate::document::{Document, File};
use crate::kind::Kind;
use crate::refusal::{Outcome, Refusal};
use crate::{output, pdf};

const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// Parsers recurse, and a main thread has only 1 MiB on Windows.
const STACK_BYTES: usize = 32 << 20;

/// The whole life of the process that a [`Reader`](super::Reader) starts.
pub fn serve() -> ExitCode {
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(answer_one_request).map(|worker| worker.join()) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn answer_one_request() -> io::Result<()> {
    let request = read_request()?;
    thread::spawn(end_with_parent);
    let mut system = System::new().map_err(|cause| io::Error::other(cause.to_string()))?;
    let limit = request.memory_limit;
    end_if_past_memory_limit(&mut system, limit);
    thread::spawn(move || {
        loop {
            thread::sleep(MEMORY_CHECK_INTERVAL);
            end_if_past_memory_limit(&mut system, limit);
        }
    });

    let attempt = request.job.attempt(&request.file);
    let (answer, bytes) = match run(request.job, request.file) {
        Ok((answer, bytes)) => (Ok(answer), bytes),
        Err(refusal) => (Err(refusal.into_error(&attempt)), Vec::new()),
    };
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer(&mut stdout, &answer)?;
    stdout.write_all(b"\n")?;
    stdout.write_all(&bytes)?;
    stdout.flush()
}

fn read_request() -> io::Result<Request> {
    let mut stdin = io::stdin().lock();
    let mut line = Vec::new();
    stdin.read_until(b'\n', &mut line)?;
    let mut request: Request = serde_json::from_slice(&line)?;
    stdin.take(request.file_bytes).read_to_end(&mut request.file.bytes)?;
    if request.file.bytes.len() as u64 != request.file_bytes {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(request)
}

fn run(job: Job, file: File) -> Outcome<(Answer, Vec<u8>)> {
    match job {
        Job::Read => Ok((Answer::Document(Document::parse(file)?), Vec::new())),
        Job::PagePicture(_) if file.detect_kind()? != Kind::Pdf => Err(Refusal::OtherKind("not a PDF")),
        Job::PagePicture(page) => {
            let mut picture = pdf::picture(file.bytes, page)?;
            let bytes = std::mem::take(&mut picture.bytes);
            Ok((Answer::Picture(picture), bytes))
        }
        Job::Append(table) => {
            let (bytes, rows) = output::append(file, table)?;
            Ok((Answer::Appended { rows }, bytes))
        }
    }
}

/// The parent writes nothing more, so this read ends only when the pipe closes.
fn end_with_parent() {
    io::copy(&mut io::stdin(), &mut io::sink()).ok();
    process::exit(1);
}

fn end_if_past_memory_limit(system: &mut System, limit: u64) {
    let own = Pid::from_u32(process::id());
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory_only);
    if system.process(own).is_some_and(|process| process.memory() > limit) {
        process::exit(OUT_OF_MEMORY);
    }
}
