//! The program that the browser starts for the extension. It turns native messages into lines on the daemon's socket.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use clap::Args;
use interprocess::local_socket::Stream;
use tabhand_home::extension::HostPresence;
use tabhand_protocol::Result;
use tabhand_protocol::relay::{FromExtension, NATIVE_HOST_GREETING, ToExtension};

use crate::app::App;

/// How soon a daemon that someone else started is noticed.
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Chrome's own limit. A greater length means that the stream is not native messaging.
const MAX_MESSAGE_BYTES: usize = 64 << 20;

type Current = Arc<Mutex<Option<Arc<Stream>>>>;

/// Relay between the extension and the daemon; the browser runs this
#[derive(Args)]
#[command(hide = true, after_help = "Example:\n  tabhand native-host")]
pub struct NativeHost {}

impl NativeHost {
    /// It outlives any daemon, since its open port is what keeps the extension's worker alive.
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let (daemon, (wake, woken)) = (Current::default(), mpsc::channel());
        let presence = HostPresence::announce(app.home.root());
        let forward_to = daemon.clone();
        thread::spawn(move || {
            let _ = from_browser(&mut io::stdin().lock(), &forward_to, &wake);
            drop(presence);
            std::process::exit(0)
        });
        let mut news = Some(ToExtension::DaemonDown { failure: None });
        // After an upgrade has replaced this program, the extension starts the new one.
        let running = program_on_disk();
        while running.is_some() && program_on_disk() == running {
            if let Ok(stream) = tabhand_home::socket::connect(&app.home) {
                let _ = from_daemon(Arc::new(stream), &daemon);
                // A request from before this daemon's time must not undo its stop.
                woken.try_iter().for_each(drop);
                set(&daemon, None);
                news = Some(ToExtension::DaemonDown { failure: None });
            }
            if let Some(news) = news.take() {
                let _ = to_browser(news.encode().as_bytes());
            }
            if woken.recv_timeout(LOOK_EVERY).is_ok() {
                news = app.connect().err().map(|error| ToExtension::DaemonDown { failure: Some(error.message) });
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn program_on_disk() -> Option<(u64, Option<SystemTime>)> {
    let file = tabhand_home::this_program().and_then(std::fs::metadata).ok()?;
    Some((file.len(), file.modified().ok()))
}

fn set(current: &Current, stream: Option<Arc<Stream>>) {
    *current.lock().unwrap_or_else(PoisonError::into_inner) = stream;
}

fn from_browser(input: &mut impl Read, daemon: &Current, wake: &Sender<()>) -> io::Result<()> {
    loop {
        let mut message = read_message(input)?;
        let stream = daemon.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(stream) = stream {
            // Chrome writes compact JSON, which has no line break of its own.
            message.push(b'\n');
            let _ = (&*stream).write_all(&message);
        } else if let Ok(FromExtension::Wake) = serde_json::from_slice(&message) {
            let _ = wake.send(());
        }
    }
}

fn read_message(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let length = u32::from_ne_bytes(length) as usize;
    if length > MAX_MESSAGE_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut message = Vec::with_capacity(length + 1);
    input.take(length as u64).read_to_end(&mut message)?;
    if message.len() == length { Ok(message) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

fn from_daemon(stream: Arc<Stream>, current: &Current) -> io::Result<()> {
    (&*stream).write_all(format!("{NATIVE_HOST_GREETING}\n").as_bytes())?;
    set(current, Some(stream.clone()));
    to_browser(ToExtension::DaemonUp.encode().as_bytes())?;
    let mut reader = BufReader::with_capacity(64 << 10, &*stream);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 && line.pop() == Some(b'\n') {
        to_browser(&line)?;
        line.clear();
    }
    Ok(())
}

fn to_browser(message: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(&[&(message.len() as u32).to_ne_bytes(), message].concat())?;
    stdout.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_or_oversized_message_is_never_passed_on() {
        let framed = [&2u32.to_ne_bytes()[..], b"{}"].concat();
        assert_eq!(read_message(&mut &framed[..]).unwrap(), b"{}");
        assert!((0..framed.len()).all(|cut| read_message(&mut &framed[..cut]).is_err()));
        assert_eq!(read_message(&mut &[0xff; 8][..]).unwrap_err().kind(), io::ErrorKind::InvalidData);
    }

    #[test]
    fn a_message_just_past_the_limit_is_refused_unread() {
        let kind = |length: usize| read_message(&mut &(length as u32).to_ne_bytes()[..]).unwrap_err().kind();
        assert_eq!(kind(MAX_MESSAGE_BYTES), io::ErrorKind::UnexpectedEof);
        assert_eq!(kind(MAX_MESSAGE_BYTES + 1), io::ErrorKind::InvalidData);
    }

    #[test]
    fn fuzzed_input_yields_only_whole_messages_that_decode_to_themselves() {
        let framed = |text: &str| [&(text.len() as u32).to_ne_bytes()[..], text.as_bytes()].concat();
        let messages = [
            r#"{"type":"wake"}"#,
            r#"{"type":"chunk","data":{"text":"{\"a\":","last":false}}"#,
            r#"{"type":"cdp_event","data":{"tab":7,"child":null,"method":"Page.loadEventFired","params":{"a":[1]}}}"#,
            r#"{"type":"channel_frame","data":{"channel":1,"frame":"{}"}}"#,
        ];
        tabhand_testkit::fuzz::bytes(&[messages.map(framed).concat()], 3000, |mut input| {
            let mut rest = input;
            while let Ok(message) = read_message(&mut rest) {
                assert_eq!(input, [&(message.len() as u32).to_ne_bytes()[..], &message, rest].concat());
                if let Ok(decoded) = serde_json::from_slice::<FromExtension>(&message) {
                    assert_eq!(serde_json::from_value::<FromExtension>(serde_json::json!(decoded)).unwrap(), decoded);
                }
                input = rest;
            }
        });
    }
}
