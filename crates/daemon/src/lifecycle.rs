//! Start, idle exit and orderly stop.

use std::fs::{self, File, TryLockError};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tabhand_home::config::{Config, keys};
use tabhand_home::{Home, logging, socket, storage_error};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::timeout;

use crate::server::{self, Daemon};

const LOCK_FILE: &str = "daemon.lock";
const DISCOVERY_FILE: &str = "daemon.json";

/// An agent may think, or wait for its user, this long between two calls.
const SESSION_IDLE: Duration = Duration::from_secs(60 * 60);
const DAEMON_IDLE: Duration = Duration::from_secs(10 * 60);

/// For each stage of stopping.
const STOP_GRACE: Duration = Duration::from_secs(8);

/// Runs the daemon of `home` until it is stopped or idle. `ready` is called once clients can connect.
pub fn run(home: Home, ready: impl FnOnce()) -> Result<()> {
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    let _lock = lock(&home)?;
    logging::start(&home)?;
    // Some file systems have no permissions at all.
    if let Err(cause) = tabhand_home::owner_only::restrict(home.root()) {
        tracing::warn!(%cause, "cannot close the home to other users");
    }
    let runtime = tokio::runtime::Builder::new_multi_thread()
        // A step within a form within a script nests deeply, and an unoptimised build's frames are large.
        .thread_stack_size(16 << 20)
        .enable_all()
        .build()
        .map_err(|cause| Error::new(ErrorCode::DaemonUnavailable, format!("cannot start threads: {cause}")))?;
    let outcome = runtime.block_on(serve(home, ready)).inspect_err(|error| tracing::error!(%error, "cannot run"));
    runtime.shutdown_background();
    outcome
}

/// Waits for a daemon that is stopping, but not for one that is serving.
fn lock(home: &Home) -> Result<File> {
    let file = home.lock_file(LOCK_FILE)?;
    let give_up = Instant::now() + 3 * STOP_GRACE;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(storage_error("lock", &home.path(LOCK_FILE))(cause)),
            Err(TryLockError::WouldBlock) if socket::connect(home).is_ok() || Instant::now() > give_up => {
                let message = format!("a daemon is already running in {}", home.root().display());
                return Err(
                    Error::new(ErrorCode::Conflict, message).with_hint("Its process id is in daemon.json there.")
                );
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}

async fn serve(home: Home, ready: impl FnOnce()) -> Result<()> {
    let daemon = Daemon::new(home.clone())?;
    let signalled =
        stop_signal().map_err(|cause| Error::new(ErrorCode::Internal, format!("cannot catch signals: {cause}")))?;
    home.write(DISCOVERY_FILE, serde_json::json!(daemon.info).to_string().as_bytes())?;
    let listener = socket::listen(&home).map_err(storage_error("listen at", &daemon.info.socket))?;
    tracing::info!(pid = daemon.info.pid, version = %daemon.info.version, "started");
    server::resume_pairing(&daemon).await;
    crate::schedules::start(&daemon.scheduler);
    ready();

    let reason = tokio::select! {
        never = server::accept(&daemon, listener) => match never {},
        () = daemon.lifetime.shutdown.cancelled() => "asked to",
        () = signalled => "signalled",
        reason = tidy_until_idle(&daemon) => reason,
    };
    tracing::info!(reason, "stopping");
    stop(&daemon).await;
    Ok(())
}

async fn stop(daemon: &Arc<Daemon>) {
    // If the home was removed, these names may already be another daemon's.
    if owns_home(daemon) {
        #[cfg(unix)]
        let _ = fs::remove_file(socket::address(&daemon.home));
        let _ = fs::remove_file(daemon.home.path(DISCOVERY_FILE));
    }
    if !daemon.lifetime.shutdown.is_cancelled() {
        let _ = daemon.begin_stop(false);
    }
    daemon.pairing.close().await;
    daemon.lifetime.tasks.close();
    let _ = timeout(STOP_GRACE, daemon.lifetime.tasks.wait()).await;
    daemon.database.checkpoint();
    daemon.sessions.close_where(|_| true).await;
    let _ = timeout(STOP_GRACE, daemon.browsers.pool.close_all()).await;
}

fn owns_home(daemon: &Daemon) -> bool {
    match fs::read(daemon.home.path(DISCOVERY_FILE)) {
        Ok(found) => found == serde_json::json!(daemon.info).to_string().as_bytes(),
        Err(cause) => cause.kind() != std::io::ErrorKind::NotFound,
    }
}

/// Closes what nobody uses, and returns with the reason once the daemon itself should go.
async fn tidy_until_idle(daemon: &Daemon) -> &'static str {
    let configured = Config::of_daemon(&daemon.home).text(&keys::IDLE_SECONDS).ok().flatten();
    let configured = configured.and_then(|seconds| seconds.parse().ok());
    let session_idle = configured.map_or(SESSION_IDLE, Duration::from_secs).max(Duration::from_secs(1));
    let daemon_idle = session_idle.min(DAEMON_IDLE);
    loop {
        tokio::time::sleep((daemon_idle / 4).min(Duration::from_secs(5))).await;
        daemon.sessions.expire(session_idle).await;
        daemon.browsers.pool.close_unused().await;
        if !owns_home(daemon) {
            return "its discovery file was removed";
        }
        if daemon.lifetime.work.idle_for(daemon_idle) && daemon.lifetime.presence.idle_for(daemon_idle) {
            return "idle";
        }
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let mut interrupt = ctrl_c()?;
    let mut quit = ctrl_break()?;
    let mut close = ctrl_close()?;
    let mut shutdown = ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = quit.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
