//! The transport to a launched browser: two pipes, with a zero byte after each message.

use std::io::{self, PipeReader, PipeWriter};
use std::sync::Arc;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::mpsc::UnboundedReceiver;

use super::connection::Connection;

/// A pipe's own capacity on Linux.
const BUFFER: usize = 64 << 10;

/// Our ends. The browser exits when they close, even if we are killed.
pub struct Pipes {
    commands: Box<dyn AsyncWrite + Send + Unpin>,
    messages: Box<dyn AsyncRead + Send + Unpin>,
}

/// Gives `command` its ends. Drop the result and the command after spawning, or we would never see them close.
pub fn attach(command: &mut Command) -> io::Result<(Pipes, impl Sized + use<>)> {
    let (their_commands, commands) = io::pipe()?;
    let (messages, their_messages) = io::pipe()?;
    command.arg("--remote-debugging-pipe");
    Ok((our_ends(commands, messages)?, hand_over(command, their_commands, their_messages)?))
}

#[cfg(unix)]
fn our_ends(commands: PipeWriter, messages: PipeReader) -> io::Result<Pipes> {
    use tokio::net::unix::pipe::{Receiver, Sender};
    Ok(Pipes {
        commands: Box::new(Sender::from_owned_fd(commands.into())?),
        messages: Box::new(Receiver::from_owned_fd(messages.into())?),
    })
}

#[cfg(unix)]
fn hand_over(command: &mut Command, commands: PipeReader, messages: PipeWriter) -> io::Result<()> {
    use command_fds::{CommandFdExt, FdMapping};
    let mappings = vec![
        FdMapping { parent_fd: commands.into(), child_fd: 3 },
        FdMapping { parent_fd: messages.into(), child_fd: 4 },
    ];
    command.as_std_mut().fd_mappings(mappings).map(drop).map_err(io::Error::other)
}

#[cfg(windows)]
fn our_ends(commands: PipeWriter, messages: PipeReader) -> io::Result<Pipes> {
    use std::os::windows::io::OwnedHandle;
    let file = |handle: OwnedHandle| Box::new(tokio::fs::File::from_std(handle.into()));
    Ok(Pipes { commands: file(commands.into()), messages: file(messages.into()) })
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn hand_over(
    command: &mut Command,
    commands: PipeReader,
    messages: PipeWriter,
) -> io::Result<(PipeReader, PipeWriter)> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    let handles = [commands.as_raw_handle(), messages.as_raw_handle()];
    for handle in handles {
        // SAFETY: the handle is open, and the call only changes its flags.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0] as usize, handles[1] as usize));
    Ok((commands, messages))
}

pub fn carry(Pipes { commands, messages }: Pipes, connection: Arc<Connection>, outgoing: UnboundedReceiver<String>) {
    tokio::spawn(write(commands, outgoing));
    tokio::spawn(async move {
        let mut messages = BufReader::with_capacity(BUFFER, messages);
        let mut message = Vec::new();
        while messages.read_until(0, &mut message).await.is_ok() && message.pop() == Some(0) {
            connection.receive(&message);
            message.clear();
            message.shrink_to(BUFFER);
        }
        connection.end("the browser exited");
    });
}

async fn write(mut pipe: impl AsyncWrite + Unpin, mut outgoing: UnboundedReceiver<String>) -> io::Result<()> {
    let mut commands = Vec::new();
    while outgoing.recv_many(&mut commands, 64).await > 0 {
        commands.push(String::new());
        pipe.write_all(commands.join("\0").as_bytes()).await?;
        pipe.flush().await?;
        commands.clear();
    }
    Ok(())
}
