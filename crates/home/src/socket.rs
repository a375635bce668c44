//! The daemon's address: an owner-only Unix socket in the home, or a named pipe derived from the home.

use std::io;

use interprocess::local_socket::tokio::Listener;
use interprocess::local_socket::traits::Stream as _;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream, ToFsName};

pub use self::platform::address;
use crate::folder::Home;

/// A blocking connection to the daemon of `home`, if one is running.
pub fn connect(home: &Home) -> io::Result<Stream> {
    let stream = platform::with_address(home, |path| Stream::connect(path.to_fs_name::<GenericFilePath>()?))?;
    #[cfg(windows)]
    platform::check_owner(&stream)?;
    Ok(stream)
}

/// Only the holder of the daemon's lock may call this, since it replaces a stale socket.
pub fn listen(home: &Home) -> io::Result<Listener> {
    platform::with_address(home, |path| {
        platform::listen_privately(
            path,
            ListenerOptions::new().name(path.to_fs_name::<GenericFilePath>()?).reclaim_name(false),
        )
    })
}

#[cfg(unix)]
mod platform {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::{Path, PathBuf};

    use super::*;

    const NAME: &str = "daemon.sock";

    /// A socket's path must fit in 104 bytes on macOS and 108 on Linux.
    const MAX_PATH: usize = 100;

    pub fn address(home: &Home) -> PathBuf {
        home.path(NAME)
    }

    pub fn with_address<T>(home: &Home, use_path: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
        let path = address(home);
        if path.as_os_str().len() <= MAX_PATH {
            return use_path(&path);
        }
        let (short, _kept) = short_cut(home.root())?;
        use_path(&short.join(NAME))
    }

    #[cfg(target_os = "linux")]
    fn short_cut(folder: &Path) -> io::Result<(PathBuf, fs::File)> {
        let folder = fs::File::open(folder)?;
        Ok((format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&folder)).into(), folder))
    }

    #[cfg(not(target_os = "linux"))]
    fn short_cut(folder: &Path) -> io::Result<(PathBuf, tempfile::TempDir)> {
        let holder = tempfile::tempdir_in("/tmp")?;
        let link = holder.path().join("home");
        std::os::unix::fs::symlink(folder, &link)?;
        Ok((link, holder))
    }

    pub fn listen_privately(path: &Path, options: ListenerOptions) -> io::Result<Listener> {
        let _ = fs::remove_file(path);
        // Until the mode is set, the daemon's umask keeps others out.
        let listener = options.create_tokio()?;
        fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
        Ok(listener)
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::io::AsHandle;
    use std::path::{Path, PathBuf};

    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;
    use sha2::{Digest, Sha256};
    use widestring::U16CString;

    use super::*;
    use crate::owner_only::{current_user, owner_of};

    pub fn address(home: &Home) -> PathBuf {
        // One folder has many spellings, and must have one pipe.
        let root = home.root().canonicalize().unwrap_or_else(|_| home.root().to_owned());
        let digest = Sha256::digest(root.to_string_lossy().to_lowercase());
        let name = hex::encode(&digest[..16]);
        format!(r"\\.\pipe\tabhand-{name}").into()
    }

    pub fn with_address<T>(home: &Home, use_path: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
        use_path(&address(home))
    }

    pub fn listen_privately(_: &Path, options: ListenerOptions) -> io::Result<Listener> {
        // Owned by this user, also in an elevated process. Full access for them and SYSTEM, and none for anyone else.
        let rules = format!("O:{0}D:P(A;;GA;;;{0})(A;;GA;;;SY)", current_user()?);
        let rules = SecurityDescriptor::deserialize(&U16CString::from_str(rules).map_err(io::Error::other)?)?;
        options.security_descriptor(rules).create_tokio()
    }

    /// All users share one space of pipe names, and a request may carry keys. So nothing is sent before this has passed.
    pub fn check_owner(Stream::NamedPipe(pipe): &Stream) -> io::Result<()> {
        if owner_of(pipe.as_handle())? == current_user()? {
            return Ok(());
        }
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "another user has taken the name of its pipe"))
    }
}
